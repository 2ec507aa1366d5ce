#pragma once

#include "core/rig/joined_rig.h"
#include "core/rig/whole_body.h"

// The copy and the solve know only proper bodies, whose limbs are all there and hang from the trunk. This is the one
// place where a file's tree is turned into such a body, and back.
namespace understudy {

class ProperBody {
public:
    enum class Mend : std::uint8_t {
        Nothing,
        Limbs, ///< A humanoid is rooted at its hips, and gets stand-ins for the limbs that it lacks.
        Paws   ///< An animal's loose paws hang from its legs.
    };

    /// `own` outlives it.
    ProperBody(const Character& own, Mend mend);

    /// False when character() has the file's own tree.
    bool differs() const { return whole_ || joined_; }
    const Character& character() const { return character_; }
    void setFloor(float height) { character_.floor = height; }

    Clip fromOwn(const Clip& clip) const;
    Clip toOwn(Clip clip) const;

private:
    std::optional<WholeBody> whole_;
    std::optional<JoinedRig> joined_;
    Character character_;
};

/// The take on the proper body to which its surface is fitted. Empty when that is the take's own.
std::optional<Take> properTake(const Take& take);

/// Poses the joints that only follow others, such as an engine's IK bones. It is the last step of a retarget, and so
/// comes after any edits.
void poseFollowers(Take& take);

} // namespace understudy
