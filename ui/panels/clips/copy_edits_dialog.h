#pragma once

#include <QDialog>

class QCheckBox;
class QListWidget;

namespace understudy::ui {

class Document;

/// Asks which of the active clip's edits go to which other clips, and copies them when it is accepted.
class CopyEditsDialog : public QDialog {
    Q_OBJECT

public:
    CopyEditsDialog(Document& document, QWidget* parent);

    void accept() override;

private:
    Document& document_;
    QListWidget* edits_;
    QListWidget* clips_;
    QCheckBox* replace_;
    QCheckBox* settings_;
};

} // namespace understudy::ui
