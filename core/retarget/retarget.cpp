#include "core/base/user_settings.h"
#include "core/retarget/copy_and_solve.h"
#include "core/retarget/drive.h"
#include "core/rig/body_measures.h"
#include "core/rig/markers.h"
#include "core/rig/stand_ins.h"
#include "core/robot/hinge_angles.h"

#include <cassert>
#include <deque>
#include <fmt/format.h>

// Each take and character gets stand-ins for what it lacks. The regions that a take is not to move are stilled before
// the solve, and put at rest after it.
namespace understudy {
namespace {

constexpr BodyRegions lowerBody =
    BodyRegions::of(BodyRegion::Hips) | BodyRegions::of(BodyRegion::LeftLeg) | BodyRegions::of(BodyRegion::RightLeg);

bool hasLegs(const RoleMap& roles) {
    return roles.has(Role::LeftUpperLeg) || roles.has(Role::RightUpperLeg);
}

/// A surface is fitted to the body with its stand-ins, and is of no use without them.
Body bodyWithSurface(const Character& character, const BodySurface* surface) {
    return {character, canHaveSurface(character) ? surface : nullptr};
}

/// One take's share of a character's motion. It refers to all that it is given.
class Share {
public:
    Share(const Performance& take, const Character& target, RetargetSettings settings)
        : take_(take), own_(take.source.character), target_(target), settings_(std::move(settings)),
          byRoles_(hasLimbs(own_.roles) && hasLimbs(target.roles)), body_(own_, byRoles_) {
        // Joint pairs may carry a lone limb's motion to any part of the body.
        if (byRoles_ && (body_.any() || settings_.pairs.empty()))
            held_ = regionsHeld(own_.roles, target.roles);
    }

    /// The regions to which the take gives motion of its own.
    BodyRegions regions() const { return take_.drive & held_; }
    /// Those, and the legs that the solve stands under a trunk that has none.
    BodyRegions solvedRegions() const {
        return body_.any() && !hasLegs(own_.roles) ? take_.drive & (held_ | lowerBody) : regions();
    }

    /// What the solve gets. It refers to this share.
    Pairing pairedWith(const Body& target, Diagnostics& diagnostics) {
        if (take_.motion.empty())
            throw Error({own_.file}, "it holds no motion to retarget; the take comes first, and then the character "
                                     "that is to perform it");
        if (areBareMarkers(own_.skeleton, take_.motion))
            throw Error({own_.file}, "its markers make no body, so there is nothing to retarget");
        if (regions() == BodyRegions::none())
            diagnostics.warn({own_.file},
                             fmt::format("it moves nothing: it is to drive {}, but holds the motion of {}; "
                                         "choose other parts",
                                         regionsText(take_.drive), regionsText(held_)));
        if (byRoles_)
            limitContacts(diagnostics);
        if (!body_.any() && take_.drive == BodyRegions())
            return {bodyWithSurface(own_, take_.source.surface), take_.motion, target, settings_};
        changed_ = {body_.character(), body_.fromOwn(take_.motion)};
        if (body_.any() && !hasLegs(own_.roles) && hasLegs(target_.roles))
            standOnStandIns(changed_);
        stillOtherRegions(solvedRegions(), changed_);
        return {bodyWithSurface(changed_.character, take_.source.surface), changed_.clip, target, settings_};
    }

private:
    void limitContacts(Diagnostics& diagnostics) {
        for (const Limb limb : allOf<Limb>()) {
            const LimbRoles& roles = limbRoles[limb];
            const bool moves = regions().has(regionOf(roles.upper)) && (roles.isArm || regions().has(BodyRegion::Hips));
            settings_.limbs[limb] = settings_.limbs[limb] && moves && target_.roles.has(roles.upper);
        }
        for (const Character* lone : {&own_, &target_}) {
            const RoleMap& roles = lone->roles;
            if (settings_.method != Method::Contacts || roles.has(Role::Hips) || needsStandIns(lone->skeleton, roles))
                continue;
            settings_.method = Method::Rotations;
            // Fingers have no contacts to lose.
            if (roles.has(Role::LeftUpperArm) || roles.has(Role::RightUpperArm))
                diagnostics.warn({lone->file},
                                 "an arm with no trunk has nothing to touch, so only rotations were "
                                 "copied",
                                 {{"ask for just that", UserSetting::Method, "rotations"}});
        }
    }

