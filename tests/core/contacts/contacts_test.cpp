#include "core/base/parallel.h"
#include "core/math/rotation.h"
#include "core/math/wide.h"
#include "core/quality/quality.h"
#include "core/rig/posing.h"
#include "core/solve/displacements.h"
#include "core/surface/proportions.h"
#include "tests/core/contacts/bodies.h"
#include "tests/support/registry.h"

namespace understudy {

class ContactsTest : public QObject {
    Q_OBJECT

    static RetargetResult perform(const Body& source, const Clip& motion, const std::string& target,
                                  const RetargetSettings& settings = {}) {
        Diagnostics diagnostics;
        return retarget(source, motion, test::subject(target).body(), settings, diagnostics);
    }

    static RetargetResult perform(const std::string& clip, const std::string& target,
                                  const RetargetSettings& settings = {}) {
        return perform(test::subject(clip).body(), test::subject(clip).take.clip, target, settings);
    }

    static Quality qualityOf(const std::string& clip, const std::string& target, const RetargetResult& result) {
        const Take& take = test::subject(clip).take;
        return measureQuality(Skin::of(test::subject(target).character()).value(), result.clip,
                              readIntents(Skin::of(take.character).value(), take.clip));
    }

    /// The largest angle between two clips' local rotations, over the joints from `root` down.
    static float largestTurn(const Skeleton& skeleton, JointIndex root, const Clip& a, const Clip& b) {
        float largest = 0;
        for (JointIndex j = 0; j < skeleton.size(); ++j)
            for (int f = 0; f < a.frameCount() && skeleton.isAncestor(root, j); ++f)
                largest = std::max(largest, angleBetween(a.frame(f)[j].rotation, b.frame(f)[j].rotation));
        return largest;
    }

    static float largestTurn(const std::string& name, Role root, const Clip& a, const Clip& b) {
        const Character& character = test::subject(name).character();
        return largestTurn(character.skeleton, character.roles[root], a, b);
    }

    static bool sameNumbers(const Clip& one, const Clip& other) {
        const auto same = [](const Transform& a, const Transform& b) {
            return a.rotation.coeffs() == b.rotation.coeffs() && a.translation == b.translation;
        };
        for (int f = 0; f < one.frameCount(); ++f)
            if (!std::ranges::equal(one.frame(f), other.frame(f), same))
                return false;
        return one.frameCount() == other.frameCount();
    }

private slots:
    void keepsTouchesThatCopiedRotationsLose() {
        for (const char* target : {"heavy", "short"}) {
            const RetargetResult result = perform("touches", target);
            const Quality copied = qualityOf("touches", target, perform("touches", target, {Method::Rotations}));
            const Quality solved = qualityOf("touches", target, result);
            QCOMPARE_GT(copied[Measure::ContactError].mean, 2 * solved[Measure::ContactError].mean);
            QCOMPARE_LT(solved[Measure::ContactError].mean, 0.02F);
            QCOMPARE_LT(solved[Measure::Penetration].faultyFrames, result.clip.frameCount() / 20);
        }
    }

    void keepsTouchesFromTheSkeletonAlone() {
        const test::Subject& performer = test::subject("touches");
        Character bare = performer.character();
        bare.mesh.reset();
        const BodySurface guess = makeSurface(bare, performer.take.clip);
        const Quality solved = qualityOf("touches", "heavy", perform({bare, &guess}, performer.take.clip, "heavy"));
        QCOMPARE_LT(solved[Measure::ContactError].mean, 0.04F);
        QCOMPARE_LT(solved[Measure::Penetration].faultyFrames, performer.take.clip.frameCount() / 20);
    }

    void plantsFeetOnTheFloor() {
        for (const char* target : {"heavy", "short"}) {
            const RetargetResult result = perform("walk", target);
            QCOMPARE_LT(qualityOf("walk", target, result)[Measure::FootSkate].mean, 0.01F);
            const test::Subject& body = test::subject(target);
            int flatFrames = 0;
            for (int f = 0; f < result.clip.frameCount(); ++f) {
                const WorldPose world = toWorld(body.character().skeleton, result.clip.frame(f));
                const Transform foot = body.character().carrier(body.character().roles[Role::LeftFoot], world);
                const Sole& sole = body.surface.soles[Side::Left];
                const float lowest = std::min((foot * sole.heel).y(), (foot * sole.ball).y());
                const bool flat = result.contacts[f].heel[Side::Left] && result.contacts[f].toe[Side::Left];
                QVERIFY2(lowest > -0.01F && (!flat || lowest < 0.01F), target);
                flatFrames += static_cast<int>(flat);
            }
            QVERIFY(flatFrames > result.clip.frameCount() / 10);
        }
    }

