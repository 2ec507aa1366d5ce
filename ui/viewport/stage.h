#pragma once

#include "core/trace/trace.h"
#include "ui/document/document.h"
#include "ui/document/view_state.h"
#include "ui/viewport/figure.h"
#include "ui/viewport/route_view.h"

namespace understudy::ui {

/// A prop or a scene: a mesh on one joint.
struct StageObject {
    std::shared_ptr<const Take> take;
    Vec3 offset = Vec3::Zero();
};

/// The figures on show, and where each stands.
class Stage {
public:
    Stage(Document& document, ViewState& view) : document_(document), view_(view) {}

    /// Takes the figures from the document again. With `keepPlaces`, as in a drag, none of them is moved aside.
    void gather(bool keepPlaces);
    /// Side by side is along this level direction, from the next gather() on. True when it is another than before.
    bool face(const Vec3& row) { return std::exchange(row_, row) != row; }
    /// Leaves out the takes that characters play, from the next gather() on.
    void hideSources(bool hidden) { sourcesHidden_ = hidden; }
    /// A traced path takes the place of the figures, from the next gather() on, until it is null again.
    void showTrace(std::shared_ptr<const Trace> trace) { trace_ = std::move(trace); }
    const Trace* trace() const { return trace_.get(); }
    void setAnaglyph(bool anaglyph) { anaglyph_ = anaglyph; }
    bool anaglyph() const { return anaglyph_; }
    /// True in the mapping editor.
    bool mapping() const { return view_.tool() == Tool::PickJoint; }
    /// True when a creature is on show, so that the rigs are matched by chains rather than roles.
    bool mapsChains() const;
    /// Poses them at the playhead, and marks the selection.
    void pose();

    Document& document() const { return document_; }
    ViewState& view() const { return view_; }
    const std::vector<Figure>& figures() const { return figures_; }
    /// The members of the view's crowd. There are no figures() while it has one.
    const std::vector<Figure>& crowd() const { return crowd_; }
    const RouteView& route() const { return route_; }
    /// From the route's world to the stage, over the floor.
    Vec3 routeShift() const;
    const std::vector<StageObject>& objects() const { return objects_; }
    /// Null when it is not on show.
    const Figure* find(ItemId id) const;
    /// The tallest figure's.
    float height() const;

    /// A figure in its reference pose has the joints that were loaded, which edits may since have changed.
    JointIndex jointIn(const Figure& figure, JointRef joint) const;
    JointRef refer(const Figure& figure, JointIndex joint) const;

    /// Shows a pose, on the stage, in place of the document's while that is being worked out.
    void preview(ItemId id, WorldPose pose) { preview_ = {id, std::move(pose)}; }
    void endPreview() { preview_ = {}; }

private:
    struct Preview {
        ItemId id;
        WorldPose pose;
    };

    std::optional<Figure> makeFigure(ItemId id) const;
    void gatherCrowd();
    void matchHeights(std::vector<Figure>& figures) const;
    void standInARow(std::vector<Figure>& figures) const;
    void keepPace();

    Document& document_;
    ViewState& view_;
    std::vector<Figure> figures_;
    std::vector<Figure> crowd_;
    RouteView route_;
    std::shared_ptr<const Trace> trace_;
    bool anaglyph_ = false;
    std::vector<StageObject> objects_;
    Vec3 row_ = Vec3::UnitX();
    bool wasMapping_ = false;     ///< At the last gather().
    std::optional<Vec3> paceGap_; ///< From the source to the target, when the one keeps pace with the other.
    bool sourcesHidden_ = false;
    Preview preview_;
};

} // namespace understudy::ui
