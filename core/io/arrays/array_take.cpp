#include "core/io/arrays/array_take.h"

#include "core/base/limits.h"
#include "core/base/user_settings.h"

#include <fmt/format.h>
#include <numeric>

namespace understudy {
namespace {

constexpr bool hasRowPerFrame(Slot slot) {
    return slot < Slot::Length;
}

/// Counted from the end, where 0 is the last; 0 for an axis that it lacks.
std::size_t lengthFromEnd(const NdArray& array, std::size_t back) {
    return back < array.shape.size() ? array.shape[array.shape.size() - 1 - back] : 0;
}

NdArray withAxisOfOne(NdArray array) {
    array.shape.insert(array.shape.begin(), 1);
    array.strides.insert(array.strides.begin(), 0);
    return array;
}

ArrayTake sampleOfBatch(const ArrayTake& batch, std::size_t axis, std::size_t index) {
    const std::size_t count = batch.mainArray().shape[axis];
    ArrayTake take = batch;
    take.name = fmt::format("{}_{}", axis == 0 ? batch.kind->each : "person", index);
    for (auto& [slot, array] : take.arrays) {
        const std::size_t own = hasRowPerFrame(slot) ? axis : 0;
        if (slot < Slot::Rate && array.shape.size() > (hasRowPerFrame(slot) ? 1 : 0) && array.shape[own] == count)
            array = indexed(array, own, index);
    }
    return take;
}

/// The samples of a batch are padded to the longest.
void cutToLength(ArrayTake& take) {
    const NdArray* const given = take.find(Slot::Length);
    const std::size_t frames = take.frames();
    const double length = given != nullptr && given->isNumbers() && given->count() == 1 ? numberOf(*given) : 0;
    if (!(length >= 1 && length < static_cast<double>(frames)))
        return;
    for (auto& [slot, array] : take.arrays)
        if (hasRowPerFrame(slot) && !array.shape.empty() && array.shape.front() == frames)
            array = sliced(array, 0, 0, static_cast<std::size_t>(length));
}

} // namespace

const NdArray* ArrayTake::find(Slot slot) const {
    const auto found = arrays.find(slot);
    return found == arrays.end() ? nullptr : &found->second;
}

std::optional<PoseAxes> poseAxesOf(const NdArray& array, Slot slot, bool sixD) {
    if (!array.isNumbers())
        return std::nullopt;
    const std::size_t last = lengthFromEnd(array, 0);
    for (const std::size_t joints : slot == Slot::Body ? ArrayShape{21, 23} : ArrayShape{22, 24, 52, 55}) {
        if (last == 3 && lengthFromEnd(array, 1) == 3 && lengthFromEnd(array, 2) == joints)
            return PoseAxes{3, joints};
        for (const std::size_t width : sixD ? ArrayShape{6} : ArrayShape{3, 9}) {
            if (last == width && lengthFromEnd(array, 1) == joints)
                return PoseAxes{2, joints};
            if (last == width * joints)
                return PoseAxes{1, joints};
        }
    }
    // EasyMocap follows the body with six principal components of each hand, and for SMPL-X with the jaw and eyes.
    return slot == Slot::Poses && (last == 78 || last == 87) ? std::optional(PoseAxes{1, last / 3}) : std::nullopt;
}

std::optional<NdArray> asPositions(const NdArray& array) {
    const std::size_t axes = array.shape.size();
    if (!array.isNumbers() || axes < 2)
        return std::nullopt;
    const std::size_t last = lengthFromEnd(array, 0);
    if (lengthFromEnd(array, 1) != 3)
        return last == 3 || last == 4 ? std::optional(array) : std::nullopt;
    // Joints by 3 by frames, as diffusion models give them. With 3 last, these are matrices.
    return axes > 2 && last != 3 ? std::optional(withAxisMoved(array, axes - 1, axes - 3)) : std::nullopt;
}

std::vector<ArrayTake> splitBatch(ArrayTake take, std::size_t frameAxes) {
    for (auto& [slot, array] : take.arrays)
        if (slot < Slot::Rate)
            array = squeezed(array, slot == take.main ? frameAxes : 0);
    NdArray& main = take.arrays.at(take.main);
    if (main.shape.size() == frameAxes)
        main = withAxisOfOne(main);
    std::vector<ArrayTake> takes;
    if (main.shape.size() == frameAxes + 1)
        takes.push_back(take);
    if (main.shape.size() == frameAxes + 2) {
        constexpr std::size_t fewestFrames = 10; // A second axis with fewer counts the people in each frame.
        constexpr std::size_t valuesPerArray = 64;
        const std::size_t axis = main.shape[1] < std::min(fewestFrames, main.shape[0]) ? 1 : 0;
        main.store->spend(main.shape[axis] * take.arrays.size() * valuesPerArray);
        for (std::size_t index = 0; index < main.shape[axis]; ++index)
            takes.push_back(sampleOfBatch(take, axis, index));
    }
    std::ranges::for_each(takes, cutToLength);
    return takes;
}

ArrayTake joinFrames(const std::vector<ArrayTake>& frames, const std::vector<double>& numbers) {
    ArrayTake take = frames.front();
    for (auto& [slot, array] : take.arrays) {
        if (!hasRowPerFrame(slot) || array.isSkipped())
            continue;
        std::vector<NdArray> rows;
        for (const ArrayTake& frame : frames) {
            const NdArray* const row = frame.find(slot);
            if (row == nullptr || frame.main != take.main)
                refuseArray(array, "is in some frames, and not in others");
            rows.push_back(slot == take.main ? indexed(*row, 0, 0) : *row);
        }
        array = stacked(std::move(rows));
    }
    take.arrays.try_emplace(Slot::FrameNumbers,
                            take.mainArray().store->arrayOfNumbers(
                                {numbers.size()}, [numbers](std::vector<double>& all) { all = numbers; }));
    return take;
}

std::size_t numbersPerFrame(const ArrayTake& take, const NdArray& array) {
    const std::size_t frames = take.frames();
    return frames == 1 || (frames > 0 && !array.shape.empty() && array.shape.front() == frames) ? array.count() / frames
                                                                                                : 0;
}

std::vector<float> frameRows(const ArrayTake& take, const NdArray& array, std::size_t width) {
    return finiteFloats(array, numbersPerFrame(take, array) == width ? array.shape : ArrayShape{take.frames(), width});
}

std::vector<int> framesOfRows(const ArrayTake& take, std::size_t joints, Diagnostics& diagnostics) {
    checkClipSize(take.mainArray(), take.frames(), joints);
    take.mainArray().store->spend(take.frames());
    std::vector<int> frames(take.frames());
    std::iota(frames.begin(), frames.end(), 0);
    const NdArray* const array = take.find(Slot::FrameNumbers);
    if (array == nullptr || numbersPerFrame(take, *array) != 1)
        return frames;
    const std::vector<double> numbers = doublesOf(*array);
    for (std::size_t row = 1; row < numbers.size(); ++row) {
        const double frame = numbers[row] - numbers.front();
        if (!(frame >= frames[row - 1] + 1 && frame < limits::frames))
            refuseArray(take.mainArray(), fmt::format("has frame {} after frame {}, where rising numbers were expected",
                                                      numbers[row], numbers[row - 1]));
        frames[row] = static_cast<int>(frame);
    }
    const std::size_t count = frames.back() + 1;
    checkClipSize(take.mainArray(), count, joints);
    array->store->spend((count - frames.size()) * joints * 3);
    if (count > frames.size())
        diagnostics.warn(array->store->where(), fmt::format("the person is missing from {} of {} frames, which are "
                                                            "filled in from those around them",
                                                            count - frames.size(), count));
    return frames;
}

std::optional<double> frameTimeOf(const ArrayTake& take, const ReadOptions& options) {
    if (options.fps)
        return 1 / *options.fps;
    for (const Slot slot : {Slot::FrameTime, Slot::Rate})
        if (const NdArray* array = take.find(slot))
            return frameTimeFrom(*array, slot == Slot::Rate);
    return take.kind->fps ? std::optional(1 / *take.kind->fps) : std::nullopt;
}

double frameTimeOrUsual(const ArrayTake& take, const ReadOptions& options, Diagnostics& diagnostics) {
    constexpr double videoFps = 30;
    if (const std::optional<double> given = frameTimeOf(take, options))
        return *given;
    diagnostics.warn(
        take.mainArray().store->where(),
        fmt::format("it has no frame rate, so {} frames a second is taken, as is usual for video", videoFps),
        {{"give another", UserSetting::FrameRate}});
    return 1 / videoFps;
}

} // namespace understudy
