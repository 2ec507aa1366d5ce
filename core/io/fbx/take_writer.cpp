#include "core/io/fbx/take_writer.h"

#include "core/anim/joint_scales.h"
#include "core/anim/morphs.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/fbx/curve.h"
#include "core/io/fbx/frame_rate.h"
#include "core/io/fbx/joint_keys.h"

#include <bit>
#include <fmt/format.h>
#include <set>

namespace understudy::fbx {
namespace {

/// Both handles of a key at a third of their spans, as KeyAttrDataFloat packs them.
constexpr std::uint32_t usualWeightBits = 3333U << 16U | 3333U;
/// Degrees, per cent or the file's unit. A curve that stays this near its first value is level but for rounding.
constexpr float levelReach = 2e-5F;

/// Makes the curves of one clip.
class CurveMaker {
public:
    CurveMaker(const KeySamples& samples, double ticksPerFrame) : samples_(samples) {
        for (const double frame : samples.times())
            ticks_.push_back(std::llround(frame * ticksPerFrame));
        allTicks_ = arrayValue(ticks_);
    }

    std::int64_t lastTick() const { return ticks_.back(); }

    /// Blender plays constant keys as lines, so a step also gets a key just before it.
    TrackKeys keysOf(const BlendError& error) const {
        TrackKeys keys = samples_.keysOf(error);
        if (!keys.stepped)
            return keys;
        std::vector<int> held;
        for (const int sample : keys.samples) {
            if (!held.empty() && held.back() < sample - 1)
                held.push_back(sample - 1);
            held.push_back(sample);
        }
        keys.samples = std::move(held);
        return keys;
    }

    /// `valueAt(sample)` is the curve's number.
    Record body(const TrackKeys& keys, const auto& valueAt) const {
        std::vector<float> values(keys.samples.size());
        std::ranges::transform(keys.samples, values.begin(), valueAt);
        const float first = values.front();
        const bool level = values.size() > 2 && std::ranges::all_of(values, [&](float value) {
                               return std::abs(value - first) <= levelReach;
                           });
        if (level)
            values.assign(2, first);
        const std::int32_t flags = keys.stepped && !level ? key::constant : key::linear | key::automatic;
        const std::vector<float> tangents{0, 0, std::bit_cast<float>(usualWeightBits), 0};
        return withChildren(
            {}, record("Default", double{first}), record("KeyVer", 4008),
            record("KeyTime", level ? ticksOf({0, keys.samples.back()}) : ticksOf(keys.samples)),
            record("KeyValueFloat", arrayValue(values)), record("KeyAttrFlags", arrayValue(std::vector{flags})),
            record("KeyAttrDataFloat", arrayValue(tangents)),
            record("KeyAttrRefCount", arrayValue(std::vector{static_cast<std::int32_t>(values.size())})));
    }

private:
    Value ticksOf(const std::vector<int>& samples) const {
        if (samples.size() == ticks_.size())
            return allTicks_;
        std::vector<std::int64_t> ticks(samples.size());
        std::ranges::transform(samples, ticks.begin(), [&](int sample) { return ticks_[sample]; });
        return arrayValue(ticks);
    }

    const KeySamples& samples_;
    std::vector<std::int64_t> ticks_;
    Value allTicks_; ///< Deflated once, as most curves have them all.
};

double ticksPerFrameOf(const Clip& clip, double ticksPerSecond) {
    const double ticksPerFrame = ticksPerSecond / standardRateOf(clip);
    if (!(ticksPerFrame * clip.frameCount() < 0x1p62))
        throw Error(fmt::format("clip {} lasts too long for an FBX file; export a part of it", excerpt(clip.name)));
    return ticksPerFrame;
}

/// The curve of one of a property's numbers.
struct ChannelCurve {
    std::string channel;
    Record body;
};

std::vector<ChannelCurve> curvesOfVectors(const CurveMaker& maker, const std::vector<Vec3>& track,
                                          const BlendError& error) {
    if (track.empty())
        return {};
    const TrackKeys keys = maker.keysOf(error);
    std::vector<ChannelCurve> curves;
    for (int axis = 0; axis < 3; ++axis)
        curves.push_back(
            {fmt::format("d|{}", "XYZ"[axis]), maker.body(keys, [&](int sample) { return track[sample][axis]; })});
    return curves;
}

BlendError errorOfCurve(const ScalarCurve& curve) {
    return errorOfNumbers(curve.values, 1, morphReachMetres);
}

class PerformanceWriter {
public:
    PerformanceWriter(Additions& additions, const ParsedFile& file, ObjectId layer, const Performance& performance)
        : additions_(additions), file_(file), layer_(layer), performance_(performance), samples_(performance.clip) {
        std::unordered_map<ObjectId, int> nodeOfId;
        for (const auto& [object, node] : file.tree.indexOf)
            nodeOfId[object->id] = node;
        for (const ObjectId id : performance.nodeOfJoint)
            nodes_.push_back(nodeOfId.at(id));
    }

