#include "core/contact/plants.h"
#include "core/math/rotation.h"
#include "core/rig/posing.h"
#include "core/surface/surface_model.h"
#include "tests/core/contacts/odd_bodies.h"
#include "tests/support/registry.h"

namespace understudy {

/// What the solve must not spoil, and the contacts that keep it.
class GestureTest : public QObject {
    Q_OBJECT

    static const test::Subject& performer() { return test::subject("walk"); }

    static RetargetResult perform(const Clip& motion, const char* target, const RetargetSettings& settings = {}) {
        Diagnostics diagnostics;
        return retarget(performer().body(), motion, test::oddSubject(target).body(), settings, diagnostics);
    }

    static WorldPose poseOf(const char* target, const RetargetResult& result, int frame = 15) {
        return toWorld(test::oddSubject(target).character().skeleton, result.clip.frame(frame));
    }

    /// The left upper arm and forearm point along these, the hand is turned so from the T-pose, and the right mirrors.
    static Clip held(const Vec3& upperArm, const Vec3& forearm, const Quat& hand) {
        const Character& character = performer().character();
        Posing pose(character.skeleton, character.reference.local);
        const std::array turns{rotationBetween(Vec3::UnitX(), upperArm.normalized()),
                               rotationBetween(Vec3::UnitX(), forearm.normalized()), hand};
        for (const Side side : allOf<Side>())
            for (std::size_t i = 0; const Role role : {Role::LeftUpperArm, Role::LeftLowerArm, Role::LeftHand}) {
                const Quat& left = turns[i++];
                const JointIndex joint = character.roles[onSide(role, side)];
                const Quat turn = side == Side::Left ? left : Quat(left.w(), left.x(), -left.y(), -left.z());
                pose.setRotation(joint, turn * character.reference.world.rotation(joint));
            }
        return {pose.local(), 31, 1.0 / 30};
    }

    /// Fingers forward and palm to palm, with each wrist `past` metres beyond the middle.
    static Clip prayer(float past) {
        const Character& character = performer().character();
        const Vec3& elbow = character.referencePosition(Role::LeftLowerArm);
        const float inward = (character.referencePosition(Role::LeftUpperArm).x() + past) /
                             (character.referencePosition(Role::LeftHand) - elbow).norm();
        return held({0, -0.8F, 0.6F}, {-inward, 0, std::sqrt(1 - inward * inward)},
                    rotationAbout(Vec3::UnitZ(), -pi / 2) * rotationAbout(Vec3::UnitY(), -pi / 2));
    }

    static Vec3 palm(const char* target, const WorldPose& pose, Side side) {
        const test::Subject& body = test::oddSubject(target);
        return SurfaceModel(body.character(), body.surface).hand(side)[HandPoint::Palm].centre(pose);
    }

private slots:
    void palmsThatTheTakeSinksTogetherMeetOnTheirOwnSidesAtTheCopysHeight() {
        for (const char* name : {"heavy", "short", "toddler"}) {
            const RetargetResult result = perform(prayer(0.005F), name);
            QCOMPARE(std::ranges::count(result.contactList, Site::bothHands(), &Contact::site), 1);
            const WorldPose pose = poseOf(name, result);
            const float thickness = test::oddSubject(name).surface.palms[Side::Left].thickness;
            const Vec3 apart = palm(name, pose, Side::Left) - palm(name, pose, Side::Right);
            QCOMPARE_GT(apart.x(), 0.4F * thickness);
            QCOMPARE_LT(apart.norm(), thickness + 0.015F);
            const WorldPose copied = poseOf(name, perform(prayer(0.005F), name, {Method::Rotations}));
            const JointIndex wrist = test::oddSubject(name).character().roles[Role::LeftHand];
            QCOMPARE_LT(std::abs(pose.position(wrist).y() - copied.position(wrist).y()), 0.06F);
        }
    }

