#pragma once

class QMainWindow;

namespace understudy::ui {

/// Opens a field that finds any command of the window's menus by a few letters, and runs it.
void showCommandFinder(QMainWindow& window);

} // namespace understudy::ui
