#pragma once

#include "core/base/error.h"
#include "core/base/limits.h"

#include <optional>
#include <vector>

namespace understudy {

/// A whole file, as it is. Throws Error for one that is missing, unreadable, empty, a folder or above `maxBytes`.
std::string readBytes(const std::filesystem::path& file, std::uint64_t maxBytes = limits::wholeFileBytes);

class Diagnostics;

/// How to read text that is not Unicode.
struct Decoding {
    std::string encoding;               ///< By any name that ICU knows; empty to have ICU detect it.
    Diagnostics* diagnostics = nullptr; ///< Is warned of an encoding that was detected.
};

/// UTF-8 without a byte order mark, from any encoding. Line ends stay as they are. Throws Error, naming `file`, for
/// bytes that are no text or are only white space.
std::string decodeText(std::string bytes, const std::filesystem::path& file, const Decoding& decoding = {});

/// decodeText of readBytes.
std::string readText(const std::filesystem::path& file, std::uint64_t maxBytes = limits::smallFileBytes,
                     const Decoding& decoding = {});

/// True for text that decodeText has no need to convert.
bool isUtf8Text(std::string_view bytes);

/// Throws UsageError unless there is such an encoding.
void checkEncodingName(const std::string& encoding);

/// For a lone name, which is too short to show its encoding: itself when it is UTF-8, or else read in `encoding`.
std::string validUtf8(std::string text, const std::string& encoding = "windows-1252");

struct Line {
    std::string_view text;  ///< Without its line end.
    std::size_t number = 0; ///< From 1.
};

/// Walks lines that end in LF, CR LF or CR, in any mix. The text outlives it.
class LineReader {
public:
    explicit LineReader(std::string_view text) : rest_(text) {}

    std::optional<Line> next();
    /// What follows the last line returned.
    std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
    const char* nextFeed_ = nullptr; ///< Remembered, so that text without any LF is searched once.
    std::size_t number_ = 0;
};

/// The length of the line end that `text` starts with, or 0. CR CR LF, left by a doubled conversion, is one.
std::size_t lineEndLength(std::string_view text);

constexpr bool isSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// Without white space, no-break spaces included, at either end.
std::string_view trimmed(std::string_view text);
/// Removes the first run of characters that are not white space from `text`, and returns it. Empty at the end.
std::string_view takeWord(std::string_view& text);
std::vector<std::string_view> splitWords(std::string_view text);

/// Only ASCII letters change or match across case, whatever the locale.
std::string lowerCase(std::string_view text);
bool equalsIgnoringCase(std::string_view a, std::string_view b);
bool startsWithIgnoringCase(std::string_view text, std::string_view start);

/// A piece of the user's text for a message: in quotes, cut short, with control characters replaced.
std::string excerpt(std::string_view text);

/// The whole of `text`, white space aside, as a finite number in any locale: "+1", ".5", "1e-3".
std::optional<double> parseNumber(std::string_view text);
/// The same, with a comma also taken as the decimal mark.
std::optional<double> parseSpreadsheetNumber(std::string_view text);
std::optional<std::int64_t> parseInteger(std::string_view text);

} // namespace understudy
