#include "ui/widgets/curve_plot.h"

#include "ui/widgets/text.h"

#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>
#include <limits>

namespace understudy::ui {

CurvePlot::CurvePlot(TimeAxis& axis, QWidget* parent) : TimeView(axis, parent) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void CurvePlot::setCurves(std::vector<Curve> curves, const QString& unit) {
    curves_ = std::move(curves);
    fitsValues_ = fitsValues_ || unit != unit_;
    unit_ = unit;
    redraw();
}

void CurvePlot::setPlaceholder(const QString& text) {
    placeholder_ = text;
    redraw();
}

void CurvePlot::setStretches(std::vector<Stretch> stretches) {
    stretches_ = std::move(stretches);
    grip_ = {};
    redraw();
}

void CurvePlot::setCurrentStretch(int index) {
    currentStretch_ = index;
    redraw();
}

FrameSpan CurvePlot::valuesInSight(const Curve& curve) const {
    const auto within = [&](double index) {
        return static_cast<int>(std::clamp(index, 0.0, static_cast<double>(curve.values.size())));
    };
    return {within(axis().left() / curve.framesPerValue),
            within((axis().left() + axis().span()) / curve.framesPerValue + 2)};
}

void CurvePlot::fitValues() {
    low_ = std::numeric_limits<double>::infinity();
    high_ = -low_;
    for (const Curve& curve : curves_) {
        if (hidden_.contains(curve.name))
            continue;
        for (const std::optional<float>& limit : {curve.lower, curve.upper})
            if (limit) {
                low_ = std::min<double>(low_, *limit);
                high_ = std::max<double>(high_, *limit);
            }
        const FrameSpan sight = valuesInSight(curve);
        for (int i = sight.begin; i < sight.end; ++i)
            if (std::isfinite(curve.values[i])) {
                low_ = std::min<double>(low_, curve.values[i]);
                high_ = std::max<double>(high_, curve.values[i]);
            }
    }
    includeInFit(low_, high_);
    if (low_ > high_)
        low_ = high_ = 0;
    const double margin = std::max({(high_ - low_) * 0.08, std::abs(high_) * 1e-4, 0.05});
    low_ -= margin;
    // The legend gets a line of its own above the curves.
    const double legend = 1.2 * fontMetrics().height();
    high_ += margin + (high_ - low_) * legend / std::max(legend, height() - legend);
}

double CurvePlot::yOf(double value) const {
    return std::clamp(height() * (high_ - value) / (high_ - low_), -1e4, 1e4);
}

double CurvePlot::valueAt(double y) const {
    return high_ - (high_ - low_) * y / height();
}

void CurvePlot::fitValuesAgain() {
    fitsValues_ = true;
    redraw();
}

void CurvePlot::holdValues(bool held) {
    held_ = held;
    redraw();
}

void CurvePlot::paintContent(QPainter& painter) {
    legendFont_ = painter.font();
    painter.fillRect(plotArea(), palette().color(QPalette::Base));
    if (curves_.empty()) {
        painter.setFont(font());
        painter.setPen(toneColour(Tone::Quiet, palette()));
        painter.drawText(plotArea(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
        return;
    }
    if (fitsValues_ && !held_)
        fitValues();
    paintGrid(painter);
    painter.setClipRect(plotArea());
    paintStretches(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Curve& curve : curves_)
        if (!hidden_.contains(curve.name)) {
            paintLimits(painter, curve);
            paintCurve(painter, curve);
        }
}

void CurvePlot::paintLimits(QPainter& painter, const Curve& curve) const {
    painter.setPen(QPen(curve.colour, 1, Qt::DashDotLine));
    for (const std::optional<float>& limit : {curve.lower, curve.upper})
        if (limit)
            painter.drawLine(QPointF(plotArea().left(), yOf(*limit)), QPointF(plotArea().right(), yOf(*limit)));
}

void CurvePlot::paintGrid(QPainter& painter) const {
    const QRectF area = plotArea();
    const double line = painter.fontMetrics().height();
    const double step = roundStep((high_ - low_) * 1.2 * line / std::max(1, height()));
    painter.setPen(toneColour(Tone::Quiet, palette()));
    for (double n = std::ceil(low_ / step); n * step < high_; ++n) {
        const double y = std::floor(yOf(n * step));
        painter.fillRect(QRectF(area.left(), y, area.width(), 1), faintText(n == 0 ? 70 : 22));
        if (y >= line / 3 && y <= height() - line / 3)
            painter.drawText(QRectF(0, y - line / 2, area.left() - 8, line), Qt::AlignRight | Qt::AlignVCenter,
                             QString::number(n * step + 0.0, 'g', 6) + unit_);
    }
}

void CurvePlot::paintStretches(QPainter& painter) const {
    painter.setPen(palette().color(QPalette::Text));
    for (int i = 0; i < std::ssize(stretches_); ++i) {
        const Stretch& stretch = stretches_[i];
        if (stretch.frames.end <= stretch.frames.begin)
            continue;
        const QRectF box(QPointF(xOf(stretch.frames.begin - 0.5), 0), QPointF(xOf(stretch.frames.end - 0.5), height()));
        QColor colour = i == currentStretch_ ? palette().color(QPalette::Highlight) : toneColour(Tone::Good, palette());
        for (const double x : {box.left(), box.right() - 1})
            painter.fillRect(QRectF(x, 0, 1, height()), colour);
        colour.setAlpha(i == currentStretch_ ? 90 : 45);
        painter.fillRect(box, colour);
        painter.drawText(box, Qt::AlignHCenter | Qt::AlignBottom | Qt::TextDontClip, stretch.caption);
    }
}

// Where a pixel holds several values it gets their least and greatest, so that no spike is lost.
void CurvePlot::paintCurve(QPainter& painter, const Curve& curve) const {
    const FrameSpan sight = valuesInSight(curve);
    const int stride = std::max(1, static_cast<int>((sight.end - sight.begin) / plotArea().width()));
    QPolygonF line;
    for (int i = sight.begin; i < sight.end; i += stride) {
        const auto values = curve.values.begin();
        const auto [least, greatest] = std::minmax_element(values + i, values + std::min(i + stride, sight.end));
        for (const auto value : {std::min(least, greatest), std::max(least, greatest)}) {
            const QPointF point(xOf(static_cast<double>(value - values) * curve.framesPerValue), yOf(*value));
            if (std::isfinite(*value) && (line.isEmpty() || line.last() != point))
                line << point;
        }
    }
    // Qt strokes a wider line hundreds of times more slowly where it zigzags.
    QPen pen(curve.colour, stride > 1 || curve.dashed ? 0 : 1.5, curve.dashed ? Qt::DashLine : Qt::SolidLine);
    painter.setPen(pen);
    painter.drawPolyline(line);
}

// The legend is not cached with the rest, as it gives each curve's value at the playhead.
void CurvePlot::paintEvent(QPaintEvent* event) {
    TimeView::paintEvent(event);
    QPainter painter(this);
    painter.setFont(legendFont_);
    paintLegend(painter);
}

int CurvePlot::legendEntryAt(QPointF position) const {
    for (std::size_t i = 0; i < std::min(legend_.size(), curves_.size()); ++i)
        if (legend_[i].contains(position))
            return static_cast<int>(i);
    return -1;
}

void CurvePlot::paintLegend(QPainter& painter) {
    legend_.clear();
    const QFontMetrics metrics = painter.fontMetrics();
    QColor backdrop = palette().color(QPalette::Base);
    backdrop.setAlpha(210);
    QRectF entry(plotArea().left() + 2, 1, 0, metrics.height());
    for (const Curve& curve : curves_) {
        const auto index = static_cast<std::size_t>(qRound(axis().playhead() / curve.framesPerValue));
        const QString value = index < curve.values.size() ? tenthsText(curve.values[index]) : QString();
        entry.setWidth(metrics.horizontalAdvance(curve.name + " -000.0") + 20);
        if (entry.right() > plotArea().right())
            entry.moveTopLeft({plotArea().left() + 2, entry.bottom()});
        painter.fillRect(entry, backdrop);
        legend_.push_back(entry);
        const bool shown = !hidden_.contains(curve.name);
        painter.setPen(QPen(curve.colour, 1, curve.dashed ? Qt::DotLine : Qt::SolidLine));
        painter.setBrush(shown ? QBrush(curve.colour, curve.dashed ? Qt::Dense4Pattern : Qt::SolidPattern) : QBrush());
        painter.drawRect(QRectF(entry.left() + 5, entry.center().y() - 4, 8, 8));
        painter.setPen(shown ? palette().color(QPalette::Text) : faintText(110));
        painter.drawText(entry.adjusted(18, 0, 0, 0), Qt::AlignVCenter, curve.name + ' ' + value);
        entry.moveLeft(entry.right());
    }
}

void CurvePlot::wheelEvent(QWheelEvent* event) {
    if (!(event->modifiers() & Qt::ControlModifier)) {
        TimeView::wheelEvent(event);
        return;
    }
    const double about = valueAt(event->position().y());
    const double factor = std::pow(0.8, event->angleDelta().y() / 120.0);
    if (const double span = (high_ - low_) * factor; span > 1e-3 && span < 1e9) {
        low_ = about + (low_ - about) * factor;
        high_ = about + (high_ - about) * factor;
        fitsValues_ = false;
        redraw();
    }
    event->accept();
}

CurvePlot::Grip CurvePlot::gripAt(double x) const {
    Grip found;
    for (int i = 0; i < std::ssize(stretches_); ++i) {
        const FrameSpan frames = stretches_[i].frames;
        const double left = xOf(frames.begin - 0.5);
        const double right = xOf(frames.end - 0.5);
        if (frames.end <= frames.begin || x < left - 4 || x > right + 4)
            continue;
        const double edge = std::min(4.0, (right - left) / 4);
        if (found.stretch < 0 || i == currentStretch_)
            found = {i, x<right - edge, x> left + edge};
    }
    return found;
}

void CurvePlot::mousePressEvent(QMouseEvent* event) {
    if (const int entry = legendEntryAt(event->position()); entry >= 0 && event->button() == Qt::LeftButton) {
        if (!hidden_.remove(curves_[entry].name))
            hidden_.insert(curves_[entry].name);
        redraw();
        return;
    }
    TimeView::mousePressEvent(event);
    const Grip grip = event->button() == Qt::LeftButton ? gripAt(event->position().x()) : Grip();
    if (grip.stretch < 0)
        return;
    gripped_ = stretches_[grip.stretch].frames;
    pressedFrame_ = nearestFrame(event->position().x());
    emit stretchClicked(grip.stretch);
    grip_ = grip;
}

void CurvePlot::mouseMoveEvent(QMouseEvent* event) {
    if (grip_.stretch < 0 && legendEntryAt(event->position()) >= 0) {
        setCursor(Qt::PointingHandCursor);
        return;
    }
    if (grip_.stretch < 0) {
        const Grip hover = gripAt(event->position().x());
        const bool isEdge = hover.movesBegin != hover.movesEnd;
        setCursor(hover.stretch < 0 ? Qt::ArrowCursor : isEdge ? Qt::SizeHorCursor : Qt::OpenHandCursor);
        TimeView::mouseMoveEvent(event);
        return;
    }
    const int size = gripped_.end - gripped_.begin;
    const int least = grip_.movesBegin ? -gripped_.begin : 1 - size;
    const int most = grip_.movesEnd ? axis().frameCount() - gripped_.end : size - 1;
    const int shift = std::max(least, std::min(nearestFrame(event->position().x()) - pressedFrame_, most));
    stretches_[grip_.stretch].frames = {gripped_.begin + (grip_.movesBegin ? shift : 0),
                                        gripped_.end + (grip_.movesEnd ? shift : 0)};
    redraw();
}

void CurvePlot::mouseReleaseEvent(QMouseEvent* /*event*/) {
    const int index = std::exchange(grip_, {}).stretch;
    if (index >= 0 && stretches_[index].frames != gripped_)
        emit stretchEdited(index, stretches_[index].frames.begin, stretches_[index].frames.end);
}

void CurvePlot::mouseDoubleClickEvent(QMouseEvent* event) {
    fitValuesAgain();
    const int entry = legendEntryAt(event->position());
    if (entry < 0) {
        TimeView::mouseDoubleClickEvent(event);
        return;
    }
    // If the first click hid the only curve on show, the double click shows them all again.
    const bool wasAlone =
        std::ranges::all_of(curves_, [this](const Curve& curve) { return hidden_.contains(curve.name); });
    for (int i = 0; i < std::ssize(curves_); ++i)
        if (wasAlone || i == entry)
            hidden_.remove(curves_[i].name);
        else
            hidden_.insert(curves_[i].name);
}

} // namespace understudy::ui
