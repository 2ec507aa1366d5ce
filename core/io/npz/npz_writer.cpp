#include "core/io/npz/npz_writer.h"

#include "core/anim/channel_order.h"
#include "core/anim/export_space.h"
#include "core/anim/file_pose.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/contact/contact_track.h"
#include "core/io/npz/npz_archive.h"
#include "core/math/euler.h"
#include "core/rig/markers.h"

#include <fmt/format.h>

namespace understudy {
namespace {

using Floats = std::vector<float, BigAllocator<float>>;
using KeptJoints = std::vector<JointIndex>;

constexpr std::size_t framesPerRun = 512;
constexpr int npzVersion = 1;

KeptJoints keptJoints(const Character& character, const std::vector<std::string>& dropped) {
    const Skeleton& skeleton = character.skeleton;
    std::vector<bool> drop(skeleton.size());
    for (const std::string& name : dropped) {
        JointIndex joint = skeleton.find(name);
        if (const std::optional<Role> role = roleFromName(name); joint == noJoint && role)
            joint = character.roles[*role];
        if (joint == noJoint)
            throw Error({character.file}, fmt::format("there is no joint or role {} to drop", excerpt(name)));
        drop[joint] = true;
    }
    KeptJoints kept;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        if (skeleton.parent(joint) != noJoint && drop[skeleton.parent(joint)])
            drop[joint] = true;
        if (!drop[joint])
            kept.push_back(joint);
    }
    if (kept.empty())
        throw Error({character.file}, "dropping the root drops every joint; name joints below it");
    return kept;
}

/// The root is everything down to the hips, so that a dummy joint above them hides no travel.
void removeRootMotion(Take& take, const NpzOptions& options) {
    const Skeleton& skeleton = take.character.skeleton;
    const JointIndex hips = take.character.roles[Role::Hips];
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        if (skeleton.parent(joint) != noJoint && (hips == noJoint || !skeleton.isAncestor(joint, hips)))
            continue;
        for (int frame = 0; frame < take.clip.frameCount(); ++frame) {
            Transform& local = take.clip.frame(frame)[joint];
            if (options.removeRootTranslation)
                local.translation.setZero();
            if (options.removeRootRotation)
                local.rotation = skeleton[joint].rest.rotation;
        }
    }
}

/// Takes the clip into the file's space, and returns its world positions there.
Floats convertAndPlace(const Skeleton& skeleton, Clip& clip, const KeptJoints& kept) {
    Floats positions(clip.frameCount() * kept.size() * 3);
    parallelFor(clip.frameCount(), framesPerRun, [&](std::size_t begin, std::size_t end) {
        LocalPose inFile;
        WorldPose world;
        float* out = &positions[begin * kept.size() * 3];
        for (std::size_t frame = begin; frame < end; ++frame) {
            toFileSpace(skeleton, clip.frame(frame), inFile);
            std::ranges::copy(inFile, clip.frame(frame).begin());
            toWorld(skeleton, inFile, world);
            for (const JointIndex joint : kept)
                out = std::copy_n(world.position(joint).data(), 3, out);
        }
    });
    return positions;
}

/// Central differences, and one-sided at the ends.
Floats velocitiesOf(const Floats& positions, std::size_t frames, double frameTime) {
    const std::size_t row = positions.size() / frames;
    Floats velocities(positions.size());
    for (std::size_t frame = 0; frame < frames; ++frame) {
        const std::size_t before = frame - (frame > 0 ? 1 : 0);
        const std::size_t after = std::min(frame + 1, frames - 1);
        const auto rate =
            static_cast<float>(after == before ? 0 : 1 / (static_cast<double>(after - before) * frameTime));
        for (std::size_t i = 0; i < row; ++i)
            velocities[frame * row + i] = (positions[after * row + i] - positions[before * row + i]) * rate;
    }
    return velocities;
}

RotationOrder eulerOrderOf(const Skeleton& skeleton) {
    for (const Joint& joint : skeleton.joints())
        if (joint.channels && rotationAxes(*joint.channels).size() == 3)
            return listedOrder(joint);
    return RotationOrder::ZXY;
}

