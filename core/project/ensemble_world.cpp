#include "core/base/limits.h"
#include "core/edit/figure.h"
#include "core/math/rotation.h"
#include "core/project/ensemble_steps.h"

#include <fmt/format.h>

// Lines takes and tracks up in time and place.
namespace understudy {
namespace {

/// Metres. Floors nearer than this differ by the guess of each rig's soles, and are kept. One that is higher is that
/// of a performer who never stands on the floor.
constexpr float sameFloor = 0.06F;
/// Of a frame. A sample this near to a frame is that frame, as files round their frame times.
constexpr double sameInstant = 0.02;
/// Frame times that differ by less than this share are one rate, written with more or fewer digits.
constexpr double sameRate = 2e-4;

/// The clip's frames.
struct Timeline {
    double frameTime = 0;
    int frames = 0;

    /// Of the clip's frames for each of the take's.
    double pace(const Clip& take) const {
        const double ratio = take.frameTime() / frameTime;
        return std::abs(ratio / std::round(ratio) - 1) < sameRate ? std::round(ratio) : ratio;
    }
    double lastFrameOf(const Clip& take, const Offset& offset) const {
        return offset.seconds / frameTime + (take.frameCount() - 1) * pace(take);
    }
};

/// The finest of the performers' rates, from time 0 until the last of them ends.
Timeline timelineOf(const std::vector<PerformerInput>& performers) {
    Timeline timeline{limits::longestFrameTime};
    int joints = 0;
    for (const PerformerInput& performer : performers) {
        const Take& take = *performer.take->take;
        if (take.clip.empty())
            throw Error({take.character.file}, "it holds no motion to retarget; a performer's take comes first, and "
                                               "then the character that is to perform it");
        timeline.frameTime = std::min(timeline.frameTime, take.clip.frameTime());
        joints += take.clip.jointCount();
    }
    double last = -1;
    for (const PerformerInput& performer : performers)
        last = std::max(last, std::round(timeline.lastFrameOf(performer.take->take->clip, performer.offset)));
    if (last < 0)
        throw Error("the offsets in time put the end of every take before the clip's start");
    if (!(last < limits::frames && last * joints < double(limits::transforms)))
        throw Error(fmt::format("lined up, the takes have {:.0f} frames of {} joints, and the limits are {} frames, "
                                "and {} frames times joints; check their rates and offsets in time",
                                last + 1, joints, limits::frames, limits::transforms));
    timeline.frames = static_cast<int>(last) + 1;
    return timeline;
}

/// Poses are held beyond the take's ends.
Clip onTimeline(const Clip& take, const Timeline& timeline, double startSeconds) {
    const auto placeOf = [&, pace = timeline.pace(take)](int frame) {
        const double place =
            std::clamp((frame - startSeconds / timeline.frameTime) / pace, 0.0, take.frameCount() - 1.0);
        return std::abs(place - std::round(place)) < sameInstant ? std::round(place) : place;
    };
    Clip clip = Clip::uninitialised(take.jointCount(), timeline.frames, timeline.frameTime);
    edits::forFrames({0, timeline.frames}, [&](int frame) {
        const double place = placeOf(frame);
        if (place == std::floor(place))
            std::ranges::copy(take.frame(static_cast<std::size_t>(place)), clip.frame(frame).begin());
        else
            sample(take, place * take.frameTime(), clip.frame(frame));
    });
    for (const ScalarCurve& curve : take.curves) {
        clip.curves.push_back({curve.name, {}});
        for (int frame = 0; frame < timeline.frames; ++frame) {
            const double place = placeOf(frame);
            clip.curves.back().values.push_back(std::lerp(curve.values[std::size_t(place)],
                                                          curve.values[std::size_t(std::ceil(place))],
                                                          static_cast<float>(place - std::floor(place))));
        }
    }
    clip.name = take.name;
    return clip;
}

Take linedUp(const Take& take, const Offset& offset, const Timeline& timeline, Diagnostics& diagnostics) {
    const double missing = timeline.frames - 1 - timeline.lastFrameOf(take.clip, offset);
    if (missing > std::max(timeline.pace(take.clip), 1.0) && take.clip.frameCount() > 1)
        diagnostics.warn({take.character.file},
                         fmt::format("it ends {:.2f} s before the clip does, and its last pose is held; --trim "
                                     "shortens the clip",
                                     missing * timeline.frameTime));
    if (timeline.pace(take.clip) != 1 && take.clip.frameCount() > 1)
        diagnostics.note({take.character.file},
                         fmt::format("rate: {:.4g} frames a second, resampled to the clip's {:.4g}",
                                     1 / take.clip.frameTime(), 1 / timeline.frameTime));
    Take placed{take.character, onTimeline(take.clip, timeline, offset.seconds)};
    if (!offset.place.isZero() || offset.turn != 0)
        edits::Figure(placed).move(placed.clip, {rotationAbout(Vec3::UnitY(), radians(offset.turn)), offset.place});
    return placed;
}

float floorOfPerformer(const PerformerInput& performer) {
    return performer.take->take->character.floor + performer.offset.place.y();
}

} // namespace

SharedWorld makeWorld(const WorldInputs& inputs, Diagnostics& diagnostics, const Progress& progress) {
    const Timeline timeline = timelineOf(inputs.performers);
    SharedWorld world{.floor = floorOfPerformer(*std::ranges::min_element(inputs.performers, {}, floorOfPerformer))};
    for (const PerformerInput& performer : inputs.performers) {
        Take take = linedUp(*performer.take->take, performer.offset, timeline, diagnostics);
        const float own = floorOfPerformer(performer);
        take.character.floor = own - world.floor < sameFloor ? own : world.floor;
        Loaded loaded = *performer.take;
        loaded.take = std::make_shared<Take>(std::move(take));
        world.performers.push_back(
            prepare(std::make_shared<Loaded>(std::move(loaded)), performer.edits, true, progress.part(1, 1)));
    }
    const EditList timing = timeEdits(inputs.performers.front().edits);
    for (const PropInput& prop : inputs.props) {
        Take take = linedUp(propTake(prop, inputs, diagnostics), prop.offset, timeline, diagnostics);
        take.character.floor = world.floor;
        world.props.push_back(attemptEdits(std::move(take), timing, {}, true).take);
    }
    if (inputs.scene.mesh) {
        Take scene = sceneTake(inputs, diagnostics);
        scene.character.floor = world.floor;
        world.scene = std::make_shared<Take>(std::move(scene));
    }
    return world;
}

} // namespace understudy
