#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/import/fit/statistics.h"
#include "core/io/arrays/camera_space.h"
#include "core/io/arrays/smpl.h"
#include "core/math/rotation.h"

#include <fmt/format.h>

namespace understudy {
namespace {

constexpr std::size_t smplBodyJoints = 22;
constexpr std::size_t smplHandJoints = 15;
constexpr std::size_t smplFaceJoints = 3;

/// A rotation for some of the joints, in each frame.
struct PosePart {
    NdArray array;
    std::size_t firstJoint = 0;
    std::size_t joints = 0;
};

struct PoseParts {
    SmplModel model = SmplModel::Smpl;
    std::vector<PosePart> parts;
};

PoseParts findWholePoses(const ArrayTake& take, std::size_t joints, Diagnostics& diagnostics) {
    const NdArray& poses = take.mainArray();
    if (joints <= smplBodyJoints + 2)
        return {SmplModel::Smpl, {{poses, 0, joints}}};
    if (joints == smplBodyJoints + 2 * smplHandJoints)
        return {SmplModel::SmplH, {{poses, 0, joints}}};
    if (joints == smplBodyJoints + smplFaceJoints + 2 * smplHandJoints)
        return {SmplModel::SmplX, {{poses, 0, joints}}};
    diagnostics.warn(poses.store->where(),
                     "its fingers are left out: they are principal components, which mean nothing "
                     "without the body model");
    constexpr std::size_t faceStart = 3 * smplBodyJoints + 12;
    PoseParts found{SmplModel::SmplH, {{sliced(poses, 1, 0, 3 * smplBodyJoints), 0, smplBodyJoints}}};
    if (3 * joints > faceStart) {
        found.model = SmplModel::SmplX;
        found.parts.push_back({sliced(poses, 1, faceStart, 3 * joints), smplBodyJoints, smplFaceJoints});
    }
    return found;
}

/// 3 for an axis and angle, 9 for a matrix, or 6 for its first two rows; 0 if the part is none of these.
std::size_t numbersPerRotation(const ArrayTake& take, const PosePart& part) {
    for (const std::size_t width : take.kind->sixD ? ArrayShape{6} : ArrayShape{3, 9})
        if (numbersPerFrame(take, part.array) == width * part.joints)
            return width;
    return 0;
}

/// As AMASS has them beside `poses`, or as the models' own Python package takes them.
PoseParts findSeparatePoses(const ArrayTake& take, std::size_t joints, Diagnostics& diagnostics) {
    const NdArray& body = take.mainArray();
    const NdArray* const root = take.find(Slot::Root);
    if (root == nullptr)
        refuseArray(body, fmt::format("has no {} beside it, which turns the whole body",
                                      excerpt(take.kind->slots[Slot::Root].keys.at(0))));
    PoseParts found{SmplModel::Smpl, {{body, 1, joints}, {*root, 0, 1}}};
    if (joints > smplBodyJoints)
        return found;
    const bool hasFace = take.kind->smplX || take.find(Slot::Jaw) != nullptr || take.find(Slot::Expression) != nullptr;
    found.model = hasFace ? SmplModel::SmplX : SmplModel::SmplH;
    const auto add = [&](Slot slot, std::size_t first, std::size_t count) {
        const NdArray* const array = take.find(slot);
        if (array != nullptr && (array->isSkipped() || numbersPerRotation(take, {*array, first, count}) > 0))
            found.parts.push_back({*array, first, count});
        else if (array != nullptr) // Hands as principal components need the model's own basis.
            diagnostics.warn(body.store->where(),
                             fmt::format("{} is left out: it has the shape {}, where frames by {} were expected, an "
                                         "axis and angle for each joint",
                                         array->label(), array->shapeText(), 3 * count));
    };
    const std::size_t hands = smplBodyJoints + (hasFace ? smplFaceJoints : 0);
    add(Slot::Hands, hands, 2 * smplHandJoints);
    add(Slot::LeftHand, hands, smplHandJoints);
    add(Slot::RightHand, hands + smplHandJoints, smplHandJoints);
    if (hasFace) {
        add(Slot::Jaw, smplBodyJoints, 1);
        add(Slot::Eyes, smplBodyJoints + 1, 2);
        add(Slot::LeftEye, smplBodyJoints + 1, 1);
        add(Slot::RightEye, smplBodyJoints + 2, 1);
    }
    return found;
}

/// By row and joint.
std::vector<Quat> rotationsOf(const ArrayTake& take, const PosePart& part) {
    const std::size_t width = std::max<std::size_t>(numbersPerRotation(take, part), 3);
    const std::vector<float> values = frameRows(take, part.array, width * part.joints);
    std::vector<Quat> rotations(values.size() / width);
    constexpr std::size_t rotationsPerRun = 32768;
    parallelFor(rotations.size(), rotationsPerRun, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const float* const own = &values[i * width];
            rotations[i] = width == 3   ? fromRotationVector(Vec3(own))
                           : width == 9 ? rotationFromMatrix(own)
                                        : rotationFromColumns(Vec3(own), Vec3(own + 3)).conjugate();
        }
    });
    return rotations;
}

