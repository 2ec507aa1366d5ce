#pragma once

#include "core/base/diagnostics.h"
#include "core/humanoid/asset.h"

namespace understudy::imported {

/// What the importing process sends back. Every message in it is about the file that was asked for.
struct Reply {
    std::string failure; ///< The cause, when nothing could be read.
    std::vector<Diagnostic> diagnostics;
    std::vector<Joint> joints;
    std::vector<Clip> clips; ///< The one that was asked for, or all.
    std::vector<std::string> clipNames;
    SkinnedMesh mesh;
    RoleMap roles;
};

/// The bytes are for this same program, and never stored.
std::string packReply(Reply reply);
Reply unpackReply(std::string_view bytes);

} // namespace understudy::imported
