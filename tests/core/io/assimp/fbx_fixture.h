#pragma once

#include "tests/core/io/assimp/gltf_fixture.h"

#include <fmt/format.h>

namespace understudy::test {

/// fbx/arm.fbx, to be edited and saved elsewhere. Its joints are hips, arm and hand, and its take has 25 frames.
struct ArmFbx {
    std::string text = bytesOf(fixture("fbx/arm.fbx"));
    Scratch folder;

    /// Puts a line where the file has the comment `place`. Of two properties with one name, the first counts.
    void add(std::string_view place, std::string_view line) {
        const std::string mark = fmt::format("\t;{}\n", place);
        text = replaced(text, mark, fmt::format("\t{}\n{}", line, mark));
    }

    void set(std::string_view place, std::string_view property, std::string_view value,
             std::string_view type = "Vector3D") {
        add(place, fmt::format(R"(P: "{}", "{}", "", "",{})", property, type, value));
    }

    std::filesystem::path save() const { return folder.write("arm.fbx", text); }
};

inline Vec3 placeInFrame(const Asset& asset, int frame, std::string_view joint) {
    return toWorld(asset.skeleton, asset.clip.frame(frame)).position(asset.skeleton.find(joint));
}

} // namespace understudy::test
