#include "core/edit/body_placement.h"
#include "core/edit/posing.h"
#include "core/math/rotation.h"
#include "tests/core/edit/rigs.h"
#include "tests/support/registry.h"

namespace understudy::test {

class PosingTest : public QObject {
    Q_OBJECT

    static Vec3 moveOf(const Take& before, const Take& after, Role role, int frame) {
        return positionOf(after, role, frame) - positionOf(before, role, frame);
    }

    static Quat rotationOf(const Take& take, Role role, int frame) {
        return worldTransform(take.character.skeleton, take.clip.frame(frame), take.character.roles[role]).rotation;
    }

private slots:
    void aKeyTurnsAJointAsTheGizmoDid() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take take = flailOn(rig);
            const JointIndex head = take.character.roles[Role::Head];
            const Quat turn = rotationAbout(Vec3::UnitY(), 0.5F);
            edits::Layer layer{.weight = 0.5, .falloff = 8};
            keyChange(layer, take, {head, false}, {{15, 16}, 7}, {.frame = 15, .turnWorld = turn});
            const Take once = edited(take, {{layer}});
            QVERIFY(angleBetween(rotationOf(once, Role::Head, 15), turn * rotationOf(take, Role::Head, 15)) < 2e-3F);
            QVERIFY(std::abs(angleBetween(rotationOf(once, Role::Head, 11), rotationOf(take, Role::Head, 11)) - 0.25F) <
                    2e-3F);
            QVERIFY(angleBetween(rotationOf(once, Role::Head, 7), rotationOf(take, Role::Head, 7)) < 2e-3F);

            keyChange(layer, once, {head, false}, {{18, 19}, 7}, {18, {0, 0.1F, 0}, turn});
            const Take twice = edited(take, {{layer}});
            QVERIFY(angleBetween(rotationOf(twice, Role::Head, 18), turn * rotationOf(once, Role::Head, 18)) < 2e-3F);
            QVERIFY((moveOf(take, twice, Role::Head, 18) - Vec3(0, 0.1F, 0)).norm() < 1e-4F);
            QCOMPARE(motionDistance(edited(take, {{layer, false}}), take), 0.0F);
        }
    }

    void aTrailPassesThroughItsKeys() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take take = walkOn(rig);
            const Vec3 lift(0, 0.15F, 0.05F);
            edits::MotionPath path{"leftHand", {{15, lift, 10}, {19, 2 * lift, 10}}};
            const Take twice = edited(take, {{path}});
            QVERIFY((moveOf(take, twice, Role::LeftHand, 15) - lift).norm() < 1e-3F);
            QVERIFY((moveOf(take, twice, Role::LeftHand, 19) - 2 * lift).norm() < 1e-3F);
            QCOMPARE(poseDistance(take, 5, twice, 5), 0.0F);

            slideKey(path, 0, 19);
            QCOMPARE(path.keys.size(), 1U);
            QVERIFY((moveOf(take, edited(take, {{path}}), Role::LeftHand, 19) - lift).norm() < 1e-3F);
        }
    }

    void theFeetStayWhenTheHipsAreDragged() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take take = walkOn(rig);
            const Take low = editedBy(take, {"path hips,keys=20/0:-0.2:0"});
            QVERIFY((moveOf(take, low, Role::Hips, 20) - Vec3(0, -0.2F, 0)).norm() < 1e-4F);
            QVERIFY(moveOf(take, low, Role::LeftFoot, 20).norm() + moveOf(take, low, Role::RightFoot, 20).norm() <
                    1e-3F);
            QVERIFY(moveOf(take, low, Role::LeftLowerLeg, 20).z() > 0.05F);
        }
    }

    void pinsAndOffsetsALimbWithEasing() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take take = editedBy(walkOn(rig), {"in-place"});
            const Take pinned = editedBy(take, {"pin rightHand,frames=10:25,offset=0:0.2:0,ease=5"});
            for (int frame = 10; frame < 25; ++frame)
                QVERIFY((positionOf(pinned, Role::RightHand, frame) - positionOf(take, Role::RightHand, 10) -
                         Vec3(0, 0.2F, 0))
                            .norm() < 1e-3F);
            const Take lifted = editedBy(take, {"pin leftFoot,frames=10:25,mode=offset,offset=0:0.2:0,ease=5"});
            for (const auto& [frame, lift] : {std::pair{4, 0.0F}, {7, 0.1F}, {17, 0.2F}, {27, 0.1F}, {30, 0.0F}})
                QVERIFY((moveOf(take, lifted, Role::LeftFoot, frame) - Vec3(0, lift, 0)).norm() < 1e-3F);
        }
        QVERIFY(refusalOf(walkOn(EditRig::Plain), {"pin head"}).contains("no hand or foot"));
    }

    void warnsOfAGoalOutOfReach() {
        Diagnostics diagnostics;
        applyEdits(walkOn(EditRig::Plain), editsFrom({"pin leftHand,offset=2:0:0"}), diagnostics);
        QCOMPARE(diagnostics.warnings().size(), 1U);
    }

    void dragsAnyJointWithinItsChain() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take take = walkOn(rig);
            const Vec3 offset(0.05F, -0.03F, 0.08F);
            const Take deep = edited(take, {{edits::DragJoint{"head", {5, 15}, edits::PinMode::Offset, offset}}});
            QVERIFY((moveOf(take, deep, Role::Head, 10) - offset).norm() < 1.1e-3F);
            QCOMPARE(moveOf(take, deep, Role::LeftFoot, 10).norm(), 0.0F);
            const Take shallow = editedBy(take, {"drag head,offset=0.05:-0.03:0.08,depth=1"});
            QCOMPARE(moveOf(take, shallow, Role::Neck, 10).norm(), 0.0F);
            const Take hand = editedBy(take, {"drag leftHand,offset=0:0.2:0.1,depth=2"});
            QVERIFY((moveOf(take, hand, Role::LeftHand, 10) - Vec3(0, 0.2F, 0.1F)).norm() < 1.1e-3F);
        }
    }

    void pastesAPose() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take take = flailOn(rig);
            edits::PastePose paste{.frame = 30, .falloff = 5, .space = edits::Space::World, .pose = copyPose(take, 3)};
            const Take world = edited(take, {{paste}});
            QVERIFY(poseDistance(world, 30, take, 3) < 1e-4F);
            QVERIFY(poseDistance(world, 25, take, 25) < 1e-5F);

            const Take local = editedBy(take, {"paste-pose 30,from=3,mirrored"});
            QVERIFY(edits::onGround(moveOf(take, local, Role::Hips, 30)).norm() < 1e-4F);
            const auto posed = [](const Take& of, std::string_view trim) {
                return editedBy(of, {trim, "centre", "face-z"});
            };
            QVERIFY(motionDistance(posed(local, "trim 30:31"), editedBy(posed(take, "trim 3:4"), {"mirror"})) < 1e-4F);

            paste.joints = {"leftHand"};
            const Take hand = edited(take, {{paste}});
            QVERIFY(angleBetween(rotationOf(hand, Role::LeftHand, 30), rotationOf(take, Role::LeftHand, 3)) < 2e-3F);
            QVERIFY(moveOf(take, hand, Role::LeftHand, 30).norm() < 1e-5F);
        }
    }
};

UNDERSTUDY_TEST(PosingTest)

} // namespace understudy::test

#include "posing_test.moc"
