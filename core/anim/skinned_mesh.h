#pragma once

#include "core/anim/pose.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace understudy {

/// The joints that move a vertex, heaviest first. The weights sum to 1; an unused slot has joint 0 and weight 0.
struct VertexWeights {
    std::array<std::uint16_t, 4> joints{};
    std::array<float, 4> weights{1, 0, 0, 0};
};

using Triangle = std::array<std::uint32_t, 3>; ///< Anticlockwise from outside.

/// An image file's bytes, still encoded.
struct Texture {
    std::string mimeType; ///< "image/png" or "image/jpeg".
    std::vector<std::uint8_t> bytes;
};

struct Material {
    std::string name;
    std::array<float, 4> baseColour{0.8F, 0.8F, 0.8F, 1}; ///< Linear RGBA.
    int texture = -1;                                     ///< Into SkinnedMesh::textures; -1 for none.
};

/// A blend shape, driven by the clip's curve of the same name.
struct MorphTarget {
    std::string name;
    std::vector<Vec3> offsets; ///< What a weight of 1 adds to each of the part's positions.
};

/// Triangles of one material. Positions and normals are in the world, with the skeleton in its rest pose.
struct MeshPart {
    std::string name;
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Vec2> uvs; ///< From the image's top left, as in glTF; empty when there are none.
    std::vector<VertexWeights> weights;
    std::vector<Triangle> triangles;
    Material material;
    bool rigidProp = false; ///< Parented to a joint rather than skinned: a sword, a helmet.
    std::vector<MorphTarget> morphs;
};

struct SkinnedMesh {
    std::vector<MeshPart> parts;
    std::vector<Texture> textures;
};

/// For each joint, what takes a rest-pose vertex to `pose`.
std::vector<Transform> skinningTransforms(const WorldPose& rest, const WorldPose& pose);
std::vector<Transform> skinningTransforms(const Skeleton& skeleton, const WorldPose& pose);

/// Linear blend skinning.
Vec3 skinPoint(const Vec3& restPosition, const VertexWeights& weights, std::span<const Transform> skinning);
std::vector<Vec3> skinPositions(const MeshPart& part, std::span<const Transform> skinning);

} // namespace understudy
