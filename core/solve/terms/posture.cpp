#include "core/solve/terms/term.h"

namespace understudy {
namespace {

class PostureTerm : public Term {
public:
    WideFloat evaluate(FramePose& pose) const override {
        return pose.linkage.addPriors(pose.problem, pose.corrections, 0);
    }
};

/// Without this, the cheapest way for two arms to clear a chest and each other is up, with hunched shoulders.
class ClaspTerm : public Term {
public:
    explicit ClaspTerm(const Actor& actor) : actor_(actor) {}

    WideFloat evaluate(FramePose& pose) const override {
        return vectorised([&] {
            WideFloat cost = 0;
            for (const Side side : allOf<Side>())
                if (const WideFloat share =
                        pose.samples.read(actor_.clasped) * (1 - pose.samples.read(actor_.hands[side].onHead));
                    anyLane(share > negligible))
                    cost += addArm(pose, static_cast<int>(armOf(side)), share);
            return cost;
        });
    }

private:
    static constexpr float negligible = 1e-3F;

    WideFloat addArm(FramePose& pose, int limb, const WideFloat& share) const {
        const PosedActor& posed = pose.actors[actor_.index];
        const WideMask lanes = share > negligible;
        const LimbChain& arm = actor_.body.rig().limbs[limb];
        const LinkPair links{posed.proxy.link(arm.end()), actor_.baseOf(limb)};
        const WideTransform& base = pose.linkage.motion(links.other);
        const WideVec3& copied = posed.copiedWorld.position(arm.end());
        const WideVec3 wrist = pose.linkage.motion(links.link) * copied;
        const WideVec3 up = base.rotation * WideVec3(0, 1, 0);
        const WideFloat drop = (base * copied - wrist).dot(up);
        constexpr float adultArm = 0.6F;
        WideFloat cost =
            pose.pullAlong(links, wrist, up, drop, tuning::claspHeight(drop, arm.length / adultArm, share).in(lanes));
        const WideVec3 angle = rotationVector(base.rotation * pose.linkage.turn(links.link).conjugate());
        cost += pose.rotate(links, angle, tuning::claspAim(angle.norm(), 1, share).in(lanes));
        if (arm.clavicle == noJoint)
            return cost;
        const LinkPair collar{posed.proxy.link(arm.clavicle), links.other};
        const WideVec3& socket = posed.copiedWorld.position(arm.joints[0]);
        const WideVec3 shoulder = pose.linkage.motion(collar.link) * socket;
        const WideVec3 back = base * socket - shoulder;
        return cost + pose.pull(collar, shoulder, back,
                                tuning::claspShoulders(back.norm(), actor_.body.scale(), share).in(lanes));
    }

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
