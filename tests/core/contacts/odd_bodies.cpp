#include "tests/core/contacts/odd_bodies.h"

#include "core/builtin/sculpture.h"

namespace understudy::test {

void addBlock(MeshPart& mesh, JointIndex joint, const Eigen::AlignedBox3f& box) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (int corner = 0; corner < 8; ++corner) {
        mesh.positions.push_back(box.corner(static_cast<Eigen::AlignedBox3f::CornerType>(corner)));
        mesh.normals.push_back((mesh.positions.back() - box.center()).normalized());
        mesh.weights.push_back({{static_cast<std::uint16_t>(joint)}});
    }
    constexpr std::array<std::array<std::uint32_t, 4>, 6> sides{
        {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
    for (const auto& [a, b, c, d] : sides) {
        mesh.triangles.push_back({first + a, first + b, first + c});
        mesh.triangles.push_back({first + a, first + c, first + d});
    }
}

Asset blocky() {
    Asset asset = builtinAsset("average").value();
    const WorldPose rest = toWorld(asset.skeleton, restPose(asset.skeleton));
    const RoleMap roles = asset.roles.value();
    const auto at = [&](Role role) { return rest.position(roles[role]); };
    MeshPart mesh;
    const auto block = [&](Role role, const Vec3& to, const Vec3& half) {
        addBlock(mesh, roles[role], {at(role).cwiseMin(to) - half, at(role).cwiseMax(to) + half});
    };
    block(Role::Hips, at(Role::Chest), {0.17F, 0.02F, 0.12F});
    block(Role::Chest, at(Role::Neck), {0.17F, 0, 0.12F});
    block(Role::Head, at(Role::Head) + Vec3(0, 0.24F, 0), {0.12F, 0.01F, 0.12F});
    for (const LimbRoles& limb : limbRoles) {
        const Vec3 half = limb.isArm ? Vec3(0, 0.045F, 0.045F) : Vec3(0.065F, 0, 0.065F);
        block(limb.upper, at(limb.lower), half);
        block(limb.lower, at(limb.end), half);
        const Vec3 end = at(limb.end);
        block(limb.end,
              limb.isArm ? Vec3(end + Vec3(std::copysign(0.15F, end.x()), 0, 0)) : Vec3(end.x(), 0, end.z() + 0.12F),
              limb.isArm ? Vec3(0, 0.025F, 0.045F) : Vec3(0.055F, 0, 0.06F));
    }
    asset.mesh = std::make_shared<SkinnedMesh>(SkinnedMesh{{mesh}, {}});
    return asset;
}

namespace {

Asset toddler() {
    const builtin::Sculpture sculpture(builtin::anatomyOf(
        {.name = "toddler", .legs = 0.55F, .trunk = 0.7F, .arms = 0.62F, .head = 2.1F, .hands = 0.85F, .fat = 0.4F}));
    const builtin::Armature armature = builtin::armatureOf(sculpture.anatomy());
    const auto mesh = std::make_shared<SkinnedMesh>(SkinnedMesh{{builtin::skinOf(sculpture, armature.roles)}, {}});
    return {"toddler", armature.skeleton, {}, {}, mesh, armature.roles, true};
}

} // namespace

const Subject& oddSubject(const std::string& name) {
    if (name != "blocky" && name != "toddler")
        return subject(name);
    static std::map<std::string, Subject> made;
    if (!made.contains(name)) {
        Diagnostics diagnostics;
        Take take = understand(name == "blocky" ? blocky() : toddler(), {}, diagnostics);
        const BodySurface surface = makeSurface(take.character, take.clip);
        made.emplace(name, Subject{std::move(take), surface});
    }
    return made.at(name);
}

} // namespace understudy::test
