#pragma once

#include "core/builtin/puppet.h"

#include <functional>

// Has a mannequin act out a script: where its feet land, how it holds its trunk, and what its hands reach for.
// Times are in seconds, lengths in metres and angles in degrees.
namespace understudy::builtin {

inline constexpr int actingRate = 30;

struct Footprint {
    Side side = Side::Left;
    float lands = 0;
    Vec3 ground; ///< Under the ankle.
    float heading = 0;
};

/// How the body differs from standing over its feet. It eases from each to the next.
struct Posture {
    float time = 0;
    float back = 0; ///< The hips' way from over the feet.
    float down = 0;
    float bow = 0;
    float nod = 0;
};

/// A hand leaves its hanging place at `leaves`, has its grip from `arrives` to `releases`, and hangs again at
/// `returns`.
struct Reach {
    Side side = Side::Right;
    float leaves = 0;
    float arrives = 0;
    float releases = 0;
    float returns = 0;
    Vec3 approach; ///< It comes and goes by way of this offset.
    /// Gets the time, and the body with all but its arms posed.
    std::function<Grip(float, const Puppet&)> grip;
};

struct Script {
    float length = 0;
    std::vector<Footprint> footprints; ///< In order. Each foot's first is where it starts.
    std::vector<Posture> postures{{}};
    std::vector<Reach> reaches;
};

Clip act(const Script& script, const Sculpture& sculpture, const Armature& armature);

/// Two people meet, shake hands and give a high five. This is either's part; the other's is turned half round.
Script greetingScript();
/// A box is carried, tossed up, caught and carried on.
Script carryingScript();
/// The box's way in that, and its mesh about its own centre.
Transform carriedBoxAt(float seconds, const Puppet& carrier);
MeshPart boxMesh();
/// Three stairs are climbed, and a chair at the top is sat on.
Script stairsScript(const Sculpture& sculpture);
MeshPart staircaseMesh();

} // namespace understudy::builtin
