#include "core/edit/body_placement.h"
#include "core/edit/lookup.h"
#include "core/edit/loops.h"
#include "core/edit/operations.h"

namespace understudy::edits {
namespace {

Transform shiftBy(const Vec3& offset) {
    return {Quat::Identity(), offset};
}

} // namespace

void perform(const InPlace& edit, Editing& editing) {
    Clip& clip = editing.take.clip;
    requireFrames(clip);
    const BodyPlacement placement(editing.take);
    const int last = clip.frameCount() - 1;
    const Vec3 start = placement.position(clip.frame(0));
    const Vec3 step =
        clip.loops ? Vec3((placement.position(closingPose(editing.take.character, clip)) - start) / float(last + 1))
                   : (placement.position(clip.frame(last)) - start) / float(std::max(last, 1));
    forFrames({0, clip.frameCount()}, [&](int frame) {
        const Vec3 travel = edit.keepSway ? Vec3(step * float(frame)) : placement.position(clip.frame(frame)) - start;
        placement.move(clip.frame(frame), shiftBy(-onGround(travel)));
    });
}

void perform(const Centre& /*edit*/, Editing& editing) {
    Clip& clip = editing.take.clip;
    requireFrames(clip);
    const BodyPlacement placement(editing.take);
    placement.move(clip, shiftBy(-onGround(placement.position(clip.frame(0)))));
}

void perform(const FaceForward& /*edit*/, Editing& editing) {
    Clip& clip = editing.take.clip;
    requireFrames(clip);
    const BodyPlacement placement(editing.take);
    const Transform start = placement.stance(clip.frame(0));
    placement.move(clip, shiftBy(start.translation) * start.inverse());
}

void perform(const PutOnFloor& /*edit*/, Editing& editing) {
    Take& take = editing.take;
    requireFrames(take.clip);
    BodyPlacement(take).move(take.clip, shiftBy({0, -take.character.floor, 0}));
    take.character.floor = 0;
}

void perform(const TravelToRoot& edit, Editing& editing) {
    Take& take = editing.take;
    requireFrames(take.clip);
    JointIndex root = take.character.skeleton.parent(BodyPlacement(take).body());
    if (root == noJoint) {
        if (take.character.skeleton.find(edit.name) != noJoint)
            throw Error("there is a joint named '" + edit.name + "' already; give the new root another name");
        addRootJoint(take, edit.name);
        root = 0;
    }
    const BodyPlacement placement(take);
    const Skeleton& skeleton = take.character.skeleton;
    const Quat upright = worldTransform(skeleton, restPose(skeleton), root).rotation;
    forFrames({0, take.clip.frameCount()}, [&](int frame) {
        Transform world = placement.stance(take.clip.frame(frame));
        world.rotation = edit.turn ? world.rotation * upright : upright;
        world.translation.y() = take.character.floor;
        slideUnderChildren(skeleton, take.clip.frame(frame), root, world);
    });
}

void perform(const TravelToHips& /*edit*/, Editing& editing) {
    Take& take = editing.take;
    requireFrames(take.clip);
    const Skeleton& skeleton = take.character.skeleton;
    const JointIndex body = BodyPlacement(take).body();
    const WorldPose rest = toWorld(skeleton, restPose(skeleton));
    if (skeleton.parent(body) == noJoint)
        editing.diagnostics.note({take.character.file}, "the hips are the root, so they have the travel already");
    for (JointIndex joint = 0; joint < body; ++joint)
        if (skeleton.isAncestor(joint, body))
            forFrames({0, take.clip.frameCount()},
                      [&](int frame) { slideUnderChildren(skeleton, take.clip.frame(frame), joint, rest[joint]); });
}

} // namespace understudy::edits
