#pragma once

#include "core/live/vmc.h"

#include <functional>

namespace understudy {

/// Seconds with no frame, after which the next does not follow from the last.
inline constexpr double longestStreamPause = 0.5;

struct VmcFrame {
    VmcPose pose;            ///< Each bone as it was last sent.
    Expressions expressions; ///< Each as it was last applied.
    double seconds = 0;      ///< From the first frame, by the sender's clock where that runs. It never goes back.
    bool afterPause = true;
};

struct VmcTally {
    std::uint64_t frames = 0;
    std::uint64_t damaged = 0; ///< Packets, as are the next.
    std::uint64_t stale = 0;   ///< Late or repeated.
};

/// Makes frames of datagrams. The protocol has no end of a frame: some senders put their time first, some last, and
/// some have none. So a frame is whole once it has every bone that the last few had. Failing that, it ends when a bone
/// comes again, or when the sender falls silent.
class VmcStream {
public:
    struct Listener {
        std::function<void(const VmcFrame&)> frame;
        /// The values that were sent since the last call.
        std::function<void(const Expressions&)> expressions;
    };

    explicit VmcStream(Listener listener) : listener_(std::move(listener)) {}

    /// `arrival` is in seconds on a steady clock.
    void take(std::string_view datagram, double arrival);
    /// True while part of a frame waits for the rest.
    bool waiting() const { return !arrived_.empty(); }
    /// Ends that frame, if there is one.
    void flush();

    const VmcTally& tally() const { return tally_; }

private:
    /// The parts of a pose, without their values.
    struct Parts {
        BoneSet bones;
        bool root = false;

        bool empty() const { return !root && bones.size() == 0; }
    };

    bool isStale(const VmcPacket& packet, std::size_t hash) const;
    void takePose(const VmcPose& pose, double arrival);
    void takeExpressions(const VmcPacket& packet);
    bool isWhole() const;
    double secondsSinceLastFrame();

    static constexpr int framesExpected = 8; ///< A bone is waited for until it has been missing from so many.

    Listener listener_;
    VmcReader reader_;
    VmcFrame frame_;
    Expressions unapplied_;
    VmcTally tally_;

    Parts arrived_;                     ///< Since the last frame.
    EnumArray<Role, int> boneExpected_; ///< For how many more frames.
    int rootExpected_ = 0;
    BoneSet ofFormerSkeleton_; ///< Not sent since another bone changed its length.

    std::size_t lastHash_ = 0;
    double arrival_ = -std::numeric_limits<double>::infinity(); ///< Of the latest bone or root.
    double lastFramesArrival_ = 0;
    std::optional<float> clock_;           ///< The sender's.
    bool clockRuns_ = false;               ///< Its last two times differ.
    bool clockTicked_ = false;             ///< Since the last frame.
    std::optional<float> lastFramesClock_; ///< Empty unless that frame had a time of its own.
};

} // namespace understudy
