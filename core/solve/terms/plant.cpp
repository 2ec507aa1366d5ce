#include "core/anim/frame_runs.h"
#include "core/collision/segment_pairs.h"
#include "core/math/rotation.h"
#include "core/rig/stand_ins.h"
#include "core/robot/robot.h"
#include "core/solve/live_plant.h"
#include "core/solve/robot_tuning.h"
#include "core/solve/terms/term.h"

namespace understudy {
namespace {

/// Two places in reference space, and the joint that carries them.
struct RollingPivots {
    JointIndex joint;
    std::array<Vec3, 2> places;
};

/// A foot rolls about the back of its heel; and about its ball if its toes have skin to bend, or else about its tip.
/// One that is modelled on tiptoe rolls about the place that it stands on, which may go with its toes.
RollingPivots rollingPivots(const CollisionBody& body, int limb) {
    const LimbChain& chain = body.rig().limbs[limb];
    const std::vector<Hull>& hulls = body[body.endSegment(limb)].hulls;
    if (!chain.isLeg || chain.joints.size() < 3 || hulls.empty() || body.evidence() != SurfaceEvidence::Mesh)
        return {chain.end(), chain.pivots};
    const auto outermost = [&](const Vec3& direction) -> const Hull& {
        return *std::ranges::max_element(hulls, {},
                                         [&](const Hull& h) { return h.centre.dot(direction) + h.reach(direction); });
    };
    const auto edge = [&](float forward) {
        const Vec3 direction = Vec3(0, -2, forward).normalized();
        const Hull& hull = outermost(direction);
        const Vec3 corner = hull.centre + hull.outermost(direction);
        return Vec3(chain.pivots[forward > 0 ? 1 : 0].x(), corner.y(), corner.z());
    };
    if (const Vec3 lowest = edge(0); edge(-1).y() > lowest.y() + tuning::raisedHeel * body.scale())
        return {outermost(-Vec3::UnitY()).joint, {lowest, lowest}};
    const bool bends = std::ranges::any_of(hulls, [&](const Hull& hull) { return hull.joint != chain.end(); });
    return {chain.end(), {edge(-1), bends ? chain.pivots[1] : edge(1)}};
}

RobustLoss between(const RobustLoss& from, const RobustLoss& to, float share) {
    return {std::lerp(from.tolerance, to.tolerance, share), std::lerp(from.force, to.force, share)};
}

class PlantTerm : public Term {
public:
    PlantTerm(Actor& actor, const Scenery& scenery, const SolvedFrames& solved)
        : actor_(actor), solved_(solved), scene_(scenery.scene), floor_(actor.target.character.floor),
          plants_(actor.plants),
          grounds_(scene_ ? actor.body.rig().limbCount() : 0, std::vector<GroundPlane>(scene_ ? solved.count() : 0)),
          states_(actor.body.rig().limbCount(), std::vector<EndState>(solved.count())), runs_(states_.size()),
          goals_(states_.size()) {
        for (const Contact& contact :
             applyCorrections(detected(), actor.corrections(ContactKind::Plant), actor.motion.frameCount()))
            keep(contact);
        for (int limb = 0; limb < std::ssize(states_); ++limb)
            pivots_.push_back(rollingPivots(actor.body, limb));
        const Rig& rig = actor.body.rig();
        if (actor.effect(Stage::PushOut) > 0 && !actor.links.empty() && actor.robot == nullptr)
            for (const SegmentPair& pair : segmentPairs(actor.body))
                if (const int limb = actor.body[pair.probe].limb;
                    rig.limbs[limb].isLeg && actor.body[pair.obstacle].limb == (limb ^ 1))
                    legPairs_.push_back(pair);
    }

