#pragma once

#include "core/contact/contact_track.h"
#include "core/edit/edit_list.h"

namespace understudy {

/// CSV with a row for each frame: its time, keys, markers, foot plants and touches. `contacts` has an entry for each
/// frame. No cell is one that a spreadsheet would run.
std::string exposureSheet(const Clip& clip, const ContactTrack& contacts, const std::vector<FrameMark>& marks);

} // namespace understudy
