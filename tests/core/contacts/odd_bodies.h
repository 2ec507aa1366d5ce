#pragma once

#include "tests/core/contacts/bodies.h"

namespace understudy::test {

void addBlock(MeshPart& mesh, JointIndex joint, const Eigen::AlignedBox3f& box);

/// A mannequin whose every part is a box.
Asset blocky();

/// "blocky"; "toddler", with short arms and a huge head; or a built-in character.
const Subject& oddSubject(const std::string& name);

} // namespace understudy::test
