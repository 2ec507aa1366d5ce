#include "core/io/gltf/avatar_reader.h"

#include "core/io/gltf/nodes.h"
#include "core/io/gltf/vrm_expressions.h"
#include "core/io/scene/avatars.h"

namespace understudy::gltf {
namespace {

std::string nameOfOldExpression(const Json& group) {
    const std::string preset = group.value("presetName", "");
    return preset.empty() || preset == "unknown" ? group.value("name", "") : std::string(vrm1ExpressionName(preset));
}

/// A node that has a mesh.
struct MorphedNode {
    std::size_t node = 0;
    std::size_t mesh = 0;
    std::string name;
    std::vector<std::string> morphs;
};

std::vector<MorphedNode> morphedNodes(const Document& document) {
    const std::vector<std::string> names = nodeNames(document);
    std::vector<MorphedNode> nodes;
    for (std::size_t node = 0; node < names.size(); ++node)
        if (const Json& mesh = member(document.json["nodes"][node], "mesh"); !mesh.is_null())
            nodes.push_back({node, mesh.get<std::size_t>(), names[node], morphNames(document, mesh)});
    return nodes;
}

/// VRM 1.0 binds to a node, with weights up to 1; 0.x to every use of a mesh, in per cent. A bind to a target that is
/// missing does nothing in players either.
std::vector<MorphBind> bindsOf(const Json& list, const std::vector<MorphedNode>& nodes, bool isOld) {
    const float whole = isOld ? 100 : 1;
    std::vector<MorphBind> binds;
    for (const Json& bind : list)
        for (const MorphedNode& node : nodes)
            if (const std::size_t index = bind.value("index", -1);
                (isOld ? member(bind, "mesh") == node.mesh : member(bind, "node") == node.node) &&
                index < node.morphs.size())
                binds.push_back({node.name, node.morphs[index],
                                 std::clamp(numberOr(member(bind, "weight"), whole) / whole, 0.0F, 1.0F)});
    return binds;
}

ExpressionOverride overrideOf(const Json& name) {
    return name == "block"   ? ExpressionOverride::Block
           : name == "blend" ? ExpressionOverride::Blend
                             : ExpressionOverride::None;
}

void addExpression(Avatar& avatar, std::string name, const Json& source, std::vector<MorphBind> binds) {
    if (!name.empty() && std::ranges::count(avatar.expressions, name, &Expression::name) == 0)
        avatar.expressions.push_back({std::move(name), std::move(binds), member(source, "isBinary") == true,
                                      overrideOf(member(source, "overrideBlink")),
                                      overrideOf(member(source, "overrideLookAt")),
                                      overrideOf(member(source, "overrideMouth"))});
    for (const char* list : {"materialColorBinds", "textureTransformBinds", "materialValues"})
        if (!member(source, list).empty())
            addOwnFileOnly(avatar, "expressions that change materials");
}

/// `keys` name the four ranges in GazeRules' order, and then a range's input and output.
GazeRules gazeRulesOf(const Json& source, bool turnsEyes, const std::array<const char*, 6>& keys) {
    const auto range = [&](std::size_t i) {
        return GazeRange{numberOr(member(member(source, keys[i]), keys[4]), 90),
                         numberOr(member(member(source, keys[i]), keys[5]), turnsEyes ? 10 : 1)};
    };
    return {turnsEyes, range(0), range(1), range(2), range(3)};
}

void addTerms(Avatar& avatar, const Json& meta) {
    if (!meta.is_object())
        return;
    const std::map<std::string, std::string> renamed{
        {"title", "name"}, {"author", "authors"}, {"reference", "references"}};
    for (const auto& item : meta.items()) {
        std::string text;
        for (const Json& line : item.value()) // One value is a list of itself.
            if (!item.value().is_object() && (line.is_string() || line.is_boolean()))
                text += (text.empty() ? "" : "\n") + (line.is_string() ? line.get<std::string>() : line.dump());
        if (!text.empty())
            avatar.terms[renamed.contains(item.key()) ? renamed.at(item.key()) : item.key()] = text;
    }
}

void readVrm1(const Json& vrm, const std::vector<MorphedNode>& nodes, Avatar& avatar) {
    for (const char* kind : {"preset", "custom"})
        for (const auto& item : member(member(vrm, "expressions"), kind).items())
            addExpression(avatar, item.key(), item.value(),
                          bindsOf(member(item.value(), "morphTargetBinds"), nodes, false));
    const Json& lookAt = member(vrm, "lookAt");
    avatar.gaze = gazeRulesOf(lookAt, lookAt.is_object() && member(lookAt, "type") != "expression",
                              {"rangeMapHorizontalInner", "rangeMapHorizontalOuter", "rangeMapVerticalDown",
                               "rangeMapVerticalUp", "inputMaxValue", "outputScale"});
    avatar.terms["modification"] = "prohibited"; // The format's default.
    addTerms(avatar, member(vrm, "meta"));
}

void readVrm0(const Json& vrm, const std::vector<MorphedNode>& nodes, Avatar& avatar) {
    for (const Json& group : member(member(vrm, "blendShapeMaster"), "blendShapeGroups"))
        addExpression(avatar, nameOfOldExpression(group), group, bindsOf(member(group, "binds"), nodes, true));
    const Json& lookAt = member(vrm, "firstPerson");
    avatar.gaze = gazeRulesOf(lookAt, member(lookAt, "lookAtTypeName") == "Bone",
                              {"lookAtHorizontalInner", "lookAtHorizontalOuter", "lookAtVerticalDown",
                               "lookAtVerticalUp", "xRange", "yRange"});
    addTerms(avatar, member(vrm, "meta"));
    if (!member(member(vrm, "secondaryAnimation"), "boneGroups").empty())
        addOwnFileOnly(avatar, "spring bones");
    for (const Json& material : member(vrm, "materialProperties"))
        if (member(material, "shader") == "VRM/MToon")
            addOwnFileOnly(avatar, "toon shading");
}

} // namespace

Avatar readAvatar(const Document& document) {
    const Json& extensions = member(document.json, "extensions");
    const Json& asset = member(document.json, "asset");
    Avatar avatar;
    if (member(asset, "extras").contains("license")) // As Sketchfab writes it.
        addTerms(avatar, asset["extras"]);
    if (asset.contains("copyright"))
        addTerms(avatar, {{"copyrightInformation", asset["copyright"]}});
    if (const Json& skins = member(document.json, "skins"); !skins.empty())
        addTerms(avatar, member(member(skins.front(), "extras"), "terms"));
    if (extensions.contains("VRMC_vrm"))
        readVrm1(extensions["VRMC_vrm"], morphedNodes(document), avatar);
    else if (extensions.contains("VRM"))
        readVrm0(extensions["VRM"], morphedNodes(document), avatar);
    if (!member(member(extensions, "VRMC_springBone"), "springs").empty())
        addOwnFileOnly(avatar, "spring bones");
    if (extensions.contains("KHR_materials_variants"))
        addOwnFileOnly(avatar, "material variants");
    avatar.forbidsChanges = termsForbidChanges(avatar);
    return avatar;
}

} // namespace understudy::gltf
