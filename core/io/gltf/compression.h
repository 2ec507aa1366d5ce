#pragma once

#include "core/io/gltf/document.h"

// Both turn compressed data into plain data in the BIN chunk, and take the extension out. Both throw Error.
namespace understudy::gltf {

/// True for the buffer that meshopt's views pretend to lie in, which holds nothing.
bool isMeshoptFallback(const Json& buffer);

/// `bufferStarts` says where in the BIN chunk each of the file's buffers now lies.
void unpackMeshopt(Document& document, const std::vector<std::size_t>& bufferStarts);

void unpackDraco(Document& document);

} // namespace understudy::gltf
