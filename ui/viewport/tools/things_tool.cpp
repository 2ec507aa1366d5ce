#include "core/edit/lookup.h"
#include "core/rig/body_measures.h"
#include "ui/document/thing_changes.h"
#include "ui/viewport/thing_view.h"
#include "ui/viewport/tools/gizmo.h"
#include "ui/widgets/text.h"

namespace understudy::ui {
namespace {

/// Changes an Attach's or a Constrain's offset and turn, which are along `axes` on the stage.
template <class Hold>
Gizmo holdGizmo(const ToolContext& context, std::size_t entry, const Transform& place, const Quat& axes,
                const QString& label) {
    const std::shared_ptr<const Result> result = context.stage.document().result(context.stage.document().output());
    const bool swapped =
        result && entry < result->steps.size() && timeOf(std::span(result->steps).subspan(entry))[0].mirrored;
    const auto holdIn = [entry](Project& project) -> Hold& { return std::get<Hold>(project.clip().edits[entry].edit); };
    return {.place = place,
            .label = label,
            .turn =
                [=](Project& project, const Quat& turnWorld) {
                    const Quat turn = axes.conjugate() * turnWorld * axes;
                    Quat& whole = holdIn(project).turn;
                    whole = ((swapped ? Quat(turn.w(), turn.x(), -turn.y(), -turn.z()) : turn) * whole).normalized();
                },
            .move =
                [=](Project& project, const Vec3& moveWorld) {
                    const Vec3 move = axes.conjugate() * moveWorld;
                    holdIn(project).offset += swapped ? mirroredInX(move) : move;
                },
            .finish =
                [entry](ViewState& view) {
                    ToolOptions options = view.toolOptions();
                    options.currentEdit = static_cast<int>(entry);
                    view.setToolOptions(options);
                }};
}

/// For the last constraint of the selected joint that holds at this frame.
std::optional<Gizmo> constraintGizmo(const ToolContext& context, const Figure& figure) {
    const Character& character = figure.character();
    const JointIndex joint = handOrJoint(character, figure.selected);
    const EditList& list = context.project().clip().edits;
    bool retimed = false; // Then the frames that the edit names are not the timeline's.
    for (std::size_t entry = list.size(); joint != noJoint && entry-- > 0;) {
        retimed = retimed || changesFrames(list[entry]);
        const auto* edit = list[entry].enabled ? std::get_if<edits::Constrain>(&list[entry].edit) : nullptr;
        if (edit != nullptr && edits::findJoint(character, edit->joint) == joint &&
            (retimed || (figure.frame() >= edit->frames.begin && figure.frame() < edit->frames.end)))
            return holdGizmo<edits::Constrain>(context, entry, figure.pose[joint],
                                               character.carrier(joint, figure.pose).rotation * edit->turn.conjugate(),
                                               QObject::tr("Place %1").arg(toQt(character.skeleton[joint].name)));
    }
    return std::nullopt;
}

std::optional<Gizmo> thingGizmo(const ToolContext& context, const Figure& figure) {
    if (thingsOf(context.stage, figure).empty())
        return std::nullopt;
    const std::shared_ptr<const Thing> thing = chosenThing(*context.stage.document().result(figure.id), figure.selected,
                                                           figure.frame(), context.options().currentEdit);
    const Carry* carry = thing->carryAt(figure.frame());
    const EditList& list = context.project().clip().edits;
    if (carry == nullptr || carry->entry >= list.size() ||
        !std::holds_alternative<edits::Attach>(list[carry->entry].edit))
        return std::nullopt;
    return holdGizmo<edits::Attach>(
        context, carry->entry, placeOfThing(figure, *thing) * Transform{thing->shape->gripAxes},
        figure.character().carrier(carry->joint, figure.pose).rotation, QObject::tr("Place %1").arg(toQt(thing->name)));
}

} // namespace

std::vector<Grip> thingGrips(const ToolContext& context) {
    const Figure* figure = context.output();
    if (figure == nullptr)
        return {};
    std::optional<Gizmo> gizmo = constraintGizmo(context, *figure);
    if (!gizmo)
        gizmo = thingGizmo(context, *figure);
    return gizmo ? gizmoGrips(context, *gizmo) : std::vector<Grip>();
}

} // namespace understudy::ui
