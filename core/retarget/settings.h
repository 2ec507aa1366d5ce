#pragma once

#include "core/solve/settings.h"

#include <string>
#include <vector>

namespace understudy {

enum class Method : std::uint8_t { Contacts, Rotations };

/// A target joint that follows a source joint whatever their roles: a tail, a prop, any joint of a non-humanoid.
struct JointPair {
    std::string source;
    std::string target;

    bool operator==(const JointPair&) const = default;
};

struct RetargetSettings {
    Method method = Method::Contacts;
    bool startFacingForward = false; ///< Turns the whole take so that it starts facing +Z.
    std::vector<JointPair> pairs;
    EnumArray<Stage, StageSetting> stages;
    EnumArray<Limb, bool> limbs{{true, true, true, true}}; ///< The limbs that contacts may move.
    std::vector<ContactCorrection> corrections;            ///< Later ones overrule earlier ones.

    bool operator==(const RetargetSettings&) const = default;
};

} // namespace understudy
