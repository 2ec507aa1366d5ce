#pragma once

#include "core/import/fit/body_tracks.h"

namespace understudy {

/// The standard deviation of a coordinate's noise. It is 0 for points whose bones keep their lengths, and for points
/// that move smoothly: noise shows in both.
float measureNoise(const BodyTracks& body);

/// Smooths each track within its shots, as much as its noise calls for and its motion allows at each moment. Does
/// nothing to a body without noise. All tracks are whole.
void denoise(BodyTracks& body);

} // namespace understudy
