#pragma once

#include "core/collision/obstacle.h"
#include "core/solve/robust_loss.h"

namespace understudy {

/// One actor at some solved frames.
struct PosedActor {
    WidePose performerWorld;
    WidePose copiedWorld;
    PosedProxy performer;
    PosedProxy proxy; ///< The character's, as the solve has moved it.
};

/// The two links between which a residual is measured. Either may be noLink, which is the world.
struct LinkPair {
    LinkIndex link;
    LinkIndex other = noLink;
};

/// All the actors at a solved frame in each lane, and the least-squares step that is being set up for them. Each
/// function adds one residual to the step and returns its cost. A lane that is to have none gives it no penalty.
struct FramePose {
    Bundle samples;
    std::span<const WideDofs> corrections; ///< For each link.
    Linkage linkage;
    std::vector<PosedActor> actors;
    LeastSquares problem;

    /// Asks that a point move by `miss`.
    WideFloat pull(LinkPair links, const WideVec3& pointWorld, const WideVec3& miss, const Penalty& penalty) {
        pullAlong(links, pointWorld, {0, 1, 0}, miss.y, penalty);
        return pullLevel(links, pointWorld, miss, penalty);
    }

    /// The same, whatever the point's height.
    WideFloat pullLevel(LinkPair links, const WideVec3& pointWorld, const WideVec3& miss, const Penalty& penalty) {
        pullAlong(links, pointWorld, {1, 0, 0}, miss.x, penalty);
        return pullAlong(links, pointWorld, {0, 0, 1}, miss.z, penalty);
    }

    /// Asks that a point move by `miss` along a unit vector.
    WideFloat pullAlong(LinkPair links, const WideVec3& pointWorld, const WideVec3& direction, const WideFloat& miss,
                        const Penalty& penalty) {
        problem.addEquation(linkage.moveRow(links.link, links.other, pointWorld, direction), miss, penalty.weight);
        return penalty.cost;
    }

    /// Asks that it move at least `least` along a unit vector. That is negative while there is room to spare, and the
    /// penalty is then that of no miss.
    WideFloat push(LinkPair links, const WideVec3& pointWorld, const WideVec3& direction, const WideFloat& least,
                   const Penalty& penalty) {
        problem.addBound(linkage.moveRow(links.link, links.other, pointWorld, direction), least, penalty.weight);
        return penalty.cost;
    }

    /// The same for the deepest place of a hull, relative to what it overlaps, in the overlap's lanes.
    WideFloat push(const PosedHull& hull, const Overlap& overlap, const WideVec3& direction, const WideFloat& least,
                   const Penalty& penalty) {
        const WideVec3 point = hull.outermost(-overlap.normal);
        for (WideMask left = overlap.lanes; anyLane(left);) {
            const LinkIndex other = overlap.obstacleLink[firstLane(left)];
            push({hull.link, other}, point, direction, least, penalty.in(left && overlap.obstacleLink == other));
            left = left && overlap.obstacleLink != other;
        }
        return penalty.in(overlap.lanes).cost;
    }

    /// Asks that a hull be no deeper than `allowed` in what it overlaps.
    template <class Loss>
    WideFloat pushOut(const PosedHull& hull, const Overlap& overlap, const WideFloat& allowed, const Loss& loss,
                      float scale, float share = 1) {
        const WideFloat excess = overlap.depth - allowed;
        return push(hull, overlap, overlap.normal, excess, loss(max(excess, 0), scale, share));
    }

    /// Asks that a link rotate by `miss` about a unit vector.
    WideFloat rotateAbout(LinkPair links, const WideVec3& axis, const WideFloat& miss, const Penalty& penalty) {
        problem.addEquation(linkage.turnRow(links.link, links.other, axis), miss, penalty.weight);
        return penalty.cost;
    }

    /// Asks that it rotate by the rotation vector `miss`.
    WideFloat rotate(LinkPair links, const WideVec3& miss, const Penalty& penalty) {
        rotateAbout(links, {1, 0, 0}, miss.x, penalty);
        rotateAbout(links, {0, 1, 0}, miss.y, penalty);
        return rotateAbout(links, {0, 0, 1}, miss.z, penalty);
    }
};

} // namespace understudy
