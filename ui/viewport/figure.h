#pragma once

#include "core/surface/body_surface.h"
#include "ui/document/item_id.h"
#include "ui/viewport/colour.h"

namespace understudy::ui {

/// A rod that rides on a joint.
struct Rod {
    JointIndex joint = noJoint;
    JointIndex child = noJoint; ///< Where it ends, as joints can translate; noJoint to end at `toLocal`.
    Vec3 fromLocal = Vec3::Zero();
    Vec3 toLocal = Vec3::Zero();
    float radius = 0;

    Vec3 from(const WorldPose& pose) const { return pose[joint] * fromLocal; }
    Vec3 to(const WorldPose& pose) const { return child == noJoint ? pose[joint] * toLocal : pose.position(child); }
};

/// A rod that narrows, as a piece of a mannequin.
struct BodyPiece {
    Rod rod;
    float endRadius = 0;
    bool isJoint = false; ///< Drawn darker, like the ball between two pieces.
};

/// What drawing needs to know of a character, whatever its pose.
struct FigureShape {
    WorldPose rest;
    WorldPose stance;    ///< How it stands while it does not move: its reference pose.
    float scale = 1;     ///< Of all lengths here, and on the stage, to the take's own.
    float stature = 1;   ///< From its lowest point to its highest, skin and all.
    float height = 1;    ///< For an animal, its length if that is more.
    JointIndex hips = 0; ///< Or else the joint at which the skeleton first branches.
    std::vector<float> jointRadii;
    std::vector<Rod> bones;      ///< The hips' and those below them.
    std::vector<Rod> links;      ///< The others: from a dummy root, or to a control.
    std::vector<Rod> bulk;       ///< The mesh, roughly; or the bones where there is none.
    std::vector<BodyPiece> body; ///< What stands in for the mesh of a body that has none.
};

FigureShape measureFigure(const Character& character);
FigureShape scaled(FigureShape shape, float factor);
/// For the same joints in another order. `places` has each joint's new index.
FigureShape renumbered(const FigureShape& shape, const std::vector<JointIndex>& places);

/// A take on the stage, whose world is the take's own moved by shiftAt().
struct Figure {
    ItemId id;
    std::shared_ptr<const Take> take;
    std::shared_ptr<const FigureShape> shape;
    std::shared_ptr<const FigureShape> ownShape; ///< At the take's own size.
    std::shared_ptr<const Take> loaded;
    std::shared_ptr<const FigureShape> loadedShape; ///< Before any edit of the skeleton.
    std::shared_ptr<const BodySurface> surface;     ///< May be null.
    Colour colour;
    bool inReferencePose = false;
    bool inPlace = false;
    Vec3 offset = Vec3::Zero();
    Vec3 drift = Vec3::Zero();    ///< Added to the offset, to keep pace with another figure.
    std::vector<Role> wrongRoles; ///< Known only in the mapping editor.

    double seconds = 0;
    WorldPose pose; ///< At `seconds`, on the stage.
    JointIndex selected = noJoint;
    std::vector<JointIndex> highlighted;

    const Character& character() const { return take->character; }
    const Skeleton& skeleton() const { return take->character.skeleton; }
    bool moves() const { return !inReferencePose && !take->clip.empty(); }
    /// The clip's frame that is nearest to `seconds`. The figure moves.
    int frame() const;

    Vec3 shiftAt(double time) const;
    /// These two are on the stage.
    Vec3 jointAt(JointIndex joint, double time) const;
    WorldPose poseAt(double time) const;
    /// The hips at `seconds`, averaged over a stride so that they do not sway. They count as being on the floor unless
    /// they climb.
    Vec3 steadyHips() const;
};

WorldPose shifted(WorldPose pose, const Vec3& shift);

} // namespace understudy::ui
