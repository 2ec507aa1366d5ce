#include "core/io/arrays/arrays.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/import/fit/point_take.h"
#include "core/io/arrays/own_arrays.h"
#include "core/io/arrays/smpl.h"

#include <fmt/format.h>

namespace understudy {
namespace {

constexpr std::string_view howToSavePlainly =
    "holds pickled Python objects, which are never read, as that can run code. If you trust the file, load it in "
    "Python with allow_pickle=True, and save the numbers plainly: numpy.savez(\"take.npz\", "
    "positions=numpy.asarray(joints, dtype=\"float32\"), names=numpy.asarray(names, dtype=str))";

/// How to step through an array of positions.
struct PositionAxes {
    std::size_t frames = 0;
    std::size_t points = 0;
    std::size_t width = 3;   ///< 4 with a confidence.
    bool framesLast = false; ///< Joints by 3 by frames, as diffusion models give them.
};

std::optional<PositionAxes> positionAxes(const ArrayHeader& array) {
    std::span<const std::size_t> shape = array.shape;
    while (shape.size() > 3 && shape.front() == 1) // A batch of one.
        shape = shape.subspan(1);
    if (!array.isNumbers() || shape.size() != 3)
        return std::nullopt;
    if (shape[2] == 3 || shape[2] == 4)
        return PositionAxes{shape[0], shape[1], shape[2]};
    return shape[1] == 3 ? std::optional(PositionAxes{shape[2], shape[0], 3, true}) : std::nullopt;
}

const ArrayHeader* positionsByName(const ArrayFile& file) {
    return file.find({"positions", "joints", "joint_positions", "joints3d", "joints_3d", "keypoints3d", "keypoints_3d",
                      "positions_3d", "world_landmarks", "keypoints", "landmarks", "motion"});
}

std::vector<const ArrayHeader*> positionsByShape(const ArrayFile& file) {
    std::vector<const ArrayHeader*> found;
    for (const ArrayHeader& array : file.arrays())
        if (positionAxes(array))
            found.push_back(&array);
    return found;
}

std::string adviceFor(const ArrayHeader& array) {
    const std::size_t last = array.shape.empty() ? 0 : array.shape.back();
    if (last == 263 || last == 251)
        return fmt::format(
            ". These look like {}'s features: turn them into joints with its recover_from_ric, as in its "
            "new_joints folder",
            last == 263 ? "HumanML3D" : "KIT-ML");
    if (array.shape.size() == 2 && last > 3 && last % 3 == 0)
        return fmt::format(". If these are positions, save them with reshape(-1, {}, 3); if SMPL parameters, as "
                           "\"poses\" in an .npz",
                           last / 3);
    if (array.shape.size() == 3 && last == 2)
        return ". Points in a picture have no depth; lift them to 3D first";
    return array.shape.size() == 4 ? ". Save each take or person in a file of its own" : "";
}

[[noreturn]] void refuseShape(const ArrayFile& file, const ArrayHeader& array) {
    if (!array.isNumbers())
        file.refuse(array, "holds no plain numbers, where joint positions of frames by joints by 3 were expected");
    file.refuse(array, fmt::format("has the shape {}, where joint positions of frames by joints by 3 were expected{}",
                                   array.shapeText(), adviceFor(array)));
}

[[noreturn]] void refuseContents(const ArrayFile& file) {
    const std::vector<ArrayHeader>& arrays = file.arrays();
    if (const auto pickled = std::ranges::find(arrays, ElementKind::Pickled, &ArrayHeader::kind);
        pickled != arrays.end())
        file.refuse(*pickled, howToSavePlainly);
    if (arrays.size() == 1)
        refuseShape(file, arrays.front());
    constexpr std::size_t mostListed = 8;
    std::vector<std::string> listed;
    for (std::size_t i = 0; i < std::min(arrays.size(), mostListed); ++i)
        listed.push_back(fmt::format("{} {}", excerpt(arrays[i].name), arrays[i].shapeText()));
    throw Error(file.where(),
                fmt::format("expected joint positions of frames by joints by 3, SMPL parameters as \"poses\", or "
                            "Understudy's own arrays, and it has {}{}",
                            arrays.empty() ? "no arrays" : "", fmt::join(listed, ", ")));
}

const ArrayHeader& choosePositions(const ArrayFile& file) {
    if (const ArrayHeader* named = positionsByName(file))
        return *named;
    const std::vector<const ArrayHeader*> shaped = positionsByShape(file);
    if (shaped.empty())
        refuseContents(file);
    if (shaped.size() > 1)
        throw Error(file.where(), fmt::format("both {} and {} could be the joint positions; save the right one under "
                                              "the name \"positions\"",
                                              excerpt(shaped[0]->name), excerpt(shaped[1]->name)));
    return *shaped.front();
}

std::vector<PointTrack> tracksOf(const std::vector<float>& values, const PositionAxes& axes) {
    std::vector<PointTrack> tracks(axes.points, PointTrack(axes.frames));
    constexpr std::size_t framesPerRun = 1024;
    parallelFor(axes.frames, framesPerRun, [&](std::size_t begin, std::size_t end) {
        for (std::size_t point = 0; point < axes.points; ++point)
            for (std::size_t frame = begin; frame < end; ++frame) {
                const auto at = [&](std::size_t axis) {
                    return values[axes.framesLast ? (point * 3 + axis) * axes.frames + frame
                                                  : (frame * axes.points + point) * axes.width + axis];
                };
                const bool doubted = axes.width == 4 && at(3) < leastPointConfidence;
                tracks[point][frame] = doubted ? unseenPoint() : Vec3(at(0), at(1), at(2));
            }
    });
    return tracks;
}

Asset readPositionArrays(const ArrayFile& file, const ReadOptions& options) {
    const ArrayHeader& array = choosePositions(file);
    const std::optional<PositionAxes> axes = positionAxes(array);
    if (!axes)
        refuseShape(file, array);
    file.checkSize(array, axes->frames, axes->points);
    PointTake take{.tracks = tracksOf(file.floats(array), *axes),
                   .frameTime = options.fps ? std::optional(1 / *options.fps) : file.frameTime(),
                   .layout = options.layout};
    if (const ArrayHeader* names = file.find({"names", "joint_names", "keypoint_names", "labels"});
        names != nullptr && names->isText() && names->count() == axes->points)
        take.names = file.texts(*names, axes->points);
    Asset asset{file.where().file};
    if (isOwnArrayFile(file)) { // Saved again without its rotations.
        take.parents = readParents(file, axes->points);
        readStatedSpace(file, asset);
    }
    asset.points = std::make_shared<PointTake>(std::move(take));
    return asset;
}

Asset readByKind(const ArrayFile& file, const ReadOptions& options, Diagnostics& diagnostics) {
    if (isOwnArrayFile(file) && file.find({"rotations"}) != nullptr)
        return readOwnArrays(file, options, diagnostics);
    if (holdsSmplParameters(file))
        return readSmpl(file, options, diagnostics);
    return readPositionArrays(file, options);
}

} // namespace

Asset parseArrays(std::string_view bytes, const std::filesystem::path& file, const ReadOptions& options,
                  Diagnostics& diagnostics) {
    const ArrayFile arrays(bytes, file);
    Asset asset = readByKind(arrays, options, diagnostics);
    for (const ArrayHeader& array : arrays.arrays())
        if (array.kind == ElementKind::Pickled)
            diagnostics.warn({file},
                             fmt::format("{} is left out, as it holds pickled Python objects, and reading those "
                                         "can run code. If it is needed, save it plainly: numpy.asarray(values, "
                                         "dtype=\"float32\"), or dtype=str for text",
                                         array.label()));
    return asset;
}

Asset readArrays(const std::filesystem::path& file, const ReadOptions& options, Diagnostics& diagnostics) {
    return parseArrays(readBytes(file, arrayBytesLimit), file, options, diagnostics);
}

bool mayHoldMotionArrays(const std::filesystem::path& file) {
    try {
        const std::string bytes = readBytes(file, arrayBytesLimit);
        const ArrayFile arrays(bytes, file);
        return holdsSmplParameters(arrays) || !positionsByShape(arrays).empty() ||
               std::ranges::count(arrays.arrays(), ElementKind::Pickled, &ArrayHeader::kind) > 0;
    } catch (const Error&) { // Reading it as a take reports the damage.
        return true;
    }
}

} // namespace understudy
