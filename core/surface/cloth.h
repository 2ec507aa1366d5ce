#pragma once

#include "core/surface/skin_regions.h"

// Sleeves, skirts, hair, capes and hat brims give way to a hand, so a body's surface is taken from under them.
namespace understudy {

/// For each joint: whether it has no role, and it or such a joint above it is named for cloth, hair or a spring.
std::vector<bool> clothJoints(const Character& character);

/// Takes a point of reference space to where it is when cloth is pressed against the body. Other points stay.
using ClothPress = std::function<Vec3(const Vec3&)>;

/// For an arm of three joints or more: each bone's sleeve is pressed to the thickness of the arm inside it.
ClothPress sleevePress(const Character& character, const LimbChain& arm, std::size_t bone, const SkinRegions& skin);

/// Presses a brim, or anything else that makes a head far wider at one height than at most. Empty if there is none.
ClothPress brimPress(std::span<const SkinFacet> head);

} // namespace understudy
