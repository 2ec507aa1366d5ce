#include "ui/shell/docks.h"

#include "ui/panels/cast/cast_panel.h"
#include "ui/panels/clips/clips_panel.h"
#include "ui/panels/contacts/contacts_panel.h"
#include "ui/panels/edits/edits_panel.h"
#include "ui/panels/export/export_panel.h"
#include "ui/panels/mapping/mapping_panel.h"
#include "ui/panels/problems/problems_panel.h"
#include "ui/panels/scene/scene_panel.h"
#include "ui/panels/surface/surface_panel.h"
#include "ui/panels/timeline/timeline_panel.h"
#include "ui/panels/tpose/tpose_panel.h"
#include "ui/shell/actions.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QScreen>
#include <QSettings>
#include <QTimer>

namespace understudy::ui {
namespace {

constexpr int layoutVersion = 3;
constexpr auto geometryKey = "window/geometry";
constexpr auto layoutKey = "window/layout";

constexpr EnumArray<Remedy, Dock> remedyDocks{
    {Dock::Scene, Dock::Mapping, Dock::TPose, Dock::Contacts, Dock::Edits, Dock::Cast}};

} // namespace

Docks::Docks(QMainWindow& window, Document& document, ViewState& view)
    : QObject(&window), window_(window), clipsPanel_(new ClipsPanel(document, view)),
      exportPanel_(new ExportPanel(document, view)) {
    auto* problems = new ProblemsPanel(document, view);
    add(Dock::Scene, "sceneDock", tr("Scene"), new ScenePanel(document, view));
    add(Dock::Problems, "problemsDock", tr("Problems"), problems);
    add(Dock::Mapping, "mappingDock", tr("Mapping"), new MappingPanel(document, view));
    add(Dock::TPose, "tposeDock", tr("T-pose"), new TPosePanel(document, view));
    add(Dock::Surface, "surfaceDock", tr("Surface"), new SurfacePanel(document, view));
    add(Dock::Contacts, "contactsDock", tr("IK and contacts"), new ContactsPanel(document, view));
    add(Dock::Edits, "editsDock", tr("Edits"), new EditsPanel(document, view));
    add(Dock::Export, "exportDock", tr("Export"), exportPanel_);
    add(Dock::Timeline, "timelineDock", tr("Timeline"), new TimelinePanel(document, view));
    add(Dock::Clips, "clipsDock", tr("Clips"), clipsPanel_);
    add(Dock::Cast, "castDock", tr("Cast"), new CastPanel(document, view));

    // The list comes to the front when the project becomes a set.
    connect(&document, &Document::projectChanged, this, [this, &document, wasSet = false]() mutable {
        const std::size_t count = document.project().clips.size();
        docks_[Dock::Clips]->setWindowTitle(count > 1 ? tr("Clips (%1)").arg(count) : tr("Clips"));
        if (std::exchange(wasSet, count > 1) || count <= 1)
            return;
        reveal(Dock::Clips);
        // Later, as the window may not have its size yet. A library's names are long, and differ in the middle.
        QTimer::singleShot(0, this, [this] {
            if (const int width = std::min(clipsPanel_->widthForNames(), window_.width() * 3 / 10);
                width > docks_[Dock::Clips]->width())
                window_.resizeDocks({docks_[Dock::Clips]}, {width}, Qt::Horizontal);
        });
    });
    connect(problems, &ProblemsPanel::remedyWanted, this, [this](Remedy remedy) { reveal(remedyDocks[remedy]); });
    connect(problems, &ProblemsPanel::countChanged, this, [this](int count) {
        docks_[Dock::Problems]->setWindowTitle(count > 0 ? tr("Problems (%1)").arg(count) : tr("Problems"));
    });
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks);
    window.setDocumentMode(true);
}

void Docks::add(Dock dock, const QString& name, const QString& title, QWidget* content) {
    docks_[dock] = new QDockWidget(title, &window_);
    docks_[dock]->setObjectName(name);
    docks_[dock]->setWidget(content);
}

void Docks::reveal(Dock dock) {
    docks_[dock]->show();
    docks_[dock]->raise();
}

void Docks::arrangeByDefault() {
    for (QDockWidget* dock : docks_) {
        dock->setFloating(false);
        window_.removeDockWidget(dock);
    }
    window_.setCorner(Qt::BottomLeftCorner, Qt::BottomDockWidgetArea);
    window_.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    window_.addDockWidget(Qt::LeftDockWidgetArea, docks_[Dock::Scene]);
    window_.addDockWidget(Qt::LeftDockWidgetArea, docks_[Dock::Problems], Qt::Vertical);
    window_.tabifyDockWidget(docks_[Dock::Scene], docks_[Dock::Clips]);
    window_.tabifyDockWidget(docks_[Dock::Scene], docks_[Dock::Cast]);
    window_.addDockWidget(Qt::BottomDockWidgetArea, docks_[Dock::Timeline]);
    window_.addDockWidget(Qt::RightDockWidgetArea, docks_[Dock::Mapping]);
    for (const Dock dock : {Dock::TPose, Dock::Surface, Dock::Contacts, Dock::Edits, Dock::Export})
        window_.tabifyDockWidget(docks_[Dock::Mapping], docks_[dock]);
    for (QDockWidget* dock : docks_)
        dock->show();
    docks_[Dock::Mapping]->raise();
    docks_[Dock::Scene]->raise();

    const int width = window_.width();
    const int height = window_.height();
    window_.resizeDocks({docks_[Dock::Scene], docks_[Dock::Mapping]},
                        {std::clamp(width / 5, 250, 320), std::clamp(width / 4, 390, 460)}, Qt::Horizontal);
    window_.resizeDocks({docks_[Dock::Scene], docks_[Dock::Problems], docks_[Dock::Timeline]},
                        {height * 7 / 15, height / 5, height / 4}, Qt::Vertical);
}

void Docks::remember() const {
    QSettings settings;
    settings.setValue(geometryKey, window_.saveGeometry());
    settings.setValue(layoutKey, window_.saveState(layoutVersion));
}

void Docks::recall() {
    const QSettings settings;
    if (!window_.restoreGeometry(settings.value(geometryKey).toByteArray()))
        window_.resize(QSize(1600, 960).boundedTo(window_.screen()->availableSize()));
    arrangeByDefault();
    window_.restoreState(settings.value(layoutKey).toByteArray(), layoutVersion);
}

void Docks::fillMenu(QMenu& menu) {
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
    addCommand(menu, {"resetLayout", tr("&Reset the layout"), tr("Put every dock back where it was at first")},
               [this] { arrangeByDefault(); });
}

} // namespace understudy::ui
