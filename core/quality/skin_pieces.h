#pragma once

#include "core/quality/skin.h"

namespace understudy {

using SkinPieces = EnumArray<SkinPart, MeshPart>;

/// The part of the nearest joint, at or above each, at which one begins.
std::vector<SkinPart> partsOfJoints(const Character& character);

/// The character's mesh, in its rest pose. A face goes to the part that has most of its corners' weight.
SkinPieces piecesOfMesh(const Character& character);

/// The body surface as a skinned mesh, in the reference pose.
SkinPieces piecesOfSurface(const Character& character, const BodySurface& surface);

} // namespace understudy
