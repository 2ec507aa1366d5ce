#include "core/edit/routes.h"
#include "core/project/crowd.h"
#include "tests/ui/shell/sitting.h"

#include <QDoubleSpinBox>
#include <QSettings>

namespace understudy::ui {

using namespace test;

/// Paths, autowalks and crowds, by mouse and keyboard.
class RoutesTest : public QObject {
    Q_OBJECT

    static const edits::Route& routeOf(const Sitting& user) { return *edits::lastRoute(user.project().clip().edits); }

    static void clickAt(Sitting& user, QPoint point) {
        QTest::mouseClick(user.window.viewport().surface(), Qt::LeftButton, {}, point);
        user.settle();
    }

    static QPoint at(Sitting& user, Handle::Kind kind, int index) {
        return user.window.viewport().handlePosition({kind, index}).value();
    }

    static Vec2 lastPlace(const Sitting& user) {
        const auto take = user.document.shown(user.document.output());
        return planOf(worldTransform(take->character.skeleton, take->clip.frame(take->clip.frameCount() - 1),
                                     take->character.roles[Role::Hips])
                          .translation);
    }

private slots:
    void init() {
        QSettings().clear();
        if (!Viewport::unavailableReason().isEmpty())
            QSKIP("needs OpenGL");
    }

    void drawsAnAutowalkAndExportsIt() {
        const Scratch scratch;
        Sitting user;
        user.window.findChild<QAction*>("builtin-average")->trigger();
        user.settle();
        user.press(Qt::Key_0, Qt::ControlModifier);
        chooseFromMenu(user.find<QPushButton>("addClips"), {"An autowalk along a path"});
        user.settle();
        QCOMPARE(user.view.tool(), Tool::Route);

        const QPoint wanted = at(user, Handle::Kind::RoutePoint, 1) + QPoint(110, -20);
        clickAt(user, wanted);
        QVERIFY((at(user, Handle::Kind::RoutePoint, 2) - wanted).manhattanLength() <= 2);
        QVERIFY((lastPlace(user) - Vec2(routeOf(user).points[2].x, routeOf(user).points[2].z)).norm() < 0.1F);

        QWindow* surface = user.window.viewport().surface();
        const QPoint span = at(user, Handle::Kind::RouteSpan, 0);
        QTest::mousePress(surface, Qt::LeftButton, {}, span);
        QTest::mouseMove(surface, span - QPoint(20, 0));
        QTest::mouseRelease(surface, Qt::LeftButton, {}, span - QPoint(40, 0));
        user.settle();
        QCOMPARE(routeOf(user).points.size(), 4U);
        clickAt(user, at(user, Handle::Kind::RoutePoint, 1));
        QCOMPARE(routeOf(user).points.size(), 3U);
        clickAt(user, at(user, Handle::Kind::RoutePoint, 0));
        QVERIFY(user.document.shown(user.document.output())->clip.loops);

        answerFileDialog(scratch.path("walk.glb"));
        user.press(Qt::Key_E, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(scratch.path("walk.glb")), 60'000);
        user.document.save(scratch.path("walk.understudy"));
        QCOMPARE(runProgram("understudy-cli", {"run", pathText(scratch.path("walk.understudy")), "-o",
                                               pathText(scratch.write("b/walk.glb", ""))})
                     .code,
                 0);
        QVERIFY(bytesOf(scratch.path("walk.glb")) == bytesOf(scratch.path("b/walk.glb")));
    }

    void aTakeFollowsTheFirstClick() {
        Sitting user;
        user.document.reset(builtinProject("walk", "short"));
        user.settle();
        user.press(Qt::Key_D);
        clickAt(user, user.window.viewport().rect().center() + QPoint(90, 60));
        QVERIFY(std::holds_alternative<edits::Follow>(user.project().clip().edits.at(0).edit));
        QVERIFY((lastPlace(user) - Vec2(routeOf(user).points[1].x, routeOf(user).points[1].z)).norm() < 0.1F);
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.project().clip().edits.empty());
    }

    void previewsAndExportsACrowd() {
        const Scratch scratch;
        Sitting user;
        user.document.reset(builtinProject("walk", "short"));
        user.settle();
        const int ownFrames = user.view.frameCount();
        user.window.findChild<QAction*>("crowd")->trigger();
        user.type("crowdGoals", "1, 2, 3");
        user.click("crowdPreview");
        QVERIFY(user.find<QLabel>("crowdStatus")->text().contains("X,Z"));
        user.find<QLineEdit>("crowdGoals")->setText("0, 9");
        user.find<QSpinBox>("crowdCount")->setValue(6);
        user.find<QDoubleSpinBox>("crowdSeconds")->setValue(2);
        user.click("crowdPreview");
        QTRY_VERIFY_WITH_TIMEOUT(user.view.crowd(), 60'000);
        QCOMPARE(user.view.frameCount(), 61);

        answerFileDialog(scratch.path("crowd.glb"));
        user.click("crowdExport");
        QTRY_VERIFY_WITH_TIMEOUT(user.find<QLabel>("crowdStatus")->text().startsWith("Exported"), 60'000);
        QCOMPARE(runProgram("understudy-cli", {"crowd", "walk", "short", "--count", "6", "--seconds", "2", "--goal",
                                               "0,9", "-o", pathText(scratch.write("b/crowd.glb", ""))})
                     .code,
                 0);
        QVERIFY(bytesOf(scratch.path("crowd.glb")) == bytesOf(scratch.path("b/crowd.glb")));
        user.click("crowdClose");
        QCOMPARE(user.view.frameCount(), ownFrames);
    }
};

UNDERSTUDY_TEST(RoutesTest)

} // namespace understudy::ui

#include "routes_test.moc"
