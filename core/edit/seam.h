#pragma once

#include "core/contact/plants.h"
#include "core/edit/body_placement.h"
#include "core/edit/edit_list.h"

// Where and how one clip goes over into another, of the same skeleton and rate.
namespace understudy::edits {

/// The frames of the two clips that one frame of a seam mixes, and the second's share in it.
struct SeamFrame {
    double first = 0;
    double second = 0;
    float share = 0;
    int frame = 0; ///< Its own number in the seam.
};

/// The lead-in, the blend and the tail. In the blend the two clips keep step, though one's steps are shorter.
std::vector<SeamFrame> framesOf(const Seam& seam);

/// One of the two clips. The take outlives it.
struct SeamSide {
    explicit SeamSide(const Take& of);

    /// Whether a leg, counted among the rig's limbs, has a pivot on the ground.
    bool stands(int limb, double frame) const;

    const Take& take;
    BodyPlacement placement;
    std::optional<Rig> rig;
    std::vector<int> legs; ///< Among the rig's limbs.
    Plants plants;
};

/// Whether a leg is to be planted in a frame: it stands in each clip that has much of a share there.
bool standsInSeam(const SeamSide& first, const SeamSide& second, int limb, const SeamFrame& frame);

/// How many frames of the blend go with the first clip, so that each frame has the plants of the clip that it is said
/// to show. It is half of them where the clips agree.
int handoverOf(const SeamSide& first, const SeamSide& second, const Seam& seam);

/// The seam with a blend of `frames` frames at which the two are most alike: near the first's end, but not before its
/// frame `earliest`, and near the second's start. Both have that many frames. A change of speed is spread over a
/// lead-in and a tail.
Seam matchingSeam(const SeamSide& first, const SeamSide& second, int frames, int earliest);

/// The turn about the vertical and the move over the ground that lay the second clip on the first in the seam. A foot
/// that stands in both comes to stand in one place.
Transform alignment(const SeamSide& first, const SeamSide& second, const Seam& seam);

} // namespace understudy::edits
