#pragma once

#include "core/collision/collision_body.h"
#include "core/contact/plants.h"
#include "core/solve/result.h"
#include "core/solve/settings.h"
#include "core/solve/steady_feet.h"

#include <functional>

namespace understudy {

/// The pose from which the solve starts. Its functions are called from many threads.
struct CopiedPose {
    /// Fills some frames of the character's clip from the same frames of the performer's.
    std::function<void(const Clip& motion, const Bundle& frames, Clip& result)> apply;
    /// Sets a limb's twist joints from its other joints.
    std::function<void(Limb limb, const LanePoses& local)> spreadTwist;
    Quat heading = Quat::Identity(); ///< From the performer's world to the character's.
    float scale = 1;                 ///< The character's travel over the performer's.
    const Clip* fitted = nullptr;    ///< A robot's pose in every frame, in place of the two functions.
};

/// Each is 0 to 1, for each solved frame.
struct HandPlan {
    std::vector<float> onHead;  ///< How far the hand is drawn to its own head,
    std::vector<float> holding; ///< and to another actor or a prop.
};

/// A performer and the character that plays them, made ready for the solve. It refers to all that it is given.
struct Actor {
    /// Both characters have a rig.
    Actor(const Body& sourceBody, const Clip& sourceMotion, const Body& targetBody, CopiedPose copying,
          SolveSettings chosen);

    /// Takes its place among the actors that are solved together, with nothing planned for any of the `samples`.
    void join(int place, LinkIndex first, int samples);
    /// The link that carries a limb and is no part of it, or noLink.
    LinkIndex baseOf(int limb) const { return limbBases[limb] == noLink ? noLink : firstLink + limbBases[limb]; }

    /// Puts the copied pose of some frames in the result, where the character stands.
    void copy(const Bundle& frames);
    /// Moves those frames of the result from where it would be alone to where it stands.
    void stand(const Bundle& frames);
    /// Makes the corrections of its links part of those frames, whose world poses are `copiedWorld`.
    void correct(const Bundle& frames, std::span<const WideDofs> corrections, const WidePose& copiedWorld);

    /// Keeps the line along each segment of the performer at some samples, and gives one back.
    void notePerformersCores(const PosedProxy& posed, const Bundle& samples);
    std::array<WideVec3, 2> performersCore(int segment, const Bundle& samples) const {
        const auto end = [&](int which) {
            return samples.gather(
                [&](int sample) -> const Vec3& { return performersCores[sample * performer.size() + segment][which]; });
        };
        return {end(0), end(1)};
    }
    /// A performer's hand that goes further than this in so many seconds has been cut to another place.
    double shortestLeap(double seconds) const;

    float effect(Stage stage) const { return settings.stages[stage].effect(); }
    std::vector<ContactCorrection> corrections(ContactKind kind) const;
    /// The character's size over the performer's.
    float sizeRatio() const { return body.scale() / performer.scale(); }
    /// When the performer's skin is known as well as the character's, a hand that is under it meant to be. Otherwise
    /// the fault is the estimate's.
    bool trustsPerformer() const { return performer.evidence() >= body.evidence(); }

    Body source;
    const Clip& motion;
    Body target;
    const Robot* robot; ///< The target's, or null. A robot is solved alone.
    CopiedPose copied;
    SolveSettings settings;
    CollisionBody performer;
    CollisionBody body;
    Plants plants;
    SteadyFeet steadyFeet;
    std::vector<Contact> seats; ///< As corrected.
    std::vector<float> seated;  ///< For each sample: the seats' weights, eased in and out.
    std::vector<Vec3> stands;   ///< For each frame, from where it would be alone; or empty.
    std::vector<bool> freeLimbs;
    std::vector<Link> links;
    std::vector<LinkIndex> limbBases; ///< For each limb, among `links`.
    int index = 0;                    ///< Among the actors that are solved together.
    LinkIndex firstLink = 0;
    std::vector<const Actor*> neighbours; ///< Those of them that it may ever touch, with itself, in their order.
    std::vector<std::array<Vec3, 2>, BigAllocator<std::array<Vec3, 2>>> performersCores; ///< By sample and segment.

    // What has been planned for the hands at each solved frame.
    EnumArray<Side, HandPlan> hands;
    std::vector<float> clasped;   ///< 0 to 1: how far they are kept together.
    std::vector<Vec3> claspSides; ///< From the right palm to the left, where they are near; or zero.

    RetargetResult result;
};

} // namespace understudy
