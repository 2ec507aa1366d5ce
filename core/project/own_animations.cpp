#include "core/project/own_animations.h"

#include "core/base/user_settings.h"
#include "core/project/run.h"
#include "core/rig/attached.h"
#include "core/rig/regraft.h"

#include <fmt/format.h>

namespace understudy {
namespace {

/// The names of those that the user has neither dropped nor replaced.
std::vector<std::string> wantedAnimations(const Pipeline& pipeline, const Project& project,
                                          std::span<const Take> made) {
    const SceneItem* character = project.character();
    const ExportSettings& output = project.output;
    if (character == nullptr || !output.format->traits.severalClips || extendsCharacterFile(project) ||
        output.ownAnimations == OwnAnimations::Drop || output.animationOnly)
        return {};
    // A user who takes clips from the character's own file has already chosen among them.
    if (std::ranges::any_of(project.takes,
                            [&](const SceneItem& take) { return take.asset.file == character->asset.file; }))
        return {};
    std::vector<std::string> names = pipeline.animationsOf(character->asset);
    std::erase_if(names, [&](const std::string& name) {
        const auto replaces = [&](const Take& take) { return take.clip.name == name; };
        return std::ranges::count(output.droppedAnimations, name) > 0 ||
               (output.ownAnimations == OwnAnimations::Replace && std::ranges::any_of(made, replaces));
    });
    return names;
}

/// True when poses of `own` fit the take as it will be written.
bool hasRigOf(const Take& made, const Skeleton& own) {
    Take bare{withoutAttached(made.character)};
    bare.character.mesh = nullptr;
    const Skeleton written = inFileTree(std::move(bare)).character.skeleton;
    return sameRig(own, written) || gainedRootJoint(own, written);
}

} // namespace

std::vector<Take> ownAnimationsToKeep(const Pipeline& pipeline, const Project& project, std::span<const Take> made,
                                      Diagnostics& diagnostics) {
    const std::vector<std::string> names = wantedAnimations(pipeline, project, made);
    if (names.empty())
        return {};
    const SceneItem& item = *project.character();
    std::vector<Take> kept;
    if (keepsOwnAnimations(project) && !made.empty()) {
        Diagnostics saidOnLoading;
        FileContents contents = readAllClips(item.asset, saidOnLoading);
        const Character own = inFileTree({takeOf(pipeline.character(item, false), saidOnLoading).character}).character;
        const bool fits = sameRig(contents.asset.skeleton, own.skeleton) &&
                          std::ranges::all_of(made, [&](const Take& take) { return hasRigOf(take, own.skeleton); });
        for (Clip& clip : contents.clips)
            if (fits && !clip.empty() && std::ranges::count(names, clip.name) > 0)
                kept.push_back({own, std::move(clip)});
    }
    if (kept.size() < names.size())
        diagnostics.warn({item.asset.file},
                         fmt::format("its own animations ({}) are not in the result, which is written anew",
                                     names.size() - kept.size()),
                         {{"to keep them, give the file as a take too,", UserSetting::AllAnimations}});
    return kept;
}

} // namespace understudy
