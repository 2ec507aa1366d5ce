#pragma once

#include "core/solve/terms/term.h"

namespace understudy {

/// Follows every actor's segments for the separation terms, which come after it. It adds no residual: at each key it
/// fills PosedActor::moves.
class SegmentTracks : public Term {
public:
    using Core = std::array<Vec3, 2>;

    SegmentTracks(std::span<Actor* const> actors, const Keys& keys);

    void observe(const KeyPose& pose) override;
    void add(KeyPose& pose) override;

    /// One for each segment of the actor's performer.
    std::span<const Core> performersCores(const Actor& actor, int key) const;

private:
    struct Track {
        std::size_t performerSegments = 0;
        std::size_t segments = 0;
        std::vector<Core> performer; ///< For each key and segment.
        std::vector<Core> seen;      ///< Likewise: the character's, when the key was last solved.
    };

    std::vector<Track> tracks_; ///< For each actor.
};

} // namespace understudy
