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
SkinPoint onCharacter(const FramePair& frame, ShellCoordinate place) {
    const SkinPoint skin = frame.bodies.counterpart(BodyPart::Trunk, place);
    const RigidMotion motion = frame.target.skin[BodyPart::Trunk].motionAt(skin.position);
    return {motion * skin.position, motion.turn * skin.normal};
}

/// The nearest skins of two trunks, from the places at which their spines are nearest. That is a weighted mean, so
/// that it stays put along parallel backs.
std::optional<Meeting> trunkMeeting(const FramePair& own, const FramePair& other, float range) {
    constexpr int samples = 5;
    constexpr float softness = 0.02F; // Metres.
    constexpr float outside = 0.2F;
    const auto spine = [](const PosedBody& body) {
        const Shell& shell = body.model.surface().parts[BodyPart::Trunk];
        std::array<Vec3, samples> points;
        for (int i = 0; i < samples; ++i) {
            const Vec3 point = shell.start + (shell.end - shell.start) * (static_cast<float>(i) / (samples - 1));
            points[i] = body.skin[BodyPart::Trunk].motionAt(point) * point;
        }
        return points;
    };
    const float scale = own.source.model.scale();
    const auto others = spine(other.source);
    Eigen::Matrix<double, 3, 2> sums = Eigen::Matrix<double, 3, 2>::Zero();
    double total = 0;
    for (const Vec3& a : spine(own.source))
        for (const Vec3& b : others) {
            const double weight = std::exp(-double{(a - b).norm() / (softness * scale)});
            sums.col(0) += a.cast<double>() * weight;
            sums.col(1) += b.cast<double>() * weight;
            total += weight;
        }
    if (total < 1e-200)
        return std::nullopt;
    const Vec3 a = (sums.col(0) / total).cast<float>();
    const Vec3 b = (sums.col(1) / total).cast<float>();
    // Guessed trunks may be deep in each other, so each skin is sought from outside, on the other's side.
    const Vec3 normal = directionOr(a - b, Vec3::UnitY());
    Meeting meeting{.goal = {.ofHand = false}};
    const auto ours = own.source.skin[BodyPart::Trunk].nearest(a - normal * (outside * scale), scale);
    const auto theirs = other.source.skin[BodyPart::Trunk].nearest(b + normal * (outside * scale), scale);
    const float gap = ours && theirs ? std::max((ours->skin.position - theirs->skin.position).dot(normal), 0.0F) : 0;
    if (!ours || !theirs || gap > range * scale)
        return std::nullopt;
    const SkinPoint from = onCharacter(own, ours->place);
    const SkinPoint to = onCharacter(other, theirs->place);
    meeting.goal.gap = gap / scale;
    meeting.goal.point = from.position;
    meeting.goal.closing = normal * -gap;
    meeting.goal.shift = to.position - meeting.goal.closing - from.position;
    return meeting;
}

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

void MeetingFinder::addHands(std::vector<Meeting>& meetings, std::span<const FramePair* const> frames, int actor,
                             int other, int sample) const {
    thread_local std::vector<SkinGoal> goals;
    for (const Side side : allOf<Side>()) {
        const bool asked = parties_[actor].hands[side].asked(sample) > 0;
        goals.clear();
        addHoldGoals(goals, {*frames[actor], side}, *frames[other],
                     asked ? tuning::askedRange : tuning::handOnBody.range);
        for (const SkinGoal& goal : goals)
            meetings.push_back({actor, other, goal});
        for (const Side otherSide : allOf<Side>()) {
            goals.clear();
            if (actor < other)
                addHandToHandGoal(goals, {*frames[actor], side}, {*frames[other], otherSide},
                                  asked || parties_[other].hands[otherSide].asked(sample) > 0
                                      ? tuning::askedRange
                                      : tuning::handOnHand.range);
            for (SkinGoal& goal : goals) {
                goal.weight *= tuning::handsFirst;
                meetings.push_back({actor, other, goal, otherSide});
            }
        }
    }
}

