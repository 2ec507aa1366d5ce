#pragma once

#include "core/io/gltf/document.h"

#include <set>

namespace understudy::gltf {

/// Removes those of `candidates` that nothing uses, with the views and the bytes that they alone used. A document with
/// an extension that may count accessors or views in ways of its own is left as it is. All its data is in its BIN
/// chunk.
void pruneAccessors(Document& document, std::set<std::size_t> candidates);

} // namespace understudy::gltf
