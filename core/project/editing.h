#pragma once

#include "core/edit/edit_table.h"

// How the pipeline applies a list of edits, to one figure or to several that are to stay together.
namespace understudy {

struct Result;

/// An edit with its cues: the choices that it made on another take, such as a loop's cycle. They keep a clip's other
/// performers in step with the first (the lead), and copied rotations in step with the result.
struct CuedEdit {
    EditEntry entry;
    EditChoice choice;
    std::optional<Vec3> travel;                          ///< Over the ground, in a loop's cycle.
    std::shared_ptr<const std::vector<Transform>> moves; ///< A placement's motion of the world, for each frame.
    std::shared_ptr<const Result> joined;                ///< The clip that a Join names.

    bool operator==(const CuedEdit&) const = default;
};
using EditScript = std::vector<CuedEdit>;

/// True for an edit that moves a whole figure about in the world.
bool placesFigure(const Edit& edit);
/// True for an enabled edit that may move, add or drop frames.
bool changesFrames(const EditEntry& entry);

/// Tries the edits on the lead, and notes the cues. Those from a failed edit on have none.
EditScript recordCues(const Take& lead, const EditList& edits, Diagnostics& diagnostics, const EditContext& context);
/// `edits`, with the cues that the lead's script has at the same places.
EditScript scriptOf(const EditList& edits, const EditScript& leads = {});
/// The enabled edits that `keep` accepts, at their places. The others are blank and switched off.
EditScript editsWhere(EditScript script, const std::function<bool(const Edit&)>& keep);

/// Keys stay with their own list, but a marker on a source, or on a clip that is joined, is one on the result too.
std::vector<FrameMark> markersToCarry(std::vector<FrameMark> marks);

/// applyEdits, with the files of paths and scenes read as any other is.
Take editTake(Take take, const EditList& edits, Diagnostics& diagnostics, EditContext context = {});

/// A take after a list of edits, or after those before the one that failed.
struct Edited {
    std::shared_ptr<const Take> take;
    std::vector<FrameMark> marks;
    std::vector<EditStep> steps; ///< One for each entry that was reached.
    Diagnostics diagnostics;
    std::optional<Error> error;
    std::optional<std::size_t> failedEdit;
};

/// With `keepGoing`, a failure still gives a take, at the cost of a copy of the input.
Edited attemptEdits(Take take, EditScript script, const EditContext& context = {}, bool keepGoing = true);

/// The place of the last layer, if only corrections of the pose follow it. A drag changes nothing before it.
std::optional<std::size_t> lastLayer(const EditScript& script);
/// Goes on from `before`, which has the script's first entries in it and no error. A failure still gives a take.
Edited continueEdits(const Edited& before, EditScript script, EditContext context);

} // namespace understudy