    void deletingTheContactOfBothHandsLetsThemPart() {
        const auto gap = [](std::vector<ContactCorrection> corrections) {
            const WorldPose pose =
                poseOf("heavy", perform(prayer(-0.03F), "heavy", {.corrections = std::move(corrections)}));
            return (palm("heavy", pose, Side::Left) - palm("heavy", pose, Side::Right)).norm();
        };
        const float parted = gap({{ContactKind::Touch, Site::bothHands(), {0, 31}, 0}});
        QCOMPARE_GT(parted, gap({}) + 0.02F);
        QCOMPARE(gap({{ContactKind::Touch, Limb::LeftArm, {0, 31}, 0}}), parted);
    }

    void armsPushNeitherABigHeadNorTheTrunk() {
        const Character& toddler = test::oddSubject("toddler").character();
        for (const Clip& motion : {held({0, 1, 0.2F}, {-0.3F, 1, 0}, rotationAbout(Vec3::UnitZ(), pi / 2)),
                                   held({0.1F, -1, 0}, {0, -1, 0.1F}, rotationAbout(Vec3::UnitZ(), -pi / 2))}) {
            const WorldPose pose = poseOf("toddler", perform(motion, "toddler"));
            const WorldPose copied = poseOf("toddler", perform(motion, "toddler", {Method::Rotations}));
            for (const Role role : {Role::Head, Role::Chest})
                QCOMPARE_LT(
                    degrees(angleBetween(pose.rotation(toddler.roles[role]), copied.rotation(toddler.roles[role]))),
                    0.5F);
        }
    }

    void aBellSleeveAndAHatBrimAreCloth() {
        const test::Subject& plain = test::subject("average");
        Character dressed = plain.character();
        auto mesh = std::make_shared<SkinnedMesh>(*dressed.mesh);
        const Vec3 cuff = dressed.referencePosition(Role::LeftHand);
        const Vec3 brow = plain.surface.parts[BodyPart::Head].end;
        MeshPart& clothes = mesh->parts.emplace_back();
        test::addBlock(clothes, dressed.roles[Role::LeftLowerArm],
                       {cuff - Vec3(0.2F, 0.2F, 0.2F), cuff + Vec3(0, 0.2F, 0.2F)});
        test::addBlock(clothes, dressed.roles[Role::Head],
                       {brow - Vec3(0.3F, 0, 0.3F), brow + Vec3(0.3F, 0.01F, 0.3F)});
        dressed.mesh = mesh;
        const BodySurface surface = makeSurface(dressed, {});
        QCOMPARE_LT(meanRadius(surface.parts[BodyPart::LeftForearm]), 0.1F);
        for (const auto& ring : surface.parts[BodyPart::Head].radii)
            QCOMPARE_LT(std::ranges::max(ring), 0.2F);
    }

    void longHairDoesNotLiftTheBody() {
        const test::Subject& plain = test::subject("average");
        Asset asset = builtinAsset("average").value();
        std::vector<Joint> joints = asset.skeleton.joints();
        joints.push_back({.name = "HairTail", .parent = plain.character().roles[Role::Head]});
        asset.skeleton = Skeleton(joints, asset.skeleton.space());
        auto mesh = std::make_shared<SkinnedMesh>(*asset.mesh);
        test::addBlock(mesh->parts.emplace_back(), asset.skeleton.size() - 1,
                       {Vec3(-0.1F, 0.02F, -0.3F), Vec3(0.1F, 1.6F, -0.2F)});
        asset.mesh = mesh;
        Diagnostics diagnostics;
        const Character hairy = understand(asset, {}, diagnostics).character;
        const BodySurface surface = makeSurface(hairy, {});
        const test::Subject& squatter = performer();
        Clip squat(squatter.character().reference.local, 31, 1.0 / 30);
        for (int f = 0; f < squat.frameCount(); ++f) {
            Posing pose(squatter.character().skeleton, squatter.character().reference.local);
            for (const auto& [role, angle] :
                 {std::pair(Role::LeftUpperLeg, -60.0F), {Role::LeftLowerLeg, 120.0F}, {Role::LeftFoot, -60.0F}})
                for (const Side side : allOf<Side>())
                    pose.turn(squatter.character().roles[onSide(role, side)],
                              rotationAbout(Vec3::UnitX(), radians(angle)));
            pose.shift(squatter.character().roles[Role::Hips], {0, -0.42F, 0});
            std::ranges::copy(pose.local(), squat.frame(f).begin());
        }
        const auto crown = [&](const Body& body) {
            const Clip result = retarget(squatter.body(), squat, body, {}, diagnostics).clip;
            return toWorld(body.character.skeleton, result.frame(15)).position(body.character.roles[Role::Head]);
        };
        QCOMPARE_LT((crown({hairy, &surface}) - crown(plain.body())).norm(), 0.005F);
    }

