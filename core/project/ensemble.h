#pragma once

#include "core/project/project.h"
#include "core/project/results.h"

// Whom each of a clip's settings and edits reaches, when it has several figures.
namespace understudy {

/// True for a clip that has more than one take on one character: further performers, props or a scene.
bool hasCompany(const ClipRecipe& clip);
/// True for such a clip, and for one whose lone performer has an offset: its takes are lined up in one world.
bool isEnsemble(const ClipRecipe& clip);

/// The clip as one of its performers has it, were they alone: with their corrections, and the edits that reach them.
/// Edits keep their places in the lists.
ClipRecipe recipeOfPerformer(const ClipRecipe& clip, int performer);

/// Gives the lead an error for the first enabled edit that would part the figures, and so has reached none of them.
void refusePartingEdits(const ClipRecipe& clip, Result& lead);

/// True for an edit that reaches the lead alone.
bool isPosing(const EditEntry& entry);
/// False when such an edit comes before an edit of time, as its frames would then change their meaning.
bool canChangeLead(const ClipRecipe& clip);
/// Changes the performer's place with the lead's, so that the clip's corrections and posing edits are theirs. The
/// results stay as they are.
void makeLead(ClipRecipe& clip, int performer);

} // namespace understudy
