#include "ui/document/keying.h"
#include "ui/viewport/draw_figure.h"
#include "ui/viewport/tools/tool.h"
#include "ui/widgets/text.h"

namespace understudy::ui {
namespace {

using edits::KeySide;
using edits::TrackKey;
using KeyingPtr = std::shared_ptr<const Keying>;

/// Of the frames whose points are about as near to the pixel, the one nearest in time: a trail may cross itself.
int frameNearest(const Figure& figure, const Camera& camera, const Vec2& pixel, int from) {
    constexpr float pixelsPerSecond = 6;
    const FrameRange frames = trailFrames(figure);
    int best = from;
    double least = std::numeric_limits<double>::max();
    for (int frame = frames.begin; frame < frames.end; ++frame) {
        const std::optional<Vec2> seen = camera.project(trailPoint(figure, frame));
        if (!seen)
            continue;
        const double cost =
            (*seen - pixel).norm() + pixelsPerSecond * std::abs(frame - from) * figure.take->clip.frameTime();
        if (cost < least) {
            least = cost;
            best = frame;
        }
    }
    return best;
}

Drag layerDrag(const QString& label, const KeyingPtr& keying,
               const std::function<void(edits::Layer&, const Vec2& pixel)>& change) {
    return {
        .label = label,
        .apply = [=](Project& project,
                     const Vec2& pixel) { keying->store(project, [&](edits::Layer& layer) { change(layer, pixel); }); },
        .finish = [keying](ViewState& view) { keying->choose(view); }};
}

Grip pointGrip(const ToolContext& context, const Figure& figure, const KeyingPtr& keying, int frame, bool keyed) {
    const Colour plain = frame < figure.frame() ? context.theme.past : context.theme.future;
    const bool now = frame == figure.frame();
    const Colour special = keyed ? context.theme.highlighted : context.theme.selected;
    const Vec3 point = trailPoint(figure, frame);
    const auto start = [=, &figure](const Vec2& press) {
        return layerDrag(QObject::tr("Drag the trail of %1").arg(toQt(figure.skeleton()[figure.selected].name)), keying,
                         [=, camera = context.camera](edits::Layer& layer, const Vec2& pixel) {
                             keyChange(layer, *keying->take, keying->control, {{frame, frame + 1}, keying->range.ease},
                                       {frame, camera.moveFor(point, pixel - press)});
                         });
    };
    return {.handle = {Handle::Kind::TrailPoint, frame},
            .points = {point},
            .colour = keyed || now ? special : plain,
            .width = keyed || now ? 10.0F : 4.0F,
            .tip = QObject::tr("Frame %1").arg(frame),
            .start = start};
}

/// A tab above the key's point, which slides it in time.
Grip tabGrip(const ToolContext& context, const Figure& figure, const KeyingPtr& keying, const TrackKey& key) {
    constexpr float tabPixels = 28;
    const Vec3 point = trailPoint(figure, key.frame);
    const auto start = [=, &figure](const Vec2& press) {
        const Vec2 slip = context.camera.project(point).value_or(press) - press;
        return layerDrag(
            QObject::tr("Slide a key"), keying,
            [keying, key, slip, shown = figure, camera = context.camera](edits::Layer& layer, const Vec2& pixel) {
                slideKey(layer, key.index, frameNearest(shown, camera, pixel + slip, key.frame));
            });
    };
    return {.handle = {Handle::Kind::TrailKey, key.frame},
            .points = {point + context.camera.moveFor(point, {0, -tabPixels})},
            .colour = context.theme.highlighted,
            .width = 8,
            .stem = point,
            .tip = QObject::tr("Slide the key at frame %1").arg(key.frame),
            .start = start};
}

/// A handle lies along the trail's tangent: the motion under the layer goes straight on, and the key's handle is added.
Vec3 handlePoint(const Figure& figure, const Keying& keying, const edits::KeyTrack& track, const TrackKey& key,
                 KeySide side) {
    const auto weight = static_cast<float>(keying.layer.weight);
    const auto under = [&](int frame) -> Vec3 {
        return trailPoint(figure, frame) - edits::moveOf(track.at(frame)) * weight;
    };
    const int before = std::max(key.frame - 1, 0);
    const int after = std::min(key.frame + 1, figure.take->clip.frameCount() - 1);
    const Vec3 velocity = (under(after) - under(before)) / static_cast<float>(std::max(after - before, 1));
    const edits::Tangent& tangent = key.tangents[side];
    return trailPoint(figure, key.frame) + velocity * static_cast<float>(tangent.frames) +
           edits::moveOf(tangent.offset) * weight;
}

Grip handleGrip(const ToolContext& context, const Figure& figure, const KeyingPtr& keying, const TrackKey& key,
                KeySide side, Vec3 point) {
    // Where a joint hardly moves, its handles would lie under their key, so they are drawn a little way out.
    constexpr float leastPixels = 18;
    const Camera& camera = context.camera;
    const Vec3 onTrail = trailPoint(figure, key.frame);
    const Vec2 seen = camera.project(point).value_or(Vec2::Zero()) - camera.project(onTrail).value_or(Vec2::Zero());
    if (seen.norm() < leastPixels) {
        const Vec2 outward = seen.norm() > 1 ? Vec2(seen.normalized()) : Vec2(side == KeySide::In ? -1 : 1, 0);
        point += camera.moveFor(point, outward * leastPixels - seen);
    }
    const auto start = [=, &camera](const Vec2& press) {
        return layerDrag(QObject::tr("Drag a key's handle"), keying,
                         [keying, key, side, point, press, from = camera](edits::Layer& layer, const Vec2& pixel) {
                             edits::Tangent tangent = key.tangents[side];
                             tangent.offset.head<3>() += from.moveFor(point, pixel - press) / keyingWeight(layer);
                             setTangent(layer, key, side, tangent, true);
                         });
    };
    return {.handle = {side == KeySide::In ? Handle::Kind::HandleIn : Handle::Kind::HandleOut, key.frame},
            .points = {point},
            .colour = context.theme.ink,
            .width = 8,
            .stem = onTrail,
            .tip = QObject::tr("Handle of the key at frame %1").arg(key.frame),
            .start = start};
}

} // namespace

std::vector<Grip> trailGrips(const ToolContext& context) {
    constexpr double pointSeconds = 1.0 / 30;
    const Figure* figure = context.output();
    if (figure == nullptr)
        return {};
    const auto keyingFor = [&](KeyUse use) -> KeyingPtr {
        std::optional<Keying> keying = keyingOf(context.stage.document(), context.stage.view(), figure->selected, use);
        return keying ? std::make_shared<Keying>(std::move(*keying)) : nullptr;
    };
    const KeyingPtr shown = keyingFor(KeyUse::Show);
    if (!shown)
        return {};
    const KeyingPtr moving = keyingFor(KeyUse::Move);
    const edits::KeyTrack track = shown->track();
    const FrameRange frames = trailFrames(*figure);
    const int stride =
        static_cast<int>(std::clamp(std::round(pointSeconds / figure->take->clip.frameTime()), 1.0, 16.0));
    std::vector<Grip> grips;
    for (int frame = frames.begin; frame < frames.end; ++frame) {
        const TrackKey* key = track.keyAt(frame);
        if (key != nullptr || frame % stride == 0 || frame == figure->frame())
            grips.push_back(pointGrip(context, *figure, moving, frame, key != nullptr));
        if (key == nullptr)
            continue;
        grips.push_back(tabGrip(context, *figure, shown, *key));
        for (const KeySide side : allOf<KeySide>())
            if (shown->control.reach && key->tangents[side].frames != 0)
                grips.push_back(
                    handleGrip(context, *figure, shown, *key, side, handlePoint(*figure, *shown, track, *key, side)));
    }
    std::ranges::stable_sort(grips, {}, &Grip::width);
    return grips;
}

} // namespace understudy::ui
