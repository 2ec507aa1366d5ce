#include "core/math/rotation.h"
#include "tests/support/registry.h"
#include "tests/ui/viewport/viewport_rig.h"

namespace understudy::ui {

class ViewportToolsTest : public QObject {
    Q_OBJECT

    using Kind = Handle::Kind;

    std::unique_ptr<ViewportRig> rig_;

    const Project& project() const { return rig_->document.project(); }
    int undoSteps() const { return rig_->document.undoStack().index(); }

    template <class Wanted>
    const Wanted& editAt(std::size_t entry) const {
        return std::get<Wanted>(project().clip().edits.at(entry).edit);
    }

    /// Drags a ring that faces the camera a quarter turn anticlockwise.
    [[nodiscard]] bool quarterTurn(Axis axis) {
        const QPoint grabbed = rig_->at({Kind::Ring, static_cast<int>(axis)});
        const QPoint out = grabbed - rig_->at(rig_->view.selection());
        return rig_->drag(grabbed, QPoint(out.y(), -out.x()) - out);
    }

    void useTool(Tool tool, Role role, CameraView view) {
        rig_->view.setTool(tool);
        rig_->view.select(rig_->targetJoint(role));
        rig_->view.requestView(view);
    }

private slots:
    void initTestCase() {
        REQUIRE_OPENGL();
        rig_ = std::make_unique<ViewportRig>();
        QVERIFY(rig_->open());
    }
    void cleanupTestCase() { rig_.reset(); }
    void init() { QVERIFY(rig_->restore()); }

    void turnsAJointOfTheTPose() {
        rig_->changeOptions([](ToolOptions& options) { options.gizmoAxes = edits::Space::World; });
        useTool(Tool::ReferencePose, Role::LeftLowerArm, CameraView::Front);
        QVERIFY(quarterTurn(Axis::Z));
        QCOMPARE(undoSteps(), 1);
        const std::vector<ReferenceTweak>& tweaks = project().characters[0].overrides.referenceTweaks;
        QCOMPARE(tweaks.size(), 1U);
        QVERIFY(angleBetween(tweaks[0].rotationWorld, rotationAbout(Vec3::UnitZ(), pi / 2)) < radians(3));
        const QPoint forearm = rig_->at(rig_->targetJoint(Role::LeftHand)) - rig_->at(rig_->view.selection());
        QVERIFY(forearm.y() < -5 * std::abs(forearm.x()));
    }

    void dragsLandmarksSymmetricallyOrNot() {
        useTool(Tool::Surface, Role::Hips, CameraView::Front);
        const Handle chest{Kind::Landmark, static_cast<int>(Landmark::LeftChest)};
        const QPoint from = rig_->at(chest);
        QVERIFY(rig_->drag(from, {5, 4}));
        QVERIFY(pixelsApart(rig_->at(chest), from + QPoint(5, 4)) <= 3);
        const Landmarks both = project().characters[0].surface.edits;
        const Vec3 left = both.points[Landmark::LeftChest].value();
        QVERIFY(both.points[Landmark::RightChest].value().isApprox(Vec3(-left.x(), left.y(), left.z())));

        rig_->changeOptions([](ToolOptions& options) { options.symmetric = false; });
        QVERIFY(rig_->drag(rig_->at(chest), {0, -8}));
        const Landmarks one = project().characters[0].surface.edits;
        QVERIFY(one.points[Landmark::LeftChest].value().y() > left.y() + 0.01F);
        QVERIFY(one.points[Landmark::RightChest] == both.points[Landmark::RightChest]);
        QCOMPARE(undoSteps(), 2);
    }

    void widensACapsuleOfTheSource() {
        rig_->changeOptions([](ToolOptions& options) { options.surfaceOf = ItemKind::Take; });
        useTool(Tool::Surface, Role::Hips, CameraView::Front);
        const auto radius = [&] {
            return landmarksOf(*rig_->document.loaded(rig_->document.source())->surface)
                .radii[Capsule::LeftShin]
                .value();
        };
        const float before = radius();
        QVERIFY(rig_->drag(rig_->at({Kind::Radius, static_cast<int>(Capsule::LeftShin)}), {8, 0}));
        QVERIFY(radius() > before + 0.02F);
        const Landmarks& edited = project().takes[0].surface.edits;
        QVERIFY(edited.radii[Capsule::RightShin] == edited.radii[Capsule::LeftShin]);
        QCOMPARE(undoSteps(), 1);
    }

    void pinsAHandUnderThePointer() {
        rig_->changeOptions([](ToolOptions& options) {
            options.pinMode = edits::PinMode::Pin;
            options.frames = {28, 33};
            options.overRange = true;
        });
        useTool(Tool::Pose, Role::RightFoot, CameraView::Front);
        const JointRef hand = rig_->targetJoint(Role::LeftHand);
        const QPoint from = rig_->at(hand);
        QVERIFY(rig_->drag(from, {10, -30}));
        QCOMPARE(rig_->view.selection(), hand);
        QVERIFY(pixelsApart(rig_->at(hand), from + QPoint(10, -30)) <= 3);
        QVERIFY((rig_->placed(Role::LeftHand, 28).translation - rig_->placed(Role::LeftHand, 32).translation).norm() <
                0.005F);

        QVERIFY(rig_->drag(rig_->at(hand), {0, -10}));
        QVERIFY(pixelsApart(rig_->at(hand), from + QPoint(10, -40)) <= 3);
        QCOMPARE(project().clip().edits.size(), 1U);
        QCOMPARE(editAt<edits::PinLimb>(0).frames, (FrameRange{28, 33}));
        QCOMPARE(undoSteps(), 2);
    }

