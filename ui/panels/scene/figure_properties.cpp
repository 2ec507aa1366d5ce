#include "ui/panels/scene/figure_properties.h"

#include "ui/document/document.h"
#include "ui/document/scene_changes.h"
#include "ui/document/view_state.h"
#include "ui/jobs/error_text.h"
#include "ui/panels/scene/capture_rows.h"
#include "ui/panels/scene/figure_list.h"
#include "ui/panels/scene/mesh_list.h"
#include "ui/panels/scene/reading_rows.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/inputs.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"
#include "ui/widgets/unit_combo.h"

#include <QColorDialog>

namespace understudy::ui {

FigureProperties::FigureProperties(Document& document, ViewState& view)
    : document_(document), view_(view), summary_(makeHint()), form_(makeForm()) {
    column()->setContentsMargins(0, 6, 0, 0);
    column()->addWidget(summary_);
    column()->addLayout(form_);
    column()->addStretch();
    reading_ = new ReadingRows(document, *form_, std::bind_front(&FigureProperties::changeItem, this));
    addSpaceRows();
    capture_ = new CaptureRows(*form_, std::bind_front(&FigureProperties::changeItem, this));
    addLookRows();
    connect(&document, &Document::projectChanged, this, &FigureProperties::follow);
    connect(&document, &Document::derivedChanged, this, &FigureProperties::follow);
    connect(&view, &ViewState::selectionChanged, this, &FigureProperties::follow);
    follow();
}

void FigureProperties::addSpaceRows() {
    units_ = described(new UnitCombo(tr("Auto")), "figureUnits", tr("The length of one unit in the file"));
    connect(units_, &UnitCombo::chosen, this, [this](std::optional<double> metres) {
        changeItem(tr("Set the units"), [&](SceneItem& item) { item.overrides.metresPerUnit = metres; });
    });
    form_->addRow(tr("Units"), units_);

    up_ = described(new QComboBox, "figureUp", tr("The axis that points up in the file"));
    up_->addItem(tr("Auto"));
    for (const UpAxis up : allOf<UpAxis>())
        up_->addItem(toQt(upAxisLabel(up)));
    connect(up_, &QComboBox::activated, this, [this](int index) {
        const auto up = index == 0 ? std::nullopt : std::optional(static_cast<UpAxis>(index - 1));
        changeItem(tr("Set the up axis"), [&](SceneItem& item) { item.overrides.up = up; });
    });
    form_->addRow(tr("Up axis"), up_);

    ownFloor_ = described(new QCheckBox(tr("Floor")), "figureOwnFloor", tr("Set the floor's height yourself"));
    floor_ = described(makeNumberBox(-1e6, 1e6, 3), "figureFloor", tr("The floor's height, in the file's units"));
    floor_->setMinimumWidth(60);
    const auto setFloor = [this] {
        const auto height = ownFloor_->isChecked() ? std::optional(floor_->value()) : std::nullopt;
        changeItem(tr("Set the floor"), [&](SceneItem& item) { item.overrides.floor = height; });
    };
    connect(ownFloor_, &QCheckBox::clicked, this, setFloor);
    connect(floor_, &QDoubleSpinBox::valueChanged, this, setFloor);
    form_->addRow(ownFloor_, floor_);
}

void FigureProperties::addLookRows() {
    colour_ = makeButton("figureColour", tr("Choose…"), tr("The figure's colour in the viewport"), [this] {
        const QColor chosen = QColorDialog::getColor(document_.colour(figureInFocus(document_, view_)), this);
        if (chosen.isValid())
            changeItem(tr("Set the colour"), [&](SceneItem& item) { item.colour = chosen.rgb() & RGB_MASK; });
    });
    form_->addRow(tr("Colour"), colour_);

    animation_ = described(new QComboBox, "figureAnimation", tr("Which of the file's animations to use"));
    animation_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(animation_, &QComboBox::textActivated, this, [this](const QString& name) {
        const ItemId id = figureInFocus(document_, view_);
        document_.change(tr("Choose the animation"), [&](Project& project) {
            if (id == document_.source())
                chooseAnimation(project, name.toStdString());
            else
                itemOf(project, id).asset.clip = name.toStdString();
        });
    });
    form_->addRow(tr("Animation"), animation_);

    meshes_ = described(new MeshList, "figureMeshes",
                        tr("An unticked mesh is left out of the view, the body surface and exports"));
    connect(meshes_, &MeshList::hiddenChanged, this, [this](const std::vector<std::string>& hidden) {
        changeItem(tr("Show or hide a mesh"), [&](SceneItem& item) { item.hiddenMeshes = hidden; });
    });
    form_->addRow(meshes_);
}

void FigureProperties::changeItem(const QString& label, const std::function<void(SceneItem&)>& apply) {
    if (const ItemId id = figureInFocus(document_, view_); id.valid())
        document_.change(label, [&](Project& project) { apply(itemOf(project, id)); });
}

void FigureProperties::follow() {
    const ItemId id = figureInFocus(document_, view_);
    setEmpty(id.valid() ? QString() : tr("Open a take or a character to see its units, axes and colour."));
    if (!id.valid())
        return;
    const SceneItem& item = itemOf(document_.project(), id);
    units_->setMetresPerUnit(item.overrides.metresPerUnit);
    units_->setItemText(0, tr("Auto"));
    up_->setCurrentIndex(item.overrides.up ? static_cast<int>(*item.overrides.up) + 1 : 0);
    up_->setItemText(0, tr("Auto"));
    ownFloor_->setChecked(item.overrides.floor.has_value());
    floor_->setEnabled(ownFloor_->isChecked());
    showValue(floor_, item.overrides.floor.value_or(0));
    capture_->show(item, id.kind == ItemKind::Take);
    colour_->setIcon(icon("dot", QColor(document_.colour(id))));

    const auto loaded = document_.loaded(id);
    meshes_->setMeshes(loaded ? loaded->meshNames : std::vector<std::string>(), item.hiddenMeshes);
    form_->setRowVisible(meshes_, meshes_->count() > 0);
    reading_->follow(item, loaded.get());
    animation_->clear();
    for (const std::string& name : loaded ? loaded->clipNames : std::vector<std::string>())
        animation_->addItem(toQt(name));
    animation_->setCurrentIndex(loaded && loaded->take ? animation_->findText(toQt(loaded->take->clip.name)) : -1);
    form_->setRowVisible(animation_, animation_->count() > 1);
    if (loaded && loaded->take)
        showFindings(item, *loaded->take);
    else
        summary_->setText(loaded && loaded->error ? inWindowWords(errorText(*loaded->error))
                          : item.visible          ? tr("Loading…")
                                                  : tr("It is read when it is shown."));
}

void FigureProperties::showFindings(const SceneItem& item, const Take& take) {
    const FileSpace& space = take.character.skeleton.space();
    if (!item.overrides.metresPerUnit)
        units_->setItemText(0, tr("Auto: %1").arg(UnitCombo::unitName(space.metresPerUnit)));
    if (!item.overrides.up)
        up_->setItemText(0, tr("Auto: %1").arg(toQt(upAxisLabel(space.up))));
    if (!item.overrides.floor)
        showValue(floor_, take.character.floor / space.metresPerUnit);
    const QString motion = take.clip.empty() ? tr("No motion.")
                                             : tr("%L1 frames at %2 fps, %3 s.")
                                                   .arg(take.clip.frameCount())
                                                   .arg(1 / take.clip.frameTime(), 0, 'g', 4)
                                                   .arg(take.clip.duration(), 0, 'f', 1);
    const QString body = take.character.mesh ? tr("%1 joints and a mesh.") : tr("%1 joints.");
    summary_->setText(body.arg(take.character.skeleton.size()) + '\n' + motion);
}

} // namespace understudy::ui
