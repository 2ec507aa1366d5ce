#pragma once

#include "ui/panels/common/exporting.h"
#include "ui/panels/common/panel.h"

class QLineEdit;

namespace understudy::ui {

/// The export settings, and the commands that write the result.
class ExportPanel : public Panel {
    Q_OBJECT

public:
    ExportPanel(Document& document, ViewState& view, QWidget* parent = nullptr);

    /// Asks for a file, whose ending sets the format, and exports to it.
    void exportAs();
    /// Exports to the project's file, asking before it overwrites; as exportAs() when there is none yet.
    void exportNow();

protected:
    void refresh() override;

private:
    bool chooseFile(bool confirm);
    /// False, with a message, for an ending that is no format's.
    bool setFile(const QString& name);
    bool mayReplaceOutput();
    void exportReport();
    void exportMotion();
    /// Clears the last outcome, and returns what shows the next.
    ExportListener outcomeListener();

    QLabel* summary_;
    QLineEdit* file_;
    QLabel* outcome_;
    QPushButton* report_ = nullptr;
};

} // namespace understudy::ui
