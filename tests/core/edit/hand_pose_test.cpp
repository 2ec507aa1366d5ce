#include "core/edit/edit_table.h"
#include "core/math/rotation.h"
#include "tests/core/edit/rigs.h"
#include "tests/support/registry.h"

namespace understudy::test {

class HandPoseTest : public QObject {
    Q_OBJECT

    /// A fingertip in the hand's reference space, from the wrist, with +X toward the fingertips on either side.
    static Vec3 tipOf(const Take& take, Side side, Finger finger, int frame = 0) {
        const Hand hand = handOf(take.character, side);
        const WorldPose world = toWorld(take.character.skeleton, take.clip.frame(frame));
        const Vec3 tip = take.character.carrier(hand.wrist, world).inverse() * hand.fingers[finger].tip(world);
        return (tip - take.character.reference.world.position(hand.wrist)).cwiseProduct(Vec3(sideSign(side), 1, 1));
    }

    static float reachOf(const Take& take, Finger finger, int frame = 0) {
        return tipOf(take, Side::Left, finger, frame).x();
    }

private slots:
    void eachShapeClosesAsFarAsItSays() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take take = walkOn(rig);
            const Take flat = editedBy(take, {"hand-pose flat"});
            const Take relaxed = editedBy(take, {"hand-pose relaxed"});
            const Take grip = editedBy(take, {"hand-pose grip"});
            const Take fist = editedBy(take, {"hand-pose fist"});
            const Take point = editedBy(take, {"hand-pose point"});
            QCOMPARE_GT(reachOf(flat, Finger::Middle), reachOf(relaxed, Finger::Middle) + 0.005F);
            QCOMPARE_GT(reachOf(relaxed, Finger::Middle), reachOf(grip, Finger::Middle) + 0.04F);
            QCOMPARE_GT(reachOf(grip, Finger::Middle), reachOf(fist, Finger::Middle) + 0.005F);
            QCOMPARE_LT(reachOf(flat, Finger::Index) - reachOf(point, Finger::Index), 0.003F);
            QCOMPARE_LT(std::abs(reachOf(fist, Finger::Ring) - reachOf(point, Finger::Ring)), 0.003F);
            for (const Finger finger : allOf<Finger>()) {
                QCOMPARE_LT(tipOf(fist, Side::Left, finger).y(), -0.01F);
                QCOMPARE_LT((tipOf(fist, Side::Left, finger) - tipOf(fist, Side::Right, finger)).norm(), 0.002F);
            }
            QCOMPARE_LT(tipOf(fist, Side::Left, Finger::Thumb).z(), tipOf(flat, Side::Left, Finger::Thumb).z() - 0.03F);
        }
    }

    void easesInAndOutOfItsRangeOnOneSide() {
        const Take take = walkOn(EditRig::Plain);
        const Take posed = editedBy(take, {"hand-pose fist,side=left,frames=20:30,ease=8"});
        const float closed = reachOf(editedBy(take, {"hand-pose fist"}), Finger::Index);
        for (const int frame : {11, 38})
            QCOMPARE(poseDistance(take, frame, posed, frame), 0.0F);
        for (const int frame : {20, 29})
            QCOMPARE_LT(std::abs(reachOf(posed, Finger::Index, frame) - closed), 1e-4F);
        for (const int frame : {15, 34}) {
            QCOMPARE_GT(reachOf(posed, Finger::Index, frame), closed + 0.01F);
            QCOMPARE_LT(reachOf(posed, Finger::Index, frame), reachOf(take, Finger::Index, frame) - 0.01F);
        }
        QVERIFY(tipOf(posed, Side::Right, Finger::Index, 25) == tipOf(take, Side::Right, Finger::Index, 25));
    }

    void closesMittensAndFingersOfFewerJoints() {
        for (const int joints : {1, 2}) {
            Take take = walkOn(EditRig::BoneLocalAxes);
            for (const Finger finger : allOf<Finger>())
                for (int segment = finger == Finger::Middle ? joints : 0; segment < jointsPerFinger; ++segment)
                    take.character.roles.bindings[fingerRole(Side::Left, finger, segment)] = {};
            const Vec3 flat = tipOf(editedBy(take, {"hand-pose flat"}), Side::Left, Finger::Middle);
            const Vec3 closed = tipOf(editedBy(take, {"hand-pose fist"}), Side::Left, Finger::Middle);
            QCOMPARE_LT(closed.x(), flat.x() - 0.07F);
            QCOMPARE_LT(closed.y(), flat.y() - 0.02F);
        }
    }

    void refusesAHandWithNoFingers() {
        Take take = walkOn(EditRig::Plain);
        for (const Finger finger : allOf<Finger>())
            for (int segment = 0; segment < jointsPerFinger; ++segment)
                take.character.roles.bindings[fingerRole(Side::Left, finger, segment)] = {};
        QVERIFY(refusalOf(take, {"hand-pose fist,side=left"}).contains("no finger joints"));
        QVERIFY(refusalOf(take, {"hand-pose fist"}).isEmpty());
    }
};

UNDERSTUDY_TEST(HandPoseTest)

} // namespace understudy::test

#include "hand_pose_test.moc"
