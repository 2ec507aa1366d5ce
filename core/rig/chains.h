#pragma once

#include "core/base/diagnostics.h"
#include "core/rig/character.h"
#include "core/rig/legs.h"

// A creature's map: named chains of joints. Chains of the same name, in two rigs, move alike.
namespace understudy {

inline constexpr std::string_view spineChain = "spine";
inline constexpr std::string_view neckChain = "neck";
inline constexpr std::string_view tailChain = "tail";

/// "leftLeg" of two, "leftFrontLeg" and "leftHindLeg" of four, and of more "leftLeg1" from the front.
std::string legChainName(int leg, int legCount);
/// The side of a chain whose name says that it is a leg.
std::optional<Side> sideOfLeg(std::string_view chainName);

/// Case and separators do not count. Null when there is none.
const Chain* findChain(const std::vector<Chain>& chains, std::string_view name);
/// The legs that come in pairs, from the front, the left before the right.
std::vector<const Chain*> legChains(const std::vector<Chain>& chains);

std::vector<Chain> chainsOf(const LeggedBody& body);
/// Each row replaces or removes the chain of its name. One that names no joints of the rig is left out, with a warning.
void applyChainRows(const std::vector<ChainRow>& rows, const Character& character, std::vector<Chain>& chains,
                    Diagnostics& diagnostics);
/// A row for each chain, with the rows that were `given` in place of those that they name.
std::vector<ChainRow> chainRowsOf(const Character& character, const std::vector<ChainRow>& given);

/// True for a rig that is mapped by chains, and has no humanoid's limbs.
bool isCreature(const Character& character);
/// A creature in its reference pose, by its chains. Empty when it has no legs.
std::optional<LeggedBody> leggedBodyOf(const Character& character);

/// Follows a change of the joints' order. `places` has each joint's new index, or noJoint.
void renumberChains(std::vector<Chain>& chains, const std::vector<JointIndex>& places);

} // namespace understudy
