#include "core/retarget/ensemble.h"

namespace understudy {

EnsembleResult retargetEnsemble(std::span<const CastMember> cast, const Surroundings& surroundings,
                                Diagnostics& diagnostics, const Progress& progress) {
    EnsembleResult result;
    const float each = 1 / static_cast<float>(cast.size());
    for (const CastMember& actor : cast) {
        const float done = each * static_cast<float>(result.actors.size());
        result.actors.push_back(retarget(actor.source, actor.motion, actor.target, actor.settings, diagnostics,
                                         progress.part(done, done + each)));
    }
    for (const Prop& prop : surroundings.props)
        result.props.push_back(prop.track);
    return result;
}

} // namespace understudy
