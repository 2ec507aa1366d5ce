#include "core/import/fit/fit.h"

#include "core/anim/unique_names.h"
#include "core/base/user_settings.h"
#include "core/import/fit/denoise.h"
#include "core/import/fit/joint_centres.h"
#include "core/import/fit/marker_take.h"
#include "core/import/fit/mend.h"
#include "core/import/fit/orientation.h"
#include "core/import/fit/picture.h"
#include "core/import/rest_pose/neutral_pose.h"
#include "core/math/rotation.h"

#include <cassert>
#include <fmt/format.h>

namespace understudy {
namespace {

double chooseFrameTime(const PointTake& take, const PointLayout* layout, const Location& where,
                       Diagnostics& diagnostics) {
    constexpr double videoFps = 30;
    if (take.frameTime || take.frameCount() == 1)
        return take.frameTime.value_or(1 / videoFps);
    const double fps = layout != nullptr ? layout->fps : videoFps;
    diagnostics.warn(where,
                     fmt::format("it has no frame rate, so {} frames a second is taken, as is usual for {}", fps,
                                 layout != nullptr ? layout->title : "video"),
                     {{"give another", UserSetting::FrameRate}});
    return 1 / fps;
}

BodyRotations orientBody(const BodyTracks& body, const StandingEvidence& standing) {
    BodyRotations rotations;
    orientTrunk(body, standing, rotations);
    parallelFor(enumCount<Limb>, 1, [&](std::size_t index, std::size_t /*end*/) {
        const LimbRoles& limb = limbRoles[static_cast<Limb>(index)];
        orientLimb(body, limb, rotations);
        if (limb.isArm)
            orientHand(body, limb.side, rotations);
        else
            orientFoot(body, standing, limb.side, rotations);
    });
    return rotations;
}

/// Builds the skeleton whose zero pose is the T-pose that the rotations start from. Each joint's offset is the median
/// of where its point is seen from its parent. `markers` names the points that are kept beside the skeleton: if there
/// are any, joints are named after their roles and keypoints, and other points get none.
class SkeletonBuilder {
public:
    SkeletonBuilder(const PointTake& take, const PointRoles& meaning, const BodyTracks& body,
                    const BodyRotations& rotations, const std::vector<std::string>& markers)
        : take_(take), meaning_(meaning), body_(body), rotations_(rotations), ownNames_(markers.empty()),
          frames_(sampleFrames(body.frames)) {
        for (int point = 0; point < take.pointCount(); ++point) {
            const auto* const bound = std::ranges::find(meaning.roles.bindings, point, &RoleBinding::joint);
            if (bound != meaning.roles.bindings.end())
                addRole(static_cast<Role>(bound - meaning.roles.bindings.begin()));
            else if (ownNames_ || keypointAt(point))
                addRolelessPoint(point);
        }
        for (const Role role : allOf<Role>())
            if (body.has(role))
                addRole(role);
        addEndSites();
        std::vector<std::string> names = markers;
        for (const Joint& joint : joints_)
            names.push_back(joint.name);
        names = uniqueNames(std::move(names), "joint");
        for (std::size_t joint = 0; joint < joints_.size(); ++joint)
            joints_[joint].name = names[markers.size() + joint];
    }

    const RoleMap& roles() const { return roles_; }

    /// Its zero pose stands on the origin, along the axis nearest to `up`.
    Skeleton skeleton(const Vec3& up) const {
        std::vector<Joint> joints = joints_;
        float height = 0;
        for (JointIndex joint = roles_[Role::LeftFoot]; joint > 0; joint = joints[joint].parent)
            height -= joints[joint].rest.translation.y();
        const Vec3 axis = snappedToAxis(up, Quat::Identity(), pi);
        joints[0].rest = {rotationBetween(Vec3::UnitY(), axis), axis * (height + ankleHeight / body_.metresPerUnit)};
        return Skeleton(std::move(joints));
    }

    Clip clip(const Skeleton& skeleton) const {
        // The root is placed by the hip joints: the legs hang from those, and two points have less noise than one.
        const Vec3 pelvisLocal = (skeleton[roles_[Role::LeftUpperLeg]].rest.translation +
                                  skeleton[roles_[Role::RightUpperLeg]].rest.translation) /
                                 2;
        EnumArray<Role, std::optional<Role>> carriers;
        for (const Role role : allOf<Role>())
            carriers[role] = body_.has(role) ? body_.carrier(role) : std::nullopt;
        const LocalPose rest = restPose(skeleton);
        Clip clip = Clip::uninitialised(skeleton.size(), body_.frames, body_.frameTime);
        body_.forEachFrame([&](int frame) {
            const LocalPoseRef pose = clip.frame(frame);
            std::ranges::copy(rest, pose.begin());
            const Quat hips = rotations_[Role::Hips][frame].normalized();
            pose[0] = {hips, body_.middle(Role::LeftUpperLeg, frame) / body_.metresPerUnit - hips * pelvisLocal};
            if (body_.centred) // Exactly, or what is left of the noise would pass for a root that travels.
                pose[0].translation.setZero();
            for (const Role role : allOf<Role>())
                if (const std::optional<Role> above = carriers[role])
                    pose[roles_[role]].rotation =
                        (rotations_[*above][frame].conjugate() * rotations_[role][frame]).normalized();
        });
        return clip;
    }

private:
    static constexpr float ankleHeight = 0.07F;

