#include "ui/panels/mapping/chain_editor.h"

#include "core/rig/chains.h"
#include "core/rig/joint_name.h"
#include "ui/panels/common/panel.h"
#include "ui/panels/mapping/quadruped_diagram.h"
#include "ui/widgets/inputs.h"

#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>

namespace understudy::ui {
namespace {

auto chainCalled(std::string_view name) {
    return [key = nameKey(name)](const ChainRow& row) { return nameKey(row.name) == key; };
}

} // namespace

ChainEditor::ChainEditor(Document& document, ViewState& view, MappingModel& model)
    : document_(document), view_(view), model_(model),
      diagram_(described(new BodyDiagram, "quadruped",
                         tr("Click a part to choose its chain. Green is found, a red cross is a fault, and hollow is "
                            "unused."))),
      table_(described(new QTableWidget(0, 3), "chains", tr("The first and the last joint of each chain"))),
      status_(makeLabel()),
      first_(described(new SearchCombo, "chainFirst", tr("The chain's joint that is nearest to the body"))),
      last_(described(new SearchCombo, "chainLast", tr("Its last joint: a paw, the head or a tip"))),
      newName_(described(new QLineEdit, "chainName",
                         tr("A new chain's name. One such as “left leg 2” stands on the floor"))) {
    diagram_->setCorners({}, tr("Left side near"));
    table_->setHorizontalHeaderLabels(QStringList(tr("Chain")) + bodyNames());
    styleTable(*table_);
    table_->verticalHeader()->setDefaultSectionSize(2 * fontMetrics().height() + 6);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table_->setTextElideMode(Qt::ElideLeft);
    connect(table_, &QTableWidget::clicked, this, [this] { view_.setTool(Tool::PickJoint); });
    table_->setMinimumHeight(7 * fontMetrics().height());
    table_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    status_->setObjectName("chainStatus");
    status_->setFixedHeight(2 * fontMetrics().lineSpacing());
    status_->setAlignment(Qt::AlignTop);
    newName_->setPlaceholderText(tr("left wing"));
    remove_ = makeButton("removeChain", tr("Remove"), tr("Take the chosen chain from this skeleton"), [this] {
        if (const auto name = currentName())
            setRow(tr("Remove a chain"), side_, {*name});
    });
    QFormLayout* form = makeForm();
    form->addRow(tr("From"), first_);
    form->addRow(tr("To"), last_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(diagram_);
    column->addWidget(table_, 1);
    column->addWidget(status_);
    column->addLayout(form);
    column->addLayout(
        makeRow({newName_, makeButton("addChain", tr("Add"), tr("Add a chain of this name"), [this] { addChain(); }),
                 remove_}));

    connect(newName_, &QLineEdit::returnPressed, this, &ChainEditor::addChain);
    connect(first_, &SearchCombo::chosen, this, &ChainEditor::takeCombos);
    connect(last_, &SearchCombo::chosen, this, &ChainEditor::takeCombos);
    connect(diagram_, &BodyDiagram::clicked, this, [this](int id) { choose(quadrupedChain(id)); });
    connect(diagram_, &BodyDiagram::pointedAt, this,
            [this](int id) { view_.setHovered({.chain = id < 0 ? std::string() : quadrupedChain(id)}); });
    watchHover(*table_, [this](int row) { view_.setHovered({.chain = row < 0 ? std::string() : names_.at(row)}); });
    connect(&view, &ViewState::hoverChanged, this, &ChainEditor::followHover);
    connect(table_, &QTableWidget::currentCellChanged, this, [this](int /*row*/, int at) {
        started_ = {};
        if (at > 0 && model_.rig(static_cast<ItemKind>(at - 1)).take)
            side_ = static_cast<ItemKind>(at - 1);
        emit sideChosen(side_);
        const Chain* chain = findChain(model_.rig(side_).take->character.chains, currentName().value_or(""));
        if (chain != nullptr)
            view_.select(document_.shownJoint(activeItem(document_, side_), chain->joints.front()));
    });
}

std::optional<std::string> ChainEditor::currentName() const {
    const int row = table_->currentRow();
    return row >= 0 && row < std::ssize(names_) ? std::optional(names_[row]) : std::nullopt;
}

std::optional<ChainRow> ChainEditor::rowOf(const std::string& name, ItemKind kind) const {
    const MappingModel::Rig& rig = model_.rig(kind);
    if (!rig.take)
        return std::nullopt;
    const std::vector<ChainRow> rows = chainRowsOf(rig.take->character, rig.table.chains);
    const auto found = std::ranges::find_if(rows, chainCalled(name));
    return found == rows.end() || found->first.empty() ? std::nullopt : std::optional(*found);
}

/// A chain that the user gave is marked as wrong if it could not be applied.
Tone ChainEditor::toneOf(const std::string& name, ItemKind kind) const {
    const std::optional<ChainRow> row = rowOf(name, kind);
    if (!row)
        return Tone::Quiet;
    const Character& character = model_.rig(kind).take->character;
    const Chain* chain = findChain(character.chains, name);
    const auto holds = [&](const std::string& label) {
        return std::ranges::count(chain->joints, character.skeleton.findLabel(label)) > 0;
    };
    const bool given = std::ranges::any_of(model_.rig(kind).table.chains, chainCalled(name));
    return chain != nullptr && chain->stated == given && holds(row->first) && holds(row->last) ? Tone::Good : Tone::Bad;
}

void ChainEditor::refresh(ItemKind side) {
    side_ = side;
    if (view_.tool() != Tool::PickJoint)
        started_ = {};
    fillTable();
    fillDiagram();
    fillControls();
    followHover();
}

void ChainEditor::fillTable() {
    const std::optional<std::string> current = currentName();
    names_ = {std::string(spineChain), std::string(neckChain), std::string(tailChain)};
    const auto list = [&](const std::string& name) {
        if (std::ranges::count(names_, nameKey(name), nameKey) == 0)
            names_.push_back(name);
    };
    for (const ItemKind kind : allOf<ItemKind>())
        if (const MappingModel::Rig& rig = model_.rig(kind); rig.take)
            for (const ChainRow& row : chainRowsOf(rig.take->character, rig.table.chains))
                list(row.name);
    std::ranges::for_each(added_, list);

    const QSignalBlocker quiet(table_);
    table_->setRowCount(static_cast<int>(names_.size()));
    for (int row = 0; row < std::ssize(names_); ++row) {
        table_->setItem(row, 0, new QTableWidgetItem(spokenName(names_[row])));
        for (const ItemKind kind : allOf<ItemKind>()) {
            const std::optional<ChainRow> chain = rowOf(names_[row], kind);
            auto* cell = new QTableWidgetItem(chain ? toQt(chain->first + "\n→ " + chain->last) : QString("–"));
            cell->setToolTip(plainTip(cell->text()));
            if (toneOf(names_[row], kind) == Tone::Bad)
                cell->setIcon(toneIcon(Tone::Bad, palette()));
            table_->setItem(row, 1 + static_cast<int>(kind), cell);
            table_->setColumnHidden(1 + static_cast<int>(kind), !model_.rig(kind).take);
        }
        if (current && nameKey(names_[row]) == nameKey(*current))
            table_->setCurrentCell(row, 1 + static_cast<int>(side_));
    }
}

void ChainEditor::fillDiagram() {
    diagram_->setVisible(std::ranges::any_of(allOf<ItemKind>(), [&](ItemKind kind) {
        return model_.rig(kind).take && legChains(model_.rig(kind).take->character.chains).size() == 4;
    }));
    std::vector<BodyDiagram::Spot> spots = quadrupedSpots();
    diagram_->setCurrent(-1);
    for (BodyDiagram::Spot& spot : spots) {
        const std::string name = quadrupedChain(spot.id);
        const std::optional<ChainRow> row = rowOf(name, side_);
        spot.tone = toneOf(name, side_);
        if (const std::optional<Side> ofBody = sideOfLeg(name))
            spot.tint = sideColour(*ofBody);
        spot.tip = row ? tr("%1: %2 to %3").arg(spokenName(name), toQt(row->first), toQt(row->last)) : spokenName(name);
        if (nameKey(name) == nameKey(currentName().value_or("")))
            diagram_->setCurrent(spot.id);
    }
    diagram_->setSpots(std::move(spots));
}

void ChainEditor::followHover() {
    const std::string key = nameKey(view_.hovered().chain);
    const QSignalBlocker quiet(table_);
    for (int row = 0; row < table_->rowCount(); ++row)
        for (int column = 0; column < table_->columnCount(); ++column)
            table_->item(row, column)->setBackground(nameKey(names_[row]) == key ? QBrush(hoverTint()) : QBrush());
    const std::vector<BodyDiagram::Spot> spots = quadrupedSpots();
    const auto found =
        std::ranges::find(spots, key, [](const BodyDiagram::Spot& spot) { return nameKey(quadrupedChain(spot.id)); });
    diagram_->setHovered(found == spots.end() ? -1 : found->id);
}

void ChainEditor::fillControls() {
    const Skeleton& skeleton = model_.rig(side_).skeleton();
    const std::optional<std::string> name = currentName();
    const std::optional<ChainRow> row = name ? rowOf(*name, side_) : std::nullopt;
    for (SearchCombo* combo : {first_, last_}) {
        combo->setNames(jointNames(skeleton));
        combo->setCurrentIndex(row ? skeleton.findLabel(combo == first_ ? row->first : row->last) : noJoint);
        combo->setEnabled(name.has_value());
    }
    remove_->setEnabled(row.has_value());
    if (!name)
        status_->setText(tr("Chains of the same name move alike. Choose one to change its joints."));
    else if (started_[side_])
        status_->setText(tr("%1: now click its last joint.").arg(spokenName(*name)));
    else if (view_.tool() == Tool::PickJoint)
        status_->setText(tr("%1: click its first joint in the viewport, and then its last.").arg(spokenName(*name)));
    else if (toneOf(*name, side_) == Tone::Bad)
        status_->setText(tr("%1 cannot be followed. Its last joint must hang from its first.").arg(spokenName(*name)));
    else if (const Chain* chain = findChain(model_.rig(side_).take->character.chains, *name))
        status_->setText(
            tr("%1 has %2, %3.")
                .arg(spokenName(*name),
                     chain->joints.size() == 1 ? tr("one joint") : tr("%1 joints").arg(chain->joints.size()),
                     chain->stated ? tr("by your choice") : tr("found by shape")));
    else
        status_->setText(tr("%1 has no joints here. Choose them below, or pick them.").arg(spokenName(*name)));
}

void ChainEditor::choose(const std::string& name) {
    added_.push_back(name);
    fillTable();
    const auto row = std::ranges::find(names_, nameKey(name), nameKey) - names_.begin();
    table_->setCurrentCell(static_cast<int>(row), 1 + static_cast<int>(side_));
}

void ChainEditor::addChain() {
    const std::string name = newName_->text().simplified().toStdString();
    if (nameKey(name).empty())
        return document_.showStatus(tr("Type a name for the new chain first."));
    newName_->clear();
    choose(name);
}

void ChainEditor::setRow(const QString& label, ItemKind kind, const ChainRow& row) {
    model_.changeTable(label, kind, [&](MappingTable& table) {
        const auto old = std::ranges::find_if(table.chains, chainCalled(row.name));
        (old == table.chains.end() ? table.chains.emplace_back() : *old) = row;
    });
}

/// An end that is not chosen yet is put at the other.
void ChainEditor::takeCombos(JointIndex chosen) {
    const Skeleton& skeleton = model_.rig(side_).skeleton();
    const auto label = [&](const SearchCombo* combo) {
        return skeleton.label(combo->currentIndex() < 0 ? chosen : combo->currentIndex());
    };
    if (const auto name = currentName(); name && chosen >= 0)
        setRow(tr("Map a chain"), side_, {*name, label(first_), label(last_)});
}

void ChainEditor::pick(ItemKind kind, JointIndex joint) {
    const std::optional<std::string> name = currentName();
    if (!name || !model_.rig(kind).take)
        return document_.showStatus(tr("Choose a chain in the Mapping dock first, then click its joints."));
    const Skeleton& skeleton = model_.rig(kind).skeleton();
    if (const std::optional<JointIndex> first = std::exchange(started_[kind], std::nullopt);
        first && *first < skeleton.size())
        setRow(tr("Map a chain"), kind, {*name, skeleton.label(*first), skeleton.label(joint)});
    else
        started_[kind] = joint;
    emit sideChosen(kind);
}

} // namespace understudy::ui