    const Performance& take_;
    const Character& own_;
    const Character& target_;
    RetargetSettings settings_;
    bool byRoles_;
    StandIns body_;
    BodyRegions held_;
    Take changed_;
};

/// Retargets a further take alone, and gives its regions of `clip` that motion.
void overlay(const Performance& take, const CastMember& member, const Body& target, Clip& clip,
             Diagnostics& diagnostics, const Progress& progress) {
    RetargetSettings settings = member.settings;
    settings.pairs.clear(); // These name the first take's joints and frames.
    settings.corrections.clear();
    Share share(take, member.target.character, std::move(settings));
    const std::array alone{share.pairedWith(target, diagnostics)};
    const Clip motion = std::move(copyAndSolve(alone, {}, nullptr, diagnostics, progress).cast.front().clip);
    if (motion.duration() + std::max(motion.frameTime(), clip.frameTime()) < clip.duration() && motion.frameCount() > 1)
        diagnostics.warn({take.source.character.file},
                         fmt::format("it ends after {:.2f} s of the clip's {:.2f} s, and its last pose "
                                     "is held",
                                     motion.duration(), clip.duration()),
                         {{"shorten the clip", UserSetting::Trim}});
    overlayRegions(target.character, share.regions(), motion, clip);
}

} // namespace

ShotResult retarget(const Shot& shot, Diagnostics& diagnostics, const Progress& progress) {
    std::deque<StandIns> targets; // The pairings refer to both.
    std::deque<Share> shares;
    std::vector<Pairing> pairings;
    std::size_t solves = 1;
    for (const CastMember& member : shot.cast) {
        assert(!member.takes.empty());
        const Performance& first = member.takes.front();
        StandIns& target =
            targets.emplace_back(member.target.character,
                                 hasLimbs(first.source.character.roles) && robotOf(member.target.character) == nullptr);
        target.setFloor(shot.floor.value_or(member.target.character.floor));
        Share& share = shares.emplace_back(first, member.target.character, member.settings);
        pairings.push_back(share.pairedWith(bodyWithSurface(target.character(), member.target.surface), diagnostics));
        solves += member.takes.size() - 1;
    }
    float done = 0;
    const auto nextSolve = [&, each = 1 / static_cast<float>(solves)] {
        done += each;
        return progress.part(done - each, done);
    };
    ShotResult result = copyAndSolve(pairings, shot.props, shot.scene.get(), diagnostics, nextSolve());
    for (std::size_t i = 0; i < shot.cast.size(); ++i) {
        const CastMember& member = shot.cast[i];
        Clip& clip = result.cast[i].clip;
        restOtherRegions(targets[i].character(), shares[i].solvedRegions(), clip);
        for (const Performance& take : std::span(member.takes).subspan(1))
            overlay(take, member, pairings[i].target, clip, diagnostics, nextSolve());
        clip = targets[i].toOwn(std::move(clip));
        if (const Robot* robot = robotOf(member.target.character))
            holdToHinges(*robot, clip);
    }
    return result;
}

RetargetResult retarget(const Body& source, const Clip& motion, const Body& target, const RetargetSettings& settings,
                        Diagnostics& diagnostics, const Progress& progress) {
    Shot shot;
    shot.cast.push_back({{{source, motion, {}}}, target, settings});
    return std::move(retarget(shot, diagnostics, progress).cast.front());
}

} // namespace understudy
