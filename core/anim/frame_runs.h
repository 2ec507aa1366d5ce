#pragma once

#include "core/anim/clip.h"

namespace understudy {

/// The runs of consecutive frames that pass a test.
template <class Test>
std::vector<FrameRange> runsWhere(std::ptrdiff_t frames, Test test) {
    std::vector<FrameRange> runs;
    for (int f = 0; f < frames; ++f)
        if (test(f)) {
            if (runs.empty() || runs.back().end != f)
                runs.push_back({f, f});
            runs.back().end = f + 1;
        }
    return runs;
}

} // namespace understudy
