#pragma once

#include "core/project/pipeline.h"
#include "ui/jobs/job_runner.h"
#include "ui/shell/side_dialog.h"

#include <QTimer>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;
class QSpinBox;

namespace understudy {
struct CrowdRecipe;
} // namespace understudy

namespace understudy::ui {

class Document;
class ViewState;

/// Makes a crowd of the document's characters, as `understudy-cli crowd` does. The viewport shows it while this is
/// open.
class CrowdDialog : public SideDialog {
    Q_OBJECT

public:
    CrowdDialog(Document& document, ViewState& view, QWidget& viewport);

    void reject() override;

private:
    void addCastRows(QFormLayout& form);
    void addSteeringRows(QFormLayout& form);
    QLineEdit* addFileRow(QFormLayout& form, const char* name, const QString& label, const QString& tip, bool isMesh);
    /// Throws Error for what is typed wrongly.
    CrowdRecipe recipe() const;
    /// Previews the crowd, or with a file exports it.
    void make(const std::filesystem::path& file);
    void follow();
    /// A button that stays down while the viewport places goals, or the corners of the boundary.
    QPushButton* makePlacingButton(const char* name, const QString& text, const QString& tip, bool boundary);
    /// Puts the goals that were typed into the project. Throws Error.
    void takeTypedGoals();
    void followMarks();

    Document& document_;
    ViewState& view_;
    Pipeline pipeline_;
    QListWidget* characters_ = nullptr;
    QComboBox* motion_ = nullptr;
    QSpinBox* count_ = nullptr;
    QDoubleSpinBox* seconds_ = nullptr;
    QDoubleSpinBox* speed_ = nullptr;
    QSpinBox* variety_ = nullptr;
    QSpinBox* seed_ = nullptr;
    QLineEdit* goals_ = nullptr;
    QLineEdit* obstacles_ = nullptr;
    QComboBox* routeUse_ = nullptr;
    QLineEdit* path_ = nullptr;
    QLineEdit* boundary_ = nullptr;
    QDoubleSpinBox* radius_ = nullptr;
    QLineEdit* scene_ = nullptr;
    QCheckBox* skinned_;
    QLabel* status_;
    JobId previewJob_ = 0;
    CrowdMarks marks_;    ///< The project's, as they were last shown.
    QTimer previewTimer_; ///< Previews again once they have been still for a moment.
};

} // namespace understudy::ui
