#include "core/base/parallel.h"
#include "core/io/bvh/bvh_reader.h"
#include "core/io/bvh/bvh_writer.h"
#include "core/math/rotation.h"
#include "core/retarget/retarget.h"
#include "core/retarget/stages/twist.h"
#include "core/rig/body_measures.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_rig.h"

namespace understudy {

class RotationsTest : public QObject {
    Q_OBJECT

    static Clip copied(const Take& source, const Character& target, RetargetSettings settings = {}) {
        Diagnostics diagnostics;
        settings.method = Method::Rotations;
        return retarget({source.character}, source.clip, {target}, settings, diagnostics).clip;
    }

    static Character otherBody() {
        const test::RigOptions options{
            .spineJoints = 5, .neckJoints = 2, .twistJoints = true, .dummyRoot = true, .size = 0.7F, .armLength = 1.2F};
        return test::understood(test::withLoweredArms(test::syntheticRig(options), 0.8F)).character;
    }

    /// Every joint of every frame, in the world: hands, fingers, feet and head as well as limbs.
    static bool sameMotion(const Skeleton& skeleton, const Clip& a, const Clip& b, float metres, float angleDegrees) {
        for (int frame = 0; frame < a.frameCount(); ++frame) {
            const WorldPose one = toWorld(skeleton, a.frame(frame));
            const WorldPose other = toWorld(skeleton, b.frame(frame));
            for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
                const float apart = (one.position(joint) - other.position(joint)).norm();
                const float turned = degrees(angleBetween(one.rotation(joint), other.rotation(joint)));
                if (!(apart <= metres && turned <= angleDegrees)) {
                    qWarning("%s, frame %d: %g m, %g degrees", skeleton[joint].name.c_str(), frame, apart, turned);
                    return false;
                }
            }
        }
        return true;
    }

    /// Degrees, at worst, between the source's line from one role to another and the result's.
    static float drift(const Take& source, const Character& target, const Clip& result, Role from, Role to,
                       std::optional<Role> targetTo = {}) {
        float worst = 0;
        for (int frame = 0; frame < result.frameCount(); ++frame) {
            const WorldPose performer = toWorld(source.character.skeleton, source.clip.frame(frame));
            const WorldPose pose = toWorld(target.skeleton, result.frame(frame));
            const Vec3 own = targetTo ? boneDirection(pose, target.roles, from, *targetTo).value()
                                      : tipDirection(target.skeleton, pose, target.roles[from]).value();
            worst =
                std::max(worst, angleBetween(boneDirection(performer, source.character.roles, from, to).value(), own));
        }
        return degrees(worst);
    }

    /// Links of one length in a row, which is no humanoid.
    static Asset snake(float link, const std::string& prefix) {
        std::vector<Joint> joints;
        joints.reserve(4);
        for (int i = 0; i < 4; ++i)
            joints.push_back({prefix + std::to_string(i), i - 1, {Quat::Identity(), {0, 0, i > 0 ? link : 0}}, {}, {}});
        Asset asset;
        asset.skeleton = Skeleton(joints);
        asset.inCoreSpace = true;
        asset.clip = Clip(restPose(asset.skeleton), 2, 0.1);
        asset.clip.frame(1)[0].translation.x() = link;
        asset.clip.frame(1)[2].rotation = rotationAbout(Vec3::UnitY(), 1);
        return asset;
    }

private slots:
    void doesNotDependOnUnitsUpAxisOrNames() {
        const Character target = otherBody();
        for (std::uint32_t seed = 1; seed <= 6; ++seed) {
            const Asset asset = test::syntheticMotion({.spineJoints = int(seed), .twistJoints = seed > 4}, 45, seed);
            const Clip expected = copied(test::understood(asset), target);
            const FileSpace space{std::array{0.01, 0.0254, 0.37}[seed % 3], seed % 2 == 0 ? UpAxis::Y : UpAxis::Z};
            for (const Asset& variant : {test::inFileSpace(asset, space), test::withoutNames(asset, seed)})
                QVERIFY(sameMotion(target.skeleton, copied(test::understood(variant), target), expected, 1e-3F, 0.1F));
        }
    }

