#include "core/retarget/stages/joint_links.h"

#include "core/base/user_settings.h"
#include "core/import/rest_pose/checks.h"
#include "core/import/understand.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"
#include "core/rig/fingers.h"
#include "core/rig/joint_name.h"
#include "core/rig/stand_ins.h"
#include "core/rig/toes.h"

#include <fmt/format.h>

#include <map>

namespace understudy {
namespace {

constexpr float surelyNamed = 0.8F; ///< The confidence of a role that its joint's name makes sure of.

using JointChain = std::vector<JointIndex>;

/// From 0 for the first joint to 1 for the last; those between are at the middle of their bones.
std::vector<float> placesAlongChain(const Character& character, const JointChain& chain, const Vec3& start,
                                    const Vec3& finish) {
    const Vec3 line = finish - start;
    std::vector<float> places(chain.size());
    for (std::size_t i = 1; i + 1 < chain.size(); ++i) {
        const WorldPose& pose = character.reference.world;
        const Vec3 middle = (pose.position(chain[i]) + pose.position(chain[i + 1])) / 2;
        places[i] = std::clamp((middle - start).dot(line) / std::max(line.squaredNorm(), 1e-12F), places[i - 1], 1.0F);
    }
    places.back() = 1;
    return places;
}

struct BodyChain {
    JointChain joints;
    std::vector<float> places;
};

/// From the pelvis to the joint that carries the arms.
BodyChain spineOf(const Character& character) {
    const JointIndex pelvis = carrierOf(character.skeleton, character.roles, Role::LeftUpperLeg);
    const JointIndex chest = carrierOf(character.skeleton, character.roles, Role::LeftUpperArm);
    JointChain joints = character.skeleton.chain(pelvis, chest);
    if (joints.empty())
        joints = character.skeleton.chain(bodyRoot(character.skeleton, character.roles), chest);
    if (joints.empty())
        joints = {pelvis, chest};
    joints.front() = pelvis;
    const WorldPose& pose = character.reference.world;
    const Vec3 finish = (pose.position(chest) + middleOfSides(pose, character.roles, Role::LeftUpperArm)) / 2;
    return {joints,
            placesAlongChain(character, joints, middleOfSides(pose, character.roles, Role::LeftUpperLeg), finish)};
}

/// From the joint that carries the arms to the head, or to the neck where there is none.
BodyChain neckOf(const Character& character) {
    const JointIndex chest = carrierOf(character.skeleton, character.roles, Role::LeftUpperArm);
    const JointIndex top = character.roles[character.roles.has(Role::Head) ? Role::Head : Role::Neck];
    JointChain joints = top == noJoint ? JointChain{chest} : character.skeleton.chain(chest, top);
    if (joints.empty())
        joints = {chest, top};
    const WorldPose& pose = character.reference.world;
    const Vec3& start = pose.position(joints[std::min<std::size_t>(1, joints.size() - 1)]);
    return {joints, placesAlongChain(character, joints, start, pose.position(joints.back()))};
}

void linkChain(const BodyChain& source, const BodyChain& target, std::vector<JointLink>& links) {
    for (std::size_t i = 1; i < target.joints.size(); ++i) {
        JointLink& link = links[target.joints[i]];
        if (source.joints.size() == target.joints.size()) {
            link = {source.joints[i]};
        } else if (i + 1 == target.joints.size() || source.joints.size() == 1) {
            link = {source.joints.back()};
        } else {
            const float place = target.places[i];
            const std::size_t next =
                std::lower_bound(source.places.begin() + 1, source.places.end() - 1, place) - source.places.begin();
            const float span = std::max(source.places[next] - source.places[next - 1], 1e-6F);
            link = {source.joints[next - 1], source.joints[next],
                    std::clamp((place - source.places[next - 1]) / span, 0.0F, 1.0F)};
        }
    }
}

void linkLimb(const RoleMap& source, const RoleMap& target, const LimbRoles& limb, std::vector<JointLink>& links) {
    const auto aim = [&](Role role, Role at) {
        if (source.has(role) && target.has(role))
            links[target[role]].aimAt = source[at];
    };
    // A limb of one bone points at the hand or foot.
    const bool bothBend = source.has(limb.lower) && (target.has(limb.lower) || !source.has(limb.end));
    aim(limb.upper, bothBend ? limb.lower : limb.end);
    aim(limb.lower, limb.end);
    if (limb.isArm)
        aim(limb.base, limb.upper);
}

/// A finger that the source lacks moves with its nearest neighbour, as in a mitten.
void linkSpareFingers(const RoleMap& source, const RoleMap& target, Side side, std::vector<JointLink>& links) {
    constexpr std::array fingers{Finger::Index, Finger::Middle, Finger::Ring, Finger::Little};
    for (const Finger finger : fingers) {
        const Finger nearest = std::ranges::min(fingers, {}, [&](Finger other) {
            return source.has(fingerRole(side, other, 0)) ? std::abs(int(other) - int(finger)) : int(Finger::Count);
        });
        for (int segment = 0; segment < jointsPerFinger; ++segment)
            if (const JointIndex joint = target[fingerRole(side, finger, segment)]; joint != noJoint)
                links[joint] = {source[fingerRole(side, nearest, segment)]};
    }
}

void linkTrunk(const Character& source, const Character& target, std::vector<JointLink>& links) {
    const BodyChain sourceSpine = spineOf(source);
    const BodyChain targetSpine = spineOf(target);
    for (const JointIndex joint : {bodyRoot(target.skeleton, target.roles), targetSpine.joints.front()})
        links[joint] = {sourceSpine.joints.front()};
    linkChain(sourceSpine, targetSpine, links);
    linkChain(neckOf(source), neckOf(target), links);
}

/// Without the elbows, hands, knees and feet that cannot turn.
RoleMap turningRoles(const Character& character) {
    RoleMap roles = character.roles;
    for (const LimbRoles& limb : limbRoles)
        for (const Role role : {limb.lower, limb.end})
            if (roles.has(role) && isRigid(character.skeleton[roles[role]]))
                roles.bindings[role] = {};
    return roles;
}

void linkByRoles(const Character& source, const Character& target, std::vector<JointLink>& links) {
    const RoleMap onto = turningRoles(target);
    for (const Role role : allOf<Role>())
        if (role > Role::Head && source.roles.has(role) && onto.has(role))
            links[onto[role]] = {source.roles[role]};
    if (isHumanoid(source.roles) && isHumanoid(target.roles))
        linkTrunk(source, target, links);
    for (const LimbRoles& limb : limbRoles) {
        linkLimb(source.roles, onto, limb, links);
        if (limb.isArm)
            linkSpareFingers(source.roles, target.roles, limb.side, links);
        else
            for (const JointIndex toe : toeJoints(target, limb.side))
                links[toe] = links[target.roles[limb.tip]];
    }
}

/// SOURCE=TARGET is cut at its first sign, but a joint's name may hold one too.
JointPair cutBetweenJoints(const Skeleton& source, const Skeleton& target, const JointPair& pair) {
    const std::string text = pair.source + '=' + pair.target;
    for (std::size_t sign = pair.source.size(); sign != std::string::npos; sign = text.find('=', sign + 1))
        if (JointPair cut{text.substr(0, sign), text.substr(sign + 1)};
            source.findLabel(cut.source) != noJoint && target.findLabel(cut.target) != noJoint)
            return cut;
    return pair;
}

/// Joints on the way to a role's joint are left alone, as they would move it.
void linkByNames(const Character& source, const Character& target, const TwistStage& twist,
                 std::vector<JointLink>& links) {
    const Skeleton& skeleton = target.skeleton;
    std::vector<bool> leadsToLink(skeleton.size());
    for (JointIndex joint = skeleton.size() - 1; joint >= 0; --joint)
        if (skeleton.parent(joint) != noJoint &&
            (leadsToLink[joint] || (links[joint].source != noJoint && !links[joint].paired)))
            leadsToLink[skeleton.parent(joint)] = true;
    std::vector<JointIndex> namesakes(skeleton.size(), noJoint);
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        const JointIndex parent = skeleton.parent(joint);
        const std::string key = nameKey(skeleton[joint].name);
        if (parent == noJoint || key.empty() || parseJointName(skeleton[joint].name).ik)
            continue;
        for (const JointIndex above : {links[parent].source, links[parent].second, namesakes[parent]})
            for (const JointIndex candidate : above == noJoint ? JointChain() : source.skeleton.children(above))
                if (nameKey(source.skeleton[candidate].name) == key)
                    namesakes[joint] = candidate;
        if (links[joint].source == noJoint && !leadsToLink[joint] && !twist.drives(joint))
            links[joint].source = namesakes[joint];
    }
}

void requireLengths(const Character& character) {
    const std::vector<MappingProblem> problems = checkMapping(character);
    if (const auto found = std::ranges::find(problems, MappingFault::NoLength, &MappingProblem::fault);
        found != problems.end())
        throw Error({character.file}, fmt::format("{}, so no pose can be read from it. Export the file again with its "
                                                  "bones' offsets, or correct the roles in a mapping table",
                                                  found->message));
}

/// Limbs alone go by roles, but a trunk that is no humanoid's has been mapped wrongly, or is an animal's.
bool goesByRoles(const RoleMap& roles) {
    return isHumanoid(roles) || (hasLimbs(roles) && !roles.has(Role::Hips));
}

void requireRoles(const Character& character) {
    if (goesByRoles(character.roles))
        return;
    if (isCreature(character))
        throw Error({character.file},
                    fmt::format("this creature stands on {} legs, and the other rig does not",
                                legChains(character.chains).size()),
                    {{"give the same names to the chains that are to move alike", UserSetting::TargetMap},
                     {"say which joint follows which", UserSetting::JointPairs}});
    std::string names;
    for (const Role role : missingRoles(character))
        names += fmt::format("{}{}", names.empty() ? "" : ", ", roleName(role));
    if (!names.empty())
        throw Error({character.file},
                    fmt::format("no joint was found for the roles {}. If this is a humanoid, name "
                                "them in a mapping table; if not, name chains there, or give joint pairs",
                                names));
}

} // namespace

