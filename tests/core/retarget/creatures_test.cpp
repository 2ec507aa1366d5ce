#include "core/math/rotation.h"
#include "core/retarget/shot.h"
#include "core/rig/chains.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_animal.h"
#include "tests/support/synthetic_rig.h"

#include <fmt/format.h>

namespace understudy {

class CreaturesTest : public QObject {
    Q_OBJECT

    /// Its joints have other names than the trot's, so that only shape can map it.
    struct Stranger {
        Skeleton named;
        Character character;

        explicit Stranger(const test::AnimalOptions& options)
            : named(test::syntheticAnimal(options).skeleton),
              character(test::understood(renamed(test::syntheticAnimal(options)), {.metresPerUnit = 1}).character) {}
        Vec3 place(const Clip& clip, int frame, std::string_view name) const {
            return worldTransform(character.skeleton, clip.frame(frame), named.find(name)).translation;
        }
    };

    static Asset renamed(Asset asset) {
        std::vector<Joint> joints = asset.skeleton.joints();
        for (std::size_t joint = 0; joint < joints.size(); ++joint)
            joints[joint].name = fmt::format("part{}", joint);
        asset.skeleton = Skeleton(joints);
        return asset;
    }

    static Clip played(const Take& take, const Character& target, Method method = Method::Contacts) {
        Diagnostics diagnostics;
        Clip clip = retarget({take.character}, take.clip, {target}, {.method = method}, diagnostics).clip;
        if (!diagnostics.warnings().empty())
            QTest::qFail(diagnostics.warnings()[0].c_str(), __FILE__, __LINE__);
        return clip;
    }

    static float lowestSkin(const Character& character, const Clip& clip, int frame) {
        const auto skinning = skinningTransforms(character.skeleton, toWorld(character.skeleton, clip.frame(frame)));
        const auto height = [](const Vec3& point) { return point.y(); };
        return std::ranges::min(skinPositions(character.mesh->parts[0], skinning), {}, height).y();
    }

    /// The front left paw stands in frames 24 to 38, and the front right half a cycle later.
    static void checkTrot(const Stranger& animal, const Clip& clip, float size) {
        for (const auto& [toe, first] : {std::pair("Toe0_L", 26), {"Toe0_R", 38}, {"Toe1_R", 26}})
            QVERIFY((animal.place(clip, first + 10, toe) - animal.place(clip, first, toe)).norm() < 0.004F * size);
        QVERIFY(animal.place(clip, 43, "Paw0_L").y() > animal.place(clip, 30, "Paw0_L").y() + 0.04F * size);
        const Vec3 travel = animal.place(clip, 48, "Spine0") - animal.place(clip, 24, "Spine0");
        QVERIFY((travel - Vec3(0, 0, 0.4F * size)).norm() < 0.03F * size);
        for (int frame = 0; frame < clip.frameCount(); ++frame) {
            const Vec3 trunk = animal.place(clip, frame, "Head") - animal.place(clip, frame, "Spine0");
            QVERIFY(angleBetween(trunk, Vec3::UnitZ()) < radians(25));
            QVERIFY(std::abs(lowestSkin(animal.character, clip, frame)) < 0.004F * size);
        }
    }

private slots:
    void trotsOnOtherBuilds_data() {
        QTest::addColumn<int>("legBones");
        QTest::addColumn<bool>("loosePaws");
        QTest::addColumn<float>("size");
        QTest::newRow("small, two bones") << 2 << false << 0.3F;
        QTest::newRow("loose paws") << 3 << true << 1.0F;
        QTest::newRow("large, four bones") << 4 << false << 3.0F;
    }

    /// In a scene a character takes the performer's own strides, so its size is not far from theirs.
    void trotsOnASceneWithAPartner_data() {
        QTest::addColumn<int>("legBones");
        QTest::addColumn<bool>("loosePaws");
        QTest::addColumn<float>("size");
        QTest::newRow("smaller, two bones") << 2 << false << 0.8F;
        QTest::newRow("larger, loose paws") << 3 << true << 1.4F;
    }

    void trotsOnASceneWithAPartner() {
        QFETCH(int, legBones);
        QFETCH(bool, loosePaws);
        QFETCH(float, size);
        constexpr float deck = 0.3F; // Copied rotations would scale its height with the animal.
        std::array<Take, 2> trots;
        for (float x = 0; Take & trot : trots) {
            trot = test::understood(test::syntheticTrot(), {.metresPerUnit = 1});
            for (int frame = 0; frame < trot.clip.frameCount(); ++frame)
                trot.clip.frame(frame)[0].translation += Vec3(x, deck, 0);
            x += 4;
        }
        MeshPart top;
        top.positions = {{-9, deck, -9}, {-9, deck, 9}, {9, deck, 9}, {9, deck, -9}};
        top.triangles = {{0, 1, 2}, {0, 2, 3}};
        const Stranger animal({.legBones = legBones, .loosePaws = loosePaws, .skinned = true, .size = size});
        Shot shot{.scene = std::make_shared<SkinnedMesh>(SkinnedMesh{{top}})};
        for (const Take& trot : trots)
            shot.cast.push_back({{{{trot.character}, trot.clip}}, {animal.character}});
        Diagnostics diagnostics;
        const ShotResult result = retarget(shot, diagnostics);
        QVERIFY2(diagnostics.warnings().empty(), test::allText(diagnostics).c_str());
        for (const RetargetResult& one : result.cast) {
            QCOMPARE_LT((animal.place(one.clip, 36, "Toe0_L") - animal.place(one.clip, 26, "Toe0_L")).norm(),
                        0.01F * size);
            for (int frame = 0; frame < one.clip.frameCount(); ++frame)
                QCOMPARE_LT(std::abs(lowestSkin(animal.character, one.clip, frame) - deck), 0.02F * size);
        }
    }

