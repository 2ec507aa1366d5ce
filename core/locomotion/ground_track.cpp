#include "core/locomotion/ground_track.h"

#include "core/math/rotation.h"

#include <fmt/format.h>

namespace understudy {
namespace {

constexpr float highestStep = 0.6F;   ///< Hip heights. Anything higher is passed under, or through.
constexpr float headroom = 2;         ///< Hip heights.
constexpr float settleSeconds = 0.2F; ///< For hips a metre high: stairs then feel to the body like a ramp.
constexpr float slopeDelay = 2;       ///< For a slope of one in one. People take stairs at about half their speed.

/// The lowest surface that is neither inside a solid nor under something low.
float startingHeight(const Terrain& scene, const Vec2& place, float size) {
    std::optional<GroundPoint> ground = scene.above(atHeight(place, std::numeric_limits<float>::lowest()));
    if (!ground || (!ground->facesUp && ground->height > headroom * size))
        return 0;
    for (;;) {
        const float clear = ground->height + 1e-3F * (size + std::abs(ground->height));
        const std::optional<GroundPoint> next = scene.above(atHeight(place, clear));
        if (!next || (!next->facesUp && next->height > ground->height + headroom * size))
            return ground->height;
        ground = next;
    }
}

} // namespace

GroundTrack::GroundTrack(const WalkingBody& body, const Track& track, const Terrain* scene, Diagnostics& diagnostics)
    : body_(body), scene_(scene), loops_(track.loops) {
    if (level())
        return;
    follow(track, diagnostics);
    const int frames = track.frameCount();
    std::vector<Vec3> planes(frames);
    for (int frame = 0; frame < frames; ++frame)
        planes[frame] = planeUnder(track.stances[frame], frame);
    const auto sigma = static_cast<float>(settleSeconds * std::sqrt(body.size) / track.frameTime);
    planes_ = blurred<Vec3>(frames, sigma, [&](int frame) { return planes[frameWithin(frame, frames, loops_)]; });
    for (int frame = 0; frame < frames; ++frame) {
        const auto height = [&](int at) { return planes_[frameWithin(at, frames, loops_)].y(); };
        const float run = track.speedAt(frame) * static_cast<float>(2 * track.frameTime);
        steepness_.push_back(std::min(std::abs(height(frame + 1) - height(frame - 1)) / std::max(run, 1e-6F), 1.0F));
    }
}

Track GroundTrack::slowedOnSlopes(const Track& track) const {
    std::vector<double> times{0};
    for (int frame = 0; frame < track.frameCount() - (loops_ ? 0 : 1); ++frame)
        times.push_back(times.back() + 1 + slopeDelay * steepness(frame));
    const double steps = std::round(times.back());
    Track slowed{.frameTime = track.frameTime, .loops = loops_};
    for (int frame = 0; frame < steps + (loops_ ? 0 : 1); ++frame)
        slowed.stances.push_back(track.at(placeAmong(times, times.back() * frame / steps)));
    return slowed;
}

void GroundTrack::follow(const Track& track, Diagnostics& diagnostics) {
    const float step = highestStep * body_.size;
    float height = startingHeight(*scene_, track.stances[0].place, body_.size);
    bool met = false;
    std::optional<Vec2> firstLedge;
    for (const Stance& stance : track.stances) {
        const std::optional<GroundPoint> ground = scene_->below(atHeight(stance.place, height + step));
        const float next = ground ? ground->height : 0;
        const std::optional<GroundPoint> over = scene_->above(atHeight(stance.place, next + step));
        const bool blocked = over && over->facesUp && over->height < next + headroom * body_.size;
        if (!firstLedge && (blocked || std::abs(next - height) > step))
            firstLedge = stance.place;
        met = met || ground || over;
        heights_.push_back(height = next);
    }
    if (!met)
        diagnostics.warn({}, "the path never crosses the scene, so the walk is on the floor; both must be in metres, "
                             "with Y up");
    if (firstLedge)
        diagnostics.warn({},
                         fmt::format("at x = {:.2f}, z = {:.2f} the path meets a ledge of more than {:.2f} m, which "
                                     "is too much for these legs; lead it round",
                                     firstLedge->x(), firstLedge->y(), step));
}

GroundPoint GroundTrack::at(const Vec2& place, double frame) const {
    if (level())
        return {};
    const float near = heights_[frameWithin(static_cast<int>(frame), static_cast<int>(heights_.size()), loops_)];
    // A long body has paws far up a slope from its middle.
    const float reach = std::max(highestStep * body_.size, body_.turnRadius);
    const std::optional<GroundPoint> ground = scene_->below(atHeight(place, near + reach));
    const GroundPoint found = ground.value_or(GroundPoint());
    return std::abs(found.height - near) <= reach ? found : GroundPoint{near};
}

/// The least-squares plane through the ground under the standing paws. Legs under a body keep it upright from side to
/// side, and a biped's from front to back too.
Vec3 GroundTrack::planeUnder(const Stance& stance, int frame) const {
    const auto count = static_cast<float>(body_.legs.size());
    Vec3 middle = Vec3::Zero();
    std::vector<Vec3> soles;
    for (const WalkingLeg& leg : body_.legs) {
        soles.push_back(atHeight(planOf(leg.sole), at(planOf(stance.transform() * leg.sole), frame).height));
        middle += soles.back() / count;
    }
    Vec2 rise = Vec2::Zero();
    Vec2 spread = Vec2::Constant(1e-9F);
    for (const Vec3& sole : soles) {
        rise += planOf(sole - middle) * (sole.y() - middle.y());
        spread += planOf(sole - middle).cwiseAbs2();
    }
    const Vec2 slope(body_.posture == Posture::Sprawling ? rise.x() / spread.x() : 0,
                     body_.pairs() > 1 ? rise.y() / spread.y() : 0);
    return atHeight(slope, middle.y() - slope.dot(planOf(middle)));
}

Transform GroundTrack::underBody(int frame) const {
    if (level())
        return {};
    const Vec3& plane = planes_[frame];
    // It tilts about its hips, which thus stay over its paws.
    const Quat tilt = rotationBetween(Vec3::UnitY(), {-plane.x(), 1, -plane.z()});
    const Vec3 hips = body_.middleOfHips(body_.standing());
    return {tilt, hips - tilt * hips + Vec3(0, plane.y(), 0)};
}

} // namespace understudy
