#include "core/import/axes/lean.h"

#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "core/rig/pose_samples.h"

// A world leans only if the ground and the body both say so: ground may really slope, and a body may really lean. The
// ground is shown by the plane of the footfalls along a path, and elsewhere by the soles. Gravity is shown by the body,
// to a few degrees: over time the trunk is upright, and the centre of mass is above the supporting foot. Each is held
// here as a gradient: how fast a floor square to it would rise along X and along Z.
namespace understudy {
namespace {

constexpr float leastFloorLean = radians(1.5F); ///< Trackers drift by about this much.
constexpr float leastBodyLean = radians(3.5F);  ///< People's own posture accounts for less.
constexpr float levelSoles = radians(1);
constexpr float steadySoles = radians(2.5F); ///< Between their quartiles. A rest pose that is not flat parts them more.
constexpr float leastRise = 0.03F; ///< Leg lengths, over a standard deviation of the path: more than footfalls scatter.
constexpr float leastSway = 0.02F; ///< Leg lengths. Shoulders that move less may rest against a wall.
constexpr float shortestPath = 0.3F;     ///< Leg lengths: the standard deviation of footfalls that can show a slope.
constexpr float narrowestStance = 0.12F; ///< The same for two feet apart, which show the floor to a few degrees.
constexpr float flatWithin = 0.02F;      ///< Leg lengths by which ankles on one plane scatter.
constexpr std::size_t fewestFootfalls = 6;
constexpr std::size_t fewestFootprints = 4; ///< Any two lie on a slope, if one is on tiptoe.
constexpr double shortestWalk = 1.9;        ///< Seconds. In less than two strides, a body need not be in balance.
constexpr double shortestStand = 3;         ///< The same for a performer who stays in place.

/// One sample in which the body is on its feet.
struct Support {
    Vec3 ankle;
    Vec3 balance; ///< From the supporting foot to the centre of mass.
    Vec3 trunk;
    Vec3 shoulders;
    bool still = false;
};

Vec2 onPlan(const Vec3& point) {
    return {point.x(), point.z()};
}

Vec2 gradientSquareTo(const Vec3& up) {
    return -onPlan(up) / std::max(up.y(), 0.1F * up.norm() + 1e-9F);
}

/// The turn that takes Y to the normal of a floor with this gradient.
Vec2 leanOfGradient(const Vec2& gradient) {
    return onPlan(rotationVector(rotationBetween(Vec3::UnitY(), {-gradient.x(), 1, -gradient.y()}))) * degrees(1);
}

/// An adult's segments, with each one's mass shared between the joints at its ends.
Vec3 centreOfMass(const WorldPose& pose, const RoleMap& roles) {
    const Role elbow = hasBothSides(roles, Role::LeftLowerArm) ? Role::LeftLowerArm : Role::LeftUpperArm;
    return 0.34F * middleOfSides(pose, roles, Role::LeftUpperArm) + 0.08F * middleOfSides(pose, roles, elbow) +
           0.37F * middleOfSides(pose, roles, Role::LeftUpperLeg) +
           0.14F * middleOfSides(pose, roles, Role::LeftLowerLeg) + 0.07F * middleOfSides(pose, roles, Role::LeftFoot);
}

std::size_t countFootprints(const std::vector<Vec3>& ankles) {
    std::vector<Vec3> prints;
    for (const Vec3& ankle : ankles)
        if (std::ranges::none_of(prints,
                                 [&](const Vec3& print) { return onPlan(print - ankle).norm() < shortestPath; }))
            prints.push_back(ankle);
    return prints.size();
}

class LeanFinder {
public:
    LeanFinder(const Skeleton& skeleton, const RoleMap& roles, const Clip& clip)
        : skeleton_(skeleton), roles_(roles), clip_(clip), rest_(toWorld(skeleton, restPose(skeleton))) {
        const std::vector<PoseSample> samples = samplePoses(skeleton, clip);
        leg_ = std::max(legLength(samples.front().world, roles), 1e-6F);
        Vec3 usualUp = Vec3::Zero();
        for (const PoseSample& sample : samples)
            usualUp += bodyLine(sample.world, roles);
        for (const PoseSample& sample : samples)
            addSupport(sample, directionOr(usualUp, Vec3::UnitY()));
        if (3 * supports_.size() < samples.size())
            supports_.clear();
        mostlyStands_ = 4 * supports_.size() > 3 * samples.size();
    }