JointChain findNamesakes(const Skeleton& source, const Skeleton& target) {
    constexpr float sameNamesShare = 0.75F; // Of the smaller rig's joints. Unrelated rigs share "Head" and "Tail1" too.
    std::multimap<std::string, JointIndex> named;
    for (JointIndex joint = 0; joint < source.size(); ++joint)
        named.emplace(nameKey(source[joint].name), joint);
    named.erase("");
    JointChain namesakes(target.size(), noJoint);
    int found = 0;
    int inOrder = 0;
    for (JointIndex joint = 0; joint < target.size(); ++joint) {
        const std::string key = nameKey(target[joint].name);
        const auto first = named.lower_bound(key);
        if (first == named.end() || first->first != key)
            continue;
        namesakes[joint] = named.extract(first).mapped();
        const JointIndex parent = target.parent(joint);
        ++found;
        inOrder += static_cast<int>(parent == noJoint || namesakes[parent] == noJoint ||
                                    source.isAncestor(namesakes[parent], namesakes[joint]));
    }
    // Numbered names, such as "Bone.007", agree between any two rigs, but not in what hangs from what.
    const bool alike =
        static_cast<float>(found) >= sameNamesShare * static_cast<float>(std::min(source.size(), target.size()));
    return found > 1 && alike && 20 * inOrder >= 19 * found ? namesakes : JointChain(target.size(), noJoint);
}

