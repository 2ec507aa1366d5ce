#pragma once

#include "ui/document/view_state.h"

#include <QWidget>

namespace understudy::ui {

/// A cube that turns with the camera. A click on a face looks at that face, and a second click returns to perspective.
class ViewCube : public QWidget {
    Q_OBJECT

public:
    explicit ViewCube(ViewState& view);

    /// The camera's direction, in radians.
    void setAngles(float yaw, float pitch);
    /// Empty for a face that is turned away.
    QPolygonF outlineOf(CameraView face) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// CameraView::Perspective beside the cube.
    CameraView faceAt(QPointF position) const;

    ViewState& view_;
    Mat3 toScreen_ = Mat3::Identity(); ///< Rows: right, up, and toward the viewer.
    CameraView hovered_ = CameraView::Perspective;
};

} // namespace understudy::ui