    LeanGuess guess() const {
        if (supports_.size() < fewestFootfalls)
            return {};
        const Vec2 balance = meanGradient(&Support::balance);
        const Vec2 trunk = meanGradient(&Support::trunk);
        const FloorFit floor = fitFloor();
        auto [soles, solesSpread] = usualSoles();
        for (const Vec2& direction : floor.stances)
            soles += direction * direction.dot(floor.gradient - soles);
        const auto alongPath = [&](const Vec2& gradient) {
            Vec2 along = Vec2::Zero();
            for (const Vec2& direction : floor.directions)
                along += direction * direction.dot(gradient);
            return along;
        };
        // A walker's weight is ahead of the feet, so balance alone would take any way downhill for a lean.
        const Vec2 slope = alongPath(floor.gradient);
        const Vec2 body = (balance + trunk) / 2;
        const bool pathLeans = slope.norm() > leastFloorLean && floor.rise > leastRise && soles.norm() > levelSoles &&
                               body.dot(slope) > slope.squaredNorm() / 2;

        const Vec2 balanceOffPath = balance - alongPath(balance);
        const Vec2 solesOffPath = soles - alongPath(soles);
        const bool agree = (solesOffPath - balanceOffPath).norm() < leastBodyLean + 0.1F * balanceOffPath.norm();
        const float offPath = agree ? std::min(balanceOffPath.norm(), solesOffPath.norm()) : 0;
        const bool standsFree = clip_.duration() >= shortestStand && (!floor.directions.empty() || sways(balance)) &&
                                trunk.dot(balanceOffPath) > balanceOffPath.squaredNorm() / 2;
        const bool solesAreSure = !floor.uneven && solesSpread < steadySoles;
        if (!pathLeans && !(offPath > leastBodyLean && solesAreSure && mostlyStands_ && standsFree))
            return {.slopeDegrees = slope.norm() > 2 * leastFloorLean ? degrees(std::atan(slope.norm())) : 0};
        // A lean that is sure in one direction makes a lesser one believable in the other.
        const Vec2 aside = offPath > leastFloorLean ? Vec2(0.7F * solesOffPath + 0.3F * balanceOffPath) : Vec2::Zero();
        return {leanOfGradient(slope + aside)};
    }

private:
    struct FloorFit {
        Vec2 gradient = Vec2::Zero();
        std::vector<Vec2> directions; ///< Those, at right angles, in which the footfalls spread far enough.
        std::vector<Vec2> stances;    ///< Those in which they spread only as far as two feet stand apart.
        float rise = 0;               ///< Along `directions`, as for leastRise.
        bool uneven = false;          ///< They lie on no one plane.
    };

    /// The weight is on the middle of the foot, half way from the ankle to its ball.
    Vec3 middleOfFoot(const WorldPose& pose, const LimbRoles& leg) const {
        const Vec3& ankle = pose.position(roles_[leg.end]);
        if (roles_.has(leg.tip))
            return ankle + (pose.position(roles_[leg.tip]) - ankle) / 2;
        return pose[roles_[leg.end]] * (skeleton_[roles_[leg.end]].endSite.value_or(Vec3::Zero()) / 2.5F);
    }

    void addSupport(const PoseSample& sample, const Vec3& usualUp) {
        const WorldPose& pose = sample.world;
        const LimbRoles& left = limbRoles[Limb::LeftLeg];
        const LimbRoles& right = limbRoles[Limb::RightLeg];
        const float leftAbove = (pose.position(roles_[left.end]) - pose.position(roles_[right.end])).dot(usualUp);
        const auto isStill = [&](Role role) {
            return roles_.has(role) && speedOfJoint(skeleton_, clip_, sample, roles_[role]) < stillFootSpeed * leg_;
        };
        // A foot bears weight until its toes leave, by when the body is well ahead of it.
        const bool leftStill = isStill(left.end) || isStill(left.tip);
        const bool rightStill = isStill(right.end) || isStill(right.tip);
        const LimbRoles& leg = (leftStill == rightStill ? leftAbove < 0 : leftStill) ? left : right;
        const Vec3& ankle = pose.position(roles_[leg.end]);
        const Vec3 toHip = pose.position(roles_[leg.upper]) - ankle;
        if (toHip.norm() < 0.8F * leg_ || angleBetween(toHip, Vec3::UnitY()) > radians(45) ||
            angleBetween(trunkLine(pose, roles_), toHip) > radians(45))
            return;
        const bool onBoth = leftStill == rightStill && (leftStill || std::abs(leftAbove) < 0.1F * leg_);
        const Vec3 foot =
            onBoth ? Vec3((middleOfFoot(pose, left) + middleOfFoot(pose, right)) / 2) : middleOfFoot(pose, leg);
        const Vec3 restUp =
            snappedToAxis(directionOr(bodyLine(rest_, roles_), Vec3::UnitY()), Quat::Identity(), radians(15));
        supports_.push_back({ankle, centreOfMass(pose, roles_) - foot, trunkLine(pose, roles_),
                             middleOfSides(pose, roles_, Role::LeftUpperArm), isStill(leg.end)});
        // A still ankle is one whose heel is down. In a take that is in place none is still.
        for (const Role end : {left.end, right.end})
            if (isStill(end) || (end == leg.end && !leftStill && !rightStill))
                soles_.push_back(
                    gradientSquareTo(pose.rotation(roles_[end]) * (rest_.rotation(roles_[end]).conjugate() * restUp)));
    }

