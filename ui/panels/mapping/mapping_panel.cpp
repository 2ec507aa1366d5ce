#include "ui/panels/mapping/mapping_panel.h"

#include "core/import/mapping/auto_map.h"
#include "core/io/maps/map_files.h"
#include "core/rig/chains.h"
#include "ui/jobs/error_text.h"
#include "ui/panels/mapping/chain_editor.h"
#include "ui/panels/mapping/joint_pairs.h"
#include "ui/panels/mapping/map_offer.h"
#include "ui/panels/mapping/map_repair.h"
#include "ui/panels/mapping/matrix_dialog.h"
#include "ui/panels/mapping/role_diagram.h"
#include "ui/widgets/inputs.h"

#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QSpinBox>
#include <QTableView>

namespace understudy::ui {
namespace {

constexpr double millimetresPerMetre = 1000;

} // namespace

MappingPanel::MappingPanel(Document& document, ViewState& view, QWidget* parent)
    : Panel(document, view, parent), model_(new MappingModel(document, this)), offer_(new MapOffer(document, *model_)),
      sides_(described(new ChoiceBar(bodyNames()), "sides",
                       tr("The skeleton that the diagram shows and the buttons change"))),
      modes_(described(new ChoiceBar({tr("Roles"), tr("Chains")}), "modes",
                       tr("A humanoid is mapped by roles, and a creature by chains"))),
      chains_(new ChainEditor(document, view, *model_)),
      diagram_(described(new BodyDiagram, "diagram",
                         tr("Click a joint to choose its role. Green is found, amber is a guess, a red cross is a "
                            "fault, and hollow is unused."))),
      table_(new QTableView), status_(makeLabel()), pairs_(new JointPairs(document, *model_)) {
    pick_ = makeToolButton(Tool::PickJoint, "pick", tr("Pick joint"),
                           tr("Give the chosen role or chain to the joints that you click in the viewport"));
    status_->setObjectName("status");
    status_->setFixedHeight(3 * fontMetrics().lineSpacing()); // So that the table keeps its size.
    status_->setAlignment(Qt::AlignTop);

    column()->addLayout(makeRow({sides_, pick_}));

    column()->addWidget(chains_, 1);
    column()->addWidget(diagram_);
    column()->addWidget(table_, 1);
    column()->addWidget(status_);
    column()->addLayout(buildChecks());
    column()->addLayout(buildActions());
    column()->addWidget(offer_);
    buildTable();
    buildConversion();
    addSection("pairsSection", tr("Extra joint pairs"), false)->addWidget(pairs_);

    connect(sides_, &ChoiceBar::chosen, this, [this] {
        if (const auto role = currentRole(); role && !showsChains())
            choose(*role, side());
        refresh();
    });
    connect(modes_, &ChoiceBar::chosen, this, &MappingPanel::refresh);
    connect(chains_, &ChainEditor::sideChosen, this, [this](ItemKind kind) {
        sides_->setCurrent(static_cast<int>(kind));
        refresh();
    });
    connect(diagram_, &BodyDiagram::clicked, this, [this](int id) {
        choose(static_cast<Role>(id), side());
        this->view().setTool(Tool::PickJoint);
    });
    connect(diagram_, &BodyDiagram::pointedAt, this,
            [this](int id) { this->view().setHovered(id < 0 ? MapPart() : MapPart{static_cast<Role>(id)}); });
    connect(&view, &ViewState::hoverChanged, this, &MappingPanel::followHover);
    connect(&view, &ViewState::toolChanged, this, &MappingPanel::offerRepair);
    connect(&view, &ViewState::selectionChanged, this, &MappingPanel::followSelection);
    connect(&document, &Document::derivedChanged, this, [this] {
        // A pick can free a joint, which the automatic map then gives back to its own role.
        if (const MappingModel::Rig& rig = model_->rig(side()); justPicked_ && rig.take)
            choose(nextRoleToPick(*rig.take, rig.roles, *justPicked_), side());
        if (this->document().previewCurrent())
            justPicked_.reset();
        // The selected role may have been given another joint.
        const ItemId item = this->view().selection().item;
        if (const auto role = this->view().selectedRole(); role && role == currentRole() && item.valid())
            this->view().selectRole(item, *role);
    });
    connect(&view, &ViewState::jointPicked, this, &MappingPanel::assignPicked);
    refresh();
}

void MappingPanel::buildTable() {
    table_->setObjectName("table");
    table_->setModel(model_);
    table_->setItemDelegate(new JointDelegate(table_));
    styleTable(*table_);
    table_->setIconSize({10, 10});
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Fixed);
    table_->setColumnWidth(0, fontMetrics().horizontalAdvance(tr("Right thumb base")) + 26);
    for (const Role role : allOf<Role>()) // The fingers go last, so that the body is seen whole.
        if (QHeaderView* rows = table_->verticalHeader(); isFinger(role))
            rows->moveSection(rows->visualIndex(static_cast<int>(role)), rows->count() - 1);
    watchHover(*table_, [this](int row) { view().setHovered(row < 0 ? MapPart() : MapPart{static_cast<Role>(row)}); });
    connect(table_, &QTableView::clicked, this, [this] { view().setTool(Tool::PickJoint); });
    table_->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::SelectedClicked |
                            QAbstractItemView::EditKeyPressed | QAbstractItemView::AnyKeyPressed);
    table_->setMinimumHeight(7 * fontMetrics().height());
    table_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    connect(table_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (index.column() > 0 && model_->rig(static_cast<ItemKind>(index.column() - 1)).take)
            sides_->setCurrent(index.column() - 1);
        justPicked_.reset();
        if (index.isValid() && !following_)
            view().selectRole(activeItem(document(), side()), static_cast<Role>(index.row()));
        refresh();
    });
    QAction* unmap = table_->addAction(tr("Clear this joint"), QKeySequence::Delete, this, [this] {
        if (const auto role = currentRole())
            model_->assign(*role, side(), noJoint);
    });
    unmap->setShortcutContext(Qt::WidgetShortcut);
    table_->addAction(tr("Conversion matrix…"), this, &MappingPanel::editMatrix);
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

