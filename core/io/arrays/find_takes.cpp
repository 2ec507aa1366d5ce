#include "core/io/arrays/find_takes.h"

#include "core/anim/unique_names.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

using Takes = std::vector<ArrayTake>;
using ValueKind = DataValue::Kind;

/// An item of a list or a dictionary, and the takes in it.
struct Branch {
    DataValue key; ///< A number for an item of a list.
    Takes takes;
};

ArrayTake gatherSlots(const ArrayRecord& record, const ResultKind& kind) {
    ArrayTake take{&kind};
    for (const Slot slot : allOf<Slot>()) {
        const NdArray* const found = findSlot(record, kind, slot);
        if (found == nullptr)
            continue;
        NdArray array = *found;
        const std::size_t axes = array.shape.size();
        const auto& columns = kind.slots[slot].columns;
        if (columns && (axes == 0 || array.shape.back() < columns->second))
            continue;
        if (columns)
            array = sliced(array, axes - 1, columns->first, columns->second);
        if (kind.framesLast && slot < Slot::Length && axes > 0)
            array = withAxisMoved(array, axes - 1, 0);
        take.arrays.emplace(slot, std::move(array));
    }
    return take;
}

std::string idOf(const ArrayTake& take) {
    const NdArray* const id = take.find(Slot::Id);
    return id != nullptr && id->isNumbers() && id->count() == 1 ? fmt::to_string(numberOf(*id)) : "";
}

/// Each branch is a frame, with a take of one frame for each person in it.
Takes joinByPerson(std::vector<Branch> branches) {
    std::stable_sort(branches.begin(), branches.end(),
                     [](const Branch& a, const Branch& b) { return a.key.index() < b.key.index(); });
    std::vector<std::string> ids;
    std::map<std::string, std::pair<Takes, std::vector<double>>> people;
    for (Branch& branch : branches)
        for (ArrayTake& take : branch.takes) {
            const auto [person, isNew] = people.try_emplace(idOf(take));
            if (isNew)
                ids.push_back(person->first);
            person->second.first.push_back(std::move(take));
            person->second.second.push_back(branch.key.number);
        }
    Takes takes;
    for (const std::string& id : ids) {
        const auto& [frames, numbers] = people[id];
        takes.push_back(frames.size() == 1 ? frames.front() : joinFrames(frames, numbers));
        takes.back().name = "person_" + id;
    }
    return takes;
}

Takes joinBranches(std::vector<Branch> branches) {
    if (branches.size() == 1)
        return std::move(branches.front().takes);
    const auto isOneFrame = [](const Branch& branch) {
        return std::ranges::all_of(branch.takes, [](const ArrayTake& take) { return take.frames() == 1; });
    };
    if (std::ranges::all_of(branches, isOneFrame))
        return joinByPerson(std::move(branches));
    Takes takes;
    for (Branch& branch : branches)
        for (ArrayTake& take : branch.takes) {
            const std::string key = nameOfKey(branch.key);
            const std::string own = branch.key.text.empty() ? take.kind->each + "_" + key : key;
            take.name = branch.takes.size() == 1 ? own : own + "_" + take.name;
            takes.push_back(std::move(take));
        }
    return takes;
}

/// Pose estimators also call their joint positions "poses". SMPL's come with a translation or a body's shape.
bool callsPositionsPoses(const ArrayTake& take) {
    const NdArray* const poses = take.find(Slot::Poses);
    return poses != nullptr && poses->shape.size() > 2 && asPositions(*poses) && take.kind == &plainResults() &&
           take.find(Slot::Trans) == nullptr && take.find(Slot::BodyShape) == nullptr;
}

std::string whyNoPoses(const NdArray& array, Slot slot) {
    if (!array.isNumbers())
        return whyNoNumbers(array);
    return fmt::format(
        "has the shape {}, where an axis and angle or a matrix for each joint was expected: frames by {}",
        array.shapeText(),
        slot == Slot::Body ? "63, or by 69 for SMPL"
                           : "72 for SMPL (66 without its hands), 156 for SMPL+H or 165 for SMPL-X");
}

class TakeSearch {
public:
    explicit TakeSearch(DataStore& store) : store_(store) {}

    FoundTakes run(const DataValue& root) {
        Takes takes = takesIn(root, 0);
        byShape_ = true;
        if (takes.empty() && !complaint_)
            takes = takesIn(root, 0);
        return {std::move(takes), complaint_};
    }

private:
    Takes complain(std::string cause) {
        if (!complaint_)
            complaint_ = std::move(cause);
        return {};
    }

