#include "ui/document/view_state.h"

#include "core/project/crowd.h"
#include "ui/document/document.h"

#include <QElapsedTimer>
#include <QTimer>

namespace understudy::ui {
namespace {

constexpr double usualFalloffSeconds = 0.4; // A correction that comes in faster is seen as a jerk.

std::optional<Role> roleOfJoint(const Document& document, JointRef ref) {
    const auto take = document.shown(ref.item);
    if (take && ref.joint != noJoint)
        for (const Role role : allOf<Role>())
            if (take->character.roles[role] == ref.joint)
                return role;
    return {};
}

bool jointExists(const Document& document, JointRef ref) {
    const auto take = document.shown(ref.item);
    return take && ref.joint < take->character.skeleton.size();
}

/// The output's clip, or the source's while the output has none yet, or any other that moves.
std::shared_ptr<const Take> leadingTake(const Document& document) {
    if (const auto result = document.result(document.output()); result && result->take)
        return result->take;
    if (auto take = document.shown(document.source()); take && !take->clip.empty())
        return take;
    for (const ItemId id : document.items())
        if (auto take = document.shown(id); take && !take->clip.empty())
            return take;
    return nullptr;
}

} // namespace

struct ViewState::State {
    explicit State(Document& followed) : document(followed) {}

    Document& document;
    int frameCount = 0;
    double frameTime = 1.0 / 30;
    double seconds = 0;
    int frame = 0;
    QTimer ticker;
    QElapsedTimer clock;
    double speed = 1;
    bool looping = true;
    FrameRange loopRange; ///< Empty for the whole timeline.
    bool inPlace = false;
    JointRef selection;
    std::optional<Role> role;
    std::vector<JointRef> highlighted;
    MapPart hovered;
    std::vector<ProblemMark> problemMarks;

    QTimer testTicker;
    QElapsedTimer testClock;

