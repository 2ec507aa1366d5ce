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

/// `centreOf` places a hull.
template <class CentreOf>
Ball boundsOf(std::span<const Hull> hulls, CentreOf centreOf) {
    assert(hulls.size() <= Segment::maxHulls);
    std::array<Vec3, Segment::maxHulls> centres;
    Ball bounds{Vec3::Zero(), 0};
    for (std::size_t h = 0; h < hulls.size(); ++h)
        bounds.centre += centres[h] = centreOf(hulls[h]);
    bounds.centre /= std::max(static_cast<float>(hulls.size()), 1.0F);
    for (std::size_t h = 0; h < hulls.size(); ++h)
        bounds.radius = std::max(bounds.radius, (centres[h] - bounds.centre).norm() + hulls[h].radius);
    bounds.radius *= boundsSlack;
    return bounds;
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
        const Ball bounds = boundsOf(segment.hulls, [](const Hull& hull) { return hull.centre; });
        if (std::ranges::all_of(segment.hulls, [&](const Hull& hull) { return hull.joint == segment.joint; }))
            solids_.back().rigidBounds = bounds;
        carriers_.push_back(segment.joint);
        for (const Station& station : solids_.back().stations)
            carriers_.push_back(station.joint);
        for (const Hull& hull : segment.hulls) {
            solids_.back().spreads.push_back((hull.centre - bounds.centre).norm());
            carriers_.push_back(hull.joint);
            stature_ = std::max({stature_, rig_.scale, (hull.centre.y() + hull.reach(Vec3::UnitY())) / adultHeight});
        }
    }
    std::ranges::sort(carriers_);
    carriers_.erase(std::unique(carriers_.begin(), carriers_.end()), carriers_.end());
    for (const Transform& joint : character.reference.world.joints)
        toCarriers_.push_back(joint.inverse());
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
    : body_(&body), linkage_(linkage), links_(std::move(links)), given_(body.character().skeleton.size()),
      givenBounds_(body.size()), bounds_(body.size()), shells_(body.size()) {
    static const Linkage none;
    if (linkage_ == nullptr)
        linkage_ = &none;
    links_.resize(given_.size(), noLink);
}

[[gnu::flatten]] void PosedProxy::place(const WorldPose& world) {
    for (const JointIndex joint : body_->carriers_)
        given_[joint] = RigidMotion::of(world[joint] * body_->toCarriers_[joint]);
    for (int s = 0; s < body_->size(); ++s) {
        const Segment& segment = (*body_)[s];
        const std::optional<Ball>& rigid = body_->solids_[s].rigidBounds;
        givenBounds_[s] =
            rigid ? Ball{given_[segment.joint] * rigid->centre, rigid->radius}
                  : boundsOf(segment.hulls, [&](const Hull& hull) { return given_[hull.joint] * hull.centre; });
    }
    follow();
}

[[gnu::flatten]] void PosedProxy::follow() {
    for (int s = 0; s < body_->size(); ++s) {
        bounds_[s] = {motion((*body_)[s].joint) * givenBounds_[s].centre, givenBounds_[s].radius};
        if (const CollisionBody::Solid& solid = body_->solids_[s]; solid.field)
            shells_[s].place(*solid.field, solid.stations,
                             [&](JointIndex joint) { return motion(joint) * given_[joint]; });
    }
}

[[gnu::flatten]] Vec3 PosedProxy::carried(int segment, const Vec3& pointReference) const {
    const JointIndex joint = (*body_)[segment].joint;
    return motion(joint) * (given_[joint] * pointReference);
}

[[gnu::flatten]] std::array<Vec3, 2> PosedProxy::core(int segment) const {
    const auto& [start, end] = body_->solids_[segment].core;
    if (const PosedShell* bent = segment == trunkSegment ? shell(segment) : nullptr)
        return {bent->motionAt(start) * start, bent->motionAt(end) * end};
    return {carried(segment, start), carried(segment, end)};
}

} // namespace understudy
