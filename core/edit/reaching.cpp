#include "core/edit/figure.h"
#include "core/edit/layers.h"
#include "core/edit/lookup.h"
#include "core/edit/operations.h"
#include "core/edit/reacher.h"
#include "core/math/rotation.h"

#include <fmt/format.h>

namespace understudy::edits {
namespace {

/// `change(frame)` is a turn in place and a move, both in the world's axes.
void follow(Editing& editing, JointIndex joint, const Reacher& reacher, const std::function<Transform(int)>& change) {
    Take& take = editing.take;
    std::vector<float> misses(take.clip.frameCount());
    forFrames({0, take.clip.frameCount()}, [&](int frame) {
        const auto [turn, move] = change(frame);
        if (move.isZero(0) && turn.vec().isZero(0))
            return;
        const Transform now = worldTransform(take.character.skeleton, take.clip.frame(frame), joint);
        misses[frame] = reacher.reach(take.clip.frame(frame), {turn * now.rotation, now.translation + move});
    });
    constexpr float noticeable = 0.02F;
    if (const auto worst = std::ranges::max_element(misses); worst != misses.end() && *worst > noticeable)
        editing.diagnostics.warn({take.character.file}, fmt::format("{} stops {:.0f} cm short of its goal at frame {}",
                                                                    take.character.skeleton[joint].name, *worst * 100,
                                                                    worst - misses.begin()));
}

/// Outside the range, the change that its nearer end needed fades out, so the joint eases into its own motion.
template <class Hold>
void holdOver(const Hold& edit, Editing& editing, JointIndex joint, const Reacher& reacher) {
    const Take& take = editing.take;
    const FrameRange range = rangeIn(take.clip, edit.frames);
    const auto worldAt = [&](int frame) {
        return worldTransform(take.character.skeleton, take.clip.frame(frame), joint);
    };
    std::vector<Transform> changes(range.size(), {Quat::Identity(), edit.offsetWorld});
    const Transform anchor = worldAt(range.begin);
    for (int i = 1; edit.mode == PinMode::Pin && i < range.size(); ++i) {
        const Transform now = worldAt(range.begin + i);
        changes[i] = {anchor.rotation * now.rotation.conjugate(),
                      anchor.translation + edit.offsetWorld - now.translation};
    }
    follow(editing, joint, reacher, [&](int frame) -> Transform {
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
    follow(editing, joint, Reacher(editing.take.character, joint), [&](int frame) {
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
    holdOver(edit, editing, joint, Reacher(character, joint));
}

void perform(const DragJoint& edit, Editing& editing) {
    const Character& character = editing.take.character;
    const JointIndex joint = jointNamed(character, edit.joint);
    holdOver(edit, editing, joint, Reacher(character, joint, edit.depth, {float(edit.tolerance), edit.iterations}));
}

} // namespace understudy::edits
