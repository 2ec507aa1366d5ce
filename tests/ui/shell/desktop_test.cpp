#include "core/project/project_file.h"
#include "tests/ui/shell/sitting.h"
#include "ui/document/scene_changes.h"
#include "ui/shell/recovery.h"

#include <QDockWidget>
#include <QSettings>
#include <QThread>

#ifdef Q_OS_UNIX
#include <csignal>
#include <sys/resource.h>
#endif

namespace understudy::ui {

using namespace test;

/// What any desktop program owes its user.
class DesktopTest : public QObject {
    Q_OBJECT

    static void doSomeWork(Sitting& user) {
        user.document.change("Mirror", [](Project& project) { project.clip().edits.push_back({edits::Mirror{}}); });
    }

private slots:
    void init() { QSettings().clear(); }

    void closesDuringAJob() {
        std::atomic<bool> cancelled = false;
        {
            Sitting user;
            user.document.reset(builtinProject("touches"));
            user.document.jobs().start({"Endless", &user.window, [&](const JobContext& job) {
                                            const auto note = qScopeGuard([&] { cancelled = true; });
                                            for (;; QThread::msleep(1))
                                                job.progress().report(0);
                                        }});
            QVERIFY(!user.document.upToDate());
            QVERIFY(user.window.close());
        }
        QVERIFY(cancelled);
        QCoreApplication::processEvents();
    }

    void cancelsAJobFromTheStatusBar() {
        Sitting user;
        user.document.jobs().start({"Endless", &user.window, [](const JobContext& job) {
                                        for (;; QThread::msleep(1))
                                            job.progress().report(0.5F);
                                    }});
        QTRY_VERIFY(user.window.findChild<QWidget*>("cancelJobs")->isVisible());
        user.click("cancelJobs");
        QVERIFY(user.document.jobs().idle());
    }

    void asksAboutUnsavedWork() {
        const Scratch scratch;
        Sitting user;
        user.document.reset(builtinProject());
        user.document.save(scratch.path("job.understudy"));
        doSomeWork(user);
        answerQuestion(QMessageBox::Cancel);
        user.press(Qt::Key_N, Qt::ControlModifier);
        QVERIFY(user.window.isWindowModified());
        answerQuestion(QMessageBox::Save);
        QVERIFY(user.window.close());
        Diagnostics diagnostics;
        QCOMPARE(loadProject(scratch.path("job.understudy"), diagnostics), user.project());
    }

    void leavesTheOldFileWholeWhenSavingFails() {
#ifdef Q_OS_UNIX
        const Scratch scratch;
        const auto file = scratch.path("job.understudy");
        Sitting user;
        user.document.reset(builtinProject());
        user.document.save(file);
        const std::string before = bytesOf(file);
        doSomeWork(user);
        user.settle();
        {
            // A disk that fills up halfway through the file.
            rlimit usual{};
            getrlimit(RLIMIT_FSIZE, &usual);
            const rlimit small{before.size() / 2, usual.rlim_max};
            std::signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &small);
            const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &usual); });
            user.press(Qt::Key_S, Qt::ControlModifier);
            answerQuestion(QMessageBox::Save);
            QVERIFY(!user.window.close());
        }
        QVERIFY(user.notice("errorNotice").contains("job.understudy"));
        QVERIFY(user.document.modified());
        QCOMPARE(bytesOf(file), before);
        QCOMPARE(QDir(pathText(scratch.path())).entryList(QDir::Files | QDir::Hidden).size(), 1);
#else
        QSKIP("needs a limit on file size");
