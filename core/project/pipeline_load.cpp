#include "core/base/user_settings.h"
#include "core/import/fit/point_people.h"
#include "core/import/people.h"
#include "core/project/attempt.h"
#include "core/project/hidden_meshes.h"
#include "core/project/load.h"
#include "core/project/pipeline.h"
#include "core/project/skin_key.h"
#include "core/rig/body_measures.h"

#include <fmt/format.h>

namespace understudy {
namespace {

bool holdsSeveralClips(const AssetRef& ref) {
    const Format* format = readerOf(ref.file);
    return format != nullptr && format->traits.severalClips;
}

/// Leaves of a file of several people the one that `person` counts to, from 1. With 0, a take that is to be retargeted
/// is left with the first, and any other with all, though only one body is fitted to points. Returns how many there
/// were.
int choosePerson(Asset& asset, int person, Purpose purpose, Diagnostics& diagnostics) {
    const std::vector<JointIndex> people = peopleIn(asset);
    const auto pointsOf = asset.points ? pointsOfEachPerson(*asset.points) : std::vector<std::vector<int>>();
    const int count = std::max({static_cast<int>(people.size()), static_cast<int>(pointsOf.size()), 1});
    if (person == 0 && purpose == Purpose::Keep && (pointsOf.empty() || asset.points->markers))
        return count;
    if (person > count)
        throw Error({asset.file}, fmt::format("there is no person {} in it: it holds {}{}", person, count,
                                              asset.clipNames.empty() ? "" : " in each of its clips"));
    if (count > 1 && person == 0)
        diagnostics.warn({asset.file},
                         fmt::format("it holds {} people, and only the first is used (#1 after its name "
                                     "says so)",
                                     count),
                         {{"add the others", UserSetting::Partners}});
    if (!pointsOf.empty())
        asset.points = std::make_shared<PointTake>(somePoints(*asset.points, pointsOf[std::max(person, 1) - 1]));
    else if (count > 1)
        asset = personAt(asset, people[std::max(person, 1) - 1]);
    return count;
}

/// The steps from one item's files to its Loaded.
class ItemLoader {
    using ContentsPtr = std::shared_ptr<const FileContents>;

public:
    ItemLoader(const StepCache& steps, const SceneItem& item, const Progress& progress)
        : steps_(steps), item_(item), progress_(progress) {}

    /// A file of several animations is kept whole. Any other is kept only by a pipeline that keeps everything.
    Attempt<FileContents> contents() const {
        AssetRef ref = item_.asset;
        ref.person = 0;
        const bool shared = holdsSeveralClips(ref);
        if (shared)
            ref.clip.clear();
        const auto read = [&] {
            return attempt<FileContents>(
                [&](Diagnostics& notes) { return readAllClips(ref, notes, progress_.part(0, 0.7F)); });
        };
        return *steps_.get(shared ? Step::ReadLibrary : Step::Read, ref, read);
    }

    LoadedPtr load(const LoadOptions& options) const {
        Attempt<FileContents> file = contents();
        if (!steps_.keeps(StepScope::Clip) &&
            isLoneTake(file.value)) // Like a BVH, it is cheaper to read again than to copy.
            steps_.drop(Step::ReadLibrary, item_.asset);
        progress_.report(0.7F);
        const std::optional<double> floor = floorOf(file.value);
        LoadedPtr bare =
            steps_.get(Step::Understand, std::tuple(item_.asset, item_.overrides, options.purpose, item_.hiddenMeshes),
                       [&] { return understood(std::move(file), floor, options.purpose); });
        progress_.report(0.85F);
        if (!options.withSurface || !bare->take)
            return bare;
        const AttemptPtr<BodySurface> fit = fitted(bare->take);
        return steps_.get(Step::EditSurface, std::tuple(bare->take, item_.surface), [&] {
            Loaded loaded = *bare;
            loaded.diagnostics.append(fit->diagnostics);
            loaded.surfaceError = fit->error;
            if (fit->value)
                loaded.setSurface(std::make_shared<BodySurface>(editSurface(*fit->value, item_.surface.edits)));
            return loaded;
        });
    }

private:
    bool isLoneTake(const ContentsPtr& file) const {
        return file && file->clips.size() == 1 && !file->clips[0].empty() && !file->asset.mesh &&
               item_.asset.clip.empty();
    }

    static Asset withItsLoneTake(FileContents file) {
        file.asset.clip = std::move(file.clips[0]);
        return std::move(file.asset);
    }

