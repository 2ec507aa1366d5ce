#include "core/io/bvh/bvh_reader.h"
#include "core/io/bvh/bvh_writer.h"
#include "core/math/rotation.h"
#include "core/project/load.h"
#include "core/project/pipeline.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_rig.h"

#include <random>

namespace understudy {

/// Whatever is done to a take, the parts that it still has give the motion that the sound take gives.
class FaultyTakesTest : public QObject {
    Q_OBJECT

    /// The built-in walk as a bare BVH, facing any way.
    static Asset walk(float heading) {
        Diagnostics diagnostics;
        const Take take = loadTake({assetNamed("walk")}, diagnostics);
        Asset asset = parseBvh(formatBvh(take.character.skeleton, take.clip, diagnostics), "walk.bvh", diagnostics);
        turnWorld(asset, rotationAbout(Vec3::UnitY(), heading));
        return asset;
    }

    static void turnWorld(Asset& asset, const Quat& turn) {
        for (int frame = 0; frame < asset.clip.frameCount(); ++frame)
            asset.clip.frame(frame)[0] = Transform{turn} * asset.clip.frame(frame)[0];
    }

    static Asset withoutBranches(const Asset& asset, const std::vector<JointIndex>& branches) {
        std::vector<JointIndex> kept;
        std::vector<Joint> joints;
        for (JointIndex joint = 0; joint < asset.skeleton.size(); ++joint) {
            if (std::ranges::any_of(branches, [&](JointIndex cut) { return asset.skeleton.isAncestor(cut, joint); }))
                continue;
            JointIndex& parent = joints.emplace_back(asset.skeleton[joint]).parent;
            if (parent != noJoint)
                parent = static_cast<JointIndex>(std::ranges::find(kept, parent) - kept.begin());
            kept.push_back(joint);
        }
        Asset part{asset.file, Skeleton(joints)};
        part.clip = Clip(restPose(part.skeleton), asset.clip.frameCount(), asset.clip.frameTime());
        for (int frame = 0; frame < part.clip.frameCount(); ++frame)
            std::ranges::transform(kept, part.clip.frame(frame).begin(),
                                   [&](JointIndex joint) { return asset.clip.frame(frame)[joint]; });
        return part;
    }

    static LoadedPtr loaded(Asset asset, Purpose purpose = Purpose::Retarget) {
        Loaded made;
        made.take = std::make_shared<Take>(understand(std::move(asset), {}, made.diagnostics, purpose));
        return std::make_shared<Loaded>(std::move(made));
    }

    static Take performed(const LoadedPtr& source, const LoadedPtr& target) {
        Diagnostics diagnostics;
        const Character& character = target->take->character;
        return {character,
                retarget({source->take->character}, source->take->clip, {character}, {.method = Method::Rotations},
                         diagnostics)
                    .clip,
                source->take->repaired};
    }

    static Take performed(Asset source) {
        return performed(loaded(std::move(source)), loaded(test::syntheticRig({.size = 0.8F}), Purpose::Keep));
    }

    /// Degrees, at worst, between the world turns of the roles that both have. `which` may leave some out.
    static float worstTurn(const Take& a, const Take& b, BodyRegions which = {}) {
        float worst = 0;
        for (int frame = 0; frame < a.clip.frameCount(); ++frame) {
            const auto turnOf = [&](const Take& take, Role role) {
                const JointIndex joint = take.character.roles[role];
                return worldTransform(take.character.skeleton, take.clip.frame(frame), joint).rotation *
                       take.character.reference.world.rotation(joint).conjugate();
            };
            for (const Role role : allOf<Role>())
                if (which.has(regionOf(role)) && a.character.roles.has(role) && b.character.roles.has(role))
                    worst = std::max(worst, angleBetween(turnOf(a, role), turnOf(b, role)));
        }
        return degrees(worst);
    }

    /// Metres, at worst.
    static float worstHipsHeight(const Take& a, const Take& b) {
        float worst = 0;
        for (int frame = 0; frame < a.clip.frameCount(); ++frame)
            worst = std::max(worst,
                             std::abs(a.clip.frame(frame)[0].translation.y() - b.clip.frame(frame)[0].translation.y()));
        return worst;
    }

    static float between(std::mt19937& random, float least, float most) {
        return least + (most - least) * static_cast<float>(random() % 1000) / 1000;
    }

    static void addSeeds(int count) {
        QTest::addColumn<std::uint32_t>("seed");
        for (int seed = 0; seed < count; ++seed)
            QTest::addRow("%d", seed) << std::uint32_t(seed);
    }

private slots:
    void doesNotDependOnTheUpAxis_data() { addSeeds(12); }
    void doesNotDependOnTheUpAxis() {
        QFETCH(std::uint32_t, seed);
        const FileSpace space{1, allOf<UpAxis>()[seed % 6]};
        const Asset sound = seed < 6 ? test::syntheticMotion({.toes = seed % 2 == 0}, 45, seed) : walk(float(seed));
        Asset rootTurned = sound;
        turnWorld(rootTurned, space.toCore().conjugate());
        const Take expected = performed(sound);
        for (const Asset& variant : {test::inFileSpace(sound, space), rootTurned}) {
            QCOMPARE(loaded(variant)->take->character.skeleton.space().up, space.up);
            QCOMPARE_LT(worstTurn(performed(variant), expected), 0.1F);
            QCOMPARE_LT(worstHipsHeight(performed(variant), expected), 1e-3F);
        }
    }