    Takes takesIn(const DataValue& value, int depth) {
        store_.spend(1);
        if (depth > dataDepthLimit ||
            (value.kind != ValueKind::Dict && value.kind != ValueKind::List && value.kind != ValueKind::Array))
            return {};
        ArrayRecord record(value, store_);
        const ResultKind& kind = kindOfResults(value, record);
        if (!kind.people.empty())
            return peopleInFrame(value, kind, depth);
        if (!kind.inside.empty())
            record.include(value[kind.inside]);
        const ArrayTake slots = gatherSlots(record, kind);
        Takes takes = namedTakes(slots, depth);
        if (takes.empty() && byShape_)
            takes = takesByShape(record, slots, depth);
        const bool isBlock =
            value.kind != ValueKind::Dict && !record.arrays().empty() && !record.arrays()[0].isSkipped();
        if (!takes.empty() || isBlock)
            return takes;
        takes = takesInItems(value, depth);
        for (ArrayTake& take : takes)
            for (const auto& [slot, array] : slots.arrays)
                if (slot >= Slot::Id)
                    take.arrays.try_emplace(slot, array);
        return takes;
    }

    Takes takesInItems(const DataValue& value, int depth) {
        const bool isDict = value.kind == ValueKind::Dict;
        std::vector<Branch> branches;
        for (std::size_t i = 0; i < value.items.size() / (isDict ? 2 : 1); ++i) {
            const DataValue& item = *value.items[isDict ? 2 * i + 1 : i];
            DataValue key{ValueKind::Number, static_cast<double>(i)};
            if (const DataValue* given = isDict ? value.items[2 * i] : nullptr; given != nullptr && given->index())
                key.number = given->number;
            else if (given != nullptr)
                key = keyFromText(given->text, key.number);
            if (Takes takes = takesIn(item, depth + 1); !takes.empty())
                branches.push_back({std::move(key), std::move(takes)});
        }
        return joinBranches(std::move(branches));
    }

    /// JSON has numbers as keys only in quotes. Any other text is a name, whose number is its place.
    static DataValue keyFromText(std::string_view text, double place) {
        constexpr std::size_t longestNumber = 9;
        const std::optional<std::int64_t> number = text.size() <= longestNumber ? parseInteger(text) : std::nullopt;
        return {ValueKind::Number, number ? static_cast<double>(*number) : place, text};
    }

    /// A tracker's frame, whose lists each have an item for each person.
    Takes peopleInFrame(const DataValue& frame, const ResultKind& kind, int depth) {
        Takes takes;
        for (std::size_t index = 0; index < frame[kind.people].items.size(); ++index) {
            store_.spend(frame.items.size());
            if (!kind.unseen.empty() && frame[kind.unseen][index].number != 0)
                continue;
            DataValue person{ValueKind::Dict};
            for (std::size_t i = 0; i < frame.items.size(); i += 2)
                person.items.insert(person.items.end(), {frame.items[i], &(*frame.items[i + 1])[index]});
            ArrayRecord record(person, store_);
            record.include(person[kind.inside]);
            std::ranges::move(namedTakes(gatherSlots(record, kind), depth + 1), std::back_inserter(takes));
        }
        return takes;
    }

    Takes split(ArrayTake take, Slot main, std::size_t frameAxes) {
        constexpr std::size_t valuesPerArray = 64;
        store_.spend(take.arrays.size() * valuesPerArray);
        std::erase_if(take.arrays,
                      [&](const auto& entry) { return entry.first <= Slot::Joints && entry.first != main; });
        take.main = main;
        return splitBatch(std::move(take), frameAxes);
    }

    Takes namedTakes(ArrayTake take, int depth) {
        if (callsPositionsPoses(take))
            take.arrays.try_emplace(Slot::Joints, take.arrays.extract(Slot::Poses).mapped());
        for (const Slot slot : {Slot::Poses, Slot::Body}) {
            const NdArray* const array = take.find(slot);
            if (const auto axes = array != nullptr ? poseAxesOf(*array, slot, take.kind->sixD) : std::nullopt)
                return split(take, slot, axes->axes);
            if (array != nullptr && !array->isText() && (!array->isNumbers() || array->shape.size() > 1))
                complain(fmt::format("{} {}", array->label(), whyNoPoses(*array, slot)));
        }
        if (take.find(Slot::Features) != nullptr)
            return split(take, Slot::Features, 1);
        const NdArray* const joints = take.find(Slot::Joints);
        if (joints != nullptr && joints->isSkipped())
            return complain(fmt::format("{} {}", joints->label(), whyNoNumbers(*joints)));
        const std::optional<NdArray> positions = joints != nullptr ? asPositions(*joints) : std::nullopt;
        // Two axes are a body in one frame, but only as an item of a list of frames.
        if (!positions || (positions->shape.size() == 2 && (depth == 0 || positions->shape.front() < fewestPoints)))
            return {};
        take.arrays[Slot::Joints] = *positions;
        return split(take, Slot::Joints, 2);
    }

