#include "core/project/routes.h"

#include "core/io/path/path_file.h"

namespace understudy {

std::vector<Vec2> readRoute(const edits::Route& route, Diagnostics& diagnostics) {
    if (route.file.empty())
        return {};
    std::vector<Vec2> points = readPath(route.file, route.up, diagnostics);
    for (Vec2& point : points)
        point *= static_cast<float>(route.scale);
    return points;
}

} // namespace understudy
