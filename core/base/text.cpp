#include "core/base/text.h"

#include "core/base/input_file.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fast_float/fast_float.h>

namespace understudy {
namespace {

constexpr std::string_view noBreakSpace = "\xC2\xA0";

char lowerAscii(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::string_view withoutPlus(std::string_view number) {
    return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

} // namespace

std::string readBytes(const std::filesystem::path& file, std::uint64_t maxBytes) {
    const InputFile input(file, maxBytes);
    std::string bytes(input.size(), '\0');
    input.read(0, bytes);
    return bytes;
}

std::string readText(const std::filesystem::path& file, std::uint64_t maxBytes, const Decoding& decoding) {
    return decodeText(readBytes(file, maxBytes), file, decoding);
}

std::size_t lineEndLength(std::string_view text) {
    if (text.starts_with('\n'))
        return 1;
    if (!text.starts_with('\r'))
        return 0;
    if (text.starts_with("\r\r\n"))
        return 3;
    return text.starts_with("\r\n") ? 2 : 1;
}

std::optional<Line> LineReader::next() {
    if (rest_.empty())
        return std::nullopt;
    if (rest_.data() > nextFeed_ || number_ == 0)
        nextFeed_ = rest_.data() + std::min(rest_.find('\n'), rest_.size());
    std::string_view text(rest_.data(), nextFeed_);
    text = text.substr(0, text.find('\r'));
    rest_.remove_prefix(text.size());
    rest_.remove_prefix(lineEndLength(rest_));
    return Line{text, ++number_};
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && (isSpace(text.front()) || text.starts_with(noBreakSpace)))
        text.remove_prefix(isSpace(text.front()) ? 1 : noBreakSpace.size());
    while (!text.empty() && (isSpace(text.back()) || text.ends_with(noBreakSpace)))
        text.remove_suffix(isSpace(text.back()) ? 1 : noBreakSpace.size());
    return text;
}

std::string_view takeWord(std::string_view& text) {
    const auto begin = std::ranges::find_if_not(text, isSpace);
    const auto end = std::find_if(begin, text.end(), isSpace);
    text = {end, text.end()};
    return {begin, end};
}

std::vector<std::string_view> splitWords(std::string_view text) {
    std::vector<std::string_view> words;
    for (std::string_view word = takeWord(text); !word.empty(); word = takeWord(text))
        words.push_back(word);
    return words;
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), lowerAscii);
    return lower;
}

bool equalsIgnoringCase(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lowerAscii, lowerAscii);
}

bool startsWithIgnoringCase(std::string_view text, std::string_view start) {
    return equalsIgnoringCase(text.substr(0, start.size()), start);
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 60;
    std::size_t length = std::min(text.size(), longest);
    while (length > 0 && length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U)
        --length;
    std::string piece(text.substr(0, length));
    std::ranges::replace_if(
        piece, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    return "'" + validUtf8(std::move(piece)) + (length < text.size() ? "...'" : "'");
}

std::optional<double> parseNumber(std::string_view text) {
    text = withoutPlus(trimmed(text));
    double value = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

std::optional<double> parseSpreadsheetNumber(std::string_view text) {
    constexpr std::string_view typographicMinus = "\xE2\x88\x92";
    std::string withPoint(trimmed(text));
    if (withPoint.starts_with(typographicMinus))
        withPoint.replace(0, typographicMinus.size(), 1, '-');
    std::ranges::replace(withPoint, ',', '.');
    return parseNumber(withPoint);
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
    text = withoutPlus(trimmed(text));
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

} // namespace understudy
