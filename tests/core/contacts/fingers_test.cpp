#include "core/base/parallel.h"
#include "core/ik/two_bone.h"
#include "core/math/rotation.h"
#include "core/retarget/shot.h"
#include "core/rig/hand.h"
#include "core/rig/posing.h"
#include "tests/core/contacts/bodies.h"
#include "tests/support/registry.h"

namespace understudy {

class FingersTest : public QObject {
    Q_OBJECT

    static constexpr int frames = 90;

    static const Character& performer() { return test::subject("average").character(); }

    /// Puts the middle of a palm at a place, with the fingers and the thumb's side pointing as given.
    static void placeHand(Posing& pose, Side side, const Vec3& palm, const Vec3& fingers, const Vec3& thumb) {
        const RoleMap& roles = performer().roles;
        const LimbRoles& arm = limbRoles[armOf(side)];
        const Vec3 out = Vec3::UnitX() * sideSign(side);
        const auto at = [&](Role role) { return pose.world().position(roles[role]); };
        pose.turn(roles[arm.upper], rotationAbout(Vec3::UnitZ(), -sideSign(side) * radians(70)));
        const Vec3 hinge = rotationAbout(Vec3::UnitZ(), -sideSign(side) * radians(70)) * Vec3(0, -sideSign(side), 0);
        const TwoBoneTurns turns =
            solveTwoBone({at(arm.upper), at(arm.lower), at(arm.end)}, hinge, palm - 0.08F * fingers);
        pose.turn(roles[arm.upper], turns.upper);
        pose.turn(roles[arm.lower], turns.lower * turns.upper.conjugate());
        pose.setRotation(roles[arm.end], rotationAligning(out, Vec3::UnitZ(), fingers, thumb) *
                                             performer().reference.world.rotation(roles[arm.end]));
    }

    static LocalPose prayer() {
        Posing pose(performer().skeleton, performer().reference.local);
        for (const Side side : allOf<Side>())
            placeHand(pose, side, {0.016F * sideSign(side), 1.3F, 0.32F}, Vec3::UnitY(), -Vec3::UnitZ());
        return pose.local();
    }

    static LocalPose swordGrip() {
        Posing pose(performer().skeleton, performer().reference.local);
        for (const Side side : allOf<Side>())
            placeHand(pose, side, {0.02F * sideSign(side), 1.2F - 0.05F * sideSign(side), 0.38F}, Vec3::UnitZ(),
                      Vec3::UnitY());
        return pose.local();
    }

    /// The T-pose, and from a third of the way on `pose`, which it reaches in half a second.
    static Clip into(const LocalPose& pose) {
        Clip clip(pose, frames, 1.0 / 30);
        for (int f = 0; f < frames; ++f)
            for (std::size_t joint = 0; joint < pose.size(); ++joint)
                clip.frame(f)[joint] = interpolate(performer().reference.local[joint], pose[joint],
                                                   smoothStep(15, 30, static_cast<float>(f)));
        return clip;
    }

    static Clip played(const Clip& motion, const Body& target, const RetargetSettings& settings = {}) {
        Diagnostics diagnostics;
        return retarget(test::subject("average").body(), motion, target, settings, diagnostics).clip;
    }

    static Clip played(const Clip& motion, const std::string& target, const RetargetSettings& settings = {}) {
        return played(motion, test::subject(target).body(), settings);
    }

    static RetargetSettings withoutFingers() {
        RetargetSettings settings;
        settings.stages[Stage::Fingers].enabled = false;
        return settings;
    }

    /// Degrees: the sum of the left middle finger's turns from the T-pose.
    static float curlOf(const std::string& name, const Clip& clip, int frame) {
        const Character& character = test::subject(name).character();
        float curl = 0;
        for (int segment = 0; segment < jointsPerFinger; ++segment) {
            const JointIndex joint = character.roles[fingerRole(Side::Left, Finger::Middle, segment)];
            curl += angleBetween(clip.frame(frame)[joint].rotation, character.reference.local[joint].rotation);
        }
        return degrees(curl);
    }

    /// The skin that mostly follows a joint or those below it.
    static std::vector<Vec3> skinOf(const Character& character, LocalPoseView pose, Role role) {
        const std::vector<Transform> skinning =
            skinningTransforms(character.skeleton, toWorld(character.skeleton, pose));
        std::vector<Vec3> skin;
        for (const MeshPart& part : character.mesh->parts)
            for (std::size_t i = 0; i < part.weights.size(); ++i)
                if (character.skeleton.isAncestor(character.roles[role], part.weights[i].joints[0]))
                    skin.push_back(skinPoint(part.positions[i], part.weights[i], skinning));
        return skin;
    }

