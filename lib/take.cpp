#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/math/euler.h"
#include "core/rig/regraft.h"
#include "lib/attempt.h"
#include "lib/take_state.h"

namespace understudy::api {
namespace {

static_assert(sizeof(Quat) == 4 * sizeof(float));
constexpr std::size_t floatsOfTransform = sizeof(Transform) / sizeof(float);

const understudy::Take& listed(const Take::State& state) {
    std::call_once(state.treeOnce, [&] {
        state.inFileTree = state.take->character.fileTree.empty()
                               ? state.take
                               : std::make_shared<understudy::Take>(inFileTree(*state.take));
        state.rest = restPose(state.inFileTree->character.skeleton);
        state.restWorld = toWorld(state.inFileTree->character.skeleton, state.rest);
    });
    return *state.inFileTree;
}

Poses posesOf(const Clip& clip, int joints) {
    return {clip.empty() ? nullptr : clip.frame(0).front().rotation.coeffs().data(), std::size_t(clip.frameCount()),
            std::size_t(joints), floatsOfTransform};
}

template <class Value>
std::vector<Value> ofEachJoint(const Take::State& state, Value Joint::*member) {
    std::vector<Value> values;
    for (const Joint& joint : listed(state).character.skeleton.joints())
        values.push_back(joint.*member);
    return values;
}

} // namespace

Poses posesOf(LocalPoseView pose) {
    return {pose.empty() ? nullptr : pose.front().rotation.coeffs().data(), 1, pose.size(), floatsOfTransform};
}

std::vector<std::string> Take::names() const {
    return ofEachJoint(*state_, &Joint::name);
}

std::vector<int> Take::parents() const {
    return ofEachJoint(*state_, &Joint::parent);
}

std::vector<std::string> Take::roles() const {
    const Character& character = listed(*state_).character;
    std::vector<std::string> roles(character.skeleton.size());
    for (const Role role : allOf<Role>())
        if (character.roles.has(role))
            roles[character.roles[role]] = roleName(role);
    return roles;
}

double Take::frameTime() const {
    return state_->take->clip.frameTime();
}

Poses Take::local() const {
    const understudy::Take& take = listed(*state_);
    return posesOf(take.clip, take.character.skeleton.size());
}

Poses Take::world() const {
    constexpr std::size_t grain = 512;
    const understudy::Take& take = listed(*state_);
    const Skeleton& skeleton = take.character.skeleton;
    std::call_once(state_->worldOnce, [&] {
        state_->world = Clip::uninitialised(skeleton.size(), take.clip.frameCount(), take.clip.frameTime());
        parallelFor(take.clip.frameCount(), grain, [&](std::size_t begin, std::size_t end) {
            WorldPose pose;
            for (std::size_t frame = begin; frame < end; ++frame) {
                toWorld(skeleton, take.clip.frame(frame), pose);
                std::ranges::copy(pose.joints, state_->world.frame(frame).begin());
            }
        });
    });
    return posesOf(state_->world, skeleton.size());
}

Poses Take::rest() const {
    listed(*state_);
    return posesOf(state_->rest);
}

Poses Take::restWorld() const {
    listed(*state_);
    return posesOf(state_->restWorld.joints);
}

Result<std::vector<float>> Take::eulerAngles(std::string_view order) const {
    return attempted({}, [&] {
        const std::optional<RotationOrder> axes = rotationOrderFromName(order);
        if (!axes)
            throw UsageError(fmt::format("expected an order of rotations such as ZXY, not {}", excerpt(order)));
        const Clip& clip = listed(*state_).clip;
        const std::size_t joints = clip.jointCount();
        std::vector<float> angles(clip.frameCount() * joints * 3);
        parallelFor(joints, 8, [&](std::size_t begin, std::size_t end) {
            const auto at = [&](std::size_t frame, std::size_t joint) {
                return Eigen::Map<Vec3>(&angles[(frame * joints + joint) * 3]);
            };
            for (int frame = 0; frame < clip.frameCount(); ++frame)
                for (std::size_t joint = begin; joint < end; ++joint) {
                    const Vec3 found = toEuler(clip.frame(frame)[joint].rotation, *axes);
                    at(frame, joint) = frame == 0 ? found : nearestEuler(found, at(frame - 1, joint));
                }
        });
        return angles;
    });
}

std::string Take::infoJson() const {
    return infoJsonOf(listed(*state_), *state_);
}

std::string Take::infoText() const {
    return infoTextOf(listed(*state_), *state_);
}

std::vector<Take> Take::company() const {
    std::vector<Take> takes;
    for (const TakePtr& member : state_->company) {
        auto state = std::make_shared<State>();
        state->project = projectOf(heldItem(*member));
        state->pipeline = Pipeline().remembering();
        state->take = member;
        takes.emplace_back(std::move(state));
    }
    return takes;
}

Take loadedTake(const Pipeline& pipeline, const SceneItem& item, Diagnostics& diagnostics,
                const understudy::Progress& progress) {
    auto state = std::make_shared<Take::State>();
    state->project = projectOf(item);
    state->pipeline = pipeline;
    const LoadedPtr loaded = state->pipeline.load(item, {.withSurface = false}, progress);
    loaded->report(diagnostics);
    state->take = loaded->take;
    state->clipNames = loaded->clipNames;
    state->diagnostics = diagnostics;
    return Take(std::move(state));
}

SceneItem itemOf(const Take& take) {
    const Project& project = take.state().project;
    return project.character() == nullptr && project.clip().edits.empty() ? *project.take()
                                                                          : heldItem(*take.state().take);
}

SceneItem heldItem(const understudy::Take& take) {
    const Character& character = take.character;
    SceneItem item;
    item.asset.file = character.file.stem();
    item.asset.held = std::make_shared<Asset>(Asset{.file = item.asset.file,
                                                    .skeleton = character.skeleton,
                                                    .clip = take.clip,
                                                    .mesh = character.mesh,
                                                    .roles = character.roles,
                                                    .inCoreSpace = true});
    item.overrides.floor = character.floor / character.skeleton.space().metresPerUnit;
    item.overrides.repair = false;
    return item;
}

} // namespace understudy::api
