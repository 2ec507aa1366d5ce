#pragma once

#include "core/retarget/stages/rotations.h"
#include "core/solve/actor.h"

namespace understudy {

/// An actor whose solve starts from copied rotations. It refers to all but the settings.
inline Actor makeActor(const Body& source, const Clip& motion, const Body& target, const RotationStage& rotations,
                       const RetargetSettings& settings) {
    CopiedPose copied{
        std::bind_front(&RotationStage::apply, &rotations),
        [twist = TwistStage(target.character)](Limb limb, const LanePoses& local) { twist.apply(limb, local); },
        rotations.placement().rotation, rotations.scale()};
    return {source, motion, target, std::move(copied), {settings.stages, settings.limbs, settings.corrections}};
}

} // namespace understudy
