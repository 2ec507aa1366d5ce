#pragma once

#include "ui/document/view_state.h"
#include "ui/panels/mapping/mapping_model.h"

class QLabel;
class QLineEdit;
class QPushButton;
class QTableWidget;

namespace understudy::ui {

class BodyDiagram;
class SearchCombo;

/// A row for each chain of the source or the target, and a quadruped's diagram. Chains of one name move alike.
class ChainEditor : public QWidget {
    Q_OBJECT

public:
    ChainEditor(Document& document, ViewState& view, MappingModel& model);

    /// `side` is the rig that the diagram shows and the controls change. The model has it.
    void refresh(ItemKind side);
    /// The first click on a rig starts the chosen chain there, and the second ends it.
    void pick(ItemKind kind, JointIndex joint);

signals:
    void sideChosen(understudy::ui::ItemKind side);

private:
    void fillTable();
    void fillDiagram();
    void fillControls();
    void followHover();

    std::optional<std::string> currentName() const;
    /// As the user last gave it, or else as it was found.
    std::optional<ChainRow> rowOf(const std::string& name, ItemKind kind) const;
    Tone toneOf(const std::string& name, ItemKind kind) const;
    void choose(const std::string& name);
    void setRow(const QString& label, ItemKind kind, const ChainRow& row);
    void takeCombos(JointIndex chosen);
    void addChain();

    Document& document_;
    ViewState& view_;
    MappingModel& model_;
    BodyDiagram* diagram_;
    QTableWidget* table_;
    QLabel* status_;
    SearchCombo* first_;
    SearchCombo* last_;
    QLineEdit* newName_;
    QPushButton* remove_ = nullptr;
    ItemKind side_ = ItemKind::Take;
    std::vector<std::string> names_; ///< One for each row.
    std::vector<std::string> added_; ///< Those that the user has named, which may have no joints yet.
    EnumArray<ItemKind, std::optional<JointIndex>> started_; ///< The joint of a first click.
};

} // namespace understudy::ui
