#include "tests/support/synthetic_animal.h"

#include "core/anim/mesh_tools.h"
#include "core/math/rotation.h"

#include <fmt/format.h>

namespace understudy::test {
namespace {

constexpr float wristHeight = 0.06F;

class AnimalBuilder {
public:
    explicit AnimalBuilder(const AnimalOptions& options) : options_(options), back_(options.sprawls ? 0.2F : 0.6F) {}

    Asset build() {
        std::vector<JointIndex> spine;
        add("Root", noJoint, Vec3::Zero());
        for (int i = 0; i < options_.spineJoints; ++i)
            spine.push_back(add(fmt::format("Spine{}", i), i == 0 ? 0 : spine.back(),
                                {0, back_ + 0.03F, options_.bodyLength * i / std::max(options_.spineJoints - 1, 1)},
                                i == 0 ? 0 : 0.08F));
        addHead(spine.back());
        JointIndex tail = spine.front();
        for (int i = 0; i < options_.tailJoints; ++i)
            tail = add(fmt::format("Tail{}", i), tail, {0, back_ + 0.05F - 0.02F * i, -0.08F - 0.1F * i}, 0.02F);
        if (options_.tailJoints > 0)
            end(tail, places_[tail] + Vec3(0, -0.02F, -0.1F), 0.02F);
        for (int pair = 0; pair < options_.pairs; ++pair)
            for (const Side side : allOf<Side>())
                addLeg(pair, side,
                       spine[(options_.pairs - 1 - pair) * (spine.size() - 1) / std::max(options_.pairs - 1, 1)]);
        Asset asset{.file = "animal.bvh", .skeleton = Skeleton(joints_)};
        skin_.normals = smoothNormals(skin_);
        if (options_.skinned)
            asset.mesh = std::make_shared<SkinnedMesh>(SkinnedMesh{{skin_}});
        return asset;
    }

private:
    /// The bone from the parent gets a skin of this radius.
    JointIndex add(std::string name, JointIndex parent, const Vec3& place, float radius = 0) {
        const Vec3 from = parent == noJoint ? Vec3::Zero() : places_[parent];
        joints_.push_back({std::move(name), parent, {Quat::Identity(), (place - from) * options_.size}, {}, {}});
        places_.push_back(place);
        if (radius > 0)
            addSkin(parent, place, radius);
        return static_cast<JointIndex>(joints_.size() - 1);
    }

    void end(JointIndex joint, const Vec3& place, float radius) {
        joints_[joint].endSite = (place - places_[joint]) * options_.size;
        addSkin(joint, place, radius);
    }

    /// A box about the bone, in rings of four vertices.
    void addSkin(JointIndex joint, const Vec3& to, float radius) {
        constexpr std::uint32_t rings = 4;
        const Vec3 bone = to - places_[joint];
        const Vec3 x = directionOr(across(Vec3::UnitX(), bone.normalized()), Vec3::UnitZ()) * radius;
        const Vec3 y = bone.normalized().cross(x);
        const auto first = static_cast<std::uint32_t>(skin_.positions.size());
        for (std::uint32_t ring = 0; ring < rings; ++ring)
            for (const Vec3& out : {Vec3(x + y), Vec3(y - x), Vec3(-x - y), Vec3(x - y)}) {
                const Vec3 point = places_[joint] + bone * ring / (rings - 1) + out;
                skin_.positions.emplace_back(Vec3(point.x(), std::max(point.y(), 0.0F), point.z()) * options_.size);
                skin_.weights.push_back(rigidWeights(joint));
            }
        for (std::uint32_t v = 0; v < 4 * (rings - 1); ++v) {
            const std::uint32_t a = first + v;
            const std::uint32_t b = first + v / 4 * 4 + (v + 1) % 4;
            skin_.triangles.insert(skin_.triangles.end(), {{a, b, b + 4}, {a, b + 4, a + 4}});
        }
    }

    void addHead(JointIndex joint) {
        const Vec3 start = places_[joint];
        for (int i = 0; i <= options_.neckJoints; ++i)
            joint = add(i == options_.neckJoints ? "Head" : fmt::format("Neck{}", i), joint,
                        start + Vec3(0, 0.16F, 0.22F) * (i + 1) / (options_.neckJoints + 1), 0.04F);
        const Vec3 head = places_[joint];
        addSkin(joint, head + Vec3(0, -0.03F, 0.2F), 0.05F);
        for (const Side side : allOf<Side>()) {
            const Vec3 ear(0.04F * sideSign(side), 0.05F, 0);
            end(add(side == Side::Left ? "Ear_L" : "Ear_R", joint, head + ear), head + ear * 2, 0.01F);
        }
    }

    /// From the hip to the wrist. Bends alternate, and the first goes back in a foreleg.
    std::vector<Vec3> legPoints(int pair, float sign, float z) const {
        const float x = options_.width * sign;
        if (options_.sprawls) {
            const float fan = 0.25F * (static_cast<float>(options_.pairs - 1) / 2 - static_cast<float>(pair));
            return {{x, back_, z},
                    {x + 0.25F * sign, 0.45F, z + fan / 2},
                    {x + 0.5F * sign, 0.3F, z + fan},
                    {x + 0.65F * sign, 0.02F, z + 1.2F * fan}};
        }
        std::vector<Vec3> points;
        const float bend = pair == 0 && options_.pairs > 1 ? -0.09F : 0.09F;
        for (int i = 0; i <= options_.legBones; ++i) {
            const float zigzag = i == 0 || i == options_.legBones ? 0 : i % 2 == 1 ? bend : -bend / 2;
            points.emplace_back(x, std::lerp(back_, wristHeight, static_cast<float>(i) / options_.legBones),
                                z + zigzag);
        }
        return points;
    }

