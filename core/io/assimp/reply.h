#pragma once

#include "core/io/assimp/convert.h"

namespace understudy::imported {

/// What the importing process sends back. Every message in it is about the file that was asked for.
struct Reply {
    std::string failure; ///< The cause, when nothing could be read.
    std::vector<Diagnostic> diagnostics;
    KeyedScene keyed; ///< Without its file.
};

/// The bytes are for this same program, and never stored.
std::string packReply(const Reply& reply);
Reply unpackReply(std::string bytes);

} // namespace understudy::imported
