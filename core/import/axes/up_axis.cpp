#include "core/import/axes/up_axis.h"

#include "core/import/axes/file_space.h"
#include "core/import/rest_pose/creature.h"
#include "core/rig/body_measures.h"
#include "core/rig/whole_body.h"

#include <fmt/format.h>

namespace understudy {
namespace {

// What each kind of evidence adds to an axis, beside 1 for a body that always stands along it.
constexpr float groundedWeight = 0.8F;       ///< Most takes are made on a floor at zero.
constexpr float wanderingWeight = 0.6F;      ///< Taken off: people travel along the floor, and seldom away from it.
constexpr float zeroPoseWeight = 0.2F;       ///< Small, since many tools turn the root and leave the zero pose.
constexpr float levelBodyWeight = 0.8F;      ///< A body lying on, or floating over, the floor of its own zero pose.
constexpr float habit = 0.05F;               ///< For the expected axis.
constexpr float habitOfYForCreatures = 0.5F; ///< Their shape says nothing of which way is up.
constexpr float narrowLead = 0.3F;
constexpr float steepestPath = 0.4F; ///< Rise over run, of a slope or a leaning world, that is no wandering.

/// Each of these is a share of the take, from 0 to 1.
struct AxisEvidence {
    float upright = 0;
    float grounded = 0;
    float lying = 0; ///< On the floor, but not face down, which is how a Z-up stance looks along Y.
    float aloft = 0;
    float wandering = 0;
    float atRest = 0;
};

Vec3 standingDirection(const WorldPose& pose, const RoleMap& roles) {
    return isHumanoid(roles) ? directionOr(bodyLine(pose, roles), Vec3::Zero()) : Vec3::Zero();
}

class AxisJudge {
public:
    AxisJudge(const Skeleton& skeleton, const RoleMap& roles, const Clip& clip)
        : skeleton_(skeleton), roles_(roles), rest_(toWorld(skeleton, restPose(skeleton))),
          poses_(clip.empty() ? std::vector<PoseSample>{{0, rest_}} : samplePoses(skeleton, clip)),
          size_(std::max(medianBodySize(skeleton, roles, poses_), 1e-9F)), bearing_(shareOnStillFeet(clip)) {}

    AxisEvidence evidence(UpAxis axis) const {
        const Vec3 up = FileSpace{1, axis}.toCore().conjugate() * Vec3::UnitY();
        const JointIndex body = std::max(roles_[Role::Hips], 0);
        const float share = 1 / static_cast<float>(poses_.size());
        AxisEvidence found{.atRest = restIsABody() ? standingDirection(rest_, roles_).dot(up) : 0};
        std::vector<float> lows;
        Eigen::AlignedBox3f path;
        for (const auto& [frame, pose] : poses_) {
            const float height = pose.position(body).dot(up) / size_;
            float low = height;
            for (JointIndex joint = body; joint < skeleton_.size(); ++joint)
                low = std::min(low, pose.position(joint).dot(up) / size_);
            lows.push_back(low);
            path.extend(across(pose.position(body), up) / size_);
            const bool grounded = low > -0.1F && low < 0.2F && height > 0.07F;
            found.upright += share * standingDirection(pose, roles_).dot(up);
            found.grounded += grounded ? share : 0;
            found.lying += grounded && height < 0.3F && facing(pose).dot(up) > -0.5F ? share : 0;
            found.aloft += low >= 0.2F ? share : 0;
        }
        const float climb = quantile(lows, 0.8F) - quantile(lows, 0.2F);
        const float run = (0.8F - 0.2F) * path.sizes().norm();
        found.wandering = std::clamp(climb - bearing_ * steepestPath * run, 0.0F, 1.0F);
        return found;
    }

    float score(const AxisEvidence& found) const {
        // One who moves head first with no foot at rest is swimming or flying, not climbing.
        const float standing = std::max(found.upright, 0.0F) * (1 - found.wandering * (1 - bearing_));
        const bool isLevel = std::abs(found.upright) < 0.5F && found.atRest > 0.7F;
        const float level = isLevel ? found.lying + found.aloft * (1 - bearing_) * (1 - found.wandering) : 0;
        return standing + groundedWeight * found.grounded - wanderingWeight * found.wandering +
               zeroPoseWeight * std::max(found.atRest, 0.0F) + levelBodyWeight * level;
    }

private:
    /// Where every bone lies along one axis at rest, the shoulders are together, and the rest pose says nothing.
    bool restIsABody() const {
        const auto shoulders = [&](const WorldPose& pose) {
            return (pose.position(roles_[Role::LeftUpperArm]) - pose.position(roles_[Role::RightUpperArm])).norm();
        };
        return isHumanoid(roles_) && shoulders(rest_) > 0.7F * shoulders(poses_.front().world);
    }

    Vec3 facing(const WorldPose& pose) const {
        return isHumanoid(roles_)
                   ? Vec3(rightToLeft(pose, roles_, Role::LeftUpperLeg).cross(standingDirection(pose, roles_)))
                   : Vec3::Zero();
    }

