#include "core/math/rotation.h"
#include "core/solve/fingers_together.h"

// Fingers for a take that has none of its own. Each finger has one number, its closure: 0 is as copied, which is
// how the body's solve saw it, 1 is relaxed and 2 a grip. It takes the closure that the gesture asks for, or as much of
// it as there is room for.
namespace understudy {
namespace {

constexpr float relaxedClosure = 1;
constexpr float gripClosure = 2;
constexpr int stepsPerClosure = 6; ///< Room is sought in steps that are too short to pass through a handle.
constexpr int closureSteps = 2 * stepsPerClosure + 1;
constexpr float neighbourLag = 0.3F; ///< The most by which a finger is more closed than the one beside it.

constexpr float brokenBend = radians(135); ///< No finger joint turns this far from straight.

// Metres, of an adult.
constexpr float fingerClearance = 0.009F; ///< For the error of the body's surface. A grip keeps none.
constexpr float fingerSlack = 0.001F;     ///< By which a finger that is already on the skin may press on it.
constexpr float tipTouch = 0.03F;         ///< A flat finger that points at skin this near to it is touching it.

// Seconds.
constexpr double closingTime = 0.2; ///< Fingers open this long before they need to, and close as long after.

using BallPair = std::array<Vec3, 2>;

/// A finger's tip and its middle joint.
BallPair ballsOf(const FingerChain& finger, const WorldPose& world) {
    const Vec3 tip = finger.tip(world);
    return {tip, finger.joints.size() > 1 ? world.position(finger.joints[1])
                                          : Vec3((world.position(finger.joints[0]) + tip) / 2)};
}

/// A straight blend, which is as good as an arc over the turn of a finger joint and much faster.
Quat blended(const Quat& from, const Quat& to, float share) {
    return Quat((from.coeffs() * (1 - share) + to.coeffs() * std::copysign(share, from.dot(to))).normalized());
}

/// How many steps a ball can take along a path before `spareAt` it falls below zero. It starts with `spare` metres.
template <class SpareAt>
float freeSteps(std::span<const Vec3> path, float spare, SpareAt spareAt) {
    const Vec3* measured = path.data();
    for (std::size_t step = 1; step < path.size(); ++step) {
        if ((path[step] - *measured).squaredNorm() < spare * spare)
            continue;
        const float before = std::max(spare - (path[step - 1] - *measured).norm(), 1e-9F);
        measured = &path[step];
        spare = spareAt(*measured);
        if (spare < 0)
            return static_cast<float>(step - 1) + before / (before - spare);
    }
    return closureSteps - 1;
}

/// One hand's fingers at each step of closure.
class Closing {
public:
    Closing(const FingerJob& job, const Hand& hand, bool restsAsCopied) : hand_(hand) {
        const Character& character = job.character();
        const Clip& copied = job.actor.result.clip;
        LocalPose open = character.reference.local;
        blendFingers(hand, copied.frame(copied.frameCount() - 1), restsAsCopied ? 1 : 0, open);
        const std::array shapes{open, restsAsCopied ? open : shapedHand(character, hand, HandShape::Relaxed),
                                shapedHand(character, hand, HandShape::Grip)};
        for (int step = 0; step < closureSteps; ++step) {
            const int from = std::min(step / stepsPerClosure, 1);
            poses_[step] = shapes[from];
            blendFingers(hand, shapes[from + 1], static_cast<float>(step) / stepsPerClosure - static_cast<float>(from),
                         poses_[step]);
            const WorldPose world = toWorld(character.skeleton, poses_[step]);
            const Transform toWrist = world[hand.wrist].inverse();
            for (const Finger finger : allOf<Finger>())
                if (!hand.fingers[finger].empty()) {
                    const BallPair balls = ballsOf(hand.fingers[finger], world);
                    ballsLocal_[finger][step] = {toWrist * balls[0], toWrist * balls[1]};
                }
        }
    }

