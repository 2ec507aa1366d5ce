#include "core/retarget/root_motion.h"

#include "core/edit/body_placement.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

namespace understudy {
namespace {

/// A root bone that starts lower than this share of the hips' height marks the ground. A higher one carries the body.
constexpr float groundRootShare = 0.2F;

/// The joint that the hips and legs hang from, if any.
JointIndex rootBoneOf(const Character& character) {
    return isHumanoid(character.roles) ? character.skeleton.parent(bodyRoot(character.skeleton, character.roles))
                                       : noJoint;
}

/// False where a BVH would need more channels than it has.
bool mayTranslate(const Joint& joint) {
    const auto isPosition = [](Channel channel) { return channel <= Channel::ZPosition; };
    return !joint.channels || std::ranges::count_if(*joint.channels, isPosition) == 3;
}

bool movesInWorld(const Skeleton& skeleton, const Clip& clip, JointIndex joint) {
    const Transform first = worldTransform(skeleton, clip.frame(0), joint);
    for (int frame = 1; frame < clip.frameCount(); ++frame) {
        const Transform now = worldTransform(skeleton, clip.frame(frame), joint);
        if ((now.translation - first.translation).norm() > 1e-3F || angleBetween(now.rotation, first.rotation) > 1e-2F)
            return true;
    }
    return false;
}

bool travelsByRoot(const Character& source, const Clip& motion, const Character& target) {
    const JointIndex from = rootBoneOf(source);
    const JointIndex onto = rootBoneOf(target);
    return from != noJoint && onto != noJoint && mayTranslate(target.skeleton[onto]) &&
           mayTranslate(target.skeleton[bodyRoot(target.skeleton, target.roles)]) &&
           movesInWorld(source.skeleton, motion, from);
}

} // namespace

void carryRootMotion(const Character& source, const Clip& motion, const Character& target, const WorldMap& map,
                     Clip& result) {
    if (!travelsByRoot(source, motion, target))
        return;
    const JointIndex from = rootBoneOf(source);
    const JointIndex onto = rootBoneOf(target);
    const Transform sourceRest = worldTransform(source.skeleton, restPose(source.skeleton), from);
    const Transform targetRest = worldTransform(target.skeleton, restPose(target.skeleton), onto);
    const float startHeight = worldTransform(source.skeleton, motion.frame(0), from).translation.y();
    const bool marksGround =
        std::abs(startHeight - source.floor) < groundRootShare * source.referencePosition(Role::Hips).y();
    edits::forFrames({0, result.frameCount()}, [&](int frame) {
        const Transform root = worldTransform(source.skeleton, motion.frame(frame), from);
        Transform world{targetRest.rotation, map.placement * (root.translation * map.scale)};
        if (!map.stands.empty())
            world.translation += map.stands[frame];
        world.translation.y() = targetRest.translation.y();
        if (marksGround) {
            const Quat turn = map.placement.rotation * root.rotation * sourceRest.rotation.conjugate();
            world.rotation = rotationAbout(Vec3::UnitY(), twistAngle(turn, Vec3::UnitY())) * targetRest.rotation;
            world.translation.y() += (root.translation.y() - startHeight) * map.riseScale;
        }
        edits::slideUnderChildren(target.skeleton, result.frame(frame), onto, world);
    });
}

} // namespace understudy
