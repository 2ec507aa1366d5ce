#include "core/import/mapping/person_or_animal.h"

#include "core/import/mapping/auto_map.h"
#include "core/import/mapping/map_parts.h"
#include "core/import/rest_pose/creature.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

// A person's legs go on in line with the trunk. Those of a dog or a bird, and the fins of a fish, stand square to it.
// That is measured within the body, so it does not matter how the body lies in the world.
namespace understudy {
namespace {

constexpr float mostPoses = 0.7F;
constexpr float somePoses = 0.3F;

Vec3 limbLine(const WorldPose& pose, const RoleMap& roles, Limb limb) {
    return pose.position(roles[limbRoles[limb].end]) - pose.position(roles[limbRoles[limb].upper]);
}

bool legsAreSquare(const WorldPose& pose, const RoleMap& roles) {
    return std::ranges::all_of(std::array{Limb::LeftLeg, Limb::RightLeg}, [&](Limb leg) {
        return std::abs(angleBetween(trunkLine(pose, roles), limbLine(pose, roles, leg)) - pi / 2) < pi / 4;
    });
}

bool isOnAllFours(const WorldPose& pose, const RoleMap& roles) {
    const Vec3 legs = limbLine(pose, roles, Limb::LeftLeg) + limbLine(pose, roles, Limb::RightLeg);
    const Vec3 arms = limbLine(pose, roles, Limb::LeftArm) + limbLine(pose, roles, Limb::RightArm);
    return std::abs(angleBetween(trunkLine(pose, roles), legs) - pi / 2) < pi / 4 &&
           angleBetween(arms, legs) < radians(60) && arms.norm() > 0.4F * legs.norm();
}

float shareOfPoses(const RigShape& rig, const RoleMap& roles, bool (*holds)(const WorldPose&, const RoleMap&)) {
    const auto count = std::ranges::count_if(rig.poses(), [&](const WorldPose& pose) { return holds(pose, roles); });
    return static_cast<float>(count) / static_cast<float>(rig.poses().size());
}

/// The first pair of legs as arms, and the last as legs.
RoleMap limbsOf(const LeggedBody& body) {
    RoleMap roles;
    for (const LimbRoles& limb : limbRoles) {
        const Leg& leg = body.legs[(limb.isArm ? 0 : body.legs.size() - 2) + (limb.side == Side::Left ? 0 : 1)];
        roles.set(limb.upper, leg.hip());
        roles.set(limb.end, leg.paw());
    }
    return roles;
}

bool hasTail(const RigShape& rig, const RoleMap& roles) {
    const Skeleton& skeleton = rig.skeleton();
    const JointIndex pelvis = commonAncestor(skeleton, roles[Role::LeftUpperLeg], roles[Role::RightUpperLeg]);
    const auto isTail = [&](JointIndex joint) {
        const auto leadsTo = [&](const LimbRoles& limb) { return skeleton.isAncestor(joint, roles[limb.upper]); };
        const bool named = nameKey(skeleton[joint].name).find("tail") != std::string::npos;
        return std::ranges::none_of(limbRoles, leadsTo) &&
               (named || rig.reach(joint) > 0.3F * rig.reach(roles[Role::LeftUpperLeg]));
    };
    return pelvis != noJoint && std::ranges::any_of(skeleton.children(pelvis), isTail);
}

/// Limbs were found in only one pair, and there is another pair of their size, as in a spider.
bool hasOtherLimbs(const RigShape& rig, const RoleMap& roles) {
    const bool hasArms = roles.has(Role::LeftUpperArm) || roles.has(Role::RightUpperArm);
    if (hasArms || !hasBothSides(roles, Role::LeftUpperLeg))
        return false;
    return std::ranges::any_of(rig.pairs(), [&](const BranchPair& pair) {
        const auto holdsLeg = [&](JointIndex branch) {
            return rig.skeleton().isAncestor(branch, roles[Role::LeftUpperLeg]) ||
                   rig.skeleton().isAncestor(branch, roles[Role::RightUpperLeg]);
        };
        return !holdsLeg(pair.first) && !holdsLeg(pair.second) &&
               rig.reach(pair.first) > 0.6F * rig.reach(roles[Role::LeftUpperLeg]);
    });
}

/// `roles` are those that the rig would have as a person.
bool isAnimal(const Asset& asset, const RigShape& rig, const RoleMap& roles) {
    if (roles.has(Role::LeftHand) != roles.has(Role::RightHand) && !roles.has(Role::Hips))
        return false; // A lone hand would seem to stand on its fingers.
    if (hasOtherLimbs(rig, roles) || (asset.mesh && !hasLimbs(roles)))
        return true;
    const bool hasFourLimbs =
        isHumanoid(roles) && hasBothSides(roles, Role::LeftHand) && hasBothSides(roles, Role::LeftFoot);
    const bool tail = hasFourLimbs && hasTail(rig, roles);
    // The nodes of a scene with no skin may have been saved in mid-crawl.
    if (asset.inCoreSpace && !asset.mesh && hasFourLimbs && !tail && hasBothSides(roles, Role::LeftThumbProximal))
        return false;
    if (const std::optional<LeggedBody> body = allFoursAtRest(asset))
        if (asset.mesh || body->legs.size() > 4 || !isHumanoid(roles) ||
            shareOfPoses(rig, limbsOf(*body), isOnAllFours) > somePoses)
            return true;
    if (!hasFourLimbs)
        return false;
    // People crawl and sit too, but they are not built that way, and have no tail.
    const WorldPose rest = toWorld(asset.skeleton, restPose(asset.skeleton));
    if (shareOfPoses(rig, roles, isOnAllFours) >= mostPoses && (tail || isOnAllFours(rest, roles)))
        return true;
    const bool armsNamed = rig.name(roles[Role::LeftUpperArm]).part != NamedPart::None;
    return legsAreSquare(rest, roles) && shareOfPoses(rig, roles, legsAreSquare) >= mostPoses &&
           (tail || (asset.mesh && !armsNamed));
}

} // namespace

std::optional<RoleMap> rolesIfAnimal(const Asset& asset, const RoleMap& stated) {
    if (std::ranges::any_of(limbRoles, [&](const LimbRoles& limb) { return stated.has(limb.upper); }))
        return std::nullopt;
    const Clip none;
    const Clip& motion = asset.mesh ? none : asset.clip;
    RoleMap roles = autoMap(asset.skeleton, motion, asset.mesh.get(), stated).roles;
    const RigShape rig(asset.skeleton, motion, asset.mesh.get());
    if (!isAnimal(asset, rig, roles))
        return std::nullopt;
    roles = stated; // Its trunk was placed by what were taken for its limbs.
    mapTrunk(rig, roles);
    return roles;
}

} // namespace understudy
