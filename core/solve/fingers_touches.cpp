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
    float gap = loosestPinch; ///< Between the skins, of an adult's hand.

    float weight() const { return smoothStep(loosestPinch, pinchedGap, gap); }
    float wantedGap() const { return std::max(gap - pinchedGap, 0.0F) * loosestPinch / (loosestPinch - pinchedGap); }
};

/// A finger that the character lacks gives its pinch to the nearest that it has.
EnumArray<Finger, Pinch> pinchesOf(const Hand& performer, const WorldPose& pose, const Hand& character) {
    EnumArray<Finger, Pinch> pinches;
    const FingerChain& thumb = performer.fingers[Finger::Thumb];
    if (thumb.empty() || character.fingers[Finger::Thumb].empty())
        return pinches;
    for (const Finger finger : allOf<Finger>()) {
        const FingerChain& chain = performer.fingers[finger];
        if (finger == Finger::Thumb || chain.empty())
            continue;
        const float gap = ((chain.tip(pose) - thumb.tip(pose)).norm() - chain.radius - thumb.radius) / performer.scale;
        const Finger own = std::ranges::min(allOf<Finger>(), {}, [&](Finger other) {
            const bool usable = other != Finger::Thumb && !character.fingers[other].empty();
            return usable ? std::abs(static_cast<int>(other) - static_cast<int>(finger)) : 9;
        });
        if (own != Finger::Thumb &&
            character.fingers[own].radius < thickestFinger * character.fingers[Finger::Thumb].radius)
            pinches[own].gap = std::min(pinches[own].gap, gap);
    }
    return pinches;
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

    /// `scene` is null when nothing is near. Otherwise the fingers in `world` are moved, for the other hand to see.
    void solve(LocalPoseView local, WorldPose& world, const EnumArray<Finger, Pinch>& pinches, const FingerScene* scene,
               const FingerPass& pass, std::span<Dofs> corrections) {
        placeBalls(world, scene);
        if (!pass.onlyPinches && !hasFaults(world, pinches))
            return;
        limitHinges(local);
        linkage_.place(0, links_.size(), world);
        for (int step = 0; step < pass.steps; ++step) {
            linkage_.move(corrections);
            problem_.reset(linkage_.dofCounts());
            linkage_.addPriors(problem_, corrections, pass.inertia);
            addPinches(world, pinches);
            if (scene != nullptr)
                addDepths(*scene);
            const std::span<const Dofs> change = problem_.solve();
            linkage_.advance(corrections, change);
            if (std::ranges::all_of(change, [](const Dofs& own) { return own.norm() < settledStep; }))
                break;
        }
        if (scene == nullptr)
            return;
        linkage_.move(corrections);
        for (LinkIndex link = 0; link < linkage_.size(); ++link) {
            Transform& joint = world[links_[link].joints[0]];
            joint = {linkage_.turn(link) * joint.rotation, linkage_.motion(link) * joint.translation};
        }
    }

private:
    /// It fills a finger at the end of one bone.
    struct FingerBall {
        LinkIndex link;
        Vec3 centre;
        float least; ///< The distance from a surface that its centre is to keep.
        float depth; ///< By how much it does not, as copied.
    };

    void placeBalls(const WorldPose& world, const FingerScene* scene) {
        balls_.clear();
        for (const Finger finger : allOf<Finger>()) {
            const FingerChain& chain = hand_.fingers[finger];
            const auto count = static_cast<int>(chain.joints.size());
            const std::size_t first = balls_.size();
            const float least = chain.radius - skinGive * hand_.scale;
            for (int i = count - 1; i >= 0 && scene != nullptr; --i) {
                const Vec3 centre = i + 1 < count ? world.position(chain.joints[i + 1]) : chain.tip(world);
                if (const auto hit = scene->nearest(centre, least + fingerWatch * hand_.scale))
                    balls_.push_back({lastLinks_[finger] + 1 - count + i, centre, least, least - hit->distance});
            }
            // Where the knuckle is sunk too, the fault is the arm's, and bending back would only spoil the hand's
            // shape.
            if (const auto hit =
                    first < balls_.size() ? scene->nearest(world.position(chain.joints[0]), 0) : std::nullopt)
                for (FingerBall& ball : std::span(balls_).subspan(first)) {
                    ball.least += hit->distance;
                    ball.depth += hit->distance;
                }
        }
    }

    /// From the gap between the thumb and a finger to the one that is wanted, for tips this far apart.
    float pinchMiss(Finger finger, const Pinch& pinch, float distance) const {
        return hand_.fingers[Finger::Thumb].radius + hand_.fingers[finger].radius +
               (pinch.wantedGap() - skinGive) * hand_.scale - distance;
    }

    bool hasFaults(const WorldPose& world, const EnumArray<Finger, Pinch>& pinches) const {
        const float settled = settledMiss * hand_.scale;
        for (const Finger finger : allOf<Finger>())
            if (const Pinch& pinch = pinches[finger]; pinch.weight() > 0) {
                const Vec3 apart = hand_.fingers[finger].tip(world) - hand_.fingers[Finger::Thumb].tip(world);
                if (pinch.weight() * std::abs(pinchMiss(finger, pinch, apart.norm())) > settled)
                    return true;
            }
        return std::ranges::any_of(balls_, [&](const FingerBall& ball) { return ball.depth > settled; });
    }

    void limitHinges(LocalPoseView local) {
        auto link = links_.begin();
        for (const Finger finger : allOf<Finger>())
            for (const JointIndex joint : hand_.fingers[finger].joints) {
                if (link->freedom == Freedom::Hinge) {
                    const float bend = bendOf(character_, hand_.side, finger, joint, local[joint].rotation);
                    link->least = std::clamp(-mostBackBend - bend, -mostCorrection, 0.0F);
                    link->most = std::clamp(mostForwardBend - bend, 0.0F, mostCorrection);
                }
                ++link;
            }
    }

    void addPinches(const WorldPose& world, const EnumArray<Finger, Pinch>& pinches) {
        const auto tipOf = [&](Finger finger) -> Vec3 {
            return linkage_.motion(lastLinks_[finger]) * hand_.fingers[finger].tip(world);
        };
        const float error = pinchError * hand_.scale;
        for (const Finger finger : allOf<Finger>()) {
            const float weight = pinches[finger].weight();
            if (weight == 0)
                continue;
            const Vec3 thumb = tipOf(Finger::Thumb);
            const Vec3 apart = tipOf(finger) - thumb;
            // A turn moves each point of the line between the tips equally far along that line, so one point serves.
            problem_.addEquation(linkage_.moveRow(lastLinks_[finger], lastLinks_[Finger::Thumb], thumb,
                                                  directionOr(apart, Vec3::UnitY())),
                                 pinchMiss(finger, pinches[finger], apart.norm()),
                                 weight * weight * weight / (error * error));
        }
    }

    void addDepths(const FingerScene& scene) {
        const float error = depthError * hand_.scale;
        for (const FingerBall& ball : balls_) {
            const Vec3 centre = linkage_.motion(ball.link) * ball.centre;
            if (const auto hit = scene.nearest(centre, std::max(ball.least, 0.0F) + fingerWatch * hand_.scale))
                problem_.addBound(linkage_.moveRow(ball.link, noLink, centre, hit->normal), ball.least - hit->distance,
                                  1 / (error * error));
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

/// Solves both hands at one sample after another. Each thread keeps one.
class SampleSolver {
public:
    SampleSolver(const FingerJob& job, HandTracks& tracks) : job_(job), tracks_(tracks), scene_(job) {
        for (const Side side : allOf<Side>())
            if (!tracks[side].empty())
                problems_[side].emplace(job.character(), job.hands[side]);
    }

    /// Gives all of `samples` the answer at the first.
    void solve(const FingerPass& pass, FrameRange samples) {
        const Actor& actor = job_.actor;
        const int frame = job_.samples.frame(samples.begin);
        // A surface that was only guessed is too far from the true skin to bend a finger by.
        const bool skinIsKnown = actor.body.evidence() != SurfaceEvidence::Proportions;
        toWorld(actor.source.character.skeleton, actor.motion.frame(frame), performer_);
        bool placed = false;
        for (const Side side : allOf<Side>()) {
            const EnumArray<Finger, Pinch> pinches = pinchesOf(job_.performerHands[side], performer_, job_.hands[side]);
            const bool pinching = std::ranges::any_of(pinches, [](const Pinch& pinch) { return pinch.weight() > 0; });
            if (!problems_[side] || (pass.onlyPinches && !pinching))
                continue;
            if (!std::exchange(placed, true))
                scene_.place(frame);
            corrections_.clear();
            for (const std::vector<Dofs>& track : tracks_[side])
                corrections_.push_back(track[samples.begin]);
            const bool meets = !pass.onlyPinches && scene_.choose(side, {.skin = skinIsKnown});
            problems_[side]->solve(actor.result.clip.frame(frame), scene_.world(), pinches, meets ? &scene_ : nullptr,
                                   pass, corrections_);
            for (std::size_t link = 0; link < corrections_.size(); ++link)
                std::fill_n(tracks_[side][link].begin() + samples.begin, samples.size(), corrections_[link]);
        }
    }

private:
    const FingerJob& job_;
    HandTracks& tracks_;
    FingerScene scene_;
    WorldPose performer_;
    EnumArray<Side, std::optional<HandProblem>> problems_;
    std::vector<Dofs> corrections_;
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
            for (int sample = static_cast<int>(begin); sample < static_cast<int>(end); sample += stride)
                solver.solve(pass, {sample, std::min(sample + stride, static_cast<int>(end))});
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
