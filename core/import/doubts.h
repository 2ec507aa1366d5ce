#pragma once

#include "core/base/diagnostics.h"
#include "core/import/rest_pose/checks.h"

namespace understudy {

/// Which side of a retarget a character is on, for the names of the flags in a message.
enum class Party : std::uint8_t { Source, Target };

/// checkMapping(), or else the limbs whose left and right are exchanged.
std::vector<MappingProblem> mappingProblems(const Take& take);

/// What the warning about a failed check says.
std::string failureText(const PoseCheck& check);

/// Warns of each failed check, each weak guess at a role, and each limb that may have been overlooked, with its cure.
void warnOfDoubts(const Take& take, Party party, Diagnostics& diagnostics);

} // namespace understudy
