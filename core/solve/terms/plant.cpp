#include "core/anim/frame_runs.h"
#include "core/collision/obstacle.h"
#include "core/math/rotation.h"
#include "core/solve/terms/paw_hold.h"
#include "core/solve/terms/term.h"

namespace understudy {
namespace {

constexpr RobustLoss plantedFoot{0.002F, 2500};
constexpr RobustLoss plantedHand{0.006F, 90}; ///< An arm that is too short leaves the floor before it bends the trunk.
/// In the draft a foot slides when the other leg is in its way, and so shows where its plant should be.
constexpr RobustLoss draftedFoot{0.03F, 900};
constexpr RobustLoss heelDown{0.02F, 40}; ///< Enough to bend toes, and not to turn an ankle.
// These two are in radians.
constexpr RobustLoss flatSole{0.025F, 90};
constexpr RobustLoss flatPalm{0.12F, 20};

/// A sole or palm that is this near level was meant to be level, and one that is tilted more was not.
constexpr float surelyFlat = radians(4);
constexpr float surelyTilted = radians(30);

/// A foot rolls about the back of its heel; and about its ball if its toes have skin to bend, or else about its tip.
std::array<Vec3, 2> rollingPivots(const CollisionBody& body, int limb) {
    const LimbChain& chain = body.rig().limbs[limb];
    const std::vector<Hull>& hulls = body[body.endSegment(limb)].hulls;
    if (!chain.isLeg || chain.joints.size() < 3 || hulls.empty() || body.evidence() != SurfaceEvidence::Mesh)
        return chain.pivots;
    const auto edge = [&](float forward) {
        const Vec3 direction = Vec3(0, -2, forward).normalized();
        const Hull& hull = *std::ranges::max_element(
            hulls, {}, [&](const Hull& h) { return h.centre.dot(direction) + h.reach(direction); });
        const Vec3 corner = hull.centre + hull.outermost(direction);
        return Vec3(chain.pivots[forward > 0 ? 1 : 0].x(), corner.y(), corner.z());
    };
    const bool bends = std::ranges::any_of(hulls, [&](const Hull& hull) { return hull.joint != chain.end(); });
    return {edge(-1), bends ? chain.pivots[1] : edge(1)};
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
    }

    void observe(const FramePose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const float scale = actor_.performer.scale();
        for (int limb = 0; limb < std::ssize(states_); ++limb) {
            const LimbChain& chain = actor_.body.rig().limbs[limb];
            const int end = actor_.body.endSegment(limb);
            EndState& state = states_[limb][pose.sample];
            state.pivots = {posed.proxy.carried(end, pivots_[limb][0]), posed.proxy.carried(end, pivots_[limb][1])};
            const Vec3 left = actor_.target.character.carrier(chain.end(), posed.copiedWorld).rotation * Vec3::UnitX();
            state.heading = std::atan2(-left.z(), left.x());
            state.planted = plants_.limbs[limb][solved_.frame(pose.sample)];
            if (scene_)
                observeScene(pose, limb);
            const GroundPlane& ground = groundOf(limb, pose.sample);
            const GroundPlane performersFloor = scene_ ? ground : GroundPlane(actor_.source.character.floor);
            state.height = -findOverlaps(posed.proxy, end, allHulls, ground, distant).deepest(0);
            state.performerHeight = -findOverlaps(posed.performer, actor_.performer.endSegment(limb), allHulls,
                                                  performersFloor, 2 * onFloorHeight * scale)
                                         .deepest(-scale) /
                                    scale;
            if (state.performerHeight > 2 * onFloorHeight)
                continue;
            const Vec3 underside =
                actor_.target.character.carrier(chain.end(), posed.copiedWorld).rotation * -Vec3::UnitY();
            const Vec3 level = rotationVector(rotationBetween(underside, -ground.normal()));
            state.levelling = level * (smoothStep(surelyTilted, surelyFlat, level.norm()) * grounded(state) *
                                       actor_.effect(Stage::Orientation));
        }
    }

