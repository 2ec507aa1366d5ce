#pragma once

#include "core/base/diagnostics.h"
#include "core/surface/collision_proxy.h"
#include "core/surface/landmarks.h"

namespace understudy {

/// Every body has the same parts, so that a place on one names a place on another.
enum class BodyPart : std::uint8_t {
    Trunk,
    Head,
    RightThigh,
    LeftThigh,
    RightShin,
    LeftShin,
    RightUpperArm,
    RightForearm,
    LeftUpperArm,
    LeftForearm,
    Count
};

constexpr BodyPart partOf(Capsule capsule) {
    return static_cast<BodyPart>(static_cast<int>(capsule) + static_cast<int>(BodyPart::RightThigh));
}

/// "trunk", "leftForearm".
std::string_view partName(BodyPart part);

/// A hand as a slab, in reference space, where the palm faces down.
struct Palm {
    Vec3 centre = Vec3::Zero(); ///< On the skin, in the middle of the palm.
    float thickness = 0;
    float halfWidth = 0;
    float length = 0; ///< From the wrist to the fingertips.
};

/// The underside of a foot, in reference space.
struct Sole {
    Vec3 heel = Vec3::Zero();
    Vec3 ball = Vec3::Zero();
    Vec3 tip = Vec3::Zero();
    float halfWidth = 0;
};

enum class SurfaceEvidence : std::uint8_t { Proportions, Landmarks, Mesh };

/// A character's skin, coarsely, in metres in its reference space.
struct BodySurface {
    SurfaceEvidence evidence = SurfaceEvidence::Proportions;
    EnumArray<BodyPart, Shell> parts;
    EnumArray<Side, Palm> palms;
    EnumArray<Side, Sole> soles;
    EnumArray<Landmark, Vec3> landmarks;
    CollisionProxy proxy; ///< What a mesh gave; see collisionProxyOf().
};

/// Says that a part is no longer as its mesh has it, so that its hulls are taken from its shell.
void forgetHulls(BodySurface& surface, BodyPart part);

/// True for a character with hips and four whole limbs. No other has touches kept.
bool canHaveSurface(const Character& character);

/// The best surface that the character itself gives: fitted to its mesh if it has one, or else human proportions
/// scaled to its skeleton and bounded by `motion`, which may be empty. Throws Error unless canHaveSurface.
BodySurface makeSurface(const Character& character, const Clip& motion);

/// The surface of `performer`, the same person as a skinned mesh, moved onto the skeleton of `character`.
BodySurface transferSurface(const Character& performer, const BodySurface& surface, const Character& character);

/// Bends the shells through the given points and gives the capsules the given radii.
BodySurface applyLandmarks(BodySurface surface, const Landmarks& landmarks);

/// Every landmark and radius of a surface.
Landmarks landmarksOf(const BodySurface& surface);

/// Replaces each value that no body of this skeleton could have with its mirror image, or drops it, and says so.
Landmarks repairLandmarks(Landmarks landmarks, const Character& character, const std::filesystem::path& file,
                          Diagnostics& diagnostics);

} // namespace understudy
