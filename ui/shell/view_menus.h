#pragma once

class QMenu;
class QToolBar;

// The commands that act on the ViewState alone. Each stays in step with it.
namespace understudy::ui {

class ViewState;

/// The viewport's tools. `bar` shows these, and the next, with short labels.
void addToolCommands(QMenu& menu, QToolBar& bar, ViewState& view);
/// What is drawn, and the camera.
void addDisplayCommands(QMenu& menu, QToolBar& bar, ViewState& view);
void addPlaybackCommands(QMenu& menu, ViewState& view);

} // namespace understudy::ui
