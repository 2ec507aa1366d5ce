#pragma once

#include "core/import/mapping/rig_shape.h"
#include "core/rig/role_map.h"

// The steps of autoMap. Each fills only roles that have no joint yet.
namespace understudy {

/// Upper, lower and end of each limb, from names where they tell and from symmetry and proportions where not.
void mapLimbs(const RigShape& rig, RoleMap& roles);

/// Hands, and their forearms, in a rig that has no more of a body than that.
void mapLoneHands(const RigShape& rig, RoleMap& roles);

/// Hips, spine, neck, head, face, clavicles and toes, from where the limbs meet.
void mapTrunk(const RigShape& rig, RoleMap& roles);

void mapFingers(const RigShape& rig, Side side, RoleMap& roles);

/// Above 0 when knees and toes point forward with the sides as mapped, and below 0 when they point backward.
struct FacingEvidence {
    float knees = 0;
    float toes = 0;
};
FacingEvidence facingEvidence(const RigShape& rig, const RoleMap& roles);

inline void setIfFree(RoleMap& roles, Role role, JointIndex joint, float confidence) {
    if (!roles.has(role) && joint != noJoint &&
        std::ranges::count(roles.bindings.values, joint, &RoleBinding::joint) == 0)
        roles.set(role, joint, confidence);
}

} // namespace understudy
