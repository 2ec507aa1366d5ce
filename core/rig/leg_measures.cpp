#include "core/rig/leg_measures.h"

#include "core/rig/pose_samples.h"

namespace understudy {
namespace {

// Shares of a leg's length.
constexpr float soleDepth = 0.03F; ///< Skin this near to the paw's lowest is its sole.
constexpr float toeHeight = 0.1F;  ///< A branch of the paw that comes no lower is a dewclaw or a spur.

/// The joint above the hip, if it carries no other leg.
JointIndex girdleOf(const Skeleton& skeleton, const Leg& leg, const std::vector<Leg>& legs) {
    const JointIndex above = skeleton.parent(leg.hip());
    const auto isCarried = [&](const Leg& other) { return skeleton.isAncestor(above, other.hip()); };
    return above != noJoint && std::ranges::count_if(legs, isCarried) == 1 ? above : noJoint;
}

JointIndex rootOf(const Skeleton& skeleton, const RigOutline& outline, const LeggedBody& body) {
    std::vector<JointIndex> carried = body.spine;
    for (const std::vector<JointIndex>* chain : {&body.neck, &body.tail})
        carried.insert(carried.end(), chain->begin(), chain->end());
    for (const Leg& leg : body.legs)
        carried.push_back(leg.hip());
    for (const JointIndex joint : outline.body()) {
        const auto isOfPaw = [&](const Leg& leg) { return skeleton.isAncestor(leg.paw(), joint); };
        if (outline.isSkinned() && !outline[joint].skin.empty() && std::ranges::none_of(body.legs, isOfPaw))
            carried.push_back(joint);
    }
    JointIndex root = body.spine.front();
    for (const JointIndex joint : carried)
        if (const JointIndex both = commonAncestor(skeleton, root, joint); both != noJoint)
            root = both;
    return root;
}

} // namespace

Leg measuredLeg(const RigOutline& outline, Leg leg, const Vec3& forward) {
    const Branch& paw = outline[leg.paw()];
    leg.length = 0;
    for (std::size_t i = 1; i < leg.joints.size(); ++i)
        leg.length += (outline[leg.joints[i]].position - outline[leg.joints[i - 1]].position).norm();
    const bool hasSkin = !paw.skin.empty() || !paw.children.empty();
    const float bottom = hasSkin ? paw.bottom : paw.position.y();
    leg.toes = paw.children;
    std::erase_if(leg.toes, [&](JointIndex toe) { return outline[toe].bottom > bottom + toeHeight * leg.length; });

    const Vec3 left = Vec3::UnitY().cross(forward);
    Eigen::AlignedBox2f sole;
    for (const JointIndex joint : outline.below(leg.paw()))
        for (const Vec3& point : outline[joint].skin)
            if (point.y() <= bottom + soleDepth * leg.length)
                sole.extend(Vec2(point.dot(left), point.dot(forward)));
    if (sole.isEmpty())
        sole.extend(Vec2(paw.position.dot(left), paw.position.dot(forward)));
    leg.sole = left * sole.center().x() + forward * sole.center().y() + Vec3(0, bottom, 0);
    leg.soleLength = sole.sizes().y();
    leg.length += (leg.sole - paw.position).norm();
    return leg;
}

std::optional<LeggedBody> measureBody(const Skeleton& skeleton, const RigOutline& outline, LeggedBody body) {
    assert(!body.legs.empty() && body.legs.size() % 2 == 0);
    const auto trunkAt = [&](std::size_t leg) {
        return commonAncestor(skeleton, body.legs[leg].hip(), body.legs[leg + 1].hip());
    };
    if (body.spine.empty())
        body.spine = outline.path(trunkAt(body.legs.size() - 2), trunkAt(0));
    if (body.spine.empty())
        return std::nullopt;
    Vec3 left = Vec3::Zero();
    Vec3 pawsLeft = Vec3::Zero();
    for (const Leg& leg : body.legs) {
        left += outline[leg.hip()].position * sideSign(leg.side);
        pawsLeft += outline[leg.paw()].position * sideSign(leg.side);
    }
    // Paws are seldom level with each other, so they decide only where the hips are at one point.
    body.forward = directionOr((left + pawsLeft / 1000).cross(Vec3::UnitY()), Vec3::UnitZ());
    for (Leg& leg : body.legs) {
        leg = measuredLeg(outline, leg, body.forward);
        leg.girdle = girdleOf(skeleton, leg, body.legs);
    }
    body.floor = std::ranges::min(body.legs, {}, [](const Leg& leg) { return leg.sole.y(); }).sole.y();
    body.root = rootOf(skeleton, outline, body);
    return body;
}

} // namespace understudy
