#pragma once

#include "ui/widgets/parts.h"

#include <QWidget>
#include <array>
#include <vector>

namespace understudy::ui {

/// A figure drawn from its joints, each of which can be clicked.
class BodyDiagram : public QWidget {
    Q_OBJECT

public:
    /// The size of the space that spots are given in. It is scaled to fit the widget.
    static constexpr QSizeF canvas{320, 170};

    struct Spot {
        int id = 0; ///< Two spots may share one, as a wrist does on the body and on the enlarged hand.
        QPointF at;
        QPointF outlineFrom; ///< The outline has a rounded stroke from here to `outlineTo`.
        QPointF outlineTo;
        double outlineWidth = 0;
        Tone tone = Tone::Quiet; ///< A quiet spot is hollow, and a bad one is crossed.
        QString tip;
        QColor tint; ///< Of its stroke; invalid for none.
    };

    explicit BodyDiagram(QWidget* parent = nullptr);

    void setSpots(std::vector<Spot> spots);
    /// The words in the top corners, which are "Right" and "Left" for a figure that faces the viewer.
    void setCorners(QString left, QString right) { corners_ = {std::move(left), std::move(right)}; }
    /// -1 for none.
    void setCurrent(int id);
    int current() const { return current_; }
    /// Lights up a spot; -1 for none.
    void setHovered(int id);
    int hovered() const { return hovered_; }
    /// In the widget's pixels.
    QPoint centreOf(int id) const;

    QSize sizeHint() const override { return canvas.toSize(); }
    QSize minimumSizeHint() const override { return {200, canvas.toSize().height()}; }

signals:
    void clicked(int id);
    /// The pointer is over this spot, or -1.
    void pointedAt(int id);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QTransform toWidget() const;
    const Spot* spotAt(QPointF position) const;
    void paintSpot(QPainter& painter, const Spot& spot) const;

    std::vector<Spot> spots_;
    std::array<QString, 2> corners_{tr("Right"), tr("Left")};
    int current_ = -1;
    int hovered_ = -1;
};

} // namespace understudy::ui
