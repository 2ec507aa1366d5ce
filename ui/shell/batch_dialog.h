#pragma once

#include "ui/jobs/job_runner.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QProgressBar;
class QPushButton;
class QSpinBox;

namespace understudy {
struct BatchPlan;
struct BatchRow;
struct BatchTally;
} // namespace understudy

namespace understudy::ui {

class Document;

/// Applies the document's project to many takes, as `understudy-cli batch` does. Closing it stops the run.
class BatchDialog : public QDialog {
    Q_OBJECT

public:
    BatchDialog(Document& document, QWidget* parent);

    /// Files and folders.
    void addInputs(const QStringList& inputs);
    void reject() override;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeSettings();
    QLayout* makeInputList();
    BatchPlan plan() const;
    void start();
    void showRow(const BatchRow& row, const BatchTally& tally);
    void showEnd(const BatchTally& tally);
    void follow();

    Document& document_;
    QListWidget* inputs_;
    QLineEdit* folder_;
    QComboBox* format_;
    QCheckBox* retarget_;
    QCheckBox* lend_;
    QCheckBox* allClips_;
    QCheckBox* force_;
    QSpinBox* threads_;
    QWidget* settings_;
    QProgressBar* bar_;
    QLabel* status_;
    QListWidget* failures_;
    QPushButton* start_;
    QPushButton* openReport_;
    QString report_;
    JobId job_ = 0; ///< 0 while none runs.
};

} // namespace understudy::ui
