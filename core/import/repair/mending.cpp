#include "core/import/repair/mending.h"

#include "core/base/user_settings.h"
#include "core/import/axes/file_space.h"
#include "core/import/axes/lean.h"
#include "core/import/repair/dropouts.h"
#include "core/import/repair/root_motion.h"
#include "core/rig/body_measures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

/// "frame 7", or "frames 7, 20 to 24 and 3 more places".
std::string framesText(const std::vector<FrameRange>& ranges) {
    constexpr std::size_t mostListed = 8;
    std::vector<std::string> listed;
    for (const FrameRange& range : std::span(ranges).first(std::min(ranges.size(), mostListed)))
        listed.push_back(range.size() == 1 ? std::to_string(range.begin)
                                           : fmt::format("{} to {}", range.begin, range.end - 1));
    return fmt::format("frame{} {}{}", ranges.size() == 1 && ranges[0].size() == 1 ? "" : "s", fmt::join(listed, ", "),
                       ranges.size() > mostListed ? fmt::format(" and {} more places", ranges.size() - mostListed)
                                                  : "");
}

std::string leanText(const Vec2& lean) {
    const auto tenths = [](float angle) { return std::round(angle * 10) / 10 + 0.0F; };
    return fmt::format("{:g},{:g}", tenths(lean.x()), tenths(lean.y()));
}

} // namespace

std::vector<FrameRange> repairMotion(const RoleMap& roles, const Overrides& overrides, Purpose purpose, Asset& asset,
                                     Diagnostics& diagnostics) {
    // A galloping animal's stride can look like a spike, so only people are repaired unasked.
    if (asset.clip.empty() || !overrides.repair.value_or(purpose == Purpose::Retarget && hasLimbs(roles)))
        return {};
    const float size = medianBodySize(asset.skeleton, roles, samplePoses(asset.skeleton, asset.clip));
    std::vector<FrameRange> repaired = bridgeDropouts(asset, size, overrides.referenceFrame);
    if (!repaired.empty())
        diagnostics.warn({asset.file},
                         fmt::format("the capture drops out or spikes in {} (counted from 0), which was "
                                     "bridged from the frames around",
                                     framesText(repaired)),
                         {{"keep it as it is", UserSetting::NoRepair}});
    return repaired;
}

void levelWorld(const RoleMap& roles, const Overrides& overrides, Purpose purpose, Asset& asset,
                Diagnostics& diagnostics) {
    if (overrides.lean && !overrides.lean->isZero())
        level(asset.skeleton, *overrides.lean, asset.clip);
    if (overrides.lean || purpose != Purpose::Retarget)
        return;
    const LeanGuess guess = guessLean(asset.skeleton, roles, asset.clip);
    const Location where{asset.file};
    if (!guess.lean.isZero()) {
        level(asset.skeleton, guess.lean, asset.clip);
        diagnostics.warn(where,
                         fmt::format("the whole world leans {:.1f} degrees, floor and body alike, and was "
                                     "levelled by a lean of {}",
                                     guess.lean.norm(), leanText(guess.lean)),
                         {{"leave it", UserSetting::Lean, "0"}});
    }
    if (guess.slopeDegrees > 0)
        diagnostics.note(
            where,
            fmt::format("ground: it slopes {:.1f} degrees under an upright body, so it is left", guess.slopeDegrees),
            {{"level it", UserSetting::Lean}});
}

void groundBody(const Overrides& overrides, Purpose purpose, Take& take, Diagnostics& diagnostics) {
    if (!overrides.ground && purpose != Purpose::Retarget)
        return;
    Character& character = take.character;
    const Location where{character.file};
    const float leg = legLength(character.reference.world, character.roles);
    const Pinning pinning = findPinning(take);
    if (overrides.ground && (pinning.height || pinning.travel)) {
        if (pinning.height && !overrides.floor)
            character.floor = 0;
        shiftBody(groundingShifts(take, pinning, character.floor), take);
        diagnostics.note(where, fmt::format("root translation: {} from the feet", !pinning.travel  ? "height"
                                                                                  : pinning.height ? "height and travel"
                                                                                                   : "travel"));
    } else if (overrides.ground && take.clip.frameCount() > 1) {
        diagnostics.warn(where, leg > 0 ? "grounding did nothing, as the take has root translation of its own"
                                        : "grounding did nothing, as it needs two legs with feet");
    } else if (pinning.height && pinning.travel && !character.mesh) { // A game's clips are often in place.
        // Leg lengths: less of a rise than this is hardly seen, and less travel is a shuffle.
        constexpr float visibleRise = 0.06F;
        constexpr float visibleTravel = 1;
        Eigen::AlignedBox3f needed;
        for (const Vec3& shift : groundingShifts(take, pinning, character.floor))
            needed.extend(shift / leg);
        if (needed.sizes().y() > visibleRise || needed.sizes().norm() > visibleTravel)
            diagnostics.warn(where, "the hips never move, so the feet leave the floor or slide",
                             {{"give the take its height and travel from the feet", UserSetting::Ground}});
    }
}

} // namespace understudy
