#pragma once

#include "core/rig/character.h"

namespace understudy {

/// The smallest parts of a body that a take can drive apart from the others.
enum class BodyRegion : std::uint8_t {
    Hips, ///< With the body's travel.
    Spine,
    Head, ///< With the neck and the face.
    LeftArm,
    LeftWrist,
    LeftFingers,
    LeftLeg,
    RightArm,
    RightWrist,
    RightFingers,
    RightLeg,
    Count
};

/// A set of regions; by default, all.
struct BodyRegions {
    static constexpr std::uint16_t all = (1U << static_cast<unsigned>(BodyRegion::Count)) - 1;
    std::uint16_t bits = all;

    static constexpr BodyRegions none() { return {0}; }
    static constexpr BodyRegions of(BodyRegion region) { return {std::uint16_t(1U << static_cast<unsigned>(region))}; }

    constexpr bool has(BodyRegion region) const { return (bits & of(region).bits) != 0; }
    constexpr BodyRegions operator|(BodyRegions other) const { return {std::uint16_t(bits | other.bits)}; }
    constexpr BodyRegions operator&(BodyRegions other) const { return {std::uint16_t(bits & other.bits)}; }
    constexpr BodyRegions without(BodyRegions other) const { return {std::uint16_t(bits & ~other.bits)}; }
    bool operator==(const BodyRegions&) const = default;
};

BodyRegion regionOf(Role role);

/// For each joint, the region of the nearest role at or above it. Joints above every role go with the hips.
std::vector<BodyRegion> regionsOfJoints(const Skeleton& skeleton, const RoleMap& roles);

/// Names such as "upper-body", "arms" or "left-hand", with commas between. Throws UsageError, listing the names.
BodyRegions parseRegions(std::string_view text);
/// The fewest such names that parse to `regions`.
std::string regionsText(BodyRegions regions);
/// Every name, the largest parts first.
std::vector<std::string_view> regionNames();

} // namespace understudy
