#include "understudy/live.h"

#include "core/import/doubts.h"
#include "core/retarget/live.h"
#include "core/rig/regraft.h"
#include "lib/attempt.h"
#include "lib/operations.h"
#include "lib/take_state.h"

namespace understudy::api {
namespace {

/// Between a character's anatomy, on which it is solved, and its file's tree, which is the library's.
Regraft toListed(const Take& take) {
    const Character& character = take.state().take->character;
    return character.fileTree.empty() ? Regraft(character.skeleton, graftsOf(character.skeleton))
                                      : toFileTree(character.skeleton, character.fileTree);
}

LoadedPtr withSurface(const Take& take, Party party, Diagnostics& diagnostics) {
    const Pipeline& pipeline = take.state().pipeline;
    LoadedPtr loaded = party == Party::Source ? pipeline.load(itemOf(take)) : pipeline.character(itemOf(take));
    Diagnostics saidBefore;
    loaded->report(saidBefore);
    warnOfDoubts(*loaded->take, party, diagnostics);
    return loaded;
}

} // namespace

struct Live::State {
    LiveRetargeter retargeter;
    Regraft fromPerformers;
    Regraft toCharacters;
    LocalPose standing; ///< It gives the translations that a frame leaves out.
    LocalPose local;
    WorldPose world;
};

Result<Live::Frame> Live::step(std::span<const float> rotations, std::span<const float> translations,
                               double seconds) const {
    return attempted({}, [&] {
        State& state = *state_;
        LocalPose pose = state.standing;
        if (rotations.size() != 4 * pose.size() || (translations.size() != 3 && translations.size() != 3 * pose.size()))
            throw Error(
                fmt::format("the performer has {} joints, so a frame needs {} numbers of rotations and 3 or {} of "
                            "translations, not {} and {}",
                            pose.size(), 4 * pose.size(), 3 * pose.size(), rotations.size(), translations.size()));
        for (std::size_t joint = 0; joint < pose.size(); ++joint)
            pose[joint].rotation = Quat(&rotations[4 * joint]);
        for (std::size_t joint = 0; joint < translations.size() / 3; ++joint)
            pose[joint].translation = Vec3(&translations[3 * joint]);
        state.local = state.toCharacters.carry(state.retargeter.step(state.fromPerformers.carry(pose), seconds));
        toWorld(state.toCharacters.skeleton(), state.local, state.world);
        return Frame{posesOf(state.local), posesOf(state.world.joints)};
    });
}

Result<Live> live(const Take& performer, const Take& character, const Settings& settings) {
    options::ExportJob job;
    return attempted(job.diagnostics, [&] {
        applySettings(Operation::Live, settings, job);
        const LoadedPtr source = withSurface(performer, Party::Source, job.diagnostics);
        const LoadedPtr target = withSurface(character, Party::Target, job.diagnostics);
        LiveRetargeter retargeter({source->take->character, source->wholeSurface.get()},
                                  {target->take->character, target->wholeSurface.get()}, job.settings.retarget,
                                  job.diagnostics);
        const Regraft toPerformers = toListed(performer);
        return Live(std::make_shared<Live::State>(
            Live::State{std::move(retargeter), toPerformers.inverse(), toListed(character),
                        toPerformers.carry(source->take->character.reference.local)}));
    });
}

} // namespace understudy::api