/// `previous` is the same joint's values a frame earlier, or null: they stay continuous with it.
void encodeRotation(const Quat& rotation, RotationForm form, RotationOrder order, const float* previous, float* out) {
    using Vec4 = Eigen::Vector4f;
    if (form == RotationForm::Quaternion) {
        const Vec4 values(rotation.w(), rotation.x(), rotation.y(), rotation.z());
        const float agreement = previous != nullptr ? values.dot(Vec4(previous)) : values[0];
        Vec4::Map(out) = agreement < 0 ? Vec4(-values) : values;
    } else if (form == RotationForm::Euler) {
        const Vec3 angles = toEuler(rotation, order);
        Vec3::Map(out) = previous != nullptr ? nearestEuler(angles, Vec3(previous)) : angles;
    } else if (form == RotationForm::Matrix) {
        Mat3::Map(out) = rotation.toRotationMatrix().transpose(); // NumPy's rows are Eigen's columns.
    } else {
        const Mat3 matrix = rotation.toRotationMatrix();
        std::copy_n(matrix.data(), 6, out);
    }
}

void addRotations(NpzArchive& archive, const Clip& clip, const KeptJoints& kept, RotationForm form,
                  RotationOrder order) {
    const std::size_t width = EnumArray<RotationForm, std::size_t>{{4, 9, 6, 3}}[form];
    const std::size_t row = kept.size() * width;
    Floats values(clip.frameCount() * row);
    float* out = values.data();
    for (int frame = 0; frame < clip.frameCount(); ++frame)
        for (const JointIndex joint : kept) {
            encodeRotation(clip.frame(frame)[joint].rotation, form, order, frame > 0 ? out - row : nullptr, out);
            out += width;
        }
    const auto frames = static_cast<std::size_t>(clip.frameCount());
    archive.add("rotations", values,
                form == RotationForm::Matrix ? NpzArchive::Shape{frames, kept.size(), 3, 3}
                                             : NpzArchive::Shape{frames, kept.size(), width});
    archive.addText("rotation_form", {std::string(rotationFormNames[static_cast<std::size_t>(form)])}, {});
    if (form == RotationForm::Euler)
        archive.addText("rotation_order", {std::string(rotationOrderName(order))}, {});
}

void addSkeleton(NpzArchive& archive, const Character& character, const KeptJoints& kept) {
    const Skeleton& skeleton = character.skeleton;
    LocalPose rest;
    toFileSpace(skeleton, restPose(skeleton), rest);
    std::vector<std::string> roleOf(skeleton.size());
    for (const Role role : allOf<Role>())
        if (character.roles.has(role))
            roleOf[character.roles[role]] = roleName(role);

    std::vector<std::string> names;
    std::vector<std::string> roles;
    std::vector<std::int32_t> parents;
    std::vector<float> offsets(kept.size() * 3);
    std::vector<float> turns(kept.size() * 4);
    for (std::size_t i = 0; i < kept.size(); ++i) {
        const JointIndex joint = kept[i];
        const JointIndex parent = skeleton.parent(joint);
        names.push_back(skeleton[joint].name);
        roles.push_back(roleOf[joint]);
        parents.push_back(parent == noJoint ? -1
                                            : static_cast<int>(std::ranges::lower_bound(kept, parent) - kept.begin()));
        Vec3::Map(&offsets[i * 3]) = rest[joint].translation;
        encodeRotation(rest[joint].rotation, RotationForm::Quaternion, {}, nullptr, &turns[i * 4]);
    }
    archive.addText("names", names, {kept.size()});
    archive.addText("roles", roles, {kept.size()});
    archive.add("parents", parents);
    archive.add("offsets", offsets, {kept.size(), 3});
    archive.add("rest_rotations", turns, {kept.size(), 4});
    archive.add("metres_per_unit", skeleton.space().metresPerUnit);
    archive.addText("up", {std::string(upAxisName(skeleton.space().up))}, {});
}

/// What a BVH has beside its offsets. Channels are x, y, z for positions and X, Y, Z for rotations.
void addBvhDetails(NpzArchive& archive, const Skeleton& skeleton, const KeptJoints& kept) {
    std::vector<float> tips(kept.size() * 3);
    std::vector<std::uint8_t> hasTip;
    std::vector<std::string> channels;
    for (std::size_t i = 0; i < kept.size(); ++i) {
        const Joint& joint = skeleton[kept[i]];
        Vec3::Map(&tips[i * 3]) =
            joint.endSite.value_or(Vec3::Zero()) * static_cast<float>(1 / skeleton.space().metresPerUnit);
        hasTip.push_back(static_cast<std::uint8_t>(joint.endSite.has_value()));
        std::string& letters = channels.emplace_back(joint.channels ? "" : "?");
        for (const Channel channel : joint.channels.value_or(std::vector<Channel>()))
            letters += std::string_view("xyzXYZ")[static_cast<std::size_t>(channel)];
    }
    archive.add("end_sites", tips, {kept.size(), 3});
    archive.addFlags("has_end_site", hasTip, {kept.size()});
    archive.addText("channels", channels, {kept.size()});
}

