#include "tests/support/synthetic_rig.h"

#include "core/import/axes/file_space.h"
#include "core/math/rotation.h"

#include <fmt/format.h>
#include <numeric>
#include <random>

namespace understudy::test {
namespace {

class RigBuilder {
public:
    explicit RigBuilder(const RigOptions& options) : options_(options) {}

    Skeleton build() {
        const JointIndex root = options_.dummyRoot ? add("Reference", noJoint, {0, 0, 0}) : noJoint;
        const JointIndex hips = add("Hips", root, {0, 0.97F, 0});
        const JointIndex chest = addColumn("Spine", hips, options_.spineJoints, 0.1F, 0.36F);
        const JointIndex neck = addColumn("Neck", chest, options_.neckJoints, 0.15F, 0.2F);
        const float headHeight = worldTransform(Skeleton(joints_), restPose(Skeleton(joints_)), neck).translation.y();
        tip(add("Head", neck, {0, 1.58F - headHeight / options_.size, 0}), {0, 0.17F, 0});
        for (const Side side : allOf<Side>())
            addArm(side, chest);
        for (const Side side : allOf<Side>())
            addLeg(side, hips);
        return Skeleton(joints_);
    }

private:
    JointIndex add(std::string name, JointIndex parent, const Vec3& offset) {
        joints_.push_back({std::move(name), parent, {Quat::Identity(), offset * options_.size}, {}, {}});
        return static_cast<JointIndex>(joints_.size() - 1);
    }

    JointIndex add(Side side, std::string_view name, JointIndex parent, const Vec3& leftOffset) {
        return add(fmt::format("{}{}", side == Side::Left ? "Left" : "Right", name), parent,
                   {leftOffset.x() * sideSign(side), leftOffset.y(), leftOffset.z()});
    }

    void tip(JointIndex joint, const Vec3& offset) { joints_[joint].endSite = offset * options_.size; }

    /// The first joint is `first` above the parent and the last `last` above it.
    JointIndex addColumn(std::string_view name, JointIndex parent, int count, float first, float last) {
        for (int i = 0; i < count; ++i) {
            const float step = count == 1 ? (first + last) / 2 : (last - first) / static_cast<float>(count - 1);
            parent = add(i == 0 ? std::string(name) : fmt::format("{}{}", name, i), parent,
                         {0, i == 0 && count > 1 ? first : step, 0});
        }
        return parent;
    }

    void addArm(Side side, JointIndex chest) {
        const float length = options_.armLength;
        const JointIndex base = options_.clavicles ? add(side, "Shoulder", chest, {0.04F, 0.11F, 0}) : chest;
        const JointIndex upper = add(side, "Arm", base, options_.clavicles ? Vec3(0.14F, 0, 0) : Vec3(0.18F, 0.11F, 0));
        if (options_.twistJoints)
            add(side, "ArmTwist", upper, {0.04F, 0, 0});
        JointIndex lower = add(side, "ForeArm", upper, {0.28F * length, 0, 0});
        if (options_.twistJoints)
            lower = add(side, "ForeArmTwist", lower, {0.13F * length, 0, 0});
        const JointIndex hand = add(side, "Hand", lower, {(options_.twistJoints ? 0.13F : 0.26F) * length, 0, 0});
        if (options_.fingers)
            addFingers(side, hand);
        else
            tip(hand, {0.17F * sideSign(side), 0, 0});
    }

    void addFingers(Side side, JointIndex hand) {
        const std::array<std::pair<const char*, Vec3>, 5> bases{{{"Thumb", {0.025F, -0.01F, 0.025F}},
                                                                 {"Index", {0.09F, 0, 0.022F}},
                                                                 {"Middle", {0.092F, 0, 0}},
                                                                 {"Ring", {0.088F, 0, -0.02F}},
                                                                 {"Pinky", {0.08F, 0, -0.038F}}}};
        for (const auto& [name, base] : bases) {
            const Vec3 bone = base.y() < 0 ? Vec3(0.0225F, -0.0075F, 0.018F) : Vec3(0.028F, 0, 0);
            JointIndex joint = hand;
            for (int segment = 1; segment <= 3; ++segment)
                joint = add(side, fmt::format("Hand{}{}", name, segment), joint, segment == 1 ? base : bone);
            tip(joint, {bone.x() * sideSign(side), bone.y(), bone.z()});
        }
    }

