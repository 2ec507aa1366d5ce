#include "core/ik/chain.h"
#include "core/math/rotation.h"
#include "tests/support/registry.h"

#include <random>

namespace understudy {

class ChainTest : public QObject {
    Q_OBJECT

    /// Straight along X, with its last joint as the effector.
    struct Chain {
        Skeleton skeleton;
        LocalPose pose;
        std::vector<ChainLink> links;

        explicit Chain(int bones, float length = 0.2F, const JointLimit& limit = {}) {
            std::vector<Joint> joints{{"root"}};
            for (JointIndex joint = 0; joint < bones; ++joint) {
                joints.push_back({"bone", joint, {Quat::Identity(), {length, 0, 0}}});
                links.push_back({joint, limit});
            }
            skeleton = Skeleton(joints);
            pose = restPose(skeleton);
        }

        Vec3 tip() const { return worldTransform(skeleton, pose, skeleton.size() - 1).translation; }
        ChainResult solve(const Vec3& goal, const ChainSettings& settings = {}) {
            return solveChain(skeleton, pose, links, skeleton.size() - 1, goal, settings);
        }
    };

private slots:
    void reachesWithChainsOfAnyLengthAndSize() {
        std::mt19937 random(5);
        std::normal_distribution<float> normal(0, 0.6F);
        for (int i = 0; i < 300; ++i) {
            const float length = i % 2 == 0 ? 0.02F : 2.0F;
            Chain chain(1 + i % 11, length);
            Chain posed = chain;
            for (Transform& local : posed.pose)
                local.rotation = fromRotationVector({normal(random), normal(random), normal(random)});
            const ChainResult result = chain.solve(posed.tip(), {length / 200, 50});
            QVERIFY((chain.tip() - posed.tip()).norm() <= length / 200);
            QCOMPARE(result.miss, (chain.tip() - posed.tip()).norm());
        }
    }

    void buckles() {
        Chain chain(3);
        QVERIFY(chain.solve({0.4F, 0, 0}).miss <= 1e-3F);
    }

    void stretchesTowardAGoalOutOfReach() {
        Chain chain(4);
        chain.solve({0, 2, 0});
        QVERIFY((chain.tip() - Vec3(0, 0.8F, 0)).norm() < 0.02F);
        Chain straight(4);
        straight.solve({5, 0, 0});
        QVERIFY((straight.tip() - Vec3(0.8F, 0, 0)).norm() < 1e-6F);
    }

    void keepsHingesOnTheirAxesAndWithinTheirLimits() {
        Chain chain(3, 0.2F, {Quat::Identity(), Vec3::UnitZ(), 0, 0.5F});
        chain.solve({0, 0.3F, 0.2F});
        for (const ChainLink& link : chain.links)
            QVERIFY((rotationVector(chain.pose[link.joint].rotation) - Vec3(0, 0, 0.5F)).norm() < 1e-3F);
        Chain against(2, 0.2F, {Quat::Identity(), Vec3::UnitZ(), 0, 0.5F});
        against.solve({0.2F, -0.2F, 0});
        QVERIFY(against.tip().y() > -1e-5F);
    }

    void keepsBallJointsInTheirCones() {
        Chain chain(3, 0.2F, {.most = 0.3F});
        chain.solve({0, 0.3F, 0.3F});
        for (const ChainLink& link : chain.links)
            QVERIFY(std::abs(angleBetween(chain.pose[link.joint].rotation, Quat::Identity()) - 0.3F) < 2e-3F);
    }

    void leavesAJointThatStartsBeyondItsLimit() {
        Chain chain(2, 0.2F, {.most = 0.1F});
        chain.pose[1].rotation = rotationAbout(Vec3::UnitZ(), 1);
        const Vec3 goal = chain.tip() + Vec3(0, 0, 0.01F);
        QVERIFY(chain.solve(goal).miss <= 1e-3F);
    }

    void heedsTheToleranceAndTheIterationLimit() {
        const Vec3 goal(0, 0.3F, 0.2F);
        QCOMPARE(Chain(3).solve(goal, {1e-3F, 2}).iterations, 2);
        QVERIFY(Chain(3).solve(goal, {0.1F, 50}).iterations < Chain(3).solve(goal, {1e-5F, 50}).iterations);
        QCOMPARE(Chain(3).solve({0.6F, 0, 0}).iterations, 0);
    }

    void survivesChainsThatCannotMove() {
        QCOMPARE(Chain(0).solve({1, 0, 0}).miss, 1.0F);
        QCOMPARE(Chain(3, 0).solve({1, 0, 0}).miss, 1.0F);
    }
};

UNDERSTUDY_TEST(ChainTest)

} // namespace understudy

#include "chain_test.moc"
