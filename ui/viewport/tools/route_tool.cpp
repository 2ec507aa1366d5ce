#include "ui/document/route_changes.h"
#include "ui/viewport/picking.h"
#include "ui/viewport/tools/tool.h"

namespace understudy::ui {
namespace {

constexpr std::size_t mostGrips = 400; ///< A file with more points is shown, and not edited.

using RouteChange = std::function<void(edits::Route&, const Vec2& place)>;

/// Changes the active clip's route, which from then on has points of its own in place of a file's.
Drag routeDrag(const ToolContext& context, const QString& label, const RouteChange& change) {
    const Vec2 shift = planOf(context.stage.routeShift());
    return {label,
            [=, camera = context.camera, points = context.stage.route().points](Project& project, const Vec2& pixel) {
                const std::optional<Vec2> place = pickFloor(camera, pixel);
                if (!place)
                    return;
                edits::Route& route = routeToEdit(project);
                const bool closes = !route.file.empty() && understudy::isClosed(points);
                route = {.curved = route.curved || route.empty(), .closed = route.closed || closes};
                for (const Vec2& point : std::span(points).first(points.size() - (closes ? 1 : 0)))
                    route.points.push_back({point.x(), point.y()});
                change(route, *place - shift);
            }};
}

Grip routePointGrip(const ToolContext& context, int index) {
    const auto move = [index](edits::Route& route, const Vec2& place) { route.points[index] = roundedPoint(place); };
    const auto close = [](edits::Route& route, const Vec2& /*place*/) { route.closed = !route.closed; };
    const auto remove = [index](edits::Route& route, const Vec2& /*place*/) {
        if (route.points.size() > 2)
            route.points.erase(route.points.begin() + index);
    };
    const bool first = index == 0;
    return {.handle = {Handle::Kind::RoutePoint, index},
            .points = {atHeight(context.stage.route().points[index], 0) + context.stage.routeShift()},
            .colour = first ? context.theme.goal : context.theme.selected,
            .width = 11,
            .tip = first ? QObject::tr("The start: drag it, or click to close or open the path")
                         : QObject::tr("Drag it, or click to remove it"),
            .start = [=](const Vec2& /*press*/) {
                Drag drag = routeDrag(context, QObject::tr("Move a point of the path"), move);
                drag.click = routeDrag(context, {}, first ? RouteChange(close) : RouteChange(remove)).apply;
                drag.clickLabel =
                    first ? QObject::tr("Close or open the path") : QObject::tr("Remove a point of the path");
                return drag;
            }};
}

/// On the line, halfway from a point to the next.
Grip routeSpanGrip(const ToolContext& context, int index, const Vec2& middle) {
    const auto insert = [index](edits::Route& route, const Vec2& place) {
        route.points.insert(route.points.begin() + index + 1, roundedPoint(place));
    };
    return {.handle = {Handle::Kind::RouteSpan, index},
            .points = {atHeight(middle, 0) + context.stage.routeShift()},
            .colour = context.theme.future,
            .width = 6,
            .tip = QObject::tr("Drag to add a point"),
            .start = [=](const Vec2& /*press*/) {
                return routeDrag(context, QObject::tr("Add a point to the path"), insert);
            }};
}

} // namespace

std::vector<Grip> routeGrips(const ToolContext& context) {
    const RouteView& route = context.stage.route();
    if (route.points.size() > mostGrips)
        return {};
    const int count = static_cast<int>(route.points.size()) - (understudy::isClosed(route.points) ? 1 : 0);
    const int spans = understudy::isClosed(route.line) ? count : count - 1;
    std::vector<Grip> grips;
    for (int i = 0; i < spans && std::ssize(route.line) > spans; ++i) {
        const std::size_t twice = (2 * i + 1) * (route.line.size() - 1) / spans;
        grips.push_back(routeSpanGrip(context, i, (route.line[twice / 2] + route.line[(twice + 1) / 2]) / 2));
    }
    for (int i = 0; i < count; ++i)
        grips.push_back(routePointGrip(context, i));
    return grips;
}

std::optional<Drag> routeClick(const ToolContext& context) {
    const Figure* figure = context.stage.find(context.stage.document().output());
    if (figure == nullptr || context.stage.route().points.size() > mostGrips)
        return std::nullopt;
    const Vec2 start = planOf(figure->jointAt(figure->shape->hips, 0) - figure->shiftAt(0));
    return routeDrag(context, QObject::tr("Add a point to the path"), [start](edits::Route& route, const Vec2& place) {
        if (route.points.empty())
            route.points.push_back(roundedPoint(start));
        route.points.push_back(roundedPoint(place));
    });
}

} // namespace understudy::ui
