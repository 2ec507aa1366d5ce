#include "core/io/gltf/expressions.h"

#include "core/anim/morphs.h"
#include "core/io/gltf/nodes.h"

namespace understudy::gltf {
namespace {

std::string nameOfOldExpression(const Json& group) {
    constexpr std::array<std::array<std::string_view, 2>, 14> renamed{{{"joy", "happy"},
                                                                       {"sorrow", "sad"},
                                                                       {"fun", "relaxed"},
                                                                       {"a", "aa"},
                                                                       {"i", "ih"},
                                                                       {"u", "ou"},
                                                                       {"e", "ee"},
                                                                       {"o", "oh"},
                                                                       {"blink_l", "blinkLeft"},
                                                                       {"blink_r", "blinkRight"},
                                                                       {"lookup", "lookUp"},
                                                                       {"lookdown", "lookDown"},
                                                                       {"lookleft", "lookLeft"},
                                                                       {"lookright", "lookRight"}}};
    const std::string preset = group.value("presetName", "");
    for (const auto& [old, current] : renamed)
        if (preset == old)
            return std::string(current);
    return preset.empty() || preset == "unknown" ? group.value("name", "") : preset;
}

/// For each mesh, the names of its morph targets.
using MorphNames = std::vector<std::vector<std::string>>;

/// A bind to a target that is missing does nothing in players either.
void addMorphBind(Expression& expression, const MorphNames& names, int mesh, int index, float weight) {
    if (mesh >= 0 && mesh < std::ssize(names) && index >= 0 && index < std::ssize(names[mesh]) &&
        std::ranges::count(expression.binds, names[mesh][index], &MorphBind::morph) == 0)
        expression.binds.push_back({names[mesh][index], std::clamp(weight, 0.0F, 1.0F)});
}

std::vector<Expression> statedExpressions(const Document& document, const MorphNames& names) {
    const Json& extensions = member(document.json, "extensions");
    std::vector<Expression> expressions;
    for (const std::string_view kind : {"preset", "custom"}) {
        for (const auto& item : member(member(member(extensions, "VRMC_vrm"), "expressions"), kind).items()) {
            expressions.push_back({item.key()});
            for (const Json& bind : member(item.value(), "morphTargetBinds"))
                if (const std::size_t node = bind.value("node", -1); node < member(document.json, "nodes").size())
                    addMorphBind(expressions.back(), names, document.json["nodes"][node].value("mesh", -1),
                                 bind.value("index", -1), bind.value("weight", 1.0F));
        }
    }
    if (extensions.contains("VRMC_vrm"))
        return expressions;
    for (const Json& group : member(member(member(extensions, "VRM"), "blendShapeMaster"), "blendShapeGroups")) {
        expressions.push_back({nameOfOldExpression(group)});
        for (const Json& bind : member(group, "binds"))
            addMorphBind(expressions.back(), names, bind.value("mesh", -1), bind.value("index", -1),
                         bind.value("weight", 100.0F) / 100);
    }
    return expressions;
}

} // namespace

std::vector<Expression> vrmExpressions(const Document& document) {
    MorphNames names;
    for (const Json& mesh : member(document.json, "meshes"))
        names.push_back(member(mesh, "primitives").empty() ? std::vector<std::string>()
                                                           : morphNames(document, names.size()));
    std::vector<Expression> expressions = statedExpressions(document, names);
    std::erase_if(expressions, [&](const Expression& expression) {
        Clip probe;
        probe.curves.push_back({expression.name});
        const auto isDriven = [&](const std::string& morph) { return curveOfMorph(probe, morph) != nullptr; };
        return expression.binds.empty() ||
               std::ranges::any_of(names, [&](const auto& ofMesh) { return std::ranges::any_of(ofMesh, isDriven); });
    });
    return expressions;
}

void addExpressionMorphs(MeshPart& part, std::span<const Expression> expressions) {
    for (const Expression& expression : expressions) {
        MorphTarget mix{expression.name};
        for (const MorphBind& bind : expression.binds) {
            const auto morph = std::ranges::find(part.morphs, bind.morph, &MorphTarget::name);
            if (morph == part.morphs.end())
                continue;
            mix.offsets.resize(morph->offsets.size(), Vec3::Zero());
            for (std::size_t vertex = 0; vertex < mix.offsets.size(); ++vertex)
                mix.offsets[vertex] += bind.weight * morph->offsets[vertex];
        }
        if (!mix.offsets.empty())
            part.morphs.push_back(std::move(mix));
    }
}

void spellOutExpressions(Clip& clip, std::span<const Expression> expressions) {
    for (const Expression& expression : expressions) {
        const ScalarCurve* own = curveOfMorph(clip, expression.name);
        if (own == nullptr)
            continue;
        const std::vector<float> weights = own->values;
        clip.curves.erase(clip.curves.begin() + (own - clip.curves.data()));
        for (const MorphBind& bind : expression.binds) {
            auto curve = std::ranges::find(clip.curves, bind.morph, &ScalarCurve::name);
            if (curve == clip.curves.end())
                curve = clip.curves.insert(curve, {bind.morph, std::vector<float>(weights.size())});
            for (std::size_t frame = 0; frame < weights.size(); ++frame)
                curve->values[frame] += bind.weight * weights[frame];
        }
    }
}

} // namespace understudy::gltf
