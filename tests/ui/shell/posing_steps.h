#pragma once

#include "tests/ui/shell/sitting.h"
#include "ui/widgets/time_ruler.h"

// What a user does with the mouse to correct a pose.
namespace understudy::test {

/// By a Shift drag in the timeline's ruler.
inline void selectRange(const Sitting& user, int first, int last) {
    auto* ruler = user.find<ui::TimeRuler>("ruler");
    dragAcross(ruler, {qRound(ruler->xOf(first)), 5}, {qRound(ruler->xOf(last)), 5}, Qt::ShiftModifier);
    user.settle();
}

/// By a click in the ruler. In a clip with more frames than that has pixels, it lands as near as it can.
inline void scrubTo(const Sitting& user, int frame) {
    auto* ruler = user.find<ui::TimeRuler>("ruler");
    QTest::mouseClick(ruler, Qt::LeftButton, {}, {qRound(ruler->xOf(frame)), 5});
    user.settle();
}

inline ui::JointRef outputJoint(const Sitting& user, Role role) {
    return {user.document.output(), user.document.shown(user.document.output())->character.roles[role]};
}

inline void dragInViewport(Sitting& user, QPoint from, QPoint by) {
    constexpr int steps = 4;
    QWindow* surface = user.window.viewport().surface();
    QTest::mousePress(surface, Qt::LeftButton, {}, from);
    for (int step = 1; step <= steps; ++step)
        QTest::mouseMove(surface, from + by * step / steps);
    QTest::mouseRelease(surface, Qt::LeftButton, {}, from + by);
    user.settle();
}

/// The active tool shows this handle.
inline void dragHandle(Sitting& user, ui::Handle handle, QPoint by) {
    const std::optional<QPoint> from = user.window.viewport().handlePosition(handle);
    QVERIFY(from);
    dragInViewport(user, from.value_or(QPoint()), by);
}

/// Takes the Pose tool, and drags a joint of the result by so many pixels. That changes the range that is selected in
/// the timeline, or with none the playhead's frame. The joint is left selected, with its gizmo on show.
inline void dragJoint(Sitting& user, Role role, QPoint by) {
    if (user.view.tool() != ui::Tool::Pose)
        user.press(Qt::Key_W);
    user.view.select({}); // Another joint's gizmo could cover this one.
    dragHandle(user, {ui::Handle::Kind::Joint, outputJoint(user, role).joint}, by);
}

/// Keys the joint at one frame, whatever range is selected. The clip gains a Layer, unless it ends with one.
inline void correctPoseByKey(Sitting& user, Role role, int frame, QPoint by) {
    scrubTo(user, frame);
    if (user.view.tool() != ui::Tool::Pose)
        user.press(Qt::Key_W);
    clickOn(user.find("toolScope")->findChildren<QAbstractButton*>().first());
    dragJoint(user, role, by);
}

} // namespace understudy::test