/// A prop keeps its size, so a palm belongs on the very place that the performer's was nearest to.
void MeetingFinder::addProps(std::vector<Meeting>& meetings, const FramePair& frame, int actor, int sample) const {
    const float scale = frame.source.model.scale();
    for (int index = 0; index < std::ssize(scenery_.props); ++index)
        for (const Side side : allOf<Side>()) {
            const PropBody& prop = scenery_.props[index];
            const float range =
                parties_[actor].hands[side].asked(sample) > 0 ? tuning::askedRange : tuning::handOnProp.range;
            const Transform toProp = prop.performed[solved_.frame(sample)].inverse();
            const Ball palm = frame.source.hand(side, HandPoint::Palm);
            const Ball tip = frame.source.hand(side, HandPoint::MiddleTip);
            const auto hit = prop.mesh.nearest(toProp * palm.centre, range * scale);
            if (!hit)
                continue;
            const auto tipHit = prop.mesh.nearest(toProp * tip.centre, hit->distance);
            const float clearance = std::max(hit->distance - palm.radius, 0.0F);
            const Transform& place = prop.track[solved_.frame(sample)];
            const Ball own = frame.target.hand(side, HandPoint::Palm);
            SkinGoal goal{armOf(side), true, ContactObstacle::Prop, frame.target.joint(limbRoles[armOf(side)].end)};
            goal.point = own.centre;
            goal.shift = place * Vec3(toProp * palm.centre + hit->normal * (own.radius + clearance - hit->distance)) -
                         own.centre;
            goal.closing = place.rotation * hit->normal * -clearance;
            goal.gap = std::min(clearance, tipHit ? std::max(tipHit->distance - tip.radius, 0.0F) : clearance) / scale;
            goal.weight = tuning::handsFirst * weightAtGap(goal.gap, range);
            meetings.push_back({actor, index, goal});
        }
}

/// Shares each hand among its meetings, and closes the gaps of those that are touches.
void MeetingFinder::settle(std::vector<Meeting>& meetings, int sample) const {
    std::vector<EnumArray<Side, float>> totals(actors_.size());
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

std::vector<Meeting> MeetingFinder::find(const FramePose& pose) const {
    struct Posed {
        Posed(const BodyPair& bodies, const PosedActor& actor, const Quat& heading)
            : source(bodies.source, actor.performerWorld),
              target(bodies.target, actor.copiedWorld), frame{bodies, source, target, heading} {}

        PosedBody source;
        PosedBody target;
        FramePair frame;
    };
    const int count = static_cast<int>(actors_.size());
    std::vector<std::optional<Posed>> posed(count);
    std::vector<const FramePair*> frames(count);
    for (int actor = 0; actor < count; ++actor)
        if (const std::optional<BodyPair>& bodies = parties_[actor].bodies)
            frames[actor] = &posed[actor].emplace(*bodies, pose.actors[actor], actors_[actor]->copied.heading).frame;

    std::vector<Meeting> meetings;
    for (int actor = 0; actor < count; ++actor) {
        if (frames[actor] == nullptr)
            continue;
        addProps(meetings, *frames[actor], actor, pose.sample);
        for (int other = 0; other < count; ++other) {
            if (other == actor || frames[other] == nullptr)
                continue;
            addHands(meetings, frames, actor, other, pose.sample);
            const bool asked = parties_[actor].trunk.asked(pose.sample) + parties_[other].trunk.asked(pose.sample) > 0;
            if (auto trunks = actor < other ? trunkMeeting(*frames[actor], *frames[other],
                                                           asked ? tuning::askedRange : tuning::trunkOnTrunk.range)
                                            : std::nullopt) {
                trunks->actor = actor;
                trunks->other = other;
                meetings.push_back(*trunks);
            }
        }
    }
    settle(meetings, pose.sample);
    return meetings;
}

} // namespace understudy
