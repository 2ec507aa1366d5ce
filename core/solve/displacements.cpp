#include "core/solve/displacements.h"

#include "core/solve/egocentric.h"

namespace understudy {

std::vector<Displacement> displacements(const Body& body, const WorldPose& pose) {
    const SurfaceModel model(body.character, *body.surface);
    const WidePose inLanes(pose);
    const PosedBody posed(model, inLanes);
    std::vector<Displacement> all;
    for (const Limb limb : allOf<Limb>())
        for (const Ball& ball : {endBall(posed, limb), posed.middleBall(limb)}) {
            const std::size_t first = all.size();
            float total = 1e-12F;
            for (const BodyPart part : partsFacing(limb))
                if (const auto hit =
                        posed.skin[part].nearest(ball.centre, ball.radius + SkinGoal::range * model.scale())) {
                    all.push_back({limb, hit.skin.position.lane(0), ball.centre.lane(0),
                                   weightAtGap((hit.distance - ball.radius) / model.scale())[0]});
                    total += all.back().weight;
                }
            for (std::size_t i = first; i < all.size(); ++i)
                all[i].weight /= total;
        }
    return all;
}

} // namespace understudy
