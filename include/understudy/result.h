#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#if defined(_WIN32) && defined(UNDERSTUDY_BUILDING)
#define UNDERSTUDY_API __declspec(dllexport)
#elif defined(__GNUC__)
#define UNDERSTUDY_API __attribute__((visibility("default")))
#else
#define UNDERSTUDY_API
#endif

// The library throws nothing and prints nothing. Each call gives a value or an error, with all that it has to say.
namespace understudy::api {

/// What can be done about a message: "<action> with <setting> <value>".
struct Cure {
    std::string action;  ///< Such as "give another".
    std::string setting; ///< Such as "source-fps": see settings.h.
    std::string value;   ///< Empty for a switch, and when the user must choose.
};

struct Message {
    enum class Kind : std::uint8_t {
        Note,       ///< An automatic guess, which a setting can overrule.
        Warning,    ///< Something was repaired or left out, or looks wrong.
        BadInput,   ///< A file cannot be read, used or written.
        BadSetting, ///< A setting is wrong, whatever the files hold.
        Cancelled
    };

    Kind kind = Kind::Note;
    std::filesystem::path file; ///< Empty when no file is involved.
    std::size_t line = 0;       ///< From 1; 0 when no line is involved.
    std::string cause;          ///< UTF-8, as all text here is.
    std::vector<Cure> cures;    ///< Any one of them may help.
    std::string setting;        ///< The one at fault, as it was given. Empty when no one setting is.

    /// "walk.bvh:12: cause; give another with --source-fps", as the command line prints it.
    UNDERSTUDY_API std::string text() const;
};

template <class Value>
struct Result {
    std::optional<Value> value; ///< Empty after an error.
    std::optional<Message> error;
    std::vector<Message> messages; ///< Notes and warnings, also those from before an error.

    explicit operator bool() const { return value.has_value(); }
    const Value& operator*() const { return value.value(); }
    const Value* operator->() const { return &value.value(); }
};

/// Gets the fraction done, from 0 to 1, and returns false to cancel. Several threads may call it at once.
using Progress = std::function<bool(float)>;

} // namespace understudy::api
