#include "core/edit/body_placement.h"
#include "core/project/attempt.h"
#include "core/project/joining.h"

// The performer is shown through the result's map of time, so the two keep step whatever the edits are.
namespace understudy {
namespace {

/// True for an edit that takes the figure where the take never went.
bool travelsOn(const CuedEdit& cued) {
    const Edit& edit = cued.entry.edit;
    return cued.entry.enabled &&
           (std::holds_alternative<edits::Follow>(edit) || std::holds_alternative<edits::Join>(edit) ||
            std::holds_alternative<edits::Repeat>(edit) || std::holds_alternative<edits::CompleteCycle>(edit));
}

/// Gives the frames that a Join brought in the poses of their own performer.
void showJoined(const Take& performer, int entry, const TimeMap& time, Take& shown) {
    const Attempt<Take> copied = attempt<Take>(
        [&](Diagnostics& unsaid) { return performedBy(shown.character, performer, Method::Rotations, unsaid); });
    if (!copied.value)
        return;
    const edits::BodyPlacement placement(*copied.value);
    const Transform rise{Quat::Identity(), {0, shown.character.floor - copied.value->character.floor, 0}};
    for (int frame = 0; frame < time.frameCount(); ++frame)
        if (time[frame].clip == entry) {
            sampleAtFrame(copied.value->clip, time[frame].frame, shown.clip.frame(frame));
            placement.move(shown.clip.frame(frame), rise);
        }
}

/// Stands the performer where the result stands, at the performer's scale.
void goAlong(const Take& result, Take& shown) {
    const edits::BodyPlacement leader(result);
    const edits::BodyPlacement placement(shown);
    const float height = result.character.reference.world.position(leader.body()).y();
    const float scale = height > 0.01F ? shown.character.reference.world.position(placement.body()).y() / height : 1;
    edits::forFrames({0, shown.clip.frameCount()}, [&](int frame) {
        Transform stance = leader.stance(result.clip.frame(frame));
        stance.translation *= scale;
        placement.move(shown.clip.frame(frame), stance * placement.stance(shown.clip.frame(frame)).inverse());
    });
}

} // namespace

TakePtr timedAs(const TakePtr& take, const Result& result) {
    if (!result.take || take->clip.empty() ||
        (result.time.isIdentity() && take->clip.frameTime() == result.take->clip.frameTime()))
        return take;
    Take timed{take->character, result.time.isIdentity() ? take->clip : resequenced(take->clip, result.time),
               result.take->repaired};
    timed.clip.setFrameTime(result.take->clip.frameTime());
    timed.clip.loops = result.take->clip.loops;
    return std::make_shared<Take>(std::move(timed));
}

ResultPtr Pipeline::inStep(const Result& result) const {
    const bool travels = result.take && !result.time.isIdentity() && std::ranges::any_of(result.edits, travelsOn);
    const TakePtr& leader = result.settled ? result.settled : result.take; // It outlasts a drag.
    const std::tuple key(result.source->take, result.time, result.take ? result.take->clip.frameTime() : 0,
                         travels ? leader : nullptr);
    return steps_.get(Step::InStep, key, [&] {
        if (!travels)
            return Result{.take = timedAs(result.source->take, result)};
        Take shown = usedUp(timedAs(result.source->take, result));
        for (int entry = 0; entry < std::ssize(result.edits); ++entry)
            if (const ResultPtr& joined = result.edits[entry].joined; joined && joined->source && joined->take)
                showJoined(*inStep(*joined)->take, entry, result.time, shown);
        goAlong(*leader, shown);
        return Result{.take = std::make_shared<Take>(std::move(shown))};
    });
}

} // namespace understudy
