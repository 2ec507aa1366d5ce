#pragma once

#include "ui/widgets/dock_page.h"

#include <functional>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QPushButton;

namespace understudy {
struct SceneItem;
struct Take;
} // namespace understudy

namespace understudy::ui {

class CaptureRows;
class Document;
class MeshList;
class ReadingRows;
class UnitCombo;
class ViewState;

/// What was found in the file of the figure in focus, and the means to overrule it.
class FigureProperties : public DockPage {
    Q_OBJECT

public:
    FigureProperties(Document& document, ViewState& view);

    QSize sizeHint() const override { return {240, 260}; }

private:
    void addSpaceRows();
    void addLookRows();
    void follow();
    void showFindings(const SceneItem& item, const Take& take);
    void changeItem(const QString& label, const std::function<void(SceneItem&)>& apply);

    Document& document_;
    ViewState& view_;
    QLabel* summary_;
    QFormLayout* form_;
    ReadingRows* reading_ = nullptr;
    QComboBox* animation_ = nullptr;
    UnitCombo* units_ = nullptr;
    QComboBox* up_ = nullptr;
    QCheckBox* ownFloor_ = nullptr;
    QDoubleSpinBox* floor_ = nullptr;
    CaptureRows* capture_ = nullptr;
    QPushButton* colour_ = nullptr;
    MeshList* meshes_ = nullptr;
};

} // namespace understudy::ui
