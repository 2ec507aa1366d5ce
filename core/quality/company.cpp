#include "core/quality/company.h"

#include "core/quality/sampling.h"

namespace understudy {
namespace {

// On a body 175 cm tall.
constexpr float holdGap = 0.025F;      ///< Metres. Wider than a touch's, as the errors of two captures add up.
constexpr float restingSpeed = 0.2F;   ///< Metres a second. A part that is faster only passes the scene.
constexpr double restingSeconds = 0.1; ///< That speed is taken over this long each way.

/// As forEachSample, with a posed skin for each of `movers`.
template <class Visit>
void forEachSampleOfAll(std::span<const Mover> movers, const Progress& progress, Visit visit) {
    const Clip& clip = *movers.front().clip;
    assert(std::ranges::all_of(movers, [&](const Mover& mover) {
        return mover.clip->empty() || mover.clip->frameCount() == clip.frameCount();
    }));
    forEachRunOfSamples(clip, progress, [&](std::span<const FrameRange> samples) {
        std::vector<PosedSkin> posed;
        posed.reserve(movers.size());
        for (const Mover& mover : movers)
            posed.emplace_back(*mover.skin, restPose(mover.skin->skeleton()));
        for (const FrameRange frames : samples) {
            for (std::size_t i = 0; i < movers.size(); ++i)
                if (!movers[i].clip->empty())
                    posed[i].pose(movers[i].clip->frame(frames.begin));
            visit(frames, posed);
        }
    });
}

bool rests(const Mover& mover, SkinPart part, int frame) {
    const Clip& clip = *mover.clip;
    const auto place = [&](int at) {
        return worldTransform(mover.skin->skeleton(), clip.frame(at), mover.skin->roles()[roleOf(part)]).translation;
    };
    const int from = std::max(frame - framesIn(restingSeconds, clip), 0);
    const int to = std::min(frame + framesIn(restingSeconds, clip), clip.frameCount() - 1);
    return (place(to) - place(from)).norm() <= restingSpeed * mover.skin->scale() * (to - from) * clip.frameTime();
}

bool mayHold(const Mover& first, SkinPart part, const Mover& other, int frame) {
    const std::optional<Limb> limb = limbOf(part);
    const bool isEnd = limb && part == first.skin->endOf(*limb);
    if (other.clip->empty())
        return (isEnd || part == SkinPart::Trunk) && rests(first, part, frame);
    return (isEnd && limbRoles[*limb].isArm) || (part == SkinPart::Trunk && !other.skin->isObject());
}

/// The part that stands for a performer's, as a character's limb may end sooner.
SkinPart playedBy(const Skin& skin, SkinPart part) {
    return skin[part].empty() && limbOf(part) && !skin.isObject() ? skin.endOf(*limbOf(part)) : part;
}

Reading missedHold(const PosedSkin& first, const PosedSkin& other, const Hold& hold) {
    const PosedSolid& own = first[playedBy(first.skin(), hold.part)];
    float least = PosedSolid::endless;
    for (const SkinPart part : allOf<SkinPart>())
        if (hold.touched[static_cast<std::size_t>(part)])
            least = std::min(least, own.missOf(other[playedBy(other.skin(), part)]));
    return std::isfinite(least) ? Reading{least, hold.part} : Reading();
}

Reading deepestIn(const PosedSkin& first, const PosedSkin& other) {
    Reading deepest{0};
    for (const SkinPart part : allOf<SkinPart>())
        for (const SkinPart solid : allOf<SkinPart>()) {
            deepest.note({first[part].depthIn(other[solid], deepest.value), part});
            deepest.note({other[solid].depthIn(first[part], deepest.value), part});
        }
    return deepest;
}

} // namespace

HoldTrack readHolds(std::span<const Mover> performed, const Progress& progress) {
    HoldTrack holds(performed.front().clip->frameCount());
    forEachSampleOfAll(performed, progress, [&](FrameRange frames, std::span<const PosedSkin> posed) {
        const PosedSkin& first = posed.front();
        const float range = holdGap * first.skin().scale();
        for (std::size_t other = 1; other < performed.size(); ++other)
            for (const SkinPart part : allOf<SkinPart>()) {
                if (!mayHold(performed.front(), part, performed[other], frames.begin))
                    continue;
                Hold hold{part, other};
                for (const SkinPart solid : allOf<SkinPart>())
                    hold.touched[static_cast<std::size_t>(solid)] =
                        (part != SkinPart::Trunk || solid == part) &&
                        first[part].gapTo(posed[other][solid], range) < range;
                if (hold.touched.any())
                    holds[frames.begin].push_back(hold);
            }
    });
    return holds;
}

void measureCompany(std::span<const Mover> cast, const HoldTrack& holds, Quality& quality, const Progress& progress) {
    assert(std::ssize(holds) == cast.front().clip->frameCount());
    std::vector<Reading> misses(holds.size());
    std::vector<Reading> overlaps(holds.size());
    forEachSampleOfAll(cast, progress, [&](FrameRange frames, std::span<const PosedSkin> posed) {
        Reading miss;
        for (const Hold& hold : holds[frames.begin])
            miss.note(missedHold(posed.front(), posed[hold.other], hold));
        Reading overlap;
        for (std::size_t other = 1; other < cast.size(); ++other)
            overlap.note(deepestIn(posed.front(), posed[other]));
        std::fill_n(misses.begin() + frames.begin, frames.size(), miss);
        std::fill_n(overlaps.begin() + frames.begin, frames.size(), overlap);
    });
    quality[Measure::HoldError] = figureOf(Measure::HoldError, misses, cast.front().skin->scale());
    quality[Measure::OtherOverlap] = figureOf(Measure::OtherOverlap, overlaps, cast.front().skin->scale());
}

} // namespace understudy
