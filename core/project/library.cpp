#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/project/attempt.h"
#include "core/project/load.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

// Files that hold several animations.
namespace understudy {
namespace {

/// Enough that most of them stand on the floor, and few enough to cost little beside reading the file.
constexpr std::size_t animationsForFloor = 9;

const Clip& longestAnimation(const FileContents& contents, Diagnostics& diagnostics) {
    const Clip& longest = *std::ranges::max_element(
        contents.clips, {}, [](const Clip& clip) { return clip.empty() ? -1 : clip.duration(); });
    if (contents.clips.size() > 1)
        diagnostics.note(
            {contents.asset.file},
            fmt::format("of its {} animations the longest, '{}', is used", contents.clips.size(), longest.name),
            {{"choose another", UserSetting::Animation}});
    return longest;
}

const Clip& animationNamed(const FileContents& contents, std::string_view name) {
    const std::vector<std::string>& names = contents.asset.clipNames;
    auto found = std::ranges::find(names, name);
    if (found == names.end()) // An FBX puts the armature's name and a bar in front.
        found = std::ranges::find_if(
            names, [&](const std::string& one) { return equalsIgnoringCase(one.substr(one.rfind('|') + 1), name); });
    if (found == names.end())
        throw Error({contents.asset.file},
                    fmt::format("it has no animation named {}; it has {}", excerpt(name),
                                names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
    return contents.clips.empty() ? contents.asset.clip : contents.clips.at(found - names.begin());
}

} // namespace

Asset withAnimation(const FileContents& contents, std::string_view name, Diagnostics& diagnostics) {
    Asset asset = contents.asset;
    asset.clip = name.empty() ? longestAnimation(contents, diagnostics) : animationNamed(contents, name);
    if (!asset.clip.empty())
        return asset;
    // The reader has warned of each damaged animation, and that of the chosen one is now an error.
    const std::string about = fmt::format("animation '{}' cannot be read", asset.clip.name);
    const auto warning = std::ranges::find(diagnostics.all(), asset.clip.name, &Diagnostic::subject);
    throw Error({asset.file}, warning == diagnostics.all().end() ? about : warning->message);
}

std::optional<double> sharedFloor(const FileContents& contents, const Overrides& overrides) {
    const std::size_t count = std::min(animationsForFloor, contents.clips.size());
    std::vector<std::optional<double>> found(count);
    parallelFor(count, 1, [&](std::size_t i, std::size_t /*end*/) {
        Asset asset = contents.asset;
        asset.clip = contents.clips[i * contents.clips.size() / count];
        if (asset.clip.empty())
            return;
        const Attempt<Take> take =
            attempt<Take>([&](Diagnostics& saidLater) { return understand(std::move(asset), overrides, saidLater); });
        if (take.value)
            found[i] = take.value->character.floor / take.value->character.skeleton.space().metresPerUnit;
    });
    std::erase(found, std::nullopt);
    if (found.empty())
        return std::nullopt;
    // The median. Of two middle ones the nearer to zero, where most floors are.
    std::ranges::sort(found);
    const double lower = found[(found.size() - 1) / 2].value_or(0);
    const double upper = found[found.size() / 2].value_or(0);
    return std::abs(lower) < std::abs(upper) ? lower : upper;
}

} // namespace understudy
