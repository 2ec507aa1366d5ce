#pragma once

#include "core/anim/clip.h"
#include "core/live/vmc.h"

#include <cstdio>

namespace understudy {

/// The expressions of a recording's frames, which it keeps in a temporary file.
class ExpressionLog {
public:
    /// Frames come in order. Throws Error.
    void add(int frame, const Expressions& expressions);
    /// True when no value has been other than zero.
    bool empty() const { return !file_; }
    /// Under the names that VRM 1.0 gives them. No more can be added.
    std::vector<ScalarCurve> curves(int frames);

private:
    struct Change {
        int frame = 0;
        int expression = 0;
        float value = 0;
    };

    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    Expressions latest_;
    std::unique_ptr<std::FILE, Closer> file_;
};

} // namespace understudy
