#include "ui/panels/edits/edits_panel.h"

#include "core/edit/routes.h"
#include "ui/document/keying.h"
#include "ui/panels/common/exporting.h"
#include "ui/panels/edits/edit_form.h"
#include "ui/panels/edits/edit_list_model.h"
#include "ui/widgets/inputs.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMenu>
#include <QPushButton>
#include <QScopedValueRollback>

namespace understudy::ui {
namespace {

template <class Kind>
auto countEdits(const EditList& list) {
    return std::ranges::count_if(list, [](const EditEntry& entry) { return std::holds_alternative<Kind>(entry.edit); });
}

} // namespace

EditsPanel::EditsPanel(Document& document, ViewState& view, QWidget* parent)
    : Panel(document, view, parent), model_(new EditListModel(document, this)), list_(new QListView),
      listHint_(makeHint(tr("No edits yet. Add one to trim, smooth, loop or mirror this clip. Edits apply from top to "
                            "bottom and never change your files."))),
      form_(new EditForm(document, view)) {
    stages_ = described(new ChoiceBar(QStringList(2)), "editStage",
                        tr("Edits on the take come before the retarget, and those on the result after it"));
    stages_->setCurrent(1);
    connect(stages_, &ChoiceBar::chosen, this, &EditsPanel::refresh);
    column()->addWidget(stages_);
    column()->addLayout(buildListButtons());
    buildList();
    column()->addWidget(form_);
    buildLayers();
    buildClipboard();
    buildMarkers();
    column()->addStretch();
    refresh();
}

void EditsPanel::buildList() {
    describeControl(list_, "list", tr("Edits apply from top to bottom. Drag one to move it, or untick it to skip it."));
    list_->setModel(model_);
    list_->setDragDropMode(QAbstractItemView::InternalMove);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setIconSize({12, 12});
    list_->addAction(tr("Remove"), QKeySequence::Delete, this, &EditsPanel::remove)
        ->setShortcutContext(Qt::WidgetShortcut);
    list_->addAction(tr("Duplicate"), this, [this] {
        if (currentRow() >= 0)
            append(tr("Duplicate an edit"), Edit(shownEdits()[currentRow()].edit));
    });
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (!refreshing_)
            setCurrentRow(list_->selectionModel()->selectedRows().value(0).row());
    });
    connect(model_, &EditListModel::reordered, this, &EditsPanel::setCurrentRow);
    column()->addWidget(list_);
    column()->addWidget(listHint_);
}

QLayout* EditsPanel::buildListButtons() {
    QPushButton* adder = makeMenuButton("add", tr("Add edit"), tr("Add an edit to the end of the list"));
    addMenu_ = adder->menu();
    addMenu_->setTitle(tr("&Add an edit"));
    for (const EditGroup group : allOf<EditGroup>()) {
        QMenu* menu = adder->menu()->addMenu(toQt(editGroupLabel(group)));
        menu->setToolTipsVisible(true);
        for (const EditKind& kind : editKinds()) {
            if (kind.group != group)
                continue;
            QAction* action = menu->addAction(toQt(kind.label), this, [this, &kind] { add(kind); });
            action->setObjectName(toQt(kind.name));
            action->setStatusTip(toQt(kind.help));
            action->setToolTip(plainTip(toQt(kind.help)));
        }
    }
    up_ = makeButton("up", tr("Up"), tr("Apply the chosen edit earlier"),
                     [this] { model_->moveRow({}, currentRow(), {}, currentRow() - 1); });
    down_ = makeButton("down", tr("Down"), tr("Apply the chosen edit later"),
                       [this] { model_->moveRow({}, currentRow(), {}, currentRow() + 2); });
    remove_ = makeButton("remove", tr("Remove"), tr("Remove the chosen edit (Delete)"), [this] { remove(); });
    return makeRow({adder, up_, down_, remove_});
}

void EditsPanel::buildLayers() {
    QVBoxLayout* section = addSection("layersSection", tr("Additive layers"));
    key_ = makeButton("key", tr("Key"), tr("Key the selected joint at the playhead, just as it is now"),
                      [this] { keySelected(); });
    section->addLayout(
        makeRow({makeToolButton(Tool::Pose, "pose", tr("Pose with gizmo"),
                                tr("Move and turn joints in the viewport. Each drag keys the chosen "
                                   "layer, and blends in and out around it.")),
                 makeToolButton(Tool::Trail, "path", tr("Drag a trail"),
                                tr("Select a joint, and drag the points, keys and handles of its trail"))}));
    section->addLayout(makeRow({makeButton("newLayer", tr("New layer"), tr("Start a layer with a weight of its own"),
                                           [this] { appendEdit(tr("Add a layer"), nextLayer()); }),
                                key_}));
}

