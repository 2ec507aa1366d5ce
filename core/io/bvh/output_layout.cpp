#include "core/io/bvh/output_layout.h"

#include "core/anim/channel_order.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/bvh/channel_names.h"

#include <algorithm>
#include <bit>
#include <fmt/format.h>
#include <mutex>

namespace understudy::bvh {
namespace {

/// Below these a change is rounding: a part of the skeleton's size, and radians.
constexpr float stillLength = 1e-5F;
constexpr float stillAngle = 2e-5F;

/// What a joint does over all frames.
struct Movement {
    Vec3 travel = Vec3::Zero(); ///< The furthest from the rest position, along each of the file's axes.
    float strayTurn = 0;        ///< The largest angle that its rotation channels cannot hold.
    bool turns = false;
    bool moves = false;
};

/// Unlike ==, this tells the two zeros apart, as Euler angles do.
template <class Value>
bool haveSameBits(const Value& a, const Value& b) {
    std::uint32_t differing = 0;
#pragma GCC unroll 4
    for (int i = 0; i < Value::SizeAtCompileTime; ++i)
        differing |= std::bit_cast<std::uint32_t>(a[i]) ^ std::bit_cast<std::uint32_t>(b[i]);
    return differing == 0;
}

bool repeatsAnAxis(const std::vector<Axis>& axes) {
    return std::ranges::any_of(axes, [&](Axis axis) { return std::ranges::count(axes, axis) > 1; });
}

/// Two channels become the outer angles, as those have a whole turn's range.
RotationOrder orderHolding(const std::vector<Axis>& axes) {
    if (axes.empty() || repeatsAnAxis(axes))
        return RotationOrder::ZXY;
    const int first = static_cast<int>(axes[0]);
    const int second = axes.size() == 1 ? (first + 1) % 3 : static_cast<int>(axes[1]);
    return orderStartingWith(axes[0], static_cast<Axis>(axes.size() == 2 ? 3 - first - second : second));
}

OutputJoint restingJoint(const Skeleton& skeleton, JointIndex index, const WorldPose& rest) {
    const Joint& joint = skeleton[index];
    const Quat fromCore = skeleton.space().toCore().conjugate();
    const auto inFile = [&](JointIndex j) {
        const Quat turn = (j == noJoint ? fromCore : fromCore * rest.rotation(j)).normalized();
        return turn.vec().norm() < 1e-6F ? Quat::Identity() : turn;
    };
    OutputJoint output{.source = index, .parentRestWorld = inFile(joint.parent)};
    output.inverseRestWorld = inFile(index).conjugate();
    output.keepsAxes = output.parentRestWorld.vec().isZero(0) && output.inverseRestWorld.vec().isZero(0);
    output.offset = output.position(joint.rest);
    if (joint.endSite)
        output.endSite = inFile(index) * *joint.endSite;
    else if (!joint.channels && skeleton.children(index).empty())
        output.endSite = joint.parent == noJoint ? Vec3::Zero() : Vec3(output.offset / 2);

    using enum Channel;
    if (joint.channels)
        output.channels = *joint.channels;
    else if (joint.parent == noJoint)
        output.channels = {XPosition, YPosition, ZPosition, ZRotation, XRotation, YRotation};
    else
        output.channels = {ZRotation, XRotation, YRotation};
    output.order = orderHolding(rotationAxes(output.channels));
    return output;
}

std::vector<OutputJoint> depthFirst(const Skeleton& skeleton, const WorldPose& rest) {
    std::vector<OutputJoint> joints;
    std::vector<int> depths(skeleton.size());
    std::vector<JointIndex> pending;
    for (JointIndex j = skeleton.size() - 1; j >= 0; --j)
        if (skeleton.parent(j) == noJoint)
            pending.push_back(j);
    while (!pending.empty()) {
        const JointIndex j = pending.back();
        pending.pop_back();
        pending.insert(pending.end(), skeleton.children(j).rbegin(), skeleton.children(j).rend());
        joints.push_back(restingJoint(skeleton, j, rest));
        joints.back().depth = depths[j] = skeleton.parent(j) == noJoint ? 0 : depths[skeleton.parent(j)] + 1;
    }
    return joints;
}

float strayTurnOf(const OutputJoint& joint, std::size_t heldAngles, const Transform& local) {
    if (heldAngles == 0)
        return 2 * joint.rotation(local).vec().norm();
    const Vec3 angles = toEuler(joint.rotation(local), joint.order).cwiseAbs();
    return std::max(angles[1], heldAngles == 1 ? angles[2] : 0);
}

std::vector<Movement> survey(const Skeleton& skeleton, const std::vector<OutputJoint>& joints,
                             const OutputFrames& frames, const Location& where) {
    std::vector<std::size_t> heldAngles(joints.size());
    std::ranges::transform(joints, heldAngles.begin(),
                           [](const OutputJoint& joint) { return rotationAxes(joint.channels).size(); });
    std::vector<Movement> all(joints.size());
    std::mutex mutex;
    parallelFor(frames.size(), 2048, [&](std::size_t begin, std::size_t end) {
        std::vector<Movement> moves(joints.size());
        const LocalPoseView first = frames[0];
        for (std::size_t row = begin; row < end; ++row) {
            const LocalPoseView pose = frames[row];
            for (std::size_t j = 0; j < joints.size(); ++j) {
                const OutputJoint& joint = joints[j];
                const Transform& local = pose[joint.source];
                const bool turns = !haveSameBits(local.rotation.coeffs(), first[joint.source].rotation.coeffs());
                const bool shifts = !haveSameBits(local.translation, first[joint.source].translation);
                if (row > 0 && !turns && !shifts)
                    continue;
                moves[j].turns |= turns;
                moves[j].moves |= shifts;
                const bool moved = (row == 0 || shifts) && local.translation != skeleton[joint.source].rest.translation;
                if (!std::isfinite(local.rotation.coeffs().sum()) || (moved && !local.translation.allFinite()))
                    throw Error(where, fmt::format("joint {} has a value that is not a finite number",
                                                   excerpt(skeleton[joint.source].name)));
                if (moved)
                    moves[j].travel = moves[j].travel.cwiseMax((joint.position(local) - joint.offset).cwiseAbs());
                if (heldAngles[j] < 3)
                    moves[j].strayTurn = std::max(moves[j].strayTurn, strayTurnOf(joint, heldAngles[j], local));
            }
        }
        const std::scoped_lock lock(mutex);
        for (std::size_t j = 0; j < joints.size(); ++j)
            all[j] = {all[j].travel.cwiseMax(moves[j].travel), std::max(all[j].strayTurn, moves[j].strayTurn),
                      all[j].turns || moves[j].turns, all[j].moves || moves[j].moves};
    });
    return all;
}

void setRotations(OutputJoint& joint, RotationOrder order) {
    const auto place = std::ranges::find_if(joint.channels, isRotation) - joint.channels.begin();
    std::erase_if(joint.channels, isRotation);
    const std::array<Axis, 3> axes = axesOf(order);
    joint.channels.insert(joint.channels.begin() + place,
                          {rotationChannel(axes[0]), rotationChannel(axes[1]), rotationChannel(axes[2])});
    joint.order = order;
}

void removePositions(OutputJoint& joint) {
    std::erase_if(joint.channels, std::not_fn(isRotation));
}

void addPositions(OutputJoint& joint) {
    if (std::ranges::count_if(joint.channels, std::not_fn(isRotation)) == 3)
        return;
    removePositions(joint);
    joint.channels.insert(joint.channels.begin(), {Channel::XPosition, Channel::YPosition, Channel::ZPosition});
}

bool losesTravel(const OutputJoint& joint, const Movement& movement, float tolerance) {
    Vec3 travel = movement.travel;
    for (const Channel channel : joint.channels)
        if (!isRotation(channel))
            travel[axisIndex(channel)] = 0;
    return travel.maxCoeff() > tolerance;
}

float extentOf(const WorldPose& rest) {
    Eigen::AlignedBox3f box;
    for (const Transform& joint : rest.joints)
        box.extend(joint.translation);
    return box.sizes().maxCoeff();
}

/// True for each joint that has more than half of the skeleton at or below it, as hips do.
std::vector<bool> carriersOfTheBody(const Skeleton& skeleton) {
    std::vector<int> below(skeleton.size(), 1);
    std::vector<bool> carries(skeleton.size());
    for (JointIndex j = skeleton.size() - 1; j >= 0; --j) {
        carries[j] = 2 * below[j] > skeleton.size();
        if (skeleton.parent(j) != noJoint)
            below[skeleton.parent(j)] += below[j];
    }
    return carries;
}

std::string namesOf(const std::vector<JointIndex>& joints, const Skeleton& skeleton) {
    const std::string first = excerpt(skeleton[joints[0]].name);
    return joints.size() == 1 ? "joint " + first : fmt::format("joints {} and {} more", first, joints.size() - 1);
}

/// For a joint that is to lose its position channels: where they hold it still, that place becomes its OFFSET.
void settleOffset(OutputJoint& joint, Movement& movement, const OutputFrames& frames, float tolerance) {
    if (frames.size() == 0 || movement.travel.maxCoeff() <= tolerance)
        return;
    const Vec3 rest = joint.offset;
    Eigen::AlignedBox3f box;
    for (std::size_t row = 0; row < frames.size(); ++row)
        box.extend(joint.position(frames[row][joint.source]));
    // A joint that slides does better in the middle of its range than at an OFFSET which it never comes near.
    if (box.exteriorDistance(rest) > box.sizes().norm() + tolerance) {
        joint.offset = box.center();
        movement.travel = box.sizes() / 2;
    }
}

/// Returns true when the joint turns in a way that its channels could not hold.
bool planRotation(OutputJoint& joint, const Movement& movement, std::optional<RotationOrder> wanted) {
    const std::vector<Axis> axes = rotationAxes(joint.channels);
    const bool outgrown = repeatsAnAxis(axes) || movement.strayTurn > stillAngle;
    if (outgrown || (wanted && !axes.empty()))
        setRotations(joint, wanted.value_or(joint.order));
    return outgrown;
}

} // namespace

std::vector<OutputJoint> planOutput(const Skeleton& skeleton, const OutputFrames& frames,
                                    const BvhWriteOptions& options, const Location& where, Diagnostics& diagnostics) {
    // Parts of the skeleton's extent. No joint of a spine moves so far, or is so far from its parent.
    constexpr float hipsTravel = 0.02F;
    constexpr float hipsHeight = 0.2F;
    const WorldPose rest = toWorld(skeleton, restPose(skeleton));
    const float extent =
        std::max(extentOf(rest), frames.size() > 0 ? extentOf(toWorld(skeleton, frames[frames.size() - 1])) : 0);
    const std::vector<bool> carriers = carriersOfTheBody(skeleton);
    std::vector<OutputJoint> joints = depthFirst(skeleton, rest);
    std::vector<Movement> movements = survey(skeleton, joints, frames, where);

    std::vector<JointIndex> widened;
    std::vector<JointIndex> pinned;
    for (std::size_t j = 0; j < joints.size(); ++j) {
        OutputJoint& joint = joints[j];
        joint.turns = movements[j].turns;
        joint.moves = movements[j].moves;
        if (options.translation == BvhTranslation::Root && joint.depth > 0)
            settleOffset(joint, movements[j], frames, stillLength * extent);
        const bool leads =
            joint.depth == 0 || (carriers[joint.source] && movements[j].travel.maxCoeff() > hipsTravel * extent);
        const bool mayMove = leads || options.translation != BvhTranslation::Root;
        if (!mayMove)
            removePositions(joint);
        const bool strays = losesTravel(joint, movements[j], stillLength * extent);
        if (options.translation == BvhTranslation::EveryJoint || (strays && mayMove))
            addPositions(joint);
        if (strays && !mayMove)
            pinned.push_back(joint.source);
        const bool placed = std::ranges::count_if(joint.channels, std::not_fn(isRotation)) == 3;
        const bool lifts = carriers[joint.source] && joint.offset.norm() > hipsHeight * extent;
        if ((leads || lifts) && placed && !skeleton[joint.source].channels && !options.rootOffsetAtRest)
            joint.offset = Vec3::Zero();
        const bool outgrown = planRotation(joint, movements[j], options.rotationOrder);
        if (skeleton[joint.source].channels && (outgrown || (strays && mayMove)))
            widened.push_back(joint.source);
    }
    // Rows without values could not be counted.
    if (std::ranges::all_of(joints, [](const OutputJoint& joint) { return joint.channels.empty(); }))
        addPositions(joints[0]);

    if (!widened.empty())
        diagnostics.note(where, fmt::format("gave {} more channels, to hold the motion", namesOf(widened, skeleton)));
    if (!pinned.empty())
        diagnostics.warn(where, fmt::format("the translation of {} is left out, as only the root may translate; write "
                                            "it on every joint to keep it",
                                            namesOf(pinned, skeleton)));
    return joints;
}

} // namespace understudy::bvh
