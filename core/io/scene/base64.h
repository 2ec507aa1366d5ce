#pragma once

#include <string>
#include <string_view>

namespace understudy::imported {

/// Characters outside the alphabet are passed over. The text is under 2 GiB.
std::string decodeBase64(std::string_view text);

} // namespace understudy::imported
