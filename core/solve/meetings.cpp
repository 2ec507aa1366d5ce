#include "core/solve/meetings.h"

namespace understudy {
namespace {

const tuning::Closeness& closenessOf(const SkinGoal& goal) {
    if (!goal.ofHand)
        return tuning::trunkOnTrunk;
    return goal.obstacle == ContactObstacle::Hand   ? tuning::handOnHand
           : goal.obstacle == ContactObstacle::Prop ? tuning::handOnProp
                                                    : tuning::handOnBody;
}

/// A place on a performer's trunk, on the character's.
WideVec3 onCharacter(const FramePair& frame, const ShellPlace<WideFloat>& place) {
    const WideVec3 skin = frame.bodies.counterpart(BodyPart::Trunk, place).position;
    return frame.target.skin[BodyPart::Trunk].motionAt(skin) * skin;
}

/// The places at which two spines are nearest. They are weighted means, so that they stay put along parallel backs.
std::array<WideVec3, 2> nearestOfSpines(const PosedBody& own, const PosedBody& other) {
    constexpr int count = 5;
    constexpr float softness = 0.02F; // Metres.
    std::array<std::array<WideVec3, count>, 2> spines;
    for (std::size_t which = 0; which < spines.size(); ++which) {
        const PosedBody& body = which == 0 ? own : other;
        const Shell& shell = body.model.surface().parts[BodyPart::Trunk];
        for (int i = 0; i < count; ++i) {
            const Vec3 point = shell.start + (shell.end - shell.start) * (static_cast<float>(i) / (count - 1));
            spines[which][i] = body.skin[BodyPart::Trunk].motionAt(point) * point;
        }
    }
    WideFloat least = std::numeric_limits<float>::max();
    for (const WideVec3& a : spines[0])
        for (const WideVec3& b : spines[1])
            least = min(least, (a - b).squaredNorm());
    least = sqrt(least);
    std::array sums{WideVec3::zero(), WideVec3::zero()};
    WideFloat total = 0;
    for (const WideVec3& a : spines[0])
        for (const WideVec3& b : spines[1]) {
            const WideFloat weight = exp(max((least - (a - b).norm()) * (1 / (softness * own.model.scale())), -40));
            sums[0] += a * weight;
            sums[1] += b * weight;
            total += weight;
        }
    return {sums[0] / total, sums[1] / total};
}

WideFloat rangeOf(const tuning::Closeness& closeness, const WideMask& asked) {
    return where(asked, WideFloat(tuning::askedRange), closeness.range);
}

/// An actor's two bodies, in the frames of a pose.
struct PosedPair {
    PosedPair(const BodyPair& bodies, const PosedActor& actor, const Quat& heading)
        : source(bodies.source, actor.performerWorld),
          target(bodies.target, actor.copiedWorld), frame{bodies, source, target, heading} {}

