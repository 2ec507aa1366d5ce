#pragma once

#include "core/anim/skeleton.h"
#include "core/math/affine.h"

#include <span>

namespace understudy::imported {

/// A node's transform as files give it.
struct NodeParts {
    Vec3 translation = Vec3::Zero();
    Quat rotation = Quat::Identity();
    Vec3 scale = Vec3::Ones();

    Affine affine() const { return composeAffine(translation, rotation, scale); }
};

/// Shear is lost, and a mirror becomes a negative scale along X.
NodeParts splitAffine(const Affine& whole);

/// A file's lengths over the skeleton's, from where its nodes put each joint. They differ when the character was read
/// in other units than the file states, and the file is kept in its own.
float fileLengthRatio(const Skeleton& skeleton, std::span<const Affine> worldOfJoint);

} // namespace understudy::imported
