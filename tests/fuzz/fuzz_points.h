#pragma once

#include "core/import/fit/fit.h"
#include "core/import/fit/point_take.h"
#include "tests/fuzz/fuzz_target.h"

namespace understudy::fuzz {

inline void requireSoundMotion(const Skeleton& skeleton, const Clip& clip) {
    require(clip.empty() || (clip.jointCount() == skeleton.size() && clip.frameTime() > 0), "a clip fits its skeleton");
    for (int frame = 0; frame < clip.frameCount(); ++frame)
        for (const Transform& joint : clip.frame(frame))
            require(joint.translation.allFinite() && std::abs(joint.rotation.norm() - 1) < 0.01F, "a pose is finite");
}

/// Points are fitted first, which may refuse them.
inline void requireSoundTake(const std::optional<Asset>& read) {
    Diagnostics diagnostics;
    const std::optional<Asset> asset =
        read && read->points ? unlessRefused([&] { return fitSkeleton(*read, nullptr, diagnostics).asset; }) : read;
    if (asset)
        requireSoundMotion(asset->skeleton, asset->clip);
}

} // namespace understudy::fuzz
