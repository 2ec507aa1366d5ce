#pragma once

#include "core/anim/clip.h"
#include "core/base/diagnostics.h"
#include "core/trace/footage.h"

namespace understudy {

/// Metres, of a card's longer side and of a chessboard's square, where none is given.
inline constexpr double usualCardSize = 0.1;
inline constexpr double usualSquareSize = 0.025;

/// Where every trace starts: before the chest of a performer who stands at the origin, and faces the camera.
inline const Vec3 traceStart(0, 1.2F, 0.4F);

/// What turns a marker's pixels into metres.
struct TraceScale {
    std::optional<double> markerSize;  ///< Metres: a card's longer side, or the side of one square of a chessboard.
    std::optional<double> fieldOfView; ///< Degrees across the picture's longer side.
};

/// A marker as it was filmed.
struct Filmed {
    std::filesystem::path name; ///< For messages.
    Marker marker;              ///< It was seen at least once.
    Vec2 pictureSize = Vec2::Zero();
    std::vector<double> seconds; ///< Of each frame, ascending.
    double frameTime = 0;
};

/// X is to the picture's right, Y up and Z toward the camera. A marker that is upright and faces it has no turn.
struct Trace {
    std::vector<Transform> poses;
    double frameTime = 0;
    Vec2 markerSize = Vec2::Zero(); ///< Its width and height.
};

/// Says what was followed, what was guessed, and where it was lost. Throws Error when no pose fits.
Trace solveTrace(const Filmed& filmed, const TraceScale& scale, Diagnostics& diagnostics);

/// The path so far, quickly enough to draw it at every frame. It is not smoothed or bridged.
class TraceSketch {
public:
    void update(const Marker& marker, const Vec2& pictureSize, const TraceScale& scale);
    const Trace& trace() const { return trace_; }

private:
    struct Fit;

    Trace trace_;
    std::shared_ptr<Fit> fit_;
};

} // namespace understudy
