#pragma once

#include "core/import/rest_pose/checks.h"
#include "ui/panels/common/panel.h"

class QCheckBox;
class QDoubleSpinBox;
class QSpinBox;
class QTableWidget;

namespace understudy::ui {

class ChoiceBar;
class SearchCombo;

/// The reference poses of the source and the target: their checks, and the ways to mend them.
class TPosePanel : public Panel {
    Q_OBJECT

public:
    TPosePanel(Document& document, ViewState& view, QWidget* parent = nullptr);

private:
    void buildChecks();
    void buildFrameChoice(QVBoxLayout& section);
    void buildTurning(QVBoxLayout& section);

    void refresh() final;
    void refreshChecks();
    void refreshCorrections();

    ItemKind side() const;
    const PoseCheck* check(int row, ItemKind kind) const;
    bool fails(std::optional<PoseRule> only, ItemKind kind) const;
    std::optional<PoseRule> currentRule() const;
    void highlight(int row, int column);
    void fix(std::optional<PoseRule> only);
    void useFrame(std::optional<int> frame);
    int playheadFrame() const;
    void turn(Axis axis);
    void changeOverrides(const QString& label, const std::function<void(Overrides&)>& apply);

    EnumArray<ItemKind, std::vector<PoseCheck>> checks_;
    QTableWidget* table_;
    QLabel* summary_;
    ChoiceBar* sides_;
    QPushButton* fixAll_ = nullptr;
    QPushButton* fixOne_ = nullptr;
    QCheckBox* usesFrame_ = nullptr;
    QSpinBox* frame_ = nullptr;
    QPushButton* usePlayhead_ = nullptr;
    SearchCombo* joint_ = nullptr;
    QDoubleSpinBox* angle_ = nullptr;
    std::array<QPushButton*, 3> turns_{};
    QPushButton* reset_ = nullptr;
};

} // namespace understudy::ui
