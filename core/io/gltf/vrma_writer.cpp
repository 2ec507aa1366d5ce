#include "core/io/gltf/vrma_writer.h"

#include "core/anim/gaze.h"
#include "core/base/atomic_file.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/gltf/buffers.h"
#include "core/io/gltf/vrm.h"
#include "core/io/gltf/vrm_humanoid.h"
#include "core/math/rotation.h"

#include <fmt/format.h>

namespace understudy::gltf {
namespace {

constexpr const char* vrmaExtension = "VRMC_vrm_animation";
/// Eyes that never turn by this part of a quarter turn (half a degree) have no gaze, and are left to the player.
constexpr float leastGaze = 0.005F;

struct VrmKeys {
    std::vector<std::vector<Quat>> rotations; ///< Bone by frame.
    std::vector<Vec3> hips;
    std::vector<GazeWeights> gazeOfEyes;
};

VrmKeys keysOfBones(const Character& character, const VrmHumanoid& humanoid, const std::vector<VrmBone>& bones,
                    const Clip& clip) {
    const auto frames = static_cast<std::size_t>(clip.frameCount());
    VrmKeys keys{
        {bones.size(), std::vector<Quat>(frames)}, std::vector<Vec3>(frames), std::vector<GazeWeights>(frames)};
    const RoleMap& roles = humanoid.roles;
    const bool hasEyes = roles.has(Role::Head) && roles.has(Role::LeftEye) && roles.has(Role::RightEye);
    parallelFor(frames, 256, [&](std::size_t begin, std::size_t end) {
        WorldPose pose;
        const auto turnOf = [&](JointIndex joint) { return humanoid.turnOf(joint, pose); };
        for (std::size_t frame = begin; frame < end; ++frame) {
            toWorld(character.skeleton, clip.frame(frame), pose);
            for (std::size_t b = 0; b < bones.size(); ++b)
                keys.rotations[b][frame] = normalisedLocal(humanoid, bones, b, pose).rotation;
            keys.hips[frame] = normalisedLocal(humanoid, bones, 0, pose).translation;
            if (hasEyes)
                keys.gazeOfEyes[frame] =
                    weightsOfGaze(turnOf(roles[Role::Head]).conjugate() *
                                  interpolate(turnOf(roles[Role::LeftEye]), turnOf(roles[Role::RightEye]), 0.5F));
        }
    });
    return keys;
}

/// The clip's gaze curves where it has any, or else what the eyes do; empty when neither says anything.
std::vector<Quat> gazeTrack(const Clip& clip, std::vector<GazeWeights> weights) {
    if (std::ranges::any_of(clip.curves, isGazeCurve))
        std::ranges::fill(weights, GazeWeights{});
    else if (std::ranges::all_of(weights, [](const GazeWeights& one) { return std::ranges::max(one) < leastGaze; }))
        return {};
    for (std::size_t way = 0; way < gazeCurveNames.size(); ++way)
        if (const auto curve = std::ranges::find(clip.curves, gazeCurveNames[way], &ScalarCurve::name);
            curve != clip.curves.end())
            for (std::size_t frame = 0; frame < weights.size(); ++frame)
                weights[frame][way] = curve->values[frame];
    std::vector<Quat> track(weights.size());
    std::ranges::transform(weights, track.begin(), gazeOfWeights);
    return track;
}

class VrmaBuilder {
public:
    VrmaBuilder(const std::filesystem::path& file, const Clip& clip) : document_{file, {}, {}} {
        document_.json = {{"asset", {{"version", "2.0"}, {"generator", "Understudy"}}},
                          {"scene", 0},
                          {"extensionsUsed", Json::array({vrmaExtension})}};
        animation_["name"] = validUtf8(clip.name);
        extension_["specVersion"] = "1.0";
        std::vector<float> times(clip.frameCount());
        for (std::size_t frame = 1; frame < times.size(); ++frame)
            times[frame] = std::max(static_cast<float>(static_cast<double>(frame) * clip.frameTime()),
                                    std::nextafter(times[frame - 1], HUGE_VALF));
        times_ = addAccessor(document_, times, "SCALAR");
        document_.json["accessors"][times_].update({{"min", {times.front()}}, {"max", {times.back()}}});
    }

    /// Before any other node, so that a bone's index is its node's.
    void addBones(const std::vector<VrmBone>& bones, VrmKeys& keys, const Clip& clip) {
        const auto stepsOf = [&](const VrmBone& bone) {
            return clip.stepped.empty() ? Stepped() : clip.stepped[bone.joint];
        };
        for (std::size_t b = 0; b < bones.size(); ++b) {
            const VrmBone& bone = bones[b];
            const Vec3 offset = bone.restWorld - (bone.parent < 0 ? Vec3::Zero() : bones[bone.parent].restWorld);
            const std::size_t node = addNode(roleName(bone.role), bone.parent);
            document_.json["nodes"][node]["translation"] = {offset.x(), offset.y(), offset.z()};
            extension_["humanoid"]["humanBones"][std::string(roleName(bone.role))]["node"] = node;
            addRotations(node, std::move(keys.rotations[b]), stepsOf(bone).rotation);
        }
        addChannel(0, "translation", addAccessor(document_, keys.hips, "VEC3"), stepsOf(bones[0]).translation);
    }

