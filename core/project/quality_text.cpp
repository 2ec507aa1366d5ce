#include "core/project/run.h"

#include <nlohmann/json.hpp>

namespace understudy {
namespace {

/// Micrometres: the digits beyond are noise.
double toSixDecimals(float value) {
    return std::round(value * 1e6) / 1e6;
}

nlohmann::ordered_json figureJson(const Figure& figure) {
    auto frames = nlohmann::ordered_json::array();
    for (const WorstFrame& worst : figure.worstFrames)
        frames.push_back(
            {{"frame", worst.frame}, {"limb", limbRoles[worst.limb].name}, {"value", toSixDecimals(worst.value)}});
    return {{"mean", toSixDecimals(figure.mean)},
            {"worst", toSixDecimals(figure.worst)},
            {"faulty_frames", figure.faultyFrames},
            {"worst_frames", frames}};
}

} // namespace

std::string qualityText(const QualityReport& report) {
    nlohmann::ordered_json json{{"version", 1}, {"frames", report.frames}};
    for (const Measure measure : allOf<Measure>())
        json[std::string(measureName(measure))] = {{"unit", measure == Measure::FootSkate ? "m/s" : "m"},
                                                   {"before", figureJson(report.before[measure])},
                                                   {"after", figureJson(report.after[measure])}};
    return json.dump(2) + "\n";
}

} // namespace understudy
