#include "core/import/axes/file_space.h"

#include "core/base/parallel.h"
#include "core/rig/body_measures.h"

namespace understudy {
namespace {

constexpr double adultLegMetres = 0.85;

struct KnownUnit {
    UnitGuess unit;
    double shortestLeg = 0; ///< Metres. Common units get the benefit of the doubt.
    double longestLeg = 0;
};

constexpr std::array<KnownUnit, 7> knownUnits{{{{0.0254, "inches"}, 0.62, 1.05},
                                               {{0.01, "centimetres"}, 0.41, 1.6},
                                               {{1, "metres"}, 0.25, 1.6},
                                               {{0.001, "millimetres"}, 0.25, 1.6},
                                               {{0.1, "decimetres"}, 0.55, 1.1},
                                               {{0.0254 / 0.45, "the CMU database's units"}, 0.65, 1.05},
                                               {{0.3048, "feet"}, 0.65, 1.05}}};

std::shared_ptr<const SkinnedMesh> convertedMesh(const SkinnedMesh& mesh, const Quat& turn, float scale) {
    auto converted = std::make_shared<SkinnedMesh>(mesh);
    for (MeshPart& part : converted->parts) {
        for (Vec3& position : part.positions)
            position = turn * position * scale;
        for (Vec3& normal : part.normals)
            normal = turn * normal;
    }
    return converted;
}

} // namespace

float medianBodySize(const Skeleton& skeleton, const RoleMap& roles, const std::vector<PoseSample>& poses) {
    std::vector<float> sizes(poses.size());
    std::ranges::transform(poses, sizes.begin(),
                           [&](const PoseSample& pose) { return bodySize(skeleton, roles, pose.world); });
    return quantile(sizes, 0.5F);
}

UnitGuess guessUnits(const Skeleton& skeleton, const RoleMap& roles, const std::vector<PoseSample>& poses) {
    const double size = medianBodySize(skeleton, roles, poses);
    if (size < 1e-9)
        return {0.01, "centimetres"};
    for (const KnownUnit& known : knownUnits)
        if (const double leg = size * known.unit.metresPerUnit; leg >= known.shortestLeg && leg <= known.longestLeg)
            return known.unit;
    return {adultLegMetres / size, "no usual unit"};
}

void convertToCore(Asset& asset, const FileSpace& space) {
    const Quat turn = space.toCore();
    const auto scale = static_cast<float>(space.metresPerUnit);
    std::vector<Joint> joints = asset.skeleton.joints();
    std::vector<JointIndex> roots;
    for (JointIndex index = 0; index < asset.skeleton.size(); ++index) {
        Joint& joint = joints[index];
        joint.rest.translation *= scale;
        if (joint.endSite)
            *joint.endSite *= scale;
        if (joint.parent == noJoint && space.up != UpAxis::Y) {
            joint.rest = Transform{turn} * joint.rest;
            roots.push_back(index);
        }
    }
    asset.skeleton = Skeleton(std::move(joints), asset.inCoreSpace ? asset.skeleton.space() : space);
    if (space == FileSpace())
        return;
    parallelFor(asset.clip.frameCount(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t frame = begin; frame < end; ++frame) {
            const LocalPoseRef pose = asset.clip.frame(frame);
            for (Transform& joint : pose)
                joint.translation *= scale;
            for (const JointIndex root : roots)
                pose[root] = Transform{turn} * pose[root];
        }
    });
    if (asset.mesh)
        asset.mesh = convertedMesh(*asset.mesh, turn, scale);
}

} // namespace understudy
