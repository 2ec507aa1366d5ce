#include "core/project/editing.h"

#include "core/edit/body_placement.h"
#include "core/project/joining.h"
#include "core/project/load.h"
#include "core/project/routes.h"

namespace understudy {
namespace {

/// Metres. A figure whose travel in a cycle is this near to the lead's goes with them, and is given theirs exactly.
constexpr float sameCycleTravel = 0.25F;

Vec3 travelIn(const Take& take, FrameRange cycle) {
    const edits::BodyPlacement placement(take);
    return edits::onGround(placement.position(take.clip.frame(cycle.end - 1)) -
                           placement.position(take.clip.frame(cycle.begin)));
}

/// How the world moved in each frame, to take the figure from `before` to `after`.
std::vector<Transform> movesBetween(const Take& before, const Take& after) {
    const JointIndex body = edits::BodyPlacement(before).body();
    std::vector<Transform> moves(before.clip.frameCount());
    for (std::size_t frame = 0; frame < moves.size(); ++frame)
        moves[frame] = worldTransform(after.character.skeleton, after.clip.frame(frame), body) *
                       worldTransform(before.character.skeleton, before.clip.frame(frame), body).inverse();
    return moves;
}

/// Applies the entries from `begin` up to `end`. They keep their places in the list, by which marks and errors go.
Take editBetween(Take take, const EditScript& script, std::size_t begin, std::size_t end, Diagnostics& diagnostics,
                 const EditContext& context) {
    EditList list;
    for (std::size_t i = 0; i < end; ++i)
        list.push_back({script[i].entry.edit, script[i].entry.enabled && i >= begin});
    return editTake(std::move(take), list, diagnostics, context);
}

Take moved(Take take, const CuedEdit& cue) {
    const edits::BodyPlacement placement(take);
    for (int frame = 0; frame < take.clip.frameCount(); ++frame)
        placement.move(take.clip.frame(frame), (*cue.moves)[frame]);
    if (std::holds_alternative<edits::PutOnFloor>(cue.entry.edit))
        take.character.floor += cue.moves->front().translation.y();
    return take;
}

Take withTravel(Take take, FrameRange cycle, const Vec3& travel) {
    const edits::BodyPlacement placement(take);
    const Vec3 drift = travel - travelIn(take, cycle);
    for (int frame = cycle.begin; frame < cycle.end && drift.norm() < sameCycleTravel; ++frame) {
        const float share = static_cast<float>(frame - cycle.begin) / static_cast<float>(cycle.size() - 1);
        placement.move(take.clip.frame(frame), {Quat::Identity(), drift * (share - 0.5F)});
    }
    return take;
}

Take applyScript(Take take, const EditScript& script, Diagnostics& diagnostics, EditContext context) {
    context = withJoining(std::move(context), script, diagnostics);
    std::ranges::transform(script, std::back_inserter(context.cues), &CuedEdit::choice);
    std::size_t done = 0;
    for (std::size_t i = 0; i < script.size(); ++i) {
        const CuedEdit& cue = script[i];
        if (!cue.entry.enabled || (!cue.travel && !cue.moves))
            continue;
        // A placement is replaced by its moves, and a loop still has to be made.
        take =
            editBetween(std::move(take), script, std::exchange(done, cue.moves ? i + 1 : i), i, diagnostics, context);
        const int frames = take.clip.frameCount();
        const FrameRange cycle = cue.choice.cycle.value_or(FrameRange());
        if (cue.moves ? std::ssize(*cue.moves) != frames : cycle.end > frames)
            throw EditError(i, {take.character.file}, "its frames are no longer those of the first performer");
        take = cue.moves ? moved(std::move(take), cue) : withTravel(std::move(take), cycle, *cue.travel);
    }
    return editBetween(std::move(take), script, done, script.size(), diagnostics, context);
}

} // namespace

bool placesFigure(const Edit& edit) {
    return kindOf(edit).group == EditGroup::Placement && !std::holds_alternative<edits::TravelToRoot>(edit) &&
           !std::holds_alternative<edits::TravelToHips>(edit);
}

bool changesFrames(const EditEntry& entry) {
    const bool timing =
        kindOf(entry.edit).group == EditGroup::Time && !std::holds_alternative<edits::Marker>(entry.edit);
    return entry.enabled && (timing || std::holds_alternative<edits::CompleteCycle>(entry.edit));
}

EditScript recordCues(const Take& lead, const EditList& edits, Diagnostics& diagnostics, const EditContext& context) {
    EditScript script = scriptOf(edits);
    for (std::size_t i = 0; i < script.size(); ++i) {
        CuedEdit& cue = script[i];
        const bool loops = std::holds_alternative<edits::Loop>(cue.entry.edit);
        if (!cue.entry.enabled || (!loops && !placesFigure(cue.entry.edit)))
            continue;
        const Edited before = attemptEdits(lead, {script.begin(), script.begin() + static_cast<std::ptrdiff_t>(i)});
        const Edited after = attemptEdits(*before.take, {cue}, {.motionFile = context.motionFile});
        if (before.error || after.error)
            break;
        diagnostics.append(after.diagnostics);
        if (loops) {
            cue.choice = after.steps.front().choice;
            cue.travel = travelIn(*before.take, cue.choice.cycle.value());
        } else {
            cue.moves = std::make_shared<std::vector<Transform>>(movesBetween(*before.take, *after.take));
        }
    }
    return script;
}

EditScript scriptOf(const EditList& edits, const EditScript& leads) {
    EditScript script = leads;
    script.resize(edits.size());
    for (std::size_t i = 0; i < edits.size(); ++i)
        script[i].entry = edits[i];
    return script;
}

EditScript editsWhere(EditScript script, const std::function<bool(const Edit&)>& keep) {
    for (CuedEdit& one : script)
        if (!one.entry.enabled || !keep(one.entry.edit))
            one = {{.enabled = false}};
    while (!script.empty() && !script.back().entry.enabled)
        script.pop_back();
    return script;
}

std::vector<FrameMark> markersToCarry(std::vector<FrameMark> marks) {
    std::erase_if(marks, [](const FrameMark& mark) { return mark.kind != FrameMark::Kind::Marker; });
    for (FrameMark& mark : marks)
        mark.entry = FrameMark::noEntry;
    return marks;
}

Take editTake(Take take, const EditList& edits, Diagnostics& diagnostics, EditContext context) {
    context.loadPath = [&](const edits::Route& route) { return readRoute(route, diagnostics); };
    context.loadMesh = [&](const std::filesystem::path& file) { return loadGround(file, diagnostics); };
    return applyEdits(std::move(take), edits, diagnostics, context);
}

Edited attemptEdits(Take take, EditScript script, const EditContext& context, bool keepGoing) {
    Edited edited;
    const auto apply = [&](Take input) {
        edited.diagnostics = {};
        edited.marks = context.marks != nullptr ? *context.marks : std::vector<FrameMark>();
        EditContext own = context;
        own.marks = &edited.marks;
        edited.steps.assign(script.size(), {});
        own.steps = &edited.steps;
        try {
            edited.take = std::make_shared<Take>(applyScript(std::move(input), script, edited.diagnostics, own));
        } catch (const EditError& error) {
            edited.error = Error(error.where(), error.cause());
            edited.failedEdit = error.entry();
            script.resize(error.entry());
        }
    };
    while (keepGoing && !script.empty() && !edited.take)
        apply(take);
    if (!edited.take)
        apply(std::move(take));
    return edited;
}

std::optional<std::size_t> lastLayer(const EditScript& script) {
    for (std::size_t i = script.size(); i-- > 0;) {
        const auto& [edit, enabled] = script[i].entry;
        if (enabled && std::holds_alternative<edits::Layer>(edit))
            return i;
        if (enabled && kindOf(edit).group != EditGroup::Posing && !std::holds_alternative<edits::Smooth>(edit) &&
            !std::holds_alternative<edits::Marker>(edit))
            break;
    }
    return std::nullopt;
}

Edited continueEdits(const Edited& before, EditScript script, EditContext context) {
    assert(before.take && !before.error && before.steps.size() <= script.size());
    std::fill_n(script.begin(), before.steps.size(), CuedEdit{{.enabled = false}});
    std::vector<FrameMark> marks = before.marks;
    context.marks = &marks;
    Edited edited = attemptEdits(*before.take, script, context, false); // This copies the take once, and not twice.
    if (!edited.take)
        edited = attemptEdits(*before.take, script, context);
    std::ranges::copy(before.steps, edited.steps.begin());
    Diagnostics all = before.diagnostics;
    all.append(edited.diagnostics);
    edited.diagnostics = std::move(all);
    return edited;
}

} // namespace understudy
