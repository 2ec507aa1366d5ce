#include "core/solve/terms/term.h"

namespace understudy {
namespace {

class SceneryTerm : public Term {
public:
    SceneryTerm(const Actor& actor, const Scenery& scenery, const SolvedFrames& solved)
        : actor_(actor), scenery_(scenery), solved_(solved) {}

    float evaluate(FramePose& pose) const override {
        float cost = 0;
        if (scenery_.scene)
            cost += keepOut(pose, MeshObstacle(scenery_.scene->mesh), tuning::solidScene, actor_.effect(Stage::Floor));
        for (const PropBody& prop : scenery_.props)
            cost += keepOut(pose, MeshObstacle(prop.mesh, prop.track[solved_.frame(pose.sample)]), tuning::solidProp,
                            actor_.effect(Stage::PushOut));
        return cost;
    }

private:
    float keepOut(FramePose& pose, const Obstacle& obstacle, const RobustLoss& loss, float strength) const {
        const PosedProxy& proxy = pose.actors[actor_.index].proxy;
        const float scale = actor_.body.scale();
        float cost = 0;
        for (int segment = 0; segment < actor_.body.size() && strength > 0; ++segment) {
            if (const int limb = actor_.body[segment].limb; limb != noLimb && !actor_.freeLimbs[limb])
                continue;
            for (const Overlap& overlap :
                 findOverlaps(proxy, segment, firmHulls(actor_.body[segment]), obstacle, tuning::skinWatch * scale)) {
                const PosedHull hull = proxy.hull(segment, overlap.hull);
                cost += pose.push({hull.link}, hull.outermost(-overlap.normal), overlap.normal,
                                  overlap.depth - tuning::skinGive * scale, loss, scale, strength);
            }
        }
        return cost;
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
