#pragma once

#include "ui/shell/side_dialog.h"
#include "ui/shell/trace_job.h"

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QPushButton;
class QSpinBox;

namespace understudy::ui {

class Document;
class PictureView;
class Viewport;

/// Follows a card or a chessboard, as `understudy-cli trace` does. The viewport shows the path while this is open.
class TraceDialog : public SideDialog {
    Q_OBJECT

public:
    /// `anaglyph` is the View menu's toggle.
    TraceDialog(Document& document, Viewport& viewport, QAction& anaglyph);

    /// A camera is stopped, and the path is kept for when it opens again.
    void reject() override;

signals:
    /// The viewport has begun or ceased to show the path.
    void stageChanged();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeSourceRow();
    QFormLayout* makeSettingsForm(QAction& anaglyph);
    QLayout* makeUseRows();
    TraceScale scale() const;

    void openSource(const VideoSource& source);
    void chooseCard(QPoint pixel);
    void start();
    void showMoment(std::shared_ptr<const TraceMoment> moment);
    void solve();
    void showPath(std::shared_ptr<const Trace> path);
    void fail(const QString& text);
    void followState();

    /// Gives the file, or nothing when it was not written.
    std::filesystem::path save(bool trackOnly);
    void walk();
    void carryProp();

    Document& document_;
    Viewport& viewport_;
    std::optional<VideoSource> source_;
    std::optional<Rgb> colour_;
    std::shared_ptr<std::mutex> sourceLock_ = std::make_shared<std::mutex>();
    std::shared_ptr<TraceJob> running_;
    JobId job_ = 0;
    std::shared_ptr<const TraceMoment> moment_;
    std::shared_ptr<const Filmed> filmed_;
    Diagnostics filmingNotes_;
    std::shared_ptr<const Trace> path_; ///< On show: a sketch, unless `solved_`.
    bool solved_ = false;

    PictureView* picture_;
    QLabel* status_;
    QSpinBox* camera_ = nullptr;
    QPushButton* stop_ = nullptr;
    QComboBox* kind_ = nullptr;
    QDoubleSpinBox* size_ = nullptr;
    QDoubleSpinBox* fieldOfView_ = nullptr;
    QDoubleSpinBox* rate_ = nullptr;
    QComboBox* plan_ = nullptr;
    QDoubleSpinBox* enlargement_ = nullptr;
    QPushButton* walk_ = nullptr;
    QPushButton* prop_ = nullptr;
    QPushButton* save_ = nullptr;
};

} // namespace understudy::ui
