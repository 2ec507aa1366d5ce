#include "ui/panels/surface/surface_panel.h"

#include "core/io/surface/surface_files.h"
#include "core/project/load.h"
#include "ui/jobs/error_text.h"
#include "ui/panels/surface/calibration_dialog.h"
#include "ui/widgets/inputs.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

namespace understudy::ui {
namespace {

constexpr float metresPerCentimetre = 0.01F;

/// Copies the values that `from` has, and counts them.
int overlayLandmarks(Landmarks& onto, const Landmarks& from) {
    int count = 0;
    const auto overlay = [&](auto& targets, const auto& sources) {
        for (std::size_t i = 0; i < sources.values.size(); ++i)
            if (sources.values[i]) {
                targets.values[i] = sources.values[i];
                ++count;
            }
    };
    overlay(onto.points, from.points);
    overlay(onto.radii, from.radii);
    return count;
}

} // namespace

SurfacePanel::SurfacePanel(Document& document, ViewState& view, QWidget* parent)
    : Panel(document, view, parent),
      sides_(described(new ChoiceBar(bodyNames()), "sides", tr("The body whose surface you edit"))),
      evidence_(makeLabel()),
      symmetric_(described(new QCheckBox(tr("Symmetric")), "symmetric", tr("Change the other side along with it"))) {
    QPushButton* drag = makeToolButton(Tool::Surface, "drag", tr("Drag in viewport"),
                                       tr("Show the surface, and drag its landmarks and the handles of its capsules"));
    needSurface_ = {drag, symmetric_};
    evidence_->setObjectName("evidence");
    column()->addWidget(sides_);
    column()->addWidget(evidence_);
    column()->addLayout(makeRow({drag, symmetric_}));
    buildRadii();
    buildLandmark();
    buildSources();
    column()->addStretch();
    connect(sides_, &ChoiceBar::chosen, this,
            [this](int index) { optionSetter (&ToolOptions::surfaceOf)(static_cast<ItemKind>(index)); });
    connect(drag, &QPushButton::clicked, this, [this] { optionSetter (&ToolOptions::surfaceOf)(side()); });
    connect(symmetric_, &QCheckBox::clicked, this, optionSetter(&ToolOptions::symmetric));
    refresh();
}

void SurfacePanel::buildRadii() {
    QVBoxLayout* section = addSection("radiiSection", tr("Capsule radii"));
    auto* grid = new QGridLayout;
    grid->setSpacing(4);
    grid->addWidget(makeHint(tr("Left")), 0, 1);
    grid->addWidget(makeHint(tr("Right")), 0, 2);
    int row = 0;
    for (const Capsule left : {Capsule::LeftUpperArm, Capsule::LeftForearm, Capsule::LeftThigh, Capsule::LeftShin}) {
        grid->addWidget(new QLabel(spokenName(capsuleName(left).substr(std::string_view("left").size()))), ++row, 0);
        for (const Capsule capsule : {left, mirrored(left)}) {
            QDoubleSpinBox* box = described(makeNumberBox(0, 200, 1, tr(" cm")), toQt(capsuleName(capsule)),
                                            tr("%1: from the bone to the skin").arg(spokenName(capsuleName(capsule))));
            box->setSingleStep(0.5);
            box->setSpecialValueText("–");
            connect(box, &QDoubleSpinBox::valueChanged, this, [this, capsule](double centimetres) {
                setRadius(capsule, static_cast<float>(std::max(centimetres, 0.1)) * metresPerCentimetre);
            });
            connect(box, &QDoubleSpinBox::editingFinished, &document(), &Document::endMerge);
            grid->addWidget(radii_[capsule] = box, row, capsule == left ? 1 : 2);
        }
    }
    section->addLayout(grid);
    needSurface_.push_back(section->parentWidget());
}

void SurfacePanel::buildLandmark() {
    QVBoxLayout* section = addSection("landmarkSection", tr("Landmarks"));
    landmark_ = described(new SearchCombo, "landmark", tr("A place on the skin, through which the surface is bent"));
    QStringList names;
    for (const Landmark landmark : allOf<Landmark>())
        names << spokenName(landmarkName(landmark));
    landmark_->setNames(names);
    landmark_->setCurrentIndex(0);
    connect(landmark_, &SearchCombo::chosen, this, &SurfacePanel::refresh);
    const QStringList meanings{tr("Toward the body's left"), tr("Above the floor"), tr("Forward")};
    QHBoxLayout* row = makeRow({});
    for (int axis = 0; axis < 3; ++axis) {
        const QChar letter('X' + axis);
        QDoubleSpinBox* box = described(makeNumberBox(-2000, 2000, 1), QString("landmark") + letter,
                                        tr("%1, in centimetres, in the T-pose").arg(meanings[axis]));
        box->setPrefix(QString(letter) + ' ');
        box->setSingleStep(0.5);
        box->setSpecialValueText("–");
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, axis](double centimetres) {
            moveLandmark(axis, static_cast<float>(centimetres) * metresPerCentimetre);
        });
        connect(box, &QDoubleSpinBox::editingFinished, &document(), &Document::endMerge);
        row->addWidget(coordinates_[axis] = box, 1);
    }
    row->addWidget(new QLabel(tr("cm")));
    section->addWidget(landmark_);
    section->addLayout(row);
    needSurface_.push_back(section->parentWidget());
}

