#include "core/io/fbx/fbx_reader.h"
#include "core/io/fbx/record.h"
#include "core/io/scene/scene_asset.h"
#include "tests/fuzz/fuzz_target.h"

namespace understudy::fuzz {
namespace {

/// A take within the limits may need gigabytes, and sampling more of it reaches no new code.
void shortenTakes(imported::Scene& scene) {
    for (imported::SceneAnimation& animation : scene.animations)
        animation.load = [load = animation.load](const std::vector<bool>& needed) {
            constexpr double mostFrames = 12;
            imported::Motion motion = load(needed);
            motion.timing.frameTime = std::max(motion.timing.frameTime, motion.timing.duration / mostFrames);
            return motion;
        };
}

void checkAsset(const Asset& asset) {
    for (int frame = 0; frame < asset.clip.frameCount(); ++frame)
        for (const Transform& local : asset.clip.frame(frame))
            require(local.rotation.coeffs().allFinite() && local.translation.allFinite(), "poses are finite");
    if (!asset.mesh)
        return;
    for (const MeshPart& part : asset.mesh->parts) {
        for (const Triangle& triangle : part.triangles)
            require(std::ranges::max(triangle) < part.positions.size(), "a triangle's corners exist");
        for (const VertexWeights& weights : part.weights)
            require(std::ranges::max(weights.joints) < asset.skeleton.size(), "a vertex's joints exist");
    }
}

} // namespace

void tryInput(std::string_view bytes) {
    const std::filesystem::path file = "/absent/in.fbx";
    std::optional<fbx::Document> document = unlessRefused([&] { return fbx::parseDocument(bytes, file); });
    if (!document)
        return;
    const std::size_t objects = document->root["Objects"].children.size();
    require(fbx::parseDocument(fbx::toBinary(std::move(*document)), file).root["Objects"].children.size() == objects,
            "what is parsed can be written, and parses again");
    const std::optional<Asset> asset = unlessRefused([&] {
        Diagnostics diagnostics;
        imported::Scene scene = parseFbx(bytes, file, diagnostics);
        shortenTakes(scene);
        return imported::assetWithClip(scene, "", diagnostics);
    });
    if (asset)
        checkAsset(*asset);
}

} // namespace understudy::fuzz
