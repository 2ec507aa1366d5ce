#pragma once

#include "core/base/progress.h"
#include "core/io/fbx/record.h"

namespace understudy::fbx {

/// What a document's objects and its connections take in the binary form.
struct SectionBytes {
    std::uint64_t objects = 0;
    std::uint64_t connections = 0;
};

SectionBytes sectionBytesOf(const Document& document);

/// Documents whose objects and connections follow those of another. Each is made, on any thread, when it is its turn,
/// so that a file may be larger than the memory that writing it takes.
struct DocumentParts {
    std::vector<SectionBytes> sizes;
    std::function<Document(std::size_t)> make;
};

/// Gives `sink` the binary form, piece by piece. Throws Error, before any, when it would be too large for its version.
/// With parts, the document has its Objects before its Connections.
void writeBinary(Document document, const std::function<void(std::string_view)>& sink, const DocumentParts& parts = {},
                 const Progress& progress = {});

} // namespace understudy::fbx
