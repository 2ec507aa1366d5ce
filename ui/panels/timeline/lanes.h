#pragma once

#include "core/contact/contact_track.h"
#include "core/edit/edit_list.h"
#include "ui/widgets/time_ruler.h"

namespace understudy::ui {

/// Each foot's plants and the hands' touches, where no solve keeps them and so they are only shown.
std::vector<TimeLanes::Lane> foundContactLanes(const ContactTrack& contacts);

/// The keys and markers, whose ids index `marks`.
TimeLanes::Lane keysLane(const std::vector<FrameMark>& marks, const QPalette& palette);

/// A bar for each run of frames that was bridged.
TimeLanes::Lane repairLane(const std::vector<FrameRange>& repaired, const QPalette& palette);

/// Moves what made `mark` by `frames`. It is a mark of exactly this list.
void shiftMark(EditList& list, const FrameMark& mark, int frames);

} // namespace understudy::ui