    PosedBody source;
    PosedBody target;
    FramePair frame;
};

} // namespace

MeetingFinder::MeetingFinder(std::span<Actor* const> actors, const Scenery& scenery, const SolvedFrames& solved)
    : actors_(actors), scenery_(scenery), solved_(solved), parties_(actors.size()) {
    for (std::size_t index = 0; index < actors.size(); ++index) {
        const Actor& actor = *actors[index];
        if (actor.source.surface != nullptr && actor.target.surface != nullptr)
            parties_[index].bodies.emplace(actor.source, actor.target);
        for (const Side side : allOf<Side>())
            parties_[index].hands[side] = steering(actor, ContactKind::Hold, armOf(side));
        parties_[index].trunk = steering(actor, ContactKind::Rest, Site::trunk());
    }
}

MeetingFinder::Steering MeetingFinder::steering(const Actor& actor, ContactKind kind, Site site) const {
    Steering steering;
    for (const ContactCorrection& correction : actor.corrections(kind)) {
        if (correction.site != site || correction.frames.size() <= 0)
            continue;
        steering.decided.resize(solved_.count());
        steering.weight.resize(solved_.count());
        solved_.paint(steering.decided, correction.frames, 1);
        solved_.paint(steering.weight, correction.frames, std::min(correction.weight, 1.0F));
    }
    for (std::vector<float>* track : {&steering.decided, &steering.weight})
        if (!track->empty())
            *track = solved_.eased(*track, tuning::touchEase);
    return steering;
}

const MeetingFinder::Steering& MeetingFinder::steeringOf(const Meeting& meeting, bool other) const {
    const bool mutual =
        other && !meeting.onProp() && (!meeting.goal.ofHand || meeting.goal.obstacle == ContactObstacle::Hand);
    const Party& party = parties_[mutual ? meeting.other : meeting.actor];
    return meeting.goal.ofHand ? party.hands[mutual ? meeting.otherSide : meeting.side()] : party.trunk;
}

float MeetingFinder::corrected(const Meeting& meeting, int sample, float share) const {
    for (const bool other : {false, true})
        if (const Steering& steering = steeringOf(meeting, other); !steering.decided.empty())
            share =
                share * (1 - steering.decided[sample]) + steering.weight[sample] * smoothStep(0.1F, 0.5F, meeting.part);
    return std::min(share, 1.0F) * actors_[meeting.actor]->effect(meeting.goal.obstacle == ContactObstacle::Hand
                                                                      ? Stage::HandToHand
                                                                      : Stage::Touches);
}

bool MeetingFinder::mayMeet(int actor, int other, std::span<const WideBox> boxes, const Bundle& samples) const {
    const auto asks = [&](const Party& party) {
        return anyLane(party.trunk.asked(samples) || party.hands[Side::Left].asked(samples) ||
                       party.hands[Side::Right].asked(samples));
    };
    const float scale = std::max(actors_[actor]->performer.scale(), actors_[other]->performer.scale());
    return parties_[actor].bodies && parties_[other].bodies && vectorised([&] {
               return anyLane(boxes[actor].gapTo(boxes[other]) < tuning::handOnHand.range * scale) ||
                      asks(parties_[actor]) || asks(parties_[other]);
           });
}

void MeetingFinder::addHands(LaneMeetings& meetings, const Encounter& pair, const Bundle& samples) const {
    thread_local LaneGoals goals;
    const auto keep = [&](float factor, Side otherSide) {
        for (int lane = 0; lane < laneCount; ++lane) {
            for (const SkinGoal& goal : goals[lane])
                meetings[lane].emplace_back(Meeting{pair.actor, pair.other, goal, otherSide}).goal.weight *= factor;
            goals[lane].clear();
        }
    };
    for (const Side side : allOf<Side>()) {
        const WideMask asked = parties_[pair.actor].hands[side].asked(samples);
        addHoldGoals(goals, {pair.own, side}, pair.others, rangeOf(tuning::handOnBody, asked));
        keep(1, Side::Left);
        if (pair.actor > pair.other)
            continue;
        for (const Side otherSide : allOf<Side>()) {
            addHandToHandGoal(
                goals, {pair.own, side}, {pair.others, otherSide},
                rangeOf(tuning::handOnHand, asked || parties_[pair.other].hands[otherSide].asked(samples)));
            keep(tuning::handsFirst, otherSide);
        }
    }
}

/// The nearest skins of two trunks, from the places at which their spines are nearest.
void MeetingFinder::addTrunks(LaneMeetings& meetings, const Encounter& pair, const Bundle& samples) const {
    constexpr float outside = 0.2F;
    const float scale = pair.own.source.model.scale();
    const WideFloat range = scale * rangeOf(tuning::trunkOnTrunk, parties_[pair.actor].trunk.asked(samples) ||
                                                                      parties_[pair.other].trunk.asked(samples));
    const auto [a, b] = nearestOfSpines(pair.own.source, pair.others.source);
    // Guessed trunks may be deep in each other, so each skin is sought from outside, on the other's side.
    const WideVec3 normal = directionOr(a - b, {0, 1, 0});
    const WideSkinHit ours = pair.own.source.skin[BodyPart::Trunk].nearest(a - normal * (outside * scale), scale);
    const WideSkinHit theirs =
        pair.others.source.skin[BodyPart::Trunk].nearest(b + normal * (outside * scale), scale, ours.found);
    if (!theirs)
        return;
    const WideFloat gap = max((ours.skin.position - theirs.skin.position).dot(normal), 0);
    const WideMask near = theirs.found && gap <= range;
    if (!anyLane(near))
        return;
    const WideVec3 from = onCharacter(pair.own, ours.place);
    const WideVec3 shift = onCharacter(pair.others, theirs.place) + normal * gap - from;
    forEachLane(near, [&](int lane) {
        meetings[lane].push_back({pair.actor,
                                  pair.other,
                                  {.ofHand = false,
                                   .point = from.lane(lane),
                                   .shift = shift.lane(lane),
                                   .closing = normal.lane(lane) * -gap[lane],
                                   .gap = gap[lane] / scale}});
    });
}

/// A prop keeps its size, so a palm belongs on the very place that the performer's was nearest to.
void MeetingFinder::addProp(LaneMeetings& meetings, const HandOf& hand, int actor, int prop,
                            const Bundle& samples) const {
    const auto& [frame, side] = hand;
    const PropBody& body = scenery_.props[prop];
    const float scale = frame.source.model.scale();
    const WideFloat range = rangeOf(tuning::handOnProp, parties_[actor].hands[side].asked(samples));
    const WideTransform toProp = body.performedAt(solved_.frames(samples)).inverse();
    const Ball& palm = frame.source.hand(side, HandPoint::Palm);
    const Ball& tip = frame.source.hand(side, HandPoint::MiddleTip);
    const ObstacleHit hit = body.mesh.nearest(toProp * palm.centre, range * scale);
    if (!hit)
        return;
    const ObstacleHit tipHit = body.mesh.nearest(toProp * tip.centre, hit.distance, hit.found);
    const WideFloat clearance = max(hit.distance - palm.radius, 0);
    const WideTransform place = body.placeAt(solved_.frames(samples));
    const Ball& own = frame.target.hand(side, HandPoint::Palm);
    const WideVec3 shift =
        place * (toProp * palm.centre + hit.normal * (own.radius + clearance - hit.distance)) - own.centre;
    const WideVec3 closing = place.rotation * hit.normal * -clearance;
    const WideFloat gap = where(tipHit.found, clamp(tipHit.distance - tip.radius, 0, clearance), clearance) / scale;
    const WideFloat weight = tuning::handsFirst * weightAtGap(gap, range);
    const JointIndex wrist = frame.target.joint(limbRoles[armOf(side)].end);
    forEachLane(hit.found, [&](int lane) {
        meetings[lane].push_back({actor,
                                  prop,
                                  {armOf(hand.side), true, ContactObstacle::Prop, wrist, noJoint, own.centre.lane(lane),
                                   shift.lane(lane), closing.lane(lane), Vec3::Zero(), weight[lane], gap[lane]}});
    });
}

/// Shares each hand among its meetings, and closes the gaps of those that are touches.
void MeetingFinder::settle(std::vector<Meeting>& meetings, int sample) const {
    thread_local std::vector<EnumArray<Side, float>> totals;
    totals.assign(actors_.size(), {});
    for (const Meeting& meeting : meetings) {
        totals[meeting.actor][meeting.side()] += meeting.goal.weight;
        if (meeting.goal.obstacle == ContactObstacle::Hand)
            totals[meeting.other][meeting.otherSide] += meeting.goal.weight;
    }
    for (Meeting& meeting : meetings) {
        SkinGoal& goal = meeting.goal;
        const tuning::Closeness& closeness = closenessOf(goal);
        const float others = goal.obstacle == ContactObstacle::Hand ? totals[meeting.other][meeting.otherSide] : 0;
        const float asked = std::max(steeringOf(meeting, false).asked(sample), steeringOf(meeting, true).asked(sample));
        if (goal.ofHand)
            meeting.part = goal.weight / std::max({totals[meeting.actor][meeting.side()], others, 1e-30F}) *
                           (asked > 0 ? 1 : smoothStep(closeness.range, 0.6F * closeness.range, goal.gap));
        meeting.contact = smoothStep(closeness.parted, closeness.touching, goal.gap);
        goal.shift += goal.closing * std::max(meeting.contact, asked);
    }
}

void MeetingFinder::find(const FramePose& pose, LaneMeetings& meetings) const {
    const int count = static_cast<int>(actors_.size());
    std::vector<std::unique_ptr<PosedPair>> posed(count); // Only of those that may meet something.
    const auto frameOf = [&](int actor) -> const FramePair& {
        if (!posed[actor])
            posed[actor] = std::make_unique<PosedPair>(parties_[actor].bodies.value(), pose.actors[actor],
                                                       actors_[actor]->copied.heading);
        return posed[actor]->frame;
    };
    std::vector<WideBox> boxes;
    for (const PosedActor& actor : pose.actors)
        boxes.push_back(actor.performer.box());
    for (std::vector<Meeting>& own : meetings)
        own.clear();
    for (int actor = 0; actor < count; ++actor) {
        for (int prop = 0; prop < std::ssize(scenery_.props) && parties_[actor].bodies; ++prop)
            for (const Side side : allOf<Side>())
                vectorised(
                    [&, hand = HandOf{frameOf(actor), side}] { addProp(meetings, hand, actor, prop, pose.samples); });
        for (int other = 0; other < count; ++other) {
            if (other == actor || !mayMeet(actor, other, boxes, pose.samples))
                continue;
            const Encounter pair{actor, other, frameOf(actor), frameOf(other)};
            addHands(meetings, pair, pose.samples);
            if (actor < other)
                vectorised([&] { addTrunks(meetings, pair, pose.samples); });
        }
    }
    pose.samples.forEach([&](int lane, int sample) { settle(meetings[lane], sample); });
}

} // namespace understudy
