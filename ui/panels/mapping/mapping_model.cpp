#include "ui/panels/mapping/mapping_model.h"

#include "core/import/mapping/auto_map.h"
#include "core/rig/chains.h"
#include "ui/panels/common/map_text.h"
#include "ui/panels/common/panel.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/inputs.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>

namespace understudy::ui {
namespace {

constexpr float doubtfulConfidence = 0.6F;

} // namespace

MappingRow& rowFor(MappingTable& table, Role role) {
    const auto found = std::ranges::find(table.rows, role, &MappingRow::role);
    return found != table.rows.end() ? *found : table.rows.emplace_back(MappingRow{.role = role});
}

std::optional<Mat4> MappingModel::Rig::conversion(Role role) const {
    const auto found = std::ranges::find(table.rows, role, &MappingRow::role);
    return found == table.rows.end() ? std::nullopt : found->conversion;
}

MappingTable MappingModel::Rig::wholeTable() const {
    MappingTable whole = toTable(roles, skeleton());
    for (const MappingRow& row : table.rows)
        rowFor(whole, row.role) = row;
    whole.unknownRows = table.unknownRows;
    whole.chains = chainRowsOf(take->character, table.chains);
    if (table.metresPerUnit)
        whole.metresPerUnit = table.metresPerUnit;
    return whole;
}

MappingModel::MappingModel(Document& document, QObject* parent) : QAbstractTableModel(parent), document_(document) {}

void MappingModel::sync() {
    for (const ItemKind kind : allOf<ItemKind>()) {
        Rig next{.take = activeTake(document_, kind)};
        if (next.take)
            next.table =
                itemOf(document_.project(), activeItem(document_, kind)).overrides.map.value_or(MappingTable());
        if (next.take == rigs_[kind].take && next.table == rigs_[kind].table)
            continue;
        if (next.take) {
            Diagnostics reportedOnLoading;
            next.roles = next.take->character.roles;
            applyTable(next.table, next.skeleton(), next.roles, {}, reportedOnLoading);
            next.byChains =
                goesByChains(next.take->character, itemOf(document_.project(), activeItem(document_, kind)));
            if (!next.byChains)
                next.faults = mapFaults(*next.take, next.roles);
        }
        rigs_[kind] = std::move(next);
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

QModelIndex MappingModel::cell(Role role, ItemKind kind) const {
    return index(static_cast<int>(role), 1 + static_cast<int>(kind));
}

const MapFault* MappingModel::problem(Role role, ItemKind kind) const {
    const auto found = std::ranges::find(rigs_[kind].faults, role, &MapFault::role);
    return found == rigs_[kind].faults.end() ? nullptr : &*found;
}

void MappingModel::setHovered(std::optional<Role> role) {
    for (const std::optional<Role> changed : {std::exchange(hovered_, role), role})
        if (changed)
            emit dataChanged(index(static_cast<int>(*changed), 0), cell(*changed, ItemKind::Character),
                             {Qt::BackgroundRole});
}

Tone MappingModel::tone(Role role, ItemKind kind) const {
    if (problem(role, kind))
        return Tone::Bad;
    const RoleBinding& binding = rigs_[kind].roles.bindings[role];
    if (binding.joint == noJoint)
        return Tone::Quiet;
    return binding.confidence < doubtfulConfidence ? Tone::Doubtful : Tone::Good;
}

QString MappingModel::describe(Role role, ItemKind kind) const {
    const Rig& side = rigs_[kind];
    const QString name = spokenName(roleName(role));
    if (const MapFault* found = problem(role, kind))
        return mapFaultText(*found, side.skeleton(), side.roles);
    if (!side.roles.has(role))
        return tr("%1 has no joint, so it is not carried over.").arg(name);
    const bool stated = std::ranges::count(side.table.rows, role, &MappingRow::role) > 0;
    const int percent = qRound(100 * side.roles.bindings[role].confidence);
    return tr("%1 is “%2” (%3)%4.")
        .arg(name, toQt(side.skeleton()[side.roles[role]].name),
             stated ? tr("your choice") : tr("%1% sure").arg(percent),
             side.conversion(role) ? tr(", with a conversion matrix") : QString());
}

void MappingModel::assign(Role role, ItemKind kind, JointIndex joint) {
    const Rig& side = rigs_[kind];
    if (!side.take || joint == side.roles[role] || joint >= side.skeleton().size())
        return;
    const std::string name = joint == noJoint ? std::string() : side.skeleton()[joint].name;
    changeTable(tr("Map %1").arg(spokenName(roleName(role)).toLower()), kind,
                [&](MappingTable& table) { rowFor(table, role) = {.role = role, .joint = name}; });
}

void MappingModel::setRoles(const QString& label, ItemKind kind, const RoleMap& roles) {
    const Rig& side = rigs_[kind];
    changeTable(label, kind, [&](MappingTable& table) {
        for (const Role role : allOf<Role>())
            if (roles[role] != side.roles[role])
                rowFor(table, role) = {role, roles.has(role) ? side.skeleton().label(roles[role]) : std::string()};
    });
}

void MappingModel::changeTable(const QString& label, ItemKind kind, const std::function<void(MappingTable&)>& apply) {
    if (!rigs_[kind].take)
        return;
    MappingTable table = rigs_[kind].table;
    apply(table);
    const bool newScale = table.metresPerUnit && table.metresPerUnit != rigs_[kind].table.metresPerUnit;
    emit correcting(kind);
    document_.change(label, [&](Project& project) {
        Overrides& overrides = itemOf(project, activeItem(document_, kind)).overrides;
        overrides.map = table == MappingTable() ? std::nullopt : std::optional(table);
        if (newScale)
            overrides.metresPerUnit.reset(); // It would win over the table's.
    });
}

int MappingModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(enumCount<Role>);
}

int MappingModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : 1 + static_cast<int>(enumCount<ItemKind>);
}

QVariant MappingModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const auto subject = static_cast<Role>(index.row());
    if (role == Qt::BackgroundRole && subject == hovered_)
        return hoverTint();
    if (role == Qt::BackgroundRole && (problem(subject, ItemKind::Take) || problem(subject, ItemKind::Character)))
        return QColor(0xF0, 0x3E, 0x3E, 56);
    if (index.column() > 0)
        return jointData(subject, static_cast<ItemKind>(index.column() - 1), role);
    const QString name = spokenName(roleName(subject));
    if (role == Qt::DisplayRole)
        return QString(name)
            .replace("metacarpal", "base")
            .replace("proximal", "1")
            .replace("intermediate", "2")
            .replace("distal", name.contains("thumb") ? "2" : "3");
    if (const std::optional<Side> side = sideOf(subject); role == Qt::DecorationRole)
        return icon("dot", side ? sideColour(*side) : QColor(0x22, 0xB8, 0x9F));
    if (role == Qt::ToolTipRole)
        return isRequired(subject) ? tr("%1: required").arg(name) : tr("%1: optional").arg(name);
    return {};
}

