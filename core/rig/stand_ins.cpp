#include "core/rig/stand_ins.h"

#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

#include <fmt/format.h>

#include <cassert>
#include <utility>

namespace understudy {
namespace {

constexpr std::array trunkFromHips{Role::Hips, Role::Spine, Role::Chest, Role::UpperChest, Role::Neck, Role::Head};

/// Where an adult's joints are in the T-pose: from the hips, on the left, in lengths of thigh and shin together.
struct Place {
    Role role = Role::Hips;
    std::array<float, 3> at{};
};
constexpr std::array<Place, 4> legPlaces{{{Role::LeftUpperLeg, {0.105F, -0.06F, 0}},
                                          {Role::LeftLowerLeg, {0.105F, -0.56F, 0}},
                                          {Role::LeftFoot, {0.105F, -1.06F, 0}},
                                          {Role::LeftToes, {0.105F, -1.125F, 0.15F}}}};
constexpr float shoulderHeight = 0.55F;
constexpr std::array<Place, 3> armPlaces{{{Role::LeftUpperArm, {0.21F, shoulderHeight, 0}},
                                          {Role::LeftLowerArm, {0.54F, shoulderHeight, 0}},
                                          {Role::LeftHand, {0.84F, shoulderHeight, 0}}}};
constexpr float chestHeight = 0.4F;
constexpr float waistHeight = 0.1F;
/// Most rigs lay their joints' axes along the body's, and no performer's mean pose is quite square.
constexpr float snapping = radians(25);

constexpr std::string_view rigidPrefix = "(rigid stand-in ";

/// The first of `wanted` that has a joint.
JointIndex firstOf(const RoleMap& roles, std::initializer_list<Role> wanted) {
    for (const Role role : wanted)
        if (roles.has(role))
            return roles[role];
    return noJoint;
}

JointIndex trunkBase(const RoleMap& roles) {
    return firstOf(roles, {Role::Hips, Role::Spine, Role::Chest, Role::UpperChest});
}

/// The joint of the trunk from which the hierarchy runs down to the base; the base itself in an ordinary rig.
JointIndex trunkRoot(const Skeleton& skeleton, const RoleMap& roles) {
    JointIndex root = trunkBase(roles);
    for (const Role role : trunkFromHips)
        if (skeleton.isAncestor(roles[role], root))
            root = roles[role];
    return root;
}

/// Where the centre line carries a limb that has no counterpart.
JointIndex carrierOfOne(const Skeleton& skeleton, const RoleMap& roles, const LimbRoles& limb) {
    const JointIndex parent = skeleton.parent(firstOf(roles, {limb.base, limb.upper}));
    return limb.isArm && parent != noJoint ? parent : trunkBase(roles);
}

Vec3 trunkUp(const WorldPose& pose, const RoleMap& roles) {
    const Vec3& base = pose.position(trunkBase(roles));
    const JointIndex top = firstOf(roles, {Role::Neck, Role::Head, Role::UpperChest, Role::Chest});
    if (top != noJoint && top != trunkBase(roles))
        return pose.position(top) - base;
    if (hasBothSides(roles, Role::LeftUpperArm))
        return middleOfSides(pose, roles, Role::LeftUpperArm) - base;
    if (hasBothSides(roles, Role::LeftFoot))
        return base - middleOfSides(pose, roles, Role::LeftFoot);
    return pose.rotation(trunkBase(roles)) * Vec3::UnitY();
}

Vec3 trunkLeft(const Skeleton& skeleton, const WorldPose& pose, const RoleMap& roles) {
    for (const Role left : {Role::LeftUpperLeg, Role::LeftUpperArm})
        if (hasBothSides(roles, left))
            return rightToLeft(pose, roles, left);
    for (const LimbRoles& limb : limbRoles)
        if (roles.has(limb.upper))
            return (pose.position(roles[limb.upper]) - pose.position(carrierOfOne(skeleton, roles, limb))) *
                   sideSign(limb.side);
    return Vec3::UnitX();
}

LocalPose meanPose(const Skeleton& skeleton, const Clip& clip) {
    constexpr int mostFrames = 64;
    if (clip.empty())
        return restPose(skeleton);
    LocalPose mean(clip.frame(0).begin(), clip.frame(0).end());
    float count = 1;
    for (int frame = 1; frame < clip.frameCount(); frame += 1 + clip.frameCount() / mostFrames) {
        ++count;
        for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
            mean[joint] = interpolate(mean[joint], clip.frame(frame)[joint], 1 / count);
    }
    return mean;
}

class Drafter {
public:
    /// `whole` gets the roles, as places in the list of grafts.
    Drafter(const Skeleton& own, const RoleMap& roles, const TrunkPose& standing, RoleMap& whole)
        : own_(own), ownRoles_(roles), standing_(standing), leg_(bodySize(own, roles, standing.pose)),
          grafts_(graftsOf(own)), roles_(whole) {
        whole = roles;
    }

