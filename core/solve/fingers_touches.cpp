#include "core/math/rotation.h"
#include "core/solve/fingers_together.h"

// Fingers that the take moves. At each sample, one hand's corrections c minimise
//     sum (c / looseBend)^2  +  sum pinch ((gap - wanted gap) / pinchError)^2  +  sum (depth / depthError)^2
// over its joints, the fingertips that the thumb is near, and the balls along its fingers that are under a surface.
namespace understudy {
namespace {

constexpr float looseBend = radians(10);
constexpr float mostCorrection = radians(40);
constexpr float mostBackBend = radians(5); ///< Of a finger's two outer joints.
constexpr float mostForwardBend = radians(105);
constexpr float thickestFinger = 4; ///< Beside its thumb. Any thicker is a mitten with a stub, which cannot pinch.

// Metres, of an adult's hand.
constexpr float pinchError = 0.001F;
constexpr float depthError = 0.005F;   ///< Loose enough that a finger which points into skin stays straight.
constexpr float pinchedGap = 0.008F;   ///< A performer's tips this near to each other touch, to a capture's accuracy.
constexpr float loosestPinch = 0.025F; ///< From here on the gap is not kept.
constexpr float skinGive = 0.0015F;    ///< Skin that is pressed yields by this much.
constexpr float fingerWatch = 0.015F;  ///< A ball this near to a surface may be moved into it by a step.
constexpr float settledMiss = 0.001F;

constexpr float settledStep = radians(1.5F);

/// The first pass finds the corrections at a lower rate and smooths them well, as a finger in a fold of skin may be
/// pushed another way at each sample. The second holds to that answer, and closes the pinches that smoothing opened.
struct FingerPass {
    bool onlyPinches;
    int steps;
    float inertia;
    double smoothing; ///< Seconds.
};
constexpr std::array<FingerPass, 2> fingerPasses{{{false, 3, 0, 0.08}, {true, 2, 20, 0.03}}};

/// What the thumb is to do with one of the character's fingers.
struct Pinch {
    WideFloat gap = loosestPinch; ///< Between the skins, of an adult's hand.

    WideFloat weight() const { return smoothStep(loosestPinch, pinchedGap, gap); }
    WideFloat wantedGap() const { return max(gap - pinchedGap, 0) * (loosestPinch / (loosestPinch - pinchedGap)); }
};
using Pinches = EnumArray<Finger, Pinch>;

/// A finger that the character lacks gives its pinch to the nearest that it has.
Pinches pinchesOf(const Hand& performer, const WidePose& pose, const Hand& character) {
    Pinches pinches;
    const FingerChain& thumb = performer.fingers[Finger::Thumb];
    if (thumb.empty() || character.fingers[Finger::Thumb].empty())
        return pinches;
    for (const Finger finger : allOf<Finger>()) {
        const FingerChain& chain = performer.fingers[finger];
        if (finger == Finger::Thumb || chain.empty())
            continue;
        const WideFloat gap =
            ((tipOf(chain, pose) - tipOf(thumb, pose)).norm() - chain.radius - thumb.radius) / performer.scale;
        const Finger own = std::ranges::min(allOf<Finger>(), {}, [&](Finger other) {
            const bool usable = other != Finger::Thumb && !character.fingers[other].empty();
            return usable ? std::abs(static_cast<int>(other) - static_cast<int>(finger)) : 9;
        });
        if (own != Finger::Thumb &&
            character.fingers[own].radius < thickestFinger * character.fingers[Finger::Thumb].radius)
            pinches[own].gap = min(pinches[own].gap, gap);
    }
    return pinches;
}

WideMask arePinching(const Pinches& pinches) {
    WideMask any = false;
    for (const Pinch& pinch : pinches)
        any = any || pinch.gap < loosestPinch;
    return any;
}

/// A link for each finger joint, with its axes in that joint's space. Knuckles also spread.
std::vector<Link> fingerLinks(const Character& character, const Hand& hand) {
    std::vector<Link> links;
    for (const Finger finger : allOf<Finger>()) {
        const std::vector<JointIndex>& joints = hand.fingers[finger].joints;
        const Vec3 curl = curlAxis(hand.side, finger);
        const Vec3 along = straightDirection(hand.side, finger);
        Mat3 axes;
        axes << curl, along.cross(curl), along;
        for (std::size_t i = 0; i < joints.size(); ++i) {
            const bool spreads = i == 0 || (finger == Finger::Thumb && i + 1 < joints.size());
            links.push_back({.joints = {joints[i]},
                             .parent = i == 0 ? noLink : static_cast<LinkIndex>(links.size()) - 1,
                             .freedom = spreads ? Freedom::Swing : Freedom::Hinge,
                             .space = joints[i],
                             .axesLocal = character.reference.world.rotation(joints[i]).conjugate() * axes,
                             .stiffness = Dofs::Constant(1 / (looseBend * looseBend)),
                             .most = mostCorrection});
        }
    }
    return links;
}

/// For each link of a hand, its correction at each sample.
using LinkTracks = std::vector<std::vector<Dofs>>;

/// The least squares of one hand. Each thread keeps one.
class HandProblem {
public:
    HandProblem(const Character& character, const Hand& hand)
        : character_(character), hand_(hand), links_(fingerLinks(character, hand)) {
        linkage_.add(links_);
        LinkIndex count = 0;
        for (const Finger finger : allOf<Finger>())
            lastLinks_[finger] = (count += static_cast<int>(hand.fingers[finger].joints.size())) - 1;
    }
    HandProblem(const HandProblem&) = delete;
    HandProblem& operator=(const HandProblem&) = delete;

