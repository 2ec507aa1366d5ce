#include "core/edit/grip.h"
#include "core/edit/thing.h"
#include "core/project/crowd.h"
#include "core/project/project_file.h"
#include "tests/ui/shell/sword_steps.h"

#include <QDir>
#include <QDoubleSpinBox>
#include <QSettings>
#include <QSignalSpy>

namespace understudy::ui {

using namespace test;

/// Things in hand, placed touches, playblasts and a crowd's marks, by mouse.
class PropsTest : public QObject {
    Q_OBJECT

    static void openWalk(Sitting& user, Method method = Method::Rotations) {
        Project project = builtinProject("walk", "short");
        project.clip().retarget.method = method;
        user.document.reset(project);
        user.settle();
    }

    static QPoint placeOf(Sitting& user, Role role) {
        return user.window.viewport().jointPosition(outputJoint(user, role)).value();
    }

    static QPoint placeOf(Sitting& user, Handle handle) {
        return user.window.viewport().handlePosition(handle).value();
    }

    static void clickAt(Sitting& user, QPoint point) {
        QTest::mouseClick(user.window.viewport().surface(), Qt::LeftButton, {}, point);
        user.settle();
    }

    static void dropAt(Sitting& user, const std::filesystem::path& file, QPoint point) {
        const Project before = user.project();
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(pathText(file))});
        QDragEnterEvent enter(point, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent release(point, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(user.window.viewport().surface(), &enter);
        QCoreApplication::sendEvent(user.window.viewport().surface(), &release);
        QTRY_VERIFY_WITH_TIMEOUT(user.project() != before, 60'000);
        user.settle();
    }

    static std::shared_ptr<const Result> result(const Sitting& user) {
        return user.document.result(user.document.output());
    }

    /// Where the middle of a fist is in the first thing's space.
    static Vec3 fistOnThing(const Sitting& user, Side side, int frame) {
        const Take& take = *result(user)->take;
        const Transform carrier = take.character.carrier(take.character.roles[onSide(Role::LeftHand, side)],
                                                         toWorld(take.character.skeleton, take.clip.frame(frame)));
        return result(user)->things.at(0)->track[frame].inverse() * carrier *
               edits::fistOf(take.character, side).grip.translation;
    }

    static void showDialog(Sitting& user, const char* action, const char* name) {
        user.window.findChild<QAction*>(action)->trigger();
        QWidget* dialog = user.find(name);
        QVERIFY(QTest::qWaitForWindowExposed(dialog));
        const Viewport& viewport = user.window.viewport();
        QVERIFY(!dialog->geometry().intersects({viewport.mapToGlobal(QPoint()), viewport.size()}));
    }

private slots:
    void init() {
        QSettings().clear();
        if (!Viewport::unavailableReason().isEmpty())
            QSKIP("needs OpenGL");
    }

    void putsBothHandsOnASwordAndExportsIt() {
        const Scratch scratch;
        Sitting user;
        openWalk(user);
        const QImage bare = user.picture();
        putSwordInHand(user);
        putOtherHandOnHilt(user);
        for (int frame = 0; frame < user.view.frameCount(); ++frame)
            for (const Side side : allOf<Side>())
                QVERIFY(across(fistOnThing(user, side, frame), Vec3::UnitY()).norm() < 0.01F);
        QVERIFY(user.picture() != bare);

        const Vec3 before = fistOnThing(user, Side::Left, 0);
        user.view.select(outputJoint(user, Role::LeftHand));
        dragInViewport(user, placeOf(user, {Handle::Kind::Centre}), {0, 12});
        QVERIFY(!std::get<edits::Constrain>(user.project().clip().edits.at(1).edit).offset.isZero());
        QVERIFY((fistOnThing(user, Side::Left, 0) - before).norm() > 0.01F);
        user.press(Qt::Key_Z, Qt::ControlModifier);

        user.document.save(scratch.path("shot.understudy"));
        answerFileDialog(scratch.path("shot.glb"));
        user.press(Qt::Key_E, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(scratch.path("shot.glb")), 60'000);
        QCOMPARE(runProgram("understudy-cli", {"run", pathText(scratch.path("shot.understudy")), "-o",
                                               pathText(scratch.write("b/shot.glb", ""))})
                     .code,
                 0);
        QVERIFY(bytesOf(scratch.path("shot.glb")) == bytesOf(scratch.path("b/shot.glb")));
    }

    void aDroppedMeshIsPlacedHandedOverAndPutDown() {
        const Scratch scratch;
        Sitting user;
        openWalk(user);
        dropAt(user,
               scratch.write("wand.obj",
                             "v 0 0 0\nv 0.02 0 0\nv 0 0 0.02\nv 0 0.4 0\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n"),
               placeOf(user, Role::LeftHand));
        const auto attachment = [&](std::size_t entry) {
            return std::get<edits::Attach>(user.project().clip().edits.at(entry).edit);
        };
        QCOMPARE(attachment(0).to, "leftHand");
        QCOMPARE(user.view.tool(), Tool::Things);

        const QPoint grip = placeOf(user, {Handle::Kind::Centre});
        dragInViewport(user, grip, {25, -15});
        QVERIFY((placeOf(user, {Handle::Kind::Centre}) - grip - QPoint(25, -15)).manhattanLength() <= 3);
        dragInViewport(user, placeOf(user, {Handle::Kind::Ring, 0}), {20, 20});
        QVERIFY(attachment(0).turn.vec().norm() > 0.02F);
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(attachment(0).turn.vec().isZero() && !attachment(0).offset.isZero());

        user.document.change("Trim", [](Project& project) {
            project.clip().edits.push_back({edits::Trim{{5, edits::clipEnd}}});
        });
        user.settle();
        user.view.setFrame(15);
        user.click("thingHandOver");
        user.view.setFrame(45);
        user.click("thingPutDown");
        QVERIFY((attachment(0).frames == FrameRange{0, 20} && attachment(1).frames == FrameRange{20, 50}));
        QCOMPARE(result(user)->things.size(), 1U);
        QVERIFY(fistOnThing(user, Side::Right, 40).norm() < 0.02F);
        const std::vector<Transform> track = result(user)->things[0]->track;
        QVERIFY(track.back().translation == track[44].translation);
        QCOMPARE(user.find<QPushButton>("thingHandOver")->text(), "Pick up");
    }

    void aCharacterThatIsDroppedOnAJointIsStillACharacter() {
        const Scratch scratch;
        Sitting user;
        openWalk(user);
        dropAt(user, writeTake(scratch, "hero.glb"), placeOf(user, Role::Head));
        QVERIFY(user.project().clip().edits.empty());
        QCOMPARE(user.project().character()->asset.label(), "hero.glb");
    }

    void constrainsAJointToAnother() {
        Sitting user;
        openWalk(user);
        user.view.setLoopRange({10, 30});
        takeUpThingsTool(user);
        user.clickJoint(outputJoint(user, Role::LeftHand));
        chooseFromMenu(user.find<QPushButton>("thingConstrain"), {"To the hips"});
        user.settle();
        QVERIFY((user.project().clip().edits.at(0).edit == Edit(edits::Constrain{"leftHand", "hips", {10, 30}})));
        QVERIFY(!result(user)->error);
    }

    void anAddedTouchIsPlacedByAClickOnTheSkin() {
        Sitting user;
        openWalk(user, Method::Contacts);
        user.view.setFrame(20);
        for (QMenu* menu : user.window.findChildren<QMenu*>())
            if (menu->title().startsWith("Add a contact")) {
                menu->popup({});
                QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions().at(4)).center());
            }
        user.settle();
        QCOMPARE(user.view.tool(), Tool::Touch);
        clickAt(user, {4, user.window.viewport().height() - 4});
        QCOMPARE(user.view.tool(), Tool::Touch);
        const QPoint chest = placeOf(user, Role::Chest);
        const int far = (placeOf(user, Role::LeftMiddleProximal) - chest).manhattanLength();
        clickAt(user, chest);
        QCOMPARE(user.view.tool(), Tool::Select);
        QCOMPARE(user.project().clip().retarget.corrections.size(), 1U);
        const SkinPlace place = user.project().clip().retarget.corrections[0].place.value();
        QVERIFY(place.normal.z() > 0.5F);
        QVERIFY((placeOf(user, Role::LeftMiddleProximal) - chest).manhattanLength() < far / 3);
    }

    void recordsFromASavedCamera() {
        const Scratch scratch;
        Sitting user;
        openWalk(user);
        showDialog(user, "record", "playblastDialog");
        dragInViewport(user, {20, 300}, {120, 20});
        user.click("playblastSaveCamera");
        user.type("playblastWidth", "320");
        user.type("playblastHeight", "200");
        user.type("playblastRate", QString::number(0.5 / user.view.frameTime()));
        user.click("playblastCounter");
        user.click("playblastSource");
        user.view.setLoopRange({10, 16});
        dragInViewport(user, {20, 300}, {200, 0});
        const QPoint head = placeOf(user, Role::Head);
        QSignalSpy finished(&user.window.viewport(), &Viewport::recordingFinished);
        answerFileDialog(scratch.path("shot.png"));
        user.click("playblastRecord");
        QTRY_COMPARE_WITH_TIMEOUT(finished.size(), 1, 60'000);
        QCOMPARE(finished[0][0].toString(), QString());
        QCOMPARE(QDir(pathText(scratch.path())).entryList(QDir::Files),
                 QStringList({"shot_0005.png", "shot_0006.png", "shot_0007.png"}));
        const QImage picture(pathText(scratch.path("shot_0006.png")));
        QCOMPARE(picture.size(), QSize(320, 200));
        QVERIFY((placeOf(user, Role::Head) - head).manhattanLength() <= 2);

        user.document.save(scratch.path("shot.understudy"));
        const auto again = [&](const QString& folder, const QStringList& options) {
            const Finished run =
                runProgram("understudy", QStringList{pathText(scratch.path("shot.understudy")), "--frames", "12:14",
                                                     "--record", pathText(scratch.path()) + "/" + folder} +
                                             options);
            return run.code == 0 ? QImage(pathText(scratch.path()) + "/" + folder + "/frame_0006.png") : QImage();
        };
        // The characters alone have strong colours, whatever the theme.
        const auto differences = [&](const QImage& other) {
            const auto isVivid = [](const QColor& colour) {
                return colour.hsvSaturation() > 140 && colour.value() > 110;
            };
            int count = 0;
            for (int y = 0; y < picture.height(); ++y)
                for (int x = 0; x < picture.width(); ++x)
                    count += other.size() != picture.size() ||
                                     isVivid(picture.pixelColor(x, y)) != isVivid(other.pixelColor(x, y))
                                 ? 1
                                 : 0;
            return count;
        };
        const QImage same = again("same", {});
        const QImage other = again("other", {"--source", "yes", "--counter", "no"});
        QVERIFY2(differences(other) > 3 * differences(same) && other.size() == picture.size(),
                 qPrintable(QString("%1, %2").arg(differences(same)).arg(differences(other))));
        const QRect corner(280, 180, 40, 20);
        QVERIFY(same.copy(corner) != other.copy(corner));
        QCOMPARE(runProgram("understudy", {"walk", "--record", "x.png", "--size", "wide"}).code, 2);
    }

    void placesACrowdsGoalsAndBoundary() {
        Sitting user;
        openWalk(user);
        showDialog(user, "crowd", "crowdDialog");
        user.find<QSpinBox>("crowdCount")->setValue(3);
        user.find<QDoubleSpinBox>("crowdSeconds")->setValue(1);
        user.click("crowdPlaceGoals");
        QTRY_VERIFY_WITH_TIMEOUT(user.view.crowd(), 60'000);
        const QRect view = user.window.viewport().rect();
        const QPoint goal = view.center() + QPoint(60, 30);
        clickAt(user, goal);
        QTRY_COMPARE_WITH_TIMEOUT(user.view.crowd()->controls.goals.size(), 1U, 60'000);
        QVERIFY((placeOf(user, {Handle::Kind::CrowdGoal}) - goal).manhattanLength() <= 3);
        dragInViewport(user, goal, {-40, 10});
        QVERIFY((placeOf(user, {Handle::Kind::CrowdGoal}) - goal - QPoint(-40, 10)).manhattanLength() <= 3);
        QVERIFY(!user.find<QLineEdit>("crowdGoals")->text().isEmpty());

        user.click("crowdPlaceBoundary");
        for (const QPoint corner : {QPoint(-4, -2), QPoint(4, -2), QPoint(4, 4), QPoint(-4, 4)})
            clickAt(user, view.center() + QPoint(corner.x() * view.width(), corner.y() * view.height()) / 10);
        QTRY_COMPARE_WITH_TIMEOUT(user.view.crowd()->controls.boundary.size(), 4U, 60'000);
        clickAt(user, placeOf(user, {Handle::Kind::CrowdGoal}));
        QVERIFY(user.project().crowd.goals.empty());
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.project().crowd.goals.size(), 1U);
        user.click("crowdClose");
        QCOMPARE(user.view.tool(), Tool::Select);
    }
};

UNDERSTUDY_TEST(PropsTest)

} // namespace understudy::ui

#include "props_test.moc"
