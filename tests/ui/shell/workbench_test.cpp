#include "core/import/rest_pose/checks.h"
#include "core/project/load.h"
#include "core/project/project_file.h"
#include "tests/ui/shell/sitting.h"

#include <QDockWidget>
#include <QListWidget>
#include <QSettings>
#include <QTableView>
#include <QTreeWidget>

namespace understudy::ui {

using namespace test;

/// Whole jobs, by mouse and keyboard.
class WorkbenchTest : public QObject {
    Q_OBJECT

    /// Pixels of about this hue, in any light.
    static int pixelsLike(const QImage& picture, const QColor& colour) {
        int count = 0;
        for (int y = 0; y < picture.height(); ++y)
            for (int x = 0; x < picture.width(); ++x) {
                const QColor pixel = picture.pixelColor(x, y);
                count += pixel.hsvSaturation() > 90 && std::abs(pixel.hsvHue() - colour.hsvHue()) < 12 ? 1 : 0;
            }
        return count;
    }

    static bool referenceIsSound(const Character& character) {
        return std::ranges::all_of(checkPose(character, character.reference.world, 0), &PoseCheck::passed);
    }

private slots:
    void init() { QSettings().clear(); }

    void previewsATake() {
        const Scratch scratch;
        Sitting user;
        QVERIFY(user.find("welcome"));
        answerFileDialog(writeTake(scratch, "walk.bvh"));
        user.press(Qt::Key_O, Qt::ControlModifier);
        const ItemId take = user.document.source();
        QVERIFY(pixelsLike(user.picture(), QColor(user.document.colour(take))) > 500);
        QVERIFY(!user.document.modified());

        user.view.setPlaying(false);
        user.press(Qt::Key_Space);
        QTRY_VERIFY(user.view.frame() > 0);
        user.press(Qt::Key_Space);
        QVERIFY(!user.view.playing());
        user.press(Qt::Key_Home);
        user.press(Qt::Key_Right, Qt::ShiftModifier);
        user.press(Qt::Key_Left);
        QCOMPARE(user.view.frame(), 9);

        const JointIndex head = user.character(take).roles[Role::Head];
        user.clickJoint({take, head});
        QCOMPARE(user.view.selectedRole(), Role::Head);
        auto* tree = user.find<QTreeView>("jointTree");
        QCOMPARE(tree->currentIndex().data().toString(), toQt(user.character(take).skeleton[head].name));
        const float height =
            worldTransform(user.character(take).skeleton, user.document.shown(take)->clip.frame(9), head)
                .translation.y();
        QVERIFY(std::abs(user.find<QLabel>("jointValue2Y")->text().toFloat() - height * 100) < 0.06F);
        user.type("jointSearch", "no such joint");
        QCOMPARE(tree->model()->rowCount(), 0);

        clickCell(user.find<QTreeWidget>("figures"), 0);
        QTest::mouseClick(user.find<QTreeWidget>("figures")->viewport(), Qt::LeftButton, {}, {10, 8});
        QVERIFY(!user.project().takes[0].visible);
        QCOMPARE(pixelsLike(user.picture(), QColor(user.document.colour(take))), 0);
    }

    void retargetsOntoASecondBvhAndExports() {
        const Scratch scratch;
        Sitting user;
        const auto walk = writeTake(scratch, "walk.bvh");
        const auto other = writeTake(scratch, "other.bvh", "touches", "short");
        user.drop(walk);
        user.drop(other);
        user.click("otherUseNotice/noticeButton");
        QCOMPARE(user.project().take()->asset.file, walk);
        QCOMPARE(user.project().character()->asset.file, other);
        const QImage picture = user.picture();
        for (const ItemId id : user.document.items())
            QVERIFY(pixelsLike(picture, QColor(user.document.colour(id))) > 300);

        answerFileDialog(scratch.path("result"));
        user.press(Qt::Key_E, Qt::ControlModifier);
        const QString fromCli = pathText(scratch.path("cli.bvh"));
        QCOMPARE(runProgram("understudy-cli", {"retarget", pathText(walk), pathText(other), "-o", fromCli}).code, 0);
        QVERIFY(bytesOf(scratch.path("result.bvh")).starts_with("HIERARCHY"));
        QVERIFY(bytesOf(scratch.path("result.bvh")) == bytesOf(toPath(fromCli)));
    }

