#include "core/retarget/robot/hinge_fitter.h"

#include "core/math/rotation.h"
#include "core/robot/hinge_angles.h"
#include "core/solve/articulation.h"
#include "core/solve/robot_tuning.h"

namespace understudy {
namespace {

/// `a` plus `factor` times `b`.
JacobianRow sumOfRows(const JacobianRow& a, const JacobianRow& b, float factor) {
    JacobianRow sum;
    vectorised([&] {
        for (int i = 0, j = 0; (i < a.size || j < b.size) && sum.size < JacobianRow::maxLinks; ++sum.size) {
            const LinkIndex link = std::max(i < a.size ? a.links[i] : noLink, j < b.size ? b.links[j] : noLink);
            sum.links[sum.size] = link;
            sum.slopes[sum.size] = i < a.size && a.links[i] == link ? a.slopes[i++] : WideDofs::zero();
            if (j < b.size && b.links[j] == link)
                sum.slopes[sum.size] += b.slopes[j++] * factor;
        }
    });
    return sum;
}

std::vector<Link> linksToFit(const Character& robot, const GoalReader& reader) {
    std::vector<bool> free(reader.rig().limbs.size());
    for (int limb = 0; limb < std::ssize(free); ++limb)
        free[limb] = reader.has(limb);
    std::vector<Link> links = articulateRobot(robot, reader.rig(), free);
    for (Link& link : links) {
        link.stiffness.head<3>().setConstant(weightFor(tuning::robot::change));
        link.most = pi;
    }
    return links;
}

} // namespace

HingeFitter::HingeFitter(const Character& robot, const GoalReader& reader, float clearance)
    : character_(robot), robot_(*robot.robot), reader_(reader), clearance_(clearance),
      links_(linksToFit(robot, reader)), carriers_(linksOfJoints(robot.skeleton, links_, 0)),
      residuals_(robot, reader.rig(), links_, 0), local_(robot.reference.local), corrections_(links_.size()) {
    pose_.linkage.add(links_);
    for (int h = 0; const Hinge& hinge : robot_.hinges) {
        angles.push_back(hinge.clamped(reader.rig().hasPaws ? angleOf(robot_, hinge, local_[hinge.joint]) : 0));
        limbs_.push_back(residuals_.linkOf(h++) == noLink ? noLimb
                                                          : limbOfJoint(robot.skeleton, reader.rig(), hinge.joint));
    }
    neutral_ = angles;
}

void HingeFitter::follow(const HingeGoals& goals, int steps, std::span<const float> mostTurns) {
    if (reader_.travels())
        local_[0].rotation = (goals.body * body_.conjugate() * local_[0].rotation).normalized();
    body_ = goals.body;
    for (int h = 0; h < std::ssize(angles); ++h)
        if (const LinkIndex link = residuals_.linkOf(h); link != noLink) {
            links_[link].most = mostTurns[h];
            links_[link].least = -mostTurns[h];
        }
    pose();
    std::ranges::fill(corrections_, WideDofs::zero());
    pose_.corrections = corrections_;
    given_.joints.assign(world_.joints.begin(), world_.joints.end());
    pose_.linkage.place(0, links_.size(), given_);
    for (int i = 0; i < steps; ++i)
        step(goals);
    applyCorrections(character_.skeleton, links_, corrections_, given_, LanePoses(local_));
    for (int h = 0; h < std::ssize(angles); ++h)
        if (const LinkIndex link = residuals_.linkOf(h); link != noLink)
            angles[h] = robot_.hinges[h].clamped(angles[h] + corrections_[link].x[0]);
    pose();
    if (reader_.travels())
        local_[0].translation += goals.hips - reader_.hipsOf(reader_.rig(), world_);
}

void HingeFitter::startAfresh(const HingeFitter& other, const HingeGoals& goals) {
    constexpr int rounds = 10;
    constexpr float mostTurn = 0.45F;
    local_[0] = other.local_[0];
    body_ = other.body_;
    for (std::size_t h = 0; h < angles.size(); ++h)
        angles[h] = limbs_[h] == noLimb ? other.angles[h] : neutral_[h];
    memory_.clear();
    const std::vector<float> mostTurns(angles.size(), mostTurn);
    for (int round = 0; round < rounds; ++round)
        follow(goals, 1, mostTurns);
}

void HingeFitter::adopt(const HingeFitter& other, int limb) {
    for (std::size_t h = 0; h < angles.size(); ++h)
        angles[h] = limbs_[h] == limb ? other.angles[h] : angles[h];
    memory_ = other.memory_;
    pose();
}

Vec3 HingeFitter::missOf(const HingeGoals::Line& line) const {
    const Vec3 now = world_.position(line.to[0]) - world_.position(line.from[0]);
    return line.whole ? Vec3((now - line.wanted) / reader_.rig().limbs[line.limb].length)
                      : Vec3(directionOr(now, line.wanted) - line.wanted);
}

Vec3 HingeFitter::missOf(const HingeGoals& goals, int limb) const {
    Vec3 sum = Vec3::Zero();
    for (const HingeGoals::Line& line : goals.lines)
        if (line.limb == limb)
            sum += missOf(line);
    return sum;
}

float HingeFitter::errorOf(const HingeGoals& goals, int limb) const {
    float sum = 0;
    for (const HingeGoals::Line& line : goals.lines)
        if (line.limb == limb)
            sum += missOf(line).squaredNorm();
    return std::sqrt(sum);
}

void HingeFitter::pose() {
    for (const int follower : robot_.followers) {
        const Coupling& coupling = robot_.hinges[follower].coupling.value();
        angles[follower] = coupling(angles[coupling.leader]);
    }
    setAngles(robot_, Eigen::Map<const Eigen::RowVectorXf>(angles.data(), std::ssize(angles)), local_);
    toWorld(character_.skeleton, local_, world_);
}

void HingeFitter::step(const HingeGoals& goals) {
    pose_.linkage.move(corrections_);
    pose_.problem.reset(pose_.linkage.dofCounts());
    pose_.linkage.addPriors(pose_.problem, corrections_, 0);
    for (int h = 0; h < std::ssize(angles); ++h)
        if (const LinkIndex link = residuals_.linkOf(h); link != noLink)
            pose_.problem.addPrior(link, {neutral_[h] - angles[h] - corrections_[link].x, 0, 0},
                                   Dofs::UnitX() * weightFor(tuning::robot::neutral));
    for (const HingeGoals::Line& line : goals.lines)
        addLine(line);
    for (const HingeGoals::Turn& turn : goals.turns)
        addTurn(turn);
    residuals_.couple({pose_}, angles);
    if (clearance_ > 0) {
        residuals_.place({pose_}, given_, shapes_);
        residuals_.separate({pose_}, shapes_, memory_, tuning::robot::fitClearance, clearance_);
    }
    pose_.linkage.advance(corrections_, pose_.problem.solve());
}

Vec3 HingeFitter::placeOf(JointIndex joint) const {
    return pose_.linkage.motion(carrier(joint)).lane(0) * world_.position(joint);
}

JacobianRow HingeFitter::rowOf(const JointSpan& span, JointIndex base, const Vec3& direction) const {
    const auto rowOfJoint = [&](JointIndex joint, const Vec3& along) {
        return pose_.linkage.moveRow(carrier(joint), carrier(base), placeOf(joint), along);
    };
    return span[0] == span[1] ? rowOfJoint(span[0], direction)
                              : sumOfRows(rowOfJoint(span[0], direction / 2), rowOfJoint(span[1], direction / 2), 1);
}

void HingeFitter::addLine(const HingeGoals::Line& line) {
    const Vec3 now = (placeOf(line.to[0]) + placeOf(line.to[1]) - placeOf(line.from[0]) - placeOf(line.from[1])) / 2;
    const auto add = [&](const Vec3& along, float miss) {
        pose_.problem.addEquation(sumOfRows(rowOf(line.to, line.base, along), rowOf(line.from, line.base, along), -1),
                                  miss, line.weight);
    };
    if (line.whole) {
        for (int axis = 0; axis < 3; ++axis)
            add(Vec3::Unit(axis), line.wanted[axis] - now[axis]);
        return;
    }
    const Vec3 direction = directionOr(now, line.wanted);
    const Vec3 toward = directionOr(across(line.wanted, direction), direction.unitOrthogonal());
    const float length = std::max(now.norm(), 1e-3F);
    add(toward / length, angleBetween(direction, line.wanted));
    add(direction.cross(toward) / length, 0);
}

void HingeFitter::addTurn(const HingeGoals::Turn& turn) {
    const LinkPair links{carrier(turn.joint), carrier(turn.base)};
    if (links.link == links.other)
        return;
    const Quat now = pose_.linkage.turn(links.link).lane(0) * character_.carrier(turn.joint, world_).rotation;
    if (!turn.axis) {
        pose_.rotate(links, rotationVector(turn.wanted * now.conjugate()), {0, turn.weight});
        return;
    }
    const Vec3 axis = now * *turn.axis;
    const Vec3 miss = axis.cross(turn.wanted * *turn.axis);
    const Vec3 first = axis.unitOrthogonal();
    for (const Vec3& about : {first, Vec3(axis.cross(first))})
        pose_.rotateAbout(links, about, miss.dot(about), {0, turn.weight});
}

} // namespace understudy
