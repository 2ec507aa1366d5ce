#include "core/edit/joint_ik.h"
#include "core/ik/two_bone.h"
#include "core/math/rotation.h"
#include "ui/document/keying.h"
#include "ui/viewport/draw_figure.h"
#include "ui/viewport/tools/gizmo.h"
#include "ui/widgets/text.h"

namespace understudy::ui {
namespace {

using edits::TwoBoneLimb;

std::optional<Keying> keyingFor(const ToolContext& context, JointIndex joint, KeyUse use) {
    return keyingOf(context.stage.document(), context.stage.view(), joint, use);
}

QString poseLabel(const Keying& keying) {
    return QObject::tr("Pose %1").arg(toQt(keying.take->character.skeleton[keying.control.joint].name));
}

QString poseNote(const Keying& keying) {
    const FrameRange frames = keying.range.frames;
    return keying.frame < frames.begin || keying.frame >= frames.end
               ? QObject::tr("The playhead is outside the frames that this drag changes.")
               : QString();
}

Drag poseDrag(const std::optional<Keying>& keying, const std::function<PoseChange(const Vec2& pixel)>& change) {
    if (!keying)
        return {.apply = [](Project& /*project*/, const Vec2& /*pixel*/) {}};
    return {.label = poseLabel(*keying),
            .apply = [at = *keying, change](Project& project, const Vec2& pixel) { at.pose(project, change(pixel)); },
            .finish = [at = *keying](ViewState& view) { at.choose(view); },
            .note = poseNote(*keying)};
}

/// The circle on which a point that rides with an elbow or a knee goes round the limb.
struct SwivelCircle {
    Vec3 root;
    Vec3 axis;
    Vec3 point;

