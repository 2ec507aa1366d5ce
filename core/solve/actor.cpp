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
    neighbours = {this};
    performersCores.resize(std::size_t(samples) * performer.size());
    clasped.assign(samples, 0);
    claspSides.assign(samples, Vec3::Zero());
    seated = clasped;
    for (HandPlan& hand : hands)
        hand = {clasped, clasped};
}

void Actor::copy(const Bundle& frames) {
    if (robot != nullptr) {
        frames.forEach([&](int /*lane*/, int frame) {
            std::ranges::copy(copied.fitted->frame(frame), result.clip.frame(frame).begin());
        });
    } else {
        copied.apply(motion, frames, result.clip);
        frames.forEach([&](int /*lane*/, int frame) { reachForPlacedTouches(*this, frame, result.clip.frame(frame)); });
        steadyFeet.apply(target.character, body.rig(), frames, result.clip);
    }
    stand(frames);
}

void Actor::stand(const Bundle& frames) {
    if (stands.empty())
        return;
    const Skeleton& skeleton = target.character.skeleton;
    const JointIndex pelvis = body.rig().pelvis;
    const WideQuat above = worldTransform(skeleton, result.clip, frames, skeleton.parent(pelvis)).rotation;
    const LanePoses local(result.clip, frames);
    vectorised(
        [&] { local.setTranslation(pelvis, local.translation(pelvis) + above.conjugate() * frames.read(stands)); });
}

void Actor::correct(const Bundle& frames, std::span<const WideDofs> corrections, const WidePose& copiedWorld) {
    const LanePoses local(result.clip, frames);
    applyCorrections(target.character.skeleton, links, corrections, copiedWorld, local);
    for (const Side side : allOf<Side>())
        if (settings.limbs[armOf(side)] && copied.spreadTwist)
            copied.spreadTwist(armOf(side), local);
}

void Actor::notePerformersCores(const PosedProxy& posed, const Bundle& samples) {
    for (int segment = 0; segment < performer.size(); ++segment) {
        const std::array<WideVec3, 2> core = posed.core(segment);
        samples.forEach([&](int lane, int sample) {
            performersCores[sample * performer.size() + segment] = {core[0].lane(lane), core[1].lane(lane)};
        });
    }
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
