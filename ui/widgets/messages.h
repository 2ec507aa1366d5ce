#pragma once

#include <QString>

namespace understudy::ui {

/// A message of core's, with each role's name in plain words.
QString inWindowWords(QString message);

} // namespace understudy::ui
