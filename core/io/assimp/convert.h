#pragma once

#include "core/io/scene/keyed_animation.h"

namespace understudy::imported {

/// A scene as plain data, which can pass between processes: its animations are still keys.
struct KeyedScene {
    Scene scene;
    std::vector<KeyedAnimation> animations;
};

/// Throws Error, and std::bad_alloc. On a damaged file Assimp may crash instead.
KeyedScene readWithAssimp(const std::filesystem::path& file, Diagnostics& diagnostics);

} // namespace understudy::imported
