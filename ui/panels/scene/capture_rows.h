#pragma once

#include <QWidget>
#include <functional>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;

namespace understudy {
struct SceneItem;
}

namespace understudy::ui {

/// Rows of a figure's properties that mend what its capture got wrong: lean, dropouts, pinned hips and encoding.
class CaptureRows : public QObject {
    Q_OBJECT

public:
    /// Makes one undo step, with that label, of a change to the figure on show.
    using Change = std::function<void(const QString&, const std::function<void(SceneItem&)>&)>;

    /// Adds its rows to `form`, which owns it.
    CaptureRows(QFormLayout& form, Change change);

    /// The rows that concern motion are hidden for a character.
    void show(const SceneItem& item, bool isTake);

private:
    void addLean();
    void addRepairAndGround();
    void addEncoding();

    QFormLayout& form_;
    Change change_;
    QComboBox* lean_ = nullptr;
    QDoubleSpinBox* leanX_ = nullptr;
    QDoubleSpinBox* leanZ_ = nullptr;
    QComboBox* repair_ = nullptr;
    QCheckBox* ground_ = nullptr;
    QComboBox* encoding_ = nullptr;
};

} // namespace understudy::ui
