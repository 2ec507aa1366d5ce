#include "core/surface/posed_shell.h"

// These run hundreds of times a frame, and are twice as fast with all of Eigen inlined.
namespace understudy {

PosedShell::Between PosedShell::between(const Vec3& pointReference) const {
    std::size_t i = 0;
    while (i + 2 < stations_.size() && pointReference.y() > stations_[i + 1].height)
        ++i;
    const float share = (pointReference.y() - stations_[i].height) / (stations_[i + 1].height - stations_[i].height);
    return {i, std::clamp(share, 0.0F, 1.0F)};
}

[[gnu::flatten]] RigidMotion PosedShell::motionAt(const Vec3& pointReference) const {
    if (stations_.size() == 1)
        return motions_[0];
    const auto [i, t] = between(pointReference);
    return {motions_[i].turn * (1 - t) + motions_[i + 1].turn * t,
            motions_[i].shift * (1 - t) + motions_[i + 1].shift * t};
}

JointIndex PosedShell::carrierAt(const Vec3& pointReference) const {
    const Between where = stations_.size() > 1 ? between(pointReference) : Between{0, 0};
    return stations_[where.below + (where.share > 0.5F ? 1 : 0)].joint;
}

[[gnu::flatten]] Vec3 PosedShell::toReference(const Vec3& pointWorld) const {
    Vec3 point = motions_[stations_.size() / 2].undo(pointWorld);
    // Which joints carry the point depends on the answer. A bent spine takes two rounds.
    const float settled = 0.15F * field_->maxRadius();
    for (int round = 0; round < 2 && stations_.size() > 1; ++round) {
        const RigidMotion motion = motionAt(point);
        const Vec3 step = motion.turn.transpose() * (pointWorld - motion * point);
        point += step;
        if (step.squaredNorm() < settled * settled)
            break;
    }
    return point;
}

[[gnu::flatten]] std::optional<SkinHit> PosedShell::nearest(const Vec3& pointWorld, float range) const {
    const bool bent = stations_.size() > 1;
    if (bent && !mayReach(pointWorld, range))
        return std::nullopt;
    const Vec3 point = toReference(pointWorld);
    if (!field_->axis().within(point, field_->maxRadius() + range))
        return std::nullopt;
    const NearestSkin found = field_->nearest(point, range);
    if (found.distance > range)
        return std::nullopt;
    const RigidMotion motion = motionAt(found.skin.position);
    return SkinHit{found.place,
                   {motion * found.skin.position, motion.turn * found.skin.normal},
                   found.distance,
                   motion.turn,
                   carrierAt(found.skin.position)};
}

} // namespace understudy
