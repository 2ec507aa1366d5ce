#pragma once

#include "core/rig/asset.h"

namespace understudy {

struct UpAxisGuess {
    UpAxis up = UpAxis::Y;
    /// Another axis that much of the evidence speaks for.
    std::optional<UpAxis> rival;
    /// So clear that it outweighs the expected axis: the body stands on the floor of `up`, or upside down.
    bool beyondDoubt = false;
};

/// The axis that the body stands along, and that its lowest point keeps level on. Any units will do.
UpAxisGuess guessUpAxis(const Skeleton& skeleton, const RoleMap& roles, const Clip& clip, UpAxis expected);

} // namespace understudy
