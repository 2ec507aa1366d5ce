#include "core/project/joining.h"

#include "core/math/rotation.h"
#include "core/project/ensemble.h"
#include "core/project/load.h"

#include <fmt/format.h>

namespace understudy {
namespace {

const edits::Join* joinOf(const EditEntry& entry) {
    return entry.enabled ? std::get_if<edits::Join>(&entry.edit) : nullptr;
}

/// Names do not matter, and files round their numbers.
bool sameBones(const Skeleton& a, const Skeleton& b) {
    return std::ranges::equal(a.joints(), b.joints(), [](const Joint& x, const Joint& y) {
        return x.parent == y.parent && (x.rest.translation - y.rest.translation).norm() < 1e-4F &&
               angleBetween(x.rest.rotation, y.rest.rotation) < 2e-3F;
    });
}

void dropFromFirstJoin(ClipRecipe& clip) {
    const auto dropIn = [](EditList& list) {
        list.erase(std::ranges::find_if(list, [](const EditEntry& entry) { return joinOf(entry) != nullptr; }),
                   list.end());
    };
    const std::size_t sourceEdits = clip.sourceEdits.size();
    dropIn(clip.sourceEdits);
    dropIn(clip.edits);
    if (clip.sourceEdits.size() < sourceEdits) // These count the frames of what was dropped.
        clip.edits.clear();
}

/// A file is played as the take before it is. `project` gets it as a take, unless it has it already.
ClipRecipe recipeOfFile(Project& project, const ClipRecipe& first, const std::filesystem::path& file) {
    const AssetRef asset = assetNamed(toUtf8(file));
    ClipRecipe recipe{.retarget = first.retarget};
    recipe.retarget.pairs.clear(); // These name the first take's joints and frames.
    recipe.retarget.corrections.clear();
    recipe.lead().drive = first.lead().drive;
    recipe.lead().take = int(std::ranges::find(project.takes, asset, &SceneItem::asset) - project.takes.begin());
    if (recipe.lead().take == std::ssize(project.takes))
        project.takes.push_back({asset});
    return recipe;
}

ClipRecipe recipeOfClip(const Project& project, const std::string& name) {
    const int place = clipNamed(project, name);
    if (place == noItem)
        throw Error(fmt::format("the project has no clip named '{}'", name));
    ClipRecipe recipe = project.clips[place];
    if (hasCompany(recipe))
        throw Error(fmt::format("'{}' has several performers, props or a scene, and only a lone one can follow", name));
    if (std::ranges::count(joinedClips(project, recipe), place) > 0)
        dropFromFirstJoin(recipe);
    return recipe;
}

/// The lead's result, with all the diagnostics from making the clip.
Result resultToJoin(const MadeClip& made) {
    Result result = made.cast.front();
    result.diagnostics = made.diagnostics;
    result.diagnostics.append(made.cast.front().diagnostics);
    result.error = made.error;
    return result;
}

std::optional<BodySurface> surfaceFor(const Take& take, Method method) {
    Diagnostics unsaid;
    return method == Method::Contacts ? fitWholeSurface(take, {}, unsaid) : std::nullopt;
}

Clip withPlants(const Take& take, const Result& joined, const std::vector<ContactCorrection>& plants) {
    if (joined.settings.method != Method::Contacts)
        return {};
    RetargetSettings settings{.stages = joined.settings.stages, .limbs = joined.settings.limbs, .corrections = plants};
    for (const Stage stage : {Stage::Touches, Stage::HandToHand, Stage::Orientation, Stage::PushOut, Stage::Fingers})
        settings.stages[stage].enabled = false;
    const LoadedPtr& body = joined.target ? joined.target : joined.source;
    const bool fits = body && body->wholeSurface && sameRig(body->take->character.skeleton, take.character.skeleton);
    const std::optional<BodySurface> refitted = fits ? std::nullopt : surfaceFor(take, Method::Contacts);
    const Body self{take.character, fits ? body->wholeSurface.get() : refitted ? &*refitted : nullptr};
    Diagnostics unsaid;
    return retarget(self, take.clip, self, settings, unsaid).clip;
}

} // namespace

int clipNamed(const Project& project, std::string_view name) {
    for (const bool given : {true, false})
        for (int place = 0; place < std::ssize(project.clips); ++place)
            if (const ClipRecipe& clip = project.clips[place];
                clip.name.empty() != given && hasSource(project, clip) && clipName(project, clip) == name)
                return place;
    return noItem;
}

std::vector<int> joinedClips(const Project& project, const ClipRecipe& clip) {
    std::vector<int> places;
    for (std::size_t done = 0; done <= places.size(); ++done) {
        const ClipRecipe& next = done == 0 ? clip : project.clips[places[done - 1]];
        for (const EditList* list : {&next.sourceEdits, &next.edits})
            for (const EditEntry& entry : *list)
                if (const edits::Join* join = joinOf(entry); join != nullptr && !join->clip.empty())
                    if (const int place = clipNamed(project, join->clip);
                        place != noItem && std::ranges::count(places, place) == 0)
                        places.push_back(place);
    }
    return places;
}

void copyJoinedClips(const Project& from, Project& to) {
    const auto copyTake = [&](int& take) {
        if (take != noItem)
            to.takes.push_back(from.takes.at(std::exchange(take, static_cast<int>(to.takes.size()))));
    };
    for (const int place : joinedClips(from, from.clip())) {
        ClipRecipe& clip = to.clips.emplace_back(from.clips[place]);
        clip.name = clipName(from, clip);
        clip.exported = false;
        for (Casting& performer : clip.performers) {
            performer.character = to.clip().lead().character;
            copyTake(performer.take);
            for (PartTake& part : performer.parts)
                copyTake(part.take);
        }
    }
}

std::vector<ResultPtr> makeJoined(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip,
                                  EditList ClipRecipe::*list, const MakeOptions& options, const Progress& progress) {
    std::vector<ResultPtr> joined((clip.*list).size());
    for (std::size_t i = 0; i < joined.size(); ++i) {
        const edits::Join* join = joinOf((clip.*list)[i]);
        if (join == nullptr || (join->file.empty() && join->clip.empty()))
            continue;
        try {
            Project own = project;
            ClipRecipe recipe =
                join->clip.empty() ? recipeOfFile(own, clip, join->file) : recipeOfClip(project, join->clip);
            if (list == &ClipRecipe::edits && project.character(clip) != nullptr)
                recipe.lead().character = clip.lead().character;
            else if (!isAutowalk(recipe))
                recipe.lead().character = noItem;
            const MadeClipPtr made = pipeline.make(own, recipe, options, progress);
            joined[i] = pipeline.steps().get(Step::Join, made, [&] { return resultToJoin(*made); });
        } catch (const Error& error) {
            joined[i] = std::make_shared<Result>(Result{.error = error});
        }
    }
    return joined;
}

EditContext withJoining(EditContext context, const EditScript& script, Diagnostics& diagnostics) {
    context.joinedTake = [&](const edits::Join& join, std::size_t entry, const Take& first) {
        const ResultPtr& joined = script.at(entry).joined;
        if (!joined || joined->error || !joined->take)
            throw joined && joined->error ? Error(*joined->error) : Error({join.file}, "it cannot be joined here");
        diagnostics.append(joined->diagnostics);
        if (joined->take->clip.empty())
            throw Error({join.file}, "it has no motion to join; use a file that has frames");
        return JoinedTake{performedBy(first.character, *joined->take, joined->settings.method, diagnostics),
                          markersToCarry(joined->marks)};
    };
    context.solvePlants = [&](std::size_t entry, const Take& take, const std::vector<ContactCorrection>& plants) {
        return withPlants(take, *script.at(entry).joined, plants);
    };
    return context;
}

Take performedBy(const Character& character, const Take& take, Method method, Diagnostics& diagnostics) {
    if (sameBones(character.skeleton, take.character.skeleton))
        return take;
    const std::optional<BodySurface> theirs = surfaceFor(take, method);
    const std::optional<BodySurface> ours = surfaceFor({character, Clip()}, method);
    return {character, retarget({take.character, theirs ? &*theirs : nullptr}, take.clip,
                                {character, ours ? &*ours : nullptr}, {.method = method}, diagnostics)
                           .clip};
}

} // namespace understudy
