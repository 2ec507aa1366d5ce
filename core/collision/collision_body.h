#pragma once

#include "core/ik/linkage.h"
#include "core/surface/body_surface.h"
#include "core/surface/posed_shell.h"

namespace understudy {

struct Ball {
    Vec3 centre;
    float radius = 0;
};

/// A character's collision proxy, made ready for queries. It refers to the character.
class CollisionBody {
public:
    /// `surface` may be null.
    CollisionBody(const Character& character, Rig rig, const BodySurface* surface);

    const Character& character() const { return character_; }
    const Rig& rig() const { return rig_; }
    float scale() const { return rig_.scale; }
    /// As scale(), but by the height of the skin, which a large head adds to. A flaw is seen beside this.
    float stature() const { return stature_; }
    SurfaceEvidence evidence() const { return evidence_; }

    int size() const { return static_cast<int>(proxy_.size()); }
    const Segment& operator[](int segment) const { return proxy_[segment]; }
    int firstSegment(int limb) const { return firstSegments_[limb]; }
    int endSegment(int limb) const { return firstSegments_[limb + 1] - 1; }
    /// The hulls of a hand that its shell leaves out, as they curl, and that are too thick to overlook.
    std::span<const int> fingers(int segment) const { return solids_[segment].fingers; }
    /// How far each of a segment's hulls is from the middle of them all, in the reference pose.
    std::span<const float> spreads(int segment) const { return solids_[segment].spreads; }
    /// The segment of this body that answers to one of another's, whose limbs may have other numbers of bones.
    int counterpart(const CollisionBody& other, int segment) const;

private:
    friend class PosedProxy;

    struct Solid {
        std::unique_ptr<ShellField> field; ///< Null for a segment with no shell.
        std::vector<Station> stations;
        std::array<Vec3, 2> core; ///< The line that the segment lies round, in reference space.
        std::vector<int> fingers;
        std::vector<float> spreads;
        std::optional<Ball> rigidBounds; ///< In reference space, when all the hulls ride on the segment's joint.
    };

    const Character& character_;
    Rig rig_;
    SurfaceEvidence evidence_;
    float stature_ = 0;
    CollisionProxy proxy_;
    std::vector<Solid> solids_;
    std::vector<int> firstSegments_;
    std::vector<JointIndex> carriers_;  ///< Each joint that carries any of it.
    std::vector<Transform> toCarriers_; ///< By joint: from reference space into the joint's.
};

/// A hull in a pose. It refers to the PosedProxy that gave it.
struct PosedHull {
    const Hull& hull;
    const Mat3& given; ///< From reference space into the given pose,
    const Mat3& moved; ///< and on from there.
    Vec3 centre;
    LinkIndex link;

    float reach(const Vec3& direction) const { return hull.reach(toReference(direction)); }
    Vec3 outermost(const Vec3& direction) const {
        return centre + moved * (given * hull.outermost(toReference(direction)));
    }
    Vec3 toReference(const Vec3& direction) const { return given.transpose() * (moved.transpose() * direction); }
};

/// A collision proxy at a given pose, and as a linkage has moved it from there. Keep one and place it again.
class PosedProxy {
public:
    /// `links` gives, for each joint, the link that carries it. Both outlive this.
    explicit PosedProxy(const CollisionBody& body, const Linkage* linkage = nullptr, std::vector<LinkIndex> links = {});

    /// The linkage, if there is one, has been placed and moved too.
    void place(const WorldPose& world);
    /// Follows the linkage's last move.
    void follow();

    const CollisionBody& body() const { return *body_; }
    LinkIndex link(JointIndex joint) const { return links_[joint]; }
    /// Where a point of reference space that rides on a segment is.
    Vec3 carried(int segment, const Vec3& pointReference) const;
    std::array<Vec3, 2> core(int segment) const;
    const Ball& bounds(int segment) const { return bounds_[segment]; }
    /// Null for a segment with no shell.
    const PosedShell* shell(int segment) const { return body_->solids_[segment].field ? &shells_[segment] : nullptr; }

    PosedHull hull(int segment, int index) const {
        const Hull& hull = (*body_)[segment].hulls[index];
        const RigidMotion& moved = motion(hull.joint);
        return {hull, given_[hull.joint].turn, moved.turn, moved * (given_[hull.joint] * hull.centre),
                links_[hull.joint]};
    }

private:
    const RigidMotion& motion(JointIndex joint) const { return linkage_->motion(links_[joint]); }

    const CollisionBody* body_;
    const Linkage* linkage_;
    std::vector<LinkIndex> links_;
    std::vector<RigidMotion> given_; ///< By joint: from reference space into the given pose.
    std::vector<Ball> givenBounds_;
    std::vector<Ball> bounds_;
    std::vector<PosedShell> shells_;
};

} // namespace understudy
