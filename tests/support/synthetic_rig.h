#pragma once

#include "core/import/understand.h"

#include <cstdint>

namespace understudy::test {

/// What a generated humanoid has. It is 1.75 m tall at a size of 1, and has Mixamo's joint names.
struct RigOptions {
    int spineJoints = 3;
    int neckJoints = 1;
    bool clavicles = true;
    bool fingers = true;
    bool toes = true;
    bool twistJoints = false; ///< One in line on each forearm, and one beside each upper arm.
    bool dummyRoot = false;
    float size = 1;
    float armLength = 1;
};

/// As a BVH reader would give it, in metres with Y up. Its zero pose is a T-pose on y = 0, and it has no frames.
Asset syntheticRig(const RigOptions& options = {});

/// The same rig at 30 frames a second: it stands at ease for the first third, then steps about, turns, bends and
/// waves. No frame is a T-pose.
Asset syntheticMotion(const RigOptions& options = {}, int frames = 90, std::uint32_t seed = 1);

/// understand(), for a test that has no use for the diagnostics.
Take understood(Asset asset, const Overrides& overrides = {});

/// The same motion as another producer would write it.
Asset inFileSpace(Asset asset, const FileSpace& space);
/// Each joint's own axes turned at random, so that the zero pose is no human pose.
Asset withRandomAxes(Asset asset, std::uint32_t seed);
/// Joints called "bone_017", in no order.
Asset withoutNames(Asset asset, std::uint32_t seed);
/// The zero pose has the arms lowered by this much: 45 degrees for an A-pose. Its elbows bend forward.
Asset withLoweredArms(Asset asset, float radiansDown, float elbowBend = 0);

} // namespace understudy::test
