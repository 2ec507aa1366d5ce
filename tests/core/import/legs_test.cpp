#include "core/math/rotation.h"
#include "core/rig/legs.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_animal.h"
#include "tests/support/synthetic_rig.h"

#include <fmt/format.h>

namespace understudy {

class LegsTest : public QObject {
    Q_OBJECT

    static std::optional<LeggedBody> legsOf(const Asset& asset, float heading = 0) {
        LocalPose pose = restPose(asset.skeleton);
        pose[0] = Transform{rotationAbout(Vec3::UnitY(), heading), Vec3(1, 2, 3)} * pose[0];
        return findLegs(asset.skeleton, toWorld(asset.skeleton, pose), asset.mesh.get());
    }

    /// Names are taken from `named`, which has the same joints in the same order.
    static void checkLegs(const test::AnimalOptions& options, const Skeleton& named, const LeggedBody& body) {
        QCOMPARE(std::ssize(body.legs), 2 * options.pairs);
        for (int index = 0; const Leg& leg : body.legs) {
            const char letter = index % 2 == 0 ? 'L' : 'R';
            QCOMPARE(leg.side, index % 2 == 0 ? Side::Left : Side::Right);
            QCOMPARE(leg.hip(), named.find(fmt::format("Leg{}_0_{}", index / 2, letter)));
            QCOMPARE(leg.paw(), named.find(fmt::format("Paw{}_{}", index / 2, letter)));
            QCOMPARE(leg.girdle, named.find(fmt::format("Girdle{}_{}", index / 2, letter)));
            QVERIFY(std::abs(leg.sole.y() - 2) < 1e-4F);
            ++index;
        }
        QCOMPARE(body.root, named.find("Spine0"));
        QVERIFY(!body.neck.empty());
        QCOMPARE(body.neck.back(), named.find("Head"));
        QCOMPARE(std::ssize(body.tail), options.tailJoints);
    }

private slots:
    void findsAnyLegsFacingAnyWay() {
        for (int kind = 0; kind < 64; ++kind) {
            const test::AnimalOptions options{.pairs = 1 + kind % 4,
                                              .legBones = 2 + kind % 3,
                                              .tailJoints = kind % 5,
                                              .girdles = (kind & 4) != 0,
                                              .sprawls = kind % 4 >= 2 && kind % 7 < 4,
                                              .loosePaws = kind % 4 == 1 && (kind & 8) != 0,
                                              .skinned = (kind & 16) != 0,
                                              .size = kind % 2 == 0 ? 0.05F : 3};
            const Asset asset = test::syntheticAnimal(options);
            const auto heading = static_cast<float>(kind);
            const auto body = legsOf((kind & 32) != 0 ? test::withoutNames(asset, kind) : asset, heading);
            QVERIFY2(body, qPrintable(QString::number(kind)));
            checkLegs(options, asset.skeleton, *body);
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(QString::number(kind)));
            QVERIFY(angleBetween(body->forward, rotationAbout(Vec3::UnitY(), heading) * Vec3::UnitZ()) < 0.01F);
        }
    }

    void armsAreNoLegs() {
        const Asset human = test::withLoweredArms(test::syntheticRig(), radians(80));
        const auto body = legsOf(human);
        QVERIFY(body);
        QCOMPARE(body->legs.size(), 2U);
        QCOMPARE(body->legs[0].paw(), human.skeleton.find("LeftFoot"));
        QVERIFY(body->forward.z() > 0.99F);
    }

    void aSnakeHasNone() { QVERIFY(!legsOf(test::syntheticAnimal({.pairs = 0}))); }
};

UNDERSTUDY_TEST(LegsTest)

} // namespace understudy

#include "legs_test.moc"
