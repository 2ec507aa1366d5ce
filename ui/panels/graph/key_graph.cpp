#include "ui/panels/graph/key_graph.h"

#include "core/edit/joint_ik.h"

namespace understudy::ui {
namespace {

using edits::KeyChannel;
using edits::KeySide;
using edits::TrackKey;

constexpr int graphMergeKey = 0x67726170;

/// Centimetres to a metre, or degrees to a radian.
float plottedPerUnit(int channel) {
    return channel < static_cast<int>(KeyChannel::TurnX) ? 100 : degrees(1);
}

/// The layer's frames that pass in one of the timeline's, there. It is negative where a later edit reverses them.
double paceAt(const Keying& keying, double shownFrame) {
    const double pace = 2 * (keying.time.at(shownFrame + 0.25).frame - keying.time.at(shownFrame - 0.25).frame);
    return std::abs(pace) < 0.05 ? 1 : pace;
}

/// An empty one for each channel that the control has, in their order.
std::vector<CurvePlot::Curve> channelCurves(const Keying& keying) {
    std::vector<CurvePlot::Curve> curves{
        {KeyGraph::tr("Move X"), QColor(0xe0, 0x55, 0x55)}, {KeyGraph::tr("Move Y"), QColor(0x48, 0xa8, 0x55)},
        {KeyGraph::tr("Move Z"), QColor(0x4a, 0x88, 0xe8)}, {KeyGraph::tr("Turn X"), QColor(0xe0, 0x8a, 0x2e)},
        {KeyGraph::tr("Turn Y"), QColor(0x22, 0xb0, 0xa8)}, {KeyGraph::tr("Turn Z"), QColor(0xd0, 0x62, 0xb8)}};
    if (keying.control.reach && edits::limbEndingAt(keying.take->character, keying.control.joint))
        curves.push_back({KeyGraph::tr("Swivel"), QColor(0x9b, 0x8c, 0xff)});
    return curves;
}

std::vector<CurvePlot::Curve> keyedCurves(const Keying& keying, const edits::KeyTrack& track) {
    // A short clip is sampled between its frames too, so that its curves stay round when it is magnified.
    const int frames = keying.take->clip.frameCount();
    const int perFrame = std::clamp(4000 / frames, 1, 4);
    std::vector<CurvePlot::Curve> curves = channelCurves(keying);
    for (CurvePlot::Curve& curve : curves) {
        curve.framesPerValue = 1.0 / perFrame;
        curve.values.resize(std::size_t(frames - 1) * perFrame + 1);
    }
    for (std::size_t i = 0; i < curves.front().values.size(); ++i) {
        const Moment moment = keying.time.at(static_cast<double>(i) / perFrame);
        const edits::Correction value =
            moment.clip == Moment::ownClip ? track.at(moment.frame) : edits::Correction::Zero();
        for (int channel = 0; channel < std::ssize(curves); ++channel)
            curves[channel].values[i] = value[channel] * plottedPerUnit(channel);
    }
    return curves;
}

std::vector<KeyPlot::Key> plottedKeys(const Keying& keying, const edits::KeyTrack& track, int channels) {
    std::vector<KeyPlot::Key> keys;
    for (const TrackKey& key : track.keys()) {
        const std::optional<int> frame = keying.time.frameShowing(key.frame);
        if (!frame)
            continue;
        const double pace = paceAt(keying, *frame);
        for (int channel = 0; channel < channels; ++channel) {
            const auto handle = [&](KeySide side) {
                return QPointF(key.tangents[side].frames / pace,
                               key.tangents[side].offset[channel] * plottedPerUnit(channel));
            };
            keys.push_back({static_cast<int>(key.index),
                            channel,
                            QPointF(*frame, key.value[channel] * plottedPerUnit(channel)),
                            {handle(KeySide::In), handle(KeySide::Out)}});
        }
    }
    return keys;
}

std::set<std::size_t> chosenKeys(const KeyPlot& plot) {
    std::set<std::size_t> keys;
    for (const auto& [id, channel] : plot.chosen())
        keys.insert(id);
    return keys;
}

/// As much of a shift as takes none of the moved keys out of the clip, or onto or past a key that stays.
int allowedShift(const Keying& keying, const std::set<std::size_t>& moved, int shift) {
    const edits::KeyTrack track = keying.track();
    const std::span<const TrackKey> keys = track.keys();
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (!moved.contains(keys[i].index))
            continue;
        if (shift < 0 && (i == 0 || !moved.contains(keys[i - 1].index)))
            shift = std::max(shift, (i == 0 ? 0 : keys[i - 1].frame + 1) - keys[i].frame);
        else if (const bool last = i + 1 == keys.size(); shift > 0 && (last || !moved.contains(keys[i + 1].index)))
            shift = std::clamp((last ? keying.layerFrames() : keys[i + 1].frame) - 1 - keys[i].frame, 0, shift);
    }
    return shift;
}

} // namespace

