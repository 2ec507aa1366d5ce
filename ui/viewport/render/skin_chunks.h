#pragma once

#include "core/anim/skinned_mesh.h"

namespace understudy::ui {

struct SkinVertex {
    Vec3 position;
    Vec3 normal;
    Vec2 uv;
    std::array<float, 4> places{}; ///< In the chunk's palette.
    std::array<float, 4> weights{};
};

/// Triangles that few enough joints move for one draw call.
struct SkinChunk {
    std::vector<JointIndex> palette;
    std::vector<SkinVertex> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<std::uint32_t> origins; ///< For each vertex, the part's that it is a copy of.
};

/// One chunk, unless the part has more than `maxJoints` joints, which is at least 12.
std::vector<SkinChunk> splitIntoChunks(const MeshPart& part, std::size_t maxJoints);

/// True for a skin with no holes that faces outward, whose back faces therefore need not be drawn.
bool isClosed(const SkinnedMesh& mesh);

} // namespace understudy::ui
