#include "core/retarget/retarget.h"

#include "core/retarget/frame_loop.h"
#include "core/retarget/solver.h"
#include "core/retarget/unrolled_loop.h"

namespace understudy {
namespace {

bool sameSkin(const Body& a, const Body& b) {
    const auto same = [](const Shell& x, const Shell& y) { return x.radii == y.radii; };
    return a.surface == nullptr || b.surface == nullptr ? a.surface == b.surface
                                                        : std::ranges::equal(a.surface->parts, b.surface->parts, same);
}

/// Says what a body lacks.
bool canBeSolved(const Body& body, Diagnostics& diagnostics) {
    const Character& character = body.character;
    if (!bodyPlanOf(character) || !looseEnds(character.skeleton, character.roles).empty()) {
        diagnostics.warn({character.file}, "contacts need hips, and arms and legs whose hands and feet hang from them; "
                                           "only rotations were copied. See the roles that were found with 'map'");
        return false;
    }
    if (canHaveSurface(character))
        return body.surface != nullptr;
    diagnostics.warn({character.file}, "touches need arms and legs of three joints each, so none are kept; the body "
                                       "still keeps above the floor and out of itself");
    return true;
}

RetargetResult copyRotations(const Character& source, const Clip& motion, const Character& target,
                             const RotationStage& rotations, const Progress& progress) {
    RetargetResult result{Clip::uninitialised(target.skeleton.size(), motion.frameCount(), motion.frameTime())};
    forEachFrame(source, motion, progress, [&](std::size_t f, const WorldPose& performer, WorldPose& world) {
        rotations.apply(motion.frame(f), performer, result.clip.frame(f), world);
    });
    return result;
}

} // namespace

RetargetResult retarget(const Body& source, const Clip& motion, const Body& target, const RetargetSettings& settings,
                        Diagnostics& diagnostics, const Progress& progress) {
    const RotationStage rotations(source.character, motion, target.character, settings, diagnostics);
    if (settings.method != Method::Contacts || !canBeSolved(source, diagnostics) || !canBeSolved(target, diagnostics))
        return copyRotations(source.character, motion, target.character, rotations, progress);

    RetargetSettings effective = settings;
    if (rotations.copiesMotion() && sameSkin(source, target) && settings.corrections.empty())
        effective.limbs = {}; // A body has nothing to correct on itself.
    const auto loop = UnrolledLoop::of(source.character, bodyPlanOf(source.character)->pelvis, motion);
    if (loop)
        effective.corrections = loop->repeated(settings.corrections);

    Actor actor(source, loop ? loop->motion() : motion, target, rotations, effective);
    solveContacts(std::array{&actor}, loop ? loop->period() : 0, progress);
    return loop ? loop->middleOf(actor.result) : std::move(actor.result);
}

} // namespace understudy