#endif
    }

    void neverExportsOverAnInput() {
        const Scratch scratch;
        const auto walk = writeTake(scratch, "walk.bvh");
        const std::string before = bytesOf(walk);
        Sitting user;
        user.drop(walk);
        doSomeWork(user);
        user.press(Qt::Key_8, Qt::ControlModifier);
        user.type("exportFile", "walk.bvh");
        answerQuestion(QMessageBox::Yes);
        user.click("exportButton");
        QVERIFY(user.notice("errorNotice").contains("input"));
        QVERIFY(bytesOf(walk) == before);
    }

    void explainsABadFileAndKeepsTheScene() {
        const Scratch scratch;
        Sitting user;
        user.window.openSample();
        user.view.setPlaying(false);
        user.drop(scratch.write("<b>bad.bvh", "HIERARCHY\nROOT Hips\n{\nOFFSET 0 zero 0\n"));
        QVERIFY(user.notice("errorNotice").contains("<b>bad.bvh:4"));
        QCOMPARE(user.project(), welcomeProject());
        QVERIFY(!user.document.modified());
        user.drop(scratch.write("bad.understudy", "{"));
        QVERIFY(user.notice("errorNotice").contains("bad.understudy"));

        user.drop(writeTake(scratch, "walk.bvh"));
        QVERIFY(user.notice("errorNotice").isEmpty());
        QCOMPARE(user.project().takes.size(), 1U);
        QCOMPARE(user.project().characters, welcomeProject().characters);
    }

    void offersToReloadAndToRelink() {
        const Scratch scratch;
        Sitting user;
        user.drop(writeTake(scratch, "old/take.bvh"));
        const int frames = user.view.frameCount();
        writeTake(scratch, "old/take.bvh", "touches");
        QTRY_VERIFY(user.notice("changedNotice").contains("take.bvh"));
        QCOMPARE(user.view.frameCount(), frames);
        user.click("changedNotice/noticeButton");
        QVERIFY(user.view.frameCount() != frames);

        user.document.save(scratch.path("job.understudy"));
        user.press(Qt::Key_N, Qt::ControlModifier);
        std::filesystem::rename(scratch.path("old"), scratch.path("new"));
        user.drop(scratch.path("job.understudy"));
        answerFileDialog(scratch.path("new/take.bvh"));
        user.click("missingNotice/noticeButton");
        QVERIFY(user.document.shown(user.document.source()));
        QVERIFY(user.notice("missingNotice").isEmpty());
    }

    void recoversWorkAfterACrash() {
        const Scratch scratch;
        const QDir folder(Recovery::folder());
        const auto copies = [&] { return folder.entryList({"*.understudy"}, QDir::Files); };
        Project lost;
        {
            Sitting user;
            user.drop(writeTake(scratch, "walk.bvh"));
            user.document.save(scratch.path("job.understudy"));
            doSomeWork(user);
            lost = user.project();
            QTRY_COMPARE(copies().size(), 1);
            user.window.offerRecovery();
            QVERIFY(user.notice("recoveryNotice").isEmpty());
            // A crash leaves the files, and no living owner.
            const QString copy = folder.filePath(copies().first());
            for (const char* ending : {"", ".origin"})
                QVERIFY(QFile::copy(copy + ending, folder.filePath("crashed.understudy") + ending));
        }
        {
            Sitting user;
            user.window.offerRecovery();
            user.click("recoveryNotice/noticeButton");
            QCOMPARE(user.project(), lost);
            QCOMPARE(user.document.file(), scratch.path("job.understudy"));
            QVERIFY(user.document.modified());
        }
        QVERIFY(copies().isEmpty());
    }

    void remembersAndResetsTheLayoutAndListsRecentFiles() {
        const Scratch scratch;
        {
            Sitting user;
            user.drop(writeTake(scratch, "R&D.bvh"));
            user.find<QDockWidget>("sceneDock")->close();
            QVERIFY(user.window.close());
        }
        Sitting user;
        user.document.reset(builtinProject());
        const auto* scene = user.window.findChild<QDockWidget*>("sceneDock");
        QVERIFY(scene->isHidden());
        user.window.findChild<QAction*>("resetLayout")->trigger();
        QVERIFY(scene->isVisible());
        user.document.reset({});
        auto* recent = user.window.findChild<QMenu*>("recentFiles");
        recent->popup({});
        QVERIFY(recent->actions().first()->text().startsWith("R&&D.bvh"));
        QTest::mouseClick(recent, Qt::LeftButton, {}, recent->actionGeometry(recent->actions().first()).center());
        QCOMPARE(user.project().takes.size(), 1U);
    }

    void fitsASmallScreenWithNoShortcutUsedTwice() {
        Sitting user;
        user.document.reset(builtinProject());
        user.settle();
        QVERIFY(user.window.minimumSizeHint().width() <= 1280 && user.window.minimumSizeHint().height() <= 720);
        QSet<QKeySequence> used;
        for (const QAction* action : user.window.findChildren<QAction*>())
            for (const QKeySequence& keys :
                 action->shortcutContext() == Qt::WindowShortcut ? action->shortcuts() : QList<QKeySequence>()) {
                QVERIFY2(!used.contains(keys), qPrintable(keys.toString()));
                used << keys;
            }
        user.press(Qt::Key_G);
        QVERIFY(user.view.display().overlays[Overlay::Ghost]);
        user.press(Qt::Key_T);
        QCOMPARE(user.view.tool(), Tool::ReferencePose);
        user.press(Qt::Key_Escape);
        QCOMPARE(user.view.tool(), Tool::Select);
    }

    void takesPicturesFromTheCommandLine() {
        const Scratch scratch;
        const QString take = pathText(writeTake(scratch, "walk.bvh"));
        const QString picture = pathText(scratch.path("walk.png"));
        const Finished late = runProgram("understudy", {take, "--frame", "99999", "--screenshot", picture});
        QCOMPARE(late.code, 1);
        const int last = late.errors.trimmed().section(' ', -1).toInt();
        QCOMPARE(runProgram("understudy", {take, "heavy", "--frame", QString::number(last - 2), "--screenshot", picture,
                                           "--record", pathText(scratch.path("film"))})
                     .code,
                 0);
        QVERIFY(QImage(picture).width() > 300);
        QCOMPARE(QDir(pathText(scratch.path("film"))).entryList(QDir::Files).size(), 3);
        const Finished missing = runProgram("understudy", {"absent.bvh", "--screenshot", picture});
        QVERIFY(missing.code == 1 && missing.errors.contains("absent.bvh"));
        QCOMPARE(runProgram("understudy", {"--frame", "x"}).code, 2);
    }
};

UNDERSTUDY_TEST(DesktopTest)

} // namespace understudy::ui

#include "desktop_test.moc"
