#include "core/builtin/acting.h"

// What the average mannequin does in the clips that have a partner, a prop or a scene.
namespace understudy::builtin {
namespace {

constexpr float stepSeconds = 0.58F;
constexpr float halfStance = 0.1F;
/// By which a palm stays off what it touches, as the heel of the hand stands out from its hollow.
constexpr float palmGap = 0.004F;

constexpr std::array<float, 3> boxHalves{0.19F, 0.13F, 0.14F};
constexpr float tossLeaves = 4.2F;
constexpr float tossLands = 4.7F;
constexpr float gravity = 9.81F;

constexpr int stairCount = 3;
constexpr float stairRise = 0.16F;
constexpr float stairRun = 0.32F;
constexpr float firstStairAt = 0.78F;
constexpr float landingHeight = stairCount * stairRise;
constexpr float chairFrontAt = 2.32F;
constexpr float seatHeight = 0.42F;

/// A walk along Z from standing at `from`, with a step to each of the places (y, z). The first lands at `lands`.
std::vector<Footprint> walkThrough(float from, float lands, std::initializer_list<Vec2> places) {
    std::vector<Footprint> prints{{Side::Left, 0, {halfStance, 0, from}}, {Side::Right, 0, {-halfStance, 0, from}}};
    for (const Vec2& place : places) {
        const Side side = prints.back().side == Side::Left ? Side::Right : Side::Left;
        prints.push_back({side, lands, {halfStance * sideSign(side), place.x(), place.y()}});
        lands += stepSeconds;
    }
    return prints;
}

void addBlock(MeshPart& part, const Vec3& low, const Vec3& high) {
    for (int axis = 0; axis < 3; ++axis) {
        for (const bool upper : {false, true}) {
            const auto first = static_cast<std::uint32_t>(part.positions.size());
            const int u = (axis + (upper ? 1 : 2)) % 3;
            const int v = 3 - axis - u;
            for (int corner = 0; corner < 4; ++corner) {
                Vec3 position;
                position[axis] = (upper ? high : low)[axis];
                position[u] = (corner == 1 || corner == 2 ? high : low)[u];
                position[v] = (corner >= 2 ? high : low)[v];
                part.positions.push_back(position);
                part.normals.emplace_back(Vec3::Unit(axis) * (upper ? 1 : -1));
                part.weights.emplace_back();
            }
            part.triangles.push_back({first, first + 1, first + 2});
            part.triangles.push_back({first, first + 2, first + 3});
        }
    }
}

/// How far the box is above where it is carried: a dip, a throw, free flight, a catch and a recovery.
float tossHeight(float time) {
    constexpr float flight = tossLands - tossLeaves;
    constexpr float released = 0.1F;
    constexpr float windUp = 0.55F;
    const float outside = std::abs(time - (tossLeaves + tossLands) / 2) - flight / 2;
    if (outside <= 0)
        return released + gravity / 2 * (time - tossLeaves) * (tossLands - time);
    // A cubic that leaves the flight at its speed, and comes to rest.
    const float t = std::min(outside / windUp, 1.0F);
    return (released * (1 + 2 * t) - gravity * flight / 2 * windUp * t * (1 - t) * (1 - t)) * (1 - t) * (1 - t);
}

Transform heldBox(const Puppet& carrier, float height) {
    const Vec3 hips = carrier.world(Role::Hips).translation;
    return {Quat::Identity(), hips + Vec3(0, 0.1F + height, 0.35F)};
}

Grip gripOnBox(Side side, float time, const Puppet& carrier) {
    // In the flight the hands open, and follow the box a part of its way.
    const float open = smoothStep(tossLeaves, tossLeaves + 0.2F, time) * smoothStep(tossLands, tossLands - 0.2F, time);
    const float height = std::lerp(tossHeight(time), 0.16F, open);
    return {heldBox(carrier, height) * reflected({boxHalves[0] + palmGap + 0.1F * open, -0.02F, -0.04F}, side),
            reflected(Vec3::UnitX(), side), Vec3(0, 2 * height - 0.25F, 1), reflected({0.5F, -1, -0.6F}, side)};
}

} // namespace

Script greetingScript() {
    Script script{.length = 8.5F,
                  .footprints = walkThrough(-1.7F, 0.9F, {{0, -1.28F}, {0, -0.8F}, {0, -0.43F}, {0, -0.43F}})};
    script.footprints.push_back({Side::Left, 7.3F, {halfStance, 0, -0.75F}});
    script.footprints.push_back({Side::Right, 7.9F, {-halfStance, 0, -0.75F}});
    script.postures = {
        {}, {.time = 2.2F}, {3.1F, 0, 0.004F, 6, 3}, {4.3F, 0, 0.004F, 6, 3}, {5.6F, 0, 0, 2, -7}, {.time = 7}};
    const auto shake = [](float time, const Puppet& /*body*/) {
        const float swing = 0.03F * std::sin(4 * pi * time) * smoothStep(3, 3.3F, time) * smoothStep(4.3F, 4, time);
        const Vec3 outward = Vec3(-1, 0, 0.4F).normalized();
        return Grip{
            Vec3(0, 1.06F + swing, 0) + palmGap * outward, outward, {0.4F, -0.45F, 1}, {-0.4F, -1, -0.5F}, 0.3F};
    };
    const auto highFive = [](float /*time*/, const Puppet& /*body*/) {
        return Grip{{0, 1.64F, -palmGap}, -Vec3::UnitZ(), {0.15F, 1, 0}, {-0.7F, -1, 0.1F}};
    };
    script.reaches = {{Side::Right, 2.1F, 3, 4.3F, 5.1F, {-0.05F, 0.03F, -0.02F}, shake},
                      {Side::Right, 4.7F, 5.7F, 6.1F, 7.2F, {-0.1F, 0.08F, 0.02F}, highFive}};
    return script;
}

Script carryingScript() {
    Script script{.length = 8, .footprints = walkThrough(0, 0.9F, {{0, 0.4F}, {0, 0.86F}, {0, 1.26F}, {0, 1.26F}})};
    const std::vector<Footprint> onward = walkThrough(0, 6.1F, {{0, 1.66F}, {0, 2.06F}, {0, 2.06F}});
    script.footprints.insert(script.footprints.end(), onward.begin() + 2, onward.end());
    script.postures = {{0, 0, 0, -3, 6},          {3.3F, 0, 0, -3, 6},      {3.9F, 0.02F, 0.05F, 3, 10},
                       {tossLeaves, 0, 0, -3, 2}, {tossLands, 0, 0, -3, 2}, {5, 0.02F, 0.05F, 3, 10},
                       {5.6F, 0, 0, -3, 6}};
    for (const Side side : allOf<Side>())
        script.reaches.push_back({side, -2, -1, script.length + 1, script.length + 2, Vec3::Zero(),
                                  [side](float time, const Puppet& body) { return gripOnBox(side, time, body); }});
    return script;
}

Transform carriedBoxAt(float seconds, const Puppet& carrier) {
    return heldBox(carrier, tossHeight(seconds));
}

MeshPart boxMesh() {
    MeshPart part{.name = "box", .material = {"cardboard", {0.55F, 0.33F, 0.14F, 1}}};
    const Vec3 half(boxHalves[0], boxHalves[1], boxHalves[2]);
    addBlock(part, -half, half);
    return part;
}

Script stairsScript(const Sculpture& sculpture) {
    const auto stair = [](float number) {
        return Vec2(number * stairRise, firstStairAt + (number - 0.74F) * stairRun);
    };
    constexpr float standsAt = chairFrontAt - 0.2F;
    Script script{.length = 11,
                  .footprints =
                      walkThrough(0, 0.9F, {{0, 0.44F}, stair(1), stair(2), stair(3), {landingHeight, 1.86F}})};
    script.footprints.insert(script.footprints.end(),
                             {{Side::Right, 3.85F, {-0.1F, landingHeight, 1.98F}, 45},
                              {Side::Left, 4.45F, {-0.02F, landingHeight, 1.82F}, 110},
                              {Side::Right, 5.05F, {halfStance, landingHeight, standsAt}, 150},
                              {Side::Left, 5.65F, {-halfStance, landingHeight, standsAt}, 180},
                              {Side::Right, 6.2F, {halfStance, landingHeight, standsAt}, 180}});
    constexpr float seatedBack = 0.43F;
    constexpr float seatedDown = 0.405F;
    script.postures = {{},
                       {1.4F, 0, 0, 9, 10},
                       {2.8F, 0, 0, 9, 6},
                       {.time = 3.8F},
                       {.time = 6.2F},
                       {7.4F, seatedBack, seatedDown, 30, -10},
                       {8.1F, seatedBack, seatedDown, 6, 0},
                       {9, seatedBack, seatedDown, 6, 0},
                       {9.6F, seatedBack, seatedDown, 34, -12},
                       {.time = 10.8F}};
    const Anatomy& body = sculpture.anatomy();
    const Vec3& hip = body.joints[Role::LeftUpperLeg];
    const SkinPoint thigh = sculpture.exit(hip + 0.66F * (body.joints[Role::LeftLowerLeg] - hip), {0.25F, 0, 1});
    for (const Side side : allOf<Side>()) {
        const auto onThigh = [side, thigh, hip](float /*time*/, const Puppet& puppet) {
            const Transform leg = puppet.world(onSide(Role::LeftUpperLeg, side));
            return Grip{leg * reflected(thigh.position + palmGap * thigh.normal - hip, side),
                        leg.rotation * reflected(thigh.normal, side), leg.rotation * reflected({-0.25F, -1, 0}, side),
                        reflected({-1, 0, 0.8F}, side), 0.2F};
        };
        script.reaches.push_back({side, 6.3F, 7.3F, 9.7F, 10.7F, reflected({-0.05F, 0.04F, -0.03F}, side), onThigh});
    }
    return script;
}

MeshPart staircaseMesh() {
    constexpr float halfWidth = 0.7F;
    constexpr float farEnd = 3.1F;
    MeshPart part{.name = "staircase", .material = {"stone", {0.42F, 0.44F, 0.47F, 1}}};
    for (int stair = 1; stair <= stairCount; ++stair) {
        const float front = firstStairAt + static_cast<float>(stair - 1) * stairRun;
        addBlock(part, {-halfWidth, 0, front},
                 {halfWidth, static_cast<float>(stair) * stairRise, stair < stairCount ? front + stairRun : farEnd});
    }
    constexpr float halfSeat = 0.27F;
    constexpr float timber = 0.04F;
    constexpr float seat = landingHeight + seatHeight;
    constexpr float chairBackAt = chairFrontAt + 0.5F;
    addBlock(part, {-halfSeat, seat - timber, chairFrontAt}, {halfSeat, seat, chairBackAt});
    addBlock(part, {-halfSeat, seat, chairBackAt - timber}, {halfSeat, seat + 0.42F, chairBackAt});
    for (const float x : {-halfSeat, halfSeat - timber})
        for (const float z : {chairFrontAt, chairBackAt - timber})
            addBlock(part, {x, landingHeight, z}, {x + timber, seat - timber, z + timber});
    return part;
}

} // namespace understudy::builtin
