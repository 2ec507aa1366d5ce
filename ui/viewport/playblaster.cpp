#include "ui/viewport/playblaster.h"

#include "ui/widgets/text.h"

namespace understudy::ui {

Playblaster::Playblaster(Stage& stage, CameraRig& rig, std::function<void()> update, std::function<QImage(QSize)> grab)
    : stage_(stage), rig_(rig), update_(std::move(update)),
      recorder_(stage.view(), [this, grab = std::move(grab)] { return grab(size_); }) {
    connect(&recorder_, &Recorder::progressed, this, &Playblaster::progressed);
    connect(&recorder_, &Recorder::finished, this, [this](const QString& error) {
        restoreView();
        emit finished(error);
    });
}

void Playblaster::start(const std::filesystem::path& output, const Playblast& settings) {
    const std::vector<SavedCamera>& cameras = stage_.document().project().cameras;
    const auto saved = std::ranges::find(cameras, settings.camera, &SavedCamera::name);
    if (!settings.camera.empty() && saved == cameras.end()) {
        const QString error = tr("the project has no camera called “%1”").arg(toQt(settings.camera));
        QTimer::singleShot(0, this, [this, error] { emit finished(error); });
        return;
    }
    restoreView();
    rigBefore_ = rig_;
    if (settings.width > 0 && settings.height > 0)
        size_ = {settings.width, settings.height};
    stage_.hideSources(!settings.source);
    if (!settings.camera.empty()) {
        camera_ = *saved;
        lookThrough(*saved);
    }
    recorder_.start(output, settings);
}

void Playblaster::lookThrough(const SavedCamera& saved) {
    // The figures stand in a row that faces the camera, and the camera is placed by them, so one pass is not enough.
    for (int pass = 0; pass < 2; ++pass) {
        update_();
        rig_.lookThrough(saved, stage_);
    }
}

void Playblaster::restoreView() {
    if (rigBefore_)
        rig_ = *rigBefore_;
    rigBefore_.reset();
    camera_.reset();
    size_ = {};
    stage_.hideSources(false);
}

} // namespace understudy::ui
