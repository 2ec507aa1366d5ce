#include "ui/panels/mapping/quadruped_diagram.h"

#include "core/rig/chains.h"

namespace understudy::ui {
namespace {

constexpr std::array trunkChains{spineChain, neckChain, tailChain};
constexpr int firstLegId = static_cast<int>(trunkChains.size());

struct DrawnBone {
    int id = 0;
    QPointF joint;
    QPointF from;
    QPointF to;
    double width = 0;
};

constexpr std::array<DrawnBone, 8> trunkBones{{
    {0, {212, 58}, {214, 66}, {170, 66}, 38},
    {0, {166, 58}, {170, 66}, {140, 69}, 42},
    {0, {122, 58}, {140, 69}, {118, 68}, 46},
    {1, {98, 48}, {110, 60}, {82, 34}, 26},
    {1, {76, 30}, {80, 28}, {72, 30}, 30},
    {1, {48, 39}, {70, 34}, {46, 39}, 15},
    {2, {242, 49}, {226, 56}, {258, 44}, 9},
    {2, {280, 27}, {258, 44}, {280, 27}, 8},
}};

/// From the hip to the toes, in the order of the legs.
constexpr std::array<std::array<QPointF, 5>, 4> legLines{{
    {{{112, 82}, {114, 108}, {100, 140}, {94, 158}, {85, 160}}},
    {{{134, 84}, {144, 108}, {146, 136}, {146, 154}, {138, 156}}},
    {{{218, 80}, {216, 108}, {244, 132}, {248, 158}, {238, 160}}},
    {{{196, 82}, {182, 106}, {202, 130}, {194, 154}, {185, 156}}},
}};

} // namespace

std::vector<BodyDiagram::Spot> quadrupedSpots() {
    std::vector<BodyDiagram::Spot> spots;
    spots.reserve(trunkBones.size() + 4 * legLines.size());
    for (const DrawnBone& bone : trunkBones)
        spots.push_back({bone.id, bone.joint, bone.from, bone.to, bone.width});
    for (int id = firstLegId; const auto& line : legLines) {
        for (std::size_t i = 0; i + 1 < line.size(); ++i)
            spots.push_back({id, line[i], line[i], line[i + 1], i == 0 ? 17.0 : 10.0});
        ++id;
    }
    return spots;
}

std::string quadrupedChain(int id) {
    return id < firstLegId ? std::string(trunkChains[id]) : legChainName(id - firstLegId, 4);
}

} // namespace understudy::ui
