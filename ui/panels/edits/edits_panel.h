#pragma once

#include "core/edit/edit_table.h"
#include "ui/panels/common/panel.h"

class QCheckBox;
class QLineEdit;
class QListView;
class QSpinBox;

namespace understudy::ui {

class ChoiceBar;
class EditForm;
class EditListModel;

/// The list of edits that finish the clip, and the tools that add to it: layers, paths, poses and markers.
class EditsPanel : public Panel {
    Q_OBJECT

public:
    EditsPanel(Document& document, ViewState& view, QWidget* parent = nullptr);

private:
    void buildList();
    QLayout* buildListButtons();
    void buildLayers();
    void buildPaths();
    void buildClipboard();
    void buildMarkers();

    void refresh() final;

    /// -1 for none.
    int currentRow() const;
    JointIndex selectedJoint() const;
    void add(const EditKind& kind);
    /// Points a new edit at the playhead, the loop range and the selected joint.
    void aim(Edit& edit) const;
    void remove();
    edits::Layer newLayer() const;
    void keySelected();
    void copyShownPose();
    void pasteCopiedPose();
    void addMarker();

    EditListModel* model_;
    QListView* list_;
    QLabel* listHint_;
    EditForm* form_;
    QPushButton* up_ = nullptr;
    QPushButton* down_ = nullptr;
    QPushButton* remove_ = nullptr;
    QPushButton* key_ = nullptr;
    ChoiceBar* axes_ = nullptr;
    QSpinBox* pathFalloff_ = nullptr;
    QPushButton* paste_ = nullptr;
    QCheckBox* pasteMirrored_ = nullptr;
    ChoiceBar* pasteSpace_ = nullptr;
    QLineEdit* markerName_ = nullptr;
    QPushButton* sheet_ = nullptr;
    edits::PastePose copied_;
    bool refreshing_ = false;
};

} // namespace understudy::ui
