// skinned_points PROJECT FRAME: prints core's own skinning of the project's result, in its file's units and axes.
#include "core/project/project_file.h"
#include "core/project/run.h"

#include <cstdio>
#include <fmt/format.h>

namespace understudy {
namespace {

void printSkinnedPoints(const std::filesystem::path& project, int frame) {
    Diagnostics diagnostics;
    const Take take = produce({}, loadProject(project, diagnostics), {}, diagnostics).at(0).take;
    const Skeleton& skeleton = take.character.skeleton;
    const std::vector<Transform> skinning = skinningTransforms(skeleton, toWorld(skeleton, take.clip.frame(frame)));
    for (const MeshPart& part : take.character.mesh->parts)
        for (const Vec3& point : skinPositions(part, skinning)) {
            const Vec3 inFile =
                skeleton.space().toCore().conjugate() * point / static_cast<float>(skeleton.space().metresPerUnit);
            fmt::print("{} {} {}\n", inFile.x(), inFile.y(), inFile.z());
        }
}

} // namespace
} // namespace understudy

int main(int argc, char** argv) {
    try {
        if (argc != 3)
            throw understudy::UsageError("usage: skinned_points PROJECT FRAME");
        understudy::printSkinnedPoints(argv[1], std::stoi(argv[2]));
        return 0;
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
}
