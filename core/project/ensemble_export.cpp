#include "core/project/ensemble_export.h"

#include "core/anim/unique_names.h"
#include "core/base/atomic_file.h"
#include "core/project/export.h"

#include <fmt/format.h>

namespace understudy {
namespace {

std::filesystem::path withSuffix(const std::filesystem::path& file, const std::string& suffix) {
    const std::string name = fmt::format("{}-{}", toUtf8(file.stem()), suffix);
    return file.parent_path() / filesInFolder(file, toUtf8(file.extension()), {name}).front().filename();
}

std::string stemOf(const AssetRef& asset) {
    return asset.builtin.empty() ? toUtf8(asset.file.stem()) : asset.builtin;
}

/// The project's format for its own file, and for another the one of its ending.
ExportSettings settingsFor(const std::filesystem::path& file, ExportSettings settings) {
    if (const Format* byEnding = knownFormatOf(file); byEnding != nullptr && !isSameFile(file, settings.file))
        settings.format = byEnding;
    settings.file = file;
    return settings;
}

/// The places in `files` of each file, in the order of their first mentions.
std::vector<std::vector<std::size_t>> groupedByFile(std::span<const std::filesystem::path> files) {
    std::vector<std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const auto same = [&](const std::vector<std::size_t>& group) { return isSameFile(files[group[0]], files[i]); };
        if (const auto group = std::ranges::find_if(groups, same); group != groups.end())
            group->push_back(i);
        else
            groups.push_back({i});
    }
    return groups;
}

} // namespace

std::vector<std::filesystem::path> ensembleFiles(const Project& project, const ClipRecipe& clip,
                                                 const std::string& suffix) {
    std::vector<std::filesystem::path> files;
    std::vector<std::string> names;
    for (const Casting& performer : clip.performers) {
        files.push_back(performer.output);
        names.push_back(stemOf(performer.character == noItem ? project.takes.at(performer.take).asset
                                                             : project.characters.at(performer.character).asset));
    }
    for (const PropRecipe& prop : clip.props) {
        files.push_back(prop.output);
        names.push_back(stemOf(prop.track));
    }
    names = uniqueNames(std::move(names), "figure");
    const ExportSettings& settings = project.output;
    bool taken = false;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (files[i].empty())
            files[i] = std::exchange(taken, true) && settings.format->writeScene == nullptr
                           ? withSuffix(settings.file, names[i])
                           : settings.file;
        if (!suffix.empty())
            files[i] = withSuffix(files[i], suffix);
    }
    return files;
}

void checkEnsembleFiles(std::span<const std::filesystem::path> files, const ExportSettings& settings,
                        std::span<const std::filesystem::path> inputs) {
    for (const std::vector<std::size_t>& group : groupedByFile(files)) {
        const std::filesystem::path& file = files[group.front()];
        const Format& format = *settingsFor(file, settings).format;
        if (group.size() > 1 && format.writeScene == nullptr)
            throw UsageError({file}, fmt::format("{} figures are to go into this file, and {} holds one; give each a "
                                                 "file, or use .glb, .fbx or .usda",
                                                 group.size(), format.label));
        checkNotAnInput(file, inputs);
        checkWritable(file);
    }
}

void exportEnsemble(std::vector<Take> takes, std::span<const std::filesystem::path> files,
                    const ExportSettings& settings, Diagnostics& diagnostics, const Progress& progress) {
    assert(takes.size() == files.size());
    const std::string name = takes.front().clip.name;
    const bool namedAfterFile = name == toUtf8(settings.file.stem());
    const std::vector<std::vector<std::size_t>> groups = groupedByFile(files);
    const float each = 1 / static_cast<float>(groups.size());
    float done = 0;
    for (const std::vector<std::size_t>& group : groups) {
        const ExportSettings own = settingsFor(files[group.front()], settings);
        const std::string animation = namedAfterFile ? toUtf8(own.file.stem()) : name;
        std::vector<Take> figures;
        for (const std::size_t i : group) {
            figures.push_back(std::move(takes[i]));
            figures.back().clip.name = group.size() > 1 ? toUtf8(figures.back().character.file.stem()) : animation;
        }
        if (group.size() > 1)
            exportScene(std::move(figures), animation, own, {}, diagnostics, progress.part(done, done + each));
        else
            exportTakes(std::move(figures), own, {}, diagnostics, progress.part(done, done + each));
        done += each;
    }
}

void castPeopleInTurn(const Pipeline& pipeline, Project& project) {
    for (const ClipRecipe& clip : project.clips) {
        for (const Casting& first : clip.performers) {
            if (first.take == noItem || project.takes[first.take].asset.person != 0)
                continue;
            std::vector<AssetRef*> uses;
            for (const Casting& other : clip.performers)
                if (AssetRef& asset = project.takes[other.take].asset; asset == project.takes[first.take].asset)
                    uses.push_back(&asset);
            if (uses.size() < 2 || pipeline.load(project.takes[first.take], {Purpose::Retarget, false})->people < 2)
                continue;
            int person = 0;
            for (AssetRef* use : uses)
                use->person = ++person;
        }
    }
}

} // namespace understudy