    /// The angle that brings the point nearest to a pixel. Seen edge on, the circle has two, and the smaller wins.
    float angleToward(const Camera& camera, const Vec2& pixel) const {
        constexpr int steps = 720;
        constexpr float pixelsPerRadian = 2;
        float best = 0;
        float least = std::numeric_limits<float>::max();
        for (int step = -steps; step <= steps; ++step) {
            const float angle = pi * static_cast<float>(step) / steps;
            const std::optional<Vec2> seen = camera.project(root + rotationAbout(axis, angle) * (point - root));
            if (const float cost = seen ? (*seen - pixel).norm() + pixelsPerRadian * std::abs(angle) : least;
                cost < least) {
                least = cost;
                best = angle;
            }
        }
        return best;
    }
};

/// Its point stands `pixels` out from the elbow or the knee, the way that it points.
SwivelCircle swivelCircle(const Figure& figure, const Camera& camera, const TwoBoneLimb& limb, float pixels) {
    const WorldPose& pose = figure.pose;
    const LimbPoints points{pose.position(limb.upper), pose.position(limb.lower), pose.position(limb.end)};
    const Vec3 axis = directionOr(points.end - points.root, Vec3::UnitY());
    const Vec3 hinge = figure.character().carrier(limb.upper, pose).rotation * limb.hinge;
    const Vec3 outward = axis.cross(bendAxis(points, hinge));
    return {points.root, axis, points.middle + outward * (pixels * camera.pixelSize(points.middle))};
}

Drag swivelDrag(const ToolContext& context, const TwoBoneLimb& limb, const SwivelCircle& circle, const Vec2& press) {
    const Vec2 slip = context.camera.project(circle.point).value_or(press) - press;
    return poseDrag(keyingFor(context, limb.end, KeyUse::Move), [=, camera = context.camera](const Vec2& pixel) {
        return PoseChange{.swivel = circle.angleToward(camera, pixel + slip)};
    });
}

Grip swivelGrip(const ToolContext& context, const Figure& figure, const TwoBoneLimb& limb) {
    constexpr float outPixels = 70;
    const SwivelCircle circle = swivelCircle(figure, context.camera, limb, outPixels);
    return {.handle = {Handle::Kind::Swivel},
            .points = {circle.point},
            .colour = context.theme.capsule,
            .width = 13,
            .stem = figure.pose.position(limb.lower),
            .tip = limb.isLeg ? QObject::tr("Point the knee") : QObject::tr("Point the elbow"),
            .start = [=](const Vec2& press) { return swivelDrag(context, limb, circle, press); }};
}

/// Fingers and the face would crowd the hand's and the head's dots, so they have none.
bool isDetail(const Character& character, JointIndex joint) {
    return std::ranges::any_of(std::array{Role::LeftHand, Role::RightHand, Role::Head}, [&](Role role) {
        const JointIndex owner = character.roles[role];
        return owner != noJoint && owner != joint && character.skeleton.isAncestor(owner, joint);
    });
}

/// A dot selects its joint, and a drag of it moves the joint at once. That of an elbow or a knee swings it round.
Grip jointGrip(const ToolContext& context, const Figure& figure, const std::vector<TwoBoneLimb>& limbs,
               JointIndex joint) {
    const bool isControl = std::ranges::count(limbs, joint, &TwoBoneLimb::end) > 0 || joint == figure.shape->hips ||
                           joint == figure.character().roles[Role::Head];
    const Vec3 place = figure.pose.position(joint);
    Grip grip{.handle = {Handle::Kind::Joint, joint},
              .points = {place},
              .colour = isControl ? context.theme.goal : context.theme.past,
              .width = isControl ? 12.0F : 6.0F,
              .tip = toQt(figure.skeleton()[joint].name),
              .selects = JointRef{figure.id, joint}};
    if (const auto limb = std::ranges::find(limbs, joint, &TwoBoneLimb::lower); limb != limbs.end())
        grip.start = [context, bent = *limb, circle = swivelCircle(figure, context.camera, *limb, 15)](
                         const Vec2& press) { return swivelDrag(context, bent, circle, press); };
    else
        grip.start = [=](const Vec2& press) {
            return poseDrag(keyingFor(context, joint, KeyUse::Move), [=, camera = context.camera](const Vec2& pixel) {
                return PoseChange{.moveWorld = camera.moveFor(place, pixel - press)};
            });
        };
    return grip;
}

Gizmo poseGizmo(const Figure& figure, const Keying& turning, bool moves) {
    const auto keying = std::make_shared<const Keying>(turning);
    Gizmo gizmo{.place = figure.pose[figure.selected], .label = poseLabel(*keying), .note = poseNote(*keying)};
    gizmo.turn = [keying](Project& project, const Quat& turn) { keying->pose(project, {.turnWorld = turn}); };
    if (moves)
        gizmo.move = [keying](Project& project, const Vec3& move) { keying->pose(project, {.moveWorld = move}); };
    gizmo.finish = [keying](ViewState& view) { keying->choose(view); };
    return gizmo;
}

} // namespace

std::vector<Grip> poseGrips(const ToolContext& context) {
    const Figure* figure = context.output();
    if (figure == nullptr)
        return {};
    const Skeleton& skeleton = figure->skeleton();
    const std::vector<TwoBoneLimb> limbs = edits::twoBoneLimbs(figure->character());
    std::vector<Grip> grips;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (!isDetail(figure->character(), joint) && skeleton.isAncestor(figure->shape->hips, joint))
            grips.push_back(jointGrip(context, *figure, limbs, joint));
    std::ranges::stable_sort(grips, {}, &Grip::width);

    const JointIndex selected = figure->selected;
    const std::optional<Keying> keying = keyingFor(context, selected, KeyUse::Turn);
    if (!keying)
        return grips;
    const bool isMiddle = std::ranges::count(limbs, selected, &TwoBoneLimb::lower) > 0;
    const bool moves = context.options().ik ? !isMiddle : skeleton.isAncestor(selected, figure->shape->hips);
    std::ranges::move(gizmoGrips(context, poseGizmo(*figure, *keying, moves)), std::back_inserter(grips));
    for (const TwoBoneLimb& limb : limbs)
        if (context.options().ik && (selected == limb.end || selected == limb.lower))
            grips.push_back(swivelGrip(context, *figure, limb));
    return grips;
}

void drawFalloff(Scene& scene, const ToolContext& context) {
    const Figure* figure = context.output();
    if (context.stage.view().tool() != Tool::Pose || figure == nullptr)
        return;
    const std::optional<Keying> keying = keyingFor(context, figure->selected, KeyUse::Turn);
    if (!keying)
        return;
    const Falloff falloff = keying->falloff();
    const FrameRange frames = trailFrames(*figure);
    for (int frame = std::max(frames.begin, falloff.before); frame < std::min(frames.end - 1, falloff.after); ++frame) {
        const float share = falloff.shareAt(frame + 0.5);
        scene.lineOnTop(trailPoint(*figure, frame), trailPoint(*figure, frame + 1), 2 + 5 * share,
                        context.theme.selected.faded(0.35F + 0.65F * share));
    }
}

} // namespace understudy::ui