    void doesNotDependOnJointAxes() {
        const Character target = otherBody();
        for (std::uint32_t seed = 1; seed <= 8; ++seed) {
            const Asset asset = test::syntheticMotion({.fingers = seed % 2 == 0, .toes = seed % 4 < 2}, 90, seed);
            const Clip expected = copied(test::understood(asset), target);
            const Asset lowered = test::withLoweredArms(asset, 0.19F * static_cast<float>(seed));
            const Asset turned = test::withoutNames(test::withRandomAxes(asset, seed), seed);
            QVERIFY(sameMotion(target.skeleton, copied(test::understood(lowered), target), expected, 1e-3F, 0.1F));
            QVERIFY(sameMotion(target.skeleton, copied(test::understood(turned), target), expected, 0.015F, 4));
        }
    }

    void doesNotDependOnRotationOrder() {
        const Character target = otherBody();
        const Take source = test::understood(test::syntheticMotion({}, 30));
        for (const RotationOrder order : allOf<RotationOrder>()) {
            Diagnostics diagnostics;
            BvhWriteOptions options;
            options.rotationOrder = order;
            const std::string text = formatBvh(source.character.skeleton, source.clip, diagnostics, options);
            const Take again = test::understood(parseBvh(text, "again.bvh", diagnostics));
            QVERIFY(sameMotion(target.skeleton, copied(again, target), copied(source, target), 1e-3F, 0.1F));
        }
    }

    void limbsPointTheSameWayEvenWhenJointsSlide() {
        Asset asset = test::syntheticMotion();
        for (int frame = 50; frame < 60; ++frame)
            asset.clip.frame(frame)[asset.skeleton.find("LeftForeArm")].translation.z() += 0.05F;
        const Take source = test::understood(asset);
        const Character target = otherBody();
        const Clip result = copied(source, target);
        for (const LimbRoles& limb : limbRoles) {
            QVERIFY(drift(source, target, result, limb.upper, limb.lower, limb.lower) < 0.1F);
            QVERIFY(drift(source, target, result, limb.lower, limb.end, limb.end) < 0.1F);
            QVERIFY(drift(source, target, result, limb.end, limb.tip, limb.tip) < 0.1F);
        }
        QVERIFY(drift(source, target, result, Role::Hips, Role::Head, Role::Head) < 2);
        const Vec3 hips = toWorld(target.skeleton, result.frame(80)).position(target.roles[Role::Hips]);
        const Vec3 miss = hips - source.clip.frame(80)[0].translation * 0.7F;
        QVERIFY(across(miss, Vec3::UnitY()).norm() < 1e-4F);
        QVERIFY(std::abs(miss.y()) < 0.01F); // With no mesh and no motion, the target's soles are estimated.
    }

    void aRigGetsItsOwnMotionBack() {
        for (const Asset& asset :
             {test::withRandomAxes(test::syntheticMotion({.twistJoints = true}), 2), snake(1, "a")}) {
            const Take take = test::understood(asset);
            QVERIFY(sameMotion(take.character.skeleton, copied(take, take.character), take.clip, 1e-5F, 1e-3F));
        }
        const Take take = test::understood(test::syntheticMotion());
        const Character renamed = test::understood(test::withoutNames(test::syntheticMotion(), 1)).character;
        QVERIFY(sameMotion(renamed.skeleton, copied(take, renamed), take.clip, 1e-4F, 0.05F));
    }

    void twistIsSpreadAndMovesNoRole() {
        const Character target = otherBody();
        const JointIndex twist = target.skeleton.find("LeftForeArmTwist");
        LocalPose pose = target.reference.local;
        for (const Role role : {Role::LeftUpperArm, Role::LeftHand}) {
            const JointIndex joint = target.roles[role];
            pose[joint].rotation *=
                rotationAbout(target.reference.world.rotation(joint).conjugate() * Vec3::UnitX(), 1);
        }
        const WorldPose before = toWorld(target.skeleton, pose);
        for (int repeat = 0; repeat < 2; ++repeat) {
            TwistStage(target).apply(Limb::LeftArm, LanePoses(pose));
            const WorldPose after = toWorld(target.skeleton, pose);
            QVERIFY(std::abs(angleBetween(pose[twist].rotation, target.reference.local[twist].rotation) - 0.75F) <
                    0.01F);
            QVERIFY(twistAngle(target.carrier(target.skeleton.find("LeftArmTwist"), after).rotation, Vec3::UnitX()) <
                    0.7F);
            const JointIndex hand = target.roles[Role::LeftHand];
            QVERIFY((after.position(hand) - before.position(hand)).norm() < 1e-5F);
            QVERIFY(angleBetween(after.rotation(hand), before.rotation(hand)) < 1e-4F);
        }
    }

