#include "core/base/parallel.h"
#include "core/import/fit/statistics.h"
#include "core/io/arrays/smpl.h"
#include "core/math/rotation.h"

#include <fmt/format.h>

namespace understudy {
namespace {

constexpr std::size_t smplBodyJoints = 22;
constexpr std::size_t smplHandJoints = 15;
constexpr std::size_t smplFaceJoints = 3;

/// An axis and angle for some of the joints, in each frame.
struct PosePart {
    const ArrayHeader* array = nullptr;
    std::size_t firstJoint = 0;
    std::size_t joints = 0;
};

struct PoseParts {
    SmplModel model = SmplModel::Smpl;
    std::vector<PosePart> parts;
};

const ArrayHeader* wholePoses(const ArrayFile& file) {
    return file.find({"poses", "pose", "smpl_poses", "fullpose"});
}

const ArrayHeader* bodyPoses(const ArrayFile& file) {
    return file.find({"pose_body", "body_pose"});
}

const ArrayHeader* translations(const ArrayFile& file) {
    return file.find({"trans", "transl", "smpl_trans"});
}

/// From frames by 3 J, or frames by J by 3; 0 for any other shape.
std::size_t jointsIn(const ArrayHeader& array) {
    if (array.shape.size() == 3 && array.shape[2] == 3)
        return array.shape[1];
    return array.shape.size() == 2 && array.shape[1] % 3 == 0 ? array.shape[1] / 3 : 0;
}

PoseParts findWholePoses(const ArrayFile& file, const ArrayHeader& poses) {
    const std::size_t joints = jointsIn(poses);
    if (joints == smplBodyJoints || joints == smplBodyJoints + 2)
        return {SmplModel::Smpl, {{&poses, 0, joints}}};
    if (joints == smplBodyJoints + 2 * smplHandJoints)
        return {SmplModel::SmplH, {{&poses, 0, joints}}};
    if (joints == smplBodyJoints + smplFaceJoints + 2 * smplHandJoints)
        return {SmplModel::SmplX, {{&poses, 0, joints}}};
    file.refuse(poses, fmt::format("has the shape {}, where an axis and angle for each joint were expected: frames by "
                                   "72 for SMPL (66 without its hands), 156 for SMPL+H or 165 for SMPL-X",
                                   poses.shapeText()));
}

/// As AMASS has them beside `poses`, or as the models' own Python package takes them.
PoseParts findSeparatePoses(const ArrayFile& file, const ArrayHeader& body, Diagnostics& diagnostics) {
    const std::size_t joints = jointsIn(body);
    if (joints != smplBodyJoints - 1 && joints != smplBodyJoints + 1)
        file.refuse(body, fmt::format("has the shape {}, where frames by 63, or by 69 for SMPL, were expected",
                                      body.shapeText()));
    const ArrayHeader* const root = file.find({"root_orient", "global_orient"});
    PoseParts found{SmplModel::Smpl,
                    {{&body, 1, joints}, {root != nullptr ? root : &file.require("root_orient"), 0, 1}}};
    if (joints > smplBodyJoints)
        return found;
    const bool hasFace = file.find({"pose_jaw", "jaw_pose", "expression"}) != nullptr;
    found.model = hasFace ? SmplModel::SmplX : SmplModel::SmplH;
    const auto add = [&](ArrayFile::Names names, std::size_t first, std::size_t count) {
        const ArrayHeader* const array = file.find(names);
        if (array != nullptr && jointsIn(*array) == count)
            found.parts.push_back({array, first, count});
        else if (array != nullptr) // Hands as principal components need the model's own basis.
            diagnostics.warn(file.where(), fmt::format("{} is left out: it has the shape {}, where frames by {} were "
                                                       "expected, an axis and angle for each joint",
                                                       array->label(), array->shapeText(), 3 * count));
    };
    const std::size_t hands = smplBodyJoints + (hasFace ? smplFaceJoints : 0);
    add({"pose_hand"}, hands, 2 * smplHandJoints);
    add({"left_hand_pose"}, hands, smplHandJoints);
    add({"right_hand_pose"}, hands + smplHandJoints, smplHandJoints);
    if (hasFace) {
        add({"pose_jaw", "jaw_pose"}, smplBodyJoints, 1);
        add({"pose_eye"}, smplBodyJoints + 1, 2);
        add({"leye_pose"}, smplBodyJoints + 1, 1);
        add({"reye_pose"}, smplBodyJoints + 2, 1);
    }
    return found;
}

std::vector<float> rotationVectors(const ArrayFile& file, const PosePart& part, std::size_t frames) {
    return file.finiteFloats(*part.array, part.array->shape.size() == 3 ? ArrayFile::Shape{frames, part.joints, 3}
                                                                        : ArrayFile::Shape{frames, 3 * part.joints});
}

void setRotations(const PosePart& part, const std::vector<float>& values, Clip& clip) {
    constexpr std::size_t framesPerRun = 1024;
    parallelFor(clip.frameCount(), framesPerRun, [&](std::size_t begin, std::size_t end) {
        for (std::size_t frame = begin; frame < end; ++frame)
            for (std::size_t joint = 0; joint < part.joints; ++joint)
                clip.frame(frame)[part.firstJoint + joint].rotation =
                    fromRotationVector(Vec3(&values[3 * (frame * part.joints + joint)]));
    });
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
            if (opposed && under.norm() > slowestStep * stride * clip.frameTime() && size > 0.7F && size < 1.3F)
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

double smplFrameTime(const ArrayFile& file, const ReadOptions& options, Diagnostics& diagnostics) {
    constexpr double videoFps = 30;
    if (const std::optional<double> given = options.fps ? std::optional(1 / *options.fps) : file.frameTime())
        return *given;
    diagnostics.warn(file.where(), fmt::format("it has no frame rate, so {} frames a second is taken, as is usual for "
                                               "video; --source-fps gives another",
                                               videoFps));
    return 1 / videoFps;
}

} // namespace

bool holdsSmplParameters(const ArrayFile& file) {
    // Pose estimators also call their joint positions "poses".
    const ArrayHeader* const poses = wholePoses(file);
    const bool hasCompany = translations(file) != nullptr || file.find({"betas", "gender"}) != nullptr;
    return bodyPoses(file) != nullptr || (poses != nullptr && (poses->shape.size() == 2 || hasCompany));
}

Asset readSmpl(const ArrayFile& file, const ReadOptions& options, Diagnostics& diagnostics) {
    const PoseParts found = wholePoses(file) != nullptr ? findWholePoses(file, *wholePoses(file))
                                                        : findSeparatePoses(file, *bodyPoses(file), diagnostics);
    Asset asset = smplRig(found.model);
    const std::string title = toUtf8(std::exchange(asset.file, file.where().file));
    const ArrayHeader& first = *found.parts.front().array;
    const std::size_t frames = first.shape.front();
    file.checkSize(first, frames, asset.skeleton.size());
    const ArrayHeader* const travel = translations(file);
    const std::vector<float> shifts =
        travel != nullptr ? file.finiteFloats(*travel, {frames, 3}) : std::vector<float>();
    for (const PosePart& part : found.parts) {
        const std::vector<float> values = rotationVectors(file, part, frames);
        if (asset.clip.empty()) // Only now, as the header may claim frames that are not there.
            asset.clip =
                Clip(restPose(asset.skeleton), static_cast<int>(frames), smplFrameTime(file, options, diagnostics));
        setRotations(part, values, asset.clip);
    }
    for (std::size_t frame = 0; frame < frames; ++frame)
        asset.clip.frame(frame)[0].translation =
            smplPelvis(found.model) + (shifts.empty() ? Vec3::Zero() : Vec3(&shifts[3 * frame]));
    if (travel == nullptr)
        diagnostics.warn(file.where(),
                         "it has no \"trans\", so the hips stay in one place; --ground moves them by the feet");

    const float size = sizeFromSteps(asset);
    const bool alongZ = standsAlongZ(asset.clip, file.find({"mocap_framerate", "mocap_frame_rate"}) != nullptr);
    resize(asset, size, alongZ);
    asset.inCoreSpace = false;
    asset.statedMetresPerUnit = 1;
    if (alongZ)
        asset.statedUp = UpAxis::Z;
    diagnostics.note(file.where(),
                     fmt::format("parameters of {}, on an average body{}", title,
                                 size == 1 ? "" : fmt::format(" at {:.0f}% of its size, from the steps", 100 * size)));
    return asset;
}

} // namespace understudy
