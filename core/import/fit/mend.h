#pragma once

#include "core/import/fit/body_tracks.h"

namespace understudy {

/// Undoes frames in which left and right changed places, finds the cuts, drops points that jump away and back, and
/// fills every gap, so that all tracks are whole. Warns of what it did.
void repairTracks(BodyTracks& body, const Location& where, Diagnostics& diagnostics);

} // namespace understudy