QVariant MappingModel::jointData(Role role, ItemKind kind, int dataRole) const {
    const Rig& side = rigs_[kind];
    if (!side.take)
        return {};
    switch (dataRole) {
    case Qt::DisplayRole:
        if (side.roles.has(role))
            return toQt(side.skeleton()[side.roles[role]].name);
        return QString("–");
    case Qt::EditRole:
        return side.roles[role];
    case Qt::ToolTipRole:
        return plainTip(describe(role, kind));
    case Qt::AccessibleDescriptionRole:
        return describe(role, kind);
    case ChoicesRole:
        return QStringList(tr("(none)")) + jointNames(side.skeleton());
    case FaultRole:
        return problem(role, kind) ? mapFaultWords(*problem(role, kind)) : QString();
    case ToneRole:
        return static_cast<int>(tone(role, kind));
    default:
        return {};
    }
}

QVariant MappingModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return section == 0 ? tr("Role") : bodyNames().value(section - 1);
}

Qt::ItemFlags MappingModel::flags(const QModelIndex& index) const {
    const bool editable = index.column() > 0 && rigs_[static_cast<ItemKind>(index.column() - 1)].take;
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, editable);
}

bool MappingModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable))
        return false;
    assign(static_cast<Role>(index.row()), static_cast<ItemKind>(index.column() - 1), std::max(noJoint, value.toInt()));
    return true;
}

void JointDelegate::initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const {
    QStyledItemDelegate::initStyleOption(option, index);
    const QVariant stored = index.data(MappingModel::ToneRole);
    if (!stored.isValid())
        return;
    const auto tone = static_cast<Tone>(stored.toInt());
    option->textElideMode = Qt::ElideLeft; // Names differ at their ends: "mixamorig:LeftHand".
    if (tone != Tone::Good)
        option->palette.setColor(QPalette::Text, toneColour(tone, option->palette));
    if (tone == Tone::Doubtful) {
        option->features |= QStyleOptionViewItem::HasDecoration;
        option->icon = toneIcon(tone, option->palette);
        option->decorationSize = {12, 12};
    }
}

void JointDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const QString fault = index.data(MappingModel::FaultRole).toString();
    if (fault.isEmpty()) {
        QStyledItemDelegate::paint(painter, option, index);
        return;
    }
    QFont small = option.font;
    small.setPointSizeF(0.85 * small.pointSizeF());
    QRect badge = option.rect.adjusted(0, 2, -2, -2);
    badge.setLeft(badge.right() - QFontMetrics(small).horizontalAdvance(fault) - 8);
    QStyleOptionViewItem cell = option;
    initStyleOption(&cell, index);
    cell.text = cell.fontMetrics.elidedText(cell.text, Qt::ElideLeft, badge.left() - option.rect.left() - 8);
    QApplication::style()->drawControl(QStyle::CE_ItemViewItem, &cell, painter, option.widget);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(QColor(0xC6, 0x28, 0x28));
    painter->drawRoundedRect(badge, 3, 3);
    painter->setFont(small);
    painter->setPen(Qt::white);
    painter->drawText(badge, Qt::AlignCenter, fault);
    painter->restore();
}

QWidget* JointDelegate::createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                                     const QModelIndex& index) const {
    auto* combo = new SearchCombo(parent);
    combo->setNames(index.data(MappingModel::ChoicesRole).toStringList());
    connect(combo, &SearchCombo::chosen, this, [self = const_cast<JointDelegate*>(this), combo] {
        emit self->commitData(combo);
        emit self->closeEditor(combo);
    });
    return combo;
}

void JointDelegate::setEditorData(QWidget* editor, const QModelIndex& index) const {
    auto* combo = static_cast<SearchCombo*>(editor);
    combo->setCurrentIndex(index.data(Qt::EditRole).toInt() + 1);
    combo->lineEdit()->selectAll();
}

void JointDelegate::setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const {
    model->setData(index, static_cast<SearchCombo*>(editor)->currentIndex() - 1);
}

bool JointDelegate::eventFilter(QObject* editor, QEvent* event) {
    // Enter is the drop-down's, which first turns what was typed into a joint.
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    return key != Qt::Key_Return && key != Qt::Key_Enter && QStyledItemDelegate::eventFilter(editor, event);
}

} // namespace understudy::ui
