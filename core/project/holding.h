#pragma once

#include "core/project/results.h"
#include "core/project/step_cache.h"

// The pipeline's part in attachments and constraints.
namespace understudy {

using Things = std::vector<std::shared_ptr<const Thing>>;

/// True when a constraint keeps a place that later edits could move, so that holdResult() needs the take before them.
bool needsUneditedTake(const EditScript& script);

/// Meets the holds of the result's edits, and gives it its things or an error. `unedited` may be null.
void holdResult(Result& result, const TakePtr& unedited, const std::vector<PlayedProp>& props, const StepCache& steps);
/// The same for a source, which can have constraints alone.
void holdSource(Edited& edited, const EditScript& script);

/// Makes each thing a joint of the take with a mesh on it, for export. The takes of a set share one character, so this
/// is also given `others`, the things of all the takes. Those that are not its own are scaled to zero.
void addThingsAsJoints(Take& take, const Things& things, const Things& others = {});

} // namespace understudy
