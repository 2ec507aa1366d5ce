#include "core/io/bvh/row_writer.h"

#include "core/base/big_buffer.h"
#include "core/base/pipeline.h"
#include "core/io/bvh/channel_names.h"
#include "core/math/euler.h"
#include "core/math/euler_lanes.h"

#include <algorithm>
#include <utility>

namespace understudy::bvh {
namespace {

/// The Euler angles of some joints, which lie in lanes, a group of them at a time.
class JointLanes {
public:
    /// Returns its lane.
    std::uint32_t add(const OutputJoint& joint) {
        const std::size_t lane = joints_.size();
        joints_.push_back({&joint, axesOf(joint.order)});
        orders_.resize(lane / eulerLanes + 1);
        tracks_.resize(orders_.size());
        orders_.back().handedness[lane % eulerLanes] = handedness(joint.order);
        orders_.back().mayFlip[lane % eulerLanes] = std::ranges::count_if(joint.channels, isRotation) == 3 ? 1 : 0;
        return lane;
    }

    std::size_t groups() const { return orders_.size(); }

    /// These two fill an entry for each group.
    [[gnu::flatten]] void convert(LocalPoseView pose, AngleLanes<float>* wrapped) const {
        for (std::size_t g = 0; g < groups(); ++g) {
            QuatLanes group{};
            for (std::size_t lane = 0; lane < std::min(eulerLanes, joints_.size() - g * eulerLanes); ++lane) {
                const auto& [joint, axes] = joints_[g * eulerLanes + lane];
                const Quat rotation = joint->rotation(pose[joint->source]);
                for (std::size_t part = 0; part < 3; ++part)
                    group[part][lane] = rotation.coeffs()[static_cast<int>(axes[part])];
                group[3][lane] = rotation.w();
            }
            lanesToEuler(group, orders_[g], wrapped[g]);
        }
    }

    /// For each frame in turn.
    void follow(const AngleLanes<float>* wrapped, AngleLanes<double>* continuous) {
        for (std::size_t g = 0; g < groups(); ++g) {
            followEuler(tracks_[g], wrapped[g], orders_[g]);
            continuous[g] = tracks_[g];
        }
    }

private:
    std::vector<std::pair<const OutputJoint*, std::array<Axis, 3>>> joints_;
    std::vector<EulerLaneOrders> orders_;
    std::vector<AngleLanes<double>> tracks_;
};

/// Degrees, in the joint's order.
std::array<double, 3> firstAngles(const OutputJoint& joint, LocalPoseView pose) {
    JointLanes alone;
    alone.add(joint);
    AngleLanes<float> wrapped;
    AngleLanes<double> angles;
    alone.convert(pose, &wrapped);
    alone.follow(&wrapped, &angles);
    return {angles[0][0], angles[1][0], angles[2][0]};
}

/// Runs of frames pass through four stages. Joints lie in lanes, so that even the stage that must go frame by frame is
/// vectorised. A value that never changes is printed once, and its text is copied.
class RowWriter {
public:
    /// There is a frame.
    RowWriter(const std::vector<OutputJoint>& joints, const OutputFrames& frames, double unitsPerMetre,
              const FixedFormat& format)
        : frames_(frames), unitsPerMetre_(unitsPerMetre), format_(format), slots_(pipelineSlots()) {
        for (const OutputJoint& joint : joints) {
            addJoint(joint);
            rowRoom_ += joint.channels.size() * FixedFormat::room;
        }
        constexpr std::size_t valuesInRun = 32'768;
        runLength_ = std::max<std::size_t>(1, valuesInRun / std::max(rowRoom_ / FixedFormat::room, 3 * joints.size()));
    }

    void write(const TextSink& sink, const Progress& progress) {
        using enum PipelineStage::Mode;
        runPipeline((frames_.size() + runLength_ - 1) / runLength_,
                    {{Parallel, [&](std::size_t run, std::size_t slot) { convert(run, slots_[slot]); }},
                     {InOrder, [&](std::size_t run, std::size_t slot) { follow(run, slots_[slot]); }},
                     {Parallel, [&](std::size_t run, std::size_t slot) { print(run, slots_[slot]); }},
                     {InOrder, [&](std::size_t, std::size_t slot) { sink(slots_[slot].printed); }}},
                    progress);
    }

private:
    /// Where a changing value of a row comes from.
    struct Cell {
        const OutputJoint* placed; ///< The joint of a position; null for an angle.
        std::uint32_t lane;
        std::uint32_t part; ///< The axis of a position, or the place of an angle in the joint's order.
        std::string before; ///< The still values since the last cell.
    };