    void dragsAnyJoint() {
        useTool(Tool::Pose, Role::RightFoot, CameraView::Front);
        const JointRef shoulder = rig_->targetJoint(Role::LeftUpperArm);
        const QPoint from = rig_->at(shoulder);
        QVERIFY(rig_->drag(from, {-2, -10}));
        QVERIFY(pixelsApart(rig_->at(shoulder), from + QPoint(-2, -10)) <= 4);
    }

    void escapeGivesUpADrag() {
        useTool(Tool::Pose, Role::LeftHand, CameraView::Front);
        const QPoint from = rig_->at(rig_->view.selection());
        rig_->pressAndMove(from, {0, -20});
        QCOMPARE(project().clip().edits.size(), 1U);
        QTest::keyClick(rig_->viewport.surface(), Qt::Key_Escape);
        QTest::mouseRelease(rig_->viewport.surface(), Qt::LeftButton, {}, from + QPoint(0, -30));
        QVERIFY(project().clip().edits.empty());
        QCOMPARE(undoSteps(), 0);
    }

    void keysALayerDragsAPathAndUndoesBoth() {
        const Transform forearm = rig_->placed(Role::LeftLowerArm, 30);
        const Transform foot = rig_->placed(Role::LeftFoot, 30);
        const Transform laterFoot = rig_->placed(Role::LeftFoot, 50);
        rig_->changeOptions([](ToolOptions& options) { options.gizmoAxes = edits::Space::World; });
        useTool(Tool::Pose, Role::LeftLowerArm, CameraView::Front);
        QVERIFY(quarterTurn(Axis::Z));
        QCOMPARE(editAt<edits::Layer>(0).keys.size(), 3U);
        QCOMPARE(rig_->view.toolOptions().currentEdit, 0);
        QVERIFY(angleBetween(rig_->placed(Role::LeftLowerArm, 30).rotation,
                             rotationAbout(Vec3::UnitZ(), pi / 2) * forearm.rotation) < radians(3));

        useTool(Tool::Trail, Role::LeftFoot, CameraView::Side);
        const QPoint from = rig_->at({Kind::TrailPoint, 30});
        QVERIFY(rig_->drag(from, {0, -25}));
        QVERIFY(pixelsApart(rig_->at(rig_->view.selection()), from + QPoint(0, -25)) <= 3);
        QVERIFY(rig_->placed(Role::LeftFoot, 50).translation.isApprox(laterFoot.translation));
        QCOMPARE(undoSteps(), 2);

        rig_->document.undoStack().undo();
        rig_->document.undoStack().undo();
        QVERIFY(test::settled(rig_->document));
        QVERIFY(project().clip().edits.empty());
        QVERIFY(rig_->placed(Role::LeftLowerArm, 30).rotation == forearm.rotation);
        QVERIFY(rig_->placed(Role::LeftFoot, 30).translation == foot.translation);
    }

    void keysAboutTheJointsOwnAxis() {
        const Quat before = rig_->placed(Role::LeftLowerArm, 30).rotation;
        useTool(Tool::Pose, Role::LeftLowerArm, CameraView::Perspective);
        QVERIFY(rig_->drag(rig_->at({Kind::Ring, static_cast<int>(Axis::Y)}), {25, 20}));
        const Vec3 turn = rotationVector(before.conjugate() * rig_->placed(Role::LeftLowerArm, 30).rotation);
        QVERIFY(std::abs(turn.y()) > 0.05F && across(turn, Vec3::UnitY()).norm() < 1e-3F);
    }

    void liftsTheWholeBodyAlongAnArrowWithFk() {
        rig_->changeOptions([](ToolOptions& options) { options.ik = false; });
        const Vec3 before = rig_->placed(Role::LeftFoot, 30).translation;
        useTool(Tool::Pose, Role::Hips, CameraView::Front);
        rig_->changeOptions([](ToolOptions& options) { options.gizmoAxes = edits::Space::World; });
        QVERIFY(rig_->drag(rig_->at({Kind::Arrow, static_cast<int>(Axis::Y)}), {15, -20}));
        const Vec3 move = rig_->placed(Role::LeftFoot, 30).translation - before;
        QVERIFY(move.y() > 0.05F && across(move, Vec3::UnitY()).norm() < 1e-4F);
    }

    void slidesAKeyInTime() {
        useTool(Tool::Trail, Role::Hips, CameraView::Side);
        QVERIFY(rig_->drag(rig_->at({Kind::TrailPoint, 30}), {0, 5}));
        const QPoint along = rig_->at({Kind::TrailPoint, 36}) - rig_->at({Kind::TrailPoint, 30});
        QVERIFY(rig_->drag(rig_->at({Kind::TrailKey, 30}), along));
        QCOMPARE(editAt<edits::Layer>(0).keys.at(1).frame, 36);
        QVERIFY(rig_->viewport.handlePosition({Kind::TrailKey, 36}));
        QCOMPARE(undoSteps(), 2);
    }

    void keysAfterAnEditThatRenumbersTheFrames() {
        rig_->document.change("Set up", [](Project& changed) {
            changed.clip().edits = {{edits::Layer{}}, {edits::Trim{{10, edits::clipEnd}}}};
        });
        QVERIFY(test::settled(rig_->document));
        rig_->view.setFrame(30);
        rig_->view.setToolOptions({.gizmoAxes = edits::Space::World, .currentEdit = 0});
        useTool(Tool::Pose, Role::LeftLowerArm, CameraView::Front);
        QVERIFY(quarterTurn(Axis::Z));
        QVERIFY(editAt<edits::Layer>(0).keys.empty());
        QCOMPARE(editAt<edits::Layer>(2).keys.at(1).frame, 30);
    }
};

UNDERSTUDY_TEST(ViewportToolsTest)

} // namespace understudy::ui

#include "tools_test.moc"
