#pragma once

#include "core/rig/asset.h"

namespace understudy {

/// Bridges what a tracker lost: rows of zeros, frames that stall and catch up, and joints that jump away and back.
/// `size` is a leg's length. `spared` is a frame to leave as it is. Returns the changed frames, in order.
std::vector<FrameRange> bridgeDropouts(Asset& asset, float size, std::optional<int> spared);

} // namespace understudy