QLayout* MappingPanel::buildChecks() {
    QPushButton* test = makeButton("testPose", tr("Test pose"),
                                   tr("Move one limb at a time on both rigs. With a right map they move alike."),
                                   [this] { view().setTestPose(!view().testPose()); });
    test->setCheckable(true);
    highlightWhenChecked(test);
    connect(&view(), &ViewState::testPoseChanged, test,
            [this, test] { test->setChecked(view().testPose().has_value()); });
    return makeRow(
        {test,
         makeButton("swapSides", tr("Swap sides"),
                    tr("Exchange left and right in the limbs that are on the wrong side, or else in the whole body"),
                    [this] { swapSides(); }),
         modes_});
}

QLayout* MappingPanel::buildActions() {
    QPushButton* mirrors = makeMenuButton("mirror", tr("Mirror"), tr("Map one side of the body like the other"));
    mirrors->menu()->addAction(tr("Left to right"), this, [this] { mirror(Side::Left); });
    mirrors->menu()->addAction(tr("Right to left"), this, [this] { mirror(Side::Right); });
    QPushButton* files = makeMenuButton("files", tr("Table"), tr("Import or export this skeleton's mapping table"));
    files->menu()->addAction(tr("Import…"), this, &MappingPanel::importTable);
    files->menu()->addAction(tr("Export…"), this, &MappingPanel::exportTable);
    const auto autoMapAgain = [this] {
        model_->changeTable(tr("Auto-map"), side(), [](MappingTable& table) {
            table.rows.clear();
            table.chains.clear();
        });
    };
    return makeRow(
        {makeButton("autoMap", tr("Auto-map"),
                    tr("Drop your corrections, and find every role and chain from names and shape"), autoMapAgain),
         mirrors,
         makeButton("clear", tr("Clear"), tr("Take the joint from every role, to start from nothing"),
                    [this] { clear(); }),
         files});
}

void MappingPanel::buildConversion() {
    scale_ = described(makeNumberBox(0.001, 1e6, 3, tr(" mm")), "scale",
                       tr("The scaling factor: 1000 for metres, 10 for centimetres, 25.4 for inches"));
    connect(scale_, &QDoubleSpinBox::valueChanged, this, [this](double millimetres) {
        model_->changeTable(tr("Set the scaling factor"), side(),
                            [&](MappingTable& table) { table.metresPerUnit = millimetres / millimetresPerMetre; });
    });
    matrix_ =
        makeButton("matrix", {}, tr("The matrix from the chosen joint's axes to its role's"), [this] { editMatrix(); });
    unknown_ = makeHint();
    QFormLayout* form = makeForm();
    form->addRow(tr("One unit is"), scale_);
    form->addRow(tr("Conversion"), matrix_);
    QVBoxLayout* section = addSection("conversionSection", tr("Scale and conversion"), false);
    section->addLayout(form);
    section->addWidget(unknown_);
}

ItemKind MappingPanel::side() const {
    return static_cast<ItemKind>(sides_->current());
}

std::optional<Role> MappingPanel::currentRole() const {
    const QModelIndex index = table_->currentIndex();
    return index.isValid() ? std::optional(static_cast<Role>(index.row())) : std::nullopt;
}

