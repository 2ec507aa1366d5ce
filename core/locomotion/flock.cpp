#include "core/locomotion/flock.h"

#include "core/base/parallel.h"
#include "core/locomotion/enclosure.h"

#include <cassert>

// Urges choose where each member would like to go, and one rule keeps bodies apart whatever they choose: in a step, a
// member closes less than half of the gap to anything. So no overlap has to be undone, and tracks need no smoothing.
namespace understudy {
namespace {

// Times are in beats: how long a member takes to walk its own radius.
constexpr float brakingBeats = 1.1F;  ///< It goes no faster than would close a gap in this time.
constexpr float foresightBeats = 3;   ///< It steers for room to go on this long.
constexpr float steeringBeats = 1.3F; ///< To face where it wants to go,
constexpr float leaningBeats = 0.45F; ///< to change its rate of turn,
constexpr float speedingBeats = 1.5F; ///< and its speed.
constexpr float wanderBeats = 25;     ///< About one period of its whims.
constexpr float settlingBeats = 3;    ///< Before the first frame, so that the flock is already moving.
constexpr float turnPerBeat = 0.75F;  ///< Radians.
constexpr double longestStep = 1.0 / 30;

// Lengths are in a member's radii.
constexpr float sightRadii = 4; ///< From its own circle to another's.
constexpr float comfortRadii = 1.6F;
constexpr float pathLeadRadii = 4;  ///< It aims this far along the path.
constexpr float packedRadii = 1.3F; ///< Times the root of the count: the radius of the flock when it has gathered.

// The weights of the urges.
constexpr float keepOn = 0.6F;
constexpr float alignment = 0.8F;
constexpr float cohesion = 0.25F;
constexpr float separation = 1.6F;
constexpr float shunning = 2.5F; ///< Of walls and obstacles.
constexpr float purpose = 1.8F;  ///< Of a goal or a path.
constexpr float whim = 0.3F;
constexpr float paceWhim = 0.06F; ///< Of its speed.

/// Radians from the wanted heading that are tried for a way round.
constexpr std::array<float, 10> detours{0, -0.35F, 0.35F, -0.75F, 0.75F, -1.3F, 1.3F, -2.0F, 2.0F, pi};

struct Mover {
    FlockMember body;
    Stance stance;
    float speed = 0;
    float turnRate = 0;
    float whimRate = 0; ///< Radians a second.
    float whimPhase = 0;
    double alongPath = 0;
    std::size_t goal = 0;

    float beat() const { return body.radius / body.speed; }
};

struct Neighbourhood {
    std::vector<Hindrance> hindrances; ///< The fixed ones come first.
    std::size_t fixed = 0;
    Vec2 heading = Vec2::Zero(); ///< The neighbours' mean.
    Vec2 toCentre = Vec2::Zero();
};

Vec2 unitOrZero(const Vec2& v) {
    return v.squaredNorm() > 1e-12F ? v.normalized() : Vec2(0, 0);
}

/// The share of its speed at which a member could go on along a direction, as things are moving.
float freedomAlong(const Mover& mover, const Neighbourhood& around, const Vec2& direction) {
    float speed = mover.body.speed;
    for (const Hindrance& hindrance : around.hindrances)
        if (const float closing = direction.dot(hindrance.toward); closing > 0.1F) {
            const float allowed =
                hindrance.gap / (foresightBeats * mover.beat()) + hindrance.velocity.dot(hindrance.toward);
            speed = std::min(speed, std::max(allowed, 0.0F) / closing);
        }
    return speed / mover.body.speed;
}

/// The nearest heading to the wanted one that has room. It favours the way that it faces, so that it does not dither.
float clearHeading(const Mover& mover, const Neighbourhood& around, float wanted) {
    const auto merit = [&](float detour) {
        const Vec2 direction = Stance{.heading = wanted + detour}.forward();
        return (freedomAlong(mover, around, direction) + 0.1F) * (1.15F + std::cos(detour)) *
               (3 + direction.dot(mover.stance.forward()));
    };
    std::array<float, detours.size()> merits{};
    std::ranges::transform(detours, merits.begin(), merit);
    const float best = wanted + detours[std::ranges::max_element(merits) - merits.begin()];
    return mover.stance.heading + std::remainder(best - mover.stance.heading, 2 * pi);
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
            Mover mover{members[movers_.size()], {place, common}};
            mover.stance.heading = headingAlong(aimOf(mover), common) + whim * signedRandom(random);
            mover.speed = mover.body.speed;
            mover.whimRate = 2 * pi * (1 + signedRandom(random) / 2) / (wanderBeats * mover.beat());
            mover.whimPhase = pi * signedRandom(random);
            movers_.push_back(mover);
            sight_ = std::max({sight_, sightRadii * radius_, 3 * step * mover.body.speed});
        }
    }