    Loaded understood(Attempt<FileContents> file, std::optional<double> floor, Purpose purpose) const {
        Loaded loaded;
        Attempt<Take> take = attempt<Take>([&](Diagnostics& notes) {
            file.report(notes);
            loaded.clipNames = file.value->asset.clipNames;
            loaded.positionsAlone = file.value->asset.points != nullptr;
            const bool lone =
                file.value->clips.empty() && (item_.asset.clip.empty() || !holdsSeveralClips(item_.asset));
            Asset asset = lone                     ? usedUp(std::move(file.value)).asset
                          : isLoneTake(file.value) ? withItsLoneTake(usedUp(std::move(file.value)))
                                                   : withAnimation(*file.value, item_.asset.clip, notes);
            loaded.people = choosePerson(asset, item_.asset.person, purpose, notes);
            Overrides overrides = item_.overrides;
            if (floor) {
                overrides.floor = floor;
                notes.note({asset.file}, fmt::format("floor: at {:.4g} units, for all of its animations", *floor));
            }
            return understandAsset(std::move(asset), item_.asset, overrides, notes, purpose);
        });
        loaded.take = take.value;
        loaded.diagnostics = take.diagnostics;
        loaded.error = take.error;
        take.value = nullptr;
        if (loaded.take)
            hideMeshes(loaded);
        return loaded;
    }

    /// What is left is shared as the whole mesh is, so that its surface is fitted once.
    void hideMeshes(Loaded& loaded) const {
        const std::shared_ptr<const SkinnedMesh> whole = loaded.take->character.mesh;
        loaded.meshNames = meshNames(whole.get());
        if (item_.hiddenMeshes.empty())
            return;
        Take take = usedUp(std::move(loaded.take));
        try {
            const auto kept = steps_.get(Step::HideMeshes, std::tuple(whole, item_.hiddenMeshes),
                                         [&] { return withoutMeshes(whole.get(), item_.hiddenMeshes); });
            take.character.mesh = kept->parts.empty() ? nullptr : kept;
            loaded.take = std::make_shared<Take>(std::move(take));
        } catch (const Error& error) {
            loaded.error = Error({take.character.file}, error.cause(), error.cures());
        }
    }

    std::optional<double> floorOf(const ContentsPtr& file) const {
        if (!file || file->clips.size() < 2 || item_.overrides.floor)
            return std::nullopt;
        Overrides overrides = item_.overrides; // Without what is about the T-pose, which a drag changes often.
        overrides.referenceFrame.reset();
        overrides.referenceTweaks.clear();
        return *steps_.get(Step::Floor, std::tuple(file, overrides), [&] { return sharedFloor(*file, overrides); });
    }

    AttemptPtr<BodySurface> fitted(const TakePtr& take) const {
        const SurfaceRecipe& recipe = item_.surface;
        const auto fit = [&] {
            return attempt<BodySurface>([&](Diagnostics& notes) {
                const bool borrows =
                    recipe.file.empty() && !recipe.performer.empty() && hasLimbs(take->character.roles);
                return fitWholeSurface(*take, recipe, notes, borrows ? performer(notes).get() : nullptr);
            });
        };
        if (take->character.mesh && recipe.file.empty() && recipe.performer.empty())
            return steps_.get(Step::FitSkin, skinKeyOf(take->character), fit);
        return steps_.get(Step::FitSurface, std::tuple(take, recipe.file, recipe.performer), fit);
    }

    std::shared_ptr<const Performer> performer(Diagnostics& notes) const {
        const auto person = steps_.get(Step::Performer, item_.surface.performer, [&] {
            return attempt<Performer>(
                [&](Diagnostics& messages) { return loadPerformer(item_.surface.performer, messages); });
        });
        person->report(notes);
        return person->value;
    }

    const StepCache& steps_;
    const SceneItem& item_;
    const Progress& progress_;
};

} // namespace

std::vector<std::string> Pipeline::animationsOf(const AssetRef& ref) const {
    const Format* format = readerOf(ref.file);
    if (format == nullptr || !(format->traits.severalClips || format->traits.separateTakes))
        return {};
    const Attempt<FileContents> file = ItemLoader(steps_, {ref}, {}).contents();
    if (file.error)
        throw Error(*file.error);
    return file.value->asset.clipNames;
}

LoadedPtr Pipeline::load(const SceneItem& item, const LoadOptions& options, const Progress& progress) const {
    return ItemLoader(steps_, item, progress).load(options);
}

LoadedPtr Pipeline::character(const SceneItem& item, bool withSurface, const Progress& progress) const {
    return *steps_.get(Step::Character, std::tuple(withoutLooks(item), withSurface),
                       [&] { return load(item, {.withSurface = withSurface}, progress); });
}

void Loaded::report(Diagnostics& into) const {
    into.append(diagnostics);
    if (const std::optional<Error>& failed = failure())
        throw Error(*failed);
}

void Loaded::setSurface(std::shared_ptr<const BodySurface> fitted) {
    surface = canHaveSurface(take->character) ? fitted : nullptr;
    wholeSurface = std::move(fitted);
}

Take loadTake(const SceneItem& item, Diagnostics& diagnostics, const Progress& progress) {
    LoadedPtr loaded = Pipeline().load(item, {.withSurface = false}, progress);
    return takeOf(std::move(loaded), diagnostics);
}

Take takeOf(LoadedPtr given, Diagnostics& diagnostics) {
    Loaded loaded = usedUp(std::move(given));
    diagnostics.append(loaded.diagnostics);
    if (loaded.error)
        throw Error(*loaded.error);
    return usedUp(std::move(loaded.take));
}

} // namespace understudy
