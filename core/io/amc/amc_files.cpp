#include "core/base/user_settings.h"
#include "core/io/amc/amc.h"

#include <fmt/format.h>

namespace understudy {
namespace {

namespace fs = std::filesystem;

/// The stem in a first line such as `#!OML:ASF H:\Terrain\Justin.ASF`, in lower case; empty with none.
std::string skeletonNamedIn(std::string_view text) {
    const std::string line = lowerCase(trimmed(LineReader(text).next().value_or(Line()).text));
    if (!line.starts_with("#!oml:asf") || !line.ends_with(".asf"))
        return {};
    const std::size_t start = line.find_last_of("\\/ ") + 1;
    return line.substr(start, line.size() - 4 - start);
}

/// The ASF of the same name; or the one whose name is the longest start of the take's, as 01.asf for 01_01.amc; or
/// the one that the take names; or the only one in its folder.
fs::path skeletonBeside(const fs::path& take, std::string_view text, Diagnostics& diagnostics) {
    const std::vector<fs::path> files = skeletonsBeside(take);
    const std::string stem = lowerCase(toUtf8(take.stem()));
    const std::string named = skeletonNamedIn(text);
    const auto claim = [&](const fs::path& file) -> std::size_t {
        const std::string own = lowerCase(toUtf8(file.stem()));
        const bool starts = stem == own || (stem.starts_with(own) &&
                                            std::string_view("_-. ").find(stem[own.size()]) != std::string_view::npos);
        return starts ? 1 + own.size() : static_cast<std::size_t>(own == named);
    };
    if (files.empty())
        throw Error({take}, "an AMC needs its skeleton, and there is no .asf in its folder",
                    {{"put it there, or name it", UserSetting::Skeleton}});
    const fs::path best = std::ranges::max(files, {}, claim);
    const std::string name = excerpt(toUtf8(best.filename()));
    if (claim(best) == 0 && files.size() > 1)
        throw Error({take}, fmt::format("none of the {} .asf files in its folder is named after it", files.size()),
                    {{"name its skeleton", UserSetting::Skeleton}});
    if (claim(best) == 0)
        diagnostics.warn({take}, fmt::format("its skeleton is taken to be {}, the only .asf in its folder", name),
                         {{"if that is another performer's, name the right one", UserSetting::Skeleton}});
    else
        diagnostics.note({take}, fmt::format("skeleton: {}", name));
    return best;
}

AsfSkeleton loadAsf(const fs::path& file, const ReadOptions& options, Diagnostics& diagnostics) {
    return parseAsf(readText(file, limits::smallFileBytes, {options.encoding, &diagnostics}), file);
}

Asset assetOf(const AsfSkeleton& asf, const fs::path& file) {
    Asset asset{file, asf.skeleton};
    // Not every program keeps to inches, so the unit counts only if it gives a person's size.
    Eigen::AlignedBox3f box;
    for (const Transform& joint : toWorld(asf.skeleton, restPose(asf.skeleton)).joints)
        box.extend(joint.translation);
    if (const double metres = box.sizes().maxCoeff() * asf.metresPerUnit; metres > 0.9 && metres < 2.3)
        asset.statedMetresPerUnit = asf.metresPerUnit;
    return asset;
}

} // namespace

std::vector<fs::path> skeletonsBeside(const fs::path& take) {
    std::vector<fs::path> files;
    std::error_code code;
    for (fs::directory_iterator entry(take.has_parent_path() ? take.parent_path() : ".", code), end;
         !code && entry != end; entry.increment(code))
        if (const fs::path name = entry->path().filename();
            equalsIgnoringCase(toUtf8(name.extension()), ".asf") && !toUtf8(name).starts_with('.'))
            files.push_back(take.parent_path() / name);
    std::ranges::sort(files);
    return files;
}

Asset readAsf(const fs::path& file, const ReadOptions& options, Diagnostics& diagnostics) {
    return assetOf(loadAsf(file, options, diagnostics), file);
}

Asset readAmc(const fs::path& file, const ReadOptions& options, Diagnostics& diagnostics, const Progress& progress) {
    const std::string text = readText(file, limits::wholeFileBytes, {options.encoding, &diagnostics});
    const AsfSkeleton asf = loadAsf(
        options.skeleton.empty() ? skeletonBeside(file, text, diagnostics) : options.skeleton, options, diagnostics);
    Asset asset = assetOf(asf, file);
    asset.clip = parseAmc(text, asf, file, options.fps, diagnostics, progress);
    return asset;
}

} // namespace understudy