    void aLimbOfOneBonePointsAtTheHandOrFoot() {
        Asset stick;
        stick.skeleton = Skeleton({{"root", noJoint, {Quat::Identity(), {0, 0.5F, 0}}, {}, {}},
                                   {"torso", 0, {Quat::Identity(), {0, 0.1F, 0}}, {}, {}},
                                   {"arm-left", 1, {Quat::Identity(), {0.2F, 0.3F, 0}}, Vec3(0.4F, 0, 0), {}},
                                   {"arm-right", 1, {Quat::Identity(), {-0.2F, 0.3F, 0}}, Vec3(-0.4F, 0, 0), {}},
                                   {"leg-left", 0, {Quat::Identity(), {0.1F, 0, 0}}, Vec3(0, -0.5F, 0), {}},
                                   {"leg-right", 0, {Quat::Identity(), {-0.1F, 0, 0}}, Vec3(0, -0.5F, 0), {}}});
        const Character target = test::understood(stick).character;
        const Take source = test::understood(test::syntheticMotion());
        for (const LimbRoles& limb : limbRoles)
            QVERIFY(drift(source, target, copied(source, target), limb.upper, limb.end) < 0.1F);
    }

    void feetThatHangFromTheRootFollowTheirLegs() {
        const Asset whole = test::syntheticRig({.dummyRoot = true});
        Asset loose = whole;
        std::vector<Joint> joints = whole.skeleton.joints();
        for (const char* name : {"LeftFoot", "RightFoot"}) {
            const JointIndex foot = whole.skeleton.find(name);
            joints[foot].rest = worldTransform(whole.skeleton, restPose(whole.skeleton), foot);
            joints[foot].parent = 0;
        }
        loose.skeleton = Skeleton(joints);
        const Take source = test::understood(test::syntheticMotion());
        const Character target = test::understood(loose).character;
        const WorldPose pose = toWorld(target.skeleton, copied(source, target).frame(70));
        const WorldPose expected = toWorld(whole.skeleton, copied(source, test::understood(whole).character).frame(70));
        for (const Role role : {Role::LeftFoot, Role::RightToes})
            QVERIFY((pose.position(target.roles[role]) - expected.position(target.roles[role])).norm() < 1e-4F);
    }

    void aNonHumanoidNeedsPairs() {
        const Take source = test::understood(snake(1, "a"));
        const Character target = test::understood(snake(2, "b")).character;
        try {
            copied(source, target);
            QFAIL("no error");
        } catch (const Error& error) {
            QVERIFY(error.cause().find("leftUpperArm") != std::string::npos);
        }
        RetargetSettings settings;
        settings.pairs = {{"a0", "b0"}, {"a2", "b2"}};
        QVERIFY(sameMotion(target.skeleton, copied(source, target, settings), snake(2, "b").clip, 1e-4F, 0.01F));
    }

    void canStartFacingForward() {
        const Take source = test::understood(test::syntheticMotion());
        RetargetSettings settings;
        settings.startFacingForward = true;
        for (const Character& target : {otherBody(), source.character}) {
            const WorldPose start = toWorld(target.skeleton, copied(source, target, settings).frame(0));
            QVERIFY(angleBetween(headingOf(start, target.roles), Quat::Identity()) < 1e-3F);
        }
    }

    void oneThreadAndManyGiveTheSameBytes() {
        const Take source = test::understood(test::syntheticMotion({}, 400));
        const Character target = otherBody();
        const Clip many = copied(source, target);
        Clip one;
        withThreads(1, [&] { one = copied(source, target); });
        for (int frame = 0; frame < many.frameCount(); ++frame)
            QVERIFY(std::ranges::equal(one.frame(frame), many.frame(frame), [](const Transform& a, const Transform& b) {
                return a.rotation.coeffs() == b.rotation.coeffs() && a.translation == b.translation;
            }));
    }
};

UNDERSTUDY_TEST(RotationsTest)

} // namespace understudy

#include "rotations_test.moc"
