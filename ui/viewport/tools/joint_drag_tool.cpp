#include "core/edit/posing.h"
#include "ui/document/text.h"
#include "ui/viewport/tools/tool.h"

namespace understudy::ui {
namespace {

/// Calls `use` with the edit as a PinLimb or a DragJoint, if it is either.
template <class Use>
void withDragEdit(Edit& edit, const Use& use) {
    if (auto* pin = std::get_if<edits::PinLimb>(&edit))
        use(*pin);
    else if (auto* drag = std::get_if<edits::DragJoint>(&edit))
        use(*drag);
}

/// An earlier drag of this joint, over the same frames and in the same mode, which another one adjusts.
std::optional<std::size_t> earlierDrag(EditList& list, const Figure& figure, JointIndex joint,
                                       const ToolOptions& options) {
    std::optional<std::size_t> found;
    for (std::size_t entry = 0; entry < list.size(); ++entry)
        withDragEdit(list[entry].edit, [&](const auto& drag) {
            if (drag.frames == options.frames && drag.mode == options.pinMode &&
                namesJoint(figure.character(), drag.joint, joint) && editableInView(list, entry))
                found = entry;
        });
    return found;
}

/// A pin counts from the range's first frame, but the joint must stay under the pointer in this one.
Vec3 startingOffset(const Figure& figure, JointIndex joint, const ToolOptions& options) {
    if (options.pinMode != edits::PinMode::Pin)
        return Vec3::Zero();
    const Clip& clip = figure.take->clip;
    const auto at = [&](int frame) { return worldTransform(figure.skeleton(), clip.frame(frame), joint).translation; };
    return at(figure.frame()) - at(std::clamp(options.frames.begin, 0, clip.frameCount() - 1));
}

void dragJointBy(EditList& list, const Figure& figure, JointIndex joint, const ToolOptions& options, const Vec3& move) {
    const std::optional<std::size_t> earlier = earlierDrag(list, figure, joint, options);
    if (!earlier)
        list.push_back({dragEdit(figure.character(), joint, options.frames, options.pinMode,
                                 startingOffset(figure, joint, options))});
    Edit& edit = list[earlier.value_or(list.size() - 1)].edit;
    withDragEdit(edit, [&](auto& drag) {
        drag.offsetWorld += move;
        drag.ease = options.ease;
    });
    if (auto* drag = std::get_if<edits::DragJoint>(&edit)) {
        drag->depth = options.depth;
        drag->tolerance = options.tolerance;
        drag->iterations = options.iterations;
    }
}

Drag startJointDrag(const Figure& figure, JointIndex joint, const Camera& camera, const ToolOptions& options,
                    const Vec2& press) {
    const QString label = options.pinMode == edits::PinMode::Pin ? QObject::tr("Pin %1") : QObject::tr("Offset %1");
    Drag drag{label.arg(toQt(figure.skeleton()[joint].name)), [=](Project& project, const Vec2& pixel) {
                  dragJointBy(project.clip().edits, figure, joint, options,
                              camera.moveFor(figure.pose.position(joint), pixel - press));
              }};
    if (figure.frame() < options.frames.begin || figure.frame() >= options.frames.end)
        drag.note = QObject::tr("The playhead is outside the frames that this drag changes.");
    return drag;
}

bool isLimbEnd(const Character& character, JointIndex joint) {
    return std::ranges::any_of(limbRoles, [&](const LimbRoles& limb) { return character.roles[limb.end] == joint; });
}

/// Fingers and the face would crowd the hand's and the head's handles, so they get one only when selected.
bool isDetail(const Character& character, JointIndex joint) {
    return std::ranges::any_of(std::array{Role::LeftHand, Role::RightHand, Role::Head}, [&](Role role) {
        const JointIndex owner = character.roles[role];
        return owner != noJoint && owner != joint && character.skeleton.isAncestor(owner, joint);
    });
}

} // namespace

std::vector<Grip> jointDragGrips(const ToolContext& context) {
    const Figure* figure = context.output();
    if (figure == nullptr)
        return {};
    std::vector<Grip> grips;
    for (JointIndex joint = 0; joint < figure->skeleton().size(); ++joint) {
        const bool selected = joint == figure->selected;
        if (!selected &&
            (isDetail(figure->character(), joint) || !figure->skeleton().isAncestor(figure->shape->hips, joint)))
            continue;
        const bool limbEnd = isLimbEnd(figure->character(), joint);
        const Colour plain = limbEnd ? context.theme.goal : context.theme.past;
        grips.push_back({.handle = {Handle::Kind::Joint, joint},
                         .points = {figure->pose.position(joint)},
                         .colour = selected ? context.theme.selected : plain,
                         .width = limbEnd || selected ? 12.0F : 7.0F,
                         .tip = toQt(figure->skeleton()[joint].name),
                         .selects = JointRef{figure->id, joint},
                         .start = [figure, joint, context](const Vec2& press) {
                             return startJointDrag(*figure, joint, context.camera, context.options(), press);
                         }});
    }
    std::ranges::stable_sort(grips, {}, &Grip::width);
    return grips;
}

} // namespace understudy::ui
