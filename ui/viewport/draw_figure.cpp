#include "ui/viewport/draw_figure.h"

#include "core/anim/joint_scales.h"
#include "core/anim/morphs.h"
#include "core/robot/robot.h"
#include "ui/viewport/draw_markers.h"
#include "ui/widgets/text.h"

namespace understudy::ui {
namespace {

constexpr double trailSeconds = 1;    // Each way.
constexpr double onionSeconds = 0.25; // Between skins.
constexpr int onionSkinsEachWay = 2;

bool showsSkin(const Figure& figure, const DisplayOptions& display) {
    return figure.character().mesh && display.overlays[Overlay::Meshes];
}

/// A robot's collision shapes are its body surface. Null unless they are on show.
std::shared_ptr<const SkinnedMesh> collisionShapes(const Figure& figure, const DisplayOptions& display) {
    const bool wanted = display.overlays[Overlay::Shells] || display.overlays[Overlay::Capsules];
    const Robot* robot = wanted ? robotOf(figure.character()) : nullptr;
    return robot != nullptr && !robot->collisionMesh->parts.empty() ? robot->collisionMesh : nullptr;
}

bool showsMannequin(const Figure& figure, const DisplayOptions& display) {
    return !figure.shape->body.empty() && display.overlays[Overlay::Meshes];
}

void drawMannequin(Scene& scene, const Figure& figure, const WorldPose& pose, const Colour& colour) {
    const Colour darker = colour.toward({0.1F, 0.12F, 0.17F}, 0.55F);
    for (const BodyPiece& piece : figure.shape->body)
        scene.capsules.push_back({piece.rod.from(pose), piece.rod.radius, piece.rod.to(pose), piece.endRadius,
                                  piece.isJoint ? darker : colour});
}

Colour markedColour(const Theme& theme, const Figure& figure, JointIndex joint, const Colour& plain) {
    if (joint == figure.selected)
        return theme.selected;
    return std::ranges::count(figure.highlighted, joint) > 0 ? theme.highlighted : plain;
}

/// `thickness` scales every radius. A see-through colour draws the bones alone, with no marks.
void drawSkeleton(Scene& scene, const Figure& figure, const WorldPose& pose, BoneStyle style, const Colour& colour,
                  float thickness) {
    const FigureShape& shape = *figure.shape;
    const bool solid = colour.alpha >= 1;
    for (const Rod& bone : shape.bones) {
        const Colour tint = solid ? markedColour(scene.theme, figure, bone.joint, colour) : colour;
        const Vec3 from = bone.from(pose);
        const Vec3 to = bone.to(pose);
        const float radius = bone.radius * thickness;
        if (style == BoneStyle::Points)
            scene.line(from, to, 1.5F, tint.faded(solid ? 0.7F : 1.5F));
        else if (style == BoneStyle::Bones)
            scene.bones.push_back({from, radius, to, radius, tint, pose.rotation(bone.joint) * Vec3::UnitX()});
        else
            scene.capsules.push_back({from, radius, to, 0.72F * radius, tint});
    }
    if (!solid)
        return;
    for (const Rod& link : shape.links)
        scene.line(link.from(pose), link.to(pose), 1, colour.faded(0.35F));
    constexpr EnumArray<BoneStyle, float> ballSizes{{1.14F, 0.6F, 0.8F}};
    const Colour ball = style == BoneStyle::Points ? colour : colour.toward({1, 1, 1}, 0.55F);
    for (JointIndex joint = 0; joint < figure.skeleton().size(); ++joint)
        scene.ball(pose.position(joint), shape.jointRadii[joint] * ballSizes[style] * thickness,
                   markedColour(scene.theme, figure, joint, ball));
}

Skin posedSkin(const Figure& figure, const WorldPose& pose) {
    Skin skin{figure.character().mesh, skinningTransforms(figure.shape->rest, pose)};
    skin.scale = figure.shape->scale;
    if (const Clip& clip = figure.take->clip; figure.moves() && !clip.curves.empty()) {
        skin.morphs = morphWeights(*skin.mesh, clip, figure.seconds);
        skin.scaledSkinning = scaledSkinning(figure.skeleton(), figure.shape->rest, pose, clip, figure.seconds);
    }
    return skin;
}

void drawAxes(Scene& scene, const Figure& figure) {
    for (JointIndex joint = 0; joint < figure.skeleton().size(); ++joint) {
        const Transform& frame = figure.pose[joint];
        const float length = 3.2F * figure.shape->jointRadii[joint];
        for (int axis = 0; axis < 3; ++axis)
            scene.lineOnTop(frame.translation, frame * (Vec3::Unit(axis) * length), 1.6F, scene.theme.axes[axis]);
    }
}

void drawNames(Scene& scene, const Figure& figure, bool all) {
    const auto label = [&](JointIndex joint) -> Label {
        return {figure.pose.position(joint), toQt(figure.skeleton()[joint].name), scene.theme.ink};
    };
    if (figure.selected != noJoint)
        scene.labels.insert(scene.labels.begin(), label(figure.selected));
    for (JointIndex joint = 0; all && joint < figure.skeleton().size(); ++joint)
        scene.labels.push_back(label(joint));
}

void drawMarks(Scene& scene, const Figure& figure) {
    for (const JointIndex joint : figure.highlighted)
        scene.marker(figure.pose.position(joint), 9, scene.theme.highlighted);
    if (figure.selected != noJoint)
        scene.marker(figure.pose.position(figure.selected), 9, scene.theme.selected);
}

void drawOnionSkins(Scene& scene, const Figure& figure, const DisplayOptions& display) {
    for (int step = -onionSkinsEachWay; step <= onionSkinsEachWay; ++step) {
        const double time = figure.seconds + step * onionSeconds;
        if (step == 0 || time < 0 || time > figure.take->clip.duration())
            continue;
        const Colour colour = step < 0 ? scene.theme.past : scene.theme.future;
        drawGhost(scene, figure, figure.poseAt(time), display, colour.faded(0.3F / static_cast<float>(std::abs(step))));
    }
}

} // namespace

void drawShadow(Scene& scene, const std::vector<Rod>& rods, const WorldPose& pose, float height) {
    const Vec2 slant(0.42F, -0.3F);
    for (const Rod& rod : rods) {
        if (rod.radius < 0.006F * height) // A finger's would be lost in the blur.
            continue;
        Shadow shadow;
        const std::array<Vec3, 2> ends{rod.from(pose), rod.to(pose)};
        for (std::size_t i = 0; i < ends.size(); ++i) {
            const float above = std::max(ends[i].y() - rod.radius, 0.0F);
            const float blur = 0.018F * height + 0.05F * above;
            const float cover = std::min(0.6F + 0.8F * rod.radius / blur, 1.0F);
            shadow.ends[i] = {Vec2(ends[i].x(), ends[i].z()) + slant * above, 1.15F * rod.radius, blur};
            shadow.darkness[i] = scene.theme.shadowDarkness * cover / (1 + 1.3F * above / height);
        }
        scene.shadows.push_back(shadow);
    }
}

void drawFigure(Scene& scene, const Figure& figure, const DisplayOptions& display, bool jointsWanted) {
    const bool skinned = showsSkin(figure, display);
    const bool seeThrough = display.overlays[Overlay::Skeletons] || jointsWanted;
    const std::shared_ptr<const SkinnedMesh> shapes = skinned ? collisionShapes(figure, display) : nullptr;
    if (skinned) {
        Skin skin = posedSkin(figure, figure.pose);
        if (display.overlays[Overlay::Weights])
            skin.heatOf = figure.selected;
        if (seeThrough || shapes)
            skin.opacity = skin.heatOf ? 0.7F : 0.36F;
        scene.skins.push_back(std::move(skin));
    }
    if (shapes) {
        Skin skin = posedSkin(figure, figure.pose);
        skin.mesh = shapes;
        skin.morphs.clear();
        skin.colour = scene.theme.capsule;
        scene.skins.push_back(std::move(skin));
    }
    const bool bodied = skinned || showsMannequin(figure, display);
    if (showsMannequin(figure, display))
        drawMannequin(scene, figure, figure.pose, figure.colour.faded(seeThrough ? 0.14F : 1));
    const bool markersAlone = drawMarkers(scene, figure, display);
    if (!markersAlone && (!bodied || seeThrough))
        drawSkeleton(scene, figure, figure.pose, display.style, figure.colour, bodied ? 0.62F : 1);
    if (display.overlays[Overlay::Shadows] && scene.floor)
        drawShadow(scene, bodied || markersAlone ? figure.shape->bulk : figure.shape->bones, figure.pose,
                   figure.shape->height);
    if (display.overlays[Overlay::OnionSkins] && figure.moves())
        drawOnionSkins(scene, figure, display);
    if (display.overlays[Overlay::JointAxes])
        drawAxes(scene, figure);
    drawNames(scene, figure, display.overlays[Overlay::JointNames]);
    drawMarks(scene, figure);
}

void drawGlassBody(Scene& scene, const Figure& figure, const DisplayOptions& display, const Colour& colour) {
    if (showsSkin(figure, display))
        drawGhost(scene, figure, figure.pose, display, colour);
    else if (showsMannequin(figure, display))
        drawMannequin(scene, figure, figure.pose, colour.faded(0.5F)); // Its pieces overlap.
    if (display.overlays[Overlay::Shadows] && scene.floor)
        drawShadow(scene, figure.shape->bulk, figure.pose, figure.shape->height);
}

void drawThrough(Scene& scene, const Figure& figure) {
    const auto widthOf = [&](const Rod& bone) { return bone.radius > 0.008F * figure.shape->height ? 4.0F : 1.6F; };
    for (const Rod& bone : figure.shape->bones)
        scene.lineOnTop(bone.from(figure.pose), bone.to(figure.pose), widthOf(bone) + 2,
                        scene.theme.outline.faded(0.7F));
    for (const Rod& bone : figure.shape->bones)
        scene.lineOnTop(bone.from(figure.pose), bone.to(figure.pose), widthOf(bone), figure.colour);
    drawMarks(scene, figure);
}

void drawGhost(Scene& scene, const Figure& figure, const WorldPose& pose, const DisplayOptions& display,
               const Colour& colour) {
    if (!showsSkin(figure, display)) {
        drawSkeleton(scene, figure, pose, display.style, colour, 0.95F);
        return;
    }
    Skin skin = posedSkin(figure, pose);
    skin.colour = colour;
    scene.skins.push_back(std::move(skin));
}

FrameRange trailFrames(const Figure& figure) {
    constexpr double mostFrames = 250;
    const Clip& clip = figure.take->clip;
    const int reach = static_cast<int>(std::clamp(std::round(trailSeconds / clip.frameTime()), 2.0, mostFrames));
    return {std::max(figure.frame() - reach, 0), std::min(figure.frame() + reach + 1, clip.frameCount())};
}

Vec3 trailPoint(const Figure& figure, int frame) {
    return figure.jointAt(figure.selected, frame * figure.take->clip.frameTime());
}

void drawTrail(Scene& scene, const Figure& figure, JointIndex joint, bool onTop) {
    const double frameTime = figure.take->clip.frameTime();
    const FrameRange frames = trailFrames(figure);
    Vec3 from = figure.jointAt(joint, frames.begin * frameTime);
    for (int frame = frames.begin + 1; frame < frames.end; ++frame) {
        const Vec3 to = figure.jointAt(joint, frame * frameTime);
        const auto away = static_cast<float>((frame * frameTime - figure.seconds) / trailSeconds);
        const float strength = onTop ? 1 : smoothStep(1.1F, 0.3F, std::abs(away));
        const Colour colour = away <= 0 ? scene.theme.past : scene.theme.future;
        scene.strokes.push_back({from, 1 + 1.4F * strength, to, onTop ? 1.0F : 0.0F, colour.faded(strength)});
        from = to;
    }
}

std::vector<JointIndex> trailJoints(const Figure& figure) {
    if (figure.selected != noJoint)
        return {figure.selected};
    std::vector<JointIndex> joints{figure.shape->hips};
    for (const LimbRoles& limb : limbRoles)
        if (figure.character().roles.has(limb.end))
            joints.push_back(figure.character().roles[limb.end]);
    return joints;
}

} // namespace understudy::ui
