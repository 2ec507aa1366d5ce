#include "core/project/names.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"
#include "lib/options/cures.h"
#include "lib/options/values.h"
#include "lib/take_state.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace understudy::api {
namespace {

using Json = nlohmann::ordered_json;

std::string_view upName(const Skeleton& skeleton) {
    return upAxisNames[static_cast<std::size_t>(skeleton.space().up)];
}

double floorInFile(const Character& character) {
    return character.floor / character.skeleton.space().metresPerUnit;
}

std::size_t vertexCount(const Character& character) {
    std::size_t count = 0;
    if (character.mesh)
        for (const MeshPart& part : character.mesh->parts)
            count += part.positions.size();
    return count;
}

std::vector<std::string_view> missingRoleNames(const Character& character) {
    std::vector<std::string_view> names;
    for (const Role role : missingRoles(character))
        names.push_back(roleName(role));
    return names;
}

} // namespace

std::string infoJsonOf(const understudy::Take& take, const Take::State& state) {
    const Character& character = take.character;
    const Skeleton& skeleton = character.skeleton;
    Json json{{"version", 1},
              {"file", toUtf8(character.file)},
              {"joints", skeleton.size()},
              {"frames", take.clip.frameCount()},
              {"frame_time", take.clip.frameTime()},
              {"duration", take.clip.duration()},
              {"up", upName(skeleton)},
              {"metres_per_unit", skeleton.space().metresPerUnit},
              {"floor", floorInFile(character)},
              {"vertices", vertexCount(character)},
              {"clips", state.clipNames},
              {"missing_roles", missingRoleNames(character)},
              {"roles", Json::object()},
              {"confidence", Json::object()},
              {"chains", Json::object()},
              {"joint_names", Json::array()},
              {"parents", Json::array()},
              {"notes", Json::array()},
              {"warnings", Json::array()}};
    for (const Role role : allOf<Role>())
        if (character.roles.has(role)) {
            json["roles"][roleName(role)] = skeleton[character.roles[role]].name;
            json["confidence"][roleName(role)] = std::round(character.roles.bindings[role].confidence * 100.0) / 100;
        }
    for (const Chain& chain : character.chains)
        for (const JointIndex joint : chain.joints)
            json["chains"][chain.name].push_back(skeleton[joint].name);
    for (const Joint& joint : skeleton.joints()) {
        json["joint_names"].push_back(joint.name);
        json["parents"].push_back(joint.parent);
    }
    for (const Diagnostic& entry : state.diagnostics.all())
        json[entry.severity == Severity::Note ? "notes" : "warnings"].push_back(entry.text(options::flagOf));
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string infoTextOf(const understudy::Take& take, const Take::State& state) {
    const Character& character = take.character;
    const Clip& clip = take.clip;
    std::string text;
    const auto line = [&](std::string_view name, const std::string& value) {
        text += fmt::format("{:8}{}\n", name, options::printable(value));
    };
    line("file", toUtf8(character.file));
    line("joints", std::to_string(character.skeleton.size()));
    line("frames", clip.empty() ? "0"
                                : fmt::format("{} at {:.4g} a second ({:.2f} s)", clip.frameCount(),
                                              1 / clip.frameTime(), clip.duration()));
    if (!state.clipNames.empty())
        line("clips", fmt::to_string(fmt::join(state.clipNames, ", ")));
    line("units", fmt::format("{:.6g} m", character.skeleton.space().metresPerUnit));
    line("up", std::string(upName(character.skeleton)));
    line("floor", fmt::format("{:.4g}", floorInFile(character)));
    if (character.mesh)
        line("mesh", fmt::format("{} vertices", vertexCount(character)));
    if (isCreature(character)) {
        line("chains", fmt::format("{}; no humanoid, but a creature on {} legs", character.chains.size(),
                                   legChains(character.chains).size()));
        return text;
    }
    const auto found = std::ranges::count_if(allOf<Role>(), [&](Role role) { return character.roles.has(role); });
    const std::vector<std::string_view> missing = missingRoleNames(character);
    line("roles", missing.empty() ? fmt::format("{} found; a humanoid", found)
                                  : fmt::format("{} found; {}, as it lacks {}", found,
                                                hasLimbs(character.roles) ? "part of a body" : "no humanoid",
                                                fmt::join(missing, ", ")));
    return text;
}

} // namespace understudy::api
