#include "lib/options/values.h"

#include "core/base/text.h"

#include <fmt/ranges.h>
#include <numeric>

namespace understudy::options {
namespace {

struct LengthUnit {
    std::string_view spellings;
    double metres = 1;
};

constexpr std::array<LengthUnit, 6> lengthUnits{{{"m metre metres meter meters", 1},
                                                 {"dm decimetres decimeters", 0.1},
                                                 {"cm centimetres centimeters", 0.01},
                                                 {"mm millimetres millimeters", 0.001},
                                                 {"in inch inches", 0.0254},
                                                 {"ft foot feet", 0.3048}}};

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

double numberIn(std::string_view text, double least, double most) {
    const std::optional<double> value = parseNumber(text);
    if (!value || *value < least || *value > most)
        throw UsageError(fmt::format("expected a number from {:g} to {:g}, not {}", least, most, excerpt(text)));
    return *value;
}

int integerIn(std::string_view text, int least, int most) {
    const std::optional<std::int64_t> value = parseInteger(text);
    if (!value || *value < least || *value > most)
        throw UsageError(fmt::format("expected a whole number from {} to {}, not {}", least, most, excerpt(text)));
    return static_cast<int>(*value);
}

double metresPerUnitOf(std::string_view text) {
    for (const LengthUnit& unit : lengthUnits)
        if (std::ranges::count(splitWords(unit.spellings), lowerCase(text)) > 0)
            return unit.metres;
    if (!parseNumber(text))
        throw UsageError(
            fmt::format("expected m, dm, cm, mm, in, ft or the metres in one unit, not {}", excerpt(text)));
    return numberIn(text, 1e-6, 1e6);
}

std::size_t choiceOf(std::string_view text, std::span<const std::string_view> names) {
    const auto found =
        std::ranges::find_if(names, [&](std::string_view name) { return equalsIgnoringCase(name, text); });
    if (found == names.end())
        throw UsageError(fmt::format("expected one of {}, not {}", fmt::join(names, ", "), excerpt(text)));
    return found - names.begin();
}

std::vector<std::string> commaList(std::string_view text) {
    std::vector<std::string> items;
    for (std::size_t begin = 0; begin <= text.size();) {
        const std::size_t end = std::min(text.find(',', begin), text.size());
        if (const std::string_view item = trimmed(text.substr(begin, end - begin)); !item.empty())
            items.emplace_back(item);
        begin = end + 1;
    }
    return items;
}

std::string nearestOf(std::string_view word, const std::vector<std::string>& known) {
    const auto distance = [&](const std::string& name) -> std::size_t {
        const bool isItsEnd = word.starts_with("--") && name.ends_with(word.substr(1)); // --map for --source-map.
        return isItsEnd ? 1 : editDistance(word, name);
    };
    const auto nearest = std::ranges::min_element(known, {}, distance);
    return nearest != known.end() && distance(*nearest) <= 2 ? *nearest : "";
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
    const std::string nearest = nearestOf(word, known);
    return nearest.empty() ? "" : fmt::format("; did you mean {}?", nearest);
}

std::string printable(std::string_view text) {
    std::string shown(text);
    std::ranges::replace_if(
        shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
    return shown;
}

void inNameOf(const Option& option, const std::function<void()>& work) {
    try {
        work();
    } catch (const UsageError& error) {
        throw OptionError(option.name, error.cause());
    }
}

Setter setPath(std::filesystem::path& into) {
    return [&into](std::string_view text) {
        if (text == "-")
            throw UsageError("expected a file's name; \"-\" does not stand for standard input or output here");
        into = pathFromUtf8(text);
    };
}

Option switchOption(std::string name, std::string help, bool& into, bool value) {
    return {std::move(name), "", std::move(help), [&into, value](std::string_view) { into = value; }};
}

} // namespace understudy::options
