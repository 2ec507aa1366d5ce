#pragma once

#include "core/anim/clip.h"
#include "core/math/wide_transform.h"

namespace understudy {

/// A WorldPose in each lane.
struct WidePose {
    std::vector<WideTransform> joints;

    WidePose() = default;
    /// The same pose in all lanes.
    explicit WidePose(const WorldPose& all) : joints(all.joints.begin(), all.joints.end()) {}

    WideTransform& operator[](JointIndex joint) { return joints[joint]; }
    const WideTransform& operator[](JointIndex joint) const { return joints[joint]; }
    const WideVec3& position(JointIndex joint) const { return joints[joint].translation; }
    const WideQuat& rotation(JointIndex joint) const { return joints[joint].rotation; }
};

/// A local pose for each lane, which it refers to. Lanes may share one if they are given the same values.
class LanePoses {
public:
    explicit LanePoses(LocalPoseRef all) { poses_.fill(all.data()); }
    LanePoses(Clip& clip, const Bundle& frames) {
        for (int lane = 0; lane < laneCount; ++lane)
            poses_[lane] = clip.frame(frames[lane]).data();
    }

    WideQuat rotation(JointIndex joint) const {
        return WideQuat::load([&](int lane) -> const Quat& { return poses_[lane][joint].rotation; });
    }
    WideTransform operator[](JointIndex joint) const {
        return WideTransform::load([&](int lane) -> const Transform& { return poses_[lane][joint]; });
    }
    WideVec3 translation(JointIndex joint) const { return (*this)[joint].translation; }
    void setRotation(JointIndex joint, const WideQuat& rotation) const {
        rotation.store([&](int lane) -> Quat& { return poses_[lane][joint].rotation; });
    }
    void setTranslation(JointIndex joint, const WideVec3& translation) const {
        for (int lane = laneCount - 1; lane >= 0; --lane)
            poses_[lane][joint].translation = translation.lane(lane);
    }

private:
    std::array<Transform*, laneCount> poses_;
};

/// One joint's local transform at some frames.
inline WideTransform localTransform(const Clip& clip, const Bundle& frames, JointIndex joint) {
    return WideTransform::load([&](int lane) -> const Transform& { return clip.frame(frames[lane])[joint]; });
}

void toWorld(const Skeleton& skeleton, const Clip& clip, const Bundle& frames, WidePose& world);

/// One joint's world transform, at the cost of its ancestors alone. Identity for noJoint.
WideTransform worldTransform(const Skeleton& skeleton, const Clip& clip, const Bundle& frames, JointIndex joint);

} // namespace understudy