    struct Slot {
        std::vector<AngleLanes<float>> wrapped; ///< Row by group.
        std::vector<AngleLanes<double>> continuous;
        std::vector<char, BigAllocator<char>> text;
        std::string_view printed;
    };

    void addJoint(const OutputJoint& joint) {
        const std::array<Axis, 3> axes = axesOf(joint.order);
        const std::uint32_t lane = joint.turns ? turning_.add(joint) : 0;
        const std::array<double, 3> angles = firstAngles(joint, frames_[0]);
        for (const Channel channel : joint.channels) {
            const bool isAngle = isRotation(channel);
            const auto place = std::ranges::find(axes, static_cast<Axis>(axisIndex(channel))) - axes.begin();
            const auto part = static_cast<std::uint32_t>(isAngle ? place : axisIndex(channel));
            if (isAngle ? joint.turns : joint.moves)
                cells_.push_back({isAngle ? nullptr : &joint, lane, part, std::exchange(rowEnd_, {})});
            else
                rowEnd_ += format_.text(isAngle ? angles[part] : positionOf(joint, part, frames_[0])) + ' ';
        }
    }

    std::size_t rowsIn(std::size_t run) const { return std::min(runLength_, frames_.size() - run * runLength_); }

    void convert(std::size_t run, Slot& slot) const {
        slot.wrapped.resize(rowsIn(run) * turning_.groups());
        for (std::size_t row = 0; row < rowsIn(run); ++row)
            turning_.convert(frames_[run * runLength_ + row], slot.wrapped.data() + row * turning_.groups());
    }

    void follow(std::size_t run, Slot& slot) {
        slot.continuous.resize(slot.wrapped.size());
        for (std::size_t row = 0, at = 0; row < rowsIn(run); ++row, at += turning_.groups())
            turning_.follow(slot.wrapped.data() + at, slot.continuous.data() + at);
    }

    [[gnu::flatten]] void print(std::size_t run, Slot& slot) const {
        const FixedFormat format = format_; // A copy stays in registers while bytes are stored.
        slot.text.resize(rowsIn(run) * rowRoom_);
        std::vector<FixedFormat::Texts> texts(3 * turning_.groups());
        const std::span prepared(texts);
        char* out = slot.text.data();
        for (std::size_t row = 0; row < rowsIn(run); ++row) {
            const LocalPoseView pose = frames_[run * runLength_ + row];
            const AngleLanes<double>* angles = slot.continuous.data() + row * turning_.groups();
            for (std::size_t i = 0; i < texts.size(); ++i)
                format.prepare(angles[i / 3][i % 3], texts[i]);
            for (const Cell& cell : cells_) {
                if (!cell.before.empty())
                    out = std::copy(cell.before.begin(), cell.before.end(), out);
                const std::size_t group = cell.lane / eulerLanes;
                const std::size_t lane = cell.lane % eulerLanes;
                out = cell.placed != nullptr
                          ? format.write(out, positionOf(*cell.placed, cell.part, pose))
                          : format.write(out, prepared[3 * group + cell.part], lane, angles[group][cell.part][lane]);
                *out++ = ' ';
            }
            out = std::copy(rowEnd_.begin(), rowEnd_.end(), out);
            out[-1] = '\n';
        }
        slot.printed = {slot.text.data(), out};
    }

    double positionOf(const OutputJoint& joint, std::uint32_t axis, LocalPoseView pose) const {
        return joint.position(pose[joint.source])[axis] * unitsPerMetre_;
    }

    const OutputFrames& frames_;
    double unitsPerMetre_;
    FixedFormat format_;
    JointLanes turning_;
    std::vector<Cell> cells_;
    std::string rowEnd_; ///< The still values after the last cell.
    std::size_t rowRoom_ = 0;
    std::vector<Slot> slots_;
    std::size_t runLength_ = 1;
};

} // namespace

void writeRows(const std::vector<OutputJoint>& joints, const OutputFrames& frames, double unitsPerMetre,
               const FixedFormat& format, const TextSink& sink, const Progress& progress) {
    if (frames.size() > 0)
        RowWriter(joints, frames, unitsPerMetre, format).write(sink, progress);
}

} // namespace understudy::bvh
