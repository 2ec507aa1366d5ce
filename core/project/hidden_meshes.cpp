#include "core/project/hidden_meshes.h"

#include "core/anim/mesh_parts.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {

std::vector<std::string> meshNames(const SkinnedMesh* mesh) {
    std::vector<std::string> names;
    if (mesh != nullptr)
        for (const MeshPart& part : mesh->parts)
            if (std::ranges::count(names, part.name) == 0)
                names.push_back(part.name);
    return names;
}

SkinnedMesh withoutMeshes(const SkinnedMesh* mesh, std::span<const std::string> names) {
    assert(!names.empty());
    const std::vector<std::string> known = meshNames(mesh);
    for (const std::string& name : names)
        if (std::ranges::count(known, name) == 0)
            throw Error(fmt::format("there is no mesh {} to hide; it has {}", excerpt(name),
                                    known.empty() ? "none" : fmt::to_string(fmt::join(known, ", "))));
    SkinnedMesh kept{.avatar = mesh->avatar};
    copyParts(kept, *mesh, [&](const MeshPart& part) { return std::ranges::count(names, part.name) == 0; });
    return kept;
}

ExportSettings exportSettingsOf(const Project& project) {
    ExportSettings settings = project.output;
    for (const int clip : exportedClips(project))
        for (const Casting& casting : project.clips[clip].performers) {
            const SceneItem& item =
                casting.character != noItem ? project.characters[casting.character] : project.takes[casting.take];
            std::ranges::copy(item.hiddenMeshes, std::back_inserter(settings.hiddenMeshes));
        }
    return settings;
}

} // namespace understudy
