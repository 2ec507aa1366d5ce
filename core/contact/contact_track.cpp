#include "core/contact/contact_track.h"

#include "core/contact/plants.h"

namespace understudy {

ContactTrack detectFootPlants(const Character& character, const Clip& clip) {
    ContactTrack track(clip.frameCount());
    const std::optional<Rig> rig = rigOf(character);
    if (!rig || rig->limbCount() < static_cast<int>(enumCount<Limb>))
        return track;
    const Plants plants = detectPlants(character, *rig, clip);
    for (const Side side : allOf<Side>())
        for (std::size_t f = 0; f < track.size(); ++f) {
            const PlantedPivots& planted = plants.limbs[static_cast<int>(legOf(side))][f];
            track[f].heel[side] = planted[0];
            track[f].toe[side] = planted[1];
        }
    return track;
}

} // namespace understudy
