#include "ui/shell/main_window.h"

#include "core/builtin/builtin.h"
#include "core/project/project_file.h"
#include "ui/document/scene_changes.h"
#include "ui/jobs/job_runner.h"
#include "ui/panels/clips/clips_panel.h"
#include "ui/panels/export/export_panel.h"
#include "ui/shell/actions.h"
#include "ui/shell/appearance.h"
#include "ui/shell/batch_dialog.h"
#include "ui/shell/capture.h"
#include "ui/shell/command_finder.h"
#include "ui/shell/crowd_dialog.h"
#include "ui/shell/docks.h"
#include "ui/shell/file_types.h"
#include "ui/shell/help.h"
#include "ui/shell/input_watcher.h"
#include "ui/shell/job_status.h"
#include "ui/shell/live_dialog.h"
#include "ui/shell/notices.h"
#include "ui/shell/project_files.h"
#include "ui/shell/recent_files.h"
#include "ui/shell/recovery.h"
#include "ui/shell/scene_opener.h"
#include "ui/shell/things_card.h"
#include "ui/shell/trace_dialog.h"
#include "ui/shell/view_menus.h"
#include "ui/shell/viewport_cards.h"
#include "ui/shell/welcome.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

#include <QFileInfo>
#include <QMenuBar>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>
#include <QUndoStack>

