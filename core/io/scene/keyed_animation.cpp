#include "core/io/scene/keyed_animation.h"

#include "core/anim/joint_scales.h"
#include "core/base/limits.h"
#include "core/io/scene/node_parts.h"
#include "core/math/hermite.h"

#include <memory>

namespace understudy::imported {
namespace {

constexpr double fallbackRate = 30;
constexpr double slowestRate = 10;          // Keys further apart than this are poses to blend, not samples.
constexpr double slowestSampledRate = 23.9; // That of film. Baked motion has at least this.
constexpr double finestRate = 120;          // The most that uneven keys are given.
constexpr double fastestRate = 1000;

/// How many steps of `step` seconds the gaps make, or 0 unless each is within `tolerance` of a whole number of them.
double stepsIn(const std::vector<double>& gaps, double step, double tolerance) {
    double steps = 0;
    for (const double gap : gaps) {
        if (std::abs(gap / step - std::round(gap / step)) > tolerance)
            return 0;
        steps += std::round(gap / step);
    }
    return steps;
}

/// The rate at which keys were sampled: `times` are in order, and some frames may have no key.
double frameTimeOf(const std::vector<double>& times) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < times.size(); ++i)
        gaps.push_back(times[i] - times[i - 1]);
    if (gaps.empty())
        return 1 / fallbackRate;
    std::ranges::sort(gaps);
    const double typical = gaps[gaps.size() / 4];
    // Keys that lie between the usual frames get a multiple of that rate, if one has a frame on every key.
    double steps = 0;
    for (int parts = 1; steps == 0 && parts <= std::min(typical, 1.0) * (finestRate + 0.5); ++parts)
        steps = stepsIn(gaps, typical / parts, 0.01);
    if (steps == 0)
        steps = stepsIn(gaps, typical, 0.2);
    if (steps == 0)
        return 1 / std::clamp(std::round(1 / typical), fallbackRate, finestRate);
    const double rate = steps / (times.back() - times.front());
    if (rate < slowestRate)
        return 1 / (rate * std::ceil(fallbackRate / rate - 1e-3));
    // A rate such as 1 / 0.033333 is rounded only while that leaves the last key on its frame.
    const double whole = std::round(rate);
    const double drift = std::abs(rate - whole) / rate;
    const bool isWhole = drift < 1e-4 && drift * steps < Timing::frameReach + Timing::floatReach * steps;
    return 1 / std::min(fastestRate, isWhole ? whole : rate);
}

void collectTimes(const Keys& keys, std::vector<double>& times) {
    // Most channels repeat the times of the one before.
    const bool repeats =
        times.size() >= keys.times.size() && std::equal(keys.times.rbegin(), keys.times.rend(), times.rbegin());
    if (keys.times.size() > 1 && !repeats)
        std::ranges::copy_if(keys.times, std::back_inserter(times), [](double time) { return std::isfinite(time); });
}

std::vector<double> distinctTimes(std::vector<double> times) {
    std::ranges::sort(times);
    const auto same = [](double a, double b) { return b - a < 0.1 / fastestRate; };
    times.erase(std::unique(times.begin(), times.end(), same), times.end());
    return times;
}

/// The keys of each property that has several.
std::vector<const Keys*> movingKeys(const KeyedAnimation& animation) {
    std::vector<const Keys*> all;
    for (const KeyedNode& node : animation.nodes)
        all.insert(all.end(), {&node.translation, &node.rotation, &node.scale});
    for (const KeyedCurve& curve : animation.curves)
        all.push_back(&curve.keys);
    std::erase_if(all, [](const Keys* keys) { return keys->times.size() < 2; });
    return all;
}

