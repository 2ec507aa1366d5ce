#include "core/io/pickle/nd_array.h"

#include "core/base/bytes.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/pickle/data_store.h"

#include <Eigen/Core>
#include <bit>
#include <cassert>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <numeric>

namespace understudy {
namespace {

constexpr bool nativeIsBigEndian = std::endian::native == std::endian::big;

bool isDense(const NdArray& array) {
    std::size_t stride = array.type.bytes;
    for (std::size_t axis = array.shape.size(); axis-- > 0; stride *= array.shape[axis])
        if (array.shape[axis] > 1 && array.strides[axis] != stride)
            return false;
    return true;
}

/// Where the element with this index, counted with the last axis running fastest, is stored.
std::size_t placeOfElement(const NdArray& array, std::size_t index) {
    std::size_t place = 0;
    for (std::size_t axis = array.shape.size(); axis-- > 0; index /= array.shape[axis])
        place += index % array.shape[axis] * array.strides[axis];
    return place;
}

/// The bytes from its first element on, which are checked to reach its last.
std::string_view elementBytes(const NdArray& array) {
    if (array.count() == 0)
        return {};
    const std::string_view bytes = array.bytes();
    const std::string_view present = bytes.substr(std::min(array.offset, bytes.size()));
    auto needed = static_cast<double>(array.type.bytes);
    for (std::size_t axis = 0; axis < array.shape.size(); ++axis)
        needed += static_cast<double>(array.shape[axis] - 1) * static_cast<double>(array.strides[axis]);
    if (needed > static_cast<double>(present.size()))
        refuseArray(array, fmt::format("is cut short: the shape {} needs {:.0f} bytes, and there are {}",
                                       array.shapeText(), needed, present.size()));
    array.store->spend(array.count() * (array.isText() ? array.type.bytes + 1 : 1));
    return present;
}

double numberAt(const ElementType& type, const char* element) {
    const std::uint64_t bits = unsignedFrom({element, type.bytes}, type.bigEndian);
    if (type.kind == ElementKind::Unsigned)
        return static_cast<double>(bits);
    if (type.kind == ElementKind::Signed) {
        const std::size_t unused = 64 - 8 * type.bytes;
        return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
    }
    if (type.kind == ElementKind::BrainFloat)
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16U));
    if (type.bytes == 2)
        return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits)));
    return type.bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

template <class Number>
std::vector<Number> decodeNumbers(const NdArray& array) {
    if (!array.isNumbers())
        refuseArray(array, whyNoNumbers(array));
    const std::string_view data = elementBytes(array);
    const ElementType& type = array.type;
    const bool dense = isDense(array);
    std::vector<Number> values(array.count());
    if (dense && type.kind == ElementKind::Float && type.bytes == sizeof(Number) &&
        type.bigEndian == nativeIsBigEndian) {
        std::copy_n(data.data(), values.size() * sizeof(Number), reinterpret_cast<char*>(values.data()));
        return values;
    }
    constexpr std::size_t elementsPerRun = 65536;
    parallelFor(values.size(), elementsPerRun, [&](std::size_t begin, std::size_t end) {
        using Limits = std::numeric_limits<Number>;
        for (std::size_t i = begin; i < end; ++i) {
            const double value = numberAt(type, &data[dense ? i * type.bytes : placeOfElement(array, i)]);
            values[i] = std::abs(value) > Limits::max() ? Limits::infinity() : static_cast<Number>(value);
        }
    });
    return values;
}

std::string textAt(const ElementType& type, std::string_view element) {
    if (type.kind == ElementKind::Bytes)
        return validUtf8(std::string(element.substr(0, element.find('\0'))));
    std::u32string wide;
    for (std::size_t at = 0; at < element.size(); at += 4) {
        const auto code = static_cast<char32_t>(unsignedFrom(element.substr(at, 4), type.bigEndian));
        if (code == 0)
            break;
        wide += code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? U'\uFFFD' : code;
    }
    return toUtf8(wide); // A path is the standard library's one converter to UTF-8 that is not deprecated.
}

} // namespace

ElementType elementTypeOf(std::string_view code, char order) {
    if (code.empty())
        return {};
    const bool bigEndian = order == '>' || (order == '=' && nativeIsBigEndian);
    const auto size = static_cast<std::size_t>(parseInteger(code.substr(1)).value_or(0));
    const bool isWord = size == 1 || size == 2 || size == 4 || size == 8;
    if (code[0] == 'O')
        return {ElementKind::Object};
    if (code[0] == 'f' && isWord && size > 1)
        return {ElementKind::Float, size, bigEndian};
    if (code[0] == 'i' && isWord)
        return {ElementKind::Signed, size, bigEndian};
    if ((code[0] == 'u' || code[0] == 'b') && isWord)
        return {ElementKind::Unsigned, size, bigEndian};
    if (code[0] == 'S' && size <= limits::smallFileBytes)
        return {ElementKind::Bytes, size};
    if (code[0] == 'U' && size <= limits::smallFileBytes)
        return {ElementKind::Unicode, 4 * size, bigEndian};
    return {ElementKind::Other, size <= limits::smallFileBytes ? size : 0};
}

