#include "core/ik/linkage.h"
#include "tests/support/registry.h"

namespace understudy {

/// Each answer is applied to a skeleton, and the miss is measured there.
class LeastSquaresTest : public QObject {
    Q_OBJECT

    static constexpr int bones = 4;
    static constexpr float bone = 0.25F;

    /// Where the tip of a straight chain of ball joints ends, when it is drawn to `goal` and kept above `floor`.
    static Vec3 reach(const Vec3& goal, float limit = pi, float floor = -10) {
        return reachInLanes(goal, limit, floor).lane(0);
    }

    static WideVec3 reachInLanes(const WideVec3& goal, float limit, const WideFloat& floor) {
        std::vector<Joint> joints(bones + 1);
        std::vector<Link> links;
        for (JointIndex j = 0; j <= bones; ++j) {
            joints[j].name = std::to_string(j);
            joints[j].parent = j - 1;
            joints[j].rest.translation.x() = j == 0 ? 0 : bone;
            if (j < bones)
                links.push_back({.joints = {j}, .parent = j - 1, .stiffness = {1, 1, 1, 0}, .most = limit});
        }
        const Skeleton skeleton(joints, {});
        Clip poses(restPose(skeleton), laneCount, 1);
        WidePose world;
        toWorld(skeleton, poses, everyLane, world);
        Linkage linkage;
        linkage.place(linkage.add(links), links.size(), world);
        std::vector<WideDofs> corrections(links.size(), WideDofs::zero());
        LeastSquares problem;
        for (int step = 0; step < 60; ++step) {
            linkage.move(corrections);
            problem.reset(linkage.dofCounts());
            linkage.addPriors(problem, corrections, 300);
            const WideVec3 tip = linkage.motion(bones - 1) * world.position(bones);
            for (int axis = 0; axis < 3; ++axis)
                problem.addEquation(linkage.moveRow(bones - 1, noLink, tip, WideVec3::unit(axis)), (goal - tip)[axis],
                                    2e3F);
            problem.addBound(linkage.moveRow(bones - 1, noLink, tip, WideVec3::unit(1)), floor - tip.y, 1e6F);
            linkage.advance(corrections, problem.solve());
        }
        applyCorrections(skeleton, links, corrections, world, LanePoses(poses, everyLane));
        return worldTransform(skeleton, poses, everyLane, bones).translation;
    }

private slots:
    void aChainOfFourBonesMeetsItsGoal() {
        for (const Vec3& goal : {Vec3(0.5F, 0.4F, 0.2F), Vec3(0.1F, -0.6F, 0.3F), Vec3(1, 0, 0)})
            QCOMPARE_LT((reach(goal) - goal).norm(), 0.01F);
    }

    void aGoalOutOfReachIsPointedAt() {
        QCOMPARE_LT((reach({1.1F, 0.3F, 0}) - Vec3(1.1F, 0.3F, 0).normalized()).norm(), 0.02F);
    }

    void aBoundHoldsOnlyWhenItIsBroken() {
        QCOMPARE_LT(std::abs(reach({0.6F, -0.5F, 0}, pi, -0.2F).y() + 0.2F), 0.005F);
        QCOMPARE_LT(std::abs(reach({0.6F, 0.5F, 0}, pi, -0.2F).y() - 0.5F), 0.01F);
    }

    void eachLaneHasTheAnswerThatItHasAlone() {
        const WideVec3 goals(0.6F, eachLane([](int lane) { return 0.15F * static_cast<float>(lane - 4); }), 0.1F);
        const WideFloat floors = eachLane([](int lane) { return lane % 2 == 0 ? -0.1F : -10; });
        const WideVec3 tips = reachInLanes(goals, pi, floors);
        for (int lane = 0; lane < laneCount; ++lane)
            QCOMPARE_LT((tips.lane(lane) - reach(goals.lane(lane), pi, floors[lane])).norm(), 1e-4F);
    }

    void limitsHoldForTheSumOfAllSteps() {
        constexpr float limit = 0.1F;
        float highest = 0;
        for (int i = 1; i <= bones; ++i)
            highest += bone * std::sin(limit * static_cast<float>(i));
        QCOMPARE_LT(std::abs(reach({0.5F, 0.8F, 0}, limit).y() - highest), 0.002F);
    }
};

UNDERSTUDY_TEST(LeastSquaresTest)

} // namespace understudy

#include "least_squares_test.moc"