    /// The mean and not the median: a body that leaned on average would keep gathering speed.
    Vec2 meanGradient(Vec3 Support::*line) const {
        Vec3 sum = Vec3::Zero();
        for (const Support& support : supports_)
            sum += support.*line;
        return gradientSquareTo(sum);
    }

    bool sways(const Vec2& gradient) const {
        const auto place = [&](const Support& support) { return onPlan(support.shoulders).dot(gradient.normalized()); };
        return quantile(supports_, 0.98F, place) - quantile(supports_, 0.02F, place) > leastSway * leg_;
    }

    /// The mean of the quartiles, which passes over heel strikes and is fair to both feet, and their distance.
    std::pair<Vec2, float> usualSoles() const {
        Vec2 gradient;
        Vec2 spread;
        for (int axis = 0; axis < 2; ++axis) {
            const auto at = [&](float share) {
                return quantile(soles_, share, [&](const Vec2& v) { return v[axis]; });
            };
            gradient[axis] = (at(0.25F) + at(0.5F) + at(0.75F)) / 3;
            spread[axis] = at(0.75F) - at(0.25F);
        }
        return {gradient, spread.norm()};
    }

    /// Least squares, reweighted so that raised heels count for little. There are no directions on steps.
    FloorFit fitFloor() const {
        std::vector<Vec3> points;
        for (const Support& support : supports_)
            if (support.still)
                points.emplace_back(support.ankle / leg_);
        if (points.size() < fewestFootfalls)
            return {};
        FloorFit fit;
        std::vector<float> misses(points.size());
        for (int round = 0; round < 8; ++round) {
            const auto weight = [&](std::size_t i) { return 1 / (1 + std::pow(misses[i] / flatWithin, 2.0F)); };
            Vec3 centre = Vec3::Zero();
            float total = 0;
            for (std::size_t i = 0; i < points.size(); ++i) {
                centre += weight(i) * points[i];
                total += weight(i);
            }
            centre /= total;
            Mat3 spread = Mat3::Zero();
            for (std::size_t i = 0; i < points.size(); ++i)
                spread += weight(i) / total * (points[i] - centre) * (points[i] - centre).transpose();
            fit = fitOfSpread(spread, countFootprints(points) >= fewestFootprints);
            for (std::size_t i = 0; i < points.size(); ++i)
                misses[i] = std::abs((points[i] - centre).y() - fit.gradient.dot(onPlan(points[i] - centre)));
        }
        return quantile(misses, 0.7F) < flatWithin ? fit : FloorFit{.uneven = true};
    }

    /// Along the principal directions of the plan, the normal equations part into one division each.
    static FloorFit fitOfSpread(const Mat3& spread, bool isPath) {
        const float angle = std::atan2(2 * spread(0, 2), spread(0, 0) - spread(2, 2)) / 2;
        FloorFit fit;
        for (const float turn : {angle, angle + pi / 2}) {
            const Vec3 direction(std::cos(turn), 0, std::sin(turn));
            const float variance = direction.dot(spread * direction);
            fit.gradient += onPlan(direction) * (spread * direction).y() / (variance + 1e-4F);
            if (isPath && variance > shortestPath * shortestPath) {
                fit.directions.push_back(onPlan(direction));
                fit.rise = std::hypot(fit.rise, (spread * direction).y() / std::sqrt(variance));
            } else if (variance > narrowestStance * narrowestStance) {
                fit.stances.push_back(onPlan(direction));
            }
        }
        return fit;
    }

    const Skeleton& skeleton_;
    const RoleMap& roles_;
    const Clip& clip_;
    WorldPose rest_;
    float leg_ = 1;
    bool mostlyStands_ = false;
    std::vector<Support> supports_;
    std::vector<Vec2> soles_; ///< The gradient of each that is down.
};

} // namespace

LeanGuess guessLean(const Skeleton& skeleton, const RoleMap& roles, const Clip& clip) {
    if (clip.duration() < shortestWalk || !isHumanoid(roles) || !hasBothSides(roles, Role::LeftLowerLeg) ||
        !hasBothSides(roles, Role::LeftFoot))
        return {};
    return LeanFinder(skeleton, roles, clip).guess();
}

void level(const Skeleton& skeleton, const Vec2& lean, Clip& clip) {
    const Transform back{fromRotationVector(Vec3(lean.x(), 0, lean.y()) * radians(-1))};
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        for (int frame = 0; skeleton.parent(joint) == noJoint && frame < clip.frameCount(); ++frame)
            clip.frame(frame)[joint] = back * clip.frame(frame)[joint];
}

} // namespace understudy
