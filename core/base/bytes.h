#pragma once

#include <cstdint>
#include <string_view>

namespace understudy {

/// The number that up to eight bytes hold.
inline std::uint64_t unsignedFrom(std::string_view bytes, bool bigEndian = false) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        value = value << 8U | static_cast<unsigned char>(bytes[bigEndian ? i : bytes.size() - 1 - i]);
    return value;
}

} // namespace understudy