    Vec3 seenFrom(Role role, const Vec3& pointWorld, int frame) const {
        return rotations_[role][frame].conjugate() * (pointWorld - body_[role][frame]);
    }

    JointIndex addJoint(std::string name, JointIndex parent, const Vec3& offset) {
        joints_.push_back({std::move(name), parent, {Quat::Identity(), offset / body_.metresPerUnit}});
        return static_cast<JointIndex>(joints_.size()) - 1;
    }

    JointIndex addRole(Role role) {
        if (roles_.has(role))
            return roles_[role];
        const std::optional<Role> above = body_.carrier(role);
        const JointIndex parent = above ? addRole(*above) : noJoint;
        const Vec3 offset =
            above ? medianVectorOver(frames_, [&](int frame) { return seenFrom(*above, body_[role][frame], frame); })
                  : Vec3::Zero();
        const int point = meaning_.roles[role];
        roles_.set(role, addJoint(point == noJoint || !ownNames_ ? std::string(roleName(role)) : meaning_.names[point],
                                  parent, offset));
        return roles_[role];
    }

    std::optional<Keypoint> keypointAt(int point) const {
        for (const Keypoint keypoint : allOf<Keypoint>())
            if (meaning_.keypoints[keypoint] == point && body_.has(keypoint))
                return keypoint;
        return std::nullopt;
    }

    /// A point with no role hangs from the bone that it moves least on, and of several such on the nearest.
    void addRolelessPoint(int point) {
        constexpr int framesToJudgeBy = 40;
        constexpr float costOfDistance = 0.05F;
        const auto placeOn = [&](Role role) {
            return [this, point, role](int frame) {
                const Vec3& raw = take_.tracks[point][frame];
                return seenFrom(role, raw.isZero(0) ? unseenPoint() : Vec3(raw * body_.metresPerUnit), frame);
            };
        };
        const auto placeOnHips = placeOn(Role::Hips);
        FrameSample frames = sampleFrames(body_.frames, framesToJudgeBy);
        if (std::ranges::none_of(frames_, [&](int frame) { return isSeen(placeOnHips(frame)); }))
            return;
        Role best = Role::Hips;
        float least = std::numeric_limits<float>::infinity();
        for (const Role role : candidatesFor(point)) {
            const auto place = placeOn(role);
            const Vec3 usual = medianVectorOver(frames, place);
            const float cost = medianOver(frames, [&](int frame) { return (place(frame) - usual).norm(); }) +
                               costOfDistance * usual.norm();
            if (cost < least) {
                least = cost;
                best = role;
            }
        }
        const JointIndex parent = addRole(best);
        addJoint(ownNames_ ? meaning_.names[point] : std::string(keypointName(keypointAt(point).value())), parent,
                 medianVectorOver(frames_, placeOn(best)));
    }

    /// The roles that a point with no role may hang from. A hand or foot with no joints below it takes only its own
    /// keypoints, because its direction is later read from its children.
    std::vector<Role> candidatesFor(int point) const {
        if (const std::optional<Keypoint> keypoint = keypointAt(point))
            return {keypointCarrier(*keypoint)};
        std::vector<Role> roles;
        for (const Role role : allOf<Role>()) {
            const auto isBareEnd = [&](const LimbRoles& limb) { return role == limb.end && !body_.has(limb.tip); };
            if (body_.has(role) && std::ranges::none_of(limbRoles, isBareEnd))
                roles.push_back(role);
        }
        return roles;
    }

    /// An adult's, so that the last bones can be seen.
    void addEndSites() {
        const auto add = [&](Role role, const Vec3& tip) {
            if (roles_.has(role) && std::ranges::count(joints_, roles_[role], &Joint::parent) == 0)
                joints_[roles_[role]].endSite = tip / body_.metresPerUnit;
        };
        add(Role::Head, {0, 0.16F, 0});
        for (const Side side : allOf<Side>()) {
            add(onSide(Role::LeftHand, side), {0.16F * sideSign(side), 0, 0});
            add(onSide(Role::LeftFoot, side), {0, -ankleHeight, 0.15F});
            add(onSide(Role::LeftToes, side), {0, 0, 0.06F});
        }
    }

