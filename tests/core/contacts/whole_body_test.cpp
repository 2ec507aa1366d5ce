#include "core/math/rotation.h"
#include "core/quality/quality.h"
#include "core/rig/posing.h"
#include "tests/core/contacts/odd_bodies.h"
#include "tests/support/registry.h"

#include <fmt/format.h>

namespace understudy {

/// The solve on unlike bodies, measured on their real skin.
class WholeBodyTest : public QObject {
    Q_OBJECT

    static const test::Subject& performer() { return test::subject("walk"); }

    static const test::Subject& target() { return test::oddSubject(QTest::currentDataTag()); }

    static Skin targetSkin() { return Skin::of(target().character()).value(); }

    static RetargetResult perform(const Clip& motion, const RetargetSettings& settings = {}) {
        Diagnostics diagnostics;
        return retarget(performer().body(), motion, target().body(), settings, diagnostics);
    }

    static Quality qualityOf(const Clip& motion, const Clip& result) {
        return measureQuality(targetSkin(), result, readIntents(Skin::of(performer().character()).value(), motion));
    }

    /// Each bone points along its direction, the right side's mirrored, and the lowest skin is on the floor.
    static LocalPose posed(float pitchDegrees, std::initializer_list<std::pair<Role, Vec3>> leftBones) {
        const Character& character = performer().character();
        Posing pose(character.skeleton, character.reference.local);
        pose.turn(character.roles[Role::Hips], rotationAbout(Vec3::UnitX(), radians(pitchDegrees)));
        for (const auto& [left, direction] : leftBones)
            for (const Role role : {left, mirrored(left)}) {
                const JointIndex joint = character.roles[role];
                const Vec3 flip(role == left ? 1 : -1, 1, 1);
                const Vec3 rest = left == Role::LeftFoot                                     ? Vec3::UnitZ()
                                  : left == Role::LeftUpperLeg || left == Role::LeftLowerLeg ? Vec3(-Vec3::UnitY())
                                                                                             : Vec3::UnitX();
                pose.setRotation(joint,
                                 rotationBetween(rest.cwiseProduct(flip), direction.cwiseProduct(flip).normalized()) *
                                     character.reference.world.rotation(joint));
            }
        const Skin skin = Skin::of(character).value();
        pose.shift(character.roles[Role::Hips], Vec3(0, -PosedSkin(skin, pose.local()).lowest(), 0));
        return pose.local();
    }

    static Clip held(const LocalPose& pose) { return {pose, 31, 1.0 / 30}; }

    static void addBodies() {
        QTest::addColumn<int>("unused");
        for (const char* name : {"heavy", "blocky", "toddler"})
            QTest::newRow(name) << 0;
    }

private slots:
    void aWalkNeitherPiercesNorSkates_data() { addBodies(); }
    void aWalkNeitherPiercesNorSkates() {
        const Clip& walk = performer().take.clip;
        const Quality quality = qualityOf(walk, perform(walk).clip);
        for (const Measure measure :
             {Measure::Penetration, Measure::LimbOverlap, Measure::UnderFloor, Measure::Hovering, Measure::FootSkate})
            QVERIFY2(quality[measure].faultyFrames <= walk.frameCount() / 20,
                     fmt::format("{}: {} frames", measureName(measure), quality[measure].faultyFrames).c_str());
    }

    void touchesAreKeptWithinTheTotalLimits_data() { addBodies(); }
    void touchesAreKeptWithinTheTotalLimits() {
        const Clip& touches = test::subject("touches").take.clip;
        const Clip copied = perform(touches, {Method::Rotations}).clip;
        const Clip result = perform(touches).clip;
        const Quality before = qualityOf(touches, copied);
        const Quality after = qualityOf(touches, result);
        QCOMPARE_LT(after[Measure::ContactError].mean, 0.6F * before[Measure::ContactError].mean);
        QCOMPARE_LE(after[Measure::Penetration].faultyFrames, touches.frameCount() / 10);
        const std::map<Role, float> limits{{Role::LeftShoulder, 20}, {Role::RightShoulder, 20},
                                           {Role::Hips, 20},         {Role::Spine, 25},
                                           {Role::Neck, 45},         {Role::LeftUpperLeg, 60}};
        for (const auto& [role, limit] : limits)
            for (int f = 0; f < result.frameCount(); ++f) {
                const JointIndex joint = target().character().roles[role];
                QCOMPARE_LT(degrees(angleBetween(result.frame(f)[joint].rotation, copied.frame(f)[joint].rotation)),
                            limit + 0.1F);
            }
    }

