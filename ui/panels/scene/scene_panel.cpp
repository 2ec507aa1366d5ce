#include "ui/panels/scene/scene_panel.h"

#include "ui/panels/scene/figure_list.h"
#include "ui/panels/scene/figure_properties.h"
#include "ui/panels/scene/joint_tree.h"
#include "ui/panels/scene/joint_values.h"
#include "ui/panels/scene/parts_page.h"

#include <QTabWidget>
#include <QVBoxLayout>

namespace understudy::ui {

ScenePanel::ScenePanel(Document& document, ViewState& view, QWidget* parent) : QWidget(parent) {
    auto* joints = new QWidget;
    auto* jointColumn = new QVBoxLayout(joints);
    jointColumn->setContentsMargins(0, 4, 0, 0);
    jointColumn->setSpacing(4);
    jointColumn->addWidget(new JointTree(document, view), 1);
    jointColumn->addWidget(new JointValues(document, view));

    auto* tabs = new QTabWidget;
    tabs->setObjectName("sceneTabs");
    tabs->setDocumentMode(true);
    tabs->addTab(joints, tr("Joints"));
    tabs->addTab(new FigureProperties(document, view), tr("Properties"));
    tabs->addTab(new PartsPage(document, view), tr("Parts"));

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 6, 6, 6);
    column->setSpacing(4);
    column->addWidget(new FigureList(document, view));
    column->addWidget(tabs, 1);
}

} // namespace understudy::ui
