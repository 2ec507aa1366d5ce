#pragma once

#include "core/contact/contact.h"
#include "core/project/editing.h"

// Contacts are in the frames and sides of the retarget, but the user sees and changes them in those of the result.
namespace understudy {

bool changesFrames(const EditEntry& entry);
bool swapsSides(const EditList& edits);

/// Where the edits after a retarget put its frames and sides.
struct FrameMap {
    FrameOrigins origins; ///< Empty when every frame is where it was.
    bool swapsSides = false;

    /// The site of the result for one of the retarget, and the other way round.
    Site site(Site of) const { return swapsSides ? of.mirrored() : of; }
    /// The stretches of the result that show frames of the retarget.
    std::vector<FrameRange> shown(FrameRange retargeted) const;
    /// The frames of the retarget that a stretch of the result spans; empty when it shows none.
    FrameRange retargeted(FrameRange shown) const;
    /// The frames of a contact after its stretch `from` of the result has become `to`. An end that was not moved stays,
    /// even if edits have cut it off.
    FrameRange resized(FrameRange retargeted, FrameRange from, FrameRange to) const;
};

/// Adds a correction, and drops the earlier ones that it overrules entirely.
void addCorrection(std::vector<ContactCorrection>& corrections, const ContactCorrection& correction);

/// Adds the corrections that give `contact` other frames and another weight. Empty frames delete it.
void changeContact(std::vector<ContactCorrection>& corrections, const Contact& contact, FrameRange frames,
                   float weight);

} // namespace understudy
