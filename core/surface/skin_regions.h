#pragma once

#include "core/rig/rig.h"
#include "core/surface/skin_rays.h"

#include <functional>

namespace understudy {

/// A vertex in reference space, and the joint of its own region that moves it most.
struct SkinSample {
    Vec3 position;
    JointIndex joint = noJoint;
    float limbShare = 1; ///< Of its weight, that on the limb that it belongs to, if any.
};

using SkinFacet = std::array<SkinSample, 3>;

/// A character's skin in the T-pose, cut by its weights into regions. Each region has the shape
/// that it takes with the arms lowered, as that is when they meet the body: raised arms drag a soft flank outward.
/// A region begins at a joint and holds all below
/// it, up to the next. What a hand holds is left out, as is hair or cloth on joints of its own, which an engine
/// swings; a helmet is part of the head.
class SkinRegions {
public:
    /// The character has a mesh. `rig.pelvis` begins a region too, and takes what no other does.
    SkinRegions(const Character& character, const Rig& rig, std::span<const JointIndex> beginnings);

    /// Empty for noJoint.
    std::span<const SkinSample> samples(JointIndex beginning) const;
    /// The vertices of wide sleeves and brims, where they hang. All else that this gives is the body under them.
    std::span<const SkinSample> cloth(JointIndex beginning) const;
    /// A facet on a border belongs to both sides.
    std::span<const SkinFacet> skinFacets(JointIndex beginning) const;
    std::vector<Vec3> points(JointIndex beginning) const;
    std::vector<Facet> facets(std::initializer_list<JointIndex> beginnings) const;

private:
    struct Region {
        std::vector<SkinSample> samples;
        std::vector<SkinFacet> facets;
        std::vector<SkinSample> cloth;
    };

    SkinSample sampleOf(const Vec3& position, const VertexWeights& vertex) const;
    void add(const MeshPart& part, const std::vector<SkinSample>& samples);
    void pressCloth(const Character& character, const Rig& rig);

    std::vector<bool> cloth_;            ///< For each joint.
    std::vector<JointIndex> regionOf_;   ///< For each joint, the one that begins its region.
    std::vector<bool> socket_;           ///< For each joint: it hangs from a hand, and is named for a prop.
    std::vector<int> limbOf_;            ///< For each joint, or -1.
    std::vector<Transform> toReference_; ///< For each joint, from the pose with lowered arms.
    std::vector<Region> regions_;        ///< By beginning.
};

} // namespace understudy
