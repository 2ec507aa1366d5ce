#include "core/io/scene/scene_asset.h"

#include "core/anim/joint_scales.h"
#include "core/anim/keyed_motion.h"
#include "core/anim/morphs.h"
#include "core/anim/unique_names.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/io/scene/node_skeleton.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <numeric>
#include <utility>

namespace understudy::imported {
namespace {

/// The rounding of a world position, as a part of its distance from the origin: a few steps of a float.
constexpr float positionRounding = 4e-7F;

std::size_t chooseAnimation(const Scene& scene, const std::vector<std::string>& names, std::string_view name,
                            Diagnostics& diagnostics) {
    if (name.empty()) {
        const std::size_t longest =
            std::ranges::max_element(scene.animations, {}, &SceneAnimation::length) - scene.animations.begin();
        if (names.size() > 1)
            diagnostics.note(
                {scene.file},
                fmt::format("of its {} animations the longest, '{}', is used", names.size(), names[longest]),
                {{"choose another", UserSetting::Animation}});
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

int checkedFrameCount(const Scene& scene, const Motion& motion, int joints) {
    const Timing& timing = motion.timing;
    if (!(timing.longestGap <= limits::longestFrameTime))
        throw Error({scene.file}, fmt::format("its animation goes {:.0f} s without a key, and the limit is {:.0f} s; "
                                              "look for a stray key, or shorten the take",
                                              timing.longestGap, limits::longestFrameTime));
    const double frames = std::round(timing.duration / timing.frameTime) + 1;
    const double tracks = joints + static_cast<double>(motion.curveNames.size());
    if (!(frames <= limits::frames && frames * tracks <= double(limits::transforms)))
        throw Error({scene.file}, fmt::format("its animation has {:.0f} frames of {} joints, and the limits are {} "
                                              "frames, and {} frames times joints; export a part of it",
                                              frames, joints, limits::frames, limits::transforms));
    return static_cast<int>(frames);
}

/// Poses a skeleton by an animation of its nodes. It outlives the scene.
class MotionSampler {
public:
    MotionSampler(const Scene& scene, const NodeSkeleton& rig, Motion motion)
        : file_(scene.file), nodeCount_(scene.nodes.size()), skeleton_(rig.skeleton), nodeOfJoint_(rig.nodeOfJoint),
          motion_(std::move(motion)) {
        for (std::size_t j = 0; j < nodeOfJoint_.size() && motion_.scales; ++j)
            stillLengths_.push_back(axisLengths(scene.nodes[nodeOfJoint_[j]].world.linear));
    }

    /// `times` are in frames. Every joint has its scale curves, if any is scaled.
    Clip operator()(std::span<const double> times) const {
        Clip clip = Clip::uninitialised(skeleton_.size(), static_cast<int>(times.size()), motion_.timing.frameTime);
        for (const std::string& curve : motion_.curveNames)
            clip.curves.push_back({curve, std::vector<float>(times.size())});
        std::vector<std::vector<Vec3>> scales(stillLengths_.size());
        for (std::vector<Vec3>& ofJoint : scales)
            ofJoint.resize(times.size());
        parallelFor(times.size(), 256, [&](std::size_t begin, std::size_t end) {
            std::vector<Affine> nodes(nodeCount_);
            std::vector<float> values(clip.curves.size());
            WorldPose world{std::vector<Transform>(skeleton_.size())};
            for (std::size_t frame = begin; frame < end; ++frame) {
                motion_.evaluate(motion_.timing.start + times[frame] * clip.frameTime(), nodes, values);
                poseFromNodes(nodes, world, clip.frame(frame));
                for (std::size_t j = 0; j < scales.size(); ++j)
                    scales[j][frame] = axisLengths(nodes[nodeOfJoint_[j]].linear).cwiseQuotient(stillLengths_[j]);
                for (std::size_t curve = 0; curve < values.size(); ++curve) {
                    if (!std::isfinite(values[curve]))
                        refuse(fmt::format("the curve '{}'", motion_.curveNames[curve]));
                    clip.curves[curve].values[frame] = values[curve];
                }
            }
        });
        for (JointIndex j = 0; j < std::ssize(scales); ++j)
            addScaleCurves(clip, skeleton_[j].name, scales[j]);
        return clip;
    }

private:
    [[noreturn]] void refuse(const std::string& what) const {
        throw Error({file_}, what + " holds a value that is not a finite number; export it again");
    }

    void poseFromNodes(std::span<const Affine> nodes, WorldPose& world, LocalPoseRef pose) const {
        for (JointIndex j = 0; j < skeleton_.size(); ++j) {
            const Affine& node = nodes[nodeOfJoint_[j]];
            world[j] = rigidPart(node);
            if (!std::isfinite(node.linear.squaredNorm()) || !(node.translation.norm() < limits::magnitude))
                refuse(fmt::format("the animation of joint '{}'", skeleton_[j].name));
        }
        toLocal(skeleton_, world, pose);
        // Far from the origin, rounding alone must not make a joint that only turns seem to slide.
        for (JointIndex j = 0; j < skeleton_.size(); ++j) {
            const Vec3& rest = skeleton_[j].rest.translation;
            if ((pose[j].translation - rest).norm() < positionRounding * world.position(j).norm())
                pose[j].translation = rest;
        }
    }

    std::filesystem::path file_;
    std::size_t nodeCount_;
    Skeleton skeleton_;
    std::vector<int> nodeOfJoint_;
    Motion motion_;
    std::vector<Vec3> stillLengths_; ///< Of each joint's axes; empty when nothing is scaled.
};

std::vector<bool> jointsAndAncestors(const Scene& scene, const NodeSkeleton& rig) {
    std::vector<bool> nodes(scene.nodes.size());
    for (int node : rig.nodeOfJoint)
        for (; node >= 0 && !nodes[node]; node = scene.nodes[node].parent)
            nodes[node] = true;
    return nodes;
}

std::vector<double> timesFrom(double first, int count) {
    std::vector<double> times(count);
    std::iota(times.begin(), times.end(), first);
    return times;
}

/// Those within the animation, in order and in frames.
std::vector<double> inFrames(std::vector<double> times, const Timing& timing) {
    for (double& time : times)
        time = (time - timing.start) / timing.frameTime;
    std::erase_if(times, [&](double time) { return !(time > 0 && time < timing.duration / timing.frameTime + 1e-3); });
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

/// A scale that changes only between two frames keeps its curves.
void dropIdleScales(Clip& clip) {
    const Clip atKeys = clip.original ? clip.original->sample(clip.original->keys) : Clip();
    std::vector<ScalarCurve> kept;
    for (std::size_t i = 0; i < clip.curves.size(); ++i)
        if (!isIdleScale(clip.curves[i]) || (clip.original && !isIdleScale(atKeys.curves[i])))
            kept.push_back(std::move(clip.curves[i]));
    clip.curves = std::move(kept);
}

Clip sampleAnimation(const Scene& scene, const NodeSkeleton& rig, const SceneAnimation& animation,
                     const std::string& name) {
    Motion motion = animation.load(jointsAndAncestors(scene, rig));
    const int frames = checkedFrameCount(scene, motion, rig.skeleton.size());
    std::optional<Corners> corners = std::exchange(motion.corners, std::nullopt);
    const MotionSampler sampler(scene, rig, motion);
    Clip clip = sampler(timesFrom(0, frames));
    clip.name = name;
    if (corners) {
        clip.original =
            std::make_shared<KeyedMotion>(KeyedMotion{frames, inFrames(std::move(corners->keys), motion.timing),
                                                      inFrames(std::move(corners->jumps), motion.timing), sampler});
        if (!clip.original->jumps.empty())
            findSteps(clip, sampler(timesFrom(0.4, frames - 1)));
    }
    if (motion.scales)
        dropIdleScales(clip);
    return clip;
}

/// Readers name each morph target's curve after its mesh too.
Clip withShortCurveNames(Clip clip, const Scene& scene) {
    SkinnedMesh names{.avatar = scene.avatar};
    for (const SceneMesh& mesh : scene.meshes) {
        names.parts.push_back({mesh.part.name});
        for (const MorphTarget& morph : mesh.part.morphs)
            names.parts.back().morphs.push_back({.name = morph.name, .defaultWeight = morph.defaultWeight});
    }
    shortenMorphCurveNames(clip, names);
    return clip;
}

Asset stillAsset(const Scene& scene, const NodeSkeleton& rig, Diagnostics& diagnostics) {
    Asset asset{scene.file, rig.skeleton};
    for (const SceneAnimation& animation : scene.animations)
        asset.clipNames.push_back(animation.name);
    asset.clipNames = uniqueNames(std::move(asset.clipNames), "animation");
    if (SkinnedMesh mesh = boundMeshes(scene, rig, diagnostics); !mesh.parts.empty())
        asset.mesh = std::make_shared<SkinnedMesh>(std::move(mesh));
    RoleMap roles;
    for (JointIndex j = 0; j < rig.skeleton.size(); ++j)
        if (const std::optional<Role>& role = scene.nodes[rig.nodeOfJoint[j]].role)
            roles.set(*role, j);
    if (roles.has(Role::Hips))
        asset.roles = roles;
    asset.inCoreSpace = true;
    // Some rigs mirror the joints of one side alone, which changes no name's meaning.
    const auto isMirrored = [&](int node) { return rig.bindOfNode[node].mirrors(); };
    asset.mirrored = 4 * std::ranges::count_if(rig.nodeOfJoint, isMirrored) > 3 * std::ptrdiff_t{rig.skeleton.size()};
    return asset;
}

} // namespace

Asset assetWithClip(const Scene& scene, std::string_view clipName, Diagnostics& diagnostics) {
    const NodeSkeleton rig = findSkeleton(scene, diagnostics);
    Asset asset = stillAsset(scene, rig, diagnostics);
    if (!clipName.empty() || !scene.animations.empty()) {
        const std::size_t index = chooseAnimation(scene, asset.clipNames, clipName, diagnostics);
        asset.clip =
            withShortCurveNames(sampleAnimation(scene, rig, scene.animations[index], asset.clipNames[index]), scene);
    }
    return asset;
}

Asset assetWithAllClips(const Scene& scene, std::vector<Clip>& clips, Diagnostics& diagnostics) {
    const NodeSkeleton rig = findSkeleton(scene, diagnostics);
    Asset asset = stillAsset(scene, rig, diagnostics);
    clips.clear();
    for (const std::string& name : asset.clipNames) {
        try {
            clips.push_back(
                withShortCurveNames(sampleAnimation(scene, rig, scene.animations[clips.size()], name), scene));
        } catch (const Error& error) {
            diagnostics.add({.where = {scene.file},
                             .message = fmt::format("animation '{}' cannot be read: {}", name, error.cause()),
                             .subject = name});
            clips.emplace_back().name = name;
        }
    }
    return asset;
}

} // namespace understudy::imported