    const PointTake& take_;
    const PointRoles& meaning_;
    const BodyTracks& body_;
    const BodyRotations& rotations_;
    bool ownNames_;
    FrameSample frames_;
    std::vector<Joint> joints_; ///< The hips are the first.
    RoleMap roles_;
};

/// The fit has settled every role, so rows only have to agree with it. Those that name no point are left for
/// understand() to apply or to report.
MappingTable tableFor(const Asset& fitted, const MappingTable* given, const PointRoles& meaning) {
    MappingTable table = given != nullptr ? *given : MappingTable();
    const RoleMap& roles = fitted.roles.value();
    for (MappingRow& row : table.rows)
        if (row.joint.empty() || findPoint(meaning.names, row.joint))
            row.joint = roles.has(row.role) ? fitted.skeleton[roles[row.role]].name : "";
    for (const Role role : allOf<Role>())
        if (!roles.has(role) && std::ranges::count(table.rows, role, &MappingRow::role) == 0)
            table.rows.push_back({role});
    return table;
}

/// The joints that the fit goes by.
struct JointPoints {
    std::optional<PointTake> derived; ///< Empty where they are the file's own points.
    PointRoles meaning;
    bool fromMarkerSet = false;
};

JointPoints findJointPoints(const PointTake& take, const MappingTable* table, const Location& where,
                            Diagnostics& diagnostics) {
    if (const std::optional<MarkerLabels> labels = markerBodyIn(take, table)) {
        diagnostics.note(where, fmt::format("marker set: {}, from the names", labels->setTitle));
        PointTake centres = jointCentres(take, *labels);
        PointRoles meaning = rolesOfCentres(centres, table, where);
        return {std::move(centres), std::move(meaning), true};
    }
    PointRoles meaning = identifyPoints(take, table, where, diagnostics);
    std::optional<PointTake> scaled = withPictureAspect(take, meaning.roles, where, diagnostics);
    return {std::move(scaled), std::move(meaning)};
}

/// Programs often write markers in one unit and name another.
void checkStatedUnits(Asset& asset, const BodyTracks& body, Diagnostics& diagnostics) {
    constexpr double farthestFromAdult = 5;
    const double size = asset.statedMetresPerUnit.value_or(body.metresPerUnit) / body.metresPerUnit;
    if (size < farthestFromAdult && size > 1 / farthestFromAdult)
        return;
    diagnostics.warn({asset.file},
                     fmt::format("in its stated units the body is {:.3g} times an adult's size, so they "
                                 "are guessed from its size",
                                 size),
                     {{"give them", UserSetting::Units}});
    asset.statedMetresPerUnit.reset();
}

} // namespace

FittedAsset fitSkeleton(const Asset& positions, const MappingTable* table, Diagnostics& diagnostics) {
    assert(positions.points);
    const PointTake& given = *positions.points;
    const Location where{positions.file};
    JointPoints joints = findJointPoints(given, table, where, diagnostics);
    const PointTake& take = joints.derived ? *joints.derived : given;
    PointRoles& meaning = joints.meaning;
    const bool keepsMarkers = given.markers || joints.fromMarkerSet;
    BodyTracks body =
        gatherTracks(take, meaning, chooseFrameTime(take, meaning.layout, where, diagnostics), where, diagnostics);
    body.flat = lacksDepth(take);
    if (body.flat)
        diagnostics.warn(where, "the points have no depth, so the motion is flat: a limb that points at the camera "
                                "lies in the picture's plane. Lift them to 3D first for the real motion");
    repairTracks(body, where, diagnostics);
    denoise(body);
    if (body.noise > 0)
        diagnostics.note(where, fmt::format("noise: about {:.1f} cm on an adult, which is smoothed", 100 * body.noise));
    completeBody(body);
    const StandingEvidence standing = findStanding(body, meaning.layout);
    const BodyRotations rotations = orientBody(body, standing);

    const SkeletonBuilder builder(take, meaning, body, rotations,
                                  keepsMarkers ? given.names : std::vector<std::string>());
    Asset asset = positions;
    asset.points = nullptr;
    asset.skeleton = builder.skeleton(standing.up.value_or(Vec3::UnitY()));
    asset.clip = builder.clip(asset.skeleton);
    asset.roles = builder.roles();
    if (keepsMarkers) {
        attachMarkers(given, asset.clip);
        checkStatedUnits(asset, body, diagnostics);
        if (!asset.statedUp)
            asset.statedUp = upAxisOfLaboratory(
                given, medianVectorOver(sampleFrames(body.frames), [&](int frame) { return body.trunk(frame); }));
    } else if (joints.derived && !asset.statedUp) { // A picture's y runs down.
        asset.statedUp = UpAxis::NegativeY;
    }
    MappingTable settled = tableFor(asset, table, meaning);
    return {std::move(asset), std::move(settled)};
}

} // namespace understudy
