#pragma once

#include "ui/widgets/time_view.h"

#include <optional>
#include <vector>

namespace understudy::ui {

/// Frame numbers or seconds, with the loop range. Its ends can be dragged, and a Shift drag draws a new one.
class TimeRuler : public TimeView {
    Q_OBJECT

public:
    explicit TimeRuler(TimeAxis& axis, QWidget* parent = nullptr);

    /// An empty span shows no range.
    void setLoop(FrameSpan loop);
    void setShowsSeconds(bool seconds);
    /// A frame that needs a look. A click on it goes exactly there.
    struct Flag {
        int frame = 0;
        QString tip;
    };
    void setFlags(std::vector<Flag> flags);
    const std::vector<Flag>& flags() const { return flags_; }

signals:
    void loopEdited(int begin, int end);

protected:
    bool event(QEvent* event) override;
    void paintContent(QPainter& painter) override;
    void paintPlayhead(QPainter& painter, double x) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    /// The loop's far end when `position` is on one of its handles, or -1.
    int anchorFor(QPointF position) const;
    const Flag* flagAt(QPointF position) const;
    void paintFlags(QPainter& painter) const;

    std::vector<Flag> flags_;
    FrameSpan loop_;
    bool seconds_ = false;
    int anchor_ = -1;
};

/// Rows of bars and marks under a ruler.
class TimeLanes : public TimeView {
    Q_OBJECT

public:
    struct Bar {
        FrameSpan frames;
        QColor colour;
        double top = 0; ///< With `bottom`, the part of the lane's height that it fills.
        double bottom = 1;
        QString tip;
    };

    struct Mark {
        int id = 0;
        int frame = 0;
        QColor colour;
        QString caption; ///< Drawn beside it.
        QString tip;
    };

    struct Lane {
        QString name;
        std::vector<Bar> bars;
        std::vector<Mark> marks;
        bool editable = false; ///< A click chooses a bar, its ends can be dragged, and a Shift drag draws a new one.
    };

    using TimeView::TimeView;

    void setLanes(std::vector<Lane> lanes);
    const std::vector<Lane>& lanes() const { return lanes_; }
    /// Outlines these frames of a lane.
    void setSelection(int lane, std::vector<FrameSpan> spans);
    int laneHeight() const { return fontMetrics().height() - 1; }

signals:
    void markMoved(int id, int frame);
    /// With empty frames for a click beside every bar.
    void barChosen(int lane, FrameSpan frames);
    void barDrawn(int lane, FrameSpan frames);
    void barResized(int lane, FrameSpan from, FrameSpan to);
    void deletePressed();

protected:
    bool event(QEvent* event) override;
    void paintContent(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// It holds no pointer into the lanes, which may be set again while it lasts.
    struct BarDrag {
        int lane = 0;
        FrameSpan from; ///< Empty for a new bar.
        FrameSpan to;
        bool movesBegin = false;
        int anchor = 0; ///< The frame at which a new bar began.
    };

    int rowAt(QPointF position) const;
    std::optional<BarDrag> barEndAt(QPointF position);
    /// True when the press begins a drag of a bar.
    bool pressBar(const QMouseEvent& event);
    void dragBar(double x);
    void outline(QPainter& painter, int lane, FrameSpan frames) const;
    void paintLane(QPainter& painter, const Lane& lane, const QRectF& row) const;
    Lane* laneAt(QPointF position);
    Mark* markAt(QPointF position);
    QString tipAt(QPointF position);

    std::vector<Lane> lanes_;
    Mark* dragged_ = nullptr;
    int draggedFrom_ = 0;
    double pressedX_ = 0;
    std::optional<BarDrag> barDrag_;
    int selectedLane_ = 0;
    std::vector<FrameSpan> selected_;
};

} // namespace understudy::ui
