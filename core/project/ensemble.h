#pragma once

#include "core/project/project.h"
#include "core/project/results.h"

// Clips with several performers, props or a scene.
namespace understudy {

/// One performer of such a clip.
struct Player {
    LoadedPtr loaded; ///< The take with its own frames and place, read as a part of the shared world.
    LoadedPtr target; ///< Null for a performer with no character, who plays themself.
    ResultPtr result; ///< Its source has the clip's frames. Null when any file failed to load.
};

/// A prop, as a take of one joint that carries its mesh.
struct PlayedProp {
    std::shared_ptr<const Take> source; ///< Among the performers, in step with the results.
    std::shared_ptr<const Take> result; ///< Among the characters; null when retargeting failed.
};

/// What the pipeline makes of such a clip. Each list is in the order of the recipe's.
struct Ensemble {
    std::vector<Player> players;
    std::vector<PlayedProp> props;     ///< Empty when any file failed to load.
    std::shared_ptr<const Take> scene; ///< Its mesh on one joint, with no motion; or null.
    Diagnostics diagnostics;           ///< Those that are not in a Loaded or a Result.
    std::optional<Error> error;        ///< The first, wherever else it stands too.
};
using EnsemblePtr = std::shared_ptr<const Ensemble>;

/// True for a clip that has more than one take on one character: further performers, props or a scene.
bool isEnsemble(const ClipRecipe& clip);

/// The clip as one of its performers has it, were they alone: with their corrections, and the edits that reach them.
/// Edits keep their places in the lists.
ClipRecipe recipeOfPerformer(const ClipRecipe& clip, int performer);

/// True for an edit that reaches the lead alone.
bool isPosing(const EditEntry& entry);
/// False when such an edit comes before an edit of time, as its frames would then change their meaning.
bool canChangeLead(const ClipRecipe& clip);
/// Changes the performer's place with the lead's, so that the clip's corrections and posing edits are theirs. The
/// results stay as they are.
void makeLead(ClipRecipe& clip, int performer);

} // namespace understudy
