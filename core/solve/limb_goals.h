#pragma once

#include "core/solve/terms/term.h"

namespace understudy {

/// Where the solve wanted each of one actor's limbs, at the keys and between them.
class LimbGoals {
public:
    LimbGoals(const Actor& actor, const Keys& keys)
        : actor_(actor), keys_(keys), goals_(keys.count()), plants_(keys.count() * enumCount<Limb>, Dofs::Zero()) {}

    /// Takes a key's last solution, and what the terms say that it misses.
    void record(const KeyPose& pose, const LimbMisses& misses);
    EnumArray<Limb, LimbGoal> at(int frame) const;

    /// A planted leg is interpolated by the place of its ankle: by its corrections alone, it would keep whatever jitter
    /// the take has between two keys.
    void interpolatePlants(int frame, LocalPoseRef local) const;

private:
    const Actor& actor_;
    const Keys& keys_;
    std::vector<EnumArray<Limb, LimbGoal>> goals_;
    std::vector<Dofs> plants_; ///< For each key and limb: where its end is, and fourth how firmly it stands there.
};

} // namespace understudy
