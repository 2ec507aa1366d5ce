#include "ui/widgets/time_ruler.h"

#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

namespace understudy::ui {
namespace {

constexpr double loopBandHeight = 7;

} // namespace

TimeRuler::TimeRuler(TimeAxis& axis, QWidget* parent) : TimeView(axis, parent) {
    setFixedHeight(fontMetrics().height() + 9);
}

void TimeRuler::setLoop(FrameSpan loop) {
    loop_ = loop;
    redraw();
}

void TimeRuler::setShowsSeconds(bool seconds) {
    seconds_ = seconds;
    redraw();
}

void TimeRuler::setFlags(std::vector<Flag> flags) {
    flags_ = std::move(flags);
    redraw();
}

const TimeRuler::Flag* TimeRuler::flagAt(QPointF position) const {
    const auto distance = [&](const Flag& flag) { return std::abs(xOf(flag.frame) - position.x()); };
    const auto nearest = std::ranges::min_element(flags_, {}, distance);
    return nearest != flags_.end() && distance(*nearest) <= 5 && position.y() > height() / 2.0 ? &*nearest : nullptr;
}

void TimeRuler::paintFlags(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(palette().color(QPalette::Window));
    painter.setBrush(toneColour(Tone::Bad, palette()));
    for (const Flag& flag : flags_)
        painter.drawPolygon(QPolygonF({{0, 0}, {-5.5, -10}, {5.5, -10}}).translated(xOf(flag.frame), height()));
}

bool TimeRuler::event(QEvent* event) {
    const auto* help = event->type() == QEvent::ToolTip ? static_cast<QHelpEvent*>(event) : nullptr;
    const Flag* flag = help ? flagAt(help->pos()) : nullptr;
    if (!flag)
        return TimeView::event(event);
    QToolTip::showText(help->globalPos(), plainTip(flag->tip), this);
    return true;
}

void TimeRuler::paintContent(QPainter& painter) {
    const QRectF area = plotArea();
    painter.setPen(toneColour(Tone::Quiet, palette()));
    painter.drawText(QRectF(0, 0, area.left() - 8, height() - loopBandHeight), Qt::AlignRight | Qt::AlignVCenter,
                     seconds_ ? tr("Seconds") : tr("Frame"));
    painter.setClipRect(area.adjusted(-3, 0, 6, 0));
    const double unitsPerFrame = seconds_ ? axis().frameTime() : 1;
    const double step = roundStep(std::max(1.0, axis().span() * 56 / area.width()) * unitsPerFrame);
    for (double n = std::max(0.0, std::ceil(axis().left() * unitsPerFrame / step));; ++n) {
        const double x = std::floor(xOf(n * step / unitsPerFrame));
        if (x > area.right())
            break;
        painter.fillRect(QRectF(x, 3, 1, height()), faintText(70));
        const QString number = QString::number(n * step, 'g', 9);
        if (x + 4 + painter.fontMetrics().horizontalAdvance(number) < width())
            painter.drawText(QRectF(x + 4, 0, 70, height() - loopBandHeight), Qt::AlignVCenter, number);
    }
    const auto flagsOnTop = qScopeGuard([&] { paintFlags(painter); });
    if (loop_.end <= loop_.begin)
        return;
    // The band is quiet until it is a part of the clip.
    QColor colour = toneColour(loop_ == FrameSpan{0, axis().frameCount()} ? Tone::Quiet : Tone::Doubtful, palette());
    const QRectF band(QPointF(xOf(loop_.begin - 0.5), height() - loopBandHeight),
                      QPointF(xOf(loop_.end - 0.5), height() - 1));
    for (const double x : {band.left(), band.right()})
        painter.fillRect(QRectF(x - 2, band.top() - 3, 4, band.height() + 3), colour);
    colour.setAlpha(90);
    painter.fillRect(band, colour);
}

void TimeRuler::paintPlayhead(QPainter& painter, double x) {
    TimeView::paintPlayhead(painter, x);
    const QString text =
        seconds_ ? QString::number(axis().playhead() * axis().frameTime(), 'f', 2) : QString::number(axis().playhead());
    const double wide = painter.fontMetrics().horizontalAdvance(text) + 10;
    const QRectF flag(std::min(x - wide / 2, width() - wide), 1, wide, height() - loopBandHeight - 2);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().color(QPalette::Highlight));
    painter.drawRoundedRect(flag, 3, 3);
    painter.setPen(palette().color(QPalette::HighlightedText));
    painter.drawText(flag, Qt::AlignCenter, text);
}

int TimeRuler::anchorFor(QPointF position) const {
    if (loop_.end <= loop_.begin || position.y() < height() / 2.0)
        return -1;
    if (std::abs(position.x() - xOf(loop_.end - 0.5)) <= 6)
        return loop_.begin;
    return std::abs(position.x() - xOf(loop_.begin - 0.5)) <= 6 ? loop_.end - 1 : -1;
}