    void trotsOnOtherBuilds() {
        QFETCH(int, legBones);
        QFETCH(bool, loosePaws);
        QFETCH(float, size);
        const Stranger animal({.legBones = legBones,
                               .spineJoints = 3,
                               .neckJoints = 4,
                               .tailJoints = 5,
                               .girdles = legBones != 2,
                               .loosePaws = loosePaws,
                               .skinned = true,
                               .size = size,
                               .bodyLength = 0.9F});
        const Clip clip = played(test::understood(test::syntheticTrot()), animal.character);
        checkTrot(animal, clip, size);
        const auto shin = [&](int frame) {
            return (animal.place(clip, frame, "Paw1_L") -
                    animal.place(clip, frame, fmt::format("Leg1_{}_L", legBones - 1)))
                .norm();
        };
        QVERIFY(std::abs(shin(0) - shin(55)) < 1e-4F * size);
    }

    void standsATakeWithNoZeroPoseInAnyAxes() {
        const Asset take = test::inFileSpace(test::withRandomAxes(test::syntheticTrot(), 3), {0.01, UpAxis::Z});
        const Take trot = test::understood(take);
        QCOMPARE(trot.character.skeleton.space().up, UpAxis::Z);
        QVERIFY(std::abs(trot.character.floor) < 0.01F);
        const Stranger animal({.skinned = true});
        checkTrot(animal, played(trot, animal.character), 1);
    }

    void mapsSixLegs() {
        // The bodies are long, so that neighbouring legs do not meet.
        const Stranger animal(
            {.pairs = 3, .legBones = 2, .spineJoints = 5, .skinned = true, .size = 2, .bodyLength = 1.2F});
        checkTrot(animal,
                  played(test::understood(test::syntheticTrot({.pairs = 3, .spineJoints = 5, .bodyLength = 1.2F}),
                                          {.metresPerUnit = 1}),
                         animal.character),
                  2);
    }

    void keepsLegsOutOfEachOther() {
        Asset crossing = test::syntheticAnimal();
        crossing.clip = Clip(restPose(crossing.skeleton), 20, 1.0 / 30);
        for (int frame = 0; frame < 20; ++frame) // A raised forepaw comes to the middle of a broad chest.
            crossing.clip.frame(frame)[crossing.skeleton.find("Leg0_0_L")].rotation =
                rotationAbout(Vec3::UnitZ(), -0.17F);
        const Stranger narrow({.skinned = true, .width = 0.05F});
        const auto gap = [&](Method method) {
            const Clip clip = played(test::understood(crossing), narrow.character, method);
            return (narrow.place(clip, 10, "Paw0_L") - narrow.place(clip, 10, "Paw0_R")).norm();
        };
        QVERIFY(gap(Method::Rotations) < 0.02F);
        QVERIFY(gap(Method::Contacts) > 0.03F);
    }

    void rigsOfTheSameNamesNeedNoLegs() {
        const Take snake = test::understood(test::syntheticTrot({.pairs = 0}), {.metresPerUnit = 1});
        const Character larger =
            test::understood(test::syntheticAnimal({.pairs = 0, .size = 2}), {.metresPerUnit = 1}).character;
        const Clip clip = played(snake, larger, Method::Rotations);
        for (JointIndex joint = 0; joint < larger.skeleton.size(); ++joint)
            QVERIFY((worldTransform(larger.skeleton, clip.frame(30), joint).translation -
                     2 * worldTransform(snake.character.skeleton, snake.clip.frame(30), joint).translation)
                        .norm() < 1e-4F);
    }

    void otherCreaturesGoByNamedChains() {
        const Asset spider = renamed(test::syntheticAnimal({.pairs = 4, .sprawls = true}));
        const Skeleton named = test::syntheticAnimal({.pairs = 4, .sprawls = true}).skeleton;
        const Take trot = test::understood(test::syntheticTrot());
        VERIFY_CONTAINS(test::errorOf([&] { played(trot, test::understood(spider).character); }), "stands on 4 legs");

        // Its ends are given the wrong way round.
        const ChainRow row{"Tail", spider.skeleton[named.find("Paw3_L")].name,
                           spider.skeleton[named.find("Leg3_0_L")].name};
        const Character mapped =
            test::understood(spider, {.map = MappingTable{.chains = {row, {"leftLeg4"}}}}).character;
        QVERIFY(findChain(mapped.chains, "leftLeg4") == nullptr);
        const Clip clip = played(trot, mapped, Method::Rotations);
        const JointIndex wagging = named.find("Leg3_0_L");
        QVERIFY(std::abs(angleBetween(clip.frame(0)[wagging].rotation, clip.frame(12)[wagging].rotation) - 1) < 0.01F);
    }

    void aChainThatCannotBeFollowedIsNamed() {
        Diagnostics diagnostics;
        const MappingTable table{.chains = {{"tail", "Tail0", "Paw0_L"}, {"neck", "Nape", "Head"}}};
        const Take take = understand(test::syntheticAnimal(), {.map = table}, diagnostics);
        VERIFY_CONTAINS(test::allText(diagnostics), "'Paw0_L' does not hang from 'Tail0'");
        VERIFY_CONTAINS(test::allText(diagnostics), "has no joint 'Nape'");
        QCOMPARE(findChain(take.character.chains, "tail")->joints.size(), 3U);
    }
};

UNDERSTUDY_TEST(CreaturesTest)

} // namespace understudy

#include "creatures_test.moc"
