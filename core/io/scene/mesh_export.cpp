#include "core/io/scene/mesh_export.h"

#include "core/anim/gaze.h"
#include "core/anim/joint_scales.h"
#include "core/anim/morphs.h"
#include "core/base/text.h"
#include "core/io/scene/avatars.h"
#include "core/io/scene/texture.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace understudy {
namespace {

bool areOneMesh(const MeshPart& a, const MeshPart& b) {
    return a.name == b.name && a.rigidProp == b.rigidProp && (!a.rigidProp || a.weights.front() == b.weights.front()) &&
           std::ranges::equal(a.morphs, b.morphs, {}, &MorphTarget::name, &MorphTarget::name);
}

void addScaledOffsets(std::vector<Vec3>& sum, const std::vector<Vec3>& offsets, float weight) {
    sum.resize(std::max(sum.size(), offsets.size()), Vec3::Zero());
    for (std::size_t vertex = 0; vertex < offsets.size(); ++vertex)
        sum[vertex] += weight * offsets[vertex];
}

} // namespace

std::vector<std::vector<std::size_t>> partsByMesh(const SkinnedMesh& mesh) {
    std::vector<std::vector<std::size_t>> groups;
    for (std::size_t part = 0; part < mesh.parts.size(); ++part) {
        if (mesh.parts[part].triangles.empty())
            continue;
        const auto same = std::ranges::find_if(
            groups, [&](const auto& group) { return areOneMesh(mesh.parts[group.front()], mesh.parts[part]); });
        (same == groups.end() ? groups.emplace_back() : *same).push_back(part);
    }
    return groups;
}

void addExpressionMorphs(SkinnedMesh& mesh) {
    Clip taken;
    for (const MeshPart& part : mesh.parts)
        for (const MorphTarget& morph : part.morphs)
            taken.curves.push_back({morph.name});
    for (const Expression& expression : mesh.avatar.expressions) {
        if (curveOfMorph(taken, expression.name) != nullptr)
            continue;
        for (MeshPart& part : mesh.parts) {
            MorphTarget mix{expression.name};
            for (const MorphBind& bind : expression.binds) {
                const auto morph = std::ranges::find(part.morphs, bind.morph, &MorphTarget::name);
                if (bind.mesh != part.name || morph == part.morphs.end())
                    continue;
                addScaledOffsets(mix.offsets, morph->offsets, bind.weight);
                addScaledOffsets(mix.normalOffsets, morph->normalOffsets, bind.weight);
            }
            if (!mix.offsets.empty())
                part.morphs.push_back(std::move(mix));
        }
    }
}

void bakeUvTransforms(MeshPart& part) {
    struct BakedSet {
        int from = 0;
        UvTransform transform;
        int set = 0;
    };
    const MeshPart original{.uvs = part.uvs, .moreUvs = part.moreUvs};
    std::vector<BakedSet> baked;
    forEachMap(part.material, [&](TextureMap& map) {
        if (part.uvs.empty()) {
            map = {};
            return;
        }
        const int from = map.uvSet <= std::ssize(original.moreUvs) ? map.uvSet : 0;
        auto found = std::ranges::find_if(
            baked, [&](const BakedSet& one) { return one.from == from && one.transform == map.transform; });
        if (found == baked.end()) {
            const bool isTaken = std::ranges::count(baked, from, &BakedSet::from) > 0;
            std::vector<Vec2>& uvs = isTaken    ? part.moreUvs.emplace_back(original.uvSet(from))
                                     : from > 0 ? part.moreUvs[from - 1]
                                                : part.uvs;
            for (Vec2& uv : uvs)
                uv = map.transform * uv;
            found = baked.insert(found, {from, map.transform, isTaken ? static_cast<int>(part.moreUvs.size()) : from});
        }
        map.uvSet = found->set;
        map.transform = {};
    });
}

std::vector<Clip> withExpressionsSpelledOut(const SkinnedMesh* mesh, std::span<const Clip> clips) {
    if (mesh == nullptr || mesh->avatar.expressions.empty() ||
        std::ranges::all_of(clips, [](const Clip& clip) { return clip.curves.empty(); }))
        return {};
    std::vector<Clip> copies(clips.begin(), clips.end());
    for (Clip& clip : copies) {
        spellOutExpressions(clip, *mesh);
        shortenMorphCurveNames(clip, *mesh);
    }
    return copies;
}

void warnOfIdleCurves(const SkinnedMesh* mesh, std::span<const Clip> clips, const Location& where,
                      Diagnostics& diagnostics) {
    const bool gazeTurnsEyes = mesh != nullptr && mesh->avatar.gaze.turnsEyes;
    std::set<std::string> idle;
    for (const Clip& clip : clips) {
        std::set<const ScalarCurve*> used;
        for (const MeshPart& part : mesh != nullptr ? std::span(mesh->parts) : std::span<const MeshPart>())
            for (const MorphTarget& morph : part.morphs)
                used.insert(curveOfMorph(clip, morph.name, part.name));
        for (const ScalarCurve& curve : clip.curves)
            if (!used.contains(&curve) && !isScaleCurve(curve) && !(gazeTurnsEyes && isGazeCurve(curve)) &&
                std::ranges::count(curve.values, 0.0F) < std::ssize(curve.values))
                idle.insert(curve.name);
    }
    if (!idle.empty())
        diagnostics.warn(where, fmt::format("the character has no morph target for the curve {}{}, which is left out",
                                            excerpt(*idle.begin()),
                                            idle.size() > 1 ? fmt::format(" (nor for {} more)", idle.size() - 1) : ""));
}

void Losses::addAvatar(const Avatar& avatar) {
    things_.insert(avatar.ownFileOnly.begin(), avatar.ownFileOnly.end());
    const std::string authors = termOf(avatar, "authors");
    if (avatar.forbidsChanges)
        protectedAvatars_.insert(excerpt(termOf(avatar, "name")) + (authors.empty() ? "" : " by " + excerpt(authors)));
}

void Losses::addExtensions(const Material& material) {
    const nlohmann::json extensions = nlohmann::json::parse(material.extensions, nullptr, false);
    if (extensions.is_object())
        for (const auto& item : extensions.items())
            add(onlySpecularMap(material) != nullptr ? "specular maps" : item.key());
}

void Losses::addShading(const Material& material) {
    if (material.unlit)
        add("unlit shading");
    forEachMap(material, [&](const TextureMap& map) {
        if (map.pixelated)
            add("unsmoothed texels");
    });
}

void Losses::report(const Location& where, Diagnostics& diagnostics) const {
    if (!things_.empty())
        diagnostics.warn(where, fmt::format("the character is written anew, without its {}", fmt::join(things_, ", ")));
    for (const std::string& avatar : protectedAvatars_)
        diagnostics.warn(where, fmt::format("the terms of {} forbid changes, and this file is a converted copy; they "
                                            "are written into it",
                                            avatar));
}

} // namespace understudy
