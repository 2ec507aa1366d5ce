#include "core/quality/quality.h"

#include "core/math/rotation.h"
#include "core/quality/footwork.h"
#include "core/quality/gesture.h"
#include "core/quality/sampling.h"

namespace understudy {
namespace {

/// Metres, on a body 175 cm tall, that soft tissue and sleeves yield where an upper arm lies against the trunk.
constexpr float armpitGive = 0.035F;
/// Metres, likewise, that an animator leaves an arm in the body rather than turn it further than `largeTurn`.
constexpr float modestOverlap = 0.06F;
constexpr float largeTurn = radians(15);
constexpr float visibleSlip = 0.025F; ///< Metres, likewise. A foot that lands from a jump settles by less.
constexpr double snapSeconds = 1.0 / 30;
constexpr int snapSteps = 3; ///< A fast turn of the copy this many steps before or after excuses one of the result.
constexpr float leastSnap = radians(1);

using Readings = EnumArray<Measure, Reading>;
using Tracks = EnumArray<Measure, std::vector<Reading>>;

Reading armsInBody(const PosedSkin& posed) {
    using enum SkinPart;
    Reading deepest{0};
    for (const Side side : allOf<Side>())
        for (const SkinPart part : skinPartsOf(armOf(side)))
            for (const SkinPart solid : {Trunk, Head, LeftThigh, LeftShin, RightThigh, RightShin}) {
                const bool gives = solid == Trunk && part == skinPartsOf(armOf(side)).front();
                const float give = gives ? armpitGive * posed.skin().scale() : 0;
                if (const float depth = posed.depth(part, solid, deepest.value + give); depth > deepest.value + give)
                    deepest = {depth - give, part, solid};
            }
    return deepest;
}

/// Thighs that rub are no fault, unless they are all that the legs have.
Reading limbsInLimbs(const PosedSkin& posed) {
    Reading deepest{0};
    for (const Limb limb : allOf<Limb>())
        for (const SkinPart part : skinPartsOf(limb))
            if (part != skinPartsOf(limb).front() || part == posed.skin().endOf(limb))
                for (const SkinPart same : skinPartsOf(limb))
                    deepest.note({posed.depth(part, mirrored(same), deepest.value), part, mirrored(same)});
    return deepest;
}

/// Of the parts that the performer's hand rests on, the character's needs to keep one.
Reading missedTouch(const PosedSkin& posed, Limb arm, SkinParts touched) {
    const SkinPart hand = posed.skin().endOf(arm);
    Reading least{PosedSolid::endless};
    for (const SkinPart part : allOf<SkinPart>()) {
        if (!touched[static_cast<std::size_t>(part)])
            continue;
        if (const float miss = posed[hand].missOf(posed[part]); miss < least.value)
            least = {miss, hand, part};
    }
    return std::isfinite(least.value) ? least : Reading();
}

Readings readSkin(const PosedSkin& posed, const Intent& intent) {
    Readings readings;
    readings[Measure::Penetration] = armsInBody(posed);
    readings[Measure::LimbOverlap] = limbsInLimbs(posed);
    readings[Measure::HandSides] = readHandSides(posed, intent);
    readings[Measure::GripGap] = readGripGap(posed, intent);
    for (const SkinPart part : allOf<SkinPart>())
        readings[Measure::UnderFloor].note({posed.depthUnderFloor(part), part});
    for (const Side side : allOf<Side>()) {
        Reading miss = missedTouch(posed, armOf(side), intent.touched[side]);
        miss.excused = intent.hands != Hands::Apart && miss.other == mirrored(miss.part); // Measure::GripGap judges it.
        readings[Measure::ContactError].note(miss);
        if (const SkinPart foot = posed.skin().endOf(legOf(side)); intent.onFloor[side])
            readings[Measure::Hovering].note({std::max(posed.lowest(foot), 0.0F), foot});
    }
    return readings;
}

/// True for a modest overlap of an arm that holds a two-handed gesture, or is already turned far from `copy`, which may
/// be empty.
bool isLesserEvil(const Reading& overlap, const PosedSkin& posed, const Intent& intent, LocalPoseView copy) {
    const Skin& skin = posed.skin();
    const std::optional<Limb> limb = limbOf(overlap.part);
    if (!limb || !limbRoles[*limb].isArm || overlap.value > modestOverlap * skin.scale())
        return false;
    const JointIndex shoulder = skin.roles()[limbRoles[*limb].upper];
    return intent.hands != Hands::Apart ||
           (!copy.empty() && angleBetween(posed.world().rotation(shoulder),
                                          worldTransform(skin.skeleton(), copy, shoulder).rotation) > largeTurn);
}

/// The eye sees how far a foot slips, and not how fast.
void excuseShortSlips(std::span<Reading> track, float scale, double frameTime) {
    const auto slips = [&](const Reading& reading) {
        return reading.value > measureTraits[Measure::FootSkate].visible * scale;
    };
    for (auto begin = track.begin(); (begin = std::find_if(begin, track.end(), slips)) != track.end();) {
        const auto end = std::find_if_not(begin, track.end(), slips);
        double slid = 0;
        for (const Reading& reading : std::span(begin, end))
            slid += reading.value * frameTime;
        for (; begin != end; ++begin)
            begin->excused = slid < visibleSlip * scale;
    }
}

void readSkate(const Skin& skin, const Clip& clip, std::span<const Intent> intents, std::span<Reading> track,
               const Progress& progress) {
    const Footwork feet(skin, clip, progress);
    for (int frame = 0; frame < clip.frameCount(); ++frame)
        for (const Side side : allOf<Side>())
            if (intents[frame].standing[side])
                track[frame].note({feet.slide(frame, side), skin.endOf(legOf(side))});
    excuseShortSlips(track, skin.scale(), clip.frameTime());
}

std::vector<JointIndex> jointsThatMoveSkin(const Skin& skin) {
    std::vector<bool> moves(skin.skeleton().size());
    for (const SkinPart part : allOf<SkinPart>())
        for (const Solid::JointBox& box : skin[part].jointBoxes())
            moves[box.joint] = true;
    std::vector<JointIndex> joints;
    for (JointIndex joint = 0; joint < skin.skeleton().size(); ++joint)
        if (moves[joint])
            joints.push_back(joint);
    return joints;
}

/// False where a joint's turn between two frames is surely no snap, which is quick to see: the chord between two unit
/// quaternions is 2 sin(angle / 4), so a chord of under 1.5 times another spans under twice its angle.
WideMask maySnap(const Clip& clip, const Clip& copied, const Bundle& starts, int step, JointIndex joint) {
    const auto squaredChord = [&](const Clip& of) {
        const auto after = [&](int frames) {
            return WideQuat::load(
                [&](int lane) -> const Quat& { return of.frame(starts[lane] + frames)[joint].rotation; });
        };
        const WideQuat a = after(0);
        const WideQuat b = after(step);
        const WideFloat sign = where(a.dot(b) < 0, WideFloat(-1), WideFloat(1));
        const WideQuat chord(a.w - b.w * sign, a.vec - b.vec * sign);
        return chord.dot(chord);
    };
    return vectorised(
        [&] { return squaredChord(clip) > max(squaredChord(copied) * (1.5F * 1.5F), leastSnap * leastSnap / 5); });
}

} // namespace

std::vector<Reading> readSnaps(const Skin& skin, const Clip& clip, const Clip& copied) {
    assert(copied.frameCount() == clip.frameCount() && copied.jointCount() == clip.jointCount());
    std::vector<Reading> track(clip.frameCount(), {0});
    const int step = framesIn(snapSeconds, clip);
    const int starts = std::max(clip.frameCount() - step, 0);
    const std::vector<JointIndex> joints = jointsThatMoveSkin(skin);
    const auto turn = [&](const Clip& of, int frame, JointIndex joint) {
        return angleBetween(of.frame(frame)[joint].rotation, of.frame(frame + step)[joint].rotation);
    };
    const auto excess = [&](int frame, JointIndex joint) {
        const float own = turn(clip, frame, joint);
        float beyond = own < leastSnap ? 0 : own - 2 * turn(copied, frame, joint);
        const int end = std::min(frame + snapSteps * step + 1, starts);
        for (int near = std::max(frame - snapSteps * step, 0); near < end && beyond > 0; ++near)
            beyond = std::min(beyond, own - 2 * turn(copied, near, joint));
        return std::max(beyond, 0.0F);
    };
    const auto run = [&](std::size_t begin, std::size_t end) {
        forEachBundle(begin, end, 1, [&](const Bundle& frames) {
            for (const JointIndex joint : joints)
                if (const WideMask suspect = maySnap(clip, copied, frames, step, joint); anyLane(suspect))
                    frames.forEach([&](int lane, int frame) {
                        if (suspect[lane])
                            track[frame + step].note({degrees(excess(frame, joint)), skin.partOf(joint)});
                    });
        });
    };
    parallelFor(starts, cheapFramesPerRun, run);
    return track;
}

Quality measureQuality(const Skin& skin, const Clip& clip, std::span<const Intent> intents, const Progress& progress,
                       const Clip* copied) {
    assert(std::ssize(intents) == clip.frameCount());
    skin.prepare();
    Tracks tracks;
    for (std::vector<Reading>& track : tracks)
        track.resize(clip.frameCount());
    forEachSample(skin, clip, progress.part(0, 0.8F), [&](FrameRange frames, const PosedSkin& posed) {
        const Intent& intent = intents[frames.begin];
        Readings readings = readSkin(posed, intent);
        const LocalPoseView copy = copied != nullptr ? copied->frame(frames.begin) : LocalPoseView();
        for (const Measure overlap : {Measure::Penetration, Measure::LimbOverlap})
            readings[overlap].excused = isLesserEvil(readings[overlap], posed, intent, copy);
        for (const Measure measure : allOf<Measure>())
            std::fill_n(tracks[measure].begin() + frames.begin, frames.size(), readings[measure]);
    });
    readSkate(skin, clip, intents, tracks[Measure::FootSkate], progress.part(0.8F, 1));
    Quality quality;
    for (const Measure measure : allOf<Measure>())
        quality[measure] = figureOf(measure, tracks[measure], skin.scale());
    return quality;
}

} // namespace understudy