/// Into how many frames each of the body's must be split: a spline's keys are no samples, and a face may have more
/// keys than the body.
double frameParts(const std::vector<const Keys*>& all, const Timing& timing) {
    double parts = 1;
    for (const Keys* keys : all) {
        const auto gaps = static_cast<double>(keys->times.size() - 1);
        parts = std::max(parts, std::round(gaps * timing.frameTime / timing.duration));
        if (keys->kind == Interpolation::Cubic)
            parts = std::max(parts, std::ceil(slowestSampledRate * timing.frameTime));
    }
    return std::max(1.0, std::min(parts, std::floor((finestRate + 0.5) * timing.frameTime)));
}

/// The body's keys set the rate, and all keys the span.
Timing timingOf(const KeyedAnimation& animation) {
    std::vector<double> times;
    for (const KeyedNode& node : animation.nodes) {
        collectTimes(node.translation, times);
        collectTimes(node.rotation, times);
    }
    const std::vector<double> ofBody = distinctTimes(times);
    const std::vector<const Keys*> all = movingKeys(animation);
    for (const Keys* keys : all)
        collectTimes(*keys, times);
    times = distinctTimes(std::move(times));
    if (times.empty())
        return {};
    Timing timing{times.front(), times.back() - times.front(), frameTimeOf(ofBody.empty() ? times : ofBody)};
    // Time starts at zero, and the first pose is held until its key. But Blender counts its frames from 1.
    if (timing.start > 1.5 * std::min(timing.frameTime, 1 / slowestSampledRate)) {
        timing = {0, times.back(), timing.frameTime};
        timing.longestGap = times.front();
    }
    if (const double stated = animation.framesPerSecond; stated > 0 && stated <= 1 / limits::shortestFrameTime)
        timing.frameTime = 1 / stated;
    else if (times.size() > 1)
        timing.frameTime /= frameParts(all, {0, times.back() - times.front(), timing.frameTime});
    for (std::size_t i = 1; i < times.size(); ++i)
        timing.longestGap = std::max(timing.longestGap, times[i] - times[i - 1]);
    return timing;
}

void collectJumps(const Keys& keys, std::vector<double>& jumps) {
    const auto width = static_cast<std::ptrdiff_t>(keys.values.size() / keys.times.size());
    for (std::ptrdiff_t key = 1; key < std::ssize(keys.times); ++key)
        if (const auto value = keys.values.begin() + key * width;
            (keys.kind == Interpolation::Step || keys.times[key] == keys.times[key - 1]) &&
            !std::equal(value - width, value, value))
            jumps.push_back(keys.times[key]);
}

std::optional<Corners> cornersOf(const KeyedAnimation& animation, const Timing& timing) {
    Corners corners;
    bool curved = false;
    bool everyFrame = false;
    for (const Keys* keys : movingKeys(animation)) {
        collectTimes(*keys, corners.keys);
        collectJumps(*keys, corners.jumps);
        curved = curved || keys->kind == Interpolation::Cubic;
        everyFrame = everyFrame || static_cast<double>(keys->times.size()) > timing.duration / timing.frameTime;
    }
    const bool baked = everyFrame && !curved && corners.jumps.empty() && timing.frameTime * slowestSampledRate < 1 &&
                       std::ranges::all_of(corners.keys, std::bind_front(&Timing::isOnFrame, timing));
    return baked || corners.keys.empty() ? std::nullopt : std::optional(std::move(corners));
}

template <int Width>
using KeyValue = Eigen::Matrix<float, Width, 1>;

template <int Width>
KeyValue<Width> blendKeys(const KeyValue<Width>& a, const KeyValue<Width>& b, float t) {
    if constexpr (Width == 4)
        return Quat(a).normalized().slerp(t, Quat(b).normalized()).coeffs();
    else
        return a + (b - a) * t;
}

