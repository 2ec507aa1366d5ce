#include "core/solve/settings.h"

namespace understudy {

std::string_view stageName(Stage stage) {
    static constexpr EnumArray<Stage, std::string_view> names{
        {"touches", "hand-to-hand", "orientation", "push-out", "foot-plants", "floor", "smoothing", "fingers"}};
    return names[stage];
}

} // namespace understudy