    void addLeg(Side side, JointIndex hips) {
        const JointIndex upper = add(side, "UpLeg", hips, {0.09F, -0.05F, 0});
        const JointIndex foot = add(side, "Foot", add(side, "Leg", upper, {0, -0.43F, 0}), {0, -0.41F, 0});
        if (options_.toes)
            tip(add(side, "ToeBase", foot, {0, -0.06F, 0.13F}), {0, 0, 0.06F});
        else
            tip(foot, {0, -0.08F, 0.19F});
    }

    RigOptions options_;
    std::vector<Joint> joints_;
};

/// One frame. Each `wave` is a smooth curve of its own between -1 and 1, and is 0 while the figure stands.
class Performer {
public:
    Performer(const Skeleton& skeleton, LocalPoseRef pose, float seconds, float vigour, std::uint32_t seed)
        : skeleton_(skeleton), pose_(pose), seconds_(seconds), vigour_(vigour), random_(seed) {}

    void perform(float size) {
        const JointIndex hips = skeleton_.find("Hips");
        pose_[hips].translation += Vec3(0.4F * wave(), 0.02F * (wave() + vigour_), 0.6F * wave()) * size;
        pose_[hips].rotation = rotationAbout(Vec3::UnitY(), 0.7F + wave()) * fromRotationVector(waves(0.15F));
        bendColumn("Spine", waves(0.4F));
        bendColumn("Neck", waves(0.2F));
        set("Head", fromRotationVector(waves(0.3F)));
        for (const Side side : allOf<Side>()) {
            moveArm(side);
            set(side, "UpLeg",
                rotationAbout(Vec3::UnitX(), 0.4F * (wave() - vigour_)) * fromRotationVector(waves(0.1F)));
            set(side, "Leg", rotationAbout(Vec3::UnitX(), 0.6F * (wave() + vigour_)));
            set(side, "Foot", fromRotationVector(waves(0.2F)));
            set(side, "ToeBase", rotationAbout(Vec3::UnitX(), 0.2F * wave()));
        }
    }

private:
    float wave() {
        const float rate = 1.5F + static_cast<float>(random_() % 100) / 50;
        return vigour_ * std::sin(rate * seconds_ + static_cast<float>(random_() % 628) / 100);
    }

    Vec3 waves(float amplitude) { return Vec3{wave(), wave(), wave()} * amplitude; }

    void set(const std::string& name, const Quat& rotation) {
        if (const JointIndex joint = skeleton_.find(name); joint != noJoint)
            pose_[joint].rotation = rotation;
    }

    void set(Side side, const std::string& name, const Quat& left) {
        set((side == Side::Left ? "Left" : "Right") + name,
            Quat(left.w(), left.x(), left.y() * sideSign(side), left.z() * sideSign(side)));
    }

    void bendColumn(std::string_view name, const Vec3& bend) {
        const auto inColumn = [&](const Joint& joint) { return joint.name.starts_with(name); };
        const auto count = static_cast<float>(std::ranges::count_if(skeleton_.joints(), inColumn));
        for (const Joint& joint : skeleton_.joints())
            if (inColumn(joint))
                set(joint.name, fromRotationVector(bend / count));
    }

    void moveArm(Side side) {
        set(side, "Shoulder", fromRotationVector(waves(0.1F)));
        const Quat lowered = rotationAbout(Vec3::UnitZ(), -1.3F + 0.6F * (wave() + vigour_));
        set(side, "Arm", lowered * fromRotationVector(waves(0.4F)));
        set(side, "ForeArm", rotationAbout(Vec3::UnitY(), -0.2F - 0.7F * (wave() + vigour_)));
        const Quat twist = rotationAbout(Vec3::UnitX(), 0.9F * wave());
        set(side, "Hand", twist * fromRotationVector(waves(0.25F)));
        for (const char* finger : {"Thumb", "Index", "Middle", "Ring", "Pinky"}) {
            const Quat curl = rotationAbout(Vec3::UnitZ(), -0.3F * (wave() + vigour_));
            for (int segment = 1; segment <= 3; ++segment)
                set(side, fmt::format("Hand{}{}", finger, segment), curl);
        }
    }

