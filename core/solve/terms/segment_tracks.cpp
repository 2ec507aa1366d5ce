#include "core/solve/terms/segment_tracks.h"

#include <utility>

namespace understudy {

SegmentTracks::SegmentTracks(std::span<Actor* const> actors, const SolvedFrames& solved) {
    for (const Actor* actor : actors) {
        Track& track = tracks_.emplace_back();
        track.performerSegments = actor->performer.size();
        track.segments = actor->body.size();
        track.performer.resize(solved.count() * track.performerSegments);
        track.seen.assign(solved.count() * track.segments, {Vec3::Zero(), Vec3::Zero()});
    }
}

void SegmentTracks::observe(const FramePose& pose) {
    for (std::size_t actor = 0; actor < tracks_.size(); ++actor) {
        Track& track = tracks_[actor];
        for (std::size_t segment = 0; segment < track.performerSegments; ++segment)
            track.performer[pose.sample * track.performerSegments + segment] =
                pose.actors[actor].performer.core(static_cast<int>(segment));
    }
}

// A move is measured at the core. What a roll about that adds is small beside the distance at which skin is watched.
void SegmentTracks::add(FramePose& pose) {
    for (std::size_t actor = 0; actor < tracks_.size(); ++actor) {
        Track& track = tracks_[actor];
        PosedActor& posed = pose.actors[actor];
        posed.moves.resize(track.segments);
        for (std::size_t segment = 0; segment < track.segments; ++segment) {
            const Core now = posed.proxy.core(static_cast<int>(segment));
            const Core before = std::exchange(track.seen[pose.sample * track.segments + segment], now);
            posed.moves[segment] =
                std::sqrt(std::max((now[0] - before[0]).squaredNorm(), (now[1] - before[1]).squaredNorm()));
        }
    }
}

std::span<const SegmentTracks::Core> SegmentTracks::performersCores(const Actor& actor, int sample) const {
    const Track& track = tracks_[actor.index];
    return std::span(track.performer).subspan(sample * track.performerSegments, track.performerSegments);
}

} // namespace understudy
