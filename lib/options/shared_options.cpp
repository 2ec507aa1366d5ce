#include "core/base/text.h"
#include "core/edit/edit_table.h"
#include "core/import/fit/layouts.h"
#include "core/project/names.h"
#include "lib/options/job.h"
#include "lib/options/values.h"

#include <fmt/ranges.h>
#include <thread>

namespace understudy::options {
namespace {

constexpr EnumArray<Stage, std::string_view> stagePurposes{{
    "keep hands, elbows, feet and knees in their places by the body",
    "keep claps and two-handed grips together",
    "keep the angle of palms and soles to what they touch",
    "keep the limbs, trunk and head out of each other",
    "hold planted heels and toes still",
    "put the body on the floor and keep it above",
    "smooth the corrections over time",
    "relax and close the fingers, and keep their touches",
}};

std::vector<Option> participantOptions(const std::string& side, Participant& participant) {
    Overrides& overrides = participant.item.overrides;
    AssetRef& asset = participant.item.asset;
    return {
        {side + "-map", "FILE", "Roles from a mapping table, a bvhsdk map, a Godot BoneMap or a HumanIK definition.",
         setPath(participant.mapFile)},
        {side + "-units", "UNIT", "The file's unit of length: m, dm, cm, mm, in, ft, or the metres in one unit.",
         [&](std::string_view text) { overrides.metresPerUnit = metresPerUnitOf(text); }},
        choiceOption<UpAxis>(side + "-up", upAxisNames, "The file's up axis.", overrides.up),
        {side + "-floor", "HEIGHT", "The height of the floor, in the file's units.",
         [&](std::string_view text) { overrides.floor = numberIn(text, -1e9, 1e9); }},
        {side + "-reference-frame", "N", "A frame, counted from 0, that is a T-pose.",
         [&](std::string_view text) { overrides.referenceFrame = integerIn(text, 0, limits::frames); }},
        {side + "-surface", "FILE", "The body surface: ours, or bvhsdk's .txt or .csv.",
         setPath(participant.item.surface.file)},
        {side + "-mesh", "FILE", "An unrigged OBJ, PLY or STL mesh as the skeleton's skin, or MakeHuman's base mesh.",
         setPath(asset.mesh)},
        {side + "-weights", "FILE", "MakeHuman's .mhw weights.", setPath(asset.weights)},
        {side + "-base-skeleton", "FILE", "The .mhskel whose weights a smaller MakeHuman skeleton takes.",
         setPath(asset.baseSkeleton)},
        {side + "-asset", "FILE", "A MakeHuman .mhclo to wear; may be repeated.",
         [&](std::string_view text) { asset.clothes.push_back(pathFromUtf8(text)); }},
    };
}

Vec2 leanOf(std::string_view text) {
    const std::vector<std::string> angles = commaList(text);
    if (angles.size() == 1 && parseNumber(angles[0]) == 0)
        return Vec2::Zero();
    if (angles.size() != 2)
        throw UsageError(
            fmt::format("expected degrees about X and about Z, as in 5,0, or 0 for no lean, not {}", excerpt(text)));
    return {static_cast<float>(numberIn(angles[0], -90, 90)), static_cast<float>(numberIn(angles[1], -90, 90))};
}

std::vector<Option> mendingOptions(Overrides& overrides) {
    return {{"source-lean", "X,Z", "Degrees about X and Z by which the whole world leans, to be levelled; 0 for none.",
             [&](std::string_view text) { overrides.lean = leanOf(text); }},
            {"repair", "", "Bridge dropped frames and spikes, as a retarget does unasked.",
             [&](std::string_view /*text*/) { overrides.repair = true; }},
            {"no-repair", "", "Leave dropped frames and spikes as they are.",
             [&](std::string_view /*text*/) { overrides.repair = false; }},
            switchOption("ground", "Give a take with no root translation its height and travel, from its feet.",
                         overrides.ground)};
}

JointPair jointPairOf(std::string_view text) {
    const std::size_t equals = text.find('=', 1);
    if (equals == std::string_view::npos || equals + 1 == text.size())
        throw UsageError(fmt::format("expected two joints as SOURCE=TARGET, not {}", excerpt(text)));
    return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

EnumArray<Limb, bool> limbMaskOf(std::string_view text) {
    std::vector<std::string_view> names = namesOf<Limb>([](Limb limb) { return limbRoles[limb].name; });
    names.insert(names.end(), {"arms", "legs", "all", "none"});
    EnumArray<Limb, bool> mask;
    for (const std::string& item : commaList(text)) {
        const std::string_view name = names[choiceOf(item, names)];
        for (const Limb limb : allOf<Limb>())
            if (name == "all" || name == limbRoles[limb].name || name == (limbRoles[limb].isArm ? "arms" : "legs"))
                mask[limb] = true;
    }
    return mask;
}

/// Makes each option of the group also add itself to `given`.
OptionGroup recordedIn(std::vector<std::function<void()>>& given, OptionGroup group) {
    for (Option& option : group.options)
        option.set = [&given, set = option.set](std::string_view text) {
            set(text);
            given.emplace_back([set, kept = std::string(text)] { set(kept); });
        };
    return group;
}

EditEntry sourceEditOf(std::string_view text) {
    const std::size_t equals = std::min(text.find('='), text.size());
    std::vector<std::string_view> names;
    for (const EditKind& kind : editKinds())
        names.push_back(kind.name);
    return {parseEdit(editKinds()[choiceOf(text.substr(0, equals), names)],
                      text.substr(std::min(equals + 1, text.size())))};
}

} // namespace

Setter setAsset(AssetRef& into) {
    return [&into](std::string_view text) {
        AssetRef named = assetNamed(text);
        into.file = std::move(named.file);
        into.builtin = std::move(named.builtin);
        into.person = named.person;
    };
}

Option outputOption(std::string valueName, std::string help, std::filesystem::path& into, Option::Use use) {
    return {"output", std::move(valueName), std::move(help), setPath(into), use, 'o'};
}

Option overlayOption(Job& job) {
    const auto add = [&job](std::string_view text) {
        std::error_code ignored;
        const std::size_t equals = text.find('=');
        if (equals == std::string_view::npos || std::filesystem::exists(pathFromUtf8(text), ignored))
            job.overlays.push_back({assetNamed(text)});
        else
            job.overlays.push_back({assetNamed(text.substr(equals + 1)), parseRegions(text.substr(0, equals))});
    };
    return {"overlay", "[PARTS=]TAKE",
            "A second take moves these parts, or all that it has, as gloves do over a body; may be repeated.", add};
}

Option hideMeshOption(Job& job) {
    return {"hide-mesh", "NAME", "Leave a mesh out of the body surface and of what is written; may be repeated.",
            [&job](std::string_view text) { job.hiddenMeshes.emplace_back(text); }};
}

OptionGroup setOptions(Job& job) {
    ExportSettings& settings = job.settings.output;
    const auto choose = [&settings, given = std::make_shared<std::optional<OwnAnimations>>()](OwnAnimations own) {
        return [&settings, given, own](std::string_view /*text*/) {
            if (given->value_or(own) != own)
                throw UsageError("the character's animations are either replaced or dropped; give one of the two");
            *given = settings.ownAnimations = own;
        };
    };
    const auto setReduce = [&](std::string_view text) {
        const double metres = numberIn(text, 0, 1000) / 1000;
        settings.reduce = metres > 0 ? std::optional(metres) : std::nullopt;
    };
    return {"Sets of animations",
            {switchOption("all-clips", "Take every animation of each source.", job.allClips),
             {"replace", "", "Replace the character's own animations that have the names of new ones.",
              choose(OwnAnimations::Replace)},
             {"drop-animations", "", "Keep none of the character's own animations.", choose(OwnAnimations::Drop)},
             {"reduce", "MM",
              "Leave out keys while the skin stays within this many millimetres; by default every frame is kept.",
              setReduce}}};
}

OptionGroup sourceOptions(Job& job) {
    SceneItem& item = job.source.item;
    OptionGroup group{"Reading the input", participantOptions("source", job.source)};
    group.options.push_back({"source-character", "CHARACTER", "The performer's own skinned mesh, for the body surface.",
                             setAsset(item.surface.performer)});
    group.options.push_back({"clip", "NAME", "One of the file's animations, which 'info' lists.",
                             [&](std::string_view text) { item.asset.clip = text; }});
    group.options.push_back({"source-fps", "N", "Frames a second, for a take that states no rate or a wrong one.",
                             [&](std::string_view text) { item.asset.read.fps = numberIn(text, 0.001, 100'000); }});
    group.options.push_back({"source-layout", fmt::to_string(fmt::join(pointLayoutNames(), "|")),
                             "The order of the points in a take of joint positions; found unasked by default.",
                             [&](std::string_view text) { item.asset.read.layout = pointLayoutNamed(text).name; }});
    group.options.push_back({"source-skeleton", "FILE",
                             "The .asf of an .amc, by default the one beside it; or the robot of a trainer's .csv.",
                             setPath(item.asset.read.skeleton)});
    std::ranges::move(mendingOptions(item.overrides), std::back_inserter(group.options));
    group.options.push_back({"encoding", "NAME",
                             "The encoding of BVH files and maps that are not Unicode, such as shift_jis or gbk.",
                             [&](std::string_view text) {
                                 checkEncodingName(std::string(text));
                                 item.asset.read.encoding = job.target.item.asset.read.encoding = text;
                             }});
    return recordedIn(job.sourceSetters, std::move(group));
}

OptionGroup targetOptions(Job& job) {
    return {"Reading the target", participantOptions("target", job.target)};
}

OptionGroup retargetOptions(Job& job) {
    RetargetSettings& settings = job.settings.retarget;
    std::vector<Option> options{
        choiceOption<Method>("method", methodNames, "Keep contacts (the default), or only copy rotations.",
                             settings.method),
        switchOption("start-facing-forward", "Turn the take so that it starts facing +Z.", settings.startFacingForward),
        {"pair", "SOURCE=TARGET", "A target joint follows a source joint, whatever their roles; may be repeated.",
         [&](std::string_view text) { settings.pairs.push_back(jointPairOf(text)); }},
        {"drive", "PARTS",
         "The parts that the take moves, while the rest stays at rest: upper-body, lower-body, head, arms, legs, "
         "hands, "
         "fingers, or one such as left-arm.",
         [&](std::string_view text) { job.settings.lead().drive = parseRegions(text); }},
        {"limbs", "LIST", "The limbs that contacts may move: arms, legs, leftArm, rightArm, leftLeg, rightLeg.",
         [&](std::string_view text) { settings.limbs = limbMaskOf(text); }}};
    for (const Stage stage : allOf<Stage>()) {
        StageSetting& setting = settings.stages[stage];
        options.push_back(switchOption(fmt::format("no-{}", stageName(stage)),
                                       fmt::format("Do not {}.", stagePurposes[stage]), setting.enabled, false));
        options.push_back({fmt::format("{}-strength", stageName(stage)), "F",
                           fmt::format("How strongly to {}, from 0 to 1.", stagePurposes[stage]),
                           [&](std::string_view text) {
                               setting = {true, static_cast<float>(numberIn(text, 0, 1))};
                           }});
    }
    return recordedIn(job.clipSetters, {"Retargeting", std::move(options)});
}

OptionGroup liveRetargetOptions(Job& job) {
    OptionGroup group = retargetOptions(job);
    std::erase_if(group.options, [](const Option& option) {
        return option.name == "start-facing-forward" || option.name == "drive" ||
               option.name.find(stageName(Stage::Fingers)) != std::string::npos;
    });
    return group;
}

OptionGroup editOptions(Job& job) {
    OptionGroup group{"Edits, in the order given (options as in --smooth 6,spikes=no or --loop=search=no)"};
    for (const EditKind& kind : editKinds()) {
        Edit sample = kind.defaults;
        const bool isSwitchWithOptions = kind.valueName.empty() && !fieldsOf(sample).empty();
        group.options.push_back({std::string(kind.name), std::string(kind.valueName), flagHelp(kind),
                                 [&](std::string_view text) { job.settings.edits.push_back({parseEdit(kind, text)}); },
                                 isSwitchWithOptions ? Option::Use::Settings : Option::Use::Optional});
    }
    group.options.push_back({"source-edit", "EDIT[=VALUE]",
                             "Any of these edits, applied to the take before it is retargeted, as in --source-edit "
                             "trim=10:200; may be repeated.",
                             [&](std::string_view text) { job.settings.sourceEdits.push_back(sourceEditOf(text)); }});
    return recordedIn(job.clipSetters, std::move(group));
}

OptionGroup exportOptions(Job& job) {
    ExportSettings& settings = job.settings.output;
    NpzOptions& npz = settings.npz;
    return {"Writing the result",
            {{"format", fmt::to_string(fmt::join(formatNames(), "|")), "The format, whatever the output's ending.",
              [&](std::string_view text) { job.format = writtenFormats()[choiceOf(text, formatNames())]; }},
             {"units", "UNIT", "The unit of length to write: m, dm, cm, mm, in, ft, or the metres in one unit.",
              [&](std::string_view text) { settings.metresPerUnit = metresPerUnitOf(text); }},
             {"precision", "N", "Decimals in BVH and CSV; 6 by default.",
              [&](std::string_view text) { settings.precision = integerIn(text, 0, ExportSettings::maxPrecision); }},
             choiceOption<PositionChannels>("translation", positionChannelsNames,
                                            "The joints of a BVH that get position channels.", settings.positions),
             switchOption("root-offset", "Give the root of a character's BVH its place at rest as OFFSET, not zero.",
                          settings.rootOffsetAtRest),
             switchOption("animation-only", "Write an FBX with the skeleton and the new takes, and no mesh.",
                          settings.animationOnly),
             hideMeshOption(job),
             switchOption("t-pose-frame", "Start with one frame in the T-pose.", settings.tPoseFrame),
             choiceOption<RotationForm>("rotations", rotationFormNames, "The form of local rotations in an .npz.",
                                        npz.rotations),
             {"drop-joints", "LIST", "Leave these joints or roles, and their children, out of an .npz.",
              [&](std::string_view text) { std::ranges::copy(commaList(text), std::back_inserter(npz.dropJoints)); }},
             switchOption("no-root-translation", "Keep the hips at the origin in an .npz.", npz.removeRootTranslation),
             switchOption("no-root-rotation", "Keep the hips from turning in an .npz.", npz.removeRootRotation)}};
}

OptionGroup generalOptions(Job& job) {
    const auto setThreads = [&](std::string_view text) {
        const auto cores = static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
        job.threads = std::min(integerIn(text, 0, 100'000), cores);
    };
    Option quiet = switchOption("quiet", "Print warnings and errors, but no notes and no progress.", job.quiet);
    quiet.letter = 'q';
    return {"General",
            {{"jobs", "N", "Use at most N cores; all by default. The result is the same.", setThreads, {}, 'j'},
             {"threads", "N", "The same as --jobs.", setThreads},
             quiet}};
}

} // namespace understudy::options