/// For each row, in metres; zeros if the take has none.
std::vector<Vec3> shiftsOf(const ArrayTake& take, Diagnostics& diagnostics) {
    std::vector<Vec3> shifts(take.frames(), Vec3::Zero());
    const NdArray* const array = take.find(take.find(Slot::Pelvis) != nullptr ? Slot::Pelvis : Slot::Trans);
    if (array == nullptr) {
        diagnostics.warn(take.mainArray().store->where(), "it has no \"trans\", so the hips stay in one place",
                         {{"move them by the feet", UserSetting::Ground}});
        return shifts;
    }
    const NdArray* const scaling = take.find(Slot::Scale);
    const double scale = scaling != nullptr ? numberOf(*scaling) : 1;
    if (scaling != nullptr && !(scale >= 1e-3 && scale <= 1e6))
        refuseArray(*scaling, fmt::format("is {}, which is no usable scale", scale));
    const std::vector<float> values = frameRows(take, *array, 3);
    const NdArray* const depth = take.find(Slot::Depth);
    const std::vector<float> depths = depth != nullptr ? frameRows(take, *depth, 1) : std::vector<float>();
    for (std::size_t row = 0; row < shifts.size(); ++row) {
        shifts[row] = Vec3(&values[3 * row]) / static_cast<float>(scale);
        shifts[row].z() = depths.empty() ? shifts[row].z() : depths[row];
    }
    // A depth that the scale would put within a metre of the camera was found with the real focal length already.
    if (medianOver(shifts, [](const Vec3& shift) { return shift.z(); }) * take.kind->depthScale > 1)
        for (Vec3& shift : shifts)
            shift.z() *= take.kind->depthScale;
    return shifts;
}

void placeRoot(const ArrayTake& take, SmplModel model, const std::vector<int>& frames, Clip& clip,
               Diagnostics& diagnostics) {
    const std::vector<Vec3> shifts = shiftsOf(take, diagnostics);
    const NdArray* const turn = take.find(Slot::Turn);
    const std::vector<Quat> turns =
        turn != nullptr ? rotationsOf(take, {*turn, 0, 1}) : std::vector<Quat>(frames.size(), Quat::Identity());
    const Vec3 pelvis = take.find(Slot::Pelvis) != nullptr ? Vec3::Zero() : smplPelvis(model);
    for (std::size_t row = 0; row < frames.size(); ++row) {
        Transform& root = clip.frame(frames[row])[0];
        root = {turns[row] * root.rotation, turns[row] * pelvis + shifts[row]};
    }
}

