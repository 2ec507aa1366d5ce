#include "core/project/crowd.h"

#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/runner.h"
#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/builtin/builtin.h"
#include "core/project/export.h"
#include "lib/options/route_options.h"
#include "lib/options/values.h"

namespace understudy::cli {
namespace {

struct CrowdJob : Job {
    CrowdRecipe recipe;
    std::vector<AssetRef> named; ///< The characters, perhaps after a take.
};

/// A character's file may hold animations too, so it is the take only when one of them is chosen or it has no skin.
bool startsWithTake(const CrowdJob& job, const Pipeline& pipeline) {
    const AssetRef& first = job.named.front();
    if (!job.source.item.asset.clip.empty())
        return true;
    if (!first.builtin.empty())
        return std::ranges::count(builtinClipNames(), first.builtin) > 0;
    const LoadedPtr loaded = pipeline.load({first}, {.withSurface = false});
    return !loaded->take || (loaded->take->clip.frameCount() > 2 && !loaded->take->character.mesh);
}

Exit runCrowd(CrowdJob& job) {
    ExportSettings& settings = job.settings.output;
    settings.format = job.format != nullptr ? job.format : &formatOfFile(settings.file);
    requireSceneFormat(*settings.format);
    const Pipeline pipeline;
    if (job.sources.empty() && startsWithTake(job, pipeline)) {
        job.sources.push_back(job.named.front());
        job.named.erase(job.named.begin());
    }
    CrowdRecipe& recipe = job.recipe;
    const Project project = job.project();
    recipe.clip = project.clip();
    if (!job.sources.empty())
        recipe.take = *project.take();
    else if (!job.clipSetters.empty())
        throw UsageError("edits and retargeting options need a take, and this crowd walks by itself");
    else
        job.diagnostics.note({}, "the crowd has no take, so it walks by itself; to have it perform an animation of a "
                                 "character's file, add --clip NAME or --take FILE");
    for (const AssetRef& asset : job.named) {
        SceneItem& item = recipe.characters.emplace_back(job.target.item);
        item.asset.file = asset.file;
        item.asset.builtin = asset.builtin;
    }
    std::vector<std::filesystem::path> inputs = inputFiles(recipe);
    std::ranges::copy(job.inputs(), std::back_inserter(inputs));
    checkNotAnInput(settings.file, inputs);
    checkWritable(settings.file);
    const Progress progress = statusProgress("", job.quiet);
    exportScene(makeCrowd(recipe, pipeline, job.diagnostics, progress.part(0, 0.5F)).members,
                toUtf8(settings.file.stem()), settings, inputs, job.diagnostics, progress.part(0.5F, 1));
    return Exit::Success;
}

OptionGroup crowdOptions(CrowdJob& job) {
    CrowdRecipe& recipe = job.recipe;
    const auto number = [](double& into, double least, double most) {
        return [&into, least, most](std::string_view text) { into = numberIn(text, least, most); };
    };
    return {"Options",
            {outputOption("FILE", "The scene. A .glb or .usda holds each mesh once, and an .fbx once for each member.",
                          job.settings.output.file),
             {"count", "N", "How many there are.",
              [&](std::string_view text) { recipe.count = integerIn(text, 1, CrowdRecipe::maxCount); },
              Option::Use::Required},
             {"seconds", "S", "How long it lasts.", number(recipe.seconds, 0.01, 86'400), Option::Use::Required},
             {"seed", "N", "Another number gives another crowd; 1 by default.",
              [&](std::string_view text) { recipe.seed = integerIn(text, 0, std::numeric_limits<int>::max()); }},
             {"take", "FILE", "The take, whatever else its file holds; every argument is then a character.",
              [&](std::string_view text) { job.sources = {assetNamed(text)}; }},
             {"speed", "N", "Metres a second; by default the take's own, or an easy walk.",
              number(recipe.speed, 0.001, 100)},
             {"variety", "F", "The share by which paces differ; 0.15 by default.", number(recipe.variety, 0, 0.5)},
             {"fps", "N", "Frames a second; 30 by default.", number(recipe.fps, 1, 1000)},
             {"scene", "FILE", "A mesh for a crowd with no take to walk on, in metres with Y up, or staircase.",
              setPath(recipe.scene)}}};
}

OptionGroup steeringOptions(CrowdRecipe& recipe) {
    const auto setBoundary = [&](std::string_view text) {
        const bool isRadius = parseNumber(text).has_value();
        recipe.boundaryRadius = isRadius ? numberIn(text, 0.001, 1e5) : 0;
        recipe.boundary = isRadius ? edits::Route() : routeOfFlag(text);
    };
    return {"Steering, in metres on the floor",
            {{"goal", "X,Z", "A place to go to; several are visited in turn.",
              [&](std::string_view text) { recipe.goals.push_back(parseGoal(text)); }},
             {"avoid", "X,Z,RADIUS", "A circle to keep out of; may be repeated.",
              [&](std::string_view text) { recipe.obstacles.push_back(parseObstacle(text)); }},
             {"path", "FILE", routeHelp("A polyline to follow"),
              [&](std::string_view text) { recipe.path = routeOfFlag(text); }},
             {"boundary", "FILE",
              "A polygon to stay in, given as a path is; or a number, for a circle about the origin.", setBoundary}}};
}

} // namespace

Command crowdCommand() {
    const auto job = std::make_shared<CrowdJob>();
    OptionGroup takeEdits = editOptions(*job);
    std::erase_if(takeEdits.options, [](const Option& option) {
        return option.name == "fps" || option.name == "path" || option.name == "follow" || option.name == "autowalk";
    });
    return {"crowd",
            "Move many characters as a flock",
            "Members take the characters in turn. Each repeats the take at its own phase and pace, or with no take "
            "walks by itself. No two bodies overlap. The first argument is the take when it is a built-in take, has "
            "motion and no skin, or --clip is given. Edits apply to the take on each character.",
            {"crowd walk average heavy short --count 50 --seconds 10 --boundary 15 -o crowd.glb",
             "crowd dog.glb --count 12 --seconds 20 --goal 0,30 --avoid 0,15,3 -o pack.usda"},
            {{"CHARACTER...", "Rigged characters or built-ins, after an optional TAKE.",
              [job](std::string_view text) { job->named.push_back(assetNamed(text)); }}},
            {crowdOptions(*job), steeringOptions(job->recipe), retargetOptions(*job), sourceOptions(*job),
             targetOptions(*job), exportOptions(*job), std::move(takeEdits), generalOptions(*job)},
            runner(job, [job] { return runCrowd(*job); })};
}

} // namespace understudy::cli
