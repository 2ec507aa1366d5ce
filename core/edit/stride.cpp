#include "core/edit/stride.h"

#include "core/edit/lookup.h"
#include "core/edit/loops.h"
#include "core/edit/operations.h"
#include "core/locomotion/gait.h"

#include <complex>

namespace understudy::edits {
namespace {

constexpr float swaySeconds = 0.4F;   ///< A blur that leaves the sway of each step in the pose, and turns in the track.
constexpr float leastSpeed = 0.1F;    ///< Turn radii a second. A slower take only shifts its weight.
constexpr float leglessRadius = 0.5F; ///< Metres.

/// Where the body is and how it faces, in each frame.
Track bodyTrack(const Clip& clip, const BodyPlacement& placement, const std::optional<WalkingBody>& body) {
    Track track{.frameTime = clip.frameTime()};
    WorldPose world;
    for (int frame = 0; frame < clip.frameCount(); ++frame) {
        Vec3 place = placement.position(clip.frame(frame));
        Vec2 forward = Stance{.heading = placement.heading(clip.frame(frame))}.forward();
        if (body) {
            toWorld(body->skeleton(), clip.frame(frame), world);
            Vec3 left = Vec3::Zero();
            for (std::size_t leg = 0; leg < body->legs.size(); leg += 2)
                left += world.position(body->legs[leg].hip()) - world.position(body->legs[leg + 1].hip());
            place = body->middleOfHips(world);
            forward = planOf(left.cross(Vec3::UnitY()));
        }
        track.stances.push_back({planOf(place), headingAlong(forward, frame > 0 ? track.stances.back().heading : 0)});
    }
    return track;
}

/// The straight line about which a closed loop sways.
Track steadyLine(Track track) {
    const auto steps = static_cast<float>(track.frameCount() - 1);
    const Vec2 step = (track.stances.back().place - track.stances.front().place) / steps;
    Stance start;
    for (int frame = 0; frame + 1 < track.frameCount(); ++frame) {
        start.place += (track.stances[frame].place - step * frame) / steps;
        start.heading += track.stances[frame].heading / steps;
    }
    for (int frame = 0; frame < track.frameCount(); ++frame)
        track.stances[frame] = {start.place + step * frame, start.heading};
    return track;
}

Track withoutSway(Track track) {
    const int last = track.frameCount() - 1;
    const auto valueAt = [&](int frame) { return atHeight(track.stances[frame].place, track.stances[frame].heading); };
    const auto sigma = static_cast<float>(std::min(swaySeconds / track.frameTime, last / 3.0));
    const std::vector<Vec3> smooth = blurred<Vec3>(last + 1, sigma, [&](int frame) -> Vec3 {
        const int end = std::clamp(frame, 0, last); // Beyond an end, the path goes on and the heading is mirrored.
        const Vec3 mirrored = valueAt(2 * end - frame);
        return atHeight(planOf(2 * valueAt(end) - mirrored), mirrored.y());
    });
    for (int frame = 0; frame <= last; ++frame)
        track.stances[frame] = {planOf(smooth[frame]), smooth[frame].y()};
    return track;
}

/// Metres travelled by each frame, with a treadmill's velocity added.
std::vector<double> distancesOf(const Track& track, const Vec2& treadmill) {
    std::vector<double> distances{0};
    for (int frame = 1; frame < track.frameCount(); ++frame)
        distances.push_back(
            distances.back() +
            (track.stances[frame].place - track.stances[frame - 1].place + treadmill * track.frameTime).norm());
    return distances;
}

/// The mean angle from the way that the body faces to the way that it goes: half a turn for a walk backward.
float driftOf(const Track& track, const Vec2& treadmill) {
    std::complex<float> sum;
    for (int frame = 1; frame < track.frameCount(); ++frame) {
        const Vec2 step = track.stances[frame].place - track.stances[frame - 1].place + treadmill * track.frameTime;
        sum += std::polar(step.norm(), headingAlong(step) - track.stances[frame].heading);
    }
    return std::arg(sum);
}

} // namespace

Stride::Stride(const Take& take)
    : placement_(take), body_(walkingBodyOf(take.character)),
      loops_(take.clip.loops || endsAsItStarts(take.character, take.clip)),
      inPlace_(take.clip.loops ? closedWith(take.clip, closingPose(take.character, take.clip)) : take.clip) {
    assert(take.clip.frameCount() >= 2);
    const Track travel = bodyTrack(inPlace_, placement_, body_);
    own_ = loops_ ? steadyLine(travel) : withoutSway(travel);
    Footing footing;
    if (body_)
        footing = findFooting(*body_, inPlace_,
                              static_cast<float>(distancesOf(own_, Vec2::Zero()).back() / inPlace_.duration()));
    distances_ = distancesOf(own_, footing.treadmill);
    if (const auto speed = static_cast<float>(distance() / inPlace_.duration()); speed > leastSpeed * turnRadius()) {
        speed_ = speed;
        plants_ = std::move(footing.plants);
        const float drift = driftOf(own_, footing.treadmill);
        for (Stance& stance : own_.stances)
            stance.heading += drift;
    }
    forFrames({0, inPlace_.frameCount()},
              [&](int frame) { placement_.move(inPlace_.frame(frame), own_.stances[frame].transform().inverse()); });
}

float Stride::turnRadius() const {
    return body_ ? body_->turnRadius : leglessRadius;
}

Stride::Schedule Stride::repeatedAlong(Track track, float phase) const {
    assert(loops_);
    allowedLength(inPlace_, track.frameCount());
    std::vector<double> frames{0};
    for (int frame = 0; frame < track.frameCount(); ++frame) {
        const float effort = std::max(track.speedAt(frame), turnRadius() * std::abs(track.turnRateAt(frame)));
        frames.push_back(frames.back() +
                         (speed_ > 0 ? cadenceShare(effort / speed_) : 1) * track.frameTime / inPlace_.frameTime());
    }
    const double cycles = frames.back() / lastFrame();
    const double scale = track.loops ? std::max(std::round(cycles), 1.0) / cycles : 1;
    frames.pop_back();
    for (double& frame : frames)
        frame = frame * scale + double{phase} * lastFrame();
    return {std::move(track), std::move(frames)};
}

Stride::Schedule Stride::onceAlong(const Path& path, double pace) const {
    Schedule schedule{{.frameTime = inPlace_.frameTime()}};
    const double end = std::min<double>(placeAmong(distances_, path.length()), lastFrame());
    const int count = allowedLength(inPlace_, std::max(std::floor(end / pace) + 1, 2.0));
    for (int i = 0; i < count; ++i) {
        const double frame = std::min<double>(i * pace, lastFrame());
        const int before = std::min(static_cast<int>(frame), lastFrame() - 1);
        schedule.frames.push_back(frame);
        schedule.track.stances.push_back(
            path.at(std::lerp(distances_[before], distances_[before + 1], frame - before)));
    }
    return schedule;
}

TimeMap Stride::timeOf(const Schedule& schedule, int takeFrames) const {
    TimeMap time = TimeMap::of(takeFrames, allowedLength(inPlace_, schedule.track.frameCount()), [&](int frame) {
        const double counted = schedule.frames[frame];
        return counted > lastFrame() ? std::fmod(counted, lastFrame()) : counted;
    });
    for (int frame = 1; frame < time.frameCount(); ++frame)
        if (time[frame].frame < time[frame - 1].frame)
            time.cutAt(frame);
    return time;
}

Clip Stride::carried(const Schedule& schedule) const {
    const Track& track = schedule.track;
    const TimeMap time = timeOf(schedule, inPlace_.frameCount());
    const auto ownFrame = [&](int frame) { return time[frame].frame; };
    Clip clip = resequenced(inPlace_, time);
    clip.setFrameTime(track.frameTime);
    clip.loops = track.loops;
    std::vector<float> turns(track.frameCount());
    std::vector plants(plants_.size(), std::vector<PlantedPivots>(track.frameCount()));
    forFrames({0, track.frameCount()}, [&](int frame) {
        placement_.move(clip.frame(frame), track.stances[frame].transform());
        turns[frame] = track.stances[frame].heading - own_.at(ownFrame(frame)).heading;
        for (std::size_t leg = 0; leg < plants.size(); ++leg)
            plants[leg][frame] = plants_[leg][std::lround(ownFrame(frame))];
    });
    if (body_ && !plants.empty())
        replant(*body_, plants, turns, clip);
    return clip;
}

} // namespace understudy::edits
