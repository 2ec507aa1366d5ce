#include "ui/shell/docks.h"

#include "ui/panels/cast/cast_panel.h"
#include "ui/panels/clips/clips_panel.h"
#include "ui/panels/contacts/contacts_panel.h"
#include "ui/panels/edits/edits_panel.h"
#include "ui/panels/export/export_panel.h"
#include "ui/panels/graph/graph_editor.h"
#include "ui/panels/mapping/mapping_panel.h"
#include "ui/panels/problems/problems_panel.h"
#include "ui/panels/scene/scene_panel.h"
#include "ui/panels/surface/surface_panel.h"
#include "ui/panels/timeline/timeline_panel.h"
#include "ui/panels/tpose/tpose_panel.h"
#include "ui/shell/actions.h"
#include "ui/widgets/icons.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QScreen>
#include <QSettings>
#include <QTabBar>
#include <QTimer>

namespace understudy::ui {
namespace {

constexpr int layoutVersion = 4;
constexpr auto geometryKey = "window/geometry";

QString layoutKey(Workspace workspace) {
    return QString("window/layout%1").arg(static_cast<int>(workspace));
}

constexpr EnumArray<Remedy, Dock> remedyDocks{
    {Dock::Scene, Dock::Mapping, Dock::TPose, Dock::Contacts, Dock::Edits, Dock::Cast}};

/// Every workspace has the timeline under the viewport, and one column beside them.
struct WorkspacePlan {
    QString name;
    QString tip;
    std::vector<Dock> tabs;
    std::optional<Dock> lower; ///< Under the tabs.
    int width = 350;           ///< Of the column.

    bool has(Dock dock) const { return dock == lower || std::ranges::count(tabs, dock) > 0; }
};

WorkspacePlan planOf(Workspace workspace) {
    const EnumArray<Workspace, WorkspacePlan> plans{{{
        {Docks::tr("Retarget"),
         Docks::tr("Watch the result and export it"),
         {Dock::Scene, Dock::Export},
         Dock::Problems},
        {Docks::tr("Map"),
         Docks::tr("Match the two rigs: their joints, T-poses and bodies"),
         {Dock::Mapping, Dock::TPose, Dock::Surface},
         std::nullopt,
         430},
        {Docks::tr("Clean up"),
         Docks::tr("Edit the motion and its contacts"),
         {Dock::Edits, Dock::Contacts},
         Dock::Problems},
        {Docks::tr("Set"),
         Docks::tr("Many clips, or many performers"),
         {Dock::Clips, Dock::Cast, Dock::Export},
         Dock::Edits},
    }}};
    return plans[workspace];
}

/// Takes the place of the title bar of a dock whose tab names it already. The dock is dragged by it.
class DockGrip : public QWidget {
public:
    DockGrip() {
        setToolTip(Docks::tr("Drag to move this dock, or double-click to float it"));
        setCursor(Qt::OpenHandCursor);
    }

    QSize sizeHint() const override { return {8, 8}; }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QRect bar(QPoint(), width() > height() ? QSize(28, 2) : QSize(2, 28));
        bar.moveCenter(rect().center());
        QPainter(this).fillRect(bar, palette().color(QPalette::Mid));
    }
};

} // namespace

