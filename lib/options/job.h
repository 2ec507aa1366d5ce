#pragma once

#include "core/base/progress.h"
#include "core/io/formats/formats.h"
#include "core/project/project.h"
#include "lib/options/company.h"
#include "lib/options/option.h"

#include <memory>

namespace understudy::options {

/// A take or a character as the command line describes it.
struct Participant {
    SceneItem item;
    std::filesystem::path mapFile;
};

/// A second take, for some parts of the body.
struct Overlay {
    AssetRef asset;
    BodyRegions drive;
};

/// What the options set for a clip, and for the export.
struct JobSettings : ClipRecipe {
    ExportSettings output;
};

/// What a command's options add up to. Their setters refer to it, so it stays where it is.
struct Job {
    Participant source;
    Participant target;
    JobSettings settings;
    std::vector<AssetRef> sources; ///< Where a command takes several, in place of the file in `source`.
    std::vector<Overlay> overlays;
    Company company;
    std::optional<Project> adopted;
    std::filesystem::path projectFile;
    /// The options that were given for `source` and for the clip in `settings`, so that each of several gets them.
    std::vector<std::function<void()>> sourceSetters;
    std::vector<std::function<void()>> clipSetters;
    const Format* format = nullptr;        ///< Where --format names one.
    std::vector<std::string> hiddenMeshes; ///< Of each clip's character, or of its take where it has none.
    bool allClips = false;
    int threads = 0;
    bool quiet = false;
    Diagnostics diagnostics;

    /// Starts from a project, or from a saved one.
    void adopt(Project project);
    void adoptProject(std::string_view file);
    /// A clip for each source, or the adopted project's clips, with the options applied and the maps read.
    Project project();
    /// Every file that the job reads.
    std::vector<std::filesystem::path> inputs();
    /// Throws Error, before any long work, unless `output` is empty, or writable and none of inputs().
    void checkOutput(const std::filesystem::path& output);
};

/// Throws UsageError when --clip and --all-clips are both given.
void checkChoiceOfClips(const Job& job);

Setter setAsset(AssetRef& into);
Option outputOption(std::string valueName, std::string help, std::filesystem::path& into,
                    Option::Use use = Option::Use::Required);
Option hideMeshOption(Job& job);

Option overlayOption(Job& job);

// The groups that commands share.
OptionGroup setOptions(Job& job);
OptionGroup sourceOptions(Job& job);
OptionGroup targetOptions(Job& job);
OptionGroup retargetOptions(Job& job);
/// Those of retargetOptions() that need no frames to come.
OptionGroup liveRetargetOptions(Job& job);
OptionGroup editOptions(Job& job);
OptionGroup exportOptions(Job& job);
OptionGroup generalOptions(Job& job);

} // namespace understudy::options
