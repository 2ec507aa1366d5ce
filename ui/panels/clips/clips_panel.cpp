#include "ui/panels/clips/clips_panel.h"

#include "ui/document/document.h"
#include "ui/document/scene_changes.h"
#include "ui/document/view_state.h"
#include "ui/panels/clips/clip_list.h"
#include "ui/panels/clips/copy_edits_dialog.h"
#include "ui/panels/clips/own_animations.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"

#include <QTabWidget>

namespace understudy::ui {
namespace {

/// The edits that the Travel box stands for, in its order, after its first entry, which stands for none.
const std::array<Edit, 3> travelEdits{edits::InPlace{.keepSway = true}, edits::TravelToRoot{}, edits::TravelToHips{}};

int travelChoiceOf(const EditEntry& entry) {
    const auto* found = std::ranges::find(travelEdits, entry.edit.index(), &Edit::index);
    return entry.enabled && found != travelEdits.end() ? static_cast<int>(found - travelEdits.begin()) + 1 : 0;
}

QToolButton* buttonFor(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->objectName() + "Button");
    return button;
}

} // namespace

ClipsPanel::ClipsPanel(Document& document, ViewState& view, QWidget* parent)
    : QWidget(parent), document_(document), list_(new ClipList(document, view)) {
    auto* clips = new QWidget;
    auto* clipColumn = new QVBoxLayout(clips);
    clipColumn->setContentsMargins(0, 4, 0, 0);
    clipColumn->setSpacing(4);
    clipColumn->addWidget(list_, 1);
    clipColumn->addLayout(makeButtons(view));
    clipColumn->addLayout(makeTravelRow());
    addTickActions();

    auto* own = new OwnAnimationList(document, view);
    auto* tabs = new QTabWidget;
    tabs->setObjectName("clipTabs");
    tabs->setDocumentMode(true);
    tabs->addTab(clips, tr("Yours"));
    tabs->addTab(own, {});
    const auto showCount = [tabs, own] { tabs->setTabText(1, tr("The character's (%1)").arg(own->count())); };
    connect(own, &OwnAnimationList::countChanged, this, showCount);
    showCount();
    connect(tabs, &QTabWidget::currentChanged, this, [this] { document_.audition({}); });
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 2, 6, 6);
    column->addWidget(tabs);

    for (const auto changed : {&Document::projectChanged, &Document::derivedChanged})
        connect(&document, changed, this, &ClipsPanel::follow);
    follow();
}

int ClipsPanel::widthForNames() const {
    return list_->widthForNames() + layout()->contentsMargins().left() + layout()->contentsMargins().right();
}

QAction* ClipsPanel::addListAction(const char* name, const QString& text, const QString& tip,
                                   const std::function<void()>& run) {
    QAction* action = list_->addAction(text, this, run);
    action->setObjectName(name);
    action->setToolTip(tip);
    action->setShortcutContext(Qt::WidgetShortcut);
    return action;
}

QLayout* ClipsPanel::makeButtons(ViewState& view) {
    QPushButton* adder = makeMenuButton("addClips", tr("Add"), tr("Add clips to the set"));
    adder->setMinimumWidth(56);
    adder->menu()->addAction(tr("Takes…"), this, [this] { emit takesWanted(false); });
    adder->menu()->addAction(tr("Every animation of a file…"), this, [this] { emit takesWanted(true); });
    addOthers_ =
        adder->menu()->addAction(tr("The other animations of this take"), this, [this] { addOtherAnimations(); });

    addWalk_ = adder->menu()->addAction(tr("An autowalk along a path"), this, [this, &view] { addWalk(view); });

    addListAction("renameClip", tr("Rename"), {}, [this] { list_->renameCurrent(); })->setShortcut(Qt::Key_F2);
    QAction* duplicate =
        addListAction("duplicateClip", tr("Duplicate"), tr("Copy the clip, with its edits and settings"), [this] {
            document_.change(tr("Duplicate the clip"),
                             [](Project& project) { duplicateClip(project, project.activeClip); });
        });
    duplicate->setShortcut(Qt::CTRL | Qt::Key_D);
    up_ = addListAction("clipUp", tr("Move up"), tr("Move the clip up (Alt+Up)"), [this] { moveActive(-1); });
    up_->setShortcut(Qt::ALT | Qt::Key_Up);
    up_->setIconText("↑");
    down_ = addListAction("clipDown", tr("Move down"), tr("Move the clip down (Alt+Down)"), [this] { moveActive(1); });
    down_->setShortcut(Qt::ALT | Qt::Key_Down);
    down_->setIconText("↓");
    QAction* remove =
        addListAction("removeClip", tr("Remove"), tr("Remove the selected clips"), [this] { removeSelected(); });
    remove->setShortcut(QKeySequence::Delete);
    remove->setIcon(icon("remove"));
    QHBoxLayout* row = makeRow({adder, buttonFor(duplicate), buttonFor(up_), buttonFor(down_), buttonFor(remove)});
    row->setSpacing(2);
    return row;
}

