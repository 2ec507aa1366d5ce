#pragma once

#include "core/io/fbx/curve.h"
#include "core/io/fbx/objects.h"
#include "core/math/axis.h"

// How the layers of a take combine into a property's value.
namespace understudy::fbx {

/// One layer's part in a property of up to three numbers: an AnimationCurveNode.
struct LayerInput {
    int layer = 0;
    Vec3 held = Vec3::Zero(); ///< For the numbers that have no curve.
    std::array<const Curve*, 3> curves{};

    Vec3 at(double seconds) const;
    /// Lets go of the curves that say nothing but one value. True when none is left.
    bool holdLevelCurves();
};

/// By the value of BlendMode.
enum class BlendMode : std::uint8_t { Additive, Override, Passthrough };

struct Layer {
    bool base = false; ///< The lowest layer sets what it animates, whatever its mode.
    BlendMode mode = BlendMode::Additive;
    bool turnsAsAWhole = true; ///< Rotations combine as rotations, and not angle by angle.
    bool multipliesScale = true;
    LayerInput weight; ///< In per cent.
};

/// With no curve for its weight yet.
Layer readLayer(const Properties& properties, bool base);

enum class Quantity : std::uint8_t { Plain, Angles, Scale };

/// An animated property.
struct Track {
    Vec3 still = Vec3::Zero(); ///< Its value with no animation.
    Quantity quantity = Quantity::Plain;
    RotationOrder order = RotationOrder::ZYX;
    std::vector<LayerInput> inputs; ///< The lowest layer first.

    Vec3 at(double seconds, std::span<const Layer> layers) const;
};

} // namespace understudy::fbx