std::size_t NdArray::count() const {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

std::string NdArray::label() const {
    return name.empty() ? "the array" : "the array " + excerpt(name);
}

std::string NdArray::shapeText() const {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

NdArray denseArray(DataStore& store, ElementType type, ArrayShape shape, bool fortranOrder, ByteSource bytes) {
    NdArray array{.store = &store, .type = type, .shape = std::move(shape), .bytes = std::move(bytes)};
    const std::size_t axes = array.shape.size();
    array.strides.resize(axes);
    std::size_t stride = std::max<std::size_t>(type.bytes, 1);
    for (std::size_t i = 0; i < axes; ++i) {
        const std::size_t axis = fortranOrder ? i : axes - 1 - i;
        const std::size_t length = std::max<std::size_t>(array.shape[axis], 1);
        if (length > arrayBytesLimit / stride)
            store.refuse(fmt::format("an array has the shape {}, which is past the limit of 4 GiB", array.shapeText()));
        array.strides[axis] = type.bytes == 0 ? 0 : stride;
        stride *= length;
    }
    return array;
}

NdArray indexed(NdArray array, std::size_t axis, std::size_t index) {
    assert(axis < array.shape.size() && index < array.shape[axis]);
    array.offset += index * array.strides[axis];
    array.shape.erase(array.shape.begin() + axis);
    array.strides.erase(array.strides.begin() + axis);
    return array;
}

NdArray sliced(NdArray array, std::size_t axis, std::size_t begin, std::size_t end) {
    assert(axis < array.shape.size() && begin <= end && end <= array.shape[axis]);
    array.offset += begin * array.strides[axis];
    array.shape[axis] = end - begin;
    return array;
}

NdArray withAxisMoved(NdArray array, std::size_t from, std::size_t to) {
    assert(from < array.shape.size() && to <= from);
    for (ArrayShape* axes : {&array.shape, &array.strides})
        std::rotate(axes->begin() + to, axes->begin() + from, axes->begin() + from + 1);
    return array;
}

NdArray squeezed(NdArray array, std::size_t kept) {
    assert(kept <= array.shape.size());
    for (std::size_t axis = array.shape.size() - kept; axis-- > 0;)
        if (array.shape[axis] == 1)
            array = indexed(std::move(array), axis, 0);
    return array;
}

NdArray stacked(std::vector<NdArray> arrays) {
    assert(!arrays.empty());
    const NdArray first = arrays.front();
    for (const NdArray& array : arrays)
        if (array.shape != first.shape)
            refuseArray(array, fmt::format("has the shape {} in one frame, and {} in another", first.shapeText(),
                                           array.shapeText()));
    ArrayShape shape = first.shape;
    shape.insert(shape.begin(), arrays.size());
    NdArray stack =
        first.store->arrayOfNumbers(std::move(shape), [parts = std::move(arrays)](std::vector<double>& all) {
            for (const NdArray& part : parts)
                std::ranges::copy(doublesOf(part), std::back_inserter(all));
        });
    stack.name = first.name;
    return stack;
}

std::vector<float> floatsOf(const NdArray& array) {
    return decodeNumbers<float>(array);
}

std::vector<double> doublesOf(const NdArray& array) {
    return decodeNumbers<double>(array);
}

std::vector<float> finiteFloats(const NdArray& array, const ArrayShape& shape) {
    if (array.shape != shape && array.isNumbers())
        refuseArray(array, fmt::format("has the shape {}, where {} was expected", array.shapeText(),
                                       NdArray{.shape = shape}.shapeText()));
    std::vector<float> values = floatsOf(array);
    const auto bad = std::ranges::find_if(values, [](float value) { return !(std::abs(value) <= limits::magnitude); });
    if (bad != values.end())
        refuseArray(array, fmt::format("has {} in row {}, counted from 0, where a finite number was expected", *bad,
                                       (bad - values.begin()) / (shape.empty() ? 1 : values.size() / shape.front())));
    return values;
}

double numberOf(const NdArray& array) {
    if (array.count() != 1 || array.isText())
        refuseArray(array, "should be one number");
    return doublesOf(array).front();
}

std::string textOf(const NdArray& array) {
    return textsOf(array, 1).front();
}

std::vector<std::string> textsOf(const NdArray& array, std::size_t count) {
    if (!array.isText() || array.count() != count)
        refuseArray(array, fmt::format("should be {} of text, and has the shape {}",
                                       count == 1 ? "one piece" : fmt::format("{} pieces", count), array.shapeText()));
    const std::string_view data = elementBytes(array);
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < count; ++i)
        if (texts.emplace_back(textAt(array.type, data.substr(placeOfElement(array, i), array.type.bytes))).size() >
            limits::nameBytes)
            refuseArray(array, fmt::format("has a text of more than {} bytes", limits::nameBytes));
    return texts;
}

std::string whyNoNumbers(const NdArray& array) {
    if (!array.isSkipped())
        return "holds no plain numbers in rows of one length, but text, gaps or something else among them";
    return fmt::format("is a Python object, {}, which is skipped, as only its own code can rebuild it; save it as a "
                       "NumPy array",
                       excerpt(array.className));
}

void refuseArray(const NdArray& array, std::string_view cause) {
    array.store->refuse(fmt::format("{} {}", array.label(), cause));
}

} // namespace understudy
