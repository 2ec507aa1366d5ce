#include "core/solve/actor.h"

#include "core/solve/articulation.h"
#include "core/solve/placed_touches.h"
#include "core/solve/tuning.h"

#include <cassert>

namespace understudy {

Actor::Actor(const Body& sourceBody, const Clip& sourceMotion, const Body& targetBody, CopiedPose copying,
             SolveSettings chosen)
    : source(sourceBody), motion(sourceMotion), target(targetBody),
      robot(copying.fitted != nullptr ? target.character.robot.get() : nullptr), copied(std::move(copying)),
      settings(std::move(chosen)), performer(source.character, rigOf(source.character).value(), source.surface),
      body(target.character, rigOf(target.character).value(), target.surface),
      plants(detectPlants(source.character, performer.rig(), motion)),
      result{Clip::uninitialised(target.character.skeleton.size(), motion.frameCount(), motion.frameTime()),
             ContactTrack(motion.frameCount())} {
    const Rig& rig = body.rig();
    assert(performer.rig().limbCount() == rig.limbCount());
    // An animal's first pair of legs goes by the arms' mask, and all the others by the legs'.
    for (int limb = 0; limb < rig.limbCount(); ++limb)
        freeLimbs.push_back(settings.limbs[(limb < 2 ? armOf : legOf)(Site::endOf(limb).side())]);
    links = (robot != nullptr ? articulateRobot : articulate)(target.character, rig, freeLimbs);
    std::vector<float> steadying(freeLimbs.size());
    std::ranges::transform(freeLimbs, steadying.begin(),
                           [&](bool free) { return free ? effect(Stage::FootPlants) : 0; });
    steadyFeet = {performer.rig(), motion, plants, steadying, copied.heading.toRotationMatrix() * copied.scale};
    const Skeleton& skeleton = target.character.skeleton;
    const std::vector<LinkIndex> carriers = linksOfJoints(skeleton, links, 0);
    for (const LimbChain& limb : rig.limbs)
        limbBases.push_back(carriers[skeleton.parent(limb.clavicle == noJoint ? limb.joints[0] : limb.clavicle)]);
}

void Actor::join(int place, LinkIndex first, int samples) {
    index = place;
    firstLink = first;
    clasped.assign(samples, 0);
    claspSides.assign(samples, Vec3::Zero());
    seated = clasped;
    for (HandPlan& hand : hands)
        hand = {clasped, clasped};
}

void Actor::copy(int frame, const WorldPose& performerWorld, LocalPoseRef local, WorldPose& world) const {
    if (robot != nullptr) {
        std::ranges::copy(copied.fitted->frame(frame), local.begin());
        return toWorld(target.character.skeleton, local, world);
    }
    copied.apply(motion.frame(frame), performerWorld, local, world);
    reachForPlacedTouches(*this, frame, local, world);
    steadyFeet.apply(target.character, body.rig(), frame, local, world);
    if (stands.empty())
        return;
    const JointIndex pelvis = body.rig().pelvis;
    const JointIndex parent = target.character.skeleton.parent(pelvis);
    local[pelvis].translation += parent == noJoint ? stands[frame] : world.rotation(parent).conjugate() * stands[frame];
    toWorld(target.character.skeleton, local, world);
}

void Actor::correct(std::span<const Dofs> corrections, const WorldPose& copiedWorld, LocalPoseRef local) const {
    applyCorrections(target.character.skeleton, links, corrections, copiedWorld, local);
    for (const Side side : allOf<Side>())
        if (settings.limbs[armOf(side)] && copied.spreadTwist)
            copied.spreadTwist(armOf(side), local);
}

double Actor::shortestLeap(double seconds) const {
    return std::max(tuning::fastestHand * seconds, tuning::shortestLeap) * performer.rig().scale;
}

std::vector<ContactCorrection> Actor::corrections(ContactKind kind) const {
    std::vector<ContactCorrection> own = settings.corrections;
    std::erase_if(own, [&](const ContactCorrection& correction) { return correction.kind != kind; });
    return own;
}

} // namespace understudy