    /// First the skeleton's own joints, then the stand-ins.
    std::vector<Graft> draft() {
        hangFromBase();
        if (!ownRoles_.has(Role::Hips))
            addHips();
        if (!ownRoles_.has(Role::LeftUpperLeg) && !ownRoles_.has(Role::RightUpperLeg))
            addRigidPair(legPlaces, roles_[Role::Hips]);
        if (!ownRoles_.has(Role::LeftUpperArm) && !ownRoles_.has(Role::RightUpperArm))
            addRigidPair(armPlaces, chestForArms());
        for (const LimbRoles& limb : limbRoles)
            if (!roles_.has(mirrored(limb.upper)))
                addMirrorImage(limb);
        return std::move(grafts_);
    }

private:
    Vec3 position(JointIndex joint) const {
        const Graft& graft = grafts_[joint];
        return standing_.pose[graft.source] * graft.offsetLocal.translation;
    }

    float heightAbove(JointIndex joint, JointIndex below) const {
        return (standing_.axes.conjugate() * (position(joint) - position(below))).y() / leg_;
    }

    JointIndex add(Role role, JointIndex parent, const Graft& graft) {
        const auto joint = static_cast<JointIndex>(grafts_.size());
        grafts_.push_back(graft);
        grafts_.back().joint = {fmt::format("(stand-in {})", roleName(role)), parent};
        if (!roles_.has(role))
            roles_.set(role, joint);
        return joint;
    }

    /// A graft that is rigid on the draft's joint `on`, at `offset` leg lengths along the trunk's axes from `from`.
    Graft rigidOn(JointIndex on, JointIndex from, const Vec3& offset) const {
        const JointIndex own = grafts_[on].source;
        const Transform world{standing_.axes, position(from) + standing_.axes * offset * leg_};
        return {{}, own, standing_.pose[own].inverse() * world};
    }

    /// A joint turns the bone that leads to its child. With the chain reversed, that bone's pivot is at its other end.
    void hangFromBase() {
        const JointIndex base = trunkBase(ownRoles_);
        const std::vector<JointIndex> path = own_.chain(trunkRoot(own_, ownRoles_), base);
        if (path.size() < 2)
            return;
        const auto pivotAt = [&](JointIndex joint, const Vec3& pivotWorld, JointIndex parent) {
            const Vec3 pivotLocal = standing_.pose[joint].inverse() * pivotWorld;
            grafts_[joint].offsetLocal.translation = pivotLocal;
            grafts_[joint].joint = {own_[joint].name, parent};
        };
        for (std::size_t i = 0; i + 1 < path.size(); ++i)
            pivotAt(path[i], standing_.pose.position(path[i + 1]), path[i + 1]);
        Vec3 fork = standing_.pose.position(base);
        if (hasBothSides(ownRoles_, Role::LeftUpperLeg))
            fork = (fork + 2 * middleOfSides(standing_.pose, ownRoles_, Role::LeftUpperLeg)) / 3;
        pivotAt(base, fork, own_.parent(path.front()));
    }

