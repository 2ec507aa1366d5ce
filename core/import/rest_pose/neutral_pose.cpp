#include "core/import/rest_pose/neutral_pose.h"

#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

#include <utility>

namespace understudy {
namespace {

/// Takes a T-pose's axes to those of the trunk in `pose`.
Quat trunkFrame(const WorldPose& pose, const RoleMap& roles) {
    return rotationAligning(Vec3::UnitX(), Vec3::UnitY(), rightToLeft(pose, roles, Role::LeftUpperLeg),
                            trunkLine(pose, roles));
}

/// True when a bone of each side, seen from the trunk as a left one, is accepted, and the two mirror each other
/// to the angle `within`. A bone that the rig lacks passes.
template <class Direction, class Accept>
bool sidesPass(const WorldPose& pose, const RoleMap& roles, Direction direction, Accept accept,
               float within = radians(20)) {
    const std::optional<Vec3> left = direction(Side::Left);
    const std::optional<Vec3> right = direction(Side::Right);
    if (!left || !right)
        return true;
    const Quat toTrunk = trunkFrame(pose, roles).conjugate();
    const Vec3 a = toTrunk * *left;
    const Vec3 b = mirroredInX(toTrunk * *right);
    return accept(a) && accept(b) && angleBetween(a, b) < within;
}

template <class Accept>
bool bonesPass(const WorldPose& pose, const RoleMap& roles, Role from, Role to, Accept accept,
               float within = radians(20)) {
    const auto direction = [&](Side side) { return boneDirection(pose, roles, onSide(from, side), onSide(to, side)); };
    return sidesPass(pose, roles, direction, accept, within);
}

bool standsLikeAHuman(const Skeleton& skeleton, const WorldPose& pose, const RoleMap& roles) {
    const Vec3 left = rightToLeft(pose, roles, Role::LeftUpperLeg);
    const Vec3 up = directionOr(trunkLine(pose, roles), Vec3::Zero());
    const auto hangs = [](const Vec3& bone) { return bone.y() < -0.85F; };
    const auto foot = [&](Side side) { return footDirection(skeleton, pose, roles, side); };
    const bool headOnTop = boneDirection(pose, roles, Role::Hips, Role::Head).value_or(up).dot(up) > 0.9F;
    return left.squaredNorm() > 0 && std::abs(left.dot(up)) < 0.15F && headOnTop &&
           bonesPass(pose, roles, Role::LeftUpperLeg, Role::LeftLowerLeg, hangs) &&
           bonesPass(pose, roles, Role::LeftLowerLeg, Role::LeftFoot, hangs) &&
           sidesPass(pose, roles, foot, [](const Vec3& bone) { return bone.z() > -0.1F && bone.y() < 0.3F; });
}

/// Anywhere from a T to hanging down, when `leastSpread` is about 0.
bool holdsArmsLikeAHuman(const WorldPose& pose, const RoleMap& roles, float leastSpread) {
    const auto natural = [&](const Vec3& bone) {
        return bone.x() > leastSpread && bone.y() < 0.5F && bone.z() > -0.6F;
    };
    return rightToLeft(pose, roles, Role::LeftUpperArm).dot(rightToLeft(pose, roles, Role::LeftUpperLeg)) > 0.95F &&
           bonesPass(pose, roles, Role::LeftUpperArm, Role::LeftLowerArm, natural) &&
           bonesPass(pose, roles, Role::LeftLowerArm, Role::LeftHand, natural);
}

/// The rest pose, but for bones whose OFFSET the motion replaces with something else altogether.
LocalPose restWithTrueBones(const PoseEvidence& evidence, JointIndex root) {
    LocalPose pose = restPose(evidence.skeleton);
    if (evidence.mesh || evidence.samples.empty())
        return pose;
    for (JointIndex joint = root + 1; joint < evidence.skeleton.size(); ++joint) {
        Vec3 mean = Vec3::Zero();
        for (const PoseSample& sample : evidence.samples)
            mean += evidence.clip.frame(sample.frame)[joint].translation / evidence.samples.size();
        if (evidence.skeleton.parent(joint) != noJoint && (mean - pose[joint].translation).norm() > 0.2F * mean.norm())
            pose[joint].translation = mean;
    }
    return pose;
}

/// Turns the body to stand along Y and face +Z. A pose that stands along any axis keeps its natural lean.
Quat uprightTurn(const WorldPose& pose, const RoleMap& roles) {
    const Vec3 up = snappedToAxis(directionOr(bodyLine(pose, roles), Vec3::UnitY()), Quat::Identity(), radians(15));
    const Vec3 left = directionOr(across(rightToLeft(pose, roles, Role::LeftUpperLeg), up), Vec3::UnitX());
    return rotationAligning(up, snappedToAxis(left, Quat::Identity(), radians(1)), Vec3::UnitY(), Vec3::UnitX());
}

/// `bones` with the rotations of `from`, stood upright at `root`. The joints above it stay at rest.
Posing stoodUpright(const PoseEvidence& evidence, LocalPose bones, LocalPoseView from, JointIndex root) {
    for (JointIndex joint = root + 1; joint < evidence.skeleton.size(); ++joint)
        if (evidence.skeleton.isAncestor(root, joint))
            bones[joint].rotation = from[joint].rotation;
    Posing pose(evidence.skeleton, std::move(bones));
    pose.setRotation(root, worldTransform(evidence.skeleton, from, root).rotation);
    pose.turn(root, uprightTurn(pose.world(), evidence.roles));
    return pose;
}

/// The samples in which the trunk and thighs are near vertical, or else the fifth in which they are nearest.
/// Keeping only the very best would favour whatever lean cancels the spine's own curve.
std::vector<const PoseSample*> mostUprightSamples(const PoseEvidence& evidence) {
    const auto uprightness = [&](const PoseSample* sample) {
        float sum = 2 * directionOr(trunkLine(sample->world, evidence.roles), Vec3::Zero()).y();
        for (const Side side : allOf<Side>()) {
            const LimbRoles& leg = limbRoles[legOf(side)];
            sum += boneDirection(sample->world, evidence.roles, leg.lower, leg.upper).value_or(Vec3::Zero()).y() / 2;
        }
        return std::isfinite(sum) ? sum : 0;
    };
    std::vector<const PoseSample*> samples(evidence.samples.size());
    std::ranges::transform(evidence.samples, samples.begin(), [](const PoseSample& sample) { return &sample; });
    std::ranges::stable_sort(samples, std::greater(), uprightness);
    const float standing = 3 * std::cos(radians(18));
    while (samples.size() > (evidence.samples.size() + 4) / 5 && uprightness(samples.back()) < standing)
        samples.pop_back();
    return samples;
}

/// The geometric median, which a gesture now and then does not pull away from the pose that the body returns to.
template <class Rotation>
Quat medianRotation(const std::vector<const PoseSample*>& samples, Rotation rotationIn) {
    std::vector<Eigen::Vector4f> rotations(samples.size());
    std::ranges::transform(samples, rotations.begin(),
                           [&](const PoseSample* sample) -> Eigen::Vector4f { return rotationIn(*sample).coeffs(); });
    Eigen::Vector4f median = rotations.front();
    for (int step = 0; step < 16; ++step) {
        Eigen::Vector4f sum = Eigen::Vector4f::Zero();
        for (Eigen::Vector4f& rotation : rotations) {
            rotation *= median.dot(rotation) < 0 ? -1.0F : 1.0F;
            sum += rotation / (step == 0 ? 1 : (rotation - median).norm() + 1e-4F);
        }
        median = sum.normalized();
    }
    return Quat(median);
}

Posing usualStandingPose(const PoseEvidence& evidence, LocalPose bones, JointIndex root) {
    const RoleMap& roles = evidence.roles;
    const std::vector<const PoseSample*> samples = mostUprightSamples(evidence);
    for (JointIndex joint = root + 1; joint < evidence.skeleton.size(); ++joint)
        if (evidence.skeleton.isAncestor(root, joint))
            bones[joint].rotation = medianRotation(
                samples, [&](const PoseSample& sample) { return evidence.clip.frame(sample.frame)[joint].rotation; });
    Posing pose(evidence.skeleton, std::move(bones));
    pose.setRotation(root, medianRotation(samples, [&](const PoseSample& sample) {
                         const bool stands = angleBetween(trunkLine(sample.world, roles), Vec3::UnitY()) < radians(40);
                         const Quat body = stands ? headingOf(sample.world, roles) : trunkFrame(sample.world, roles);
                         return body.conjugate() * sample.world.rotation(root);
                     }));
    pose.turn(root, headingOf(pose.world(), roles).conjugate());
    return pose;
}

/// The part of the turn from `direction` to Y that leaves a lean of at most `allowedRadians`.
Quat leanBeyond(const Vec3& direction, float allowedRadians) {
    const float lean = std::max(angleBetween(direction, Vec3::UnitY()), allowedRadians);
    return scaledRotation(rotationBetween(direction, Vec3::UnitY()), 1 - allowedRadians / lean);
}

/// A performer's pose is never quite level or square; the rig's own axes are.
void squareUp(const PoseEvidence& evidence, JointIndex root, NeutralPose& neutral) {
    const RoleMap& roles = evidence.roles;
    Posing& pose = neutral.pose;
    const JointIndex head = roles[Role::Head];
    const Quat gaze = pose.world().rotation(head == noJoint ? root : head);
    pose.turn(root, rotationBetween(rightToLeft(pose.world(), roles, Role::LeftUpperLeg), Vec3::UnitX()));
    const JointIndex top = head != noJoint ? head : carrierOf(evidence.skeleton, roles, Role::LeftUpperArm);
    if (neutral.trunk == PoseOrigin::Motion)
        pose.turn(root, leanBeyond(across(trunkLine(pose.world(), roles), Vec3::UnitX()), radians(7)));
    for (const JointIndex joint : evidence.skeleton.chain(root, top)) {
        if (joint == head)
            pose.setRotation(head, gaze);
        if (!neutral.axisAligned || joint == root)
            continue;
        const Vec3 left = snappedToAxis(Vec3::UnitX(), pose.world().rotation(joint), radians(40));
        pose.turn(joint, rotationBetween(left, Vec3::UnitX()));
        if (joint == head && neutral.trunk == PoseOrigin::Motion)
            pose.turn(head, leanBeyond(snappedToAxis(Vec3::UnitY(), pose.world().rotation(head), pi), radians(25)));
    }
}

/// Takes both arms, from their clavicles on, from another pose.
void borrowArms(const PoseEvidence& evidence, const Posing& from, Posing& pose) {
    const Skeleton& skeleton = evidence.skeleton;
    const JointIndex chest = carrierOf(skeleton, evidence.roles, Role::LeftUpperArm);
    LocalPose local = pose.local();
    for (const Side side : allOf<Side>()) {
        const std::vector<JointIndex> chain = skeleton.chain(chest, evidence.roles[onSide(Role::LeftUpperArm, side)]);
        for (JointIndex joint = 0; chain.size() > 1 && joint < skeleton.size(); ++joint)
            if (skeleton.isAncestor(chain[1], joint))
                local[joint] = from.local()[joint];
    }
    pose = Posing(skeleton, std::move(local));
}

bool hasAlignedAxes(const PoseEvidence& evidence, const WorldPose& pose, JointIndex root) {
    const auto offAxis = [&](Role pair, JointIndex joint) {
        const Vec3 left = rightToLeft(pose, evidence.roles, pair);
        return degrees(angleBetween(snappedToAxis(left, pose.rotation(joint), pi), left));
    };
    const JointIndex chest = carrierOf(evidence.skeleton, evidence.roles, Role::LeftUpperArm);
    return offAxis(Role::LeftUpperLeg, root) < 4 && offAxis(Role::LeftUpperArm, chest) < 8;
}

/// The first or last frame, if the trunk, head or a clavicle stands there well away from where it stays for much of
/// the take. Motion alone cannot tell which of the two is the neutral pose.
std::optional<int> frameUnlikeHeldPosture(const PoseEvidence& evidence, const Posing& usual, JointIndex root) {
    constexpr float heldWithin = radians(2);
    constexpr float wellAway = radians(6);
    for (const Role role : {Role::Chest, Role::UpperChest, Role::Head, Role::LeftShoulder, Role::RightShoulder}) {
        const JointIndex joint = evidence.roles[role];
        if (joint == noJoint)
            continue;
        const auto onHips = [&](const WorldPose& pose) {
            return pose.rotation(root).conjugate() * pose.rotation(joint);
        };
        const auto away = [&](const PoseSample& sample) {
            return angleBetween(onHips(sample.world), onHips(usual.world()));
        };
        const auto held =
            std::ranges::count_if(evidence.samples, [&](const PoseSample& one) { return away(one) < heldWithin; });
        for (const PoseSample* end : {&evidence.samples.front(), &evidence.samples.back()})
            if (3 * held > std::ssize(evidence.samples) && away(*end) > wellAway &&
                standsLikeAHuman(evidence.skeleton, end->world, evidence.roles))
                return end->frame;
    }
    return std::nullopt;
}

/// Rigs are built symmetric, so an asymmetric stored pose is only a frame of the motion.
bool isSquare(const WorldPose& pose, const RoleMap& roles) {
    constexpr float mostAsymmetry = radians(6);
    const auto any = [](const Vec3& /*bone*/) { return true; };
    return bonesPass(pose, roles, Role::LeftShoulder, Role::LeftUpperArm, any, mostAsymmetry) &&
           bonesPass(pose, roles, Role::LeftUpperArm, Role::LeftHand, any, mostAsymmetry) &&
           bonesPass(pose, roles, Role::LeftUpperLeg, Role::LeftFoot, any, mostAsymmetry);
}

bool isNatural(const PoseEvidence& evidence, const WorldPose& pose) {
    return standsLikeAHuman(evidence.skeleton, pose, evidence.roles) &&
           holdsArmsLikeAHuman(pose, evidence.roles, -0.2F);
}

/// `bones` with no joint below `root` turned; empty when they are so already, as a BVH's are.
std::optional<LocalPose> withoutTurns(const Skeleton& skeleton, LocalPose bones, JointIndex root) {
    bool turned = false;
    for (JointIndex joint = root + 1; joint < skeleton.size(); ++joint)
        if (skeleton.isAncestor(root, joint))
            turned |= !std::exchange(bones[joint].rotation, Quat::Identity()).vec().isZero();
    return turned ? std::optional(std::move(bones)) : std::nullopt;
}

/// The first frame if it is a T-pose or an A-pose, or else the way that the performer usually stands.
NeutralPose neutralFromMotion(const PoseEvidence& evidence, const LocalPose& bones, JointIndex root) {
    const WorldPose& first = evidence.samples.front().world;
    if (standsLikeAHuman(evidence.skeleton, first, evidence.roles) && holdsArmsLikeAHuman(first, evidence.roles, 0.5F))
        return {stoodUpright(evidence, bones, evidence.clip.frame(0), root), PoseOrigin::FirstFrame,
                PoseOrigin::FirstFrame};
    NeutralPose usual{usualStandingPose(evidence, bones, root)};
    usual.easierFrame = frameUnlikeHeldPosture(evidence, usual.pose, root);
    return usual;
}

} // namespace

NeutralPose findNeutralPose(const PoseEvidence& evidence, std::optional<int> namedFrame) {
    const JointIndex root = bodyRoot(evidence.skeleton, evidence.roles);
    const LocalPose bones = restWithTrueBones(evidence, root);
    if (namedFrame)
        return {stoodUpright(evidence, bones, evidence.clip.frame(*namedFrame), root), PoseOrigin::NamedFrame,
                PoseOrigin::NamedFrame};

    // With no skin bound to it, a stored pose is only where the joints stood when the file was saved.
    const std::optional<LocalPose> zero = evidence.mesh ? std::nullopt : withoutTurns(evidence.skeleton, bones, root);
    if (zero)
        if (Posing pose = stoodUpright(evidence, bones, *zero, root); isNatural(evidence, pose.world()))
            return {std::move(pose), PoseOrigin::ZeroPose, PoseOrigin::ZeroPose};

    const PoseOrigin rest = evidence.mesh ? PoseOrigin::BindPose : PoseOrigin::ZeroPose;
    NeutralPose neutral{stoodUpright(evidence, bones, bones, root), rest, rest};
    const bool stands = standsLikeAHuman(evidence.skeleton, neutral.pose.world(), evidence.roles) &&
                        (!zero || isSquare(neutral.pose.world(), evidence.roles));
    if (evidence.mesh || evidence.samples.empty() || (stands && isNatural(evidence, neutral.pose.world())))
        return neutral;

    NeutralPose moving = neutralFromMotion(evidence, bones, root);
    moving.axisAligned = hasAlignedAxes(evidence, moving.pose.world(), root);
    if (!stands) {
        squareUp(evidence, root, moving);
        return moving;
    }
    borrowArms(evidence, moving.pose, neutral.pose);
    neutral.arms = moving.arms;
    neutral.axisAligned = moving.axisAligned;
    neutral.easierFrame = moving.easierFrame;
    return neutral;
}

NeutralPose neutralOfLoneLimbs(const PoseEvidence& evidence, std::optional<int> namedFrame) {
    LocalPose bones = restWithTrueBones(evidence, 0);
    if (namedFrame)
        std::ranges::copy(evidence.clip.frame(*namedFrame), bones.begin());
    const PoseOrigin rest = evidence.mesh ? PoseOrigin::BindPose : PoseOrigin::ZeroPose;
    const PoseOrigin origin = namedFrame ? PoseOrigin::NamedFrame : rest;
    return {Posing(evidence.skeleton, std::move(bones)), origin, origin};
}

} // namespace understudy
