#pragma once

#include "core/io/fbx/objects.h"

namespace understudy::fbx {

/// The TimeMode under which the rate is in CustomFrameRate.
inline constexpr int customTimeMode = 14;

/// A file has one rate for all its takes. On a take that we write, this property of our own keeps the clip's.
inline constexpr std::string_view takeRateProperty = "FrameRate";

/// Frames a second, as the file's settings state them.
double frameRateOf(const Properties& settings);

/// Empty for a TimeMode that stands for no one rate.
std::optional<double> rateOfTimeMode(std::int64_t code);

/// The TimeMode for a rate.
int timeModeOf(double framesPerSecond);

bool isUsableRate(double framesPerSecond);

} // namespace understudy::fbx
