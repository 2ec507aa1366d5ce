#pragma once

#include "core/edit/edit_list.h"
#include "core/humanoid/understand.h"
#include "core/io/formats/asset_ref.h"
#include "core/io/formats/export_settings.h"
#include "core/retarget/settings.h"
#include "core/surface/landmarks.h"

namespace understudy {

/// A built-in when `text` is the name of one and of no file; otherwise a file.
AssetRef assetNamed(std::string_view text);

/// Where a body surface comes from. With none of it, from the character's own mesh or proportions.
struct SurfaceRecipe {
    std::filesystem::path file; ///< Ours, or bvhsdk's .txt or .csv.
    AssetRef performer;         ///< The same person as a skinned mesh.
    Landmarks edits;            ///< Dragged or calibrated; applied last.

    bool operator==(const SurfaceRecipe&) const = default;
};

/// A take or a character of the scene.
struct SceneItem {
    AssetRef asset;
    Overrides overrides;
    SurfaceRecipe surface;
    std::optional<std::uint32_t> colour; ///< 0xRRGGBB; absent for the window's choice.
    bool visible = true;

    bool operator==(const SceneItem&) const = default;
};

inline constexpr int noItem = -1;

/// The recipe of an export: the active take, retargeted onto the active character if there is one, then edited.
/// Paths in it are absolute or relative to the working folder; only its file holds them relative to itself.
struct Project {
    std::vector<SceneItem> takes;
    std::vector<SceneItem> characters;
    int activeTake = noItem;
    int activeCharacter = noItem;
    RetargetSettings retarget;
    EditList edits;
    ExportSettings output;

    /// The active items; null when there is none.
    const SceneItem* take() const;
    const SceneItem* character() const;

    bool operator==(const Project&) const = default;
};

/// A real take from Debian's assimp-testmodels, or else the built-in walk, on a built-in character.
Project sampleProject();

/// Every file that the project names as an input, once each.
std::vector<std::filesystem::path> inputFiles(const Project& project);
/// Those of them that do not exist.
std::vector<std::filesystem::path> missingFiles(const Project& project);

/// Calls `change` on each input's path that is not empty.
void changeInputFiles(Project& project, const std::function<void(std::filesystem::path&)>& change);

/// Points every use of `from` at `to`. Other missing files that are found to have moved in the same way follow it.
void relink(Project& project, const std::filesystem::path& from, const std::filesystem::path& to);

} // namespace understudy