void MappingPanel::refresh() {
    model_->sync();
    offer_->refresh();
    for (const ItemKind kind : allOf<ItemKind>()) {
        const int index = static_cast<int>(kind);
        const MappingModel::Rig& rig = model_->rig(kind);
        QAbstractButton* button = sides_->button(index);
        button->setEnabled(rig.take != nullptr);
        button->setText(rig.faults.empty() ? bodyNames()[index]
                                           : tr("%1 (%2 wrong)").arg(bodyNames()[index]).arg(rig.faults.size()));
        table_->setColumnHidden(index + 1, !rig.take);
        if (rig.take && !model_->rig(side()).take)
            sides_->setCurrent(index);
    }
    const bool hasRig = model_->rig(side()).take != nullptr;
    setEmpty(hasRig ? QString() : tr("Open a take or a character to see which of its joints plays each role."));
    if (!hasRig)
        return;
    refreshMode();
    refreshDiagram();
    refreshDetails();
    pairs_->refresh();
}

bool MappingPanel::showsChains() const {
    return modes_->current() == 1;
}

void MappingPanel::refreshMode() {
    const bool hasCreature =
        std::ranges::any_of(allOf<ItemKind>(), [this](ItemKind kind) { return model_->rig(kind).byChains; });
    if (std::exchange(hadCreature_, hasCreature) != hasCreature)
        modes_->setCurrent(hasCreature ? 1 : 0);
    for (QWidget* ofRoles :
         std::initializer_list<QWidget*>{diagram_, table_, status_, findChild<QWidget*>("mirror"),
                                         findChild<QWidget*>("clear"), findChild<QWidget*>("swapSides")})
        ofRoles->setVisible(!showsChains());
    chains_->setVisible(showsChains());
    if (showsChains())
        chains_->refresh(side());
}

void MappingPanel::refreshDiagram() {
    std::vector<BodyDiagram::Spot> spots = roleSpots();
    for (BodyDiagram::Spot& spot : spots) {
        spot.tone = model_->tone(static_cast<Role>(spot.id), side());
        spot.tip = model_->describe(static_cast<Role>(spot.id), side());
        if (const std::optional<Side> ofBody = sideOf(static_cast<Role>(spot.id)))
            spot.tint = sideColour(*ofBody);
    }
    diagram_->setSpots(std::move(spots));
    diagram_->setCurrent(table_->currentIndex().row());
}

void MappingPanel::refreshDetails() {
    const MappingModel::Rig& rig = model_->rig(side());
    const std::optional<Role> role = currentRole();
    if (const std::optional<Role> told = view().hovered().role ? view().hovered().role : role)
        status_->setText(model_->describe(*told, side()));
    else
        status_->setText(
            tr("Choose a row, then click its joint in the viewport. A hand or a foot brings its whole limb."));
    showValue(scale_, rig.table.metresPerUnit.value_or(rig.skeleton().space().metresPerUnit) * millimetresPerMetre);
    const bool hasJoint = role && rig.roles.has(*role);
    matrix_->setEnabled(hasJoint);
    matrix_->setText(!hasJoint ? tr("Choose a joint") : rig.conversion(*role) ? tr("Custom matrix…") : tr("Identity…"));
    QStringList unknown;
    for (const UnknownMappingRow& row : rig.table.unknownRows)
        unknown << toQt(row.internalName);
    unknown_->setText(tr("Kept from the table, but no role: %1").arg(unknown.join(", ")));
    unknown_->setVisible(!unknown.isEmpty());
}

void MappingPanel::followSelection() {
    const JointRef selection = view().selection();
    const ItemKind kind = selection.item.kind;
    if (selection.item != activeItem(document(), kind) || !model_->rig(kind).take)
        return;
    const QScopedValueRollback following(following_, true);
    if (const auto role = view().selectedRole(); role && !showsChains()) {
        if (role != currentRole() || kind != side())
            choose(*role, kind);
    } else if (selection.joint != noJoint) {
        pairs_->offer(kind, document().loadedJoint(selection));
    }
}

void MappingPanel::followHover() {
    const std::optional<Role> role = view().hovered().role;
    if (!model_->rig(side()).take)
        return;
    model_->setHovered(role);
    diagram_->setHovered(role ? static_cast<int>(*role) : -1);
    if (role && !table_->underMouse())
        table_->scrollTo(model_->cell(*role, side()));
    refreshDetails();
}

void MappingPanel::offerRepair() {
    if (view().tool() != Tool::PickJoint || view().selectedRole() || showsChains())
        return;
    table_->selectionModel()->clear();
    for (const ItemKind kind : allOf<ItemKind>()) {
        const MappingModel::Rig& rig = model_->rig(kind);
        if (const auto role = !rig.faults.empty() ? firstRoleToMend(*rig.take, rig.roles) : std::nullopt)
            return choose(*role, kind);
    }
}