    /// Returns the time of the last key.
    std::int64_t write(Diagnostics& diagnostics) {
        const double ticksPerFrame = ticksPerFrameOf(performance_.clip, file_.graph.ticksPerSecond());
        const std::vector<float> reach = samples_.reachOfJoints(performance_.skeleton, performance_.mesh);
        std::vector<JointKeys> keys;
        std::vector<BlendError> errors; // Three for each joint, and then one for each curve.
        do {
            keys = jointKeys(file_.tree, nodes_, performance_.skeleton, samples_.clip(), performance_.lengthRatio,
                             performance_.rootAxes);
            errors.clear();
            for (std::size_t j = 0; j < keys.size(); ++j)
                std::ranges::move(blendErrors(file_.tree, nodes_[j], keys[j], reach[j]), std::back_inserter(errors));
            for (const ScalarCurve& curve : samples_.clip().curves)
                if (!isScaleCurve(curve))
                    errors.push_back(errorOfCurve(curve));
        } while (samples_.refine(errors));
        const CurveMaker maker(samples_, ticksPerFrame);
        addJoints(maker, keys, errors);
        addScalarCurves(maker, diagnostics);
        return maker.lastTick();
    }

private:
    void addJoints(const CurveMaker& maker, std::vector<JointKeys>& keys, const std::vector<BlendError>& errors) {
        std::vector<std::array<std::vector<ChannelCurve>, 3>> curves(keys.size());
        parallelFor(keys.size(), 1, [&](std::size_t j, std::size_t /*end*/) {
            curves[j] = {curvesOfVectors(maker, keys[j].translations, errors[3 * j]),
                         curvesOfVectors(maker, keys[j].angles, errors[3 * j + 1]),
                         curvesOfVectors(maker, keys[j].scales, errors[3 * j + 2])};
            keys[j] = {};
        });
        for (std::size_t j = 0; j < curves.size(); ++j) {
            drive(performance_.nodeOfJoint[j], partNames[Part::Translation], "T", std::move(curves[j][0]));
            drive(performance_.nodeOfJoint[j], partNames[Part::Rotation], "R", std::move(curves[j][1]));
            if (!curves[j][2].empty())
                drive(performance_.nodeOfJoint[j], partNames[Part::Scaling], "S", std::move(curves[j][2]));
        }
    }

    void addScalarCurves(const CurveMaker& maker, Diagnostics& diagnostics) {
        std::set<const ScalarCurve*> used;
        for (const Object* channel : file_.graph.all("Deformer", "BlendShapeChannel")) {
            const ScalarCurve* curve =
                curveOfMorph(samples_.clip(), shapeName(*channel), meshOfShape(file_.tree, *channel));
            if (curve != nullptr) {
                driveNumber(maker, channel->id, "DeformPercent", *curve, 100);
                used.insert(curve);
            }
        }
        for (const ScalarCurve& curve : samples_.clip().curves)
            if (!used.contains(&curve) && !isScaleCurve(curve) && !addAsProperty(maker, curve))
                diagnostics.warn({}, fmt::format("the curve {} is left out of the FBX file: no blend shape has its "
                                                 "name, and no bone can take it as a property",
                                                 excerpt(curve.name)));
    }

