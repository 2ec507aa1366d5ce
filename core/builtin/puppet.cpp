#include "core/builtin/puppet.h"

#include "core/math/rotation.h"
#include "core/rig/posing.h"

namespace understudy::builtin {

void Puppet::turn(Role role, float pitch, float yaw, float roll) {
    local(role).rotation = rotationAbout(Vec3::UnitY(), radians(yaw)) * rotationAbout(Vec3::UnitX(), radians(pitch)) *
                           rotationAbout(Vec3::UnitZ(), radians(roll));
}

void Puppet::reach(Limb limb, const Vec3& goal, const Vec3& pole) {
    const LimbRoles& roles = limbRoles[limb];
    const Vec3 upper = local(roles.lower).translation;
    const Vec3 lower = local(roles.end).translation;
    const Vec3 root = world(roles.upper).translation;
    const Vec3 aim = (goal - root).normalized();
    const float span = std::min((goal - root).norm(), 0.9995F * (upper.norm() + lower.norm()));
    const float along = (upper.squaredNorm() - lower.squaredNorm() + span * span) / (2 * span);
    const Vec3 middle = aim * along + across(pole, aim).normalized() * std::sqrt(upper.squaredNorm() - along * along);

    const Vec3 restHinge = upper.cross(Vec3(0, 0, roles.isArm ? -1 : 1));
    const Vec3 hinge = aim.cross(pole);
    orientWorld(roles.upper, rotationAligning(upper, restHinge, middle, hinge));
    orientWorld(roles.lower, rotationAligning(lower, restHinge, aim * span - middle, hinge));
}

void Puppet::orientWorld(Role role, const Quat& rotation) {
    setWorldRotation(armature_->skeleton, pose_, armature_->roles[role], rotation);
}

Transform Puppet::wristFor(Side side, const Grip& grip, const Vec3& palm) const {
    const Quat hand = rotationAligning(Vec3::UnitY(), reflected(Vec3::UnitX(), side), grip.outward, grip.fingers);
    const Vec3 wrist = grip.palm - hand * reflected(palm, side);
    Puppet trial = *this;
    trial.reach(armOf(side), wrist, grip.elbow);
    trial.orientWorld(onSide(Role::LeftHand, side), hand);
    return {trial.local(onSide(Role::LeftHand, side)).rotation, wrist};
}

void Puppet::placeWrist(Side side, const Transform& wrist, const Vec3& elbow) {
    const LimbRoles& arm = limbRoles[armOf(side)];
    reach(armOf(side), wrist.translation, elbow);
    const Quat twist = rotationAbout(Vec3::UnitX(), 0.55F * twistAngle(wrist.rotation, Vec3::UnitX()));
    local(arm.lower).rotation = local(arm.lower).rotation * twist;
    local(arm.end).rotation = twist.conjugate() * wrist.rotation;
}

void Puppet::curlFingers(const Anatomy& anatomy, Side side, float curl) {
    for (std::size_t f = 0; f < anatomy.fingers.size(); ++f) {
        const Finger& finger = anatomy.fingers[f];
        const Vec3 along = reflected(finger.points[3] - finger.points[0], side).normalized();
        const Vec3 hinge = Vec3::UnitY().cross(along).normalized();
        const float bend = radians(10 + 4.5F * static_cast<float>(f)) * curl;
        for (int k = 0; k < 3; ++k)
            local(onSide(finger.role(k), side)).rotation = rotationAbout(hinge, k == 1 ? 1.3F * bend : bend);
        // The T-pose spreads the fingers, to keep their skins apart.
        Quat& knuckle = local(onSide(finger.first, side)).rotation;
        knuckle =
            scaledRotation(rotationBetween(along, reflected(Vec3::UnitX(), side)), f == 0 ? 0.35F : 0.7F) * knuckle;
    }
}

} // namespace understudy::builtin
