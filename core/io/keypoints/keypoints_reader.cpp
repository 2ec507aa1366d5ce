#include "core/io/keypoints/keypoints_reader.h"

#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/io/csv/row_clock.h"
#include "core/io/keypoints/detections.h"

#include <fmt/format.h>
#include <map>

namespace understudy {
namespace {

/// The parsed document takes several times as much memory.
constexpr std::uint64_t jsonBytesLimit = 256 * limits::mebibyte;

/// Gives every detection a frame. Returns the number of frames where the outermost list counts them, or else 0.
int numberFrames(Detections& found) {
    constexpr int mostPeopleInAList = 16;
    if (std::ranges::all_of(found.all, [](const Detection& one) { return one.frame.has_value(); }))
        return 0;
    int innerLength = 0;
    for (const Detection& one : found.all)
        innerLength = std::max(innerLength, one.indices[1] + 1);
    const bool peopleFirst = innerLength > std::max(found.listLength, mostPeopleInAList);
    for (Detection& one : found.all) {
        one.frame = std::max(one.indices[peopleFirst ? 1 : 0], 0);
        if (peopleFirst)
            one.person = one.indices[0];
    }
    return peopleFirst ? innerLength : std::max(found.listLength, 1);
}

/// A third number that is never negative, and small beside a picture's pixels or within 1 beside its fractions.
bool thirdIsConfidence(const std::vector<Detection>& detections) {
    constexpr float highestScore = 4; // Some estimators' scores pass 1.
    Eigen::AlignedBox3f box;
    for (const Detection& one : detections)
        for (const auto& point : one.points)
            if (const Vec3 place(point.data()); !one.thirdIsDepth && isSeen(place))
                box.extend(place);
    if (box.isEmpty() || box.min().z() < 0 || box.max().z() == 0)
        return false;
    const bool inPixels = box.sizes().maxCoeff() > 20 * box.max().z() && box.max().z() <= highestScore;
    return inPixels || (box.min().minCoeff() > -0.2F && box.max().maxCoeff() < 1.2F && box.max().z() <= 1);
}

std::vector<Vec3> placesOf(const Detection& detection, bool thirdIsScore) {
    const std::size_t scoreSlot = thirdIsScore && !detection.thirdIsDepth ? 2 : 3;
    // MediaPipe writes a visibility of 0 for all points where it has judged none.
    const bool judged = std::ranges::any_of(detection.points, [&](const auto& point) { return point[scoreSlot] > 0; });
    const bool flat =
        scoreSlot == 2 || std::ranges::all_of(detection.points, [](const auto& point) { return std::isnan(point[2]); });
    std::vector<Vec3> places;
    for (const auto& point : detection.points) {
        const Vec3 place(point[0], point[1], flat ? 0 : point[2]);
        const bool lost =
            (judged && point[scoreSlot] < leastPointConfidence) || (place.isZero(0) && point[scoreSlot] == 0);
        places.push_back(lost ? unseenPoint() : place);
    }
    return places;
}

/// The points of all detections, in one order: by their names, or else by their places in the list.
class PointOrder {
public:
    PointOrder(const Detections& found, const Location& where) {
        std::map<std::size_t, std::size_t> counts;
        for (const Detection& one : found.all) {
            ++counts[one.points.size()];
            for (const std::string& name : one.names)
                if (!name.empty() && places_.emplace(name, names_.size()).second)
                    names_.push_back(name);
        }
        const auto numberOf = [](const std::string& name) { return parseNumber(lastDigits(name)); };
        if (std::ranges::all_of(names_, [](const std::string& name) {
                return !lastDigits(name).empty();
            })) // An object's members come sorted as text.
            std::ranges::stable_sort(names_, {}, numberOf);
        for (std::size_t point = 0; point < names_.size(); ++point)
            places_[names_[point]] = point;
        const auto commonest = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
        count_ = names_.empty() ? commonest->first : names_.size();
        if (std::ranges::all_of(names_, [](const std::string& name) { return parseInteger(name).has_value(); }))
            names_ = found.names.size() == count_ ? found.names : std::vector<std::string>();
        checkPointCounts(found.all.size(), count_, where);
        if (std::ranges::any_of(names_, [](const std::string& name) { return name.size() > limits::nameBytes; }))
            throw Error(where, fmt::format("a point's name has more than {} bytes", limits::nameBytes));
    }

    const std::vector<std::string>& names() const { return names_; }
    std::size_t count() const { return count_; }