    void doesNotDependOnALean_data() { addSeeds(12); }
    void doesNotDependOnALean() {
        QFETCH(std::uint32_t, seed);
        std::mt19937 random(seed);
        const Asset sound = walk(between(random, 0, 2 * pi));
        const float toward = between(random, 0, 2 * pi);
        Asset leaning = sound;
        turnWorld(leaning, rotationAbout({std::cos(toward), 0, std::sin(toward)}, radians(between(random, 5, 20))));
        leaning = test::inFileSpace(leaning, {1, allOf<UpAxis>()[seed % 6]});
        QVERIFY(test::offers(loaded(leaning)->diagnostics, UserSetting::Lean));
        QVERIFY(loaded(sound)->diagnostics.warnings().empty());
        QCOMPARE_LT(worstTurn(performed(leaning), performed(sound)), 2.0F);
        QCOMPARE_LT(worstHipsHeight(performed(leaning), performed(sound)), 0.01F);
    }

    void doesNotDependOnDropouts_data() { addSeeds(12); }
    void doesNotDependOnDropouts() {
        QFETCH(std::uint32_t, seed);
        std::mt19937 random(seed);
        const Asset sound = walk(between(random, 0, 2 * pi));
        Asset faulty = sound;
        std::vector<FrameRange> faults;
        for (int kind = 0; kind < 4; ++kind) {
            const int begin = 10 + 60 * kind + static_cast<int>(random() % 40);
            faults.push_back({begin, begin + 1 + static_cast<int>(random() % 3)});
            const auto joint = static_cast<JointIndex>(random() % sound.skeleton.size());
            for (int frame = begin; frame < faults.back().end; ++frame) {
                const LocalPoseRef pose = faulty.clip.frame(frame);
                if (kind == 0) {
                    std::ranges::copy(restPose(sound.skeleton), pose.begin());
                    pose[0].translation.setZero();
                } else if (kind == 1) {
                    std::ranges::copy(sound.clip.frame(begin - 1), pose.begin());
                } else if (kind == 2) {
                    pose[0].translation.y() *= 1.6F;
                } else {
                    pose[joint].rotation *= rotationAbout(Vec3::UnitZ(), 2);
                }
            }
        }
        faulty = test::inFileSpace(faulty, {1, allOf<UpAxis>()[seed % 6]});
        QVERIFY2(performed(faulty).repaired == faults, test::allText(loaded(faulty)->diagnostics).c_str());
        QCOMPARE_LT(worstTurn(performed(faulty), performed(sound)), 5.0F);
        QCOMPARE_LT(worstHipsHeight(performed(faulty), performed(sound)), 0.005F);
        QVERIFY(performed(sound).repaired.empty());
        QVERIFY(loaded(faulty, Purpose::Keep)->take->repaired.empty());
    }

    /// The seed's bits say which limbs are missing.
    void doesNotDependOnOtherLimbs_data() { addSeeds(15); }
    void doesNotDependOnOtherLimbs() {
        QFETCH(std::uint32_t, seed);
        const Asset sound = test::syntheticMotion({.spineJoints = int(2 + seed % 3)}, 45, seed);
        const Asset rig = test::syntheticRig({.size = 0.8F});
        constexpr std::array branches{"LeftShoulder", "RightShoulder", "LeftUpLeg", "RightUpLeg"};
        constexpr std::array regions{"left-arm", "right-arm", "left-leg", "right-leg"};
        const auto cut = [&](const Asset& asset) {
            std::vector<JointIndex> joints;
            for (std::size_t limb = 0; limb < branches.size(); ++limb)
                if ((seed >> limb & 1U) != 0)
                    joints.push_back(asset.skeleton.find(branches[limb]));
            return withoutBranches(asset, joints);
        };
        BodyRegions held = parseRegions("head");
        for (std::size_t limb = 0; limb < regions.size(); ++limb)
            if ((seed >> limb & 1U) == 0)
                held = held | parseRegions(regions[limb]);
        const Take expected = performed(sound);
        QCOMPARE_LT(
            worstTurn(performed(test::inFileSpace(cut(sound), {0.01, allOf<UpAxis>()[seed % 6]})), expected, held),
            1.0F);
        QCOMPARE_LT(worstTurn(performed(loaded(sound), loaded(cut(rig), Purpose::Keep)), expected), 1.0F);
    }

    void repairsFollowTimeEdits() {
        Take take = test::understood(test::syntheticMotion());
        take.repaired = {{5, 6}, {20, 23}, {80, 81}};
        Diagnostics diagnostics;
        const Take edited = applyEdits(take, {{edits::Trim{{10, 60}}}, {edits::Resample{60}}}, diagnostics, {});
        QCOMPARE(edited.repaired, (std::vector<FrameRange>{{20, 26}}));
    }
};

UNDERSTUDY_TEST(FaultyTakesTest)

} // namespace understudy

#include "faulty_takes_test.moc"
