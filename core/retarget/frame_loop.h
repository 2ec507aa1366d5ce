#pragma once

#include "core/base/parallel.h"
#include "core/rig/character.h"

namespace understudy {

inline constexpr std::size_t framesPerRun = 128;

/// Calls `step(frame, performerWorld, scratchWorld)` for each frame of a take, on all cores.
template <class Step>
void forEachFrame(const Character& performer, const Clip& motion, const Progress& progress, Step step) {
    const auto run = [&](std::size_t begin, std::size_t end) {
        WorldPose performerWorld;
        WorldPose scratch;
        for (std::size_t f = begin; f < end; ++f) {
            toWorld(performer.skeleton, motion.frame(f), performerWorld);
            step(f, performerWorld, scratch);
        }
    };
    parallelFor(motion.frameCount(), framesPerRun, run, progress);
}

} // namespace understudy
