#pragma once

#include "core/edit/edit_table.h"

// How the pipeline applies a list of edits, to one figure or to several that are to stay together.
namespace understudy {

/// An edit, and what it did to the lead of a clip with several figures. Left to itself, each figure would find a cycle
/// or a place of its own.
struct CuedEdit {
    EditEntry entry;
    std::optional<FrameRange> cycle;                     ///< A loop's frames, with the closing one.
    std::optional<Vec3> travel;                          ///< Over the ground, in that cycle.
    std::shared_ptr<const std::vector<Transform>> moves; ///< A placement's motion of the world, for each frame.

    bool operator==(const CuedEdit&) const = default;
};
using EditScript = std::vector<CuedEdit>;

/// True for an edit that moves a whole figure about in the world.
bool placesFigure(const Edit& edit);

/// Tries the edits on the lead, and notes the cues. Those from a failed edit on have none.
EditScript rehearse(const Take& lead, const EditList& edits, Diagnostics& diagnostics, const EditContext& context);
/// `edits`, with the cues that the lead's script has at the same places.
EditScript scriptOf(const EditList& edits, const EditScript& leads = {});
/// The enabled edits that `keep` likes.
EditScript editsWhere(EditScript script, const std::function<bool(const Edit&)>& keep);
/// The edits that change timing. The source is shown with them, so that it keeps step with the result.
EditScript timeEdits(const EditScript& script);
EditScript timeEdits(const EditList& edits);

/// applyEdits, with joined takes loaded as any other is.
Take editTake(Take take, const EditList& edits, Diagnostics& diagnostics, EditContext context = {});

/// A take after a list of edits, or after those before the one that failed.
struct Edited {
    std::shared_ptr<const Take> take;
    std::vector<FrameMark> marks;
    Diagnostics diagnostics;
    std::optional<Error> error;
    std::optional<std::size_t> failedEdit;
};

/// With `keepGoing`, a failure still gives a take, at the cost of a copy of the input.
Edited attemptEdits(Take take, EditScript script, const EditContext& context = {}, bool keepGoing = true);

/// For each frame of an edited take, the frame before the edits that it shows, or -1 for one that came from elsewhere.
using FrameOrigins = std::vector<int>;

/// Edits a take with a mark on every frame, and sees where the marks go.
Edited editAndTrace(Take take, const EditScript& script, FrameOrigins& origins, EditContext context = {});

} // namespace understudy
