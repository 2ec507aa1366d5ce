#pragma once

#include "core/base/diagnostics.h"
#include "core/import/fit/point_take.h"

namespace understudy {

/// What a table says of when one frame was taken. A value that it lacks is NaN.
struct RowClock {
    double frame = std::numeric_limits<double>::quiet_NaN();
    double time = std::numeric_limits<double>::quiet_NaN();
    std::size_t line = 0;
};

/// Spaces the take's frames evenly, by their numbers or else their times, so that frames which the table skips become
/// missing points. Sets the frame time from the times, unless it is set. Throws Error for rows that are out of order.
void followClock(PointTake& take, std::vector<RowClock> rows, std::optional<double> secondsPerTimeUnit,
                 const std::filesystem::path& file, Diagnostics& diagnostics);

} // namespace understudy
