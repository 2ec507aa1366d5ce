#pragma once

#include "core/import/rest_pose/checks.h"
#include "ui/document/document.h"
#include "ui/document/map_faults.h"
#include "ui/widgets/parts.h"

#include <QAbstractTableModel>
#include <QStyledItemDelegate>

namespace understudy::ui {

/// The row of a role in `table`, which is added if there is none.
MappingRow& rowFor(MappingTable& table, Role role);

/// A row for each role: its name, its joint in the source and its joint in the target.
class MappingModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// A joint's cell is edited as its JointIndex, under Qt::EditRole.
    enum DataRole : quint16 { ChoicesRole = Qt::UserRole, ToneRole, FaultRole };

    /// One side of the table. Corrections show here at once, before the character is understood again.
    struct Rig {
        std::shared_ptr<const Take> take; ///< Null when there is none.
        MappingTable table;
        RoleMap roles;
        std::vector<MapFault> faults;
        bool byChains = false;

        const Skeleton& skeleton() const { return take->character.skeleton; }
        std::optional<Mat4> conversion(Role role) const;
        /// Every role that has a joint, whether found or corrected.
        MappingTable wholeTable() const;
    };

    explicit MappingModel(Document& document, QObject* parent = nullptr);

    /// Reads the document again.
    void sync();
    const Rig& rig(ItemKind kind) const { return rigs_[kind]; }
    QModelIndex cell(Role role, ItemKind kind) const;
    Tone tone(Role role, ItemKind kind) const;
    /// The joint, how sure the guess is, and any fault.
    QString describe(Role role, ItemKind kind) const;

    /// Lights up a row.
    void setHovered(std::optional<Role> role);

    void assign(Role role, ItemKind kind, JointIndex joint);
    /// One undo step that states each role in which `roles` differs from a side's map.
    void setRoles(const QString& label, ItemKind kind, const RoleMap& roles);
    /// One undo step on the corrections of a side that has a rig.
    void changeTable(const QString& label, ItemKind kind, const std::function<void(MappingTable&)>& apply);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    /// Just before the user's change of that side's table.
    void correcting(understudy::ui::ItemKind kind);

private:
    const MapFault* problem(Role role, ItemKind kind) const;
    QVariant jointData(Role role, ItemKind kind, int dataRole) const;

    Document& document_;
    EnumArray<ItemKind, Rig> rigs_;
    std::optional<Role> hovered_;
};

/// Draws a joint with its mark and what is wrong with it, and edits it with a searchable drop-down.
class JointDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void setEditorData(QWidget* editor, const QModelIndex& index) const override;
    void setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const override;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override;
    bool eventFilter(QObject* editor, QEvent* event) override;
};

} // namespace understudy::ui