    Takes takesByShape(const ArrayRecord& record, ArrayTake take, int depth) {
        std::vector<NdArray> shaped;
        for (const NdArray& array : record.arrays())
            if (std::optional<NdArray> positions = asPositions(array); positions && array.shape.size() > 2) {
                const std::size_t points = positions->shape[array.shape.size() - 2];
                if (depth == 0 || (points >= fewestPoints && points <= mostPoints))
                    shaped.push_back(std::move(*positions));
            }
        if (shaped.size() > 1 && !parseInteger(shaped[0].name)) // Numbered ones are each a take.
            return complain(fmt::format("both {} and {} could be the joint positions; save the right one under the "
                                        "name \"positions\"",
                                        excerpt(shaped[0].name), excerpt(shaped[1].name)));
        if (shaped.size() != 1)
            return {};
        std::erase_if(take.arrays, [](const auto& entry) { return entry.first <= Slot::Joints; });
        take.arrays[Slot::Joints] = shaped.front();
        return namedTakes(std::move(take), depth);
    }

    /// Deep in a file, an array with fewer is a camera's, and one with more is a mesh.
    static constexpr std::size_t fewestPoints = 12;
    static constexpr std::size_t mostPoints = 200;

    DataStore& store_;
    bool byShape_ = false;
    std::optional<std::string> complaint_;
};

std::string adviceFor(const NdArray& array) {
    const std::size_t last = array.shape.empty() ? 0 : array.shape.back();
    if (last == 251)
        return ". These look like KIT-ML's features: turn them into joints with its recover_from_ric";
    if (array.shape.size() == 2 && last > 3 && last % 3 == 0)
        return fmt::format(". If these are positions, save them with reshape(-1, {}, 3); if SMPL parameters, as "
                           "\"poses\" in an .npz",
                           last / 3);
    return array.shape.size() == 3 && last == 2 ? ". Points in a picture have no depth; lift them to 3D first" : "";
}

[[noreturn]] void refuseShape(const NdArray& array) {
    if (array.isSkipped() && array.name.empty())
        array.store->refuse("what it holds " + whyNoNumbers(array));
    if (!array.isNumbers())
        refuseArray(array, whyNoNumbers(array));
    refuseArray(array, fmt::format("has the shape {}, where joint positions of frames by joints by 3 were expected{}",
                                   array.shapeText(), adviceFor(array)));
}

/// The first few keys, each with its shape or what it is.
std::string listContents(const DataValue& root, const ArrayRecord& record) {
    constexpr std::size_t mostListed = 8;
    if (root.kind == ValueKind::List)
        return fmt::format("a list of {} items", root.items.size());
    std::vector<std::string> listed;
    for (std::size_t i = 0; i < root.items.size() && listed.size() < mostListed; i += 2) {
        const std::string name = nameOfKey(*root.items[i]);
        const NdArray* const array = record.find(name);
        listed.push_back(excerpt(name) + (array == nullptr ? ""
                                          : array->isSkipped()
                                              ? fmt::format(" (a skipped {})", excerpt(array->className))
                                              : " " + array->shapeText()));
    }
    return listed.empty() ? "no arrays" : fmt::to_string(fmt::join(listed, ", "));
}

} // namespace

FoundTakes findTakes(const DataValue& root, DataStore& store) {
    FoundTakes found = TakeSearch(store).run(root);
    std::vector<std::string> names;
    for (const ArrayTake& take : found.takes)
        names.push_back(take.name);
    names = uniqueNames(std::move(names), "take");
    for (std::size_t i = 0; i < names.size(); ++i)
        found.takes[i].name = names[i];
    return found;
}

void refuseContents(const DataValue& root, const FoundTakes& found, DataStore& store) {
    if (found.complaint)
        store.refuse(*found.complaint);
    const ArrayRecord record(root, store);
    if (const NdArray* named = findSlot(record, plainResults(), Slot::Joints))
        refuseShape(*named);
    if (record.arrays().size() == 1 && (root.kind != ValueKind::Dict || root.items.size() == 2))
        refuseShape(record.arrays().front());
    store.refuse(fmt::format("expected joint positions of frames by joints by 3, SMPL parameters as \"poses\", or "
                             "Understudy's own arrays, and it has {}",
                             listContents(root, record)));
}

} // namespace understudy
