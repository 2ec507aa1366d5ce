#pragma once

#include "core/quality/posed_solid.h"
#include "core/quality/skin_part.h"
#include "core/rig/character.h"

namespace understudy {

struct WidePose;
struct WideVec3;

struct BodySurface;

/// What a humanoid is measured on: its own mesh without rigid props, or its body surface when it has no mesh.
/// An upper arm or a thigh reaches into other parts with its far third alone, as skin folds at the armpit and the groin
/// in any pose.
class Skin {
public:
    /// Empty for a character that is no humanoid, or has neither. `surface` may be null.
    static std::optional<Skin> of(const Character& character, const BodySurface* surface = nullptr);
    /// A prop or a scene: its whole mesh is the trunk. It has a mesh.
    static Skin ofObject(const Character& object, const Probes& probes);

    /// The same skin, which it shares, over another floor.
    Skin onFloor(float floor) const;
    /// Makes the meshes of all parts now, on all cores.
    void prepare() const;

    bool isObject() const { return !roles_.has(Role::Hips); }
    const Skeleton& skeleton() const { return skeleton_; }
    const RoleMap& roles() const { return roles_; }
    float floor() const { return floor_; }
    bool isMesh() const { return isMesh_; }
    /// Its height over 175 cm.
    float scale() const { return scale_; }
    /// Empty where the character has no such part.
    const Solid& operator[](SkinPart part) const { return parts_[part]; }
    /// The hand or foot, or the last part that the limb has.
    SkinPart endOf(Limb limb) const;
    SkinPart partOf(JointIndex joint) const { return partsOfJoints_[joint]; }

    /// What takes a vertex that is bound to `joint` into `pose`.
    Transform skinning(JointIndex joint, const WorldPose& pose) const { return pose[joint] * unbind_[joint]; }
    /// The way that a palm faces, in its hand's space.
    const Vec3& palmNormalLocal(Side side) const { return palmNormalsLocal_[side]; }
    /// The heel, the middle and the tip of a sole.
    std::array<WideVec3, 3> sole(Side side, const WidePose& pose) const;
    /// The joints of which sole() reads the pose.
    std::vector<JointIndex> soleJoints() const;

private:
    Skin() = default;
    void findSole(Side side, const WorldPose& standing);
    /// In a WorldPose, or in each lane of a WidePose.
    template <class Pose>
    auto vertex(SkinPart part, std::uint32_t index, const Pose& pose) const;

    Skeleton skeleton_;
    RoleMap roles_;
    float floor_ = 0;
    bool isMesh_ = false;
    float scale_ = 1;
    std::vector<Transform> unbind_;
    std::vector<SkinPart> partsOfJoints_;
    EnumArray<SkinPart, Solid> parts_;
    EnumArray<Side, std::array<std::uint32_t, 3>> soles_;
    EnumArray<Side, Vec3> palmNormalsLocal_{{Vec3::Zero(), Vec3::Zero()}};
};

/// A skin in one pose, in metres in the pose's world. It refers to the skin, and is for one thread.
class PosedSkin {
public:
    explicit PosedSkin(const Skin& skin) : skin_(skin) {}
    PosedSkin(const Skin& skin, LocalPoseView local) : skin_(skin) { pose(local); }

    void pose(LocalPoseView local);

    const Skin& skin() const { return skin_; }
    const WorldPose& world() const { return world_; }
    /// The skin has that hand.
    Vec3 palmNormal(Side side) const;
    /// For measures against another character or a prop.
    const PosedSolid& operator[](SkinPart part) const;
    /// How far `part` lies under the skin of `solid`, or `least` if that is more.
    float depth(SkinPart part, SkinPart solid, float least = 0) const {
        return (*this)[part].depthIn((*this)[solid], least);
    }
    /// The height of the lowest point above the character's floor; negative under it.
    float lowest(SkinPart part) const { return (*this)[part].bounds().min().y() - skin_.floor(); }
    float lowest() const;
    /// Zero for a part that is clear of the floor.
    float depthUnderFloor(SkinPart part) const;

private:
    const Skin& skin_;
    WorldPose world_;
    std::vector<SkinningMatrix> skinning_;
    mutable EnumArray<SkinPart, PosedSolid> parts_; ///< Each is posed when first needed.
    mutable EnumArray<SkinPart, bool> posed_;
};

} // namespace understudy
