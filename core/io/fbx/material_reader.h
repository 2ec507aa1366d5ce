#pragma once

#include "core/io/fbx/objects.h"
#include "core/io/scene/texture.h"

namespace understudy::fbx {

/// A material, and how its texture lies on the mesh's coordinates.
struct Look {
    Material material{"DefaultMaterial"};
    Vec2 uvScale = Vec2::Ones();
    Vec2 uvShift = Vec2::Zero();
};

/// An image that cannot be had is warned of.
Look readLook(const ObjectGraph& graph, const Object& material, TextureShelf& shelf);

/// The path that a Texture or a Video gives for its image.
std::string imagePath(const Object& object);

/// The bytes of that image, if any of the file's Videos holds them.
std::string_view embeddedImage(const ObjectGraph& graph, const std::string& path);

} // namespace understudy::fbx