void EditsPanel::buildClipboard() {
    QVBoxLayout* section = addSection("poseSection", tr("Copy and paste a pose"));
    paste_ = makeButton("paste", tr("Paste pose"), tr("Blend into the copied pose at the playhead"),
                        [this] { pasteCopiedPose(); });
    pasteMirrored_ = described(new QCheckBox(tr("Paste mirrored")), "pasteMirrored", tr("Swap left and right"));
    pasteSpace_ = described(new ChoiceBar({tr("Local"), tr("World")}), "pasteSpace",
                            tr("Local leaves the body where it is. World takes it to where it was copied."));
    section->addLayout(makeRow(
        {makeButton("copy", tr("Copy pose"), tr("Copy the result's pose at the playhead"), [this] { copyShownPose(); }),
         paste_}));
    section->addLayout(makeRow({pasteMirrored_, pasteSpace_}));
}

void EditsPanel::buildMarkers() {
    QVBoxLayout* section = addSection("markersSection", tr("Markers and exposure sheet"));
    markerName_ = described(new QLineEdit, "markerName", tr("The name of the next marker"));
    markerName_->setPlaceholderText(tr("Marker name"));
    connect(markerName_, &QLineEdit::returnPressed, this, &EditsPanel::addMarker);
    sheet_ = makeButton("sheet", tr("Export exposure sheet…"),
                        tr("Write a CSV row for each frame, with its time, keys, markers, foot plants and touches"),
                        [this] { exportExposureSheet(*this, document()); });
    section->addLayout(makeRow({markerName_, makeButton("addMarker", tr("Add marker"), tr("Mark the playhead's frame"),
                                                        [this] { addMarker(); })}));
    section->addWidget(sheet_);
}

EditStage EditsPanel::stage() const {
    return stages_->current() == 0 ? &ClipRecipe::sourceEdits : &ClipRecipe::edits;
}

const EditList& EditsPanel::shownEdits() const {
    return document().project().clip().*stage();
}

int EditsPanel::currentRow() const {
    const int row = stage() == &ClipRecipe::edits ? view().toolOptions().currentEdit : sourceRow_;
    return row < std::ssize(shownEdits()) ? row : -1;
}

void EditsPanel::setCurrentRow(int row) {
    if (stage() == &ClipRecipe::edits)
        optionSetter (&ToolOptions::currentEdit)(row);
    else if (std::exchange(sourceRow_, row) != row)
        refresh();
}

void EditsPanel::append(const QString& label, const Edit& edit) {
    document().change(label, [&](Project& project) { (project.clip().*stage()).push_back({edit}); });
    setCurrentRow(static_cast<int>(shownEdits().size()) - 1);
}

JointIndex EditsPanel::selectedJoint() const {
    return view().selection().item == document().output() ? view().selection().joint : noJoint;
}

void EditsPanel::refresh() {
    const QScopedValueRollback refreshing(refreshing_, true);
    const ClipRecipe& clip = document().project().clip();
    // A tool in the viewport always edits the result, so its edit is brought into sight.
    if (const int row = view().toolOptions().currentEdit; std::exchange(toolRow_, row) != row && row >= 0)
        stages_->setCurrent(1);
    stages_->button(0)->setText(tr("On the take (%1)").arg(clip.sourceEdits.size()));
    stages_->button(1)->setText(tr("On the result (%1)").arg(clip.edits.size()));
    const bool hasEdits = !shownEdits().empty();
    setEmpty(view().frameCount() > 0 || !clip.edits.empty() || !clip.sourceEdits.empty()
                 ? QString()
                 : tr("Open a take to trim, smooth, loop, mirror or pose it."));
    addMenu_->menuAction()->setEnabled(view().frameCount() > 0);
    model_->sync(stage(), palette());
    const int row = currentRow();
    if (list_->selectionModel()->selectedRows().value(0).row() != row)
        list_->selectionModel()->setCurrentIndex(model_->index(row), QItemSelectionModel::ClearAndSelect);
    list_->setVisible(hasEdits);
    list_->setFixedHeight(std::clamp(model_->rowCount(), 3, 8) * std::max(1, list_->sizeHintForRow(0)) + 6);
    listHint_->setVisible(!hasEdits);
    form_->showEdit(stage(), row, model_->failure(row));
    up_->setEnabled(row > 0);
    down_->setEnabled(row >= 0 && row + 1 < model_->rowCount());
    remove_->setEnabled(row >= 0);
    key_->setEnabled(selectedJoint() != noJoint);
    paste_->setEnabled(!copied_.pose.empty());
    const auto result = document().result(document().output());
    sheet_->setEnabled(document().upToDate() && result && result->take && !result->error && document().analysis());
}