    const Skeleton& skeleton_;
    LocalPoseRef pose_;
    float seconds_;
    float vigour_;
    std::mt19937 random_;
};

/// The same motion with each joint's axes turned by `axes`, and rest rotations that are still the identity.
Asset withAxes(Asset asset, const std::vector<Quat>& axes) {
    std::vector<Joint> joints = asset.skeleton.joints();
    for (JointIndex index = 0; index < asset.skeleton.size(); ++index) {
        Joint& joint = joints[index];
        const Transform fromParent{joint.parent == noJoint ? Quat::Identity() : axes[joint.parent].conjugate()};
        joint.rest.translation = fromParent * joint.rest.translation;
        if (joint.endSite)
            joint.endSite = axes[index].conjugate() * *joint.endSite;
        for (int frame = 0; frame < asset.clip.frameCount(); ++frame) {
            Transform& local = asset.clip.frame(frame)[index];
            local = fromParent * local * Transform{axes[index]};
        }
    }
    asset.skeleton = Skeleton(joints);
    return asset;
}

} // namespace

Asset syntheticRig(const RigOptions& options) {
    Asset asset;
    asset.file = "synthetic.bvh";
    asset.skeleton = RigBuilder(options).build();
    return asset;
}

Asset syntheticMotion(const RigOptions& options, int frames, std::uint32_t seed) {
    Asset asset = syntheticRig(options);
    asset.clip = Clip(restPose(asset.skeleton), frames, 1.0 / 30);
    for (int frame = 0; frame < frames; ++frame) {
        const float vigour = smoothStep(0.35F, 0.5F, static_cast<float>(frame) / static_cast<float>(frames));
        Performer(asset.skeleton, asset.clip.frame(frame), static_cast<float>(frame) / 30, vigour, seed)
            .perform(options.size);
    }
    return asset;
}

Take understood(Asset asset, const Overrides& overrides) {
    Diagnostics diagnostics;
    return understand(std::move(asset), overrides, diagnostics);
}

Asset inFileSpace(Asset asset, const FileSpace& space) {
    convertToCore(asset, {1 / space.metresPerUnit, UpAxis::Y});
    const Transform toFile{space.toCore().conjugate()};
    std::vector<Joint> joints = asset.skeleton.joints();
    joints[0].rest.translation = toFile * joints[0].rest.translation;
    asset.skeleton = Skeleton(joints);
    for (int frame = 0; frame < asset.clip.frameCount(); ++frame)
        asset.clip.frame(frame)[0] = toFile * asset.clip.frame(frame)[0];
    const std::vector<Quat> axes(joints.size(), space.toCore());
    return withAxes(std::move(asset), axes);
}

Asset withRandomAxes(Asset asset, std::uint32_t seed) {
    std::mt19937 random(seed);
    const auto number = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    std::vector<Quat> axes(asset.skeleton.size());
    for (Quat& turn : axes)
        turn = Quat{number(), number(), number(), number()}.normalized();
    return withAxes(std::move(asset), axes);
}

Asset withoutNames(Asset asset, std::uint32_t seed) {
    std::vector<Joint> joints = asset.skeleton.joints();
    std::vector<int> numbers(joints.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::shuffle(numbers.begin(), numbers.end(), std::mt19937(seed));
    for (std::size_t i = 0; i < joints.size(); ++i)
        joints[i].name = fmt::format("bone_{:03}", numbers[i]);
    asset.skeleton = Skeleton(joints, asset.skeleton.space());
    return asset;
}

Asset withLoweredArms(Asset asset, float radiansDown, float elbowBend) {
    std::vector<Quat> axes(asset.skeleton.size(), Quat::Identity());
    for (JointIndex joint = 0; joint < asset.skeleton.size(); ++joint)
        for (const Side side : allOf<Side>()) {
            const std::string prefix = side == Side::Left ? "Left" : "Right";
            if (asset.skeleton.isAncestor(asset.skeleton.find(prefix + "Arm"), joint))
                axes[joint] = rotationAbout(Vec3::UnitZ(), radiansDown * sideSign(side));
            if (asset.skeleton.isAncestor(asset.skeleton.find(prefix + "ForeArm"), joint))
                axes[joint] = rotationAbout(Vec3::UnitY(), elbowBend * sideSign(side)) * axes[joint];
        }
    return withAxes(std::move(asset), axes);
}

} // namespace understudy::test
