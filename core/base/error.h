#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace understudy {

/// Paths are UTF-8 wherever they are text, on every platform.
std::string toUtf8(const std::filesystem::path& path);
std::filesystem::path pathFromUtf8(std::string_view text);

/// Where in the user's input something was found.
struct Location {
    std::filesystem::path file; ///< Empty when no file is involved.
    std::size_t line = 0;       ///< From 1; 0 when no line is involved.
};

/// "walk.bvh:12: message", leaving out what the location lacks.
std::string locatedMessage(const Location& where, std::string_view message);

enum class UserSetting : std::uint8_t; // In user_settings.h.

/// What the user can do about a message: "<action> with <setting>".
struct Cure {
    std::string action; ///< Such as "give another".
    UserSetting setting{};
    std::string value; ///< Empty for a switch, and when the user must choose.
};
using Cures = std::vector<Cure>;

/// Gives a cure's setting and value in the words of one program. Where there is none, cures are left out.
using SettingNames = std::string (*)(const Cure&);

/// "; action with setting", or ", or action with setting" after the first.
std::string cureText(bool first, std::string_view action, std::string_view setting);
/// "cause; give another with ...".
std::string withCures(std::string cause, const Cures& cures, SettingNames names);

/// Bad input, or an operation that cannot go on. what() has the place and the cause.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message) : Error(Location{}, message) {}
    Error(Location where, const std::string& message, Cures cures = {})
        : std::runtime_error(locatedMessage(where, message)), where_(std::move(where)), cause_(message),
          cures_(std::move(cures)) {}

    const Location& where() const { return where_; }
    /// The message without its location.
    const std::string& cause() const { return cause_; }
    const Cures& cures() const { return cures_; }

private:
    Location where_;
    std::string cause_;
    Cures cures_;
};

/// what(), and the cures if it is an Error.
std::string textOf(const std::exception& error, SettingNames names);

/// An option or a value that is wrong whatever the files hold.
class UsageError : public Error {
public:
    using Error::Error;
};

} // namespace understudy
