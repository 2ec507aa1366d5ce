#pragma once

#include "core/anim/terrain.h"
#include "core/collision/mesh_obstacle.h"

namespace understudy {

/// A prop, made ready for the solve.
struct PropBody {
    RigidMesh mesh;
    Hull hull;                            ///< Around all of it, in its own space.
    std::span<const Transform> performed; ///< For each frame, in the performers' world.
    std::vector<Transform> track;         ///< For each frame, in the characters'. The solve fills it.

    WideTransform performedAt(const Bundle& frames) const {
        return WideTransform::load([&](int lane) -> const Transform& { return performed[frames[lane]]; });
    }
    WideTransform placeAt(const Bundle& frames) const {
        return WideTransform::load([&](int lane) -> const Transform& { return track[frames[lane]]; });
    }
};

/// A scene, whose world is both the performers' and the characters'.
struct SceneBody {
    RigidMesh mesh;
    Terrain terrain;

    /// What a point stands on, or may have sunk a little into; or the floor, if that is higher.
    GroundPlane groundUnder(const Vec3& point, float floor) const {
        constexpr float sunk = 0.04F; // Metres.
        const std::optional<GroundPoint> ground = terrain.below(point + Vec3(0, sunk, 0));
        if (!ground || ground->height < floor)
            return {.height = floor};
        return {ground->normal, ground->normal.dot(Vec3(point.x(), ground->height, point.z()))};
    }
};

/// What is in the actors' world beside them.
struct Scenery {
    std::vector<PropBody> props;
    std::optional<SceneBody> scene;

    bool empty() const { return props.empty() && !scene; }
};

} // namespace understudy
