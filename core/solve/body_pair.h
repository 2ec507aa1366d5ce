#pragma once

#include "core/solve/posed_body.h"
#include "core/solve/result.h"

namespace understudy {

/// A performer's surface and a character's, and which place on the one names which on the other.
class BodyPair {
public:
    /// Both bodies have a surface.
    BodyPair(const Body& sourceBody, const Body& targetBody);

    const SurfaceModel source;
    const SurfaceModel target;

    /// The character's skin for a place on the performer's, in the character's reference space.
    SkinPointOf<WideFloat> counterpart(BodyPart part, const ShellPlace<WideFloat>& place) const;

    /// When the performer's skin is known as well as the character's, a hand that is under it meant to be, and may
    /// stay as deep. Otherwise the fault is the estimate's.
    bool trustsSourceDepth() const { return source.surface().evidence >= target.surface().evidence; }

private:
    std::vector<SkinGrid> counterparts_; ///< For the trunk and the head; limbs match place for place.
};

} // namespace understudy
