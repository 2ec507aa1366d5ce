#include "core/solve/egocentric.h"

namespace understudy {
namespace {

/// A fingertip counts for less than the palm, so it leads only when it is clearly the nearer.
struct TouchPoint {
    HandPoint point;
    float importance;
};

/// The last is for a hand by the other one: two hands on a hilt may be nearest at their wrists.
constexpr std::array<TouchPoint, 5> touchPoints{{{HandPoint::Palm, 1},
                                                 {HandPoint::MiddleKnuckle, 0.3F},
                                                 {HandPoint::MiddleTip, 0.04F},
                                                 {HandPoint::IndexTip, 0.04F},
                                                 {HandPoint::Heel, 0.5F}}};

/// A touch point on both bodies.
struct TouchBalls {
    const Ball& source;
    const Ball& target;
    float importance;
};

TouchBalls ballsOf(const HandOf& hand, TouchPoint touch) {
    return {hand.frame.source.hand(hand.side, touch.point), hand.frame.target.hand(hand.side, touch.point),
            touch.importance};
}

WideVec3 girdle(const PosedBody& body, Role leftRole) {
    return (body.position(leftRole) + body.position(mirrored(leftRole))) * 0.5F;
}

/// The bones on the way from a limb's end to a part. A bone that is not on the way is zero.
using BonePath = std::array<WideVec3, 6>;

BonePath pathTo(const PosedBody& body, Limb limb, BodyPart part) {
    const WideLimb own = body.points(limb);
    const WideVec3 shoulders = girdle(body, Role::LeftUpperArm);
    const WideVec3 hips = girdle(body, Role::LeftUpperLeg);
    const WideVec3& start = limbRoles[limb].isArm ? shoulders : hips;
    BonePath path{own.end - own.middle, own.middle - own.root, own.root - start,
                  WideVec3::zero(),     WideVec3::zero(),      WideVec3::zero()};
    if (part == BodyPart::Trunk)
        path[3] = (shoulders - hips) * 0.5F;
    if (part == BodyPart::Head) {
        path[3] = shoulders - start;
        path[4] = body.pose.position(body.model.carrier(part)) - shoulders;
    }
    for (const Limb other : allOf<Limb>())
        if (part == limbParts[other].upper || part == limbParts[other].lower) {
            const WideLimb distant = body.points(other);
            const float lower = part == limbParts[other].lower ? 0.5F : 0;
            path[3] = distant.root - start;
            path[4] = (distant.middle - distant.root) * (0.5F + lower);
            path[5] = (distant.end - distant.middle) * lower;
        }
    return path;
}

/// How much longer the character's bones are than the performer's, counting each as far as it lies along `direction`.
WideFloat pathRatio(const FramePair& frame, Limb limb, BodyPart part, const WideVec3& direction) {
    const BonePath from = pathTo(frame.source, limb, part);
    const BonePath to = pathTo(frame.target, limb, part);
    WideFloat source = 1e-3F * frame.source.model.scale();
    WideFloat target = 1e-3F * frame.target.model.scale();
    for (std::size_t k = 0; k < from.size(); ++k) {
        const WideFloat along = abs(from[k].dot(direction));
        source += along;
        target += along * sqrt(to[k].squaredNorm() / (from[k].squaredNorm() + 1e-12F));
    }
    return target / source;
}

/// A guessed skin is a centimetre or two out, so skins that nearly meet did meet.
WideFloat keptGap(const FramePair& frame, const WideFloat& clearance, const WideFloat& error = tuning::guessError) {
    const SurfaceModel& source = frame.bodies.source;
    if (frame.bodies.trustsSourceDepth())
        return clearance;
    if (source.surface().evidence != SurfaceEvidence::Proportions)
        return max(clearance, 0);
    return clearance * smoothStep(0, error * source.scale(), clearance);
}

ContactObstacle obstacleOf(BodyPart part) {
    if (part == BodyPart::Trunk || part == BodyPart::Head)
        return part == BodyPart::Head ? ContactObstacle::Head : ContactObstacle::Trunk;
    return part < BodyPart::RightUpperArm ? ContactObstacle::Leg : ContactObstacle::Arm;
}

/// What differs from lane to lane of a SkinGoal.
struct PointGoal {
    WideInt onto = noJoint;
    WideVec3 point = WideVec3::zero();
    WideVec3 shift = WideVec3::zero();
    WideVec3 closing = WideVec3::zero();
    WideVec3 turn = WideVec3::zero();
    WideFloat weight = 0;
    WideFloat gap = std::numeric_limits<float>::max();
};

/// The weighted mean of the goals of a hand's points.
class GoalMean {
public:
    const WideFloat& weight() const { return sum_.weight; }

