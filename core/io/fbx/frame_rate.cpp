#include "core/io/fbx/frame_rate.h"

namespace understudy::fbx {
namespace {

struct TimeMode {
    int code = 0;
    double framesPerSecond = 0;
};

/// Television's rates are slowed by this much.
constexpr double ntsc = 1000.0 / 1001;

/// The first is the default, and of two with one rate the first is written.
constexpr std::array<TimeMode, 17> timeModes{{{6, 30},
                                              {1, 120},
                                              {2, 100},
                                              {3, 60},
                                              {4, 50},
                                              {5, 48},
                                              {7, 30},
                                              {9, 30 * ntsc},
                                              {8, 30 * ntsc},
                                              {10, 25},
                                              {11, 24},
                                              {12, 1000},
                                              {13, 24 * ntsc},
                                              {15, 96},
                                              {16, 72},
                                              {17, 60 * ntsc},
                                              {18, 120 * ntsc}}};

} // namespace

bool isUsableRate(double framesPerSecond) {
    return framesPerSecond >= 1 / limits::longestFrameTime && framesPerSecond <= 1 / limits::shortestFrameTime;
}

std::optional<double> rateOfTimeMode(std::int64_t code) {
    const auto* mode = std::ranges::find(timeModes, code, &TimeMode::code);
    return mode == timeModes.end() ? std::nullopt : std::optional(mode->framesPerSecond);
}

double frameRateOf(const Properties& settings) {
    const std::int64_t code = settings.integer("TimeMode", 0);
    if (const std::optional<double> rate = rateOfTimeMode(code))
        return *rate;
    const double custom = settings.number("CustomFrameRate", 0);
    return code == customTimeMode && isUsableRate(custom) ? custom : timeModes[0].framesPerSecond;
}

int timeModeOf(double framesPerSecond) {
    constexpr double printedRounding = 5e-5; // A BVH gives 120 frames a second as 0.008333 s.
    const auto* mode = std::ranges::find_if(timeModes, [&](const TimeMode& one) {
        return std::abs(one.framesPerSecond / framesPerSecond - 1) < printedRounding;
    });
    return mode == timeModes.end() ? customTimeMode : mode->code;
}

} // namespace understudy::fbx
