#pragma once

#include "core/project/project.h"
#include "core/project/results.h"

namespace understudy {

struct Ensemble;

struct LoadOptions {
    Purpose purpose = Purpose::Keep;
    bool withSurface = true;
};

/// The one way from files to finished motion, for both programs and for batches. Bad input is reported in the values;
/// only Cancelled is thrown. A copy shares what the original remembers, and any thread may use it.
///
/// Every pipeline remembers what clips have in common: a file of several animations is read once, and a skin is
/// fitted once. One that is remembering() also keeps each step of each clip, so that a step whose inputs are as before
/// gives the same pointer as before. Any other uses its inputs up, and so holds a long take no more than twice.
class Pipeline {
public:
    Pipeline();

    /// One that shares this one's files, and from now on keeps every step.
    Pipeline remembering() const;
    /// One that shares this one's performers alone, for the next file of a batch.
    Pipeline forOtherFiles() const;
    /// This one, for a job on a later state of a project. See dropOldPreviews().
    Pipeline atRevision(int revision) const;

    /// The names of a file's animations; none for a format that has no names. Throws Error.
    std::vector<std::string> animationsOf(const AssetRef& ref) const;
    LoadedPtr load(const SceneItem& item, const LoadOptions& options = {}, const Progress& progress = {}) const;
    /// The further takes of a clip that has a character, for result().
    std::vector<PartSource> loadParts(const Project& project, const ClipRecipe& clip) const;

    /// `target` may be null. Both have their takes. Move `source` in, and it is freed as early as can be.
    /// Unless this is remembering(), a result has no `source` and no `retargeted`, and no `take` after a failure.
    ResultPtr result(LoadedPtr source, const LoadedPtr& target, const ClipRecipe& recipe, const Progress& progress = {},
                     std::vector<PartSource> parts = {}) const;
    /// For a clip that isEnsemble(), and whose lead has a take: all its performers and props, from their files.
    std::shared_ptr<const Ensemble> ensemble(const Project& project, const ClipRecipe& clip,
                                             const Progress& progress = {}) const;
    /// `output` is the result of the same target and recipe from a remembering pipeline, and has its take.
    std::shared_ptr<const Analysis> analyse(const ResultPtr& output, const LoadedPtr& target, const ClipRecipe& recipe,
                                            const Extras& extras, const Progress& progress = {}) const;
    /// Makes the clip and keeps only the summary. The clip has a take.
    std::shared_ptr<const ClipSummary> summarise(const Project& project, const ClipRecipe& clip,
                                                 const Progress& progress = {}) const;

    /// Each frees the values of its kind that have not been asked for at this revision or later.
    void dropOldPreviews() const;
    void dropOldAnalyses() const;
    void dropOldSummaries() const;

    struct FileSteps;
    struct PerformerSteps;
    struct ClipSteps;
    struct EnsembleSteps;

private:
    class Loader;
    class EnsembleMaker;

    std::shared_ptr<const ClipSummary> summariseEnsemble(const Project& project, const ClipRecipe& clip,
                                                         const Progress& progress) const;

    std::shared_ptr<FileSteps> files_;
    std::shared_ptr<PerformerSteps> performers_;
    std::shared_ptr<ClipSteps> clips_;         ///< Null unless remembering.
    std::shared_ptr<EnsembleSteps> ensembles_; ///< Likewise.
    int revision_ = 0;
};

/// Passes the diagnostics on, and throws the error. Move it in, and nothing is copied.
Take takeOf(LoadedPtr given, Diagnostics& diagnostics);

/// What a list says of a clip that has been made. `analysis` may be null.
ClipSummary summaryOf(const Loaded& source, const Result& result, const Analysis* analysis);

/// Retarget for a clip that has a character.
Purpose purposeOf(const Project& project, const ClipRecipe& clip);

/// applyEdits, with joined takes loaded as any other is.
Take editTake(Take take, const EditList& edits, Diagnostics& diagnostics, EditContext context = {});

/// The edits that change timing. The source is shown with them, so that it keeps step with the result.
EditList timeEdits(const EditList& edits);

} // namespace understudy
