#include "tests/core/edit/rigs.h"

#include "core/base/text.h"
#include "core/builtin/builtin.h"
#include "core/import/understand.h"
#include "core/io/bvh/bvh_reader.h"
#include "core/io/bvh/bvh_writer.h"
#include "core/math/rotation.h"

#include <random>

namespace understudy::test {
namespace {

Vec3 randomVector(std::mt19937& random, float spread) {
    std::normal_distribution<float> normal(0, spread);
    return {normal(random), normal(random), normal(random)};
}

/// Rebuilds a take on `joints`, with each of its world poses changed by `change`.
Take rebuilt(const Take& take, std::vector<Joint> joints, FileSpace space,
             const std::function<void(WorldPose&)>& change) {
    const Skeleton shape(joints);
    const auto carry = [&](LocalPoseView from) {
        WorldPose world = toWorld(take.character.skeleton, from);
        change(world);
        LocalPose local(joints.size());
        toLocal(shape, world, local);
        return local;
    };
    const LocalPose rest = carry(restPose(take.character.skeleton));
    Take result{take.character, Clip(rest, take.clip.frameCount(), take.clip.frameTime())};
    for (int frame = 0; frame < take.clip.frameCount(); ++frame)
        std::ranges::copy(carry(take.clip.frame(frame)), result.clip.frame(frame).begin());
    result.character.reference.local = carry(take.character.reference.local);
    for (std::size_t joint = 0; joint < joints.size(); ++joint)
        joints[joint].rest = rest[joint];
    result.character.skeleton = Skeleton(joints, space);
    result.character.reference.world = toWorld(shape, result.character.reference.local);
    return result;
}

Take withAxes(const Take& take, FileSpace space, const std::function<Quat()>& nextAxes) {
    std::vector<Joint> joints = take.character.skeleton.joints();
    std::vector<Quat> axes;
    for (Joint& joint : joints) {
        axes.push_back(nextAxes());
        if (joint.endSite)
            joint.endSite = axes.back().conjugate() * *joint.endSite;
    }
    return rebuilt(take, joints, space, [&](WorldPose& world) {
        for (std::size_t joint = 0; joint < axes.size(); ++joint)
            world.joints[joint].rotation *= axes[joint];
    });
}

Take withDummyRoot(const Take& take) {
    std::vector<Joint> joints = take.character.skeleton.joints();
    for (Joint& joint : joints)
        ++joint.parent;
    joints.insert(joints.begin(), {"Dummy"});
    Take result = rebuilt(take, joints, take.character.skeleton.space(), [](WorldPose& world) {
        world.joints.insert(world.joints.begin(), {rotationAbout(Vec3::UnitX(), 1), {0.3F, 0.1F, 0}});
    });
    for (RoleBinding& binding : result.character.roles.bindings)
        binding.joint += binding.joint == noJoint ? 0 : 1;
    result.character.mesh.reset();
    return result;
}

} // namespace

Take walkOn(EditRig rig) {
    static const Take walk = [] {
        Diagnostics diagnostics;
        return understand(*builtinAsset("walk"), {}, diagnostics);
    }();
    std::mt19937 random(11);
    const FileSpace zUp{0.0254, UpAxis::Z};
    switch (rig) {
    case EditRig::BoneLocalAxes:
        return withAxes(walk, {0.01}, [&] { return fromRotationVector(randomVector(random, 1.5F)); });
    case EditRig::ZUp:
        return withAxes(walk, zUp, [&] { return zUp.toCore(); });
    case EditRig::DummyRoot:
        return withDummyRoot(walk);
    default:
        return walk;
    }
}

Take flailOn(EditRig rig) {
    Take take = editedBy(walkOn(rig), {"trim 0:40"});
    std::mt19937 random(13);
    for (JointIndex joint = take.character.roles[Role::Hips]; joint < take.clip.jointCount(); ++joint) {
        const Vec3 bias = randomVector(random, 0.2F);
        const Vec3 swing = randomVector(random, 0.2F);
        for (int frame = 0; frame < take.clip.frameCount(); ++frame)
            take.clip.frame(frame)[joint].rotation *= fromRotationVector(bias + swing * std::sin(0.1F * float(frame)));
    }
    for (int frame = 0; frame < take.clip.frameCount(); ++frame)
        take.clip.frame(frame)[take.character.roles[Role::Hips]].translation.x() += 1 + 0.01F * float(frame);
    return take;
}

EditList editsFrom(std::initializer_list<std::string_view> flags) {
    EditList list;
    for (std::string_view flag : flags) {
        const std::string_view name = takeWord(flag);
        list.push_back({parseEdit(*findEditKind(name), trimmed(flag))});
    }
    return list;
}

Take edited(Take take, const EditList& list, const EditContext& context) {
    Diagnostics diagnostics;
    return applyEdits(std::move(take), list, diagnostics, context);
}

Take editedBy(Take take, std::initializer_list<std::string_view> flags) {
    return edited(std::move(take), editsFrom(flags));
}

QString refusalOf(Take take, std::initializer_list<std::string_view> flags) {
    try {
        editedBy(std::move(take), flags);
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

Vec3 positionOf(const Take& take, Role role, int frame) {
    return worldTransform(take.character.skeleton, take.clip.frame(frame), take.character.roles[role]).translation;
}

float poseDistance(const Take& a, int frameOfA, const Take& b, int frameOfB) {
    const WorldPose first = toWorld(a.character.skeleton, a.clip.frame(frameOfA));
    const WorldPose second = toWorld(b.character.skeleton, b.clip.frame(frameOfB));
    float largest = 0;
    int compared = 0;
    for (JointIndex joint = std::max(a.character.roles[Role::Hips], 0); joint < a.clip.jointCount(); ++joint)
        if (const JointIndex other = b.character.skeleton.find(a.character.skeleton[joint].name); other != noJoint) {
            const float distance = (first.position(joint) - second.position(other)).norm();
            largest = std::isfinite(distance) ? std::max(largest, distance) : 1e9F;
            ++compared;
        }
    return compared < 10 ? 1e9F : largest;
}

float motionDistance(const Take& a, const Take& b) {
    if (a.clip.frameCount() != b.clip.frameCount())
        return 1e9F;
    float largest = 0;
    for (int frame = 0; frame < a.clip.frameCount(); ++frame)
        largest = std::max(largest, poseDistance(a, frame, b, frame));
    return largest;
}

float skinDistance(const Take& a, const Take& b, int frame) {
    const auto skin = [&](const Take& take) {
        const Skeleton& skeleton = take.character.skeleton;
        return skinPositions(take.character.mesh->parts.front(),
                             skinningTransforms(skeleton, toWorld(skeleton, take.clip.frame(frame))));
    };
    const std::vector<Vec3> first = skin(a);
    const std::vector<Vec3> second = skin(b);
    float largest = 0;
    for (std::size_t vertex = 0; vertex < first.size(); ++vertex)
        largest = std::max(largest, (first[vertex] - second[vertex]).norm());
    return largest;
}

Take throughBvh(const Take& take) {
    Diagnostics diagnostics;
    const FileSpace& space = take.character.skeleton.space();
    return understand(parseBvh(formatBvh(take.character.skeleton, take.clip, diagnostics), "take.bvh", diagnostics),
                      {.metresPerUnit = space.metresPerUnit, .up = space.up}, diagnostics);
}

} // namespace understudy::test
