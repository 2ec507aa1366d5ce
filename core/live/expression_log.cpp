#include "core/live/expression_log.h"

#include "core/io/gltf/vrm_expressions.h"

namespace understudy {

void ExpressionLog::add(int frame, const Expressions& expressions) {
    for (const auto& [name, value] : expressions) {
        const auto known = std::ranges::find(latest_, name, &ExpressionValue::name);
        if (known == latest_.end() ? value == 0 || latest_.size() == mostExpressions : known->value == value)
            continue;
        const Change change{frame, static_cast<int>(known - latest_.begin()), value};
        setExpression(latest_, name, value);
        if (!file_)
            file_.reset(std::tmpfile());
        if (!file_ || std::fwrite(&change, sizeof change, 1, file_.get()) != 1)
            throw Error("cannot keep the recording's expressions in a temporary file");
    }
}

std::vector<ScalarCurve> ExpressionLog::curves(int frames) {
    if (!file_)
        return {};
    constexpr float unchanged = std::numeric_limits<float>::infinity();
    std::vector<ScalarCurve> all;
    for (const ExpressionValue& expression : latest_)
        all.push_back({std::string(gltf::vrm1ExpressionName(expression.name)), std::vector(frames, unchanged)});
    std::rewind(file_.get());
    for (Change change; std::fread(&change, sizeof change, 1, file_.get()) == 1 && change.frame < frames;)
        all[change.expression].values[change.frame] = change.value;
    for (ScalarCurve& curve : all)
        for (float held = 0; float& value : curve.values)
            value = held = value == unchanged ? held : value;
    return all;
}

} // namespace understudy
