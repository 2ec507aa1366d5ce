#include "core/collision/mesh_obstacle.h"
#include "core/math/rotation.h"
#include "tests/core/contacts/odd_bodies.h"
#include "tests/support/registry.h"

#include <random>

namespace understudy {

class MeshObstacleTest : public QObject {
    Q_OBJECT

private slots:
    void givesTheSignedDistanceOfABoxHoweverItIsWound() {
        const Vec3 half(0.2F, 0.1F, 0.3F);
        const Transform place{rotationAbout(Vec3(1, 2, 3).normalized(), 1), {1, 2, 3}};
        std::mt19937 random(5);
        std::uniform_real_distribution<float> within(-0.4F, 0.4F);
        for (const bool insideOut : {false, true}) {
            SkinnedMesh box{{MeshPart{}}, {}};
            test::addBlock(box.parts[0], 0, {-half, half});
            for (Triangle& triangle : box.parts[0].triangles)
                std::swap(triangle[0], triangle[insideOut ? 1 : 0]);
            const RigidMesh mesh(box);
            const MeshObstacle obstacle(mesh, place);
            for (int trial = 0; trial < 64; ++trial) {
                WideVec3 points = WideVec3::zero();
                for (int lane = 0; lane < laneCount; ++lane)
                    points.set(lane, {within(random), within(random), within(random)});
                const ObstacleHit hit = obstacle.nearest(WideTransform(place) * points, 1, true);
                QVERIFY(allLanes(hit.found));
                for (int lane = 0; lane < laneCount; ++lane) {
                    const Vec3 beyond = points.lane(lane).cwiseAbs() - half;
                    const float distance = beyond.cwiseMax(0).norm() + std::min(beyond.maxCoeff(), 0.0F);
                    QCOMPARE_LT(std::abs(hit.distance[lane] - distance), 1e-4F);
                    const Vec3 foot = points.lane(lane) - place.rotation.conjugate() * hit.normal.lane(lane) * distance;
                    QCOMPARE_LT(std::abs((foot.cwiseAbs() - half).maxCoeff()), 1e-4F);
                }
            }
            QVERIFY(!obstacle.nearest(place * Vec3(0, 0.2F, 0), 0.05F, true));
            const WideMask found = obstacle.nearest(place * Vec3(0, 0.2F, 0), 1, WideMask::only(5)).found;
            QVERIFY(found[5] && !anyLane(found && !WideMask::only(5)));
        }
    }

    void aMeshWithNoTrianglesIsNowhere() { QVERIFY(!RigidMesh(SkinnedMesh{}).nearest(WideVec3::zero(), 1)); }
};

UNDERSTUDY_TEST(MeshObstacleTest)

} // namespace understudy

#include "mesh_obstacle_test.moc"
