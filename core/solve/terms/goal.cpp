#include "core/math/rotation.h"
#include "core/solve/goals.h"

namespace understudy {
namespace {

class GoalTerm : public Term {
public:
    GoalTerm(std::span<Actor* const> actors, const Goals& goals) : actors_(actors), goals_(goals) {}

    float evaluate(FramePose& pose) const override {
        float cost = 0;
        for (const Goal& goal : goals_[pose.sample])
            cost += goal.kind == Goal::Kind::TrunkToTrunk ? addTrunks(pose, goal) : addLimb(pose, goal);
        return cost;
    }

    void addMisses(const FramePose& pose, std::span<LimbMisses> misses) const override {
        for (const Goal& goal : goals_[pose.sample])
            if (goal.kind != Goal::Kind::Rest && goal.kind != Goal::Kind::TrunkToTrunk && goal.share > 0.9F &&
                goal.weight > 0.5F)
                misses[goal.actor][goal.limb] = locate(pose, goal).miss;
    }

private:
    struct Located {
        LinkIndex link;
        LinkIndex onto;
        Vec3 point;
        Vec3 miss;
    };

    static Located locate(const FramePose& pose, const Goal& goal) {
        const LinkIndex link = pose.actors[goal.actor].proxy.link(goal.joint);
        const LinkIndex onto = goal.onto == noJoint ? noLink : pose.actors[goal.other].proxy.link(goal.onto);
        const Vec3 point = pose.linkage.motion(link) * goal.point;
        return {link, onto, point, pose.linkage.motion(onto) * goal.place - point};
    }

    static const RobustLoss& lossOf(Goal::Kind kind) {
        return kind == Goal::Kind::Touch   ? tuning::touchingHand
               : kind == Goal::Kind::Clasp ? tuning::claspedHands
               : kind == Goal::Kind::Rest  ? tuning::restingJoint
                                           : tuning::holdingHand;
    }

    float scaleOf(const Goal& goal) const {
        return (actors_[goal.actor]->body.scale() + actors_[goal.other]->body.scale()) / 2;
    }

    float addLimb(FramePose& pose, const Goal& goal) const {
        const auto [link, onto, point, miss] = locate(pose, goal);
        const bool holds = goal.kind == Goal::Kind::Hold;
        const LinkIndex base = goal.leans ? pose.linkage.commonAncestor(link, onto)
                                          : actors_[goal.actor]->baseOf(static_cast<int>(goal.limb));
        const LinkPair links{link, goal.mutual ? onto : base};
        const auto weighted = [&](Penalty whole) {
            return Penalty{whole.cost * goal.weight, whole.weight * goal.weight};
        };
        const float cost =
            pose.pull(links, point, miss, weighted(lossOf(goal.kind)(miss.norm(), scaleOf(goal), goal.share)));
        if (goal.rotationShare <= 0)
            return cost;
        const Quat wanted = pose.linkage.turn(onto) * fromRotationVector(goal.rotation);
        const Vec3 angle = rotationVector(wanted * pose.linkage.turn(link).conjugate());
        const RobustLoss& loss = holds                            ? tuning::holdAngle
                                 : goal.kind == Goal::Kind::Clasp ? tuning::claspAngle
                                                                  : tuning::touchAngle;
        return cost + pose.rotate(links, angle, weighted(loss(angle.norm(), 1, goal.rotationShare)));
    }

    /// Trunks of unlike heights cannot meet place for place, so they meet wherever they are nearest.
    float addTrunks(FramePose& pose, const Goal& goal) const {
        const PosedProxy& proxy = pose.actors[goal.actor].proxy;
        const SegmentObstacle other(pose.actors[goal.other].proxy, trunkSegment);
        const Overlaps nearest =
            findOverlaps(proxy, trunkSegment, firmHulls(proxy.body()[trunkSegment]), other, scaleOf(goal) / 2);
        if (nearest.count == 0)
            return 0;
        const Overlap& overlap = nearest.found[0];
        const PosedHull hull = proxy.hull(trunkSegment, overlap.hull);
        return pose.push({hull.link, overlap.obstacleLink}, hull.outermost(-overlap.normal), -overlap.normal,
                         tuning::trunkPress * scaleOf(goal) - overlap.depth - goal.slack, tuning::leaningTrunk,
                         scaleOf(goal), goal.share);
    }

    std::span<Actor* const> actors_;
    const Goals& goals_;
};

} // namespace

std::unique_ptr<Term> goalTerm(std::span<Actor* const> actors, const Goals& goals) {
    return std::make_unique<GoalTerm>(actors, goals);
}

} // namespace understudy
