#pragma once

#include "core/anim/skinned_mesh.h"
#include "core/base/diagnostics.h"

#include <memory>

namespace understudy {

/// A mesh that is to be attached, and how it is held. See grip.h.
struct ThingShape {
    /// In metres along its file's axes, with the origin at the grip, and all on joint 0.
    std::shared_ptr<const SkinnedMesh> mesh;
    Quat gripAxes = Quat::Identity(); ///< From the grip's axes to the mesh's.
    Vec3 fileOrigin = Vec3::Zero();
    float radius = 0; ///< Metres, of the handle; or half the thickness of a thing that has none.
    /// The other hand holds the same handle, this many fists further along it.
    float secondFist = 0;
    /// If given, the other hand instead supports a barrel from below, at this point of the grip's space.
    std::optional<Vec3> foregrip;
    /// All of it roughly, as a rod between two points of the mesh's space.
    std::array<Vec3, 2> ends{Vec3::Zero(), Vec3::Zero()};
    float girth = 0; ///< That rod's radius.
};

/// Metres, of whoever holds a thing.
struct HolderSize {
    float height = 1.75F;
    float fist = 0.085F; ///< Along a handle.

    bool operator==(const HolderSize&) const = default;
};

/// Sizes a mesh and finds its handle: a round and thin stretch near one end. `file` is for messages, and its name tells
/// a gun. `length` is in metres, or 0 for the file's own where that suits the holder. Throws Error.
ThingShape shapeThing(SkinnedMesh mesh, const std::filesystem::path& file, float length, const HolderSize& holder,
                      Diagnostics& diagnostics);

} // namespace understudy