    /// `meets` has the lanes in which anything of the scene is near. There the fingers of its pose are moved, for the
    /// other hand to see.
    void solve(const LanePoses& local, FingerScene& scene, const WideMask& meets, const Pinches& pinches,
               const FingerPass& pass, std::span<WideDofs> corrections) {
        WidePose& world = scene.world();
        placeBalls(scene, meets);
        const WideMask solved = pass.onlyPinches ? arePinching(pinches) : hasFaults(world, pinches);
        if (!anyLane(solved))
            return;
        linkage_.place(0, links_.size(), world);
        limitHinges(local);
        WideMask unsettled = solved;
        for (int step = 0; step < pass.steps && anyLane(unsettled); ++step) {
            linkage_.move(corrections);
            problem_.reset(linkage_.dofCounts());
            linkage_.addPriors(problem_, corrections, pass.inertia);
            addPinches(world, pinches);
            addDepths(scene, unsettled);
            const std::span<const WideDofs> change = problem_.solve();
            linkage_.advance(corrections, change, unsettled);
            WideFloat largest = 0;
            for (const WideDofs& own : change)
                largest = max(largest, own.squaredNorm());
            unsettled = unsettled && largest >= settledStep * settledStep;
        }
        if (!anyLane(meets))
            return;
        linkage_.move(corrections);
        for (LinkIndex link = 0; link < linkage_.size(); ++link) {
            WideTransform& joint = world[links_[link].joints[0]];
            const WideTransform moved = linkage_.motion(link) * joint;
            joint = {where(meets, moved.rotation, joint.rotation), where(meets, moved.translation, joint.translation)};
        }
    }

private:
    /// It fills a finger at the end of one bone.
    struct FingerBall {
        WideMask lanes; ///< Where it is near a surface.
        WideVec3 centre;
        WideFloat least; ///< The distance from a surface that its centre is to keep.
        WideFloat depth; ///< By how much it does not, as copied.
        LinkIndex link;
    };

    void placeBalls(const FingerScene& scene, const WideMask& meets) {
        const WidePose& world = scene.world();
        balls_.clear();
        for (const Finger finger : allOf<Finger>()) {
            const FingerChain& chain = hand_.fingers[finger];
            const auto count = static_cast<int>(chain.joints.size());
            const std::size_t first = balls_.size();
            const float least = chain.radius - skinGive * hand_.scale;
            for (int i = count - 1; i >= 0 && anyLane(meets); --i) {
                const WideVec3 centre = i + 1 < count ? world.position(chain.joints[i + 1]) : tipOf(chain, world);
                if (const ObstacleHit hit = scene.nearest(centre, least + fingerWatch * hand_.scale, meets))
                    balls_.push_back(
                        {hit.found, centre, least, least - hit.distance, lastLinks_[finger] + 1 - count + i});
            }
            if (first == balls_.size())
                continue;
            // Where the knuckle is sunk too, the fault is the arm's, and bending back would only spoil the hand's
            // shape.
            const ObstacleHit knuckle = scene.nearest(world.position(chain.joints[0]), 0, meets);
            for (FingerBall& ball : std::span(balls_).subspan(first)) {
                ball.least += where(knuckle.found, knuckle.distance, 0);
                ball.depth += where(knuckle.found, knuckle.distance, 0);
            }
        }
    }

