#include "core/project/project.h"

#include "core/builtin/builtin.h"

namespace understudy {
namespace {

namespace fs = std::filesystem;

bool isOnDisk(const fs::path& file) {
    std::error_code ignored;
    return fs::exists(file, ignored);
}

const SceneItem* itemAt(const std::vector<SceneItem>& items, int index) {
    return index >= 0 && index < std::ssize(items) ? &items[index] : nullptr;
}

void collectPaths(AssetRef& ref, std::vector<fs::path*>& paths) {
    paths.insert(paths.end(), {&ref.file, &ref.mesh, &ref.weights, &ref.baseSkeleton});
    for (fs::path& asset : ref.clothes)
        paths.push_back(&asset);
}

/// Where `file` would be if it had moved along with `from`, by the nearest folder above both that finds it.
std::optional<fs::path> movedAlong(const fs::path& file, fs::path from, fs::path to) {
    do {
        from = from.parent_path();
        to = to.parent_path();
        const fs::path relative = file.lexically_relative(from);
        if (const fs::path moved = (to / relative).lexically_normal(); !relative.empty() && isOnDisk(moved))
            return moved;
    } while (from.has_relative_path() && from.filename() == to.filename());
    return std::nullopt;
}

} // namespace

AssetRef assetNamed(std::string_view text) {
    const fs::path file = pathFromUtf8(text);
    const auto listedIn = [&](const std::vector<std::string>& names) { return std::ranges::count(names, text) > 0; };
    std::error_code ignored;
    if ((listedIn(builtinCharacterNames()) || listedIn(builtinClipNames())) && !fs::is_regular_file(file, ignored))
        return {.builtin = std::string(text)};
    return {.file = file};
}

const SceneItem* Project::take() const {
    return itemAt(takes, activeTake);
}

const SceneItem* Project::character() const {
    return itemAt(characters, activeCharacter);
}

Project sampleProject() {
    const fs::path realTake = "/usr/share/assimp/models/BVH/01_01.bvh";
    Project project;
    project.takes.push_back({isOnDisk(realTake) ? AssetRef{.file = realTake} : AssetRef{.builtin = "walk"}});
    project.characters.push_back({AssetRef{.builtin = "average"}});
    project.activeTake = 0;
    project.activeCharacter = 0;
    return project;
}

void changeInputFiles(Project& project, const std::function<void(fs::path&)>& change) {
    std::vector<fs::path*> paths;
    for (auto* items : {&project.takes, &project.characters})
        for (SceneItem& item : *items) {
            collectPaths(item.asset, paths);
            collectPaths(item.surface.performer, paths);
            paths.push_back(&item.surface.file);
        }
    for (EditEntry& entry : project.edits)
        if (auto* join = std::get_if<edits::Join>(&entry.edit))
            paths.push_back(&join->file);
    for (fs::path* path : paths)
        if (!path->empty())
            change(*path);
}

std::vector<fs::path> inputFiles(const Project& project) {
    std::vector<fs::path> files;
    Project copy = project;
    changeInputFiles(copy, [&](const fs::path& file) {
        if (std::ranges::find(files, file) == files.end())
            files.push_back(file);
    });
    return files;
}

std::vector<fs::path> missingFiles(const Project& project) {
    std::vector<fs::path> files = inputFiles(project);
    std::erase_if(files, isOnDisk);
    return files;
}

void relink(Project& project, const fs::path& from, const fs::path& to) {
    changeInputFiles(project, [&](fs::path& file) {
        if (file == from)
            file = to;
        else if (!isOnDisk(file))
            file = movedAlong(file, from, to).value_or(file);
    });
}

} // namespace understudy
