#include "core/retarget/stages/leg_fold.h"

#include "core/math/rotation.h"

namespace understudy {
namespace {

constexpr float leastShare = radians(30); ///< A joint that stands straight folds like one that is bent this much.
constexpr float furthestBend = radians(150);
constexpr float straightest = -0.8F; ///< Of the standing bends. The rest is kept, so that no joint locks.
constexpr float mostFolded = 4;
constexpr float easedReach = 0.04F; ///< Of its length: over the last of its reach, a leg straightens ever more slowly.
constexpr int halvings = 16;

} // namespace

LegFold::LegFold(const LimbChain& leg, const WorldPose& reference) {
    for (std::size_t i = 0; i + 1 < leg.joints.size(); ++i) {
        const Vec3 bone = reference.position(leg.joints[i + 1]) - reference.position(leg.joints[i]);
        const Vec3 above = i == 0 ? bone : bones_.back().vector;
        bones_.push_back({bone, leg.hinges[i], std::atan2(above.cross(bone).dot(leg.hinges[i]), above.dot(bone))});
    }
}

/// An amount of 0 is the standing leg, -1 a straight one, and 1 one that is bent twice as far. Gives the hip to the
/// paw.
Vec3 LegFold::fold(float amount, std::vector<Quat>& turns) const {
    turns.assign(bones_.size(), Quat::Identity());
    Vec3 line = bones_[0].vector;
    for (std::size_t i = 1; i < bones_.size(); ++i) {
        const Bone& bone = bones_[i];
        const float share = std::max(bone.angle, amount > 0 ? leastShare : 0);
        turns[i] = turns[i - 1] *
                   rotationAbout(bone.hinge, std::min(amount * share, std::max(furthestBend - bone.angle, 0.0F)));
        line += turns[i] * bone.vector;
    }
    return line;
}

void LegFold::reach(const Vec3& hipToPaw, std::vector<Quat>& turns) const {
    const float standing = fold(0, turns).norm();
    const float longest = fold(straightest, turns).norm();
    const float easing = std::min(easedReach * longest, longest - standing);
    float wanted = hipToPaw.norm();
    if (const float over = wanted - (longest - easing); over > 0 && easing > 0)
        wanted = longest - easing * std::exp(-over / easing);
    float open = wanted < standing ? 0 : straightest;
    float closed = wanted < standing ? mostFolded : 0;
    for (int step = 0; step < halvings; ++step) {
        const float middle = (open + closed) / 2;
        (fold(middle, turns).norm() > wanted ? open : closed) = middle;
    }
    const Quat swing = rotationBetween(fold((open + closed) / 2, turns), hipToPaw);
    for (Quat& turn : turns)
        turn = swing * turn;
}

} // namespace understudy
