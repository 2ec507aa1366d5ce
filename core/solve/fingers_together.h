#pragma once

#include "core/solve/fingers_scene.h"

namespace understudy {

/// How the performer's two hands are held at each sample, from 0 to 1, to judge by the wrists alone.
struct TwoHands {
    std::vector<float> grip;  ///< On one handle.
    std::vector<float> palms; ///< Palm to palm.
};

TwoHands twoHandsOf(const FingerJob& job);

/// What fingers meet changes slowly, so only one in this many samples is looked at.
int lookingStride(const SolvedFrames& samples);

/// The least value within `seconds` of each sample.
std::vector<float> narrowed(const SolvedFrames& samples, std::vector<float> track, double seconds);

} // namespace understudy
