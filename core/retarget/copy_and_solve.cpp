#include "core/retarget/copy_and_solve.h"

#include "core/anim/joint_scales.h"
#include "core/base/parallel.h"
#include "core/base/user_settings.h"
#include "core/retarget/make_actor.h"
#include "core/retarget/robot/onto_robot.h"
#include "core/retarget/root_motion.h"
#include "core/retarget/stages/joint_links.h"
#include "core/retarget/unrolled_loop.h"
#include "core/rig/body_regions.h"
#include "core/rig/chains.h"
#include "core/rig/markers.h"
#include "core/robot/robot.h"
#include "core/solve/fingers.h"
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
bool canBeSolved(const Body& body, UserSetting map, Diagnostics& diagnostics) {
    const Character& character = body.character;
    if (!rigOf(character)) {
        diagnostics.warn({character.file},
                         "contacts need hips from which the arms and legs hang; "
                         "only rotations were copied",
                         {{"correct the roles", map}});
        return false;
    }
    if (canHaveSurface(character))
        return body.surface != nullptr;
    diagnostics.warn({character.file}, "touches need arms and legs of three joints each, so none are kept; the body "
                                       "still keeps above the floor and out of itself");
    return true;
}

/// Fingers that the user has paired with a joint follow it and nothing else.
bool pairsAFinger(const Pairing& pair) {
    const Character& target = pair.target.character;
    return std::ranges::any_of(pair.settings.pairs, [&](const JointPair& joints) {
        const JointIndex joint = target.skeleton.findLabel(joints.target);
        const BodyRegion region =
            joint == noJoint ? BodyRegion::Hips : regionsOfJoints(target.skeleton, target.roles)[joint];
        return region == BodyRegion::LeftFingers || region == BodyRegion::RightFingers;
    });
}

Clip copyRotations(const Pairing& pair, const RotationStage& rotations, const Progress& progress) {
    const Clip& motion = pair.motion;
    Clip clip = Clip::uninitialised(pair.target.character.skeleton.size(), motion.frameCount(), motion.frameTime());
    constexpr std::size_t framesPerRun = 128;
    const auto run = [&](std::size_t begin, std::size_t end) {
        forEachBundle(begin, end, 1, [&](const Bundle& frames) { rotations.apply(motion, frames, clip); });
    };
    parallelFor(motion.frameCount(), framesPerRun, run, progress);
    return clip;
}

/// A joint turns in steps if the source's of its role or name does, and one that has neither if its parent does.
std::vector<Stepped> stepsOnTarget(const Pairing& pair) {
    const std::vector<Stepped>& steps = pair.motion.stepped;
    const Character& source = pair.source.character;
    const Character& target = pair.target.character;
    if (steps.empty())
        return {};
    std::vector<JointIndex> leaders = findNamesakes(source.skeleton, target.skeleton);
    leaders.resize(target.skeleton.size(), noJoint);
    for (const Role role : allOf<Role>())
        if (source.roles.has(role) && target.roles.has(role))
            leaders[target.roles[role]] = source.roles[role];
    const Stepped all{std::ranges::all_of(steps, &Stepped::rotation),
                      std::ranges::all_of(steps, &Stepped::translation)};
    std::vector<Stepped> stepped(leaders.size(), all);
    for (JointIndex joint = 0; joint < target.skeleton.size(); ++joint) {
        if (leaders[joint] != noJoint)
            stepped[joint] = steps[leaders[joint]];
        else if (const JointIndex parent = target.skeleton.parent(joint); parent != noJoint)
            stepped[joint].rotation = stepped[parent].rotation;
    }
    return stepped;
}

PropBody propBodyOf(const SkinnedMesh& mesh, const Clip& track) {
    std::vector<Vec3> points;
    for (const MeshPart& part : mesh.parts)
        points.insert(points.end(), part.positions.begin(), part.positions.end());
    if (points.empty())
        points.emplace_back(Vec3::Zero());
    const std::span performed(track.frame(0).data(), track.frameCount());
    return {RigidMesh(mesh), hullOf(noJoint, points), performed, {performed.begin(), performed.end()}};
}

