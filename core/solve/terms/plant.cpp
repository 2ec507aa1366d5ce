#include "core/anim/frame_runs.h"
#include "core/collision/segment_pairs.h"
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
        const Vec3 corner = hull.centre + outermostOf(hull, direction).lane(0);
        return Vec3(chain.pivots[forward > 0 ? 1 : 0].x(), corner.y(), corner.z());
    };
    if (const Vec3 lowest = edge(0); edge(-1).y() > lowest.y() + tuning::raisedHeel * body.scale())
        return {outermost(-Vec3::UnitY()).joint, {lowest, lowest}};
    const bool bends = std::ranges::any_of(hulls, [&](const Hull& hull) { return hull.joint != chain.end(); });
    return {chain.end(), {edge(-1), bends ? chain.pivots[1] : edge(1)}};
}

WideLoss between(const RobustLoss& from, const RobustLoss& to, const WideFloat& share) {
    return {lerp(from.tolerance, to.tolerance, share), lerp(from.force, to.force, share)};
}

class PlantTerm : public Term {
public:
    PlantTerm(Actor& actor, const Scenery& scenery, const SolvedFrames& solved)
        : actor_(actor), solved_(solved), scene_(scenery.scene), plants_(actor.plants),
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
        for (int limb = 0; limb < std::ssize(states_); ++limb)
            vectorised([&] { observeLimb(pose, limb); });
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
            const Transform motion = pose.linkage.motion(pivotLink(pose, limb)).lane(0);
            const std::array<Vec3, 2> moved{motion * state.pivots[0] - state.pivots[0],
                                            motion * state.pivots[1] - state.pivots[1]};
            goals_[limb] = {live_[limb].follow(state, moved, seconds, plantSettings())};
        }
    }

    WideFloat evaluate(FramePose& pose) const override {
        return vectorised([&] {
            WideFloat cost = 0;
            for (int limb = 0; limb < std::ssize(states_); ++limb) {
                if (!actor_.freeLimbs[limb])
                    continue;
                const WideFloat support = supportOf(limb, pose.samples);
                cost += addRotation(pose, limb, support);
                if (anyLane(support > 0))
                    cost += addPlace(pose, limb, support);
            }
            return cost;
        });
    }

    void addMisses(const FramePose& pose, std::span<LimbMisses> misses) const override {
        vectorised([&] {
            for (int limb = 0; limb < std::ssize(goals_) && limb < static_cast<int>(enumCount<Limb>); ++limb) {
                const WideMask planted = pose.samples.read(goals_[limb], &EndGoal::support) >= 1;
                if (!actor_.freeLimbs[limb] || !anyLane(planted))
                    continue;
                WideVec3 miss = pivotMiss(pose, limb).miss;
                miss.y = heightGoal(limb, pose.samples) + lowest(pose, limb, allHulls, planted).deepest(0);
                WideVec3& noted = misses[actor_.index][static_cast<Limb>(limb)];
                noted = where(planted, miss, noted);
            }
        });
    }

