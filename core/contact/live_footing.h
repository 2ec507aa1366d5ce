#pragma once

#include "core/contact/plants.h"

namespace understudy {

/// Keeps a live performer's last frames, and finds in them the floor and what is planted now. It refers to the
/// character.
class LiveFooting {
public:
    LiveFooting(const Character& performer, Rig rig);

    /// Takes the next frame, and moves it up or down so that the floor which has been learnt is the character's.
    /// Frames are `frameTime` apart.
    void add(LocalPoseRef pose, double frameTime);
    /// The next frame does not follow from the last.
    void cut() { first_ = true; }

    /// Those of the last frame alone.
    const Plants& plants() const { return plants_; }

private:
    void learnFloor(LocalPoseView pose, float seconds);
    void lower(LocalPoseRef pose, float drop) const;

    const Character& performer_;
    Rig rig_;
    Clip recent_;
    Plants plants_;
    float floor_ = 0; ///< Above the character's.
    bool first_ = true;
};

} // namespace understudy