/// By where the performers begin, so that the order in which they were given changes nothing.
std::vector<std::size_t> solvingOrder(std::span<const Pairing> cast) {
    const auto beginning = [&](std::size_t index) {
        std::array<float, 4> key{};
        if (const Pairing& member = cast[index]; !member.motion.empty())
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

/// One pairing on its way through the copy and the solve.
struct Playing {
    Playing(const Pairing& given, std::size_t placeInCast, RetargetSettings chosen, Diagnostics& diagnostics)
        : pair(given), place(placeInCast), settings(std::move(chosen)),
          rotations(pair.source.character, pair.motion, pair.target.character, settings, diagnostics),
          solved(settings.method == Method::Contacts && canBeSolved(pair.source, pair.target, diagnostics)) {}

    const Pairing& pair;
    std::size_t place;
    RetargetSettings settings;
    RotationStage rotations;
    bool solved;
    bool exact = false;       ///< A body has nothing to correct on itself, so the solve only finds its contacts.
    std::vector<Vec3> stands; ///< For each frame, from where it would be alone; or empty.
};

std::optional<UnrolledLoop> loopOf(std::span<Playing* const> players, std::span<const Prop> props) {
    const Skeleton oneJoint({Joint()});
    std::vector<LoopMover> movers;
    for (const Playing* player : players) {
        const Character& performer = player->pair.source.character;
        const JointIndex pelvis = rigOf(performer).value().pelvis;
        movers.push_back(
            {performer.skeleton, player->pair.motion, pelvis, performer.reference.world.position(pelvis).y()});
    }
    for (const Prop& prop : props)
        movers.push_back({oneJoint, prop.track});
    return UnrolledLoop::of(movers);
}

/// Fills the results of `players`, and moves the props' tracks.
void solveTogether(std::span<Playing* const> players, std::span<const Prop> props, const SkinnedMesh* scene,
                   ShotResult& result, const Progress& progress) {
    const std::optional<UnrolledLoop> loop = loopOf(players, props);
    std::deque<Actor> actors;
    std::vector<Actor*> solved;
    for (Playing* player : players) {
        const Pairing& pair = player->pair;
        if (loop)
            player->settings.corrections = loop->repeated(player->settings.corrections);
        solved.push_back(&actors.emplace_back(makeActor(pair.source, loop ? loop->motion(solved.size()) : pair.motion,
                                                        pair.target, player->rotations, player->settings)));
    }
    Scenery scenery;
    for (std::size_t i = 0; i < props.size(); ++i)
        scenery.props.push_back(propBodyOf(*props[i].mesh, loop ? loop->motion(players.size() + i) : props[i].track));
    if (scene != nullptr)
        scenery.scene.emplace(SceneBody{RigidMesh(*scene), Terrain(*scene)});

    const SolvedFrames samples = solveContacts(solved, scenery, loop ? loop->period() : 0, progress);
    solveFingers(solved, scenery, samples);

    for (std::size_t i = 0; i < players.size(); ++i) {
        RetargetResult& own = result.cast[players[i]->place];
        own = loop ? loop->middleOf(actors[i].result) : std::move(actors[i].result);
        players[i]->stands = loop ? loop->middleOf(actors[i].stands) : actors[i].stands;
        for (Contact& contact : own.contactList)
            if (contact.obstacle == ContactObstacle::Performer)
                contact.other = static_cast<int>(players[contact.other]->place);
    }
    for (std::size_t i = 0; i < props.size(); ++i)
        std::ranges::copy(loop ? loop->middleOf(scenery.props[i].track) : scenery.props[i].track,
                          result.props[i].frame(0).data());
}

} // namespace

bool canBeSolved(const Body& source, const Body& target, Diagnostics& diagnostics) {
    if (!isCreature(source.character) && !isCreature(target.character))
        return canBeSolved(source, UserSetting::SourceMap, diagnostics) &&
               canBeSolved(target, UserSetting::TargetMap, diagnostics);
    if (haveSameLegs(source.character, target.character) && rigOf(source.character) && rigOf(target.character))
        return true;
    diagnostics.warn({target.character.file},
                     "paws are planted only between creatures whose legs have the same names, "
                     "so only rotations were copied",
                     {{"ask for just that", UserSetting::Method, "rotations"}});
    return false;
}

ShotResult copyAndSolve(std::span<const Pairing> cast, std::span<const Prop> props, const SkinnedMesh* scene,
                        Diagnostics& diagnostics, const Progress& progress) {
    const bool alone = cast.size() == 1 && props.empty() && scene == nullptr;
    for (const Pairing& pair : cast) {
        if (robotOf(pair.target.character) == nullptr)
            continue;
        if (!alone)
            throw Error({pair.target.character.file}, "a robot is retargeted alone, on a level floor; leave out the "
                                                      "other performers, the props and the scene");
        return {{ontoRobot(pair, diagnostics, progress)}};
    }
    ShotResult result{std::vector<RetargetResult>(cast.size()), {}};
    for (const Prop& prop : props)
        result.props.push_back(prop.track);
    std::deque<Playing> players;
    std::vector<Playing*> solved;
    for (const std::size_t place : solvingOrder(cast)) {
        const Pairing& pair = cast[place];
        RetargetSettings settings = pair.settings;
        if (!alone && std::exchange(settings.startFacingForward, false))
            diagnostics.warn({pair.source.character.file},
                             "a take that shares its world with others is not turned to face forward");
        Playing& player = players.emplace_back(pair, place, std::move(settings), diagnostics);
        const bool ontoItself = alone && player.rotations.copiesMotion();
        player.exact = ontoItself && sameSkin(pair.source, pair.target) && player.settings.corrections.empty();
        if (player.exact)
            player.settings.limbs = {};
        if (player.rotations.copiesMotion() || pairsAFinger(pair))
            player.settings.stages[Stage::Fingers].enabled = false;
        if (player.solved)
            solved.push_back(&player);
        else
            result.cast[place].clip = copyRotations(pair, player.rotations, alone ? progress : progress.part(0, 0));
    }
    if (!solved.empty())
        solveTogether(solved, props, scene, result, progress);
    for (Playing& player : players) {
        const Pairing& pair = player.pair;
        const RotationStage& rotations = player.rotations;
        Clip& clip = result.cast[player.place].clip;
        if (player.exact && !solved.empty())
            clip = copyRotations(pair, rotations, progress.part(1, 1));
        const WorldMap map{rotations.placement(), rotations.scale(), scene != nullptr ? 1 : rotations.scale(),
                           std::move(player.stands)};
        if (!rotations.copiesMotion() || !map.stands.empty())
            carryRootMotion(pair.source.character, pair.motion, pair.target.character, map, clip);
        clip.name = pair.motion.name;
        clip.loops = pair.motion.loops;
        clip.curves = pair.motion.curves;
        std::erase_if(clip.curves, isMarkerCurve);
        clip.stepped = stepsOnTarget(pair);
        if (rotations.copiesMotion())
            clip.original = pair.motion.original;
        else
            std::erase_if(clip.curves, isScaleCurve);
    }
    return result;
}

} // namespace understudy