    /// The greatest closure, up to `wanted`, at which a finger is clear of the scene, or no deeper in it than as
    /// copied.
    float room(const FingerScene& scene, Finger finger, float wanted) const {
        const BallPair copied = ballsOf(hand_.fingers[finger], scene.world());
        const Transform& wrist = scene.world()[hand_.wrist];
        const Transform toWrist = wrist.inverse();
        const Vec3 knuckle = toWrist * scene.world().position(hand_.fingers[finger].joints[0]);
        const float radius = hand_.fingers[finger].radius;
        const auto steps = static_cast<std::size_t>(std::ceil(wanted * stepsPerClosure));
        const float clearance = wanted > relaxedClosure ? 0 : fingerClearance * hand_.scale;
        float room = gripClosure;
        for (std::size_t ball = 0; ball < copied.size(); ++ball) {
            // A copied finger is seldom quite flat. It swings about its knuckle toward the table's path as it relaxes.
            const Vec3 offset = toWrist * copied[ball] - ballsLocal_[finger][0][ball];
            const float shortening =
                (ballsLocal_[finger][0][ball] - knuckle).norm() - (toWrist * copied[ball] - knuckle).norm();
            std::array<Vec3, closureSteps> path;
            float travel = 0;
            for (std::size_t step = 0; step <= steps; ++step) {
                const float left = std::max(1 - static_cast<float>(step) / stepsPerClosure, 0.0F);
                const Vec3 lever = ballsLocal_[finger][step][ball] - knuckle;
                path[step] = knuckle + (lever + offset * left).normalized() * (lever.norm() - shortening * left);
                travel = std::max(travel, (path[step] - path[0]).squaredNorm());
            }
            const float range = radius + std::max(std::sqrt(travel) + clearance, tipTouch * hand_.scale);
            const std::optional<ObstacleHit> start = scene.nearest(copied[ball], range);
            if (!start)
                continue;
            if (ball == 0 && wanted <= relaxedClosure)
                room = roomOfTouchingTip(*start, radius, (copied[0] - copied[1]).normalized());
            const float least = std::min(start->distance - fingerSlack * hand_.scale, radius + clearance);
            room = std::min(
                room, freeSteps(std::span(path).first(steps + 1), start->distance - least, [&](const Vec3& local) {
                          const std::optional<ObstacleHit> hit = scene.nearest(wrist * local, range);
                          return (hit ? hit->distance : range) - least;
                      }) / stepsPerClosure);
        }
        return room;
    }

    void apply(Finger finger, float closure, float strength, LocalPoseRef pose) const {
        const bool grips = closure > relaxedClosure;
        const int step = std::min(static_cast<int>(closure * stepsPerClosure), closureSteps - 2);
        const float share = closure * stepsPerClosure - static_cast<float>(step);
        for (const JointIndex joint : hand_.fingers[finger].joints) {
            const Quat goal = grips ? blended(poses_[step][joint].rotation, poses_[step + 1][joint].rotation, share)
                                    : poses_[stepsPerClosure][joint].rotation;
            pose[joint].rotation = blended(pose[joint].rotation, goal, strength * std::min(closure, 1.0F));
        }
    }

private:
    /// A finger that touches with its tip would lose the touch by curling.
    float roomOfTouchingTip(const ObstacleHit& hit, float radius, const Vec3& along) const {
        const float touch = smoothStep(tipTouch, tipTouch / 2, (hit.distance - radius) / hand_.scale) *
                            smoothStep(-0.3F, -0.6F, hit.normal.dot(along));
        return touch > 0 ? relaxedClosure * (1 - touch) : gripClosure;
    }

