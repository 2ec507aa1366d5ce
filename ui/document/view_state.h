#pragma once

#include "core/contact/contact.h"
#include "core/edit/edits.h"
#include "core/rig/role.h"
#include "ui/document/item_id.h"

#include <QObject>
#include <memory>

namespace understudy {
struct Crowd;
struct Take;
} // namespace understudy

namespace understudy::ui {

class Document;

/// What a click or a drag in the viewport does.
enum class Tool : std::uint8_t {
    Select,
    PickJoint,     ///< The mapping editor: both rigs stand still, and a click is reported through pickJoint().
    ReferencePose, ///< Shows the T-poses, with a gizmo that turns the selected joint.
    Surface,       ///< Drags landmarks and capsule radii.
    Pose,          ///< Poses the output with the gizmo, which keys a layer.
    Trail,         ///< Drags points, keys and handles on the selected joint's trail.
    Route,         ///< Draws and edits the clip's path on the floor.
    Things,        ///< Places attached things and constrained joints with the gizmo.
    Touch,         ///< A click on the skin gives ToolOptions::touch its place. It and the next are in no menu.
    Crowd,         ///< Places a crowd's goals and boundary on the floor.
    Count
};

struct ToolOptions {
    bool symmetric = true;                           ///< Surface.
    ItemKind surfaceOf = ItemKind::Character;        ///< Surface: the source's or the target's.
    edits::PinMode pinMode = edits::PinMode::Offset; ///< Pose, as are the next four.
    FrameRange frames = edits::wholeClip;
    bool overRange = false; ///< A drag changes `frames`, and not the playhead's frame alone.
    int ease = 10;          ///< Frames of falloff on each side. A clip of another rate resets it.
    bool ik = true;
    edits::Space gizmoAxes = edits::Space::Local;
    int currentEdit = -1;       ///< The entry of Project::edits that is being keyed, or -1.
    ContactCorrection touch;    ///< Touch.
    bool crowdBoundary = false; ///< Crowd: a click adds a corner of the boundary, and no goal.

    bool operator==(const ToolOptions&) const = default;
};

enum class BoneStyle : std::uint8_t { Capsules, Bones, Points, Count };
enum class Arrangement : std::uint8_t { SideBySide, Overlaid, Count };
enum class Follow : std::uint8_t { Nothing, Figures, SelectedJoint, Count };
enum class CameraView : std::uint8_t { Perspective, Front, Side, Top, Back, OtherSide, Bottom, Count };

/// What can be drawn or left out.
enum class Overlay : std::uint8_t {
    Meshes,
    Skeletons, ///< Through a see-through mesh. A figure with no mesh on show always has its skeleton.
    Floor,
    Shadows,
    Holds, ///< Contacts with other characters and with props.
    Markers,
    JointAxes,
    JointNames,
    Trails,
    OnionSkins,
    Shells,
    Capsules,
    Landmarks,
    Goals,
    Displacements,
    Ghost,
    Weights, ///< A heat map of the selected joint's skin weights.
    Count
};

struct DisplayOptions {
    BoneStyle style = BoneStyle::Capsules;
    Arrangement arrangement = Arrangement::SideBySide;
    Follow follow = Follow::Figures;
    EnumArray<Overlay, bool> overlays{{true, false, true, true, true, true}};
    bool oneHeight = true; ///< The source is drawn as tall as the target, and keeps pace with it.

    bool operator==(const DisplayOptions&) const = default;
};

/// A row of the map: a humanoid's role, a creature's chain, or neither.
struct MapPart {
    std::optional<Role> role;
    std::string chain;

    bool operator==(const MapPart&) const = default;
};

/// A frame that the Problems dock has something to say about.
struct ProblemMark {
    int frame = 0;
    QString text;

    bool operator==(const ProblemMark&) const = default;
};

/// What the views share and the project does not hold. Setters do nothing when the value is the same.
class ViewState : public QObject {
    Q_OBJECT

public:
    explicit ViewState(Document& document, QObject* parent = nullptr);
    ~ViewState() override;

