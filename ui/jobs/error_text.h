#pragma once

#include "core/base/error.h"

#include <QString>

namespace understudy::ui {

/// "0 in “Lean” in the figure's Properties". It is the window's SettingNames.
std::string controlOf(const Cure& cure);

/// The place, the cause and the cures of what was thrown.
QString errorText(const std::exception& error);

} // namespace understudy::ui