    void repairsAMappingInTheTableAndByPickingAndUndoes() {
        const Scratch scratch;
        Sitting user;
        Project broken = builtinProject();
        broken.takes[0].asset = {.file = writeTake(scratch, "walk.bvh")};
        Diagnostics diagnostics;
        const Character right = loadTake(broken.takes[0], diagnostics).character;
        const auto nameOf = [&](Role role) { return right.skeleton[right.roles[role]].name; };
        broken.takes[0].overrides.map = {.rows = {{Role::LeftHand, nameOf(Role::RightFoot)}, {Role::LeftLowerLeg, ""}}};
        user.document.reset(broken);
        user.settle();
        const ItemId take = user.document.source();
        QVERIFY(!checkMapping(right.skeleton, user.character(take).roles).empty());

        user.press(Qt::Key_8, Qt::ControlModifier);
        user.clickOnProblem("left lower leg", "fix");
        auto* table = user.find<QTableView>("mappingDock/table");
        clickCell(table, static_cast<int>(Role::LeftHand), 1);
        QTest::keyClick(table, Qt::Key_F2);
        typeInto(visibleChild<QComboBox>(*table, {}), toQt(nameOf(Role::LeftHand)));
        user.settle();
        QCOMPARE(user.character(take).roles[Role::LeftHand], right.roles[Role::LeftHand]);

        clickCell(table, static_cast<int>(Role::LeftLowerLeg), 1);

        user.clickJoint({take, right.roles[Role::LeftLowerLeg]});
        QCOMPARE(user.character(take).roles[Role::LeftLowerLeg], right.roles[Role::LeftLowerLeg]);
        QVERIFY(checkMapping(right.skeleton, user.character(take).roles).empty());
        QVERIFY(user.document.result(user.document.target())->take);

        user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!user.character(take).roles.has(Role::LeftLowerLeg));
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.project(), broken);
    }

    void fixesAPoseAndACapsuleAndReproducesTheExport() {
        const Scratch scratch;
        Project bent = builtinProject();
        bent.takes[0].asset = {.file = writeTake(scratch, "in/touches.bvh", "touches")};
        bent.characters[0].asset = {.file = writeTake(scratch, "in/hero.glb", "walk", "heavy")};
        Diagnostics diagnostics;
        const Character hero = loadTake(bent.characters[0], diagnostics).character;
        bent.characters[0].overrides.referenceTweaks = {
            {hero.skeleton[hero.roles[Role::LeftUpperArm]].name, Quat(Eigen::AngleAxisf(-0.6F, Vec3::UnitZ()))}};
        const auto projectFile = scratch.path("job.understudy");
        const auto output = scratch.path("out.bvh");
        std::string first;
        {
            Sitting user;
            user.document.reset(bent);
            user.settle();
            user.clickOnProblem("Arms level", "fix");
            QVERIFY(!user.view.highlighted().empty());
            user.click("tposeDock/fixAll");
            QVERIFY(referenceIsSound(user.character(user.document.target())));

            user.press(Qt::Key_8, Qt::ControlModifier);
            user.type("exportPrecision", "4");
            user.type("exportFile", pathText(output));
            user.click("exportButton");
            const std::string beforeCapsule = bytesOf(output);

            user.press(Qt::Key_5, Qt::ControlModifier);
            user.type("surfaceDock/leftThigh", "15");
            user.press(Qt::Key_8, Qt::ControlModifier);
            answerQuestion(QMessageBox::No);
            user.click("exportButton");
            QVERIFY(bytesOf(output) == beforeCapsule);
            answerQuestion(QMessageBox::Yes);
            user.click("exportButton");
            first = bytesOf(output);
            QVERIFY(first != beforeCapsule);
            answerFileDialog(projectFile);
            user.press(Qt::Key_S, Qt::ControlModifier);
            QVERIFY(!user.document.modified());
        }
        std::filesystem::remove(output);
        Sitting user;
        user.drop(projectFile);
        user.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(bytesOf(output) == first);
        std::filesystem::remove(output);
        QCOMPARE(runProgram("understudy-cli", {"run", pathText(projectFile)}).code, 0);
        QVERIFY(bytesOf(output) == first);
    }

    void goesToTheWorstFrameAlsoAfterATrim() {
        Sitting user;
        Project copied = builtinProject("touches");
        copied.clip().retarget.method = Method::Rotations;
        user.document.reset(copied);
        user.settle();
        const int worst = user.document.analysis()->quality->after[Measure::Penetration].worstFrames.at(0).frame;
        user.clickOnProblem("through the body", "show");
        QCOMPARE(user.view.frame(), worst);
        user.document.change("Trim", [&](Project& project) {
            project.clip().edits = {{edits::Trim{{worst / 2, edits::clipEnd}}}};
        });
        user.settle();
        user.clickOnProblem("through the body", "show");
        QCOMPARE(user.view.frame(), worst - worst / 2);
    }

    void exportsWithTheChosenOptions() {
        const Scratch scratch;
        Sitting user;
        user.document.reset(builtinProject());
        user.press(Qt::Key_8, Qt::ControlModifier);
        user.view.setLoopRange({4, 24});
        user.click("exportAllFrames");
        user.click("exportTPose");
        QTest::keyClicks(user.find("exportOrder"), "YZX");
        for (int row = 0; row < 5; ++row) // Down to inches.
            QTest::keyClick(user.find("exportUnits"), Qt::Key_Down);
        user.type("exportFile", pathText(scratch.path("part")));
        user.click("exportButton");
        const std::string text = bytesOf(scratch.path("part.bvh"));
        QVERIFY(text.find("Frames: 21") != std::string::npos);
        QVERIFY(text.find("Yrotation Zrotation Xrotation") != std::string::npos);
        QCOMPARE(user.project().output.metresPerUnit, 0.0254);

        for (std::size_t row = 0; formatNames().at(row) != "npz"; ++row)
            QTest::keyClick(user.find("exportFormat"), Qt::Key_Down);
        QVERIFY(user.window.findChild<QWidget*>("exportPrecision")->isHidden());
        user.click("exportButton");
        QVERIFY(bytesOf(scratch.path("part.npz")).starts_with("PK"));
        answerFileDialog(scratch.path("sheet"));
        user.click("exportSheet");
        QCOMPARE(std::ranges::count(bytesOf(scratch.path("sheet.csv")), '\n'), user.view.frameCount() + 1);
    }

    void runsABatchPastABrokenFile() {
        const Scratch scratch;
        writeTake(scratch, "takes/a.bvh");
        writeTake(scratch, "takes/deep/b.bvh");
        scratch.write("takes/broken.bvh", "HIERARCHY\nROOT");
        Sitting user;
        user.document.reset(builtinProject());
        user.drop(scratch.path("takes"));
        QVERIFY(!user.find("batchStart")->isEnabled());
        QTest::keyClicks(user.find("batchFolder"), pathText(scratch.path("out")));
        user.click("batchStart");
        QCOMPARE(user.find<QLabel>("batchStatus")->text(), "Finished: 2 written, 0 up to date, 1 failed.");
        QVERIFY(user.find<QListWidget>("batchFailures")->item(0)->text().contains("broken.bvh"));
        QVERIFY(std::filesystem::exists(scratch.path("out/deep/b.bvh")));
        user.click("batchStart");
        QCOMPARE(user.find<QLabel>("batchStatus")->text(), "Finished: 0 written, 2 up to date, 1 failed.");
    }
};

UNDERSTUDY_TEST(WorkbenchTest)

} // namespace understudy::ui

#include "workbench_test.moc"
