#include "core/solve/egocentric.h"

#include "core/math/rotation.h"
#include "core/solve/tuning.h"

namespace understudy {
namespace {

/// A fingertip counts for less than the palm, so it leads only when it is clearly the nearer.
struct TouchPoint {
    HandPoint point;
    float importance;
};

constexpr std::array<TouchPoint, 4> touchPoints{{{HandPoint::Palm, 1},
                                                 {HandPoint::MiddleKnuckle, 0.3F},
                                                 {HandPoint::MiddleTip, 0.04F},
                                                 {HandPoint::IndexTip, 0.04F}}};

constexpr float heelImportance = 0.5F;

/// A touch point on both bodies.
struct TouchBalls {
    Ball source;
    Ball target;
    float importance;
};

[[gnu::flatten]] std::array<TouchBalls, touchPoints.size()> touchBalls(const FramePair& frame, Side side) {
    std::array<TouchBalls, touchPoints.size()> balls{};
    for (std::size_t i = 0; i < balls.size(); ++i)
        balls[i] = {frame.source.hand(side, touchPoints[i].point), frame.target.hand(side, touchPoints[i].point),
                    touchPoints[i].importance};
    return balls;
}

Vec3 girdle(const PosedBody& body, Role leftRole) {
    return (body.position(leftRole) + body.position(mirrored(leftRole))) / 2;
}

/// The bones on the way from a limb's end to a part. A bone that is not on the way is zero.
using BonePath = std::array<Vec3, 6>;

BonePath pathTo(const PosedBody& body, Limb limb, BodyPart part) {
    const LimbPoints own = body.points(limb);
    const Vec3 shoulders = girdle(body, Role::LeftUpperArm);
    const Vec3 hips = girdle(body, Role::LeftUpperLeg);
    const Vec3& start = limbRoles[limb].isArm ? shoulders : hips;
    BonePath path{own.end - own.middle, own.middle - own.root, own.root - start,
                  Vec3::Zero(),         Vec3::Zero(),          Vec3::Zero()};
    if (part == BodyPart::Trunk)
        path[3] = (shoulders - hips) / 2;
    if (part == BodyPart::Head) {
        path[3] = shoulders - start;
        path[4] = body.pose.position(body.model.carrier(part)) - shoulders;
    }
    for (const Limb other : allOf<Limb>())
        if (part == limbParts[other].upper || part == limbParts[other].lower) {
            const LimbPoints distant = body.points(other);
            const float lower = part == limbParts[other].lower ? 0.5F : 0;
            path[3] = distant.root - start;
            path[4] = (distant.middle - distant.root) * (0.5F + lower);
            path[5] = (distant.end - distant.middle) * lower;
        }
    return path;
}

/// How much longer the character's bones are than the performer's, counting each as far as it lies along `direction`.
[[gnu::flatten]] float pathRatio(const FramePair& frame, Limb limb, BodyPart part, const Vec3& direction) {
    const BonePath from = pathTo(frame.source, limb, part);
    const BonePath to = pathTo(frame.target, limb, part);
    float source = 1e-3F * frame.source.model.scale();
    float target = 1e-3F * frame.target.model.scale();
    for (std::size_t k = 0; k < from.size(); ++k) {
        const float along = std::abs(from[k].dot(direction));
        source += along;
        target += along * std::sqrt(to[k].squaredNorm() / (from[k].squaredNorm() + 1e-12F));
    }
    return target / source;
}

/// A guessed skin is a centimetre or two out, so skins that nearly meet did meet.
float keptGap(const FramePair& frame, float clearance, float error = tuning::guessError) {
    const SurfaceModel& source = frame.bodies.source;
    if (frame.bodies.trustsSourceDepth())
        return clearance;
    if (source.surface().evidence != SurfaceEvidence::Proportions)
        return std::max(clearance, 0.0F);
    return clearance * smoothStep(0, error * source.scale(), clearance);
}

ContactObstacle obstacleOf(BodyPart part) {
    if (part == BodyPart::Trunk || part == BodyPart::Head)
        return part == BodyPart::Head ? ContactObstacle::Head : ContactObstacle::Trunk;
    return part < BodyPart::RightUpperArm ? ContactObstacle::Leg : ContactObstacle::Arm;
}

/// The weighted mean of the goals of a hand's points.
class GoalMean {
public:
    explicit GoalMean(SkinGoal goal) : sum_(std::move(goal)) { sum_.gap = std::numeric_limits<float>::max(); }

    float weight() const { return sum_.weight; }

