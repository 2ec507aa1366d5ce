#include "ui/viewport/camera_rig.h"

#include "ui/viewport/draw_trace.h"

namespace understudy::ui {
namespace {

Eigen::AlignedBox3f hipsBox(const Stage& stage) {
    Eigen::AlignedBox3f box;
    for (const Figure& figure : stage.figures())
        box.extend(figure.steadyHips());
    return box;
}

/// An animal is long, and may turn to face any way.
void addTurningCircle(std::vector<Vec3>& points, const Figure& figure) {
    const Vec3 hips = figure.pose.position(figure.shape->hips);
    float reach = 0;
    for (const Rod& rod : figure.shape->bulk)
        reach = std::max(reach, across(rod.to(figure.pose) - hips, Vec3::UnitY()).norm());
    for (const Vec3& way : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)})
        points.emplace_back(hips + way * reach);
}

/// The body in its pose, with room for it to stand up and swing its arms.
void addExtent(std::vector<Vec3>& points, const Figure& figure) {
    for (const Rod& rod : figure.shape->bulk)
        for (const Vec3& end : {rod.from(figure.pose), rod.to(figure.pose)})
            for (int axis = 0; axis < 3; ++axis)
                points.insert(points.end(), {end + Vec3::Unit(axis) * rod.radius, end - Vec3::Unit(axis) * rod.radius});
    const Vec3 hips = figure.pose.position(figure.shape->hips);
    points.push_back(hips);
    if (!figure.moves())
        return;
    if (!figure.character().roles.has(Role::LeftHand)) {
        addTurningCircle(points, figure);
        return;
    }
    const float height = figure.shape->stature;
    const Vec3 ground = figure.steadyHips();
    for (const Vec3& corner :
         {Vec3(0, 1.08F, 0), Vec3(0.3F, 0, 0), Vec3(-0.3F, 0, 0), Vec3(0, 0, 0.3F), Vec3(0, 0, -0.3F)})
        points.emplace_back(ground + corner * height);
}

/// A crowd from its first frame to its last, or a path that is being drawn, with room to go on. Both are seen from
/// above.
void addFloorPlan(std::vector<Vec3>& points, Camera& camera, const Stage& stage) {
    constexpr float leastPitch = radians(35);
    constexpr float roomInHeights = 1.6F;
    if (stage.crowd().empty() && stage.view().tool() != Tool::Route && stage.view().tool() != Tool::Crowd)
        return;
    camera.pitch = std::max(camera.pitch, leastPitch);
    for (const Figure& member : stage.crowd())
        for (const double share : {0.0, 0.5, 1.0})
            points.push_back(member.jointAt(member.shape->hips, share * member.take->clip.duration()));
    if (stage.view().tool() == Tool::Crowd) {
        const CrowdMarks& marks = stage.document().project().crowd;
        for (const std::vector<Vec2>* list : {&marks.goals, &marks.boundary})
            for (const Vec2& mark : *list)
                points.emplace_back(mark.x(), 0, mark.y());
    } else if (!stage.crowd().empty()) {
        return;
    }
    Eigen::AlignedBox3f box;
    for (const Vec3& point : points)
        box.extend(across(point, Vec3::UnitY()));
    for (const Vec2& point : stage.route().line)
        box.extend(Vec3(point.x(), 0, point.y()) + stage.routeShift());
    const Vec3 room = Vec3(1, 0, 1) * (roomInHeights * stage.height());
    if (!box.isEmpty())
        points.insert(points.end(), {box.min() - room, box.max() + room});
}

/// What a saved camera's target is measured from, as the figures stand elsewhere when they are seen from elsewhere.
Vec3 cameraAnchor(const Stage& stage, bool follows) {
    const Figure* figure = stage.find(stage.document().output());
    if (figure == nullptr)
        return Vec3::Zero();
    return follows ? figure->steadyHips() : across(figure->jointAt(figure->shape->hips, 0), Vec3::UnitY());
}

void frameTrace(Camera& camera, const Trace& trace) {
    const Eigen::AlignedBox3f bounds = traceBounds(trace);
    std::array<Vec3, 8> corners;
    for (std::size_t i = 0; i < corners.size(); ++i)
        corners[i] = bounds.corner(static_cast<Eigen::AlignedBox3f::CornerType>(i));
    camera.frame(corners, 0.02F * bounds.sizes().norm());
}

void frameStage(Camera& camera, const Stage& stage, bool selectionOnly) {
    if (const Trace* trace = stage.trace())
        return frameTrace(camera, *trace);
    const Figure* chosen = selectionOnly ? stage.find(stage.view().selection().item) : nullptr;
    if (chosen != nullptr && chosen->selected != noJoint) {
        const Vec3 joint = chosen->pose.position(chosen->selected);
        camera.frame({&joint, 1}, 11 * chosen->shape->jointRadii[chosen->selected] + 0.04F * chosen->shape->height);
        return;
    }
    std::vector<Vec3> points;
    for (const Figure& figure : stage.figures())
        if (chosen == nullptr || chosen == &figure)
            addExtent(points, figure);
    addFloorPlan(points, camera, stage);
    if (points.empty())
        points = {Vec3::Zero(), Vec3::UnitY() * stage.height()};
    camera.frame(points, 0.1F * stage.height());
}

} // namespace

