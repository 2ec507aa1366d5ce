#include "core/edit/layers.h"

#include "core/edit/joint_ik.h"
#include "core/edit/lookup.h"
#include "core/edit/mirror.h"
#include "core/edit/operations.h"
#include "core/math/rotation.h"
#include "core/rig/posing.h"

#include <fmt/format.h>

namespace understudy::edits {
namespace {

void correct(Transform& local, const Transform& correction, float share) {
    local = {(local.rotation * scaledRotation(correction.rotation, share)).normalized(),
             local.translation + correction.translation * share};
}

/// A track that IK follows.
struct IkTrack {
    const KeyTrack& track;
    JointIk ik;
    std::vector<float> misses;
};

/// Each joint starts from where those above it have left it, but a foot from where it stood.
void applyIkTracks(std::vector<IkTrack>& targets, Take& take, int frame, float weight) {
    const LocalPoseRef pose = take.clip.frame(frame);
    struct Wanted {
        IkTrack* target;
        Correction correction;
        Transform before;
    };
    std::vector<Wanted> wanted;
    for (IkTrack& target : targets)
        if (const Correction correction = target.track.at(frame) * weight; !correction.isZero(0))
            wanted.push_back(
                {&target, correction, worldTransform(take.character.skeleton, pose, target.track.control().joint)});
    const auto footMove = [&wanted](JointIndex foot) -> Vec3 {
        for (const Wanted& one : wanted)
            if (one.target->track.control().joint == foot)
                return moveOf(one.correction);
        return Vec3::Zero();
    };
    for (const auto& [target, correction, before] : wanted) {
        const Transform from =
            target->ik.isFoot() ? before : worldTransform(take.character.skeleton, pose, target->track.control().joint);
        target->misses[frame] = target->ik.correct(pose, from, correction, footMove);
    }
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

void warnOfMisses(const Character& character, JointIndex joint, const std::vector<float>& misses,
                  Diagnostics& diagnostics) {
    constexpr float noticeable = 0.02F;
    if (const auto worst = std::ranges::max_element(misses); worst != misses.end() && *worst > noticeable)
        diagnostics.warn({character.file},
                         fmt::format("{} stops {:.0f} cm short of its goal at frame {}", character.skeleton[joint].name,
                                     *worst * 100, worst - misses.begin()));
}

void perform(const Layer& edit, Editing& editing) {
    Clip& clip = editing.take.clip;
    for (std::size_t key = 0; key < edit.keys.size(); ++key)
        editing.mark(FrameMark::Kind::Key, frameIn(clip, edit.keys[key].frame), edit.keys[key].joint, key);
    const Character& character = editing.take.character;
    const std::vector<KeyTrack> tracks = tracksOf(edit, character);
    std::vector<IkTrack> targets;
    for (const KeyTrack& track : tracks)
        if (track.control().reach)
            targets.push_back(
                {track, JointIk(character, track.control().joint), std::vector<float>(clip.frameCount())});
    const auto weight = static_cast<float>(edit.weight);
    forFrames({0, clip.frameCount()}, [&](int frame) {
        for (const KeyTrack& track : tracks) {
            if (track.control().reach)
                continue;
            if (const Correction correction = track.at(frame); !correction.isZero(0))
                correct(clip.frame(frame)[track.control().joint], {turnOf(correction), moveOf(correction)}, weight);
        }
        applyIkTracks(targets, editing.take, frame, weight);
    });
    for (const IkTrack& target : targets)
        warnOfMisses(character, target.track.control().joint, target.misses, editing.diagnostics);
}

void perform(const PastePose& edit, Editing& editing) {
    Take& take = editing.take;
    const Skeleton& skeleton = take.character.skeleton;
    const LocalPoseView present = take.clip.frame(frameIn(take.clip, edit.frame));
    const BodyPlacement placement(take);
    LocalPose copied = copiedPose(edit, take, editing.diagnostics);
    const Transform stance = placement.stance(edit.space == Space::World ? LocalPoseView(copied) : present);
    if (edit.mirrored)
        PoseMirror(take.character, placement).reflect(copied);
    placement.move(copied, stance * placement.stance(copied).inverse());

    LocalPose wanted(present.begin(), present.end());
    for (const JointIndex joint : jointsNamed(take.character, edit.joints)) {
        const Transform world = worldTransform(skeleton, copied, joint);
        if (joint == placement.body())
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
