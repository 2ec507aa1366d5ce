#include "ui/panels/mapping/role_diagram.h"

namespace understudy::ui {
namespace {

/// x is measured from the centre line toward the figure's left.
struct DiagramBone {
    Role role;
    QPointF joint;
    QPointF from;
    QPointF to;
    double width = 0;
};

constexpr std::array<DiagramBone, 17> bodyBones{{
    {Role::Hips, {0, 90}, {-6, 92}, {6, 92}, 24},
    {Role::Spine, {0, 77}, {0, 90}, {0, 64}, 29},
    {Role::Chest, {0, 64}, {0, 66}, {0, 58}, 34},
    {Role::UpperChest, {0, 52}, {-10, 50}, {10, 50}, 22},
    {Role::Neck, {0, 38}, {0, 42}, {0, 28}, 11},
    {Role::Head, {0, 18}, {0, 15}, {0, 20}, 27},
    {Role::Jaw, {0, 28}},
    {Role::LeftEye, {7.5, 10}},
    {Role::LeftShoulder, {11, 44}, {8, 45}, {25, 46}, 12},
    {Role::LeftUpperArm, {25, 46}, {25, 46}, {38, 70}, 12},
    {Role::LeftLowerArm, {38, 70}, {38, 70}, {48, 93}, 10},
    {Role::LeftHand, {48, 93}, {49, 96}, {51, 102}, 11},
    {Role::LeftUpperLeg, {11, 98}, {10, 98}, {13, 127}, 16},
    {Role::LeftLowerLeg, {13, 127}, {13, 127}, {14, 155}, 12},
    {Role::LeftFoot, {14, 155}, {14, 159}, {27, 163}, 9},
    {Role::LeftToes, {26, 163}},
    {Role::LeftHand, {118, 138}, {118, 132}, {118, 162}, 30},
}};

struct DiagramFinger {
    Role first;
    QPointF knuckle;
    QPointF step;
};

constexpr std::array<DiagramFinger, 5> diagramFingers{{
    {Role::LeftThumbMetacarpal, {102, 122}, {-10.5, -11}},
    {Role::LeftIndexProximal, {101, 92}, {-3, -16.5}},
    {Role::LeftMiddleProximal, {114, 88}, {-0.5, -18.5}},
    {Role::LeftRingProximal, {127, 90}, {2, -17}},
    {Role::LeftLittleProximal, {139, 96}, {4.5, -13.5}},
}};

void addOnEachSide(std::vector<BodyDiagram::Spot>& spots, const DiagramBone& bone) {
    for (const Side side : allOf<Side>()) {
        const auto place = [&](QPointF point) {
            return QPointF(BodyDiagram::canvas.width() / 2 + sideSign(side) * point.x(), point.y());
        };
        spots.push_back({.id = static_cast<int>(onSide(bone.role, side)),
                         .at = place(bone.joint),
                         .outlineFrom = place(bone.from),
                         .outlineTo = place(bone.to),
                         .outlineWidth = bone.width});
        if (!sideOf(bone.role))
            return;
    }
}

} // namespace

std::vector<BodyDiagram::Spot> roleSpots() {
    std::vector<BodyDiagram::Spot> spots;
    for (const DiagramBone& bone : bodyBones)
        addOnEachSide(spots, bone);
    for (const DiagramFinger& finger : diagramFingers) {
        const auto role = [&](int joint) { return static_cast<Role>(static_cast<int>(finger.first) + joint); };
        const QPointF wrist(118 + (finger.knuckle.x() - 119) * 0.5, 132);
        // The first joint fills its share of the palm, and the others the finger.
        addOnEachSide(spots, {role(0), finger.knuckle, wrist, finger.knuckle + QPointF(0, 2), 17});
        addOnEachSide(spots, {role(1), finger.knuckle + finger.step, finger.knuckle, finger.knuckle + finger.step, 12});
        addOnEachSide(spots, {role(2), finger.knuckle + 2 * finger.step, finger.knuckle + finger.step,
                              finger.knuckle + 2.6 * finger.step, 11});
    }
    return spots;
}

} // namespace understudy::ui
