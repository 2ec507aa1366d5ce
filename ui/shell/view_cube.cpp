#include "ui/shell/view_cube.h"

#include "ui/viewport/camera.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>

namespace understudy::ui {
namespace {

constexpr int cubeWidgetSide = 78;
constexpr float cubeHalfEdge = 21; // Pixels.

struct CubeFace {
    CameraView view;
    const char* name;
    Vec3 right;
    Vec3 up;

    Vec3 normal() const { return right.cross(up); }
};

const std::array<CubeFace, 6>& cubeFaces() {
    static const std::array<CubeFace, 6> faces{{
        {CameraView::Front, QT_TRANSLATE_NOOP("ViewCube", "Front"), {1, 0, 0}, {0, 1, 0}},
        {CameraView::Back, QT_TRANSLATE_NOOP("ViewCube", "Back"), {-1, 0, 0}, {0, 1, 0}},
        {CameraView::Side, QT_TRANSLATE_NOOP("ViewCube", "Left"), {0, 0, -1}, {0, 1, 0}},
        {CameraView::OtherSide, QT_TRANSLATE_NOOP("ViewCube", "Right"), {0, 0, 1}, {0, 1, 0}},
        {CameraView::Top, QT_TRANSLATE_NOOP("ViewCube", "Top"), {1, 0, 0}, {0, 0, -1}},
        {CameraView::Bottom, QT_TRANSLATE_NOOP("ViewCube", "Under"), {1, 0, 0}, {0, 0, 1}},
    }};
    return faces;
}

const CubeFace& cubeFace(CameraView view) {
    return *std::ranges::find(cubeFaces(), view, &CubeFace::view);
}

} // namespace

ViewCube::ViewCube(ViewState& view) : view_(view) {
    describeControl(this, "viewCube", tr("Click a face to look at it, and again for the perspective view"));
    setAccessibleName(tr("View cube"));
    setFixedSize(cubeWidgetSide, cubeWidgetSide);
    setMouseTracking(true);
    setCursor(Qt::PointingHandCursor);
    setAngles(Camera().yaw, Camera().pitch);
}

void ViewCube::setAngles(float yaw, float pitch) {
    toScreen_ = Camera{.yaw = yaw, .pitch = pitch}.axes().transpose();
    update();
}

QPolygonF ViewCube::outlineOf(CameraView face) const {
    const CubeFace& side = cubeFace(face);
    QPolygonF outline;
    if ((toScreen_ * side.normal()).z() < 0.02F)
        return outline;
    for (const QPoint corner : {QPoint(-1, 1), QPoint(1, 1), QPoint(1, -1), QPoint(-1, -1)}) {
        const Vec3 seen = toScreen_ * (side.normal() + side.right * corner.x() + side.up * corner.y()) * cubeHalfEdge;
        outline << QRectF(rect()).center() + QPointF(seen.x(), -seen.y());
    }
    return outline;
}

CameraView ViewCube::faceAt(QPointF position) const {
    for (const CubeFace& face : cubeFaces())
        if (outlineOf(face.view).containsPoint(position, Qt::OddEvenFill))
            return face.view;
    return CameraView::Perspective;
}

void ViewCube::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QFont small = font();
    small.setPixelSize(11);
    painter.setFont(small);
    for (const CubeFace& face : cubeFaces()) {
        const QPolygonF outline = outlineOf(face.view);
        const QRectF plate(0, 0, 2 * cubeHalfEdge, 2 * cubeHalfEdge);
        QTransform ontoFace;
        if (outline.isEmpty() || !QTransform::quadToQuad(QPolygonF(plate).first(4), outline, ontoFace))
            continue;
        const float facing = (toScreen_ * face.normal()).z();
        const bool lit = face.view == hovered_;
        painter.resetTransform();
        painter.setPen(QPen(palette().color(QPalette::PlaceholderText), 1, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.setBrush(lit ? palette().color(QPalette::Highlight)
                             : palette().color(QPalette::Button).lighter(qRound(88 + 40 * facing)));
        painter.drawPolygon(outline);
        painter.setTransform(ontoFace);
        painter.setPen(palette().color(lit ? QPalette::HighlightedText : QPalette::ButtonText));
        if (facing > 0.3F)
            painter.drawText(plate, Qt::AlignCenter, QCoreApplication::translate("ViewCube", face.name));
    }
}

void ViewCube::mouseMoveEvent(QMouseEvent* event) {
    if (const CameraView face = faceAt(event->position()); std::exchange(hovered_, face) != face)
        update();
}

void ViewCube::mousePressEvent(QMouseEvent* event) {
    const CameraView face = faceAt(event->position());
    const bool seenSquarely = face != CameraView::Perspective && (toScreen_ * cubeFace(face).normal()).z() > 0.9999F;
    view_.requestView(seenSquarely ? CameraView::Perspective : face);
}

void ViewCube::leaveEvent(QEvent* /*event*/) {
    hovered_ = CameraView::Perspective;
    update();
}

} // namespace understudy::ui
