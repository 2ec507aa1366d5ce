#pragma once

#include <QWidget>

class QCheckBox;
class QLabel;
class QPushButton;
class QTreeWidget;

namespace understudy::ui {

class Document;
class ViewState;

/// The animations in the character's own file, and what an export does with each. A click plays one.
class OwnAnimationList : public QWidget {
    Q_OBJECT

public:
    OwnAnimationList(Document& document, ViewState& view);

    int count() const;

signals:
    void countChanged();

private:
    void fill();
    void keep(const std::vector<std::string>& names, bool kept);
    void replaceCurrent();
    void addAsClips();

    Document& document_;
    QTreeWidget* list_;
    QLabel* hint_;
    QCheckBox* replaceNamed_;
    QPushButton* replace_;
    QPushButton* asClips_;
    QWidget* keepControls_; ///< The controls for an export that can keep them.
    std::vector<std::string> names_;
};

} // namespace understudy::ui