Docks::Docks(QMainWindow& window, Document& document, ViewState& view)
    : QObject(&window), window_(window), document_(document), view_(view), clipsPanel_(new ClipsPanel(document, view)),
      exportPanel_(new ExportPanel(document, view)), problems_(new ProblemsPanel(document, view)),
      timeline_(new TimelinePanel(document, view)) {
    add(Dock::Scene, "sceneDock", tr("Scene"), new ScenePanel(document, view));
    add(Dock::Problems, "problemsDock", tr("Problems"), problems_);
    add(Dock::Mapping, "mappingDock", tr("Mapping"), new MappingPanel(document, view));
    add(Dock::TPose, "tposeDock", tr("T-pose"), new TPosePanel(document, view));
    add(Dock::Surface, "surfaceDock", tr("Surface"), new SurfacePanel(document, view));
    add(Dock::Contacts, "contactsDock", tr("IK and contacts"), new ContactsPanel(document, view));
    add(Dock::Edits, "editsDock", tr("Edits"), new EditsPanel(document, view));
    add(Dock::Export, "exportDock", tr("Export"), exportPanel_);
    add(Dock::Timeline, "timelineDock", tr("Timeline"), timeline_);
    add(Dock::Clips, "clipsDock", tr("Clips"), clipsPanel_);
    add(Dock::Cast, "castDock", tr("Cast"), new CastPanel(document, view));
    docks_[Dock::Timeline]->setFeatures(docks_[Dock::Timeline]->features() | QDockWidget::DockWidgetVerticalTitleBar);

    connect(&document, &Document::projectChanged, this, &Docks::followProject);
    connect(&timeline_->graph(), &GraphEditor::fillChanged, this, &Docks::fillWithGraph);
    connect(problems_, &ProblemsPanel::remedyWanted, this, [this](Remedy remedy) { reveal(remedyDocks[remedy]); });
    connect(problems_, &ProblemsPanel::countChanged, this, [this, hadAny = false]() mutable {
        if (const bool any = problems_->count() > 0; std::exchange(hadAny, any) != any)
            foldProblems();
    });
    connect(&window, &QMainWindow::tabifiedDockWidgetActivated, this, &Docks::takeToolOf);
    connect(&view, &ViewState::toolChanged, this, [this] {
        if (view_.tool() == Tool::PickJoint && docks_[Dock::Mapping]->visibleRegion().isEmpty())
            reveal(Dock::Mapping);
    });
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks);
    window.setDocumentMode(true);
}

void Docks::add(Dock dock, const QString& name, const QString& title, QWidget* content) {
    docks_[dock] = new QDockWidget(title, &window_);
    docks_[dock]->setObjectName(name);
    docks_[dock]->setWidget(content);
    // Queued, as a dock's title bar must not be replaced in the middle of its own event.
    connect(docks_[dock], &QDockWidget::dockLocationChanged, this, &Docks::hideRepeatedTitles, Qt::QueuedConnection);
    connect(docks_[dock], &QDockWidget::visibilityChanged, this, &Docks::hideRepeatedTitles, Qt::QueuedConnection);
}

QMenu& Docks::editsMenu() const {
    return static_cast<EditsPanel*>(docks_[Dock::Edits]->widget())->addMenu();
}

void Docks::followProject() {
    if (empty_ != document_.items().empty()) {
        keepLayout();
        empty_ = !empty_;
        arrange();
    }
    const std::size_t count = document_.project().clips.size();
    docks_[Dock::Clips]->setWindowTitle(count > 1 ? tr("Clips (%1)").arg(count) : tr("Clips"));
    if (std::exchange(isSet_, count > 1) || !isSet_)
        return;
    reveal(Dock::Clips);
    // Later, as the window may not have its size yet. A library's names are long, and differ in the middle.
    QTimer::singleShot(0, this, [this] {
        if (const int width = std::min(clipsPanel_->widthForNames(), window_.width() * 3 / 10);
            width > docks_[Dock::Clips]->width())
            window_.resizeDocks({docks_[Dock::Clips]}, {width}, Qt::Horizontal);
    });
}

void Docks::enter(Workspace workspace) {
    if (workspace == workspace_)
        return;
    keepLayout();
    const Workspace left = std::exchange(workspace_, workspace);
    arrange();
    const bool mapsRigs =
        view_.tool() == Tool::PickJoint || view_.tool() == Tool::ReferencePose || view_.tool() == Tool::Surface;
    if (left == Workspace::Map ? mapsRigs : left == Workspace::CleanUp && !mapsRigs)
        view_.setTool(Tool::Select);
    for (const Dock dock : planOf(workspace).tabs)
        if (!docks_[dock]->visibleRegion().isEmpty())
            takeToolOf(docks_[dock]);
    emit workspaceChanged();
}