    void addLeg(int pair, Side side, JointIndex joint) {
        const char letter = side == Side::Left ? 'L' : 'R';
        const std::vector<Vec3> points = legPoints(pair, sideSign(side), places_[joint].z());
        if (options_.girdles)
            joint = add(fmt::format("Girdle{}_{}", pair, letter), joint, points[0].cwiseProduct(Vec3(0.3F, 1, 1)));
        for (std::size_t i = 0; i + 1 < points.size(); ++i)
            joint = add(fmt::format("Leg{}_{}_{}", pair, i, letter), joint, points[i], i > 0 ? 0.025F : 0);
        if (options_.loosePaws)
            end(joint, points.back(), 0.02F);
        const JointIndex paw = add(fmt::format("Paw{}_{}", pair, letter), options_.loosePaws ? 0 : joint, points.back(),
                                   options_.loosePaws ? 0 : 0.02F);
        const Vec3 ball(points.back().x(), 0.015F, points.back().z() + 0.04F);
        end(add(fmt::format("Toe{}_{}", pair, letter), paw, ball, 0.02F), ball + Vec3(0, -0.015F, 0.04F), 0.015F);
    }

    AnimalOptions options_;
    float back_; ///< The height of the hips.
    std::vector<Joint> joints_;
    std::vector<Vec3> places_;
    MeshPart skin_;
};

/// Bends the first two bones in the leg's plane. The others, and the paw, keep their directions.
void placePaw(const Skeleton& skeleton, int pair, char letter, const Vec3& goal, LocalPoseRef pose) {
    const auto bone = [&](int i) { return skeleton.find(fmt::format("Leg{}_{}_{}", pair, i, letter)); };
    const JointIndex paw = skeleton.find(fmt::format("Paw{}_{}", pair, letter));
    const JointIndex third = bone(2) == noJoint ? paw : bone(2);
    const WorldPose world = toWorld(skeleton, pose);
    const WorldPose rest = toWorld(skeleton, restPose(skeleton));
    const Vec3 upper = rest.position(bone(1)) - rest.position(bone(0));
    const Vec3 lower = rest.position(third) - rest.position(bone(1));
    const Vec3 line = goal - (rest.position(paw) - rest.position(third)) - world.position(bone(0));
    const float cosine =
        (upper.squaredNorm() + line.squaredNorm() - lower.squaredNorm()) / (2 * upper.norm() * line.norm());
    const float opening = std::copysign(std::acos(std::min(cosine, 1.0F)), -upper.z());
    const Quat first = rotationBetween(upper, rotationAbout(Vec3::UnitX(), opening) * line);
    const Quat second = rotationBetween(lower, line - first * upper);
    pose[bone(0)].rotation = first;
    pose[bone(1)].rotation = first.conjugate() * second;
    if (skeleton.isAncestor(bone(1), third))
        pose[third].rotation = second.conjugate();
    if (!skeleton.isAncestor(bone(1), paw))
        pose[paw].translation = goal - world.position(0);
}

} // namespace

Asset syntheticAnimal(const AnimalOptions& options) {
    return AnimalBuilder(options).build();
}

Asset syntheticTrot(const AnimalOptions& options, int frames) {
    constexpr float cycleFrames = 24;
    constexpr float duty = 0.6F;
    const float stride = 0.4F * options.size;
    Asset asset = syntheticAnimal(options);
    const Skeleton& skeleton = asset.skeleton;
    const WorldPose rest = toWorld(skeleton, restPose(skeleton));
    asset.clip = Clip(restPose(skeleton), frames, 1.0 / 30);
    for (int f = 0; f < frames; ++f) {
        const LocalPoseRef pose = asset.clip.frame(f);
        const float cycles = static_cast<float>(f) / cycleFrames;
        pose[0].translation = {0, (0.006F * std::sin(4 * pi * cycles) - 0.02F) * options.size, stride * cycles};
        pose[skeleton.find("Head")].rotation = rotationAbout(Vec3::UnitY(), 0.4F * std::sin(2 * pi * cycles));
        if (options.tailJoints > 0)
            pose[skeleton.find("Tail0")].rotation = rotationAbout(Vec3::UnitY(), 0.5F * std::cos(2 * pi * cycles));
        for (int leg = 0; leg < 2 * options.pairs; ++leg) {
            const char letter = leg % 2 == 0 ? 'L' : 'R';
            const float lead = (leg / 2 + leg) % 2 == 0 ? 0 : 0.5F;
            const float steps = std::floor(cycles + lead);
            const float swing = smoothStep(duty, 1, cycles + lead - steps);
            const Vec3 moved(0, 0.07F * options.size * std::sin(pi * swing),
                             stride * (steps - lead + swing + duty / 2));
            placePaw(skeleton, leg / 2, letter,
                     rest.position(skeleton.find(fmt::format("Paw{}_{}", leg / 2, letter))) + moved, pose);
        }
    }
    return asset;
}

} // namespace understudy::test
