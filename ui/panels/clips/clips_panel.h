#pragma once

#include <QWidget>

class QAction;
class QComboBox;
class QLayout;

namespace understudy::ui {

class ClipList;
class Document;
class ViewState;

/// The project's clips, and the character's own animations.
class ClipsPanel : public QWidget {
    Q_OBJECT

public:
    ClipsPanel(Document& document, ViewState& view, QWidget* parent = nullptr);

    /// The width at which no clip's name is cut short.
    int widthForNames() const;

signals:
    /// The window asks for the files.
    void takesWanted(bool everyAnimation);

private:
    QAction* addListAction(const char* name, const QString& text, const QString& tip, const std::function<void()>& run);
    QLayout* makeButtons(ViewState& view);
    QLayout* makeTravelRow();
    void addTickActions();
    void addOtherAnimations();
    void addWalk(ViewState& view);
    void removeSelected();
    void moveActive(int by);
    void follow();

    Document& document_;
    ClipList* list_;
    QComboBox* travel_ = nullptr;
    QAction* addWalk_ = nullptr;
    QAction* addOthers_ = nullptr;
    QAction* up_ = nullptr;
    QAction* down_ = nullptr;
    QAction* copy_ = nullptr;
};

} // namespace understudy::ui
