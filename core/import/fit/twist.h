#pragma once

#include "core/import/fit/body_tracks.h"

namespace understudy {

/// What one frame shows of a bone, in the axes of the part that it hangs from.
struct TwistEvidence {
    Vec3 bone; ///< Its direction, of length 1.
    /// Where a side of the bone, such as its hinge, seems to point. The length is the confidence: 1 for a plain
    /// sight of it, and 0 for none.
    Vec3 side;
};

/// The confidence of a prior, such as that an elbow bends forward. With no other evidence, a bone drifts
/// back to it in about a third of a second.
inline constexpr float habitConfidence = 0.004F;

/// For each frame that side's direction, of length 1 and at right angles to the bone. It follows confident evidence,
/// is carried through frames with none, and within a shot never turns about the bone faster than a limb can.
std::vector<Vec3> steadyTwist(std::span<const TwistEvidence> evidence, const BodyTracks& body);

} // namespace understudy
