#include "core/io/gltf/animation.h"

#include "core/anim/unique_names.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/gltf/buffers.h"
#include "core/io/gltf/nodes.h"
#include "core/io/gltf/vrm.h"

namespace understudy::gltf {
namespace {

using imported::NodeParts;

/// glTF forbids a matrix on a node that is animated.
void replaceMatrix(Json& node, const NodeParts& parts) {
    if (node.erase("matrix") == 0)
        return;
    node["translation"] = {parts.translation.x(), parts.translation.y(), parts.translation.z()};
    node["rotation"] = {parts.rotation.x(), parts.rotation.y(), parts.rotation.z(), parts.rotation.w()};
    node["scale"] = {parts.scale.x(), parts.scale.y(), parts.scale.z()};
}

struct JointKeys {
    NodeParts still;
    Affine above; ///< For a root, the nodes that it hangs from.
    std::vector<Vec3> translations;
    std::vector<Quat> rotations;
};

std::vector<JointKeys> emptyKeys(const Document& document, const Skeleton& skeleton, std::span<const int> nodeOfJoint,
                                 int frames) {
    const Json& nodes = member(document.json, "nodes");
    const std::vector<int> parents = nodeParents(document);
    std::vector<JointKeys> keys(skeleton.size());
    for (JointIndex j = 0; j < skeleton.size(); ++j) {
        keys[j] = {partsOfNode(nodes[nodeOfJoint[j]]), {}, std::vector<Vec3>(frames), std::vector<Quat>(frames)};
        if (skeleton.parent(j) != noJoint)
            continue;
        for (int node = parents[nodeOfJoint[j]]; node >= 0; node = parents[node])
            keys[j].above = partsOfNode(nodes[node]).affine() * keys[j].above;
        keys[j].above = toCore(document) * keys[j].above;
    }
    return keys;
}

float fileUnitsPerMetre(const Skeleton& skeleton, const std::vector<JointKeys>& keys) {
    std::vector<Affine> worlds;
    for (JointIndex j = 0; j < skeleton.size(); ++j) {
        const JointIndex parent = skeleton.parent(j);
        worlds.push_back((parent == noJoint ? keys[j].above : worlds[parent]) * keys[j].still.affine());
    }
    return imported::fileLengthRatio(skeleton, worlds);
}

void fillKeys(const Skeleton& skeleton, const Clip& clip, std::vector<JointKeys>& keys) {
    const float units = fileUnitsPerMetre(skeleton, keys);
    parallelFor(clip.frameCount(), 256, [&](std::size_t begin, std::size_t end) {
        WorldPose wanted;
        std::vector<Affine> worlds(keys.size());
        for (std::size_t frame = begin; frame < end; ++frame) {
            toWorld(skeleton, clip.frame(frame), wanted);
            for (JointIndex j = 0; j < skeleton.size(); ++j) {
                const Affine& parent = skeleton.parent(j) == noJoint ? keys[j].above : worlds[skeleton.parent(j)];
                NodeParts parts = keys[j].still;
                if (const Vec3 place = parent.inverse() * Vec3(wanted.position(j) * units); place.allFinite())
                    parts.translation = place;
                // Rounding alone must not make a joint that only turns seem to slide.
                if ((parent.linear * (parts.translation - keys[j].still.translation)).norm() < 5e-5F * units)
                    parts.translation = keys[j].still.translation;
                parts.rotation = imported::nodeRotation(parent, parts.scale, wanted.rotation(j));
                worlds[j] = parent * parts.affine();
                keys[j].translations[frame] = parts.translation;
                keys[j].rotations[frame] = parts.rotation;
            }
        }
    });
    for (JointKeys& joint : keys)
        for (std::size_t frame = 1; frame < joint.rotations.size(); ++frame)
            if (joint.rotations[frame].dot(joint.rotations[frame - 1]) < 0)
                joint.rotations[frame].coeffs() *= -1;
}

std::size_t addTimes(Document& document, int frames, double frameTime) {
    std::vector<float> times(frames);
    for (std::size_t frame = 1; frame < times.size(); ++frame)
        times[frame] = std::max(static_cast<float>(static_cast<double>(frame) * frameTime),
                                std::nextafter(times[frame - 1], std::numeric_limits<float>::max()));
    const std::size_t index = addAccessor(document, times, "SCALAR");
    document.json["accessors"][index].update({{"min", {times.front()}}, {"max", {times.back()}}});
    return index;
}

std::string freeAnimationName(const Document& document, std::string_view wanted) {
    std::vector<std::string> names;
    for (const Json& animation : member(document.json, "animations"))
        names.push_back(animation.value("name", ""));
    names.push_back(validUtf8(std::string(wanted)));
    return uniqueNames(std::move(names), "animation").back();
}

} // namespace

std::string addAnimation(Document& document, const Skeleton& skeleton, std::span<const int> nodeOfJoint,
                         const Clip& clip, std::string_view name) {
    std::vector<JointKeys> keys = emptyKeys(document, skeleton, nodeOfJoint, clip.frameCount());
    fillKeys(skeleton, clip, keys);

    Json animation{{"name", freeAnimationName(document, name)}};
    const std::size_t allTimes = addTimes(document, clip.frameCount(), clip.frameTime());
    // Players leave what an animation does not set as the last one left it.
    const bool holdTheRest = !member(document.json, "animations").empty();
    const std::size_t startTime = holdTheRest ? addTimes(document, 1, 0) : 0;
    const auto addChannel = [&](int node, std::string_view path, const auto& values) {
        const std::size_t times = std::ssize(values) == clip.frameCount() ? allTimes : startTime;
        const std::size_t output = addAccessor(document, values, path == "rotation" ? "VEC4" : "VEC3");
        animation["channels"].push_back(
            {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
        animation["samplers"].push_back({{"input", times}, {"output", output}, {"interpolation", "LINEAR"}});
    };
    for (JointIndex j = 0; j < skeleton.size(); ++j) {
        const JointKeys& joint = keys[j];
        replaceMatrix(document.json["nodes"][nodeOfJoint[j]], joint.still);
        addChannel(nodeOfJoint[j], "rotation", joint.rotations);
        if (std::ranges::count(joint.translations, joint.still.translation) != clip.frameCount())
            addChannel(nodeOfJoint[j], "translation", joint.translations);
        else if (holdTheRest)
            addChannel(nodeOfJoint[j], "translation", std::vector{joint.still.translation});
        if (holdTheRest)
            addChannel(nodeOfJoint[j], "scale", std::vector{joint.still.scale});
    }
    document.json["animations"].push_back(animation);
    return animation["name"];
}

} // namespace understudy::gltf
