#pragma once

#include "core/anim/wide_pose.h"
#include "core/ik/least_squares.h"

namespace understudy {

using LinkIndex = int;
inline constexpr LinkIndex noLink = -1;

enum class Freedom : std::uint8_t {
    Slide, ///< Moves along its three axes.
    Ball,  ///< Turns by a rotation vector along its three axes.
    Swing, ///< The same along its first two.
    Hinge  ///< Turns about its first.
};

/// The two bones that meet at an elbow or a knee, whose angle has limits of its own.
struct Bend {
    JointIndex above = noJoint;
    JointIndex below = noJoint;
    float most = radians(150); ///< From straight. One that is bent further, or backward, may stay so.
};

/// The ends of a robot's hinge, which bound its whole angle and not only its correction.
struct Stops {
    Quat middleLocal; ///< The joint's rotation half-way between them.
    float reach;      ///< Radians from there to either.
};

/// A joint that may be changed from a given pose. Its correction is the total change, which the limits bound.
struct Link {
    std::vector<JointIndex> joints; ///< The first, and any beside it that turn alike.
    LinkIndex parent = noLink;
    Freedom freedom = Freedom::Ball;
    /// The joint that carries the axes, or noJoint for the world. Corrections are averaged over time, so it is one in
    /// which they change slowly.
    JointIndex space = noJoint;
    Mat3 axesLocal = Mat3::Identity();
    Dofs stiffness = Dofs::Zero(); ///< The weight of staying at the given pose, for each degree of freedom.
    float least = -pi;             ///< Radians, for a hinge.
    float most = pi;               ///< Radians or metres, about the hinge or in any direction.
    std::optional<Bend> bend;
    std::optional<Stops> stops; ///< The link's space is then its joint's parent.
};

/// Makes the corrections, one for each link, part of `local`, whose world poses are `world`.
void applyCorrections(const Skeleton& skeleton, std::span<const Link> links, std::span<const WideDofs> corrections,
                      const WidePose& world, const LanePoses& local);

/// The links of any number of skeletons, at given poses and moved from there by corrections. Each lane has its own.
class Linkage {
public:
    /// Adds a skeleton's links, parents first, which outlive this. Returns the index of its first.
    LinkIndex add(std::span<const Link> links);
    /// Takes the given pose of the links that were added at `first`.
    void place(LinkIndex first, std::size_t count, const WidePose& world);
    /// Gives a placed hinge other limits than its link's.
    void limit(LinkIndex hinge, const WideFloat& least, const WideFloat& most) {
        links_[hinge].least = least;
        links_[hinge].most = most;
    }
    void move(std::span<const WideDofs> corrections);

    int size() const { return static_cast<int>(links_.size()); }
    const Link& link(LinkIndex index) const { return *links_[index].link; }
    std::span<const int> dofCounts() const { return dofCounts_; }
    /// What takes a point of the given pose, riding on `link`, to where the corrections put it.
    const WideTransform& motion(LinkIndex link) const { return link == noLink ? still_ : links_[link].motion; }
    const WideQuat& turn(LinkIndex link) const { return motion(link).rotation; }
    LinkIndex commonAncestor(LinkIndex a, LinkIndex b) const;

    /// How a point that rides on `link` moves along a unit vector, relative to `other`, which may be noLink.
    /// Throws std::length_error if more than JacobianRow::maxLinks lie between them.
    JacobianRow moveRow(LinkIndex link, LinkIndex other, const WideVec3& pointWorld, const WideVec3& direction) const;
    /// How `link` turns about a unit vector, relative to `other`.
    JacobianRow turnRow(LinkIndex link, LinkIndex other, const WideVec3& axis) const;

    /// Asks that each link stay at the given pose, and `inertia` times as firmly where it is; and bounds it.
    /// Returns the cost of the corrections, without the inertia.
    WideFloat addPriors(LeastSquares& problem, std::span<const WideDofs> corrections, float inertia) const;
    /// In the `lanes`, adds as much of a step as a linear model can be trusted for, and holds the sum to the limits.
    void advance(std::span<WideDofs> corrections, std::span<const WideDofs> step, const WideMask& lanes = true) const;

private:
    struct PosedLink {
        const Link* link;
        LinkIndex parent;
        // In the given pose.
        WideVec3 givenPivot;
        WideMat3 givenAxes; ///< One for each degree of freedom; the others are not set.
        WideFloat least;
        WideFloat most;
        // As moved.
        WideTransform motion;
        WideVec3 pivot;
        WideMat3 axes;
    };

    void move(LinkIndex index, const WideDofs& correction);
    template <class Leverage>
    void fillRow(JacobianRow& row, LinkIndex link, LinkIndex other, Leverage leverage) const;

    std::vector<PosedLink> links_;
    std::vector<int> dofCounts_;
    WideTransform still_ = Transform();
};

} // namespace understudy
