#include "core/import/doubts.h"
#include "core/project/ensemble_steps.h"
#include "core/project/solve.h"
#include "core/retarget/drive.h"
#include "core/rig/body_measures.h"
#include "core/rig/whole_body.h"

#include <deque>
#include <fmt/format.h>

// The solve knows only ordinary humanoids. Here a partial or head-rooted body is made into one, and the regions that
// a take is not to move are stilled before the solve and put at rest after it.
namespace understudy {
namespace {

constexpr BodyRegions lowerBody =
    BodyRegions::of(BodyRegion::Hips) | BodyRegions::of(BodyRegion::LeftLeg) | BodyRegions::of(BodyRegion::RightLeg);

bool hasLegs(const RoleMap& roles) {
    return roles.has(Role::LeftUpperLeg) || roles.has(Role::RightUpperLeg);
}

/// The character that the solve moves.
class Target {
public:
    Target(const Loaded& loaded, bool byRoles) : loaded_(loaded) {
        if (byRoles && needsWholeBody(own().skeleton, own().roles))
            whole_ = body_.emplace(own()).fromOwn(own());
    }

    const Character& own() const { return loaded_.take->character; }
    const Character& character() const { return body_ ? whole_ : own(); }
    Body body() const { return {character(), (body_ ? loaded_.wholeSurface : loaded_.surface).get()}; }
    Clip toOwn(Clip clip) const { return body_ ? body_->toOwn(clip) : std::move(clip); }

private:
    const Loaded& loaded_;
    std::optional<WholeBody> body_;
    Character whole_;
};

/// One take's share of a performance.
class Share {
public:
    Share(const Loaded& source, BodyRegions drive, const Target& target, RetargetSettings settings)
        : source_(source), own_(source.take->character), target_(target), settings_(std::move(settings)),
          byRoles_(hasLimbs(own_.roles) && hasLimbs(target.own().roles)),
          makesWhole_(byRoles_ && needsWholeBody(own_.skeleton, own_.roles)), drive_(drive) {
        // Joint pairs may carry a lone limb's motion to any part of the body.
        if (byRoles_ && (makesWhole_ || settings_.pairs.empty()))
            held_ = regionsHeld(own_.roles, target.own().roles);
    }

    const Character& own() const { return own_; }
    /// The regions to which the take gives motion of its own.
    BodyRegions regions() const { return drive_ & held_; }
    /// Those, and the legs that the solve stands under a trunk that has none.
    BodyRegions solvedRegions() const {
        return makesWhole_ && !hasLegs(own_.roles) ? drive_ & (held_ | lowerBody) : regions();
    }

    RetargetResult solve(Diagnostics& diagnostics, const Progress& progress) {
        const CastMember one = actor(target_.body(), diagnostics);
        return retargetClip(one.source, one.motion, one.target, one.settings, diagnostics, progress);
    }

    /// What the solve gets. It refers to this share.
    CastMember actor(const Body& target, Diagnostics& diagnostics) {
        if (source_.take->clip.empty())
            throw Error({own_.file}, "it holds no motion to retarget; the take comes first, and then the character "
                                     "that is to perform it");
        if (regions() == BodyRegions::none())
            diagnostics.warn({own_.file},
                             fmt::format("it moves nothing: it is to drive {}, but holds the motion of {}; "
                                         "choose other parts",
                                         regionsText(drive_), regionsText(held_)));
        if (byRoles_)
            limitContacts(diagnostics);
        if (!makesWhole_ && drive_ == BodyRegions())
            return {bodyOf(source_), source_.take->clip, target, settings_};
        Take& take = changed_ = makesWhole_ ? wholeTake(*source_.take) : *source_.take;
        if (makesWhole_ && !hasLegs(own_.roles) && hasLegs(target_.own().roles))
            standOnStandIns(take);
        stillOtherRegions(solvedRegions(), take);
        const Body body{take.character, (makesWhole_ ? source_.wholeSurface : source_.surface).get()};
        return {body, take.clip, target, settings_};
    }

private:
    void limitContacts(Diagnostics& diagnostics) {
        for (const Limb limb : allOf<Limb>()) {
            const LimbRoles& roles = limbRoles[limb];
            const bool moves = regions().has(regionOf(roles.upper)) && (roles.isArm || regions().has(BodyRegion::Hips));
            settings_.limbs[limb] = settings_.limbs[limb] && moves && target_.own().roles.has(roles.upper);
        }
        for (const Character* lone : {&own_, &target_.own()}) {
            const RoleMap& roles = lone->roles;
            if (settings_.method != Method::Contacts || roles.has(Role::Hips) || needsWholeBody(lone->skeleton, roles))
                continue;
            settings_.method = Method::Rotations;
            // Fingers have no contacts to lose.
            if (roles.has(Role::LeftUpperArm) || roles.has(Role::RightUpperArm))
                diagnostics.warn({lone->file}, "an arm with no trunk has nothing to touch, so only rotations were "
                                               "copied; --method rotations asks for just that");
        }
    }

