#pragma once

#include "core/base/text.h"

#include <utility>
#include <vector>

namespace understudy {

/// The `key = value` lines of a file in resources/, trimmed and in order. Comments, which start with #, and lines with
/// no equals sign are left out. The text outlives the result.
inline std::vector<std::pair<std::string_view, std::string_view>> keyValuesOf(std::string_view text) {
    std::vector<std::pair<std::string_view, std::string_view>> pairs;
    LineReader lines(text);
    while (const std::optional<Line> line = lines.next())
        if (const std::size_t split = line->text.find('='); !line->text.starts_with('#') && split != std::string::npos)
            pairs.emplace_back(trimmed(line->text.substr(0, split)), trimmed(line->text.substr(split + 1)));
    return pairs;
}

} // namespace understudy
