#include "ui/viewport/tools/tool.h"

namespace understudy::ui {

const Figure* ToolContext::output() const {
    const Figure* figure = stage.find(stage.document().output());
    return figure != nullptr && figure->moves() ? figure : nullptr;
}

std::vector<Grip> toolGrips(const ToolContext& context) {
    switch (context.stage.view().tool()) {
    case Tool::ReferencePose:
        return referencePoseGrips(context);
    case Tool::Surface:
        return surfaceGrips(context);
    case Tool::Pose:
        return poseGrips(context);
    case Tool::Trail:
        return trailGrips(context);
    case Tool::Route:
        return routeGrips(context);
    case Tool::Things:
        return thingGrips(context);
    case Tool::Crowd:
        return crowdGrips(context);
    default:
        return {};
    }
}

bool placesByClick(Tool tool) {
    return tool == Tool::Route || tool == Tool::Crowd || tool == Tool::Touch;
}

QString toolHint(Tool tool) {
    switch (tool) {
    case Tool::PickJoint:
        return QObject::tr("Choose a row of the map, then click its joint.");
    case Tool::ReferencePose:
        return QObject::tr("Click a joint of either T-pose, then drag a ring to turn it.");
    case Tool::Surface:
        return QObject::tr("Drag a landmark to move it, or a limb's handle to change its radius.");
    case Tool::Pose:
        return QObject::tr("Drag a hand, a foot, the hips or the head. Click any joint for its gizmo.");
    case Tool::Trail:
        return QObject::tr("Click a joint of the result, then drag a point of its trail to key it.\nA key's handles "
                           "shape the trail, and its tab slides it in time.");
    case Tool::Route:
        return QObject::tr("Click the floor to lengthen the path, and drag a point to move it.\nClick a point to "
                           "remove it, or the first to close the path.");
    case Tool::Things:
        return QObject::tr("Drop a mesh on a joint to attach it.\nClick a thing or a constrained joint to place it.");
    case Tool::Touch:
        return QObject::tr("Click the skin where the hand is to touch.\nEsc leaves it where it is.");
    case Tool::Crowd:
        return QObject::tr("Click the floor to add a mark.\nDrag a mark to move it, or click to remove it.");
    default:
        return {};
    }
}

} // namespace understudy::ui
