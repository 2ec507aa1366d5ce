#pragma once

#include "core/edit/edit_list.h"
#include "core/locomotion/path.h"
#include "core/locomotion/walking_body.h"

namespace understudy::edits {

/// The route of an edit that has one; otherwise null.
Route* routeOf(Edit& edit);
const Route* routeOf(const Edit& edit);

/// The route of the last enabled edit that has one; otherwise null.
Route* lastRoute(EditList& list);
const Route* lastRoute(const EditList& list);

/// The line through a route's points: those given, which are its file's, or else its own.
Polyline lineOf(const Route& route, Polyline filePoints = {});

/// The edit that cuts a take which is no loop to a cycle that can be repeated.
Loop loopToRepeat(const Clip& clip);

/// Throws Error, saying what to do, for a character that stands on no legs.
WalkingBody requireLegs(const Character& character);

} // namespace understudy::edits
