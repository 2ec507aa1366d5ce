#include "core/solve/actor.h"

#include "core/solve/articulation.h"

namespace understudy {

Actor::Actor(const Body& sourceBody, const Clip& sourceMotion, const Body& targetBody, CopiedPose copying,
             SolveSettings chosen)
    : source(sourceBody), motion(sourceMotion), target(targetBody), copied(std::move(copying)),
      settings(std::move(chosen)), performer(source.character, rigOf(source.character).value(), source.surface),
      body(target.character, rigOf(target.character).value(), target.surface),
      plants(detectPlants(source.character, performer.rig(), motion)),
      result{Clip::uninitialised(target.character.skeleton.size(), motion.frameCount(), motion.frameTime()),
             ContactTrack(motion.frameCount())} {
    for (int limb = 0; limb < body.rig().limbCount(); ++limb)
        freeLimbs.push_back(
            settings.limbs[limb < static_cast<int>(enumCount<Limb>) ? static_cast<Limb>(limb)
                                                                    : legOf(static_cast<Side>(limb % 2))]);
    links = articulate(target.character, body.rig(), freeLimbs);
}

void Actor::copy(int frame, const WorldPose& performerWorld, LocalPoseRef local, WorldPose& world) const {
    copied.apply(motion.frame(frame), performerWorld, local, world);
    if (stands.empty())
        return;
    const JointIndex pelvis = body.rig().pelvis;
    const JointIndex parent = target.character.skeleton.parent(pelvis);
    local[pelvis].translation += parent == noJoint ? stands[frame] : world.rotation(parent).conjugate() * stands[frame];
    toWorld(target.character.skeleton, local, world);
}

std::vector<ContactCorrection> Actor::corrections(ContactKind kind) const {
    std::vector<ContactCorrection> own = settings.corrections;
    std::erase_if(own, [&](const ContactCorrection& correction) { return correction.kind != kind; });
    return own;
}

} // namespace understudy
