#include "core/project/editing.h"

#include "core/edit/figure.h"
#include "core/io/assimp/import.h"
#include "core/project/load.h"
#include "core/project/routes.h"

namespace understudy {
namespace {

/// Metres. A figure whose travel in a cycle is this near to the lead's goes with them, and is given theirs exactly.
constexpr float sameCycleTravel = 0.25F;

Vec3 travelIn(const Take& take, FrameRange cycle) {
    const edits::Figure figure(take);
    return edits::onGround(figure.position(take.clip.frame(cycle.end - 1)) -
                           figure.position(take.clip.frame(cycle.begin)));
}

/// How the world moved in each frame, to take the figure from `before` to `after`.
std::vector<Transform> movesBetween(const Take& before, const Take& after) {
    const JointIndex body = edits::Figure(before).body();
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

Take followCue(Take take, const CuedEdit& cue, Diagnostics& diagnostics, const EditContext& context) {
    const edits::Figure figure(take);
    if (cue.moves) {
        for (int frame = 0; frame < take.clip.frameCount(); ++frame)
            figure.move(take.clip.frame(frame), (*cue.moves)[frame]);
        if (std::holds_alternative<edits::PutOnFloor>(cue.entry.edit))
            take.character.floor += cue.moves->front().translation.y();
        return take;
    }
    const FrameRange cycle = cue.cycle.value_or(FrameRange());
    const Vec3 drift = cue.travel ? Vec3(*cue.travel - travelIn(take, cycle)) : Vec3::Zero();
    for (int frame = cycle.begin; frame < cycle.end && drift.norm() < sameCycleTravel; ++frame) {
        const float share = static_cast<float>(frame - cycle.begin) / static_cast<float>(cycle.size() - 1);
        figure.move(take.clip.frame(frame), {Quat::Identity(), drift * (share - 0.5F)});
    }
    return editTake(std::move(take), {{edits::Trim{cycle}}, {edits::Loop{.search = false}}}, diagnostics, context);
}

Take applyScript(Take take, const EditScript& script, Diagnostics& diagnostics, const EditContext& context) {
    std::size_t done = 0;
    for (std::size_t i = 0; i < script.size(); ++i) {
        const CuedEdit& cue = script[i];
        if (!cue.entry.enabled || (!cue.cycle && !cue.moves))
            continue;
        take = editBetween(std::move(take), script, std::exchange(done, i + 1), i, diagnostics, context);
        const int frames = take.clip.frameCount();
        if (cue.cycle ? cue.cycle->end > frames : std::ssize(*cue.moves) != frames)
            throw EditError(i, {take.character.file}, "its frames are no longer those of the first performer");
        take = followCue(std::move(take), cue, diagnostics, context);
    }
    return editBetween(std::move(take), script, done, script.size(), diagnostics, context);
}

} // namespace

bool placesFigure(const Edit& edit) {
    return kindOf(edit).group == EditGroup::Placement && !std::holds_alternative<edits::TravelToRoot>(edit) &&
           !std::holds_alternative<edits::TravelToHips>(edit);
}

EditScript rehearse(const Take& lead, const EditList& edits, Diagnostics& diagnostics, const EditContext& context) {
    EditScript script = scriptOf(edits);
    for (std::size_t i = 0; i < script.size(); ++i) {
        CuedEdit& cue = script[i];
        const bool loops = std::holds_alternative<edits::Loop>(cue.entry.edit);
        if (!cue.entry.enabled || (!loops && !placesFigure(cue.entry.edit)))
            continue;
        const Edited before = attemptEdits(lead, {script.begin(), script.begin() + static_cast<std::ptrdiff_t>(i)});
        FrameOrigins origins;
        const Edited after = editAndTrace(*before.take, {cue}, origins, {.motionFile = context.motionFile});
        if (before.error || after.error)
            break;
        diagnostics.append(after.diagnostics);
        if (loops) {
            const FrameRange cycle{origins.front(), origins.front() + after.take->clip.frameCount() + 1};
            cue.cycle = cycle;
            cue.travel = travelIn(*before.take, cycle);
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
    std::erase_if(script, [&](const CuedEdit& one) { return !one.entry.enabled || !keep(one.entry.edit); });
    return script;
}

EditScript timeEdits(const EditScript& script) {
    EditScript timing = editsWhere(script, [](const Edit& edit) { return kindOf(edit).group == EditGroup::Time; });
    for (CuedEdit& one : timing)
        one.travel.reset(); // It is a character's, and no performer's.
    return timing;
}

EditScript timeEdits(const EditList& edits) {
    return timeEdits(scriptOf(edits));
}

Take editTake(Take take, const EditList& edits, Diagnostics& diagnostics, EditContext context) {
    context.loadTake = [&](const std::filesystem::path& file) {
        return loadTake({assetNamed(toUtf8(file))}, diagnostics);
    };
    context.loadPath = [&](const edits::Route& route) { return readRoute(route, diagnostics); };
    context.loadMesh = [&](const std::filesystem::path& file) { return importMesh(file, diagnostics); };
    return applyEdits(std::move(take), edits, diagnostics, context);
}

Edited attemptEdits(Take take, EditScript script, const EditContext& context, bool keepGoing) {
    Edited edited;
    const auto apply = [&](Take input) {
        edited.diagnostics = {};
        edited.marks = context.marks != nullptr ? *context.marks : std::vector<FrameMark>();
        EditContext own = context;
        own.marks = &edited.marks;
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

Edited editAndTrace(Take take, const EditScript& script, FrameOrigins& origins, EditContext context) {
    std::vector<FrameMark> marks(take.clip.frameCount());
    for (std::size_t frame = 0; frame < marks.size(); ++frame)
        marks[frame] = {.frame = static_cast<int>(frame), .entry = FrameMark::noEntry, .key = frame};
    context.marks = &marks;
    Edited edited = attemptEdits(std::move(take), script, context);
    origins.assign(edited.take->clip.frameCount(), -1);
    const FrameMark* previous = nullptr;
    for (const FrameMark& mark : edited.marks) {
        if (mark.entry != FrameMark::noEntry || mark.frame >= std::ssize(origins))
            continue;
        // Frames that were added between two neighbours, as by a higher rate, go with the first.
        if (previous != nullptr && previous->key + 1 == mark.key)
            for (int frame = std::min(previous->frame, mark.frame) + 1; frame < std::max(previous->frame, mark.frame);
                 ++frame)
                origins[frame] = origins[frame] < 0 ? static_cast<int>(previous->key) : origins[frame];
        origins[mark.frame] = static_cast<int>(mark.key);
        previous = &mark;
    }
    return edited;
}

} // namespace understudy
