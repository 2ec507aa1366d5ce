#include "core/base/text.h"
#include "core/edit/edit_table.h"
#include "core/edit/warp.h"
#include "core/math/euler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

template <class... Cases>
struct ByType : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
ByType(Cases...) -> ByType<Cases...>;

std::vector<std::string_view> splitAt(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t begin = 0, end = 0; !text.empty() && end != std::string_view::npos; begin = end + 1) {
        end = text.find(separator, begin);
        pieces.push_back(text.substr(begin, end - begin));
    }
    return pieces;
}

std::vector<std::string_view> rowNames(const RowsField& rows) {
    const std::size_t size = rows.size();
    rows.resize(size + 1);
    std::vector<std::string_view> names;
    for (const EditField& field : rows.row(size))
        names.push_back(field.name);
    rows.resize(size);
    return names;
}

std::string allowedText(const EditField& field) {
    return std::visit(
        ByType{[](bool*) -> std::string { return "yes or no"; },
               [&](int*) { return fmt::format("a whole number from {:.0f} to {:.0f}", field.least, field.most); },
               [&](double*) { return fmt::format("a number from {:g} to {:g}", field.least, field.most); },
               [](FrameRange*) -> std::string { return "A:B with 0 <= A < B, where either may be left out"; },
               [&](Vec3*) -> std::string {
                   return field.unit == FieldUnit::Metres ? "X:Y:Z in metres" : "X:Y:Z, not all zero";
               },
               [](Quat*) -> std::string { return "X:Y:Z in degrees"; },
               [](std::vector<std::string>*) -> std::string { return "names joined by +"; },
               [](const ChoiceField& choice) { return fmt::format("one of {}", fmt::join(choice.names, ", ")); },
               [](const RowsField& rows) {
                   return fmt::format("rows of {}, joined by +", fmt::join(rowNames(rows), "/"));
               },
               [](auto*) -> std::string { return "text"; }},
        field.value);
}

[[noreturn]] void refuse(const EditField& field, std::string_view text) {
    throw UsageError(fmt::format("'{}' must be {}, not {}", field.name, allowedText(field), excerpt(text)));
}

void checkField(const EditField& field) {
    constexpr float farthest = 1e6F;
    const auto within = [&](double value) { return value >= field.least && value <= field.most; };
    const bool valid = std::visit(
        ByType{[&](int* value) { return within(*value); }, [&](double* value) { return within(*value); },
               [](FrameRange* range) { return range->begin >= 0 && range->begin < range->end; },
               [&](Vec3* v) { return v->norm() < farthest && (field.unit == FieldUnit::Metres || v->norm() > 0); },
               [](Quat* q) { return q->norm() > 0.5F && q->norm() < 2; },
               [](const ChoiceField& choice) { return choice.get() < choice.names.size(); },
               [](const RowsField& rows) {
                   for (std::size_t row = 0; row < rows.size(); ++row)
                       std::ranges::for_each(rows.row(row), checkField);
                   return true;
               },
               [](auto*) { return true; }},
        field.value);
    if (!valid)
        refuse(field, fieldText(field));
}

