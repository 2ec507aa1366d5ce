#pragma once

#include "core/base/enum_array.h"
#include "core/io/fbx/objects.h"
#include "core/io/scene/node_parts.h"
#include "core/io/scene/scene.h"
#include "core/math/axis.h"

#include <unordered_map>

namespace understudy::fbx {

using imported::NodeParts;

/// The properties that place a node, any of which may be animated. Angles are in degrees.
enum class Part : std::uint8_t {
    Translation,
    Rotation,
    Scaling,
    PreRotation,
    PostRotation,
    RotationOffset,
    RotationPivot,
    ScalingOffset,
    ScalingPivot,
    Count
};

inline constexpr EnumArray<Part, std::string_view> partNames{{"Lcl Translation", "Lcl Rotation", "Lcl Scaling",
                                                              "PreRotation", "PostRotation", "RotationOffset",
                                                              "RotationPivot", "ScalingOffset", "ScalingPivot"}};

/// By the value of the property RotationOrder. FBX names an order by the turn that is applied first, and we by the
/// first factor of the matrix, so its default, XYZ, is our ZYX.
inline constexpr std::array<RotationOrder, 6> rotationOrders{RotationOrder::ZYX, RotationOrder::YZX,
                                                             RotationOrder::XZY, RotationOrder::ZXY,
                                                             RotationOrder::YXZ, RotationOrder::XYZ};

/// By the value of InheritType. Capitals are the parent's rotation and scale, and small letters the node's.
enum class Inheritance : std::uint8_t {
    ScaleAlongOwnAxes, ///< RrSs.
    Whole,             ///< RSrs: the product of the matrices.
    NoParentScale      ///< Rrs: Maya's segment scale compensation.
};

/// Marks the nodes that we write for the tips of bones, so that they do not come back as joints.
inline constexpr std::string_view tipProperty = "EndSite";

/// `angles` are about x, y and z, whatever the order.
Quat fromDegrees(const Vec3& angles, RotationOrder order = rotationOrders[0]);
Vec3 toDegrees(const Quat& rotation, RotationOrder order = rotationOrders[0]);

/// A node's transform in its parent: T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1, where Roff and Soff are the
/// offsets and Rp and Sp the pivots.
class NodeTransform {
public:
    explicit NodeTransform(const Properties& properties = {});

    const Vec3& operator[](Part part) const { return parts_[part]; }
    void set(Part part, const Vec3& value);
    RotationOrder order() const { return order_; }
    Inheritance inheritance() const { return inheritance_; }

    NodeParts local() const;
    /// The inverses of local(): the values of R, and of T, that give it this rotation and translation.
    Quat ownRotation(const Quat& localRotation) const;
    Vec3 ownTranslation(const Vec3& localTranslation, const Quat& localRotation) const;

private:
    Vec3 pivotShift(const Quat& localRotation) const;

    EnumArray<Part, Vec3> parts_;
    Quat pre_ = Quat::Identity();
    Quat post_ = Quat::Identity();
    bool hasOrientation_ = false; ///< These two spare most nodes most of the product.
    bool hasPivots_ = false;
    bool orients_ = false; ///< Unless it is set, the order and the pre- and post-rotation count for nothing.
    RotationOrder order_ = rotationOrders[0];
    Inheritance inheritance_ = Inheritance::Whole;
};

/// A node in the world, with what its children need to inherit in any of the three ways.
struct Placement {
    Affine world;
    Affine unscaled;                    ///< `world` without `scale`.
    Vec3 scale = Vec3::Ones();          ///< Its own, times `inheritedScale`.
    Vec3 inheritedScale = Vec3::Ones(); ///< What it took from above and applies along its own axes.

    /// The space in which a child's rotation acts.
    const Affine& frameFor(Inheritance way) const { return way == Inheritance::Whole ? world : unscaled; }
    Vec3 scaleFor(Inheritance way) const;
    Placement child(const NodeParts& local, Inheritance way) const;
};

/// The file's nodes, depth first, below a root that stands for the scene.
struct NodeTree {
    std::vector<imported::Node> nodes;
    std::vector<const Object*> objects;
    std::vector<NodeTransform> transforms;
    std::vector<Placement> placements; ///< With no animation.
    std::unordered_map<const Object*, int> indexOf;
};

/// Throws Error when the nodes form no tree.
NodeTree readNodeTree(const ObjectGraph& graph);

} // namespace understudy::fbx
