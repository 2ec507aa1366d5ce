#include "core/project/holding.h"

#include "core/anim/joint_scales.h"
#include "core/edit/holds.h"
#include "core/math/rotation.h"
#include "core/project/world.h"
#include "core/retarget/constraints.h"
#include "core/rig/attached.h"

namespace understudy {
namespace {

/// Those that were applied.
EditList entriesOf(const EditScript& script, std::optional<std::size_t> failed) {
    EditList list;
    for (const CuedEdit& one : std::span(script).first(failed.value_or(script.size())))
        list.push_back(one.entry);
    return list;
}

EditScript scriptUpTo(const EditScript& script, std::size_t end) {
    return {script.begin(), script.begin() + static_cast<std::ptrdiff_t>(end)};
}

/// True for a constraint that keeps a place, and that later edits follow. One on a thing goes to its grip instead.
bool isAnchoredEarly(const EditScript& script, std::size_t entry) {
    const auto* edit = script[entry].entry.enabled ? std::get_if<edits::Constrain>(&script[entry].entry.edit) : nullptr;
    const auto isItsThing = [&](const CuedEdit& one) {
        const auto* attach = std::get_if<edits::Attach>(&one.entry.edit);
        return attach != nullptr && toUtf8(attach->mesh.stem()) == edit->to;
    };
    const auto moves = [](const CuedEdit& one) { return one.entry.enabled && !isHold(one.entry); };
    return edit != nullptr && (edit->keep || std::ranges::none_of(script, isItsThing)) &&
           std::ranges::any_of(std::span(script).subspan(entry), moves);
}

/// Each as the edits before its constraint left it. One on a prop is not among them, as the props have moved on.
Anchors earlyAnchors(const Take& unedited, const EditScript& script, const HoldContext& context) {
    Anchors anchors;
    for (std::size_t entry = 0; entry < script.size(); ++entry) {
        if (!isAnchoredEarly(script, entry))
            continue;
        const EditScript early = scriptUpTo(script, entry + 1);
        Edited edited = attemptEdits(unedited, early);
        Take take = usedUp(std::move(edited.take));
        std::vector<Thing> things;
        attempt<bool>([&](Diagnostics& unheard) {
            meetHolds(take, entriesOf(early, edited.failedEdit), edited.steps, {context.shapeOf}, anchors, things,
                      unheard);
            return true;
        });
    }
    return anchors;
}

AttemptPtr<ThingShape> thingShape(const StepCache& steps, const edits::Attach& edit, const HolderSize& holder) {
    const AssetRef asset = assetNamed(toUtf8(edit.mesh));
    return steps.get(Step::ShapeThing, std::tuple(asset, edit.size, holder), [&] {
        return attempt<ThingShape>([&](Diagnostics& messages) {
            const AttemptPtr<SkinnedMesh> mesh = meshInput(steps, {asset}).mesh;
            mesh->report(messages);
            return shapeThing(*mesh->value, edit.mesh, static_cast<float>(edit.size), holder, messages);
        });
    });
}

} // namespace

bool needsUneditedTake(const EditScript& script) {
    for (std::size_t entry = 0; entry < script.size(); ++entry)
        if (isAnchoredEarly(script, entry))
            return true;
    return false;
}

void holdResult(Result& result, const TakePtr& unedited, const std::vector<PlayedProp>& props, const StepCache& steps) {
    if (!result.take || std::ranges::none_of(result.edits, isHold, &CuedEdit::entry))
        return;
    Diagnostics aboutMeshes;
    HoldContext context{[&](const edits::Attach& edit, const HolderSize& holder) {
        const AttemptPtr<ThingShape> shape = thingShape(steps, edit, holder);
        shape->report(aboutMeshes);
        return shape->value;
    }};
    for (const PlayedProp& prop : props)
        if (prop.result)
            context.props.push_back(prop.result.get());
    Anchors anchors = unedited ? earlyAnchors(*unedited, result.edits, context) : Anchors();
    aboutMeshes = {};
    Take take = usedUp(std::move(result.take));
    std::vector<Thing> things;
    try {
        meetHolds(take, entriesOf(result.edits, result.failedEdit), result.steps, context, anchors, things,
                  result.diagnostics);
    } catch (const EditError& error) {
        if (!result.error) {
            result.error = Error(error.where(), error.cause());
            result.failedEdit = error.entry();
        }
    }
    result.diagnostics.append(aboutMeshes);
    if (result.target && !take.character.rigEdited)
        followConstraints(take);
    result.take = std::make_shared<Take>(std::move(take));
    for (Thing& thing : things)
        result.things.push_back(std::make_shared<Thing>(std::move(thing)));
}

void holdSource(Edited& edited, const EditScript& script) {
    if (!edited.take || std::ranges::none_of(script, isHold, &CuedEdit::entry))
        return;
    Take take = usedUp(std::move(edited.take));
    try {
        Anchors anchors;
        std::vector<Thing> none;
        meetHolds(take, entriesOf(script, edited.failedEdit), edited.steps, {}, anchors, none, edited.diagnostics);
    } catch (const EditError& error) {
        edited.error = Error(error.where(), error.cause());
        edited.failedEdit = error.entry();
    }
    edited.take = std::make_shared<Take>(std::move(take));
}

void addThingsAsJoints(Take& take, const Things& things, const Things& others) {
    const auto byName = [](const std::shared_ptr<const Thing>& thing) { return thing->name; };
    for (const std::shared_ptr<const Thing>& worn : others.empty() ? things : others) {
        const Carry& first = worn->carries.front();
        addAttached(take, {worn->name, first.joint, first.local}, *worn->shape->mesh);
        const auto own = std::ranges::find(things, worn->name, byName);
        if (own == things.end()) {
            addScaleCurves(take.clip, worn->name,
                           std::vector<Vec3>(take.clip.frameCount(), Vec3::Constant(leastScale)));
            continue;
        }
        const Skeleton& skeleton = take.character.skeleton;
        for (int frame = 0; frame < take.clip.frameCount(); ++frame) {
            const LocalPoseRef pose = take.clip.frame(frame);
            const Transform local = worldTransform(skeleton, pose, first.joint).inverse() * (*own)->track[frame];
            // Rounding alone must not give keys to a thing that stays in its hand.
            if ((local.translation - first.local.translation).norm() > 1e-4F ||
                angleBetween(local.rotation, first.local.rotation) > 1e-3F)
                pose.back() = {local.rotation.normalized(), local.translation};
        }
    }
}

} // namespace understudy
