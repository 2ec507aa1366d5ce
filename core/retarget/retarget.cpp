#include "core/retarget/retarget.h"

#include "core/retarget/ensemble.h"
#include "core/retarget/frame_loop.h"
#include "core/retarget/make_actor.h"
#include "core/retarget/unrolled_loop.h"
#include "core/rig/chains.h"
#include "core/rig/joined_rig.h"
#include "core/solve/solver.h"

#include <deque>
#include <numeric>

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
    if (isCreature(character)) {
        diagnostics.warn(
            {character.file},
            "an animal keeps its contacts only when it is alone, with no props or scene; only rotations were copied");
        return false;
    }
    if (!rigOf(character) || !looseEnds(character.skeleton, character.roles).empty()) {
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

bool canBeSolved(const Body& source, const Body& target, Diagnostics& diagnostics) {
    if (!isCreature(source.character) && !isCreature(target.character))
        return canBeSolved(source, diagnostics) && canBeSolved(target, diagnostics);
    if (haveSameLegs(source.character, target.character) && rigOf(source.character) && rigOf(target.character))
        return true;
    diagnostics.warn({target.character.file}, "paws are planted only between creatures whose legs have the same names, "
                                              "so only rotations were copied; --method rotations asks for just that");
    return false;
}

RetargetResult copyRotations(const Character& source, const Clip& motion, const Character& target,
                             const RotationStage& rotations, const Progress& progress) {
    RetargetResult result{Clip::uninitialised(target.skeleton.size(), motion.frameCount(), motion.frameTime())};
    forEachFrame(source, motion, progress, [&](std::size_t f, const WorldPose& performer, WorldPose& world) {
        rotations.apply(motion.frame(f), performer, result.clip.frame(f), world);
    });
    return result;
}

Scenery sceneryOf(const Surroundings& surroundings) {
    Scenery scenery;
    for (const Prop& prop : surroundings.props) {
        std::vector<Vec3> points;
        for (const MeshPart& part : prop.mesh->parts)
            points.insert(points.end(), part.positions.begin(), part.positions.end());
        if (points.empty())
            points.emplace_back(Vec3::Zero());
        scenery.props.push_back({RigidMesh(*prop.mesh), hullOf(noJoint, points), prop.track, prop.track});
    }
    if (surroundings.scene)
        scenery.scene.emplace(SceneBody{RigidMesh(*surroundings.scene), Terrain(*surroundings.scene)});
    return scenery;
}

/// By where the performers begin, so that the order in which they were given changes nothing.
std::vector<std::size_t> solvingOrder(std::span<const CastMember> cast) {
    const auto beginning = [&](std::size_t index) {
        std::array<float, 4> key{};
        if (const CastMember& member = cast[index]; !member.motion.empty())
            for (const Transform& joint : toWorld(member.source.character.skeleton, member.motion.frame(0)).joints)
                Eigen::Map<Vec3>(key.data()) += joint.translation;
        for (const Transform& joint : cast[index].target.character.reference.world.joints)
            key[3] += joint.translation.y();
        return key;
    };
    std::vector<std::size_t> order(cast.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, beginning);
    return order;
}

} // namespace

EnsembleResult retargetEnsemble(std::span<const CastMember> cast, const Surroundings& surroundings,
                                Diagnostics& diagnostics, const Progress& progress) {
    Scenery scenery = sceneryOf(surroundings);
    if (cast.size() == 1 && scenery.empty())
        return {{retarget(cast[0].source, cast[0].motion, cast[0].target, cast[0].settings, diagnostics, progress)},
                {}};

    EnsembleResult result{std::vector<RetargetResult>(cast.size()), {}};
    std::deque<RotationStage> rotations;
    std::deque<Actor> actors;
    std::vector<Actor*> solved;
    std::vector<int> places; // Of those in the cast.
    for (const std::size_t index : solvingOrder(cast)) {
        const CastMember& member = cast[index];
        RetargetSettings settings = member.settings;
        if (std::exchange(settings.startFacingForward, false))
            diagnostics.warn({member.source.character.file},
                             "a take that shares its world with others is not turned to face forward");
        const RotationStage& copying = rotations.emplace_back(member.source.character, member.motion,
                                                              member.target.character, settings, diagnostics);
        if (settings.method != Method::Contacts || !canBeSolved(member.source, diagnostics) ||
            !canBeSolved(member.target, diagnostics)) {
            result.actors[index] = copyRotations(member.source.character, member.motion, member.target.character,
                                                 copying, progress.part(0, 0));
            continue;
        }
        solved.push_back(
            &actors.emplace_back(makeActor(member.source, member.motion, member.target, copying, settings)));
        places.push_back(static_cast<int>(index));
    }
    if (!solved.empty())
        solveContacts(solved, scenery, 0, progress);
    for (const Actor* actor : solved) {
        RetargetResult& own = result.actors[places[actor->index]] = std::move(actors[actor->index].result);
        for (Contact& contact : own.contactList)
            if (contact.obstacle == ContactObstacle::Performer)
                contact.other = places[contact.other];
    }
    for (PropBody& prop : scenery.props)
        result.props.push_back(std::move(prop.track));
    return result;
}

RetargetResult retarget(const Body& source, const Clip& motion, const Body& target, const RetargetSettings& settings,
                        Diagnostics& diagnostics, const Progress& progress) {
    const RotationStage rotations(source.character, motion, target.character, settings, diagnostics);
    if (settings.method != Method::Contacts || !canBeSolved(source, target, diagnostics))
        return copyRotations(source.character, motion, target.character, rotations, progress);
    const std::optional<LeggedBody> legged = leggedBodyOf(target.character);
    if (const auto joined = legged ? JoinedRig::of(target.character, legged->legs) : std::nullopt) {
        if (rotations.copiesMotion())
            return copyRotations(source.character, motion, target.character, rotations, progress);
        Diagnostics saidBefore;
        RetargetResult result = retarget(source, motion, {joined->character()}, settings, saidBefore, progress);
        result.clip = joined->toOwn(result.clip);
        return result;
    }

    RetargetSettings effective = settings;
    if (rotations.copiesMotion() && sameSkin(source, target) && settings.corrections.empty())
        effective.limbs = {}; // A body has nothing to correct on itself.
    const auto loop = UnrolledLoop::of(source.character, rigOf(source.character)->pelvis, motion);
    if (loop)
        effective.corrections = loop->repeated(settings.corrections);

    Actor actor = makeActor(source, loop ? loop->motion() : motion, target, rotations, effective);
    Scenery none;
    solveContacts(std::array{&actor}, none, loop ? loop->period() : 0, progress);
    return loop ? loop->middleOf(actor.result) : std::move(actor.result);
}

} // namespace understudy
