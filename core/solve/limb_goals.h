#pragma once

#include "core/solve/terms/term.h"

namespace understudy {

/// Where the solve wanted each of one actor's limbs, at the samples and between them.
class LimbGoals {
public:
    LimbGoals(const Actor& actor, const SolvedFrames& solved)
        : actor_(actor), solved_(solved), goals_(solved.count()),
          plants_(solved.count() * enumCount<Limb>, Dofs::Zero()) {}

    /// Takes a sample's last solution, and what the terms say that it misses.
    void record(const FramePose& pose, const LimbMisses& misses);
    EnumArray<Limb, LimbGoal> at(int frame) const;

    /// A planted leg is interpolated by the place of its ankle: by its corrections alone, it would keep whatever jitter
    /// the take has between two samples.
    void interpolatePlants(int frame, LocalPoseRef local) const;

private:
    const Actor& actor_;
    const SolvedFrames& solved_;
    std::vector<EnumArray<Limb, LimbGoal>> goals_;
    std::vector<Dofs> plants_; ///< For each sample and limb: where its end is, and fourth how firmly it stands there.
};

} // namespace understudy
