#include "core/io/bvh/bvh_writer.h"
#include "tests/ui/panels/bench.h"
#include "ui/panels/contacts/contacts_panel.h"
#include "ui/panels/surface/surface_panel.h"
#include "ui/panels/tpose/tpose_panel.h"
#include "ui/widgets/curve_plot.h"

#include <QSlider>
#include <QTableWidget>

namespace understudy::ui {

using namespace test;

class BodyDocksTest : public QObject {
    Q_OBJECT

    static bool inTPose(const Character& character) {
        return std::ranges::all_of(checkPose(character, character.reference.world, 0), &PoseCheck::passed);
    }

    static float radius(Bench<SurfacePanel>& bench, Capsule capsule) {
        return landmarksOf(*bench.loaded(bench.document.target()).surface).radii[capsule].value_or(0);
    }

private slots:
    void flagsABentTPoseAndFixesIt() {
        Bench<TPosePanel> bench;
        QVERIFY(!bench.find("fixAll")->isEnabled());
        const JointIndex arm = bench.target().roles[Role::LeftUpperArm];
        bench.choose("sides", 1);
        bench.type("joint", toQt(bench.target().skeleton[arm].name));
        QCOMPARE(bench.view.tool(), Tool::ReferencePose);
        QCOMPARE(bench.view.selection(), (JointRef{bench.document.target(), arm}));
        bench.type("angle", "-40");
        bench.click("turnZ");
        QVERIFY(!inTPose(bench.target()));

        auto* checks = bench.find<QTableWidget>("checks");
        const int level = static_cast<int>(PoseRule::ArmsLevel);
        QVERIFY(std::abs(checks->item(level, 2)->text().chopped(1).toFloat() - 40) < 3);
        clickCell(checks, level, 2);
        QVERIFY(std::ranges::count(bench.view.highlighted(), JointRef{bench.document.target(), arm}) > 0);
        bench.click("fixOne");
        bench.settle();
        QVERIFY(checks->item(level, 2)->text().chopped(1).toFloat() < 3);
        bench.undo();
        QVERIFY(!inTPose(bench.target()));
        bench.click("fixAll");
        QVERIFY(inTPose(bench.target()));
        bench.click("reset");
        QCOMPARE(bench.project(), builtinProject());
        bench.click("showPoses");
        QVERIFY(bench.view.highlighted().empty());
    }

    void takesTheTPoseFromAFrame() {
        Bench<TPosePanel> bench;
        bench.view.setFrame(12);
        bench.click("usePlayhead");
        QCOMPARE(bench.project().takes[0].overrides.referenceFrame, 12);
        bench.type("frame", "7");
        QCOMPARE(bench.project().takes[0].overrides.referenceFrame, 7);
        bench.click("usesFrame");
        QCOMPARE(bench.project(), builtinProject());
    }

    void setsACapsuleSymmetricallyOrNotAndRefits() {
        Bench<SurfacePanel> bench;
        const float fitted = radius(bench, Capsule::RightForearm);
        bench.type("leftForearm", "9");
        QVERIFY(std::abs(radius(bench, Capsule::RightForearm) - 0.09F) < 1e-3F);
        bench.click("symmetric");
        QVERIFY(!bench.view.toolOptions().symmetric);
        bench.type("leftForearm", "3");
        QVERIFY(std::abs(radius(bench, Capsule::LeftForearm) - 0.03F) < 1e-3F);
        QVERIFY(std::abs(radius(bench, Capsule::RightForearm) - 0.09F) < 1e-3F);
        QCOMPARE(bench.steps(), 2);
        bench.click("refit");
        QCOMPARE(radius(bench, Capsule::RightForearm), fitted);
        bench.undo();
        QVERIFY(std::abs(radius(bench, Capsule::LeftForearm) - 0.03F) < 1e-3F);
    }

    void movesALandmarkOfTheChosenBody() {
        Bench<SurfacePanel> bench;
        bench.choose("sides", 0);
        bench.click("drag");
        QCOMPARE(bench.view.tool(), Tool::Surface);
        QCOMPARE(bench.view.toolOptions().surfaceOf, ItemKind::Take);
        bench.type("landmark", "left abdomen");
        bench.type("landmarkZ", "20");
        const auto& points = bench.project().takes[0].surface.edits.points;
        const Vec3 left = points[Landmark::LeftAbdomen].value_or(Vec3::Zero());
        QCOMPARE(left.z(), 0.2F);
        QCOMPARE(points[Landmark::RightAbdomen], Vec3(-left.x(), left.y(), left.z()));
    }

    void savesAndLoadsASurfaceAndRefusesOtherFiles() {
        const Scratch scratch;
        Bench<SurfacePanel> bench;
        bench.type("leftShin", "9");
        bench.settle();
        answerFileDialog(scratch.path("heavy"));
        bench.click("save");
        bench.click("refit");
        answerFileDialog(scratch.write("notes.txt", "not a surface\n"));
        bench.click("load");
        QCOMPARE(bench.errors.size(), 1);
        QCOMPARE(bench.project(), builtinProject());
        answerFileDialog(scratch.path("heavy.surface"));
        bench.click("load");
        QVERIFY(std::abs(radius(bench, Capsule::LeftShin) - 0.09F) < 1e-3F);
        QVERIFY(bench.text("evidence").contains("heavy.surface"));
    }

