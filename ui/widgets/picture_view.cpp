#include "ui/widgets/picture_view.h"

#include <QMouseEvent>
#include <QPainter>

namespace understudy::ui {

PictureView::PictureView(QString placeholder, std::function<void(QPoint)> onClick)
    : placeholder_(std::move(placeholder)), onClick_(std::move(onClick)) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void PictureView::showPicture(QImage picture, QList<QPointF> dots) {
    picture_ = std::move(picture);
    dots_ = std::move(dots);
    setCursor(picture_.isNull() ? Qt::ArrowCursor : Qt::CrossCursor);
    update();
}

QRect PictureView::pictureRect() const {
    QRect area({}, picture_.size().scaled(size(), Qt::KeepAspectRatio));
    area.moveCenter(rect().center());
    return area;
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (picture_.isNull()) {
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(rect().marginsRemoved({16, 16, 16, 16}), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
        return;
    }
    const QRect area = pictureRect();
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    painter.drawImage(area, picture_);
    painter.setPen(Qt::black);
    painter.setBrush(Qt::yellow);
    const double scale = static_cast<double>(area.width()) / picture_.width();
    for (const QPointF& dot : dots_)
        painter.drawEllipse(area.topLeft() + (dot + QPointF(0.5, 0.5)) * scale, 3, 3);
}

void PictureView::mousePressEvent(QMouseEvent* event) {
    const QRect area = pictureRect();
    if (picture_.isNull() || event->button() != Qt::LeftButton || !area.contains(event->pos()))
        return;
    const QPoint within = event->pos() - area.topLeft();
    onClick_({within.x() * picture_.width() / area.width(), within.y() * picture_.height() / area.height()});
}

} // namespace understudy::ui
