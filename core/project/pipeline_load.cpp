#include "core/project/hidden_meshes.h"
#include "core/project/people.h"
#include "core/project/steps.h"
#include "core/retarget/proper_body.h"
#include "core/rig/body_measures.h"

#include <fmt/format.h>

namespace understudy {
namespace {

bool holdsSeveralClips(const AssetRef& ref) {
    const Format* format = readerOf(ref.file);
    return format != nullptr && format->traits.severalClips;
}

SkinKey skinKeyOf(const Character& character) {
    SkinKey key{character.mesh};
    for (const RoleBinding& binding : character.roles.bindings)
        key.roles.push_back(binding.joint);
    for (const LocalPose& pose : {restPose(character.skeleton), character.reference.local})
        for (const Transform& local : pose) {
            key.poses.insert(key.poses.end(), local.rotation.coeffs().begin(), local.rotation.coeffs().end());
            key.poses.insert(key.poses.end(), local.translation.begin(), local.translation.end());
        }
    return key;
}

} // namespace

/// The steps from one item's files to its Loaded.
class Pipeline::Loader {
public:
    Loader(const Pipeline& pipeline, const SceneItem& item, const Progress& progress)
        : files_(*pipeline.files_), performers_(*pipeline.performers_), clips_(pipeline.clips_.get()),
          revision_(pipeline.revision_), item_(item), progress_(progress) {}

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
        return shared ? *files_.contents.get(ref, revision_, read)
                      : *remembered(clips_, &ClipSteps::contents, ref, revision_, read);
    }

    LoadedPtr load(const LoadOptions& options) const {
        Attempt<FileContents> file = contents();
        if (clips_ == nullptr && isLoneTake(file.value)) // Like a BVH, it is cheaper to read again than to copy.
            files_.contents.drop(item_.asset);
        progress_.report(0.7F);
        const std::optional<double> floor = floorOf(file.value);
        LoadedPtr bare = remembered(clips_, &ClipSteps::understood,
                                    {item_.asset, item_.overrides, options.purpose, item_.hiddenMeshes}, revision_,
                                    [&] { return understood(std::move(file), floor, options.purpose); });
        progress_.report(0.85F);
        if (!options.withSurface || !bare->take)
            return bare;
        const std::shared_ptr<const Attempt<BodySurface>> fit = fitted(bare->take);
        return remembered(clips_, &ClipSteps::loaded, {bare->take, item_.surface}, revision_, [&] {
            Loaded loaded = *bare;
            loaded.diagnostics.append(fit->diagnostics);
            loaded.surfaceError = fit->error;
            if (fit->value)
                setSurface(loaded, std::make_shared<BodySurface>(editSurface(*fit->value, item_.surface.edits)));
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
            const auto kept = files_.meshes.get({whole, item_.hiddenMeshes}, revision_,
                                                [&] { return withoutMeshes(whole.get(), item_.hiddenMeshes); });
            take.character.mesh = kept->parts.empty() ? nullptr : kept;
            loaded.take = std::make_shared<Take>(std::move(take));
        } catch (const Error& error) {
            loaded.error = Error({take.character.file}, error.cause());
        }
    }

    std::optional<double> floorOf(const ContentsPtr& file) const {
        if (!file || file->clips.size() < 2 || item_.overrides.floor)
            return std::nullopt;
        Overrides overrides = item_.overrides; // Without what is about the T-pose, which a drag changes often.
        overrides.referenceFrame.reset();
        overrides.referenceTweaks.clear();
        return *files_.floors.get({file, overrides}, revision_, [&] { return sharedFloor(*file, overrides); });
    }

    std::shared_ptr<const Attempt<BodySurface>> fitted(const TakePtr& take) const {
        const SurfaceRecipe& recipe = item_.surface;
        const auto fit = [&] {
            return attempt<BodySurface>([&](Diagnostics& notes) {
                const bool borrows =
                    recipe.file.empty() && !recipe.performer.empty() && hasLimbs(take->character.roles);
                return fitWholeSurface(*take, recipe, notes, borrows ? performer(notes).get() : nullptr);
            });
        };
        if (take->character.mesh && recipe.file.empty() && recipe.performer.empty())
            return files_.skins.get(skinKeyOf(take->character), revision_, fit);
        return remembered(clips_, &ClipSteps::fitted, {take, recipe.file, recipe.performer}, revision_, fit);
    }

    std::shared_ptr<const Performer> performer(Diagnostics& notes) const {
        const auto person = performers_.performers.get(item_.surface.performer, revision_, [&] {
            return attempt<Performer>([&](Diagnostics& said) { return loadPerformer(item_.surface.performer, said); });
        });
        person->report(notes);
        return person->value;
    }

    FileSteps& files_;
    PerformerSteps& performers_;
    ClipSteps* clips_;
    int revision_;
    const SceneItem& item_;
    const Progress& progress_;
};

std::vector<std::string> Pipeline::animationsOf(const AssetRef& ref) const {
    if (!holdsSeveralClips(ref))
        return {};
    const Attempt<FileContents> file = Loader(*this, {ref}, {}).contents();
    if (file.error)
        throw Error(*file.error);
    return file.value->asset.clipNames;
}

LoadedPtr Pipeline::load(const SceneItem& item, const LoadOptions& options, const Progress& progress) const {
    return Loader(*this, item, progress).load(options);
}

std::vector<PartSource> Pipeline::loadParts(const Project& project, const ClipRecipe& clip) const {
    std::vector<PartSource> parts;
    if (project.character(clip) != nullptr)
        for (const PartTake& part : clip.lead().parts)
            parts.push_back({load(project.takes.at(part.take), {Purpose::Retarget}), part.drive});
    return parts;
}

std::optional<BodySurface> fitWholeSurface(const Take& take, const SurfaceRecipe& recipe, Diagnostics& diagnostics,
                                           const Performer* performer) {
    const std::optional<Take> proper = properTake(take);
    return fitSurface(proper ? *proper : take, recipe, diagnostics, performer);
}

void setSurface(Loaded& loaded, SurfacePtr surface) {
    const Character& character = loaded.take->character;
    loaded.properSurface = surface;
    loaded.surface = canHaveSurface(character) ? std::move(surface) : nullptr;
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
