#include "core/edit/edit_list.h"

#include "core/edit/edit_table.h"
#include "core/edit/operations.h"

#include <fmt/format.h>
#include <utility>

namespace understudy {
namespace {

bool isSameBone(const Joint& a, const Joint& b) {
    return a.name == b.name && (a.rest.translation - b.rest.translation).norm() < 1e-6F &&
           (a.rest.rotation.coeffs() - b.rest.rotation.coeffs()).norm() < 1e-6F;
}

void markRepairs(const std::vector<FrameRange>& repaired, std::vector<FrameMark>& marks) {
    for (std::size_t run = 0; run < repaired.size(); ++run)
        for (int frame = repaired[run].begin; frame < repaired[run].end; ++frame)
            marks.push_back({.kind = FrameMark::Kind::Repair, .frame = frame, .key = run});
}

/// Takes those marks out again, and gives the runs where the edits have left them.
std::vector<FrameRange> takeRepairs(std::vector<FrameMark>& marks) {
    std::vector<FrameRange> runs;
    std::optional<std::size_t> last;
    for (const FrameMark& mark : marks) {
        if (mark.kind != FrameMark::Kind::Repair)
            continue;
        if (std::exchange(last, mark.key) != mark.key)
            runs.push_back({mark.frame, mark.frame});
        runs.back() = {std::min(runs.back().begin, mark.frame), std::max(runs.back().end, mark.frame + 1)};
    }
    std::erase_if(marks, [](const FrameMark& mark) { return mark.kind == FrameMark::Kind::Repair; });
    std::ranges::sort(runs, {}, &FrameRange::begin);
    return runs;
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
    markRepairs(editing.take.repaired, editing.marks);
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
    editing.take.repaired = takeRepairs(editing.marks);
    // A new root can be put into the character's own file, which so stays whole.
    const Skeleton& edited = editing.take.character.skeleton;
    editing.take.character.rigEdited =
        editedBefore || !(sameRig(original, edited) || gainedRootJoint(original, edited));
    if (context.marks)
        *context.marks = std::move(editing.marks);
    return std::move(editing.take);
}

} // namespace understudy
