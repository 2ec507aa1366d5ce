#include "core/quality/skin_part.h"

namespace understudy {
namespace {

constexpr int firstLimbPart = static_cast<int>(SkinPart::LeftUpperArm);

} // namespace

std::string_view skinPartName(SkinPart part) {
    static constexpr EnumArray<SkinPart, std::string_view> names{
        {"trunk", "head", "leftUpperArm", "leftForearm", "leftHand", "rightUpperArm", "rightForearm", "rightHand",
         "leftThigh", "leftShin", "leftFoot", "rightThigh", "rightShin", "rightFoot"}};
    return names[part];
}

std::optional<Limb> limbOf(SkinPart part) {
    if (part < SkinPart::LeftUpperArm)
        return std::nullopt;
    return static_cast<Limb>((static_cast<int>(part) - firstLimbPart) / 3);
}

std::array<SkinPart, 3> skinPartsOf(Limb limb) {
    const int first = firstLimbPart + 3 * static_cast<int>(limb);
    return {static_cast<SkinPart>(first), static_cast<SkinPart>(first + 1), static_cast<SkinPart>(first + 2)};
}

SkinPart mirrored(SkinPart part) {
    const std::optional<Limb> limb = limbOf(part);
    return limb ? static_cast<SkinPart>(static_cast<int>(part) + (limbRoles[*limb].side == Side::Left ? 3 : -3)) : part;
}

Role roleOf(SkinPart part) {
    const std::optional<Limb> limb = limbOf(part);
    if (!limb)
        return part == SkinPart::Head ? Role::Head : Role::Hips;
    const LimbRoles& roles = limbRoles[*limb];
    return std::array{roles.upper, roles.lower, roles.end}[(static_cast<int>(part) - firstLimbPart) % 3];
}

} // namespace understudy
