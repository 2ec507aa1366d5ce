#include "core/base/diagnostics.h"
#include "core/base/text.h"
#include "core/base/user_settings.h"

#include <algorithm>
#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

namespace understudy {
namespace {

using namespace std::string_view_literals;

bool failed(UErrorCode status) {
    return U_FAILURE(status) != 0;
}

bool isWellFormedUtf8(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
    return status != U_INVALID_CHAR_FOUND;
}

/// UTF-16 and UTF-32 have a zero byte in each ASCII character.
bool startsWithZeroBytes(std::string_view bytes) {
    return bytes.substr(0, 8).find('\0') != std::string_view::npos;
}

/// What ICU's detector is shown. It weighs all of a text, and ours are English keywords and numbers around a few
/// names, so the names are repeated until they are most of it.
std::string detectorSample(std::string_view bytes) {
    constexpr std::size_t startBytes = 1000;
    constexpr std::size_t nameBytes = 2000;
    std::string names;
    for (std::string_view rest = bytes; !rest.empty() && names.size() < nameBytes && !startsWithZeroBytes(bytes);)
        if (const std::string_view word = takeWord(rest); !isWellFormedUtf8(word))
            names.append(" ").append(word.substr(0, nameBytes));
    std::string sample(bytes.substr(0, startBytes));
    while (!names.empty() && sample.size() < startBytes + nameBytes)
        sample += names;
    return sample;
}

std::string detectedEncoding(std::string_view bytes, const std::filesystem::path& file) {
    const std::string sample = detectorSample(bytes);
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), sample.data(), static_cast<std::int32_t>(sample.size()), &status);
    const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
    // The detector also has names for EBCDIC with a direction, such as IBM420_ltr, which no converter has.
    if (match == nullptr || failed(status) || ucnv_countAliases(ucsdet_getName(match, &status), &status) == 0)
        throw Error({file}, "this is a binary file, or text in an unknown encoding",
                    {{"name the encoding", UserSetting::Encoding}});
    // It also answers UTF-16 for numbers with hardly a word, in which it knows no language.
    const std::string name = ucsdet_getName(match, &status);
    const bool marked = ucsdet_getConfidence(match, &status) == 100;
    return name.starts_with("UTF-16") && !marked && sample.find('\0') == std::string::npos ? "ISO-8859-1" : name;
}

icu::LocalUConverterPointer converterFor(const std::string& encoding) {
    UErrorCode status = U_ZERO_ERROR;
    icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
    if (failed(status))
        throw UsageError(fmt::format("there is no encoding called {}; examples are shift_jis, gbk, big5, euc-kr, "
                                     "windows-1251 and windows-1252",
                                     excerpt(encoding)));
    return converter;
}

/// Bytes that the encoding has no character for become replacement characters.
std::string convertedToUtf8(std::string_view bytes, const std::string& encoding) {
    UErrorCode status = U_ZERO_ERROR;
    std::string text;
    return icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), converterFor(encoding).getAlias(),
                              status)
        .toUTF8String(text);
}

std::string convertedAndReported(std::string_view bytes, const std::filesystem::path& file, const Decoding& decoding) {
    const bool named = !decoding.encoding.empty() && !startsWithZeroBytes(bytes);
    const std::string encoding = named ? decoding.encoding : detectedEncoding(bytes, file);
    std::string text = convertedToUtf8(bytes, encoding);
    if (named && text.find("\uFFFD") != std::string::npos)
        throw Error({file}, fmt::format("the text is not in {}", encoding),
                    {{"give its real encoding", UserSetting::Encoding}});
    if (!named && !encoding.starts_with("UTF") && decoding.diagnostics != nullptr)
        decoding.diagnostics->warn({file}, fmt::format("the text is not Unicode, and was read as {}", encoding),
                                   {{"if names look wrong, give the right encoding", UserSetting::Encoding}});
    return text;
}

} // namespace

bool isUtf8Text(std::string_view bytes) {
    return !startsWithZeroBytes(bytes) && isWellFormedUtf8(bytes);
}

void checkEncodingName(const std::string& encoding) {
    converterFor(encoding);
}

std::string validUtf8(std::string text, const std::string& encoding) {
    return isWellFormedUtf8(text) ? std::move(text) : convertedToUtf8(text, encoding);
}

std::string decodeText(std::string bytes, const std::filesystem::path& file, const Decoding& decoding) {
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\x1F\x8B"))
        throw Error({file}, "this is an archive or a workbook, not text; unpack it, or save it as CSV");
    if (!isUtf8Text(bytes))
        bytes = convertedAndReported(bytes, file, decoding);
    for (constexpr std::string_view mark = "\uFEFF"; bytes.starts_with(mark);)
        bytes.erase(0, mark.size());
    // Old tools end a file with Ctrl-Z, which Shift JIS reads as U+001C, or pad it with zeros.
    if (const std::size_t last = bytes.find_last_not_of("\0\x1A\x1C"sv); last != std::string::npos)
        bytes.resize(last + 1);
    if (std::ranges::any_of(bytes, [](unsigned char c) { return c < '\t'; }))
        throw Error({file}, "this is a binary file, where text was expected");
    if (trimmed(bytes).empty())
        throw Error({file}, "the file is empty");
    return bytes;
}

} // namespace understudy
