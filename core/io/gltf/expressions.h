#pragma once

#include "core/anim/clip.h"
#include "core/anim/skinned_mesh.h"

// A VRM's expressions, such as "happy", each of which is a mix of the avatar's morph targets.
namespace understudy::gltf {

struct Document;

struct MorphBind {
    std::string morph;
    float weight = 1;
};

struct Expression {
    std::string name; ///< As VRM 1.0 has it, which is also its curve's.
    std::vector<MorphBind> binds;
};

/// Of a VRM of either version. One that moves no morph target, or has the name of one, is left out. Throws Error.
std::vector<Expression> vrmExpressions(const Document& document);

/// Gives the part a morph target for each expression that moves it.
void addExpressionMorphs(MeshPart& part, std::span<const Expression> expressions);

/// Replaces the curves of expressions by those of their morph targets, which are all that a glTF animation can drive.
void spellOutExpressions(Clip& clip, std::span<const Expression> expressions);

} // namespace understudy::gltf
