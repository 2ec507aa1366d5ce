#pragma once

#include "core/anim/clip.h"
#include "core/rig/role.h"

namespace understudy {

enum class ContactKind : std::uint8_t {
    Plant, ///< A foot, a paw or a hand stands still on the ground.
    Touch, ///< A hand keeps its place on its own body's skin.
    Hold,  ///< A hand keeps its place on another performer, or on a prop.
    Rest,  ///< The trunk stays on a seat, or against another performer. Its limb is always the first.
    Count
};

/// What a hand or foot is in contact with.
enum class ContactObstacle : std::uint8_t { Ground, Trunk, Head, Arm, Hand, Leg, Performer, Prop, Count };

/// "plant", "touch", "hold", "rest".
std::string_view contactKindName(ContactKind kind);

/// One limb's end on one obstacle, over frames of the take as the retarget gets it. The place is the performer's.
struct Contact {
    ContactKind kind = ContactKind::Plant;
    Limb limb = Limb::LeftLeg;
    FrameRange frames;
    float weight = 1; ///< 0 to 1: how far the character is moved from the copied pose to keep it.
    ContactObstacle obstacle = ContactObstacle::Ground;
    bool corrected = false; ///< The user added or changed it.
    int other = -1;         ///< Which performer or prop it is, when the obstacle is one.

    bool operator==(const Contact&) const = default;
};

/// In these frames the limb has a contact of this kind and weight, whatever was detected; at weight 0 it has none.
/// As it names no detected contact, it keeps its meaning when a change of settings moves those.
struct ContactCorrection {
    ContactKind kind = ContactKind::Plant;
    Limb limb = Limb::LeftLeg;
    FrameRange frames;
    float weight = 1;

    bool operator==(const ContactCorrection&) const = default;
};

/// The contacts after each correction in turn, cut to `frameCount` and ordered by kind, limb and time. Those of one
/// kind and limb never overlap. An added touch that replaces none is said to be on the trunk.
std::vector<Contact> applyCorrections(std::vector<Contact> contacts, std::span<const ContactCorrection> corrections,
                                      int frameCount);

} // namespace understudy
