#pragma once

#include "core/project/load.h"
#include "core/project/pipeline.h"

// Whole jobs, made of the pipeline's steps. Unlike those, these throw Error.
namespace understudy {

/// A finished clip, ready for exportTakes. Its clip has its name.
struct Outcome {
    Take take;
    std::vector<FrameMark> marks;
    ContactTrack contacts;                            ///< For each frame of `take`, when asked for.
    std::optional<QualityReport> quality;             ///< When asked for and both bodies have a surface.
    std::vector<Take> company;                        ///< The clip's other performers, and then its props.
    std::vector<std::shared_ptr<const Thing>> things; ///< Attached to `take`, as extra joints.
};

/// The character of the clip's lead, or null. Fits a surface only when the clip's method or the extras need one.
LoadedPtr loadTarget(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip, const Extras& extras,
                     Diagnostics& diagnostics);

/// The active clip, as produce() makes it.
MadeClipPtr makeClip(const Pipeline& pipeline, const Project& project, Diagnostics& diagnostics,
                     const Progress& progress = {});

/// The clips that are ticked, on all cores, each under a name of its own. A lone one that the user has not named is
/// named after the project's output. A batch has already had the character's diagnostics from loadTarget(), and can
/// leave them out.
std::vector<Outcome> produce(const Pipeline& pipeline, const Project& project, const Extras& extras,
                             Diagnostics& diagnostics, const Progress& progress = {}, bool reportCharacters = true);

/// Puts a clip for each animation of its file in the place of each clip.
void expandToAllAnimations(const Pipeline& pipeline, Project& project);

/// The files that a job writes. An empty path is one that it does not. With several clips, each that holds one clip
/// becomes a folder.
struct Outputs {
    bool motion = true;                             ///< The project's own output.
    std::filesystem::path report;                   ///< The quality report.
    std::filesystem::path sheet;                    ///< The exposure sheet.
    std::vector<std::filesystem::path> otherInputs; ///< Which no output may replace, as it may not the project's.
};

/// The whole job, from the project's files to its outputs. It replaces all of them or none. Returns the file or the
/// folder of the motion.
std::filesystem::path runProject(const Project& project, Diagnostics& diagnostics, const Progress& progress = {},
                                 const Outputs& outputs = {}, const Pipeline& pipeline = {});

/// True when the project exports several clips in a format that holds one.
bool writesFolder(const Project& project);

/// True when the export is the character's own file, extended.
bool extendsCharacterFile(const Project& project);
/// True when the export can keep the animations of the character's file.
bool keepsOwnAnimations(const Project& project);

/// The project with its active clip as the only one that is ticked.
Project withActiveClipAlone(Project project);

/// Versioned JSON: each measure before and after, with its worst frames.
std::string qualityText(const QualityReport& report);

} // namespace understudy
