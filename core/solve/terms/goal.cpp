#include "core/solve/goals.h"

namespace understudy {
namespace {

/// Goals with the same key move the same links, and so can share the lanes of one residual.
auto keyOf(const Goal& goal) {
    return std::tuple(goal.actor, goal.limb, goal.kind, goal.other, goal.onto, goal.joint, goal.mutual, goal.leans);
}

/// One goal in each of some lanes, all with the same key.
struct WideGoal {
    const Goal* any = nullptr;
    std::array<const Goal*, laneCount> goals{}; ///< The other lanes have `any`.
    WideMask lanes = false;

    template <class Member>
    auto read(Member Goal::*member) const {
        return everyLane.gather([&](int lane) -> const Member& { return goals[lane]->*member; });
    }
};

class GoalTerm : public Term {
public:
    GoalTerm(std::span<Actor* const> actors, Goals& goals) : actors_(actors), goals_(goals) {}

    void plan() override {
        parallelFor(goals_.size(), 1024, [&](std::size_t begin, std::size_t end) {
            for (std::vector<Goal>& goals : std::span(goals_).subspan(begin, end - begin))
                std::ranges::sort(goals, {}, keyOf);
        });
    }

    WideFloat evaluate(FramePose& pose) const override {
        return vectorised([&] {
            WideFloat cost = 0;
            forEachGoal(pose.samples, [&](const WideGoal& goal) {
                cost += goal.any->kind == Goal::Kind::TrunkToTrunk ? addTrunks(pose, goal) : addLimb(pose, goal);
            });
            return cost;
        });
    }

    void addMisses(const FramePose& pose, std::span<LimbMisses> misses) const override {
        vectorised([&] {
            forEachGoal(pose.samples, [&](const WideGoal& goal) {
                if (goal.any->kind == Goal::Kind::Rest || goal.any->kind == Goal::Kind::TrunkToTrunk)
                    return;
                WideVec3& miss = misses[goal.any->actor][goal.any->limb];
                miss = where(goal.lanes && goal.read(&Goal::share) > 0.9F && goal.read(&Goal::weight) > 0.5F,
                             locate(pose, goal).miss, miss);
            });
        });
    }

private:
    struct Located {
        LinkIndex link;
        LinkIndex onto;
        WideVec3 point;
        WideVec3 miss;
    };

    /// Merges the samples' lists, which are in the order of their keys.
    template <class Visit>
    void forEachGoal(const Bundle& samples, Visit visit) const {
        std::array<std::span<const Goal>, laneCount> left;
        for (int lane = 0; lane < laneCount; ++lane)
            left[lane] = goals_[samples[lane]];
        while (true) {
            WideGoal next;
            for (const std::span<const Goal> own : left)
                if (!own.empty() && (next.any == nullptr || keyOf(own[0]) < keyOf(*next.any)))
                    next.any = own.data();
            if (next.any == nullptr)
                return;
            std::array<bool, laneCount> has{};
            for (int lane = 0; lane < laneCount; ++lane) {
                has[lane] = !left[lane].empty() && keyOf(left[lane][0]) == keyOf(*next.any);
                next.goals[lane] = has[lane] ? left[lane].data() : next.any;
                left[lane] = left[lane].subspan(has[lane] ? 1 : 0);
            }
            next.lanes = everyLane.read(has);
            visit(next);
        }
    }

    static Located locate(const FramePose& pose, const WideGoal& goals) {
        const Goal& goal = *goals.any;
        const LinkIndex link = pose.actors[goal.actor].proxy.link(goal.joint);
        const LinkIndex onto = goal.onto == noJoint ? noLink : pose.actors[goal.other].proxy.link(goal.onto);
        const WideVec3 point = pose.linkage.motion(link) * goals.read(&Goal::point);
        return {link, onto, point, pose.linkage.motion(onto) * goals.read(&Goal::place) - point};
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

    WideFloat addLimb(FramePose& pose, const WideGoal& goals) const {
        const Goal& goal = *goals.any;
        const auto [link, onto, point, miss] = locate(pose, goals);
        const LinkIndex base = goal.leans ? pose.linkage.commonAncestor(link, onto)
                                          : actors_[goal.actor]->baseOf(static_cast<int>(goal.limb));
        const LinkPair links{link, goal.mutual ? onto : base};
        const WideFloat weight = where(goals.lanes, goals.read(&Goal::weight), 0);
        const WideFloat cost = pose.pull(
            links, point, miss, lossOf(goal.kind)(miss.norm(), scaleOf(goal), goals.read(&Goal::share)) * weight);
        const WideFloat share = goals.read(&Goal::rotationShare);
        if (!anyLane(share > 0))
            return cost;
        const WideQuat wanted = pose.linkage.turn(onto) * fromRotationVector(goals.read(&Goal::rotation));
        const WideVec3 angle = rotationVector(wanted * pose.linkage.turn(link).conjugate());
        const RobustLoss& loss = goal.kind == Goal::Kind::Hold    ? tuning::holdAngle
                                 : goal.kind == Goal::Kind::Clasp ? tuning::claspAngle
                                                                  : tuning::touchAngle;
        return cost + pose.rotate(links, angle, loss(angle.norm(), 1, share).in(share > 0) * weight);
    }

    /// Trunks of unlike heights cannot meet place for place, so they meet wherever they are nearest.
    WideFloat addTrunks(FramePose& pose, const WideGoal& goals) const {
        const PosedProxy& proxy = pose.actors[goals.any->actor].proxy;
        const SegmentObstacle other(pose.actors[goals.any->other].proxy, trunkSegment);
        const float scale = scaleOf(*goals.any);
        WideFloat cost = 0;
        for (const Overlap& overlap : findOverlaps(
                 proxy, trunkSegment, other, {firmHulls(proxy.body()[trunkSegment]), scale / 2, 1, goals.lanes})) {
            const WideFloat gap = tuning::trunkPress * scale - overlap.depth - goals.read(&Goal::slack);
            cost += pose.push(proxy.hull(trunkSegment, overlap.hull), overlap, -overlap.normal, gap,
                              tuning::leaningTrunk(max(gap, 0), scale, goals.read(&Goal::share)));
        }
        return cost;
    }

    std::span<Actor* const> actors_;
    Goals& goals_;
};

} // namespace

std::unique_ptr<Term> goalTerm(std::span<Actor* const> actors, Goals& goals) {
    return std::make_unique<GoalTerm>(actors, goals);
}

} // namespace understudy
