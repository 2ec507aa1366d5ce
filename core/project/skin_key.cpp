#include "core/project/skin_key.h"

namespace understudy {

SkinKey skinKeyOf(const Character& character) {
    SkinKey key{character.file};
    for (const MeshPart& part : character.mesh->parts)
        for (const auto bytes : {std::as_bytes(std::span(part.positions)), std::as_bytes(std::span(part.weights))})
            key.parts.push_back(
                std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    for (const RoleBinding& binding : character.roles.bindings)
        key.roles.push_back(binding.joint);
    for (const LocalPose& pose : {restPose(character.skeleton), character.reference.local})
        for (const Transform& local : pose) {
            key.poses.insert(key.poses.end(), local.rotation.coeffs().begin(), local.rotation.coeffs().end());
            key.poses.insert(key.poses.end(), local.translation.begin(), local.translation.end());
        }
    return key;
}

} // namespace understudy
