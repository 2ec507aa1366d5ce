#pragma once

#include "core/anim/clip.h"
#include "core/io/fbx/additions.h"
#include "core/io/fbx/parsed_file.h"

namespace understudy::fbx {

/// A character's part in a take.
struct Performance {
    const Skeleton& skeleton;
    std::span<const ObjectId> nodeOfJoint;
    const Clip& clip;                  ///< Not empty.
    float lengthRatio = 1;             ///< The file's lengths over the skeleton's.
    Quat rootAxes = Quat::Identity();  ///< From the first joint's axes to its node's.
    const SkinnedMesh* mesh = nullptr; ///< For how closely the keys must follow the motion.
};

struct AddedTake {
    std::string name;
    std::int64_t stopTicks = 0; ///< It starts at zero.
};

/// The clip's frames a second; where a standard rate is that but for rounding, the standard one.
double standardRateOf(const Clip& clip);

/// Adds the keys that KeySamples chooses to a layer, and returns the time of the last. A scalar curve drives the blend
/// shapes of its name, or else becomes a property of the topmost bone.
std::int64_t addPerformance(Additions& additions, const ParsedFile& file, ObjectId layer,
                            const Performance& performance, Diagnostics& diagnostics);

/// A take of one layer, at the rate of `clip`. `perform` fills the layer, and returns the time of the last key.
AddedTake addTake(Additions& additions, const std::string& name, const Clip& clip,
                  const std::function<std::int64_t(ObjectId layer)>& perform);

/// Lists the takes where readers look for them, and makes the last the current one.
void listTakes(Document& document, std::span<const AddedTake> takes);

} // namespace understudy::fbx
