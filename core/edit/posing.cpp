#include "core/edit/posing.h"

#include "core/edit/layers.h"
#include "core/edit/lookup.h"
#include "core/edit/reacher.h"
#include "core/math/rotation.h"

namespace understudy {
namespace {

/// A new key holds what the layer adds there already, so that adding it changes nothing at that frame.
edits::LayerKey& keyAt(edits::Layer& layer, const Character& character, JointIndex joint, int frame) {
    for (edits::LayerKey& key : layer.keys)
        if (key.frame == frame && edits::jointNamed(character, key.joint) == joint)
            return key;
    const Transform present = edits::layerCorrection(layer, character, joint, frame);
    layer.keys.push_back({character.skeleton.label(joint), frame, present.rotation, present.translation});
    return layer.keys.back();
}

/// A key is stored before the weight. On a layer that is nearly off, it is stored as if the layer were on.
float keyingWeight(const edits::Layer& layer) {
    return layer.weight < 0.05 ? 1.0F : static_cast<float>(layer.weight);
}

template <class Key, class Clashes>
void slideAmong(std::vector<Key>& keys, std::size_t key, int frame, const Clashes& clashes) {
    keys.at(key).frame = frame;
    for (std::size_t other = 0; other < keys.size(); ++other)
        if (other != key && keys[other].frame == frame && clashes(keys[other], keys[key])) {
            keys.erase(keys.begin() + static_cast<std::ptrdiff_t>(other));
            return;
        }
}

} // namespace

void keyTurn(edits::Layer& layer, const Take& shown, JointIndex joint, int frame, const Quat& turn, edits::Space axes) {
    const Quat world = worldTransform(shown.character.skeleton, shown.clip.frame(frame), joint).rotation;
    const Quat turnLocal = axes == edits::Space::World ? world.conjugate() * turn * world : turn;
    Quat& rotation = keyAt(layer, shown.character, joint, frame).rotation;
    const float weight = keyingWeight(layer);
    rotation = scaledRotation(scaledRotation(rotation, weight) * turnLocal, 1 / weight);
}

void keyMove(edits::Layer& layer, const Take& shown, JointIndex joint, int frame, const Vec3& moveWorld) {
    const Skeleton& skeleton = shown.character.skeleton;
    const Quat parent = worldTransform(skeleton, shown.clip.frame(frame), skeleton.parent(joint)).rotation;
    keyAt(layer, shown.character, joint, frame).translation += parent.conjugate() * moveWorld / keyingWeight(layer);
}

void dragPath(edits::MotionPath& path, int frame, const Vec3& moveWorld, int falloff) {
    const edits::PathKey key{frame, edits::pathOffset(path, frame) + moveWorld, falloff};
    if (const auto found = std::ranges::find(path.keys, frame, &edits::PathKey::frame); found != path.keys.end())
        *found = key;
    else
        path.keys.push_back(key);
}

void slideKey(edits::MotionPath& path, std::size_t key, int frame) {
    slideAmong(path.keys, key, frame, [](const auto& /*a*/, const auto& /*b*/) { return true; });
}

void slideKey(edits::Layer& layer, std::size_t key, int frame) {
    slideAmong(layer.keys, key, frame, [](const auto& a, const auto& b) { return a.joint == b.joint; });
}

std::vector<edits::PosedJoint> copyPose(const Take& shown, int frame) {
    std::vector<edits::PosedJoint> pose;
    for (const Transform& local : shown.clip.frame(edits::frameIn(shown.clip, frame)))
        pose.push_back(
            {shown.character.skeleton.label(static_cast<JointIndex>(pose.size())), local.rotation, local.translation});
    return pose;
}

Edit dragEdit(const Character& character, JointIndex joint, FrameRange frames, edits::PinMode mode,
              const Vec3& offsetWorld) {
    const std::string name = character.skeleton.label(joint);
    if (edits::limbEndingAt(character, joint))
        return edits::PinLimb{name, frames, mode, offsetWorld};
    return edits::DragJoint{name, frames, mode, offsetWorld};
}

} // namespace understudy
