#include "core/project/load.h"

#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/builtin/builtin.h"
#include "core/import/auto_weights.h"
#include "core/import/fit/fit.h"
#include "core/import/fit/marker_take.h"
#include "core/import/fit/point_people.h"
#include "core/io/assimp/import.h"
#include "core/io/surface/surface_files.h"
#include "core/rig/markers.h"
#include "core/rig/stand_ins.h"
#include "core/robot/understand_robot.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fstream>

namespace understudy {
namespace {

bool isMakeHuman(const AssetRef& ref) {
    return equalsIgnoringCase(toUtf8(ref.file.extension()), ".mhskel");
}

[[noreturn]] void refuseName(const std::string& name, std::string_view problem) {
    throw Error({pathFromUtf8(name)},
                fmt::format("{}; the built-in characters are {}, and the built-in takes {}", problem,
                            fmt::join(builtinCharacterNames(), ", "), fmt::join(builtinClipNames(), ", ")));
}

Asset readBuiltin(const std::string& name) {
    std::optional<Asset> asset = builtinAsset(name);
    if (!asset)
        refuseName(name, "there is no built-in of this name");
    return std::move(*asset);
}

/// True also for a file that cannot be opened, of which the BVH reader has said so.
bool mayBeBvh(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string start(4096, '\0');
    stream.read(start.data(), std::ssize(start));
    std::erase(start, '\0'); // UTF-16 has one beside each letter.
    return !stream.is_open() || lowerCase(start).find("hierarchy") != std::string::npos;
}

/// A BVH is often saved as .txt, so a file of no known ending is tried as one.
FileContents readUnknown(const ReadRequest& request) {
    const std::filesystem::path& file = request.ref.file;
    std::error_code ignored;
    if (!file.has_extension() && !file.has_parent_path() && !std::filesystem::exists(file, ignored))
        refuseName(toUtf8(file), "there is no such file");
    try {
        return defaultFormat().read(request);
    } catch (const Error&) {
        if (!std::filesystem::is_regular_file(file, ignored) || mayBeBvh(file))
            throw;
        throw Error({file}, unreadFormatText(file));
    }
}

/// The readers of formats that may lack a rate have taken it already.
void applyReadOptions(const ReadRequest& request, Asset& asset) {
    const ReadOptions& options = request.ref.read;
    const auto ignore = [&](std::string_view cause) { request.diagnostics.warn({asset.file}, std::string(cause)); };
    if (options.fps && kindOfFile(asset.file) == FileKind::Character)
        ignore("its animations have their own times, so the frame rate that was given is ignored");
    else if (options.fps)
        asset.clip.setFrameTime(1 / *options.fps);
    if (!options.layout.empty() && !asset.points)
        ignore("it is not joint positions alone, so the layout that was given is ignored");
    if (!options.skeleton.empty() && !hasSeparateSkeleton(asset.file) && !asset.robot)
        ignore("it has a skeleton of its own, so the one that was given is ignored");
}

FileContents readContents(const ReadRequest& request) {
    const AssetRef& ref = request.ref;
    if (ref.empty())
        throw Error("a take or a character names neither a file nor a built-in");
    const Format* format = readerOf(ref.file);
    const Location where{ref.builtin.empty() ? ref.file : pathFromUtf8(ref.builtin)};
    if (!isMakeHuman(ref) && (!ref.weights.empty() || !ref.baseSkeleton.empty() || !ref.clothes.empty()))
        throw Error(where, "weights, a base skeleton and assets go with a MakeHuman .mhskel alone");

    if (const std::optional<double> fps = ref.read.fps;
        fps && !(*fps * limits::longestFrameTime >= 1 && *fps * limits::shortestFrameTime <= 1))
        throw Error(where, fmt::format("{} frames a second is no usable rate", *fps));

    FileContents contents = ref.held               ? FileContents{*ref.held}
                            : !ref.builtin.empty() ? FileContents{readBuiltin(ref.builtin)}
                            : format == nullptr    ? readUnknown(request)
                                                   : format->read(request);
    if (!ref.clip.empty() && (format == nullptr || !format->traits.severalClips) && contents.asset.clipNames.empty())
        request.diagnostics.warn(where, fmt::format("it has no named animations, so {} is ignored", excerpt(ref.clip)));
    applyReadOptions(request, contents.asset);
    return contents;
}

} // namespace

Asset readAsset(const AssetRef& ref, Diagnostics& diagnostics, const Progress& progress) {
    return readContents({ref, false, diagnostics, progress}).asset;
}

FileContents readAllClips(const AssetRef& ref, Diagnostics& diagnostics, const Progress& progress) {
    return readContents({ref, true, diagnostics, progress});
}

Take understandAsset(Asset asset, const AssetRef& ref, const Overrides& overrides, Diagnostics& diagnostics,
                     Purpose purpose) {
    if (asset.robot)
        return understandRobot(std::move(asset), overrides, diagnostics);
    const MappingTable* const table = overrides.map ? &*overrides.map : nullptr;
    if (asset.points && asset.points->markers && asset.points->layout.empty() && !holdsBody(*asset.points, table)) {
        diagnostics.warn(
            {asset.file},
            "its markers make no body, so they can be viewed and converted, but not "
            "retargeted. A body needs the pelvis and both shoulders",
            {{"give them the names of a known marker set, or say which they are", UserSetting::SourceMap}});
        return bareMarkerTake(asset, overrides, diagnostics);
    }
    if (asset.points) { // Fitted here, as the user's map may say which point is which.
        FittedAsset fitted = fitSkeleton(asset, table, diagnostics);
        asset.points = nullptr;
        fitted.asset.clip.name = asset.clip.name;
        Overrides settled = overrides;
        settled.map = std::move(fitted.table);
        Take take = understandAsset(std::move(fitted.asset), ref, settled, diagnostics, purpose);
        scaleMarkers(take.clip, static_cast<float>(take.character.skeleton.space().metresPerUnit));
        return take;
    }
    Take take = understand(std::move(asset), overrides, diagnostics, purpose);
    if (!ref.mesh.empty() && !isMakeHuman(ref))
        take.character = withSkin(std::move(take.character), importMesh(ref.mesh, diagnostics), ref.mesh, diagnostics);
    return take;
}

SkinnedMesh loadGround(const std::filesystem::path& name, Diagnostics& diagnostics) {
    const std::string builtin = assetNamed(toUtf8(name)).builtin;
    if (builtin.empty())
        return importMesh(name, diagnostics);
    const Asset asset = readBuiltin(builtin);
    if (!asset.mesh)
        throw Error({name}, "this built-in has no mesh to walk on");
    return *asset.mesh;
}

Performer loadPerformer(const AssetRef& ref, Diagnostics& diagnostics) {
    Character character = loadTake({ref}, diagnostics).character;
    if (!character.mesh)
        throw Error({character.file}, "the performer's character must be a skinned mesh, and this has none");
    BodySurface surface = makeSurface(character, {});
    return {std::move(character), std::move(surface)};
}

std::optional<BodySurface> fitSurface(const Take& take, const SurfaceRecipe& recipe, Diagnostics& diagnostics,
                                      const Performer* performer) {
    if (!canHaveSurface(take.character))
        return std::nullopt;
    if (!recipe.file.empty())
        return loadSurface(recipe.file, take.character, take.clip, diagnostics);
    if (recipe.performer.empty())
        return makeSurface(take.character, take.clip);
    const Performer& person = performer != nullptr ? *performer : loadPerformer(recipe.performer, diagnostics);
    return transferSurface(person.character, person.surface, take.character);
}

std::optional<BodySurface> fitWholeSurface(const Take& take, const SurfaceRecipe& recipe, Diagnostics& diagnostics,
                                           const Performer* performer) {
    if (take.character.robot && take.clip.empty()) // It is solved with its collision shapes.
        return std::nullopt;
    const StandIns body(take.character);
    return body.any() ? fitSurface({body.character(), body.fromOwn(take.clip)}, recipe, diagnostics, performer)
                      : fitSurface(take, recipe, diagnostics, performer);
}

BodySurface editSurface(BodySurface fitted, const Landmarks& edits) {
    return edits == Landmarks() ? std::move(fitted) : applyLandmarks(std::move(fitted), edits);
}

std::optional<BodySurface> loadSurface(const Take& take, const SurfaceRecipe& recipe, Diagnostics& diagnostics,
                                       const Performer* performer) {
    std::optional<BodySurface> fitted = fitSurface(take, recipe, diagnostics, performer);
    if (fitted)
        fitted = editSurface(std::move(*fitted), recipe.edits);
    return fitted;
}

} // namespace understudy