    const Loaded& source_;
    const Character& own_;
    const Target& target_;
    RetargetSettings settings_;
    bool byRoles_;
    bool makesWhole_;
    BodyRegions drive_;
    BodyRegions held_;
    Take changed_;
};

void addPart(const PartSource& part, const Target& target, RetargetSettings settings, Clip& clip,
             Diagnostics& diagnostics, const Progress& progress) {
    diagnostics.append(part.source->diagnostics);
    if (const std::optional<Error>& error = part.source->error ? part.source->error : part.source->surfaceError)
        throw Error(*error);
    settings.pairs.clear(); // These name the first take's joints and frames.
    settings.corrections.clear();
    Share share(*part.source, part.drive, target, std::move(settings));
    const Clip motion = share.solve(diagnostics, progress).clip;
    const Character& character = part.source->take->character;
    warnOfDoubts(character, Party::Source, diagnostics);
    if (motion.duration() + std::max(motion.frameTime(), clip.frameTime()) < clip.duration() && motion.frameCount() > 1)
        diagnostics.warn({character.file},
                         fmt::format("it ends after {:.2f} s of the clip's {:.2f} s, and its last pose "
                                     "is held; --trim shortens the clip",
                                     motion.duration(), clip.duration()));
    overlayRegions(target.character(), share.regions(), motion, clip);
}

/// What follows the solve of a performer's first take.
void completePerformance(const Share& first, const Target& moved, const Driving& driving,
                         const RetargetSettings& settings, Clip& clip, Diagnostics& diagnostics,
                         const Progress& progress) {
    warnOfDoubts(first.own(), Party::Source, diagnostics);
    warnOfDoubts(moved.own(), Party::Target, diagnostics);
    restOtherRegions(moved.character(), first.solvedRegions(), clip);
    const auto parts = static_cast<float>(driving.parts.size());
    for (std::size_t i = 0; i < driving.parts.size(); ++i)
        addPart(driving.parts[i], moved, settings, clip, diagnostics,
                progress.part(static_cast<float>(i) / parts, static_cast<float>(i + 1) / parts));
    clip = moved.toOwn(std::move(clip));
}

} // namespace

Take wholeTake(const Take& take) {
    const WholeBody body(take.character);
    return {body.fromOwn(take.character), body.fromOwn(take.clip), take.repaired};
}

RetargetResult perform(const Loaded& source, const Loaded& target, const Driving& driving,
                       const RetargetSettings& settings, Diagnostics& diagnostics, const Progress& progress) {
    const Target moved(target, hasLimbs(source.take->character.roles));
    const float each = 1 / static_cast<float>(driving.parts.size() + 1);
    Share first(source, driving.drive, moved, settings);
    RetargetResult result = first.solve(diagnostics, progress.part(0, each));
    completePerformance(first, moved, driving, settings, result.clip, diagnostics, progress.part(each, 1));
    return result;
}

EnsembleResult performTogether(std::span<const Engagement> parts, const Surroundings& surroundings, float floor,
                               Diagnostics& diagnostics, const Progress& progress) {
    std::deque<Target> targets; // The actors refer to all three.
    std::deque<Character> standing;
    std::deque<Share> shares;
    std::vector<CastMember> cast;
    for (const Engagement& part : parts) {
        const Target& target = targets.emplace_back(*part.target, hasLimbs(part.source->take->character.roles));
        standing.emplace_back(target.character()).floor = floor;
        Share& share = shares.emplace_back(*part.source, part.driving.drive, target, part.settings);
        cast.push_back(share.actor({standing.back(), target.body().surface}, diagnostics));
    }
    EnsembleResult result = retargetEnsemble(cast, surroundings, diagnostics, progress);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        Clip& clip = result.actors[i].clip;
        clip.name = cast[i].motion.name;
        clip.curves = cast[i].motion.curves;
        completePerformance(shares[i], targets[i], parts[i].driving, parts[i].settings, clip, diagnostics,
                            progress.part(1, 1));
    }
    return result;
}

} // namespace understudy
