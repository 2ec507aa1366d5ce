#pragma once

#include <QString>
#include <cmath>
#include <filesystem>
#include <string_view>

namespace understudy::ui {

inline QString toQt(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

/// A file's name need not be UTF-8. As in Python, its bytes above ASCII then become lone surrogates from this one on,
/// which no real text holds, so that toPath can give the same name back.
inline constexpr char16_t firstEscapedByte = 0xDC00;

inline QString pathText(const std::filesystem::path& path) {
    const std::u8string bytes = path.u8string();
    if (const QByteArrayView view(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)); view.isValidUtf8())
        return QString::fromUtf8(view);
    QString text;
    for (const char8_t byte : bytes)
        text += QChar(byte < 0x80 ? byte : firstEscapedByte + byte);
    return text;
}

inline std::filesystem::path toPath(const QString& text) {
    QByteArray bytes;
    qsizetype done = 0;
    for (qsizetype i = 0; i < text.size(); ++i)
        if (text[i].isLowSurrogate() && (i == 0 || !text[i - 1].isHighSurrogate())) {
            bytes += text.sliced(done, i - done).toUtf8() + static_cast<char>(text[i].unicode() - firstEscapedByte);
            done = i + 1;
        }
    bytes += text.sliced(done).toUtf8();
    return std::u8string(bytes.begin(), bytes.end());
}

/// "leftUpperArm" and "left-upper-arm" become "Left upper arm".
inline QString spokenName(std::string_view identifier) {
    QString words;
    for (const QChar letter : toQt(identifier)) {
        if (letter.isUpper() && !words.isEmpty())
            words += ' ';
        words += letter == '-' || letter == '_' ? QChar(' ') : words.isEmpty() ? letter.toUpper() : letter.toLower();
    }
    return words;
}

/// With one decimal, and never "-0.0".
inline QString tenthsText(double value) {
    return QString::number(std::round(value * 10) / 10 + 0.0, 'f', 1);
}

/// For a tooltip, which would otherwise take a name such as "<b>" for markup.
inline QString plainTip(const QString& text) {
    return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

} // namespace understudy::ui