    void aHangingArmThatBrushesTheThighStaysStraight() {
        const Clip motion = held({-0.02F, -1, 0}, {-0.02F, -1, 0.05F}, rotationAbout(Vec3::UnitZ(), -pi / 2));
        const RetargetResult result = perform(motion, "tall");
        const WorldPose pose = poseOf("tall", result);
        const RoleMap& roles = test::oddSubject("tall").character().roles;
        const auto bone = [&](Role from, Role to) {
            return (pose.position(roles[to]) - pose.position(roles[from])).normalized();
        };
        QVERIFY(result.contacts[15].hand[Side::Left]);
        QCOMPARE_GT(bone(Role::LeftUpperArm, Role::LeftLowerArm).dot(bone(Role::LeftLowerArm, Role::LeftHand)),
                    std::cos(radians(10)));
    }

    void aCutChangesNoPlant() {
        const Clip whole = test::cropped(performer().take.clip, {0, performer().take.clip.frameCount() * 19 / 20});
        const Clip expected = perform(whole, "average").clip;
        const Character& target = test::subject("average").character();
        for (const int at : {60, 72, 84}) {
            Clip cut = whole;
            for (int f = at; f < cut.frameCount(); ++f)
                cut.frame(f)[0].translation.x() += 5;
            const Clip result = perform(cut, "average").clip;
            for (int f = 0; f < cut.frameCount(); ++f)
                for (const Role foot : {Role::LeftFoot, Role::RightFoot}) {
                    const auto underHips = [&](const Clip& clip) {
                        const WorldPose pose = toWorld(target.skeleton, clip.frame(f));
                        return Vec3(pose.position(target.roles[foot]) - pose.position(target.roles[Role::Hips]));
                    };
                    QCOMPARE_LT((underHips(result) - underHips(expected)).norm(), 0.02F);
                }
        }
    }

    void aHandThatStaysWhileTheBodyMovesIsPlanted() {
        const Character& character = performer().character();
        const auto plantsHand = [&](float sway) {
            // The body swings about the left palm, as on a rail.
            Clip motion = held({0.3F, -0.3F, 1}, {0, 0, 1}, rotationAbout(Vec3::UnitY(), -pi / 2));
            const Vec3 rail = palm("walk", toWorld(character.skeleton, motion.frame(0)), Side::Left);
            for (int f = 0; f < motion.frameCount(); ++f) {
                const Quat turn = rotationAbout(Vec3::UnitY(), sway * static_cast<float>(f) / 30);
                motion.frame(f)[0] = Transform{turn, rail - turn * rail} * motion.frame(f)[0];
            }
            return detectPlants(character, rigOf(character).value(), motion).limbs[0][15][0];
        };
        QVERIFY(plantsHand(radians(25)));
        QVERIFY(!plantsHand(radians(2)));
    }
};

UNDERSTUDY_TEST(GestureTest)

} // namespace understudy

#include "gesture_test.moc"
