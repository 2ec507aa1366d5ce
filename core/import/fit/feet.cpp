// Points show little of a foot: its ankle, and at best its toes and heel. What they leave open is taken from the shin
// while the foot is in the air, and from the floor while it bears weight.

#include "core/import/fit/orientation.h"
#include "core/math/rotation.h"

namespace understudy {
namespace {

class FootFitter {
public:
    FootFitter(const BodyTracks& body, const StandingEvidence& standing, Side side, const BodyRotations& rotations)
        : body_(body), standing_(standing), leg_(limbRoles[legOf(side)]), shins_(rotations[leg_.lower]),
          up_(standing.up.value_or(Vec3::Zero())),
          back_(body.has(onSide(Keypoint::LeftHeel, side)) ? body[onSide(Keypoint::LeftHeel, side)] : body[leg_.end]) {
        if (!body.has(leg_.tip))
            return;
        trust_ = directionTrust(body, distanceBetween(back_, body[leg_.tip]).median);
        rest_ = restDirection();
        toesOnFloor_ = quantile(sampleFrames(body.frames), 0.2F, [&](int at) { return body[leg_.tip][at].dot(up_); });
    }

    Quat foot(int frame) const {
        const Quat flat = rotationAligning(Vec3::UnitY(), Vec3::UnitX(), up_, shins_[frame] * Vec3::UnitX());
        const float weight = support(frame);
        const Quat base = weight > 0 ? interpolate(shins_[frame], flat, weight) : shins_[frame];
        if (trust_ == 0)
            return base;
        // The heading is applied before the pitch, as the shortest rotation to toes that point out and down would tip
        // the sole sideways. Toes that point straight down have no heading, so they are given this much forward reach.
        constexpr float leastReach = 0.35F;
        const Vec3 local = base.conjugate() * directionOr(along(frame), base * rest_);
        const float out = std::atan2(local.x(), std::max(local.z(), leastReach));
        return aimedAlong(base * rotationAbout(Vec3::UnitY(), out * trust_), rest_, along(frame), trust_);
    }

    /// Toes on the floor stay flat as the heel rises.
    Quat toes(int frame, const Quat& footRotation) const {
        constexpr float mostBend = radians(55);
        const float dip = std::asin(std::clamp(-(footRotation * Vec3::UnitZ()).dot(up_), 0.0F, 1.0F));
        const float onFloor = smoothStep(0.06F, 0.02F, body_[leg_.tip][frame].dot(up_) - toesOnFloor_);
        const float soleDown = smoothStep(-0.2F, 0.2F, (footRotation * Vec3::UnitY()).dot(up_));
        return footRotation * rotationAbout(Vec3::UnitX(), -std::min(dip, mostBend) * onFloor * soleDown);
    }

private:
    Vec3 along(int frame) const { return body_[leg_.tip][frame] - back_[frame]; }

    /// 1 for a foot that is as low as the other, under a shin that is near upright.
    float support(int frame) const {
        const float upright = (shins_[frame] * Vec3::UnitY()).dot(up_);
        const float higher = (body_[leg_.end][frame] - body_[mirrored(leg_.end)][frame]).dot(up_);
        return smoothStep(std::cos(radians(55)), std::cos(radians(30)), upright) * smoothStep(0.15F, 0.03F, higher);
    }

    /// Toward the toes of a flat foot, which it is when its ankle is lowest.
    Vec3 restDirection() const {
        const auto pitched = [](float down) { return Vec3(0, -std::sin(down), std::cos(down)); };
        if (standing_.model != nullptr && standing_.model->restOf(leg_.tip)) {
            const Vec3 bone = *standing_.model->restOf(leg_.tip) - standing_.model->restOf(leg_.end).value();
            return pitched(std::asin(-bone.normalized().y()));
        }
        FrameSample frames = sampleFrames(body_.frames);
        std::erase_if(frames, [&](int frame) { return support(frame) < 0.9F; });
        if (frames.empty())
            return pitched(&back_ == &body_[leg_.end] ? radians(25) : 0); // An adult's, from the ankle or the heel.
        std::ranges::stable_sort(frames, {}, [&](int frame) { return body_[leg_.end][frame].dot(up_); });
        frames.resize((frames.size() + 1) / 2);
        const float sine = medianOver(frames, [&](int frame) { return -along(frame).normalized().dot(up_); });
        return pitched(std::asin(std::clamp(sine, -0.3F, 0.85F)));
    }

    const BodyTracks& body_;
    const StandingEvidence& standing_;
    const LimbRoles& leg_;
    const std::vector<Quat>& shins_;
    Vec3 up_;                ///< Zero where it is unknown, and no foot then counts as on the floor.
    const PointTrack& back_; ///< The heel, or else the ankle.
    Vec3 rest_ = Vec3::UnitZ();
    float trust_ = 0;
    float toesOnFloor_ = 0; ///< Their height then.
};

} // namespace

void orientFoot(const BodyTracks& body, const StandingEvidence& standing, Side side, BodyRotations& rotations) {
    const LimbRoles& leg = limbRoles[legOf(side)];
    const FootFitter fitter(body, standing, side, rotations);
    rotations[leg.end].resize(body.frames);
    rotations[leg.tip].resize(body[leg.tip].size());
    body.forEachFrame([&](int frame) {
        rotations[leg.end][frame] = fitter.foot(frame);
        if (body.has(leg.tip))
            rotations[leg.tip][frame] = fitter.toes(frame, rotations[leg.end][frame]);
    });
}

} // namespace understudy
