#pragma once

#include "ui/panels/common/panel.h"

class QComboBox;
class QMenu;

namespace understudy::ui {

class BodyDiagram;

/// Which parts of the character the clip's take moves, and the further takes that move others.
class PartsPage : public Panel {
    Q_OBJECT

public:
    PartsPage(Document& document, ViewState& view, QWidget* parent = nullptr);

    QSize sizeHint() const override { return {240, 260}; }

private:
    void refresh() final;
    void refreshDiagram();
    void fillAddMenu(QMenu& menu);

    /// The chosen take's place in Casting::parts; -1 for the clip's own take.
    int chosenPart() const;
    void changeDrive(const std::function<BodyRegions(BodyRegions)>& changed);
    void addPart(const std::function<int(Project&)>& takeIn);
    void removePart();

    QComboBox* take_;
    QComboBox* preset_;
    BodyDiagram* diagram_;
    QPushButton* remove_;
};

} // namespace understudy::ui