void TimeRuler::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        anchor_ =
            event->modifiers() & Qt::ShiftModifier ? nearestFrame(event->position().x()) : anchorFor(event->position());
    if (const Flag* flag = flagAt(event->position()); anchor_ < 0 && flag && event->button() == Qt::LeftButton)
        emit axis().scrubbed(flag->frame);
    else if (anchor_ < 0)
        TimeView::mousePressEvent(event);
}

void TimeRuler::mouseMoveEvent(QMouseEvent* event) {
    if (anchor_ < 0) {
        setCursor(anchorFor(event->position()) < 0 ? Qt::ArrowCursor : Qt::SizeHorCursor);
        TimeView::mouseMoveEvent(event);
        return;
    }
    const int frame = nearestFrame(event->position().x());
    emit loopEdited(std::min(anchor_, frame), std::max(anchor_, frame) + 1);
}

void TimeRuler::mouseReleaseEvent(QMouseEvent* /*event*/) {
    anchor_ = -1;
}

void TimeLanes::setLanes(std::vector<Lane> lanes) {
    lanes_ = std::move(lanes);
    dragged_ = nullptr;
    setFixedHeight(static_cast<int>(lanes_.size()) * laneHeight());
    redraw();
}

void TimeLanes::paintContent(QPainter& painter) {
    QRectF row = plotArea();
    row.setHeight(laneHeight() - 1);
    for (const Lane& lane : lanes_) {
        painter.setClipping(false);
        painter.setPen(toneColour(Tone::Quiet, palette()));
        painter.drawText(QRectF(0, row.top(), row.left() - 8, row.height()), Qt::AlignRight | Qt::AlignVCenter,
                         lane.name);
        painter.setClipRect(row);
        paintLane(painter, lane, row);
        row.translate(0, laneHeight());
    }
    painter.setClipRect(plotArea());
    if (barDrag_)
        outline(painter, barDrag_->lane, barDrag_->to);
    else
        for (const FrameSpan frames : selected_)
            outline(painter, selectedLane_, frames);
}

void TimeLanes::setSelection(int lane, std::vector<FrameSpan> spans) {
    selectedLane_ = lane;
    selected_ = std::move(spans);
    redraw();
}

void TimeLanes::outline(QPainter& painter, int lane, FrameSpan frames) const {
    painter.setPen(QPen(palette().color(QPalette::Text), 1.5));
    painter.setBrush(faintText(40));
    painter.drawRect(QRectF(QPointF(xOf(frames.begin - 0.5), lane * laneHeight() + 1),
                            QPointF(xOf(frames.end - 0.5), (lane + 1) * laneHeight() - 2)));
}