    static float pinchGap(const Character& character, LocalPoseView pose) {
        const std::vector<Vec3> index = skinOf(character, pose, Role::LeftIndexDistal);
        float gap = 1;
        for (const Vec3& thumb : skinOf(character, pose, Role::LeftThumbDistal))
            for (const Vec3& point : index)
                gap = std::min(gap, (thumb - point).norm());
        return gap;
    }

    static float lowestOf(const Character& character, LocalPoseView pose, Role role) {
        return std::ranges::min(skinOf(character, pose, role), {}, [](const Vec3& point) { return point.y(); }).y();
    }

    /// The left thumb's tip on the index finger's.
    static LocalPose pinch() {
        const Character& character = performer();
        const Hand hand = handOf(character, Side::Left);
        const LocalPose grip = shapedHand(character, hand, HandShape::Grip);
        LocalPose best;
        for (int step = 0; step <= 20; ++step) {
            LocalPose pose = grip;
            for (const JointIndex joint : hand.fingers[Finger::Index].joints)
                pose[joint].rotation = interpolate(character.reference.local[joint].rotation, grip[joint].rotation,
                                                   0.5F + static_cast<float>(step) / 40);
            if (best.empty() || pinchGap(character, pose) < pinchGap(character, best))
                best = pose;
        }
        return best;
    }

    /// Lying face down, with the left palm on the floor.
    static LocalPose palmOnFloor() {
        Posing pose(performer().skeleton, performer().reference.local);
        const JointIndex hips = performer().roles[Role::Hips];
        pose.turn(hips, rotationAbout(Vec3::UnitX(), radians(90)));
        pose.shift(hips, Vec3(0, 0.16F - pose.world().position(hips).y(), 0));
        const JointIndex arm = performer().roles[Role::LeftUpperArm];
        const JointIndex hand = performer().roles[Role::LeftHand];
        const Vec3 along = pose.world().position(hand) - pose.world().position(arm);
        pose.turn(arm,
                  rotationAbout(Vec3::UnitZ(), -std::asin((pose.world().position(arm).y() - 0.025F) / along.norm())));
        pose.setRotation(hand, performer().reference.world.rotation(hand));
        return pose.local();
    }

private slots:
    void stillFingersRelaxUnlessRotationsAreCopied() {
        const Clip motion = into(performer().reference.local);
        const float relaxed = curlOf("heavy", played(motion, "heavy"), 40);
        QVERIFY(relaxed > 35 && relaxed < 70);
        QCOMPARE_LT(curlOf("heavy", played(motion, "heavy", {Method::Rotations}), 40), 0.5F);
        QCOMPARE_LT(curlOf("heavy", played(motion, "heavy", withoutFingers()), 40), 0.5F);
        QCOMPARE_LT(curlOf("average", played(motion, "average"), 40), 0.5F);
    }

    void stillFingertipsThatATakeFoldsBackAreStraightenedInAPrayer() {
        Clip motion = into(prayer());
        const JointIndex tip = performer().roles[Role::LeftMiddleDistal];
        for (int f = 0; f < frames; ++f)
            motion.frame(f)[tip].rotation *= rotationAbout(Vec3::UnitY(), radians(178));
        QCOMPARE_LT(curlOf("heavy", played(motion, "heavy"), 60), 20.0F);
    }

    void aStillShapeThatSomeoneChoseStays() {
        const Clip motion(shapedHand(performer(), handOf(performer(), Side::Left), HandShape::Fist), frames, 1.0 / 30);
        QCOMPARE_LT(std::abs(curlOf("heavy", played(motion, "heavy"), 40) - curlOf("average", motion, 40)), 10.0F);
    }

    void palmsThatPrayAreFlatAndHandsThatGripAreClosed() {
        for (const char* name : {"heavy", "short"}) {
            const Clip praying = played(into(prayer()), name);
            QCOMPARE_GT(curlOf(name, praying, 0), 35.0F);
            QCOMPARE_LT(curlOf(name, praying, 60), 2.0F);
            const Clip gripping = played(into(swordGrip()), name);
            QCOMPARE_LT(curlOf(name, gripping, 0), 70.0F);
            QCOMPARE_GT(curlOf(name, gripping, 60), 130.0F);
            for (int f = 1; f < frames; ++f)
                QCOMPARE_LT(std::abs(curlOf(name, gripping, f) - curlOf(name, gripping, f - 1)), 30.0F);
        }
    }

