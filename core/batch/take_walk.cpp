#include "core/batch/take_walk.h"

#include "core/base/text.h"
#include "core/project/load.h"

namespace understudy {
namespace {

namespace fs = std::filesystem;

bool isTakeName(const fs::path& file) {
    return std::ranges::count(takeEndings(), lowerCase(toUtf8(file.extension()))) > 0;
}

/// True for an ending that only takes have.
bool isSureTakeName(const fs::path& file) {
    return isTakeName(file) && readerOf(file)->mayHoldTake == nullptr;
}

bool isWithin(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

fs::path plainAbsolute(const fs::path& path) {
    const fs::path normal = fs::absolute(path).lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

fs::path withoutLinks(const fs::path& path) {
    std::error_code code;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path), code);
    return plainAbsolute(code ? path : resolved);
}

/// False when a take beside it has the same stem and a better claim to it. The best is that of a take whose whole name
/// is that stem, and which needs it: a.glb, beside a.bvh, from a.glb.bvh.
bool ownsStem(const fs::path& file) {
    std::error_code ignored;
    if (const fs::path stem = fs::path(file).replace_extension();
        isTakeName(stem) && fs::is_regular_file(stem, ignored) && !ownsStem(stem))
        return false;
    for (const std::string_view ending : takeEndings()) {
        std::string upper(ending);
        std::ranges::transform(upper, upper.begin(), [](char c) { return c >= 'a' ? static_cast<char>(c - 32) : c; });
        for (const std::string_view spelling : {ending, std::string_view(upper)})
            if (const fs::path rival = fs::path(file).replace_extension(spelling); fs::exists(rival, ignored))
                return fs::equivalent(rival, file, ignored);
    }
    return isTakeName(file);
}

} // namespace

const std::vector<std::string_view>& takeEndings() {
    static const std::vector<std::string_view> endings = [] {
        std::vector<std::string_view> all;
        for (const bool sure : {true, false})
            for (const Format& format : formats())
                if (format.traits.foundInFolders && sure == (format.mayHoldTake == nullptr))
                    all.insert(all.end(), format.endings.begin(), format.endings.end());
        return all;
    }();
    return endings;
}

TakeWalk::TakeWalk(const std::vector<fs::path>& inputs, fs::path skipped, std::string resultEnding)
    : skipped_(std::move(skipped)), resultEnding_(std::move(resultEnding)) {
    skipped_ = withoutLinks(skipped_);
    std::vector<Input> sorted;
    std::error_code ignored;
    for (const fs::path& input : inputs)
        sorted.push_back({input, plainAbsolute(input), withoutLinks(input), fs::is_directory(input, ignored)});
    std::ranges::sort(sorted, {}, &Input::absolute);
    for (Input& input : sorted) {
        if (!inputs_.empty() && isWithin(input.absolute, inputs_.back().absolute))
            continue; // Named twice, or inside a folder that is named.
        if (inputs_.empty())
            root_ = input.isFolder ? input.absolute : input.absolute.parent_path();
        while (!isWithin(input.absolute, root_)) {
            if (!root_.has_relative_path())
                throw Error({input.given}, "the inputs of one batch must be on one drive");
            root_ = root_.parent_path();
        }
        (input.isFolder ? resolvedFolders_ : resolvedFiles_).push_back(input.resolved);
        inputs_.push_back(std::move(input));
    }
    std::ranges::sort(resolvedFiles_);
}

std::optional<FoundTake> TakeWalk::next() {
    while (!open_.empty() || nextInput_ < inputs_.size())
        if (std::optional<FoundTake> take = step())
            return take;
    return std::nullopt;
}

std::optional<FoundTake> TakeWalk::step() {
    if (open_.empty()) {
        const Input& input = inputs_[nextInput_++];
        FoundTake named{input.given, input.absolute.lexically_relative(root_)};
        return input.isFolder ? enter(std::move(named)) : named;
    }
    OpenFolder& folder = open_.back();
    if (folder.entries == fs::directory_iterator()) {
        open_.pop_back();
        return std::nullopt;
    }
    const fs::directory_entry entry = *folder.entries;
    const fs::path name = entry.path().filename();
    FoundTake found{entry.path(), (folder.place.relative / name).lexically_normal()};
    std::error_code code;
    folder.entries.increment(code);
    if (code)
        return FoundTake{folder.place.file, folder.place.relative, "cannot list all of the folder: " + code.message()};
    if (toUtf8(name).starts_with('.'))
        return std::nullopt;
    if (entry.is_directory(code))
        return withoutLinks(found.file) == skipped_ ? std::nullopt : enter(std::move(found));
    // Reading a pipe could wait for ever, while a broken link deserves its row in the report.
    return !entry.is_other(code) && isTake(found.file) ? std::optional(found) : std::nullopt;
}

bool TakeWalk::isTake(const fs::path& file) const {
    if (!isTakeName(file) || isSureTakeName(file))
        return isTakeName(file);
    // Arrays and tables may be written beside the takes that they are made from, and are no inputs of the next run.
    if (equalsIgnoringCase(toUtf8(file.extension()), resultEnding_) &&
        std::ranges::count(resolvedFolders_, skipped_) > 0)
        return false;
    std::error_code ignored;
    return fs::is_regular_file(file, ignored) && readerOf(file)->mayHoldTake(file);
}

std::optional<FoundTake> TakeWalk::enter(FoundTake folder) {
    std::error_code code;
    if (std::ranges::any_of(open_,
                            [&](const OpenFolder& o) { return fs::equivalent(o.place.file, folder.file, code); }))
        return std::nullopt; // A link to a folder above it.
    fs::directory_iterator entries(folder.file, code);
    if (code) {
        folder.problem = "cannot list the folder: " + code.message();
        return folder;
    }
    open_.push_back({std::move(folder), std::move(entries)});
    return std::nullopt;
}

bool TakeWalk::covers(const fs::path& file) const {
    const fs::path resolved = withoutLinks(file);
    const auto lists = [&](const fs::path& folder) {
        const bool passedOver = skipped_ != folder && isWithin(skipped_, folder) && isWithin(resolved, skipped_);
        return isWithin(resolved, folder) && !passedOver;
    };
    return std::ranges::binary_search(resolvedFiles_, resolved) ||
           (std::ranges::any_of(resolvedFolders_, lists) && isTake(file));
}

fs::path resultPath(const FoundTake& take, std::string_view ending) {
    fs::path result = take.relative;
    if (ownsStem(take.file))
        result.replace_extension();
    return result += "." + std::string(ending);
}

} // namespace understudy
