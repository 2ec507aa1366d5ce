#include "core/project/export.h"

#include "core/anim/joint_scales.h"
#include "core/anim/unique_names.h"
#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/edit/edit_list.h"
#include "core/edit/loops.h"
#include "core/import/axes/file_space.h"
#include "core/import/understand.h"
#include "core/io/gltf/glb.h"
#include "core/retarget/retarget.h"
#include "core/rig/attached.h"
#include "core/rig/markers.h"
#include "core/rig/regraft.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

Take cutAndResample(Take take, const ExportSettings& settings, Diagnostics& diagnostics) {
    const std::string name = take.clip.name;
    EditList list;
    if (settings.range)
        list.push_back({edits::Trim{*settings.range}});
    if (settings.fps)
        list.push_back({edits::Resample{*settings.fps}});
    try {
        return applyEdits(std::move(take), list, diagnostics);
    } catch (const EditError& error) { // These two are in no list that the user has.
        throw Error({settings.file},
                    fmt::format("the export's frames do not fit {}: {}", excerpt(name), error.cause()));
    }
}

Clip withLeadingPose(const Clip& clip, LocalPoseView pose) {
    Clip longer(pose, clip.frameCount() + 1, clip.frameTime());
    for (int frame = 0; frame < clip.frameCount(); ++frame)
        std::ranges::copy(clip.frame(frame), longer.frame(frame + 1).begin());
    longer.name = clip.name;
    longer.stepped = clip.stepped;
    longer.curves = clip.curves;
    for (ScalarCurve& curve : longer.curves)
        curve.values.insert(curve.values.begin(), 0);
    return longer;
}

/// By rotations alone, which keeps every limb's direction.
Take onFormatsRig(Take take, const Format& format, Diagnostics& diagnostics) {
    std::optional<Asset> rig = format.rigFor != nullptr ? format.rigFor(take.character) : std::nullopt;
    if (format.rigFor != nullptr && take.clip.empty())
        take.clip = Clip(take.character.reference.local, 1, take.clip.frameTime());
    if (!rig)
        return take;
    Diagnostics aboutTheRig;
    Character character = understand(std::move(*rig), {}, aboutTheRig).character;
    Clip clip = retarget({take.character}, take.clip, {character}, {.method = Method::Rotations}, diagnostics).clip;
    return {std::move(character), std::move(clip)};
}

/// One warning for each kind of motion that the format has no place for.
void warnOfLosses(const Clip& clip, const ExportSettings& settings, Diagnostics& diagnostics) {
    const Format& format = *settings.format;
    const auto warn = [&](std::string_view lost, std::string_view outcome) {
        const std::string message = fmt::format("this format cannot hold {}, {}; glb and FBX can", lost, outcome);
        if (std::ranges::count(diagnostics.all(), message, &Diagnostic::message) == 0)
            diagnostics.warn({settings.file}, message);
    };
    const auto isMorph = [](const ScalarCurve& curve) {
        return !isScaleCurve(curve) && !isMarkerCurve(curve) &&
               std::ranges::count(curve.values, 0.0F) < std::ssize(curve.values);
    };
    if (!format.traits.scales && std::ranges::any_of(clip.curves, isScaleCurve))
        warn("scale keys", "so the joints move as they did and nothing is stretched");
    if (!format.traits.curves && !format.traits.arrays && std::ranges::any_of(clip.curves, isMorph))
        warn("morph curves", "so they are left out");
}

/// A VRM's bones hang from one another as the body's do, so a rig whose file has them otherwise is written anew.
void keepAnatomyForVrm(Character& character, const std::filesystem::path& file, Diagnostics& diagnostics) {
    if (character.fileTree.empty() || !isVrmFile(file) || isVrmFile(character.file))
        return;
    character.fileTree.clear();
    character.rigEdited = true;
    if (const std::string message = "some joints get other parents, as a VRM's follow the body";
        std::ranges::count(diagnostics.all(), message, &Diagnostic::message) == 0)
        diagnostics.note({file}, message);
}