namespace understudy::ui {
namespace {

constexpr auto errorTopic = "errorNotice";

void labelButton(QToolBar& bar, QAction* action, const QString& label) {
    bar.addAction(action);
    action->setIconText(label);
    qobject_cast<QToolButton*>(bar.widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

} // namespace

struct MainWindow::Parts {
    explicit Parts(MainWindow& window)
        : files(window.document_, window), opener(window.document_, window.view_, *notices),
          watcher(window.document_, *notices), recovery(window.document_, files, *notices),
          docks(window, window.document_, window.view_) {}

    Notices* notices = new Notices;
    ProjectFiles files;
    SceneOpener opener;
    InputWatcher watcher;
    Recovery recovery;
    Docks docks;
};

MainWindow::MainWindow()
    : viewport_(new Viewport(document_, view_)), stage_(new QStackedWidget), parts_(std::make_unique<Parts>(*this)) {
    setWindowIcon(icon("understudy"));
    setAcceptDrops(true);
    addMenus();
    addStatusBar();

    QList<QAction*> firstSteps;
    for (const char* name : {"addTake", "addCharacter", "openSample", "openTouchDemo"})
        firstSteps << findChild<QAction*>(name);
    stage_->addWidget(makeWelcome(firstSteps));
    stage_->addWidget(viewport_);
    addViewportCards(*viewport_, view_);
    addThingsCard(*viewport_, document_, view_);
    welcomeCard_ = addWelcomeCard(*viewport_, firstSteps.first(2));
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(parts_->notices);
    column->addWidget(stage_, 1);
    parts_->docks.recall();

    connect(viewport_, &Viewport::filesDropped, this, &MainWindow::open, Qt::QueuedConnection);
    connect(viewport_, &Viewport::fileDroppedOnJoint, this, [this](const QString& file, JointRef joint) {
        attachOrOpen(document_, view_, toPath(file), joint, [this, file] { open({file}); });
    });
    connect(&document_, &Document::projectChanged, this, &MainWindow::followDocument);
    connect(&document_, &Document::projectChanged, welcomeCard_, &QWidget::hide);
    connect(&view_, &ViewState::toolChanged, welcomeCard_, [this] {
        if (view_.tool() != Tool::Select)
            welcomeCard_->hide();
    });
    connect(&document_, &Document::fileStateChanged, this, &MainWindow::followDocument);
    connect(&document_, &Document::errorShown, this, [this](const QString& title, const QString& text) {
        parts_->notices->post({errorTopic, NoticeKind::Failure, title + ": " + inWindowWords(text)});
    });
    connect(&parts_->docks.clipsPanel(), &ClipsPanel::takesWanted, this,
            [this](bool everyAnimation) { askAndAdd(ItemKind::Take, everyAnimation); });
    QCoreApplication::instance()->installEventFilter(this);
    const auto withdrawError = [this] { parts_->notices->withdraw(errorTopic); };
    connect(&document_, &Document::wasReset, this, withdrawError);
    connect(&document_, &Document::statusShown, this, withdrawError);
    followDocument();
}

MainWindow::~MainWindow() {
    // The widgets refer to the document and the view, so they must go before those members do.
    QCoreApplication::instance()->removeEventFilter(this);
    document_.blockSignals(true);
    view_.blockSignals(true);
    parts_.reset();
    while (QWidget* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly))
        delete child;
}

QToolBar& MainWindow::addBar(const QString& name, Qt::ToolBarArea area) {
    auto* bar = new QToolBar(name, this);
    bar->setObjectName(area == Qt::TopToolBarArea ? "toolbar" : "tools");
    bar->setMovable(false);
    bar->setIconSize({20, 20});
    addToolBar(area, bar);
    return *bar;
}

void MainWindow::addMenus() {
    QToolBar* bar = &addBar(tr("Toolbar"), Qt::TopToolBarArea);
    QToolBar& tools = addBar(tr("Tools"), Qt::LeftToolBarArea);
    tools.setToolButtonStyle(Qt::ToolButtonTextUnderIcon);

    QMenu* file = menuBar()->addMenu(tr("&File"));
    addOpenCommands(*file, *bar);
    addSaveCommands(*file, *bar);
    file->addSeparator();
    addCommand(*file, {"quit", tr("&Quit"), tr("Close Understudy"), {}, Qt::CTRL | Qt::Key_Q}, [this] {
        close();
    })->setMenuRole(QAction::QuitRole);
    bar->addSeparator();
    addEditCommands(*menuBar()->addMenu(tr("&Edit")), *bar, tools);
    tools.addSeparator();
    QMenu* view = menuBar()->addMenu(tr("&View"));
    addDisplayCommands(*view, tools, view_);
    addToggle(*view, {"anaglyph", tr("&Anaglyph"), tr("Show depth, for red and cyan glasses")},
              [this](bool on) { viewport_->setAnaglyph(on); });
    for (QToolButton* button : tools.findChildren<QToolButton*>())
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    for (int i = 0; i < tools.layout()->count(); ++i)
        tools.layout()->itemAt(i)->setAlignment({}); // All of one width.
    addPlaybackCommands(*menuBar()->addMenu(tr("&Playback")), view_);
    QMenu* window = menuBar()->addMenu(tr("&Window"));
    parts_->docks.fillMenu(*window);
    window->addSeparator();
    addAppearanceChoices(*window->addMenu(tr("&Appearance")));
    QMenu* help = menuBar()->addMenu(tr("&Help"));
    addWorkspaceControls(*help, *bar);
    addHelpCommands(*help, *this);
}

void MainWindow::addWorkspaceControls(QMenu& menu, QToolBar& bar) {
    const auto addGap = [&bar] {
        auto* gap = new QWidget;
        gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        bar.addWidget(gap);
    };
    addGap();
    bar.addWidget(parts_->docks.makeWorkspaceTabs());
    addGap();
    bar.addWidget(parts_->docks.makeProblemsButton());
    labelButton(bar,
                addCommand(menu,
                           {"findCommand", tr("&Find a command…"), tr("Find any command by its name"), "search",
                            Qt::CTRL | Qt::Key_K},
                           [this] { showCommandFinder(*this); }),
                tr("Find"));
}

void MainWindow::addOpenCommands(QMenu& menu, QToolBar& bar) {
    addCommand(menu, {"newProject", tr("&New"), tr("Start with an empty scene"), {}, QKeySequence::New},
               [this] { parts_->files.replaceWith({}); });
    const auto askAndOpen = [this] {
        FileType all =
            fileTypeOf(tr("Projects, takes and characters"), {FileKind::Motion, FileKind::Character, FileKind::Mesh});
        all.endings << projectFileType().endings;
        open(chooseFiles(this, tr("Open"), {all, projectFileType()}));
    };
    bar.addAction(addCommand(
        menu, {"open", tr("&Open…"), tr("Open a project, or add takes and characters"), "open", QKeySequence::Open},
        askAndOpen));
    QMenu* recent = menu.addMenu(tr("Open &recent"));
    recent->setObjectName("recentFiles");
    listRecentFiles(*recent, [this](const QString& file) { open({file}); });
    menu.addSeparator();
    labelButton(bar,
                addCommand(menu,
                           {"addTake", tr("Add a &take…"), tr("Add motion to view or retarget"), "add-take",
                            Qt::CTRL | Qt::Key_T},
                           [this] { askAndAdd(ItemKind::Take); }),
                tr("Take"));
    labelButton(
        bar,
        addCommand(menu,
                   {"addCharacter", tr("Add a &character…"), tr("Add a character or a BVH skeleton to retarget onto"),
                    "add-character", Qt::CTRL | Qt::SHIFT | Qt::Key_T},
                   [this] { askAndAdd(ItemKind::Character); }),
        tr("Character"));
    addBuiltinCommands(*menu.addMenu(tr("Built-&in")));
    addCommand(menu,
               {"reload", tr("Re&load the files"), tr("Read the takes and characters from disk again"), {}, Qt::Key_F5},
               [this] { document_.reload(); });
    addCommand(menu, {"relink", tr("Relin&k a file…"), tr("Say where a file that has moved is now")},
               [this] { parts_->watcher.relinkInput(); });
    menu.addSeparator();
}

void MainWindow::addBuiltinCommands(QMenu& menu) {
    addCommand(menu, {"openSample", tr("Open the &sample"), tr("A take on a built-in character"), "play"},
               [this] { openSample(); });
    addCommand(menu,
               {"openTouchDemo", tr("Open the touch &demo"),
                tr("See what keeping contacts does, beside a ghost of copied rotations"), "ghost"},
               [this] {
                   if (!parts_->files.replaceWith(welcomeProject()))
                       return;
                   DisplayOptions display = view_.display();
                   display.overlays[Overlay::Ghost] = true;
                   view_.setDisplay(display);
                   view_.setPlaying(true);
               });
    for (const ItemKind kind : allOf<ItemKind>()) {
        const bool takes = kind == ItemKind::Take;
        menu.addSeparator();
        for (const std::string& name : takes ? builtinClipNames() : builtinCharacterNames())
            addCommand(menu,
                       {"builtin-" + toQt(name),
                        (takes ? tr("Add the take “%1”") : tr("Add the character “%1”")).arg(toQt(name)),
                        takes ? tr("Add a built-in take") : tr("Retarget onto a built-in character")},
                       [this, kind, name] { parts_->opener.add({{.builtin = name}}, kind); });
    }
}

void MainWindow::addSaveCommands(QMenu& menu, QToolBar& bar) {
    bar.addAction(addCommand(menu,
                             {"save", tr("&Save the project"), tr("Save the project"), "save", QKeySequence::Save},
                             [this] { parts_->files.save(); }));
    addCommand(menu,
               {"saveAs",
                tr("Save the project &as…"),
                tr("Save the project under another name"),
                {},
                Qt::CTRL | Qt::SHIFT | Qt::Key_S},
               [this] { parts_->files.saveAs(); });
    menu.addSeparator();
    labelButton(
        bar,
        addCommand(menu, {"exportAs", tr("&Export…"), tr("Write the result to a file"), "export", Qt::CTRL | Qt::Key_E},
                   [this] { parts_->docks.exportPanel().exportAs(); }),
        tr("Export"));
    addCommand(menu,
               {"exportAgain",
                tr("Export a&gain"),
                tr("Write the result to the same file as before"),
                {},
                Qt::CTRL | Qt::SHIFT | Qt::Key_E},
               [this] { parts_->docks.exportPanel().exportNow(); });
    addCommand(menu, {"batch", tr("&Batch…"), tr("Apply this project to many takes"), "batch", Qt::CTRL | Qt::Key_B},
               [this] { showBatchDialog({}); });
    addCommand(menu, {"trace", tr("Trace a car&d…"), tr("Draw a path in space, by waving a card at a camera")},
               [this] { showTraceDialog(); });
    addCommand(menu, {"crowd", tr("Cro&wd…"), tr("Move many of these characters as a flock")}, [this] {
        auto* dialog = findChild<CrowdDialog*>();
        if (!dialog)
            dialog = new CrowdDialog(document_, view_, *viewport_);
        dialog->present();
    });
    addCommand(menu,
               {"live",
                tr("Li&ve…"),
                tr("Receive motion from a tracker, record it, or send motion on"),
                {},
                Qt::CTRL | Qt::Key_L},
               [this] {
                   auto* dialog = findChild<LiveDialog*>();
                   (dialog ? dialog : new LiveDialog(document_, view_, parts_->opener, *viewport_))->present();
               });
    addCaptureCommands(menu, *viewport_, document_, view_);
}

void MainWindow::addEditCommands(QMenu& menu, QToolBar& bar, QToolBar& tools) {
    QAction* undo = document_.undoStack().createUndoAction(&menu);
    QAction* redo = document_.undoStack().createRedoAction(&menu);
    describeAction(*undo, {"undo", undo->text(), tr("Undo the last change"), "undo", QKeySequence::Undo});
    describeAction(*redo, {"redo", redo->text(), tr("Redo what was undone"), "redo", Qt::CTRL | Qt::SHIFT | Qt::Key_Z});
    redo->setShortcuts({redo->shortcut(), Qt::CTRL | Qt::Key_Y});
    menu.addActions({undo, redo});
    bar.addActions({undo, redo});
    menu.addSeparator();
    menu.addMenu(&parts_->docks.editsMenu());
    for (QAction* add : parts_->docks.editsMenu().findChildren<QAction*>())
        connect(add, &QAction::triggered, this, [this] { parts_->docks.reveal(Dock::Edits); });
    menu.addSeparator();
    addToolCommands(menu, tools, view_);
}

void MainWindow::addStatusBar() {
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(new JobStatusBar(document_));
    connect(&document_, &Document::statusShown, this,
            [this](const QString& text) { statusBar()->showMessage(text, 10'000); });
}

void MainWindow::open(const QStringList& files) {
    std::vector<AssetRef> assets;
    QStringList folders;
    parts_->notices->withdraw(errorTopic);
    for (const QString& file : files) {
        std::error_code ignored;
        const std::filesystem::path path = std::filesystem::absolute(toPath(file), ignored).lexically_normal();
        if (isProjectFile(toPath(file))) {
            if (!parts_->files.open(pathText(path)))
                return;
        } else if (std::filesystem::is_directory(path, ignored)) {
            folders << pathText(path);
        } else if (const AssetRef named = assetNamed(file.toStdString()); !named.builtin.empty()) {
            assets.push_back(named);
        } else {
            assets.push_back({.file = path});
        }
    }
    if (!assets.empty())
        parts_->opener.add(assets);
    if (!folders.isEmpty())
        showBatchDialog(folders);
}

void MainWindow::askAndAdd(ItemKind kind, bool everyAnimation) {
    const bool take = kind == ItemKind::Take;
    std::vector<AssetRef> assets;
    for (const QString& file : chooseFiles(this, take ? tr("Add a take") : tr("Add a character"),
                                           {take ? takeFileType() : characterFileType()}))
        assets.push_back({.file = toPath(file)});
    if (assets.empty())
        return;
    parts_->notices->withdraw(errorTopic);
    if (everyAnimation)
        parts_->opener.addEveryAnimation(assets);
    else
        parts_->opener.add(assets, kind);
}

void MainWindow::openSample() {
    if (!parts_->files.replaceWith(welcomeProject()))
        return;
    view_.setPlaying(true);
    welcomeCard_->setVisible(viewport_->available());
}

void MainWindow::offerRecovery() {
    parts_->recovery.offer();
}

void MainWindow::showBatchDialog(const QStringList& inputs) {
    auto* dialog = findChild<BatchDialog*>();
    if (!dialog)
        dialog = new BatchDialog(document_, this);
    dialog->addInputs(inputs);
    dialog->show();
    dialog->raise();
}

void MainWindow::showTraceDialog() {
    auto* dialog = findChild<TraceDialog*>();
    if (!dialog) {
        dialog = new TraceDialog(document_, *viewport_, *findChild<QAction*>("anaglyph"));
        connect(dialog, &TraceDialog::stageChanged, this, &MainWindow::followDocument);
    }
    view_.setTool(Tool::Select);
    view_.setPlaying(false);
    welcomeCard_->hide();
    stage_->setCurrentWidget(viewport_);
    dialog->present();
}

void MainWindow::followDocument() {
    const SceneItem* take = document_.project().take();
    QString name = pathText(document_.file().stem());
    if (name.isEmpty())
        name = take ? toQt(take->asset.label()) : tr("Untitled");
    setWindowTitle(name.replace("[*]", "[*][*]") + "[*] — Understudy");
    setWindowModified(document_.modified());
    stage_->setCurrentIndex(document_.items().empty() && !viewport_->showsTrace() ? 0 : 1);
    for (const char* action : {"exportAs", "exportAgain"})
        findChild<QAction*>(action)->setEnabled(hasSource(document_.project(), document_.project().clip()));
    findChild<QAction*>("crowd")->setEnabled(!document_.items().empty());
    findChild<QToolBar*>("tools")->setEnabled(!document_.items().empty());
}

// A text field claims some keys for editing, such as Ctrl+E for the end of the line. The File menu's come first,
// and so does Ctrl+K.
bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride || !isActiveWindow())
        return QMainWindow::eventFilter(watched, event);
    const QKeySequence keys(dynamic_cast<QKeyEvent&>(*event).keyCombination());
    const QList<QAction*> commands = menuBar()->actions().front()->menu()->actions();
    return keys == QKeySequence(Qt::CTRL | Qt::Key_K) || std::ranges::count(commands, keys, &QAction::shortcut) > 0;
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(parts_->files.mayDiscard());
    if (!event->isAccepted())
        return;
    parts_->docks.remember();
    view_.setPlaying(false);
    viewport_->cancelRecording();
    document_.jobs().cancelAll();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFiles(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->acceptProposedAction();
    // Queued, so that a question about unsaved work does not hold up the program that the files came from.
    QMetaObject::invokeMethod(
        this, [this, files = localFiles(*event->mimeData())] { open(files); }, Qt::QueuedConnection);
}

} // namespace understudy::ui
