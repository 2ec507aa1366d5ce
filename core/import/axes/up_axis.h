#pragma once

#include "core/import/understand.h"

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

/// The axis that is up in the asset's own numbers. Says how it was found, and warns of a doubt.
UpAxis findUpAxis(const Asset& asset, const RoleMap& roles, Purpose purpose, Diagnostics& diagnostics);

} // namespace understudy
