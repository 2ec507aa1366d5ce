#include "core/live/vmc_stream.h"

#include <utility>

namespace understudy {

void VmcStream::take(std::string_view datagram, double arrival) {
    const VmcPacket packet = reader_.read(datagram);
    tally_.damaged += packet.damaged ? 1 : 0;
    const std::size_t hash = std::hash<std::string_view>()(datagram);
    if (isStale(packet, hash)) {
        ++tally_.stale;
        return;
    }
    lastHash_ = hash;
    if (arrived_.bones.meets(packet.pose.sent) || (arrived_.root && packet.pose.root))
        flush();
    if (packet.seconds) {
        clockRuns_ = packet.seconds != clock_;
        clockTicked_ |= clockRuns_;
        clock_ = packet.seconds;
    }
    if (!packet.pose.empty())
        takePose(packet.pose, arrival);
    takeExpressions(packet);
    if (isWhole())
        flush();
}

/// A clock that goes back further than a pause is that of a sender that has started again. Two frames of a performer
/// who is still may be the same bytes, unless they have the time of a clock that runs.
bool VmcStream::isStale(const VmcPacket& packet, std::size_t hash) const {
    if (packet.seconds && clock_ && *packet.seconds < *clock_)
        return *clock_ - *packet.seconds < longestStreamPause;
    return hash == lastHash_ && (packet.seconds ? clockRuns_ : !packet.pose.empty() && waiting() && !frame_.afterPause);
}

void VmcStream::takePose(const VmcPose& pose, double arrival) {
    constexpr float leastChange = 0.01F; // Metres.
    if (arrival - arrival_ > longestStreamPause) {
        flush();
        frame_.afterPause = true;
        frame_.expressions.clear();
        boneExpected_ = {};
        rootExpected_ = 0;
    }
    arrival_ = arrival;
    VmcPose& held = frame_.pose;
    for (const Role role : allOf<Role>())
        if (role != Role::Hips && pose.sent.has(role) && held.sent.has(role) && !ofFormerSkeleton_.has(role) &&
            (pose.bones[role].translation - held.bones[role].translation).norm() > leastChange)
            ofFormerSkeleton_ = held.sent;
    for (const Role role : allOf<Role>())
        if (pose.sent.has(role)) {
            held.bones[role] = pose.bones[role];
            held.sent.set(role);
            arrived_.bones.set(role);
            ofFormerSkeleton_.set(role, false);
        }
    if (pose.root) {
        held.root = pose.root;
        arrived_.root = true;
    }
}

void VmcStream::takeExpressions(const VmcPacket& packet) {
    for (const auto& [name, value] : packet.expressions)
        setExpression(unapplied_, name, value);
    if (!packet.applies || unapplied_.empty())
        return;
    for (const auto& [name, value] : unapplied_)
        setExpression(frame_.expressions, name, value);
    listener_.expressions(std::exchange(unapplied_, {}));
}

bool VmcStream::isWhole() const {
    const auto isAwaited = [&](Role role) { return boneExpected_[role] > 0 && !arrived_.bones.has(role); };
    return !frame_.afterPause && (arrived_.root || rootExpected_ == 0) &&
           std::ranges::none_of(allOf<Role>(), isAwaited);
}

/// The sender's clock is free of the network's delays, but may stand still, be coarse, or count something else.
double VmcStream::secondsSinceLastFrame() {
    const double byArrival = arrival_ - std::exchange(lastFramesArrival_, arrival_);
    const std::optional<float> now = std::exchange(clockTicked_, false) ? clock_ : std::nullopt;
    const std::optional<float> before = std::exchange(lastFramesClock_, now);
    if (now && before && *now > *before && *now - *before <= longestStreamPause)
        return static_cast<double>(*now) - *before;
    return tally_.frames == 0 ? 0 : byArrival;
}

void VmcStream::flush() {
    if (!waiting())
        return;
    const auto aged = [](int frames, bool arrived) { return arrived ? framesExpected : std::max(frames - 1, 0); };
    rootExpected_ = aged(rootExpected_, arrived_.root);
    for (const Role role : allOf<Role>()) {
        boneExpected_[role] = aged(boneExpected_[role], arrived_.bones.has(role));
        if (boneExpected_[role] == 0 && ofFormerSkeleton_.has(role)) {
            frame_.pose.sent.set(role, false);
            frame_.pose.bones[role] = {};
        }
    }
    arrived_ = {};
    frame_.seconds += secondsSinceLastFrame();
    ++tally_.frames;
    listener_.frame(frame_);
    frame_.afterPause = false;
}

} // namespace understudy
