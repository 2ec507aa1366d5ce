#include "core/ik/chain.h"

#include "core/ik/linkage.h"
#include "core/math/rotation.h"

namespace understudy {
namespace {

/// A chain as the least squares sees it. Each limited joint is given at the centre of its range, and its present angle
/// is its first correction, so that the linkage's bounds on a correction are the joint's limits.
struct CentredChain {
    LocalPose given;
    std::vector<Link> links;
    std::vector<WideDofs> corrections; ///< The same in all lanes.

    CentredChain(const Skeleton& skeleton, LocalPoseView pose, std::vector<ChainLink> chain)
        : given(pose.begin(), pose.end()) {
        std::ranges::sort(chain, {}, &ChainLink::joint);
        // A chain that is longer than a row of the Jacobian turns at evenly spaced joints.
        for (std::size_t i = 0; i < chain.size(); i += (chain.size() - 1) / JacobianRow::maxLinks + 1) {
            const auto& [joint, limit] = chain[i];
            Link link{.joints = {joint}, .parent = static_cast<int>(links.size()) - 1, .space = skeleton.parent(joint)};
            const Quat turn = pose[joint].rotation * limit.centre.conjugate();
            Vec3 angles = limit.most < pi ? rotationVector(turn) : Vec3::Zero();
            if (limit.hinge) {
                link.freedom = Freedom::Hinge;
                link.axesLocal.col(0) = *limit.hinge;
                angles = Vec3(twistAngle(turn, *limit.hinge), 0, 0);
            }
            link.least = std::min(limit.least, angles.x());
            link.most = std::max(limit.most, limit.hinge ? angles.x() : angles.norm());
            given[joint].rotation = fromRotationVector(link.axesLocal * -angles) * pose[joint].rotation;
            corrections.emplace_back(angles);
            links.push_back(std::move(link));
        }
    }
};

} // namespace

ChainResult solveChain(const Skeleton& skeleton, LocalPoseRef pose, const std::vector<ChainLink>& links,
                       JointIndex effector, const Vec3& goalWorld, const ChainSettings& settings) {
    const auto missOfPose = [&] { return (worldTransform(skeleton, pose, effector).translation - goalWorld).norm(); };
    ChainResult result{missOfPose(), 0};
    CentredChain chain(skeleton, pose, links);
    const WorldPose world = toWorld(skeleton, chain.given);
    float size = 0; // Square metres. It makes the damping act alike on a finger and on a spine.
    for (const Link& link : chain.links)
        size += (world.position(effector) - world.position(link.joints[0])).squaredNorm();
    if (size < 1e-12F)
        return result;
    Linkage linkage;
    const WidePose given(world);
    linkage.place(linkage.add(chain.links), chain.links.size(), given);
    const LinkIndex last = linkage.size() - 1;
    const auto tipAt = [&](const std::vector<WideDofs>& corrections) -> Vec3 {
        linkage.move(corrections);
        return linkage.motion(last).lane(0) * world.position(effector);
    };

    // Levenberg-Marquardt: a step that does not help is taken back, and tried again with more damping.
    constexpr float goalWeight = 300; // So that the least damping is not lost in rounding beside a limit's weight.
    LeastSquares problem;
    std::vector<WideDofs> best = chain.corrections;
    const auto descend = [&](std::vector<WideDofs> now) {
        for (float damping = 1e-2F;
             result.miss > settings.tolerance && result.iterations < settings.iterations && damping < 100;) {
            ++result.iterations;
            const Vec3 tip = tipAt(now);
            problem.reset(linkage.dofCounts());
            linkage.addPriors(problem, now, 0);
            for (LinkIndex link = 0; link <= last; ++link)
                problem.addPrior(link, WideDofs::zero(), Dofs::Constant(goalWeight * damping));
            for (int axis = 0; axis < 3; ++axis)
                problem.addEquation(linkage.moveRow(last, noLink, tip, WideVec3::unit(axis)), (goalWorld - tip)[axis],
                                    goalWeight / size);
            std::vector<WideDofs> next = now;
            linkage.advance(next, problem.solve());
            const float miss = (goalWorld - tipAt(next)).norm();
            const bool helps = miss < (goalWorld - tip).norm();
            damping = helps ? std::max(damping / 4, 1e-4F) : damping * 8;
            if (helps)
                now = next;
            if (miss < result.miss * 0.9999F) {
                best = next;
                result.miss = miss;
            }
        }
    };
    const float missAtStart = result.miss;
    descend(best);
    if (result.miss > 0.99F * missAtStart) {
        // A straight chain has no gradient toward a goal on its own line, so it starts again a little bent.
        std::vector<WideDofs> bent = best;
        std::vector<WideDofs> bends;
        for (const Link& link : chain.links)
            bends.push_back(link.freedom == Freedom::Ball ? WideDofs(0.05F, 0.1F, 0.15F)
                                                          : WideDofs(link.most > -link.least ? 0.2F : -0.2F, 0, 0));
        linkage.advance(bent, bends);
        descend(bent);
    }
    if (result.miss < missAtStart) {
        applyCorrections(skeleton, chain.links, best, given, LanePoses(chain.given));
        std::ranges::copy(chain.given, pose.begin());
    }
    return {missOfPose(), result.iterations};
}

} // namespace understudy
