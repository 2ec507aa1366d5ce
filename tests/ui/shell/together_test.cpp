#include "core/project/ensemble.h"
#include "core/project/project_file.h"
#include "tests/ui/shell/sitting.h"

#include <QAction>
#include <QDockWidget>
#include <QListWidget>

namespace understudy::ui {

using namespace test;

/// Several performers, props and a scene in the window.
class TogetherTest : public QObject {
    Q_OBJECT

    static void trigger(Sitting& user, const QString& action) {
        user.window.findChild<QAction*>(action)->trigger();
        user.settle();
        user.settle();
        user.view.setPlaying(false);
    }

    static int pixelsChanged(const QImage& before, const QImage& after) {
        int count = 0;
        for (int y = 0; y < before.height(); ++y)
            for (int x = 0; x < before.width(); ++x)
                count += before.pixel(x, y) != after.pixel(x, y) ? 1 : 0;
        return count;
    }

private slots:
    void splitsAFileOfTwoAndExportsWhatTheCommandLineDoes() {
        const Scratch scratch;
        Sitting user;
        trigger(user, "builtin-tall");
        user.drop(writeTake(scratch, "two.bvh", "handshake"));
        user.settle();
        QCOMPARE(user.project().clip().performers.size(), std::size_t{2});
        QCOMPARE(user.project().clips.size(), std::size_t{1});
        const int frames = user.view.frameCount();

        trigger(user, "castDockAction");
        clickCell(user.find<QListWidget>("castList"), 1);
        user.type("castSeconds", "1");
        QCOMPARE(user.view.frameCount(), frames + 30);
        const ItemId partner{ItemKind::Character, user.project().clip().performers[1].character};
        const std::shared_ptr<const Take> before = user.document.shown(partner);
        user.click("castLead");
        QCOMPARE(user.document.target(), partner);
        const Take& after = *user.document.shown(partner);
        for (int frame = 0; frame < frames; ++frame)
            QVERIFY(after.clip.frame(frame)[0].translation == before->clip.frame(frame)[0].translation);

        Project project = user.project();
        project.output = {.file = scratch.path("shot.bvh")};
        Diagnostics diagnostics;
        runProject(project, diagnostics);
        const auto path = [&](std::string_view name) { return pathText(scratch.path(name)); };
        QCOMPARE(runProgram("understudy-cli", {"retarget", path("two.bvh"), "tall", "-o", path("a.bvh"), "--with",
                                               path("two.bvh"), "short", path("b.bvh"), "--time-offset", "1"})
                     .code,
                 0);
        QVERIFY(bytesOf(scratch.path("shot.bvh")) == bytesOf(scratch.path("b.bvh")));
        QVERIFY(bytesOf(scratch.path("shot-tall.bvh")) == bytesOf(scratch.path("a.bvh")));

        user.click("castRemove");
        QCOMPARE(user.project().clip().performers.size(), std::size_t{1});
        QVERIFY(!user.document.ensemble());
    }

    void drawsThePropAndTheScene_data() {
        QTest::addColumn<QString>("take");
        QTest::newRow("carry") << "carry";
        QTest::newRow("stairs") << "stairs";
    }

    void drawsThePropAndTheScene() {
        QFETCH(QString, take);
        Sitting user;
        trigger(user, "builtin-" + take);
        user.view.setFrame(0);
        QVERIFY(user.document.ensemble() && !user.document.ensemble()->error);
        trigger(user, "castDockAction");
        const QImage with = user.picture();
        clickCell(user.find<QListWidget>("castList"), 1);
        user.click("castRemove");
        QVERIFY(pixelsChanged(with, user.picture()) > 500);
    }
};

UNDERSTUDY_TEST(TogetherTest)

} // namespace understudy::ui

#include "together_test.moc"
