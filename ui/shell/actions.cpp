#include "ui/shell/actions.h"

#include "ui/widgets/icons.h"

#include <QActionGroup>

namespace understudy::ui {

void describeAction(QAction& action, const ActionInfo& info) {
    action.setObjectName(info.name);
    action.setText(info.text);
    action.setStatusTip(info.tip);
    action.setShortcut(info.shortcut);
    const QString keys = info.shortcut.toString(QKeySequence::NativeText);
    action.setToolTip(keys.isEmpty() ? info.tip : QString("%1 (%2)").arg(info.tip, keys));
    if (!info.label.isEmpty())
        action.setIconText(info.label);
    if (!info.icon.isEmpty())
        action.setIcon(icon(info.icon));
}

QAction* addCommand(QWidget& holder, const ActionInfo& info, const std::function<void()>& run) {
    auto* action = new QAction(&holder);
    describeAction(*action, info);
    QObject::connect(action, &QAction::triggered, action, run);
    holder.addAction(action);
    return action;
}

QAction* addToggle(QWidget& holder, const ActionInfo& info, const std::function<void(bool)>& run) {
    auto* action = new QAction(&holder);
    describeAction(*action, info);
    action->setCheckable(true);
    action->setIconVisibleInMenu(false); // An icon would take the place of the check mark.
    QObject::connect(action, &QAction::triggered, action, run);
    holder.addAction(action);
    return action;
}

QList<QAction*> addChoices(QWidget& holder, const QList<ActionInfo>& infos, const std::function<void(int)>& choose) {
    auto* group = new QActionGroup(&holder);
    for (int i = 0; i < infos.size(); ++i)
        group->addAction(addToggle(holder, infos[i], [choose, i](bool) { choose(i); }));
    return group->actions();
}

} // namespace understudy::ui
