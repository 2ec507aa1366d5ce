#include "core/io/arrays/result_kinds.h"

#include "core/base/key_values.h"
#include "core/base/text.h"

#include <cassert>

namespace understudy {
namespace {

constexpr EnumArray<Slot, std::string_view> slotNames{
    {"poses",      "body",   "features",   "joints",          "root",          "hands",      "left_hand",
     "right_hand", "jaw",    "eyes",       "left_eye",        "right_eye",     "expression", "turn",
     "trans",      "pelvis", "depth",      "world_rotations", "frame_numbers", "length",     "scale",
     "id",         "rate",   "frame_time", "names",           "body_shape"}};

/// The numbers in "3:66]" or "30x3".
ArrayShape lengthsIn(std::string_view text) {
    std::string spaced(text);
    std::ranges::replace_if(
        spaced, [](char c) { return c < '0' || c > '9'; }, ' ');
    ArrayShape lengths;
    for (const std::string_view word : splitWords(spaced))
        lengths.push_back(static_cast<std::size_t>(parseInteger(word).value()));
    return lengths;
}

SlotSource parseSlotSource(std::string_view value) {
    const std::size_t bracket = std::min(value.find('['), value.size());
    const std::vector<std::string_view> keys = splitWords(value.substr(0, bracket));
    SlotSource source{{keys.begin(), keys.end()}};
    if (const ArrayShape columns = lengthsIn(value.substr(bracket)); !columns.empty())
        source.columns = {columns.at(0), columns.at(1)};
    return source;
}

std::vector<ResultMark> parseMarks(std::string_view value) {
    std::vector<ResultMark> marks;
    for (const std::string_view word : splitWords(value)) {
        const std::size_t colon = std::min(word.find(':'), word.size());
        marks.push_back({std::string(word.substr(0, colon)), lengthsIn(word.substr(colon))});
    }
    return marks;
}

JointTree parseTree(std::string_view value) {
    JointTree tree{std::string(takeWord(value))};
    for (const std::string_view word : splitWords(value))
        tree.parents.push_back(static_cast<JointIndex>(parseInteger(word).value()));
    return tree;
}

void setResultField(ResultKind& kind, std::string_view key, std::string_view value) {
    using Text = std::pair<std::string_view, std::string*>;
    using Flag = std::tuple<std::string_view, std::string_view, bool*>;
    for (const auto& [name, text] :
         {Text{"title", &kind.title}, Text{"inside", &kind.inside}, Text{"people", &kind.people},
          Text{"unseen", &kind.unseen}, Text{"each", &kind.each}})
        if (key == name)
            *text = value;
    for (const auto& [name, word, flag] :
         {Flag{"axes", "camera", &kind.inCamera}, Flag{"frames", "last", &kind.framesLast},
          Flag{"rotations", "6d", &kind.sixD}, Flag{"model", "smplx", &kind.smplX}})
        if (key == name)
            *flag = value == word;
    for (const Slot slot : allOf<Slot>())
        if (key == slotNames[slot])
            kind.slots[slot] = parseSlotSource(value);
    for (const UpAxis up : allOf<UpAxis>())
        if (key == "up" && value == upAxisName(up))
            kind.up = up;
    if (key == "marks")
        kind.marks = parseMarks(value);
    else if (key == "fps")
        kind.fps = parseNumber(value).value();
    else if (key == "depth_scale")
        kind.depthScale = static_cast<float>(parseNumber(value).value());
    else if (key == "tree")
        kind.trees.push_back(parseTree(value));
}

ResultKind parseResultKind(std::string_view text) {
    ResultKind kind;
    for (const auto& [key, value] : keyValuesOf(text))
        setResultField(kind, key, value);
    return kind;
}

/// Those with more marks come first, so the plain one is the last.
const std::vector<ResultKind>& resultKinds() {
    static const std::vector<ResultKind> kinds = [] {
        const std::vector<std::pair<const char*, const char*>> files{
#include "result_files.inc"
        };
        std::vector<ResultKind> parsed;
        for (const auto& file : files)
            parsed.push_back(parseResultKind(file.second));
        std::stable_sort(parsed.begin(), parsed.end(),
                         [](const ResultKind& a, const ResultKind& b) { return a.marks.size() > b.marks.size(); });
        assert(parsed.back().marks.empty());
        for (ResultKind& kind : parsed)
            for (const Slot slot : allOf<Slot>())
                if (slot >= Slot::Rate)
                    kind.slots[slot] = parsed.back().slots[slot];
        return parsed;
    }();
    return kinds;
}

const NdArray* findKey(const ArrayRecord& record, std::string_view key) {
    if (key != "*")
        return record.find(key);
    return record.arrays().size() == 1 ? &record.arrays().front() : findSlot(record, plainResults(), Slot::Joints);
}

bool hasMark(const DataValue& value, const ArrayRecord& record, const ResultMark& mark) {
    const NdArray* const array = findKey(record, mark.key);
    if (array == nullptr || mark.lengths.empty())
        return array != nullptr || value[mark.key].kind != DataValue::Kind::None;
    // Joints by 3 by frames may have any number last.
    const ArrayShape& shape = array->shape;
    const bool mayBePositions = shape.size() > 2 && shape[shape.size() - 2] == 3;
    return shape.size() > mark.lengths.size() && !mayBePositions &&
           std::equal(mark.lengths.rbegin(), mark.lengths.rend(), shape.rbegin());
}

} // namespace

const ResultKind& plainResults() {
    return resultKinds().back();
}

const ResultKind& kindOfResults(const DataValue& value, const ArrayRecord& record) {
    return *std::ranges::find_if(resultKinds(), [&](const ResultKind& kind) {
        return std::ranges::all_of(kind.marks, [&](const ResultMark& mark) { return hasMark(value, record, mark); });
    });
}

const NdArray* findSlot(const ArrayRecord& record, const ResultKind& kind, Slot slot) {
    for (const std::string& key : kind.slots[slot].keys)
        if (const NdArray* array = findKey(record, key))
            return array;
    return nullptr;
}

} // namespace understudy
