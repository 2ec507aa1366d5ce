#pragma once

#include "core/base/diagnostics.h"
#include "core/base/user_settings.h"

#include <QTest>

namespace understudy::test {

/// The message of the Error that `work` throws, or "no error".
template <class Work>
std::string errorOf(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

/// Every note and warning, one to a line.
inline std::string allText(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& entry : diagnostics.all())
        text += entry.text() + '\n';
    return text;
}

/// True when a warning offers this setting as a cure.
inline bool offers(const Diagnostics& diagnostics, UserSetting setting) {
    return std::ranges::any_of(diagnostics.all(), [&](const Diagnostic& entry) {
        return entry.severity == Severity::Warning && std::ranges::count(entry.cures, setting, &Cure::setting) > 0;
    });
}

/// `text` with every `from` changed to `to`.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

} // namespace understudy::test

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string verifiedText = (text);                                                                       \
        QVERIFY2(verifiedText.find(part) != std::string::npos, verifiedText.c_str());                                  \
    } while (false)
