#include "core/import/fit/mend.h"

#include "core/anim/frame_runs.h"
#include "core/import/rest_pose/checks.h"
#include "core/math/rotation.h"

#include <fmt/format.h>
#include <map>
#include <numeric>
#include <set>

namespace understudy {
namespace {

/// True when the whole body has turned about since the frame before, as across a cut. Its sides change places then too,
/// but so do its toes and its heels.
bool turnsAbout(const BodyTracks& body, int frame) {
    const Quat halfTurn = rotationAbout(directionOr(body.trunk(frame), Vec3::UnitY()), pi);
    const auto fromHips = [&](Role role, int when) -> Vec3 {
        return body[role][when] - body.middle(Role::LeftUpperLeg, when);
    };
    float missIfTurned = 0;
    float missIfSwapped = 0;
    for (const Role role : allOf<Role>()) {
        if (!body.has(role) || !body.has(mirrored(role)))
            continue;
        const Vec3 now = fromHips(role, frame);
        const Vec3 own = fromHips(role, frame - 1);
        const Vec3 other = fromHips(mirrored(role), frame - 1);
        if (!isSeen(now + own + other))
            continue;
        missIfTurned += (now - halfTurn * own).squaredNorm();
        missIfSwapped += std::min((now - own).squaredNorm(), (now - other).squaredNorm());
    }
    return missIfTurned < missIfSwapped / 2;
}

/// An estimator that loses track of which way a body faces gives each of a pair of limbs the other's points. Returns
/// the number of frames in which it did. `left` runs from the limb's first joint to its last.
int undoSideSwaps(BodyTracks& body, std::pair<Role, Role> left, std::initializer_list<Keypoint> leftKeypoints) {
    // The swapped points must be this much nearer to the last frame's. No limbs really change places in one frame.
    constexpr float clearlyNearer = 0.3F;
    std::vector<std::pair<PointTrack*, PointTrack*>> pairs;
    for (const Role role : allOf<Role>())
        if (role >= left.first && role <= left.second && body.hasPair(role))
            pairs.emplace_back(&body.joints[role], &body.joints[mirrored(role)]);
    for (const Keypoint keypoint : leftKeypoints)
        if (body.hasPair(keypoint))
            pairs.emplace_back(&body.keypoints[keypoint], &body.keypoints[onSide(keypoint, Side::Right)]);

    std::vector<char> changes(body.frames);
    body.forEachFrame([&](int frame) {
        float kept = 0;
        float swapped = 0;
        int seen = 0;
        for (const auto& [one, other] : pairs) {
            const Vec3 now = (*one)[frame] - (*other)[frame];
            const Vec3 before = (*one)[std::max(frame - 1, 0)] - (*other)[std::max(frame - 1, 0)];
            if (!isSeen(now + before))
                continue;
            kept += (now - before).norm();
            swapped += (now + before).norm() + ((*one)[frame] - (*other)[std::max(frame - 1, 0)]).norm();
            ++seen;
        }
        changes[frame] = static_cast<char>(seen > 1 && swapped < clearlyNearer * kept && !turnsAbout(body, frame));
    });
    std::partial_sum(changes.begin(), changes.end(), changes.begin(), std::bit_xor<>());
    const char wrong = 2 * std::ranges::count(changes, 1) > body.frames ? 0 : 1;
    for (int frame = 0; frame < body.frames; ++frame)
        if (changes[frame] == wrong)
            for (const auto& [one, other] : pairs)
                std::swap((*one)[frame], (*other)[frame]);
    return static_cast<int>(std::ranges::count(changes, wrong));
}

/// A cut is a step far larger than those beside it, as after the T-pose that many takes start with.
std::vector<FrameRange> findShots(const BodyTracks& body) {
    constexpr float leastJump = 0.08F; // Metres, as the mean of the limbs' joints.
    constexpr float timesItsNeighbours = 4;
    std::vector<float> steps(body.frames + 1); // Into each frame.
    body.forEachFrame([&](int frame) {
        int seen = 0;
        for (const LimbRoles& limb : limbRoles)
            for (const Role role : {limb.upper, limb.lower, limb.end})
                if (frame > 0 && body.has(role) && isSeen(body[role][frame] - body[role][frame - 1])) {
                    steps[frame] += (body[role][frame] - body[role][frame - 1]).norm();
                    ++seen;
                }
        steps[frame] /= static_cast<float>(std::max(seen, 1));
    });
    std::vector<FrameRange> shots{{0, body.frames}};
    for (int frame = 1; frame < body.frames; ++frame)
        if (const float usual = std::max(steps[frame - 1], steps[frame + 1]);
            steps[frame] > std::max(leastJump, timesItsNeighbours * usual) && (usual > 0 || frame == 1)) {
            shots.back().end = frame;
            shots.push_back({frame, body.frames});
        }
    return shots;
}

/// True for a point that is farther from the median of its neighbours in time than motion and noise can put it.
bool jumpsAndReturns(const BodyTracks& body, const PointTrack& track, FrameRange shot, int frame) {
    constexpr float strongestAcceleration = 100; // m/s^2: a boxer's fist as it turns back.
    constexpr double neighbourSeconds = 1.0 / 30;
    const int stride = static_cast<int>(std::clamp(std::round(neighbourSeconds / body.frameTime), 1.0, 1000.0));
    FrameSample around;
    for (int i = -2; i <= 2; ++i)
        around.push_back(std::clamp(frame + i * stride, shot.begin, shot.end - 1));
    const auto seconds = static_cast<float>(stride * body.frameTime);
    const float allowed = 0.03F + 6 * body.noise + strongestAcceleration * seconds * seconds / 2;
    return (track[frame] - medianVectorOver(around, [&](int other) { return track[other]; })).norm() > allowed;
}

/// A spike both changes a bone's length and is gone again at once. Returns how many there were.
int dropSpikes(BodyTracks& body) {
    EnumArray<Role, std::vector<std::pair<PointTrack*, int>>> spikes;
    parallelFor(enumCount<Role>, 1, [&](std::size_t index, std::size_t /*end*/) {
        const auto role = static_cast<Role>(index);
        std::optional<Role> above = body.carrier(role);
        if (above && !body.has(*above)) // With no pelvis, the trunk's corners hold each other.
            above = sideOf(role) ? mirrored(role) : Role::LeftUpperArm;
        if (!body.has(role) || !above || !body.has(*above))
            return;
        const float length = distanceBetween(body[role], body[*above]).median;
        const float allowed = 0.02F * length + 3 * body.noise + 0.001F;
        for (const FrameRange& shot : body.shots)
            for (int frame = shot.begin; frame < shot.end; ++frame)
                if (std::abs((body[role][frame] - body[*above][frame]).norm() - length) > allowed)
                    for (PointTrack* end : {&body.joints[role], &body.joints[*above]})
                        if (jumpsAndReturns(body, *end, shot, frame))
                            spikes[role].emplace_back(end, frame);
    });
    std::map<PointTrack*, std::set<int>> framesOf;
    for (const auto& ofRole : spikes)
        for (const auto& [track, frame] : ofRole)
            framesOf[track].insert(frame);
    int count = 0;
    for (const auto& [track, frames] : framesOf) {
        // A point that jumps in half of its sightings has no place to be put back to.
        if (2 * std::ssize(frames) >= std::ranges::count_if(*track, isSeen))
            continue;
        for (const int frame : frames)
            (*track)[frame] = unseenPoint();
        count += static_cast<int>(frames.size());
    }
    return count;
}

std::vector<FrameRange> gapsIn(const PointTrack& track) {
    return runsWhere(std::ssize(track), [&](int frame) { return !isSeen(track[frame]); });
}

/// Moves the point on a Hermite curve in the space of `carrier(frame)`, or holds it there at either end of the take.
/// With `onBone` it keeps its distance from that space's origin.
template <class Carrier>
void bridgeGap(PointTrack& track, FrameRange gap, bool onBone, Carrier carrier) {
    // The speeds at a gap's ends come from two noisy frames, so they are carried this many frames at most.
    constexpr float longestTangent = 4;
    const auto local = [&](int frame) -> Vec3 {
        return frame >= 0 && frame < std::ssize(track) ? carrier(frame).inverse() * track[frame] : unseenPoint();
    };
    const auto orElse = [](const Vec3& value, const Vec3& fallback) { return isSeen(value) ? value : fallback; };
    const Vec3 start = orElse(local(gap.begin - 1), local(gap.end));
    const Vec3 finish = orElse(local(gap.end), start);
    const auto span = static_cast<float>(gap.size() + 1);
    const float carried = std::min(span, longestTangent);
    const Vec3 leaving = orElse((start - local(gap.begin - 2)) * carried, finish - start);
    const Vec3 arriving = orElse((local(gap.end + 1) - finish) * carried, finish - start);
    for (int frame = gap.begin; frame < gap.end; ++frame) {
        const float t = static_cast<float>(frame - gap.begin + 1) / span;
        Vec3 point = start + (finish - start) * smoothStep(0, 1, t) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
        if (onBone)
            point = directionOr(point, Vec3::Zero()) * std::lerp(start.norm(), finish.norm(), t);
        track[frame] = carrier(frame) * point;
    }
}

/// A corner of the trunk travels with another that is seen all through its gap, if there is one.
void fillTrunkCorner(BodyTracks& body, Role corner) {
    for (const FrameRange& gap : gapsIn(body[corner])) {
        const PointTrack* guide = nullptr;
        for (const Role other :
             {mirrored(corner), Role::LeftUpperLeg, Role::RightUpperLeg, Role::LeftUpperArm, Role::RightUpperArm})
            if (guide == nullptr && std::all_of(body[other].begin() + std::max(gap.begin - 1, 0),
                                                body[other].begin() + std::min(gap.end + 1, body.frames), isSeen))
                guide = &body[other];
        bridgeGap(body.joints[corner], gap, guide != nullptr, [&](int frame) {
            return guide != nullptr ? Transform{Quat::Identity(), (*guide)[frame]} : Transform();
        });
    }
}

/// Any other point travels and turns with the trunk, and swings about the joint that it hangs from.
void fillFromJoint(const BodyTracks& body, PointTrack& track, std::optional<Role> from) {
    while (from && !body.has(*from))
        from = parentRole(*from);
    for (const FrameRange& gap : gapsIn(track))
        bridgeGap(track, gap, true, [&](int frame) {
            return Transform{body.trunkAxes(frame), from ? body[*from][frame] : body.middle(Role::LeftUpperLeg, frame)};
        });
}

/// An elbow or knee between two joints that are seen lies on a circle, and its bridge only chooses where.
void fillMiddleJoint(BodyTracks& body, const LimbRoles& limb) {
    PointTrack& middle = body.joints[limb.lower];
    const std::vector<FrameRange> gaps = gapsIn(middle);
    if (gaps.empty() || !body.has(limb.end))
        return;
    const float upper = distanceBetween(body[limb.upper], middle).median;
    const float lower = distanceBetween(middle, body[limb.end]).median;
    fillFromJoint(body, middle, limb.upper);
    for (const FrameRange& gap : gaps)
        for (int frame = gap.begin; frame < gap.end; ++frame) {
            const Vec3& root = body[limb.upper][frame];
            const Vec3 reach = body[limb.end][frame] - root;
            const float distance = reach.norm();
            if (!isSeen(reach) || distance <= std::abs(upper - lower) || lower == 0)
                continue;
            // By the law of cosines. Out of reach, the limb is straight.
            const float along = std::min((upper * upper - lower * lower + distance * distance) / (2 * distance), upper);
            const Vec3 aside = across(middle[frame] - root, reach / distance);
            const float radius = std::sqrt(std::max(upper * upper - along * along, 0.0F));
            // Near a straight limb the radius is mostly the noise of the distance, and the bridge knows better.
            const float doubt = std::sqrt(2 * upper * body.noise);
            middle[frame] = root + reach * (along / distance) +
                            directionOr(aside, Vec3::Zero()) * std::clamp(aside.norm(), radius - doubt, radius + doubt);
        }
}

void fillGaps(BodyTracks& body) {
    for (const LimbRoles& limb : limbRoles)
        fillTrunkCorner(body, limb.upper);
    for (const LimbRoles& limb : limbRoles)
        fillMiddleJoint(body, limb);
    for (const Role role : allOf<Role>())
        fillFromJoint(body, body.joints[role], parentRole(role));
    for (const Keypoint keypoint : allOf<Keypoint>())
        fillFromJoint(body, body.keypoints[keypoint], keypointCarrier(keypoint));
}

void reportGaps(BodyTracks& body, const Location& where, Diagnostics& diagnostics) {
    std::int64_t missing = 0;
    FrameRange longest;
    for (const PointTrack* track : body.tracks())
        for (const FrameRange& gap : gapsIn(*track)) {
            missing += gap.size();
            longest = gap.size() > longest.size() ? gap : longest;
        }
    if (missing > 0)
        diagnostics.warn(where,
                         fmt::format("missing points were filled in from the frames around them: {} of {}. The "
                                     "longest gap is frames {} to {}",
                                     missing, body.tracks().size() * body.frames, longest.begin, longest.end - 1));
}

} // namespace

void repairTracks(BodyTracks& body, const Location& where, Diagnostics& diagnostics) {
    const int swaps = std::max(undoSideSwaps(body, {Role::LeftUpperLeg, Role::LeftToes}, {Keypoint::LeftHeel}),
                               undoSideSwaps(body, {Role::LeftShoulder, Role::LeftLittleDistal},
                                             {Keypoint::LeftHandTip, Keypoint::LeftThumbTip}));
    if (swaps > 0)
        diagnostics.warn(where, fmt::format("frames in which left and right changed places were put back: {}", swaps));
    body.shots = findShots(body);
    reportGaps(body, where, diagnostics);
    if (const int spikes = dropSpikes(body); spikes > 0)
        diagnostics.warn(where, fmt::format("points that jumped away for a moment were put back: {}", spikes));
    fillGaps(body);
}

} // namespace understudy
