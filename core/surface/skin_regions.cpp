#include "core/surface/skin_regions.h"

#include "core/math/rotation.h"
#include "core/rig/joint_name.h"
#include "core/rig/posing.h"
#include "core/surface/cloth.h"

namespace understudy {
namespace {

/// No hand or glove reaches further from the wrist than this share of its arm's length.
constexpr float longestHand = 0.8F;

/// A body is measured with its arms this far down, as they mostly are: skin that they share with the trunk then lies
/// where it will be met.
constexpr float armsLowered = radians(60);

WorldPose withArmsLowered(const Character& character, const Rig& rig) {
    Posing pose(character.skeleton, character.reference.local);
    for (const LimbChain& limb : rig.limbs)
        if (!limb.isLeg)
            pose.turn(limb.joints[0], rotationAbout(Vec3::UnitZ(), std::copysign(armsLowered, -limb.pivots[0].x())));
    return pose.world();
}

/// True for a mesh that rides on one hand alone and is too long for a hand: a sword that is skinned, not parented.
bool isHeld(const std::vector<SkinSample>& samples, const Character& character, const Rig& rig, const WorldPose& pose) {
    return std::ranges::any_of(rig.limbs, [&](const LimbChain& limb) {
        const auto onHand = [&](const SkinSample& s) { return character.skeleton.isAncestor(limb.end(), s.joint); };
        const auto distant = [&](const SkinSample& s) {
            return (s.position - pose.position(limb.end())).norm() > longestHand * limb.length;
        };
        return !limb.isLeg && limb.joints.size() > 2 && std::ranges::all_of(samples, onHand) &&
               std::ranges::any_of(samples, distant);
    });
}

} // namespace

SkinRegions::SkinRegions(const Character& character, const Rig& rig, std::span<const JointIndex> beginnings)
    : cloth_(clothJoints(character)), regions_(character.skeleton.size()) {
    const Skeleton& skeleton = character.skeleton;
    const WorldPose pose = withArmsLowered(character, rig);
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        const JointIndex parent = skeleton.parent(joint);
        const bool begins = std::ranges::count(beginnings, joint) > 0;
        regionOf_.push_back(begins ? joint : parent == noJoint ? rig.pelvis : regionOf_[parent]);
        const auto starts = [&](const LimbChain& limb) { return limb.joints[0] == joint; };
        const auto started = std::ranges::find_if(rig.limbs, starts);
        limbOf_.push_back(started != rig.limbs.end() ? static_cast<int>(started - rig.limbs.begin())
                          : parent == noJoint        ? -1
                                                     : limbOf_[parent]);
        toReference_.push_back(character.reference.world[joint] * pose[joint].inverse());
        const auto holds = [&](const LimbChain& limb) { return !limb.isLeg && limb.end() == regionOf_[joint]; };
        socket_.push_back(!begins && std::ranges::any_of(rig.limbs, holds) &&
                          (socket_[parent] || (parseJointName(skeleton[joint].name).helper &&
                                               parseJointName(skeleton[joint].name).part < NamedPart::Thumb)));
    }

    const std::vector<Transform> skinning = skinningTransforms(skeleton, pose);
    std::vector<bool> skinned(skeleton.size());
    for (const bool rigid : {false, true})
        for (const MeshPart& part : character.mesh->parts) {
            if (part.rigidProp != rigid || part.positions.empty())
                continue;
            const std::vector<Vec3> points = skinPositions(part, skinning);
            std::vector<SkinSample> samples(points.size());
            for (std::size_t v = 0; v < points.size(); ++v) {
                samples[v] = sampleOf(points[v], part.weights[v]);
                skinned[regionOf_[samples[v].joint]] = skinned[regionOf_[samples[v].joint]] || !rigid;
            }
            // A robot is all rigid parts, so they count wherever there is no other skin.
            const JointIndex region = regionOf_[samples[0].joint];
            if ((!rigid || region == rig.head || !skinned[region]) && !isHeld(samples, character, rig, pose))
                add(part, samples);
        }
    if (!rig.hasPaws)
        pressCloth(character, rig);
}

