#include "core/edit/body_placement.h"
#include "core/import/understand.h"
#include "core/io/bvh/bvh_reader.h"
#include "core/io/bvh/bvh_writer.h"
#include "core/math/rotation.h"
#include "tests/core/edit/rigs.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"

namespace understudy::test {

class SkeletonEditsTest : public QObject {
    Q_OBJECT

    static QString bvhOf(const Take& take) {
        Diagnostics diagnostics;
        return QString::fromStdString(formatBvh(take.character.skeleton, take.clip, diagnostics));
    }

private slots:
    void mirroringTwiceIsTheIdentity() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take take = flailOn(rig);
            const Take twice = editedBy(take, {"mirror", "mirror"});
            QVERIFY(motionDistance(take, twice) < 1e-4F);
            for (JointIndex joint = 0; joint < take.clip.jointCount(); ++joint)
                QVERIFY(angleBetween(take.clip.frame(7)[joint].rotation, twice.clip.frame(7)[joint].rotation) < 2e-3F);
        }
    }

    void mirroringOnceReflectsWorldPositions() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take take = flailOn(rig);
            const Take image = editedBy(take, {"mirror"});
            for (const Role role : allOf<Role>())
                for (int frame = 0; take.character.roles.has(role) && frame < take.clip.frameCount(); ++frame) {
                    const Vec3 wanted = positionOf(take, mirrored(role), frame).cwiseProduct(Vec3(-1, 1, 1));
                    QVERIFY((positionOf(image, role, frame) - wanted).norm() < 1e-4F);
                }
        }
    }

    void mirrorsJointsWithoutRoles() {
        Take take = flailOn(EditRig::BoneLocalAxes);
        const Take byRole = editedBy(take, {"mirror"});
        for (const Role role : allOf<Role>())
            if (role != Role::Hips && role != Role::LeftFoot && role != Role::RightFoot)
                take.character.roles.set(role, noJoint);
        QVERIFY(motionDistance(editedBy(take, {"mirror"}), byRole) < 1e-4F);
        take.character.roles = {};
        QVERIFY(motionDistance(editedBy(take, {"mirror"}), byRole) < 1e-4F);
        std::vector<Joint> numbered = take.character.skeleton.joints();
        for (std::size_t i = 0; i < numbered.size(); ++i)
            numbered[i].name += "_" + std::to_string(i);
        Take image = take;
        image.character.skeleton = Skeleton(numbered);
        image = editedBy(image, {"mirror"});
        image.character.skeleton = take.character.skeleton;
        QVERIFY(motionDistance(image, byRole) < 1e-4F);
        std::vector<Joint> nameless = take.character.skeleton.joints();
        for (Joint& joint : nameless)
            joint.name = "bone";
        take.character.skeleton = Skeleton(nameless);
        QVERIFY(refusalOf(take, {"mirror"}).contains("no left and right sides"));
    }

    void mirrorsADog() {
        REQUIRE_SHARED_DATA();
        Diagnostics diagnostics;
        const Take dog = understand(readBvh(sharedData("clips/dog/dog_walk.bvh"), diagnostics), {}, diagnostics);
        const auto paw = [](const Take& take, const char* name) {
            return worldTransform(take.character.skeleton, take.clip.frame(5), take.character.skeleton.find(name))
                .translation;
        };
        const Take image = editedBy(dog, {"mirror"});
        QVERIFY((paw(image, "b_LeftToe") - paw(dog, "b_RightToe").cwiseProduct(Vec3(-1, 1, 1))).norm() < 1e-3F);
        QVERIFY((paw(image, "b_RightHand") - paw(dog, "b_LeftHand").cwiseProduct(Vec3(-1, 1, 1))).norm() < 1e-3F);
    }

    void keepsWorldMotion_data() {
        QTest::addColumn<QString>("flag");
        for (const char* flag :
             {"order YZX", "up z", "up y", "scale 2.54", "roll 1:0:0", "roll 0:1:1,joints=leftHand+head", "rest-t-pose",
              "remove-root", "remove-joints spine+leftLowerArm", "travel-to-root turn", "travel-to-hips"})
            QTest::newRow(flag) << flag;
    }

    void keepsWorldMotion() {
        QFETCH(QString, flag);
        for (const EditRig rig : allOf<EditRig>()) {
            const Take take = flailOn(rig);
            const Take result = editedBy(take, {flag.toStdString()});
            QVERIFY(motionDistance(take, result) < 1e-4F);
            QVERIFY(motionDistance(take, throughBvh(result)) < 2e-4F);
            for (const Role role : allOf<Role>())
                if (result.character.roles.has(role))
                    QVERIFY((result.character.referencePosition(role) - take.character.referencePosition(role)).norm() <
                            1e-4F);
            if (take.character.mesh && !flag.startsWith("remove-joints") && flag != "rest-t-pose")
                QVERIFY(skinDistance(take, result, 9) < 1e-4F);
        }
    }

    void writesTheChosenConventions() {
        const Take take = editedBy(throughBvh(flailOn(EditRig::Plain)), {"order YZX", "up z", "scale 10"});
        QCOMPARE(bvhOf(take).count("Yrotation Zrotation Xrotation"), take.clip.jointCount());
        QCOMPARE(take.character.skeleton.space().up, UpAxis::Z);
        QCOMPARE(take.character.skeleton.space().metresPerUnit,
                 walkOn(EditRig::Plain).character.skeleton.space().metresPerUnit / 10);
    }

    void rollLaysEachBoneAlongYInABvh() {
        const Take take = throughBvh(editedBy(throughBvh(flailOn(EditRig::Plain)), {"roll 0:0:1"}));
        for (const Role role : {Role::LeftLowerArm, Role::RightHand, Role::LeftFoot})
            QVERIFY(angleBetween(take.character.skeleton[take.character.roles[role]].rest.translation, Vec3::UnitY()) <
                    2e-3F);
    }

    void makesZeroATPose() {
        const Take plain = editedBy(flailOn(EditRig::Plain), {"rest-t-pose"});
        Take bare = plain;
        bare.character.mesh.reset();
        const Character character = editedBy(bare, {"roll 1:0:0", "rest-t-pose"}).character;
        const WorldPose rest = toWorld(character.skeleton, restPose(character.skeleton));
        for (JointIndex joint = 0; joint < character.skeleton.size(); ++joint) {
            QVERIFY((rest.position(joint) - plain.character.reference.world.position(joint)).norm() < 1e-4F);
            QVERIFY(angleBetween(rest.rotation(joint), Quat::Identity()) < 2e-3F);
        }
    }

    void rebindsTheSkinInTheTPose() {
        Take take = walkOn(EditRig::BoneLocalAxes);
        Character& character = take.character;
        character.reference.local[character.roles[Role::LeftUpperArm]].rotation *= rotationAbout(Vec3::UnitZ(), 0.7F);
        character.reference.world = toWorld(character.skeleton, character.reference.local);
        take.clip = Clip(character.reference.local, 1, 0.1);
        QVERIFY(skinDistance(take, editedBy(take, {"rest-t-pose"}), 0) < 1e-4F);
    }

    void givesARemovedBranchsSkinToItsParent() {
        Take take = walkOn(EditRig::Plain);
        take.clip = Clip(restPose(take.character.skeleton), 1, 0.1);
        take.clip.frame(0)[take.character.roles[Role::LeftLowerArm]].rotation *= rotationAbout(Vec3::UnitY(), 1);
        const Take result = editedBy(take, {"remove-joints leftHand,descendants"});
        QVERIFY(!result.character.roles.has(Role::LeftHand) && !result.character.roles.has(Role::LeftIndexProximal));
        QVERIFY(result.character.skeleton[result.character.roles[Role::LeftLowerArm]].endSite);
        QVERIFY(skinDistance(take, result, 0) < 1e-4F);
        QVERIFY(refusalOf(take, {"remove-root", "remove-joints hips,descendants"}).contains("leave at least one"));
    }

    void removesADummyRoot() {
        QCOMPARE(editedBy(walkOn(EditRig::DummyRoot), {"remove-root"}).character.roles[Role::Hips], 0);
    }

    void renamesByRole() {
        const Character character = editedBy(walkOn(EditRig::DummyRoot), {"rename unreal"}).character;
        QCOMPARE(character.skeleton[character.roles[Role::LeftUpperArm]].name.c_str(), "upperarm_l");
        QCOMPARE(character.skeleton[0].name.c_str(), "Dummy");
    }

    void placesTheFigure() {
        for (const EditRig rig : allOf<EditRig>()) {
            Take take = flailOn(rig);
            take.character.floor = 0.25F;
            const Take placed = editedBy(take, {"in-place", "face-z", "centre", "on-floor"});
            for (int frame = 0; frame < take.clip.frameCount(); ++frame)
                QVERIFY((positionOf(placed, Role::Hips, frame) -
                         Vec3(0, positionOf(take, Role::Hips, frame).y() - 0.25F, 0))
                            .norm() < 1e-4F);
            QVERIFY(std::abs(edits::BodyPlacement(placed).heading(placed.clip.frame(0))) < 1e-3F);
            const Take swaying = editedBy(take, {"in-place sway"});
            QVERIFY(edits::onGround(positionOf(swaying, Role::Hips, 39) - positionOf(take, Role::Hips, 0)).norm() <
                    1e-4F);
        }
    }

    void movesTravelToARootAndBack() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take rooted = editedBy(flailOn(rig), {"travel-to-root"});
            const Vec3 root = rooted.clip.frame(30)[0].translation;
            QVERIFY(edits::onGround(root - positionOf(rooted, Role::Hips, 30)).norm() < 1e-4F && root.norm() > 1);
            QVERIFY(edits::activityOf(editedBy(rooted, {"travel-to-hips"}).clip)[0].still());
        }
    }
};

UNDERSTUDY_TEST(SkeletonEditsTest)

} // namespace understudy::test

#include "skeleton_edits_test.moc"
