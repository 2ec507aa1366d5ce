#pragma once

#include "core/io/gltf/document.h"
#include "core/io/scene/node_parts.h"

namespace understudy::gltf {

/// A node's transform, from its matrix or its three parts.
imported::NodeParts partsOfNode(const Json& node);

/// The names of a mesh's morph targets, and so of their curves: those in `extras.targetNames`, or else the mesh's
/// name and a number.
std::vector<std::string> morphNames(const Document& document, std::size_t mesh);

/// Takes the meshes off the nodes of those names, with the animation of their morph targets. Every node stays.
void detachMeshes(Document& document, std::span<const std::string> names);

/// `index`. Throws Error unless the document has such a node.
int checkedNode(const Document& document, std::size_t index);

} // namespace understudy::gltf
