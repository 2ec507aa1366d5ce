#pragma once

#include "core/locomotion/flock.h"
#include "core/project/pipeline.h"

namespace understudy {

/// Many characters that move as a flock.
struct CrowdRecipe {
    std::optional<SceneItem> take;     ///< A loop that they all perform. Without one they walk by themselves.
    std::vector<SceneItem> characters; ///< Members take them in turn. With none, they have the take's own skeleton.
    ClipRecipe clip;                   ///< The take's retarget and edits. Its performers are not used.
    int count = 20;
    double seconds = 10;
    double fps = 30;
    std::uint32_t seed = 1;
    double speed = 0;      ///< Metres a second; 0 for the take's own, or an easy walk.
    double variety = 0.15; ///< The share by which a member's pace may differ.
    std::vector<Vec2> goals;
    std::vector<FloorCircle> obstacles;
    edits::Route path;
    edits::Route boundary;
    double boundaryRadius = 0;   ///< Metres, for a circle about the origin in place of `boundary`.
    std::filesystem::path scene; ///< A mesh to walk on, for a crowd with no take.

    static constexpr int maxCount = 100'000;
};

struct Crowd {
    /// Each stands on height 0, or on the scene, and its clip has its name. All have the same frames.
    std::vector<Take> members;
    FlockControls controls;
    std::shared_ptr<const SkinnedMesh> scene; ///< Null for the level floor.
};

/// Throws Error.
Crowd makeCrowd(const CrowdRecipe& recipe, const Pipeline& pipeline, Diagnostics& diagnostics,
                const Progress& progress = {});

/// Every file that the recipe names.
std::vector<std::filesystem::path> inputFiles(const CrowdRecipe& recipe);

/// A goal written as "X,Z" and an obstacle as "X,Z,RADIUS", or with colons. Throw UsageError.
Vec2 parseGoal(std::string_view text);
FloorCircle parseObstacle(std::string_view text);

} // namespace understudy