    void addHips() {
        const JointIndex base = trunkBase(ownRoles_);
        const JointIndex shoulder = firstOf(ownRoles_, {Role::LeftUpperArm, Role::RightUpperArm});
        const float drop = std::max(
            shoulderHeight - (shoulder == noJoint ? shoulderHeight : heightAbove(shoulder, base)), waistHeight);
        const JointIndex hips = add(Role::Hips, grafts_[base].joint.parent, rigidOn(base, base, {0, -drop, 0}));
        grafts_[base].joint.parent = hips;
    }

    JointIndex chestForArms() {
        const JointIndex hips = roles_[Role::Hips];
        const JointIndex top = firstOf(roles_, {Role::UpperChest, Role::Chest, Role::Spine, Role::Hips});
        if (heightAbove(top, hips) > chestHeight - waistHeight)
            return top;
        return add(Role::UpperChest, top, rigidOn(top, hips, {0, chestHeight, 0}));
    }

    void addRigidPair(std::span<const Place> places, JointIndex carrier) {
        for (const Side side : allOf<Side>()) {
            JointIndex parent = carrier;
            for (const auto& [role, at] : places)
                parent = add(onSide(role, side), parent,
                             rigidOn(carrier, roles_[Role::Hips], {at[0] * sideSign(side), at[1], at[2]}));
        }
    }

    void addMirrorImage(const LimbRoles& limb) {
        const JointIndex carrier = carrierOfOne(own_, ownRoles_, limb);
        Transform planeLocal = rigidOn(carrier, carrier, Vec3::Zero()).offsetLocal;
        const Vec3 left = planeLocal.rotation * Vec3::UnitX();
        planeLocal.rotation =
            rotationBetween(left, snappedToAxis(left, Quat::Identity(), snapping)) * planeLocal.rotation;
        JointIndex parent = carrier;
        for (const Role role : {limb.base, limb.upper, limb.lower, limb.end, limb.tip}) {
            if (role == Role::Hips || !ownRoles_.has(role) || (role == limb.tip && limb.isArm))
                continue;
            if (role == limb.base && ownRoles_.has(mirrored(role))) {
                parent = ownRoles_[mirrored(role)];
                continue;
            }
            parent = add(mirrored(role), parent, {{}, ownRoles_[role], {}, carrier, planeLocal});
            if (const std::optional<Vec3>& tip = own_[ownRoles_[role]].endSite)
                grafts_[parent].joint.endSite = mirroredInX(*tip);
        }
    }