void TimeLanes::paintLane(QPainter& painter, const Lane& lane, const QRectF& row) const {
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(row, palette().color(QPalette::Base));
    const QRectF inner = row.adjusted(0, 1, 0, -1);
    for (const Bar& bar : lane.bars) {
        const double x = xOf(bar.frames.begin - 0.5);
        const double gap = lane.editable ? 1 : 0; // So that two bars that meet are seen as two.
        painter.fillRect(QRectF(x, inner.top() + bar.top * inner.height(),
                                std::max(1.0, xOf(bar.frames.end - 0.5) - x - gap),
                                (bar.bottom - bar.top) * inner.height()),
                         bar.colour);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    const double r = inner.height() / 2;
    for (const Mark& mark : lane.marks) {
        const QPointF at(xOf(mark.frame), row.center().y());
        painter.setPen(Qt::NoPen);
        painter.setBrush(mark.colour);
        painter.drawPolygon(QPolygonF({{r, 0}, {0, r}, {-r, 0}, {0, -r}}).translated(at));
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(QRectF(at.x() + r + 2, row.top(), 140, row.height()), Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(mark.caption, Qt::ElideRight, 140));
    }
}

int TimeLanes::rowAt(QPointF position) const {
    return static_cast<int>(std::max(0.0, position.y()) / laneHeight());
}

TimeLanes::Lane* TimeLanes::laneAt(QPointF position) {
    return rowAt(position) < std::ssize(lanes_) ? &lanes_[rowAt(position)] : nullptr;
}

std::optional<TimeLanes::BarDrag> TimeLanes::barEndAt(QPointF position) {
    const Lane* lane = laneAt(position);
    std::optional<BarDrag> nearest;
    double reach = 5;
    if (lane && lane->editable && position.x() > plotArea().left() - reach)
        for (const Bar& bar : lane->bars)
            for (const bool begin : {true, false}) {
                // Half a pixel inward, so that of two bars that meet, the one under the pointer is taken.
                const double x = begin ? xOf(bar.frames.begin - 0.5) + 0.5 : xOf(bar.frames.end - 0.5) - 0.5;
                if (std::abs(x - position.x()) < reach) {
                    reach = std::abs(x - position.x());
                    nearest = {rowAt(position), bar.frames, bar.frames, begin};
                }
            }
    return nearest;
}

bool TimeLanes::pressBar(const QMouseEvent& event) {
    const Lane* lane = laneAt(event.position());
    if (event.button() != Qt::LeftButton && event.button() != Qt::RightButton)
        return false;
    const int row = rowAt(event.position());
    const int frame = nearestFrame(event.position().x());
    const bool editable = lane && lane->editable;
    if (editable && event.button() == Qt::LeftButton)
        barDrag_ = event.modifiers() & Qt::ShiftModifier ? BarDrag{row, {}, {frame, frame + 1}, false, frame}
                                                         : barEndAt(event.position());
    FrameSpan chosen = barDrag_ ? barDrag_->from : FrameSpan();
    if (editable && !barDrag_)
        for (const Bar& bar : lane->bars)
            if (frame >= bar.frames.begin && frame < bar.frames.end)
                chosen = bar.frames;
    pressedX_ = event.position().x();
    setFocus();
    emit barChosen(row, chosen);
    return barDrag_.has_value();
}

void TimeLanes::dragBar(double x) {
    BarDrag& drag = *barDrag_;
    const int edge = std::clamp(qRound(frameAt(x) + 0.5), 0, axis().frameCount());
    if (drag.from == FrameSpan())
        drag.to = {std::min(drag.anchor, nearestFrame(x)), std::max(drag.anchor, nearestFrame(x)) + 1};
    else if (std::abs(x - pressedX_) < 3)
        drag.to = drag.from;
    else if (drag.movesBegin)
        drag.to.begin = std::min(edge, drag.from.end - 1);
    else
        drag.to.end = std::max(edge, drag.from.begin + 1);
    redraw();
    emit axis().scrubbed(nearestFrame(x));
}

TimeLanes::Mark* TimeLanes::markAt(QPointF position) {
    Mark* nearest = nullptr;
    double reach = 7;
    if (Lane* lane = laneAt(position))
        for (Mark& mark : lane->marks)
            if (const double distance = std::abs(xOf(mark.frame) - position.x()); distance < reach) {
                reach = distance;
                nearest = &mark;
            }
    return nearest;
}

QString TimeLanes::tipAt(QPointF position) {
    if (const Mark* mark = markAt(position))
        return mark->tip;
    QStringList tips;
    const int frame = nearestFrame(position.x());
    if (const Lane* lane = laneAt(position))
        for (const Bar& bar : lane->bars)
            if (frame >= bar.frames.begin && frame < bar.frames.end)
                tips << tr("%1, frames %2 to %3").arg(bar.tip).arg(bar.frames.begin).arg(bar.frames.end - 1);
    return tips.join('\n');
}

bool TimeLanes::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Delete &&
        !selected_.empty()) {
        event->accept();
        return true;
    }
    if (event->type() != QEvent::ToolTip)
        return TimeView::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString tip = tipAt(help->pos());
    QToolTip::showText(help->globalPos(), tip.isEmpty() ? toolTip() : plainTip(tip), this);
    return true;
}

void TimeLanes::mousePressEvent(QMouseEvent* event) {
    if (pressBar(*event))
        return;
    dragged_ = event->button() == Qt::LeftButton ? markAt(event->position()) : nullptr;
    if (!dragged_) {
        TimeView::mousePressEvent(event);
        return;
    }
    draggedFrom_ = dragged_->frame;
    pressedX_ = event->position().x();
    emit axis().scrubbed(draggedFrom_);
}

void TimeLanes::mouseMoveEvent(QMouseEvent* event) {
    if (barDrag_) {
        dragBar(event->position().x());
        return;
    }
    if (!dragged_) {
        setCursor(markAt(event->position()) || barEndAt(event->position()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
        TimeView::mouseMoveEvent(event);
        return;
    }
    const double x = event->position().x();
    dragged_->frame = std::abs(x - pressedX_) < 3 ? draggedFrom_ : nearestFrame(x);
    redraw();
}

void TimeLanes::mouseReleaseEvent(QMouseEvent* /*event*/) {
    const Mark* mark = std::exchange(dragged_, nullptr);
    if (mark && mark->frame != draggedFrom_)
        emit markMoved(mark->id, mark->frame);
    const std::optional<BarDrag> drag = std::exchange(barDrag_, std::nullopt);
    redraw();
    if (drag && drag->from == FrameSpan())
        emit barDrawn(drag->lane, drag->to);
    else if (drag && drag->to != drag->from)
        emit barResized(drag->lane, drag->from, drag->to);
}

void TimeLanes::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace)
        emit deletePressed();
    else
        TimeView::keyPressEvent(event);
}

} // namespace understudy::ui
