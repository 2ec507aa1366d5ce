#include "core/math/rotation.h"
#include "core/project/load.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_rig.h"

namespace understudy {

/// Takes that look like faults and are none. No guess may alter them, or warn of them.
class GoodTakesTest : public QObject {
    Q_OBJECT

    /// A figure with its arms down, which `pose(frame, local)` then moves, at 30 frames a second.
    template <class Pose>
    static Asset takeOf(int frames, Pose pose) {
        Asset asset = test::syntheticRig();
        LocalPose atEase = restPose(asset.skeleton);
        atEase[jointOf("LeftArm")].rotation = rotationAbout(Vec3::UnitZ(), radians(-75));
        atEase[jointOf("RightArm")].rotation = rotationAbout(Vec3::UnitZ(), radians(75));
        asset.clip = Clip(atEase, frames, 1.0 / 30);
        for (int frame = 0; frame < frames; ++frame) {
            asset.clip.frame(frame)[jointOf("Spine")].rotation =
                rotationAbout(Vec3::UnitX(), 0.01F * std::sin(0.1F * float(frame))); // It breathes.
            pose(frame, asset.clip.frame(frame));
        }
        return asset;
    }

    static JointIndex jointOf(std::string_view name) {
        static const Skeleton skeleton = test::syntheticRig().skeleton;
        return skeleton.find(name);
    }

    static Asset moved(Asset asset, const Transform& move) {
        for (int frame = 0; frame < asset.clip.frameCount(); ++frame)
            asset.clip.frame(frame)[0] = move * asset.clip.frame(frame)[0];
        return asset;
    }

    static Asset standing(int frames = 40) {
        return takeOf(frames, [](int /*frame*/, LocalPoseRef /*pose*/) {});
    }

    static Asset builtinTake(const std::string& name) {
        Diagnostics said;
        Asset asset = readAsset(assetNamed(name), said);
        asset.inCoreSpace = false;
        asset.roles.reset();
        return asset;
    }

    static Quat pitch(float angle) { return rotationAbout(Vec3::UnitX(), radians(angle)); }

    /// As a bare skeleton, and as a scene that states its axes.
    static void verifyKept(Asset asset, float floor = 0) {
        for (const bool isScene : {false, true}) {
            asset.inCoreSpace = isScene;
            Diagnostics said;
            const Take take = understand(asset, {}, said, Purpose::Retarget);
            QVERIFY2(said.warnings().empty(), test::allText(said).c_str());
            QCOMPARE(take.character.skeleton.space().up, UpAxis::Y);
            QCOMPARE_LT(std::abs(take.character.floor - floor), 0.06F);
            for (int frame = 0; frame < asset.clip.frameCount(); ++frame)
                for (JointIndex joint = 0; joint < asset.skeleton.size(); ++joint)
                    QVERIFY(take.clip.frame(frame)[joint].rotation.isApprox(asset.clip.frame(frame)[joint].rotation));
        }
    }

    static std::string warningsOf(Asset asset) {
        Diagnostics said;
        understand(std::move(asset), {}, said, Purpose::Retarget);
        return said.warnings().empty() ? "" : said.warnings().front();
    }

private slots:
    void aSleeperLies() {
        verifyKept(moved(standing(), {pitch(90), {0, 0.17F, 0}}));
        verifyKept(moved(standing(), {pitch(-90), {0, 0.1F, 0}}));
        verifyKept(moved(standing(), {rotationAbout(Vec3::UnitY(), pi / 2) * pitch(-90), {0, 0.1F, 0}}));
    }

    void oneWhoLiesOrSitsOnAFloorBelowZeroStaysThere() {
        verifyKept(moved(standing(), {pitch(-90), {0, -0.9F, 0.97F}}), -0.93F);
        // A T-pose in the first frame stands on zero, and says nothing of the rest.
        Asset sitting = takeOf(40, [](int /*frame*/, LocalPoseRef pose) {
            pose[0].translation = {0, -0.85F, 0.1F};
            pose[jointOf("LeftUpLeg")].rotation = pose[jointOf("RightUpLeg")].rotation = pitch(-90);
            pose[jointOf("LeftForeArm")].rotation = rotationAbout(Vec3::UnitY(), -pi / 2);
            pose[jointOf("RightForeArm")].rotation = rotationAbout(Vec3::UnitY(), pi / 2);
        });
        std::ranges::copy(restPose(sitting.skeleton), sitting.clip.frame(0).begin());
        verifyKept(sitting, -0.93F);
        sitting.clip.frame(0)[0].translation.y() = -0.4F; // Nor does one that is lower.
        verifyKept(sitting, -0.93F);
    }

