#include "core/anim/unique_names.h"
#include "core/base/text.h"
#include "core/io/assimp/rig.h"
#include "core/math/hermite.h"

#include <fmt/format.h>

namespace understudy::imported {
namespace {

constexpr double fallbackRate = 30;
constexpr double slowestRate = 10; // Keys further apart than this are poses to blend, not samples.
constexpr double fastestRate = 1000;
constexpr double gltfTicksPerSecond = 1000;

std::span<aiAnimation*> animationsOf(const Scene& scene) {
    return listOf(scene.source->mAnimations, scene.source->mNumAnimations);
}

double ticksPerSecond(const aiAnimation& animation) {
    return animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25; // Assimp's default.
}

/// Seconds.
struct Timing {
    double start = 0;
    double duration = 0;
    double frameTime = 1 / fallbackRate;
};

/// The rate at which keys were sampled: `times` are in order, and some frames may have no key.
double frameTimeOf(const std::vector<double>& times) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < times.size(); ++i)
        gaps.push_back(times[i] - times[i - 1]);
    if (gaps.empty())
        return 1 / fallbackRate;
    std::ranges::sort(gaps);
    const double typical = gaps[gaps.size() / 4];
    double steps = 0;
    for (const double gap : gaps) {
        if (std::abs(gap / typical - std::round(gap / typical)) > 0.2)
            return 1 / std::clamp(std::round(1 / typical), fallbackRate, 4 * fallbackRate);
        steps += std::round(gap / typical);
    }
    const double rate = steps / (times.back() - times.front());
    if (rate < slowestRate)
        return 1 / (rate * std::ceil(fallbackRate / rate - 1e-3));
    return 1 / std::min(fastestRate, std::abs(rate - std::round(rate)) < 1e-4 * rate ? std::round(rate) : rate);
}

Timing timingOf(const aiAnimation& animation) {
    std::vector<double> times;
    const auto collect = [&](auto keys) {
        for (const auto& key : keys)
            if (keys.size() > 1 && std::isfinite(key.mTime))
                times.push_back(key.mTime / ticksPerSecond(animation));
    };
    for (const aiNodeAnim* channel : listOf(animation.mChannels, animation.mNumChannels)) {
        collect(listOf(channel->mPositionKeys, channel->mNumPositionKeys));
        collect(listOf(channel->mRotationKeys, channel->mNumRotationKeys));
    }
    std::ranges::sort(times);
    const auto same = [](double a, double b) { return b - a < 0.1 / fastestRate; };
    times.erase(std::unique(times.begin(), times.end(), same), times.end());
    if (times.empty())
        return {};
    return {times.front(), times.back() - times.front(), frameTimeOf(times)};
}

Vec3 keyValue(const aiVectorKey& key) {
    return toVec3(key.mValue);
}

Eigen::Vector4f keyValue(const aiQuatKey& key) {
    return {key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w};
}

Vec3 blendKeys(const Vec3& a, const Vec3& b, float t) {
    return a + (b - a) * t;
}

Eigen::Vector4f blendKeys(const Eigen::Vector4f& a, const Eigen::Vector4f& b, float t) {
    return Quat(a).normalized().slerp(t, Quat(b).normalized()).coeffs();
}

template <class Key>
struct Curve {
    using Value = decltype(keyValue(Key{}));

    std::span<Key> keys;
    Interpolation kind = Interpolation::Linear;

    Value at(double tick, const Value& whenEmpty) const {
        const std::size_t tangents = kind == Interpolation::Cubic ? 1 : 0; // On each side of a value.
        if (keys.size() <= 2 * tangents)
            return whenEmpty;
        // File times are floats, so a key may lie a hair after its own frame.
        const double late = kind == Interpolation::Step ? tick * (1 + 1e-6) : tick;
        const std::size_t next = std::ranges::upper_bound(keys, late, {}, &Key::mTime) - keys.begin();
        if (next <= tangents)
            return keyValue(keys[tangents]);
        const Value from = keyValue(keys[next - 1 - tangents]);
        if (next + tangents >= keys.size() || kind == Interpolation::Step)
            return from;
        const Value to = keyValue(keys[next + tangents]);
        const double ticks = keys[next].mTime - keys[next - 1].mTime;
        const auto t = static_cast<float>((tick - keys[next - 1].mTime) / ticks);
        if (kind == Interpolation::Linear)
            return blendKeys(from, to, t);
        const auto seconds = static_cast<float>(ticks / gltfTicksPerSecond);
        return hermite<Value>(from, keyValue(keys[next - 1]) * seconds, to, keyValue(keys[next]) * seconds, t);
    }
};

struct NodeCurves {
    int node = 0;
    Curve<aiVectorKey> translation;
    Curve<aiQuatKey> rotation;
    Curve<aiVectorKey> scale;
};

