#include "core/solve/terms/term.h"

namespace understudy {
namespace {

class SceneryTerm : public Term {
public:
    SceneryTerm(const Actor& actor, const Scenery& scenery, const SolvedFrames& solved)
        : actor_(actor), scenery_(scenery), solved_(solved) {}

    WideFloat evaluate(FramePose& pose) const override {
        WideFloat cost = 0;
        if (scenery_.scene)
            cost += keepOut(pose, MeshObstacle(scenery_.scene->mesh), tuning::solidScene, actor_.effect(Stage::Floor));
        for (const PropBody& prop : scenery_.props)
            cost += keepOut(pose, MeshObstacle(prop.mesh, prop.placeAt(solved_.frames(pose.samples))),
                            tuning::solidProp, actor_.effect(Stage::PushOut));
        return cost;
    }

private:
    WideFloat keepOut(FramePose& pose, const Obstacle& obstacle, const RobustLoss& loss, float strength) const {
        const PosedProxy& proxy = pose.actors[actor_.index].proxy;
        const float scale = actor_.body.scale();
        return vectorised([&] {
            WideFloat cost = 0;
            for (int segment = 0; segment < actor_.body.size() && strength > 0; ++segment) {
                if (const int limb = actor_.body[segment].limb; limb != noLimb && !actor_.freeLimbs[limb])
                    continue;
                for (const Overlap& overlap : findOverlaps(
                         proxy, segment, obstacle, {firmHulls(actor_.body[segment]), tuning::skinWatch * scale}))
                    cost += pose.pushOut(proxy.hull(segment, overlap.hull), overlap, tuning::skinGive * scale, loss,
                                         scale, strength);
            }
            return cost;
        });
    }

    const Actor& actor_;
    const Scenery& scenery_;
    const SolvedFrames& solved_;
};

} // namespace

std::unique_ptr<Term> sceneryTerm(const Actor& actor, const Scenery& scenery, const SolvedFrames& solved) {
    return std::make_unique<SceneryTerm>(actor, scenery, solved);
}

} // namespace understudy
