#pragma once

#include <QObject>
#include <functional>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;

namespace understudy {
struct Loaded;
struct SceneItem;
} // namespace understudy

namespace understudy::ui {

class Document;

/// Rows of a form for what a take's file may leave unsaid: its frame rate, the order of its points, and its skeleton.
class ReadingRows : public QObject {
    Q_OBJECT

public:
    /// Changes the item that the form shows, as one step with that label.
    using Change = std::function<void(const QString& label, const std::function<void(SceneItem&)>& apply)>;

    ReadingRows(Document& document, QFormLayout& form, Change change);

    /// Shows the rows that mean something to the item. `loaded` is null while it is read.
    void follow(const SceneItem& item, const Loaded* loaded);

private:
    void addRateRow();
    void addLayoutRow();
    void addSkeletonRow();
    void chooseTable();

    Document& document_;
    QFormLayout& form_;
    Change change_;
    QCheckBox* ownRate_ = nullptr;
    QDoubleSpinBox* rate_ = nullptr;
    QComboBox* layout_ = nullptr;
    int shownLayout_ = 0; ///< To go back to, when no table is chosen after all.
    QComboBox* skeleton_ = nullptr;
};

} // namespace understudy::ui