    void aCharacterOntoItselfKeepsItsMotion() {
        QVERIFY(largestTurn("walk", Role::Hips, perform("walk", "walk").clip, test::subject("walk").take.clip) <
                radians(0.05F));
    }

    void anAlmostEqualBodyKeepsItsArms() {
        const test::Subject& performer = test::subject("touches");
        BodySurface twin = performer.surface;
        scaleRadii(twin.parts[BodyPart::LeftShin], 1.01F);
        Diagnostics diagnostics;
        const RetargetResult result =
            retarget(performer.body(), performer.take.clip, {performer.character(), &twin}, {}, diagnostics);
        for (const Role arm : {Role::LeftShoulder, Role::RightShoulder})
            QVERIFY(largestTurn("touches", arm, result.clip, test::subject("touches").take.clip) < radians(1));
    }

    void oneThreadAndManyGiveTheSameNumbers() {
        RetargetResult alone;
        withThreads(1, [&] { alone = perform("touches", "heavy"); });
        QVERIFY(sameNumbers(alone.clip, perform("touches", "heavy").clip));
    }

    void everyInstructionSetGivesTheSameNumbers() {
        if (!usesAvx2)
            QSKIP("this processor or compiler has only one instruction set");
        usesAvx2 = false;
        const RetargetResult plain = perform("touches", "heavy");
        usesAvx2 = true;
        QVERIFY(sameNumbers(plain.clip, perform("touches", "heavy").clip));
    }

    void croppingChangesOnlyTheFramesNearTheCut() {
        for (const char* name : {"touches", "walk"}) {
            const test::Subject& performer = test::subject(name);
            // Without its last frames it is no loop, whose ends would see each other.
            const Clip motion = test::cropped(performer.take.clip, {0, performer.take.clip.frameCount() * 19 / 20});
            const int cut = motion.frameCount() / 20 * 4; // At a frame that is solved, not interpolated.
            const int near = static_cast<int>(1.5 / motion.frameTime());
            const Clip whole = perform(performer.body(), motion, "short").clip;
            const Clip part =
                perform(performer.body(), test::cropped(motion, {cut, motion.frameCount()}), "short").clip;
            QVERIFY(part.frameCount() > near);
            QVERIFY2(largestTurn("short", Role::Hips, test::cropped(whole, {cut + near, whole.frameCount()}),
                                 test::cropped(part, {near, part.frameCount()})) < radians(0.2F),
                     name);
        }
    }

    void withEveryStageOffItCopiesRotations() {
        RetargetSettings off;
        for (StageSetting& stage : off.stages)
            stage.enabled = false;
        const Clip copied = perform("touches", "heavy", {Method::Rotations}).clip;
        QVERIFY(largestTurn("heavy", Role::Hips, perform("touches", "heavy", off).clip, copied) < radians(0.2F));
    }

    void eachStageAndItsStrengthChangeTheResult() {
        for (const Stage stage : allOf<Stage>()) {
            const std::string clip = stage == Stage::FootPlants || stage == Stage::Floor ? "walk" : "touches";
            RetargetSettings weak;
            weak.stages[stage].strength = 0.3F;
            QVERIFY2(largestTurn("short", Role::Hips, perform(clip, "short", weak).clip, perform(clip, "short").clip) >
                         radians(0.2F),
                     std::string(stageName(stage)).c_str());
        }
    }

    void theMaskLeavesOtherLimbsAsCopied() {
        RetargetSettings leftArmOnly;
        leftArmOnly.limbs = {{true, false, false, false}};
        const Clip copied = perform("walk", "heavy", {Method::Rotations}).clip;
        const Clip masked = perform("walk", "heavy", leftArmOnly).clip;
        QVERIFY(largestTurn("heavy", Role::LeftShoulder, masked, copied) > radians(2));
        for (const Role limb : {Role::RightShoulder, Role::LeftUpperLeg, Role::RightUpperLeg})
            QVERIFY(largestTurn("heavy", limb, masked, copied) < radians(0.1F));
    }

