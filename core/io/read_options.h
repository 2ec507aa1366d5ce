#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace understudy {

/// What the user says about a file that does not say it itself. A reader takes what concerns its format.
struct ReadOptions {
    std::optional<double> fps;      ///< Frames a second.
    std::string layout;             ///< The name of the order of an array's joints.
    std::string encoding;           ///< Of text; empty for Unicode.
    std::filesystem::path skeleton; ///< For motion whose skeleton is in another file.

    bool operator==(const ReadOptions&) const = default;
};

} // namespace understudy
