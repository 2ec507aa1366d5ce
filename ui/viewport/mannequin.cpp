#include "ui/viewport/mannequin.h"

#include "core/rig/body_measures.h"
#include "core/rig/chains.h"

namespace understudy::ui {
namespace {

/// Works in reference space, where the body stands in a T-pose. Sizes are in hundredths of its height.
class MannequinMaker {
public:
    MannequinMaker(const Character& character, const FigureShape& shape) : character_(character), shape_(shape) {}

    std::vector<BodyPiece> person() {
        const WorldPose& pose = character_.reference.world;
        constexpr float shoulderHeight = 82;
        const Vec3 shoulders = middleOfSides(pose, character_.roles, Role::LeftUpperArm);
        unit_ = shoulders.y() / shoulderHeight;
        addTrunk(middleOfSides(pose, character_.roles, Role::LeftUpperLeg), shoulders);
        addHead(shoulders);
        for (const LimbRoles& limb : limbRoles)
            addLimb(limb);
        return std::move(pieces_);
    }

    std::vector<BodyPiece> creature() {
        unit_ = shape_.height / 100;
        for (const Rod& bone : shape_.bones)
            pieces_.push_back({bone, 0.72F * bone.radius});
        for (const Chain& chain : character_.chains) {
            const auto [first, last] = chain.name == spineChain  ? std::pair(5.5F, 7.0F)
                                       : chain.name == neckChain ? std::pair(4.5F, 3.6F)
                                       : chain.name == tailChain ? std::pair(2.2F, 1.0F)
                                                                 : std::pair(3.2F, 1.4F);
            const auto radius = [&, from = first, to = last](std::size_t i) {
                return std::lerp(from, to, static_cast<float>(i) / static_cast<float>(chain.joints.size() - 1));
            };
            for (std::size_t i = 0; i + 1 < chain.joints.size(); ++i)
                add(chain.joints[i], place(chain.joints[i]), place(chain.joints[i + 1]), radius(i), radius(i + 1));
        }
        return std::move(pieces_);
    }

private:
    const Vec3& place(JointIndex joint) const { return character_.reference.world.position(joint); }
    const Vec3& place(Role role) const { return character_.referencePosition(role); }
    Vec3 step(float x, float y, float z) const { return Vec3(x, y, z) * unit_; }

    void add(JointIndex joint, const Vec3& from, const Vec3& to, float radius, float endRadius, bool isJoint = false) {
        const Transform intoJoint = character_.reference.world[joint].inverse();
        pieces_.push_back(
            {{joint, noJoint, intoJoint * from, intoJoint * to, radius * unit_}, endRadius * unit_, isJoint});
    }

    /// The joint of the first of these roles that has one.
    JointIndex firstOf(std::initializer_list<Role> roles) const {
        for (const Role role : roles)
            if (character_.roles.has(role))
                return character_.roles[role];
        return character_.roles[Role::Hips];
    }

    void addTrunk(const Vec3& hips, const Vec3& shoulders) {
        const auto at = [&](float share) -> Vec3 { return hips + (shoulders - hips) * share; };
        const JointIndex chest = character_.skeleton.parent(firstOf({Role::LeftShoulder, Role::LeftUpperArm}));
        const JointIndex ribs = chest == noJoint ? firstOf({}) : chest;
        add(firstOf({}), at(0.08F) - step(3, 0, 0), at(0.08F) + step(3, 0, 0), 6, 6);
        add(firstOf({Role::Spine}), at(0.22F), at(0.52F), 5.2F, 5.4F, true);
        add(ribs, at(0.84F) - step(3.6F, 0, 0), at(0.84F) + step(3.6F, 0, 0), 6, 6);
        for (const float side : {-1.0F, 1.0F})
            add(ribs, at(0.6F) + step(1.6F * side, 0, 0), at(0.84F) + step(3.6F * side, 0, 0), 5.4F, 6);
    }

