#include "ui/viewport/test_pose.h"

#include "core/math/rotation.h"
#include "core/rig/chains.h"
#include "ui/document/map_faults.h"
#include "ui/widgets/text.h"

namespace understudy::ui {
namespace {

constexpr double secondsPerTestStep = 1.2;

std::vector<TestStep> stepsByRoles() {
    std::vector<TestStep> steps;
    for (const LimbRoles& limb : limbRoles) {
        const float out = sideSign(limb.side);
        const Vec3 lower = limb.isArm ? Vec3(0, 0, 70 * out) : Vec3(80, 0, 0);
        const Vec3 upper = limb.isArm ? Vec3(0, 0, 30 * out) : Vec3(-55, 0, 25 * out);
        steps.push_back({spokenName(limb.name), {{{limb.lower}, lower}, {{limb.upper}, upper}}});
    }
    const Vec3 lean(0, 0, 12);
    const Vec3 look(0, 30, 0);
    steps.push_back({QObject::tr("Spine"), {{{Role::UpperChest}, lean}, {{Role::Chest}, lean}, {{Role::Spine}, lean}}});
    steps.push_back({QObject::tr("Head"), {{{Role::Head}, look}, {{Role::Neck}, look}}});
    return steps;
}

std::vector<TestStep> stepsByChains(const Stage& stage) {
    std::vector<TestStep> steps;
    for (const Figure& figure : stage.figures())
        for (const Chain& chain : figure.character().chains)
            if (const QString name = spokenName(chain.name); std::ranges::count(steps, name, &TestStep::name) == 0)
                steps.push_back(
                    {name, {{{.chain = chain.name}, sideOfLeg(chain.name) ? Vec3(-110, 0, 0) : Vec3(0, 50, 0)}}});
    return steps;
}

} // namespace

TestStep testStepAt(const Stage& stage, double seconds) {
    const std::vector<TestStep> steps = stage.mapsChains() ? stepsByChains(stage) : stepsByRoles();
    if (steps.empty())
        return {};
    const double place = seconds / secondsPerTestStep;
    TestStep step = steps[static_cast<std::size_t>(place) % steps.size()];
    const auto share = static_cast<float>(place - std::floor(place));
    step.amount = smoothStep(0, 0.4F, share) * smoothStep(1, 0.6F, share);
    return step;
}

void applyTestPose(WorldPose& pose, const Character& character, const TestStep& step) {
    for (const TestStep::Turn& turn : step.turns) {
        const std::vector<JointIndex> joints = jointsOf(character, turn.part);
        for (const JointIndex pivot : joints) {
            const Quat rotation =
                fromRotationVector(turn.degreesWorld * radians(step.amount / static_cast<float>(joints.size())));
            const Transform about{rotation, pose.position(pivot) - rotation * pose.position(pivot)};
            for (JointIndex joint = pivot; joint < character.skeleton.size(); ++joint)
                if (character.skeleton.isAncestor(pivot, joint))
                    pose[joint] = about * pose[joint];
        }
    }
}

} // namespace understudy::ui