    /// The timeline is the output's, after its edits. With no motion it has 0 frames.
    int frameCount() const;
    double frameTime() const;
    int frame() const;
    /// The playhead, which is between frames while playing. Sample every figure's clip here.
    double seconds() const;
    void setFrame(int frame);
    void setSeconds(double seconds);
    /// Pauses, and wraps around the ends.
    void step(int frames);

    bool playing() const;
    void setPlaying(bool playing);
    double speed() const; ///< 1 is true speed.
    void setSpeed(double speed);
    bool looping() const;
    void setLooping(bool looping);
    /// Within the timeline; all of it until set, and again when the timeline's length changes. An empty range asks for
    /// all of it. Setting it also sets the frames that a drag changes.
    FrameRange loopRange() const;
    void setLoopRange(FrameRange range);
    bool inPlace() const;
    void setInPlace(bool inPlace);

    JointRef selection() const;
    /// The selected joint's role, or a role that was selected and has no joint.
    std::optional<Role> selectedRole() const;
    void select(JointRef joint);
    /// Selects the role, and its joint in `item` if it has one.
    void selectRole(ItemId item, Role role);
    const std::vector<JointRef>& highlighted() const;
    void setHighlighted(std::vector<JointRef> joints);
    /// What the pointer is over, in the Mapping dock or in the viewport.
    const MapPart& hovered() const;
    void setHovered(const MapPart& part);
    const std::vector<ProblemMark>& problemMarks() const;
    void setProblemMarks(std::vector<ProblemMark> marks);

    /// Tool::PickJoint pauses playback, and playing leaves that tool.
    Tool tool() const;
    void setTool(Tool tool);
    const ToolOptions& toolOptions() const;
    void setToolOptions(const ToolOptions& options);
    /// Under Tool::PickJoint, both rigs move one limb at a time. The seconds since that began, or empty.
    std::optional<double> testPose() const;
    void setTestPose(bool running);
    const DisplayOptions& display() const;
    void setDisplay(const DisplayOptions& display);

    /// A crowd takes the place of the document's figures and timeline until it is null again.
    void showCrowd(std::shared_ptr<const Crowd> crowd, bool skinned);
    const std::shared_ptr<const Crowd>& crowd() const;
    bool crowdSkinned() const;

    /// One frame of the target, as a stream moves it. Under Tool::Select it takes the place of the document's figures
    /// until it is null again.
    void showLive(std::shared_ptr<const Take> frame);
    /// Null under any other tool.
    std::shared_ptr<const Take> live() const;

    /// The viewport calls this for a click under Tool::PickJoint, on a joint or not, and leaves the selection alone.
    void pickJoint(JointRef joint) { emit jointPicked(joint); }
    void requestView(CameraView view) { emit viewRequested(view); }
    /// Asks the camera to frame the selection, or everything.
    void requestFraming(bool selectionOnly) { emit framingRequested(selectionOnly); }

signals:
    /// frameCount() or frameTime().
    void timelineChanged();
    /// seconds(): about 60 times a second while playing.
    void timeChanged();
    void frameChanged(int frame);
    /// playing(), speed(), looping(), loopRange() or inPlace().
    void playbackChanged();
    void selectionChanged();
    void highlightChanged();
    void hoverChanged();
    void problemMarksChanged();
    /// When it starts or stops, and about 60 times a second in between.
    void testPoseChanged();
    /// tool() or toolOptions().
    void toolChanged();
    void displayChanged();
    void liveChanged();
    void jointPicked(understudy::ui::JointRef joint);
    void viewRequested(understudy::ui::CameraView view);
    void framingRequested(bool selectionOnly);

private:
    struct State;

    void followDocument();
    void advance();

    std::unique_ptr<State> state_;
};

} // namespace understudy::ui
