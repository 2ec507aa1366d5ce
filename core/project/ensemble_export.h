#pragma once

#include "core/project/run.h"

namespace understudy {

/// The file of each of a clip's performers, and then of each of its props. One that names none goes into the
/// project's; or beside it, under a longer name, when its format holds one figure. Where several clips are exported,
/// `suffix` keeps this one's files apart from theirs.
std::vector<std::filesystem::path> ensembleFiles(const Project& project, const ClipRecipe& clip,
                                                 const std::string& suffix = {});

/// Throws Error, before any long work, when one of those cannot be written, would replace one of `inputs`, or is to
/// hold more figures than its format can.
void checkEnsembleFiles(std::span<const std::filesystem::path> files, const ExportSettings& settings,
                        std::span<const std::filesystem::path> inputs);

/// Writes each take to its file, and those that share a file as one scene.
void exportEnsemble(std::vector<Take> takes, std::span<const std::filesystem::path> files,
                    const ExportSettings& settings, Diagnostics& diagnostics, const Progress& progress);

/// Where a clip has a file of several people more than once, and does not say whom it means, has it mean each in turn.
void castPeopleInTurn(const Pipeline& pipeline, Project& project);

} // namespace understudy
