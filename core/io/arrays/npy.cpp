#include "core/io/arrays/npy.h"

#include "core/base/parallel.h"
#include "core/base/text.h"

#include <Eigen/Core>
#include <bit>
#include <cassert>
#include <cstring>
#include <fmt/format.h>
#include <numeric>

namespace understudy {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";

std::uint64_t unsignedAt(const char* bytes, std::size_t size, bool bigEndian) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i)
        value = value << 8U | static_cast<unsigned char>(bytes[bigEndian ? i : size - 1 - i]);
    return value;
}

/// What follows `'key':` in the header's dictionary; empty when it has no such key.
std::string_view valueOfKey(std::string_view dictionary, std::string_view key) {
    for (const char quote : {'\'', '"'})
        if (const std::size_t at = dictionary.find(fmt::format("{0}{1}{0}", quote, key)); at != std::string_view::npos)
            if (const std::string_view rest = trimmed(dictionary.substr(at + key.size() + 2)); rest.starts_with(':'))
                return trimmed(rest.substr(1));
    return {};
}

/// From a type such as `'<f4'`. A list in its place describes records, and leaves the kind as Other.
void parseElementType(std::string_view value, ArrayHeader& header) {
    if (value.starts_with('[') || value.size() < 4)
        return;
    const std::string_view type = value.substr(1, value.find(value.front(), 1) - 1);
    if (type.size() < 2)
        return;
    const std::int64_t size = parseInteger(type.substr(2)).value_or(0);
    const bool isWord = size == 1 || size == 2 || size == 4 || size == 8;
    const bool isText = size >= 0 && size <= static_cast<std::int64_t>(limits::smallFileBytes);
    if (type[1] == 'O')
        header.kind = ElementKind::Pickled;
    else if (type[1] == 'f' && isWord && size > 1)
        header.kind = ElementKind::Float;
    else if (type[1] == 'i' && isWord)
        header.kind = ElementKind::Signed;
    else if ((type[1] == 'u' || type[1] == 'b') && isWord)
        header.kind = ElementKind::Unsigned;
    else if ((type[1] == 'S' || type[1] == 'U') && isText)
        header.kind = type[1] == 'S' ? ElementKind::Bytes : ElementKind::Unicode;
    if (header.isNumbers() || header.isText())
        header.elementBytes = static_cast<std::size_t>(size) * (type[1] == 'U' ? 4 : 1);
    header.bigEndian = type[0] == '>' || (type[0] == '=' && std::endian::native == std::endian::big);
}

/// From a tuple such as `(170, 22, 3)`. Python 2 wrote `170L`.
std::optional<std::vector<std::size_t>> parseShape(std::string_view value) {
    constexpr std::size_t mostAxes = 32;
    const std::size_t close = value.find(')');
    if (!value.starts_with('(') || close == std::string_view::npos)
        return std::nullopt;
    std::string inside(value.substr(1, close - 1));
    std::ranges::replace_if(
        inside, [](char c) { return c == ',' || c == 'L'; }, ' ');
    std::vector<std::size_t> shape;
    for (const std::string_view word : splitWords(inside)) {
        const std::optional<std::int64_t> length = parseInteger(word);
        if (!length || *length < 0 || shape.size() == mostAxes)
            return std::nullopt;
        shape.push_back(static_cast<std::size_t>(*length));
    }
    return shape;
}

/// Where the element with this index, counted with the last axis running fastest, is stored.
std::size_t storedIndex(const ArrayHeader& header, std::size_t index) {
    if (!header.fortranOrder)
        return index;
    std::size_t stored = 0;
    for (auto length = header.shape.rbegin(); length != header.shape.rend(); ++length) {
        stored = stored * *length + index % *length;
        index /= *length;
    }
    return stored;
}

double numberAt(const ArrayHeader& header, const char* element) {
    const std::uint64_t bits = unsignedAt(element, header.elementBytes, header.bigEndian);
    if (header.kind == ElementKind::Unsigned)
        return static_cast<double>(bits);
    if (header.kind == ElementKind::Signed) {
        const std::size_t unused = 64 - 8 * header.elementBytes;
        return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
    }
    if (header.elementBytes == 2)
        return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits)));
    return header.elementBytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                    : std::bit_cast<double>(bits);
}

