#include "core/ik/linkage.h"

#include "core/ik/bend.h"

#include <cassert>
#include <stdexcept>

namespace understudy {
namespace {

constexpr float largestTurn = 0.5F;   ///< Radians in one step, within which a Jacobian holds.
constexpr float limitWeight = 3e4F;   ///< A limit gives by a third of a degree before the rest of the body takes over.
constexpr float limitWatch = 0.6F;    ///< Radians or metres from a limit at which a step could break it.
constexpr float straightStop = 0.05F; ///< Radians. An elbow or knee is not straightened past this, so it never locks.

int dofCount(Freedom freedom) {
    return freedom == Freedom::Hinge ? 1 : freedom == Freedom::Swing ? 2 : 3;
}

/// The upper and the lower.
std::pair<WideVec3, WideVec3> bonesOf(const Link& link, const Bend& bend, const WidePose& world) {
    const WideVec3& middle = world.position(link.joints[0]);
    return {middle - world.position(bend.above), world.position(bend.below) - middle};
}

/// Sets one axis for each degree of freedom.
void findAxesWorld(const Link& link, const WidePose& world, WideMat3& axes) {
    if (link.space == noJoint) {
        axes = link.axesLocal;
    } else if (link.freedom != Freedom::Hinge) {
        axes = world.rotation(link.space).toRotationMatrix();
        if (link.axesLocal != Mat3::Identity())
            axes = axes * WideMat3(link.axesLocal);
    } else {
        axes.x = world.rotation(link.space) * WideVec3(link.axesLocal.col(0));
        if (link.bend) {
            const auto [upper, lower] = bonesOf(link, *link.bend, world);
            axes.x = bendAxis(upper, lower, axes.x);
        }
    }
}

WideVec3 changeAlong(const WideMat3& axes, int count, const WideDofs& correction) {
    WideVec3 change = axes.x * correction.x;
    if (count > 1)
        change += axes.y * correction.y;
    if (count > 2)
        change += axes.z * correction.z;
    return change;
}

void applyCorrection(const Skeleton& skeleton, const Link& link, const WideDofs& correction, const WidePose& world,
                     const LanePoses& local) {
    const WideMask changes = correction.squaredNorm() > 0;
    if (!anyLane(changes))
        return;
    WideMat3 axes;
    findAxesWorld(link, world, axes);
    const WideVec3 changeWorld = changeAlong(axes, dofCount(link.freedom), correction);
    for (const JointIndex joint : link.joints) {
        const JointIndex parent = skeleton.parent(joint);
        const WideVec3 change = parent == noJoint ? changeWorld : world.rotation(parent).conjugate() * changeWorld;
        if (link.freedom == Freedom::Slide) {
            local.setTranslation(joint, local.translation(joint) + change);
        } else {
            const WideQuat before = local.rotation(joint);
            local.setRotation(joint, where(changes, (fromRotationVector(change) * before).normalized(), before));
        }
    }
}

} // namespace

void applyCorrections(const Skeleton& skeleton, std::span<const Link> links, std::span<const WideDofs> corrections,
                      const WidePose& world, const LanePoses& local) {
    assert(links.size() == corrections.size());
    vectorised([&] {
        for (std::size_t i = 0; i < links.size(); ++i)
            applyCorrection(skeleton, links[i], corrections[i], world, local);
    });
}

LinkIndex Linkage::add(std::span<const Link> links) {
    const LinkIndex first = size();
    for (const Link& link : links) {
        assert(first + link.parent < size());
        links_.push_back({&link, link.parent == noLink ? noLink : first + link.parent});
        dofCounts_.push_back(dofCount(link.freedom));
    }
    return first;
}

void Linkage::place(LinkIndex first, std::size_t count, const WidePose& world) {
    vectorised([&] {
        for (PosedLink& posed : std::span(links_).subspan(first, count)) {
            const Link& link = *posed.link;
            posed.givenPivot = world.position(link.joints[0]);
            findAxesWorld(link, world, posed.givenAxes);
            posed.least = link.least;
            posed.most = link.most;
            if (link.bend) {
                const auto [upper, lower] = bonesOf(link, *link.bend, world);
                const WideFloat bend = bendAngle(upper, lower, posed.givenAxes.x);
                posed.least = clamp(straightStop - bend, link.least, 0);
                posed.most = clamp(link.bend->most - bend, 0, link.most);
            }
            if (link.stops) {
                const WideQuat middle = world.rotation(link.space) * WideQuat(link.stops->middleLocal);
                const WideFloat angle =
                    twistAngle(world.rotation(link.joints[0]) * middle.conjugate(), posed.givenAxes.x);
                posed.least = clamp(-link.stops->reach - angle, link.least, link.most);
                posed.most = clamp(link.stops->reach - angle, link.least, link.most);
            }
        }
    });
}

void Linkage::move(LinkIndex index, const WideDofs& correction) {
    PosedLink& posed = links_[index];
    const int count = dofCounts_[index];
    const bool slides = posed.link->freedom == Freedom::Slide;
    const WideTransform& above = motion(posed.parent);
    const WideMat3 turnAbove = above.rotation.toRotationMatrix();
    const WideVec3 change = changeAlong(posed.givenAxes, count, correction);
    posed.pivot = turnAbove * posed.givenPivot + above.translation;
    if (slides) {
        posed.motion = {above.rotation, turnAbove * change + above.translation};
    } else {
        const WideQuat turned = above.rotation * fromRotationVector(change);
        posed.motion = {turned, posed.pivot - turned * posed.givenPivot};
    }
    const auto moved = [&](const WideVec3& axis) {
        if (slides || count == 1)
            return turnAbove * axis;
        // exp(v + d) = exp(L d) exp(v), where L = I + [v]/2 + [v]^2/6 + ... is the left Jacobian of rotations.
        const WideVec3 once = change.cross(axis);
        return turnAbove * (axis + once * 0.5F + change.cross(once) * (1.0F / 6));
    };
    posed.axes.x = moved(posed.givenAxes.x);
    if (count > 1)
        posed.axes.y = moved(posed.givenAxes.y);
    if (count > 2)
        posed.axes.z = moved(posed.givenAxes.z);
}

void Linkage::move(std::span<const WideDofs> corrections) {
    vectorised([&] {
        for (LinkIndex link = 0; link < size(); ++link)
            move(link, corrections[link]);
    });
}

LinkIndex Linkage::commonAncestor(LinkIndex a, LinkIndex b) const {
    while (a != b) {
        LinkIndex& later = a > b ? a : b;
        later = links_[later].parent;
    }
    return a;
}

/// A degree of freedom's slope is its axis times the link's `leverage`. The links above both move both alike, and so
/// are left out.
template <class Leverage>
void Linkage::fillRow(JacobianRow& row, LinkIndex link, LinkIndex other, Leverage leverage) const {
    while (link != other) {
        if (row.size == JacobianRow::maxLinks) [[unlikely]]
            throw std::length_error("a chain has too many joints to be solved");
        const bool ours = link > other;
        const LinkIndex later = std::max(link, other);
        const PosedLink& posed = links_[later];
        const WideVec3 own = leverage(posed, posed.link->freedom == Freedom::Slide);
        const WideVec3 lever = ours ? own : -own;
        row.links[row.size] = later;
        row.slopes[row.size++] = {posed.axes.x.dot(lever), dofCounts_[later] > 1 ? posed.axes.y.dot(lever) : 0,
                                  dofCounts_[later] > 2 ? posed.axes.z.dot(lever) : 0};
        (ours ? link : other) = posed.parent;
    }
}

JacobianRow Linkage::moveRow(LinkIndex link, LinkIndex other, const WideVec3& pointWorld,
                             const WideVec3& direction) const {
    JacobianRow row;
    vectorised([&] {
        // A turn about axis a moves the point by a x lever, and (a x lever) . n = a . (lever x n).
        fillRow(row, link, other, [&](const PosedLink& posed, bool slides) {
            return slides ? direction : (pointWorld - posed.pivot).cross(direction);
        });
    });
    return row;
}

JacobianRow Linkage::turnRow(LinkIndex link, LinkIndex other, const WideVec3& axis) const {
    JacobianRow row;
    vectorised([&] {
        fillRow(row, link, other, [&](const PosedLink&, bool slides) { return slides ? WideVec3::zero() : axis; });
    });
    return row;
}

WideFloat Linkage::addPriors(LeastSquares& problem, std::span<const WideDofs> corrections, float inertia) const {
    return vectorised([&] {
        JacobianRow row;
        row.size = 1;
        WideFloat cost = 0;
        for (LinkIndex i = 0; i < size(); ++i) {
            const PosedLink& posed = links_[i];
            const WideDofs& now = corrections[i];
            problem.addPrior(i, now * (-1 / (1 + inertia)), posed.link->stiffness * (1 + inertia));
            cost += inAllLanes(posed.link->stiffness).dot(now.cwiseProduct(now));
            const auto bound = [&](const WideDofs& inward, const WideFloat& excess, const WideMask& lanes) {
                const WideMask watched = lanes && excess > -limitWatch;
                if (!anyLane(watched))
                    return;
                row.links[0] = i;
                row.slopes[0] = inward;
                cost += limitWeight * max(excess, 0) * max(excess, 0);
                problem.addBound(row, excess, where(watched, WideFloat(limitWeight), 0));
            };
            if (dofCounts_[i] == 1) {
                bound({1, 0, 0}, posed.least - now.x, true);
                bound({-1, 0, 0}, now.x - posed.most, true);
            } else {
                const WideFloat change = now.norm();
                bound(now / -max(change, 1e-20F), change - posed.most, change > posed.most * 0.5F);
            }
        }
        return cost;
    });
}

void Linkage::advance(std::span<WideDofs> corrections, std::span<const WideDofs> step, const WideMask& lanes) const {
    vectorised([&] {
        for (LinkIndex i = 0; i < size(); ++i) {
            const PosedLink& posed = links_[i];
            const WideFloat length = step[i].norm();
            const bool slides = posed.link->freedom == Freedom::Slide;
            WideDofs next = corrections[i] + (slides ? step[i] : step[i] * (largestTurn / max(length, largestTurn)));
            if (dofCounts_[i] == 1)
                next.x = clamp(next.x, posed.least, posed.most);
            else
                next = next * (posed.most / max(next.norm(), posed.most));
            corrections[i] = where(lanes && length <= std::numeric_limits<float>::max(), next, corrections[i]);
        }
    });
}

} // namespace understudy
