#pragma once

#include <QString>

namespace understudy::ui {

/// A message of core's, with each command-line flag in it replaced by the control that does the same,
/// and each role's name in plain words.
QString inWindowWords(QString message);

} // namespace understudy::ui