    const std::vector<Mover>& movers() const { return movers_; }

    /// Each member sees the others as they were before the step, so their order changes nothing.
    void advance() {
        std::vector<Vec2> places;
        Vec2 centre = Vec2::Zero();
        for (const Mover& mover : movers_) {
            places.push_back(mover.stance.place);
            centre += mover.stance.place / static_cast<float>(movers_.size());
        }
        const NeighbourGrid grid(places, sight_ + 2 * radius_);
        std::vector<Mover> next = movers_;
        parallelFor(next.size(), 256, [&](std::size_t begin, std::size_t end) {
            Neighbourhood around;
            for (std::size_t i = begin; i < end; ++i) {
                look(i, grid, centre, around);
                move(next[i], around);
            }
        });
        movers_ = std::move(next);
    }

private:
    void look(std::size_t index, const NeighbourGrid& grid, const Vec2& centre, Neighbourhood& around) const {
        const Mover& mover = movers_[index];
        const Vec2& place = mover.stance.place;
        around.hindrances.clear();
        addFixedHindrances(controls_, {place, mover.body.radius}, sight_, around.hindrances);
        around.fixed = around.hindrances.size();
        Vec2 headings = Vec2::Zero();
        Vec2 offsets = Vec2::Zero();
        grid.around(place, [&](std::size_t otherIndex) {
            const Mover& other = movers_[otherIndex];
            const Vec2 offset = other.stance.place - place;
            const float gap = offset.norm() - mover.body.radius - other.body.radius;
            if (otherIndex == index || gap > sight_)
                return;
            const Vec2 forward = other.stance.forward();
            around.hindrances.push_back({offset.normalized(), gap, forward * other.speed});
            headings += forward;
            offsets += offset;
        });
        const auto count = static_cast<float>(around.hindrances.size() - around.fixed);
        around.heading = headings / std::max(count, 1.0F);
        around.toCentre = count > 0 ? Vec2(offsets / (count * sight_)) : unitOrZero(centre - place);
    }

    /// Where the controls draw a member. Moves it on along the path and from goal to goal.
    Vec2 aimOf(Mover& mover) const {
        const Vec2& place = mover.stance.place;
        Vec2 aim = Vec2::Zero();
        if (path_) {
            const Stance level = path_->at(mover.alongPath);
            mover.alongPath += std::clamp((place - level.place).dot(level.forward()), 0.0F, mover.body.radius);
            const double lead = mover.alongPath + pathLeadRadii * mover.body.radius + (place - level.place).norm() / 2;
            aim = unitOrZero(path_->at(path_->closed() ? lead : std::min(lead, path_->length())).place - place);
        }
        if (controls_.goals.empty())
            return aim;
        // A goal is passed within the flock's own radius. Were it less, the outer members would have to turn back.
        if (mover.goal + 1 < controls_.goals.size() &&
            (controls_.goals[mover.goal] - place).norm() < gathered_ + mover.body.radius)
            ++mover.goal;
        return unitOrZero(aim + unitOrZero(controls_.goals[mover.goal] - place));
    }