    void add(const SkinGoal& goal) {
        sum_.point += goal.point * goal.weight;
        sum_.shift += goal.shift * goal.weight;
        sum_.closing += goal.closing * goal.weight;
        sum_.turn += goal.turn * goal.weight;
        sum_.onto = 2 * goal.weight >= sum_.weight ? goal.onto : sum_.onto;
        sum_.weight += goal.weight;
        sum_.gap = std::min(sum_.gap, goal.gap);
    }

    /// Unless it has no weight.
    void appendTo(std::vector<SkinGoal>& goals) const {
        if (sum_.weight < 1e-20F)
            return;
        SkinGoal& mean = goals.emplace_back(sum_);
        for (Vec3* vector : {&mean.point, &mean.shift, &mean.closing, &mean.turn})
            *vector /= sum_.weight;
    }

private:
    SkinGoal sum_;
};

/// A ball's goal by one of the owner's parts: the same place on the character's skin, and the same offset from it.
/// `underside` is the performer's palm normal, or zero where nothing turns.
SkinGoal goalBy(const FramePair& frame, const FramePair& owner, Limb limb, BodyPart part, const TouchBalls& balls,
                const SkinHit& hit, const Vec3& underside, float range) {
    const float clearance = hit.distance - balls.source.radius;
    const SkinPoint place = owner.bodies.counterpart(part, hit.place);
    const RigidMotion motion = owner.target.skin[part].motionAt(place.position);
    const Vec3 normal = motion.turn * place.normal;
    const Quat carry = Quat(Mat3(motion.turn * hit.turn.transpose())).normalized();
    const Quat tilt = rotationBetween(carry * hit.skin.normal, normal);

    const Vec3 aside = across(balls.source.centre - hit.skin.position, hit.skin.normal);
    const float ratio = &frame == &owner ? pathRatio(frame, limb, part, hit.skin.normal)
                                         : frame.target.model.scale() / frame.source.model.scale();
    const Vec3 offset = normal * (keptGap(frame, clearance) * ratio) + tilt * (carry * aside) * ratio;
    const float flat = smoothStep(0.3F, 0.8F, std::abs(underside.dot(hit.skin.normal)));

    SkinGoal goal;
    goal.onto = owner.target.skin[part].carrierAt(place.position);
    goal.point = balls.target.centre;
    goal.shift = motion * place.position + normal * balls.target.radius + offset - goal.point;
    goal.closing = -offset;
    goal.turn = rotationVector(tilt * carry * frame.heading.conjugate()) * flat;
    goal.gap = clearance / frame.source.model.scale();
    goal.weight = balls.importance * weightAtGap(goal.gap, range);
    return goal;
}

/// The gap beyond which a point of this importance would add nothing to `weight`.
float usefulRange(float importance, float weight, float range) {
    if (weight <= 0)
        return range;
    return std::clamp(tuning::halfWeightGap * (std::sqrt(std::sqrt(importance / (tuning::negligible * weight))) - 1),
                      0.0F, range);
}

constexpr std::array solidParts{BodyPart::Trunk,      BodyPart::Head,     BodyPart::LeftThigh,
                                BodyPart::RightThigh, BodyPart::LeftShin, BodyPart::RightShin};

/// Against the solid parts of `owner`, and those arms.
void addGoalsOn(std::vector<SkinGoal>& goals, const FramePair& frame, Side side, const FramePair& owner,
                std::initializer_list<Limb> arms, float range) {
    const Limb limb = armOf(side);
    const float scale = frame.source.model.scale();
    const Vec3 underside = frame.source.model.underside(limb, frame.source.pose);
    const auto points = touchBalls(frame, side);
    const float reach = range * scale + 0.6F * frame.source.model.surface().palms[side].length;
    const std::size_t first = goals.size();
    float total = 0;
    const auto addPart = [&](BodyPart part) {
        if (!owner.source.skin[part].mayReach(points[1].source.centre, reach))
            return;
        GoalMean mean({limb, true, obstacleOf(part), frame.target.joint(limbRoles[limb].end)});
        for (const TouchBalls& balls : points) {
            const float within = usefulRange(balls.importance, total + mean.weight(), range) * scale;
            if (const auto hit = owner.source.skin[part].nearest(balls.source.centre, balls.source.radius + within))
                mean.add(goalBy(frame, owner, limb, part, balls, *hit, underside, range));
        }
        total += mean.weight();
        mean.appendTo(goals);
    };
    std::ranges::for_each(solidParts, addPart);
    for (const Limb arm : arms) {
        addPart(limbParts[arm].upper);
        addPart(limbParts[arm].lower);
    }
    const auto slight = [&](const SkinGoal& goal) { return goal.weight < tuning::negligible * total; };
    goals.erase(std::remove_if(goals.begin() + static_cast<std::ptrdiff_t>(first), goals.end(), slight), goals.end());
}

/// From the right palm toward the left, by the way that they face.
Vec3 facingAxis(const PosedBody& body) {
    return directionOr(body.model.underside(Limb::RightArm, body.pose) - body.model.underside(Limb::LeftArm, body.pose),
                       Vec3::Zero());
}

/// The shift that takes a performer's left hand out of the right one, where the take has their palms sunk together.
/// Each belongs on the side that its normal says.
Vec3 uncrossing(const PosedBody& body) {
    const Vec3 axis = facingAxis(body);
    float sunk = 0;
    for (const HandPoint point : {HandPoint::MiddleKnuckle, HandPoint::Palm}) {
        const Ball a = body.hand(Side::Left, point);
        const Ball b = body.hand(Side::Right, point);
        sunk = std::max(sunk, a.radius + b.radius - (a.centre - b.centre).dot(axis));
    }
    const float length = body.model.surface().palms[Side::Left].length;
    return axis * (sunk * palmToPalm(body, tuning::overlappingPalms) * smoothStep(length, 0.6F * length, sunk));
}

} // namespace

float palmToPalm(const PosedBody& body, float aside) {
    const Vec3 axis = facingAxis(body);
    const float facing =
        -body.model.underside(Limb::LeftArm, body.pose).dot(body.model.underside(Limb::RightArm, body.pose));
    const Vec3 shoulders = (body.position(Role::LeftUpperArm) - body.position(Role::RightUpperArm)).normalized();
    const Vec3 apart = body.hand(Side::Left, HandPoint::Palm).centre - body.hand(Side::Right, HandPoint::Palm).centre;
    const float offset = across(apart, axis).norm() / body.model.surface().palms[Side::Left].length;
    return smoothStep(0.2F, 0.6F, facing) * smoothStep(-0.5F, 0, axis.dot(shoulders)) *
           smoothStep(aside + 0.25F, aside, offset);
}

float weightAtGap(float gap, float range) {
    const float closeness = 1 / (1 + std::max(gap, 0.0F) / tuning::halfWeightGap);
    return closeness * closeness * closeness * closeness * smoothStep(range, 0.6F * range, gap);
}

std::span<const BodyPart> partsFacing(Limb limb) {
    static constexpr EnumArray<Side, std::array<BodyPart, 3>> forLegs{
        {{{BodyPart::Head, BodyPart::RightThigh, BodyPart::RightShin},
          {BodyPart::Head, BodyPart::LeftThigh, BodyPart::LeftShin}}}};
    if (limbRoles[limb].isArm)
        return solidParts;
    return forLegs[limbRoles[limb].side];
}

[[gnu::flatten]] Ball endBall(const PosedBody& body, Limb limb) {
    const LimbRoles& roles = limbRoles[limb];
    if (roles.isArm)
        return body.hand(roles.side, HandPoint::Palm);
    const auto& sole = body.model.sole(roles.side);
    const Vec3 arch = (sole[SolePoint::Heel].centre(body.pose) * 2 + sole[SolePoint::InnerBall].centre(body.pose) +
                       sole[SolePoint::OuterBall].centre(body.pose)) /
                      4;
    const float radius = body.model.surface().soles[roles.side].halfWidth;
    return {arch - body.model.underside(limb, body.pose) * radius, radius};
}

void addHandGoals(std::vector<SkinGoal>& goals, const FramePair& frame, Side side, float range) {
    addGoalsOn(goals, frame, side, frame, {otherLimb(armOf(side))}, range);
}

void addHoldGoals(std::vector<SkinGoal>& goals, const HandOf& hand, const FramePair& other, float range) {
    addGoalsOn(goals, hand.frame, hand.side, other, {Limb::LeftArm, Limb::RightArm}, range);
}

[[gnu::flatten]] Vec3 addHandToHandGoal(std::vector<SkinGoal>& goals, const HandOf& hand, const HandOf& other,
                                        float range) {
    const auto both = [&](auto measure) { return (measure(hand) + measure(other)) / 2; };
    const float scale = both([](const HandOf& h) { return h.frame.source.model.scale(); });
    const float handLength = both([](const HandOf& h) { return h.frame.source.model.surface().palms[h.side].length; });
    const Vec3 apart = hand.frame.source.hand(hand.side, HandPoint::MiddleKnuckle).centre -
                       other.frame.source.hand(other.side, HandPoint::MiddleKnuckle).centre;
    if (apart.norm() > range * scale + 1.2F * handLength)
        return Vec3::Zero();
    // Small hands have a small gap, but huge ones no wider a gap than the body's size gives.
    const float ratio =
        std::min(both([](const HandOf& h) { return h.frame.target.model.surface().palms[h.side].length; }) / handLength,
                 both([](const HandOf& h) { return h.frame.target.model.scale(); }) / scale);
    const auto jointOf = [](const PosedBody& body, Side side) { return body.joint(limbRoles[armOf(side)].end); };
    // How far each hand has turned from the performer's. They keep their angle to each other.
    const auto turned = [&](const HandOf& h) {
        const auto carrier = [&](const PosedBody& body) {
            return body.model.character().carrier(jointOf(body, h.side), body.pose).rotation;
        };
        return Quat(carrier(h.frame.target) * carrier(h.frame.source).conjugate());
    };
    const Quat between = interpolate(turned(hand), turned(other), 0.5F);
    SkinGoal goal{armOf(hand.side), true, ContactObstacle::Hand, jointOf(hand.frame.target, hand.side),
                  jointOf(other.frame.target, other.side)};
    GoalMean mean(goal);
    goal.turn = rotationVector(turned(other) * turned(hand).conjugate());
    const bool ownHands = &hand.frame == &other.frame;
    const Vec3 parting = ownHands ? uncrossing(hand.frame.source) : Vec3::Zero();
    // Flat palms keep their gap. Any other two hands are drawn closer, as on a hilt.
    const bool guessed = ownHands && !hand.frame.bodies.trustsSourceDepth();
    const float grip = guessed ? 1 - palmToPalm(hand.frame.source, tuning::alignedPalms) : 0;
    const float error = std::lerp(tuning::guessError, tuning::gripError, grip);
    const auto ballsOf = [&](const HandOf& h) {
        std::array<TouchBalls, touchPoints.size() + 1> balls{};
        std::ranges::copy(touchBalls(h.frame, h.side), balls.begin());
        // Two hands on a hilt may be nearest at their wrists.
        balls.back() = {h.frame.source.hand(h.side, HandPoint::Heel), h.frame.target.hand(h.side, HandPoint::Heel),
                        heelImportance};
        return balls;
    };
    const auto touchingAt = [&](float radii) {
        const float flat = (1 - grip) * tuning::slimPalms * hand.frame.target.model.scale();
        return guessed ? radii - tuning::claspPress * std::max(radii - flat, 0.0F) : radii;
    };
    const auto others = ballsOf(other);
    for (const TouchBalls& own : ballsOf(hand))
        for (const TouchBalls& theirs : others) {
            const Vec3 offset = own.source.centre + parting - theirs.source.centre;
            const float kept = keptGap(hand.frame, offset.norm() - own.source.radius - theirs.source.radius, error);
            const Vec3 direction = between * directionOr(offset, Vec3::UnitX());
            goal.point = own.target.centre;
            goal.closing = direction * (-kept * ratio);
            goal.shift = theirs.target.centre + direction * touchingAt(own.target.radius + theirs.target.radius) -
                         goal.closing - goal.point;
            goal.gap = kept / scale;
            goal.weight = own.importance * theirs.importance * weightAtGap(goal.gap, range);
            mean.add(goal);
        }
    mean.appendTo(goals);
    const Vec3 palms = hand.frame.source.hand(hand.side, HandPoint::Palm).centre - others[0].source.centre;
    return between * directionOr(palms + parting, Vec3::Zero());
}

void addJointGoals(std::vector<SkinGoal>& goals, const FramePair& frame, Limb limb) {
    const auto addBall = [&](Role role, const TouchBalls& balls) {
        const float within = balls.source.radius + tuning::jointRange * frame.source.model.scale();
        // Where an elbow lies along the trunk is set by the length of the arm.
        for (const BodyPart part : partsFacing(limb))
            if (const auto hit = part == BodyPart::Trunk
                                     ? std::nullopt
                                     : frame.source.skin[part].nearest(balls.source.centre, within)) {
                GoalMean mean({limb, false, obstacleOf(part), frame.target.joint(role)});
                mean.add(goalBy(frame, frame, limb, part, balls, *hit, Vec3::Zero(), SkinGoal::range));
                mean.appendTo(goals);
            }
    };
    addBall(limbRoles[limb].upper, {frame.source.middleBall(limb), frame.target.middleBall(limb), 1});
    if (!limbRoles[limb].isArm)
        addBall(limbRoles[limb].end, {endBall(frame.source, limb), endBall(frame.target, limb), 1});
}

} // namespace understudy