    void add(const PointGoal& goal, const WideMask& lanes) {
        const WideFloat weight = where(lanes, goal.weight, 0);
        sum_.point += goal.point * weight;
        sum_.shift += goal.shift * weight;
        sum_.closing += goal.closing * weight;
        sum_.turn += goal.turn * weight;
        sum_.onto = where(lanes && 2 * weight >= sum_.weight, goal.onto, sum_.onto);
        sum_.weight += weight;
        sum_.gap = where(lanes, min(sum_.gap, goal.gap), sum_.gap);
    }

    /// Completes a goal in each lane where it has at least this weight.
    void appendTo(LaneGoals& goals, const SkinGoal& kind, const WideFloat& leastWeight = 0) const {
        forEachLane(sum_.weight >= max(leastWeight, 1e-20F), [&](int lane) {
            const float share = 1 / sum_.weight[lane];
            goals[lane].push_back({kind.limb, kind.ofHand, kind.obstacle, kind.joint, sum_.onto[lane],
                                   sum_.point.lane(lane) * share, sum_.shift.lane(lane) * share,
                                   sum_.closing.lane(lane) * share, sum_.turn.lane(lane) * share, sum_.weight[lane],
                                   sum_.gap[lane]});
        });
    }

private:
    PointGoal sum_;
};

/// A ball's goal by one of the owner's parts: the same place on the character's skin, and the same offset from it.
/// `underside` is the performer's palm normal, or zero where nothing turns.
PointGoal goalBy(const FramePair& frame, const FramePair& owner, Limb limb, BodyPart part, const TouchBalls& balls,
                 const WideSkinHit& hit, const WideVec3& underside, const WideFloat& range) {
    const WideFloat clearance = hit.distance - balls.source.radius;
    const SkinPointOf<WideFloat> place = owner.bodies.counterpart(part, hit.place);
    const WideMotion motion = owner.target.skin[part].motionAt(place.position);
    const WideVec3 normal = motion.turn * place.normal;
    const WideQuat carry = WideQuat::of(motion.turn * hit.turn.transpose());
    const WideQuat turn = rotationBetween(carry * hit.skin.normal, normal) * carry;

    const WideVec3 aside = across(balls.source.centre - hit.skin.position, hit.skin.normal);
    const WideFloat ratio = &frame == &owner ? pathRatio(frame, limb, part, hit.skin.normal)
                                             : frame.target.model.scale() / frame.source.model.scale();
    const WideVec3 offset = (normal * keptGap(frame, clearance) + turn * aside) * ratio;
    const WideFloat flat = smoothStep(0.3F, 0.8F, abs(underside.dot(hit.skin.normal)));
    const WideFloat gap = clearance / frame.source.model.scale();
    return {owner.target.skin[part].carrierAt(place.position),
            balls.target.centre,
            motion * place.position + normal * balls.target.radius + offset - balls.target.centre,
            -offset,
            rotationVector(turn * WideQuat(frame.heading.conjugate())) * flat,
            balls.importance * weightAtGap(gap, range),
            gap};
}

/// The gap beyond which a point of this importance would add nothing to `weight`.
WideFloat usefulRange(float importance, const WideFloat& weight, const WideFloat& range) {
    const WideFloat outweighed = importance / (tuning::negligible * max(weight, 1e-30F));
    return clamp(tuning::halfWeightGap * (sqrt(sqrt(outweighed)) - 1), 0, range);
}

constexpr std::array solidParts{BodyPart::Trunk,      BodyPart::Head,     BodyPart::LeftThigh,
                                BodyPart::RightThigh, BodyPart::LeftShin, BodyPart::RightShin};

/// Against the solid parts of `owner`, and those arms.
void addGoalsOn(LaneGoals& goals, const HandOf& hand, const FramePair& owner, std::initializer_list<Limb> arms,
                const WideFloat& range) {
    const FramePair& frame = hand.frame;
    const Limb limb = armOf(hand.side);
    const float scale = frame.source.model.scale();
    std::array<BodyPart, enumCount<BodyPart>> parts{};
    auto* last = std::ranges::copy(solidParts, parts.begin()).out;
    for (const Limb arm : arms) {
        *last++ = limbParts[arm].upper;
        *last++ = limbParts[arm].lower;
    }
    vectorised([&] {
        const WideFloat reach = range * scale + 0.6F * frame.source.model.surface().palms[hand.side].length;
        EnumArray<BodyPart, std::optional<GoalMean>> means;
        WideFloat total = 0;
        for (const BodyPart part : std::span(parts.begin(), last)) {
            const WidePosedShell& skin = owner.source.skin[part];
            const WideMask near = skin.mayReach(frame.source.hand(hand.side, HandPoint::MiddleKnuckle).centre, reach);
            if (!anyLane(near))
                continue;
            GoalMean& mean = means[part].emplace();
            for (const TouchPoint touch : std::span(touchPoints).first(touchPoints.size() - 1)) {
                const TouchBalls balls = ballsOf(hand, touch);
                const WideFloat within = usefulRange(balls.importance, total + mean.weight(), range) * scale;
                if (const WideSkinHit hit = skin.nearest(balls.source.centre, balls.source.radius + within, near))
                    mean.add(goalBy(frame, owner, limb, part, balls, hit, frame.source.palmNormals[hand.side], range),
                             hit.found);
            }
            total += mean.weight();
        }
        for (const BodyPart part : std::span(parts.begin(), last))
            if (const std::optional<GoalMean>& mean = means[part])
                mean->appendTo(goals, {limb, true, obstacleOf(part), frame.target.joint(limbRoles[limb].end)},
                               tuning::negligible * total);
    });
}

/// From the right palm toward the left, by the way that they face.
WideVec3 facingAxis(const PosedBody& body) {
    return directionOr(body.palmNormals[Side::Right] - body.palmNormals[Side::Left], WideVec3::zero());
}

/// The shift that takes a performer's left hand out of the right one, where the take has their palms sunk together.
/// Each belongs on the side that its normal says.
WideVec3 uncrossing(const PosedBody& body) {
    const WideVec3 axis = facingAxis(body);
    WideFloat sunk = 0;
    for (const HandPoint point : {HandPoint::MiddleKnuckle, HandPoint::Palm}) {
        const Ball& a = body.hand(Side::Left, point);
        const Ball& b = body.hand(Side::Right, point);
        sunk = max(sunk, a.radius + b.radius - (a.centre - b.centre).dot(axis));
    }
    const float length = body.model.surface().palms[Side::Left].length;
    return axis * (sunk * palmToPalm(body, tuning::overlappingPalms) * smoothStep(length, 0.6F * length, sunk));
}

/// Two hands, and the means of their sizes.
struct HandPair {
    const HandOf& hand;
    const HandOf& other;

