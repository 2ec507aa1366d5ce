#pragma once

#include "understudy/live.h"

#include <span>

// Load, edit, retarget, measure and save:
//
//     namespace us = understudy::api;
//     const auto result = us::retarget("take.bvh", "character.glb");
//     if (result)
//         us::save(*result, "out.glb");
//
// The results are those of the command line, to the byte. settingsOf() lists each function's settings.
namespace understudy::api {

/// A file of any format that is read, or the name of a built-in. Its settings may leave out "source-".
UNDERSTUDY_API Result<Take> load(std::string_view source, const Settings& settings = {}, const Progress& progress = {});

/// The same in half the memory, for a take that is only looked at: whatever is made from it reads the file again.
UNDERSTUDY_API Result<Take> inspect(std::string_view source, const Settings& settings = {},
                                    const Progress& progress = {});

/// The bytes of an .npy or an .npz, of joint positions or SMPL parameters. `name` is for messages.
UNDERSTUDY_API Result<Take> loadArrays(std::string_view bytes, std::string_view name, const Settings& settings = {});

/// A skeleton and its motion as a BVH has them. They are metres with Y up, unless the settings say otherwise.
struct Rotations {
    std::vector<std::string> names;
    std::vector<int> parents;             ///< Each comes before its children; -1 for a root.
    std::span<const float> offsets;       ///< Joints by 3: the rest position, relative to the parent.
    std::span<const float> quaternions;   ///< Frames by joints by x, y, z, w, relative to the parent.
    std::span<const float> rootPositions; ///< Frames by 3, of the first joint; empty to leave it at its offset.
    double frameTime = 0;                 ///< Seconds.
};
UNDERSTUDY_API Result<Take> loadRotations(const Rotations& rotations, const Settings& settings = {});

UNDERSTUDY_API Result<Take> edit(const Take& take, const Settings& edits, const Progress& progress = {});

/// A loaded character remembers its body surface, so a second take on it costs only that take. A file is read
/// with the settings that start with "source-" or "target-".
UNDERSTUDY_API Result<Take> retarget(const Source& take, const Source& character, const Settings& settings = {},
                                     const Progress& progress = {});

/// The quality report of a retarget, as JSON.
UNDERSTUDY_API Result<std::string> report(const Take& result, const Progress& progress = {});

/// For each frame, 1 or 0 for: the left heel and toe and the right heel and toe planted, and the left and the right
/// hand touching the body.
UNDERSTUDY_API Result<std::vector<std::uint8_t>> contacts(const Take& take, const Progress& progress = {});

/// Writes it, with its company, in the format of the file's ending. Gives the file.
UNDERSTUDY_API Result<std::filesystem::path> save(const Take& take, const std::filesystem::path& file,
                                                  const Settings& settings = {}, const Progress& progress = {});

/// The commands `convert` and `retarget`, from files to the setting "output". They need the least memory, as they keep
/// nothing. Each gives the file or the folder that it wrote.
UNDERSTUDY_API Result<std::filesystem::path> convertFile(std::string_view source, const Settings& settings,
                                                         const Progress& progress = {});
UNDERSTUDY_API Result<std::filesystem::path> retargetFiles(std::span<const std::string> sources,
                                                           std::string_view character, const Settings& settings,
                                                           const Progress& progress = {});

} // namespace understudy::api
