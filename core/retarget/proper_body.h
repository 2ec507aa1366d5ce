#pragma once

#include "core/rig/whole_body.h"

namespace understudy {

/// A character as the copy and the solve need it: rooted at its hips, with stand-ins for the limbs that it lacks.
class ProperBody {
public:
    /// Without `byRoles` it stays as it is.
    ProperBody(const Character& own, bool byRoles);

    /// False when character() is the one that was given.
    bool differs() const { return whole_.has_value(); }
    const Character& character() const { return character_; }
    void setFloor(float height) { character_.floor = height; }

    Clip fromOwn(const Clip& clip) const { return whole_ ? whole_->fromOwn().carry(clip) : clip; }
    Clip toOwn(Clip clip) const { return whole_ ? whole_->toOwn().carry(clip) : std::move(clip); }

private:
    std::optional<WholeBody> whole_;
    Character character_;
};

/// The take on the proper body to which its surface is fitted. Empty when that is the take's own.
std::optional<Take> properTake(const Take& take);

} // namespace understudy
