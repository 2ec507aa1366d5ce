#pragma once

#include "core/math/transform.h"

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

// All that passes between the programs and core/vision, the module that has OpenCV.
namespace understudy {

/// A video file, a folder of pictures, or a camera.
struct VideoSource {
    std::filesystem::path file; ///< Empty for a camera.
    int camera = 0;

    bool isCamera() const { return file.empty(); }
};

enum class MarkerKind : std::uint8_t { Card, Chessboard };

using Rgb = std::array<std::uint8_t, 3>;

/// What to look for. With nothing given, it is the card or chessboard that moves most.
struct MarkerChoice {
    std::optional<MarkerKind> kind;
    std::optional<Rgb> colour;
    std::optional<std::array<int, 2>> innerCorners; ///< Along a chessboard's two sides, in either order.
};

/// A corner of a chessboard, or a point on the edge of a card.
struct MarkerPoint {
    Vec2 onMarker; ///< To the right and up, in sides of the card or of one square.
    Vec2 pixel;    ///< To the right and down, from the middle of the top left pixel.
    /// Zero for a corner. A point on an edge is known only along this normal, and the better the longer that is.
    Vec2 across = Vec2::Zero();
};

struct Sighting {
    int frame = 0;
    std::vector<MarkerPoint> points;
};

struct Marker {
    int id = 0;
    MarkerKind kind = MarkerKind::Card;
    Rgb colour{};               ///< A card's, when it was first seen.
    Eigen::AlignedBox2f extent; ///< Of its points' `onMarker`. A chessboard's grows as more of it comes into view.
    std::vector<Sighting> sightings;
    /// How ragged and blurred a card's edges were, as a mean share of its width.
    float roughness = 0;
};

/// A card of 50 pixels is no rougher than this. Fingers, bottle caps and parts of a painting mostly are.
inline constexpr float roughestClearCard = 0.016F;

struct Picture {
    int width = 0;
    int height = 0;
    std::vector<Rgb> pixels; ///< Row by row, from the top.
};

/// Frames one after another, and the markers in them. Failures are std::runtime_error, which says the cause alone.
class Footage {
public:
    virtual ~Footage() = default;

    /// Goes to the next frame, which at first is frame 0. False at the end.
    virtual bool advance() = 0;
    /// Looks for markers in this frame. Call it once for every frame, or never.
    virtual void findMarkers() = 0;
    /// The likeliest of those that were found so far, or null. It lasts until the next findMarkers().
    virtual const Marker* marker() const = 0;

    /// This frame, upright and with square pixels.
    virtual Picture picture() const = 0;
    virtual Vec2 pictureSize() const = 0;
    /// This frame's time by the file's or the camera's clock, or 0 where there is none.
    virtual double seconds() const = 0;
    /// As the source states them, or 0.
    virtual double statedRate() const = 0;
    virtual int statedFrames() const = 0;
};

/// The module's one entry, under the name `footageEntry`. The caller owns the result.
using OpenFootage = Footage*(const VideoSource&, const MarkerChoice&);
inline constexpr auto footageEntry = "understudyOpenFootage";

} // namespace understudy
