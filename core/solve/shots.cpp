#include "core/solve/shots.h"

#include "core/contact/plants.h"

namespace understudy {
namespace {

// On a body 175 cm tall.
constexpr double fastestHand = 15;    ///< Metres a second.
constexpr double shortestLeap = 0.45; ///< Metres.
constexpr float suddenness = 3;       ///< A leap is this many times as long as the steps on either side of it.

} // namespace

void markCuts(const Character& performer, const Rig& rig, const Clip& motion, std::vector<bool>& cuts) {
    const double leap = std::max(fastestHand * motion.frameTime(), shortestLeap) * rig.scale;
    const int frames = motion.frameCount();
    for (int limb = 0; limb < std::min(rig.limbCount(), 2); ++limb) {
        const std::vector<Vec3> path = pivotPaths(performer, rig.limbs[limb], motion)[0];
        const auto step = [&](int f) { return f < 1 || f >= frames ? 0 : (path[f] - path[f - 1]).norm(); };
        for (int f = 1; f < frames; ++f)
            if (step(f) > leap && step(f) > suddenness * std::min(step(f - 1), step(f + 1)))
                cuts[f] = true;
    }
}

std::vector<FrameRange> shotsBetween(const std::vector<bool>& cuts) {
    std::vector<FrameRange> shots;
    for (int f = 0; f < std::ssize(cuts); ++f) {
        if (f == 0 || cuts[f])
            shots.push_back({f, f});
        shots.back().end = f + 1;
    }
    return shots;
}

} // namespace understudy
