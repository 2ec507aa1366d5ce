#include "core/solve/robot_residuals.h"

#include "core/solve/articulation.h"
#include "core/solve/robot_tuning.h"

namespace understudy {
namespace {

WideFloat push(FrameLane frame, LinkPair links, const Vec3& point, const Vec3& direction, float least,
               const RobustLoss& loss, float scale, float share) {
    return vectorised([&] {
        return frame.pose.push(links, point, direction, least,
                               loss(std::max(least, 0.0F), scale, share).in(WideMask::only(frame.lane)));
    });
}

} // namespace

RobotResiduals::RobotResiduals(const Character& character, const Rig& rig, std::span<const Link> links, LinkIndex first)
    : robot_(*character.robot), scale_(rig.scale), carriers_(linksOfJoints(character.skeleton, links, first)) {
    const Skeleton& skeleton = character.skeleton;
    for (const Hinge& hinge : robot_.hinges)
        hingeLinks_.push_back(
            carriers_[hinge.joint] == carriers_[skeleton.parent(hinge.joint)] ? noLink : carriers_[hinge.joint]);
    const auto armOfShape = [&](int shape) {
        const int limb = limbOfJoint(skeleton, rig, robot_.shapes[shape].joint);
        return limb != noLimb && !rig.limbs[limb].isLeg ? limb : noLimb;
    };
    for (ShapePair shapes : robot_.pairs) {
        if (armOfShape(shapes[0]) == noLimb)
            std::swap(shapes[0], shapes[1]);
        const CollisionShape& a = robot_.shapes[shapes[0]];
        const CollisionShape& b = robot_.shapes[shapes[1]];
        LinkPair moving{carriers_[a.joint], carriers_[b.joint]};
        // An arm makes way for the rest of its body, and never pushes it.
        if (const int arm = armOfShape(shapes[0]); arm != noLimb && armOfShape(shapes[1]) == noLimb)
            moving.other = carriers_[trunkOfLimb(skeleton, rig, arm)];
        if (moving.link != moving.other)
            pairs_.push_back({shapes, moving, a.convex.radius + b.convex.radius + tuning::robot::watch * scale_});
    }
}

[[gnu::flatten]] void RobotResiduals::place(FrameLane frame, const WidePose& given,
                                            std::vector<PlacedConvex>& shapes) const {
    shapes.clear();
    for (const CollisionShape& shape : robot_.shapes)
        shapes.emplace_back(shape.convex,
                            RigidMotion::of(frame.pose.linkage.motion(carriers_[shape.joint]).lane(frame.lane) *
                                            given[shape.joint].lane(frame.lane)));
}

WideFloat RobotResiduals::separate(FrameLane frame, std::span<const PlacedConvex> shapes, Memory& memory,
                                   const RobustLoss& loss, float share) const {
    const float watch = tuning::robot::watch * scale_;
    thread_local Memory near;
    near.clear();
    auto known = memory.begin();
    WideFloat cost = 0;
    for (int index = 0; index < std::ssize(pairs_); ++index) {
        const Pair& pair = pairs_[index];
        const PlacedConvex& a = shapes[pair.shapes[0]];
        const PlacedConvex& b = shapes[pair.shapes[1]];
        if ((a.centre - b.centre).squaredNorm() > pair.within * pair.within)
            continue;
        while (known != memory.end() && known->first < index)
            ++known;
        const bool isKnown = known != memory.end() && known->first == index;
        const Separation found = separationOf(
            a, b, isKnown ? Vec3(b.motion.turn * known->second) : directionOr(a.centre - b.centre, Vec3::UnitY()),
            watch);
        near.emplace_back(index, b.motion.turn.transpose() * found.normal);
        if (found.gap < watch)
            cost += push(frame, pair.links, found.point, found.normal, -found.gap, loss, scale_, share);
    }
    memory = near;
    return cost;
}

// A flat side needs more than its lowest corner, or it would rock from one corner to another at each step.
WideFloat RobotResiduals::keepAbove(FrameLane frame, std::span<const PlacedConvex> shapes, float floor,
                                    float share) const {
    constexpr float lean = 0.25F;
    const float level = floor + tuning::floorWatch * scale_;
    WideFloat cost = 0;
    for (std::size_t s = 0; s < shapes.size(); ++s) {
        const PlacedConvex& shape = shapes[s];
        const LinkIndex link = carriers_[robot_.shapes[s].joint];
        if (link == noLink || shape.centre.y() - shape.shape->radius > level)
            continue;
        std::array<Vec3, 5> corners;
        std::size_t count = 0;
        for (int side = 0; side < 5 && count < static_cast<std::size_t>(shape.shape->corners.rows()); ++side) {
            const Vec3 toward =
                side == 0 ? Vec3(0, -1, 0) : Vec3(side % 2 == 0 ? lean : -lean, -1, side < 3 ? lean : -lean);
            const Vec3 corner = shape.support(toward) - Vec3(0, shape.shape->padding, 0);
            const auto isNear = [&](const Vec3& other) { return (other - corner).norm() < shape.shape->radius / 4; };
            if (corner.y() > level && side == 0)
                break;
            if (corner.y() > level || std::ranges::any_of(std::span(corners).first(count), isNear))
                continue;
            corners[count++] = corner;
            cost += push(frame, {link}, corner, Vec3::UnitY(), floor - corner.y(), tuning::robot::solidFloor, scale_,
                         share);
        }
    }
    return cost;
}

WideFloat RobotResiduals::couple(FrameLane frame, std::span<const float> angles) const {
    const WideFloat weight = where(WideMask::only(frame.lane), WideFloat(weightFor(tuning::robot::coupling)), 0);
    const auto correction = [&](LinkIndex link) { return frame.pose.corrections[link].x[frame.lane]; };
    WideFloat cost = 0;
    for (const int follower : robot_.followers) {
        const Coupling& coupling = robot_.hinges[follower].coupling.value();
        const LinkIndex own = hingeLinks_[follower];
        const LinkIndex leader = hingeLinks_[coupling.leader];
        if (own == noLink)
            continue;
        const float leaderAngle = angles[coupling.leader] + (leader == noLink ? 0 : correction(leader));
        const float miss = coupling(leaderAngle) - angles[follower] - correction(own);
        JacobianRow row;
        row.size = leader == noLink ? 1 : 2;
        const std::size_t place = own > leader ? 0 : 1;
        row.links[place] = own;
        row.slopes[place] = {1, 0, 0};
        row.links[1 - place] = leader;
        row.slopes[1 - place] = {-coupling.slope(leaderAngle), 0, 0};
        frame.pose.problem.addEquation(row, miss, weight);
        cost += weight * miss * miss;
    }
    return cost;
}

} // namespace understudy
