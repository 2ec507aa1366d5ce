#include "core/project/project_file.h"

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/math/euler.h"
#include "core/project/json_node.h"
#include "core/project/migrations.h"
#include "core/project/names.h"
#include "core/project/stored_clips.h"
#include "core/project/stored_items.h"

// Argument-dependent lookup finds these overloads through Node, which it would not in an unnamed namespace.
namespace understudy::stored {

constexpr std::string_view formatTag = "understudy-project";
constexpr int formatVersion = 3;

static void transfer(const Node& node, const Format*& format) {
    const std::vector<const Format*> written = writtenFormats();
    format = written[transferChoice(node, std::ranges::find(written, format) - written.begin(), formatNames())];
}

static void transfer(const Node& node, RotationOrder& order) {
    transferEnum(node, order, namesOf<RotationOrder>(rotationOrderName));
}

static void transfer(const Node& node, PositionChannels& positions) {
    transferEnum(node, positions, positionChannelsNames);
}

static void transfer(const Node& node, OwnAnimations& own) {
    transferEnum(node, own, ownAnimationsNames);
}

static void transfer(const Node& node, RotationForm& form) {
    transferEnum(node, form, rotationFormNames);
}

static void transfer(const Node& node, NpzOptions& options) {
    Members members(node);
    members.always("rotations", options.rotations);
    members.ifAny("drop_joints", options.dropJoints);
    members.always("remove_root_translation", options.removeRootTranslation);
    members.always("remove_root_rotation", options.removeRootRotation);
    members.finish();
}

static void transfer(const Node& node, ExportSettings& settings) {
    Members members(node);
    members.ifAny("file", settings.file);
    if (const Format* byEnding = knownFormatOf(settings.file); byEnding != nullptr && node.reading())
        settings.format = byEnding;
    members.always("format", settings.format);
    members.ifAny("range", settings.range);
    transferPositive(members, "fps", settings.fps, node.reading());
    transferPositive(members, "metres_per_unit", settings.metresPerUnit, node.reading());
    members.ifAny("order", settings.order);
    members.always("precision", within(settings.precision, 0, ExportSettings::maxPrecision));
    members.always("translation", settings.positions);
    members.ifAny("root_offset_at_rest", settings.rootOffsetAtRest);
    members.ifAny("animation_only", settings.animationOnly);
    members.always("t_pose_frame", settings.tPoseFrame);
    members.ifAny("npz", settings.npz);
    members.ifAny("own_animations", settings.ownAnimations);
    members.ifAny("dropped_animations", settings.droppedAnimations);
    transferPositive(members, "reduce", settings.reduce, node.reading());
    members.finish();
}

static void transfer(const Node& node, SavedCamera& camera) {
    Members members(node);
    members.required("name", camera.name);
    members.always("target", camera.target);
    members.always("yaw", camera.yaw);
    members.always("pitch", within(camera.pitch, -90, 90));
    members.always("distance", within(camera.distance, 1e-4, 1e6));
    members.ifAny("orthographic", camera.orthographic);
    members.always("follows", camera.follows);
    members.finish();
}

static void transfer(const Node& node, Playblast& playblast) {
    Members members(node);
    members.always("width", within(playblast.width, 0, Playblast::mostPixels));
    members.always("height", within(playblast.height, 0, Playblast::mostPixels));
    members.always("fps", within(playblast.fps, 0, 1000));
    members.ifAny("frames", playblast.frames);
    members.ifAny("camera", playblast.camera);
    members.always("counter", playblast.counter);
    members.always("source", playblast.source);
    members.finish();
}

static void transfer(const Node& node, CrowdMarks& marks) {
    Members members(node);
    members.ifAny("goals", marks.goals);
    members.ifAny("boundary", marks.boundary);
    members.finish();
}

static void checkPlaces(const Node& node, const Project& project, const std::vector<Casting>& cast, std::size_t which) {
    const auto check = [&](std::string_view kind, int index, int least, const std::vector<SceneItem>& items) {
        Node{node.json, node.archive, fmt::format("{}.{}", node.place, kind)}.expect(
            index >= least && index < std::ssize(items),
            fmt::format("from {} to {}, a place in \"{}s\"", least, std::ssize(items) - 1, kind));
    };
    const Casting& casting = cast[which];
    check("take", casting.take, cast.size() > 1 ? 0 : noItem, project.takes);
    for (const PartTake& part : casting.parts)
        check("take", part.take, 0, project.takes);
    check("character", casting.character, noItem, project.characters);
    node.expect(
        std::ranges::count(cast, casting.take, &Casting::take) == 1 &&
            (casting.character == noItem || std::ranges::count(cast, casting.character, &Casting::character) == 1),
        "of a take and a character that no other performer has; list a file twice to use it twice");
}

static void transferClips(const Node& node, Members& members, Project& project) {
    members.always("clips", project.clips);
    if (project.clips.empty())
        project.clips.emplace_back();
    members.always("active_clip", within(project.activeClip, 0, static_cast<double>(project.clips.size()) - 1));
    for (std::size_t i = 0; i < project.clips.size(); ++i)
        for (std::size_t k = 0; k < project.clips[i].performers.size(); ++k)
            checkPlaces({node.json, node.archive, fmt::format("clips[{}].performers[{}]", i, k)}, project,
                        project.clips[i].performers, k);
}

static void transfer(const Node& node, Project& project) {
    Members members(node);
    std::string tag(formatTag);
    int version = formatVersion;
    members.required("format", tag);
    node.expect(tag == formatTag, fmt::format("of the format \"{}\"", formatTag));
    members.required("version", version);
    if (version < 1 || version > formatVersion)
        throw Error({node.archive.file}, fmt::format("this project has version {}, and this program reads up to "
                                                     "version {}; use a newer Understudy",
                                                     version, formatVersion));
    members.always("takes", project.takes);
    members.always("characters", project.characters);
    if (version == 1)
        migrateRecipe(members, project);
    else
        transferClips(node, members, project);
    if (version == 2)
        std::ranges::for_each(project.clips, migrateCorrections);
    members.always("export", project.output);
    members.ifAny("cameras", project.cameras);
    members.ifAny("playblast", project.playblast);
    members.ifAny("crowd", project.crowd);
    members.finish();
}

static Archive archiveOf(const std::filesystem::path& file, Diagnostics* diagnostics) {
    return {file, std::filesystem::absolute(file.empty() ? "." : file).lexically_normal().parent_path(), diagnostics};
}

static Json parseJson(std::string_view text, const std::filesystem::path& file) {
    const auto refuseDepth = [&](int depth, Json::parse_event_t, const Json&) {
        if (depth > 16)
            throw Error({file}, "this is nested too deeply to be a project");
        return true;
    };
    try {
        return Json::parse(text, refuseDepth, true, true);
    } catch (const Json::parse_error& error) {
        const std::string_view before = text.substr(0, error.byte > 0 ? error.byte - 1 : 0);
        throw Error({file, static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1},
                    error.byte > text.size() ? "the project ends too soon; it is empty or was cut short"
                                             : "a project is JSON, and this is not; look for a missing or extra "
                                               "comma, quote or bracket");
    } catch (const Json::out_of_range&) {
        throw Error({file}, "a number in the project is too large");
    }
}

} // namespace understudy::stored

namespace understudy {

bool isProjectFile(const std::filesystem::path& file) {
    return lowerCase(toUtf8(file.extension())) == projectEnding;
}

std::string projectText(const Project& project, const std::filesystem::path& file) {
    stored::Json json;
    Project copy = project;
    const stored::Archive archive = stored::archiveOf(file, nullptr);
    transfer(stored::Node{json, archive}, copy);
    return json.dump(2, ' ', false, stored::Json::error_handler_t::replace) + "\n";
}

Project parseProject(std::string_view text, const std::filesystem::path& file, Diagnostics& diagnostics) {
    stored::Json json = stored::parseJson(text, file);
    Project project;
    const stored::Archive archive = stored::archiveOf(file, &diagnostics);
    transfer(stored::Node{json, archive}, project);
    return project;
}

void saveProject(const Project& project, const std::filesystem::path& file) {
    checkNotAnInput(file, inputFiles(project));
    writeFile(file, projectText(project, file));
}

Project loadProject(const std::filesystem::path& file, Diagnostics& diagnostics) {
    return parseProject(readText(file), file, diagnostics);
}

} // namespace understudy
