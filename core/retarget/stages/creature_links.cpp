#include "core/retarget/stages/creature_links.h"

#include "core/base/text.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"
#include "core/rig/joint_name.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>

namespace understudy {
namespace {

constexpr float otherDirection = radians(25); ///< Namesakes in a leg that point further apart are of different builds.

using Joints = std::vector<JointIndex>;

/// From 0 for the first joint to 1 for the last; those between are at the middle of their bones.
std::vector<float> placesOnChain(const WorldPose& pose, const Joints& chain) {
    std::vector<float> places(chain.size());
    float length = 0;
    for (std::size_t i = 0; i + 1 < chain.size(); ++i) {
        const float bone = (pose.position(chain[i + 1]) - pose.position(chain[i])).norm();
        places[i] = i == 0 ? 0 : length + bone / 2;
        length += bone;
    }
    for (float& place : places)
        place /= std::max(length, 1e-9F);
    places.back() = 1;
    return places;
}

/// Toward the next joint; the last goes on as it came. Zero for a lone joint.
Vec3 boneOf(const WorldPose& pose, const Joints& chain, JointIndex joint) {
    const std::size_t next =
        std::min<std::size_t>(std::ranges::find(chain, joint) - chain.begin() + 1, chain.size() - 1);
    return next == 0 ? Vec3::Zero() : Vec3(pose.position(chain[next]) - pose.position(chain[next - 1]));
}

class CreatureLinker {
public:
    CreatureLinker(const Character& source, const Character& target)
        : links{std::vector<JointLink>(target.skeleton.size()),
                std::vector<std::optional<Realignment>>(target.skeleton.size())},
          source_(source), target_(target), namesakes_(findNamesakes(source.skeleton, target.skeleton)),
          sameLegs_(haveSameLegs(source, target)) {
        for (JointIndex joint = 0; joint < target.skeleton.size(); ++joint) {
            links.joints[joint].source = namesakes_[joint];
            links.namesakes.push_back(namesakes_[joint] != noJoint);
        }
    }

    void link(const Chain& from, const Chain& onto) {
        const bool isLeg = sameLegs_ && sideOfLeg(onto.name);
        const auto isNamesake = [&](JointIndex joint) { return namesakes_[joint] != noJoint; };
        const bool stated = from.stated || onto.stated;
        if (isLeg ? areBuiltAlike(from.joints, onto.joints) : !stated && std::ranges::all_of(onto.joints, isNamesake))
            return;
        for (const JointIndex joint : onto.joints) {
            links.joints[joint] = {};
            links.namesakes[joint] = false;
        }
        if (isLeg)
            links.joints[onto.joints.back()] = {from.joints.back()};
        else if (nameKey(onto.name) == neckChain)
            share(withParent(source_, from.joints), withParent(target_, onto.joints), 1);
        else
            share(from.joints, onto.joints, 0);
        if (!isLeg && nameKey(onto.name) != neckChain && nameKey(onto.name) != spineChain)
            realign(from.joints, onto.joints);
    }

    CreatureLinks links;

private:
    /// A neck's bend starts at the chest.
    static Joints withParent(const Character& character, Joints chain) {
        const JointIndex parent = character.skeleton.parent(chain.front());
        chain.insert(chain.begin(), parent == noJoint ? chain.front() : parent);
        return chain;
    }

    bool areBuiltAlike(const Joints& from, const Joints& onto) const {
        return std::ranges::equal(from, onto, [&](JointIndex a, JointIndex b) {
            return namesakes_[b] == a && angleBetween(boneOf(source_.reference.world, from, a),
                                                      boneOf(target_.reference.world, onto, b)) < otherDirection;
        });
    }

    /// Joint by joint when the counts match, and otherwise by length.
    void share(const Joints& from, const Joints& onto, std::size_t first) {
        const std::vector<float> own = placesOnChain(source_.reference.world, from);
        const std::vector<float> places = placesOnChain(target_.reference.world, onto);
        for (std::size_t i = first; i < onto.size(); ++i) {
            if (from.size() == onto.size() || from.size() == 1) {
                links.joints[onto[i]] = {from[std::min(i, from.size() - 1)]};
                continue;
            }
            const float place = onto.size() == 1 ? 0.5F : places[i];
            const std::size_t next = std::lower_bound(own.begin() + 1, own.end() - 1, place) - own.begin();
            const float span = std::max(own[next] - own[next - 1], 1e-6F);
            links.joints[onto[i]] = {from[next - 1], from[next],
                                     std::clamp((place - own[next - 1]) / span, 0.0F, 1.0F)};
        }
    }

    /// The whole chain's line is used, as a turn for each bone would bend a curled tail out of its curl.
    void realign(const Joints& from, const Joints& onto) {
        const auto line = [](const Character& character, const Joints& chain) -> Vec3 {
            return character.reference.world.position(chain.back()) - character.reference.world.position(chain.front());
        };
        for (const JointIndex joint : onto)
            links.realignments[joint] = {rotationBetween(line(source_, from), line(target_, onto)),
                                         withParent(source_, from).front()};
    }

    const Character& source_;
    const Character& target_;
    Joints namesakes_;
    bool sameLegs_;
};

bool hasStatedChain(const Character& character) {
    return std::ranges::any_of(character.chains, &Chain::stated);
}

} // namespace

bool haveSameLegs(const Character& source, const Character& target) {
    const std::vector<const Chain*> legs = legChains(source.chains);
    return isCreature(source) && isCreature(target) && !legs.empty() &&
           std::ranges::equal(legs, legChains(target.chains),
                              [](const Chain* a, const Chain* b) { return nameKey(a->name) == nameKey(b->name); });
}

bool goByChainsOrNames(const Character& source, const Character& target) {
    if (hasLimbs(source.roles) && hasLimbs(target.roles))
        return false;
    const auto isShared = [&](const Chain& chain) { return findChain(source.chains, chain.name) != nullptr; };
    const Joints namesakes = findNamesakes(source.skeleton, target.skeleton);
    return haveSameLegs(source, target) || std::ranges::count(namesakes, noJoint) < std::ssize(namesakes) ||
           ((hasStatedChain(source) || hasStatedChain(target)) && std::ranges::any_of(target.chains, isShared));
}

CreatureLinks linkCreature(const Character& source, const Character& target, const std::vector<JointPair>& pairs,
                           Diagnostics& diagnostics) {
    CreatureLinker linker(source, target);
    std::vector<std::string> idle;
    for (const Chain& onto : target.chains)
        if (const Chain* from = findChain(source.chains, onto.name))
            linker.link(*from, onto);
        else if (linker.links.joints[onto.joints.front()].source == noJoint)
            idle.push_back(excerpt(onto.name));
    if (!idle.empty())
        diagnostics.note({target.file},
                         fmt::format("chains that the take lacks keep still: {}", fmt::join(idle, ", ")));
    linkByPairs(source, target, pairs, linker.links.joints, diagnostics);
    return std::move(linker.links);
}

} // namespace understudy
