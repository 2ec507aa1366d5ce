#pragma once

#include "core/live/take_recorder.h"
#include "core/live/vmc_sender.h"
#include "core/project/load.h"
#include "core/project/results.h"
#include "core/retarget/live.h"

namespace understudy {

/// Who shows a stream, and how.
struct LiveCast {
    LoadedPtr character; ///< It has a take.
    RetargetSettings settings;
    SurfaceRecipe performerSurface; ///< With none, it is guessed from the sender's proportions.
};

/// Receives VMC, has a character perform it, and can send the result on and record the performer. Nothing that arrives
/// makes it throw, or makes its memory grow. One thread at a time may use it.
class LiveSession {
public:
    struct Listener {
        /// A warning comes once, however often its cause does.
        std::function<void(const Diagnostic&)> told;
        /// The character's pose, after it has been sent on. May be empty.
        std::function<void(const LoadedPtr& character, LocalPoseView, const Expressions&)> posed;
    };

    /// These four throw Error, and then change nothing.
    LiveSession(const Endpoint& local, LiveCast cast, Listener listener);
    void recast(LiveCast cast);
    void sendTo(const std::optional<Endpoint>& destination);
    void startRecording(const std::filesystem::path& file);
    /// Returns the takes that were written.
    std::vector<std::filesystem::path> stopRecording();

    /// Deals with one datagram, or returns after 50 ms without any.
    void serve();

    Endpoint endpoint() const { return socket_.endpoint(); }
    const VmcTally& tally() const { return stream_.tally(); }
    /// True once the latest recording has ended early, as on a full disk.
    bool recordingFailed() const { return recordingFailed_; }

private:
    /// A cast with its files read.
    struct Casting {
        LiveCast cast;
        std::optional<Performer> performer;

        Casting(LiveCast wanted, Diagnostics& diagnostics);
        LiveRetargeter retargeterFor(const StreamBody& body, Diagnostics& diagnostics) const;
    };

    void perform(const VmcFrame& frame);
    bool isNewPerformer(const StreamSkeleton& skeleton, bool afterPause);
    void adopt(const StreamSkeleton& skeleton, const VmcPose& pose);
    void record(const std::function<void(TakeRecorder&)>& step);
    /// Returns false after an Error, which it tells as a warning.
    bool attempt(const std::function<void()>& work);
    void tell(const Diagnostics& diagnostics);

    Listener listener_;
    Diagnostics told_;
    std::unique_ptr<const Casting> casting_;
    UdpListener socket_;
    VmcStream stream_;
    double now_ = 0; ///< Seconds on a steady clock, when the latest datagram came.

    std::optional<StreamSkeleton> skeleton_;
    std::optional<StreamSkeleton> candidate_; ///< Another, which the latest frames have had.
    double candidateSince_ = 0;
    std::shared_ptr<const StreamBody> body_; ///< Null when that skeleton cannot perform.
    std::optional<LiveRetargeter> retargeter_;

    std::optional<Endpoint> destination_;
    std::unique_ptr<VmcSender> sender_;
    std::unique_ptr<TakeRecorder> recorder_;
    bool recordingFailed_ = false;
};

} // namespace understudy