    void oneWhoHangsStaysInTheAir() {
        verifyKept(moved(standing(), {pitch(180), {0, 2.6F, 0}}));
        verifyKept(takeOf(40, [](int /*frame*/, LocalPoseRef pose) {
            pose[0].translation.y() += 0.6F;
            std::swap(pose[jointOf("LeftArm")].rotation, pose[jointOf("RightArm")].rotation);
        }));
    }

    void oneWhoFliesInASceneStaysInTheAir() {
        for (const float height : {0.1F, 0.9F}) {
            Asset flying = moved(standing(), {Quat::Identity(), {0, height, 0}});
            flying.inCoreSpace = true;
            QCOMPARE(test::understood(flying).character.floor, 0.0F);
        }
    }

    void aBackflipKeepsItsAxis() {
        verifyKept(takeOf(30, [](int frame, LocalPoseRef pose) {
            const float along = float(frame) / 29;
            pose[0] = {pitch(-360 * along), {0, 0.97F + 0.9F * std::sin(pi * along), 0}};
        }));
    }

    void aLadderAndAHillAreClimbed() {
        Asset ladder = builtinTake("walk");
        Asset hill = ladder;
        const float end = hill.clip.frame(hill.clip.frameCount() - 1)[0].translation.z();
        for (int frame = 0; frame < ladder.clip.frameCount(); ++frame) {
            Vec3& hips = ladder.clip.frame(frame)[0].translation;
            hips = {hips.x(), hips.y() + 0.6F * hips.z(), 0};
            // Only the hips go down the slope; the body is as upright as on the flat.
            Transform& walker = hill.clip.frame(frame)[0];
            walker.translation.y() += 0.105F * (end - walker.translation.z());
        }
        verifyKept(ladder, 0.04F);
        verifyKept(hill);
    }

    void leaningOnAWallIsNoTiltedCamera() {
        for (const int frames : {40, 300})
            verifyKept(moved(standing(frames), {pitch(-13)}));
        const Asset tilted = moved(takeOf(300,
                                          [](int frame, LocalPoseRef pose) {
                                              pose[jointOf("Spine")].rotation =
                                                  pitch(6 * std::sin(0.1F * float(frame)));
                                          }),
                                   {pitch(-8)});
        VERIFY_CONTAINS(warningsOf(tilted), "world leans");
    }

    void aJabIsNoSpike() {
        // The share of its reach in each frame from the twentieth: in two steps each way, or snapped and held.
        for (const std::vector<float>& reach : {std::vector{0.5F, 1.0F, 1.0F, 0.5F}, {1.0F, 1.0F}, {0.5F, 1.0F, 0.5F}})
            verifyKept(takeOf(45, [&](int frame, LocalPoseRef pose) {
                const float out = frame >= 20 && frame - 20 < std::ssize(reach) ? reach[frame - 20] : 0;
                pose[jointOf("LeftForeArm")].rotation = rotationAbout(Vec3::UnitY(), radians(-120) * (1 - out));
            }));
    }

    void aHeldKeyIsNoDropout() {
        Asset stepped = standing(45);
        for (int frame = 1; frame < 45; ++frame)
            std::ranges::copy(stepped.clip.frame(0), stepped.clip.frame(frame).begin());
        for (int frame = 20; frame < 25; ++frame)
            std::ranges::copy(restPose(stepped.skeleton), stepped.clip.frame(frame).begin());
        verifyKept(stepped);
    }

    void aHoldBeforeACutIsNoStall() {
        Asset held = takeOf(60, [](int frame, LocalPoseRef pose) {
            pose[0].rotation = rotationAbout(Vec3::UnitY(), 0.005F * float(frame) + (frame < 26 ? 0.0F : 1.5F));
        });
        for (int frame = 20; frame < 26; ++frame)
            std::ranges::copy(held.clip.frame(19), held.clip.frame(frame).begin());
        verifyKept(held);
    }

    void aSceneIsStillMendedWhereItsFaultIsPlain() {
        Asset walk = builtinTake("walk");
        walk.inCoreSpace = true;
        VERIFY_CONTAINS(warningsOf(moved(walk, {pitch(90)})), "stands along Z");
        VERIFY_CONTAINS(warningsOf(moved(walk, {pitch(180)})), "stands along -Y");
        walk.clip.frame(100)[0].translation.x() += 1.5F;
        VERIFY_CONTAINS(warningsOf(walk), "frame 100 ");
    }
};

UNDERSTUDY_TEST(GoodTakesTest)

} // namespace understudy

#include "good_takes_test.moc"
