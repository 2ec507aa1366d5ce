#pragma once

#include "core/io/gltf/expressions.h"
#include "core/io/scene/keyed_animation.h"

namespace understudy {

/// What Assimp would lose from a glTF or VRM file, and the file in a form that it reads well. Nodes are given by their
/// indices in the file.
struct GltfOutline {
    std::string glb;                    ///< Uncompressed, and without its animations.
    std::vector<std::string> nodeNames; ///< As in `glb`, where each is different.
    std::vector<int> skinJoints;
    std::vector<std::optional<Role>> roles; ///< For each node, a VRM's humanoid bone.
    std::vector<imported::KeyedAnimation> animations;
    Affine toCore;
    std::vector<gltf::Expression> expressions;
    std::vector<std::optional<JointConstraint>> constraints; ///< For each node.
};

/// True for the endings .gltf, .glb, .vrm and .vrma, in any case.
bool isGltfFile(const std::filesystem::path& file);

/// Throws Error.
GltfOutline outlineGltf(std::string_view bytes, const std::filesystem::path& file, Diagnostics& diagnostics);

} // namespace understudy
