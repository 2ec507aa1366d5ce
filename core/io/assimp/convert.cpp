#include "core/io/assimp/convert.h"

#include "core/base/text.h"
#include "core/io/assimp/meshes.h"
#include "core/io/collada/collada.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <fmt/format.h>

namespace understudy::imported {
namespace {

/// The disk, but for one file whose bytes we hold.
class OverlaidFiles : public Assimp::DefaultIOSystem {
public:
    OverlaidFiles(std::string path, std::string bytes) : path_(std::move(path)), bytes_(std::move(bytes)) {}

    bool Exists(const char* path) const override { return path == path_ || DefaultIOSystem::Exists(path); }

    Assimp::IOStream* Open(const char* path, const char* mode) override {
        if (path != path_)
            return DefaultIOSystem::Open(path, mode);
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size());
    }

private:
    std::string path_;
    std::string bytes_;
};

std::shared_ptr<const aiScene> runAssimp(const std::filesystem::path& file, const std::string& path,
                                         std::string bytes) {
    const auto importer = std::make_shared<Assimp::Importer>();
    importer->SetIOHandler(new OverlaidFiles(path, std::move(bytes)));
    importer->SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer->SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
    const aiScene* scene = importer->ReadFile(path, aiProcess_Triangulate | aiProcess_TransformUVCoords);
    if (scene == nullptr && importer->GetErrorString() == std::string_view(std::bad_alloc().what()))
        throw std::bad_alloc();
    if (scene == nullptr || scene->mRootNode == nullptr)
        throw Error({file}, fmt::format("it is damaged, or not in the format that its ending says ({:.200}); export "
                                        "it again",
                                        importer->GetErrorString()));
    return {importer, scene};
}

/// Assimp does not count a word such as ".5" among the numbers of an OBJ's vertex.
std::string withLeadingZeros(std::string_view obj) {
    std::string mended;
    mended.reserve(obj.size());
    char last = '\n';
    bool inVertex = false;
    for (const char next : obj) {
        inVertex = last == '\n' ? next == 'v' : inVertex;
        if (inVertex && next == '.' && (last == ' ' || last == '\t'))
            mended += '0';
        mended += next;
        last = next;
    }
    return mended;
}

std::string bytesForAssimp(const std::filesystem::path& file) {
    std::string bytes = readBytes(file);
    if (equalsIgnoringCase(toUtf8(file.extension()), ".obj"))
        return withLeadingZeros(bytes);
    return collada::isColladaFile(file) ? collada::stillDocument(bytes, file) : std::move(bytes);
}

void flattenNodes(AssimpScene& assimp, Scene& scene) {
    std::vector<std::pair<const aiNode*, int>> pending{{assimp.source.mRootNode, -1}};
    while (!pending.empty()) {
        const auto [source, parent] = pending.back();
        pending.pop_back();
        const int index = static_cast<int>(scene.nodes.size());
        Node node{validUtf8(source->mName.C_Str()), parent};
        node.local = (parent < 0 ? scene.toCore : Affine{}) * toAffine(source->mTransformation);
        node.world = parent < 0 ? node.local : scene.nodes[parent].world * node.local;
        // Of two nodes with one name, a bone means the one that is no mesh.
        const auto [entry, isNew] = assimp.nodeByName.emplace(source->mName.C_Str(), index);
        if (!isNew && assimp.nodes[entry->second]->mNumMeshes > 0)
            entry->second = index;
        for (unsigned child = source->mNumChildren; child-- > 0;)
            pending.emplace_back(source->mChildren[child], index);
        assimp.nodes.push_back(source);
        scene.nodes.push_back(std::move(node));
    }
}

void markEquipment(const AssimpScene& assimp, Scene& scene) {
    const auto mark = [&](auto items) {
        for (const auto* item : items)
            if (const int node = assimp.find(item->mName.C_Str()); node >= 0)
                scene.nodes[node].kind = NodeKind::Equipment;
    };
    mark(listOf(assimp.source.mCameras, assimp.source.mNumCameras));
    mark(listOf(assimp.source.mLights, assimp.source.mNumLights));
}

} // namespace

KeyedScene readWithAssimp(const std::filesystem::path& file, Diagnostics& diagnostics) {
    const std::shared_ptr<const aiScene> source = runAssimp(file, toUtf8(file), bytesForAssimp(file));
    AssimpScene assimp{*source};
    KeyedScene keyed{{file}};
    flattenNodes(assimp, keyed.scene);
    markEquipment(assimp, keyed.scene);
    copyMeshes(assimp, keyed.scene, diagnostics);
    return keyed;
}

} // namespace understudy::imported
