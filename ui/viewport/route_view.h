#pragma once

#include "core/anim/skinned_mesh.h"
#include "core/edit/edit_list.h"

namespace understudy::ui {

/// A clip's route as the viewport shows it. Files are read again only when they change.
class RouteView {
public:
    void follow(const EditList& list);
    /// For a scene that has been read already; null for none.
    void showScene(const std::shared_ptr<const SkinnedMesh>& mesh);

    std::vector<Vec2> points;                 ///< Its own, or its file's.
    std::vector<Vec2> line;                   ///< Through them.
    std::shared_ptr<const SkinnedMesh> scene; ///< What is walked on, as a skin of one joint; or null.

private:
    using Stamp = std::pair<std::filesystem::path, std::filesystem::file_time_type>;

    edits::Route route_;
    Stamp routeFile_;
    Stamp sceneFile_;
    std::shared_ptr<const SkinnedMesh> givenScene_;
};

} // namespace understudy::ui