    void foldedForearmsLieOnEachOther_data() { addBodies(); }
    void foldedForearmsLieOnEachOther() {
        const Clip folded =
            held(posed(0, {{Role::LeftUpperArm, {-0.1F, -0.7F, 0.7F}}, {Role::LeftLowerArm, {-1, 0.05F, 0.15F}}}));
        const Quality before = qualityOf(folded, perform(folded, {Method::Rotations}).clip);
        const Quality after = qualityOf(folded, perform(folded).clip);
        QCOMPARE_GT(std::max(before[Measure::LimbOverlap].worst, before[Measure::Penetration].worst), 0.015F);
        QCOMPARE(after[Measure::LimbOverlap].faultyFrames, 0);
        QCOMPARE(after[Measure::Penetration].faultyFrames, 0);
    }

    void aKneelingBodyRestsOnItsKnees_data() { addBodies(); }
    void aKneelingBodyRestsOnItsKnees() {
        const Clip result =
            perform(held(posed(0, {{Role::LeftLowerLeg, {0, 0.1F, -1}}, {Role::LeftFoot, {0, 0, -1}}}))).clip;
        const Skin skin = targetSkin();
        const PosedSkin kneeling(skin, result.frame(15));
        QCOMPARE_GT(kneeling.lowest(), -0.02F);
        QCOMPARE_LT(std::min(kneeling.lowest(SkinPart::LeftThigh), kneeling.lowest(SkinPart::LeftShin)), 0.02F);
    }

    void aLyingBodyRestsOnItsBack_data() { addBodies(); }
    void aLyingBodyRestsOnItsBack() {
        const Clip result = perform(held(posed(-90, {}))).clip;
        const Skin skin = targetSkin();
        const PosedSkin lying(skin, result.frame(15));
        QCOMPARE_GT(lying.lowest(), -0.02F);
        QCOMPARE_LT(lying.lowest(SkinPart::Trunk), 0.03F);
    }

    void plantedHandsMeetTheFloor_data() { addBodies(); }
    void plantedHandsMeetTheFloor() {
        const RetargetResult result = perform(held(posed(85, {{Role::LeftUpperLeg, {0, -1, 0}},
                                                              {Role::LeftLowerLeg, {0, 0.1F, -1}},
                                                              {Role::LeftFoot, {0, 0, -1}},
                                                              {Role::LeftUpperArm, {0.05F, -1, 0}},
                                                              {Role::LeftLowerArm, {0.05F, -1, 0.1F}},
                                                              {Role::LeftHand, {0.1F, 0, 1}}})));
        const auto plantsHand = [](const Contact& c) {
            return c.kind == ContactKind::Plant && c.site == Limb::LeftArm;
        };
        QVERIFY(std::ranges::any_of(result.contactList, plantsHand));
        const Skin skin = targetSkin();
        const PosedSkin crawling(skin, result.clip.frame(15));
        QCOMPARE_GT(crawling.lowest(), -0.02F);
        QCOMPARE_LT(crawling.lowest(SkinPart::LeftHand), 0.02F);
    }

    void aSeatedBodyStaysOnItsSeat_data() { addBodies(); }
    void aSeatedBodyStaysOnItsSeat() {
        const Character& sitter = performer().character();
        const LocalPose seated = posed(
            0, {{Role::LeftUpperLeg, {0.1F, -0.1F, 1}}, {Role::LeftLowerLeg, {0, -1, 0}}, {Role::LeftFoot, {0, 0, 1}}});
        Clip motion(seated, 90, 1.0 / 30);
        for (int f = 0; f < motion.frameCount(); ++f) {
            Posing kicking(sitter.skeleton, seated);
            for (const Role shin : {Role::LeftLowerLeg, Role::RightLowerLeg})
                kicking.turn(sitter.roles[shin],
                             rotationAbout(Vec3::UnitX(), -smoothStep(30, 60, static_cast<float>(f))));
            std::ranges::copy(kicking.local(), motion.frame(f).begin());
        }
        const RetargetResult result = perform(motion);
        QCOMPARE(std::ranges::count(result.contactList, ContactKind::Rest, &Contact::kind), 1);
        const Skin skin = targetSkin();
        const auto seat = [&](int f) { return PosedSkin(skin, result.clip.frame(f)).lowest(SkinPart::Trunk); };
        QCOMPARE_LT(std::abs(seat(10) - seat(80)), 0.01F);
    }