void SurfacePanel::buildSources() {
    QVBoxLayout* section = addSection("measureSection", tr("Measure, load and save"));
    QPushButton* fromTakes =
        makeButton("calibrate", tr("Calibrate from takes…"),
                   tr("Measure a performer from takes in which they touch their own body"), [this] { calibrate(); });
    QPushButton* fromMesh =
        makeButton("fitMesh", tr("Fit to a mesh…"), tr("Take the surface from a skinned character of the same person"),
                   [this] { usePerformerMesh(); });
    refit_ = makeButton("refit", tr("Refit"),
                        tr("Drop your changes and any loaded file, and fit the surface to the mesh or skeleton again"),
                        [this] { changeRecipe(tr("Refit the surface"), [](SurfaceRecipe& recipe) { recipe = {}; }); });
    QPushButton* open =
        makeButton("load", tr("Load…"), tr("Use a surface file: ours, or bvhsdk's .txt or .csv"), [this] { load(); });
    save_ = makeButton("save", tr("Save…"), tr("Write this surface to a file, for other projects"), [this] { save(); });
    section->addLayout(makeRow({fromTakes, fromMesh}));
    section->addLayout(makeRow({refit_, open, save_}));
    needSurface_.insert(needSurface_.end(), {fromTakes, fromMesh, open});
}

ItemKind SurfacePanel::side() const {
    const ItemKind chosen = view().toolOptions().surfaceOf;
    return activeItem(document(), chosen).valid() ? chosen : document().output().kind;
}

void SurfacePanel::refresh() {
    const auto loaded = document().loaded(item());
    setEmpty(loaded ? QString()
                    : tr("Open a take or a character to see its body surface, which keeps hands on the skin and out "
                         "of it."));
    if (!loaded)
        return;
    sides_->setCurrent(static_cast<int>(side()));
    for (const ItemKind kind : allOf<ItemKind>())
        sides_->button(static_cast<int>(kind))->setEnabled(activeItem(document(), kind).valid());
    symmetric_->setChecked(view().toolOptions().symmetric);
    for (QWidget* widget : needSurface_)
        widget->setEnabled(loaded->surface != nullptr);
    refit_->setEnabled(recipe() != SurfaceRecipe());
    save_->setEnabled(loaded->surface && document().previewCurrent());
    if (!loaded->surface) {
        for (QDoubleSpinBox* box : findChildren<QDoubleSpinBox*>())
            showValue(box, box->minimum());
        evidence_->setText(loaded->error ? errorText(*loaded->error)
                           : loaded->take && loaded->take->character.robot
                               ? tr("A robot's surface is the collision shapes in its file.")
                               : tr("A surface needs the hips, arms and legs. Map them in the Mapping dock."));
        return;
    }
    shown_ = landmarksOf(*loaded->surface);
    const int edits = overlayLandmarks(shown_, recipe().edits);
    evidence_->setText(evidenceText(*loaded->surface) + (edits > 0 ? tr(" Values of your own: %1.").arg(edits) : ""));
    for (const Capsule capsule : allOf<Capsule>())
        showValue(radii_[capsule], shown_.radii[capsule].value_or(0) / metresPerCentimetre);
    const Vec3 point = shown_.points[static_cast<Landmark>(landmark_->currentIndex())].value_or(Vec3::Zero());
    for (int axis = 0; axis < 3; ++axis)
        showValue(coordinates_[axis], point[axis] / metresPerCentimetre);
}

