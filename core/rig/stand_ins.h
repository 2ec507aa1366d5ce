#pragma once

#include "core/rig/whole_body.h"

namespace understudy {

/// The joints of a whole body: first the skeleton's own, then the stand-ins. A parent may come after its child.
struct WholeBodyDraft {
    std::vector<Joint> joints;
    std::vector<WholeBody::Link> links;
    RoleMap roles;
};

WholeBodyDraft draftWholeBody(const Skeleton& own, const RoleMap& roles, const TrunkPose& standing);

} // namespace understudy
