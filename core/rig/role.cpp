#include "core/rig/role.h"

namespace understudy {
namespace {

constexpr EnumArray<Role, std::string_view> roleNames{{"hips",
                                                       "spine",
                                                       "chest",
                                                       "upperChest",
                                                       "neck",
                                                       "head",
                                                       "jaw",
                                                       "leftEye",
                                                       "leftUpperLeg",
                                                       "leftLowerLeg",
                                                       "leftFoot",
                                                       "leftToes",
                                                       "leftShoulder",
                                                       "leftUpperArm",
                                                       "leftLowerArm",
                                                       "leftHand",
                                                       "leftThumbMetacarpal",
                                                       "leftThumbProximal",
                                                       "leftThumbDistal",
                                                       "leftIndexProximal",
                                                       "leftIndexIntermediate",
                                                       "leftIndexDistal",
                                                       "leftMiddleProximal",
                                                       "leftMiddleIntermediate",
                                                       "leftMiddleDistal",
                                                       "leftRingProximal",
                                                       "leftRingIntermediate",
                                                       "leftRingDistal",
                                                       "leftLittleProximal",
                                                       "leftLittleIntermediate",
                                                       "leftLittleDistal",
                                                       "rightEye",
                                                       "rightUpperLeg",
                                                       "rightLowerLeg",
                                                       "rightFoot",
                                                       "rightToes",
                                                       "rightShoulder",
                                                       "rightUpperArm",
                                                       "rightLowerArm",
                                                       "rightHand",
                                                       "rightThumbMetacarpal",
                                                       "rightThumbProximal",
                                                       "rightThumbDistal",
                                                       "rightIndexProximal",
                                                       "rightIndexIntermediate",
                                                       "rightIndexDistal",
                                                       "rightMiddleProximal",
                                                       "rightMiddleIntermediate",
                                                       "rightMiddleDistal",
                                                       "rightRingProximal",
                                                       "rightRingIntermediate",
                                                       "rightRingDistal",
                                                       "rightLittleProximal",
                                                       "rightLittleIntermediate",
                                                       "rightLittleDistal"}};

} // namespace

std::optional<Side> sideOf(Role role) {
    if (role < Role::LeftEye)
        return std::nullopt;
    return role < Role::RightEye ? Side::Left : Side::Right;
}

Role mirrored(Role role) {
    if (sideOf(role) == Side::Right)
        return static_cast<Role>(static_cast<int>(role) - static_cast<int>(Role::RightEye) +
                                 static_cast<int>(Role::LeftEye));
    return sideOf(role) ? onSide(role, Side::Right) : role;
}

std::string_view roleName(Role role) {
    return roleNames[role];
}

std::optional<Role> roleFromName(std::string_view name) {
    for (const Role role : allOf<Role>())
        if (roleNames[role] == name)
            return role;
    return std::nullopt;
}

} // namespace understudy
