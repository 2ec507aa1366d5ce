#include "app/usd/bvh_layer.h"

#include "core/base/text.h"
#include "core/import/understand.h"
#include "core/io/bvh/bvh_reader.h"
#include "core/io/usd/usda_writer.h"

namespace understudy {

BvhLayer layerOfBvh(const BvhLayerRequest& request) {
    const std::filesystem::path file = pathFromUtf8(request.file);
    const double scale = request.scale ? parseNumber(*request.scale).value_or(0) : 1;
    if (scale < 1e-9 || scale > 1e9)
        throw Error({file}, "the scale argument must be a number above zero, such as 0.01, not " +
                                excerpt(request.scale.value_or("")));

    // The metadata needs the motion too, from which the units and the up axis are found.
    Diagnostics diagnostics;
    const Take take = understand(parseBvh(request.bytes, file, diagnostics), {}, diagnostics);
    FileSpace space = take.character.skeleton.space();
    space.metresPerUnit /= scale;
    const Skeleton skeleton(take.character.skeleton.joints(), space);
    return {request.metadataOnly ? formatUsdaMetadata(skeleton, take.clip) : formatUsda(skeleton, take.clip),
            diagnostics.warnings()};
}

} // namespace understudy
