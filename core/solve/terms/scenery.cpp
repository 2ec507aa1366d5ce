#include "core/solve/terms/term.h"

namespace understudy {
namespace {

constexpr Firmness solidScene{0.003F, 2000};
constexpr Firmness solidProp{0.004F, 700};

// Metres, on a body 175 cm tall.
constexpr float sceneryWatch = 0.035F;
constexpr float sceneryGive = 0.008F;

class SceneryTerm : public Term {
public:
    SceneryTerm(const Actor& actor, const Scenery& scenery, const Keys& keys)
        : actor_(actor), scenery_(scenery), keys_(keys) {}

    void add(KeyPose& pose) override {
        if (scenery_.scene)
            keepOut(pose, MeshObstacle(scenery_.scene->mesh), solidScene, actor_.effect(Stage::Floor));
        for (const PropBody& prop : scenery_.props)
            keepOut(pose, MeshObstacle(prop.mesh, prop.track[keys_.frame(pose.key)]), solidProp,
                    actor_.effect(Stage::PushOut));
    }

private:
    void keepOut(KeyPose& pose, const Obstacle& obstacle, const Firmness& firmness, float strength) const {
        const PosedFlesh& flesh = pose.actors[actor_.index].flesh;
        const float scale = actor_.body.scale();
        for (int segment = 0; segment < actor_.body.size() && strength > 0; ++segment) {
            if (const int limb = actor_.body[segment].limb; limb != noLimb && !actor_.freeLimbs[limb])
                continue;
            for (const Overlap& overlap : findOverlaps(flesh, segment, allHulls, obstacle, sceneryWatch * scale)) {
                const PosedHull hull = flesh.hull(segment, overlap.hull);
                const float depth = overlap.depth - sceneryGive * scale;
                pose.problem.addBound(
                    pose.linkage.moveRow(hull.link, noLink, hull.outermost(-overlap.normal), overlap.normal), depth,
                    firmness.weight(std::max(depth, 0.0F), scale, strength));
            }
        }
    }

    const Actor& actor_;
    const Scenery& scenery_;
    const Keys& keys_;
};

} // namespace

std::unique_ptr<Term> sceneryTerm(const Actor& actor, const Scenery& scenery, const Keys& keys) {
    return std::make_unique<SceneryTerm>(actor, scenery, keys);
}

} // namespace understudy
