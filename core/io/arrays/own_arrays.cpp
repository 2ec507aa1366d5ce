#include "core/io/arrays/own_arrays.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/npz/npz_options.h"
#include "core/math/euler.h"
#include "core/math/rotation.h"

#include <fmt/format.h>

namespace understudy {
namespace {

constexpr int newestNpzVersion = 1;

struct RotationCoding {
    RotationForm form = RotationForm::Quaternion;
    RotationOrder order = RotationOrder::ZXY;

    std::size_t width() const { return EnumArray<RotationForm, std::size_t>{{4, 9, 6, 3}}[form]; }

    /// Values that a network has made need not be of length 1, or at right angles.
    Quat decode(const float* v) const {
        const auto fromColumns = [](const Vec3& x, const Vec3& y) {
            const Vec3 first = directionOr(x, Vec3::UnitX());
            const Vec3 second = directionOr(across(y, first), first.unitOrthogonal());
            return Quat((Mat3() << first, second, first.cross(second)).finished()).normalized();
        };
        if (form == RotationForm::Euler)
            return fromEuler(Vec3(v), order);
        if (form == RotationForm::Matrix)
            return fromColumns({v[0], v[3], v[6]}, {v[1], v[4], v[7]});
        if (form == RotationForm::SixD)
            return fromColumns(Vec3(v), Vec3(v + 3));
        const Quat rotation(v[0], v[1], v[2], v[3]);
        return rotation.squaredNorm() > 1e-12F ? rotation.normalized() : Quat::Identity();
    }
};

RotationCoding readCoding(const ArrayFile& file) {
    const ArrayHeader& formArray = file.require("rotation_form");
    const auto* const form = std::ranges::find(rotationFormNames, file.text(formArray));
    if (form == rotationFormNames.end())
        file.refuse(formArray, fmt::format("should be one of {}", fmt::join(rotationFormNames, ", ")));
    RotationCoding coding{static_cast<RotationForm>(form - rotationFormNames.begin())};
    if (coding.form == RotationForm::Euler) {
        const ArrayHeader& orderArray = file.require("rotation_order");
        const std::optional<RotationOrder> order = rotationOrderFromName(file.text(orderArray));
        if (!order)
            file.refuse(orderArray, "should be an order of axes, such as ZXY");
        coding.order = *order;
    }
    return coding;
}

void readChannelLists(const ArrayFile& file, const ArrayHeader& array, std::vector<Joint>& joints) {
    constexpr std::string_view letters = "xyzXYZ"; // In the order of Channel.
    const std::vector<std::string> lists = file.texts(array, joints.size());
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        if (lists[joint] == "?")
            continue;
        std::vector<Channel>& channels = joints[joint].channels.emplace();
        for (const char letter : lists[joint]) {
            if (letters.find(letter) == std::string_view::npos || lists[joint].size() > letters.size() * 2)
                file.refuse(array,
                            fmt::format("has {}, where some of {} were expected", excerpt(lists[joint]), letters));
            channels.push_back(static_cast<Channel>(letters.find(letter)));
        }
    }
}

Skeleton readSkeleton(const ArrayFile& file) {
    const std::size_t count = file.require("parents").count();
    file.checkSize(file.require("parents"), 1, count);
    const std::vector<JointIndex> parents = readParents(file, count);
    const std::vector<std::string> names = file.texts(file.require("names"), count);
    const std::vector<float> offsets = file.finiteFloats(file.require("offsets"), {count, 3});
    const std::vector<float> turns = file.finiteFloats(file.require("rest_rotations"), {count, 4});
    std::vector<Joint> joints(count);
    for (std::size_t joint = 0; joint < count; ++joint)
        joints[joint] = {
            names[joint], parents[joint], {RotationCoding().decode(&turns[4 * joint]), Vec3(&offsets[3 * joint])}};
    if (const ArrayHeader* array = file.find({"end_sites"})) {
        const std::vector<float> tips = file.finiteFloats(*array, {count, 3});
        const std::vector<float> present = file.finiteFloats(file.require("has_end_site"), {count});
        for (std::size_t joint = 0; joint < count; ++joint)
            if (present[joint] != 0)
                joints[joint].endSite = Vec3(&tips[3 * joint]);
    }
    if (const ArrayHeader* array = file.find({"channels"}))
        readChannelLists(file, *array, joints);
    return Skeleton(std::move(joints));
}

RoleMap readRoles(const ArrayFile& file, const ArrayHeader& array, std::size_t joints, Diagnostics& diagnostics) {
    RoleMap roles;
    const std::vector<std::string> names = file.texts(array, joints);
    for (std::size_t joint = 0; joint < joints; ++joint) {
        if (const std::optional<Role> role = roleFromName(names[joint]))
            roles.set(*role, static_cast<JointIndex>(joint));
        else if (!names[joint].empty())
            diagnostics.warn(file.where(), fmt::format("{} is no role, and is left out", excerpt(names[joint])));
    }
    return roles;
}

/// The file has no local translations: they are what takes each joint from its parent to its position. One that is
/// its offset but for the positions' rounding is that offset exactly, so that no bone starts to move.
void placeJoints(const Skeleton& skeleton, const float* positions, LocalPoseRef pose, std::vector<Quat>& world) {
    constexpr float rounding = 4e-6F; // Some tens of a float's steps, which a long chain gathers.
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        const JointIndex parent = skeleton.parent(joint);
        const Vec3 position(positions + 3 * joint);
        const Vec3 above = parent == noJoint ? Vec3::Zero() : Vec3(positions + 3 * parent);
        const Quat turn = parent == noJoint ? Quat::Identity() : world[parent];
        const Vec3 local = turn.conjugate() * (position - above);
        world[joint] = (turn * pose[joint].rotation).normalized();
        if (parent == noJoint || (local - pose[joint].translation).norm() > rounding * (position.norm() + above.norm()))
            pose[joint].translation = local;
    }
}

