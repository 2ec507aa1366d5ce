#include "core/solve/blocking.h"

// Each mover's shift s minimises, over all samples,
//     usual weight |s - usual|^2  +  relations' weights |s - wanted|^2  +  stiffness |change of s - change of usual|^2,
// which for one mover and one axis is tridiagonal. The movers take turns until they agree.
namespace understudy {
namespace {

/// Solves, in place, (weights + stiffnesses as a path's Laplacian) x = sums. `stiffnesses[k]` joins k - 1 to k.
void solvePath(std::vector<Eigen::Array3d>& weights, const std::vector<Eigen::Array3d>& stiffnesses,
               std::vector<Eigen::Array3d>& sums) {
    const std::size_t count = weights.size();
    for (std::size_t k = 1; k < count; ++k) {
        weights[k - 1] += stiffnesses[k];
        const Eigen::Array3d carried = stiffnesses[k] / weights[k - 1];
        weights[k] += stiffnesses[k] * (1 - carried);
        sums[k] += sums[k - 1] * carried;
    }
    for (std::size_t k = count; k-- > 0;)
        sums[k] = (k + 1 < count ? Eigen::Array3d(sums[k] + stiffnesses[k + 1] * sums[k + 1]) : sums[k]) / weights[k];
}

/// The hulls that no limb can move out of the way.
std::vector<PosedHull> bulkOf(const PosedProxy& proxy) {
    std::vector<PosedHull> hulls;
    const CollisionBody& body = proxy.body();
    for (int s = 0; s < body.size(); ++s) {
        const bool isThigh = body[s].kind == SegmentKind::Upper && body.rig().limbs[body[s].limb].isLeg;
        const int count = body[s].limb == noLimb ? static_cast<int>(body[s].hulls.size()) - body[s].clothHulls
                          : isThigh              ? body[s].foldedHulls
                                                 : 0;
        for (int h = 0; h < count; ++h)
            hulls.push_back(proxy.hull(s, h));
    }
    return hulls;
}

/// How far `a` must move along `normal` to be clear of `b`, once it has been moved `aside`. Empty if they pass.
std::optional<float> clearance(std::span<const PosedHull> a, std::span<const PosedHull> b, const Vec3& normal,
                               const Vec3& aside) {
    std::vector<float> fronts;
    for (const PosedHull& hull : b)
        fronts.push_back(hull.centre.dot(normal) + hull.reach(normal));
    std::optional<float> needed;
    for (const PosedHull& own : a) {
        const float back = own.centre.dot(normal) - own.reach(-normal);
        for (std::size_t j = 0; j < b.size(); ++j)
            if (across(own.centre + aside - b[j].centre, normal).norm() <
                tuning::squareOn * (own.hull.radius + b[j].hull.radius))
                needed = std::max(needed.value_or(fronts[j] - back), fronts[j] - back);
    }
    return needed;
}

} // namespace

Blocking::Blocking(std::span<Actor* const> actors, Scenery& scenery, const MeetingFinder& finder,
                   const SolvedFrames& solved)
    : actors_(actors), scenery_(scenery), finder_(finder), solved_(solved),
      spots_(actors.size() + scenery.props.size(), std::vector<Spot>(solved.count())), relations_(solved.count()) {
    for (const Actor* actor : actors)
        travelScale_ *= scenery.scene ? 1 : std::pow(actor->copied.scale, 1.0F / static_cast<float>(actors.size()));
    for (PropBody& prop : scenery.props)
        prop.track.assign(prop.performed.begin(), prop.performed.end());
}

Blocking::Spot Blocking::spotOf(const Actor& actor, const PosedActor& posed, int sample) const {
    const Rig& rig = actor.performer.rig();
    const float floor = actor.source.character.floor;
    const Vec3& hips = posed.performerWorld.position(rig.pelvis);
    const auto groundUnder = [&](const Vec3& point) {
        return scenery_.scene ? scenery_.scene->groundUnder(point, floor).heightAt(point) : floor;
    };
    Spot spot{across(hips, Vec3::UnitY()) * (travelScale_ - actor.copied.scale), 0, 0};
    Vec2 support = Vec2::Zero(); // A weighted sum of the ground's heights, and the sum of the weights.
    for (int limb = 0; limb < rig.limbCount(); ++limb) {
        if (!rig.limbs[limb].isLeg)
            continue;
        const PlantedPivots& planted = actor.plants.limbs[limb][solved_.frame(sample)];
        const Vec3 toe = posed.performer.carried(actor.performer.endSegment(limb), rig.limbs[limb].pivots[1]);
        const float height = (toe.y() - rig.limbs[limb].pivots[1].y() - groundUnder(toe)) / rig.scale;
        const bool stands = planted[0] || planted[1];
        spot.mobility = stands ? spot.mobility : 1;
        spot.grounded = std::max(
            spot.grounded, stands && height < tuning::onFloorHeight ? 1 : smoothStep(tuning::onFloorHeight, 0, height));
        support += Vec2(groundUnder(toe), 1) * (stands ? 1 : 0.2F);
    }
    // Above its ground a body keeps its own size, but a scene's ground is as high for everyone.
    if (scenery_.scene && support.y() > 0)
        spot.usual.y() = (std::lerp(support.x() / support.y(), groundUnder(hips), actor.seated[sample]) - floor) *
                         (1 - actor.copied.scale);
    return spot;
}

Blocking::Spot Blocking::spotOf(const PropBody& prop, int sample) const {
    const Transform& place = prop.performed[solved_.frame(sample)];
    const int before = std::max(sample - 1, 0);
    const int after = std::min(sample + 1, solved_.count() - 1);
    const Vec3 moved = prop.performed[solved_.frame(after)] * prop.hull.centre -
                       prop.performed[solved_.frame(before)] * prop.hull.centre;
    const float mobility =
        smoothStep(tuning::stillProp, tuning::movingProp, moved.norm() / static_cast<float>(2 * solved_.sampleTime()));
    const Vec3 centre = place * prop.hull.centre;
    const float floor = actors_[0]->source.character.floor;
    const float height = centre.y() - prop.hull.reach(place.rotation.conjugate() * -Vec3::UnitY()) - floor;
    Spot spot{across(centre, Vec3::UnitY()) * (travelScale_ - 1), mobility,
              smoothStep(tuning::highestShelf, tuning::highestShelf / 5, height)};
    spot.lowest = actors_[0]->target.character.floor - floor - std::max(height, 0.0F);
    if (scenery_.scene)
        spot.grounded = smoothStep(tuning::highestShelf, tuning::highestShelf / 5,
                                   height + floor - scenery_.scene->groundUnder(centre, floor).heightAt(centre));
    else
        spot.usual.y() = actors_[0]->target.character.floor - floor + std::max(height, 0.0F) * (travelScale_ - 1);
    return spot;
}

void Blocking::observe(const FramePose& pose) {
    const int sample = pose.sample;
    const int actors = static_cast<int>(actors_.size());
    for (int mover = 0; mover < moverCount(); ++mover)
        spots_[mover][sample] = mover < actors ? spotOf(*actors_[mover], pose.actors[mover], sample)
                                               : spotOf(scenery_.props[mover - actors], sample);
    for (const Meeting& meeting : finder_.find(pose)) {
        const float share = finder_.corrected(meeting, sample, meeting.contact) * meeting.part;
        // Hands meet in height by their arms, but a prop is lifted, and one who is carried lies on the carrier.
        const bool lifts = meeting.onProp() || !meeting.goal.ofHand || meeting.goal.obstacle == ContactObstacle::Trunk;
        if (share > 0)
            relations_[sample].push_back(
                {meeting.actor, meeting.other + (meeting.onProp() ? actors : 0), meeting.goal.shift,
                 Vec3(1, lifts ? 1 : 0, 1) *
                     (share * (meeting.goal.ofHand ? tuning::holdWeight : tuning::restWeight))});
    }
    addClearances(pose);
}

void Blocking::addClearances(const FramePose& pose) {
    const int sample = pose.sample;
    const int actors = static_cast<int>(actors_.size());
    const Mat3 unturned = Mat3::Identity();
    for (int a = 0; a < actors; ++a)
        for (int b = a + 1; b < moverCount() && actors_[a]->effect(Stage::PushOut) > 0; ++b) {
            const PropBody* prop = b < actors ? nullptr : &scenery_.props[b - actors];
            const Transform place = prop == nullptr ? Transform{} : prop->performed[solved_.frame(sample)];
            const Vec3 centre =
                prop == nullptr ? pose.actors[b].performer.bounds(trunkSegment).centre : place * prop->hull.centre;
            Vec3 offset = pose.actors[a].performer.bounds(trunkSegment).centre - centre;
            if (offset.norm() > 1.5F * actors_[a]->performer.scale() + (prop == nullptr ? 0 : prop->hull.radius))
                continue;
            offset.y() *= 1 - spots_[a][sample].grounded * spots_[b][sample].grounded;
            const Vec3 normal = directionOr(offset, Vec3::UnitX());
            const Mat3 turn = place.rotation.toRotationMatrix();
            const std::vector<PosedHull> theirs =
                prop == nullptr ? bulkOf(pose.actors[b].proxy)
                                : std::vector<PosedHull>{{prop->hull, turn, unturned, centre, noLink}};
            // They will be side by side as their firmest contact puts them.
            Vec3 aside = spots_[a][sample].usual - spots_[b][sample].usual;
            float firmest = 1;
            for (const Relation& relation : relations_[sample])
                if (relation.a == a && relation.b == b && !relation.normal) {
                    firmest += relation.weights.x();
                    const Vec3 free(
                        1, relation.weights.y() > 0 ? 1 - spots_[a][sample].grounded * spots_[b][sample].grounded : 0,
                        1);
                    aside += (relation.shift - aside).cwiseProduct(free) * (relation.weights.x() / firmest);
                }
            if (const auto needed = clearance(bulkOf(pose.actors[a].proxy), theirs, normal, aside))
                relations_[sample].push_back({a, b, normal * (*needed - tuning::clearanceGive),
                                              Vec3::Constant(tuning::clearWeight * actors_[a]->effect(Stage::PushOut)),
                                              normal});
        }
}

void Blocking::settle(int mover) {
    const bool isProp = mover >= std::ssize(actors_);
    const std::vector<Spot>& spots = spots_[mover];
    std::vector<Eigen::Array3d> weights(spots.size());
    std::vector<Eigen::Array3d> stiffnesses(spots.size(), Eigen::Array3d::Zero());
    std::vector<Eigen::Array3d> sums(spots.size());
    for (int sample = 0; sample < solved_.count(); ++sample) {
        const Spot& spot = spots[sample];
        Vec3 weight = Vec3::Constant(isProp ? tuning::propWeight : 1);
        weight.y() += tuning::groundWeight * std::pow(spot.grounded, 4.0F);
        Vec3 sum = spot.usual.cwiseProduct(weight);
        for (const Relation& relation : relations_[sample]) {
            if (relation.a != mover && relation.b != mover)
                continue;
            Vec3 miss = relation.shift - (shifts_[relation.a][sample] - shifts_[relation.b][sample]);
            float share = 1;
            if (relation.normal) {
                // It lets go gradually as room opens, or the turns would never agree.
                const float shortfall = miss.dot(*relation.normal);
                share = smoothStep(-3 * tuning::clearanceGive, 0, shortfall);
                miss = *relation.normal * std::max(shortfall, 0.0F);
            }
            // A character leaves half of the miss to the other's turn, and pulls as hard for the rest.
            const float taken = isProp ? 1 : 0.5F;
            const Vec3 wanted = shifts_[mover][sample] + miss * (relation.a == mover ? taken : -taken);
            weight += relation.weights * (share / taken);
            sum += wanted.cwiseProduct(relation.weights) * (share / taken);
        }
        weights[sample] = weight.cast<double>();
        sums[sample] = sum.cast<double>();
        if (sample == solved_.shotOf(sample).begin)
            continue;
        const float along = 1 / std::lerp(1 / (isProp ? tuning::restingPropTime : tuning::standingTime),
                                          1 / (isProp ? tuning::propTime : tuning::steppingTime), spot.mobility);
        stiffnesses[sample] =
            (Eigen::Array3d(along, isProp ? along : tuning::risingTime, along) / solved_.secondsBefore(sample))
                .square();
        const Vec3 change = (spot.usual - spots[sample - 1].usual).cwiseProduct(Vec3(spot.mobility, 0, spot.mobility));
        sums[sample] += stiffnesses[sample] * change.cast<double>().array();
        sums[sample - 1] -= stiffnesses[sample] * change.cast<double>().array();
    }
    solvePath(weights, stiffnesses, sums);
    for (std::size_t sample = 0; sample < sums.size(); ++sample) {
        shifts_[mover][sample] = sums[sample].cast<float>();
        shifts_[mover][sample].y() = std::max(shifts_[mover][sample].y(), spots[sample].lowest);
    }
}

void Blocking::solve() {
    for (const std::vector<Spot>& spots : spots_) {
        shifts_.emplace_back();
        for (const Spot& spot : spots)
            shifts_.back().push_back(spot.usual);
    }
    for (int turn = 0; turn < tuning::blockingTurns; ++turn)
        for (int mover = moverCount(); mover-- > 0;)
            settle(mover);
    const int actors = static_cast<int>(actors_.size());
    for (int mover = 0; mover < moverCount(); ++mover) {
        Corrections track(1);
        for (const Vec3& shift :
             solved_.smoothed(shifts_[mover], mover < actors ? tuning::standSpread : tuning::standSpread / 4))
            track[0].emplace_back(shift.x(), shift.y(), shift.z(), 0);
        for (int frame = 0; frame < actors_[0]->motion.frameCount(); ++frame) {
            Dofs shift;
            solved_.interpolate(track, frame, {&shift, 1});
            if (mover < actors)
                actors_[mover]->stands.emplace_back(shift.head<3>());
            else
                scenery_.props[mover - actors].track[frame].translation += shift.head<3>();
        }
    }
}

} // namespace understudy
