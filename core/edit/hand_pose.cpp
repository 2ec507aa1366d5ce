#include "core/edit/body_placement.h"
#include "core/edit/layers.h"
#include "core/edit/lookup.h"
#include "core/edit/operations.h"

namespace understudy::edits {

void perform(const HandPose& edit, Editing& editing) {
    const Character& character = editing.take.character;
    Clip& clip = editing.take.clip;
    const FrameRange range = rangeIn(clip, edit.frames);
    bool posed = false;
    for (const Side side : allOf<Side>()) {
        const Hand hand = handOf(character, side);
        if (!hand.hasFingers() || edit.side == (side == Side::Left ? Hands::Right : Hands::Left))
            continue;
        posed = true;
        const LocalPose shaped = shapedHand(character, hand, edit.shape);
        forFrames({0, clip.frameCount()}, [&](int frame) {
            const auto outside = [&](int at) { return std::abs(at - std::clamp(at, range.begin, range.end - 1)); };
            const int lap = clip.loops ? clip.frameCount() : 0; // A loop eases across its seam.
            const int distance = std::min({outside(frame), outside(frame - lap), outside(frame + lap)});
            if (distance <= edit.ease)
                blendFingers(hand, shaped, fade(distance, edit.ease + 1), clip.frame(frame));
        });
        editing.markEnds(range, character.skeleton.label(hand.wrist));
    }
    if (!posed)
        throw Error({character.file}, "that hand has no finger joints with roles, so it cannot be posed");
}

} // namespace understudy::edits