    Tool tool = Tool::Select;
    ToolOptions toolOptions;
    DisplayOptions display;
    std::shared_ptr<const Crowd> crowd;
    bool crowdSkinned = false;
    std::shared_ptr<const Take> live;
};

ViewState::ViewState(Document& document, QObject* parent) : QObject(parent), state_(std::make_unique<State>(document)) {
    state_->ticker.setTimerType(Qt::PreciseTimer);
    state_->ticker.setInterval(16);
    connect(&state_->ticker, &QTimer::timeout, this, &ViewState::advance);
    state_->testTicker.setInterval(16);
    connect(&state_->testTicker, &QTimer::timeout, this, &ViewState::testPoseChanged);
    connect(&document, &Document::projectChanged, this, &ViewState::followDocument);
    connect(&document, &Document::derivedChanged, this, &ViewState::followDocument);
    connect(&document, &Document::wasReset, this, [this] {
        setLoopRange({});
        setSeconds(0);
        select({});
        setHighlighted({});
        setTool(Tool::Select);
        setToolOptions({});
    });
    followDocument();
}

ViewState::~ViewState() = default;

void ViewState::followDocument() {
    State& state = *state_;
    if (state.selection.item.valid() && !jointExists(state.document, state.selection))
        select({state.document.contains(state.selection.item) ? state.selection.item : ItemId{}});
    std::vector<JointRef> highlighted = state.highlighted;
    std::erase_if(highlighted, [&](JointRef ref) { return !jointExists(state.document, ref); });
    setHighlighted(std::move(highlighted));

    const auto take = state.crowd ? std::shared_ptr<const Take>(state.crowd, &state.crowd->members.front())
                                  : leadingTake(state.document);
    const int frames = take ? take->clip.frameCount() : 0;
    const double seconds = take ? take->clip.frameTime() : state.frameTime;
    if (frames == state.frameCount && seconds == state.frameTime)
        return;
    const double playhead = state.seconds;
    const bool hadFrames = state.frameCount > 0;
    if (!hadFrames || seconds != state.frameTime) {
        ToolOptions options = toolOptions();
        options.ease = static_cast<int>(std::clamp(std::round(usualFalloffSeconds / seconds), 1.0, 999.0));
        setToolOptions(options);
    }
    state.frameCount = frames;
    state.frameTime = seconds;
    setFrame(static_cast<int>(std::min<double>(std::round(playhead / seconds), frames)));
    if (hadFrames) // The same numbers now mean other frames.
        setLoopRange({});
    emit timelineChanged();
    emit playbackChanged();
}

void ViewState::showCrowd(std::shared_ptr<const Crowd> crowd, bool skinned) {
    // The floor stays still while marks are placed on it.
    const bool other = crowd != state_->crowd && !(crowd && state_->crowd && tool() == Tool::Crowd);
    state_->crowd = std::move(crowd);
    state_->crowdSkinned = skinned;
    followDocument();
    emit displayChanged();
    if (other)
        requestFraming(false);
}

const std::shared_ptr<const Crowd>& ViewState::crowd() const {
    return state_->crowd;
}

bool ViewState::crowdSkinned() const {
    return state_->crowdSkinned;
}

void ViewState::showLive(std::shared_ptr<const Take> frame) {
    if (frame == state_->live)
        return;
    const bool switches = !frame || !state_->live;
    state_->live = std::move(frame);
    emit liveChanged();
    if (switches)
        requestFraming(false);
}

std::shared_ptr<const Take> ViewState::live() const {
    return tool() == Tool::Select ? state_->live : nullptr;
}

int ViewState::frameCount() const {
    return state_->frameCount;
}

double ViewState::frameTime() const {
    return state_->frameTime;
}

int ViewState::frame() const {
    return state_->frame;
}

double ViewState::seconds() const {
    return state_->seconds;
}

void ViewState::setSeconds(double seconds) {
    const int last = std::max(frameCount() - 1, 0);
    const int frame = static_cast<int>(std::clamp<double>(std::floor(seconds / frameTime() + 1e-6), 0, last));
    const bool otherFrame = std::exchange(state_->frame, frame) != frame;
    if (std::exchange(state_->seconds, seconds) != seconds)
        emit timeChanged();
    if (otherFrame)
        emit frameChanged(frame);
}

void ViewState::setFrame(int frame) {
    setSeconds(std::clamp(frame, 0, std::max(frameCount() - 1, 0)) * frameTime());
}

void ViewState::step(int frames) {
    setPlaying(false);
    if (const int count = frameCount(); count > 0)
        setFrame(((frame() + frames) % count + count) % count);
}

void ViewState::advance() {
    const double passed = static_cast<double>(state_->clock.nsecsElapsed()) * 1e-9;
    state_->clock.start();
    if (frameCount() == 0)
        return;
    const FrameRange range = looping() ? loopRange() : FrameRange{0, frameCount()};
    const double begin = range.begin * frameTime();
    const double length = range.size() * frameTime();
    const double into = std::max(seconds() + passed * speed() - begin, 0.0);
    if (looping() || into < length) {
        setSeconds(begin + std::fmod(into, length));
        return;
    }
    setFrame(range.end - 1);
    setPlaying(false);
}

bool ViewState::playing() const {
    return state_->ticker.isActive();
}

void ViewState::setPlaying(bool playing) {
    if (playing == this->playing())
        return;
    if (playing) {
        if (tool() == Tool::PickJoint)
            setTool(Tool::Select);
        state_->clock.start();
        state_->ticker.start();
    } else {
        state_->ticker.stop();
    }
    const bool replay = playing && !looping() && frame() == frameCount() - 1;
    setFrame(replay ? 0 : frame());
    emit playbackChanged();
}

double ViewState::speed() const {
    return state_->speed;
}

void ViewState::setSpeed(double speed) {
    if (speed > 0 && std::exchange(state_->speed, speed) != speed)
        emit playbackChanged();
}

bool ViewState::looping() const {
    return state_->looping;
}

void ViewState::setLooping(bool looping) {
    if (std::exchange(state_->looping, looping) != looping)
        emit playbackChanged();
}

FrameRange ViewState::loopRange() const {
    const FrameRange within{std::max(state_->loopRange.begin, 0), std::min(state_->loopRange.end, frameCount())};
    return within.size() > 0 ? within : FrameRange{0, frameCount()};
}

void ViewState::setLoopRange(FrameRange range) {
    if (range == FrameRange{0, frameCount()})
        range = {};
    if (std::exchange(state_->loopRange, range) == range)
        return;
    emit playbackChanged();
    ToolOptions options = toolOptions();
    options.frames = range.size() > 0 ? FrameRange{range.begin, range.end >= frameCount() ? edits::clipEnd : range.end}
                                      : edits::wholeClip;
    options.overRange = range.size() > 0;
    setToolOptions(options);
}

bool ViewState::inPlace() const {
    return state_->inPlace;
}

void ViewState::setInPlace(bool inPlace) {
    if (std::exchange(state_->inPlace, inPlace) != inPlace)
        emit playbackChanged();
}

JointRef ViewState::selection() const {
    return state_->selection;
}

std::optional<Role> ViewState::selectedRole() const {
    return state_->role;
}

void ViewState::select(JointRef joint) {
    const std::optional<Role> role = roleOfJoint(state_->document, joint);
    if (joint == state_->selection && role == state_->role)
        return;
    state_->selection = joint;
    state_->role = role;
    emit selectionChanged();
}

void ViewState::selectRole(ItemId item, Role role) {
    const auto take = state_->document.shown(item);
    const JointRef joint{item, take ? take->character.roles[role] : noJoint};
    if (joint == state_->selection && role == state_->role)
        return;
    state_->selection = joint;
    state_->role = role;
    emit selectionChanged();
}

const std::vector<JointRef>& ViewState::highlighted() const {
    return state_->highlighted;
}

void ViewState::setHighlighted(std::vector<JointRef> joints) {
    if (joints == state_->highlighted)
        return;
    state_->highlighted = std::move(joints);
    emit highlightChanged();
}

const MapPart& ViewState::hovered() const {
    return state_->hovered;
}

void ViewState::setHovered(const MapPart& part) {
    if (std::exchange(state_->hovered, part) != part)
        emit hoverChanged();
}

const std::vector<ProblemMark>& ViewState::problemMarks() const {
    return state_->problemMarks;
}

void ViewState::setProblemMarks(std::vector<ProblemMark> marks) {
    if (marks == state_->problemMarks)
        return;
    state_->problemMarks = std::move(marks);
    emit problemMarksChanged();
}

std::optional<double> ViewState::testPose() const {
    if (!state_->testTicker.isActive())
        return {};
    return static_cast<double>(state_->testClock.elapsed()) / 1000;
}

void ViewState::setTestPose(bool running) {
    if (running == state_->testTicker.isActive())
        return;
    if (running) {
        setTool(Tool::PickJoint);
        state_->testClock.start();
        state_->testTicker.start();
    } else {
        state_->testTicker.stop();
    }
    emit testPoseChanged();
}

Tool ViewState::tool() const {
    return state_->tool;
}

void ViewState::setTool(Tool tool) {
    if (std::exchange(state_->tool, tool) == tool)
        return;
    if (tool == Tool::PickJoint)
        setPlaying(false);
    setTestPose(false);
    setHovered({});
    emit toolChanged();
}

const ToolOptions& ViewState::toolOptions() const {
    return state_->toolOptions;
}

void ViewState::setToolOptions(const ToolOptions& options) {
    if (std::exchange(state_->toolOptions, options) != options)
        emit toolChanged();
}

const DisplayOptions& ViewState::display() const {
    return state_->display;
}

void ViewState::setDisplay(const DisplayOptions& display) {
    if (std::exchange(state_->display, display) != display)
        emit displayChanged();
}

} // namespace understudy::ui