    void observe(const FramePose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const float scale = actor_.performer.scale();
        for (int limb = 0; limb < std::ssize(states_); ++limb) {
            const LimbChain& chain = actor_.body.rig().limbs[limb];
            const int end = actor_.body.endSegment(limb);
            EndState& state = states_[limb][pose.sample] = {};
            const Transform carrier = actor_.target.character.carrier(pivots_[limb].joint, posed.copiedWorld);
            state.pivots = {carrier * pivots_[limb].places[0], carrier * pivots_[limb].places[1]};
            const Quat rotation = actor_.target.character.carrier(chain.end(), posed.copiedWorld).rotation;
            const Vec3 left = rotation * Vec3::UnitX();
            state.heading = std::atan2(-left.z(), left.x());
            state.planted = plants_.limbs[limb][solved_.frame(pose.sample)];
            if (scene_)
                observeScene(pose, limb);
            if (state.planted[0] || state.planted[1])
                state.displacement += roomFor(posed, limb);
            const GroundPlane& ground = groundOf(limb, pose.sample);
            const GroundPlane performersFloor = scene_ ? ground : GroundPlane(actor_.source.character.floor);
            state.height = -findOverlaps(posed.proxy, end, allHulls, ground, distant).deepest(0);
            state.performerHeight = -findOverlaps(posed.performer, actor_.performer.endSegment(limb), allHulls,
                                                  performersFloor, 2 * tuning::onFloorHeight * scale)
                                         .deepest(-scale) /
                                    scale;
            state.underside = rotation * -Vec3::UnitY();
            if (const LimbChain& own = actor_.performer.rig().limbs[limb];
                own.isLeg && own.joints.size() == 3 && !actor_.body.rig().hasPaws && actor_.robot == nullptr)
                state.kneeling = smoothStep(
                    2 * tuning::kneelingHeight, tuning::kneelingHeight,
                    (posed.performerWorld.position(own.joints[1]).y() - actor_.source.character.floor) / scale);
            if (grounded(state) > 0)
                state.levelling = levelling(state.underside, -ground.normal()) *
                                  (grounded(state) * actor_.effect(Stage::Orientation));
        }
    }

    void plan() override {
        const PlantSettings settings = plantSettings();
        parallelFor(states_.size(), 1, [&](std::size_t limb, std::size_t) {
            goals_[limb] = planPlants(solved_, states_[limb], runs_[limb], settings);
        });
    }

    void follow(const FramePose& pose, float seconds) override {
        live_.resize(states_.size());
        for (int limb = 0; limb < std::ssize(states_); ++limb) {
            const EndState& state = states_[limb].front();
            const RigidMotion& motion = pose.linkage.motion(pivotLink(pose, limb));
            const std::array<Vec3, 2> moved{motion * state.pivots[0] - state.pivots[0],
                                            motion * state.pivots[1] - state.pivots[1]};
            goals_[limb] = {live_[limb].follow(state, moved, seconds, plantSettings())};
        }
    }

    float evaluate(FramePose& pose) const override {
        float cost = 0;
        for (int limb = 0; limb < std::ssize(states_); ++limb)
            if (actor_.freeLimbs[limb])
                cost += addRotation(pose, limb) + (supportOf(limb, pose.sample) > 0 ? addPlace(pose, limb) : 0);
        return cost;
    }

    void addMisses(const FramePose& pose, std::span<LimbMisses> misses) const override {
        for (const Limb limb : allOf<Limb>()) {
            const int index = static_cast<int>(limb);
            if (index >= std::ssize(goals_) || !actor_.freeLimbs[index] || goals_[index][pose.sample].support < 1)
                continue;
            Vec3 miss = pivotMiss(pose, index).miss;
            miss.y() = heightGoal(index, pose.sample) + lowest(pose, index, allHulls).deepest(0);
            misses[actor_.index][limb] = miss;
        }
    }

private:
    static constexpr float distant = 1e6F;

    struct PivotMiss {
        Vec3 pivot;
        Vec3 miss;
    };