Clip readMotion(const ArrayFile& file, const Skeleton& skeleton, double frameTime) {
    const ArrayHeader& array = file.require("rotations");
    const RotationCoding coding = readCoding(file);
    const std::size_t frames = array.shape.empty() ? 0 : array.shape.front();
    const auto joints = static_cast<std::size_t>(skeleton.size());
    file.checkSize(array, frames, joints);
    const std::vector<float> rotations = file.finiteFloats(
        array, coding.form == RotationForm::Matrix ? ArrayFile::Shape{frames, joints, 3, 3}
                                                   : ArrayFile::Shape{frames, joints, coding.width()});
    const std::vector<float> positions = file.finiteFloats(file.require("positions"), {frames, joints, 3});
    Clip clip = Clip::uninitialised(skeleton.size(), static_cast<int>(frames), frameTime);
    constexpr std::size_t framesPerRun = 1024;
    parallelFor(frames, framesPerRun, [&](std::size_t begin, std::size_t end) {
        std::vector<Quat> world(joints);
        for (std::size_t frame = begin; frame < end; ++frame) {
            for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
                clip.frame(frame)[joint] = {coding.decode(&rotations[(frame * joints + joint) * coding.width()]),
                                            skeleton[joint].rest.translation};
            placeJoints(skeleton, &positions[frame * joints * 3], clip.frame(frame), world);
        }
    });
    return clip;
}

void readClipDetails(const ArrayFile& file, Clip& clip) {
    if (const ArrayHeader* loops = file.find({"loops"}))
        clip.loops = file.number(*loops) != 0;
    const ArrayHeader* const array = file.find({"curve_names"});
    if (array == nullptr)
        return;
    const auto frames = static_cast<std::size_t>(clip.frameCount());
    file.checkSize(*array, frames, array->count());
    const std::vector<float> values = file.finiteFloats(file.require("curves"), {frames, array->count()});
    for (std::string& name : file.texts(*array, array->count())) {
        ScalarCurve curve{std::move(name), std::vector<float>(frames)};
        for (std::size_t frame = 0; frame < frames; ++frame)
            curve.values[frame] = values[frame * array->count() + clip.curves.size()];
        clip.curves.push_back(std::move(curve));
    }
}

} // namespace

bool isOwnArrayFile(const ArrayFile& file) {
    return std::ranges::all_of(ArrayFile::Names{"version", "parents", "metres_per_unit"},
                               [&](std::string_view name) { return file.find({name}) != nullptr; });
}

std::vector<JointIndex> readParents(const ArrayFile& file, std::size_t joints) {
    const ArrayHeader& array = file.require("parents");
    std::vector<JointIndex> parents;
    std::vector<int> depths;
    for (const float parent : file.finiteFloats(array, {joints})) {
        if (parent < noJoint || parent >= static_cast<float>(parents.size()))
            file.refuse(array, fmt::format("gives joint {} the parent {}; a parent comes before its children",
                                           parents.size(), parent));
        parents.push_back(static_cast<JointIndex>(std::floor(parent)));
        depths.push_back(parents.back() == noJoint ? 1 : depths[parents.back()] + 1);
        if (depths.back() > limits::depth)
            file.refuse(array, fmt::format("nests joints more than {} deep", limits::depth));
    }
    return parents;
}

void readStatedSpace(const ArrayFile& file, Asset& asset) {
    const ArrayHeader& unit = file.require("metres_per_unit");
    asset.statedMetresPerUnit = file.number(unit);
    if (!(*asset.statedMetresPerUnit >= 1e-9 && *asset.statedMetresPerUnit <= 1e9))
        file.refuse(unit, "is no usable scale; centimetres are 0.01");
    const ArrayHeader& upArray = file.require("up");
    const std::string name = file.text(upArray);
    for (const UpAxis up : allOf<UpAxis>())
        if (equalsIgnoringCase(upAxisName(up), name))
            asset.statedUp = up;
    if (!asset.statedUp)
        file.refuse(upArray, fmt::format("is {}, where an axis such as y or z was expected", excerpt(name)));
}

Asset readOwnArrays(const ArrayFile& file, const ReadOptions& options, Diagnostics& diagnostics) {
    if (const double version = file.number(file.require("version")); !(version <= newestNpzVersion))
        throw Error(file.where(), fmt::format("its arrays are of version {}, and this Understudy reads up to {}; use "
                                              "a newer one",
                                              version, newestNpzVersion));
    Asset asset{file.where().file, readSkeleton(file)};
    readStatedSpace(file, asset);
    if (const ArrayHeader* roles = file.find({"roles"}))
        asset.roles = readRoles(file, *roles, asset.skeleton.size(), diagnostics);
    const std::optional<double> frameTime = options.fps ? std::optional(1 / *options.fps) : file.frameTime();
    if (!frameTime)
        throw Error(file.where(), "it lacks the array \"frame_time\"; give the rate with --source-fps");
    asset.clip = readMotion(file, asset.skeleton, *frameTime);
    readClipDetails(file, asset.clip);
    return asset;
}

} // namespace understudy
