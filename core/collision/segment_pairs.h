#pragma once

#include "core/collision/obstacle.h"

namespace understudy {

/// Two segments of one body that keep out of each other.
struct SegmentPair {
    int probe = 0;
    int obstacle = 0;
    HullMask hulls = allHulls; ///< Of the probe.
    float give = 0;            ///< Metres by which they may overlap all the same.
};

/// Which parts may not meet, and how far soft skin gives. What overlaps as the character was modelled may do so.
std::vector<SegmentPair> segmentPairs(const CollisionBody& body);

/// The pairs in which a segment of `body` probes one of `other`, which is another character.
std::vector<SegmentPair> segmentPairs(const CollisionBody& body, const CollisionBody& other);

} // namespace understudy
