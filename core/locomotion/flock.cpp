#include "core/locomotion/flock.h"

#include "core/base/parallel.h"
#include "core/locomotion/enclosure.h"

#include <cassert>

// Steering behaviours (Reynolds's boids) choose where each member would like to go, and one rule keeps bodies apart
// whatever they choose: in a step, a member closes less than half of the gap to anything. So no overlap has to be
// undone, and tracks need no smoothing.
namespace understudy {
namespace {

// Times are in beats: how long a member takes to walk its own radius.
constexpr float brakingBeats = 1.1F;  ///< It goes no faster than would close a gap in this time.
constexpr float foresightBeats = 3;   ///< It steers for room to go on this long.
constexpr float steeringBeats = 1.3F; ///< The time to face where it wants to go.
constexpr float leaningBeats = 0.45F; ///< The time to change its rate of turn.
constexpr float speedingBeats = 1.5F; ///< The time to change its speed.
constexpr float wanderBeats = 25;     ///< About one period of its wandering.
constexpr float settlingBeats = 3;    ///< Before the first frame, so that the flock is already moving.
constexpr float turnPerBeat = 0.75F;  ///< Radians.
constexpr double longestStep = 1.0 / 30;

// Lengths are in a member's radii.
constexpr float sightRadii = 4; ///< From its own circle to another's.
constexpr float comfortRadii = 1.6F;
constexpr float pathLeadRadii = 4;  ///< It aims this far along the path.
constexpr float packedRadii = 1.3F; ///< Times the root of the count: the radius of the flock when it has gathered.

// The weights of the steering behaviours.
constexpr float inertia = 0.6F;
constexpr float alignment = 0.8F;
constexpr float cohesion = 0.25F;
constexpr float separation = 1.6F;
constexpr float avoidance = 2.5F; ///< Of walls and obstacles.
constexpr float seeking = 1.8F;   ///< Of a goal or a path.
constexpr float wander = 0.3F;
constexpr float paceWander = 0.06F; ///< Of its speed.

/// Radians from the wanted heading that are tried for a way round.
constexpr std::array<float, 10> detours{0, -0.35F, 0.35F, -0.75F, 0.75F, -1.3F, 1.3F, -2.0F, 2.0F, pi};

struct Boid {
    FlockMember body;
    Stance stance;
    float speed = 0;
    float turnRate = 0;
    float wanderRate = 0; ///< Radians a second.
    float wanderPhase = 0;
    double alongPath = 0;
    std::size_t goal = 0;

    float beat() const { return body.radius / body.speed; }
};

struct Neighbourhood {
    std::vector<NearbyObstacle> obstacles; ///< The fixed ones come first.
    std::size_t fixed = 0;
    Vec2 heading = Vec2::Zero(); ///< The neighbours' mean.
    Vec2 toCentre = Vec2::Zero();
};

Vec2 unitOrZero(const Vec2& v) {
    return v.squaredNorm() > 1e-12F ? v.normalized() : Vec2(0, 0);
}

/// The share of its speed at which a member could go on along a direction, as things are moving.
float freedomAlong(const Boid& boid, const Neighbourhood& around, const Vec2& direction) {
    float speed = boid.body.speed;
    for (const NearbyObstacle& nearby : around.obstacles)
        if (const float closing = direction.dot(nearby.toward); closing > 0.1F) {
            const float allowed = nearby.gap / (foresightBeats * boid.beat()) + nearby.velocity.dot(nearby.toward);
            speed = std::min(speed, std::max(allowed, 0.0F) / closing);
        }
    return speed / boid.body.speed;
}

/// The nearest heading to the wanted one that has room. It favours the way that it faces, so that it does not dither.
float clearHeading(const Boid& boid, const Neighbourhood& around, float wanted) {
    const auto merit = [&](float detour) {
        const Vec2 direction = Stance{.heading = wanted + detour}.forward();
        return (freedomAlong(boid, around, direction) + 0.1F) * (1.15F + std::cos(detour)) *
               (3 + direction.dot(boid.stance.forward()));
    };
    std::array<float, detours.size()> merits{};
    std::ranges::transform(detours, merits.begin(), merit);
    const float best = wanted + detours[std::ranges::max_element(merits) - merits.begin()];
    return boid.stance.heading + std::remainder(best - boid.stance.heading, 2 * pi);
}

class Flock {
public:
    Flock(std::span<const FlockMember> members, const FlockControls& controls, std::uint32_t seed, float step)
        : controls_(controls), step_(step), radius_(std::ranges::max(members, {}, &FlockMember::radius).radius),
          gathered_(packedRadii * radius_ * std::sqrt(static_cast<float>(members.size()))) {
        if (!controls.path.empty())
            path_.emplace(controls.path, radius_);
        std::mt19937 random(seed);
        const float common = pi * signedRandom(random);
        for (const Vec2& place : startingPlaces(controls, static_cast<int>(members.size()), radius_, random)) {
            Boid boid{members[boids_.size()], {place, common}};
            boid.stance.heading = headingAlong(aimOf(boid), common) + wander * signedRandom(random);
            boid.speed = boid.body.speed;
            boid.wanderRate = 2 * pi * (1 + signedRandom(random) / 2) / (wanderBeats * boid.beat());
            boid.wanderPhase = pi * signedRandom(random);
            boids_.push_back(boid);
            sight_ = std::max({sight_, sightRadii * radius_, 3 * step * boid.body.speed});
        }
    }