    void plan() override {
        const HoldSettings settings{actor_.copied.heading * plants_.groundVelocity * actor_.copied.scale,
                                    actor_.body.scale(), actor_.effect(Stage::FootPlants), actor_.effect(Stage::Floor)};
        parallelFor(states_.size(), 1, [&](std::size_t limb, std::size_t) {
            goals_[limb] = holdPlants(solved_, states_[limb], runs_[limb], settings);
            if (actor_.body.rig().hasPaws)
                holdPaw(solved_, states_[limb], runs_[limb], settings, goals_[limb]);
        });
    }

    void add(FramePose& pose) override {
        for (int limb = 0; limb < std::ssize(states_); ++limb)
            if (actor_.freeLimbs[limb]) {
                addTurn(pose, limb);
                if (goals_[limb][pose.sample].support > 0)
                    addPlace(pose, limb);
            }
    }

    void observeDraft(const FramePose& pose) override {
        for (int limb = 0; limb < std::ssize(states_); ++limb)
            states_[limb][pose.sample].displacement -= across(pivotMiss(pose, limb).miss, Vec3::UnitY());
    }

    void replan() override {
        drafting_ = false;
        plan();
    }

    void addMisses(const FramePose& pose, std::span<LimbMisses> misses) const override {
        for (const Limb limb : allOf<Limb>()) {
            const int index = static_cast<int>(limb);
            if (index >= std::ssize(goals_) || !actor_.freeLimbs[index] || goals_[index][pose.sample].support < 1)
                continue;
            LimbMiss& miss = misses[actor_.index][limb];
            miss.offset = pivotMiss(pose, index).miss;
            miss.offset.y() = heightGoal(index, pose.sample) + lowest(pose, index, allHulls).deepest(0);
            miss.planted = actor_.body.rig().limbs[index].isLeg ? actor_.effect(Stage::FootPlants) : 0;
        }
    }

private:
    static constexpr float distant = 1e6F;

    struct PivotMiss {
        Vec3 pivot;
        Vec3 miss;
    };

    static float grounded(const EndState& state) {
        return smoothStep(1.25F * onFloorHeight, 0.5F * onFloorHeight, state.performerHeight);
    }

    const GroundPlane& groundOf(int limb, int sample) const { return scene_ ? grounds_[limb][sample] : floor_; }

    /// In a scene a foot stands where the performer's did, on the same stair.
    void observeScene(const FramePose& pose, int limb) {
        const PosedProxy& performer = pose.actors[actor_.index].performer;
        const auto& pivots = actor_.performer.rig().limbs[limb].pivots;
        const Vec3 toe = performer.carried(actor_.performer.endSegment(limb), pivots[1]);
        const Vec3 middle = performer.carried(actor_.performer.endSegment(limb), (pivots[0] + pivots[1]) / 2);
        EndState& state = states_[limb][pose.sample];
        grounds_[limb][pose.sample] = scene_->groundUnder(toe, actor_.source.character.floor);
        state.displacement =
            across(middle - (state.pivots[0] + state.pivots[1]) / 2, Vec3::UnitY()) * (1 - actor_.seated[pose.sample]);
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
        const Vec3 pivot = pose.linkage.motion(endLink(pose, limb)) * copied;
        return {pivot, copied + goal.shift - pivot};
    }

    LinkIndex endLink(const FramePose& pose, int limb) const {
        return pose.actors[actor_.index].proxy.link(actor_.body.rig().limbs[limb].end());
    }

    float heightGoal(int limb, int sample) const {
        return states_[limb][sample].height + goals_[limb][sample].shift.y();
    }

    Overlaps lowest(const FramePose& pose, int limb, HullMask hulls) const {
        return findOverlaps(pose.actors[actor_.index].proxy, actor_.body.endSegment(limb), hulls,
                            groundOf(limb, pose.sample), distant);
    }

