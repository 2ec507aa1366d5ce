#include "core/project/world.h"
#include "core/base/limits.h"
#include "core/base/user_settings.h"
#include "core/edit/body_placement.h"
#include "core/math/rotation.h"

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
Timeline timelineOf(const WorldInputs& inputs) {
    Timeline timeline{limits::longestFrameTime};
    int joints = 0;
    for (const LoadedPtr& loaded : inputs.takes) {
        const Take& take = *loaded->take;
        if (take.clip.empty())
            throw Error({take.character.file}, "it holds no motion to retarget; a performer's take comes first, and "
                                               "then the character that is to perform it");
        timeline.frameTime = std::min(timeline.frameTime, take.clip.frameTime());
        joints += take.clip.jointCount();
    }
    double last = -1;
    for (std::size_t i = 0; i < inputs.takes.size(); ++i)
        last = std::max(last, std::round(timeline.lastFrameOf(inputs.takes[i]->take->clip, inputs.offsets[i])));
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
    edits::forFrames({0, timeline.frames}, [&](int frame) { sampleAtFrame(take, placeOf(frame), clip.frame(frame)); });
    for (const ScalarCurve& curve : take.curves) {
        clip.curves.push_back({curve.name, {}, curve.stepped});
        for (int frame = 0; frame < timeline.frames; ++frame)
            clip.curves.back().values.push_back(curve.at(placeOf(frame)));
    }
    clip.stepped = take.stepped;
    clip.name = take.name;
    clip.loops = take.loops && startSeconds == 0 && clip.frameCount() == take.frameCount();
    return clip;
}

Take linedUp(const Take& take, const Offset& offset, const Timeline& timeline, Diagnostics& diagnostics) {
    const double missing = timeline.frames - 1 - timeline.lastFrameOf(take.clip, offset);
    if (missing > std::max(timeline.pace(take.clip), 1.0) && take.clip.frameCount() > 1)
        diagnostics.warn({take.character.file},
                         fmt::format("it ends {:.2f} s before the clip does, and its last pose is held",
                                     missing * timeline.frameTime),
                         {{"shorten the clip", UserSetting::Trim}});
    if (timeline.pace(take.clip) != 1 && take.clip.frameCount() > 1)
        diagnostics.note({take.character.file},
                         fmt::format("rate: {:.4g} frames a second, resampled to the clip's {:.4g}",
                                     1 / take.clip.frameTime(), 1 / timeline.frameTime));
    Take placed{take.character, onTimeline(take.clip, timeline, offset.seconds)};
    if (!offset.place.isZero() || offset.turn != 0)
        edits::BodyPlacement(placed).move(placed.clip,
                                          {rotationAbout(Vec3::UnitY(), radians(offset.turn)), offset.place});
    return placed;
}

} // namespace

void lineUp(const WorldInputs& inputs, MadeClip& made) {
    if (inputs.offsets.empty()) {
        made.cast.front().source = inputs.takes.front();
        return;
    }
    const Timeline timeline = timelineOf(inputs);
    std::vector<float> floors;
    for (std::size_t i = 0; i < inputs.takes.size(); ++i)
        floors.push_back(inputs.takes[i]->take->character.floor + inputs.offsets[i].place.y());
    const float floor = std::ranges::min(floors);
    const auto onFloor = [](Take take, float height) {
        take.character.floor = height;
        return std::make_shared<Take>(std::move(take));
    };
    for (std::size_t i = 0; i < inputs.takes.size(); ++i) {
        auto source = std::make_shared<Loaded>(*inputs.takes[i]);
        source->take = onFloor(linedUp(*source->take, inputs.offsets[i], timeline, made.diagnostics),
                               floors[i] - floor < sameFloor ? floors[i] : floor);
        made.cast[i].source = std::move(source);
    }
    for (const PropInput& prop : inputs.props)
        made.props.push_back({onFloor(
            linedUp(propTake(prop, inputs, made.diagnostics), prop.recipe.offset, timeline, made.diagnostics), floor)});
    if (inputs.scene.mesh)
        made.scene = onFloor(sceneTake(inputs, made.diagnostics), floor);
    made.floor = made.scene ? floor : 0; // With a scene, the characters stand in the performers' world.
}

} // namespace understudy
