#include "core/io/fbx/fbx_reader.h"

#include "core/base/text.h"
#include "core/io/fbx/parsed_file.h"

namespace understudy {

imported::Scene fbx::sceneOf(const std::shared_ptr<const ParsedFile>& file, Diagnostics& diagnostics) {
    imported::Scene scene{file->document.file, file->graph.toCore(), false, file->tree.nodes};
    readMeshes(*file, scene, diagnostics);
    scene.animations = readTakes(file);
    return scene;
}

bool isFbxFile(const std::filesystem::path& file) {
    return equalsIgnoringCase(toUtf8(file.extension()), ".fbx");
}

imported::Scene parseFbx(std::string_view bytes, const std::filesystem::path& file, Diagnostics& diagnostics) {
    return fbx::namingFile(file, [&] {
        return fbx::sceneOf(std::make_shared<const fbx::ParsedFile>(fbx::parseDocument(bytes, file)), diagnostics);
    });
}

} // namespace understudy
