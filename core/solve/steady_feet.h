#pragma once

#include "core/anim/wide_pose.h"
#include "core/contact/plants.h"

namespace understudy {

/// Takes the capture's jitter out of planted feet in the copied pose, before the solve. Corrections are smooth, and are
/// solved at only some of the frames of a fast take, so they could not cancel it.
class SteadyFeet {
public:
    SteadyFeet() = default;
    /// `strengths` is 0 to 1 for each limb, and `toCharacter` takes a move of the performer's to the character's.
    SteadyFeet(const Rig& rig, const Clip& motion, const Plants& plants, std::span<const float> strengths,
               const Mat3& toCharacter);

    /// Bends each planted leg of three joints a little, in some frames of the character's clip.
    void apply(const Character& character, const Rig& rig, const Bundle& frames, Clip& clip) const;

private:
    std::vector<std::vector<Vec3>> shifts_; ///< Of each limb's ankle in each frame; empty for a limb that is left.
};

} // namespace understudy
