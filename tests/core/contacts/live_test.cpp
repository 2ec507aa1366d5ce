#include "core/math/rotation.h"
#include "core/quality/quality.h"
#include "core/retarget/live.h"
#include "tests/core/contacts/bodies.h"
#include "tests/support/registry.h"

#include <random>

namespace understudy {

class LiveTest : public QObject {
    Q_OBJECT

    using Clock = std::function<double(int frame)>;

    static Clip performLive(const Body& performer, const Clip& motion, const std::string& target,
                            const RetargetSettings& settings = {}, const Clock& clock = {}) {
        Diagnostics diagnostics;
        const test::Subject& character = test::subject(target);
        LiveRetargeter live(performer, character.body(), settings, diagnostics);
        Clip result(character.character().reference.local, motion.frameCount(), motion.frameTime());
        for (int f = 0; f < motion.frameCount(); ++f)
            std::ranges::copy(live.step(motion.frame(f), clock ? clock(f) : f * motion.frameTime()),
                              result.frame(f).begin());
        return result;
    }

    static Clip performLive(const std::string& clip, const std::string& target, const RetargetSettings& settings = {},
                            const Clock& clock = {}) {
        return performLive(test::subject(clip).body(), test::subject(clip).take.clip, target, settings, clock);
    }

    static Quality qualityOf(const std::string& clip, const std::string& target, const Clip& result) {
        const Take& take = test::subject(clip).take;
        return measureQuality(Skin::of(test::subject(target).character()).value(), result,
                              readIntents(Skin::of(take.character).value(), take.clip));
    }

    /// Metres, over all joints in the frames from `first` on.
    static float furthestApart(const std::string& target, const Clip& a, const Clip& b, int first = 0) {
        const Skeleton& skeleton = test::subject(target).character().skeleton;
        float furthest = 0;
        for (int f = first; f < a.frameCount(); ++f) {
            const WorldPose one = toWorld(skeleton, a.frame(f));
            const WorldPose other = toWorld(skeleton, b.frame(f));
            for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
                furthest = std::max(furthest, (one.position(joint) - other.position(joint)).norm());
        }
        return furthest;
    }

private slots:
    void keepsTouchesThatCopiedRotationsLose() {
        for (const char* target : {"heavy", "short"}) {
            const Clip result = performLive("touches", target);
            const Quality copied = qualityOf("touches", target, performLive("touches", target, {Method::Rotations}));
            const Quality solved = qualityOf("touches", target, result);
            QCOMPARE_GT(copied[Measure::ContactError].mean, 2 * solved[Measure::ContactError].mean);
            QCOMPARE_LT(solved[Measure::Penetration].faultyFrames, result.frameCount() / 20);
        }
    }

    void holdsAFootThatSlidesInTheTake() {
        const test::Subject& performer = test::subject("walk");
        const Character& heavy = test::subject("heavy").character();
        Clip sliding(performer.character().reference.local, 120, 1.0 / 60);
        for (int f = 0; f < sliding.frameCount(); ++f)
            sliding.frame(f)[0].translation.x() += 0.02F * std::sin(static_cast<float>(f) / 15);
        const auto travel = [&](const RetargetSettings& settings) {
            const Clip result = performLive(performer.body(), sliding, "heavy", settings);
            Eigen::AlignedBox3f box;
            for (int f = 10; f < result.frameCount(); ++f)
                box.extend(toWorld(heavy.skeleton, result.frame(f)).position(heavy.roles[Role::LeftFoot]));
            return box.sizes().norm();
        };
        QCOMPARE_GT(travel({Method::Rotations}), 0.035F);
        QCOMPARE_LT(travel({}), 0.004F);
    }

    void copiesRotationsAsTheOtherSolveDoes() {
        const test::Subject& performer = test::subject("walk");
        Diagnostics diagnostics;
        const Clip whole = retarget(performer.body(), performer.take.clip, test::subject("short").body(),
                                    {Method::Rotations}, diagnostics)
                               .clip;
        QCOMPARE_LT(furthestApart("short", performLive("walk", "short", {Method::Rotations}), whole), 1e-5F);
    }

    void learnsAFloorThatIsTooHighOrTooLow() {
        const test::Subject& performer = test::subject("touches");
        const Clip level = performLive("touches", "heavy");
        for (const float offset : {-0.9F, 0.4F}) {
            Clip moved = performer.take.clip;
            for (int f = 0; f < moved.frameCount(); ++f)
                moved.frame(f)[0].translation.y() += offset;
            const int settled = static_cast<int>(6 / moved.frameTime());
            QCOMPARE_LT(settled, moved.frameCount());
            QCOMPARE_LT(furthestApart("heavy", performLive(performer.body(), moved, "heavy"), level, settled), 0.02F);
        }
    }

    void unevenArrivalChangesLittle() {
        std::mt19937 random(5);
        const double frameTime = test::subject("touches").take.clip.frameTime();
        const Clock late = [&](int f) { return (f + static_cast<double>(random() % 100) / 100) * frameTime; };
        QCOMPARE_LT(
            furthestApart("heavy", performLive("touches", "heavy", {}, late), performLive("touches", "heavy"), 30),
            0.01F);
    }

    void startsAfreshAfterAPause() {
        const test::Subject& performer = test::subject("touches");
        const int half = performer.take.clip.frameCount() / 2;
        const double frameTime = performer.take.clip.frameTime();
        const Clip paused =
            performLive("touches", "heavy", {}, [&](int f) { return f * frameTime + (f < half ? 0 : 5); });
        const FrameRange rest{half, paused.frameCount()};
        const Clip afresh = performLive(performer.body(), test::cropped(performer.take.clip, rest), "heavy");
        QCOMPARE_LT(furthestApart("heavy", test::cropped(paused, rest), afresh), 0.01F);
    }

    void badFramesLeaveNoTrace() {
        const test::Subject& performer = test::subject("touches");
        Clip damaged = performer.take.clip;
        damaged.frame(20)[3].rotation.x() = std::numeric_limits<float>::quiet_NaN();
        damaged.frame(21)[0].translation.y() = 1e30F;
        damaged.frame(22)[5].rotation.coeffs().setZero();
        damaged.frame(23)[0].translation.y() = -900;
        std::mt19937 random(9);
        for (int f = 24; f < 40; ++f)
            for (Transform& joint : damaged.frame(f))
                joint.rotation =
                    fromRotationVector(Vec3::NullaryExpr([&] { return static_cast<float>(random() % 600) / 100 - 3; }));
        const Clip result = performLive(performer.body(), damaged, "heavy");
        QVERIFY(result.frame(22)[3].rotation == result.frame(19)[3].rotation);
        QCOMPARE_LT(
            furthestApart("heavy", result, performLive("touches", "heavy"), static_cast<int>(8 / result.frameTime())),
            0.02F);
    }
};

UNDERSTUDY_TEST(LiveTest)

} // namespace understudy

#include "live_test.moc"
