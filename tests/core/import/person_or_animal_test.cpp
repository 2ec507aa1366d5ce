#include "core/anim/mesh_tools.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_animal.h"
#include "tests/support/synthetic_rig.h"

#include <fmt/format.h>

namespace understudy {

class PersonOrAnimalTest : public QObject {
    Q_OBJECT

    /// A mirrored pair of wings or fins, each of four bones along `boneLeft`, with a little skin on every bone.
    static Asset withPair(Asset asset, const std::string& name, const std::string& parent, const Vec3& boneLeft) {
        std::vector<Joint> joints = asset.skeleton.joints();
        auto mesh = std::make_shared<SkinnedMesh>(*asset.mesh);
        MeshPart& skin = mesh->parts.front();
        for (const Side side : allOf<Side>()) {
            const Vec3 bone = side == Side::Left ? boneLeft : mirroredInX(boneLeft);
            JointIndex above = asset.skeleton.find(parent);
            Vec3 place = worldTransform(asset.skeleton, restPose(asset.skeleton), above).translation;
            for (int i = 0; i < 4; ++i) {
                joints.push_back({.name = fmt::format("{}_{}_{}", name, i, side == Side::Left ? 'L' : 'R'),
                                  .parent = above,
                                  .rest = {Quat::Identity(), bone}});
                above = static_cast<JointIndex>(joints.size() - 1);
                place += bone;
                for (const float along : {0.0F, 0.2F, 0.4F}) {
                    skin.positions.emplace_back(place + along * bone);
                    skin.normals.emplace_back(Vec3::UnitY());
                    skin.weights.push_back(rigidWeights(above));
                }
            }
        }
        asset.skeleton = Skeleton(joints);
        asset.mesh = mesh;
        asset.inCoreSpace = true;
        return asset;
    }

    /// Every joint swings by up to `swing` radians about an axis of its own.
    static Asset thrashing(Asset asset, float swing) {
        asset.clip = Clip(restPose(asset.skeleton), 20, 1.0 / 30);
        for (int frame = 0; frame < asset.clip.frameCount(); ++frame)
            for (int joint = 0; Transform & local : asset.clip.frame(frame))
                local.rotation = rotationAbout(Vec3::Unit(joint++ % 3), swing * std::sin(0.15F * float(frame)));
        return asset;
    }

private slots:
    void aBirdAndAFishAreAnimalsInEveryClip() {
        const Asset bird =
            withPair(test::syntheticAnimal({.pairs = 1, .skinned = true}), "wing", "Spine3", {0.2F, 0.01F, 0});
        const Asset fish =
            withPair(withPair(test::syntheticAnimal({.pairs = 0, .skinned = true}), "fin", "Spine3", {0.1F, -0.05F, 0}),
                     "rear_fin", "Spine0", {0.06F, -0.02F, -0.02F});
        for (const auto& [animal, legs] : {std::pair{bird, 2}, {fish, 0}}) {
            const Character still = test::understood(animal).character;
            QVERIFY(!hasLimbs(still.roles));
            QCOMPARE(std::ranges::count_if(still.chains, [](const auto& chain) { return chain.name.ends_with("Leg"); }),
                     legs);
            for (const float swing : {0.1F, 0.5F, 1.2F}) {
                const Character moving = test::understood(thrashing(animal, swing)).character;
                for (const Role role : allOf<Role>())
                    QCOMPARE(moving.roles[role], still.roles[role]);
                QCOMPARE(moving.chains.size(), still.chains.size());
            }
        }
    }

    void aDogOnItsBackIsADog() {
        for (const int tailJoints : {0, 3}) {
            Asset dog = test::syntheticTrot({.tailJoints = tailJoints}, 24);
            const JointIndex hips = dog.skeleton.find("Spine0");
            for (int frame = 0; frame < dog.clip.frameCount(); ++frame) {
                const float rolled = smoothStep(0, 6, float(frame));
                dog.clip.frame(frame)[hips] = {rotationAbout(Vec3::UnitZ(), pi * rolled), {0, 0.63F - rolled / 2, 0}};
            }
            const Character character = test::understood(dog).character;
            QVERIFY(!hasLimbs(character.roles));
            QCOMPARE(character.skeleton.space().up, UpAxis::Y);
            QVERIFY(character.chains.size() >= 6);
            QCOMPARE_LT(std::abs(character.floor), 0.1F);
        }
    }

    void aCrabIsAnAnimalOfOneSizeInEveryTake() {
        const Asset crab = test::syntheticAnimal({.pairs = 4, .sprawls = true, .size = 7});
        const Character still = test::understood(crab).character;
        const Character moving = test::understood(thrashing(crab, 0.6F)).character;
        QVERIFY(!hasLimbs(still.roles) && !hasLimbs(moving.roles));
        QVERIFY(moving.skeleton.space() == still.skeleton.space());
    }

    void aPersonWhoCrawlsIsAPerson() {
        Asset crawler = test::syntheticMotion({.fingers = false}, 10);
        for (int frame = 0; frame < crawler.clip.frameCount(); ++frame) {
            const LocalPoseRef pose = crawler.clip.frame(frame);
            std::ranges::copy(restPose(crawler.skeleton), pose.begin());
            pose[0] = {rotationAbout(Vec3::UnitX(), pi / 2), {0, 0.85F, 0}};
            for (const std::string side : {"Left", "Right"}) {
                pose[crawler.skeleton.find(side + "UpLeg")].rotation = rotationAbout(Vec3::UnitX(), -pi / 2);
                pose[crawler.skeleton.find(side + "Arm")].rotation =
                    rotationAbout(Vec3::UnitY(), side == "Left" ? -pi / 2 : pi / 2);
            }
        }
        QVERIFY(isHumanoid(test::understood(crawler).character.roles));
        QVERIFY(isHumanoid(test::understood(test::withoutNames(crawler, 3)).character.roles));
    }
};

UNDERSTUDY_TEST(PersonOrAnimalTest)

} // namespace understudy

#include "person_or_animal_test.moc"