    void drive(ObjectId target, std::string_view property, const std::string& name, std::vector<ChannelCurve> curves) {
        Record defaults = propertyList();
        for (const ChannelCurve& curve : curves)
            defaults.children.push_back(numberProperty(curve.channel, curve.body["Default"].value().real));
        const ObjectId driver = additions_.add({"AnimationCurveNode", "AnimCurveNode", ""}, name, std::move(defaults));
        additions_.connect(driver, layer_);
        additions_.connect(driver, target, property);
        for (ChannelCurve& curve : curves)
            additions_.connect(additions_.addRecord({"AnimationCurve", "AnimCurve", ""}, "", std::move(curve.body)),
                               driver, curve.channel);
    }

    void driveNumber(const CurveMaker& maker, ObjectId target, const std::string& property, const ScalarCurve& curve,
                     float factor) {
        const auto valueAt = [&](int sample) { return curve.values[sample] * factor; };
        drive(target, property, property, {{"d|" + property, maker.body(maker.keysOf(errorOfCurve(curve)), valueAt)}});
    }

    /// False when there is no bone, or the name is that of a property with a meaning of its own.
    bool addAsProperty(const CurveMaker& maker, const ScalarCurve& curve) {
        const auto bone =
            std::ranges::find(nodes_, imported::NodeKind::Bone, [&](int node) { return file_.tree.nodes[node].kind; });
        if (bone == nodes_.end())
            return false;
        const Object& holder = *file_.tree.objects[*bone];
        const std::string name = writableName(curve.name);
        const Record* known = holder.properties.find(name);
        if (known != nullptr ? !isCustomNumber(*known)
                             : name == "Visibility" || std::ranges::count(partNames, name) > 0)
            return false;
        if (known == nullptr)
            additions_.addProperty(holder.id, numberProperty(name, 0, "A+U"));
        driveNumber(maker, holder.id, name, curve, 1);
        return true;
    }

    Additions& additions_;
    const ParsedFile& file_;
    ObjectId layer_;
    const Performance& performance_;
    KeySamples samples_;
    std::vector<int> nodes_; ///< Each joint's, in the tree.
};

} // namespace

double standardRateOf(const Clip& clip) {
    return rateOfTimeMode(timeModeOf(1 / clip.frameTime())).value_or(1 / clip.frameTime());
}

std::int64_t addPerformance(Additions& additions, const ParsedFile& file, ObjectId layer,
                            const Performance& performance, Diagnostics& diagnostics) {
    return PerformanceWriter(additions, file, layer, performance).write(diagnostics);
}

AddedTake addTake(Additions& additions, const std::string& name, const Clip& clip,
                  const std::function<std::int64_t(ObjectId)>& perform) {
    const ObjectId layer = additions.add({"AnimationLayer", "AnimLayer", ""}, "BaseLayer");
    AddedTake take{name, perform(layer)};
    const ObjectId stack =
        additions.add({"AnimationStack", "AnimStack", ""}, name,
                      propertyList(timeProperty("LocalStart", 0), timeProperty("LocalStop", take.stopTicks),
                                   timeProperty("ReferenceStart", 0), timeProperty("ReferenceStop", take.stopTicks),
                                   numberProperty(takeRateProperty, standardRateOf(clip), "U")));
    additions.connect(layer, stack);
    return take;
}

void listTakes(Document& document, std::span<const AddedTake> takes) {
    if (takes.empty())
        return;
    constexpr std::int64_t start = 0;
    Record& list = document.root.findOrAdd("Takes");
    list.findOrAdd("Current").values = {takes.back().name};
    for (const AddedTake& take : takes)
        list.children.push_back(withChildren(record("Take", take.name), record("FileName", take.name + ".tak"),
                                             record("LocalTime", start, take.stopTicks),
                                             record("ReferenceTime", start, take.stopTicks)));
    Record& settings = document.root.findOrAdd("GlobalSettings");
    setProperty(settings, timeProperty("TimeSpanStart", start));
    setProperty(settings, timeProperty("TimeSpanStop", takes.back().stopTicks));
    if (Record* documents = document.root.find("Documents"))
        if (Record* scene = documents->find("Document"))
            setProperty(*scene, textProperty("ActiveAnimStackName", takes.back().name));
}

} // namespace understudy::fbx
