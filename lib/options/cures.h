#pragma once

#include "core/base/error.h"

namespace understudy::options {

/// Its flag, without the dashes.
std::string_view settingName(UserSetting setting);

/// "--source-lean 0". It is the command line's SettingNames.
std::string flagOf(const Cure& cure);
std::string flagOf(std::string_view setting, std::string_view value);

} // namespace understudy::options
