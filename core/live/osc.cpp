#include "core/live/osc.h"

#include "core/base/bytes.h"

#include <bit>
#include <optional>
#include <utility>
#include <vector>

namespace understudy {
namespace {

constexpr std::size_t wordBytes = 4;
/// Its time tag, 1, means "at once".
constexpr std::string_view bundleHeader("#bundle\0\0\0\0\0\0\0\0\1", 16);

/// With its terminating zero, and up to a whole word.
std::size_t paddedSize(std::string_view text) {
    return (text.size() / wordBytes + 1) * wordBytes;
}

std::optional<std::string_view> takeBytes(std::string_view& bytes, std::size_t count) {
    if (count > bytes.size())
        return std::nullopt;
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

std::optional<std::string_view> takeText(std::string_view& bytes) {
    const std::string_view text = bytes.substr(0, bytes.find('\0'));
    return takeBytes(bytes, paddedSize(text)) ? std::optional(text) : std::nullopt;
}

template <class Number>
std::optional<Number> takeNumber(std::string_view& bytes) {
    using Bits = std::conditional_t<sizeof(Number) == wordBytes, std::uint32_t, std::uint64_t>;
    const std::optional<std::string_view> own = takeBytes(bytes, sizeof(Number));
    if (!own)
        return std::nullopt;
    return std::bit_cast<Number>(static_cast<Bits>(unsignedFrom(*own, true)));
}

template <class Number>
std::optional<OscArgument> takeAsFloat(std::string_view& bytes) {
    const std::optional<Number> number = takeNumber<Number>(bytes);
    return number ? std::optional<OscArgument>(static_cast<float>(*number)) : std::nullopt;
}

std::optional<OscArgument> takeArgument(char type, std::string_view& bytes) {
    switch (type) {
    case 's':
    case 'S':
        return takeText(bytes);
    case 'f':
        return takeAsFloat<float>(bytes);
    case 'd':
        return takeAsFloat<double>(bytes);
    case 'i':
        return takeAsFloat<std::int32_t>(bytes);
    case 'h':
        return takeAsFloat<std::int64_t>(bytes);
    default:
        return std::nullopt;
    }
}

struct OscReading {
    const std::function<void(const OscMessage&)>& visit;
    std::vector<OscArgument> arguments;

    bool readMessage(std::string_view bytes) {
        const std::optional<std::string_view> address = takeText(bytes);
        if (!address || !address->starts_with('/'))
            return false;
        arguments.clear();
        if (const std::string_view types = takeText(bytes).value_or(""); types.starts_with(','))
            for (const char type : types.substr(1)) {
                const std::optional<OscArgument> argument = takeArgument(type, bytes);
                if (!argument)
                    break;
                arguments.push_back(*argument);
            }
        visit({*address, arguments});
        return true;
    }

    bool readElement(std::string_view bytes, int depth) {
        constexpr int deepest = 8;
        constexpr std::size_t nameBytes = 8;
        if (!bytes.starts_with(bundleHeader.substr(0, nameBytes)))
            return readMessage(bytes);
        if (depth > deepest || !takeBytes(bytes, bundleHeader.size()))
            return false;
        bool sound = true;
        while (!bytes.empty()) {
            const std::optional<std::uint32_t> size = takeNumber<std::uint32_t>(bytes);
            const std::optional<std::string_view> element = size ? takeBytes(bytes, *size) : std::nullopt;
            if (!element)
                return false;
            sound &= readElement(*element, depth + 1);
        }
        return sound;
    }
};

void appendOsc(std::string& bytes, std::string_view text) {
    bytes.append(text).append(paddedSize(text) - text.size(), '\0');
}

template <class Number>
requires std::is_arithmetic_v<Number>
void appendOsc(std::string& bytes, Number number) {
    for (const unsigned shift : {24U, 16U, 8U, 0U})
        bytes.push_back(static_cast<char>(std::bit_cast<std::uint32_t>(number) >> shift));
}

} // namespace

bool readOsc(std::string_view datagram, const std::function<void(const OscMessage&)>& visit) {
    return OscReading{visit, {}}.readElement(datagram, 0);
}

OscBundle::OscBundle() : bytes_(bundleHeader) {}

void OscBundle::add(std::string_view address, std::initializer_list<OscArgument> arguments) {
    constexpr std::string_view typeOfIndex = "sfi";
    std::string types = ",";
    for (const OscArgument& argument : arguments)
        types += typeOfIndex[argument.index()];
    std::string message;
    appendOsc(message, address);
    appendOsc(message, types);
    for (const OscArgument& argument : arguments)
        std::visit([&](auto value) { appendOsc(message, value); }, argument);
    appendOsc(bytes_, static_cast<std::uint32_t>(message.size()));
    bytes_ += message;
}

} // namespace understudy
