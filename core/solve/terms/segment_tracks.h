#pragma once

#include "core/solve/terms/term.h"

namespace understudy {

/// Follows every actor's segments for the separation terms, which come after it. It adds no residual: at each sample it
/// fills PosedActor::moves.
class SegmentTracks : public Term {
public:
    using Core = std::array<Vec3, 2>;

    SegmentTracks(std::span<Actor* const> actors, const SolvedFrames& solved);

    void observe(const FramePose& pose) override;
    void add(FramePose& pose) override;

    /// One for each segment of the actor's performer.
    std::span<const Core> performersCores(const Actor& actor, int sample) const;

private:
    struct Track {
        std::size_t performerSegments = 0;
        std::size_t segments = 0;
        std::vector<Core> performer; ///< For each sample and segment.
        std::vector<Core> seen;      ///< Likewise: the character's, when the sample was last solved.
    };

    std::vector<Track> tracks_; ///< For each actor.
};

} // namespace understudy