    void aClosedLoopStaysClosed_data() { addBodies(); }
    void aClosedLoopStaysClosed() {
        const Clip& walk = performer().take.clip;
        Clip closed(LocalPose(walk.frame(0).begin(), walk.frame(0).end()), walk.frameCount() + 1, walk.frameTime());
        for (int f = 0; f < walk.frameCount(); ++f)
            std::ranges::copy(walk.frame(f), closed.frame(f).begin());
        const int last = walk.frameCount();
        closed.frame(last)[0].translation.z() =
            2 * walk.frame(last - 1)[0].translation.z() - walk.frame(last - 2)[0].translation.z();
        const Clip result = perform(closed).clip;
        for (int joint = 0; joint < result.jointCount(); ++joint)
            QCOMPARE_LT(degrees(angleBetween(result.frame(0)[joint].rotation, result.frame(last)[joint].rotation)),
                        0.5F);
    }

    void aWalkInPlaceHasTheSameStances_data() { addBodies(); }
    void aWalkInPlaceHasTheSameStances() {
        Clip inPlace = performer().take.clip;
        for (int f = 0; f < inPlace.frameCount(); ++f)
            inPlace.frame(f)[0].translation.z() = 0;
        const auto stances = [](const Clip& motion) {
            return std::ranges::count(perform(motion).contactList, ContactKind::Plant, &Contact::kind);
        };
        QCOMPARE_GE(stances(inPlace), 8);
        QCOMPARE(stances(inPlace), stances(performer().take.clip));
    }

    void anArmThatHangsFromItsEdgeIsNotBent() {
        Asset block = test::blocky();
        std::vector<Joint> joints = block.skeleton.joints();
        const RoleMap roles = block.roles.value();
        for (const Side side : allOf<Side>()) {
            joints[roles[limbRoles[armOf(side)].upper]].rest.translation.y() -= 0.16F;
            joints[roles[limbRoles[armOf(side)].lower]].rest.translation.y() += 0.16F;
        }
        block.skeleton = Skeleton(joints, block.skeleton.space());
        Diagnostics diagnostics;
        const WorldPose reference = understand(block, {}, diagnostics).character.reference.world;
        for (const Role role : {Role::LeftUpperArm, Role::RightLowerArm})
            QCOMPARE_LT(degrees(angleBetween(reference.rotation(roles[role]), Quat::Identity())), 1.0F);
    }

    void aDeletedTouchIsLetGoAndAnAddedOneIsMade() {
        const test::Subject& heavy = test::subject("heavy");
        const Clip reaching =
            held(posed(0, {{Role::LeftUpperArm, {0.3F, -1, 0.3F}}, {Role::LeftLowerArm, {-0.2F, 0, 1}}}));
        const Skin skin = Skin::of(heavy.character()).value();
        const auto gap = [&](std::vector<ContactCorrection> corrections) {
            Diagnostics diagnostics;
            const Clip result = retarget(performer().body(), reaching, heavy.body(),
                                         {.corrections = std::move(corrections)}, diagnostics)
                                    .clip;
            const PosedSkin pose(skin, result.frame(15));
            return std::min(pose[SkinPart::LeftHand].gapTo(pose[SkinPart::Trunk]),
                            pose[SkinPart::LeftHand].gapTo(pose[SkinPart::RightHand]));
        };
        const ContactCorrection added{ContactKind::Touch, Limb::LeftArm, {0, 31}, 1};
        const ContactCorrection deleted{ContactKind::Touch, Limb::LeftArm, {0, 31}, 0};
        QCOMPARE_GT(gap({}), 0.04F);
        QCOMPARE_LT(gap({added}), 0.02F);
        QCOMPARE_GT(gap({added, deleted}), 0.04F);
    }
};

UNDERSTUDY_TEST(WholeBodyTest)

} // namespace understudy

#include "whole_body_test.moc"
