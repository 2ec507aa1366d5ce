#pragma once

#include <QAction>
#include <functional>

namespace understudy::ui {

struct ActionInfo {
    QString name; ///< The object name.
    QString text;
    QString tip;
    QString icon;
    QKeySequence shortcut;
    QString label; ///< Under or beside its icon in a toolbar.
};

/// Sets everything in `info`; the tooltip names the shortcut.
void describeAction(QAction& action, const ActionInfo& info);
/// A new action that `holder`, a menu or a toolbar, owns and shows.
QAction* addCommand(QWidget& holder, const ActionInfo& info, const std::function<void()>& run);
/// The same, checkable. `run` is called only for what the user does.
QAction* addToggle(QWidget& holder, const ActionInfo& info, const std::function<void(bool)>& run);
/// Checkable actions of which one is checked. `choose` gets its place in `infos`.
QList<QAction*> addChoices(QWidget& holder, const QList<ActionInfo>& infos, const std::function<void(int)>& choose);

} // namespace understudy::ui
