#include "core/solve/body_pair.h"

#include "core/surface/proportions.h"
#include "core/surface/shell_bending.h"

namespace understudy {
namespace {

/// Places match by their shell coordinates, warped so that each landmark meets its namesake.
SkinGrid matchShells(BodyPart part, const SurfaceModel& source, const SurfaceModel& target) {
    const ShellAxis& from = source.field(part).axis();
    const ShellField& to = target.field(part);
    const float radius = meanRadius(target.surface().parts[part]);
    const auto onCapsule = [&](ShellCoordinate place) { return to.axis().ray(place).at(radius); };

    std::vector<SmoothField::Sample> slides;
    for (const Landmark landmark : allOf<Landmark>()) {
        if (partOf(landmark) != part)
            continue;
        const Vec3 unwarped = onCapsule(from.locate(source.surface().landmarks[landmark]));
        slides.push_back({unwarped, onCapsule(to.axis().locate(target.surface().landmarks[landmark])) - unwarped});
    }
    const SmoothField slide(slides, 0.8F * radius);

    SkinGrid grid;
    forEachNode([&](int ring, int sector) {
        const ShellCoordinate place{static_cast<float>(ring), static_cast<float>(sector)};
        const Vec3 point = onCapsule(place);
        const Vec3 shift = slide(point);
        grid.set(ring, sector, to.at(shift.norm() < 1e-3F * radius ? place : to.axis().locate(point + shift)));
    });
    return grid;
}

} // namespace

BodyPair::BodyPair(const Body& sourceBody, const Body& targetBody)
    : source(sourceBody.character, *sourceBody.surface), target(targetBody.character, *targetBody.surface) {
    for (const BodyPart part : {BodyPart::Trunk, BodyPart::Head})
        counterparts_.push_back(matchShells(part, source, target));
}

SkinPointOf<WideFloat> BodyPair::counterpart(BodyPart part, const ShellPlace<WideFloat>& place) const {
    const auto index = static_cast<std::size_t>(part);
    return vectorised(
        [&] { return index < counterparts_.size() ? counterparts_[index].at(place) : target.field(part).at(place); });
}

} // namespace understudy
