#pragma once

#include "core/collision/posed_hull.h"
#include "core/surface/body_surface.h"
#include "core/surface/posed_shell.h"

namespace understudy {

/// A ball in each lane.
struct Ball {
    WideVec3 centre;
    WideFloat radius;
};

/// A box along the world's axes in each lane.
struct WideBox {
    WideVec3 least;
    WideVec3 most;

    /// The widest gap along any axis, which is never more than the distance; negative where they overlap.
    WideFloat gapTo(const WideBox& other) const {
        const WideVec3 gaps = max(least - other.most, other.least - most);
        return max(gaps.x, max(gaps.y, gaps.z));
    }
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
    /// How many of a segment's hulls, the first, no limb can move out of the way.
    int bulkHulls(int segment) const;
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
        Vec3 middle; ///< Of a ball around the hulls, in reference space.
        float radius;
        bool isRigid; ///< All the hulls ride on the segment's joint.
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

/// A collision proxy at a given pose in each lane, as a linkage has moved it from there. Keep one and place it again.
class PosedProxy {
public:
    /// `links` gives, for each joint, the link that carries it. The body and the linkage outlive this.
    explicit PosedProxy(const CollisionBody& body, const Linkage* linkage = nullptr, std::vector<LinkIndex> links = {});

    /// The linkage, if there is one, has been placed and moved too.
    void place(const WidePose& world);

    const CollisionBody& body() const { return *body_; }
    LinkIndex link(JointIndex joint) const { return links_[joint]; }
    /// From reference space, for a joint that carries any of it.
    const WideMotion& motion(JointIndex joint) const { return motions_[joint]; }
    /// Where a point of reference space that rides on a segment is.
    WideVec3 carried(int segment, const Vec3& pointReference) const {
        return motions_[(*body_)[segment].joint] * pointReference;
    }
    std::array<WideVec3, 2> core(int segment) const;
    const Ball& bounds(int segment) const { return bounds_[segment]; }
    /// Around all of it.
    WideBox box() const;
    /// Null for a segment with no shell.
    const WidePosedShell* shell(int segment) const {
        return body_->solids_[segment].field ? &shells_[segment] : nullptr;
    }

    PosedHull hull(int segment, int index) const {
        const Hull& hull = (*body_)[segment].hulls[index];
        return {hull, motions_[hull.joint].turn, motions_[hull.joint] * hull.centre, links_[hull.joint]};
    }

private:
    const CollisionBody* body_;
    const Linkage* linkage_;
    std::vector<LinkIndex> links_;
    std::vector<WideMotion> motions_; ///< By joint.
    std::vector<Ball> bounds_;
    std::vector<WidePosedShell> shells_;
};

} // namespace understudy
