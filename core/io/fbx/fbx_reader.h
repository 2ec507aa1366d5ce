#pragma once

#include "core/io/scene/scene.h"

namespace understudy {

/// True for the ending .fbx, in any case.
bool isFbxFile(const std::filesystem::path& file);

/// The scene in the bytes of a binary or text FBX file, version 7000 or later. Throws Error, naming `file`.
imported::Scene parseFbx(std::string_view bytes, const std::filesystem::path& file, Diagnostics& diagnostics);

} // namespace understudy
