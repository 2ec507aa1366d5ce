#pragma once

#include "core/io/formats/formats.h"

// What project files and flags call the values of an enum, in the enum's order.
namespace understudy {

inline constexpr std::array<std::string_view, 2> methodNames{"contacts", "rotations"};
inline constexpr std::array<std::string_view, 6> upAxisNames{"y", "z", "x", "-y", "-z", "-x"};
inline constexpr std::array<std::string_view, 3> positionChannelsNames{"as-read", "root", "all"};
inline constexpr std::array<std::string_view, 3> ownAnimationsNames{"keep", "replace", "drop"};

template <class Enum, class NameOf>
std::vector<std::string_view> namesOf(NameOf nameOf) {
    std::vector<std::string_view> names;
    for (const Enum value : allOf<Enum>())
        names.push_back(nameOf(value));
    return names;
}

} // namespace understudy
