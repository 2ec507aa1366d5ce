#include "core/retarget/proper_body.h"

namespace understudy {

ProperBody::ProperBody(const Character& own, bool byRoles) {
    character_ = byRoles && needsWholeBody(own.skeleton, own.roles) ? whole_.emplace(own).fromOwn(own) : own;
}

std::optional<Take> properTake(const Take& take) {
    const ProperBody body(take.character, true);
    if (!body.differs())
        return std::nullopt;
    return Take{body.character(), body.fromOwn(take.clip), take.repaired};
}

} // namespace understudy
