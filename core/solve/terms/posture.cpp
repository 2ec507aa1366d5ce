#include "core/math/rotation.h"
#include "core/solve/terms/term.h"

namespace understudy {
namespace {

class PostureTerm : public Term {
public:
    float evaluate(FramePose& pose) const override { return pose.linkage.addPriors(pose.problem, pose.corrections, 0); }
};

/// Without this, the cheapest way for two arms to clear a chest and each other is up, with hunched shoulders.
class ClaspTerm : public Term {
public:
    explicit ClaspTerm(const Actor& actor) : actor_(actor) {}

    float evaluate(FramePose& pose) const override {
        const PosedActor& posed = pose.actors[actor_.index];
        float cost = 0;
        for (const Side side : allOf<Side>()) {
            const float share = actor_.clasped[pose.sample] * (1 - actor_.hands[side].onHead[pose.sample]);
            if (share <= 1e-3F)
                continue;
            const int limb = static_cast<int>(armOf(side));
            const LimbChain& arm = actor_.body.rig().limbs[limb];
            const LinkPair links{posed.proxy.link(arm.end()), actor_.baseOf(limb)};
            const Vec3& copied = posed.copiedWorld.position(arm.end());
            const Vec3 wrist = pose.linkage.motion(links.link) * copied;
            const Vec3 up = pose.linkage.motion(links.other).turn.col(1);
            const float drop = (pose.linkage.motion(links.other) * copied - wrist).dot(up);
            constexpr float adultArm = 0.6F;
            cost += pose.pullAlong(links, wrist, up, drop, tuning::claspHeight(drop, arm.length / adultArm, share));
            const Vec3 angle =
                rotationVector(pose.linkage.turn(links.other) * pose.linkage.turn(links.link).conjugate());
            cost += pose.rotate(links, angle, tuning::claspAim(angle.norm(), 1, share));
            if (arm.clavicle == noJoint)
                continue;
            const LinkPair collar{posed.proxy.link(arm.clavicle), links.other};
            const Vec3& socket = posed.copiedWorld.position(arm.joints[0]);
            const Vec3 shoulder = pose.linkage.motion(collar.link) * socket;
            const Vec3 back = pose.linkage.motion(collar.other) * socket - shoulder;
            cost += pose.pull(collar, shoulder, back, tuning::claspShoulders(back.norm(), actor_.body.scale(), share));
        }
        return cost;
    }

private:
    const Actor& actor_;
};

} // namespace

std::unique_ptr<Term> postureTerm() {
    return std::make_unique<PostureTerm>();
}

std::unique_ptr<Term> claspTerm(const Actor& actor) {
    return std::make_unique<ClaspTerm>(actor);
}

} // namespace understudy