    void addHead(const Vec3& shoulders) {
        const JointIndex head = firstOf({Role::Head, Role::Neck, Role::UpperChest, Role::Chest, Role::Spine});
        const Vec3 skull(shoulders.x(), std::max(shoulders.y() + 12.5F * unit_, place(head).y() + 3 * unit_),
                         place(head).z() + unit_);
        add(firstOf({Role::Neck, Role::Head, Role::Chest}), shoulders, skull - step(0, 4, 1), 2.5F, 2.3F, true);
        add(head, skull, skull + step(0, -3.6F, 1.2F), 5.2F, 3.9F);
        add(head, skull + step(-1.7F, -0.6F, 3.9F), skull + step(1.7F, -0.6F, 3.9F), 1.4F, 1.4F,
            true); // A visor shows where it looks.
    }

    void addLimb(const LimbRoles& limb) {
        const RoleMap& roles = character_.roles;
        const std::array<Role, 3> joints{limb.upper, limb.lower, limb.end};
        const std::array<float, 3> radii = limb.isArm ? std::array{2.9F, 2.2F, 1.5F} : std::array{4.4F, 3.1F, 2.0F};
        for (std::size_t i = 0; i < joints.size(); ++i) {
            const Vec3& from = place(joints[i]);
            add(roles[joints[i]], from, from, radii[i], radii[i], true);
            if (i + 1 == joints.size())
                break;
            const Vec3 along = directionOr(place(joints[i + 1]) - from, Vec3::Zero()) * unit_;
            add(roles[joints[i]], from + along * radii[i], place(joints[i + 1]) - along * radii[i + 1],
                1.04F * radii[i], radii[i + 1]);
        }
        if (!limb.isArm)
            return addFoot(limb);
        const Vec3& shoulder = place(limb.upper);
        if (const JointIndex collar = character_.skeleton.parent(roles[limb.upper]); collar != noJoint)
            add(collar, Vec3(0.3F * shoulder.x(), shoulder.y() - unit_, shoulder.z()), shoulder, 3.2F, 2.2F, true);
        addHand(limb);
    }

    void addHand(const LimbRoles& arm) {
        const JointIndex hand = character_.roles[arm.end];
        if (character_.skeleton.children(hand).size() > 2) {
            for (const Rod& bone : shape_.bones)
                if (character_.skeleton.isAncestor(hand, bone.joint)) {
                    pieces_.push_back({bone, 0.58F * unit_});
                    pieces_.back().rod.radius = (bone.joint == hand ? 1.1F : 0.62F) * unit_;
                }
            return;
        }
        const float out = sideSign(arm.side);
        for (const float z : {-1.1F, 0.0F, 1.1F})
            add(hand, place(hand) + step(2 * out, 0, 0.7F * z), place(hand) + step(8 * out, 0, z), 1.25F, 0.85F);
        add(hand, place(hand) + step(2 * out, 0, 1), place(hand) + step(4.6F * out, -0.4F, 3.2F), 1, 0.7F);
    }

    void addFoot(const LimbRoles& leg) {
        const Vec3& ankle = place(leg.end);
        const auto onSole = [&](float x, float radius, float z) {
            return Vec3(ankle.x() + x * unit_, radius * unit_, ankle.z() + z * unit_);
        };
        const JointIndex foot = character_.roles[leg.end];
        add(foot, ankle, onSole(0, 1.6F, 6), 1.9F, 1.6F);
        for (const float x : {-0.9F, 0.9F})
            add(foot, onSole(0.3F * x, 2, -1), onSole(x, 1.4F, 8), 2, 1.4F);
    }

    const Character& character_;
    const FigureShape& shape_;
    float unit_ = 0;
    std::vector<BodyPiece> pieces_;
};

} // namespace

std::vector<BodyPiece> mannequinFor(const Character& character, const FigureShape& shape) {
    if (canHaveSurface(character))
        return MannequinMaker(character, shape).person();
    if (isCreature(character) && !legChains(character.chains).empty())
        return MannequinMaker(character, shape).creature();
    return {};
}

} // namespace understudy::ui