void addClipDetails(NpzArchive& archive, const Clip& clip) {
    archive.addFlags("loops", std::array{static_cast<std::uint8_t>(clip.loops)}, {});
    if (clip.curves.empty())
        return;
    std::vector<std::string> names;
    std::vector<float> values(clip.frameCount() * clip.curves.size());
    for (const ScalarCurve& curve : clip.curves) {
        for (std::size_t frame = 0; frame < curve.values.size(); ++frame)
            values[frame * clip.curves.size() + names.size()] = curve.values[frame];
        names.push_back(curve.name);
    }
    archive.addText("curve_names", names, {names.size()});
    archive.add("curves", values, {static_cast<std::size_t>(clip.frameCount()), names.size()});
}

void addFootContacts(NpzArchive& archive, const Take& take) {
    std::vector<std::uint8_t> planted;
    for (const FrameContacts& contacts : detectFootPlants(take.character, take.clip))
        for (const Side side : allOf<Side>())
            planted.insert(planted.end(), {contacts.heel[side], contacts.toe[side]});
    archive.addFlags("foot_contacts", planted, {planted.size() / 4, 4});
}

/// In the file's space, with NaN in their gaps. Returns them.
Floats addMarkers(NpzArchive& archive, const Take& take) {
    const Skeleton& skeleton = take.character.skeleton;
    const std::vector<ClipMarker> markers = markersOf(skeleton, take.character.roles[Role::Hips], take.clip);
    if (markers.empty())
        return {};
    const ExportSpace space(skeleton.space(), std::nullopt);
    Floats places(take.clip.frameCount() * markers.size() * 3);
    WorldPose world;
    for (int frame = 0; frame < take.clip.frameCount(); ++frame) {
        toWorld(skeleton, take.clip.frame(frame), world);
        for (std::size_t i = 0; i < markers.size(); ++i)
            Vec3::Map(&places[(frame * markers.size() + i) * 3]) =
                space.fromCore * markers[i].measuredAt(world, frame) * static_cast<float>(space.unitsPerMetre);
    }
    std::vector<std::string> names(markers.size());
    std::ranges::transform(markers, names.begin(), &ClipMarker::name);
    archive.addText("marker_names", names, {names.size()});
    archive.add("markers", places, {static_cast<std::size_t>(take.clip.frameCount()), markers.size(), 3});
    return places;
}

} // namespace

void writeNpz(const std::filesystem::path& file, Take take, const NpzOptions& options,
              std::optional<RotationOrder> order, const Progress& progress) {
    const Skeleton& skeleton = take.character.skeleton;
    const KeptJoints kept = keptJoints(take.character, options.dropJoints);
    const auto frames = static_cast<std::size_t>(take.clip.frameCount());
    NpzArchive archive(file);
    archive.add("version", npzVersion);
    addSkeleton(archive, take.character, kept);
    addBvhDetails(archive, take.character.skeleton, kept);
    archive.add("frame_time", take.clip.frameTime());
    if (markersOf(skeleton, noJoint, take.clip).size() == kept.size()) { // Markers alone do not turn.
        archive.add("positions", addMarkers(archive, take), {frames, kept.size(), 3});
        archive.commit();
        return;
    }
    addClipDetails(archive, take.clip);
    addFootContacts(archive, take);
    progress.report(0.2F);

    removeRootMotion(take, options);
    addMarkers(archive, take);
    {
        const Floats positions = convertAndPlace(skeleton, take.clip, kept);
        archive.add("positions", positions, {frames, kept.size(), 3});
        archive.add("velocities", velocitiesOf(positions, frames, take.clip.frameTime()), {frames, kept.size(), 3});
    }
    progress.report(0.6F);
    addRotations(archive, take.clip, kept, options.rotations, order.value_or(eulerOrderOf(skeleton)));
    archive.commit();
}

} // namespace understudy