void EditsPanel::add(const EditKind& kind) {
    const QString label = tr("Add %1").arg(toQt(kind.label).toLower());
    Edit edit = std::holds_alternative<edits::Layer>(kind.defaults) ? nextLayer() : kind.defaults;
    auto* join = std::get_if<edits::Join>(&edit);
    if (!join) {
        aim(edit);
        append(label, edit);
        if (edits::routeOf(edit) != nullptr && stage() == &ClipRecipe::edits)
            view().setTool(Tool::Route);
        return;
    }
    withFileToRead(tr("Choose the take to append"), fileFilter(tr("Takes"), {FileKind::Motion, FileKind::Character}),
                   [&](const std::filesystem::path& file) {
                       join->file = file;
                       append(label, edit);
                   });
}

void EditsPanel::aim(Edit& edit) const {
    const auto shown = stage() == &ClipRecipe::edits ? document().shown(document().output()) : nullptr;
    const FrameRange loop = view().loopRange();
    std::string joint = "leftHand";
    if (shown && selectedJoint() != noJoint)
        joint = shown->character.skeleton[selectedJoint()].name;
    const auto point = [&](auto& one) {
        if constexpr (requires { one.frame; })
            one.frame = view().frame();
        if constexpr (requires { one.joint; })
            one.joint = joint;
        if constexpr (requires { one.frames; })
            if (loop.size() < view().frameCount())
                one.frames = loop;
    };
    std::visit(point, edit);
    if (auto* removal = std::get_if<edits::DeleteFrames>(&edit); removal && loop.size() == view().frameCount())
        removal->frames = {view().frame(), view().frame() + 1};
    if (auto* removal = std::get_if<edits::RemoveJoints>(&edit); removal && shown && selectedJoint() != noJoint)
        removal->joints = {joint};
}

void EditsPanel::remove() {
    const int row = currentRow();
    if (row < 0)
        return;
    document().change(tr("Remove an edit"), [&](Project& project) {
        EditList& list = project.clip().*stage();
        list.erase(list.begin() + row);
    });
    setCurrentRow(std::min(row, model_->rowCount() - 1));
}

edits::Layer EditsPanel::nextLayer() const {
    return newLayer(document().project().clip().edits, view().toolOptions());
}

void EditsPanel::keySelected() {
    const std::optional<Keying> keying = keyingOf(document(), view(), selectedJoint(), KeyUse::Show);
    if (!keying)
        return;
    stages_->setCurrent(1);
    document().change(tr("Key a joint"), [&](Project& project) {
        keying->store(project, [&](edits::Layer& layer) { keying->addKeyAt(layer, keying->frame); });
    });
    keying->choose(view());
}

void EditsPanel::copyShownPose() {
    const auto shown = document().shown(document().output());
    if (!shown || view().frame() >= shown->clip.frameCount())
        return;
    copied_ = {.from = view().frame(), .pose = copyPose(*shown, view().frame())};
    document().showStatus(tr("Copied the pose of frame %1.").arg(view().frame()));
    refresh();
}

void EditsPanel::pasteCopiedPose() {
    edits::PastePose paste = copied_;
    paste.frame = view().frame();
    paste.mirrored = pasteMirrored_->isChecked();
    paste.space = static_cast<edits::Space>(pasteSpace_->current());
    appendEdit(tr("Paste a pose"), paste);
}

void EditsPanel::addMarker() {
    QString name = markerName_->text().trimmed();
    if (name.isEmpty())
        name = tr("Marker %1").arg(countEdits<edits::Marker>(document().project().clip().edits) + 1);
    markerName_->clear();
    const edits::Marker marker{view().frame(), name.toStdString()};
    // The chosen edit stays chosen, so that marking in the middle of posing goes on keying the same layer.
    document().change(tr("Add a marker"), [&](Project& project) { project.clip().edits.push_back({marker}); });
}

} // namespace understudy::ui
