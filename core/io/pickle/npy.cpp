#include "core/io/pickle/npy.h"

#include "core/base/bytes.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace understudy {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";

/// What follows `'key':` in the header's dictionary; empty when it has no such key.
std::string_view valueOfKey(std::string_view dictionary, std::string_view key) {
    for (const char quote : {'\'', '"'})
        if (const std::size_t at = dictionary.find(fmt::format("{0}{1}{0}", quote, key)); at != std::string_view::npos)
            if (const std::string_view rest = trimmed(dictionary.substr(at + key.size() + 2)); rest.starts_with(':'))
                return trimmed(rest.substr(1));
    return {};
}

/// From a type such as `'<f4'`. A list in its place describes records.
ElementType parseElementType(std::string_view value) {
    const std::string_view type = value.substr(1, value.find(value.front(), 1) - 1);
    return value.starts_with('[') || type.size() < 2 ? ElementType() : elementTypeOf(type.substr(1), type[0]);
}

/// From a tuple such as `(170, 22, 3)`. Python 2 wrote `170L`.
std::optional<ArrayShape> parseShape(std::string_view value) {
    const std::size_t close = value.find(')');
    if (!value.starts_with('(') || close == std::string_view::npos)
        return std::nullopt;
    std::string inside(value.substr(1, close - 1));
    std::ranges::replace_if(
        inside, [](char c) { return c == ',' || c == 'L'; }, ' ');
    ArrayShape shape;
    for (const std::string_view word : splitWords(inside)) {
        const std::optional<std::int64_t> length = parseInteger(word);
        if (!length || *length < 0 || shape.size() == mostArrayAxes)
            return std::nullopt;
        shape.push_back(static_cast<std::size_t>(*length));
    }
    return shape;
}

} // namespace

bool isNpy(std::string_view bytes) {
    return bytes.starts_with(npyMagic);
}

NdArray parseNpyHeader(std::string_view start, const std::string& name, DataStore& store) {
    const NdArray named{&store, name};
    constexpr std::size_t lengthAt = 8; // After the magic, and the version's two bytes.
    if (!isNpy(start) || start.size() < lengthAt + 4)
        refuseArray(named, "has no NumPy header");
    const int version = static_cast<unsigned char>(start[npyMagic.size()]);
    if (version < 1 || version > 3)
        refuseArray(named, fmt::format("is in version {} of NumPy's format, and only 1 to 3 are known", version));
    const std::size_t textStart = lengthAt + (version == 1 ? 2 : 4);
    const std::size_t headerBytes = textStart + unsignedFrom(start.substr(lengthAt, textStart - lengthAt));
    if (headerBytes > std::min(start.size(), npyHeaderLimit))
        refuseArray(named, "has a header that is cut short, or far too long");

    const std::string_view dictionary = start.substr(textStart, headerBytes - textStart);
    const std::string_view type = valueOfKey(dictionary, "descr");
    const std::string_view order = valueOfKey(dictionary, "fortran_order");
    std::optional<ArrayShape> shape = parseShape(valueOfKey(dictionary, "shape"));
    if (type.empty() || !shape || !(order.starts_with("True") || order.starts_with("False")))
        refuseArray(named, "has a broken header: " + excerpt(dictionary));
    NdArray array = denseArray(store, parseElementType(type), std::move(*shape), order.starts_with("True"), {});
    array.name = name;
    array.offset = headerBytes;
    return array;
}

} // namespace understudy