Kinship kinshipOf(const Character& source, const Character& target) {
    if (source.skeleton.size() != target.skeleton.size())
        return Kinship::Other;
    const JointChain namesakes = findNamesakes(source.skeleton, target.skeleton);
    if (std::ranges::count(namesakes, noJoint) > 0)
        return Kinship::Other;
    Kinship kinship = Kinship::SameJoints;
    for (const LimbRoles& limb : limbRoles) {
        const RoleBinding& from = source.roles.bindings[limb.upper];
        const RoleBinding& onto = target.roles.bindings[limb.upper];
        const bool alike = from.joint == (onto.joint == noJoint ? noJoint : namesakes[onto.joint]);
        if (std::max(from.confidence, onto.confidence) >= surelyNamed &&
            (hasLimbs(source.roles) == hasLimbs(target.roles)))
            return Kinship::Other;
        if (!alike)
            kinship = Kinship::SameJointsReadApart;
    }
    return kinship;
}

JointIndex nearestMovable(const Skeleton& skeleton, JointIndex joint) {
    const auto isPosition = [](Channel channel) { return channel <= Channel::ZPosition; };
    for (; skeleton.parent(joint) != noJoint; joint = skeleton.parent(joint))
        if (const auto& channels = skeleton[joint].channels;
            !channels || std::ranges::count_if(*channels, isPosition) == 3)
            break;
    return joint;
}

void linkByPairs(const Character& source, const Character& target, const std::vector<JointPair>& pairs,
                 std::vector<JointLink>& links, Diagnostics& diagnostics) {
    const auto find = [&](const Character& character, const std::string& name) {
        const JointIndex joint = character.skeleton.findLabel(name);
        if (joint == noJoint)
            diagnostics.warn({character.file},
                             fmt::format("there is no joint \"{}\", so the pair that names it is left out", name));
        return joint;
    };
    for (const JointPair& given : pairs) {
        const JointPair pair = cutBetweenJoints(source.skeleton, target.skeleton, given);
        const JointIndex from = find(source, pair.source);
        const JointIndex to = find(target, pair.target);
        if (from != noJoint && to != noJoint)
            links[to] = {.source = from, .paired = true};
    }
}

std::vector<JointLink> linkJoints(const Character& source, const Character& target, const TwistStage& twist,
                                  const std::vector<JointPair>& pairs, Diagnostics& diagnostics) {
    std::vector<JointLink> links(target.skeleton.size());
    if (goesByRoles(source.roles) && goesByRoles(target.roles)) {
        requireLengths(source);
        requireLengths(target);
        linkByRoles(source, target, links);
    }
    if (kinshipOf(source, target) == Kinship::SameJoints && isHumanoid(target.roles)) {
        const JointChain namesakes = findNamesakes(source.skeleton, target.skeleton);
        for (JointIndex joint = 0; joint < target.skeleton.size(); ++joint)
            if (target.skeleton.isAncestor(bodyRoot(target.skeleton, target.roles), joint))
                links[joint] = {.source = namesakes[joint], .paired = true};
    }
    linkByPairs(source, target, pairs, links, diagnostics);
    if (std::ranges::count(links, noJoint, &JointLink::source) == std::ssize(links)) {
        requireRoles(source);
        requireRoles(target);
        throw Error({source.file}, fmt::format("it has no part of the body in common with {}; mirror one of them, or "
                                               "give joint pairs",
                                               toUtf8(target.file)));
    }
    linkByNames(source, target, twist, links);
    return links;
}

} // namespace understudy
