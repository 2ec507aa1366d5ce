#include "core/quality/skin.h"

#include "core/anim/wide_pose.h"
#include "core/base/parallel.h"
#include "core/math/statistics.h"
#include "core/quality/skin_pieces.h"
#include "core/rig/body_measures.h"

namespace understudy {
namespace {

constexpr float adultHeight = 1.75F;
constexpr float soleThickness = 0.015F; ///< Metres on that body: the skin this near a foot's lowest point is its sole.
constexpr float foldingShare = 2.0F / 3;

float heightOf(const SkinPieces& pieces, std::span<const Transform> toStanding) {
    TriangleTree::Box bounds;
    for (const MeshPart& piece : pieces)
        for (const Vec3& position : skinPositions(piece, toStanding))
            bounds.extend(position);
    return bounds.sizes().y();
}

/// False for a mesh that is only a hat, say.
bool coversBody(const SkinPieces& pieces) {
    const auto has = [&](SkinPart part) { return !pieces[part].triangles.empty(); };
    return has(SkinPart::Trunk) && std::ranges::any_of(skinPartsOf(Limb::LeftLeg), has) &&
           std::ranges::any_of(skinPartsOf(Limb::RightLeg), has);
}

/// The far third of an upper arm or a thigh, and all of any other part.
Probes probesOf(SkinPart part, const MeshPart& piece, const RoleMap& roles, const WorldPose& bind) {
    const std::optional<Limb> limb = limbOf(part);
    if (!limb || part != skinPartsOf(*limb).front())
        return Probes::all();
    const Vec3& start = bind.position(roles[limbRoles[*limb].upper]);
    const JointIndex lower = roles[limbRoles[*limb].lower];
    // The middle of a limb of one piece stands for its elbow or knee.
    const Vec3 bone = (lower != noJoint ? bind.position(lower) : meanVectorOver(piece.positions)) - start;
    return {bone, bone.dot(start) + foldingShare * bone.squaredNorm()};
}

} // namespace

std::optional<Skin> Skin::of(const Character& character, const BodySurface* surface) {
    if (!isHumanoid(character.roles))
        return std::nullopt;
    Skin skin;
    SkinPieces pieces = piecesOfMesh(character);
    skin.isMesh_ = coversBody(pieces);
    if (!skin.isMesh_ && surface == nullptr)
        return std::nullopt;
    if (!skin.isMesh_)
        pieces = piecesOfSurface(character, *surface);
    const WorldPose& standing = character.reference.world;
    const WorldPose bind = skin.isMesh_ ? toWorld(character.skeleton, restPose(character.skeleton)) : standing;
    skin.scale_ = heightOf(pieces, skinningTransforms(bind, standing)) / adultHeight;
    if (!(skin.scale_ > 0) || !std::isfinite(skin.scale_))
        return std::nullopt;
    skin.skeleton_ = character.skeleton;
    skin.roles_ = character.roles;
    skin.floor_ = character.floor;
    skin.partsOfJoints_ = partsOfJoints(character);
    for (const Transform& joint : bind.joints)
        skin.unbind_.push_back(joint.inverse());
    for (const SkinPart part : allOf<SkinPart>()) {
        const Probes probes = probesOf(part, pieces[part], character.roles, bind);
        skin.parts_[part] = Solid(std::move(pieces[part]), skin.scale_, probes);
    }
    for (const Side side : allOf<Side>()) {
        skin.findSole(side, standing);
        if (const JointIndex hand = character.roles[onSide(Role::LeftHand, side)]; hand != noJoint)
            skin.palmNormalsLocal_[side] = standing.rotation(hand).conjugate() * -Vec3::UnitY(); // Palms are down.
    }
    return skin;
}

Skin Skin::ofObject(const Character& object, const Probes& probes) {
    assert(object.mesh);
    Skin skin;
    skin.skeleton_ = object.skeleton;
    skin.isMesh_ = true;
    skin.partsOfJoints_.assign(object.skeleton.size(), SkinPart::Trunk);
    for (const Transform& joint : toWorld(object.skeleton, restPose(object.skeleton)).joints)
        skin.unbind_.push_back(joint.inverse());
    const Character roleless{.skeleton = object.skeleton, .mesh = object.mesh};
    skin.parts_[SkinPart::Trunk] = Solid(std::move(piecesOfMesh(roleless)[SkinPart::Trunk]), 1, probes);
    return skin;
}

Skin Skin::onFloor(float floor) const {
    Skin moved = *this;
    moved.floor_ = floor;
    return moved;
}

void Skin::prepare() const {
    parallelFor(enumCount<SkinPart>, 1, [&](std::size_t part, std::size_t /*end*/) { parts_.values[part].mesh(); });
}

SkinPart Skin::endOf(Limb limb) const {
    const auto [upper, lower, end] = skinPartsOf(limb);
    return !parts_[end].empty() ? end : !parts_[lower].empty() ? lower : upper;
}

template <class Pose>
auto Skin::vertex(SkinPart part, std::uint32_t index, const Pose& pose) const {
    const SolidMesh& mesh = parts_[part].mesh();
    const VertexWeights& weights = mesh.weights[index];
    std::decay_t<decltype(pose.position(0))> sum(0, 0, 0);
    for (std::size_t k = 0; k < weights.joints.size() && weights.weights[k] > 0; ++k)
        sum += pose[weights.joints[k]] * (unbind_[weights.joints[k]] * mesh.positions[index]) * weights.weights[k];
    return sum;
}

void Skin::findSole(Side side, const WorldPose& standing) {
    const SkinPart foot = endOf(legOf(side));
    std::vector<Vec3> points(parts_[foot].mesh().positions.size());
    TriangleTree::Box bounds;
    for (std::uint32_t v = 0; v < points.size(); ++v)
        bounds.extend(points[v] = vertex(foot, v, standing));
    const std::array places{bounds.min().z(), std::lerp(bounds.min().z(), bounds.max().z(), 0.7F), bounds.max().z()};
    for (std::size_t k = 0; k < places.size(); ++k) {
        const auto rank = [&](const Vec3& point) {
            return std::pair(point.y() > bounds.min().y() + soleThickness * scale_, std::abs(point.z() - places[k]));
        };
        soles_[side][k] = std::ranges::min_element(points, {}, rank) - points.begin();
    }
}

std::array<WideVec3, 3> Skin::sole(Side side, const WidePose& pose) const {
    const SkinPart foot = endOf(legOf(side));
    return vectorised([&] {
        const auto [heel, middle, tip] = soles_[side];
        return std::array{vertex(foot, heel, pose), vertex(foot, middle, pose), vertex(foot, tip, pose)};
    });
}

std::vector<JointIndex> Skin::soleJoints() const {
    std::vector<JointIndex> joints;
    for (const Side side : allOf<Side>())
        for (const std::uint32_t v : soles_[side])
            std::ranges::copy(parts_[endOf(legOf(side))].mesh().weights[v].joints, std::back_inserter(joints));
    return joints;
}

[[gnu::flatten]] void PosedSkin::pose(LocalPoseView local) {
    assert(std::ssize(local) == skin_.skeleton().size());
    toWorld(skin_.skeleton(), local, world_);
    skinning_.resize(local.size());
    for (JointIndex joint = 0; joint < skin_.skeleton().size(); ++joint)
        skinning_[joint] = skinningMatrix(skin_.skinning(joint, world_));
    posed_ = {};
}

Vec3 PosedSkin::palmNormal(Side side) const {
    return world_.rotation(skin_.roles()[onSide(Role::LeftHand, side)]) * skin_.palmNormalLocal(side);
}

const PosedSolid& PosedSkin::operator[](SkinPart part) const {
    assert(!skinning_.empty());
    if (!std::exchange(posed_[part], true))
        parts_[part].pose(skin_[part], skinning_);
    return parts_[part];
}

float PosedSkin::depthUnderFloor(SkinPart part) const {
    return (*this)[part].looseBounds().min().y() >= skin_.floor() ? 0 : std::max(-lowest(part), 0.0F);
}

float PosedSkin::lowest() const {
    float least = PosedSolid::endless;
    for (const SkinPart part : allOf<SkinPart>())
        least = std::min(least, lowest(part));
    return least;
}

} // namespace understudy
