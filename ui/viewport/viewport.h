#pragma once

#include "core/anim/clip.h"
#include "ui/document/item_id.h"
#include "ui/viewport/handle.h"

#include <QImage>
#include <QWidget>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

namespace understudy {
struct Playblast;
struct SavedCamera;
struct Trace;
} // namespace understudy

namespace understudy::ui {

class Document;
class ViewState;
enum class Tool : std::uint8_t;

/// The 3D view of a document. It draws only when something changes.
class Viewport : public QWidget {
    Q_OBJECT

public:
    Viewport(Document& document, ViewState& view, QWidget* parent = nullptr);
    ~Viewport() override;

    /// False without OpenGL 3.3. The widget then shows unavailableReason() in place of the scene.
    bool available() const;
    static QString unavailableReason();

    /// A traced path takes the place of the document's figures until it is null again.
    void showTrace(std::shared_ptr<const Trace> trace);
    bool showsTrace() const;
    /// For red and cyan glasses.
    void setAnaglyph(bool anaglyph);

    /// Calls `done` later with the scene as it is now, or with a null image when it cannot be drawn. The widget is
    /// on show.
    void capture(std::function<void(QImage)> done);

    /// Writes the playblast's frames (all of the timeline when empty), and then emits recordingFinished. `output` is a
    /// video when it ends in .mp4, .mov, .mkv, .avi, .webm or .gif; "walk.png" gives walk_0000.png and so on; anything
    /// else is a folder for frame_0000.png and so on.
    void playblast(const std::filesystem::path& output, const Playblast& settings);
    void cancelRecording();
    bool recording() const;
    /// True when ffmpeg is installed.
    static bool canRecordVideo();

    /// The view as it is now, with no name; and back. available() is true.
    SavedCamera camera(bool follows) const;
    void lookThrough(const SavedCamera& saved);

    /// One sentence on what to do with a tool; empty for one that needs none.
    static QString hintFor(Tool tool);

    /// The window that takes the mouse, or null. Positions below are in it, and empty for what is not drawn.
    QWindow* surface() const;
    std::optional<QPoint> jointPosition(JointRef joint) const;
    std::optional<QPoint> handlePosition(Handle handle) const;

    QSize sizeHint() const override;

signals:
    /// A new picture is in the window.
    void drawn();
    /// The camera looks from another direction, in radians as Camera has them.
    void turned(float yaw, float pitch);
    /// Local paths.
    void filesDropped(const QStringList& files);
    /// In place of that, for one file that may be a mesh, dropped on a joint of the result.
    void fileDroppedOnJoint(const QString& file, understudy::ui::JointRef joint);
    void recordingProgressed(int framesDone, int frames);
    /// `error` is plain text, and empty after success or cancelling.
    void recordingFinished(const QString& error);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    struct State;

    std::unique_ptr<State> state_;
};

} // namespace understudy::ui
