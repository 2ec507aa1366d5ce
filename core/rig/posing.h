#pragma once

#include "core/rig/body_measures.h"

namespace understudy {

// Each of these changes one joint's local transform, to give it a place in the world. The joints below go with it.

void setWorld(const Skeleton& skeleton, LocalPoseRef pose, JointIndex joint, const Transform& world);
void setWorldRotation(const Skeleton& skeleton, LocalPoseRef pose, JointIndex joint, const Quat& rotationWorld);
void shiftInWorld(const Skeleton& skeleton, LocalPoseRef pose, JointIndex joint, const Vec3& offsetWorld);

/// A pose that is edited joint by joint in the world. Each edit carries the joints below.
class Posing {
public:
    Posing(const Skeleton& skeleton, LocalPose local);

    const LocalPose& local() const { return local_; }
    const WorldPose& world() const { return world_; }

    void setRotation(JointIndex joint, const Quat& rotationWorld);
    void turn(JointIndex joint, const Quat& turnWorld) { setRotation(joint, turnWorld * world_.rotation(joint)); }
    void shift(JointIndex joint, const Vec3& offsetWorld);

private:
    const Skeleton* skeleton_;
    LocalPose local_;
    WorldPose world_;
};

} // namespace understudy