Take readyToWrite(Take take, const ExportSettings& settings, Diagnostics& diagnostics) {
    if (settings.format->writeScene == nullptr) // It holds no meshes.
        take = withoutAttached(std::move(take));
    take = cutAndResample(std::move(take), settings, diagnostics);
    warnOfLosses(take.clip, settings, diagnostics);
    take = onFormatsRig(std::move(take), *settings.format, diagnostics);
    if (!settings.format->traits.scales)
        std::erase_if(take.clip.curves, isScaleCurve);
    if (!settings.format->traits.markers)
        std::erase_if(take.clip.curves, isMarkerCurve);
    Character& character = take.character;
    keepAnatomyForVrm(character, settings.file, diagnostics);
    if (settings.metresPerUnit && settings.format->traits.units) {
        FileSpace space = character.skeleton.space();
        space.metresPerUnit = *settings.metresPerUnit;
        character.skeleton = Skeleton(character.skeleton.joints(), space);
    }
    if (take.clip.loops && settings.format->traits.playedByTime)
        take.clip = closedWith(take.clip, closingPose(character, take.clip));
    if (settings.tPoseFrame)
        take.clip = withLeadingPose(take.clip, character.reference.local);
    return take;
}

/// Takes that share a mesh go on sharing it, though the file's tree gives its joints other numbers.
void restoreFileTrees(std::vector<Take>& takes) {
    using MeshPtr = std::shared_ptr<const SkinnedMesh>;
    std::map<MeshPtr, MeshPtr> meshes;
    for (Take& take : takes) {
        const auto [shared, isFirst] = meshes.try_emplace(take.character.mesh);
        if (!isFirst)
            take.character.mesh = nullptr;
        take = inFileTree(std::move(take));
        if (isFirst)
            shared->second = take.character.mesh;
        take.character.mesh = shared->second;
    }
}

/// True for a character in centimetres that would be read in another unit, from a file that states none.
bool sizeMisleads(const Character& character) {
    constexpr double centimetre = 0.01;
    if (character.skeleton.space().metresPerUnit != centimetre)
        return false;
    std::vector<Joint> joints = character.skeleton.joints();
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        joints[joint].rest = character.reference.local[joint];
        joints[joint].rest.translation *= 100;
    }
    Diagnostics unheard;
    return findScale({.skeleton = Skeleton(std::move(joints))}, character.roles, {}, unheard) != centimetre;
}

/// One file has one skeleton. A root joint that some clips added is given to the others, in which it stands still.
/// Attached things are given to the character's own animations, in which they stay on their joints.
void shareOneRig(std::vector<Take>& takes, const std::filesystem::path& file) {
    const Take& largest =
        *std::ranges::max_element(takes, {}, [](const Take& take) { return take.character.skeleton.size(); });
    const Skeleton& rig = largest.character.skeleton;
    const Skeleton own({rig.joints().begin(), rig.joints().begin() + ownJointCount(rig)});
    for (Take& take : takes) {
        const bool bare = ownJointCount(take.character.skeleton) == take.character.skeleton.size();
        if (gainedRootJoint(take.character.skeleton, bare ? own : rig))
            addRootJoint(take, rig[0].name);
        if (bare && own.size() < rig.size() && sameRig(take.character.skeleton, own)) {
            take.character.mesh = nullptr; // Its clip alone is written.
            for (const Joint& joint : std::span(rig.joints()).subspan(own.size()))
                addAttached(take, joint, {});
        }
        if (!sameRig(take.character.skeleton, rig))
            throw Error({file}, fmt::format("clips {} and {} have different skeletons, and this file can hold one; "
                                            "give them one character and the same edits of its skeleton, or export "
                                            "them apart",
                                            excerpt(largest.clip.name), excerpt(take.clip.name)));
    }
}

/// Without what Windows, the strictest, forbids, and short enough for any file system.
std::string asFileName(std::string name) {
    constexpr std::size_t mostBytes = 200;
    const auto forbidden = [](char c) {
        return static_cast<unsigned char>(c) < ' ' || std::string_view(R"(/\:*?"<>|)").find(c) != std::string::npos;
    };
    std::ranges::replace_if(name, forbidden, '_');
    std::size_t length = std::min(name.size(), mostBytes);
    while (length < name.size() && length > 0 && (name[length] & 0xC0) == 0x80) // Not within a character.
        --length;
    name.resize(length);
    return name.empty() || name.starts_with('.') ? "_" + name : name;
}

} // namespace