void Docks::reveal(Dock dock) {
    timeline_->graph().setFilling(false);
    if (docks_[dock]->isHidden() && dock != Dock::Problems && !planOf(workspace_).has(dock))
        for (const Workspace workspace : allOf<Workspace>())
            if (planOf(workspace).has(dock)) {
                enter(workspace);
                break;
            }
    docks_[dock]->show();
    docks_[dock]->raise();
    window_.layout()->activate();
    takeToolOf(docks_[dock]);
}

/// The docks of the Map workspace each have their own view of the rigs.
void Docks::takeToolOf(const QDockWidget* front) {
    if (front == docks_[Dock::Mapping])
        view_.setTool(Tool::PickJoint);
    else if (front == docks_[Dock::TPose])
        view_.setTool(Tool::ReferencePose);
    else if (front == docks_[Dock::Surface] && view_.tool() != Tool::Surface)
        view_.setTool(Tool::Select);
}

void Docks::keepLayout() {
    timeline_->graph().setFilling(false);
    if (!empty_)
        layouts_[workspace_] = window_.saveState(layoutVersion);
}

void Docks::arrange() {
    timeline_->graph().setFilling(false);
    timeline_->setCurvesShown(workspace_ == Workspace::CleanUp);
    if (!window_.restoreState(layouts_[workspace_], layoutVersion))
        arrangeByDefault();
    if (empty_)
        for (QDockWidget* dock : docks_)
            dock->hide();
    foldProblems();
    hideRepeatedTitles();
    window_.layout()->activate();
}

void Docks::arrangeByDefault() {
    const WorkspacePlan plan = planOf(workspace_);
    for (QDockWidget* dock : docks_) {
        dock->setFloating(false);
        window_.removeDockWidget(dock);
    }
    QDockWidget* front = docks_[plan.tabs.front()];
    window_.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    window_.addDockWidget(Qt::BottomDockWidgetArea, docks_[Dock::Timeline]);
    window_.addDockWidget(Qt::RightDockWidgetArea, front);
    QDockWidget* lower = docks_[plan.lower.value_or(Dock::Problems)];
    window_.addDockWidget(Qt::RightDockWidgetArea, lower, Qt::Vertical);
    for (const Dock dock : plan.tabs) {
        if (docks_[dock] != front)
            window_.tabifyDockWidget(front, docks_[dock]);
        docks_[dock]->show();
    }
    // The other docks are added as hidden tabs, so that they appear here if the user shows them.
    for (QDockWidget* dock : docks_)
        if (window_.dockWidgetArea(dock) == Qt::NoDockWidgetArea)
            window_.tabifyDockWidget(front, dock);
    docks_[Dock::Timeline]->show();
    lower->setVisible(plan.lower.has_value());
    front->raise();

    const int height = window_.height();
    window_.resizeDocks({front}, {plan.width}, Qt::Horizontal);
    window_.resizeDocks({front, lower, docks_[Dock::Timeline]},
                        {height * 11 / 20, height * 7 / 20, workspace_ == Workspace::CleanUp ? height * 9 / 40 : 1},
                        Qt::Vertical);
}

void Docks::fillWithGraph(bool filling) {
    if (filling) {
        beforeFilling_ = window_.saveState(layoutVersion);
        docks_[Dock::Timeline]->setFloating(false);
        for (QDockWidget* dock : docks_)
            dock->setVisible(dock == docks_[Dock::Timeline]);
    }
    window_.centralWidget()->setVisible(!filling);
    if (filling)
        return;
    window_.restoreState(std::exchange(beforeFilling_, {}), layoutVersion);
    foldProblems();
}

void Docks::foldProblems() {
    if (!beforeFilling_.isEmpty())
        return;
    if (planOf(workspace_).has(Dock::Problems) || problems_->count() == 0)
        docks_[Dock::Problems]->setVisible(!empty_ && problems_->count() > 0);
}

