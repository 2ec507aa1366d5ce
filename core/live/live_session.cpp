#include "core/live/live_session.h"

#include <fmt/format.h>

namespace understudy {
namespace {

/// Longer than the gaps between the datagrams of one frame, and shorter than those between frames.
constexpr std::chrono::milliseconds endOfFrameSilence(6);
constexpr std::chrono::milliseconds idlePatience(50);
constexpr std::size_t mostWarnings = 100;

double steadySeconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::unique_ptr<VmcSender> senderOf(const LiveCast& cast, const std::optional<Endpoint>& destination) {
    return destination ? std::make_unique<VmcSender>(cast.character->take->character, *destination) : nullptr;
}

std::string descriptionOf(const StreamSkeleton& skeleton, const VmcPose& pose, const Character& performer) {
    return skeleton.measured
               ? fmt::format("receiving {} bones, of a performer whose hips are {:.2f} m high", pose.sent.size(),
                             performer.referencePosition(Role::Hips).y())
               : fmt::format("receiving {} bones, which do not give a whole body's lengths, so the performer is taken "
                             "for an average adult",
                             pose.sent.size());
}

} // namespace

LiveSession::Casting::Casting(LiveCast wanted, Diagnostics& diagnostics) : cast(std::move(wanted)) {
    if (!cast.performerSurface.performer.empty())
        performer = loadPerformer(cast.performerSurface.performer, diagnostics);
}

LiveRetargeter LiveSession::Casting::retargeterFor(const StreamBody& body, Diagnostics& diagnostics) const {
    const std::optional<BodySurface> surface =
        loadSurface({body.character()}, cast.performerSurface, diagnostics, performer ? &*performer : nullptr);
    return {{body.character(), surface ? &*surface : nullptr},
            {cast.character->take->character, cast.character->wholeSurface.get()},
            cast.settings,
            diagnostics};
}

LiveSession::LiveSession(const Endpoint& local, LiveCast cast, Listener listener)
    : listener_(std::move(listener)), socket_(local), stream_({[this](const VmcFrame& frame) { perform(frame); },
                                                               [this](const Expressions& values) {
                                                                   if (sender_)
                                                                       attempt([&] { sender_->send(values); });
                                                               }}) {
    recast(std::move(cast));
}

void LiveSession::recast(LiveCast cast) {
    Diagnostics diagnostics;
    auto casting = std::make_unique<Casting>(std::move(cast), diagnostics);
    // Before there is a performer, an average one shows whether the character can follow a person at all.
    Diagnostics aboutNobody;
    LiveRetargeter retargeter = body_ ? casting->retargeterFor(*body_, diagnostics)
                                      : casting->retargeterFor(StreamBody(skeletonOf({}), {}), aboutNobody);
    sender_ = senderOf(casting->cast, destination_);
    retargeter_ = std::move(retargeter);
    casting_ = std::move(casting);
    tell(diagnostics);
}

void LiveSession::sendTo(const std::optional<Endpoint>& destination) {
    if (destination && socket_.hears(*destination))
        throw UsageError(fmt::format("what is sent to {} would come straight back, as that is where it listens; choose "
                                     "another port for one of them",
                                     destination->text()));
    sender_ = senderOf(casting_->cast, destination);
    destination_ = destination;
}

void LiveSession::startRecording(const std::filesystem::path& file) {
    recorder_ = std::make_unique<TakeRecorder>(file);
    recordingFailed_ = false;
}

std::vector<std::filesystem::path> LiveSession::stopRecording() {
    if (!recorder_)
        return {};
    Diagnostics diagnostics;
    std::vector<std::filesystem::path> takes = std::exchange(recorder_, nullptr)->finish(diagnostics);
    tell(diagnostics);
    return takes;
}

void LiveSession::serve() {
    const std::optional<std::string_view> datagram =
        socket_.receive(stream_.waiting() ? endOfFrameSilence : idlePatience);
    now_ = steadySeconds();
    if (datagram)
        stream_.take(*datagram, now_);
    else
        stream_.flush();
    record([&](TakeRecorder& recorder) { recorder.keepUp(now_); });
}

void LiveSession::perform(const VmcFrame& frame) {
    if (const StreamSkeleton skeleton = skeletonOf(frame.pose); isNewPerformer(skeleton, frame.afterPause))
        adopt(skeleton, frame.pose);
    if (!body_ || !retargeter_)
        return;
    const LocalPoseView result = retargeter_->step(body_->localPose(frame.pose), frame.seconds);
    if (sender_)
        attempt([&] { sender_->send(result, frame.seconds); });
    if (listener_.posed)
        listener_.posed(casting_->cast.character, result, frame.expressions);
    record([&](TakeRecorder& recorder) { recorder.add(frame, body_, now_); });
}

/// A skeleton that changes in the middle of a stream must first hold still, as some senders stretch their bones.
bool LiveSession::isNewPerformer(const StreamSkeleton& skeleton, bool afterPause) {
    if (skeleton_ && isSameSkeleton(*skeleton_, skeleton)) {
        candidate_.reset();
        return false;
    }
    if (!skeleton_ || afterPause || !skeleton_->bones.includes(skeleton.bones) ||
        (skeleton.measured && !skeleton_->measured))
        return true;
    if (!candidate_ || !isSameSkeleton(*candidate_, skeleton)) {
        candidate_ = skeleton;
        candidateSince_ = now_;
    }
    return now_ - candidateSince_ > longestStreamPause;
}

void LiveSession::adopt(const StreamSkeleton& skeleton, const VmcPose& pose) {
    skeleton_ = skeleton;
    candidate_.reset();
    body_ = nullptr;
    attempt([&] {
        auto body = std::make_shared<const StreamBody>(skeleton, pose);
        Diagnostics diagnostics;
        retargeter_ = casting_->retargeterFor(*body, diagnostics);
        body_ = std::move(body);
        listener_.told({Severity::Note, {}, descriptionOf(skeleton, pose, body_->character())});
        tell(diagnostics);
    });
}

void LiveSession::record(const std::function<void(TakeRecorder&)>& step) {
    if (recorder_ && !recordingFailed_)
        recordingFailed_ = !attempt([&] { step(*recorder_); });
}

bool LiveSession::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const Error& error) {
        Diagnostics diagnostics;
        diagnostics.warn(error.where(), error.cause(), error.cures());
        tell(diagnostics);
        return false;
    }
}

void LiveSession::tell(const Diagnostics& diagnostics) {
    for (const Diagnostic& entry : diagnostics.all()) {
        if (told_.has(entry.where, entry.message))
            continue;
        if (told_.all().size() == mostWarnings)
            told_ = {};
        told_.add(entry);
        listener_.told(entry);
    }
}

} // namespace understudy