void MappingPanel::choose(Role role, ItemKind kind) {
    table_->setCurrentIndex(model_->cell(role, kind));
}

void MappingPanel::assignPicked(JointRef joint) {
    const std::optional<Role> role = currentRole();
    const JointIndex loaded = document().loadedJoint(joint);
    if (joint.joint == noJoint) {
        table_->selectionModel()->clear();
        view().select({});
    } else if (!role && !showsChains()) {
        document().showStatus(tr("Choose a row in the Mapping dock first, then click its joint."));
    } else if (joint.item != activeItem(document(), joint.item.kind) || loaded == noJoint) {
        document().showStatus(tr("Click a joint that is in the file of the active take or character."));
    } else if (showsChains()) {
        chains_->pick(joint.item.kind, loaded);
    } else if (role) {
        const ItemKind kind = joint.item.kind;
        const MappingModel::Rig& rig = model_->rig(kind);
        model_->setRoles(tr("Map %1").arg(spokenName(roleName(*role)).toLower()), kind,
                         withPickedJoint(*rig.take, rig.roles, *role, loaded));
        choose(nextRoleToPick(*rig.take, rig.roles, *role), kind);
        justPicked_ = role;
    }
}

void MappingPanel::swapSides() {
    const MappingModel::Rig& rig = model_->rig(side());
    model_->setRoles(tr("Swap sides"), side(), withSidesSwapped(*rig.take, rig.roles));
    if (const std::optional<Role> role = firstRoleToMend(*rig.take, rig.roles))
        choose(*role, side());
}

void MappingPanel::mirror(Side from) {
    const MappingModel::Rig& rig = model_->rig(side());
    MappingTable whole = mirrorTable(rig.wholeTable(), rig.skeleton(), from);
    model_->changeTable(tr("Mirror the map"), side(), [&](MappingTable& table) {
        for (const Role role : allOf<Role>())
            if (sideOf(role).value_or(from) != from)
                rowFor(table, role) = rowFor(whole, role);
    });
}

void MappingPanel::clear() {
    model_->changeTable(tr("Clear the map"), side(), [](MappingTable& table) {
        for (const Role role : allOf<Role>())
            rowFor(table, role) = {.role = role};
    });
    choose(Role::Hips, side());
}

void MappingPanel::importTable() {
    const QString title = tr("Import a mapping table");
    withFileToRead(
        title, tr("Mapping tables (*.csv *.tsv *.txt *.tres *.xml)"), [&](const std::filesystem::path& file) {
            Diagnostics diagnostics;
            const MappingTable imported = readMappingTable(file, diagnostics);
            const MappingModel::Rig& rig = model_->rig(side());
            if (!rig.take)
                return;
            const auto fitting =
                std::ranges::count_if(
                    imported.rows, [&](const MappingRow& row) { return rig.skeleton().find(row.joint) != noJoint; }) +
                std::ranges::count_if(imported.chains, [&](const ChainRow& row) {
                    return rig.skeleton().findLabel(row.first) != noJoint;
                });
            if (fitting == 0 && !(imported.rows.empty() && imported.chains.empty()))
                throw Error({file}, "none of its joints is in this skeleton; choose Source or Target before importing");
            model_->changeTable(title, side(), [&](MappingTable& table) { table = imported; });
            const std::vector<std::string> warnings = diagnostics.warnings(controlOf);
            document().showStatus(tr("Imported %1 joints. ").arg(fitting) +
                                  (warnings.empty() ? "" : toQt(warnings.front())));
        });
}

void MappingPanel::exportTable() {
    const MappingTable table = model_->rig(side()).wholeTable();
    const std::string name = itemOf(document().project(), activeItem(document(), side())).asset.label();
    withFileToWrite(tr("Export the mapping table"), pathText(pathFromUtf8(name).stem()) + ".map",
                    {tr("Mapping table (*.csv)")},
                    [&](const std::filesystem::path& file) { writeMappingTable(file, table); });
}

void MappingPanel::editMatrix() {
    const std::optional<Role> role = currentRole();
    const MappingModel::Rig& rig = model_->rig(side());
    if (!role || !rig.roles.has(*role))
        return;
    const std::string joint = rig.skeleton()[rig.roles[*role]].name;
    MatrixDialog dialog(tr("%1: %2").arg(spokenName(roleName(*role)), toQt(joint)),
                        rig.conversion(*role).value_or(Mat4::Identity()), this);
    if (dialog.exec() != QDialog::Accepted)
        return;
    const Mat4 matrix = dialog.matrix();
    model_->changeTable(tr("Set a conversion matrix"), side(), [&](MappingTable& table) {
        rowFor(table, *role) = {*role, joint, matrix.isIdentity() ? std::nullopt : std::optional(matrix)};
    });
}

} // namespace understudy::ui
