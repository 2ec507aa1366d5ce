#pragma once

#include "core/surface/body_surface.h"
#include "core/surface/posed_shell.h"

namespace understudy {

/// The shells of a limb's two segments.
struct LimbParts {
    BodyPart upper;
    BodyPart lower;
};

inline constexpr EnumArray<Limb, LimbParts> limbParts{{{
    {BodyPart::LeftUpperArm, BodyPart::LeftForearm},
    {BodyPart::RightUpperArm, BodyPart::RightForearm},
    {BodyPart::LeftThigh, BodyPart::LeftShin},
    {BodyPart::RightThigh, BodyPart::RightShin},
}}};

/// A ball that rides on a joint.
struct Probe {
    JointIndex joint = noJoint;
    Vec3 centreLocal = Vec3::Zero();
    float radius = 0;

    /// In a plain pose or a wide one.
    template <class Pose>
    auto centre(const Pose& pose) const {
        return pose[joint] * centreLocal;
    }
};

/// The balls that stand for a hand. They follow the finger joints that the skeleton has, and else the wrist.
enum class HandPoint : std::uint8_t {
    Palm,
    MiddleKnuckle,
    MiddleTip,
    IndexTip,
    LittleTip,
    ThumbTip,
    ThumbJoint,
    IndexKnuckle,
    LittleKnuckle,
    MiddleJoint,
    Heel,
    Count
};

/// The places on which a foot can stand. The first four are points of the sole. The last two are balls that rest on
/// the sole's plane, and reach the floor first when the foot rolls inward or its toes curl under.
enum class SolePoint : std::uint8_t { Heel, InnerBall, OuterBall, Tip, BigToe, ToeKnuckle, Count };

/// A surface tied to its character's joints and made ready for queries. It refers to both.
class SurfaceModel {
public:
    SurfaceModel(const Character& character, const BodySurface& surface);

    const Character& character() const { return character_; }
    const BodySurface& surface() const { return surface_; }
    /// 1 for an adult 175 cm tall.
    float scale() const { return scale_; }
    const ShellField& field(BodyPart part) const { return (*fields_)[part]; }
    std::span<const Station> stations(BodyPart part) const { return stations_[part]; }
    /// The joint that carries a part; for the trunk, the hips.
    JointIndex carrier(BodyPart part) const { return stations_[part][0].joint; }
    const EnumArray<HandPoint, Probe>& hand(Side side) const { return hands_[side]; }
    const EnumArray<SolePoint, Probe>& sole(Side side) const { return soles_[side]; }

    /// The elbow or the knee.
    const Probe& middle(Limb limb) const { return middles_[limb]; }

    /// Out of the palm or the sole.
    template <class Pose>
    auto underside(Limb limb, const Pose& pose) const {
        const JointIndex end = character_.roles[limbRoles[limb].end];
        return pose.rotation(end) * Vec3(character_.reference.world.rotation(end).conjugate() * Vec3(0, -1, 0));
    }

private:
    const Character& character_;
    const BodySurface& surface_;
    float scale_;
    std::unique_ptr<EnumArray<BodyPart, ShellField>> fields_;
    EnumArray<BodyPart, std::vector<Station>> stations_;
    EnumArray<Side, EnumArray<HandPoint, Probe>> hands_;
    EnumArray<Side, EnumArray<SolePoint, Probe>> soles_;
    EnumArray<Limb, Probe> middles_;
};

/// The hips, then the joints up to the one that both arms hang from, each at the middle of its bone.
std::vector<Station> trunkStations(const Character& character, const Shell& trunk);

/// A surface in one pose.
class PosedSurface {
public:
    PosedSurface(const SurfaceModel& model, const WorldPose& pose);

    const PosedShell& operator[](BodyPart part) const { return parts_[static_cast<std::size_t>(part)]; }

private:
    std::array<PosedShell, enumCount<BodyPart>> parts_;
};

} // namespace understudy