    /// From the gap between the thumb and a finger to the one that is wanted, for tips this far apart.
    WideFloat pinchMiss(Finger finger, const Pinch& pinch, const WideFloat& distance) const {
        return hand_.fingers[Finger::Thumb].radius + hand_.fingers[finger].radius +
               (pinch.wantedGap() - skinGive) * hand_.scale - distance;
    }

    WideMask hasFaults(const WidePose& world, const Pinches& pinches) const {
        const float settled = settledMiss * hand_.scale;
        WideMask faulty = false;
        for (const Finger finger : allOf<Finger>())
            if (const Pinch& pinch = pinches[finger]; anyLane(pinch.weight() > 0)) {
                const WideVec3 apart = tipOf(hand_.fingers[finger], world) - tipOf(hand_.fingers[Finger::Thumb], world);
                faulty = faulty || pinch.weight() * abs(pinchMiss(finger, pinch, apart.norm())) > settled;
            }
        for (const FingerBall& ball : balls_)
            faulty = faulty || (ball.lanes && ball.depth > settled);
        return faulty;
    }

    /// A hinge's axis is the one about which its finger curls.
    void limitHinges(const LanePoses& local) {
        for (LinkIndex index = 0; index < linkage_.size(); ++index)
            if (const Link& link = links_[index]; link.freedom == Freedom::Hinge) {
                const WideQuat straight = character_.reference.local[link.joints[0]].rotation;
                const WideFloat bend =
                    twistAngle(straight.conjugate() * local.rotation(link.joints[0]), Vec3(link.axesLocal.col(0)));
                linkage_.limit(index, clamp(-mostBackBend - bend, -mostCorrection, 0),
                               clamp(mostForwardBend - bend, 0, mostCorrection));
            }
    }

    void addPinches(const WidePose& world, const Pinches& pinches) {
        const auto movedTip = [&](Finger finger) {
            return linkage_.motion(lastLinks_[finger]) * tipOf(hand_.fingers[finger], world);
        };
        const float error = pinchError * hand_.scale;
        for (const Finger finger : allOf<Finger>()) {
            const WideFloat weight = pinches[finger].weight();
            if (!anyLane(weight > 0))
                continue;
            const WideVec3 thumb = movedTip(Finger::Thumb);
            const WideVec3 apart = movedTip(finger) - thumb;
            // A turn moves each point of the line between the tips equally far along that line, so one point serves.
            problem_.addEquation(
                linkage_.moveRow(lastLinks_[finger], lastLinks_[Finger::Thumb], thumb, directionOr(apart, {0, 1, 0})),
                pinchMiss(finger, pinches[finger], apart.norm()), weight * weight * weight / (error * error));
        }
    }

    void addDepths(const FingerScene& scene, const WideMask& lanes) {
        const float error = depthError * hand_.scale;
        for (const FingerBall& ball : balls_) {
            const WideVec3 centre = linkage_.motion(ball.link) * ball.centre;
            if (const ObstacleHit hit =
                    scene.nearest(centre, max(ball.least, 0) + fingerWatch * hand_.scale, lanes && ball.lanes))
                problem_.addBound(linkage_.moveRow(ball.link, noLink, centre, hit.normal), ball.least - hit.distance,
                                  where(hit.found, WideFloat(1 / (error * error)), 0));
        }
    }

    const Character& character_;
    const Hand& hand_;
    std::vector<Link> links_;
    EnumArray<Finger, LinkIndex> lastLinks_;
    Linkage linkage_;
    LeastSquares problem_;
    std::vector<FingerBall> balls_;
};

using HandTracks = EnumArray<Side, LinkTracks>; ///< Empty for a hand that is not solved.

/// Solves both hands at one bundle of samples after another. Each thread keeps one.
class SampleSolver {
public:
    SampleSolver(const FingerJob& job, HandTracks& tracks) : job_(job), tracks_(tracks), scene_(job) {
        for (const Side side : allOf<Side>())
            if (!tracks[side].empty())
                problems_[side].emplace(job.character(), job.hands[side]);
    }