    void calibratesWithACorrectedHold() {
        const Scratch scratch;
        const std::filesystem::path file = scratch.path("front.bvh");
        Bench<SurfacePanel> bench(projectOf({.asset = {.builtin = "touches"}}));
        Diagnostics diagnostics;
        writeBvh(file, bench.source().skeleton, bench.result().clip, diagnostics);
        const Vec3 skin = bench.loaded(bench.document.source()).surface->landmarks[Landmark::LeftAbdomen];
        bench.click("calibrate");
        const QDialog& dialog = *bench.dock.findChild<QDialog*>();
        answerFileDialog(scratch.write("broken.bvh", "HIERARCHY"));
        clickOn(visibleChild(dialog, "choose"));
        bench.settle();
        QVERIFY(visibleChild<QLabel>(dialog, "file")->text().contains("broken.bvh:"));
        QVERIFY(!visibleChild(dialog, "use")->isEnabled());

        answerFileDialog(file);
        clickOn(visibleChild(dialog, "choose"));
        bench.settle();
        auto* plot = visibleChild<CurvePlot>(dialog, "speeds");
        auto* steps = visibleChild<QTableWidget>(dialog, "steps");
        const auto at = [&](int frame) { return QPoint(qRound(plot->xOf(frame)), 60); };
        constexpr int handsOnBelly = 44;
        constexpr int handsOnHips = 236;
        for (int step = 0; step < std::ssize(plot->stretches()); ++step) {
            clickCell(steps, step);
            clickOn(visibleChild(dialog, "skipHold"));
        }
        QVERIFY(!visibleChild(dialog, "use")->isEnabled());
        QTest::mouseClick(plot, Qt::LeftButton, {}, at(handsOnHips));
        clickCell(steps, 1);
        clickOn(visibleChild(dialog, "placeHold"));
        const FrameSpan placed = plot->stretches()[1].frames;
        QVERIFY(placed.begin <= handsOnHips && handsOnHips < placed.end);
        dragAcross(plot, at((placed.begin + placed.end) / 2), at(handsOnBelly));
        saveScreenshot(dialog, "calibration");
        clickOn(visibleChild(dialog, "use"));
        const Landmarks& measured = bench.project().takes[0].surface.edits;
        QVERIFY((measured.points[Landmark::LeftAbdomen].value_or(Vec3::Zero()) - skin).norm() < 0.1F);
        QVERIFY(!measured.points[Landmark::LeftChest]);
        QCOMPARE(bench.steps(), 1);
    }

    void switchesStagesAndShowsWhatChanged() {
        Bench<ContactsPanel> bench(builtinProject("touches"));
        auto* figures = bench.find<QTableWidget>("figures");
        const auto error = [&](int column) { return figures->item(0, column)->text().section(' ', 0, 0).toFloat(); };
        const float solved = error(2);
        QVERIFY(solved < error(1));
        clickCell(figures, 0, 1);
        QCOMPARE(bench.view.frame(), bench.document.analysis()->quality->before.values[0].worstFrames.at(0).frame);

        bench.click("leftArm");
        bench.click("push-out");
        QVERIFY(!bench.project().clip().retarget.limbs[Limb::LeftArm]);
        QVERIFY(!bench.project().clip().retarget.stages[Stage::PushOut].enabled);
        auto* slider = bench.find("touchesStrength")->findChild<QSlider*>();
        dragAcross(slider, {slider->width() - 6, slider->height() / 2}, slider->rect().center());
        QVERIFY(std::abs(bench.project().clip().retarget.stages[Stage::Touches].strength - 0.5F) < 0.1F);
        QCOMPARE(bench.steps(), 3);
        bench.settle();
        QVERIFY(error(2) > solved);
        bench.choose("method", 1);
        QCOMPARE(bench.project().clip().retarget.method, Method::Rotations);
        QVERIFY(!bench.find("floor")->isEnabled());
    }

    void setsTheDragToolAndPinsAHand() {
        Bench<ContactsPanel> bench;
        bench.view.setLoopRange({10, 14});
        bench.click("drag");
        QCOMPARE(bench.view.tool(), Tool::Pose);
        const auto travel = [&] {
            return (bench.resultPosition(Role::LeftHand, 12) - bench.resultPosition(Role::LeftHand, 10)).norm();
        };
        const float free = travel();
        bench.view.selectRole(bench.document.target(), Role::LeftHand);
        bench.click("pinSelected");
        QVERIFY(travel() < free / 2);
    }
};

UNDERSTUDY_TEST(BodyDocksTest)

} // namespace understudy::ui

#include "body_docks_test.moc"
