#include "core/collision/collision_body.h"

#include "core/surface/surface_model.h"

#include <cassert>

namespace understudy {
namespace {

/// A segment's hulls may ride on other links than its own, such as toes. Its bounds are this much larger for that.
constexpr float boundsSlack = 1.1F;
constexpr float adultHeight = 1.75F;
constexpr float slimFinger = 0.035F; ///< Metres across at 175 cm, which no human's is.

std::array<Vec3, 2> coreOf(const Segment& segment, const Character& character, const Rig& rig) {
    if (segment.limb == noLimb || segment.joint == rig.limbs[segment.limb].end()) {
        if (segment.shell)
            return {segment.shell->start, segment.shell->end};
        const Vec3 centre = segment.hulls.empty() ? Vec3::Zero() : segment.hulls[0].centre;
        return {centre, centre};
    }
    const JointIndex next = *(std::ranges::find(rig.limbs[segment.limb].joints, segment.joint) + 1);
    return {character.reference.world.position(segment.joint), character.reference.world.position(next)};
}

/// The centre and the radius of a ball around some hulls. `centreOf` places a hull, as a plain vector or a wide one.
template <class CentreOf>
auto boundsOf(std::span<const Hull> hulls, CentreOf centreOf) {
    using Point = decltype(centreOf(hulls[0]));
    using std::max;
    assert(hulls.size() <= Segment::maxHulls);
    std::array<Point, Segment::maxHulls> centres;
    Point middle(0, 0, 0);
    for (std::size_t h = 0; h < hulls.size(); ++h)
        middle += centres[h] = centreOf(hulls[h]);
    middle = middle / std::max(static_cast<float>(hulls.size()), 1.0F);
    decltype(middle.norm()) radius = 0;
    for (std::size_t h = 0; h < hulls.size(); ++h)
        radius = max(radius, (centres[h] - middle).norm() + hulls[h].radius);
    return std::pair(middle, radius * boundsSlack);
}

std::vector<int> thickFingers(const Segment& segment, const Rig& rig) {
    std::vector<int> fingers;
    if (segment.kind != SegmentKind::End || rig.limbs[segment.limb].isLeg)
        return fingers;
    for (int index = 0; index < std::ssize(segment.hulls); ++index) {
        const Hull& hull = segment.hulls[index];
        const auto width = [&](const Vec3& axis) { return hull.reach(axis) + hull.reach(-axis); };
        if (hull.joint != segment.joint &&
            std::min(width(Vec3::UnitY()), width(Vec3::UnitZ())) > slimFinger * rig.scale)
            fingers.push_back(index);
    }
    return fingers;
}

} // namespace

CollisionBody::CollisionBody(const Character& character, Rig rig, const BodySurface* surface)
    : character_(character), rig_(std::move(rig)), evidence_(surface != nullptr ? surface->evidence
                                                             : character.mesh   ? SurfaceEvidence::Mesh
                                                                                : SurfaceEvidence::Proportions),
      proxy_(collisionProxyOf(character, rig_, surface)), firstSegments_{headSegment + 1} {
    for (const LimbChain& limb : rig_.limbs)
        firstSegments_.push_back(firstSegments_.back() + static_cast<int>(limb.joints.size()));
    for (Segment& segment : proxy_) {
        segment.joint = segment.joint == noJoint ? rig_.pelvis : segment.joint;
        const bool bends = segment.kind == SegmentKind::Trunk && surface != nullptr;
        const bool onSpine = segment.kind == SegmentKind::Trunk && rig_.spine != noJoint;
        solids_.push_back({segment.shell ? std::make_unique<ShellField>(*segment.shell) : nullptr,
                           bends ? trunkStations(character, *segment.shell)
                                 : std::vector<Station>{{onSpine ? rig_.spine : segment.joint}},
                           coreOf(segment, character, rig_), thickFingers(segment, rig_)});
        Solid& solid = solids_.back();
        std::tie(solid.middle, solid.radius) = boundsOf(segment.hulls, [](const Hull& hull) { return hull.centre; });
        solid.isRigid =
            std::ranges::all_of(segment.hulls, [&](const Hull& hull) { return hull.joint == segment.joint; });
        carriers_.push_back(segment.joint);
        for (const Station& station : solid.stations)
            carriers_.push_back(station.joint);
        for (const Hull& hull : segment.hulls) {
            solid.spreads.push_back((hull.centre - solid.middle).norm());
            carriers_.push_back(hull.joint);
            stature_ = std::max({stature_, rig_.scale, (hull.centre.y() + hull.reach(Vec3::UnitY())) / adultHeight});
        }
    }
    std::ranges::sort(carriers_);
    carriers_.erase(std::unique(carriers_.begin(), carriers_.end()), carriers_.end());
    for (const Transform& joint : character.reference.world.joints)
        toCarriers_.push_back(joint.inverse());
}

int CollisionBody::bulkHulls(int segment) const {
    const Segment& own = proxy_[segment];
    if (own.limb == noLimb)
        return static_cast<int>(own.hulls.size()) - own.clothHulls;
    return own.kind == SegmentKind::Upper && rig_.limbs[own.limb].isLeg ? own.foldedHulls : 0;
}

int CollisionBody::counterpart(const CollisionBody& other, int segment) const {
    const int limb = other[segment].limb;
    if (limb == noLimb)
        return segment;
    const int last = endSegment(limb);
    if (segment == other.endSegment(limb))
        return last;
    return std::min(firstSegment(limb) + segment - other.firstSegment(limb), std::max(last - 1, firstSegment(limb)));
}

PosedProxy::PosedProxy(const CollisionBody& body, const Linkage* linkage, std::vector<LinkIndex> links)
    : body_(&body), linkage_(linkage), links_(std::move(links)), motions_(body.character().skeleton.size()),
      bounds_(body.size()), shells_(body.size()) {
    links_.resize(motions_.size(), noLink);
}

void PosedProxy::place(const WidePose& world) {
    vectorised([&] {
        for (const JointIndex joint : body_->carriers_) {
            const WideTransform own =
                links_[joint] == noLink ? world[joint] : linkage_->motion(links_[joint]) * world[joint];
            const Transform& toCarrier = body_->toCarriers_[joint];
            motions_[joint] =
                WideMotion::of({own.rotation * WideQuat(toCarrier.rotation), own * toCarrier.translation});
        }
        for (int s = 0; s < body_->size(); ++s) {
            const CollisionBody::Solid& solid = body_->solids_[s];
            if (solid.isRigid)
                bounds_[s] = {carried(s, solid.middle), solid.radius};
            else
                std::tie(bounds_[s].centre, bounds_[s].radius) =
                    boundsOf((*body_)[s].hulls, [&](const Hull& hull) { return motions_[hull.joint] * hull.centre; });
            if (solid.field)
                shells_[s].place(*solid.field, solid.stations,
                                 [&](JointIndex joint) -> const WideMotion& { return motions_[joint]; });
        }
    });
}

std::array<WideVec3, 2> PosedProxy::core(int segment) const {
    const std::array<Vec3, 2>& ends = body_->solids_[segment].core;
    const WidePosedShell* bent = segment == trunkSegment ? shell(segment) : nullptr;
    return vectorised([&] {
        const auto place = [&](const Vec3& end) {
            return bent == nullptr ? carried(segment, end) : bent->motionAt(end) * end;
        };
        return std::array{place(ends[0]), place(ends[1])};
    });
}

WideBox PosedProxy::box() const {
    return vectorised([&] {
        WideBox box{bounds_[0].centre, bounds_[0].centre};
        for (const auto& [centre, radius] : bounds_) {
            const WideVec3 reach(radius, radius, radius);
            box = {min(box.least, centre - reach), max(box.most, centre + reach)};
        }
        return box;
    });
}

} // namespace understudy
