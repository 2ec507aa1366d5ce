#include "core/project/solve.h"

#include "core/edit/figure.h"
#include "core/math/rotation.h"
#include "core/retarget/stages/rotations.h"
#include "core/rig/body_measures.h"

namespace understudy {
namespace {

/// A root bone that starts lower than this share of the hips' height marks the ground. A higher one carries the body.
constexpr float groundRootShare = 0.2F;

/// Takes the source's world to the target's.
struct WorldMap {
    Transform placement;
    float scale = 1;
    bool sameRig = false;
};

WorldMap worldMapOf(const Character& source, const Clip& motion, const Character& target,
                    const RetargetSettings& settings) {
    Diagnostics saidBefore;
    const RotationStage stage(source, motion, target, settings, saidBefore);
    return {stage.placement(), stage.scale(), stage.copiesMotion()};
}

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

/// Slides the target's root bone along the path of the source's. No other joint moves in the world.
void carryRootTravel(const Character& source, const Clip& motion, const Character& target, const WorldMap& map,
                     Clip& result) {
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
        world.translation.y() = targetRest.translation.y();
        if (marksGround) {
            const Quat turn = map.placement.rotation * root.rotation * sourceRest.rotation.conjugate();
            world.rotation = rotationAbout(Vec3::UnitY(), twistAngle(turn, Vec3::UnitY())) * targetRest.rotation;
            world.translation.y() += (root.translation.y() - startHeight) * map.scale;
        }
        edits::slideUnderChildren(target.skeleton, result.frame(frame), onto, world);
    });
}

} // namespace

RetargetResult retargetClip(const Body& source, const Clip& motion, const Body& target,
                            const RetargetSettings& settings, Diagnostics& diagnostics, const Progress& progress) {
    RetargetResult result = retarget(source, motion, target, settings, diagnostics, progress);
    if (travelsByRoot(source.character, motion, target.character))
        if (const WorldMap map = worldMapOf(source.character, motion, target.character, settings); !map.sameRig)
            carryRootTravel(source.character, motion, target.character, map, result.clip);
    result.clip.name = motion.name;
    result.clip.loops = motion.loops;
    result.clip.curves = motion.curves;
    return result;
}

} // namespace understudy
