#pragma once

#include "core/rig/character.h"

#include <functional>

namespace understudy::edits {

/// Whether a joint's local transform changes over a clip.
struct JointActivity {
    bool turns = false;
    bool moves = false;

    bool still() const { return !turns && !moves; }
};
std::vector<JointActivity> activityOf(const Clip& clip);

/// Calls `body` for each frame of a range, on all cores.
void forFrames(FrameRange frames, const std::function<void(int)>& body);

Vec3 onGround(const Vec3& point);

/// Gives `joint` a new world transform, and keeps its children where they are.
void slideUnderChildren(const Skeleton& skeleton, LocalPoseRef pose, JointIndex joint, const Transform& world);

/// Reads and changes where a take's whole body stands and which way it faces. The character must outlive it.
class BodyPlacement {
public:
    explicit BodyPlacement(const Take& take);

    /// The hips; without that role, the first joint that travels.
    JointIndex body() const { return body_; }
    const JointActivity& activity(JointIndex joint) const { return activity_[joint]; }
    /// True for a dummy root: a joint above the body that never moves.
    bool isFixed(JointIndex joint) const { return fixed_[joint]; }

    Vec3 position(LocalPoseView pose) const;
    /// Radians about Y, from +Z.
    float heading(LocalPoseView pose) const;
    /// The point of the ground under the body, turned to its heading.
    Transform stance(LocalPoseView pose) const;

    /// Moves the whole pose in the world, leaving dummy roots where they are.
    void move(LocalPoseRef pose, const Transform& motion) const;
    void move(Clip& clip, const Transform& motion) const;

private:
    const Character& character_;
    std::vector<JointActivity> activity_;
    std::vector<bool> fixed_;
    std::vector<JointIndex> carriers_; ///< The topmost joints that are not fixed.
    JointIndex body_ = 0;
};

} // namespace understudy::edits
