#pragma once

#include "core/base/enum_array.h"

#include <QByteArray>
#include <QObject>

class QDockWidget;
class QMainWindow;
class QMenu;
class QWidget;

namespace understudy::ui {

class ClipsPanel;
class Document;
class ExportPanel;
class ProblemsPanel;
class TimelinePanel;
class ViewState;

enum class Dock : std::uint8_t {
    Scene,
    Problems,
    Mapping,
    TPose,
    Surface,
    Contacts,
    Edits,
    Export,
    Timeline,
    Clips,
    Cast,
    Count
};

/// A job, and the docks that it needs.
enum class Workspace : std::uint8_t { Retarget, Map, CleanUp, Set, Count };

/// Makes the window's docks, and keeps an arrangement of them for each workspace. Docks with nothing in them fold away.
class Docks : public QObject {
    Q_OBJECT

public:
    Docks(QMainWindow& window, Document& document, ViewState& view);

    Workspace workspace() const { return workspace_; }
    void enter(Workspace workspace);
    /// Brings a dock to the front, in a workspace that has it.
    void reveal(Dock dock);
    /// The window's size and layout, in the settings.
    void remember();
    void recall();
    void fillMenu(QMenu& menu);
    /// For the toolbar: a tab for each workspace, and a button that counts the problems.
    QWidget* makeWorkspaceTabs();
    QWidget* makeProblemsButton();

    ClipsPanel& clipsPanel() const { return *clipsPanel_; }
    ExportPanel& exportPanel() const { return *exportPanel_; }
    QMenu& editsMenu() const;

signals:
    void workspaceChanged();

private:
    void add(Dock dock, const QString& name, const QString& title, QWidget* content);
    void followProject();
    void arrangeByDefault();
    /// Lays out the present workspace as it was left.
    void arrange();
    void keepLayout();
    /// Hides all but the timeline, or brings it back.
    void fillWithGraph(bool filling);
    void foldProblems();
    void hideRepeatedTitles();
    void takeToolOf(const QDockWidget* front);

    QMainWindow& window_;
    Document& document_;
    ViewState& view_;
    EnumArray<Dock, QDockWidget*> docks_;
    ClipsPanel* clipsPanel_;
    ExportPanel* exportPanel_;
    ProblemsPanel* problems_;
    TimelinePanel* timeline_;
    Workspace workspace_ = Workspace::Retarget;
    EnumArray<Workspace, QByteArray> layouts_; ///< Empty for one that is as it was at first.
    bool empty_ = true;                        ///< The project is empty, so no dock is on show.
    QByteArray beforeFilling_;                 ///< The layout to go back to, while the graph fills the window.
    bool isSet_ = false;
};

} // namespace understudy::ui