    template <class BodyOf>
    float scale(BodyOf body) const {
        return (body(hand.frame).model.scale() + body(other.frame).model.scale()) / 2;
    }
    template <class BodyOf>
    float length(BodyOf body) const {
        return (body(hand.frame).model.surface().palms[hand.side].length +
                body(other.frame).model.surface().palms[other.side].length) /
               2;
    }
};

const PosedBody& performerOf(const FramePair& frame) {
    return frame.source;
}

const PosedBody& characterOf(const FramePair& frame) {
    return frame.target;
}

JointIndex wristOf(const PosedBody& body, Side side) {
    return body.joint(limbRoles[armOf(side)].end);
}

/// How far a character's hand has turned from the performer's.
WideQuat turnFromPerformer(const HandOf& hand) {
    const auto carrier = [&](const PosedBody& body) { return body.carrier(wristOf(body, hand.side)).rotation; };
    return carrier(hand.frame.target) * carrier(hand.frame.source).conjugate();
}

/// As addHandToHandGoal(), in the lanes where the hands are near.
WideVec3 addGoalOfNearHands(LaneGoals& goals, const HandPair& pair, const WideFloat& range, const WideMask& lanes) {
    const auto& [hand, other] = pair;
    const float scale = pair.scale(performerOf);
    // Small hands have a small gap, but huge ones no wider a gap than the body's size gives.
    const float ratio = std::min(pair.length(characterOf) / pair.length(performerOf), pair.scale(characterOf) / scale);
    // They keep their angle to each other.
    const std::array turns{turnFromPerformer(hand), turnFromPerformer(other)};
    const WideMat3 between = blended(turns[0], turns[1], 0.5F).toRotationMatrix();
    PointGoal goal{.onto = wristOf(other.frame.target, other.side),
                   .turn = rotationVector(turns[1] * turns[0].conjugate())};
    const bool ownHands = &hand.frame == &other.frame;
    const WideVec3 parting = ownHands ? uncrossing(hand.frame.source) : WideVec3::zero();
    // Flat palms keep their gap. Any other two hands are drawn closer, as on a hilt.
    const bool guessed = ownHands && !hand.frame.bodies.trustsSourceDepth();
    const WideFloat grip = guessed ? 1 - palmToPalm(hand.frame.source, tuning::alignedPalms) : 0;
    const WideFloat error = lerp(tuning::guessError, tuning::gripError, grip);
    const WideFloat flat = (1 - grip) * (tuning::slimPalms * hand.frame.target.model.scale());
    GoalMean mean;
    for (const TouchPoint ownPoint : touchPoints)
        for (const TouchPoint theirPoint : touchPoints) {
            const TouchBalls own = ballsOf(hand, ownPoint);
            const TouchBalls theirs = ballsOf(other, theirPoint);
            const WideVec3 offset = own.source.centre + parting - theirs.source.centre;
            const WideFloat kept = keptGap(hand.frame, offset.norm() - own.source.radius - theirs.source.radius, error);
            const WideVec3 direction = between * directionOr(offset, {1, 0, 0});
            const WideFloat radii = own.target.radius + theirs.target.radius;
            const WideFloat touching = guessed ? radii - tuning::claspPress * max(radii - flat, 0) : radii;
            goal.point = own.target.centre;
            goal.closing = direction * (kept * -ratio);
            goal.shift = theirs.target.centre + direction * touching - goal.closing - goal.point;
            goal.gap = kept * (1 / scale);
            goal.weight = own.importance * theirs.importance * weightAtGap(goal.gap, range);
            mean.add(goal, lanes);
        }
    mean.appendTo(goals, {armOf(hand.side), true, ContactObstacle::Hand, wristOf(hand.frame.target, hand.side)});
    const WideVec3 palms = ballsOf(hand, touchPoints[0]).source.centre - ballsOf(other, touchPoints[0]).source.centre;
    return where(lanes, between * directionOr(palms + parting, WideVec3::zero()), WideVec3::zero());
}

/// For a ball that rides on the joint of a role.
void addBallGoals(LaneGoals& goals, const FramePair& frame, Limb limb, Role role, const TouchBalls& balls,
                  const WideMask& lanes) {
    vectorised([&] {
        const WideFloat within = balls.source.radius + tuning::jointRange * frame.source.model.scale();
        for (const BodyPart part : partsFacing(limb)) {
            if (part == BodyPart::Trunk) // Where an elbow lies along the trunk is set by the length of the arm.
                continue;
            if (const WideSkinHit hit = frame.source.skin[part].nearest(balls.source.centre, within, lanes)) {
                GoalMean mean;
                mean.add(goalBy(frame, frame, limb, part, balls, hit, WideVec3::zero(), SkinGoal::range), hit.found);
                mean.appendTo(goals, {limb, false, obstacleOf(part), frame.target.joint(role)});
            }
        }
    });
}

} // namespace

[[gnu::noinline]] WideFloat palmToPalm(const PosedBody& body, float aside) {
    return vectorised([&] {
        const WideVec3 axis = facingAxis(body);
        const WideFloat facing = -body.palmNormals[Side::Left].dot(body.palmNormals[Side::Right]);
        const WideVec3 shoulders =
            (body.position(Role::LeftUpperArm) - body.position(Role::RightUpperArm)).normalized();
        const WideVec3 apart =
            body.hand(Side::Left, HandPoint::Palm).centre - body.hand(Side::Right, HandPoint::Palm).centre;
        const WideFloat offset = across(apart, axis).norm() / body.model.surface().palms[Side::Left].length;
        return smoothStep(0.2F, 0.6F, facing) * smoothStep(-0.5F, 0, axis.dot(shoulders)) *
               smoothStep(aside + 0.25F, aside, offset);
    });
}

std::span<const BodyPart> partsFacing(Limb limb) {
    static constexpr EnumArray<Side, std::array<BodyPart, 3>> forLegs{
        {{{BodyPart::Head, BodyPart::RightThigh, BodyPart::RightShin},
          {BodyPart::Head, BodyPart::LeftThigh, BodyPart::LeftShin}}}};
    if (limbRoles[limb].isArm)
        return solidParts;
    return forLegs[limbRoles[limb].side];
}

Ball endBall(const PosedBody& body, Limb limb) {
    const LimbRoles& roles = limbRoles[limb];
    if (roles.isArm)
        return body.hand(roles.side, HandPoint::Palm);
    const auto& sole = body.model.sole(roles.side);
    const float radius = body.model.surface().soles[roles.side].halfWidth;
    return vectorised([&] {
        const WideVec3 arch =
            (sole[SolePoint::Heel].centre(body.pose) * 2 + sole[SolePoint::InnerBall].centre(body.pose) +
             sole[SolePoint::OuterBall].centre(body.pose)) *
            0.25F;
        return Ball{arch - body.model.underside(limb, body.pose) * radius, radius};
    });
}

void addHandGoals(LaneGoals& goals, const FramePair& frame, Side side, const WideFloat& range) {
    addGoalsOn(goals, {frame, side}, frame, {otherLimb(armOf(side))}, range);
}

void addHoldGoals(LaneGoals& goals, const HandOf& hand, const FramePair& other, const WideFloat& range) {
    addGoalsOn(goals, hand, other, {Limb::LeftArm, Limb::RightArm}, range);
}

WideVec3 addHandToHandGoal(LaneGoals& goals, const HandOf& hand, const HandOf& other, const WideFloat& range) {
    const HandPair pair{hand, other};
    return vectorised([&] {
        const WideVec3 apart = hand.frame.source.hand(hand.side, HandPoint::MiddleKnuckle).centre -
                               other.frame.source.hand(other.side, HandPoint::MiddleKnuckle).centre;
        const WideMask near = apart.norm() <= range * pair.scale(performerOf) + 1.2F * pair.length(performerOf);
        return anyLane(near) ? addGoalOfNearHands(goals, pair, range, near) : WideVec3::zero();
    });
}

void addJointGoals(LaneGoals& goals, const FramePair& frame, Limb limb, const WideMask& lanes) {
    if (!anyLane(lanes))
        return;
    const std::array middles = vectorised([&] {
        return std::array{frame.source.middleBall(limb), frame.target.middleBall(limb)};
    });
    addBallGoals(goals, frame, limb, limbRoles[limb].upper, {middles[0], middles[1], 1}, lanes);
    if (!limbRoles[limb].isArm)
        addBallGoals(goals, frame, limb, limbRoles[limb].end,
                     {endBall(frame.source, limb), endBall(frame.target, limb), 1}, lanes);
}

} // namespace understudy
