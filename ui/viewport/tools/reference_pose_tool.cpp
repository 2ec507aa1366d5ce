#include "ui/viewport/tools/gizmo.h"
#include "ui/widgets/text.h"

namespace understudy::ui {
namespace {

/// Moves the selected joint and all below it by `motion`, which acts about that joint.
void previewMotion(Stage& stage, const Figure& figure, const Transform& motion) {
    WorldPose pose = figure.pose;
    const Vec3 pivot = pose.position(figure.selected);
    for (JointIndex joint = figure.selected; joint < figure.skeleton().size(); ++joint)
        if (figure.skeleton().isAncestor(figure.selected, joint))
            pose[joint] = {motion.rotation * pose.rotation(joint), pivot + motion * (pose.position(joint) - pivot)};
    stage.preview(figure.id, std::move(pose));
}

} // namespace

std::vector<Grip> referencePoseGrips(const ToolContext& context) {
    const Figure* figure = context.stage.find(context.stage.view().selection().item);
    if (figure == nullptr || figure->selected == noJoint)
        return {};
    const std::string name = figure->skeleton()[figure->selected].name;
    return gizmoGrips(
        context,
        {.place = figure->pose[figure->selected],
         .label = QObject::tr("Turn %1 in the T-pose").arg(toQt(name)),
         .turn =
             [id = figure->id, name](Project& project, const Quat& turn) {
                 itemOf(project, id).overrides.referenceTweaks.push_back({name, turn});
             },
         .preview = [shown = *figure](Stage& stage, const Transform& motion) { previewMotion(stage, shown, motion); }});
}

} // namespace understudy::ui