    const Skeleton& own_;
    const RoleMap& ownRoles_;
    const TrunkPose& standing_;
    float leg_;
    std::vector<Graft> grafts_;
    RoleMap& roles_;
};

/// True for a body that lacks a hand or a foot, and has an elbow with which to touch itself.
bool stopsShort(const RoleMap& roles) {
    return isHumanoid(roles) && (roles.has(Role::LeftLowerArm) || roles.has(Role::RightLowerArm)) &&
           std::ranges::any_of(limbRoles, [&](const LimbRoles& limb) { return !roles.has(limb.end); });
}

/// Metres from a limb's last joint to its tip in the T-pose: to the floor, the end of its skin, or its End Site.
float lengthBeyond(const Character& character, const LimbRoles& limb, JointIndex last) {
    const Skeleton& skeleton = character.skeleton;
    const Vec3& start = character.reference.world.position(last);
    if (!limb.isArm)
        return start.y();
    const std::vector<Transform> skinning = skinningTransforms(skeleton, character.reference.world);
    float length = skeleton[last].endSite.value_or(Vec3::Zero()).norm();
    for (const MeshPart& part : character.mesh ? std::span(character.mesh->parts) : std::span<const MeshPart>())
        for (std::size_t v = 0; v < part.weights.size() && !part.rigidProp; ++v)
            if (skeleton.isAncestor(last, part.weights[v].joints[0]))
                length = std::max(length, (skinPoint(part.positions[v], part.weights[v], skinning) - start).x() *
                                              sideSign(limb.side));
    return length > 0 ? length : (start - character.referencePosition(limb.upper)).norm();
}

/// Adds the rigid joints that a limb stops short of, where an adult's would be along what is left of it.
void finishLimb(const Character& own, const LimbRoles& limb, std::vector<Graft>& grafts, RoleMap& roles) {
    const float toEnd = limb.isArm ? 0.7F : 0.9F;
    const JointIndex last = firstOf(own.roles, {limb.lower, limb.upper});
    const Transform& carrier = own.reference.world[last];
    const Vec3 bone = (limb.isArm ? Vec3(sideSign(limb.side), 0, 0) : Vec3(0, -1, 0)) * lengthBeyond(own, limb, last);
    JointIndex parent = last;
    for (const auto& [role, share] : {std::pair(limb.lower, toEnd / 2), {limb.end, toEnd}}) {
        if (roles.has(role))
            continue;
        roles.set(role, static_cast<JointIndex>(grafts.size()));
        grafts.push_back({{fmt::format("{}{})", rigidPrefix, roleName(role)), std::exchange(parent, roles[role])},
                          last,
                          carrier.inverse() * Transform{Quat::Identity(), carrier.translation + bone * share}});
    }
}

} // namespace

bool needsStandIns(const Skeleton& skeleton, const RoleMap& roles) {
    if (trunkBase(roles) == noJoint)
        return false;
    if (isHumanoid(roles))
        return trunkRoot(skeleton, roles) != trunkBase(roles);
    // A limb that has lost only its upper joint is a fault of the map, which no stand-in should hide.
    const auto isWhole = [&](const LimbRoles& limb) {
        return roles.has(limb.upper) && roles.has(limb.lower) && roles.has(limb.end) &&
               (limb.isArm || roles.has(Role::Hips));
    };
    const auto isSound = [&](const LimbRoles& limb) {
        return roles.has(limb.upper) ? limb.isArm || roles.has(Role::Hips)
                                     : !roles.has(limb.lower) && !roles.has(limb.end);
    };
    return std::ranges::any_of(limbRoles, isWhole) && std::ranges::all_of(limbRoles, isSound);
}

TrunkPose usualTrunkPose(const Skeleton& skeleton, const RoleMap& roles, const Clip& clip) {
    WorldPose pose = toWorld(skeleton, meanPose(skeleton, clip));
    const Quat base = pose.rotation(trunkBase(roles));
    const Vec3 up = snappedToAxis(directionOr(trunkUp(pose, roles), Vec3::UnitY()), base, snapping);
    const Vec3 left = directionOr(across(trunkLeft(skeleton, pose, roles), up), Vec3::UnitX());
    return {std::move(pose), rotationAligning(Vec3::UnitY(), Vec3::UnitX(), up, snappedToAxis(left, base, snapping))};
}

bool isRigid(const Joint& joint) {
    return joint.name.starts_with(rigidPrefix);
}

StandIns::StandIns(const Character& own, const TrunkPose& standing) {
    assert(needsStandIns(own.skeleton, own.roles));
    RoleMap roles;
    std::vector<Graft> grafts = Drafter(own.skeleton, own.roles, standing, roles).draft();
    graft(own, std::move(grafts), roles);
}

StandIns::StandIns(const Character& own, bool wanted) : character_(own) {
    if (wanted && needsStandIns(own.skeleton, own.roles)) {
        *this = StandIns(own, {own.reference.world});
    } else if (wanted && stopsShort(own.roles)) {
        RoleMap roles = own.roles;
        std::vector<Graft> grafts = graftsOf(own.skeleton);
        for (const LimbRoles& limb : limbRoles)
            if (!roles.has(limb.end))
                finishLimb(own, limb, grafts, roles);
        graft(own, std::move(grafts), roles);
    }
}

void StandIns::graft(const Character& own, std::vector<Graft> grafts, const RoleMap& roles) {
    character_ = toWhole_.emplace(own.skeleton, std::move(grafts)).carry(own);
    character_.fileTree.clear();
    for (const Role role : allOf<Role>())
        character_.roles.set(role, toWhole_->placeOfGraft(roles[role]), roles.bindings[role].confidence);
}

} // namespace understudy
