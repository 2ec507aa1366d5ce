#pragma once

#include <QList>

class QAction;
class QWidget;

namespace understudy::ui {

class Viewport;

/// What an empty window shows: how to begin, and a button for each action.
QWidget* makeWelcome(const QList<QAction*>& actions);
/// The same in brief, over the sample that plays in the viewport. It is hidden at first.
QWidget* addWelcomeCard(Viewport& viewport, const QList<QAction*>& actions);

} // namespace understudy::ui
