#include "core/edit/body_placement.h"
#include "core/edit/joint_ik.h"
#include "core/edit/layers.h"
#include "core/edit/lookup.h"
#include "core/edit/operations.h"
#include "core/math/rotation.h"

#include <fmt/format.h>

namespace understudy::edits {
namespace {

/// How far a path's keys move the trail at a frame. It passes through every key.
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

/// `change(frame)` is a turn in place and a move, both in the world's axes.
void follow(Editing& editing, JointIndex joint, const JointIk& ik, Wrist wrist,
            const std::function<Transform(int)>& change) {
    Take& take = editing.take;
    std::vector<float> misses(take.clip.frameCount());
    forFrames({0, take.clip.frameCount()}, [&](int frame) {
        const auto [turn, move] = change(frame);
        if (move.isZero(0) && turn.vec().isZero(0))
            return;
        const Transform now = worldTransform(take.character.skeleton, take.clip.frame(frame), joint);
        misses[frame] = ik.reach(take.clip.frame(frame), {turn * now.rotation, now.translation + move}, wrist);
    });
    warnOfMisses(take.character, joint, misses, editing.diagnostics);
}

/// Outside the range, the change that its nearer end needed fades out, so the joint eases into its own motion.
template <class Hold>
void holdOver(const Hold& edit, Editing& editing, JointIndex joint, const JointIk& ik) {
    const Take& take = editing.take;
    const FrameRange range = rangeIn(take.clip, edit.frames);
    const auto worldAt = [&](int frame) {
        return worldTransform(take.character.skeleton, take.clip.frame(frame), joint);
    };
    std::vector<Transform> changes(range.size(), {Quat::Identity(), edit.offsetWorld});
    const bool pinned = edit.mode == PinMode::Pin;
    // A pinned hand keeps the angle at which its forearm carries it to the pin.
    Transform anchor = worldAt(range.begin);
    anchor.translation += edit.offsetWorld;
    LocalPose first(take.clip.frame(range.begin).begin(), take.clip.frame(range.begin).end());
    ik.reach(first, anchor, Wrist::Follows);
    anchor.rotation = worldTransform(take.character.skeleton, first, joint).rotation;
    for (int i = 0; pinned && i < range.size(); ++i) {
        const Transform now = worldAt(range.begin + i);
        changes[i] = {anchor.rotation * now.rotation.conjugate(), anchor.translation - now.translation};
    }
    follow(editing, joint, ik, pinned ? Wrist::Limited : Wrist::Follows, [&](int frame) -> Transform {
        const int inside = std::clamp(frame, range.begin, range.end - 1);
        const float share = fade(frame - inside, edit.ease + 1);
        const Transform& change = changes[inside - range.begin];
        return {scaledRotation(change.rotation, share), change.translation * share};
    });
    editing.markEnds(range, edit.joint);
}

} // namespace

void perform(const MotionPath& edit, Editing& editing) {
    if (edit.keys.empty())
        return;
    const JointIndex joint = jointNamed(editing.take.character, edit.joint);
    for (std::size_t key = 0; key < edit.keys.size(); ++key)
        editing.mark(FrameMark::Kind::Key, frameIn(editing.take.clip, edit.keys[key].frame), edit.joint, key);
    follow(editing, joint, JointIk(editing.take.character, joint), Wrist::Follows, [&](int frame) {
        return Transform{Quat::Identity(), pathOffset(edit, frame)};
    });
}

void perform(const PinLimb& edit, Editing& editing) {
    const Character& character = editing.take.character;
    const JointIndex joint = jointNamed(character, edit.joint);
    if (!limbEndingAt(character, joint))
        throw Error(fmt::format("'{}' is no hand or foot of a mapped limb; pin leftHand, rightHand, leftFoot or "
                                "rightFoot, and drag any other joint",
                                edit.joint));
    holdOver(edit, editing, joint, JointIk(character, joint));
}

void perform(const DragJoint& edit, Editing& editing) {
    const Character& character = editing.take.character;
    const JointIndex joint = jointNamed(character, edit.joint);
    holdOver(edit, editing, joint, JointIk(character, joint, edit.depth, {float(edit.tolerance), edit.iterations}));
}

} // namespace understudy::edits
