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

/// A finger's tip and its middle joint, in a plain pose or a wide one.
template <class Pose>
auto ballsOf(const FingerChain& finger, const Pose& world) {
    using Point = decltype(world[0] * finger.tipLocal);
    const Point tip = world[finger.joints.back()] * finger.tipLocal;
    return std::array<Point, 2>{tip, finger.joints.size() > 1 ? world.position(finger.joints[1])
                                                              : Point((world.position(finger.joints[0]) + tip) / 2)};
}

/// The places of a ball at each step of closure, in the wrist's space.
using BallPath = std::array<WideVec3, closureSteps>;

/// How many of its `steps` a ball can take along a path before `spareAt` it falls below zero. It starts with `spare`
/// metres.
template <class SpareAt>
WideFloat freeSteps(const BallPath& path, const WideFloat& steps, const WideFloat& start, SpareAt spareAt) {
    WideFloat free = closureSteps - 1;
    WideFloat left = steps;
    WideFloat spare = start;
    WideVec3 measured = path[0];
    for (int step = 1; anyLane(left >= static_cast<float>(step)); ++step) {
        const WideMask looks =
            left >= static_cast<float>(step) && (path[step] - measured).squaredNorm() >= spare * spare;
        if (!anyLane(looks))
            continue;
        const WideFloat before = max(spare - (path[step - 1] - measured).norm(), 1e-9F);
        measured = where(looks, path[step], measured);
        spare = where(looks, spareAt(measured, looks), spare);
        const WideMask stops = looks && spare < 0;
        free = where(stops, static_cast<float>(step - 1) + before / (before - spare), free);
        left = where(stops, 0, left);
    }
    return free;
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
                    const std::array<Vec3, 2> balls = ballsOf(hand.fingers[finger], world);
                    ballsLocal_[finger][step] = {toWrist * balls[0], toWrist * balls[1]};
                }
        }
    }

    /// The greatest closure, up to `wanted`, at which a finger is clear of the scene, or no deeper in it than as
    /// copied. It is a grip's outside the `lanes`.
    WideFloat room(const FingerScene& scene, Finger finger, const WideFloat& wanted, const WideMask& lanes) const {
        const FingerChain& chain = hand_.fingers[finger];
        const std::array<WideVec3, 2> copied = ballsOf(chain, scene.world());
        const WideMotion wrist = WideMotion::of(scene.world()[hand_.wrist]);
        const WideVec3 knuckle = wrist.undo(scene.world().position(chain.joints[0]));
        const WideFloat steps =
            min(closureSteps - toFloat(truncated(closureSteps - wanted * stepsPerClosure)), closureSteps - 1);
        const WideFloat clearance = where(wanted > relaxedClosure, WideFloat(0), fingerClearance * hand_.scale);
        WideFloat room = gripClosure;
        for (std::size_t ball = 0; ball < copied.size(); ++ball) {
            BallPath path;
            const WideFloat travel = tracePath(finger, ball, knuckle, wrist.undo(copied[ball]), steps, path);
            const WideFloat range = chain.radius + max(travel + clearance, tipTouch * hand_.scale);
            const ObstacleHit start = scene.nearest(copied[ball], range, lanes);
            if (!start)
                continue;
            if (ball == 0)
                room = where(start.found && wanted <= relaxedClosure,
                             roomOfTouchingTip(start, chain.radius, (copied[0] - copied[1]).normalized()), room);
            const WideFloat least = min(start.distance - fingerSlack * hand_.scale, chain.radius + clearance);
            const auto spareAt = [&](const WideVec3& local, const WideMask& looks) {
                const ObstacleHit hit = scene.nearest(wrist * local, range, looks);
                return where(hit.found, hit.distance, range) - least;
            };
            room = min(room, freeSteps(path, where(start.found, steps, 0), start.distance - least, spareAt) /
                                 stepsPerClosure);
        }
        return room;
    }

    void apply(Finger finger, const WideFloat& closure, float strength, const LanePoses& poses) const {
        const WideMask grips = closure > relaxedClosure;
        const WideInt step = min(truncated(closure * stepsPerClosure), closureSteps - 2);
        for (const JointIndex joint : hand_.fingers[finger].joints) {
            WideQuat goal = poses_[stepsPerClosure][joint].rotation;
            const auto after = [&](int more) {
                return WideQuat::load(
                    [&](int lane) -> const Quat& { return poses_[step[lane] + more][joint].rotation; });
            };
            if (anyLane(grips))
                goal = where(grips, blended(after(0), after(1), closure * stepsPerClosure - toFloat(step)), goal);
            poses.setRotation(joint, blended(poses.rotation(joint), goal, strength * min(closure, 1)));
        }
    }