private:
    static constexpr float distant = 1e6F;

    struct PivotMiss {
        WideVec3 pivot;
        WideVec3 miss;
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

    /// By the height of the performer's hand or foot.
    template <class Real>
    static Real grounded(const Real& height) {
        return smoothStep(1.25F * tuning::onFloorHeight, 0.5F * tuning::onFloorHeight, height);
    }

    WideGround groundOf(int limb, const Bundle& samples) const {
        if (!scene_)
            return WideGround::level(actor_.target.character.floor);
        return {samples.read(grounds_[limb], &GroundPlane::normal), samples.read(grounds_[limb], &GroundPlane::height)};
    }

    void observeLimb(const FramePose& pose, int limb) {
        const PosedActor& posed = pose.actors[actor_.index];
        const int end = actor_.body.endSegment(limb);
        const WideMotion& carrier = posed.proxy.motion(pivots_[limb].joint);
        const std::array pivots{carrier * pivots_[limb].places[0], carrier * pivots_[limb].places[1]};
        const WideMat3& axes = posed.proxy.motion(actor_.body[end].joint).turn;
        const WideFloat heading = atan2(-axes.x.z, axes.x.x);
        const std::vector<PlantedPivots>& planted = plants_.limbs[limb];
        const Bundle frames = solved_.frames(pose.samples);
        WideVec3 displacement =
            roomFor(posed, limb, frames.gather([&](int f) { return planted[f] != PlantedPivots{}; }));
        if (scene_)
            displacement += observeScene(pose, limb, (pivots[0] + pivots[1]) * 0.5F);
        const WideGround ground = groundOf(limb, pose.samples);
        const WideFloat height = -lowest(pose, limb, allHulls, true).deepest(0);
        const float scale = actor_.performer.scale();
        const WideFloat performerHeight =
            findOverlaps(posed.performer, actor_.performer.endSegment(limb),
                         scene_ ? ground : WideGround::level(actor_.source.character.floor),
                         {allHulls, 2 * tuning::onFloorHeight * scale, 1})
                .deepest(-scale) /
            -scale;
        const WideFloat kneels = kneeling(posed, limb);
        const WideVec3 level =
            levelling(-axes.y, -ground.normal) * (grounded(performerHeight) * actor_.effect(Stage::Orientation));
        pose.samples.forEach([&](int lane, int sample) {
            states_[limb][sample] = {{pivots[0].lane(lane), pivots[1].lane(lane)},
                                     planted[frames[lane]],
                                     height[lane],
                                     performerHeight[lane],
                                     kneels[lane],
                                     heading[lane],
                                     -axes.y.lane(lane),
                                     level.lane(lane),
                                     displacement.lane(lane)};
        });
    }

    WideFloat kneeling(const PosedActor& posed, int limb) const {
        const LimbChain& own = actor_.performer.rig().limbs[limb];
        if (!own.isLeg || own.joints.size() != 3 || actor_.body.rig().hasPaws || actor_.robot != nullptr)
            return 0;
        return smoothStep(2 * tuning::kneelingHeight, tuning::kneelingHeight,
                          (posed.performerWorld.position(own.joints[1]).y - actor_.source.character.floor) /
                              actor_.performer.scale());
    }

    /// In a scene a foot stands where the performer's did, on the same stair, and a hand is on the same rail. Notes the
    /// ground there, and returns the way there from the middle of the character's pivots.
    WideVec3 observeScene(const FramePose& pose, int limb, const WideVec3& middle) {
        const PosedProxy& performer = pose.actors[actor_.index].performer;
        const auto& pivots = actor_.performer.rig().limbs[limb].pivots;
        const WideVec3 toe = performer.carried(actor_.performer.endSegment(limb), pivots[1]);
        pose.samples.forEach([&](int lane, int sample) {
            grounds_[limb][sample] = scene_->groundUnder(toe.lane(lane), actor_.source.character.floor);
        });
        const WideVec3 apart =
            performer.carried(actor_.performer.endSegment(limb), (pivots[0] + pivots[1]) / 2) - middle;
        return actor_.body.rig().limbs[limb].isLeg ? apart.level() * (1 - pose.samples.read(actor_.seated)) : apart;
    }

    /// How far aside a foot must stand for its leg to clear the other one, in the `lanes`.
    WideVec3 roomFor(const PosedActor& posed, int limb, const WideMask& lanes) const {
        const LimbChain& leg = actor_.body.rig().limbs[limb];
        WideVec3 room = WideVec3::zero();
        for (const SegmentPair& pair : legPairs_) {
            if (actor_.body[pair.probe].limb != limb)
                continue;
            const SegmentObstacle other(posed.proxy, pair.obstacle);
            const WideMask near = lanes && other.mayReach(posed.proxy.bounds(pair.probe), -pair.give);
            if (!anyLane(near))
                continue;
            for (const Overlap& overlap : findOverlaps(posed.proxy, pair.probe, other,
                                                       {.hulls = pair.hulls, .margin = -pair.give, .lanes = near})) {
                const WideVec3& hip = posed.copiedWorld.position(leg.joints[0]);
                const WideFloat lever = leg.length / (posed.proxy.hull(pair.probe, overlap.hull).centre - hip).norm();
                const WideVec3 needed =
                    overlap.normal.level() * ((overlap.depth - pair.give) * clamp(lever, 1, tuning::longestLever));
                room = where(overlap.lanes && needed.squaredNorm() > room.squaredNorm(), needed, room);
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
        const auto pivot = [&](int which) {
            return pose.samples.gather([&](int sample) -> const Vec3& { return states_[limb][sample].pivots[which]; });
        };
        const WideVec3 heel = pivot(0);
        const WideVec3 copied = heel + (pivot(1) - heel) * pose.samples.read(goals_[limb], &EndGoal::toeShare);
        const WideVec3 moved = pose.linkage.motion(pivotLink(pose, limb)) * copied;
        return {moved, copied + pose.samples.read(goals_[limb], &EndGoal::shift) - moved};
    }

    LinkIndex pivotLink(const FramePose& pose, int limb) const {
        return pose.actors[actor_.index].proxy.link(pivots_[limb].joint);
    }

    LinkIndex endLink(const FramePose& pose, int limb) const {
        return pose.actors[actor_.index].proxy.link(actor_.body.rig().limbs[limb].end());
    }

    /// A hand that holds someone or something goes with that.
    WideFloat supportOf(int limb, const Bundle& samples) const {
        const WideFloat support = samples.read(goals_[limb], &EndGoal::support);
        if (actor_.body.rig().limbs[limb].isLeg)
            return support;
        return support * (1 - samples.read(actor_.hands[Site::endOf(limb).side()].holding));
    }

    WideFloat heightGoal(int limb, const Bundle& samples) const {
        return samples.gather([&](int k) { return states_[limb][k].height + goals_[limb][k].shift.y(); });
    }

    Overlaps lowest(const FramePose& pose, int limb, HullMask hulls, const WideMask& lanes) const {
        return findOverlaps(pose.actors[actor_.index].proxy, actor_.body.endSegment(limb), groundOf(limb, pose.samples),
                            {hulls, distant, 1, lanes});
    }

    /// The pivot holds its place along the floor, and the lowest skin its height.
    WideFloat addPlace(FramePose& pose, int limb, const WideFloat& support) const {
        const float scale = actor_.body.scale();
        // A foot that bears no weight gives way as a hand does: it dangles from a seat, or trails behind a knee.
        const WideFloat unloaded = actor_.body.rig().limbs[limb].isLeg
                                       ? max(pose.samples.read(states_[limb], &EndState::kneeling),
                                             scene_ ? pose.samples.read(actor_.seated) : 0)
                                       : 1;
        const WideLoss loss = between(tuning::plantedFoot, tuning::plantedHand, unloaded);
        const auto [pivot, miss] = pivotMiss(pose, limb);
        const LinkPair links{pivotLink(pose, limb)};
        WideFloat cost = pose.pullLevel(links, pivot, miss, loss(miss.level().norm(), scale, support).in(support > 0));

        const WideFloat raised = min(pose.samples.read(goals_[limb], &EndGoal::raised), support);
        if (anyLane(raised > 0))
            cost += pose.pullAlong(links, pivot, {0, 1, 0}, miss.y, loss(miss.y, scale, raised).in(raised > 0));
        return anyLane(raised < support) ? cost + addHeight(pose, limb, loss, support, raised) : cost;
    }

    WideFloat addHeight(FramePose& pose, int limb, const WideLoss& loss, const WideFloat& support,
                        const WideFloat& raised) const {
        const LimbChain& chain = actor_.body.rig().limbs[limb];
        const int end = actor_.body.endSegment(limb);
        const std::vector<Hull>& hulls = actor_.body[end].hulls;
        const WideFloat height = heightGoal(limb, pose.samples);
        WideFloat cost = 0;
        const auto lower = [&](const Overlap& low, const WideLoss& ofHeight, const WideFloat& share) {
            const PosedHull hull = pose.actors[actor_.index].proxy.hull(end, low.hull);
            const WideFloat rise = height + low.depth;
            cost += pose.pullAlong({hull.link}, hull.outermost(-low.normal), low.normal, rise,
                                   ofHeight(rise, actor_.body.scale(), share).in(low.lanes));
        };
        WideMask onToes = false;
        for (const Overlap& low : lowest(pose, limb, allHulls, raised < support)) {
            lower(low, loss, support - raised);
            onToes = onToes || (low.lanes && hulls[low.hull].joint != chain.end());
        }
        if (!chain.isLeg || actor_.body.rig().hasPaws || actor_.effect(Stage::Floor) <= 0 || !anyLane(onToes))
            return cost;
        HullMask sole = 0;
        for (std::size_t h = 0; h < hulls.size(); ++h)
            sole |= static_cast<HullMask>(hulls[h].joint == chain.end()) << h;
        const WideLoss ofSole = soleLoss(limb, pose.samples);
        for (const Overlap& ball : lowest(pose, limb, sole, onToes))
            lower(ball, ofSole, support * actor_.effect(Stage::Floor));
        return cost;
    }

    /// A foot that stands flat bears the body on its sole. Were it free to stand on curled toes, the other foot could
    /// lift it whenever that met the floor.
    WideLoss soleLoss(int limb, const Bundle& samples) const {
        const bool onTiptoe = pivots_[limb].places[0] == pivots_[limb].places[1];
        const WideFloat level = -samples.read(states_[limb], &EndState::underside).dot(groundOf(limb, samples).normal);
        return between(
            tuning::heelDown, tuning::soleDown,
            onTiptoe ? 0 : smoothStep(std::cos(tuning::surelyTilted), std::cos(tuning::surelyTilted / 2), level));
    }

    /// A foot by the floor, or a planted hand, keeps the turn that it has in the world, whatever its limb does.
    WideFloat addRotation(FramePose& pose, int limb, const WideFloat& support) const {
        const LimbChain& chain = actor_.body.rig().limbs[limb];
        const WideFloat share =
            chain.isLeg ? max(grounded(pose.samples.read(states_[limb], &EndState::performerHeight)), support)
                        : support;
        const WideMask lanes = share > 0;
        if (!anyLane(lanes) || chain.joints.size() < 3 || isRigid(actor_.target.character.skeleton[chain.end()]))
            return 0;
        if (actor_.robot != nullptr && chain.end() >= actor_.robot->skeleton.size())
            return 0;
        const LinkIndex link = endLink(pose, limb);
        const WideVec3 miss =
            rotationVector(fromRotationVector(pose.samples.read(goals_[limb], &EndGoal::rotation)) *
                           fromRotationVector(pose.samples.read(states_[limb], &EndState::levelling)) *
                           pose.linkage.turn(link).conjugate());
        const RobustLoss& loss = chain.isLeg ? tuning::flatSole : tuning::flatPalm;
        if (actor_.robot == nullptr || !chain.isLeg)
            return pose.rotate({link}, miss, loss(miss.norm(), 1, share).in(lanes));
        // A robot's ankle that cannot roll always misses in tilt, which must not weaken its hold on the heading.
        const Penalty tilt = loss(miss.level().norm(), 1, share).in(lanes);
        pose.rotateAbout({link}, {1, 0, 0}, miss.x, tilt);
        pose.rotateAbout({link}, {0, 0, 1}, miss.z, tilt);
        return tilt.cost + pose.rotateAbout({link}, {0, 1, 0}, miss.y, loss(miss.y, 1, share).in(lanes));
    }

    Actor& actor_;
    const SolvedFrames& solved_;
    const std::optional<SceneBody>& scene_;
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
