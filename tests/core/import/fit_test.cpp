#include "core/import/fit/denoise.h"
#include "core/import/fit/fit.h"
#include "core/import/fit/twist.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_rig.h"

#include <random>

namespace understudy {
namespace {

Vec3 randomVector(std::mt19937& random, float deviation) {
    std::normal_distribution<float> normal;
    Vec3 vector;
    for (float& value : vector)
        value = deviation * normal(random);
    return vector;
}

/// Named, and in no order.
Asset positionsOf(const Asset& motion, const Transform& place, float scale, float noise, std::mt19937& random) {
    std::vector<JointIndex> order(motion.skeleton.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    PointTake take{.frameTime = motion.clip.frameTime()};
    for (const JointIndex joint : order) {
        take.names.push_back(motion.skeleton[joint].name);
        PointTrack& track = take.tracks.emplace_back();
        for (int frame = 0; frame < motion.clip.frameCount(); ++frame)
            track.push_back(scale *
                            (place * worldTransform(motion.skeleton, motion.clip.frame(frame), joint).translation +
                             randomVector(random, noise)));
    }
    return {.file = "points", .points = std::make_shared<PointTake>(std::move(take))};
}

BodyTracks oneShot(int frames, double frameTime) {
    return {.frames = frames, .frameTime = frameTime, .shots = {{0, frames}}};
}

} // namespace

class FitTest : public QObject {
    Q_OBJECT

private slots:
    void aCutThatTurnsAboutIsNoSwapOfSides() {
        Asset motion = test::syntheticMotion({.fingers = false}, 90);
        motion.clip.truncate(30);
        for (int frame = 15; frame < 30; ++frame)
            motion.clip.frame(frame)[0].rotation *= rotationAbout(Vec3::UnitY(), pi);
        std::mt19937 random(1);
        Diagnostics said;
        const Asset fitted = fitSkeleton(positionsOf(motion, {}, 1, 0, random), nullptr, said).asset;
        QCOMPARE(said.warnings().size(), 0U);
        QCOMPARE_GT(degrees(angleBetween(fitted.clip.frame(0)[0].rotation, fitted.clip.frame(29)[0].rotation)), 175);
    }

    void oneWhoLiesOnTheFloorIsNotStoodUp() {
        Asset motion = test::syntheticMotion({}, 90);
        motion.clip.truncate(30);
        std::mt19937 random(1);
        Diagnostics said;
        const Transform lying = Transform{rotationAbout(Vec3::UnitX(), -pi / 2), {0, 0.1F, 0}} *
                                Transform{motion.clip.frame(0)[0].rotation.conjugate()};
        const Asset fitted = fitSkeleton(positionsOf(motion, lying, 1, 0, random), nullptr, said).asset;
        QCOMPARE(test::understood(fitted).character.skeleton.space().up, UpAxis::Y);
    }

    void limbsFollowTheirPointsOnAnyRigInAnySpace() {
        for (std::uint32_t seed = 0; seed < 12; ++seed) {
            std::mt19937 random(seed);
            const Asset motion = test::syntheticMotion({.spineJoints = 1 + static_cast<int>(seed % 4),
                                                        .clavicles = seed % 3 != 0,
                                                        .fingers = seed % 2 == 0,
                                                        .toes = seed % 5 != 0,
                                                        .twistJoints = seed % 4 == 1},
                                                       90, seed);
            const RoleMap roles = test::understood(motion).character.roles;
            const Transform place{fromRotationVector(randomVector(random, 2)), randomVector(random, 3)};
            const float noise = seed < 8 ? 0 : 0.01F;
            Diagnostics said;
            const Asset fitted =
                fitSkeleton(positionsOf(motion, place, std::pow(10.0F, seed % 4), noise, random), nullptr, said).asset;
            QVERIFY2(said.warnings().empty(), said.warnings().empty() ? "" : said.warnings().front().c_str());
            float sum = 0;
            for (int frame = 0; frame < 90; ++frame) {
                const WorldPose wanted = toWorld(motion.skeleton, motion.clip.frame(frame));
                const WorldPose got = toWorld(fitted.skeleton, fitted.clip.frame(frame));
                for (const LimbRoles& limb : limbRoles)
                    for (const auto& [from, to] : {std::pair(limb.upper, limb.lower), {limb.lower, limb.end}})
                        sum += angleBetween(place.rotation * boneDirection(wanted, roles, from, to).value(),
                                            boneDirection(got, fitted.roles.value(), from, to).value());
            }
            QVERIFY2(degrees(sum) / (90 * 8) < (noise == 0 ? 0.02F : 2.5F), qPrintable(QString::number(seed)));
        }
    }

    void twistIsCarriedThroughFramesThatShowNone() {
        std::vector<TwistEvidence> evidence(41, {Vec3::UnitX(), Vec3::Zero()});
        evidence.front().side = Vec3::UnitY();
        evidence.back().side = Vec3::UnitZ();
        const std::vector<Vec3> sides = steadyTwist(evidence, oneShot(41, 1.0 / 30));
        QVERIFY(degrees(angleBetween(sides[20], Vec3(0, 1, 1))) < 1);
        QVERIFY(degrees(angleBetween(sides.back(), Vec3::UnitZ())) < 2);
    }

    void twistNeverFlipsNorWindsRound() {
        std::vector<TwistEvidence> evidence(60, {Vec3::UnitX(), Vec3::UnitY()});
        evidence[30].side = {0, -1, 0.2F};
        evidence[31].side = {0, -1, -0.2F};
        const std::vector<Vec3> sides = steadyTwist(evidence, oneShot(60, 1.0 / 30));
        float turned = 0;
        for (std::size_t i = 1; i < sides.size(); ++i) {
            QVERIFY(degrees(angleBetween(sides[i - 1], sides[i])) < 24.1F);
            turned += std::asin(sides[i - 1].cross(sides[i]).x());
        }
        QVERIFY(std::abs(degrees(turned)) < 1);
    }

    void smoothingSteadiesAHoldAndKeepsAPunch() {
        std::mt19937 random(1);
        BodyTracks body = oneShot(600, 1.0 / 60);
        body.noise = 0.01F;
        const auto reach = [](int frame) { return Vec3(0, 0, 0.5F * std::exp(-std::pow((frame - 300) / 5.0F, 2.0F))); };
        for (int frame = 0; frame < body.frames; ++frame)
            body.joints[Role::LeftHand].push_back(reach(frame) + randomVector(random, body.noise));
        denoise(body);
        float holding = 0;
        for (int frame = 0; frame < 200; ++frame)
            holding += body[Role::LeftHand][frame].norm() / 200;
        QVERIFY(holding < 0.006F); // It was 0.016.
        QVERIFY((body[Role::LeftHand][300] - reach(300)).norm() < 0.03F);
    }

    void everyLayoutHasEachRoleOnceAndAWholeTrunk() {
        for (const PointLayout& layout : pointLayouts()) {
            EnumArray<Role, int> counts;
            for (const LayoutPoint& point : layout.points)
                if (point.role)
                    ++counts[*point.role];
            QCOMPARE(std::ranges::max(counts), 1);
            QVERIFY(layout.fps > 0 && std::ranges::all_of(limbRoles, [&](const LimbRoles& limb) {
                        return counts[limb.upper] + counts[limb.lower] + counts[limb.end] == 3;
                    }));
        }
    }
};

UNDERSTUDY_TEST(FitTest)

} // namespace understudy

#include "fit_test.moc"
