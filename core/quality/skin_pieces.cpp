#include "core/quality/skin_pieces.h"

#include "core/anim/mesh_tools.h"
#include "core/surface/cloth.h"
#include "core/surface/surface_drawing.h"

namespace understudy {
namespace {

void addFaces(const MeshPart& from, std::span<const SkinPart> partOfJoint, const std::vector<bool>& cloth,
              SkinPieces& pieces) {
    EnumArray<SkinPart, std::vector<int>> places;
    for (Triangle face : from.triangles) {
        EnumArray<SkinPart, float> shares;
        float clothShare = 0;
        for (const std::uint32_t corner : face)
            for (std::size_t k = 0; k < from.weights[corner].joints.size(); ++k) {
                const JointIndex joint = from.weights[corner].joints[k];
                (cloth[joint] ? clothShare : shares[partOfJoint[joint]]) += from.weights[corner].weights[k];
            }
        if (clothShare > std::ranges::max(shares))
            continue;
        const auto part = static_cast<SkinPart>(std::ranges::max_element(shares) - shares.begin());
        MeshPart& piece = pieces[part];
        places[part].resize(from.positions.size(), -1);
        for (std::uint32_t& corner : face) {
            int& place = places[part][corner];
            if (place < 0) {
                place = static_cast<int>(piece.positions.size());
                piece.positions.push_back(from.positions[corner]);
                piece.weights.push_back(from.weights[corner]);
            }
            corner = place;
        }
        piece.triangles.push_back(face);
    }
}

/// Turns the faces outward, if the volume that they enclose comes out negative.
void faceOutward(MeshPart& piece) {
    float volume = 0;
    for (const auto& [a, b, c] : piece.triangles)
        volume += piece.positions[a].dot(piece.positions[b].cross(piece.positions[c]));
    if (volume < 0)
        for (Triangle& face : piece.triangles)
            std::swap(face[1], face[2]);
}

/// Shares a point of the trunk between the two bones of the spine whose middles are next below and above it.
VertexWeights spineWeights(const Character& character, float height) {
    std::vector<JointIndex> spine;
    for (const Role role : {Role::Hips, Role::Spine, Role::Chest, Role::UpperChest})
        if (character.roles.has(role))
            spine.push_back(character.roles[role]);
    const auto middle = [&](std::size_t i) {
        const JointIndex next = i + 1 < spine.size() ? spine[i + 1] : character.roles[Role::LeftUpperArm];
        return (character.reference.world.position(spine[i]).y() + character.reference.world.position(next).y()) / 2;
    };
    for (std::size_t i = 0; i + 1 < spine.size(); ++i)
        if (height < middle(i + 1)) {
            const float upper =
                std::clamp((height - middle(i)) / std::max(middle(i + 1) - middle(i), 1e-6F), 0.0F, 0.999F);
            return {{static_cast<std::uint16_t>(spine[i]), static_cast<std::uint16_t>(spine[i + 1])},
                    {1 - upper, upper}};
        }
    return rigidWeights(spine.back());
}

/// A wedge on the sole, as high as the ankle at the heel. Its tip follows the toes.
MeshPart footPiece(const Character& character, const Sole& sole, Side side) {
    const JointIndex foot = character.roles[onSide(Role::LeftFoot, side)];
    const JointIndex toes = character.roles[onSide(Role::LeftToes, side)];
    const float ankle = character.reference.world.position(foot).y() - sole.heel.y();
    const std::array stations{sole.heel, sole.ball, sole.tip};
    constexpr std::array heights{1.0F, 0.5F, 0.25F};
    MeshPart piece;
    for (std::uint32_t s = 0; s < stations.size(); ++s)
        for (std::uint32_t k = 0; k < 4; ++k) {
            const Vec3 offset(k == 0 || k == 3 ? -sole.halfWidth : sole.halfWidth, k < 2 ? 0 : ankle * heights[s], 0);
            piece.positions.emplace_back(stations[s] + offset);
            piece.weights.push_back(rigidWeights(s == 2 && toes != noJoint ? toes : foot));
            if (const std::uint32_t here = 4 * s + k, next = 4 * s + (k + 1) % 4; s > 0)
                piece.triangles.insert(piece.triangles.end(), {{here - 4, next - 4, next}, {here - 4, next, here}});
        }
    piece.triangles.insert(piece.triangles.end(), {{0, 2, 1}, {0, 3, 2}, {8, 9, 10}, {8, 10, 11}});
    return piece;
}

JointIndex carrierOf(const Character& character, SkinPart part) {
    for (const Role role : {roleOf(part), Role::Neck, Role::UpperChest, Role::Chest, Role::Spine})
        if (character.roles.has(role))
            return character.roles[role];
    return character.roles[Role::Hips];
}

} // namespace

std::vector<SkinPart> partsOfJoints(const Character& character) {
    const Skeleton& skeleton = character.skeleton;
    std::vector<SkinPart> parts(skeleton.size(), SkinPart::Count);
    for (const SkinPart part : allOf<SkinPart>())
        if (character.roles.has(roleOf(part)))
            parts[character.roles[roleOf(part)]] = part;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (const JointIndex parent = skeleton.parent(joint); parts[joint] == SkinPart::Count)
            parts[joint] = parent == noJoint ? SkinPart::Trunk : parts[parent];
    return parts;
}

SkinPieces piecesOfMesh(const Character& character) {
    SkinPieces pieces;
    if (!character.mesh)
        return pieces;
    const std::vector<SkinPart> parts = partsOfJoints(character);
    const std::vector<bool> cloth = clothJoints(character);
    const bool allRigid = std::ranges::all_of(character.mesh->parts, &MeshPart::rigidProp); // As a robot may be.
    for (const MeshPart& part : character.mesh->parts)
        if (allRigid || !part.rigidProp)
            addFaces(part, parts, cloth, pieces);
    return pieces;
}

SkinPieces piecesOfSurface(const Character& character, const BodySurface& surface) {
    using enum SkinPart;
    constexpr EnumArray<BodyPart, SkinPart> partOfShell{{Trunk, Head, RightThigh, LeftThigh, RightShin, LeftShin,
                                                         RightUpperArm, RightForearm, LeftUpperArm, LeftForearm}};
    SkinPieces pieces;
    for (const PartDrawing& drawing : drawSurface(character, surface, character.reference.world).parts) {
        const SkinPart hand = drawing.positions.front().x() > 0 ? LeftHand : RightHand;
        const SkinPart part = drawing.part ? partOfShell[*drawing.part] : hand;
        MeshPart& piece = pieces[part] = {.positions = drawing.positions, .triangles = drawing.triangles};
        for (const Vec3& position : piece.positions)
            piece.weights.push_back(part == Trunk ? spineWeights(character, position.y())
                                                  : rigidWeights(carrierOf(character, part)));
        faceOutward(piece);
    }
    for (const Side side : allOf<Side>())
        pieces[skinPartsOf(legOf(side)).back()] = footPiece(character, surface.soles[side], side);
    return pieces;
}

} // namespace understudy
