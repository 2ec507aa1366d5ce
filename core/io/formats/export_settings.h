#pragma once

#include "core/anim/clip.h"
#include "core/base/enum_array.h"
#include "core/io/npz/npz_options.h"

#include <filesystem>
#include <optional>

namespace understudy {

struct Format;
/// BVH. The other rows are in formats.h.
const Format& defaultFormat();

/// The joints of a BVH that get position channels.
enum class PositionChannels : std::uint8_t { AsRead, Root, All, Count };

/// What becomes of the animations that are in the character's own file, where the result is that file extended.
enum class OwnAnimations : std::uint8_t {
    Keep,
    Replace, ///< Those that have the name of a new one go.
    Drop,
    Count
};

/// What is absent stays as the skeleton and the clip have it.
struct ExportSettings {
    std::filesystem::path file;              ///< Where the project exports to; may be empty.
    const Format* format = &defaultFormat(); ///< Never null, and it has a writer.
    std::optional<FrameRange> range;         ///< Of the edited clip.
    std::optional<double> fps;
    std::optional<double> metresPerUnit;                   ///< Not for glTF, which is always in metres.
    std::optional<RotationOrder> order;                    ///< BVH, and NumPy's Euler angles.
    int precision = 6;                                     ///< Decimals in BVH and CSV, 0 to maxPrecision.
    PositionChannels positions = PositionChannels::AsRead; ///< BVH.
    bool rootOffsetAtRest = false;                         ///< BVH: see BvhWriteOptions.
    bool animationOnly = false;                            ///< No mesh, and none of the character's own animations.
    bool tPoseFrame = false;                               ///< A leading frame in the T-pose.
    NpzOptions npz;
    OwnAnimations ownAnimations = OwnAnimations::Keep;
    std::vector<std::string> droppedAnimations; ///< Those of them that go in any case.
    std::optional<double> reduce;               ///< Metres that the skin may stray where keys are left out.
    /// Those that a character's own file has, and is to lose. Not saved: see exportSettingsOf().
    std::vector<std::string> hiddenMeshes;

    static constexpr int maxPrecision = 9;

    bool operator==(const ExportSettings&) const = default;
};

} // namespace understudy