    PlantSettings plantSettings() const {
        return {actor_.copied.heading * plants_.groundVelocity * actor_.copied.scale,
                actor_.body.scale(),
                actor_.effect(Stage::FootPlants),
                actor_.effect(Stage::Floor),
                actor_.effect(Stage::Orientation),
                actor_.body.rig().hasPaws,
                actor_.body.rig().hasPaws ? tuning::furthestSwivel
                : actor_.robot != nullptr ? tuning::robot::swivel
                                          : 0};
    }

    static float grounded(const EndState& state) {
        return smoothStep(1.25F * tuning::onFloorHeight, 0.5F * tuning::onFloorHeight, state.performerHeight);
    }

    const GroundPlane& groundOf(int limb, int sample) const { return scene_ ? grounds_[limb][sample] : floor_; }

    /// In a scene a foot stands where the performer's did, on the same stair, and a hand is on the same rail.
    void observeScene(const FramePose& pose, int limb) {
        const PosedProxy& performer = pose.actors[actor_.index].performer;
        const auto& pivots = actor_.performer.rig().limbs[limb].pivots;
        const Vec3 toe = performer.carried(actor_.performer.endSegment(limb), pivots[1]);
        const Vec3 middle = performer.carried(actor_.performer.endSegment(limb), (pivots[0] + pivots[1]) / 2);
        EndState& state = states_[limb][pose.sample];
        grounds_[limb][pose.sample] = scene_->groundUnder(toe, actor_.source.character.floor);
        const Vec3 apart = middle - (state.pivots[0] + state.pivots[1]) / 2;
        state.displacement = actor_.body.rig().limbs[limb].isLeg
                                 ? Vec3(across(apart, Vec3::UnitY()) * (1 - actor_.seated[pose.sample]))
                                 : apart;
    }

    /// How far aside a foot must stand for its leg to clear the other one.
    Vec3 roomFor(const PosedActor& posed, int limb) const {
        const LimbChain& leg = actor_.body.rig().limbs[limb];
        Vec3 room = Vec3::Zero();
        for (const SegmentPair& pair : legPairs_) {
            if (actor_.body[pair.probe].limb != limb)
                continue;
            const SegmentObstacle other(posed.proxy, pair.obstacle);
            for (const Overlap& overlap : findOverlaps(posed.proxy, pair.probe, pair.hulls, other, -pair.give)) {
                const Vec3& hip = posed.copiedWorld.position(leg.joints[0]);
                const float lever = leg.length / (posed.proxy.hull(pair.probe, overlap.hull).centre - hip).norm();
                const Vec3 needed = across(overlap.normal, Vec3::UnitY()) *
                                    ((overlap.depth - pair.give) * std::clamp(lever, 1.0F, tuning::longestLever));
                room = needed.squaredNorm() > room.squaredNorm() ? needed : room;
            }
        }
        return room * (tuning::stanceWidening * actor_.effect(Stage::PushOut));
    }

    std::vector<Contact> detected() const {
        std::vector<Contact> contacts;
        for (int limb = 0; limb < std::ssize(states_); ++limb) {
            const std::vector<PlantedPivots>& track = plants_.limbs[limb];
            for (const FrameRange run : runsWhere(std::ssize(track), [&](int f) { return track[f][0] || track[f][1]; }))
                contacts.push_back({ContactKind::Plant, Site::endOf(limb), run});
        }
        return contacts;
    }

    void keep(const Contact& contact) {
        const int limb = contact.site.limb;
        if (!contact.site.onLimb() || limb >= std::ssize(runs_))
            return;
        FrameRange rest = solved_.among(contact.frames);
        rest.begin = runs_[limb].empty() ? rest.begin : std::max(rest.begin, runs_[limb].back().samples.end);
        while (rest.size() > 0) {
            const FrameRange part{rest.begin, std::min(rest.end, solved_.shotOf(rest.begin).end)};
            runs_[limb].push_back({part, contact.weight});
            rest.begin = part.end;
        }
        actor_.result.contactList.push_back(contact);
        const bool isHind = limb / 2 == 1;
        for (int f = contact.frames.begin; f < contact.frames.end && isHind; ++f) {
            const PlantedPivots& planted = plants_.limbs[limb][f];
            actor_.result.contacts[f].heel[contact.site.side()] = planted[0] || !planted[1];
            actor_.result.contacts[f].toe[contact.site.side()] = planted[1] || !planted[0];
        }
    }

