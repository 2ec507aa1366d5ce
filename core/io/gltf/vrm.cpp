#include "core/io/gltf/vrm.h"

#include <fmt/format.h>

namespace understudy::gltf {
namespace {

/// VRM 0.x calls the thumb's bones proximal, intermediate and distal.
std::string vrm1BoneName(std::string name) {
    if (name.ends_with("ThumbProximal"))
        return name.substr(0, name.find("Proximal")) + "Metacarpal";
    if (name.ends_with("ThumbIntermediate"))
        return name.substr(0, name.find("Intermediate")) + "Proximal";
    return name;
}

} // namespace

std::vector<std::optional<Role>> vrmRoles(const Document& document, Diagnostics& diagnostics) {
    std::vector<std::optional<Role>> roles(member(document.json, "nodes").size());
    const auto bind = [&](const std::string& bone, const Json& entry) {
        const std::optional<Role> role = roleFromName(bone);
        const int node = entry.value("node", -1);
        if (node >= std::ssize(roles)) {
            diagnostics.warn({document.file}, fmt::format("the VRM bone '{}' names a node that is missing", bone));
        } else if (role && node >= 0) {
            std::ranges::replace(roles, role, std::optional<Role>());
            roles[node] = role;
        }
    };
    const auto bonesOf = [&](std::string_view extension) -> const Json& {
        return member(member(member(member(document.json, "extensions"), extension), "humanoid"), "humanBones");
    };
    for (const Json& entry : bonesOf("VRM"))
        bind(vrm1BoneName(entry.value("bone", "")), entry);
    for (const std::string_view extension : {"VRMC_vrm_animation", "VRMC_vrm"})
        for (const auto& item : bonesOf(extension).items())
            bind(item.key(), item.value());
    return roles;
}

Affine toCore(const Document& document) {
    const Json& extensions = member(document.json, "extensions");
    const bool facesBack = extensions.contains("VRM") && !extensions.contains("VRMC_vrm");
    return facesBack ? Affine{Vec3(-1, 1, -1).asDiagonal()} : Affine{};
}

} // namespace understudy::gltf
