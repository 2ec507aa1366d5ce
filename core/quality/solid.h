#pragma once

#include "core/quality/skinned_points.h"
#include "core/quality/triangle_tree.h"

#include <memory>

namespace understudy {

/// The part of the bind pose's space that gets probes: where `normal` times a point is at least `offset`.
struct Probes {
    Vec3 normal = Vec3::Zero();
    float offset = 0;

    static Probes all() { return {}; }
    /// For what is only reached into. A scene would need millions.
    static Probes none() { return {Vec3::Zero(), 1}; }
    bool any() const { return offset <= 0 || !normal.isZero(0); }
    bool cover(const Vec3& point) const { return normal.dot(point) >= offset; }
};

/// A piece of a skinned mesh, made ready for measuring: welded, thinned out where it is finer than any measure needs,
/// and with its openings closed, so that it has an inside.
struct SolidMesh {
    std::vector<Vec3> positions;
    std::vector<VertexWeights> weights;
    /// Those, and then the mean of the vertices round each opening, at which the faces that close it meet.
    SkinnedPoints vertices;
    TriangleTree tree;
    SkinnedPoints probes; ///< Points of the outer skin.
};

/// Makes its SolidMesh when that is first needed, as most parts of a performer never come near a hand. Copies share
/// it, and any thread may ask.
class Solid {
public:
    /// The box, in the bind pose, around the vertices that one joint moves.
    struct JointBox {
        JointIndex joint = noJoint;
        Eigen::Vector4f centre;
        Eigen::Vector4f halfSizes;
    };

    Solid() : Solid({}, 1) {}
    /// Reads the positions, weights and triangles of `piece`. `scale` is 1 for a body 175 cm tall.
    Solid(MeshPart piece, float scale, const Probes& probes = Probes::all());

    bool empty() const { return jointBoxes_.empty(); }
    std::span<const JointBox> jointBoxes() const { return jointBoxes_; }
    const SolidMesh& mesh() const;

private:
    struct Making;

    std::vector<JointBox> jointBoxes_;
    std::shared_ptr<Making> making_;
};

} // namespace understudy
