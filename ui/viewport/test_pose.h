#pragma once

#include "ui/viewport/stage.h"

// The mapping editor's test: the same part of both rigs moves, and then the next. Under a wrong map they differ.
namespace understudy::ui {

struct TestStep {
    struct Turn {
        MapPart part;
        Vec3 degreesWorld; ///< An axis times an angle, shared among the part's joints.
    };

    QString name;
    std::vector<Turn> turns; ///< From the tip inward.
    float amount = 0;        ///< It swells from 0 to 1, and returns.
};

TestStep testStepAt(const Stage& stage, double seconds);
void applyTestPose(WorldPose& pose, const Character& character, const TestStep& step);

} // namespace understudy::ui