KeyGraph::KeyGraph(Document& document, ViewState& view, KeyPlot& plot)
    : QObject(&plot), document_(document), view_(view), plot_(plot) {
    connect(&plot, &KeyPlot::dragBegan, this, [this] {
        document_.endMerge();
        dragged_ = shown_;
    });
    connect(&plot, &KeyPlot::dragEnded, this, [this] {
        dragged_.reset();
        document_.endMerge();
    });
    connect(&plot, &KeyPlot::keysDragged, this, &KeyGraph::dragKeys);
    connect(&plot, &KeyPlot::handleDragged, this, &KeyGraph::dragHandle);
    connect(&plot, &KeyPlot::keyWanted, this, &KeyGraph::addKeyAt);
    connect(&plot, &KeyPlot::deleteWanted, this, &KeyGraph::deleteKeys);
}

void KeyGraph::show(JointIndex joint) {
    const std::optional<Keying> before = std::exchange(shown_, keyingOf(document_, view_, joint, KeyUse::Graph));
    if (!before || !shown_ || before->entry != shown_->entry || before->control != shown_->control ||
        before->layer.keys.size() != shown_->layer.keys.size()) {
        plot_.choose({});
        dragged_.reset();
    }
    if (!shown_) {
        plot_.setKeys({}, false);
        return;
    }
    const edits::KeyTrack track = shown_->track();
    plot_.setCurves(keyedCurves(*shown_, track), {});
    plot_.setKeys(plottedKeys(*shown_, track, static_cast<int>(plot_.curves().size())), true);
}

void KeyGraph::change(const QString& label, const std::optional<Keying>& from,
                      const std::function<void(const Keying&, edits::Layer&)>& apply, int mergeKey) {
    if (!from)
        return;
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the change shows the keys again, replacing `from`
    const Keying keying = *from;
    document_.change(
        label, [&](Project& project) { keying.store(project, [&](edits::Layer& layer) { apply(keying, layer); }); },
        mergeKey);
}

void KeyGraph::addKeyAt(int frame) {
    change(tr("Add a key"), shown_, [&](const Keying& keying, edits::Layer& layer) { keying.addKeyAt(layer, frame); });
    if (shown_)
        Keying(*shown_).choose(view_);
}

void KeyGraph::deleteKeys() {
    const std::set<std::size_t> keys = chosenKeys(plot_);
    if (!keys.empty())
        change(tr("Delete keys"), shown_, [&](const Keying& /*keying*/, edits::Layer& layer) {
            for (auto key = keys.rbegin(); key != keys.rend(); ++key)
                layer.keys.erase(layer.keys.begin() + static_cast<std::ptrdiff_t>(*key));
        });
}

void KeyGraph::flattenHandles() {
    if (!plot_.chosen().empty())
        change(tr("Flatten handles"), shown_, [&](const Keying& /*keying*/, edits::Layer& layer) {
            for (const auto& [id, channel] : plot_.chosen())
                for (edits::KeyHandle* handle : {&layer.keys.at(id).in, &layer.keys.at(id).out}) {
                    edits::Correction offset = correctionOf(*handle);
                    offset[channel] = 0;
                    setCorrection(*handle, offset);
                    handle->frames = offset.isZero(0) ? 0 : handle->frames;
                }
        });
}

void KeyGraph::dragKeys(const KeyPlot::Key& held, int frames, double value) {
    const auto apply = [&](const Keying& keying, edits::Layer& layer) {
        const std::set<std::size_t> moved = chosenKeys(plot_);
        const int shift = allowedShift(keying, moved, qRound(frames * paceAt(keying, held.at.x())));
        for (const std::size_t key : moved)
            layer.keys.at(key).frame += shift;
        if (value == 0)
            return;
        for (const auto& [id, channel] : plot_.chosen()) {
            edits::Correction correction = correctionOf(layer.keys[id]);
            correction[channel] += static_cast<float>(value) / plottedPerUnit(channel);
            setCorrection(layer.keys[id], correction);
        }
    };
    change(tr("Move keys"), dragged_, apply, graphMergeKey);
}

void KeyGraph::dragHandle(const KeyPlot::Key& key, int side, QPointF by, bool aligned) {
    const auto apply = [&](const Keying& keying, edits::Layer& layer) {
        constexpr double shortest = 0.2; // Frames.
        const edits::KeyTrack track = keying.track();
        const auto found = std::ranges::find(track.nodes(), static_cast<std::size_t>(key.id), &TrackKey::index);
        const auto which = static_cast<KeySide>(side);
        const edits::Tangent was = found->tangents[which];
        const int sign = which == KeySide::In ? -1 : 1;
        const double room = std::abs(std::next(found, sign)->frame - found->frame);
        // The channels share the handle's length, and the others keep their slopes.
        edits::Tangent tangent{sign *
                               std::clamp(sign * (was.frames + by.x() * paceAt(keying, key.at.x())), shortest, room)};
        tangent.offset = was.offset * static_cast<float>(tangent.frames / was.frames);
        tangent.offset[key.curve] = was.offset[key.curve] + static_cast<float>(by.y()) / plottedPerUnit(key.curve);
        setTangent(layer, *found, which, tangent, aligned);
    };
    change(tr("Drag a key's handle"), dragged_, apply, graphMergeKey);
}

} // namespace understudy::ui
