#include "core/edit/loops.h"

#include "core/edit/body_placement.h"
#include "core/math/rotation.h"
#include "core/rig/posing.h"

namespace understudy {
namespace {

/// Less than this is rounding in a file, and more than this would show as a hitch once a cycle.
constexpr float sameTurnRadians = radians(0.5F);
constexpr float samePlaceMetres = 0.002F;
/// A cycle that is estimated to travel less than this is in place.
constexpr float leastTravelMetres = 0.002F;

/// The joints that can carry the body over the ground, parents first.
std::vector<JointIndex> travellers(const Character& character) {
    const Skeleton& skeleton = character.skeleton;
    const JointIndex hips = character.roles[Role::Hips];
    std::vector<JointIndex> joints;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (skeleton.parent(joint) == noJoint || skeleton.isAncestor(joint, hips))
            joints.push_back(joint);
    return joints;
}

/// How far a joint goes over the ground in one cycle. The step across the seam is not stored, but the steps d repeat
/// with the cycle, so it lies among known ones. The cubic through two on each side gives
/// d(0) = (4 (d(-1) + d(1)) - (d(-2) + d(2))) / 6.
Vec3 cycleTravel(const Skeleton& skeleton, const Clip& clip, JointIndex joint) {
    const int last = clip.frameCount() - 1;
    const auto at = [&](int frame) { return worldTransform(skeleton, clip.frame(frame), joint).translation; };
    const auto step = [&](int frame) -> Vec3 { return at(frame + 1) - at(frame); };
    if (last == 0)
        return Vec3::Zero();
    const Vec3 near = step(last - 1) + step(0);
    const Vec3 seam = last < 2 ? Vec3(near / 2) : (4 * near - step(last - 2) - step(1)) / 6;
    const Vec3 travel = edits::onGround(at(last) + seam - at(0));
    return travel.norm() < leastTravelMetres ? Vec3::Zero() : travel;
}

} // namespace

bool endsAsItStarts(const Character& character, const Clip& clip) {
    constexpr int fewestFrames = 4;
    if (clip.frameCount() < fewestFrames)
        return false;
    const WorldPose first = toWorld(character.skeleton, clip.frame(0));
    const WorldPose last = toWorld(character.skeleton, clip.frame(clip.frameCount() - 1));
    const JointIndex body = travellers(character).back();
    const Vec3 travel = edits::onGround(last.position(body) - first.position(body));
    for (JointIndex joint = 0; joint < character.skeleton.size(); ++joint) {
        // A root, and the IK targets that hang from it, may stay behind.
        const Vec3 moved = last.position(joint) - first.position(joint);
        if (angleBetween(first.rotation(joint), last.rotation(joint)) > sameTurnRadians ||
            std::min(moved.norm(), (moved - travel).norm()) > samePlaceMetres)
            return false;
    }
    return true;
}

LocalPose closingPose(const Character& character, const Clip& clip) {
    assert(!clip.empty());
    const Skeleton& skeleton = character.skeleton;
    LocalPose pose(clip.frame(0).begin(), clip.frame(0).end());
    for (const JointIndex joint : travellers(character)) {
        const Vec3 wanted =
            worldTransform(skeleton, clip.frame(0), joint).translation + cycleTravel(skeleton, clip, joint);
        const Vec3 gapWorld = wanted - worldTransform(skeleton, pose, joint).translation;
        if (gapWorld.norm() >= leastTravelMetres / 2)
            shiftInWorld(skeleton, pose, joint, gapWorld);
    }
    return pose;
}

Clip closedWith(const Clip& open, LocalPoseView closing) {
    Clip closed = Clip::uninitialised(open.jointCount(), open.frameCount() + 1, open.frameTime());
    for (int frame = 0; frame < closed.frameCount(); ++frame)
        std::ranges::copy(frame < open.frameCount() ? open.frame(frame) : closing, closed.frame(frame).begin());
    closed.name = open.name;
    closed.stepped = open.stepped;
    closed.curves = open.curves;
    for (ScalarCurve& curve : closed.curves)
        curve.values.push_back(curve.values.front());
    return closed;
}

} // namespace understudy