    const Hand& hand_;
    std::array<LocalPose, closureSteps> poses_;
    /// In the wrist's space.
    EnumArray<Finger, std::array<BallPair, closureSteps>> ballsLocal_;
};

/// The closure that the gesture asks of a hand at each sample.
std::vector<float> wantedClosures(const FingerJob& job, Side side, const TwoHands& two) {
    std::vector<float> wanted(two.grip.size());
    for (std::size_t sample = 0; sample < wanted.size(); ++sample)
        wanted[sample] = two.grip[sample] > 0 ? gripClosure : relaxedClosure * (1 - two.palms[sample]);
    if (job.samples.count() > 1 && job.samples.shotOf(0).size() == 1)
        wanted[0] = 0; // A leading T-pose stays one.
    for (const Contact& contact : job.actor.result.contactList)
        if (contact.obstacle == ContactObstacle::Prop && contact.site == Site(armOf(side)) && contact.weight > 0) {
            const FrameRange held = job.samples.among(contact.frames);
            std::fill(wanted.begin() + held.begin, wanted.begin() + held.end, gripClosure);
        }
    return wanted;
}

using Closures = EnumArray<Finger, std::vector<float>>; ///< For each sample.

void limitToRoom(const FingerScene& scene, const Hand& hand, const Closing& closing, std::size_t sample,
                 Closures& closures) {
    for (const Finger finger : allOf<Finger>()) {
        if (hand.fingers[finger].empty() || closures[finger][sample] == 0)
            continue;
        const float room = closing.room(scene, finger, closures[finger][sample]);
        for (const Finger other : allOf<Finger>())
            if ((other == Finger::Thumb) == (finger == Finger::Thumb))
                closures[other][sample] =
                    std::min(closures[other][sample],
                             room + neighbourLag * static_cast<float>(
                                                       std::abs(static_cast<int>(other) - static_cast<int>(finger))));
    }
}

/// A smooth track that is hardly anywhere more closed than the given one: the least nearby, blurred.
std::vector<float> easedClosure(const SolvedFrames& samples, const std::vector<float>& closure) {
    return samples.smoothed(narrowed(samples, closure, closingTime * 2 / 3), closingTime / 3);
}

/// Some exporters fold a still hand's last joints back on themselves, which is no shape to open to.
void straightenBrokenJoints(const Character& character, const Hand& hand, Clip& clip) {
    for (const FingerChain& finger : hand.fingers)
        for (const JointIndex joint : finger.joints)
            if (const Quat& straight = character.reference.local[joint].rotation;
                angleBetween(clip.frame(clip.frameCount() - 1)[joint].rotation, straight) > brokenBend)
                for (int frame = 0; frame < clip.frameCount(); ++frame)
                    clip.frame(frame)[joint].rotation = straight;
}

} // namespace

void poseFingers(const FingerJob& job, const EnumArray<Side, bool>& sides, const EnumArray<Side, bool>& resting) {
    const SolvedFrames& samples = job.samples;
    const TwoHands two = twoHandsOf(job);
    EnumArray<Side, std::optional<Closing>> closings;
    EnumArray<Side, Closures> closures;
    for (const Side side : allOf<Side>())
        if (sides[side]) {
            straightenBrokenJoints(job.character(), job.hands[side], job.actor.result.clip);
            closings[side].emplace(job, job.hands[side], resting[side]);
            closures[side].values.fill(wantedClosures(job, side, two));
        }
    const int stride = lookingStride(samples);
    parallelFor(samples.count(), std::size_t{128} * stride, [&](std::size_t begin, std::size_t end) {
        FingerScene scene(job);
        for (std::size_t sample = begin; sample < end; sample += stride) {
            scene.place(samples.frame(static_cast<int>(sample)));
            for (const Hand& hand : job.hands)
                if (closings[hand.side] && scene.choose(hand.side, {.otherHand = two.grip[sample] == 0}))
                    limitToRoom(scene, hand, *closings[hand.side], sample, closures[hand.side]);
        }
    });
    parallelFor(enumCount<Side> * enumCount<Finger>, 1, [&](std::size_t index, std::size_t) {
        std::vector<float>& closure = closures.values[index / enumCount<Finger>].values[index % enumCount<Finger>];
        if (!closure.empty())
            closure = easedClosure(samples, closure);
    });
    Clip& clip = job.actor.result.clip;
    parallelFor(clip.frameCount(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t frame = begin; frame < end; ++frame) {
            const SolvedFrames::Place place = samples.place(static_cast<int>(frame));
            for (const Side side : allOf<Side>())
                for (const Finger finger : allOf<Finger>())
                    if (const std::vector<float>& closure = closures[side][finger]; closings[side])
                        closings[side]->apply(finger,
                                              closure[place.before] +
                                                  (closure[place.after] - closure[place.before]) * place.share,
                                              job.strength(), clip.frame(frame));
        }
    });
}

} // namespace understudy