    void aGoalOutOfReachIsReportedAndNeverJumps() {
        const test::Subject& performer = test::subject("touches");
        BodySurface hugeHead = test::subject("average").surface;
        Shell& head = hugeHead.parts[BodyPart::Head];
        head.start.y() += 0.4F;
        head.end.y() += 0.4F;
        scaleRadii(head, 3);
        placeLandmarks(hugeHead);
        const Body target{test::subject("average").character(), &hugeHead};
        Diagnostics diagnostics;
        const RetargetResult result = retarget(performer.body(), performer.take.clip, target, {}, diagnostics);
        QVERIFY(std::ranges::any_of(result.goals, [](const auto& goals) {
            return std::ranges::max(goals, {}, &LimbGoal::shortfall).shortfall > 0.05F;
        }));
        const auto fastestStep = [](const Clip& clip) {
            const int frames = clip.frameCount();
            return largestTurn("average", Role::Hips, test::cropped(clip, {0, frames - 1}),
                               test::cropped(clip, {1, frames}));
        };
        QCOMPARE_LT(degrees(fastestStep(result.clip)), degrees(fastestStep(performer.take.clip)) + 5);
    }

    void aJitteringClavicleDoesNotShakeAnArmThatIsPushedOut() {
        const test::Subject& performer = test::subject("walk");
        const Character& source = performer.character();
        const JointIndex upper = source.roles[Role::LeftUpperArm];
        const Quat hanging = rotationAbout(Vec3::UnitZ(), radians(-88)) * source.reference.world.rotation(upper);
        Clip motion(source.reference.local, 60, 1.0 / 60);
        for (int f = 0; f < motion.frameCount(); ++f) {
            Posing pose(source.skeleton, source.reference.local);
            pose.turn(source.roles[Role::LeftShoulder], rotationAbout(Vec3::UnitX(), radians(f % 2 == 0 ? 5 : -5)));
            pose.setRotation(upper, hanging);
            std::ranges::copy(pose.local(), motion.frame(f).begin());
        }
        const Character& heavy = test::subject("heavy").character();
        const Clip result = perform(performer.body(), motion, "heavy").clip;
        const auto arm = [&](int f) {
            return toWorld(heavy.skeleton, result.frame(f)).rotation(heavy.roles[Role::LeftUpperArm]);
        };
        const Clip copied = perform(performer.body(), motion, "heavy", {Method::Rotations}).clip;
        QCOMPARE_GT(degrees(largestTurn("heavy", Role::LeftUpperArm, result, copied)), 5.0F);
        QCOMPARE_LT(degrees(angleBetween(arm(30), arm(31))), 1.0F);
    }

    void aLeadingTPoseNeitherLendsNorTakesACorrection() {
        const test::Subject& performer = test::subject("walk");
        Clip led = performer.take.clip;
        std::ranges::copy(performer.character().reference.local, led.frame(0).begin());
        const FrameRange rest{1, led.frameCount()};
        const Clip result = perform(performer.body(), led, "heavy").clip;
        const Clip copied = perform(performer.body(), led, "heavy", {Method::Rotations}).clip;
        const Clip alone = perform(performer.body(), test::cropped(led, rest), "heavy").clip;
        for (const Role arm : {Role::LeftShoulder, Role::RightShoulder}) {
            QCOMPARE_LT(largestTurn("heavy", arm, test::cropped(result, {0, 1}), copied), radians(0.5F));
            QCOMPARE_LT(largestTurn("heavy", arm, test::cropped(result, rest), alone), radians(2));
        }
    }

    void takesOfOneFrameOrTwoWork() {
        const test::Subject& performer = test::subject("walk");
        for (const int frames : {1, 2}) {
            const Clip result =
                perform(performer.body(), test::cropped(performer.take.clip, {0, frames}), "heavy").clip;
            QCOMPARE(result.frameCount(), frames);
            for (int f = 0; f < frames; ++f)
                for (const Transform& joint : result.frame(f))
                    QVERIFY(joint.rotation.coeffs().allFinite() && joint.translation.allFinite());
        }
    }

    void displacementsShareOutTheWeight() {
        const test::Subject& performer = test::subject("walk");
        const auto vectors =
            displacements(performer.body(), toWorld(performer.character().skeleton, performer.take.clip.frame(0)));
        float leftArm = 0;
        for (const Displacement& vector : vectors)
            leftArm += vector.limb == Limb::LeftArm ? vector.weight : 0;
        QVERIFY(std::abs(leftArm - 2) < 1e-3F); // The palm's and the elbow's.
    }
};

UNDERSTUDY_TEST(ContactsTest)

} // namespace understudy

#include "contacts_test.moc"
