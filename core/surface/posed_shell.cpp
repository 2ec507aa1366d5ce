#include "core/surface/posed_shell.h"

namespace understudy {

/// Looks in the lanes that `hit.found` has.
template <class Real>
void PosedShellOf<Real>::findNearest(const Point& pointWorld, const Real& range, SkinHitOf<Real>& hit) const {
    if (bends())
        hit.found = hit.found && mayReach(pointWorld, range);
    if (!hit)
        return;
    const Point point = toReference(pointWorld);
    hit.found = hit.found && withinOfAxis(point, field_->maxRadius() + range);
    if (!hit)
        return;
    // Lanes that are out of it must not keep the search going.
    const NearestSkin<Real> near = field_->nearest(point, where(hit.found, range, Real(-1e9F)));
    hit.found = hit.found && near.distance <= range;
    if (!hit)
        return;
    const Motion motion = motionAt(near.skin.position);
    hit.place = near.place;
    hit.skin = {motion * near.skin.position, motion.turn * near.skin.normal};
    hit.distance = near.distance;
    hit.turn = motion.turn;
    hit.carrier = carrierAt(near.skin.position);
}

template <class Real>
SkinHitOf<Real> PosedShellOf<Real>::nearest(const Point& pointWorld, const Real& range,
                                            const MaskOf<Real>& lanes) const {
    SkinHitOf<Real> hit;
    hit.found = lanes;
    vectorised([&] { findNearest(pointWorld, range, hit); });
    return hit;
}

template SkinHit PosedShellOf<float>::nearest(const Vec3&, const float&, const bool&) const;
template WideSkinHit PosedShellOf<WideFloat>::nearest(const WideVec3&, const WideFloat&, const WideMask&) const;

} // namespace understudy