    /// The pivot holds its place along the floor, and the lowest skin its height.
    void addPlace(FramePose& pose, int limb) const {
        const LimbChain& chain = actor_.body.rig().limbs[limb];
        const float scale = actor_.body.scale();
        const float support = goals_[limb][pose.sample].support;
        // Legs that are too short for their seat dangle.
        RobustLoss firm = chain.isLeg ? plantedFoot : plantedHand;
        firm.force = std::lerp(firm.force, plantedHand.force, scene_ ? actor_.seated[pose.sample] : 0);
        const auto [pivot, miss] = pivotMiss(pose, limb);
        const float weight =
            (drafting_ && chain.isLeg ? draftedFoot : firm).weight(std::hypot(miss.x(), miss.z()), scale, support);
        for (const int axis : {0, 2})
            pose.problem.addEquation(pose.linkage.moveRow(endLink(pose, limb), noLink, pivot, Vec3::Unit(axis)),
                                     miss[axis], weight);

        const int end = actor_.body.endSegment(limb);
        const auto lower = [&](const Overlap& low, const RobustLoss& firmness, float share) {
            const PosedHull hull = pose.actors[actor_.index].proxy.hull(end, low.hull);
            const float rise = heightGoal(limb, pose.sample) + low.depth;
            pose.problem.addEquation(pose.linkage.moveRow(hull.link, noLink, hull.outermost(-low.normal), low.normal),
                                     rise, firmness.weight(std::abs(rise), scale, share));
        };
        const Overlaps whole = lowest(pose, limb, allHulls);
        if (whole.count == 0)
            return;
        lower(whole.found[0], firm, support);
        const std::vector<Hull>& hulls = actor_.body[end].hulls;
        if (!chain.isLeg || actor_.body.rig().hasPaws || hulls[whole.found[0].hull].joint == chain.end())
            return;
        HullMask sole = 0;
        for (std::size_t h = 0; h < hulls.size(); ++h)
            sole |= static_cast<HullMask>(hulls[h].joint == chain.end()) << h;
        if (const Overlaps ball = lowest(pose, limb, sole); ball.count > 0 && actor_.effect(Stage::Floor) > 0)
            lower(ball.found[0], heelDown, support * actor_.effect(Stage::Floor));
    }

    /// A foot by the floor, or a planted hand, keeps the turn that it has in the world, whatever its limb does.
    void addTurn(FramePose& pose, int limb) const {
        const LimbChain& chain = actor_.body.rig().limbs[limb];
        const EndState& state = states_[limb][pose.sample];
        const float support = goals_[limb][pose.sample].support;
        const float share = chain.isLeg ? std::max(grounded(state), support) : support;
        if (share <= 0 || chain.joints.size() < 3)
            return;
        const LinkIndex link = endLink(pose, limb);
        const Vec3 miss = rotationVector(rotationAbout(Vec3::UnitY(), goals_[limb][pose.sample].swivel) *
                                         fromRotationVector(state.levelling) * pose.linkage.turn(link).conjugate());
        pose.twist(link, noLink, miss, (chain.isLeg ? flatSole : flatPalm).weight(miss.norm(), 1, share));
    }

    Actor& actor_;
    const SolvedFrames& solved_;
    const std::optional<SceneBody>& scene_;
    GroundPlane floor_;
    const Plants& plants_;
    std::vector<std::vector<GroundPlane>> grounds_; ///< In a scene: for each limb, and each sample.
    std::vector<std::vector<EndState>> states_;     ///< For each limb, and each sample.
    std::vector<std::array<Vec3, 2>> pivots_;       ///< For each limb, in reference space.
    std::vector<std::vector<PlantRun>> runs_;
    std::vector<std::vector<EndGoal>> goals_;
    bool drafting_ = true;
};

} // namespace

std::unique_ptr<Term> plantTerm(Actor& actor, const Scenery& scenery, const SolvedFrames& solved) {
    return std::make_unique<PlantTerm>(actor, scenery, solved);
}

} // namespace understudy
