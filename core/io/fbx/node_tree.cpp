#include "core/io/fbx/node_tree.h"

#include "core/base/text.h"
#include "core/math/euler.h"

#include <fmt/format.h>

namespace understudy::fbx {
namespace {

using imported::NodeKind;

NodeKind kindOfModel(const Object& model) {
    constexpr std::array<std::string_view, 3> bones{"LimbNode", "Limb", "Root"};
    constexpr std::array<std::string_view, 8> equipment{"Camera", "CameraSwitcher", "CameraStereo", "Light",
                                                        "Marker", "OpticalMarker",  "IKEffector",   "FKEffector"};
    if (model.properties.integer(tipProperty, 0) != 0)
        return NodeKind::Tip;
    if (std::ranges::count(bones, model.subtype) > 0)
        return NodeKind::Bone;
    return std::ranges::count(equipment, model.subtype) > 0 ? NodeKind::Equipment : NodeKind::Plain;
}

/// Null for a node at the top.
const Object* parentModel(const Object& model) {
    for (const Link& link : model.destinations)
        if (link.property.empty() && link.object->is("Model"))
            return link.object;
    return nullptr;
}

/// In the order of the file's connections. A node that is connected to nothing is put at the top.
std::vector<const Object*> childModels(const ObjectGraph& graph, const Object& parent) {
    const bool atTop = &parent == &graph.root();
    std::vector<const Object*> children = parent.sourcesOf("Model");
    if (atTop)
        std::ranges::copy(graph.all("Model"), std::back_inserter(children));
    std::erase_if(children, [&](const Object* child) { return parentModel(*child) != (atTop ? nullptr : &parent); });
    return children;
}

void addNode(NodeTree& tree, const Object& model, int parent) {
    const NodeTransform transform(model.properties);
    const Placement above = tree.placements[parent];
    const Placement placement = above.child(transform.local(), transform.inheritance());
    const Affine relative = above.world.inverse() * placement.world;
    const bool plain = transform.inheritance() == Inheritance::Whole || !relative.linear.allFinite();
    tree.nodes.push_back(
        {model.name, parent, plain ? transform.local().affine() : relative, placement.world, kindOfModel(model)});
    tree.objects.push_back(&model);
    tree.transforms.push_back(transform);
    tree.placements.push_back(placement);
}

void addNodesBelow(const ObjectGraph& graph, NodeTree& tree, int parent, int depth) {
    if (depth > limits::depth)
        throw Error(fmt::format("its nodes are nested more than {} deep, which is the limit", limits::depth));
    for (const Object* child : childModels(graph, *tree.objects[parent])) {
        const auto index = static_cast<int>(tree.nodes.size());
        if (!tree.indexOf.emplace(child, index).second)
            continue;
        addNode(tree, *child, parent);
        addNodesBelow(graph, tree, index, depth + 1);
    }
}

} // namespace

/// The product of the three turns, multiplied out, as this runs for every joint of every frame.
[[gnu::flatten]] Quat fromDegrees(const Vec3& angles, RotationOrder order) {
    const std::array<Axis, 3> axes = axesOf(order);
    std::array<float, 3> s{};
    std::array<float, 3> c{};
    for (std::size_t turn = 0; turn < 3; ++turn) {
        const float half = radians(angles[static_cast<int>(axes[turn])]) / 2;
        s[turn] = std::sin(half);
        c[turn] = std::cos(half);
    }
    const float sign = handedness(order);
    std::array<float, 3> vector{};
    vector[static_cast<int>(axes[0])] = s[0] * c[1] * c[2] + sign * c[0] * s[1] * s[2];
    vector[static_cast<int>(axes[1])] = c[0] * s[1] * c[2] - sign * s[0] * c[1] * s[2];
    vector[static_cast<int>(axes[2])] = c[0] * c[1] * s[2] + sign * s[0] * s[1] * c[2];
    return {c[0] * c[1] * c[2] - sign * s[0] * s[1] * s[2], vector[0], vector[1], vector[2]};
}

Vec3 toDegrees(const Quat& rotation, RotationOrder order) {
    const Vec3 inOrder = toEuler(rotation, order);
    Vec3 angles;
    for (int i = 0; i < 3; ++i)
        angles[static_cast<int>(axesOf(order)[i])] = degrees(inOrder[i]);
    return angles;
}

NodeTransform::NodeTransform(const Properties& properties)
    : orients_(properties.integer("RotationActive", 0) != 0 &&
               properties.integer("RotationSpaceForLimitOnly", 0) == 0) {
    for (const Part part : allOf<Part>())
        set(part, properties.vector(partNames[part], Vec3::Constant(part == Part::Scaling ? 1 : 0)));
    if (const std::int64_t order = properties.integer("RotationOrder", 0);
        orients_ && order > 0 && order < std::ssize(rotationOrders))
        order_ = rotationOrders[order];
    if (const std::int64_t way = properties.integer("InheritType", 1); way == 0 || way == 2)
        inheritance_ = static_cast<Inheritance>(way);
}

void NodeTransform::set(Part part, const Vec3& value) {
    parts_[part] = value;
    if (part == Part::Translation || part == Part::Rotation || part == Part::Scaling)
        return;
    bool& present = part == Part::PreRotation || part == Part::PostRotation ? hasOrientation_ : hasPivots_;
    present = present || value != Vec3::Zero();
    if (orients_ && part == Part::PreRotation)
        pre_ = fromDegrees(value);
    if (orients_ && part == Part::PostRotation)
        post_ = fromDegrees(value);
}

/// Where the product takes the origin, less T. The factors right of the rotations take it to Soff + Sp - S Sp - Rp.
Vec3 NodeTransform::pivotShift(const Quat& localRotation) const {
    using enum Part;
    const Vec3 inner = parts_[ScalingOffset] + parts_[ScalingPivot] -
                       parts_[Scaling].cwiseProduct(parts_[ScalingPivot]) - parts_[RotationPivot];
    return parts_[RotationOffset] + parts_[RotationPivot] + localRotation * inner;
}

[[gnu::flatten]] NodeParts NodeTransform::local() const {
    NodeParts parts{parts_[Part::Translation], fromDegrees(parts_[Part::Rotation], order_), parts_[Part::Scaling]};
    if (hasOrientation_)
        parts.rotation = pre_ * parts.rotation * post_.conjugate();
    if (hasPivots_)
        parts.translation += pivotShift(parts.rotation);
    return parts;
}

Quat NodeTransform::ownRotation(const Quat& localRotation) const {
    return pre_.conjugate() * localRotation * post_;
}

Vec3 NodeTransform::ownTranslation(const Vec3& localTranslation, const Quat& localRotation) const {
    return localTranslation - pivotShift(localRotation);
}

Vec3 Placement::scaleFor(Inheritance way) const {
    if (way == Inheritance::Whole)
        return Vec3::Ones();
    return way == Inheritance::ScaleAlongOwnAxes ? scale : inheritedScale;
}

/// In every way the child's place is scaled by its parent. They differ in what happens to its axes.
[[gnu::flatten]] Placement Placement::child(const NodeParts& local, Inheritance way) const {
    Placement below;
    below.unscaled = {frameFor(way).linear * local.rotation.toRotationMatrix(), world * local.translation};
    below.inheritedScale = scaleFor(way);
    below.scale = local.scale.cwiseProduct(below.inheritedScale);
    below.world = {below.unscaled.linear * below.scale.asDiagonal(), below.unscaled.translation};
    return below;
}

NodeTree readNodeTree(const ObjectGraph& graph) {
    const Affine toCore = graph.toCore();
    NodeTree tree{{{"RootNode", -1, toCore, toCore}}, {&graph.root()}, {NodeTransform()}, {{toCore, toCore}}};
    addNodesBelow(graph, tree, 0, 0);
    for (const Object* model : graph.all("Model"))
        if (!tree.indexOf.contains(model))
            throw Error(fmt::format("node {} hangs from a loop of nodes; export the file again", excerpt(model->name)));
    return tree;
}

} // namespace understudy::fbx
