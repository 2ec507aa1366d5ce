#include "ui/widgets/body_diagram.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace understudy::ui {

BodyDiagram::BodyDiagram(QWidget* parent) : QWidget(parent) {
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setAccessibleName(tr("Body diagram"));
}

void BodyDiagram::setSpots(std::vector<Spot> spots) {
    spots_ = std::move(spots);
    update();
}

void BodyDiagram::setCurrent(int id) {
    current_ = id;
    update();
}

void BodyDiagram::setHovered(int id) {
    if (std::exchange(hovered_, id) != id)
        update();
}

QPoint BodyDiagram::centreOf(int id) const {
    const auto found = std::ranges::find(spots_, id, &Spot::id);
    return found == spots_.end() ? QPoint() : toWidget().map(found->at).toPoint();
}

QTransform BodyDiagram::toWidget() const {
    const double scale = std::min(width() / canvas.width(), height() / canvas.height());
    return {scale, 0, 0, scale, (width() - canvas.width() * scale) / 2, (height() - canvas.height() * scale) / 2};
}

const BodyDiagram::Spot* BodyDiagram::spotAt(QPointF position) const {
    const QPointF point = toWidget().inverted().map(position);
    const Spot* nearest = nullptr;
    double reach = 11;
    for (const Spot& spot : spots_)
        if (const double distance = QLineF(point, spot.at).length(); distance < reach) {
            reach = distance;
            nearest = &spot;
        }
    return nearest;
}

bool BodyDiagram::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Spot* spot = spotAt(help->pos());
    QToolTip::showText(help->globalPos(), spot ? plainTip(spot->tip) : toolTip(), this);
    return true;
}

void BodyDiagram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setTransform(toWidget());
    const QColor window = palette().color(QPalette::Window);
    const QColor skin = isDark(palette()) ? window.lighter(170) : window.darker(116);
    for (const Spot& spot : spots_)
        if (spot.outlineWidth > 0) {
            const auto mixed = [&](int (QColor::*channel)() const) {
                return (3 * (skin.*channel)() + 2 * (spot.tint.*channel)()) / 5;
            };
            const QColor colour =
                spot.tint.isValid() ? QColor(mixed(&QColor::red), mixed(&QColor::green), mixed(&QColor::blue)) : skin;
            painter.setPen(QPen(colour, spot.outlineWidth, Qt::SolidLine, Qt::RoundCap));
            painter.drawLine(spot.outlineFrom, spot.outlineTo);
        }
    painter.setPen(toneColour(Tone::Quiet, palette()));
    const QRectF all(QPointF(), canvas);
    painter.drawText(all.adjusted(4, 0, -4, 0), Qt::AlignLeft | Qt::AlignTop, corners_[0]);
    painter.drawText(all.adjusted(4, 0, -4, 0), Qt::AlignRight | Qt::AlignTop, corners_[1]);
    for (const Spot& spot : spots_)
        paintSpot(painter, spot);
}

void BodyDiagram::paintSpot(QPainter& painter, const Spot& spot) const {
    const QColor colour = toneColour(spot.tone, palette());
    const double radius = spot.tone == Tone::Quiet ? 2.8 : spot.tone == Tone::Bad ? 4.6 : 3.6;
    if (spot.id == hovered_) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(0xFF, 0xC9, 0x33));
        painter.drawEllipse(spot.at, 7.5, 7.5);
    }
    painter.setPen(QPen(colour, 1));
    painter.setBrush(spot.tone == Tone::Quiet ? palette().color(QPalette::Window) : colour);
    painter.drawEllipse(spot.at, radius, radius);
    if (spot.tone == Tone::Bad) {
        painter.setPen(QPen(palette().color(QPalette::Window), 1.3));
        for (const QPointF arm : {QPointF(2.2, 2.2), QPointF(2.2, -2.2)})
            painter.drawLine(spot.at - arm, spot.at + arm);
    }
    if (spot.id == current_) {
        painter.setPen(QPen(palette().color(QPalette::Highlight), 2.2));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(spot.at, 7, 7);
    }
}

void BodyDiagram::mousePressEvent(QMouseEvent* event) {
    if (const Spot* spot = spotAt(event->position()); spot && event->button() == Qt::LeftButton)
        emit clicked(spot->id);
}

void BodyDiagram::mouseMoveEvent(QMouseEvent* event) {
    const Spot* spot = spotAt(event->position());
    setCursor(spot ? Qt::PointingHandCursor : Qt::ArrowCursor);
    emit pointedAt(spot ? spot->id : -1);
}

void BodyDiagram::leaveEvent(QEvent* /*event*/) {
    emit pointedAt(-1);
}

} // namespace understudy::ui