    /// An expression's weight is the X of its node's translation.
    void addExpression(const ScalarCurve& curve) {
        const auto* preset = std::ranges::find_if(
            presetExpressions, [&](std::string_view name) { return equalsIgnoringCase(name, curve.name); });
        const bool isPreset = preset != presetExpressions.end();
        const std::string name = isPreset ? std::string(*preset) : validUtf8(curve.name);
        Json& listed = extension_["expressions"][isPreset ? "preset" : "custom"][name];
        if (!listed.is_null())
            return;
        std::vector<Vec3> places;
        for (const float weight : curve.values)
            places.emplace_back(std::clamp(weight, 0.0F, 1.0F), 0, 0);
        const std::size_t node = addNode("expression_" + name, -1);
        listed["node"] = node;
        addChannel(node, "translation", addAccessor(document_, places, "VEC3"), curve.stepped);
    }

    void addGaze(std::vector<Quat> track, bool stepped) {
        const std::size_t node = addNode("lookAt", -1);
        extension_["lookAt"]["node"] = node;
        addRotations(node, std::move(track), stepped);
    }

    std::string glb() && {
        document_.json["animations"] = Json::array({animation_});
        document_.json["extensions"][vrmaExtension] = extension_;
        return toGlb(document_);
    }

private:
    std::size_t addNode(std::string_view name, int parent) {
        Json& nodes = document_.json["nodes"];
        const std::size_t index = nodes.size();
        nodes[index]["name"] = name;
        (parent < 0 ? document_.json["scenes"][0]["nodes"] : nodes[parent]["children"]).push_back(index);
        return index;
    }

    void addChannel(std::size_t node, std::string_view path, std::size_t values, bool stepped) {
        animation_["channels"].push_back(
            {{"sampler", animation_["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
        animation_["samplers"].push_back(
            {{"input", times_}, {"output", values}, {"interpolation", stepped ? "STEP" : "LINEAR"}});
    }

    void addRotations(std::size_t node, std::vector<Quat> track, bool stepped) {
        for (std::size_t frame = 1; frame < track.size(); ++frame)
            if (track[frame].dot(track[frame - 1]) < 0)
                track[frame].coeffs() *= -1;
        addChannel(node, "rotation", addAccessor(document_, track, "VEC4"), stepped);
    }

    Document document_;
    Json animation_;
    Json extension_;
    std::size_t times_ = 0;
};

std::string vrmaBytes(const std::filesystem::path& file, const Character& character, const Clip& clip,
                      Diagnostics& diagnostics) {
    const VrmHumanoid humanoid = humanoidOf(character, "a VRM animation", "retarget onto one, or write another format");
    const std::vector<VrmBone> bones = bonesOf(humanoid, VrmEyes::LeftToGaze);
    VrmKeys keys = keysOfBones(character, humanoid, bones, clip);
    VrmaBuilder builder(file, clip);
    builder.addBones(bones, keys, clip);
    for (const ScalarCurve& curve : clip.curves) {
        if (isGazeCurve(curve))
            continue;
        builder.addExpression(curve);
        constexpr float unseenExcess = 0.01F;
        if (const auto [least, most] = std::ranges::minmax(curve.values);
            least < -unseenExcess || most > 1 + unseenExcess)
            diagnostics.warn({file}, fmt::format("the curve {} is held within 0 and 1, as a VRM's expressions are",
                                                 excerpt(curve.name)));
    }
    if (std::vector<Quat> gaze = gazeTrack(clip, std::move(keys.gazeOfEyes)); !gaze.empty())
        builder.addGaze(std::move(gaze), std::ranges::any_of(clip.curves, [](const ScalarCurve& curve) {
                            return isGazeCurve(curve) && curve.stepped;
                        }));
    return std::move(builder).glb();
}

} // namespace
} // namespace understudy::gltf

namespace understudy {

void writeVrma(const std::filesystem::path& file, const Character& character, const Clip& clip,
               Diagnostics& diagnostics) {
    checkNotAnInput(file, {&character.file, 1});
    const Clip still(restPose(character.skeleton), 1, clip.frameTime());
    writeFile(file, gltf::reportingBadJson(character.file, [&] {
                  return gltf::vrmaBytes(file, character, clip.empty() ? still : clip, diagnostics);
              }));
}

} // namespace understudy