void Docks::hideRepeatedTitles() {
    for (QDockWidget* dock : docks_) {
        const QList<QDockWidget*> others = window_.tabifiedDockWidgets(dock);
        const bool hasTab = !std::ranges::all_of(others, &QDockWidget::isHidden);
        const bool gripped = !dock->isFloating() && (hasTab || dock == docks_[Dock::Timeline]);
        QWidget* grip = dock->titleBarWidget();
        const bool inDrag = dock->isFloating() && QGuiApplication::mouseButtons().testFlag(Qt::LeftButton);
        if (gripped == (grip != nullptr) || inDrag)
            continue;
        dock->setTitleBarWidget(gripped ? new DockGrip : nullptr);
        delete grip;
    }
}

void Docks::remember() {
    keepLayout();
    QSettings settings;
    settings.setValue(geometryKey, window_.saveGeometry());
    for (const Workspace workspace : allOf<Workspace>())
        settings.setValue(layoutKey(workspace), layouts_[workspace]);
}

void Docks::recall() {
    const QSettings settings;
    if (!window_.restoreGeometry(settings.value(geometryKey).toByteArray()))
        window_.resize(QSize(1600, 1000).boundedTo(window_.screen()->availableSize()));
    arrangeByDefault();
    for (const Workspace workspace : allOf<Workspace>())
        layouts_[workspace] = settings.value(layoutKey(workspace)).toByteArray();
    arrange();
}

void Docks::fillMenu(QMenu& menu) {
    for (const Workspace workspace : allOf<Workspace>()) {
        const int number = static_cast<int>(workspace) + 1;
        addCommand(menu,
                   {QString("workspace%1").arg(number),
                    tr("%1 workspace").arg(planOf(workspace).name),
                    planOf(workspace).tip,
                    {},
                    QKeySequence(QString("Alt+%1").arg(number))},
                   [this, workspace] { enter(workspace); });
    }
    menu.addSeparator();
    for (const Dock dock : allOf<Dock>()) {
        const QString title = docks_[dock]->windowTitle();
        const int number = static_cast<int>(dock) + 1;
        addCommand(menu,
                   {docks_[dock]->objectName() + "Action",
                    title,
                    tr("Show the %1 dock").arg(title),
                    {},
                    number <= 10 ? QKeySequence(QString("Ctrl+%1").arg(number % 10)) : QKeySequence()},
                   [this, dock] { reveal(dock); });
    }
    menu.addSeparator();
    addCommand(menu, {"resetLayout", tr("&Reset the layout"), tr("Put every dock back where it was at first")}, [this] {
        layouts_ = {};
        arrange();
    });
}

QWidget* Docks::makeWorkspaceTabs() {
    auto* tabs = new QTabBar;
    tabs->setObjectName("workspaces");
    tabs->setAccessibleName(tr("Workspaces"));
    tabs->setDrawBase(false);
    tabs->setUsesScrollButtons(false);
    tabs->setFocusPolicy(Qt::TabFocus);
    QFont bold = tabs->font();
    bold.setBold(true);
    tabs->setFont(bold);
    for (const Workspace workspace : allOf<Workspace>())
        tabs->setTabToolTip(tabs->addTab(planOf(workspace).name),
                            tr("%1 (Alt+%2)").arg(planOf(workspace).tip).arg(static_cast<int>(workspace) + 1));
    connect(tabs, &QTabBar::currentChanged, this, [this](int index) { enter(static_cast<Workspace>(index)); });
    connect(this, &Docks::workspaceChanged, tabs,
            [this, tabs] { tabs->setCurrentIndex(static_cast<int>(workspace_)); });
    return tabs;
}

QWidget* Docks::makeProblemsButton() {
    auto* button = described(new QToolButton, "problemCount", tr("Show the Problems dock"));
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setAutoRaise(true);
    const auto show = [this, button] {
        const int count = problems_->count();
        button->setText(count == 0 ? tr("No problems") : tr("%1 to check").arg(count));
        button->setIcon(count == 0 ? icon("check", QColor(0x3F, 0xA8, 0x62))
                                   : icon("warning", QColor(0xDB, 0x95, 0x1F)));
    };
    connect(problems_, &ProblemsPanel::countChanged, button, show);
    connect(button, &QToolButton::clicked, this, [this] { reveal(Dock::Problems); });
    show();
    return button;
}

} // namespace understudy::ui
