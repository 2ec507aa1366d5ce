#include "core/surface/motion_bounds.h"

#include "core/surface/proportions.h"
#include "core/surface/shell_bending.h"
#include "core/surface/surface_model.h"

#include <cmath>

namespace understudy {
namespace {

constexpr std::array boundedParts{BodyPart::Trunk, BodyPart::Head, BodyPart::RightThigh, BodyPart::LeftThigh};
constexpr int maxSamples = 2000;
constexpr double restSeconds = 0.3;

// Metres, on a body 175 cm tall.
constexpr float restTravel = 0.015F; ///< The most that a resting palm moves in restSeconds.
constexpr float sameSpot = 0.06F;

/// How far the real skin may lie from the guess. Bellies differ far more than skulls.
float doubt(BodyPart part) {
    return part == BodyPart::Trunk ? 0.07F : 0.045F;
}

/// A palm's skin near a part, in reference space.
struct PalmSighting {
    Vec3 point;
    float distance;
};

/// One sighting for each spot: the deepest, as the hand cannot have been inside.
void keepDeepest(std::vector<PalmSighting>& spots, const PalmSighting& sighting, const ShellField& field, float scale) {
    const Vec3 skin = field.nearest(sighting.point).skin.position;
    for (PalmSighting& spot : spots)
        if ((field.nearest(spot.point).skin.position - skin).norm() < sameSpot * scale) {
            spot = sighting.distance < spot.distance ? sighting : spot;
            return;
        }
    spots.push_back(sighting);
}

class PalmWatcher {
public:
    PalmWatcher(const SurfaceModel& model, const Clip& motion) : model_(model), motion_(motion) {}

    void look(int frame, int laterFrame) {
        const Skeleton& skeleton = model_.character().skeleton;
        toWorld(skeleton, motion_.frame(frame), now_);
        toWorld(skeleton, motion_.frame(laterFrame), later_);
        const PosedSurface body(model_, now_);
        const PosedSurface laterBody(model_, later_);
        const Vec3 otherPalm = palmSkin(Side::Right, now_) - palmSkin(Side::Left, now_);
        for (const Side side : allOf<Side>()) {
            const Vec3 palm = palmSkin(side, now_);
            const auto [part, hit] = nearestPart(body, palm);
            if (!hit || hit->distance < -doubt(part) * model_.scale())
                continue;
            const Vec3 point = body[part].toReference(palm);
            const float travel = (laterBody[part].toReference(palmSkin(side, later_)) - point).norm();
            const bool resting = travel < restTravel * model_.scale() && otherPalm.norm() > sameSpot * model_.scale() &&
                                 model_.underside(armOf(side), now_).dot(hit->skin.normal) < -0.8F;
            if (resting || hit->distance < 0)
                keepDeepest(spots[part], {point, hit->distance}, model_.field(part), model_.scale());
        }
    }

    EnumArray<BodyPart, std::vector<PalmSighting>> spots;

private:
    struct PartHit {
        BodyPart part = BodyPart::Trunk;
        std::optional<SkinHit> hit;
    };

    Vec3 palmSkin(Side side, const WorldPose& pose) const {
        const Probe& palm = model_.hand(side)[HandPoint::Palm];
        return palm.centre(pose) + model_.underside(armOf(side), pose) * palm.radius;
    }

    PartHit nearestPart(const PosedSurface& body, const Vec3& point) const {
        PartHit best;
        for (const BodyPart part : boundedParts)
            if (const SkinHit hit = body[part].nearest(point, doubt(part) * model_.scale()))
                if (!best.hit || hit.distance < best.hit->distance)
                    best = {part, hit};
        return best;
    }

    const SurfaceModel& model_;
    const Clip& motion_;
    WorldPose now_;
    WorldPose later_;
};

} // namespace

void boundByMotion(BodySurface& surface, const Character& character, const Clip& motion) {
    const int lag = static_cast<int>(std::clamp(std::round(restSeconds / motion.frameTime()), 1.0, 1e6));
    const int step = std::max({1, lag / 6, motion.frameCount() / maxSamples});
    const BodySurface guess = surface;
    const SurfaceModel model(character, guess);
    PalmWatcher watcher(model, motion);
    for (int frame = 0; frame + lag < motion.frameCount(); frame += step)
        watcher.look(frame, frame + lag);

    for (const BodyPart part : boundedParts) {
        std::vector<Vec3> points;
        for (const PalmSighting& spot : watcher.spots[part])
            points.push_back(spot.point);
        bendThrough(surface.parts[part], points);
    }
    placeLandmarks(surface);
}

} // namespace understudy