QString SurfacePanel::evidenceText(const BodySurface& surface) const {
    if (!recipe().file.empty())
        return tr("Loaded from %1.").arg(pathText(recipe().file.filename()));
    if (!recipe().performer.empty())
        return tr("Fitted to the mesh of %1.").arg(toQt(recipe().performer.label()));
    if (surface.evidence == SurfaceEvidence::Mesh || activeTake(document(), side())->character.mesh)
        return tr("Fitted to its own mesh.");
    return tr("Guessed from human proportions, as there is no mesh.");
}

void SurfacePanel::changeRecipe(const QString& label, const std::function<void(SurfaceRecipe&)>& apply, int mergeKey) {
    if (item().valid())
        document().change(
            label, [&](Project& project) { apply(itemOf(project, item()).surface); }, mergeKey);
}

void SurfacePanel::setRadius(Capsule capsule, float metres) {
    const auto apply = [&](SurfaceRecipe& surface) {
        surface.edits.radii[capsule] = metres;
        if (view().toolOptions().symmetric)
            surface.edits.radii[mirrored(capsule)] = metres;
    };
    changeRecipe(tr("Set a capsule's radius"), apply, static_cast<int>(capsule) + 1);
}

void SurfacePanel::moveLandmark(int axis, float metres) {
    const auto landmark = static_cast<Landmark>(landmark_->currentIndex());
    Vec3 point = shown_.points[landmark].value_or(Vec3::Zero());
    point[axis] = metres;
    const auto apply = [&](SurfaceRecipe& surface) {
        if (view().toolOptions().symmetric)
            surface.edits.points[mirrored(landmark)] = Vec3(-point.x(), point.y(), point.z());
        surface.edits.points[landmark] = point;
    };
    changeRecipe(tr("Move a landmark"), apply, axis + 1);
}

void SurfacePanel::load() {
    const auto take = activeTake(document(), side());
    const QString title = tr("Load a surface");
    withFileToRead(title, tr("Surfaces (*.surface *.txt *.csv)"), [&](const std::filesystem::path& file) {
        // Read once here, so that a wrong file is refused instead of becoming part of the project.
        Diagnostics reportedOnLoading;
        loadSurface(file, take->character, Clip(), reportedOnLoading);
        changeRecipe(title, [&](SurfaceRecipe& surface) { surface = {.file = file}; });
    });
}

void SurfacePanel::save() {
    const auto loaded = document().loaded(item());
    const std::string name = itemOf(document().project(), item()).asset.label();
    withFileToWrite(
        tr("Save the surface"), pathText(pathFromUtf8(name).stem()),
        {tr("Understudy surface (*.surface)"), tr("bvhsdk performer (*.txt)"), tr("bvhsdk character (*.csv)")},
        [&](const std::filesystem::path& file) { saveSurface(file, *loaded->surface, loaded->take->character); });
}

void SurfacePanel::usePerformerMesh() {
    const QString title = tr("Fit the surface to a mesh");
    withFileToRead(title, fileFilter(tr("Characters"), {FileKind::Character}), [&](const std::filesystem::path& file) {
        changeRecipe(title, [&](SurfaceRecipe& surface) { surface = {.performer = {.file = file}}; });
    });
}

void SurfacePanel::calibrate() {
    auto* dialog = new CalibrationDialog(document().jobs(), activeTake(document(), side()),
                                         itemOf(document().project(), item()), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        changeRecipe(tr("Calibrate the surface"),
                     [&](SurfaceRecipe& surface) { overlayLandmarks(surface.edits, dialog->landmarks()); });
    });
    dialog->open();
}

} // namespace understudy::ui