    PivotMiss pivotMiss(const FramePose& pose, int limb) const {
        const EndState& state = states_[limb][pose.sample];
        const EndGoal& goal = goals_[limb][pose.sample];
        const Vec3 copied = state.pivots[0] + (state.pivots[1] - state.pivots[0]) * goal.toeShare;
        const Vec3 pivot = pose.linkage.motion(pivotLink(pose, limb)) * copied;
        return {pivot, copied + goal.shift - pivot};
    }

    LinkIndex pivotLink(const FramePose& pose, int limb) const {
        return pose.actors[actor_.index].proxy.link(pivots_[limb].joint);
    }

    LinkIndex endLink(const FramePose& pose, int limb) const {
        return pose.actors[actor_.index].proxy.link(actor_.body.rig().limbs[limb].end());
    }

    /// A hand that holds someone or something goes with that.
    float supportOf(int limb, int sample) const {
        const bool isLeg = actor_.body.rig().limbs[limb].isLeg;
        return goals_[limb][sample].support * (isLeg ? 1 : 1 - actor_.hands[Site::endOf(limb).side()].holding[sample]);
    }

    float heightGoal(int limb, int sample) const {
        return states_[limb][sample].height + goals_[limb][sample].shift.y();
    }

    Overlaps lowest(const FramePose& pose, int limb, HullMask hulls) const {
        return findOverlaps(pose.actors[actor_.index].proxy, actor_.body.endSegment(limb), hulls,
                            groundOf(limb, pose.sample), distant);
    }

    /// The pivot holds its place along the floor, and the lowest skin its height.
    float addPlace(FramePose& pose, int limb) const {
        const LimbChain& chain = actor_.body.rig().limbs[limb];
        const float scale = actor_.body.scale();
        const float support = supportOf(limb, pose.sample);
        // A foot that bears no weight gives way as a hand does: it dangles from a seat, or trails behind a knee.
        const float unloaded = std::max(states_[limb][pose.sample].kneeling, scene_ ? actor_.seated[pose.sample] : 0);
        const RobustLoss loss =
            chain.isLeg ? between(tuning::plantedFoot, tuning::plantedHand, unloaded) : tuning::plantedHand;
        const auto [pivot, miss] = pivotMiss(pose, limb);
        float cost =
            pose.pullLevel({pivotLink(pose, limb)}, pivot, miss, loss(std::hypot(miss.x(), miss.z()), scale, support));

        const float raised = std::min(goals_[limb][pose.sample].raised, support);
        if (raised > 0)
            cost +=
                pose.pullAlong({pivotLink(pose, limb)}, pivot, Vec3::UnitY(), miss.y(), loss(miss.y(), scale, raised));
        if (raised == support)
            return cost;

        const int end = actor_.body.endSegment(limb);
        const auto lower = [&](const Overlap& low, const RobustLoss& ofHeight, float share) {
            const PosedHull hull = pose.actors[actor_.index].proxy.hull(end, low.hull);
            const float rise = heightGoal(limb, pose.sample) + low.depth;
            return pose.pullAlong({hull.link}, hull.outermost(-low.normal), low.normal, rise,
                                  ofHeight(rise, scale, share));
        };
        const Overlaps whole = lowest(pose, limb, allHulls);
        if (whole.count == 0)
            return cost;
        cost += lower(whole.found[0], loss, support - raised);
        const std::vector<Hull>& hulls = actor_.body[end].hulls;
        if (!chain.isLeg || actor_.body.rig().hasPaws || hulls[whole.found[0].hull].joint == chain.end())
            return cost;
        HullMask sole = 0;
        for (std::size_t h = 0; h < hulls.size(); ++h)
            sole |= static_cast<HullMask>(hulls[h].joint == chain.end()) << h;
        if (const Overlaps ball = lowest(pose, limb, sole); ball.count > 0 && actor_.effect(Stage::Floor) > 0)
            cost += lower(ball.found[0], soleLoss(limb, pose.sample), support * actor_.effect(Stage::Floor));
        return cost;
    }

