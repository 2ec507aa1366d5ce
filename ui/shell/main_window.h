#pragma once

#include "ui/document/document.h"
#include "ui/document/view_state.h"

#include <QMainWindow>

class QStackedWidget;

namespace understudy::ui {

class Viewport;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Document& document() { return document_; }
    ViewState& view() { return view_; }
    Viewport& viewport() { return *viewport_; }

    /// Projects, takes and characters, or the names of built-ins, as from a drop or the command line. Folders go to
    /// the batch dialog.
    void open(const QStringList& files);
    void openSample();
    /// Offers the work that a crash left behind, if there is any.
    void offerRecovery();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    struct Parts;

    void addMenus();
    QToolBar& addBar(const QString& name, Qt::ToolBarArea area);
    void addWorkspaceControls(QMenu& menu, QToolBar& bar);
    void addOpenCommands(QMenu& menu, QToolBar& bar);
    void addBuiltinCommands(QMenu& menu);
    void addSaveCommands(QMenu& menu, QToolBar& bar);
    void addEditCommands(QMenu& menu, QToolBar& bar, QToolBar& tools);
    void addStatusBar();
    void askAndAdd(ItemKind kind, bool everyAnimation = false);
    void showBatchDialog(const QStringList& inputs);
    void showTraceDialog();
    void followDocument();

    Document document_;
    ViewState view_{document_};
    Viewport* viewport_;
    QStackedWidget* stage_;
    QWidget* welcomeCard_ = nullptr;
    std::unique_ptr<Parts> parts_;
};

} // namespace understudy::ui
