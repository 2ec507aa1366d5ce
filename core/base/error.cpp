#include "core/base/error.h"

#include <fmt/format.h>

namespace understudy {

std::string toUtf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path pathFromUtf8(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

std::string locatedMessage(const Location& where, std::string_view message) {
    if (where.file.empty())
        return where.line == 0 ? std::string(message) : fmt::format("line {}: {}", where.line, message);
    if (where.line == 0)
        return fmt::format("{}: {}", toUtf8(where.file), message);
    return fmt::format("{}:{}: {}", toUtf8(where.file), where.line, message);
}

std::string cureText(bool first, std::string_view action, std::string_view setting) {
    return fmt::format("{} {} with {}", first ? ";" : ", or", action, setting);
}

std::string withCures(std::string cause, const Cures& cures, SettingNames names) {
    for (std::size_t i = 0; names != nullptr && i < cures.size(); ++i)
        cause += cureText(i == 0, cures[i].action, names(cures[i]));
    return cause;
}

std::string textOf(const std::exception& error, SettingNames names) {
    const auto* ours = dynamic_cast<const Error*>(&error);
    return ours == nullptr ? error.what() : withCures(error.what(), ours->cures(), names);
}

} // namespace understudy