void fillBetween(const std::vector<int>& frames, Clip& clip) {
    for (std::size_t row = 1; row < frames.size(); ++row) {
        const int before = frames[row - 1];
        const int after = frames[row];
        for (int frame = before + 1; frame < after; ++frame)
            for (JointIndex joint = 0; joint < clip.jointCount(); ++joint)
                clip.frame(frame)[joint] =
                    interpolate(clip.frame(before)[joint], clip.frame(after)[joint],
                                static_cast<float>(frame - before) / static_cast<float>(after - before));
    }
}

Clip readSmplMotion(const ArrayTake& take, const PoseParts& found, const Skeleton& skeleton, const ReadOptions& options,
                    Diagnostics& diagnostics) {
    const std::vector<int> frames = framesOfRows(take, skeleton.size(), diagnostics);
    Clip clip;
    for (const PosePart& part : found.parts) {
        const std::vector<Quat> rotations = rotationsOf(take, part);
        if (clip.empty()) // Only now, as a header may claim frames that are not there.
            clip = Clip(restPose(skeleton), frames.back() + 1, frameTimeOrUsual(take, options, diagnostics));
        for (std::size_t row = 0; row < frames.size(); ++row)
            for (std::size_t joint = 0; joint < part.joints; ++joint)
                clip.frame(frames[row])[part.firstJoint + joint].rotation = rotations[row * part.joints + joint];
    }
    placeRoot(take, found.model, frames, clip, diagnostics);
    fillBetween(frames, clip);
    return clip;
}

/// The performer's size over the rig's. `betas` mean nothing without the model, but steps do: while a foot is planted,
/// the hips' travel t and the foot's movement r under them cancel, t + size r = 0. A take with no steps gives 1.
float sizeFromSteps(const Asset& asset) {
    constexpr double strideSeconds = 0.1;
    constexpr float slowestStep = 0.3F; // m/s.
    constexpr std::size_t fewestSteps = 10;
    const Clip& clip = asset.clip;
    const int stride = static_cast<int>(std::clamp(strideSeconds / clip.frameTime(), 1.0, 1000.0));
    std::vector<float> sizes;
    for (const int frame : sampleFrames(clip.frameCount() - stride))
        for (const Role toes : {Role::LeftToes, Role::RightToes}) {
            const auto moved = [&](JointIndex joint) -> Vec3 {
                return worldTransform(asset.skeleton, clip.frame(frame + stride), joint).translation -
                       worldTransform(asset.skeleton, clip.frame(frame), joint).translation;
            };
            const Vec3 travel = moved(0);
            const Vec3 under = moved(asset.roles.value()[toes]) - travel;
            const float size = -travel.dot(under) / std::max(under.squaredNorm(), 1e-12F);
            const bool opposed = angleBetween(travel, Vec3(-under)) < radians(10);
            if (opposed && under.norm() > slowestStep * stride * clip.frameTime() && size > smallestSmplSize &&
                size < largestSmplSize)
                sizes.push_back(size);
        }
    constexpr float ownError = 0.02F; // Of this measure, as a planted foot rolls.
    const float size = sizes.size() < fewestSteps ? 1 : quantile(sizes, 0.5F);
    return std::abs(size - 1) < ownError ? 1 : size;
}

/// AMASS has Z up, whatever the performer does. Other tools write its arrays with Y up or down, and stand along it.
bool standsAlongZ(const Clip& clip, bool isAmass) {
    const FrameSample frames = sampleFrames(clip.frameCount());
    const Vec3 up = medianVectorOver(frames, [&](int frame) { return clip.frame(frame)[0].rotation * Vec3::UnitY(); });
    const float facesUpOrDown =
        medianOver(frames, [&](int frame) { return std::abs((clip.frame(frame)[0].rotation * Vec3::UnitZ()).z()); });
    const float height = medianOver(frames, [&](int frame) { return clip.frame(frame)[0].translation.z(); });
    const float level = medianOver(frames, [&](int frame) { return clip.frame(frame)[0].translation.y(); });
    // One who lies along Y is just above z = 0. One who stands along it has the hips a leg's length from y = 0.
    const bool lies = facesUpOrDown > 0.5F && height > 0.05F && height < 0.7F && std::abs(level - 0.9F) > 0.25F;
    return up.z() > 0.7F || (isAmass && (std::abs(up.y()) < 0.7F || lies));
}

