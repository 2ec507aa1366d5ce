#include "core/rig/chains.h"

#include "core/base/text.h"
#include "core/rig/body_measures.h"
#include "core/rig/joint_name.h"
#include "core/rig/leg_measures.h"

#include <fmt/format.h>
#include <map>

namespace understudy {
namespace {

std::string_view sideWord(Side side) {
    return side == Side::Left ? "left" : "right";
}

/// Empty, with a warning, when the row cannot be followed.
std::vector<JointIndex> jointsOfRow(const ChainRow& row, const Character& character, const RigOutline& outline,
                                    Diagnostics& diagnostics) {
    const auto refuse = [&](const std::string& cause) {
        diagnostics.warn({character.file},
                         fmt::format("the map's chain {} is left out, as {}", excerpt(row.name), cause));
        return std::vector<JointIndex>();
    };
    for (const std::string& name : {row.first, row.last})
        if (character.skeleton.findLabel(name) == noJoint)
            return refuse(fmt::format("this skeleton has no joint {}", excerpt(name)));
    const JointIndex first = character.skeleton.findLabel(row.first);
    const JointIndex last = character.skeleton.findLabel(row.last);
    std::vector<JointIndex> joints = outline.path(first, last);
    const auto hangsFrom = [&](JointIndex above, JointIndex below) { return outline[below].parent == above; };
    const auto descends = [&] { return std::ranges::adjacent_find(joints, std::not_fn(hangsFrom)) == joints.end(); };
    // A spine runs from the hips to the shoulders, whichever of them is the root. Other chains run outward.
    const bool isSpine = nameKey(row.name) == spineChain;
    if (!isSpine && !descends())
        std::ranges::reverse(joints);
    if (joints.empty() || (!isSpine && !descends()))
        return refuse(fmt::format("{} does not hang from {}", excerpt(row.last), excerpt(row.first)));
    if (sideOfLeg(row.name) && joints.size() < 2)
        return refuse("a leg needs two joints or more, from the hip to the paw");
    return joints;
}

} // namespace

std::string legChainName(int leg, int legCount) {
    const std::string_view side = sideWord(leg % 2 == 0 ? Side::Left : Side::Right);
    if (legCount == 4)
        return fmt::format("{}{}Leg", side, leg < 2 ? "Front" : "Hind");
    return legCount == 2 ? fmt::format("{}Leg", side) : fmt::format("{}Leg{}", side, leg / 2 + 1);
}

std::optional<Side> sideOfLeg(std::string_view chainName) {
    const std::string key = nameKey(chainName);
    for (const Side side : allOf<Side>())
        if (key.starts_with(sideWord(side)) && key.find("leg") != std::string::npos)
            return side;
    return std::nullopt;
}

const Chain* findChain(const std::vector<Chain>& chains, std::string_view name) {
    const auto found = std::ranges::find(chains, nameKey(name), [](const Chain& chain) { return nameKey(chain.name); });
    return found == chains.end() ? nullptr : &*found;
}

std::vector<const Chain*> legChains(const std::vector<Chain>& chains) {
    // The names sort from the front: "frontleg" before "hindleg", and "leg1" before "leg2".
    std::map<std::string, EnumArray<Side, const Chain*>> pairs;
    for (const Chain& chain : chains)
        if (const std::optional<Side> side = sideOfLeg(chain.name); side && chain.joints.size() > 1)
            pairs[nameKey(chain.name).substr(sideWord(*side).size())][*side] = &chain;
    std::vector<const Chain*> legs;
    for (const auto& [name, pair] : pairs)
        if (pair[Side::Left] != nullptr && pair[Side::Right] != nullptr)
            legs.insert(legs.end(), pair.begin(), pair.end());
    return legs;
}

std::vector<Chain> chainsOf(const LeggedBody& body) {
    std::vector<Chain> chains{{std::string(spineChain), body.spine},
                              {std::string(neckChain), body.neck},
                              {std::string(tailChain), body.tail}};
    const auto count = static_cast<int>(body.legs.size());
    for (int leg = 0; leg < count; ++leg)
        chains.push_back({legChainName(leg, count), body.legs[leg].joints});
    std::erase_if(chains, [](const Chain& chain) { return chain.joints.empty(); });
    return chains;
}

void applyChainRows(const std::vector<ChainRow>& rows, const Character& character, std::vector<Chain>& chains,
                    Diagnostics& diagnostics) {
    if (rows.empty())
        return;
    const RigOutline outline(character.skeleton, character.reference.world, character.mesh.get());
    for (const ChainRow& row : rows) {
        Chain stated{row.name, {}, true};
        if (!row.first.empty() && (stated.joints = jointsOfRow(row, character, outline, diagnostics)).empty())
            continue;
        if (const Chain* old = findChain(chains, row.name))
            chains[old - chains.data()] = stated;
        else
            chains.push_back(stated);
    }
    std::erase_if(chains, [](const Chain& chain) { return chain.joints.empty(); });
}

std::vector<ChainRow> chainRowsOf(const Character& character, const std::vector<ChainRow>& given) {
    std::vector<ChainRow> rows;
    for (const Chain& chain : character.chains)
        rows.push_back({chain.name, character.skeleton.label(chain.joints.front()),
                        character.skeleton.label(chain.joints.back())});
    for (const ChainRow& row : given) {
        const auto old =
            std::ranges::find(rows, nameKey(row.name), [](const ChainRow& own) { return nameKey(own.name); });
        (old == rows.end() ? rows.emplace_back() : *old) = row;
    }
    return rows;
}

bool isCreature(const Character& character) {
    return !character.chains.empty() && !hasLimbs(character.roles);
}

std::optional<LeggedBody> leggedBodyOf(const Character& character) {
    const std::vector<const Chain*> legs = legChains(character.chains);
    if (legs.empty() || !isCreature(character))
        return std::nullopt;
    LeggedBody named;
    for (const Chain* leg : legs)
        named.legs.push_back({.side = named.legs.size() % 2 == 0 ? Side::Left : Side::Right, .joints = leg->joints});
    for (const auto& [name, joints] :
         {std::pair(spineChain, &named.spine), {neckChain, &named.neck}, {tailChain, &named.tail}})
        if (const Chain* chain = findChain(character.chains, name))
            *joints = chain->joints;
    const RigOutline outline(character.skeleton, character.reference.world, character.mesh.get());
    return measureBody(character.skeleton, outline, std::move(named));
}

void renumberChains(std::vector<Chain>& chains, const std::vector<JointIndex>& places) {
    for (Chain& chain : chains) {
        for (JointIndex& joint : chain.joints)
            joint = places[joint];
        std::erase(chain.joints, noJoint);
    }
    std::erase_if(chains, [](const Chain& chain) { return chain.joints.empty(); });
}

} // namespace understudy
