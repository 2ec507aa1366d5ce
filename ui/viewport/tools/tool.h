#pragma once

#include "ui/viewport/handle.h"
#include "ui/viewport/scene.h"
#include "ui/viewport/stage.h"

#include <functional>

// A tool is a function that lists what can be dragged now. It keeps no state, and changes nothing itself.
namespace understudy::ui {

/// One drag. Its functions own copies of what they need, as the figures change under them.
struct Drag {
    QString label; ///< Of the undo step.
    /// Makes the whole change, from the press to this pixel, in the project as it was at the press.
    std::function<void(Project&, const Vec2& pixel)> apply;
    /// Optional: shows the change before the document has worked it out.
    std::function<void(Stage&, const Vec2& pixel)> preview;
    /// Optional: follows a drag that changed something.
    std::function<void(ViewState&)> finish;
    QString note; ///< For the status bar.
    /// Optional: the change that is made in place of `apply` when the grip is clicked and not dragged.
    std::function<void(Project&, const Vec2& pixel)> click;
    QString clickLabel;
};

struct Grip {
    Handle handle;
    std::vector<Vec3> points; ///< A dot, or a line through them.
    Colour colour;
    float width = 10;         ///< Pixels.
    std::optional<Vec3> stem; ///< A thin line runs from here to the first point.
    QString tip;              ///< Shown under the pointer.
    std::optional<JointRef> selects;
    std::function<Drag(const Vec2& press)> start;
};

/// Grips are good until any of these changes.
struct ToolContext {
    const Stage& stage;
    const Camera& camera;
    const Theme& theme;

    const Project& project() const { return stage.document().project(); }
    const ToolOptions& options() const { return stage.view().toolOptions(); }
    /// The figure that edits apply to, if it is on show and moves.
    const Figure* output() const;
};

std::vector<Grip> referencePoseGrips(const ToolContext& context);
std::vector<Grip> surfaceGrips(const ToolContext& context);
std::vector<Grip> poseGrips(const ToolContext& context);
std::vector<Grip> trailGrips(const ToolContext& context);
std::vector<Grip> routeGrips(const ToolContext& context);
std::vector<Grip> thingGrips(const ToolContext& context);
std::vector<Grip> crowdGrips(const ToolContext& context);
// What a click beside the grips does under a tool that places things, if anything.
std::optional<Drag> routeClick(const ToolContext& context);
std::optional<Drag> crowdClick(const ToolContext& context);
std::optional<Drag> touchClick(const ToolContext& context, const Vec2& pixel);
/// True for those tools, under which a click selects nothing.
bool placesByClick(Tool tool);

/// Those of the active tool. Later ones are drawn over earlier ones.
std::vector<Grip> toolGrips(const ToolContext& context);
QString toolHint(Tool tool);
/// Under Tool::Pose, thickens the selected joint's trail by how much of a drag each frame would get.
void drawFalloff(Scene& scene, const ToolContext& context);

} // namespace understudy::ui
