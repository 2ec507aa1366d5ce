#include "core/edit/posing.h"

#include "core/edit/joint_ik.h"
#include "core/edit/lookup.h"
#include "core/math/rotation.h"

namespace understudy {
namespace {

using edits::Control;
using edits::Correction;
using edits::KeySide;
using edits::KeyTrack;
using edits::Layer;
using edits::Tangent;
using edits::TrackKey;

bool addsNothing(const TrackKey& key) {
    return key.value.isZero(1e-6F);
}

edits::KeyHandle& handleOf(edits::LayerKey& key, KeySide side) {
    return side == KeySide::In ? key.in : key.out;
}

void storeTangent(edits::LayerKey& key, KeySide side, const Tangent& tangent) {
    handleOf(key, side).frames = std::abs(tangent.frames);
    setCorrection(handleOf(key, side), tangent.offset);
}

/// Gives a new key between two neighbours, and them, the handles that keep the curve as it is (de Casteljau).
void splitCurve(Layer& layer, const TrackKey& from, const TrackKey& to, std::size_t added) {
    using Point = Eigen::Matrix<double, 8, 1>; // A frame, and the channels.
    const auto point = [](double frame, const Correction& value) {
        return (Point() << frame, value.cast<double>()).finished();
    };
    const Tangent& out = from.tangents[KeySide::Out];
    const Tangent& in = to.tangents[KeySide::In];
    if (from.value == to.value && out.offset.isZero(0) && in.offset.isZero(0))
        return;
    const double u = curveParameter(from, to, layer.keys[added].frame);
    const auto between = [u](const Point& a, const Point& b) -> Point { return a + (b - a) * u; };
    const Point start = point(from.frame, from.value);
    const Point end = point(to.frame, to.value);
    const Point second = start + point(out.frames, out.offset);
    const Point third = end + point(in.frames, in.offset);
    const Point afterStart = between(start, second);
    const Point beforeEnd = between(third, end);
    const Point before = between(afterStart, between(second, third));
    const Point after = between(between(second, third), beforeEnd);
    const auto store = [&](std::size_t key, KeySide side, const Point& offset) {
        if (key != TrackKey::implied)
            storeTangent(layer.keys[key], side, {offset[0], offset.tail<7>().cast<float>()});
    };
    store(from.index, KeySide::Out, afterStart - start);
    store(added, KeySide::In, before - between(before, after));
    store(added, KeySide::Out, after - between(before, after));
    store(to.index, KeySide::In, beforeEnd - end);
}

/// The frame, beyond `edge` in the direction `step`, at which a change has faded to nothing.
int falloffEnd(const Layer& layer, const KeyTrack& track, int edge, int step, int ease, int frameCount) {
    const TrackKey* own = track.keyAt(edge);
    const bool keyed = own != nullptr && !addsNothing(*own);
    int distance = keyed ? frameCount : ease + 1;
    for (const TrackKey& key : track.keys())
        if (const int away = (key.frame - edge) * step; away > 0 && (keyed || !addsNothing(key)))
            distance = std::min(distance, away);
    if (const int end = edge + step * distance; end >= 0 && end < frameCount)
        return end;
    // No key can stand outside the clip, so the layer's own falloff takes over.
    return edge + step * (layer.falloff > 0 ? layer.falloff : 1000 * frameCount);
}

/// The part of a move that the joint can make in that frame.
Vec3 reachableMove(const Take& shown, JointIndex joint, const PoseChange& change) {
    const Skeleton& skeleton = shown.character.skeleton;
    const LocalPoseView seen = shown.clip.frame(change.frame);
    LocalPose pose(seen.begin(), seen.end());
    const Transform from = worldTransform(skeleton, pose, joint);
    const float miss = edits::JointIk(shown.character, joint)
                           .correct(pose, from, edits::correctionOf(Quat::Identity(), change.moveWorld, 0));
    return miss < 1e-3F ? change.moveWorld : Vec3(worldTransform(skeleton, pose, joint).translation - from.translation);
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

float Falloff::shareAt(double frame) const {
    const auto at = static_cast<float>(frame);
    return frame < frames.begin ? smoothStep(float(before), float(frames.begin), at)
                                : smoothStep(float(after), float(frames.end - 1), at);
}

Falloff falloffOf(const Layer& layer, const Take& shown, Control control, const PoseRange& range) {
    const KeyTrack track(layer, shown.character, control);
    const int count = shown.clip.frameCount();
    return {range.frames, falloffEnd(layer, track, range.frames.begin, -1, range.ease, count),
            falloffEnd(layer, track, range.frames.end - 1, 1, range.ease, count)};
}

void keyChange(Layer& layer, const Take& shown, Control control, const PoseRange& range, const PoseChange& change) {
    assert(range.frames.begin >= 0 && range.frames.size() > 0 && range.frames.end <= shown.clip.frameCount());
    const Skeleton& skeleton = shown.character.skeleton;
    const LocalPoseView seen = shown.clip.frame(change.frame);
    const Quat world = worldTransform(skeleton, seen, control.joint).rotation;
    const Quat parent = worldTransform(skeleton, seen, skeleton.parent(control.joint)).rotation;
    const Quat turn = world.conjugate() * change.turnWorld * world;
    const Vec3 move =
        control.reach ? reachableMove(shown, control.joint, change) : parent.conjugate() * change.moveWorld;
    const float weight = keyingWeight(layer);

    const Falloff falloff = falloffOf(layer, shown, control, range);
    for (const int frame : {falloff.before, range.frames.begin, range.frames.end - 1, falloff.after})
        if (frame >= 0 && frame < shown.clip.frameCount())
            addKey(layer, shown.character, control, frame, shown.clip.frameCount());
    const KeyTrack track(layer, shown.character, control);
    std::vector<std::size_t> inTheWay;
    for (const TrackKey& found : track.keys()) {
        edits::LayerKey& key = layer.keys[found.index];
        if (key.frame >= range.frames.begin && key.frame < range.frames.end) {
            if (!change.turnWorld.vec().isZero(0))
                key.rotation = scaledRotation(scaledRotation(key.rotation, weight) * turn, 1 / weight);
            key.translation += move / weight;
            key.swivelDegrees += degrees(change.swivel) / weight;
        } else if (key.frame > falloff.before && key.frame < falloff.after) {
            inTheWay.push_back(found.index); // It adds nothing, or the falloff would have stopped at it.
        }
    }
    std::ranges::sort(inTheWay, std::greater());
    for (const std::size_t index : inTheWay)
        layer.keys.erase(layer.keys.begin() + static_cast<std::ptrdiff_t>(index));
}

std::size_t addKey(Layer& layer, const Character& character, Control control, int frame, int frameCount) {
    const auto append = [&](int at, const Correction& value) {
        layer.keys.push_back({.joint = character.skeleton.label(control.joint), .frame = at, .reach = control.reach});
        setCorrection(layer.keys.back(), value);
        return layer.keys.size() - 1;
    };
    KeyTrack track(layer, character, control);
    if (const TrackKey* key = track.keyAt(frame))
        return key->index;
    // Beyond the outer keys, the end of the layer's falloff becomes a key first, or it would move out with the new one.
    if (const auto keys = track.keys(); !keys.empty() && (frame < keys.front().frame || frame > keys.back().frame)) {
        const bool early = frame < keys.front().frame;
        const TrackKey& end = early ? track.nodes().front() : track.nodes().back();
        if (end.index == TrackKey::implied && !addsNothing(early ? keys.front() : keys.back()) && end.frame != frame &&
            end.frame >= 0 && end.frame < frameCount) {
            append(end.frame, Correction::Zero());
            track = KeyTrack(layer, character, control);
        }
    }
    const std::size_t added = append(frame, track.at(frame));
    const auto next = std::ranges::upper_bound(track.nodes(), frame, {}, &TrackKey::frame);
    if (next != track.nodes().begin() && next != track.nodes().end() && std::prev(next)->frame != frame)
        splitCurve(layer, *std::prev(next), *next, added);
    return added;
}

void setTangent(Layer& layer, const TrackKey& key, KeySide side, const Tangent& tangent, bool aligned) {
    const Tangent& was = key.tangents[side];
    assert(tangent.frames * was.frames > 0);
    storeTangent(layer.keys.at(key.index), side, tangent);
    const KeySide otherSide = side == KeySide::In ? KeySide::Out : KeySide::In;
    Tangent other = key.tangents[otherSide];
    if (!aligned || other.frames == 0)
        return;
    const Correction slope = tangent.offset / float(tangent.frames);
    const auto changed = ((slope - was.offset / float(was.frames)).array().abs() > 1e-7F).eval();
    other.offset = changed.select(slope * float(other.frames), other.offset);
    storeTangent(layer.keys.at(key.index), otherSide, other);
}

float keyingWeight(const Layer& layer) {
    return layer.weight < 0.05 ? 1.0F : static_cast<float>(layer.weight);
}

void slideKey(edits::MotionPath& path, std::size_t key, int frame) {
    slideAmong(path.keys, key, frame, [](const auto& /*a*/, const auto& /*b*/) { return true; });
}

void slideKey(edits::Layer& layer, std::size_t key, int frame) {
    slideAmong(layer.keys, key, frame,
               [](const auto& a, const auto& b) { return a.joint == b.joint && a.reach == b.reach; });
}

std::vector<edits::PosedJoint> copyPose(const Take& shown, int frame) {
    std::vector<edits::PosedJoint> pose;
    for (const Transform& local : shown.clip.frame(edits::frameIn(shown.clip, frame)))
        pose.push_back(
            {shown.character.skeleton.label(static_cast<JointIndex>(pose.size())), local.rotation, local.translation});
    return pose;
}

Edit pinEdit(const Take& shown, JointIndex joint, FrameRange frames, int ease, int frame) {
    const Skeleton& skeleton = shown.character.skeleton;
    const auto placeIn = [&](int at) {
        return worldTransform(skeleton, shown.clip.frame(std::min(at, shown.clip.frameCount() - 1)), joint).translation;
    };
    const Vec3 offset = placeIn(frame) - placeIn(frames.begin);
    if (edits::limbEndingAt(shown.character, joint))
        return edits::PinLimb{skeleton.label(joint), frames, edits::PinMode::Pin, offset, ease};
    return edits::DragJoint{skeleton.label(joint), frames, edits::PinMode::Pin, offset, ease};
}

} // namespace understudy