std::vector<std::filesystem::path> filesInFolder(const std::filesystem::path& file, std::string_view ending,
                                                 const std::vector<std::string>& names) {
    const std::filesystem::path folder = folderFor(file, ending);
    // Some file systems know no case, so names that differ in it alone are repeats.
    std::vector<std::string> folded;
    folded.reserve(names.size());
    for (const std::string& name : names)
        folded.push_back(lowerCase(asFileName(name)));
    folded = uniqueNames(std::move(folded), "clip");
    std::vector<std::filesystem::path> files;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string stem = asFileName(names[i]);
        files.push_back(folder / pathFromUtf8(stem + folded[i].substr(stem.size()) + std::string(ending)));
    }
    return files;
}

std::filesystem::path folderFor(const std::filesystem::path& file, std::string_view ending) {
    return equalsIgnoringCase(toUtf8(file.extension()), ending) ? std::filesystem::path(file).replace_extension()
                                                                : file;
}

std::filesystem::path exportTakes(std::vector<Take> takes, const ExportSettings& settings,
                                  std::span<const std::filesystem::path> inputs, Diagnostics& diagnostics,
                                  const Progress& progress, std::vector<Take> kept) {
    assert(!takes.empty() && (kept.empty() || settings.format->traits.severalClips));
    const Format& format = *settings.format;
    std::vector<std::string> names;
    for (Take& take : takes) {
        take = readyToWrite(std::move(take), settings, diagnostics);
        names.push_back(take.clip.name);
    }
    restoreFileTrees(takes);
    const auto marks = [&](const Take& take) { return format.traits.eulerChannels && sizeMisleads(take.character); };
    if (takes.size() == 1 || format.traits.severalClips) {
        checkNotAnInput(settings.file, inputs);
        takes.insert(takes.begin(), std::make_move_iterator(kept.begin()), std::make_move_iterator(kept.end()));
        shareOneRig(takes, settings.file);
        const Take& first = takes[kept.size()];
        std::vector<Clip> clips;
        clips.reserve(takes.size());
        for (Take& take : takes)
            clips.push_back(std::move(take.clip));
        format.write({settings.file, first.character, clips, settings, diagnostics, progress, marks(first)});
        return settings.file;
    }
    const std::vector<std::filesystem::path> files = filesInFolder(settings.file, format.endings.front(), names);
    for (const std::filesystem::path& file : files)
        checkNotAnInput(file, inputs);
    makeFolder(files.front().parent_path());
    const float share = 1 / static_cast<float>(takes.size());
    for (std::size_t i = 0; i < takes.size(); ++i)
        format.write({files[i],
                      takes[i].character,
                      {&takes[i].clip, 1},
                      settings,
                      diagnostics,
                      progress.part(share * float(i), share * float(i + 1)),
                      marks(takes[i])});
    return files.front().parent_path();
}

void requireSceneFormat(const Format& format) {
    if (format.writeScene != nullptr)
        return;
    std::vector<std::string_view> names;
    for (const Format& other : formats())
        if (other.writeScene != nullptr)
            names.push_back(other.name);
    throw UsageError(
        fmt::format("a .{} holds one character; several go into one of .{}", format.name, fmt::join(names, ", .")));
}

void exportScene(std::vector<Take> members, const std::string& animation, const ExportSettings& settings,
                 std::span<const std::filesystem::path> inputs, Diagnostics& diagnostics, const Progress& progress) {
    assert(!members.empty());
    requireSceneFormat(*settings.format);
    checkNotAnInput(settings.file, inputs);
    const bool allLoop = std::ranges::all_of(members, [](const Take& member) { return member.clip.loops; });
    std::vector<std::string> names;
    for (Take& member : members) {
        progress.report(0);
        names.push_back(validUtf8(member.clip.name));
        member.clip.loops = allLoop; // A loop gains a closing frame.
        member = readyToWrite(std::move(member), settings, diagnostics);
        assert(member.clip.frameCount() == members.front().clip.frameCount());
    }
    restoreFileTrees(members);
    names = uniqueNames(std::move(names), "character");
    for (std::size_t i = 0; i < members.size(); ++i)
        members[i].clip.name = std::move(names[i]);
    settings.format->writeScene({settings.file, members, animation, settings, diagnostics, progress});
}

void exportTake(Take take, const ExportSettings& settings, Diagnostics& diagnostics, const Progress& progress) {
    take.clip.name = toUtf8(settings.file.stem());
    std::vector<Take> takes;
    takes.push_back(std::move(take));
    exportTakes(std::move(takes), settings, {}, diagnostics, progress);
}

} // namespace understudy
