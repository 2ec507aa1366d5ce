#include "core/io/bvh/bvh_writer.h"
#include "core/project/load.h"
#include "core/project/project_file.h"
#include "tests/ui/shell/sitting.h"
#include "ui/widgets/time_ruler.h"

#include <QSettings>

namespace understudy::ui {

using namespace test;

/// The cards of the Problems dock.
class ProblemsTest : public QObject {
    Q_OBJECT

    static Project copiedTouches() {
        Project project = builtinProject("touches");
        project.clip().retarget.method = Method::Rotations;
        return project;
    }

private slots:
    void init() { QSettings().clear(); }

    void dropsATPoseInTheFirstFrameWithOneClick() {
        const Scratch scratch;
        Diagnostics diagnostics;
        Take take = loadTake({.asset = {.builtin = "walk"}}, diagnostics);
        std::ranges::copy(take.character.reference.local, take.clip.frame(0).begin());
        Sitting user;
        user.document.reset(builtinProject());
        user.settle();
        QVERIFY(!user.problem("T-pose"));
        user.document.reset(
            projectOf({{.file = scratch.write("take.bvh", formatBvh(take.character.skeleton, take.clip, diagnostics))}},
                      {{.builtin = "heavy"}}));
        user.settle();
        user.clickOnProblem("starts with a T-pose", "fix");
        QCOMPARE(user.view.frameCount(), take.clip.frameCount() - 1);
        QVERIFY(!user.problem("T-pose"));
    }

    void groupsMarksAndIgnores() {
        Sitting user;
        user.document.reset(copiedTouches());
        user.settle();
        auto* ruler = user.find<TimeRuler>("ruler");
        const std::size_t marks = ruler->flags().size();
        const int cards = user.find<QToolButton>("problemCount")->text().section(' ', 0, 0).toInt();
        QVERIFY(cards > 0 && std::size_t(cards) < marks);
        const int marked = ruler->flags().front().frame;
        QTest::mouseClick(ruler, Qt::LeftButton, {}, {qRound(ruler->xOf(marked)), ruler->height() - 3});
        QCOMPARE(user.view.frame(), marked);

        user.clickOnProblem("passes through the body", "ignore");
        QVERIFY(!user.problem("passes through the body"));
        QCOMPARE_LT(ruler->flags().size(), marks);
        const Scratch scratch;
        Diagnostics diagnostics;
        user.document.save(scratch.path("shot.understudy"));
        user.document.reset(loadProject(scratch.path("shot.understudy"), diagnostics));
        user.settle();
        QVERIFY(!user.problem("passes through the body"));
        user.click("restoreIgnored");
        user.clickOnProblem("passes through the body", "fix");
        QCOMPARE(user.project().clip().retarget.method, Method::Contacts);
    }

    void readiesADragOfTheFaultyFrames() {
        Sitting user;
        Project project = builtinProject();
        project.clip().edits = {{edits::PinLimb{"leftFoot", {40, 44}, edits::PinMode::Offset, Vec3(0, 0.2F, 0)}}};
        user.document.reset(project);
        user.settle();
        user.clickOnProblem("does not meet the floor", "fix");
        QCOMPARE(user.view.tool(), Tool::Pose);
        QCOMPARE(user.view.selectedRole(), Role::LeftFoot);
        const FrameRange frames = user.view.toolOptions().frames;
        QVERIFY(frames.begin <= user.view.frame() && user.view.frame() < frames.end &&
                frames.size() < user.view.frameCount() / 2);
    }
};

UNDERSTUDY_TEST(ProblemsTest)

} // namespace understudy::ui

#include "problems_test.moc"
