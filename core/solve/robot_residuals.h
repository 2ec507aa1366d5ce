#pragma once

#include "core/robot/robot.h"
#include "core/solve/terms/term.h"

namespace understudy {

/// One frame of a FramePose. A robot's shapes are searched a frame at a time.
struct FrameLane {
    FramePose& pose;
    int lane = 0;
};

/// The residuals that only a robot has: of its collision shapes, and of its coupled hinges. Each function adds them
/// to a frame's step and returns their cost. It refers to the robot.
class RobotResiduals {
public:
    /// For each pair of shapes that was near when it was last looked at, the direction that parted them.
    using Memory = std::vector<std::pair<int, Vec3>>;

    /// `links` are the character's, the first of which is `first` in the frame's linkage.
    RobotResiduals(const Character& character, const Rig& rig, std::span<const Link> links, LinkIndex first);

    /// The shapes at a given pose, as the linkage has moved them from there.
    void place(FrameLane frame, const WidePose& given, std::vector<PlacedConvex>& shapes) const;
    /// Shapes that overlap leave each other on the side that `memory` has, so that they do not pass through.
    WideFloat separate(FrameLane frame, std::span<const PlacedConvex> shapes, Memory& memory, const RobustLoss& loss,
                       float share) const;
    WideFloat keepAbove(FrameLane frame, std::span<const PlacedConvex> shapes, float floor, float share) const;
    /// `angles` has each hinge's in the given pose.
    WideFloat couple(FrameLane frame, std::span<const float> angles) const;

    /// The link that turns a hinge, or noLink.
    LinkIndex linkOf(int hinge) const { return hingeLinks_[hinge]; }

private:
    struct Pair {
        ShapePair shapes;
        LinkPair links;
        float within; ///< They are further apart than is watched when their centres are this far apart.
    };

    const Robot& robot_;
    float scale_;
    std::vector<LinkIndex> carriers_; ///< For each joint.
    std::vector<LinkIndex> hingeLinks_;
    std::vector<Pair> pairs_;
};

} // namespace understudy