std::optional<int> intFrom(std::string_view text) {
    const std::optional<std::int64_t> value = parseInteger(text);
    return value && std::in_range<int>(*value) ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

std::optional<std::size_t> indexIn(const std::vector<std::string>& names, std::string_view text) {
    const auto found = std::ranges::find_if(names, [&](const auto& name) { return equalsIgnoringCase(name, text); });
    return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

std::optional<FrameRange> rangeFrom(std::string_view text) {
    const std::vector<std::string_view> ends = splitAt(text, ':');
    if (ends.size() != 2)
        return std::nullopt;
    const std::optional<int> begin = ends[0].empty() ? 0 : intFrom(ends[0]);
    const std::optional<int> end = ends[1].empty() ? edits::clipEnd : intFrom(ends[1]);
    return begin && end ? std::optional(FrameRange{*begin, *end}) : std::nullopt;
}

std::optional<Vec3> vectorFrom(std::string_view text) {
    const std::vector<std::string_view> parts = splitAt(text, text.find(':') == std::string_view::npos ? ',' : ':');
    Vec3 vector;
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<double> value = parts.size() == 3 ? parseNumber(parts[axis]) : std::nullopt;
        if (!value || std::abs(*value) > 1e30)
            return std::nullopt;
        vector[axis] = static_cast<float>(*value);
    }
    return vector;
}

/// The field that an item such as "blend=0.5", or a switch's bare name, sets.
const EditField* fieldSetBy(const std::vector<EditField>& fields, std::string_view item) {
    const std::size_t equals = item.find('=');
    const auto found = std::ranges::find(fields, trimmed(item.substr(0, equals)), &EditField::name);
    if (found == fields.end() || (equals == std::string_view::npos && !std::holds_alternative<bool*>(found->value)))
        return nullptr;
    return &*found;
}

[[noreturn]] void refuseOption(const std::vector<EditField>& fields, std::string_view item) {
    std::vector<std::string_view> names;
    std::ranges::transform(fields, std::back_inserter(names), &EditField::name);
    throw UsageError(
        fields.empty() ? fmt::format("it takes no options, but got {}", excerpt(item))
                       : fmt::format("{} is no option; use name=value with {}", excerpt(item), fmt::join(names, ", ")));
}

void setRowsText(const EditField& field, const RowsField& rows, std::string_view text) {
    const std::vector<std::string_view> lines = splitAt(text, '+');
    rows.resize(0);
    rows.resize(lines.size());
    for (std::size_t row = 0; row < lines.size(); ++row) {
        const std::vector<std::string_view> cells = splitAt(lines[row], '/');
        const std::vector<EditField> fields = rows.row(row);
        if (cells.size() < 2 || cells.size() > fields.size())
            refuse(field, lines[row]);
        for (std::size_t cell = 0; cell < cells.size(); ++cell) {
            const std::size_t equals = cells[cell].find('=');
            const bool isText = std::holds_alternative<std::string*>(fields[cell].value);
            if (const EditField* named = isText ? nullptr : fieldSetBy(fields, cells[cell]))
                setFieldText(*named, equals == std::string_view::npos ? "yes" : cells[cell].substr(equals + 1));
            else if (!isText && equals != std::string_view::npos)
                refuseOption(fields, cells[cell]);
            else
                setFieldText(fields[cell], cells[cell]);
        }
    }
}

std::string rowsText(const RowsField& rows) {
    std::vector<std::string> lines;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        std::vector<std::string> cells;
        std::ranges::transform(rows.row(row), std::back_inserter(cells), fieldText);
        lines.push_back(fmt::format("{}", fmt::join(cells, "/")));
    }
    return fmt::format("{}", fmt::join(lines, "+"));
}

} // namespace

void setFieldsText(const std::vector<EditField>& fields, bool firstIsBare, std::string_view text) {
    std::vector<std::pair<const EditField*, std::string>> values;
    for (const std::string_view item : splitAt(text, ',')) {
        const std::size_t equals = item.find('=');
        if (const EditField* field = fieldSetBy(fields, item))
            values.emplace_back(field, equals == std::string_view::npos ? "yes" : item.substr(equals + 1));
        else if (values.empty() && firstIsBare)
            values.emplace_back(fields.data(), item);
        else if (values.empty() || equals != std::string_view::npos)
            refuseOption(fields, item);
        else // The comma is part of a value, such as a file's name.
            values.back().second += fmt::format(",{}", item);
    }
    // A route's points, or a join's clip, stand in the place of its file.
    const auto isFirst = [&](const auto& value) {
        return value.first == fields.data() || value.first->name == "points" || value.first->name == "clip";
    };
    if (firstIsBare && std::ranges::none_of(values, isFirst))
        refuse(fields.front(), "");
    for (const auto& [field, value] : values)
        setFieldText(*field, value);
}

void checkEdit(const Edit& edit) {
    Edit copy = edit;
    std::ranges::for_each(fieldsOf(copy), checkField);
}

