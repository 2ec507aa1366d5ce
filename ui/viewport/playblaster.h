#pragma once

#include "ui/viewport/camera_rig.h"
#include "ui/viewport/recorder.h"

namespace understudy::ui {

/// Runs a playblast: it gives the view the playblast's size, camera and figures, records, and then restores the view.
class Playblaster : public QObject {
    Q_OBJECT

public:
    /// `update` brings the figures and the camera up to date. `grab` gives the picture at the playhead, at that size
    /// or, for an invalid one, at the window's.
    Playblaster(Stage& stage, CameraRig& rig, std::function<void()> update, std::function<QImage(QSize)> grab);

    /// Ends with finished(), never from within this call.
    void start(const std::filesystem::path& output, const Playblast& settings);
    void cancel() { recorder_.cancel(); }
    bool running() const { return recorder_.running(); }

    /// What the running playblast has in place of the view's own size and camera. Otherwise invalid, and null.
    QSize size() const { return size_; }
    const SavedCamera* camera() const { return camera_ ? &*camera_ : nullptr; }

    /// Moves the view to a saved camera.
    void lookThrough(const SavedCamera& saved);

signals:
    void progressed(int framesDone, int frames);
    void finished(const QString& error);

private:
    void restoreView();

    Stage& stage_;
    CameraRig& rig_;
    std::function<void()> update_;
    Recorder recorder_;
    QSize size_;
    std::optional<SavedCamera> camera_;
    std::optional<CameraRig> rigBefore_;
};

} // namespace understudy::ui
