#include "core/edit/edit_list.h"

#include "core/edit/edit_table.h"
#include "core/edit/operations.h"

#include <fmt/format.h>

namespace understudy {
namespace {

bool isSameBone(const Joint& a, const Joint& b) {
    return a.name == b.name && (a.rest.translation - b.rest.translation).norm() < 1e-6F &&
           (a.rest.rotation.coeffs() - b.rest.rotation.coeffs()).norm() < 1e-6F;
}

} // namespace

bool sameRig(const Skeleton& a, const Skeleton& b) {
    return std::ranges::equal(a.joints(), b.joints(),
                              [](const Joint& x, const Joint& y) { return x.parent == y.parent && isSameBone(x, y); });
}

bool gainedRootJoint(const Skeleton& before, const Skeleton& after) {
    if (after.size() != before.size() + 1)
        return false;
    for (JointIndex joint = 0; joint < before.size(); ++joint) {
        Joint moved = after[joint + 1];
        if (moved.parent == 0)
            moved.rest = after[0].rest * moved.rest;
        if (moved.parent != before.parent(joint) + 1 || !isSameBone(before[joint], moved))
            return false;
    }
    return true;
}

Take applyEdits(Take take, const EditList& list, Diagnostics& diagnostics, const EditContext& context) {
    const Skeleton original = take.character.skeleton;
    const bool editedBefore = take.character.rigEdited;
    edits::Editing editing{std::move(take), diagnostics, context};
    const std::string name = editing.take.clip.name;
    if (context.marks)
        editing.marks = *context.marks;
    for (; editing.entry < list.size(); ++editing.entry) {
        const auto& [edit, enabled] = list[editing.entry];
        if (!enabled)
            continue;
        context.progress.report(float(editing.entry) / float(list.size()));
        try {
            checkEdit(edit);
            std::visit([&](const auto& operation) { edits::perform(operation, editing); }, edit);
        } catch (const Error& error) {
            const EditGroup group = kindOf(edit).group;
            const bool aboutRig = group == EditGroup::Skeleton || group == EditGroup::Conventions;
            const Location ours{aboutRig ? editing.take.character.file : editing.motionFile()};
            throw EditError(editing.entry, error.where().file.empty() ? ours : error.where(),
                            fmt::format("{}: {}", kindOf(edit).name, error.cause()));
        }
    }
    editing.take.clip.name = name;
    // A new root can be put into the character's own file, which so stays whole.
    const Skeleton& edited = editing.take.character.skeleton;
    editing.take.character.rigEdited =
        editedBefore || !(sameRig(original, edited) || gainedRootJoint(original, edited));
    if (context.marks)
        *context.marks = std::move(editing.marks);
    return std::move(editing.take);
}

} // namespace understudy
