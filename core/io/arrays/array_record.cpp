#include "core/io/arrays/array_record.h"

#include "core/base/text.h"
#include "core/base/user_settings.h"

#include <fmt/format.h>

namespace understudy {
namespace {

/// True for a list whose first item, however deep, is no dictionary.
bool startsAsBlock(const DataValue& list) {
    const DataValue* first = &list;
    for (int depth = 0; depth < dataDepthLimit && first->kind == DataValue::Kind::List && !first->items.empty();
         ++depth)
        first = first->items.front();
    return first != &list && first->kind != DataValue::Kind::Dict && first->kind != DataValue::Kind::List;
}

} // namespace

ArrayRecord::ArrayRecord(const DataValue& value, DataStore& store) : store_(&store) {
    if (value.kind == DataValue::Kind::Dict)
        include(value);
    else if (std::optional<NdArray> array = asArray(value, store))
        arrays_.push_back(std::move(*array));
}

void ArrayRecord::include(const DataValue& dict) {
    constexpr std::size_t valuesPerEntry = 16; // Each is copied, and searched for many names.
    for (std::size_t i = 0; dict.kind == DataValue::Kind::Dict && i < dict.items.size(); i += 2) {
        store_->spend(valuesPerEntry);
        std::optional<NdArray> array = asArray(*dict.items[i + 1], *store_);
        if (!array && startsAsBlock(*dict.items[i + 1]))
            array = NdArray{store_};
        if (array) {
            array->name = nameOfKey(*dict.items[i]);
            arrays_.push_back(std::move(*array));
        }
    }
}

const NdArray* ArrayRecord::find(std::string_view name) const {
    for (const NdArray& array : arrays_)
        if (array.name.size() == name.size() && equalsIgnoringCase(array.name, name))
            return &array;
    return nullptr;
}

const NdArray& ArrayRecord::require(std::string_view name) const {
    if (const NdArray* array = find(name))
        return *array;
    store_->refuse(fmt::format("it lacks the array {}", excerpt(name)));
}

std::string nameOfKey(const DataValue& key) {
    constexpr std::size_t longest = 120;
    if (key.kind == DataValue::Kind::Number && key.text.empty())
        return fmt::to_string(key.number);
    std::size_t start = key.text.size() - std::min(key.text.size(), longest); // Paths differ at their ends.
    while (start > 0 && start < key.text.size() && (static_cast<unsigned char>(key.text[start]) & 0xC0U) == 0x80U)
        ++start;
    return validUtf8(std::string(key.text.substr(start)));
}

double frameTimeFrom(const NdArray& array, bool isRate) {
    const double value = numberOf(array);
    const double seconds = isRate && value > 0 ? 1 / value : value;
    if (!(seconds >= limits::shortestFrameTime && seconds <= limits::longestFrameTime))
        throw Error(array.store->where(),
                    fmt::format("{} is {}, which gives no usable frame rate", array.label(), value),
                    {{"give one", UserSetting::FrameRate}});
    return seconds;
}

void checkClipSize(const NdArray& array, std::size_t frames, std::size_t joints) {
    if (frames == 0 || joints == 0)
        refuseArray(array, fmt::format("is empty: its shape is {}", array.shapeText()));
    if (frames > limits::frames || joints > limits::joints || frames * joints > limits::transforms)
        refuseArray(array, fmt::format("has {} frames of {} joints, and the limits are {} frames, {} joints, and {} of "
                                       "frames times joints",
                                       frames, joints, limits::frames, limits::joints, limits::transforms));
}

Quat rotationFromColumns(const Vec3& x, const Vec3& y) {
    const Vec3 first = directionOr(x, Vec3::UnitX());
    const Vec3 second = directionOr(across(y, first), first.unitOrthogonal());
    return Quat((Mat3() << first, second, first.cross(second)).finished()).normalized();
}

Quat rotationFromMatrix(const float* rows) {
    return rotationFromColumns({rows[0], rows[3], rows[6]}, {rows[1], rows[4], rows[7]});
}

} // namespace understudy
