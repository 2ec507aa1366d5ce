#include "core/rig/hand.h"

#include "core/math/rotation.h"

namespace understudy {
namespace {

// Of an adult, in metres.
constexpr float adultHand = 0.185F; ///< From the wrist to the furthest fingertip.
constexpr float adultFingerRadius = 0.008F;

/// The lengths of a finger's three bones, as shares of the whole.
constexpr std::array<float, jointsPerFinger> boneShares{0.45F, 0.3F, 0.25F};
constexpr float sharpestBend = radians(105);
/// A finger this many radii long closes fully. A stubbier one meets the palm sooner.
constexpr float slenderFinger = 8;
constexpr float leastClosing = 0.65F;

using Triple = std::array<float, jointsPerFinger>;

struct ShapeRow {
    /// The direction of each of the thumb's bones: toward the fingertips, out of the back of the hand, and away from
    /// the little finger.
    std::array<Triple, jointsPerFinger> thumb;
    std::array<Triple, 4> bends; ///< Degrees at each joint, from the index finger to the little one.
    float fan = 0;               ///< Degrees between one finger and the next.
};

constexpr EnumArray<HandShape, ShapeRow> shapeRows{{{
    {{{{0.72F, -0.4F, 0.56F}, {0.86F, -0.4F, 0.32F}, {0.92F, -0.38F, 0.08F}}},
     {{{10, 20, 10}, {14, 26, 12}, {18, 30, 14}, {22, 32, 16}}},
     4},
    {},
    {{{{0.62F, -0.6F, 0.5F}, {0.8F, -0.58F, -0.1F}, {0.42F, -0.2F, -0.88F}}},
     {{{80, 100, 55}, {84, 100, 55}, {86, 100, 55}, {88, 98, 55}}}},
    {{{{0.52F, -0.72F, 0.46F}, {0.66F, -0.75F, 0.05F}, {0.82F, -0.3F, -0.48F}}},
     {{{48, 72, 38}, {56, 76, 40}, {62, 76, 40}, {66, 72, 40}}}},
    {{{{0.62F, -0.62F, 0.46F}, {0.76F, -0.6F, -0.24F}, {0.4F, -0.22F, -0.88F}}},
     {{{4, 3, 2}, {78, 100, 55}, {84, 100, 55}, {88, 98, 55}}}},
}}};

/// For each finger, the skin in reference space of its last joint that has any.
EnumArray<Finger, std::vector<Vec3>> tipSkins(const Character& character, const Hand& hand) {
    EnumArray<Finger, std::vector<Vec3>> skins;
    if (!character.mesh)
        return skins;
    const Skeleton& skeleton = character.skeleton;
    std::vector<JointIndex> owners(skeleton.size(), noJoint); // The finger joint at or above each joint.
    for (const FingerChain& finger : hand.fingers)
        for (const JointIndex joint : finger.joints)
            owners[joint] = joint;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (owners[joint] == noJoint && skeleton.parent(joint) != noJoint)
            owners[joint] = owners[skeleton.parent(joint)];
    const std::vector<Transform> skinning = skinningTransforms(skeleton, character.reference.world);
    std::vector<std::vector<Vec3>> points(skeleton.size());
    for (const MeshPart& part : character.mesh->parts)
        for (std::size_t i = 0; i < part.weights.size(); ++i)
            if (const JointIndex owner = owners[part.weights[i].joints[0]]; owner != noJoint)
                points[owner].push_back(skinPoint(part.positions[i], part.weights[i], skinning));
    for (const Finger finger : allOf<Finger>())
        for (const JointIndex joint : hand.fingers[finger].joints)
            if (points[joint].size() > 3)
                skins[finger] = std::move(points[joint]);
    return skins;
}

/// The length of a last bone that has no skin: to its end joint or End Site, unless that was plainly made up.
float lastBoneLength(const Character& character, const Hand& hand, const FingerChain& finger) {
    const WorldPose& pose = character.reference.world;
    const JointIndex last = finger.joints.back();
    const std::size_t count = finger.joints.size();
    float remaining = 0;
    for (int segment = finger.segments.back(); segment < jointsPerFinger; ++segment)
        remaining += boneShares[segment];
    const float before =
        (pose.position(last) - pose.position(count > 1 ? finger.joints[count - 2] : hand.wrist)).norm();
    const float likely = before * (count > 1 ? remaining / boneShares[finger.segments[count - 2]] : 0.9F);
    float stated = character.skeleton[last].endSite.value_or(Vec3::Zero()).norm();
    for (const JointIndex child : character.skeleton.children(last))
        stated = (pose.position(child) - pose.position(last)).norm();
    return stated > 0.5F * likely && stated < 1.6F * likely ? stated : likely;
}

/// Sets a finger's tip from its skin, or else from its bones. Returns the end of the tip, in reference space.
Vec3 measureTip(const Character& character, const Hand& hand, const Vec3& along, const std::vector<Vec3>& skin,
                FingerChain& finger) {
    const WorldPose& pose = character.reference.world;
    Vec3 end = pose.position(finger.joints.back()) + along * lastBoneLength(character, hand, finger);
    finger.radius = adultFingerRadius / adultHand * (end - pose.position(hand.wrist)).norm();
    if (!skin.empty()) {
        const Quat toFinger = rotationBetween(along, Vec3::UnitX() * (along.x() < 0 ? -1.0F : 1.0F));
        const auto reach = [&](const Vec3& point) { return point.dot(along); };
        const float furthest = reach(std::ranges::max(skin, {}, reach));
        const float middle = (furthest + reach(std::ranges::min(skin, {}, reach))) / 2;
        Eigen::AlignedBox3f box;
        for (const Vec3& point : skin)
            if (reach(point) >= middle)
                box.extend(toFinger * point);
        finger.radius = std::max(box.sizes().tail<2>().minCoeff() / 2, finger.radius / 2);
        end = across(toFinger.conjugate() * Vec3(box.center()), along) + along * furthest;
    }
    finger.tipLocal = pose[finger.joints.back()].inverse() * Vec3(end - along * finger.radius);
    finger.length = (end - pose.position(finger.joints.front())).norm();
    return end;
}

/// The turn from the T-pose of one bone of a rig, which stands for a human finger's bones `first` up to `end`.
Quat boneTurn(const ShapeRow& row, Side side, Finger finger, int first, int end, float closing) {
    Vec3 chord = Vec3::Zero();
    float angle = 0;
    float sum = 0;
    float shares = 0;
    for (int segment = 0; segment < end; ++segment) {
        const float share = segment < first ? 0 : boneShares[segment];
        const auto [out, up, forward] = row.thumb[segment];
        chord += Vec3(out * sideSign(side), up, forward) * share;
        angle += finger == Finger::Thumb ? 0 : radians(row.bends[static_cast<int>(finger) - 1][segment]);
        sum += angle * share;
        shares += share;
    }
    const float fanned =
        radians(row.fan) * static_cast<float>(static_cast<int>(finger) - static_cast<int>(Finger::Middle));
    return finger == Finger::Thumb ? rotationBetween(straightDirection(side, finger), chord)
                                   : rotationAbout(Vec3::UnitY(), sideSign(side) * fanned) *
                                         rotationAbout(curlAxis(side, finger), closing * sum / shares);
}

} // namespace

Hand handOf(const Character& character, Side side) {
    Hand hand{side, character.roles[onSide(Role::LeftHand, side)]};
    if (hand.wrist == noJoint)
        return hand;
    for (const Finger finger : allOf<Finger>())
        for (int segment = 0; segment < jointsPerFinger; ++segment) {
            FingerChain& chain = hand.fingers[finger];
            const JointIndex joint = character.roles[fingerRole(side, finger, segment)];
            if (joint != noJoint && (chain.empty() || character.skeleton.isAncestor(chain.joints.back(), joint))) {
                chain.joints.push_back(joint);
                chain.segments.push_back(segment);
            }
        }
    const EnumArray<Finger, std::vector<Vec3>> skins = tipSkins(character, hand);
    for (const Finger finger : allOf<Finger>())
        if (FingerChain& chain = hand.fingers[finger]; !chain.empty()) {
            const Vec3 end = measureTip(character, hand, straightDirection(side, finger), skins[finger], chain);
            hand.scale =
                std::max(hand.scale, (end - character.reference.world.position(hand.wrist)).norm() / adultHand);
        }
    return hand;
}

Vec3 straightDirection(Side side, Finger finger) {
    return restFingerLine(side, finger).normalized();
}

Vec3 curlAxis(Side side, Finger finger) {
    const Vec3 inward = finger == Finger::Thumb ? Vec3(0.4F * sideSign(side), -0.3F, -0.85F) : Vec3(0, -1, 0);
    return straightDirection(side, finger).cross(inward).normalized();
}

float bendOf(const Character& character, Side side, Finger finger, JointIndex joint, const Quat& local) {
    return twistAngle(character.reference.local[joint].rotation.conjugate() * local,
                      character.reference.world.rotation(joint).conjugate() * curlAxis(side, finger));
}

LocalPose shapedHand(const Character& character, const Hand& hand, HandShape shape) {
    LocalPose pose = character.reference.local;
    if (shape == HandShape::Flat)
        return pose;
    for (const Finger finger : allOf<Finger>()) {
        const FingerChain& chain = hand.fingers[finger];
        const float slenderness = chain.length / std::max(slenderFinger * chain.radius, 1e-9F);
        Quat above = Quat::Identity();
        for (std::size_t i = 0; i < chain.joints.size(); ++i) {
            const int end = i + 1 < chain.joints.size() ? chain.segments[i + 1] : jointsPerFinger;
            Quat bend = above.conjugate() * boneTurn(shapeRows[shape], hand.side, finger, chain.segments[i], end,
                                                     std::clamp(slenderness, leastClosing, 1.0F));
            bend = scaledRotation(bend, sharpestBend / std::max(angleBetween(bend, Quat::Identity()), sharpestBend));
            above *= bend;
            const Quat& axes = character.reference.world.rotation(chain.joints[i]);
            Quat& rotation = pose[chain.joints[i]].rotation;
            rotation = (rotation * axes.conjugate() * bend * axes).normalized();
        }
    }
    return pose;
}

void blendFingers(const Hand& hand, LocalPoseView goal, float share, LocalPoseRef pose) {
    for (const FingerChain& finger : hand.fingers)
        for (const JointIndex joint : finger.joints)
            pose[joint].rotation = interpolate(pose[joint].rotation, goal[joint].rotation, share);
}

} // namespace understudy
