#include "core/edit/figure.h"
#include "core/edit/lookup.h"
#include "core/edit/operations.h"
#include "core/math/rotation.h"
#include "core/rig/posing.h"

#include <fmt/format.h>

namespace understudy::edits {
namespace {

bool sameJoint(const Joint& a, const Joint& b) {
    return a.parent == b.parent && (a.rest.translation - b.rest.translation).norm() < 1e-4F &&
           angleBetween(a.rest.rotation, b.rest.rotation) < 2e-3F;
}

/// For each of our joints, the other's of the same role, or else of the same name.
std::vector<JointIndex> counterparts(const Character& ours, const Character& other) {
    std::vector<JointIndex> found;
    for (const Joint& joint : ours.skeleton.joints())
        found.push_back(other.skeleton.find(joint.name));
    for (const Role role : allOf<Role>())
        if (ours.roles.has(role) && other.roles.has(role))
            found[ours.roles[role]] = other.roles[role];
    return found;
}

/// The other take's motion on our skeleton, by way of the two T-poses. A joint that it lacks holds our last pose.
Clip borrowedMotion(const Take& ours, const Figure& figure, const Take& other) {
    const Character& character = ours.character;
    const std::vector<JointIndex> theirs = counterparts(character, other.character);
    const JointIndex body = figure.body();
    if (theirs[body] == noJoint)
        throw Error({other.character.file},
                    "its skeleton has no counterpart of '" + character.skeleton[body].name + "'; retarget it first");
    const float height = other.character.reference.world.position(theirs[body]).y();
    const float scale = height > 0.01F ? character.reference.world.position(body).y() / height : 1;

    Clip clip(ours.clip.frame(ours.clip.frameCount() - 1), other.clip.frameCount(), other.clip.frameTime());
    forFrames({0, clip.frameCount()}, [&](int frame) {
        const WorldPose world = toWorld(other.character.skeleton, other.clip.frame(frame));
        const LocalPoseRef pose = clip.frame(frame);
        for (JointIndex joint = 0; joint < clip.jointCount(); ++joint)
            if (theirs[joint] != noJoint && !figure.isFixed(joint))
                setWorldRotation(character.skeleton, pose, joint,
                                 other.character.carrier(theirs[joint], world).rotation *
                                     character.reference.world.rotation(joint));
        const Vec3 place = (world.position(theirs[body]) - Vec3(0, other.character.floor, 0)) * scale;
        figure.move(pose, {Quat::Identity(), place + Vec3(0, character.floor, 0) - figure.position(pose)});
    });
    clip.curves = other.clip.curves;
    return clip;
}

/// The curves of both clips, the second's from frame `start` on. A curve that one of them lacks is zero there.
std::vector<ScalarCurve> joinedCurves(const Clip& first, const Clip& second, int start) {
    std::vector<ScalarCurve> joined;
    const auto add = [&](const Clip& clip, int offset, bool fadesIn) {
        for (const ScalarCurve& curve : clip.curves) {
            auto into = std::ranges::find(joined, curve.name, &ScalarCurve::name);
            if (into == joined.end())
                into = joined.insert(into, {curve.name, std::vector<float>(start + second.frameCount())});
            for (int frame = 0; frame < clip.frameCount(); ++frame) {
                const float share = smoothStep(float(start - 1), float(first.frameCount()), float(offset + frame));
                into->values[offset + frame] += curve.values[frame] * (fadesIn ? share : 1 - share);
            }
        }
    };
    add(first, 0, false);
    add(second, start, true);
    return joined;
}

} // namespace

void perform(const Join& edit, Editing& editing) {
    Take& take = editing.take;
    requireFrames(take.clip);
    if (edit.file.empty() || !editing.context.loadTake)
        throw Error("name the file whose clip is to follow");
    Editing next{editing.context.loadTake(edit.file), editing.diagnostics, editing.context};
    if (next.take.clip.empty())
        throw Error({edit.file}, "it has no motion to join; use a file that has frames");
    perform(Resample{1 / take.clip.frameTime()}, next);

    const Figure figure(take);
    if (!std::ranges::equal(take.character.skeleton.joints(), next.take.character.skeleton.joints(), sameJoint)) {
        next.take = {take.character, borrowedMotion(take, figure, next.take)};
        editing.diagnostics.note({edit.file}, "its skeleton differs, so only its joints' rotations were joined");
    }
    Clip& second = next.take.clip;
    const int most = std::min(take.clip.frameCount(), second.frameCount());
    if (std::round(edit.blend / take.clip.frameTime()) > most)
        throw Error(fmt::format("a blend of {:g} s is longer than the shorter clip; use 0 to {:.3g}", edit.blend,
                                (most - 1) * take.clip.frameTime()));
    const auto overlap = static_cast<int>(std::lround(edit.blend / take.clip.frameTime()));
    const int start = take.clip.frameCount() - overlap;
    if (edit.align) {
        const int middle = std::min(start + overlap / 2, take.clip.frameCount() - 1);
        Figure(next.take).move(second, figure.stance(take.clip.frame(middle)) *
                                           figure.stance(second.frame(overlap / 2)).inverse());
    }

    const int length = allowedLength(second, double(start) + second.frameCount());
    Clip joined = Clip::uninitialised(second.jointCount(), length, take.clip.frameTime());
    forFrames({0, length}, [&](int frame) {
        const LocalPoseRef pose = joined.frame(frame);
        std::ranges::copy(frame < start ? take.clip.frame(frame) : second.frame(frame - start), pose.begin());
        if (frame < start || frame >= start + overlap)
            return;
        const float share = smoothStep(float(start - 1), float(start + overlap), float(frame));
        for (std::size_t joint = 0; joint < pose.size(); ++joint)
            pose[joint] = interpolate(take.clip.frame(frame)[joint], pose[joint], share);
    });
    joined.curves = joinedCurves(take.clip, second, start);
    take.clip = std::move(joined);
}

} // namespace understudy::edits
