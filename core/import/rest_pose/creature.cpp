#include "core/import/rest_pose/creature.h"

#include "core/import/rest_pose/usual_pose.h"
#include "core/math/rotation.h"
#include "core/rig/chains.h"

#include <fmt/format.h>

namespace understudy {
namespace {

// Shares of a leg's length.
constexpr float lowestKnee = 0.2F; ///< A leg with no joint this high lies on the floor, and does not stand on it.
constexpr float ownFloor = 0.15F;  ///< A skinned rig whose paws come this near to the floor of its bind pose has that.

constexpr float steepestTrunk = radians(40);
constexpr float groundedShare = 0.3F; ///< Even at a gallop, some paw is down for this share of the time.

struct Standing {
    LocalPose pose;
    LeggedBody body;
    bool fromRest = true;
};

bool standsUp(const LeggedBody& body, const WorldPose& pose) {
    const bool legsStand = std::ranges::all_of(body.legs, [&](const Leg& leg) {
        const auto isHigh = [&](JointIndex joint) {
            return pose.position(joint).y() - body.floor > lowestKnee * leg.length;
        };
        return std::ranges::any_of(leg.joints, isHigh);
    });
    // Two limbs that are spread far apart are fins or wings.
    if (body.legs.size() == 2)
        return legsStand && std::ranges::all_of(body.legs, [&](const Leg& leg) {
                   return angleBetween(pose.position(leg.hip()) - leg.sole, Vec3::UnitY()) < radians(35);
               });
    const Vec3 trunk = pose.position(body.legs.front().hip()) - pose.position(body.legs[body.legs.size() - 2].hip());
    return legsStand && std::abs(trunk.y()) <= trunk.norm() * std::sin(steepestTrunk);
}

/// A person whose file has another up axis rests on fingers and toes, with legs that go on in line with the trunk.
bool liesFaceDown(const LeggedBody& body, const WorldPose& pose) {
    constexpr float inLine = radians(30);
    if (body.legs.size() != 4)
        return false;
    return std::ranges::all_of(std::span(body.legs).last(2), [&](const Leg& leg) {
        return angleBetween(pose.position(leg.hip()) - pose.position(leg.paw()), body.forward) < inLine;
    });
}

std::optional<Standing> stanceIn(const Asset& asset, LocalPose pose, bool fromRest) {
    const WorldPose world = toWorld(asset.skeleton, pose);
    std::optional<LeggedBody> body = findLegs(asset.skeleton, world, asset.mesh.get());
    if (!body || !standsUp(*body, world))
        return std::nullopt;
    return Standing{std::move(pose), std::move(*body), fromRest};
}

std::optional<Standing> stanceAtRest(const Asset& asset, UpAxis up) {
    LocalPose pose = restPose(asset.skeleton);
    for (JointIndex joint = 0; joint < asset.skeleton.size(); ++joint)
        if (asset.skeleton.parent(joint) == noJoint)
            pose[joint] = Transform{FileSpace{1, up}.toCore()} * pose[joint];
    return stanceIn(asset, std::move(pose), true);
}

std::optional<Standing> stanceInMotion(const Asset& asset, UpAxis up) {
    std::vector<PoseSample> samples = samplePoses(asset.skeleton, asset.clip);
    if (samples.empty())
        return std::nullopt;
    const Transform toCore{FileSpace{1, up}.toCore()};
    for (PoseSample& sample : samples)
        for (Transform& joint : sample.world.joints)
            joint = toCore * joint;
    std::optional<Standing> stance = stanceIn(asset, usualPose(asset.skeleton, samples, {}), false);
    if (stance)
        stance->pose = usualPose(asset.skeleton, samples, stance->body.legs);
    return stance;
}

/// A bind pose is trusted. A zero pose must have as many legs as the motion shows.
std::optional<Standing> findStance(const Asset& asset, UpAxis up) {
    std::optional<Standing> atRest = stanceAtRest(asset, up);
    if (atRest && asset.mesh)
        return atRest;
    std::optional<Standing> moving = stanceInMotion(asset, up);
    if (asset.mesh && moving && moving->body.legs.size() < 4)
        return std::nullopt; // Beating fins or wings are not legs.
    return atRest && (!moving || atRest->body.legs.size() >= moving->body.legs.size()) ? atRest : moving;
}

/// Moves all but the dummy roots, which stay where the file has them.
void standAtOrigin(const LeggedBody& body, Character& character) {
    const Skeleton& skeleton = character.skeleton;
    WorldPose& world = character.reference.world;
    Vec3 centre = Vec3::Zero();
    for (const Leg& leg : body.legs)
        centre += world.position(leg.hip()) / static_cast<float>(body.legs.size());
    const Transform standing =
        Transform{rotationAbout(Vec3::UnitY(), -std::atan2(body.forward.x(), body.forward.z()))} *
        Transform{Quat::Identity(), -Vec3(centre.x(), body.floor, centre.z())};
    const WorldPose rest = toWorld(skeleton, restPose(skeleton));
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        world[joint] =
            joint != body.root && skeleton.isAncestor(joint, body.root) ? rest[joint] : standing * world[joint];
    toLocal(skeleton, world, character.reference.local);
}

/// The height that the lowest sole keeps coming back to. `body` was measured in the present reference pose.
float floorOfMotion(const Asset& asset, const Character& character, const LeggedBody& body) {
    std::vector<float> soles; // While it is on its feet.
    std::vector<float> trunks;
    for (const PoseSample& sample : samplePoses(asset.skeleton, asset.clip)) {
        const auto soleHeight = [&](const Leg& leg) {
            return (character.carrier(leg.paw(), sample.world) * leg.sole).y() - (leg.sole.y() - body.floor);
        };
        const Leg& leg = *std::ranges::min_element(body.legs, {}, soleHeight);
        trunks.push_back(sample.world.position(leg.hip()).y() - lowestKnee * leg.length);
        if (soleHeight(leg) < trunks.back())
            soles.push_back(soleHeight(leg));
    }
    if (soles.empty()) // It lies on its side or its back throughout.
        return std::min(quantile(trunks, groundedShare) + lowestKnee * body.legs[0].length / 2, 0.0F);
    const float floor = quantile(soles, groundedShare);
    const bool onOwnFloor = asset.mesh && std::abs(floor - body.floor) < ownFloor * body.legs[0].length;
    return onOwnFloor ? body.floor : floor;
}

/// Edits and cameras follow a body by these. Other roles that were guessed for it mean nothing.
void setTrunkRoles(const LeggedBody& body, RoleMap& roles) {
    for (RoleBinding& binding : roles.bindings)
        if (binding.confidence < 1)
            binding = {};
    constexpr float byShape = 0.75F;
    if (!roles.has(Role::Hips))
        roles.set(Role::Hips, std::ranges::min(body.spine), byShape);
    if (!roles.has(Role::Head) && !body.neck.empty())
        roles.set(Role::Head, body.neck.back(), byShape);
}

void noteStance(const LeggedBody& body, const Character& character, bool named, Diagnostics& diagnostics) {
    const Location where{character.file};
    diagnostics.note(where, fmt::format("creature: it stands on {} legs, and is mapped by {} chains", body.legs.size(),
                                        character.chains.size()));
    diagnostics.note(where,
                     fmt::format("reference pose: standing, from {}", named ? "the frame that was named"
                                                                      : !character.reference.fromRest ? "the motion"
                                                                      : character.mesh                ? "the bind pose"
                                                                                       : "the zero pose"));
}

} // namespace

std::optional<LeggedBody> allFoursAtRest(const Asset& asset) {
    const std::optional<Standing> stance = stanceAtRest(asset, asset.statedUp.value_or(UpAxis::Y));
    if (!stance || stance->body.legs.size() < 4)
        return std::nullopt;
    const WorldPose world = toWorld(asset.skeleton, stance->pose);
    if (liesFaceDown(stance->body, world))
        return std::nullopt;
    // A T-pose that lies on its side stands on the fingers of one hand.
    constexpr float tallestBody = 6; // Lengths of a leg. A giraffe is 3.
    const float top = stance->body.floor + tallestBody * std::ranges::max(stance->body.legs, {}, &Leg::length).length;
    const auto isLow = [&](const Transform& joint) { return joint.translation.y() < top; };
    return std::ranges::all_of(world.joints, isLow) ? std::optional(stance->body) : std::nullopt;
}

UpAxis upAxisByLegs(const Asset& asset) {
    const auto legsOf = [](const std::optional<Standing>& stance) { return stance ? stance->body.legs.size() : 0; };
    const std::size_t legsOnY = legsOf(stanceAtRest(asset, UpAxis::Y));
    const std::size_t legsOnZ = legsOf(stanceAtRest(asset, UpAxis::Z));
    const UpAxis ofRest = legsOnZ > legsOnY ? UpAxis::Z : UpAxis::Y;
    const UpAxis other = ofRest == UpAxis::Y ? UpAxis::Z : UpAxis::Y;
    const std::optional<Standing> stance = stanceInMotion(asset, other);
    if (!stance || legsOf(stance) <= legsOf(stanceInMotion(asset, ofRest)))
        return ofRest;
    // One that lies on its side seems to stand along another axis, but is not on that axis's floor and goes nowhere.
    const Leg& leg = stance->body.legs.front();
    const auto hipIn = [&](int frame) {
        return worldTransform(asset.skeleton, asset.clip.frame(frame), leg.hip()).translation;
    };
    const bool travels = (hipIn(asset.clip.frameCount() - 1) - hipIn(0)).norm() > 2 * leg.length;
    const bool onZero = std::abs(stance->body.floor) < ownFloor * leg.length;
    return travels || onZero || std::max(legsOnY, legsOnZ) < legsOf(stance) ? other : ofRest;
}

void standCreature(const Asset& asset, const Overrides& overrides, Character& character, Diagnostics& diagnostics) {
    ReferencePose& reference = character.reference;
    // A humanoid whose map was cleared, to be filled in again, is still no creature.
    const auto clearsHips = [](const MappingRow& row) { return row.role == Role::Hips && row.joint.empty(); };
    const bool cleared = overrides.map && std::ranges::any_of(overrides.map->rows, clearsHips);
    const std::optional<Standing> stance = cleared ? std::nullopt : findStance(asset, UpAxis::Y);
    reference.local = stance ? stance->pose : restPose(asset.skeleton);
    reference.fromRest = stance && stance->fromRest && !overrides.referenceFrame;
    if (overrides.referenceFrame)
        std::ranges::copy(asset.clip.frame(*overrides.referenceFrame), reference.local.begin());
    reference.world = toWorld(asset.skeleton, reference.local);
    if (stance)
        character.chains = chainsOf(stance->body);
    if (overrides.map)
        applyChainRows(overrides.map->chains, character, character.chains, diagnostics);
    const std::optional<LeggedBody> body = leggedBodyOf(character);
    if (!body)
        return;
    character.floor = asset.clip.empty() ? 0 : floorOfMotion(asset, character, *body);
    standAtOrigin(*body, character);
    setTrunkRoles(*body, character.roles);
    noteStance(*body, character, overrides.referenceFrame.has_value(), diagnostics);
}

} // namespace understudy