template <int Width>
KeyValue<Width> valueAt(const Keys& keys, double time, const KeyValue<Width>& whenEmpty) {
    if (keys.times.empty())
        return whenEmpty;
    const bool cubic = keys.kind == Interpolation::Cubic;
    const auto stored = [&](std::size_t index) { return KeyValue<Width>(keys.values.data() + Width * index); };
    const auto value = [&](std::size_t key) { return stored(cubic ? 3 * key + 1 : key); };
    // File times are floats, so a key may lie a hair after its own frame.
    const double late = time * (1 + (keys.kind == Interpolation::Step ? 1e-6 : 1e-7));
    const std::size_t next = std::ranges::upper_bound(keys.times, late) - keys.times.begin();
    if (next == 0)
        return value(0);
    if (next == keys.times.size() || keys.kind == Interpolation::Step || time <= keys.times[next - 1] * (1 + 1e-7))
        return value(next - 1);
    const double span = keys.times[next] - keys.times[next - 1];
    const auto t = static_cast<float>((time - keys.times[next - 1]) / span);
    if (!cubic)
        return blendKeys<Width>(value(next - 1), value(next), t);
    const auto seconds = static_cast<float>(span);
    return hermite<KeyValue<Width>>(value(next - 1), stored(3 * next - 1) * seconds, value(next),
                                    stored(3 * next) * seconds, t);
}

bool changesScale(const Keys& keys, const Vec3& still) {
    const auto differsAt = [&](double time) { return !valueAt<3>(keys, time, still).isApprox(still, sameScale / 2); };
    for (std::size_t key = 0; key < keys.times.size(); ++key) // A spline may swell between two equal keys.
        if (differsAt(keys.times[key]) || (key > 0 && differsAt(std::lerp(keys.times[key - 1], keys.times[key], 0.4))))
            return true;
    return false;
}

struct KeyedPlayer {
    KeyedAnimation animation;
    Affine toCore;
    std::vector<int> parents;
    std::vector<Affine> locals;
    std::vector<NodeParts> stills; ///< One for each of the animation's nodes.

    void evaluate(double time, std::span<Affine> worlds, std::span<float> curves) const {
        std::ranges::copy(locals, worlds.begin());
        for (std::size_t i = 0; i < stills.size(); ++i) {
            const KeyedNode& one = animation.nodes[i];
            const Affine local =
                composeAffine(valueAt<3>(one.translation, time, stills[i].translation),
                              Quat(valueAt<4>(one.rotation, time, stills[i].rotation.coeffs())).normalized(),
                              unflattened(valueAt<3>(one.scale, time, stills[i].scale), stills[i].scale));
            worlds[one.node] = one.node == 0 ? toCore * local : local;
        }
        for (std::size_t node = 1; node < worlds.size(); ++node)
            worlds[node] = worlds[parents[node]] * worlds[node];
        for (std::size_t i = 0; i < animation.curves.size(); ++i)
            curves[i] = valueAt<1>(animation.curves[i].keys, time, KeyValue<1>::Zero())[0];
    }
};

} // namespace

Motion timedMotion(const KeyedAnimation& animation) {
    Motion motion{timingOf(animation)};
    motion.corners = cornersOf(animation, motion.timing);
    for (const KeyedCurve& curve : animation.curves)
        motion.curveNames.push_back(curve.name);
    return motion;
}

SceneAnimation animationOfKeys(const Scene& scene, KeyedAnimation keyed) {
    const auto player = std::make_shared<KeyedPlayer>(KeyedPlayer{std::move(keyed), scene.toCore});
    for (const Node& node : scene.nodes) {
        player->parents.push_back(node.parent);
        player->locals.push_back(node.local);
    }
    Motion motion = timedMotion(player->animation);
    SceneAnimation animation{player->animation.name, motion.timing.start + motion.timing.duration};
    for (const KeyedNode& one : player->animation.nodes) {
        animation.moved.push_back(one.node);
        const Affine& local = scene.nodes[one.node].local;
        player->stills.push_back(splitAffine(one.node == 0 ? scene.toCore.inverse() * local : local));
        motion.scales = motion.scales || changesScale(one.scale, player->stills.back().scale);
    }
    motion.evaluate = std::bind_front(&KeyedPlayer::evaluate, player);
    animation.load = [motion](const std::vector<bool>& /*needed*/) { return motion; };
    return animation;
}

} // namespace understudy::imported