std::string fieldText(const EditField& field) {
    const auto vectorText = [](const Vec3& v) {
        return fmt::format("{:g}:{:g}:{:g}", v.x() + 0.0F, v.y() + 0.0F, v.z() + 0.0F);
    };
    return std::visit(ByType{[](bool* value) -> std::string { return *value ? "yes" : "no"; },
                             [](std::vector<std::string>* names) { return fmt::format("{}", fmt::join(*names, "+")); },
                             [](std::filesystem::path* file) { return toUtf8(*file); },
                             [](FrameRange* range) {
                                 return fmt::format("{}:{}", range->begin,
                                                    range->end == edits::clipEnd ? "" : std::to_string(range->end));
                             },
                             [&](Vec3* v) { return vectorText(*v); },
                             [&](Quat* q) { return vectorText(toEuler(*q, RotationOrder::XYZ) * degrees(1)); },
                             [](const ChoiceField& choice) {
                                 return choice.get() < choice.names.size() ? choice.names[choice.get()] : "?";
                             },
                             [](const RowsField& rows) { return rowsText(rows); },
                             [](auto* value) { return fmt::format("{}", *value); }},
                      field.value);
}

void setFieldText(const EditField& field, std::string_view text) {
    const auto need = [&](auto parsed) {
        if (!parsed)
            refuse(field, text);
        return *parsed;
    };
    std::visit(ByType{[&](bool* value) {
                          *value = need(indexIn({"no", "yes", "false", "true", "0", "1", "off", "on"}, text)) % 2 == 1;
                      },
                      [&](int* value) { *value = need(intFrom(text)); },
                      [&](double* value) { *value = need(parseNumber(text)); },
                      [&](std::string* value) { *value = text; },
                      [&](std::vector<std::string>* names) {
                          names->clear();
                          for (const std::string_view name : splitAt(text, '+'))
                              names->emplace_back(trimmed(name));
                      },
                      [&](std::filesystem::path* file) { *file = pathFromUtf8(text); },
                      [&](FrameRange* range) { *range = need(rangeFrom(text)); },
                      [&](Vec3* v) { *v = need(vectorFrom(text)); },
                      [&](Quat* q) { *q = fromEuler(need(vectorFrom(text)) * radians(1), RotationOrder::XYZ); },
                      [&](const ChoiceField& choice) { choice.set(need(indexIn(choice.names, text))); },
                      [&](const RowsField& rows) { setRowsText(field, rows, text); }},
               field.value);
    checkField(field);
}

Edit parseEdit(const EditKind& kind, std::string_view text) {
    Edit edit = kind.defaults;
    setFieldsText(fieldsOf(edit), !kind.valueName.empty(), text);
    if (const auto* warp = std::get_if<edits::Warp>(&edit))
        edits::checkWarp(*warp);
    return edit;
}

std::string flagHelp(const EditKind& kind) {
    Edit edit = kind.defaults;
    const std::vector<EditField> fields = fieldsOf(edit);
    std::vector<std::string> options;
    for (const EditField& field : std::span(fields).subspan(kind.valueName.empty() ? 0 : 1)) {
        std::string value = fieldText(field);
        if (const auto* choice = std::get_if<ChoiceField>(&field.value))
            value = fmt::format("{}", fmt::join(choice->names, "|"));
        else if (const auto* rows = std::get_if<RowsField>(&field.value))
            value = fmt::format("{}+...", fmt::join(rowNames(*rows), "/"));
        else if (value.empty())
            value = field.unit == FieldUnit::Joint ? "A+B" : "TEXT";
        options.push_back(fmt::format("{}={}", field.name, value));
    }
    const std::string_view range = kind.valueName == "A:B" ? " It runs from A up to but not including B." : "";
    return fmt::format("{}{}{}{}", kind.help, range, options.empty() ? "" : " Options: ", fmt::join(options, ", "));
}

std::string editSummary(const Edit& edit) {
    Edit copy = edit;
    const EditKind& kind = kindOf(edit);
    if (kind.valueName.empty())
        return std::string(kind.label);
    const auto* join = std::get_if<edits::Join>(&edit);
    const EditField first = fieldsOf(copy)[join != nullptr && !join->clip.empty() ? 1 : 0];
    const auto* file = std::get_if<std::filesystem::path*>(&first.value);
    const std::string value = file ? toUtf8((*file)->filename()) : fieldText(first);
    if (value.empty() || value == kind.label)
        return std::string(kind.label);
    return fmt::format("{}: {}{}", kind.label, value, first.unit == FieldUnit::Hertz ? " Hz" : "");
}

} // namespace understudy