    /// 1 when a foot is at rest for a third of the time or more, as in any gait.
    float shareOnStillFeet(const Clip& clip) const {
        if (clip.frameCount() < 2 || !hasBothSides(roles_, Role::LeftFoot))
            return 1;
        const auto still = std::ranges::count_if(poses_, [&](const PoseSample& sample) {
            return std::min(speedOfJoint(skeleton_, clip, sample, roles_[Role::LeftFoot]),
                            speedOfJoint(skeleton_, clip, sample, roles_[Role::RightFoot])) < stillFootSpeed * size_;
        });
        return std::min(3 * static_cast<float>(still) / static_cast<float>(poses_.size()), 1.0F);
    }

    const Skeleton& skeleton_;
    const RoleMap& roles_;
    WorldPose rest_;
    std::vector<PoseSample> poses_;
    float size_;
    float bearing_;
};

} // namespace

UpAxisGuess guessUpAxis(const Skeleton& skeleton, const RoleMap& roles, const Clip& clip, UpAxis expected) {
    if (skeleton.size() == 0)
        return {expected};
    if (needsWholeBody(skeleton, roles)) {
        const WholeBody whole(skeleton, roles, usualTrunkPose(skeleton, roles, clip));
        if (!needsWholeBody(whole.skeleton(), whole.roles()))
            return guessUpAxis(whole.skeleton(), whole.roles(), whole.fromOwn().carry(clip), expected);
    }
    const AxisJudge judge(skeleton, roles, clip);
    EnumArray<UpAxis, AxisEvidence> evidence;
    EnumArray<UpAxis, float> scores;
    for (const UpAxis axis : allOf<UpAxis>()) {
        evidence[axis] = judge.evidence(axis);
        scores[axis] = judge.score(evidence[axis]);
    }
    if (!isHumanoid(roles))
        return {scores[UpAxis::Z] > scores[UpAxis::Y] + habitOfYForCreatures ? UpAxis::Z : UpAxis::Y};

    scores[expected] += habit;
    auto ranked = allOf<UpAxis>();
    std::ranges::stable_sort(ranked, std::greater(), [&](UpAxis axis) { return scores[axis]; });
    const UpAxis best = ranked[0];
    const bool grounded = evidence[best].grounded > 0.5F;
    UpAxisGuess guess{best};
    for (const UpAxis other : std::span(ranked).subspan(1)) {
        const bool standsAlong = evidence[other].upright > 0.7F;
        const bool isClose = scores[other] > scores[best] - narrowLead && evidence[best].upright < 0.7F;
        if (!guess.rival &&
            (standsAlong ? !grounded || scores[other] > scores[best] - narrowLead : isClose && !grounded))
            guess.rival = other;
    }
    // A level body that floats over the floor of its zero pose looks just the same, but seldom meets the other.
    const UpAxis ofRest = std::ranges::max(ranked, {}, [&](UpAxis axis) { return evidence[axis].atRest; });
    if (!guess.rival && evidence[best].grounded < 0.25F && std::abs(evidence[best].atRest) < 0.7F &&
        evidence[ofRest].atRest > 0.7F)
        guess.rival = ofRest;
    guess.beyondDoubt =
        scores[best] > scores[expected] + 2 * narrowLead && (grounded || evidence[expected].upright < -0.7F);
    return guess;
}

UpAxis findUpAxis(const Asset& asset, const RoleMap& roles, Purpose purpose, Diagnostics& diagnostics) {
    const std::optional<UpAxis> stated = asset.inCoreSpace ? UpAxis::Y : asset.statedUp;
    if (stated && (purpose == Purpose::Keep || asset.clip.empty()))
        return *stated;
    const Location where{asset.file};
    if (const auto up = stated || hasLimbs(roles) ? std::nullopt : upAxisByLegs(asset)) {
        diagnostics.note(where, fmt::format("up axis: {}, from its legs", upAxisLabel(*up)));
        return *up;
    }
    const UpAxisGuess guess = guessUpAxis(asset.skeleton, roles, asset.clip, stated.value_or(UpAxis::Y));
    if (stated && guess.beyondDoubt)
        diagnostics.warn(where, fmt::format("the file has {} up, but the body stands along {}, which is used; "
                                            "--source-up {} keeps the file's",
                                            upAxisLabel(*stated), upAxisLabel(guess.up), upAxisName(*stated)));
    if (stated)
        return guess.beyondDoubt ? guess.up : *stated;
    diagnostics.note(where, fmt::format("up axis: {}, from the {}", upAxisLabel(guess.up),
                                        asset.clip.empty() ? "zero pose" : "motion"));
    if (guess.rival)
        diagnostics.warn(where,
                         fmt::format("the evidence for the up axis conflicts: {} is used, but the body's "
                                     "stance, its zero pose or its floor speaks for {}. If that is right, give "
                                     "--source-up {}",
                                     upAxisLabel(guess.up), upAxisLabel(*guess.rival), upAxisName(*guess.rival)));
    return guess.up;
}

} // namespace understudy