    const std::vector<Boid>& boids() const { return boids_; }

    /// Each member sees the others as they were before the step, so their order changes nothing.
    void advance() {
        std::vector<Vec2> places;
        Vec2 centre = Vec2::Zero();
        for (const Boid& boid : boids_) {
            places.push_back(boid.stance.place);
            centre += boid.stance.place / static_cast<float>(boids_.size());
        }
        const NeighbourGrid grid(places, sight_ + 2 * radius_);
        std::vector<Boid> next = boids_;
        parallelFor(next.size(), 256, [&](std::size_t begin, std::size_t end) {
            Neighbourhood around;
            for (std::size_t i = begin; i < end; ++i) {
                look(i, grid, centre, around);
                move(next[i], around);
            }
        });
        boids_ = std::move(next);
    }

private:
    void look(std::size_t index, const NeighbourGrid& grid, const Vec2& centre, Neighbourhood& around) const {
        const Boid& boid = boids_[index];
        const Vec2& place = boid.stance.place;
        around.obstacles.clear();
        addFixedObstacles(controls_, {place, boid.body.radius}, sight_, around.obstacles);
        around.fixed = around.obstacles.size();
        Vec2 headings = Vec2::Zero();
        Vec2 offsets = Vec2::Zero();
        grid.around(place, [&](std::size_t otherIndex) {
            const Boid& other = boids_[otherIndex];
            const Vec2 offset = other.stance.place - place;
            const float gap = offset.norm() - boid.body.radius - other.body.radius;
            if (otherIndex == index || gap > sight_)
                return;
            const Vec2 forward = other.stance.forward();
            around.obstacles.push_back({offset.normalized(), gap, forward * other.speed});
            headings += forward;
            offsets += offset;
        });
        const auto count = static_cast<float>(around.obstacles.size() - around.fixed);
        around.heading = headings / std::max(count, 1.0F);
        around.toCentre = count > 0 ? Vec2(offsets / (count * sight_)) : unitOrZero(centre - place);
    }

    /// Where the controls draw a member. Moves it on along the path and from goal to goal.
    Vec2 aimOf(Boid& boid) const {
        const Vec2& place = boid.stance.place;
        Vec2 aim = Vec2::Zero();
        if (path_) {
            const Stance level = path_->at(boid.alongPath);
            boid.alongPath += std::clamp((place - level.place).dot(level.forward()), 0.0F, boid.body.radius);
            const double lead = boid.alongPath + pathLeadRadii * boid.body.radius + (place - level.place).norm() / 2;
            aim = unitOrZero(path_->at(path_->closed() ? lead : std::min(lead, path_->length())).place - place);
        }
        if (controls_.goals.empty())
            return aim;
        // A goal is passed within the flock's own radius. Were it less, the outer members would have to turn back.
        if (boid.goal + 1 < controls_.goals.size() &&
            (controls_.goals[boid.goal] - place).norm() < gathered_ + boid.body.radius)
            ++boid.goal;
        return unitOrZero(aim + unitOrZero(controls_.goals[boid.goal] - place));
    }

    /// Metres to where the member will stop, once nothing else comes before that.
    std::optional<float> distanceLeft(const Boid& boid) const {
        if (boid.goal + 1 == controls_.goals.size())
            return (controls_.goals.back() - boid.stance.place).norm();
        if (controls_.goals.empty() && path_ && !path_->closed() && boid.alongPath > path_->length() - gathered_)
            return (controls_.path.back() - boid.stance.place).norm();
        return std::nullopt;
    }