std::string textAt(const ArrayHeader& header, std::string_view element) {
    if (header.kind == ElementKind::Bytes)
        return validUtf8(std::string(element.substr(0, element.find('\0'))));
    std::u32string wide;
    for (std::size_t at = 0; at < element.size(); at += 4) {
        const auto code = static_cast<char32_t>(unsignedAt(&element[at], 4, header.bigEndian));
        if (code == 0)
            break;
        wide += code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? U'\uFFFD' : code;
    }
    return toUtf8(wide); // A path is the standard library's one converter to UTF-8 that is not deprecated.
}

} // namespace

std::size_t ArrayHeader::count() const {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

std::string ArrayHeader::label() const {
    return name.empty() ? "the array" : "the array " + excerpt(name);
}

std::string ArrayHeader::shapeText() const {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

bool isNpy(std::string_view bytes) {
    return bytes.starts_with(npyMagic);
}

ArrayHeader parseNpyHeader(std::string_view start, std::string name, const Location& where) {
    ArrayHeader header{std::move(name)};
    const auto refuse = [&](std::string_view cause) {
        return Error(where, fmt::format("{} {}", header.label(), cause));
    };
    constexpr std::size_t lengthAt = 8; // After the magic, and the version's two bytes.
    if (!isNpy(start) || start.size() < lengthAt + 4)
        throw refuse("has no NumPy header");
    const int version = static_cast<unsigned char>(start[npyMagic.size()]);
    if (version < 1 || version > 3)
        throw refuse(fmt::format("is in version {} of NumPy's format, and only 1 to 3 are known", version));
    const std::size_t textAt = lengthAt + (version == 1 ? 2 : 4);
    header.headerBytes = textAt + unsignedAt(&start[lengthAt], textAt - lengthAt, false);
    if (header.headerBytes > std::min(start.size(), npyHeaderLimit))
        throw refuse("has a header that is cut short, or far too long");

    const std::string_view dictionary = start.substr(textAt, header.headerBytes - textAt);
    const std::string_view type = valueOfKey(dictionary, "descr");
    const std::string_view order = valueOfKey(dictionary, "fortran_order");
    std::optional<std::vector<std::size_t>> shape = parseShape(valueOfKey(dictionary, "shape"));
    if (type.empty() || !shape || !(order.starts_with("True") || order.starts_with("False")))
        throw refuse("has a broken header: " + excerpt(dictionary));
    parseElementType(type, header);
    header.fortranOrder = order.starts_with("True");
    header.shape = std::move(*shape);
    double bytes = static_cast<double>(std::max<std::size_t>(header.elementBytes, 1));
    for (const std::size_t length : header.shape)
        bytes *= static_cast<double>(std::max<std::size_t>(length, 1));
    if (bytes > static_cast<double>(arrayBytesLimit))
        throw refuse(fmt::format("has the shape {}, which is past the limit of 4 GiB", header.shapeText()));
    return header;
}

std::vector<float> decodeFloats(const ArrayHeader& header, std::string_view data) {
    assert(header.isNumbers() && data.size() == header.count() * header.elementBytes);
    std::vector<float> values(header.count());
    const bool native = header.bigEndian == (std::endian::native == std::endian::big);
    if (header.kind == ElementKind::Float && header.elementBytes == sizeof(float) && native && !header.fortranOrder) {
        std::ranges::copy(data, reinterpret_cast<char*>(values.data()));
        return values;
    }
    constexpr std::size_t elementsPerRun = 65536;
    parallelFor(values.size(), elementsPerRun, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const double value = numberAt(header, &data[storedIndex(header, i) * header.elementBytes]);
            values[i] = std::abs(value) > std::numeric_limits<float>::max() ? std::numeric_limits<float>::infinity()
                                                                            : static_cast<float>(value);
        }
    });
    return values;
}

std::vector<std::string> decodeTexts(const ArrayHeader& header, std::string_view data) {
    assert(header.isText() && data.size() == header.count() * header.elementBytes);
    std::vector<std::string> texts(header.count());
    for (std::size_t i = 0; i < texts.size(); ++i)
        texts[i] = textAt(header, data.substr(storedIndex(header, i) * header.elementBytes, header.elementBytes));
    return texts;
}

double decodeFirstNumber(const ArrayHeader& header, std::string_view data) {
    assert(header.isNumbers() && data.size() >= header.elementBytes);
    return numberAt(header, data.data());
}

} // namespace understudy
