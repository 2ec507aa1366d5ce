#include "core/solve/terms/term.h"

namespace understudy {
namespace {

constexpr RobustLoss solidScene{0.003F, 2000};
constexpr RobustLoss solidProp{0.004F, 700};

// Metres, on a body 175 cm tall.
constexpr float sceneryWatch = 0.035F;
constexpr float sceneryGive = 0.008F;

class SceneryTerm : public Term {
public:
    SceneryTerm(const Actor& actor, const Scenery& scenery, const SolvedFrames& solved)
        : actor_(actor), scenery_(scenery), solved_(solved) {}

    void add(FramePose& pose) override {
        if (scenery_.scene)
            keepOut(pose, MeshObstacle(scenery_.scene->mesh), solidScene, actor_.effect(Stage::Floor));
        for (const PropBody& prop : scenery_.props)
            keepOut(pose, MeshObstacle(prop.mesh, prop.track[solved_.frame(pose.sample)]), solidProp,
                    actor_.effect(Stage::PushOut));
    }

private:
    void keepOut(FramePose& pose, const Obstacle& obstacle, const RobustLoss& firmness, float strength) const {
        const PosedProxy& proxy = pose.actors[actor_.index].proxy;
        const float scale = actor_.body.scale();
        for (int segment = 0; segment < actor_.body.size() && strength > 0; ++segment) {
            if (const int limb = actor_.body[segment].limb; limb != noLimb && !actor_.freeLimbs[limb])
                continue;
            for (const Overlap& overlap : findOverlaps(proxy, segment, allHulls, obstacle, sceneryWatch * scale)) {
                const PosedHull hull = proxy.hull(segment, overlap.hull);
                const float depth = overlap.depth - sceneryGive * scale;
                pose.problem.addBound(
                    pose.linkage.moveRow(hull.link, noLink, hull.outermost(-overlap.normal), overlap.normal), depth,
                    firmness.weight(std::max(depth, 0.0F), scale, strength));
            }
        }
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
