// manual_pictures FOLDER             writes the manual's pictures, and the frames of the README's animation
// manual_pictures FOLDER FILE...     photographs each workspace with these files open, in both appearances
#include "core/base/isolation.h"
#include "core/project/load.h"
#include "tests/ui/shell/posing_steps.h"
#include "tests/ui/shell/sequence_steps.h"
#include "tests/ui/shell/sword_steps.h"
#include "ui/document/scene_changes.h"
#include "ui/shell/appearance.h"

#include <QScreen>
#include <QSettings>
#include <QTemporaryDir>

namespace {

using namespace understudy;
using namespace understudy::ui;

struct Studio : test::Sitting {
    QString folder;

    Studio(QString into, QSize size) : folder(std::move(into)) { window.setGeometry({QPoint(), size}); }

    void trigger(const QString& action) {
        window.findChild<QAction*>(action)->trigger();
        settle();
    }

    void pauseAt(int frame) {
        settle();
        settle();
        view.setPlaying(false);
        view.setFrame(frame);
    }

    /// From the screen, as the 3D view is a window of its own.
    void shoot(const QString& name, const QWidget* subject = nullptr) {
        settle();
        QTest::qWait(250);
        if (!document.items().empty())
            picture(); // Waits for the textures, and draws with smooth edges.
        QTest::qWait(250);
        const QWidget& shown = subject != nullptr ? *subject : window;
        const QPoint corner = shown.mapToGlobal(QPoint());
        if (!window.screen()
                 ->grabWindow(0, corner.x(), corner.y(), shown.width(), shown.height())
                 .save(folder + '/' + name + ".png"))
            qFatal("cannot write into %s", qPrintable(folder));
    }
};

void photographWorkspaces(const QString& folder, const QStringList& files) {
    Studio studio(folder, {1600, 1000});
    studio.window.open(files);
    studio.pauseAt(0);
    studio.pauseAt(studio.view.frameCount() / 3);
    for (const Appearance appearance : {Appearance::Dark, Appearance::Light}) {
        applyAppearance(appearance);
        for (int number = 1; number <= 4; ++number) {
            studio.trigger(QString("workspace%1").arg(number));
            studio.shoot(QString("%1-%2").arg(appearance == Appearance::Dark ? "dark" : "light").arg(number));
        }
    }
}

/// A BVH of the walk whose map has the arms swapped and the spine wrong.
Project wronglyMapped(const test::Scratch& scratch) {
    Project project = test::builtinProject("walk", "short");
    project.takes[0].asset = {.file = test::writeTake(scratch, "walk.bvh")};
    Diagnostics diagnostics;
    project.takes[0].overrides.map = test::swappedArmsAndWrongSpine(loadTake(project.takes[0], diagnostics).character);
    return project;
}

void photographBatch(Studio& studio, const test::Scratch& scratch) {
    for (const std::string name : {"takes/walk.bvh", "takes/stroll.bvh", "takes/more/march.bvh"})
        test::writeTake(scratch, name);
    scratch.write("takes/broken.bvh", "HIERARCHY\nROOT Hips\n{\nOFFSET 0 zero 0\n");
    studio.drop(scratch.path("takes"));
    QTest::keyClicks(studio.find("batchFolder"), pathText(scratch.path("results")));
    studio.click("batchStart");
    QWidget* dialog = studio.find("batchStart")->window();
    studio.shoot("batch", dialog);
    dialog->close();
}

void photographManual(const QString& folder) {
    const test::Scratch scratch;
    Studio studio(folder, {1366, 768});
    studio.window.openSample();
    studio.pauseAt(45);
    studio.shoot("window");

    studio.document.reset(wronglyMapped(scratch));
    studio.pauseAt(0);
    studio.trigger("workspace2");
    studio.shoot("mapping");

    Project copied = welcomeProject();
    copied.clip().retarget.method = Method::Rotations;
    studio.document.reset(copied);
    studio.trigger("workspace3");
    studio.clickOnProblem("through the body", "show");
    studio.trigger("dragTool");
    studio.shoot("clean-up");

    studio.document.reset({});
    studio.window.open({"short", "walk", "stairs", "touches", "carry"});
    studio.pauseAt(110);
    studio.shoot("clips");

    applyAppearance(Appearance::Light);
    studio.document.reset(welcomeProject());
    studio.trigger("workspace1");
    studio.trigger("showGhost");
    studio.trigger("exportDockAction");
    studio.pauseAt(45);
    studio.shoot("export");
    applyAppearance(Appearance::Dark);
    photographBatch(studio, scratch);
}

/// The steps of docs/guides/shot.md.
void photographShot(const QString& folder) {
    Studio studio(folder, {1366, 768});
    test::buildWalkRunJump(studio);
    const int frames = studio.view.frameCount();
    test::retimePart(studio, frames - 125, frames - 75, frames - 25);
    studio.pauseAt(frames - 60);
    studio.press(Qt::Key_F, Qt::ShiftModifier);
    studio.shoot("shot-sequence");
    studio.click("showWarp");
    test::putSwordInHand(studio);
    test::putOtherHandOnHilt(studio);
    studio.trigger("workspace3");
    studio.document.change("Hide the performer", [](Project& project) { project.takes[0].visible = false; });
    studio.pauseAt(60);
    studio.press(Qt::Key_F, Qt::ShiftModifier);
    test::correctPoseByKey(studio, Role::RightHand, 60, {0, -25});
    studio.shoot("shot-pose");
    studio.click("fillWindow");
    studio.click("frameCurves");
    studio.shoot("shot-graph");
}

/// The main job: a take, then a character, and then the result.
void filmMainJob(const QString& folder) {
    const test::Scratch scratch;
    Studio studio(folder, {1280, 720});
    int count = 0;
    const auto film = [&](int from, int to) {
        for (int frame = from; frame < to; frame += 3) {
            studio.pauseAt(frame);
            studio.shoot(QString("film%1").arg(count++, 3, 10, QChar('0')));
        }
    };
    film(0, 30);
    studio.drop(test::writeTake(scratch, "take.bvh", "touches"));
    film(0, 45);
    studio.window.open({"heavy"});
    film(45, 140);
    studio.trigger("workspace2");
    film(0, 45);
}

} // namespace

int main(int argc, char** argv) {
    serveIsolatedReader(argc, argv);
    const QTemporaryDir settings;
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.path());
    QApplication::setOrganizationName("Understudy");
    const QApplication application(argc, argv);
    applyAppearance(Appearance::Dark);
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() < 2)
        return 2;
    if (arguments.size() > 2) {
        photographWorkspaces(arguments[1], arguments.mid(2));
    } else {
        photographManual(arguments[1]);
        QSettings().clear();
        photographShot(arguments[1]);
        QSettings().clear();
        filmMainJob(arguments[1]);
    }
    return 0;
}
