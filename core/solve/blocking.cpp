#include "core/solve/blocking.h"

// Each mover's shift s minimises, over all samples,
//     usual weight |s - usual|^2  +  relations' weights |s - wanted|^2  +  stiffness |change of s - change of usual|^2,
// which for one mover and one axis is tridiagonal. The movers take turns until they agree.
namespace understudy {
namespace {

/// Metres. The turns end once none of them moves anything further than this.
constexpr float agreed = 1e-5F;

Eigen::Array4d alongAxes(const Vec3& values, double fourth) {
    return {values.x(), values.y(), values.z(), fourth};
}

/// A hull, as it is seen along a direction.
struct Silhouette {
    WideVec3 centre; ///< Across that direction.
    WideFloat front; ///< How far along it the hull reaches.
    float radius;
};

Silhouette silhouetteOf(const PosedHull& hull, const WideVec3& direction) {
    return {across(hull.centre, direction), hull.centre.dot(direction) + hull.reach(direction), hull.hull.radius};
}

/// Of the hulls that no limb can move out of the way.
void findBulk(const PosedProxy& proxy, const WideVec3& direction, std::vector<Silhouette>& bulk) {
    bulk.clear();
    for (int s = 0; s < proxy.body().size(); ++s)
        for (int h = 0; h < proxy.body().bulkHulls(s); ++h)
            bulk.push_back(silhouetteOf(proxy.hull(s, h), direction));
}

constexpr float passes = std::numeric_limits<float>::lowest();

/// How far `a` must move back to be clear of `b`, which it faces, once it has been moved `aside`; or else `passes`.
WideFloat clearance(std::span<const Silhouette> a, std::span<const Silhouette> b, const WideVec3& aside) {
    WideFloat needed = passes;
    for (const Silhouette& own : a) {
        const WideVec3 centre = own.centre + aside;
        for (const Silhouette& other : b) {
            const float within = tuning::squareOn * (own.radius + other.radius);
            needed = max(needed, where((centre - other.centre).squaredNorm() < within * within, own.front + other.front,
                                       passes));
        }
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

void Blocking::observeActor(const Actor& actor, const PosedActor& posed, const Bundle& samples) {
    const Rig& rig = actor.performer.rig();
    thread_local std::vector<WideVec3> toes;
    toes.resize(rig.limbCount());
    vectorised([&] {
        for (int limb = 0; limb < rig.limbCount(); ++limb)
            toes[limb] = posed.performer.carried(actor.performer.endSegment(limb), rig.limbs[limb].pivots[1]);
    });
    const WideBox box = posed.proxy.box();
    samples.forEach([&](int lane, int sample) {
        Spot& spot = spots_[actor.index][sample];
        spot = spotOf(actor, posed.performerWorld.position(rig.pelvis).lane(lane), toes, lane, sample);
        spot.box = {box.least.lane(lane), box.most.lane(lane)};
    });
}

/// `toes` has the second pivot of each of the performer's limbs.
Blocking::Spot Blocking::spotOf(const Actor& actor, const Vec3& hips, std::span<const WideVec3> toes, int lane,
                                int sample) const {
    const Rig& rig = actor.performer.rig();
    const float floor = actor.source.character.floor;
    const auto groundUnder = [&](const Vec3& point) {
        return scenery_.scene ? scenery_.scene->groundUnder(point, floor).heightAt(point) : floor;
    };
    Spot spot{across(hips, Vec3::UnitY()) * (travelScale_ - actor.copied.scale), 0, 0};
    Vec2 support = Vec2::Zero(); // A weighted sum of the ground's heights, and the sum of the weights.
    for (int limb = 0; limb < rig.limbCount(); ++limb) {
        if (!rig.limbs[limb].isLeg)
            continue;
        const PlantedPivots& planted = actor.plants.limbs[limb][solved_.frame(sample)];
        const Vec3 toe = toes[limb].lane(lane);
        const float ground = groundUnder(toe);
        const float height = (toe.y() - rig.limbs[limb].pivots[1].y() - ground) / rig.scale;
        const bool stands = planted[0] || planted[1];
        spot.mobility = stands ? spot.mobility : 1;
        spot.grounded = std::max(
            spot.grounded, stands && height < tuning::onFloorHeight ? 1 : smoothStep(tuning::onFloorHeight, 0, height));
        support += Vec2(ground, 1) * (stands ? 1 : 0.2F);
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

void Blocking::addMeeting(const Meeting& meeting, int sample) {
    const float share = finder_.corrected(meeting, sample, meeting.contact) * meeting.part;
    // Hands meet in height by their arms, but a prop is lifted, and one who is carried lies on the carrier.
    const bool lifts = meeting.onProp() || !meeting.goal.ofHand || meeting.goal.obstacle == ContactObstacle::Trunk;
    if (share > 0)
        relations_[sample].push_back(
            {sample, meeting.actor, meeting.other + (meeting.onProp() ? static_cast<int>(actors_.size()) : 0),
             meeting.goal.shift,
             Vec3(1, lifts ? 1 : 0, 1) * (share * (meeting.goal.ofHand ? tuning::holdWeight : tuning::restWeight))});
}

void Blocking::observe(const FramePose& pose) {
    const int actors = static_cast<int>(actors_.size());
    for (const Actor* actor : actors_)
        observeActor(*actor, pose.actors[actor->index], pose.samples);
    thread_local LaneMeetings meetings;
    finder_.find(pose, meetings);
    pose.samples.forEach([&](int lane, int sample) {
        for (int mover = actors; mover < moverCount(); ++mover)
            spots_[mover][sample] = spotOf(scenery_.props[mover - actors], sample);
        for (const Meeting& meeting : meetings[lane])
            addMeeting(meeting, sample);
    });
    vectorised([&] {
        for (int a = 0; a < actors; ++a)
            for (int b = a + 1; b < moverCount() && actors_[a]->effect(Stage::PushOut) > 0; ++b)
                addClearance(pose, a, b);
    });
}

/// The shift of `a` less that of `b`, as their firmest contact will put them.
Vec3 Blocking::sideBySide(int a, int b, int sample) const {
    Vec3 aside = spots_[a][sample].usual - spots_[b][sample].usual;
    const float aloft = 1 - spots_[a][sample].grounded * spots_[b][sample].grounded;
    float firmest = 1;
    for (const Relation& relation : relations_[sample])
        if (relation.a == a && relation.b == b && !relation.normal) {
            firmest += relation.weights.x();
            const Vec3 free(1, relation.weights.y() > 0 ? aloft : 0, 1);
            aside += (relation.shift - aside).cwiseProduct(free) * (relation.weights.x() / firmest);
        }
    return aside;
}

/// Between an actor and a later mover.
void Blocking::addClearance(const FramePose& pose, int a, int b) {
    const Bundle& samples = pose.samples;
    const PropBody* prop = b < std::ssize(actors_) ? nullptr : &scenery_.props[b - actors_.size()];
    WideMotion place;
    if (prop != nullptr)
        place = WideMotion::of(prop->performedAt(solved_.frames(samples)));
    const WideVec3 centre =
        prop == nullptr ? pose.actors[b].performer.bounds(trunkSegment).centre : place * prop->hull.centre;
    WideVec3 offset = pose.actors[a].performer.bounds(trunkSegment).centre - centre;
    const WideMask near = samples.used() && offset.norm() <= 1.5F * actors_[a]->performer.scale() +
                                                                 (prop == nullptr ? 0 : prop->hull.radius);
    if (!anyLane(near))
        return;
    offset.y *= 1 - samples.read(spots_[a], &Spot::grounded) * samples.read(spots_[b], &Spot::grounded);
    const WideVec3 normal = directionOr(offset, {1, 0, 0});
    thread_local std::vector<Silhouette> ours;
    thread_local std::vector<Silhouette> theirs;
    findBulk(pose.actors[a].proxy, -normal, ours);
    if (prop == nullptr)
        findBulk(pose.actors[b].proxy, normal, theirs);
    else
        theirs = {silhouetteOf({prop->hull, place.turn, centre, noLink}, normal)};
    WideVec3 aside = WideVec3::zero();
    forEachLane(near, [&](int lane) { aside.set(lane, sideBySide(a, b, samples[lane])); });
    const WideFloat needed = clearance(ours, theirs, across(aside, normal));
    forEachLane(near && needed > passes, [&](int lane) {
        relations_[samples[lane]].push_back(
            {samples[lane], a, b, normal.lane(lane) * (needed[lane] - tuning::clearanceGive),
             Vec3::Constant(tuning::clearWeight * actors_[a]->effect(Stage::PushOut)), normal.lane(lane)});
    });
}

/// Without its relations.
Blocking::Path Blocking::pathOf(int mover) const {
    const bool isProp = mover >= std::ssize(actors_);
    const std::vector<Spot>& spots = spots_[mover];
    Path path{std::vector<Equation>(spots.size()), {spots.size(), Eigen::Array4d::Zero()}, {}};
    for (int sample = 0; sample < solved_.count(); ++sample) {
        const Spot& spot = spots[sample];
        Vec3 weight = Vec3::Constant(isProp ? tuning::propWeight : 1);
        weight.y() += tuning::groundWeight * (spot.grounded * spot.grounded) * (spot.grounded * spot.grounded);
        path.alone[sample] = {alongAxes(weight, 1), alongAxes(spot.usual.cwiseProduct(weight), 0)};
        if (sample == solved_.shotOf(sample).begin)
            continue;
        const float along = 1 / std::lerp(1 / (isProp ? tuning::restingPropTime : tuning::standingTime),
                                          1 / (isProp ? tuning::propTime : tuning::steppingTime), spot.mobility);
        path.stiffnesses[sample] =
            (alongAxes({along, isProp ? along : tuning::risingTime, along}, 0) / solved_.secondsBefore(sample))
                .square();
        const Vec3 change = (spot.usual - spots[sample - 1].usual).cwiseProduct(Vec3(spot.mobility, 0, spot.mobility));
        path.alone[sample].sum += path.stiffnesses[sample] * alongAxes(change, 0);
        path.alone[sample - 1].sum -= path.stiffnesses[sample] * alongAxes(change, 0);
    }
    return path;
}

/// Sets a mover's equations at some samples, with the others where they now are.
[[gnu::flatten]] void Blocking::setUp(int mover, const Path& path, FrameRange samples,
                                      std::span<Equation> equations) const {
    const std::vector<Vec3>& shifts = shifts_[mover];
    // A character leaves half of the miss to the other's turn, and pulls as hard for the rest.
    const float taken = mover >= std::ssize(actors_) ? 1 : 0.5F;
    std::copy_n(path.alone.begin() + samples.begin, samples.size(), equations.begin() + samples.begin);
    const auto from = [&](int sample) {
        return std::ranges::lower_bound(path.relations, sample, {}, &Relation::sample);
    };
    for (const Relation* relation : std::span(from(samples.begin), from(samples.end))) {
        const int sample = relation->sample;
        Vec3 miss = relation->shift - (shifts_[relation->a][sample] - shifts_[relation->b][sample]);
        float share = 1 / taken;
        if (relation->normal) {
            // It lets go gradually as room opens, or the turns would never agree.
            const float shortfall = miss.dot(*relation->normal);
            if (shortfall <= -3 * tuning::clearanceGive)
                continue;
            share *= smoothStep(-3 * tuning::clearanceGive, 0, shortfall);
            miss = *relation->normal * std::max(shortfall, 0.0F);
        }
        const Eigen::Array4d weight = alongAxes(relation->weights * share, 0);
        equations[sample].weight += weight;
        equations[sample].sum += weight * alongAxes(shifts[sample] + miss * (relation->a == mover ? taken : -taken), 0);
    }
}

/// One mover's turn. Returns the furthest that it moved. It solves (weights + stiffnesses as a path's Laplacian) x =
/// sums, by elimination from both ends toward the middle, so that two cores share the work.
float Blocking::settle(int mover, const Path& path, std::span<Equation> equations) {
    const int count = solved_.count();
    const int middle = count / 2;
    const auto forBothHalves = [&](const auto& work) {
        parallelFor(2, count < 2048 ? 2 : 1, [&](std::size_t begin, std::size_t end) {
            for (std::size_t half = begin; half < end; ++half)
                work(half, half == 0 ? 0 : count - 1, half == 0 ? 1 : -1);
        });
    };
    std::array<Equation, 2> carried;
    forBothHalves([&](std::size_t half, int end, int inward) {
        setUp(mover, path, half == 0 ? FrameRange{0, middle} : FrameRange{middle, count}, equations);
        // After this, x = sum + weight times the next x inward.
        Equation last{Eigen::Array4d::Zero(), Eigen::Array4d::Zero()};
        for (int k = end; k != middle; k += inward) {
            const Eigen::Array4d& next = path.stiffnesses[std::max(k, k + inward)];
            const Eigen::Array4d weight = equations[k].weight + last.weight;
            const Eigen::Array4d inverse = (weight + next).inverse();
            equations[k] = {next * inverse, (equations[k].sum + last.sum) * inverse};
            last = {weight * equations[k].weight, next * equations[k].sum};
        }
        carried[half] = last;
    });
    const auto moveTo = [&](int k, const Eigen::Array4d& x) {
        const Vec3 shift(x[0], std::max(static_cast<float>(x[1]), spots_[mover][k].lowest), x[2]);
        return (shift - std::exchange(shifts_[mover][k], shift)).squaredNorm();
    };
    const Eigen::Array4d atMiddle = (equations[middle].sum + carried[0].sum + carried[1].sum) /
                                    (equations[middle].weight + carried[0].weight + carried[1].weight);
    std::array<float, 3> furthest{0, 0, moveTo(middle, atMiddle)};
    forBothHalves([&](std::size_t half, int end, int inward) {
        Eigen::Array4d x = atMiddle;
        float most = 0;
        for (int k = middle - inward; k != end - inward; k -= inward) {
            x = equations[k].sum + equations[k].weight * x;
            most = std::max(most, moveTo(k, x));
        }
        furthest[half] = most;
    });
    return std::sqrt(std::ranges::max(furthest));
}

void Blocking::moveToShifts(int mover) {
    const int actors = static_cast<int>(actors_.size());
    Corrections track(1);
    for (const Vec3& shift :
         solved_.smoothed(shifts_[mover], mover < actors ? tuning::standSpread : tuning::standSpread / 4))
        track[0].emplace_back(shift.x(), shift.y(), shift.z(), 0);
    for (int frame = 0; frame < actors_[0]->motion.frameCount(); ++frame) {
        Dofs shift;
        solved_.interpolate(track, solved_.place(frame), {&shift, 1});
        if (mover < actors)
            actors_[mover]->stands.emplace_back(shift.head<3>());
        else
            scenery_.props[mover - actors].track[frame].translation += shift.head<3>();
    }
}

bool Blocking::areNeighbours(int a, int b) const {
    const float within = tuning::neighbourGap * std::max(actors_[a]->body.scale(), actors_[b]->body.scale());
    for (int sample = 0; sample < solved_.count(); ++sample) {
        const Eigen::AlignedBox3f& own = spots_[a][sample].box;
        const Eigen::AlignedBox3f& other = spots_[b][sample].box;
        const Vec3 shift = shifts_[a][sample] - shifts_[b][sample];
        if ((own.min() + shift - other.max()).cwiseMax(other.min() - own.max() - shift).maxCoeff() < within)
            return true;
    }
    return false;
}

void Blocking::solve() {
    std::vector<Path> paths(moverCount());
    shifts_.resize(moverCount());
    parallelFor(paths.size(), 1, [&](std::size_t mover, std::size_t) {
        paths[mover] = pathOf(static_cast<int>(mover));
        for (const Spot& spot : spots_[mover])
            shifts_[mover].push_back(spot.usual);
    });
    for (const std::vector<Relation>& relations : relations_)
        for (const Relation& relation : relations)
            for (const int mover : {relation.a, relation.b})
                paths[mover].relations.push_back(&relation);
    std::vector<Equation> equations(solved_.count());
    float furthest = std::numeric_limits<float>::max();
    for (int turn = 0; turn < tuning::blockingTurns && furthest > agreed; ++turn) {
        furthest = 0;
        for (int mover = moverCount(); mover-- > 0;)
            if (turn == 0 || !paths[mover].relations.empty())
                furthest = std::max(furthest, settle(mover, paths[mover], equations));
    }
    parallelFor(paths.size(), 1, [&](std::size_t index, std::size_t) {
        const auto mover = static_cast<int>(index);
        moveToShifts(mover);
        if (index >= actors_.size())
            return;
        std::vector<bool> related(paths.size());
        for (const Relation* relation : paths[mover].relations)
            related[relation->a] = related[relation->b] = true;
        actors_[mover]->neighbours.clear();
        for (const Actor* other : actors_)
            if (other->index == mover || related[other->index] || areNeighbours(mover, other->index))
                actors_[mover]->neighbours.push_back(other);
    });
}

} // namespace understudy