private:
    /// Fills in the first `steps` of a ball's path from where it was `copied`, and returns how far they take it. A
    /// copied finger is seldom quite flat. It swings about its knuckle toward the table's path as it relaxes.
    WideFloat tracePath(Finger finger, std::size_t ball, const WideVec3& knuckle, const WideVec3& copied,
                        const WideFloat& steps, BallPath& path) const {
        const WideVec3 open = ballsLocal_[finger][0][ball];
        const WideFloat shortening = (open - knuckle).norm() - (copied - knuckle).norm();
        WideFloat travel = 0;
        for (int step = 0; anyLane(steps >= static_cast<float>(step)); ++step) {
            const float left = std::max(1 - static_cast<float>(step) / stepsPerClosure, 0.0F);
            const WideVec3 lever = WideVec3(ballsLocal_[finger][step][ball]) - knuckle;
            path[step] = knuckle + (lever + (copied - open) * left).normalized() * (lever.norm() - shortening * left);
            travel = max(travel, where(steps >= static_cast<float>(step), (path[step] - path[0]).squaredNorm(), 0));
        }
        return sqrt(travel);
    }

    /// A finger that touches with its tip would lose the touch by curling.
    WideFloat roomOfTouchingTip(const ObstacleHit& hit, float radius, const WideVec3& along) const {
        const WideFloat touch = smoothStep(tipTouch, tipTouch / 2, (hit.distance - radius) / hand_.scale) *
                                smoothStep(-0.3F, -0.6F, hit.normal.dot(along));
        return where(touch > 0, relaxedClosure * (1 - touch), gripClosure);
    }

    const Hand& hand_;
    std::array<LocalPose, closureSteps> poses_;
    /// In the wrist's space.
    EnumArray<Finger, std::array<std::array<Vec3, 2>, closureSteps>> ballsLocal_;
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

void limitToRoom(const FingerScene& scene, const Hand& hand, const Closing& closing, const Bundle& samples,
                 const WideMask& lanes, Closures& closures) {
    vectorised([&] {
        EnumArray<Finger, WideFloat> own;
        for (const Finger finger : allOf<Finger>())
            own[finger] = samples.read(closures[finger]);
        for (const Finger finger : allOf<Finger>()) {
            const WideMask closes = lanes && own[finger] > 0;
            if (hand.fingers[finger].empty() || !anyLane(closes))
                continue;
            const WideFloat room = closing.room(scene, finger, own[finger], closes);
            for (const Finger other : allOf<Finger>())
                if (const int apart = std::abs(static_cast<int>(other) - static_cast<int>(finger));
                    (other == Finger::Thumb) == (finger == Finger::Thumb))
                    own[other] = min(own[other], room + neighbourLag * static_cast<float>(apart));
        }
        for (const Finger finger : allOf<Finger>())
            samples.write(closures[finger], own[finger]);
    });
}

void applyClosures(const FingerJob& job, const Bundle& frames, const EnumArray<Side, std::optional<Closing>>& closings,
                   const EnumArray<Side, Closures>& closures) {
    std::array<SolvedFrames::Place, laneCount> places{};
    for (int lane = 0; lane < laneCount; ++lane)
        places[lane] = job.samples.place(frames[lane]);
    const LanePoses poses(job.actor.result.clip, frames);
    vectorised([&] {
        const WideFloat share = everyLane.read(places, &SolvedFrames::Place::share);
        for (const Side side : allOf<Side>())
            for (const Finger finger : allOf<Finger>())
                if (const std::optional<Closing>& closing = closings[side]) {
                    const std::vector<float>& closure = closures[side][finger];
                    const WideFloat before = eachLane([&](int lane) { return closure[places[lane].before]; });
                    const WideFloat after = eachLane([&](int lane) { return closure[places[lane].after]; });
                    closing->apply(finger, before + (after - before) * share, job.strength(), poses);
                }
    });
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
        forEachBundle(begin, end, stride, [&](const Bundle& bundle) {
            scene.place(samples.frames(bundle));
            for (const Hand& hand : job.hands)
                if (const std::optional<Closing>& closing = closings[hand.side])
                    limitToRoom(scene, hand, *closing, bundle,
                                scene.choose(hand.side, {.otherHand = bundle.read(two.grip) == 0}),
                                closures[hand.side]);
        });
    });
    parallelFor(enumCount<Side> * enumCount<Finger>, 1, [&](std::size_t index, std::size_t) {
        std::vector<float>& closure = closures.values[index / enumCount<Finger>].values[index % enumCount<Finger>];
        if (!closure.empty())
            closure = easedClosure(samples, closure);
    });
    parallelFor(job.actor.result.clip.frameCount(), 1024, [&](std::size_t begin, std::size_t end) {
        forEachBundle(begin, end, 1, [&](const Bundle& frames) { applyClosures(job, frames, closings, closures); });
    });
}

} // namespace understudy
