#pragma once

#include "core/base/diagnostics.h"
#include "core/io/read_options.h"
#include "core/rig/asset.h"

namespace understudy {

/// An .npy or .npz of any kind: Understudy's own, SMPL parameters, or joint positions, which come as `Asset::points`.
/// Nothing is ever unpickled. Throws Error, saying what was expected, for arrays of any other kind.
Asset readArrays(const std::filesystem::path& file, const ReadOptions& options, Diagnostics& diagnostics);

/// The same for a file's bytes. `file` is for messages.
Asset parseArrays(std::string_view bytes, const std::filesystem::path& file, const ReadOptions& options,
                  Diagnostics& diagnostics);

/// False for a sound file whose arrays are plainly something else, such as a dataset's body shapes or means.
bool mayHoldMotionArrays(const std::filesystem::path& file);

} // namespace understudy