    Vec2 urgeOf(const Boid& boid, const Neighbourhood& around, const Vec2& aim) const {
        const Vec2 forward = boid.stance.forward();
        Vec2 urge = inertia * forward + alignment * around.heading + cohesion * around.toCentre + seeking * aim +
                    wander * std::sin(boid.wanderPhase) * Vec2(forward.y(), -forward.x());
        Vec2 away = Vec2::Zero();
        for (std::size_t i = 0; i < around.obstacles.size(); ++i) {
            const NearbyObstacle& nearby = around.obstacles[i];
            const float range = (i < around.fixed ? sightRadii : comfortRadii) * boid.body.radius;
            const float nearness = std::max(1 - nearby.gap / range, 0.0F);
            (i < around.fixed ? away : urge) -= nearby.toward * (separation * nearness * nearness);
        }
        // A curved wall is many sides, and pushes no harder for that.
        return urge + away * (avoidance / std::max(away.norm(), separation));
    }

    void move(Boid& boid, const Neighbourhood& around) const {
        const auto ease = [&](float& value, float wanted, float beats) {
            value += (wanted - value) * std::min(step_ / (beats * boid.beat()), 1.0F);
        };
        Stance& stance = boid.stance;
        const Vec2 aim = aimOf(boid);
        // Near the last goal it does not push past members that have arrived, so it comes to rest.
        const std::optional<float> left = distanceLeft(boid);
        const bool arrived = left && *left < gathered_ + boid.body.radius;
        const float heading = arrived
                                  ? headingAlong(aim, stance.heading)
                                  : clearHeading(boid, around, headingAlong(urgeOf(boid, around, aim), stance.heading));
        const float eagerness = arrived ? smoothStep(1, sightRadii, *left / boid.body.radius) : 1;
        const float error = heading - stance.heading;
        const float limit = fastestTurn(boid.body) * eagerness;
        ease(boid.turnRate, std::clamp(error / std::max(steeringBeats * boid.beat(), step_), -limit, limit),
             leaningBeats);
        stance.heading += boid.turnRate * step_;
        boid.wanderPhase = std::remainder(boid.wanderPhase + boid.wanderRate * step_, 2 * pi);

        const Vec2 forward = stance.forward();
        const float pace = (1 + paceWander * std::cos(boid.wanderPhase)) * (1 + std::cos(error)) / 2;
        ease(boid.speed, boid.body.speed * pace * eagerness * freedomAlong(boid, around, forward), speedingBeats);
        const float braking = std::max(brakingBeats * boid.beat(), 3 * step_);
        for (const NearbyObstacle& nearby : around.obstacles)
            if (const float closing = forward.dot(nearby.toward); closing > 0)
                boid.speed = std::min(boid.speed, std::max(nearby.gap, 0.0F) / (braking * closing));
        stance.place += forward * (boid.speed * step_);
    }

    const FlockControls& controls_;
    float step_;
    float radius_;   ///< The largest member's.
    float gathered_; ///< The radius of the flock when it stands together.
    float sight_ = 0;
    std::optional<Path> path_;
    std::vector<Boid> boids_;
};

} // namespace

float fastestTurn(const FlockMember& member) {
    return turnPerBeat * member.speed / member.radius;
}

std::vector<Track> moveFlock(std::span<const FlockMember> members, const FlockControls& controls, int frames,
                             double frameTime, std::uint32_t seed, const Progress& progress) {
    assert(!members.empty() && frames >= 2 && frameTime > 0);
    constexpr double mostSettlingSteps = 300;
    const auto stepsPerFrame = static_cast<int>(std::ceil(frameTime / longestStep - 1e-6));
    const double step = frameTime / stepsPerFrame;
    Flock flock(members, controls, seed, static_cast<float>(step));
    for (int i = 0; i < std::min(settlingBeats * flock.boids().front().beat() / step, mostSettlingSteps); ++i)
        flock.advance();
    std::vector<Track> tracks(members.size(), {.frameTime = frameTime});
    for (int frame = 0; frame < frames; ++frame) {
        progress.report(static_cast<float>(frame) / static_cast<float>(frames));
        for (int i = 0; i < stepsPerFrame; ++i)
            flock.advance();
        for (std::size_t i = 0; i < tracks.size(); ++i)
            tracks[i].stances.push_back(flock.boids()[i].stance);
    }
    return tracks;
}

} // namespace understudy