/// What a kind of results says of its axes stands, unless the body is along Z and would rise by its own height.
std::optional<UpAxis> upAxisOfSmpl(const ArrayTake& take, const Clip& clip) {
    const NdArray* const rate = take.find(Slot::Rate);
    const bool alongZ =
        standsAlongZ(clip, take.kind == &plainResults() && rate != nullptr && rate->name.starts_with("mocap"));
    const std::optional<UpAxis> stated = take.kind->inCamera ? UpAxis::Y : take.kind->up;
    if (!alongZ)
        return stated;
    constexpr float bodyHeight = 1.7F;
    std::vector<float> heights;
    for (const int frame : sampleFrames(clip.frameCount()))
        heights.push_back(clip.frame(frame)[0].translation.y());
    const auto [lowest, highest] = std::ranges::minmax(heights);
    return stated && highest - lowest < bodyHeight ? stated : UpAxis::Z;
}

/// True when the average body has its feet on the plane through zero. Then that is the performer's size, and steps that
/// say otherwise are sliding.
bool standsOnZero(const Asset& asset, UpAxis up) {
    constexpr float toesAboveSole = 0.01F;
    constexpr float tolerance = 0.025F;
    const Quat toCore = FileSpace{1, up}.toCore();
    const float toes = medianOver(sampleFrames(asset.clip.frameCount()), [&](int frame) {
        const auto height = [&](Role role) {
            return (toCore *
                    worldTransform(asset.skeleton, asset.clip.frame(frame), asset.roles.value()[role]).translation)
                .y();
        };
        return std::min(height(Role::LeftToes), height(Role::RightToes));
    });
    return std::abs(toes - toesAboveSole) < tolerance;
}

void resize(Asset& asset, float size, bool alongZ) {
    std::vector<Joint> joints = asset.skeleton.joints();
    for (Joint& joint : joints) {
        joint.rest.translation *= size;
        if (joint.endSite)
            *joint.endSite *= size;
    }
    if (alongZ) // The zero pose stands in that world too.
        joints[0].rest = Transform{FileSpace{1, UpAxis::Z}.toCore().conjugate()} * joints[0].rest;
    asset.skeleton = Skeleton(std::move(joints));
    for (int frame = 0; frame < asset.clip.frameCount() && size != 1; ++frame)
        for (Transform& joint : asset.clip.frame(frame).subspan(1))
            joint.translation *= size;
}

} // namespace

Asset readSmpl(const ArrayTake& take, const ReadOptions& options, Diagnostics& diagnostics) {
    const std::size_t joints = poseAxesOf(take.mainArray(), take.main, take.kind->sixD).value().joints;
    const PoseParts found = take.main == Slot::Poses ? findWholePoses(take, joints, diagnostics)
                                                     : findSeparatePoses(take, joints, diagnostics);
    Asset asset = smplRig(found.model);
    const std::string title = toUtf8(std::exchange(asset.file, take.mainArray().store->where().file));
    asset.clip = readSmplMotion(take, found, asset.skeleton, options, diagnostics);
    if (take.kind->inCamera)
        leaveCameraSpace(asset, diagnostics);
    asset.inCoreSpace = false;
    asset.statedMetresPerUnit = 1;
    asset.statedUp = upAxisOfSmpl(take, asset.clip);
    // A camera gives travel too roughly to measure by.
    const float size =
        take.kind->inCamera || standsOnZero(asset, asset.statedUp.value_or(UpAxis::Y)) ? 1 : sizeFromSteps(asset);
    resize(asset, size, asset.statedUp == UpAxis::Z);
    diagnostics.note({asset.file},
                     fmt::format("parameters of {}, on an average body{}", title,
                                 size == 1 ? "" : fmt::format(" at {:.0f}% of its size, from the steps", 100 * size)));
    return asset;
}

} // namespace understudy
