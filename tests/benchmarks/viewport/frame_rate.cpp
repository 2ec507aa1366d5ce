// bench_viewport [TAKE CHARACTER...] plays two skinned figures at 1280x800, and then pauses. It needs a display, and
// fails below 30 frames a second or when the paused viewport draws. Then it plays a crowd of 50 as skeletons.
#include "core/project/crowd.h"
#include "ui/document/document.h"
#include "ui/document/view_state.h"
#include "ui/viewport/viewport.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTimer>
#include <ctime>
#include <fmt/format.h>

namespace {

using namespace understudy;

struct Stretch {
    double framesPerSecond = 0;
    double cpuSecondsPerSecond = 0;
};

void runFor(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

Stretch measure(const ui::Viewport& viewport, int milliseconds) {
    int frames = 0;
    const QObject listener;
    QObject::connect(&viewport, &ui::Viewport::drawn, &listener, [&] { ++frames; });
    QElapsedTimer clock;
    clock.start();
    const std::clock_t cpu = std::clock();
    runFor(milliseconds);
    const double seconds = static_cast<double>(clock.elapsed()) / 1000;
    return {frames / seconds, static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC / seconds};
}

Project sceneOf(QStringList names) {
    if (names.size() < 2)
        names = QStringList{"walk", "heavy"};
    Project project = projectOf({.asset = assetNamed(names.takeFirst().toStdString())});
    project.clip().lead().character = 0;
    for (const QString& name : names)
        project.characters.push_back({.asset = assetNamed(name.toStdString())});
    return project;
}

void describe(const ui::Document& document) {
    for (const ui::ItemId id : document.items()) {
        const std::shared_ptr<const Take> take = document.shown(id);
        if (!take)
            throw Error("cannot show " + ui::itemOf(document.project(), id).asset.label());
        std::size_t triangles = 0;
        if (take->character.mesh)
            for (const MeshPart& part : take->character.mesh->parts)
                triangles += part.triangles.size();
        fmt::print("{}: {} joints, {} triangles\n", ui::itemOf(document.project(), id).asset.label(),
                   take->character.skeleton.size(), triangles);
    }
}

bool runBenchmark(const QStringList& names) {
    ui::Document document;
    ui::ViewState view(document);
    ui::Viewport viewport(document, view);
    if (!viewport.available())
        throw Error(ui::Viewport::unavailableReason().toStdString());
    viewport.setFixedSize(1280, 800);
    viewport.show();
    document.reset(sceneOf(names));
    while (!document.upToDate())
        runFor(50);
    describe(document);

    view.setLooping(true);
    view.setPlaying(true);
    // Shaders are compiled during the first frames.
    for (double frames = 0; frames < 20;)
        frames += std::max(measure(viewport, 1000).framesPerSecond, 1.0);
    const Stretch playing = measure(viewport, 4000);
    view.setPlaying(false);
    runFor(1000);
    const Stretch paused = measure(viewport, 2000);
    fmt::print("playing: {:.1f} frames a second, {:.1f} ms of processor time a frame\n", playing.framesPerSecond,
               1000 * playing.cpuSecondsPerSecond / playing.framesPerSecond);
    fmt::print("paused: {:.1f} frames a second, {:.2f}% of a core\n", paused.framesPerSecond,
               100 * paused.cpuSecondsPerSecond);

    Diagnostics diagnostics;
    const CrowdRecipe recipe{.characters = document.project().characters, .count = 50, .boundaryRadius = 10};
    view.showCrowd(std::make_shared<Crowd>(makeCrowd(recipe, {}, diagnostics)), false);
    view.setPlaying(true);
    runFor(2000);
    const Stretch crowd = measure(viewport, 4000);
    fmt::print("a crowd of {}: {:.1f} frames a second, {:.1f} ms of processor time a frame\n", recipe.count,
               crowd.framesPerSecond, 1000 * crowd.cpuSecondsPerSecond / crowd.framesPerSecond);
    return playing.framesPerSecond >= 30 && paused.framesPerSecond == 0 && crowd.framesPerSecond >= 30;
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    try {
        return runBenchmark(QApplication::arguments().mid(1)) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