void SkinRegions::pressCloth(const Character& character, const Rig& rig) {
    std::vector<std::pair<JointIndex, ClothPress>> presses{{rig.head, brimPress(skinFacets(rig.head))}};
    for (const LimbChain& limb : rig.limbs)
        for (std::size_t bone = 0; !limb.isLeg && limb.joints.size() > 2 && bone + 1 < limb.joints.size(); ++bone)
            presses.emplace_back(limb.joints[bone], sleevePress(character, limb, bone, *this));
    for (const auto& [beginning, press] : presses) {
        if (!press)
            continue;
        Region& region = regions_[beginning];
        for (SkinSample& sample : region.samples)
            if (const Vec3 pressed = press(sample.position); pressed != sample.position) {
                region.cloth.push_back(sample);
                sample.position = pressed;
            }
        for (SkinFacet& facet : region.facets)
            for (SkinSample& corner : facet)
                corner.position = press(corner.position);
    }
}

SkinSample SkinRegions::sampleOf(const Vec3& position, const VertexWeights& vertex) const {
    JointIndex best = vertex.joints[0];
    float bestShare = 0;
    for (const std::uint16_t joint : vertex.joints) {
        float share = 0;
        for (std::size_t k = 0; k < vertex.joints.size(); ++k)
            share += regionOf_[vertex.joints[k]] == regionOf_[joint] ? vertex.weights[k] : 0;
        if (share > bestShare) {
            best = joint;
            bestShare = share;
        }
    }
    float limbShare = 0;
    for (std::size_t k = 0; k < vertex.joints.size(); ++k)
        limbShare += limbOf_[vertex.joints[k]] == limbOf_[best] ? vertex.weights[k] : 0;
    return {position, best, limbShare};
}

void SkinRegions::add(const MeshPart& part, const std::vector<SkinSample>& samples) {
    const auto counts = [&](const SkinSample& sample) {
        return sample.position.allFinite() && !socket_[sample.joint] && !cloth_[sample.joint];
    };
    const auto within = [&](JointIndex region, const SkinSample& sample) {
        return SkinSample{toReference_[region] * sample.position, sample.joint, sample.limbShare};
    };
    for (const SkinSample& sample : samples)
        if (counts(sample))
            regions_[regionOf_[sample.joint]].samples.push_back(within(regionOf_[sample.joint], sample));
    for (const auto& [a, b, c] : part.triangles) {
        const SkinFacet facet{samples[a], samples[b], samples[c]};
        if (!std::ranges::all_of(facet, counts))
            continue;
        const std::array owners{regionOf_[facet[0].joint], regionOf_[facet[1].joint], regionOf_[facet[2].joint]};
        for (auto owner = owners.begin(); owner != owners.end(); ++owner)
            if (std::find(owners.begin(), owner, *owner) == owner)
                regions_[*owner].facets.push_back(
                    {within(*owner, facet[0]), within(*owner, facet[1]), within(*owner, facet[2])});
    }
}

std::span<const SkinSample> SkinRegions::samples(JointIndex beginning) const {
    return beginning == noJoint ? std::span<const SkinSample>() : regions_[beginning].samples;
}

std::span<const SkinSample> SkinRegions::cloth(JointIndex beginning) const {
    return beginning == noJoint ? std::span<const SkinSample>() : regions_[beginning].cloth;
}

std::span<const SkinFacet> SkinRegions::skinFacets(JointIndex beginning) const {
    return beginning == noJoint ? std::span<const SkinFacet>() : regions_[beginning].facets;
}

std::vector<Vec3> SkinRegions::points(JointIndex beginning) const {
    std::vector<Vec3> all;
    for (const SkinSample& sample : samples(beginning))
        all.push_back(sample.position);
    return all;
}

std::vector<Facet> SkinRegions::facets(std::initializer_list<JointIndex> beginnings) const {
    std::vector<Facet> all;
    for (const JointIndex beginning : beginnings)
        for (const SkinFacet& facet : skinFacets(beginning))
            all.push_back({facet[0].position, facet[1].position, facet[2].position});
    return all;
}

} // namespace understudy