SavedCamera savedCamera(const Camera& camera, const Stage& stage, bool follows) {
    return {.target = camera.target - cameraAnchor(stage, follows),
            .yaw = degrees(camera.yaw),
            .pitch = std::clamp(degrees(camera.pitch), -90.0F, 90.0F),
            .distance = camera.distance,
            .orthographic = camera.orthographic,
            .follows = follows};
}

void CameraRig::lookThrough(const SavedCamera& saved, const Stage& stage) {
    steer() = {saved.target + cameraAnchor(stage, saved.follows),
               radians(saved.yaw),
               radians(saved.pitch),
               saved.distance,
               saved.orthographic,
               camera_.size};
    recast(stage);
    wanted_.reset();
    anchor_.reset();
}

Camera& CameraRig::steer() {
    untouched_ = false;
    return camera_;
}

void CameraRig::resize(const Vec2& size) {
    if (size != camera_.size && untouched_ && !wanted_)
        wanted_ = Framing::Everything;
    camera_.size = size;
}

void CameraRig::look(CameraView view) {
    const Camera standard;
    const EnumArray<CameraView, Vec2> angles{{Vec2(usualYaw_, standard.pitch), Vec2(0, 0), Vec2(pi / 2, 0),
                                              Vec2(0, pi / 2), Vec2(pi, 0), Vec2(-pi / 2, 0), Vec2(0, -pi / 2)}};
    camera_.yaw = angles[view].x();
    camera_.pitch = angles[view].y();
    camera_.orthographic = view != CameraView::Perspective;
    if (untouched_)
        wanted_ = Framing::Everything;
}

void CameraRig::suit(const Stage& stage) {
    constexpr float yawForAnimals = radians(62);
    if (stage.figures().empty())
        return;
    const float yaw = stage.mapsChains() ? yawForAnimals : Camera().yaw;
    if (std::exchange(usualYaw_, yaw) == camera_.yaw)
        camera_.yaw = yaw;
}

void CameraRig::frame(bool selectionOnly) {
    wanted_ = selectionOnly ? Framing::Selection : Framing::Everything;
}

bool CameraRig::recast(const Stage& stage) {
    std::vector<CastMember> cast;
    for (const Figure& figure : stage.figures())
        cast.push_back(
            {figure.id, figure.character().file, figure.shape->height, figure.moves(), figure.inReferencePose});
    const bool same = std::ranges::equal(cast, cast_, [](const CastMember& a, const CastMember& b) {
        return a.id == b.id && a.file == b.file && a.moves == b.moves && a.inReferencePose == b.inReferencePose &&
               std::max(a.height, b.height) < 1.5F * std::min(a.height, b.height);
    });
    cast_ = std::move(cast);
    const Arrangement arrangement = stage.view().display().arrangement;
    return std::exchange(arrangement_, arrangement) != arrangement || !same;
}

void CameraRig::follow(const Stage& stage) {
    // Nothing moves under the pointer while a path is drawn on the floor, or while joints are picked.
    const bool drawing = stage.view().tool() == Tool::Route || stage.view().tool() == Tool::Crowd;
    const bool recastAnew = recast(stage) && !drawing;
    if ((std::exchange(drawing_, drawing) != drawing || recastAnew) && !wanted_)
        wanted_ = Framing::Everything;

    const Follow mode =
        drawing || stage.mapping() || stage.view().live() ? Follow::Nothing : stage.view().display().follow;
    const Figure* chosen = stage.find(stage.view().selection().item);
    const bool onJoint = mode == Follow::SelectedJoint && chosen != nullptr && chosen->selected != noJoint;
    const JointRef followed = onJoint ? stage.view().selection() : JointRef{};
    std::optional<Vec3> anchor;
    float spread = spread_;
    if (onJoint) {
        anchor = chosen->pose.position(chosen->selected);
    } else if (mode != Follow::Nothing && !stage.figures().empty()) {
        const Eigen::AlignedBox3f box = hipsBox(stage);
        anchor = box.center();
        spread = box.sizes().norm() + stage.height();
    }

    if (wanted_) {
        frameStage(camera_, stage, wanted_ == Framing::Selection);
        untouched_ = wanted_ == Framing::Everything;
        framedSpread_ = spread;
        wanted_.reset();
    } else if (onJoint && followed != followed_) {
        steer().target = *anchor;
    } else if (anchor && anchor_ && followed == followed_) {
        camera_.target += *anchor - *anchor_;
        // Figures of different sizes drift apart as they travel.
        if (untouched_)
            camera_.zoom(std::max(spread, framedSpread_) / std::max(spread_, framedSpread_));
    } else if ((anchor || stage.trace() != nullptr) && untouched_) {
        frameStage(camera_, stage, false);
        framedSpread_ = spread;
    }
    anchor_ = anchor;
    followed_ = followed;
    spread_ = spread;
}

} // namespace understudy::ui
