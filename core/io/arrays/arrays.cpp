#include "core/io/arrays/arrays.h"

#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/import/fit/point_take.h"
#include "core/io/arrays/find_takes.h"
#include "core/io/arrays/joint_arrays.h"
#include "core/io/arrays/json_data.h"
#include "core/io/arrays/own_arrays.h"
#include "core/io/arrays/smpl.h"
#include "core/io/pickle/data_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

const DataValue& parseData(std::string_view bytes, DataStore& store) {
    return isJsonText(bytes) ? parseJsonData(bytes, store) : parseDataFile(bytes, store);
}

/// True for one of EasyMocap's files, each of which is a frame.
bool isNumberedFrame(std::string_view bytes, const DataValue& root, DataStore& store) {
    return isJsonText(bytes) && numberOfFile(store.where().file) &&
           std::ranges::all_of(findTakes(root, store).takes, [](const ArrayTake& take) { return take.frames() == 1; });
}

std::string listNames(const std::vector<std::string>& names) {
    constexpr std::size_t mostListed = 20;
    return fmt::format("{}{}", fmt::join(std::span(names).first(std::min(names.size(), mostListed)), ", "),
                       names.size() > mostListed ? fmt::format(" and {} more", names.size() - mostListed) : "");
}

ArrayTake chooseTake(const std::vector<ArrayTake>& takes, const std::vector<std::string>& names, std::string_view clip,
                     const Location& where, Diagnostics& diagnostics) {
    if (takes.size() == 1)
        return takes.front();
    if (clip.empty()) {
        // Of those that are equally long, one in the world comes before what a camera saw.
        const ArrayTake& longest = *std::ranges::max_element(takes, {}, [](const ArrayTake& take) {
            return std::pair(take.frames(), lowerCase(take.name).find("cam") == std::string::npos);
        });
        diagnostics.note(where, fmt::format("of its {} takes the longest, '{}', is used", takes.size(), longest.name),
                         {{"choose another", UserSetting::Animation}});
        return longest;
    }
    auto found = std::ranges::find(takes, clip, &ArrayTake::name);
    if (found == takes.end()) // A person's or a sample's number is enough.
        found = std::ranges::find_if(
            takes, [&](const ArrayTake& take) { return take.name == fmt::format("{}_{}", take.kind->each, clip); });
    if (found == takes.end())
        throw Error(where, fmt::format("it has no take named {}; it has {}", excerpt(clip), listNames(names)));
    return *found;
}

/// A take can do without its rate and its names, but is wrong without any part of its motion.
void leaveOutSkipped(ArrayTake& take, const Location& where, Diagnostics& diagnostics) {
    for (const Slot slot : {Slot::Rate, Slot::FrameTime, Slot::Names})
        if (const NdArray* array = take.find(slot); array != nullptr && array->isSkipped()) {
            diagnostics.warn(where, fmt::format("{} {}", array->label(), whyNoNumbers(*array)));
            take.arrays.erase(slot);
        }
}

Asset readChosenTake(const DataValue& root, DataStore& store, std::string_view clip, const ReadOptions& options,
                     Diagnostics& diagnostics) {
    const FoundTakes found = findTakes(root, store);
    if (found.takes.empty())
        refuseContents(root, found, store);
    std::vector<std::string> names;
    for (const ArrayTake& take : found.takes)
        names.push_back(take.name);
    ArrayTake take = chooseTake(found.takes, names, clip, store.where(), diagnostics);
    leaveOutSkipped(take, store.where(), diagnostics);
    if (take.kind != &plainResults())
        diagnostics.note(store.where(), "read as " + take.kind->title);
    Asset asset =
        take.main <= Slot::Body ? readSmpl(take, options, diagnostics) : readJointArrays(take, options, diagnostics);
    asset.file = store.where().file;
    if (names.size() > 1) {
        asset.clipNames = std::move(names);
        asset.clip.name = take.name;
    }
    return asset;
}

Asset readData(const DataValue& root, DataStore& store, std::string_view clip, const ReadOptions& options,
               Diagnostics& diagnostics) {
    const ArrayRecord record(root, store);
    if (isOwnArrayFile(record) && record.find("rotations") != nullptr)
        return readOwnArrays(record, options, diagnostics);
    Asset asset = readChosenTake(root, store, clip, options, diagnostics);
    if (isOwnArrayFile(record) && asset.points) { // Saved again without its rotations.
        auto points = std::make_shared<PointTake>(*asset.points);
        points->markers = !points->names.empty() && record.find("marker_names") != nullptr;
        points->parents = readParents(record, points->tracks.size());
        asset.points = std::move(points);
        readStatedSpace(record, asset);
    }
    return asset;
}

} // namespace

Asset parseArrays(std::string_view bytes, const std::filesystem::path& file, std::string_view clip,
                  const ReadOptions& options, Diagnostics& diagnostics) {
    DataStore store(file);
    return readData(parseData(bytes, store), store, clip, options, diagnostics);
}

Asset readArrays(const std::filesystem::path& file, std::string_view clip, const ReadOptions& options,
                 Diagnostics& diagnostics) {
    const std::string bytes = readBytes(file, arrayBytesLimit);
    DataStore store(file);
    const DataValue& root = parseData(bytes, store);
    if (!isNumberedFrame(bytes, root, store))
        return readData(root, store, clip, options, diagnostics);
    const DataValue& frames = readNumberedJsonFiles(file, store);
    diagnostics.note({file},
                     fmt::format("the {} numbered files of its folder are read as frames", frames.items.size() / 2));
    return readData(frames, store, clip, options, diagnostics);
}

bool mayHoldMotionArrays(const std::filesystem::path& file) {
    try {
        const std::string bytes = readBytes(file, arrayBytesLimit);
        DataStore store(file);
        const DataValue& root = parseData(bytes, store);
        if (isNumberedFrame(bytes, root, store))
            return isFirstNumberedFile(file);
        const FoundTakes found = findTakes(root, store);
        return !found.takes.empty() || found.complaint;
    } catch (const Error&) { // Reading it as a take reports the damage.
        return true;
    }
}

bool isSmplJson(const std::filesystem::path& file) {
    std::string text;
    try {
        text = readBytes(file);
    } catch (const Error&) { // Whichever reader gets it reports that.
        return false;
    }
    std::erase(text, '\0'); // The keys are ASCII, so this does for UTF-16.
    const auto has = [&](Slot slot) {
        return std::ranges::any_of(plainResults().slots[slot].keys, [&](const std::string& key) {
            return text.find('"' + key + '"') != std::string::npos;
        });
    };
    return text.find("\"Rh\"") != std::string::npos || (has(Slot::Body) && has(Slot::Root)) ||
           (has(Slot::Poses) && (has(Slot::Trans) || has(Slot::BodyShape)));
}

} // namespace understudy
