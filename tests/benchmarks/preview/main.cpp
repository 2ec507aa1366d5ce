// The time from an edit in the window until its preview has reached the docks and been handed to the renderer, for
// a CMU take repeated to 5,000 frames, and the rate at which it follows a drag. Usage: bench_preview [--drags |
// --library] [CHARACTER]. It needs a display.
#include "core/project/export.h"
#include "core/project/run.h"
#include "ui/jobs/job_runner.h"
#include "ui/shell/main_window.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/text.h"

#include <QAction>
#include <QApplication>
#include <QElapsedTimer>
#include <QMouseEvent>
#include <QSettings>
#include <QTemporaryDir>
#include <QTimer>
#include <QWindow>
#include <ctime>
#include <fmt/format.h>

namespace {

using namespace understudy;

constexpr int frames = 5000;
constexpr int repeats = 7;
constexpr double barSeconds = 0.25;
constexpr double barDragRate = 30;

struct TimedEdit {
    std::string_view name;
    std::function<void(Project&, float)> apply; ///< With another small amount each time.
};

void writeLongTake(const std::filesystem::path& file) {
    Diagnostics diagnostics;
    Take take = loadTake({{.file = "/usr/share/assimp/models/BVH/01_01.bvh"}}, diagnostics);
    Clip repeated(take.clip.frame(0), frames, take.clip.frameTime());
    for (int frame = 0; frame < frames; ++frame)
        std::ranges::copy(take.clip.frame(frame % take.clip.frameCount()), repeated.frame(frame).begin());
    take.clip = std::move(repeated);
    exportTake(std::move(take), {.file = file}, diagnostics);
}

std::vector<TimedEdit> timedEdits(const Character& source, const Character& target) {
    const auto armOf = [](const Character& body) { return body.skeleton[body.roles[Role::LeftUpperArm]].name; };
    const auto turn = [](float angle) { return Quat(Eigen::AngleAxisf(angle, Vec3::UnitZ())); };
    return {
        {"a stage's strength",
         [](Project& project, float by) { project.clip().retarget.stages[Stage::Touches].strength = 1 - by; }},
        {"a capsule's radius",
         [](Project& project, float by) {
             project.characters[0].surface.edits.radii[Capsule::LeftThigh] = 0.07F + by / 4;
         }},
        {"the source's T-pose",
         [=, arm = armOf(source)](Project& project, float by) {
             project.takes[0].overrides.referenceTweaks = {{arm, turn(by)}};
         }},
        {"the target's T-pose",
         [=, arm = armOf(target)](Project& project, float by) {
             project.characters[0].overrides.referenceTweaks = {{arm, turn(by)}};
         }},
        {"a pinned hand",
         [hand = target.skeleton[target.roles[Role::LeftHand]].name](Project& project, float by) {
             project.clip().edits = {
                 {edits::PinLimb{.joint = hand, .mode = edits::PinMode::Offset, .offsetWorld = {0, by, 0}}}};
         }},
    };
}

void waitUntil(const std::function<bool()>& done) {
    while (!done())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void waitForRest(ui::Document& document) {
    waitUntil([&] { return document.jobs().idle(); });
    QEventLoop pause; // The viewport draws a finer picture once nothing changes.
    QTimer::singleShot(500, &pause, &QEventLoop::quit);
    pause.exec();
}

double medianSeconds(ui::Document& document, const TimedEdit& edit) {
    std::vector<double> times;
    for (int i = 1; i <= repeats; ++i) {
        waitForRest(document);
        QElapsedTimer clock;
        clock.start();
        document.change("Edit", [&](Project& project) { edit.apply(project, 0.01F * static_cast<float>(i)); });
        waitUntil([&] { return document.previewCurrent(); });
        QCoreApplication::processEvents();
        times.push_back(static_cast<double>(clock.nsecsElapsed()) * 1e-9);
    }
    std::ranges::sort(times);
    return times[repeats / 2];
}

struct TimedDrag {
    std::string_view name;
    Role joint;
    std::optional<FrameRange> range; ///< Without one, it keys the playhead's frame.
    EditList earlier;
};

/// Drags a joint round a small circle with the mouse. Each step waits until the whole clip has been worked out, the
/// docks have it and the picture has gone to the renderer.
void measureDrag(ui::MainWindow& window, const TimedDrag& drag) {
    constexpr int steps = 90;
    ui::Document& document = window.document();
    ui::ViewState& view = window.view();
    document.change("Edit", [&](Project& project) { project.clip().edits = drag.earlier; });
    view.select({});
    view.setFrame(frames / 2);
    view.setToolOptions({.frames = drag.range.value_or(edits::wholeClip), .overRange = drag.range.has_value()});
    waitForRest(document);
    const JointIndex joint = document.shown(document.output())->character.roles[drag.joint];
    const std::optional<QPoint> from = window.viewport().handlePosition({ui::Handle::Kind::Joint, joint});
    if (!from)
        throw Error("the viewport shows no joint to drag");
    const auto send = [&](QEvent::Type type, QPointF by) {
        QMouseEvent event(type, *from + by, *from + by, type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                          type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton, {});
        QCoreApplication::sendEvent(window.viewport().surface(), &event);
    };
    bool drawn = false;
    const QObject listener;
    QObject::connect(&window.viewport(), &ui::Viewport::drawn, &listener, [&] { drawn = document.previewCurrent(); });
    send(QEvent::MouseButtonPress, {});
    QElapsedTimer clock;
    clock.start();
    const std::clock_t processorBefore = std::clock();
    for (int step = 0; step < steps; ++step) {
        drawn = false;
        send(QEvent::MouseMove, 12 * QPointF(std::cos(0.3 * step), std::sin(0.3 * step)));
        waitUntil([&] { return drawn; });
    }
    const double rate = steps / (static_cast<double>(clock.nsecsElapsed()) * 1e-9);
    const double processorMs = 1000.0 * static_cast<double>(std::clock() - processorBefore) / CLOCKS_PER_SEC / steps;
    send(QEvent::MouseButtonRelease, {12, 0});
    fmt::print("  {:<34}{:.0f} a second, {:.1f} ms of processor time each{}\n", drag.name, rate, processorMs,
               rate < barDragRate ? "  under the bar" : "");
}

void measureDrags(ui::MainWindow& window) {
    window.findChild<QAction*>("workspace3")->trigger();
    window.view().setTool(ui::Tool::Pose);
    fmt::print("Previews in a drag, with the graph editor open (the bar is {} a second)\n", barDragRate);
    for (const TimedDrag& drag : std::vector<TimedDrag>{
             {"a hand, at one frame", Role::LeftHand},
             {"the hips, over 500 frames", Role::Hips, FrameRange{frames / 2 - 250, frames / 2 + 250}},
             {"a hand, over the whole clip", Role::LeftHand, edits::wholeClip},
             {"a hand, after smoothing the clip", Role::LeftHand, {}, {{edits::Smooth{}}, {edits::Mirror{}}}}})
        measureDrag(window, drag);
    window.view().setTool(ui::Tool::Select);
    window.findChild<QAction*>("workspace1")->trigger();
}

/// A file of 100 animations, each another second of the project's take, as clips on its character.
Project libraryOf(Project project, const std::filesystem::path& file) {
    constexpr int clips = 100;
    Project cutting = projectOf(*project.take());
    cutting.clips.assign(clips, ClipRecipe(cutting.clip()));
    for (int i = 0; i < clips; ++i)
        cutting.clips[i].edits = {{edits::Trim{{20 * i, 20 * i + 120}}}};
    cutting.output = {.file = file, .format = &formatNamed("glb")};
    Diagnostics diagnostics;
    project.takes[0].asset = {.file = runProject(cutting, diagnostics)};
    expandToAllAnimations(Pipeline(), project);
    return project;
}

void measureLibrary(ui::Document& document, const Project& library) {
    QElapsedTimer clock;
    clock.start();
    const std::clock_t start = std::clock();
    document.reset(library);
    waitUntil([&] { return document.previewCurrent(); });
    const double shown = static_cast<double>(clock.nsecsElapsed()) * 1e-9;
    waitUntil([&] { return document.jobs().idle(); });
    fmt::print("A library of {} clips: the first plays after {:.3f} s, and all are measured after {:.3f} s\n",
               library.clips.size(), shown, static_cast<double>(clock.nsecsElapsed()) * 1e-9);
    fmt::print("  {:<22}{:.3f} s\n", "processor time", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    const TimedEdit next{"another clip", [](Project& project, float /*by*/) { project.activeClip += 13; }};
    fmt::print("  {:<22}{:.3f} s\n", next.name, medianSeconds(document, next));
}

enum class Scope : std::uint8_t { Edits, Drags, Library };

int measure(const QTemporaryDir& scratch, const QString& character, Scope scope) {
    Project project =
        projectOf({{.file = ui::toPath(scratch.filePath("long.bvh"))}}, {assetNamed(character.toStdString())});
    writeLongTake(project.takes[0].asset.file);

    ui::MainWindow window;
    window.resize(1280, 800);
    window.show();
    ui::Document& document = window.document();
    document.reset(project);
    waitForRest(document);
    if (const auto result = document.result(document.target()); !result || !result->take)
        throw Error("the take cannot be retargeted onto " + character.toStdString());

    if (scope == Scope::Library) {
        measureLibrary(document, libraryOf(project, ui::toPath(scratch.filePath("library.glb"))));
        return 0;
    }
    measureDrags(window);
    if (scope == Scope::Drags)
        return 0;
    document.change("Edit", [](Project& changed) { changed.clip().edits.clear(); });
    fmt::print("Edit to preview, {} frames onto {}, median of {} (the bar is {} s)\n", frames, character.toStdString(),
               repeats, barSeconds);
    for (const TimedEdit& edit : timedEdits(document.loaded(document.source())->take->character,
                                            document.loaded(document.target())->take->character)) {
        const double seconds = medianSeconds(document, edit);
        fmt::print("  {:<22}{:.3f} s{}\n", edit.name, seconds, seconds > barSeconds ? "  over the bar" : "");
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    const QTemporaryDir scratch;
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, scratch.path());
    const QApplication application(argc, argv);
    try {
        QStringList arguments = QCoreApplication::arguments();
        const Scope scope = arguments.removeAll("--drags") > 0     ? Scope::Drags
                            : arguments.removeAll("--library") > 0 ? Scope::Library
                                                                   : Scope::Edits;
        return measure(scratch, arguments.value(1, "heavy"), scope);
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
}
