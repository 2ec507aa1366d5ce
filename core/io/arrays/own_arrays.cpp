#include "core/io/arrays/own_arrays.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/io/arrays/result_kinds.h"
#include "core/io/npz/npz_options.h"
#include "core/math/euler.h"
#include "core/math/rotation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

constexpr int newestNpzVersion = 1;

struct RotationCoding {
    RotationForm form = RotationForm::Quaternion;
    RotationOrder order = RotationOrder::ZXY;

    std::size_t width() const { return EnumArray<RotationForm, std::size_t>{{4, 9, 6, 3}}[form]; }

    Quat decode(const float* v) const {
        if (form == RotationForm::Euler)
            return fromEuler(Vec3(v), order);
        if (form == RotationForm::Matrix)
            return rotationFromMatrix(v);
        if (form == RotationForm::SixD)
            return rotationFromColumns(Vec3(v), Vec3(v + 3));
        const Quat rotation(v[0], v[1], v[2], v[3]);
        return rotation.squaredNorm() > 1e-12F ? rotation.normalized() : Quat::Identity();
    }
};

RotationCoding readCoding(const ArrayRecord& file) {
    const NdArray& formArray = file.require("rotation_form");
    const auto* const form = std::ranges::find(rotationFormNames, textOf(formArray));
    if (form == rotationFormNames.end())
        refuseArray(formArray, fmt::format("should be one of {}", fmt::join(rotationFormNames, ", ")));
    RotationCoding coding{static_cast<RotationForm>(form - rotationFormNames.begin())};
    if (coding.form == RotationForm::Euler) {
        const NdArray& orderArray = file.require("rotation_order");
        const std::optional<RotationOrder> order = rotationOrderFromName(textOf(orderArray));
        if (!order)
            refuseArray(orderArray, "should be an order of axes, such as ZXY");
        coding.order = *order;
    }
    return coding;
}

void readChannelLists(const NdArray& array, std::vector<Joint>& joints) {
    constexpr std::string_view letters = "xyzXYZ"; // In the order of Channel.
    const std::vector<std::string> lists = textsOf(array, joints.size());
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        if (lists[joint] == "?")
            continue;
        std::vector<Channel>& channels = joints[joint].channels.emplace();
        for (const char letter : lists[joint]) {
            if (letters.find(letter) == std::string_view::npos || lists[joint].size() > letters.size() * 2)
                refuseArray(array,
                            fmt::format("has {}, where some of {} were expected", excerpt(lists[joint]), letters));
            channels.push_back(static_cast<Channel>(letters.find(letter)));
        }
    }
}

Skeleton readSkeleton(const ArrayRecord& file) {
    const std::size_t count = file.require("parents").count();
    checkClipSize(file.require("parents"), 1, count);
    const std::vector<JointIndex> parents = readParents(file, count);
    const std::vector<std::string> names = textsOf(file.require("names"), count);
    const std::vector<float> offsets = finiteFloats(file.require("offsets"), {count, 3});
    const std::vector<float> turns = finiteFloats(file.require("rest_rotations"), {count, 4});
    std::vector<Joint> joints(count);
    for (std::size_t joint = 0; joint < count; ++joint)
        joints[joint] = {
            names[joint], parents[joint], {RotationCoding().decode(&turns[4 * joint]), Vec3(&offsets[3 * joint])}};
    if (const NdArray* array = file.find("end_sites")) {
        const std::vector<float> tips = finiteFloats(*array, {count, 3});
        const std::vector<float> present = finiteFloats(file.require("has_end_site"), {count});
        for (std::size_t joint = 0; joint < count; ++joint)
            if (present[joint] != 0)
                joints[joint].endSite = Vec3(&tips[3 * joint]);
    }
    if (const NdArray* array = file.find("channels"))
        readChannelLists(*array, joints);
    return Skeleton(std::move(joints));
}