    /// A foot that stands flat bears the body on its sole. Were it free to stand on curled toes, the other foot could
    /// lift it whenever that met the floor.
    RobustLoss soleLoss(int limb, int sample) const {
        const bool onTiptoe = pivots_[limb].places[0] == pivots_[limb].places[1];
        const float flat = onTiptoe ? 0
                                    : smoothStep(std::cos(tuning::surelyTilted), std::cos(tuning::surelyTilted / 2),
                                                 -states_[limb][sample].underside.dot(groundOf(limb, sample).normal()));
        return between(tuning::heelDown, tuning::soleDown, flat);
    }

    /// A foot by the floor, or a planted hand, keeps the turn that it has in the world, whatever its limb does.
    float addRotation(FramePose& pose, int limb) const {
        const LimbChain& chain = actor_.body.rig().limbs[limb];
        const EndState& state = states_[limb][pose.sample];
        const float support = supportOf(limb, pose.sample);
        const float share = chain.isLeg ? std::max(grounded(state), support) : support;
        if (share <= 0 || chain.joints.size() < 3 || isRigid(actor_.target.character.skeleton[chain.end()]))
            return 0;
        if (actor_.robot != nullptr && chain.end() >= actor_.robot->skeleton.size())
            return 0;
        const LinkIndex link = endLink(pose, limb);
        const Vec3 miss = rotationVector(fromRotationVector(goals_[limb][pose.sample].rotation) *
                                         fromRotationVector(state.levelling) * pose.linkage.turn(link).conjugate());
        if (actor_.robot != nullptr && chain.isLeg)
            return addRobotsFoot(pose, link, miss, share);
        return pose.rotate({link}, miss, (chain.isLeg ? tuning::flatSole : tuning::flatPalm)(miss.norm(), 1, share));
    }

    /// An ankle that cannot roll always misses in tilt, which must not weaken its hold on the heading.
    static float addRobotsFoot(FramePose& pose, LinkIndex link, const Vec3& miss, float share) {
        const Penalty tilt = tuning::flatSole(std::hypot(miss.x(), miss.z()), 1, share);
        const Penalty heading = tuning::flatSole(miss.y(), 1, share);
        for (int axis = 0; axis < 3; ++axis)
            pose.problem.addEquation(pose.linkage.turnRow(link, noLink, Vec3::Unit(axis)), miss[axis],
                                     (axis == 1 ? heading : tilt).weight);
        return tilt.cost + heading.cost;
    }

    Actor& actor_;
    const SolvedFrames& solved_;
    const std::optional<SceneBody>& scene_;
    GroundPlane floor_;
    const Plants& plants_;
    std::vector<std::vector<GroundPlane>> grounds_; ///< In a scene: for each limb, and each sample.
    std::vector<std::vector<EndState>> states_;     ///< For each limb, and each sample.
    std::vector<RollingPivots> pivots_;             ///< For each limb.
    std::vector<std::vector<PlantRun>> runs_;
    std::vector<std::vector<EndGoal>> goals_;
    std::vector<LivePlant> live_;
    std::vector<SegmentPair> legPairs_; ///< Between each leg and its twin.
};

} // namespace

std::unique_ptr<Term> plantTerm(Actor& actor, const Scenery& scenery, const SolvedFrames& solved) {
    return std::make_unique<PlantTerm>(actor, scenery, solved);
}

} // namespace understudy
