#pragma once

#include "core/anim/clip.h"
#include "core/builtin/sculpture.h"

namespace understudy::builtin {

/// Where a hand is, in the world.
struct Grip {
    Vec3 palm;
    Vec3 outward; ///< The way that the back of the hand faces.
    Vec3 fingers;
    Vec3 elbow;
    float curl = 0;
};

/// As smoothStep, but its acceleration too is zero at both ends.
inline float eased(float from, float to, float time) {
    const float t = std::clamp((time - from) / (to - from), 0.0F, 1.0F);
    return t * t * t * (10 - t * (15 - 6 * t));
}

/// A mannequin being posed. Set the trunk before the limbs that hang from it.
class Puppet {
public:
    explicit Puppet(const Armature& armature) : armature_(&armature), pose_(restPose(armature.skeleton)) {}
    Puppet(const Armature& armature, LocalPoseView pose) : armature_(&armature), pose_(pose.begin(), pose.end()) {}

    const LocalPose& pose() const { return pose_; }
    Transform& local(Role role) { return pose_[armature_->roles[role]]; }
    Transform world(Role role) const { return worldTransform(armature_->skeleton, pose_, armature_->roles[role]); }

    /// Degrees: bending forward, turning to the left and leaning to the right.
    void turn(Role role, float pitch, float yaw, float roll);
    /// Puts the wrist or ankle at `goal`, with the elbow or knee pointing toward `pole`.
    void reach(Limb limb, const Vec3& goal, const Vec3& pole);
    void orientWorld(Role role, const Quat& rotation);
    /// The wrist's place in the world and the hand's turn on its forearm, which blend well, for a grip. `palm` is the
    /// left one's offset from its wrist.
    Transform wristFor(Side side, const Grip& grip, const Vec3& palm) const;
    /// Takes such a wrist, and moves most of its twist into the forearm, as a real one does.
    void placeWrist(Side side, const Transform& wrist, const Vec3& elbow);
    /// 0 for a flat hand and 1 for a relaxed one.
    void curlFingers(const Anatomy& anatomy, Side side, float curl);

private:
    const Armature* armature_;
    LocalPose pose_;
};

/// Four strides along +Z; the last frame leads into the first.
Clip walkClip(const Anatomy& anatomy, const Armature& armature);

/// Palms laid on the belly, chest, face, crown and hips, and a clap. It ends as it starts.
Clip touchClip(const Sculpture& sculpture, const Armature& armature);

} // namespace understudy::builtin
