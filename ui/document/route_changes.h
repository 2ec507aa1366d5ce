#pragma once

#include "core/edit/routes.h"
#include "core/project/project.h"

namespace understudy::ui {

/// The active clip's route, for Document::change. A clip that has none gets one: to follow, or with no take to walk.
inline edits::Route& routeToEdit(Project& project) {
    EditList& list = project.clip().edits;
    if (edits::lastRoute(list) == nullptr)
        list.push_back({project.take() ? Edit(edits::Follow()) : Edit(edits::Autowalk())});
    return *edits::lastRoute(list);
}

/// To the millimetre, which keeps forms and project files readable.
inline edits::RoutePoint roundedPoint(const Vec2& place) {
    return {std::round(place.x() * 1000.0) / 1000, std::round(place.y() * 1000.0) / 1000};
}

} // namespace understudy::ui
