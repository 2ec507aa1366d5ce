#pragma once

#include "core/anim/skeleton.h"
#include "core/base/text.h"

// Acclaim's skeleton file, as the CMU database has it.
namespace understudy {

/// What one of a bone's numbers in an AMC moves.
enum class Freedom : std::uint8_t { TX, TY, TZ, RX, RY, RZ, Length };

struct AsfBone {
    std::vector<Freedom> freedoms; ///< In the order of its numbers. The first rotation is the first to be applied.
    Quat axes = Quat::Identity();  ///< From the axes that those numbers are in, to the world's at rest.
    Vec3 direction = Vec3::Zero(); ///< In the world at rest.
};

struct AsfSkeleton {
    /// A joint at the start of each bone, with the bone's name and the world's axes. The first is "root".
    Skeleton skeleton;
    std::vector<AsfBone> bones; ///< One for each joint.
    double metresPerUnit = 0;   ///< By the rule that lengths are inches times the file's `length` unit.
    bool degrees = true;
};

/// Throws Error, with the line, for text that is no whole skeleton.
AsfSkeleton parseAsf(std::string_view text, const std::filesystem::path& file);

/// Takes the next word of an ASF's or AMC's line. Commas and brackets are white space, and `#` starts a comment.
std::string_view takeAcclaimWord(std::string_view& line);

/// Throws Error unless it is a finite number within the limits.
float acclaimNumber(std::string_view word, const std::filesystem::path& file, std::size_t line);

} // namespace understudy
