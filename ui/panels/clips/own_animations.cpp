#include "ui/panels/clips/own_animations.h"

#include "core/project/run.h"
#include "ui/document/document.h"
#include "ui/document/scene_changes.h"
#include "ui/document/view_state.h"
#include "ui/panels/clips/clip_list.h"
#include "ui/widgets/parts.h"

#include <QHeaderView>

namespace understudy::ui {

OwnAnimationList::OwnAnimationList(Document& document, ViewState& view)
    : document_(document),
      list_(described(new QTreeWidget, "ownAnimations", tr("Click one to watch it. Untick it to drop it."))),
      hint_(makeHint()),
      replaceNamed_(described(new QCheckBox(tr("Replace those named as a clip")), "replaceNamed",
                              tr("Without this, a clip with such a name is exported with a number after it"))),
      replace_(makeButton("replaceOwn", tr("Replace"), tr("Give the current clip this animation's name and place"),
                          [this] { replaceCurrent(); })),
      asClips_(makeButton("ownAsClips", tr("Keep them as clips"),
                          tr("Add each to your clips, with its motion as it is"), [this] { addAsClips(); })),
      keepControls_(new QWidget) {
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->resizeSection(1, fontMetrics().horizontalAdvance(tr("replaced")) + 12);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 4, 0, 0);
    column->setSpacing(4);
    column->addWidget(list_, 1);
    column->addWidget(hint_);
    column->addWidget(asClips_);
    column->addWidget(keepControls_);
    auto* fates = new QVBoxLayout(keepControls_);
    fates->setContentsMargins({});
    fates->addWidget(replaceNamed_);
    fates->addLayout(
        makeRow({replace_, makeButton("keepAll", tr("Keep all"), tr("Keep every one"), [this] { keep(names_, true); }),
                 makeButton("dropAll", tr("Drop all"), tr("Export none of them"), [this] { keep(names_, false); })}));
    for (QPushButton* button : findChildren<QPushButton*>())
        button->setMinimumWidth(40);

    const auto play = [this, &view](QTreeWidgetItem* row) {
        if (!row)
            return;
        document_.audition(row->text(0).toStdString());
        view.setLoopRange({});
        view.setFrame(0);
        view.setPlaying(true);
    };
    connect(list_, &QTreeWidget::itemClicked, this, play);
    connect(list_, &QTreeWidget::currentItemChanged, this, [this, play](QTreeWidgetItem* row, QTreeWidgetItem* before) {
        replace_->setEnabled(row && document_.project().take());
        if (before) // Not when the list merely gets the focus.
            play(row);
    });
    connect(list_, &QTreeWidget::itemChanged, this,
            [this](QTreeWidgetItem* row) { keep({row->text(0).toStdString()}, row->checkState(0) == Qt::Checked); });
    connect(replaceNamed_, &QCheckBox::clicked, this, [this](bool on) {
        document_.change(replaceNamed_->text(), [&](Project& project) {
            project.output.ownAnimations = on ? OwnAnimations::Replace : OwnAnimations::Keep;
        });
    });
    for (const auto changed : {&Document::projectChanged, &Document::derivedChanged})
        connect(&document, changed, this, &OwnAnimationList::fill);
    fill();
}

int OwnAnimationList::count() const {
    return static_cast<int>(names_.size());
}

void OwnAnimationList::keep(const std::vector<std::string>& names, bool kept) {
    document_.change(kept ? tr("Keep animations") : tr("Drop animations"), [&](Project& project) {
        std::vector<std::string>& dropped = project.output.droppedAnimations;
        if (project.output.ownAnimations == OwnAnimations::Drop) {
            project.output.ownAnimations = OwnAnimations::Keep;
            dropped = names_;
        }
        std::erase_if(dropped, [&](const std::string& name) { return std::ranges::count(names, name) > 0; });
        if (!kept)
            dropped.insert(dropped.end(), names.begin(), names.end());
    });
}

void OwnAnimationList::replaceCurrent() {
    const std::string name = list_->currentItem()->text(0).toStdString();
    document_.change(tr("Replace an animation"), [&](Project& project) {
        for (int i = 0; i < std::ssize(project.clips); ++i)
            if (i != project.activeClip && project.clips[i].name == name)
                project.clips[i].name = freeClipName(project, name);
        project.clip().name = name;
        project.clip().exported = true;
        if (project.output.ownAnimations == OwnAnimations::Keep)
            project.output.ownAnimations = OwnAnimations::Replace;
    });
}

void OwnAnimationList::addAsClips() {
    document_.change(tr("Add animations"), [&](Project& project) {
        const int active = project.activeClip;
        const auto firstNew = project.take() ? std::ssize(project.clips) : 0;
        const SceneItem character = *project.character();
        const auto known = std::ranges::find(project.takes, character.asset, &SceneItem::asset);
        const auto take = static_cast<int>(known - project.takes.begin());
        if (known == project.takes.end())
            project.takes.push_back(
                {.asset = character.asset, .overrides = character.overrides, .visible = firstNew == 0});
        addAnimations(project, take, names_, names_.front());
        for (auto clip = project.clips.begin() + firstNew; clip != project.clips.end(); ++clip)
            clip->retarget = {.method = Method::Rotations};
        project.activeClip = active;
    });
}

void OwnAnimationList::fill() {
    const QSignalBlocker quiet(list_);
    const Project& project = document_.project();
    const ExportSettings& output = project.output;
    const auto loaded = document_.loaded(document_.target());
    const std::size_t before = std::exchange(names_, loaded ? loaded->clipNames : std::vector<std::string>()).size();
    QStringList clips;
    for (const int clip : exportedClips(project))
        clips << shownClipName(document_, clip);
    const bool keepable = keepsOwnAnimations(project);

    while (list_->topLevelItemCount() > count())
        delete list_->takeTopLevelItem(count());
    for (int i = 0; i < count(); ++i) {
        QTreeWidgetItem* row = i < list_->topLevelItemCount() ? list_->topLevelItem(i) : new QTreeWidgetItem(list_);
        const bool dropped =
            output.ownAnimations == OwnAnimations::Drop || std::ranges::count(output.droppedAnimations, names_[i]) > 0;
        const bool replaced =
            (dropped || output.ownAnimations == OwnAnimations::Replace) && clips.contains(toQt(names_[i]));
        row->setText(0, toQt(names_[i]));
        row->setData(0, Qt::CheckStateRole, keepable ? QVariant(dropped ? Qt::Unchecked : Qt::Checked) : QVariant());
        row->setText(1, !keepable ? QString() : replaced ? tr("replaced") : dropped ? tr("dropped") : tr("kept"));
    }
    hint_->setText(names_.empty() ? tr("The character's file has no animations.")
                                  : tr("They stay by themselves in an FBX file, or in the character's own format."));
    hint_->setVisible(names_.empty() || !keepable);
    asClips_->setVisible(!names_.empty() && !keepable);
    keepControls_->setVisible(keepable);
    replaceNamed_->setChecked(output.ownAnimations == OwnAnimations::Replace);
    replaceNamed_->setEnabled(output.ownAnimations != OwnAnimations::Drop);
    replace_->setEnabled(list_->currentItem() && project.take());
    setEnabled(!names_.empty());
    if (before != names_.size())
        emit countChanged();
}

} // namespace understudy::ui
