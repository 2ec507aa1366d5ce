#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/help.h"
#include "app/cli/interrupt.h"
#include "app/cli/runner.h"
#include "core/live/live_session.h"
#include "core/project/run.h"
#include "lib/options/cures.h"
#include "lib/options/values.h"

namespace understudy::cli {
namespace {

struct StreamJob : Job {
    Endpoint local;
    std::optional<Endpoint> destination;
    std::filesystem::path savedTake;
    double seconds = std::numeric_limits<double>::infinity();
    bool endless = false;
};

/// Tells when the time is up, or Ctrl+C was pressed.
class Ending {
public:
    explicit Ending(double seconds) : seconds_(seconds) { catchInterrupt(); }

    bool reached() const {
        return interrupted() ||
               std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count() >= seconds_;
    }

private:
    double seconds_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// These commands run for long, so they do not keep what they have to say until the end.
void printSoFar(Job& job) {
    printDiagnostics(std::exchange(job.diagnostics, {}), job.quiet);
}

void noteTally(const VmcTally& tally, Diagnostics& diagnostics) {
    if (tally.frames == 0)
        diagnostics.warn({}, "no VMC motion arrived; check the address and the port that the sender has");
    else
        diagnostics.note({}, fmt::format("received {} frames", tally.frames));
    if (tally.damaged + tally.stale > 0)
        diagnostics.note({},
                         fmt::format("{} packets were damaged, and {} late or repeated", tally.damaged, tally.stale));
}

Exit runLive(StreamJob& job) {
    job.checkOutput(job.savedTake);
    const Project project = job.project();
    const LoadedPtr character =
        Pipeline().character(*project.character(), project.clip().retarget.method == Method::Contacts);
    character->report(job.diagnostics);
    const auto told = [&job](const Diagnostic& entry) {
        job.diagnostics.add(entry);
        printSoFar(job);
    };
    LiveSession session(job.local, {character, project.clip().retarget, job.source.item.surface}, {told});
    session.sendTo(job.destination);
    if (!job.savedTake.empty())
        session.startRecording(job.savedTake);
    const Ending ending(job.seconds);
    told({Severity::Note, {}, fmt::format("listening on {}", session.endpoint().text())});
    while (!ending.reached())
        session.serve();
    noteTally(session.tally(), job.diagnostics);
    const std::vector<std::filesystem::path> takes = session.stopRecording();
    for (const std::filesystem::path& take : takes)
        job.diagnostics.note({take}, "the take is saved");
    if (!job.savedTake.empty() && (takes.empty() || session.recordingFailed()))
        throw Error({job.savedTake}, takes.empty() ? "nothing was recorded" : "the recording ended early");
    return Exit::Success;
}

Exit runPlay(StreamJob& job) {
    const MadeClipPtr made = makeClip(Pipeline(), job.project(), job.diagnostics, statusProgress("", job.quiet));
    printSoFar(job);
    const Ending ending(job.seconds);
    playTake(*made->cast.front().take, job.destination.value_or(Endpoint()), job.endless, job.diagnostics,
             [&](float fraction) {
                 if (!job.quiet)
                     showStatus(fraction, "playing");
                 return !ending.reached();
             });
    return Exit::Success;
}

Option sendOption(StreamJob& job, std::string help, Option::Use use) {
    return {"send", "HOST:PORT", std::move(help),
            [&job](std::string_view text) { job.destination = parseEndpoint(text); }, use};
}

Option secondsOption(StreamJob& job) {
    return {"seconds", "S", "Stop after this long.",
            [&job](std::string_view text) { job.seconds = numberIn(text, 0, 1e9); }};
}

OptionGroup performerOptions(Job& job) {
    OptionGroup group = sourceOptions(job);
    std::erase_if(group.options, [](const Option& option) {
        return option.name != "source-character" && option.name != "source-surface";
    });
    return {"The performer's body", std::move(group.options)};
}

} // namespace

Command liveCommand() {
    const auto job = std::make_shared<StreamJob>();
    std::vector<Option> options{
        {"listen", "[HOST:]PORT",
         "Where the motion arrives; by custom on port 39539. With no host, only this computer can send to it; 0.0.0.0 "
         "lets any.",
         [job = job.get()](std::string_view text) { job->local = parseEndpoint(text); }, Option::Use::Required},
        sendOption(*job, "Send the character's motion, and the expressions, on to this address.",
                   Option::Use::Optional),
        {"save-take", "FILE", "Record the performer as a take, in the format of its ending. A BVH has no expressions.",
         setPath(job->savedTake)},
        secondsOption(*job),
        hideMeshOption(*job)};
    return {
        "live",
        "Have a character follow a performer as they move",
        "Receives motion by the VMC protocol, and retargets each frame as it comes, keeping touches and planted "
        "feet. It runs until Ctrl+C.",
        {"live avatar.vrm --listen 39539 --send 127.0.0.1:39540", "live heavy --listen 39539 --save-take take.vrma"},
        {{"CHARACTER", characterHelp(), setAsset(job->target.item.asset)}},
        {{"Options", std::move(options)},
         liveRetargetOptions(*job),
         performerOptions(*job),
         targetOptions(*job),
         generalOptions(*job)},
        runner(job, [job] { return runLive(*job); })};
}

Command playCommand() {
    const auto job = std::make_shared<StreamJob>();
    std::vector<Option> options{sendOption(*job, "The receiver; by custom on port 39539.", Option::Use::Required),
                                switchOption("endless", "Play it over and over, until Ctrl+C.", job->endless),
                                secondsOption(*job), hideMeshOption(*job)};
    return {"play",
            "Send a take to an engine or an avatar program",
            "Sends a take by the VMC protocol at its true speed, with its expressions. With a character, it sends the "
            "result of the retarget.",
            {"play take.bvh --send 127.0.0.1:39539", "play touches avatar.vrm --send 127.0.0.1:39539 --endless"},
            {{"TAKE", takeHelp(), setAsset(job->source.item.asset)},
             {"[CHARACTER]", characterHelp(), setAsset(job->target.item.asset)}},
            {{"Options", std::move(options)},
             retargetOptions(*job),
             sourceOptions(*job),
             targetOptions(*job),
             editOptions(*job),
             generalOptions(*job)},
            runner(job, [job] { return runPlay(*job); })};
}

} // namespace understudy::cli