std::vector<NodeCurves> curvesOf(const Scene& scene, std::size_t index) {
    const aiAnimation& animation = *animationsOf(scene)[index];
    std::vector<NodeCurves> curves;
    for (const aiNodeAnim* channel : listOf(animation.mChannels, animation.mNumChannels)) {
        const std::string name = channel->mNodeName.C_Str();
        const auto kind = [&](const char* path) {
            const bool listed = scene.gltf && scene.gltf->interpolations.at(index).contains(name + path);
            return listed ? scene.gltf->interpolations[index].at(name + path) : Interpolation::Linear;
        };
        if (const int node = scene.find(name); node >= 0)
            curves.push_back({node,
                              {listOf(channel->mPositionKeys, channel->mNumPositionKeys), kind("/translation")},
                              {listOf(channel->mRotationKeys, channel->mNumRotationKeys), kind("/rotation")},
                              {listOf(channel->mScalingKeys, channel->mNumScalingKeys), kind("/scale")}});
    }
    return curves;
}

/// Takes each node's transform from its parent's space to the world, and the joints' into `pose`.
void poseFromNodes(const Scene& scene, const Rig& rig, std::vector<Affine>& nodes, LocalPoseRef pose) {
    for (std::size_t node = 1; node < nodes.size(); ++node)
        nodes[node] = nodes[scene.nodes[node].parent] * nodes[node];
    WorldPose world;
    for (const int node : rig.nodeOfJoint) {
        world.joints.push_back(rigidPart(nodes[node]));
        if (!nodes[node].linear.allFinite() || !nodes[node].translation.allFinite())
            throw Error({scene.file}, fmt::format("the animation of joint '{}' holds a value that is not a finite "
                                                  "number; export it again",
                                                  scene.nodes[node].name));
    }
    toLocal(rig.skeleton, world, pose);
}

std::size_t chooseAnimation(const Scene& scene, std::string_view name, Diagnostics& diagnostics) {
    const std::vector<std::string> names = animationNames(scene);
    if (name.empty()) {
        const std::span<aiAnimation*> all = animationsOf(scene);
        const auto seconds = [](const aiAnimation* one) { return one->mDuration / ticksPerSecond(*one); };
        const std::size_t longest = std::ranges::max_element(all, {}, seconds) - all.begin();
        if (names.size() > 1)
            diagnostics.note({scene.file}, fmt::format("of its {} animations the longest, '{}', is used; choose "
                                                       "another with --clip",
                                                       names.size(), names[longest]));
        return longest;
    }
    auto found = std::ranges::find(names, name);
    if (found == names.end()) // An FBX puts the armature's name and a bar in front.
        found = std::ranges::find_if(
            names, [&](const std::string& one) { return equalsIgnoringCase(one.substr(one.rfind('|') + 1), name); });
    if (found == names.end())
        throw Error({scene.file}, fmt::format("it has no animation named {}; it has {}", excerpt(name),
                                              names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
    return found - names.begin();
}

} // namespace

std::vector<std::string> animationNames(const Scene& scene) {
    std::vector<std::string> names;
    for (const aiAnimation* animation : animationsOf(scene))
        names.push_back(validUtf8(animation->mName.C_Str()));
    return uniqueNames(std::move(names), "animation");
}

Clip sampleAnimation(const Scene& scene, const Rig& rig, std::string_view name, Diagnostics& diagnostics) {
    if (name.empty() && animationsOf(scene).empty())
        return {};
    const std::size_t index = chooseAnimation(scene, name, diagnostics);
    const aiAnimation& animation = *animationsOf(scene)[index];
    const Timing timing = timingOf(animation);
    const double frames = std::round(timing.duration / timing.frameTime) + 1;
    if (frames > limits::frames || frames * rig.skeleton.size() > double(limits::transforms))
        throw Error({scene.file}, fmt::format("its animation lasts {:.0f} s, which is too long to hold; its key "
                                              "times may be damaged",
                                              timing.duration));

    const std::vector<NodeCurves> curves = curvesOf(scene, index);
    Clip clip = Clip::uninitialised(rig.skeleton.size(), static_cast<int>(frames), timing.frameTime);
    clip.name = animationNames(scene)[index];
    std::vector<Affine> nodes(scene.nodes.size());
    for (int frame = 0; frame < clip.frameCount(); ++frame) {
        const double tick = (timing.start + frame * timing.frameTime) * ticksPerSecond(animation);
        std::ranges::transform(scene.nodes, nodes.begin(), &Node::local);
        for (const NodeCurves& one : curves) {
            const Affine still = toAffine(scene.nodes[one.node].source->mTransformation);
            nodes[one.node] =
                (one.node == 0 ? scene.toCore : Affine{}) *
                composeAffine(one.translation.at(tick, still.translation),
                              Quat(one.rotation.at(tick, rigidPart(still).rotation.coeffs())).normalized(),
                              one.scale.at(tick, Vec3(Vec3::Constant(still.scale()))));
        }
        poseFromNodes(scene, rig, nodes, clip.frame(frame));
    }
    return clip;
}

} // namespace understudy::imported
