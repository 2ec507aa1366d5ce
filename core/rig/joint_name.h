#pragma once

#include "core/rig/role.h"

#include <string>

namespace understudy {

/// The part of the body that a name speaks of. Some are vague: an "arm" or a "shoulder" may be one of two joints.
enum class NamedPart : std::uint8_t {
    None,
    Hip,
    Spine,
    Chest,
    Neck,
    Head,
    Jaw,
    Eye,
    Clavicle,
    Shoulder,
    Arm,
    UpperArm,
    Forearm,
    Wrist,
    Hand,
    Leg,
    Thigh,
    Shin,
    Ankle,
    Foot,
    Toe,
    Thumb,
    Index,
    Middle,
    Ring,
    Little
};

/// What the words of a joint's name say.
struct JointName {
    NamedPart part = NamedPart::None;
    std::optional<Side> side;
    bool twist = false;      ///< "twist", "roll".
    bool helper = false;     ///< A control, a tip or a socket: "IK", "pole", "nub".
    bool attachment = false; ///< The kind of helper that marks no bone: "socket", "marker", "weapon".
    bool ik = false;         ///< The kind that an IK solver aims at.
    bool metacarpal = false; ///< "InHand", "palm".
    bool qualified = false;  ///< An unknown word follows the part, as in "HeadLamp".
    int number = -1;         ///< The last one after the part. "Proximal" is 1, and "distal" 3.

    bool isFinger() const { return part >= NamedPart::Thumb; }

    /// 0 to 1: how far to believe that this joint is the part itself.
    float trust() const { return (twist || helper ? 0.25F : 1.0F) * (qualified ? 0.6F : 1.0F); }
};

JointName parseJointName(std::string_view name);

/// The name in lower case, without its namespace ("mixamorig:") and separators, for comparing.
std::string nameKey(std::string_view name);

/// Its words without its numbers: the same for "Spine", "Spine1" and "spine.002".
std::string nameStem(std::string_view name);

/// Its words that say nothing of the part: "bip" of "Bip01 L Hand", and "def" of Rigify's "DEF-hand.L".
std::string nameFamily(std::string_view name);

/// The same for the two joints of a left and right pair.
std::string sidelessName(std::string_view name);

} // namespace understudy