    /// Metres to where the member will stop, once nothing else comes before that.
    std::optional<float> distanceLeft(const Mover& mover) const {
        if (mover.goal + 1 == controls_.goals.size())
            return (controls_.goals.back() - mover.stance.place).norm();
        if (controls_.goals.empty() && path_ && !path_->closed() && mover.alongPath > path_->length() - gathered_)
            return (controls_.path.back() - mover.stance.place).norm();
        return std::nullopt;
    }

    Vec2 urgeOf(const Mover& mover, const Neighbourhood& around, const Vec2& aim) const {
        const Vec2 forward = mover.stance.forward();
        Vec2 urge = keepOn * forward + alignment * around.heading + cohesion * around.toCentre + purpose * aim +
                    whim * std::sin(mover.whimPhase) * Vec2(forward.y(), -forward.x());
        Vec2 away = Vec2::Zero();
        for (std::size_t i = 0; i < around.hindrances.size(); ++i) {
            const Hindrance& hindrance = around.hindrances[i];
            const float range = (i < around.fixed ? sightRadii : comfortRadii) * mover.body.radius;
            const float nearness = std::max(1 - hindrance.gap / range, 0.0F);
            (i < around.fixed ? away : urge) -= hindrance.toward * (separation * nearness * nearness);
        }
        // A curved wall is many sides, and pushes no harder for that.
        return urge + away * (shunning / std::max(away.norm(), separation));
    }

    void move(Mover& mover, const Neighbourhood& around) const {
        const auto ease = [&](float& value, float wanted, float beats) {
            value += (wanted - value) * std::min(step_ / (beats * mover.beat()), 1.0F);
        };
        Stance& stance = mover.stance;
        const Vec2 aim = aimOf(mover);
        // Among those who have arrived it pushes past nobody, and so comes to rest.
        const std::optional<float> left = distanceLeft(mover);
        const bool arrived = left && *left < gathered_ + mover.body.radius;
        const float heading =
            arrived ? headingAlong(aim, stance.heading)
                    : clearHeading(mover, around, headingAlong(urgeOf(mover, around, aim), stance.heading));
        const float eagerness = arrived ? smoothStep(1, sightRadii, *left / mover.body.radius) : 1;
        const float error = heading - stance.heading;
        const float limit = fastestTurn(mover.body) * eagerness;
        ease(mover.turnRate, std::clamp(error / std::max(steeringBeats * mover.beat(), step_), -limit, limit),
             leaningBeats);
        stance.heading += mover.turnRate * step_;
        mover.whimPhase = std::remainder(mover.whimPhase + mover.whimRate * step_, 2 * pi);

        const Vec2 forward = stance.forward();
        const float pace = (1 + paceWhim * std::cos(mover.whimPhase)) * (1 + std::cos(error)) / 2;
        ease(mover.speed, mover.body.speed * pace * eagerness * freedomAlong(mover, around, forward), speedingBeats);
        const float braking = std::max(brakingBeats * mover.beat(), 3 * step_);
        for (const Hindrance& hindrance : around.hindrances)
            if (const float closing = forward.dot(hindrance.toward); closing > 0)
                mover.speed = std::min(mover.speed, std::max(hindrance.gap, 0.0F) / (braking * closing));
        stance.place += forward * (mover.speed * step_);
    }

    const FlockControls& controls_;
    float step_;
    float radius_;   ///< The largest member's.
    float gathered_; ///< The radius of the flock when it stands together.
    float sight_ = 0;
    std::optional<Path> path_;
    std::vector<Mover> movers_;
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
    for (int i = 0; i < std::min(settlingBeats * flock.movers().front().beat() / step, mostSettlingSteps); ++i)
        flock.advance();
    std::vector<Track> tracks(members.size(), {.frameTime = frameTime});
    for (int frame = 0; frame < frames; ++frame) {
        progress.report(static_cast<float>(frame) / static_cast<float>(frames));
        for (int i = 0; i < stepsPerFrame; ++i)
            flock.advance();
        for (std::size_t i = 0; i < tracks.size(); ++i)
            tracks[i].stances.push_back(flock.movers()[i].stance);
    }
    return tracks;
}

} // namespace understudy
