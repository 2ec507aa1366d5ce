#pragma once

#include "app/cli/command.h"
#include "core/base/progress.h"
#include "core/io/formats/formats.h"
#include "core/project/project.h"

#include <memory>

namespace understudy::cli {

/// A take or a character as the command line describes it.
struct Participant {
    SceneItem item;
    std::filesystem::path mapFile;
};

/// What a command's options add up to. Their setters refer to it, so it stays where it is.
struct Job {
    Participant source;
    Participant target;
    Project settings; ///< Its takes and characters are not used.
    std::filesystem::path projectFile;
    const Format* format = nullptr; ///< Where --format names one.
    int threads = 0;
    bool quiet = false;
    Diagnostics diagnostics;

    /// Starts from a saved project's active take, active character and settings.
    void adoptProject(std::string_view file);
    /// The source as the one take and any target as the one character, with their maps read.
    Project project();
    /// Every file that the job reads.
    std::vector<std::filesystem::path> inputs() const;
    /// Throws Error, before any long work, unless `output` is empty, or writable and none of inputs().
    void checkOutput(const std::filesystem::path& output) const;
};

/// A command's `run`: does `work` on the job's threads, and prints its diagnostics however it ends.
std::function<Exit()> runner(std::shared_ptr<Job> job, std::function<Exit()> work);

Setter setAsset(AssetRef& into);
Option outputOption(std::string valueName, std::string help, std::filesystem::path& into,
                    Option::Use use = Option::Use::Required);

// The groups that commands share.
OptionGroup sourceOptions(Job& job);
OptionGroup targetOptions(Job& job);
OptionGroup retargetOptions(Job& job);
OptionGroup editOptions(Job& job);
OptionGroup exportOptions(Job& job);
OptionGroup generalOptions(Job& job);

} // namespace understudy::cli
