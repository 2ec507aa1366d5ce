#pragma once

#include "core/project/ensemble.h"
#include "core/project/pipeline.h"

namespace understudy {

enum class Measured : std::uint8_t { Lead, Everyone };

/// Pipeline::analyse of the lead, whose report also measures them against the other performers, the props and the
/// scene. `pipeline` is the one that made `ensemble`, whose lead has a take.
std::shared_ptr<const Analysis> analyseEnsemble(const Pipeline& pipeline, const Ensemble& ensemble,
                                                const ClipRecipe& clip, const Extras& extras, Measured measured,
                                                const Progress& progress = {});

} // namespace understudy