    void relaxedFingersStayAboveTheFloor() {
        const Clip motion(palmOnFloor(), frames, 1.0 / 30);
        const Character& character = test::subject("short").character();
        const float flat =
            lowestOf(character, played(motion, "short", withoutFingers()).frame(40), Role::LeftMiddleProximal);
        QCOMPARE_LT(flat, 0.03F);
        QCOMPARE_GT(lowestOf(character, played(motion, "short").frame(40), Role::LeftMiddleProximal),
                    std::min(flat, 0.0F) - 0.003F);
    }

    void capturedFingersLieOnTheFloor() {
        // The body's solve is off, as it would lift the whole hand.
        RetargetSettings onlyFingers;
        for (const Stage stage : allOf<Stage>())
            onlyFingers.stages[stage].enabled = stage == Stage::Fingers;
        const Hand hand = handOf(performer(), Side::Left);
        Clip motion(palmOnFloor(), frames, 1.0 / 30);
        for (int f = 20; f < frames; ++f)
            blendFingers(hand, shapedHand(performer(), hand, HandShape::Relaxed), 1, motion.frame(f));
        Character twin = performer();
        twin.reference.adjusted = true; // It is then not taken for the performer.
        const Body target{twin, &test::subject("average").surface};
        QCOMPARE_LT(lowestOf(twin, played(motion, target, {Method::Rotations}).frame(60), Role::LeftMiddleProximal),
                    -0.015F);
        QCOMPARE_GT(lowestOf(twin, played(motion, target, onlyFingers).frame(60), Role::LeftMiddleProximal), -0.006F);
    }

    void aHeldHandleIsGripped() {
        MeshPart handle;
        for (std::uint32_t i = 0; i < 12; ++i) {
            const float angle = pi / 6 * static_cast<float>(i);
            for (const float z : {-0.2F, 0.2F})
                handle.positions.emplace_back(0.014F * std::cos(angle), 0.014F * std::sin(angle), z);
            const std::uint32_t next = 2 * ((i + 1) % 12);
            handle.triangles.insert(handle.triangles.end(), {{2 * i, next, next + 1}, {2 * i, next + 1, 2 * i + 1}});
        }
        const Clip motion = into(performer().reference.local);
        const Vec3 place = test::subject("average").surface.palms[Side::Left].centre + Vec3(0.02F, -0.014F, 0);
        const Clip track(LocalPose{{Quat::Identity(), place}}, frames, motion.frameTime());
        Shot shot;
        shot.cast.push_back({{{test::subject("average").body(), motion, {}}}, test::subject("heavy").body(), {}});
        shot.props.push_back({std::make_shared<SkinnedMesh>(SkinnedMesh{{handle}}), track});
        Diagnostics diagnostics;
        QCOMPARE_GT(curlOf("heavy", retarget(shot, diagnostics).cast[0].clip, 45), 100.0F);
    }

    void aPinchClosesOnAHandOfOtherProportions() {
        // The same body, with its left thumb set further back and out.
        Character other = performer();
        std::vector<Joint> joints(other.skeleton.joints().begin(), other.skeleton.joints().end());
        const JointIndex thumb = other.roles[Role::LeftThumbMetacarpal];
        const Vec3 shift(-0.015F, 0, 0.015F);
        joints[thumb].rest.translation += shift;
        other.reference.local[thumb].translation += shift;
        other.skeleton = Skeleton(joints, other.skeleton.space());
        other.reference.world = toWorld(other.skeleton, other.reference.local);
        auto mesh = std::make_shared<SkinnedMesh>(*other.mesh);
        for (MeshPart& part : mesh->parts)
            for (std::size_t i = 0; i < part.weights.size(); ++i)
                if (other.skeleton.isAncestor(thumb, part.weights[i].joints[0]))
                    part.positions[i] += shift;
        other.mesh = mesh;
        const BodySurface surface = makeSurface(other, {});

        const Clip motion = into(pinch());
        QCOMPARE_LT(pinchGap(performer(), motion.frame(60)), 0.004F);
        QCOMPARE_GT(pinchGap(other, played(motion, {other, &surface}, withoutFingers()).frame(60)), 0.012F);
        const Clip solved = played(motion, {other, &surface});
        QCOMPARE_LT(pinchGap(other, solved.frame(60)), 0.004F);
        QCOMPARE_GT(pinchGap(other, solved.frame(0)), 0.04F);

        Clip alone;
        withThreads(1, [&] { alone = played(motion, {other, &surface}); });
        for (int f = 0; f < frames; ++f)
            QVERIFY(alone.frame(f)[thumb].rotation.coeffs() == solved.frame(f)[thumb].rotation.coeffs());
    }
};

UNDERSTUDY_TEST(FingersTest)

} // namespace understudy

#include "fingers_test.moc"
