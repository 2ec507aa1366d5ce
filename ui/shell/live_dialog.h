#pragma once

#include "core/project/results.h"
#include "ui/shell/side_dialog.h"

#include <QElapsedTimer>
#include <QTimer>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace understudy {
struct LiveCast;
} // namespace understudy

namespace understudy::ui {

class Document;
class LiveThread;
class PlaybackSender;
class SceneOpener;
class ViewState;

/// Does what `understudy-cli live` and `play` do, for the document's character, for as long as it is open.
class LiveDialog : public SideDialog {
    Q_OBJECT

public:
    LiveDialog(Document& document, ViewState& view, SceneOpener& opener, QWidget& viewport);
    ~LiveDialog() override;

    void reject() override;

private:
    /// Brings the stream into line with the controls and the document.
    void follow();
    void followReceiving();
    void followSending();
    void startReceiving(const LiveCast& cast);
    void stopReceiving();
    void startRecording();
    void stopRecording();
    void showFrame();
    void showStatus();
    void showProblem(const QString& text);

    Document& document_;
    ViewState& view_;
    SceneOpener& opener_;
    QCheckBox* receives_;
    QLineEdit* local_;
    QCheckBox* sends_;
    QLineEdit* destination_;
    QLineEdit* takeFile_;
    QPushButton* record_;
    QLabel* status_;
    QLabel* problem_;

    std::unique_ptr<LiveThread> thread_;
    std::unique_ptr<PlaybackSender> playback_;
    LoadedPtr character_; ///< These two are what the thread was last given.
    RetargetSettings settings_;
    QTimer frameTimer_;
    QTimer statusTimer_;
    std::uint64_t shownFrame_ = 0;
    std::uint64_t countedFrame_ = 0;
    QElapsedTimer counting_;
    double rate_ = 0;         ///< Frames a second, of late.
    QElapsedTimer recording_; ///< Valid while it records.
};

} // namespace understudy::ui
