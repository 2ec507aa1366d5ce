#include "core/solve/posed_body.h"

namespace understudy {

PosedBody::PosedBody(const SurfaceModel& surfaceModel, const WidePose& worldPose)
    : model(surfaceModel), pose(worldPose) {
    vectorised([&] {
        for (const BodyPart part : allOf<BodyPart>())
            skin[part].place(model.field(part), model.stations(part),
                             [&](JointIndex own) { return WideMotion::of(carrier(own)); });
        for (const Side side : allOf<Side>()) {
            for (const HandPoint point : allOf<HandPoint>())
                hands[side][point] = ball(model.hand(side)[point]);
            palmNormals[side] = model.underside(armOf(side), pose);
        }
    });
}

} // namespace understudy
