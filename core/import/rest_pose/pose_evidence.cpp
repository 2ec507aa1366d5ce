#include "core/import/rest_pose/pose_evidence.h"

#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

namespace understudy {
namespace {

/// The ankle is lowest when the heel is down, and still when the foot bears weight, unless the take is in place.
std::vector<int> plantedSamples(const PoseEvidence& evidence, const LimbRoles& leg) {
    std::vector<int> standing;
    std::vector<int> still;
    float length = 0;
    for (int i = 0; i < static_cast<int>(evidence.samples.size()); ++i) {
        const PoseSample& sample = evidence.samples[i];
        const std::optional<Vec3> shin = boneDirection(sample.world, evidence.roles, leg.end, leg.lower);
        if (!shin || shin->y() < std::cos(radians(35)))
            continue;
        length = legLength(sample.world, evidence.roles);
        standing.push_back(i);
        if (speedOfJoint(evidence.skeleton, evidence.clip, sample, evidence.roles[leg.end]) < stillFootSpeed * length)
            still.push_back(i);
    }
    const auto height = [&](int i) { return evidence.samples[i].world.position(evidence.roles[leg.end]).y(); };
    // A tracker that drifts under a floor at 0 for a while does not move that floor.
    const auto sunk = [&](int i) { return height(i) < 0.02F * length; };
    const auto onZero = [&](int i) { return !sunk(i) && height(i) < 0.2F * length; };
    if (2 * std::ranges::count_if(standing, onZero) > std::ssize(standing)) {
        std::erase_if(standing, sunk);
        std::erase_if(still, sunk);
    }
    const auto level = [&](const std::vector<int>& samples, float share) { return quantile(samples, share, height); };
    const auto keepUnder = [&](std::vector<int>& samples, float limit) {
        std::erase_if(samples, [&](int i) { return height(i) > limit + 0.015F * length; });
    };
    // On stairs or a slope, the floor is the lowest ground that is stood on, however briefly.
    const bool climbs = level(still, 0.85F) - level(still, 0.15F) > 0.25F * length;
    const float low = climbs ? level(still, 0.03F) : level(standing, 0.15F);
    keepUnder(standing, low);
    keepUnder(still, low + 0.05F * length);
    keepUnder(still, level(still, 0.25F));
    return still.size() >= 3 ? still : standing;
}

} // namespace

PoseEvidence gatherEvidence(const Asset& asset, const RoleMap& roles) {
    PoseEvidence evidence{
        asset.skeleton,   roles, asset.clip, asset.mesh.get(), samplePoses(asset.skeleton, asset.clip), {},
        asset.inCoreSpace};
    for (const Side side : allOf<Side>())
        evidence.planted[side] = plantedSamples(evidence, limbRoles[legOf(side)]);
    // A foot that is never set down, as in a held kick, says nothing of the floor.
    const auto height = [&](Side side) {
        return evidence.samples[evidence.planted[side].front()].world.position(roles[onSide(Role::LeftFoot, side)]).y();
    };
    if (!evidence.planted[Side::Left].empty() && !evidence.planted[Side::Right].empty()) {
        const float gap = height(Side::Left) - height(Side::Right);
        if (std::abs(gap) > 0.08F * legLength(evidence.samples.front().world, roles))
            evidence.planted[gap > 0 ? Side::Left : Side::Right].clear();
    }
    return evidence;
}

std::optional<float> standingHeight(const PoseEvidence& evidence, Role left) {
    std::vector<float> heights;
    for (const Side side : allOf<Side>())
        if (const JointIndex joint = evidence.roles[onSide(left, side)]; joint != noJoint)
            for (const int i : evidence.planted[side])
                heights.push_back(evidence.samples[i].world.position(joint).y());
    return heights.empty() ? std::nullopt : std::optional(quantile(heights, 0.5F));
}

std::optional<Vec3> plantedUpLocal(const PoseEvidence& evidence, Side side, std::size_t fewestSamples) {
    if (evidence.planted[side].size() < fewestSamples)
        return std::nullopt;
    // The median of each coordinate passes over heel strikes.
    const JointIndex foot = evidence.roles[onSide(Role::LeftFoot, side)];
    const auto up = [&](int i) { return evidence.samples[i].world.rotation(foot).conjugate() * Vec3::UnitY(); };
    return directionOr(medianVectorOver(evidence.planted[side], up), Vec3::UnitY());
}

std::optional<Vec3> hingeAxisLocal(const PoseEvidence& evidence, const LimbRoles& limb) {
    Vec3 sum = Vec3::Zero();
    float total = 0;
    for (const PoseSample& sample : evidence.samples) {
        const std::optional<Vec3> upper = boneDirection(sample.world, evidence.roles, limb.upper, limb.lower);
        const std::optional<Vec3> lower = boneDirection(sample.world, evidence.roles, limb.lower, limb.end);
        if (!upper || !lower || angleBetween(*upper, *lower) < radians(20))
            continue;
        // A slight bend has a poor axis.
        const Vec3 axis = upper->cross(*lower);
        sum += sample.world.rotation(evidence.roles[limb.upper]).conjugate() * axis * axis.norm();
        total += axis.squaredNorm();
    }
    return total > 0.1F && sum.norm() > 0.8F * total ? std::optional<Vec3>(sum.normalized()) : std::nullopt;
}

std::vector<Vec3> skinOfJoint(const PoseEvidence& evidence, JointIndex joint, JointIndex end) {
    if (!evidence.mesh)
        return {};
    const Skeleton& skeleton = evidence.skeleton;
    std::vector<bool> carried(skeleton.size());
    for (JointIndex other = joint; other < skeleton.size(); ++other)
        carried[other] =
            other == joint || (other != end && skeleton.parent(other) != noJoint && carried[skeleton.parent(other)]);
    const Transform toLocal = worldTransform(skeleton, restPose(skeleton), joint).inverse();
    const bool allProps = std::ranges::all_of(evidence.mesh->parts, &MeshPart::rigidProp);
    std::vector<Vec3> skin;
    for (const MeshPart& part : evidence.mesh->parts)
        for (std::size_t i = 0; i < std::min(part.positions.size(), part.weights.size()); ++i)
            if ((allProps || !part.rigidProp) && carried[part.weights[i].joints[0]])
                skin.push_back(toLocal * part.positions[i]);
    return skin;
}

} // namespace understudy
