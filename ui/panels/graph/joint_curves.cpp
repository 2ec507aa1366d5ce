#include "ui/panels/graph/joint_curves.h"

#include "core/anim/channel_order.h"
#include "core/robot/hinge_angles.h"

namespace understudy::ui {
namespace {

constexpr float plottedPerMetre = 100;

Transform channelsAt(const Take& take, JointIndex joint, int frame) {
    const Skeleton& skeleton = take.character.skeleton;
    const Transform& local = take.clip.frame(frame)[joint];
    return skeleton.parent(joint) == noJoint ? Transform{skeleton.space().toCore().conjugate()} * local : local;
}

std::vector<Vec3> anglesByAxis(const Take& take, JointIndex joint) {
    const RotationOrder order = listedOrder(take.character.skeleton[joint]);
    std::vector<Vec3> samples(take.clip.frameCount());
    Vec3 angles = Vec3::Zero();
    for (int frame = 0; frame < std::ssize(samples); ++frame) {
        angles = nearestEuler(toEuler(channelsAt(take, joint, frame).rotation, order), angles);
        for (int i = 0; i < 3; ++i)
            samples[frame][static_cast<int>(axesOf(order)[i])] = degrees(angles[i]);
    }
    return samples;
}

std::vector<Vec3> plottedPositions(const Take& take, JointIndex joint, bool inWorld) {
    std::vector<Vec3> samples(take.clip.frameCount());
    for (int frame = 0; frame < std::ssize(samples); ++frame) {
        const Transform place = inWorld ? worldTransform(take.character.skeleton, take.clip.frame(frame), joint)
                                        : channelsAt(take, joint, frame);
        samples[frame] = place.translation * plottedPerMetre;
    }
    return samples;
}

CurvePlot::Curve speedCurve(const std::vector<Vec3>& path, double frameTime) {
    CurvePlot::Curve curve{QObject::tr("speed"), QColor(0xb0, 0x6f, 0xd6)};
    const int last = static_cast<int>(path.size()) - 1;
    for (int frame = 0; frame <= last; ++frame) {
        const int before = std::max(frame - 1, 0);
        const int after = std::min(frame + 1, last);
        const auto seconds = static_cast<float>(std::max(after - before, 1) * frameTime);
        curve.values.push_back((path[after] - path[before]).norm() / seconds);
    }
    return curve;
}

CurvePlot::Curve hingeCurve(const Take& take, const Hinge& hinge) {
    CurvePlot::Curve curve{QString::fromStdString(hinge.name), QColor(0xe0, 0x9a, 0x3c)};
    for (int frame = 0; frame < take.clip.frameCount(); ++frame)
        curve.values.push_back(degrees(angleOf(*take.character.robot, hinge, take.clip.frame(frame)[hinge.joint])));
    curve.lower = degrees(hinge.least);
    curve.upper = degrees(hinge.most);
    return curve;
}

} // namespace

QString curveUnit(CurveKind kind) {
    return kind == CurveKind::Rotation ? "°" : kind == CurveKind::Speed ? " cm/s" : " cm";
}

std::vector<CurvePlot::Curve> jointCurves(const Take& take, JointIndex joint, CurveKind kind) {
    const Robot* robot = kind == CurveKind::Rotation ? robotOf(take.character) : nullptr;
    if (const Hinge* hinge = robot != nullptr ? robot->hingeOf(joint) : nullptr; hinge != nullptr && !hinge->slides)
        return {hingeCurve(take, *hinge)};
    const std::vector<Vec3> samples = kind == CurveKind::Rotation
                                          ? anglesByAxis(take, joint)
                                          : plottedPositions(take, joint, kind != CurveKind::Position);
    if (kind == CurveKind::Speed)
        return {speedCurve(samples, take.clip.frameTime())};
    std::vector<CurvePlot::Curve> curves{
        {"X", QColor(0xe0, 0x55, 0x55)}, {"Y", QColor(0x48, 0xa8, 0x55)}, {"Z", QColor(0x4a, 0x88, 0xe8)}};
    for (int axis = 0; axis < 3; ++axis)
        for (const Vec3& sample : samples)
            curves[axis].values.push_back(sample[axis]);
    return curves;
}

JointIndex matchingJoint(const Character& character, JointIndex joint, const Character& other) {
    if (&character == &other)
        return joint;
    for (const Role role : allOf<Role>())
        if (character.roles[role] == joint && other.roles.has(role))
            return other.roles[role];
    return other.skeleton.find(character.skeleton[joint].name);
}

} // namespace understudy::ui
