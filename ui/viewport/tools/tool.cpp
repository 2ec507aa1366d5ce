#include "ui/viewport/tools/tool.h"

namespace understudy::ui {
namespace {

template <class... Kinds>
bool isOneOf(const Edit& edit) {
    return (std::holds_alternative<Kinds>(edit) || ...);
}

} // namespace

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
    case Tool::Drag:
        return jointDragGrips(context);
    case Tool::Layer:
        return layerGrips(context);
    case Tool::Path:
        return pathGrips(context);
    case Tool::Route:
        return routeGrips(context);
    default:
        return {};
    }
}

QString toolHint(Tool tool) {
    switch (tool) {
    case Tool::PickJoint:
        return QObject::tr("Choose a row of the map, then click its joint.");
    case Tool::ReferencePose:
        return QObject::tr("Click a joint of either T-pose, then drag a ring to turn it.");
    case Tool::Surface:
        return QObject::tr("Drag a landmark to move it, or a limb's handle to change its radius.");
    case Tool::Drag:
        return QObject::tr("Drag a joint of the result. Esc gives up a drag.");
    case Tool::Layer:
        return QObject::tr("Click a joint of the result, then drag a ring to key it at this frame.");
    case Tool::Path:
        return QObject::tr("Click a hand, a foot or the hips of the result, then drag a point of its trail.\nDrag a "
                           "key's tab to slide it in time.");
    case Tool::Route:
        return QObject::tr("Click the floor to lengthen the path, and drag a point to move it.\nClick a point to "
                           "remove it, or the first to close the path.");
    default:
        return {};
    }
}

bool editableInView(const EditList& list, std::size_t entry) {
    using namespace edits;
    if (entry >= list.size() || !list[entry].enabled)
        return false;
    return std::ranges::all_of(std::span(list).subspan(entry + 1), [](const EditEntry& later) {
        return !later.enabled ||
               isOneOf<Layer, MotionPath, PinLimb, DragJoint, HandPose, Marker, Smooth, Scale, SetOrder>(later.edit);
    });
}

bool namesJoint(const Character& character, const std::string& name, JointIndex joint) {
    const std::optional<Role> role = roleFromName(name);
    return character.skeleton[joint].name == name || (role && character.roles[*role] == joint);
}

} // namespace understudy::ui