    /// Gives the answer at each of the samples to `stride` samples from there on.
    void solve(const FingerPass& pass, const Bundle& samples, int stride) {
        Actor& actor = job_.actor;
        const Bundle frames = job_.samples.frames(samples);
        // A surface that was only guessed is too far from the true skin to bend a finger by.
        const bool skinIsKnown = actor.body.evidence() != SurfaceEvidence::Proportions;
        toWorld(actor.source.character.skeleton, actor.motion, frames, performer_);
        bool placed = false;
        for (const Side side : allOf<Side>()) {
            const Pinches pinches = pinchesOf(job_.performerHands[side], performer_, job_.hands[side]);
            std::optional<HandProblem>& problem = problems_[side];
            if (!problem || (pass.onlyPinches && !anyLane(arePinching(pinches))))
                continue;
            if (!std::exchange(placed, true))
                scene_.place(frames);
            corrections_.clear();
            for (const std::vector<Dofs>& track : tracks_[side])
                corrections_.push_back(readDofs(track, samples));
            const WideMask meets = pass.onlyPinches ? false : scene_.choose(side, {.skin = skinIsKnown});
            problem->solve(LanePoses(actor.result.clip, frames), scene_, meets, pinches, pass, corrections_);
            for (std::size_t link = 0; link < corrections_.size(); ++link)
                samples.forEach([&](int lane, int sample) {
                    std::fill_n(tracks_[side][link].begin() + sample, std::min(stride, job_.samples.count() - sample),
                                dofsInLane(corrections_[link], lane));
                });
        }
    }

private:
    const FingerJob& job_;
    HandTracks& tracks_;
    FingerScene scene_;
    WidePose performer_;
    EnumArray<Side, std::optional<HandProblem>> problems_;
    std::vector<WideDofs> corrections_;
};

void applyFingerCorrections(const FingerJob& job, const std::vector<Link>& links, const LinkTracks& tracks) {
    Clip& clip = job.actor.result.clip;
    parallelFor(clip.frameCount(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t frame = begin; frame < end; ++frame) {
            const SolvedFrames::Place place = job.samples.place(static_cast<int>(frame));
            for (std::size_t i = 0; i < links.size(); ++i) {
                const Dofs correction =
                    tracks[i][place.before] * (1 - place.share) + tracks[i][place.after] * place.share;
                if (correction.isZero(0))
                    continue;
                Quat& rotation = clip.frame(frame)[links[i].joints[0]].rotation;
                const Vec3 turn = links[i].axesLocal * correction.head<3>() * job.strength();
                rotation = (rotation * fromRotationVector(turn)).normalized();
            }
        }
    });
}

} // namespace

void keepFingerTouches(const FingerJob& job, const EnumArray<Side, bool>& sides) {
    EnumArray<Side, std::vector<Link>> links;
    HandTracks tracks;
    for (const Side side : allOf<Side>())
        if (sides[side]) {
            links[side] = fingerLinks(job.character(), job.hands[side]);
            tracks[side].assign(links[side].size(), std::vector<Dofs>(job.samples.count(), Dofs::Zero()));
        }
    for (const FingerPass& pass : fingerPasses) {
        const int stride = pass.onlyPinches ? 1 : lookingStride(job.samples);
        parallelFor(job.samples.count(), std::size_t{256} * stride, [&](std::size_t begin, std::size_t end) {
            SampleSolver solver(job, tracks);
            forEachBundle(begin, end, stride,
                          [&](const Bundle& samples) { vectorised([&] { solver.solve(pass, samples, stride); }); });
        });
        for (LinkTracks& hand : tracks)
            for (std::vector<Dofs>& track : hand)
                if (std::ranges::any_of(track, [](const Dofs& correction) { return !correction.isZero(0); }))
                    track = job.samples.smoothed(track, pass.smoothing);
    }
    for (const Side side : allOf<Side>())
        if (sides[side])
            applyFingerCorrections(job, links[side], tracks[side]);
}

} // namespace understudy
