#pragma once

#include "core/base/error.h"
#include "lib/options/option.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <span>

// Reads the text of options. Whatever is wrong is a UsageError that says what is allowed.
namespace understudy::options {

double numberIn(std::string_view text, double least, double most);
int integerIn(std::string_view text, int least, int most);
/// "cm", "inches", or a number of metres.
double metresPerUnitOf(std::string_view text);
/// The index of `text` among `names`, in any case.
std::size_t choiceOf(std::string_view text, std::span<const std::string_view> names);
std::vector<std::string> commaList(std::string_view text);

/// The one of `known` that is nearest to `word`, or nothing when none is near.
std::string nearestOf(std::string_view word, const std::vector<std::string>& known);
/// "; did you mean X?" for that one, or else nothing.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

/// `text` with control characters replaced, so that a name from a file cannot steer the terminal.
std::string printable(std::string_view text);

// These keep a reference to `into`.
Setter setPath(std::filesystem::path& into);
Option switchOption(std::string name, std::string help, bool& into, bool value = true);

/// `Enum` has a value for each of `names`, in order; `into` is one, or an optional one.
template <class Enum, class Into>
Option choiceOption(std::string name, std::span<const std::string_view> names, std::string help, Into& into) {
    const auto set = [&into, kept = std::vector(names.begin(), names.end())](std::string_view text) {
        into = static_cast<Enum>(choiceOf(text, kept));
    };
    return {std::move(name), fmt::to_string(fmt::join(names, "|")), std::move(help), set};
}

} // namespace understudy::options