    /// Empty for a detection of another kind than most.
    std::vector<Vec3> arrange(const Detection& detection, std::vector<Vec3> places) const {
        if (places_.empty())
            return places.size() == count_ ? std::move(places) : std::vector<Vec3>();
        std::vector<Vec3> arranged(detection.names.empty() ? 0 : count_, unseenPoint());
        for (std::size_t point = 0; point < detection.names.size(); ++point)
            if (!detection.names[point].empty())
                arranged[places_.at(detection.names[point])] = places[point];
        return arranged;
    }

private:
    std::vector<std::string> names_;
    std::map<std::string, std::size_t> places_;
    std::size_t count_ = 0;
};

/// The stated rate is the video's, of which only every so many frames may have been looked at.
void settleRate(PointTake& take, const Detections& found, const std::vector<RowClock>& clocks, const Location& where) {
    if (!found.fps)
        return;
    const double step = (clocks.back().frame - clocks.front().frame) / std::max(take.frameCount() - 1, 1);
    const double stated = std::max(std::round(step), 1.0) / *found.fps;
    if (!(stated >= limits::shortestFrameTime && stated <= limits::longestFrameTime))
        throw Error(where, fmt::format("{} frames a second is no usable rate", *found.fps),
                    {{"give one", UserSetting::FrameRate}});
    if (!take.frameTime || std::abs(*take.frameTime / stated - 1) < 0.02)
        take.frameTime = stated;
}

Asset keypointsAsset(Detections found, const std::filesystem::path& file, const ReadOptions& options,
                     Diagnostics& diagnostics) {
    const Location where{file};
    if (found.all.empty())
        throw Error(where, "it holds no keypoints: expected lists of 12 or more points for each frame, as OpenPose, "
                           "AlphaPose, MMPose and MediaPipe give them");
    const int listed = numberFrames(found);
    std::ranges::stable_sort(found.all, {}, &Detection::frame);
    const PointOrder order(found, where);
    const bool thirdIsScore = thirdIsConfidence(found.all);

    checkPointCounts(listed, order.count(), where);
    std::vector<RowClock> clocks(listed);
    for (int frame = 0; frame < listed; ++frame)
        clocks[frame].frame = frame;
    std::vector<PersonSighting> sightings;
    for (const Detection& one : found.all) {
        const double number = one.frame.value_or(0);
        if (listed == 0 && (clocks.empty() || clocks.back().frame != number))
            clocks.push_back({number});
        const int frame =
            listed > 0 ? std::min(static_cast<int>(number), listed - 1) : static_cast<int>(clocks.size()) - 1;
        clocks[frame].time = one.time.value_or(clocks[frame].time);
        if (std::vector<Vec3> points = order.arrange(one, placesOf(one, thirdIsScore)); !points.empty())
            sightings.push_back({frame, one.person, std::move(points)});
    }
    if (sightings.size() < found.all.size())
        diagnostics.warn(where,
                         fmt::format("{} of its {} poses do not have the {} points of the others, and are left out",
                                     found.all.size() - sightings.size(), found.all.size(), order.count()));

    PointTake take{.names = order.names(),
                   .frameTime = options.fps ? std::optional(1 / *options.fps) : std::nullopt,
                   .layout = options.layout,
                   .aspect = found.aspect};
    trackPeople(sightings, static_cast<int>(clocks.size()), take, where, diagnostics);
    followClock(take, clocks, found.secondsPerTimeUnit, file, diagnostics);
    if (!options.fps)
        settleRate(take, found, clocks, where);
    return {.file = file, .points = std::make_shared<PointTake>(std::move(take))};
}

/// The files beside it whose names differ only in a number of four digits or more, by that number.
std::map<double, std::filesystem::path> sequenceOf(const std::filesystem::path& file) {
    constexpr std::size_t fewestDigits = 4;
    const std::string name = toUtf8(file.filename());
    const std::string_view digits = lastDigits(name);
    std::map<double, std::filesystem::path> files;
    if (digits.size() < fewestDigits)
        return files;
    const auto start = static_cast<std::size_t>(digits.data() - name.data());
    std::error_code ignored;
    for (const auto& entry :
         std::filesystem::directory_iterator(file.has_parent_path() ? file.parent_path() : ".", ignored)) {
        const std::string other = toUtf8(entry.path().filename());
        if (other.size() == name.size() && other.starts_with(name.substr(0, start)) &&
            other.ends_with(name.substr(start + digits.size())) && lastDigits(other).size() == digits.size())
            files.emplace(parseNumber(lastDigits(other)).value_or(0), file.parent_path() / entry.path().filename());
    }
    return files;
}

/// A list in such a file is of the people in its frame, each of whom has a number or has no time of their own.
bool mayBeOneFrame(const Detections& found) {
    constexpr int mostPeople = 16;
    return found.listLength <= mostPeople && std::ranges::all_of(found.all, [&](const Detection& one) {
               return one.frame == found.all.front().frame && one.time == found.all.front().time && one.indices[1] < 0;
           });
}

Detections detectionsInFile(const std::filesystem::path& file, const ReadOptions& options, Diagnostics& diagnostics) {
    return findDetections(readText(file, jsonBytesLimit, {options.encoding, &diagnostics}), file);
}

} // namespace

Asset parseKeypointsJson(std::string_view text, const std::filesystem::path& file, const ReadOptions& options,
                         Diagnostics& diagnostics) {
    return keypointsAsset(findDetections(text, file), file, options, diagnostics);
}

Asset readKeypointsJson(const std::filesystem::path& file, const ReadOptions& options, Diagnostics& diagnostics) {
    Detections found = detectionsInFile(file, options, diagnostics);
    const auto files = mayBeOneFrame(found) ? sequenceOf(file) : std::map<double, std::filesystem::path>();
    if (files.size() > 1) {
        diagnostics.note({file}, fmt::format("frames: from the {} numbered files, {} to {}", files.size(),
                                             toUtf8(files.begin()->second.filename()),
                                             toUtf8(files.rbegin()->second.filename())));
        found.all.clear();
        for (const auto& [number, one] : files)
            for (Detection& detection : detectionsInFile(one, options, diagnostics).all) {
                detection.frame = number;
                found.all.push_back(std::move(detection));
            }
    }
    return keypointsAsset(std::move(found), file, options, diagnostics);
}

bool mayHoldKeypointsJson(const std::filesystem::path& file) {
    std::string text;
    try {
        text = readText(file, jsonBytesLimit);
        const Detections found = findDetections(text, file);
        const auto files = mayBeOneFrame(found) ? sequenceOf(file) : std::map<double, std::filesystem::path>();
        if (files.size() > 1) // Nobody may be in its first frame.
            return files.begin()->second == file &&
                   (!found.all.empty() || text.find("\"people\"") != std::string::npos);
        return !found.all.empty();
    } catch (const Error&) { // Reading it as a take reports the damage.
        return text.find("keypoints") != std::string::npos || text.find("landmarks") != std::string::npos;
    }
}

} // namespace understudy
