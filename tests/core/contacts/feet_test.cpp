#include "core/math/rotation.h"
#include "core/rig/posing.h"
#include "tests/core/contacts/bodies.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_rig.h"

namespace understudy {

class FeetTest : public QObject {
    Q_OBJECT

    /// Degrees.
    struct FootPose {
        float heelUp = 0;
        float rollInward = 0;
        float toesDown = 0;
    };

    /// The world pose of a target whose performer stands still on a left foot that is posed so.
    static WorldPose standing(const FootPose& foot, const Body& target) {
        const test::Subject& performer = test::subject("walk");
        const Character& character = performer.character();
        Posing pose(character.skeleton, character.reference.local);
        pose.turn(character.roles[Role::LeftToes], rotationAbout(Vec3::UnitX(), radians(foot.toesDown)));
        pose.turn(character.roles[Role::LeftFoot], rotationAbout(Vec3::UnitX(), radians(foot.heelUp)) *
                                                       rotationAbout(Vec3::UnitZ(), radians(foot.rollInward)));
        Diagnostics diagnostics;
        const Clip result = retarget(performer.body(), Clip(pose.local(), 21, 1.0 / 30), target, {}, diagnostics).clip;
        return toWorld(target.character.skeleton, result.frame(10));
    }

    static float lowestSkin(const Character& character, const WorldPose& pose) {
        const std::vector<Transform> skinning = skinningTransforms(character.skeleton, pose);
        float lowest = 1e9F;
        for (const MeshPart& part : character.mesh->parts)
            for (const Vec3& point : skinPositions(part, skinning))
                lowest = std::min(lowest, point.y());
        return lowest;
    }

private slots:
    void aRolledOrCurledFootStaysOutOfTheFloor() {
        for (const char* name : {"heavy", "short"})
            for (const FootPose& foot : {FootPose{35, 35, 0}, FootPose{60, 0, 90}, FootPose{70, 20, 110}}) {
                const test::Subject& target = test::subject(name);
                QCOMPARE_GT(lowestSkin(target.character(), standing(foot, target.body())), -0.01F);
            }
    }

    void aFootThatIsPointedIntoTheFloorDoesNotLiftTheOtherOntoItsToes() {
        const test::Subject& performer = test::subject("walk");
        const Character& character = performer.character();
        Posing pose(character.skeleton, character.reference.local);
        pose.turn(character.roles[Role::RightToes], rotationAbout(Vec3::UnitX(), radians(25)));
        pose.turn(character.roles[Role::LeftLowerLeg], rotationAbout(Vec3::UnitX(), radians(25)));
        pose.turn(character.roles[Role::LeftFoot], rotationAbout(Vec3::UnitX(), radians(45)));
        const Body target = test::subject("short").body();
        Diagnostics diagnostics;
        const Clip result = retarget(performer.body(), Clip(pose.local(), 21, 1.0 / 30), target, {}, diagnostics).clip;
        const Vec3 ankle =
            toWorld(target.character.skeleton, result.frame(10)).position(target.character.roles[Role::RightFoot]);
        QCOMPARE_LT(ankle.y() - target.character.referencePosition(Role::RightFoot).y(), 0.008F);
    }

    void separateToesBendTogetherOnTheFloor() {
        Asset rig = test::syntheticRig();
        std::vector<Joint> joints = rig.skeleton.joints();
        const JointIndex named = test::understood(rig).character.roles[Role::LeftToes];
        const auto beside = static_cast<JointIndex>(joints.size());
        joints.push_back(joints[named]);
        joints.back().name = "LeftBigToe";
        joints.back().rest.translation.x() -= 0.025F;
        rig.skeleton = Skeleton(joints, rig.skeleton.space());
        const Take target = test::understood(rig);
        const BodySurface surface = makeSurface(target.character, target.clip);

        const WorldPose pose = standing({.heelUp = 35}, {target.character, &surface});
        QCOMPARE_GT(degrees(angleBetween(pose.rotation(named), pose.rotation(joints[named].parent))), 10.0F);
        QCOMPARE_LT(degrees(angleBetween(pose.rotation(named), pose.rotation(beside))), 0.1F);
    }
};

UNDERSTUDY_TEST(FeetTest)

} // namespace understudy

#include "feet_test.moc"