RoleMap readRoles(const ArrayRecord& file, const NdArray& array, std::size_t joints, Diagnostics& diagnostics) {
    RoleMap roles;
    const std::vector<std::string> names = textsOf(array, joints);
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

Clip readMotion(const ArrayRecord& file, const Skeleton& skeleton, double frameTime) {
    const NdArray& array = file.require("rotations");
    const RotationCoding coding = readCoding(file);
    const std::size_t frames = array.shape.empty() ? 0 : array.shape.front();
    const auto joints = static_cast<std::size_t>(skeleton.size());
    checkClipSize(array, frames, joints);
    const std::vector<float> rotations =
        finiteFloats(array, coding.form == RotationForm::Matrix ? ArrayShape{frames, joints, 3, 3}
                                                                : ArrayShape{frames, joints, coding.width()});
    const std::vector<float> positions = finiteFloats(file.require("positions"), {frames, joints, 3});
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

void readClipDetails(const ArrayRecord& file, Clip& clip) {
    if (const NdArray* loops = file.find("loops"))
        clip.loops = numberOf(*loops) != 0;
    const NdArray* const array = file.find("curve_names");
    if (array == nullptr)
        return;
    const auto frames = static_cast<std::size_t>(clip.frameCount());
    checkClipSize(*array, frames, array->count());
    const std::vector<float> values = finiteFloats(file.require("curves"), {frames, array->count()});
    for (std::string& name : textsOf(*array, array->count())) {
        ScalarCurve curve{std::move(name), std::vector<float>(frames)};
        for (std::size_t frame = 0; frame < frames; ++frame)
            curve.values[frame] = values[frame * array->count() + clip.curves.size()];
        clip.curves.push_back(std::move(curve));
    }
}

} // namespace

bool isOwnArrayFile(const ArrayRecord& file) {
    return std::ranges::all_of(std::array{"version", "parents", "metres_per_unit"},
                               [&](std::string_view name) { return file.find(name) != nullptr; });
}

std::vector<JointIndex> readParents(const ArrayRecord& file, std::size_t joints) {
    const NdArray& array = file.require("parents");
    std::vector<JointIndex> parents;
    std::vector<int> depths;
    for (const float parent : finiteFloats(array, {joints})) {
        if (parent < noJoint || parent >= static_cast<float>(parents.size()))
            refuseArray(array, fmt::format("gives joint {} the parent {}; a parent comes before its children",
                                           parents.size(), parent));
        parents.push_back(static_cast<JointIndex>(std::floor(parent)));
        depths.push_back(parents.back() == noJoint ? 1 : depths[parents.back()] + 1);
        if (depths.back() > limits::depth)
            refuseArray(array, fmt::format("nests joints more than {} deep", limits::depth));
    }
    return parents;
}

void readStatedSpace(const ArrayRecord& file, Asset& asset) {
    const NdArray& unit = file.require("metres_per_unit");
    asset.statedMetresPerUnit = numberOf(unit);
    if (!(*asset.statedMetresPerUnit >= 1e-9 && *asset.statedMetresPerUnit <= 1e9))
        refuseArray(unit, "is no usable scale; centimetres are 0.01");
    const NdArray& upArray = file.require("up");
    const std::string name = textOf(upArray);
    for (const UpAxis up : allOf<UpAxis>())
        if (equalsIgnoringCase(upAxisName(up), name))
            asset.statedUp = up;
    if (!asset.statedUp)
        refuseArray(upArray, fmt::format("is {}, where an axis such as y or z was expected", excerpt(name)));
}

Asset readOwnArrays(const ArrayRecord& file, const ReadOptions& options, Diagnostics& diagnostics) {
    if (const double version = numberOf(file.require("version")); !(version <= newestNpzVersion))
        throw Error(file.where(), fmt::format("its arrays are of version {}, and this Understudy reads up to {}; use "
                                              "a newer one",
                                              version, newestNpzVersion));
    Asset asset{file.where().file, readSkeleton(file)};
    readStatedSpace(file, asset);
    if (const NdArray* roles = file.find("roles"))
        asset.roles = readRoles(file, *roles, asset.skeleton.size(), diagnostics);
    const NdArray* const time = file.find("frame_time");
    const NdArray* const given = time != nullptr ? time : findSlot(file, plainResults(), Slot::Rate);
    if (!options.fps && given == nullptr)
        throw Error(file.where(), "it lacks the array \"frame_time\"", {{"give the rate", UserSetting::FrameRate}});
    asset.clip =
        readMotion(file, asset.skeleton, options.fps ? 1 / *options.fps : frameTimeFrom(*given, given != time));
    readClipDetails(file, asset.clip);
    return asset;
}

} // namespace understudy
