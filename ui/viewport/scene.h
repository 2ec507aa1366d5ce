#pragma once

#include "core/anim/skinned_mesh.h"
#include "core/math/affine.h"
#include "ui/viewport/camera.h"
#include "ui/viewport/theme.h"

#include <QString>
#include <memory>

// One picture, as plain lists. Solid, Shadow, Stroke and FacetCorner go to the shaders as they are, in rows of four
// floats. Lengths are metres, and the floor is y = 0.
namespace understudy::ui {

/// A shape between two balls. It is see-through when its colour is.
struct Solid {
    Vec3 from;
    float fromRadius = 0;
    Vec3 to;
    float toRadius = 0;
    Colour colour;
    Vec3 side = Vec3::UnitX(); ///< Fixes the roll about its length.
    float padding = 0;
};

struct ShadowEnd {
    Vec2 ground; ///< x and z.
    float radius = 0;
    float blur = 0;
};

struct Shadow {
    std::array<ShadowEnd, 2> ends;
    std::array<float, 2> darkness{};
    std::array<float, 2> padding{};
};

/// A line, or with no length a dot.
struct Stroke {
    Vec3 from;
    float width = 1; ///< Pixels.
    Vec3 to;
    float onTop = 0; ///< 1 to show through whatever is in front.
    Colour colour;
};

/// Three in a row are a see-through triangle.
struct FacetCorner {
    Vec3 position;
    float lift = 0; ///< Toward the eye.
    Colour colour;
};

/// Text beside a point. One that would cover an earlier one is left out.
struct Label {
    Vec3 at;
    QString text;
    Colour colour;
    bool centred = false; ///< Below the point, rather than to its right.
};

struct Skin {
    std::shared_ptr<const SkinnedMesh> mesh;
    std::vector<Transform> skinning;
    float opacity = 1;
    std::optional<Colour> colour;           ///< In place of the materials and textures.
    std::optional<JointIndex> heatOf;       ///< Shows this joint's weights; noJoint has none.
    std::vector<std::vector<float>> morphs; ///< For each part, its morph targets' weights; empty for all zero.
    float scale = 1;                        ///< Of the mesh, before it is skinned.
    std::vector<Affine> scaledSkinning;     ///< In place of `skinning`, for a clip that scales its joints.
};

struct Scene {
    Camera camera;
    Theme theme = darkTheme;
    bool anaglyph = false; ///< Red for the left eye, and cyan for the right.
    bool floor = true;
    float floorSquare = 0.5F;
    std::vector<Shadow> shadows;
    std::vector<Solid> capsules;
    std::vector<Solid> bones; ///< Octahedra.
    std::vector<Skin> skins;
    std::vector<FacetCorner> facets;
    std::vector<Stroke> strokes;
    std::vector<Label> labels;

    void line(const Vec3& from, const Vec3& to, float width, const Colour& colour) {
        strokes.push_back({from, width, to, 0, colour});
    }
    void lineOnTop(const Vec3& from, const Vec3& to, float width, const Colour& colour) {
        strokes.push_back({from, width, to, 1, colour});
    }
    /// An outlined dot, on top.
    void marker(const Vec3& at, float width, const Colour& colour) {
        lineOnTop(at, at, width + 2.5F, theme.outline.faded(0.8F * colour.alpha));
        lineOnTop(at, at, width, colour);
    }
    void ball(const Vec3& at, float radius, const Colour& colour) {
        capsules.push_back({at, radius, at, radius, colour});
    }
};

} // namespace understudy::ui
