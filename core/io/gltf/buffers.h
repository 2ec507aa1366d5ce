#pragma once

#include "core/io/gltf/document.h"

namespace understudy::gltf {

/// From a file, or from the URI itself. Throws Error.
std::string bytesAtUri(const Document& document, const Json& bufferOrImage);

/// Joins every buffer into the BIN chunk, and unpacks meshopt's, keeping the numbering of the views. The functions
/// below need this done.
void embedBuffers(Document& document);

/// Each of these returns the index of what it adds.
std::size_t addBufferView(Document& document, std::string_view bytes);
std::size_t addFloatAccessor(Document& document, std::string_view bytes, std::size_t count, std::string_view type);

template <class Value>
std::string_view bytesOfValues(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

/// `values` are floats, or fixed-size groups of them.
template <class Value>
std::size_t addAccessor(Document& document, const std::vector<Value>& values, std::string_view type) {
    return addFloatAccessor(document, bytesOfValues(values), values.size(), type);
}

/// The numbers of an accessor of scalars or vectors. Throws Error.
std::vector<float> floatsOf(const Document& document, std::size_t index);

/// Turns an accessor of vectors that is quantised, sparse or all zeros into plain floats; any other is left.
void widenToFloats(Document& document, std::size_t index);

} // namespace understudy::gltf
