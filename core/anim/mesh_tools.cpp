#include "core/anim/mesh_tools.h"

#include <numeric>
#include <utility>

namespace understudy {

std::optional<VertexWeights> strongestWeights(std::vector<Influence> influences) {
    std::erase_if(influences, [](const Influence& one) { return !(one.weight > 0) || !std::isfinite(one.weight); });
    if (influences.empty())
        return std::nullopt;
    std::ranges::sort(influences, {}, &Influence::joint);
    for (std::size_t i = 1; i < influences.size(); ++i)
        if (influences[i].joint == influences[i - 1].joint)
            influences[i].weight += std::exchange(influences[i - 1].weight, 0.0F);
    std::ranges::sort(influences, {}, [](const Influence& one) { return std::pair(-one.weight, one.joint); });

    VertexWeights result;
    influences.resize(result.joints.size());
    float total = 0;
    for (const Influence& one : influences)
        total += one.weight;
    for (std::size_t k = 0; k < influences.size(); ++k) {
        result.weights[k] = influences[k].weight / total;
        result.joints[k] = result.weights[k] > 0 ? static_cast<std::uint16_t>(influences[k].joint) : 0;
    }
    return result;
}

VertexWeights rigidWeights(JointIndex joint) {
    return {{static_cast<std::uint16_t>(joint), 0, 0, 0}};
}

std::vector<std::uint32_t> firstAtSamePlace(std::span<const Vec3> points) {
    std::vector<std::uint32_t> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::uint32_t v) { return std::tuple(points[v].x(), points[v].y(), points[v].z(), v); });
    std::vector<std::uint32_t> first(points.size());
    for (std::size_t i = 0; i < order.size(); ++i)
        first[order[i]] = i > 0 && points[order[i]] == points[order[i - 1]] ? first[order[i - 1]] : order[i];
    return first;
}

std::vector<Vec3> smoothNormals(const MeshPart& part) {
    const std::vector<std::uint32_t> first = firstAtSamePlace(part.positions);
    std::vector<Vec3> normals(part.positions.size(), Vec3::Zero());
    for (const Triangle& triangle : part.triangles) {
        const Vec3& corner = part.positions[triangle[0]];
        const Vec3 area = (part.positions[triangle[1]] - corner).cross(part.positions[triangle[2]] - corner);
        for (const std::uint32_t v : triangle)
            normals[first[v]] += area;
    }
    for (std::size_t v = 0; v < normals.size(); ++v)
        normals[v] = first[v] != v ? normals[first[v]] : normals[v].isZero(0) ? Vec3::UnitY() : normals[v].normalized();
    return normals;
}

void weldVertices(MeshPart& part) {
    const auto agree = [&](std::uint32_t a, std::uint32_t b) {
        return part.normals[a] == part.normals[b] && (part.uvs.empty() || part.uvs[a] == part.uvs[b]) &&
               part.weights[a].joints == part.weights[b].joints && part.weights[a].weights == part.weights[b].weights &&
               std::ranges::all_of(part.morphs,
                                   [&](const MorphTarget& one) { return one.offsets[a] == one.offsets[b]; });
    };
    const std::vector<std::uint32_t> first = firstAtSamePlace(part.positions);
    std::vector<std::vector<std::uint32_t>> keptAtPlace(first.size());
    std::vector<std::uint32_t> kept;
    for (Triangle& triangle : part.triangles) {
        for (std::uint32_t& v : triangle) {
            std::vector<std::uint32_t>& here = keptAtPlace[first[v]];
            auto same = std::ranges::find_if(here, [&](std::uint32_t other) { return agree(kept[other], v); });
            if (same == here.end()) {
                same = here.insert(here.end(), static_cast<std::uint32_t>(kept.size()));
                kept.push_back(v);
            }
            v = *same;
        }
    }
    const auto keep = [&](auto& values) {
        const auto all = std::exchange(values, {});
        for (std::size_t i = 0; i < kept.size() && !all.empty(); ++i)
            values.push_back(all[kept[i]]);
    };
    keep(part.positions);
    keep(part.normals);
    keep(part.uvs);
    keep(part.weights);
    for (MorphTarget& morph : part.morphs)
        keep(morph.offsets);
}

} // namespace understudy
