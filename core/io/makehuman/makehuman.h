#pragma once

#include "core/base/diagnostics.h"
#include "core/rig/asset.h"

namespace understudy {

/// The files that go with a .mhskel. An empty path is looked for beside the skeleton.
struct MakeHumanFiles {
    std::filesystem::path baseMesh; ///< base.obj
    std::filesystem::path weights;  ///< The .mhw that the skeleton names.
    /// For a custom skeleton with no weights of its own: the skeleton that the weights are for (default.mhskel).
    std::filesystem::path referenceSkeleton;
    std::vector<std::filesystem::path> assets; ///< .mhclo files: clothes, hair, eyes.

    bool operator==(const MakeHumanFiles&) const = default;
};

/// A .mhskel with its mesh and weights, in metres, standing on y = 0. Throws Error.
Asset importMakeHuman(const std::filesystem::path& skeletonFile, const MakeHumanFiles& files, Diagnostics& diagnostics);

} // namespace understudy
