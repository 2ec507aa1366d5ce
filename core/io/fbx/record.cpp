#include "core/io/fbx/record.h"

#include "core/base/error.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <libdeflate.h>
#include <memory>

namespace understudy::fbx {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays are copied as the file has them");

/// Below this many bytes an array is not worth deflating.
constexpr std::size_t leastDeflated = 128;
/// The quickest. Curves of floats hardly shrink with more effort.
constexpr int deflateLevel = 1;

template <class Number>
constexpr Type arrayTypeOf = std::is_integral_v<Number> ? (sizeof(Number) == 4 ? Type::Ints : Type::Longs)
                                                        : (sizeof(Number) == 4 ? Type::Floats : Type::Doubles);

/// A cast that is defined for every value: what a whole number cannot hold becomes zero.
template <class To, class From>
To convertNumber(From number) {
    if constexpr (std::is_integral_v<To> && !std::is_integral_v<From>)
        return std::abs(number) < static_cast<From>(std::numeric_limits<To>::max()) ? static_cast<To>(number) : 0;
    else
        return static_cast<To>(number);
}

void inflateInto(std::string_view stream, void* output, std::size_t size) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater)
        throw std::bad_alloc();
    if (libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), output, size, nullptr) != 0)
        throw Error("a compressed array in it is damaged; copy or export the file again");
}

std::string deflated(std::string_view bytes) {
    // A file may have a million short arrays, and making a compressor takes longer than deflating one.
    thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
        libdeflate_alloc_compressor(deflateLevel), libdeflate_free_compressor);
    if (!deflater)
        throw std::bad_alloc();
    std::string stream(libdeflate_zlib_compress_bound(deflater.get(), bytes.size()), '\0');
    stream.resize(libdeflate_zlib_compress(deflater.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
    stream.shrink_to_fit();
    return stream;
}

template <class Number, class Stored>
std::vector<Number> elementsAs(const Value& array) {
    if (array.count == 0)
        return {};
    std::vector<Stored> stored(array.count);
    if (array.deflated)
        inflateInto(array.bytes, stored.data(), stored.size() * sizeof(Stored));
    else
        std::memcpy(stored.data(), array.bytes.data(), stored.size() * sizeof(Stored));
    if constexpr (std::is_same_v<Number, Stored>) {
        return stored;
    } else {
        std::vector<Number> numbers(stored.size());
        std::ranges::transform(stored, numbers.begin(), convertNumber<Number, Stored>);
        return numbers;
    }
}

} // namespace

std::size_t sizeOfElement(Type type) {
    using enum Type;
    switch (type) {
    case Byte:
    case Bools:
    case Bytes:
        return 1;
    case Short:
        return 2;
    case Int:
    case Ints:
    case Float:
    case Floats:
        return 4;
    case Long:
    case Longs:
    case Double:
    case Doubles:
        return 8;
    default:
        return 0;
    }
}

Value::Value(double number) : type(Type::Double), integer(convertNumber<std::int64_t>(number)), real(number) {}

Value Value::as(Type other) && {
    type = other;
    return std::move(*this);
}

template <class Number>
Value arrayValue(const std::vector<Number>& numbers) {
    const std::string_view bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
    Value array;
    array.type = arrayTypeOf<Number>;
    array.count = static_cast<std::uint32_t>(numbers.size());
    array.deflated = bytes.size() >= leastDeflated;
    array.bytes = array.deflated ? deflated(bytes) : std::string(bytes);
    return array;
}

template <class Number>
std::vector<Number> numbersOf(const Value& array) {
    switch (array.type) {
    case Type::Bools:
    case Type::Bytes:
        return elementsAs<Number, std::uint8_t>(array);
    case Type::Ints:
        return elementsAs<Number, std::int32_t>(array);
    case Type::Longs:
        return elementsAs<Number, std::int64_t>(array);
    case Type::Floats:
        return elementsAs<Number, float>(array);
    case Type::Doubles:
        return elementsAs<Number, double>(array);
    default:
        return {};
    }
}

template Value arrayValue(const std::vector<std::int32_t>&);
template Value arrayValue(const std::vector<std::int64_t>&);
template Value arrayValue(const std::vector<float>&);
template Value arrayValue(const std::vector<double>&);
template std::vector<std::int32_t> numbersOf(const Value&);
template std::vector<std::int64_t> numbersOf(const Value&);
template std::vector<float> numbersOf(const Value&);
template std::vector<double> numbersOf(const Value&);

Record* Record::find(std::string_view child) {
    const auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? nullptr : &*found;
}

const Record& Record::operator[](std::string_view child) const {
    static const Record none;
    const auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? none : *found;
}

Record& Record::findOrAdd(std::string_view child) {
    Record* found = find(child);
    return found != nullptr ? *found : children.emplace_back(record(child));
}

const Value& Record::value(std::size_t index) const {
    static const Value none;
    return index < values.size() ? values[index] : none;
}

} // namespace understudy::fbx