QLayout* ClipsPanel::makeTravelRow() {
    travel_ = described(new QComboBox, "clipTravel", tr("What carries the selected clips over the ground"));
    travel_->addItems({tr("Travel as the take"), tr("In place"), tr("Travel by the root"), tr("Travel by the hips")});
    travel_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    travel_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(travel_, &QComboBox::activated, this, [this](int choice) {
        document_.change(tr("Choose the travel"), [&](Project& project) {
            for (const int clip : list_->selectedClips()) {
                EditList& list = project.clips[clip].edits;
                std::erase_if(list, [](const EditEntry& entry) { return travelChoiceOf(entry) > 0; });
                if (choice > 0)
                    list.push_back({travelEdits[choice - 1]});
            }
        });
    });
    copy_ = addListAction("copyEdits", tr("Copy edits…"), tr("Copy this clip's edits to other clips"),
                          [this] { CopyEditsDialog(document_, this).exec(); });
    QHBoxLayout* row = makeRow({travel_, buttonFor(copy_)});
    row->setSpacing(2);
    return row;
}

void ClipsPanel::addTickActions() {
    const auto tick = [this](const QString& label, const std::function<bool(bool selected)>& ticked) {
        const std::vector<int> selected = list_->selectedClips();
        document_.change(label, [&](Project& project) {
            for (int clip = 0; clip < std::ssize(project.clips); ++clip)
                project.clips[clip].exported = ticked(std::ranges::binary_search(selected, clip));
        });
    };
    addListAction("tickAll", tr("Export all"), {}, [tick] { tick(tr("Export all"), [](bool) { return true; }); });
    addListAction("tickSelected", tr("Export only the selected"), {},
                  [tick] { tick(tr("Export only the selected"), std::identity()); });
}

void ClipsPanel::addOtherAnimations() {
    const ItemId source = document_.source();
    const auto loaded = document_.loaded(source);
    document_.change(tr("Add animations"), [&](Project& project) {
        addAnimations(project, source.index, loaded->clipNames, loaded->take->clip.name);
    });
}

void ClipsPanel::addWalk(ViewState& view) {
    constexpr double heightsAhead = 2;
    float height = 0;
    for (const Transform& joint : document_.loaded(document_.target())->take->character.reference.world.joints)
        height = std::max(height, joint.translation.norm());
    document_.change(tr("Add an autowalk"), [&](Project& project) { addAutowalk(project, heightsAhead * height); });
    view.setTool(Tool::Route);
}

void ClipsPanel::removeSelected() {
    const std::vector<int> clips = list_->selectedClips();
    list_->clearSelection();
    document_.change(tr("Remove clips"), [&](Project& project) {
        std::for_each(clips.rbegin(), clips.rend(), [&](int clip) { removeClip(project, clip); });
    });
}

void ClipsPanel::moveActive(int by) {
    document_.change(tr("Reorder the clips"),
                     [by](Project& project) { moveClip(project, project.activeClip, project.activeClip + by); });
}

void ClipsPanel::follow() {
    const Project& project = document_.project();
    const auto loaded = document_.loaded(document_.source());
    const bool hasClip = hasSource(project, project.clip());
    const auto character = document_.loaded(document_.target());
    addWalk_->setEnabled(character && character->take);
    for (QAction* action : list_->actions())
        action->setEnabled(hasClip);
    up_->setEnabled(project.activeClip > 0);
    down_->setEnabled(project.activeClip + 1 < std::ssize(project.clips));
    copy_->setEnabled(hasClip && project.clips.size() > 1);
    addOthers_->setEnabled(loaded && loaded->take && loaded->clipNames.size() > 1);
    int choice = 0;
    for (const EditEntry& entry : project.clip().edits)
        choice = travelChoiceOf(entry) > 0 ? travelChoiceOf(entry) : choice;
    travel_->setCurrentIndex(choice);
    travel_->setEnabled(hasClip);
}

} // namespace understudy::ui
