#include "core/edit/layers.h"

#include "core/edit/lookup.h"
#include "core/edit/mirror.h"
#include "core/edit/operations.h"
#include "core/math/rotation.h"
#include "core/rig/posing.h"

#include <fmt/format.h>
#include <map>

namespace understudy::edits {
namespace {

/// One joint's corrections by frame; never empty.
using KeyTrack = std::map<int, Transform>;

std::map<JointIndex, KeyTrack> tracksOf(const Layer& layer, const Character& character) {
    std::map<JointIndex, KeyTrack> tracks;
    for (const LayerKey& key : layer.keys)
        tracks[jointNamed(character, key.joint)][key.frame] = {key.rotation.normalized(), key.translation};
    return tracks;
}

Transform scaledCorrection(const Transform& correction, float share) {
    return {scaledRotation(correction.rotation, share), correction.translation * share};
}

Transform correctionAt(const KeyTrack& track, int falloff, int frame) {
    const auto next = track.upper_bound(frame);
    if (next == track.begin() || next == track.end()) {
        const auto& [at, correction] = next == track.begin() ? *next : *track.rbegin();
        return falloff == 0 ? correction : scaledCorrection(correction, fade(frame - at, falloff));
    }
    const auto previous = std::prev(next);
    return interpolate(previous->second, next->second,
                       smoothStep(float(previous->first), float(next->first), float(frame)));
}

void correct(Transform& local, const Transform& correction, float share) {
    const Transform scaled = scaledCorrection(correction, share);
    local = {(local.rotation * scaled.rotation).normalized(), local.translation + scaled.translation};
}

LocalPose copiedPose(const PastePose& edit, const Take& take, Diagnostics& diagnostics) {
    const LocalPoseView base = take.clip.frame(frameIn(take.clip, edit.pose.empty() ? edit.from : edit.frame));
    LocalPose pose(base.begin(), base.end());
    int unknown = 0;
    for (const PosedJoint& posed : edit.pose) {
        if (const JointIndex joint = take.character.skeleton.findLabel(posed.joint); joint != noJoint)
            pose[joint] = {posed.rotation.normalized(), posed.translation};
        else
            ++unknown;
    }
    if (unknown > 0)
        diagnostics.warn({take.character.file},
                         fmt::format("{} joints of the pasted pose are not in this skeleton", unknown));
    return pose;
}

} // namespace

float fade(int distance, int falloff) {
    if (falloff <= 0)
        return distance == 0 ? 1 : 0;
    return smoothStep(float(falloff), 0, float(std::abs(distance)));
}

Transform layerCorrection(const Layer& layer, const Character& character, JointIndex joint, int frame) {
    const std::map<JointIndex, KeyTrack> tracks = tracksOf(layer, character);
    const auto track = tracks.find(joint);
    return track == tracks.end() ? Transform{} : correctionAt(track->second, layer.falloff, frame);
}

Vec3 pathOffset(const MotionPath& path, int frame) {
    const PathKey* before = nullptr;
    const PathKey* after = nullptr;
    for (const PathKey& key : path.keys) {
        const PathKey*& nearest = key.frame <= frame ? before : after;
        if (!nearest || std::abs(key.frame - frame) <= std::abs(nearest->frame - frame))
            nearest = &key;
    }
    const int gap = before && after ? after->frame - before->frame : clipEnd;
    Vec3 offset = Vec3::Zero();
    for (const PathKey* key : {before, after})
        if (key)
            offset += key->offsetWorld * fade(frame - key->frame, std::min(key->falloff, gap));
    return offset;
}

void perform(const Layer& edit, Editing& editing) {
    Clip& clip = editing.take.clip;
    for (std::size_t key = 0; key < edit.keys.size(); ++key)
        editing.mark(FrameMark::Kind::Key, frameIn(clip, edit.keys[key].frame), edit.keys[key].joint, key);
    const std::map<JointIndex, KeyTrack> tracks = tracksOf(edit, editing.take.character);
    forFrames({0, clip.frameCount()}, [&](int frame) {
        for (const auto& [joint, track] : tracks)
            correct(clip.frame(frame)[joint], correctionAt(track, edit.falloff, frame), float(edit.weight));
    });
}

void perform(const PastePose& edit, Editing& editing) {
    Take& take = editing.take;
    const Skeleton& skeleton = take.character.skeleton;
    const LocalPoseView present = take.clip.frame(frameIn(take.clip, edit.frame));
    const Figure figure(take);
    LocalPose copied = copiedPose(edit, take, editing.diagnostics);
    const Transform stance = figure.stance(edit.space == Space::World ? LocalPoseView(copied) : present);
    if (edit.mirrored)
        PoseMirror(take.character, figure).reflect(copied);
    figure.move(copied, stance * figure.stance(copied).inverse());

    LocalPose wanted(present.begin(), present.end());
    for (const JointIndex joint : jointsNamed(take.character, edit.joints)) {
        const Transform world = worldTransform(skeleton, copied, joint);
        if (joint == figure.body())
            setWorld(skeleton, wanted, joint, world);
        else if (edit.space == Space::World && !edit.joints.empty())
            setWorldRotation(skeleton, wanted, joint, world.rotation);
        else
            wanted[joint] = copied[joint];
    }

    std::vector<Transform> corrections(wanted.size());
    for (std::size_t joint = 0; joint < wanted.size(); ++joint)
        corrections[joint] = {present[joint].rotation.conjugate() * wanted[joint].rotation,
                              wanted[joint].translation - present[joint].translation};
    const FrameRange reach{std::max(edit.frame - edit.falloff, 0),
                           std::min(edit.frame + edit.falloff + 1, take.clip.frameCount())};
    forFrames(reach, [&](int frame) {
        for (std::size_t joint = 0; joint < corrections.size(); ++joint)
            correct(take.clip.frame(frame)[joint], corrections[joint], fade(frame - edit.frame, edit.falloff));
    });
    editing.mark(FrameMark::Kind::Key, edit.frame, "pose");
}

} // namespace understudy::edits
