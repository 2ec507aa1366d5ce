#pragma once

#include "core/io/scene/scene.h"
#include "core/rig/asset.h"

namespace understudy::imported {

/// The scene's character. The rest pose is the bind pose, scales are baked in, and joint names are unique.
/// `clipName` picks one of Asset::clipNames; when it is empty the longest is taken. Throws Error.
Asset assetWithClip(const Scene& scene, std::string_view clipName, Diagnostics& diagnostics);

/// The same, with every animation in `clips` and none in the asset. One that is damaged is empty, with a warning.
Asset assetWithAllClips(const Scene& scene, std::vector<Clip>& clips, Diagnostics& diagnostics);

} // namespace understudy::imported
