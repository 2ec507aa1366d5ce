#include "core/retarget/proper_body.h"

#include "core/rig/chains.h"
#include "core/rig/ik_bones.h"

namespace understudy {

ProperBody::ProperBody(const Character& own, Mend mend) {
    if (mend == Mend::Limbs && needsWholeBody(own.skeleton, own.roles))
        whole_.emplace(own);
    if (const std::optional<LeggedBody> legged = mend == Mend::Paws ? leggedBodyOf(own) : std::nullopt)
        joined_ = JoinedRig::of(own, legged->legs);
    character_ = whole_ ? whole_->fromOwn(own) : joined_ ? joined_->character() : own;
}

Clip ProperBody::fromOwn(const Clip& clip) const {
    return whole_ ? whole_->fromOwn(clip) : joined_ ? joined_->fromOwn(clip) : clip;
}

Clip ProperBody::toOwn(Clip clip) const {
    return whole_ ? whole_->toOwn(clip) : joined_ ? joined_->toOwn(clip) : std::move(clip);
}

std::optional<Take> properTake(const Take& take) {
    const ProperBody body(take.character, ProperBody::Mend::Limbs);
    if (!body.differs())
        return std::nullopt;
    return Take{body.character(), body.fromOwn(take.clip), take.repaired};
}

void poseFollowers(Take& take) {
    moveIkBones(take.character, take.clip);
}

} // namespace understudy
