#include "core/rig/fingers.h"
#include "core/surface/surface_model.h"
#include "tests/core/contacts/bodies.h"
#include "tests/support/registry.h"

namespace understudy {

class RigidHandTest : public QObject {
    Q_OBJECT

    /// Where the left thumb is taken to end, on a mannequin with no finger roles whose thumb's skin is moved so in the
    /// T-pose.
    static Vec3 thumbTip(const Vec3& skinShift) {
        const test::Subject& subject = test::subject("average");
        Character character = subject.character();
        const JointIndex thumb = character.roles[Role::LeftThumbMetacarpal];
        const std::vector<Transform> skinning = skinningTransforms(character.skeleton, character.reference.world);
        SkinnedMesh mesh = *character.mesh;
        for (MeshPart& part : mesh.parts)
            for (std::size_t i = 0; i < part.positions.size(); ++i)
                if (character.skeleton.isAncestor(thumb, part.weights[i].joints[0]))
                    part.positions[i] += skinning[part.weights[i].joints[0]].rotation.conjugate() * skinShift;
        character.mesh = std::make_shared<const SkinnedMesh>(std::move(mesh));
        for (const Finger finger : allOf<Finger>())
            for (int segment = 0; segment < jointsPerFinger; ++segment)
                character.roles.bindings[fingerRole(Side::Left, finger, segment)] = {};
        const SurfaceModel model(character, subject.surface);
        return model.hand(Side::Left)[HandPoint::ThumbTip].centre(character.reference.world);
    }

private slots:
    void aThumbWithNoJointsIsFoundOnTheMesh() {
        const test::Subject& subject = test::subject("average");
        const SurfaceModel jointed(subject.character(), subject.surface);
        const Vec3 byJoints = jointed.hand(Side::Left)[HandPoint::ThumbTip].centre(subject.character().reference.world);
        const Vec3 forward(0, 0, 0.04F);
        QCOMPARE_LT((thumbTip(forward) - byJoints - forward).norm(), 0.02F);
        QCOMPARE_LT((thumbTip(2 * forward) - thumbTip(forward) - forward).norm(), 0.005F);
    }
};

UNDERSTUDY_TEST(RigidHandTest)

} // namespace understudy

#include "rigid_hand_test.moc"
