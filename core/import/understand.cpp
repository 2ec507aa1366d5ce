#include "core/import/understand.h"

#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/import/anatomy/anatomy.h"
#include "core/import/axes/file_space.h"
#include "core/import/axes/up_axis.h"
#include "core/import/mapping/role_finding.h"
#include "core/import/repair/mending.h"
#include "core/import/rest_pose/checks.h"
#include "core/import/rest_pose/creature.h"
#include "core/import/rest_pose/reference_pose.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"
#include "core/rig/joint_name.h"
#include "core/rig/stand_ins.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

/// The rotation in a ConversionMatrix, which may also scale and shift. Empty when it mirrors or flattens.
std::optional<Quat> conversionRotation(const Mat4& matrix) {
    const Vec3 x = matrix.col(0).head<3>();
    const Vec3 y = matrix.col(1).head<3>();
    const Vec3 z = matrix.col(2).head<3>();
    if (!matrix.allFinite() || x.cross(y).dot(z) <= 0.5F * x.norm() * y.norm() * z.norm())
        return std::nullopt;
    return rotationAligning(Vec3::UnitX(), Vec3::UnitY(), x, y);
}

/// A matrix is its joint's rotation in the T-pose. The identity is the default, and leaves that to be found.
bool applyConversions(const Character& character, const MappingTable& table, Posing& pose, Diagnostics& diagnostics) {
    std::vector<std::optional<Quat>> wanted(character.skeleton.size());
    for (const MappingRow& row : table.rows) {
        if (!row.conversion || !character.roles.has(row.role))
            continue;
        const std::optional<Quat> rotation = conversionRotation(*row.conversion);
        if (!rotation)
            diagnostics.warn({character.file}, fmt::format("the ConversionMatrix of {} mirrors or flattens its axes, "
                                                           "so it is not used; give a rotation",
                                                           roleName(row.role)));
        else if (angleBetween(*rotation, Quat::Identity()) > 1e-4F)
            wanted[character.roles[row.role]] = rotation;
    }
    if (std::ranges::none_of(wanted, &std::optional<Quat>::has_value))
        return false;
    for (const RoleBinding& role : character.roles.bindings)
        if (role.joint != noJoint && !wanted[role.joint])
            wanted[role.joint] = pose.world().rotation(role.joint);
    for (JointIndex joint = 0; joint < character.skeleton.size(); ++joint)
        if (const std::optional<Quat>& rotation = wanted[joint])
            pose.setRotation(joint, *rotation);
    return true;
}

void noteReference(const NeutralPose& neutral, Purpose purpose, const Location& where, Diagnostics& diagnostics) {
    constexpr EnumArray<PoseOrigin, std::string_view> origins{
        {"the frame that was named", "the bind pose", "the zero pose", "the first frame", "anatomy and the motion"}};
    diagnostics.note(where, fmt::format("reference pose: from {}{}", origins[neutral.trunk],
                                        neutral.arms == neutral.trunk
                                            ? ""
                                            : fmt::format(", with the arms from {}", origins[neutral.arms])));
    if (neutral.easierFrame && purpose == Purpose::Retarget)
        diagnostics.warn(where,
                         "the file has no usable zero pose, so the posture that is held for most of the take was taken "
                         "for the neutral one",
                         {{fmt::format("if frame {} is more at ease, use it", *neutral.easierFrame),
                           UserSetting::SourceReferenceFrame, std::to_string(*neutral.easierFrame)}});
}

void noteFacing(const PoseEvidence& evidence, const Location& where, Diagnostics& diagnostics) {
    const WorldPose first = evidence.samples.empty() ? toWorld(evidence.skeleton, restPose(evidence.skeleton))
                                                     : evidence.samples.front().world;
    const float turn = degrees(twistAngle(headingOf(first, evidence.roles), Vec3::UnitY()));
    constexpr EnumArray<UpAxis, std::string_view> forward{{"+Z", "-Y", "+Z", "-Z", "+Y", "+Z"}};
    diagnostics.note(where, fmt::format("facing: {} degrees to the left of {} at the start", std::lround(turn),
                                        forward[evidence.skeleton.space().up]));
}

bool isRestPose(PoseOrigin origin) {
    return origin == PoseOrigin::BindPose || origin == PoseOrigin::ZeroPose;
}

/// These three set the character's reference pose in its joints' own spaces, and its floor.
void standHumanoid(const Asset& asset, const Overrides& overrides, Purpose purpose, Character& character,
                   Diagnostics& diagnostics) {
    const PoseEvidence evidence = gatherEvidence(asset, character.roles);
    const NeutralPose neutral = findNeutralPose(evidence, overrides.referenceFrame);
    Posing pose = straightenLimbs(evidence, neutral);
    character.reference.adjusted = overrides.map && applyConversions(character, *overrides.map, pose, diagnostics);
    character.reference.fromRest = isRestPose(neutral.trunk) && isRestPose(neutral.arms);
    const Grounding ground = findGround(evidence, pose);
    standAtOrigin(evidence, ground.soleHeight, pose);
    character.floor = ground.floor;
    character.reference.local = pose.local();
    noteFacing(evidence, {asset.file}, diagnostics);
    noteReference(neutral, purpose, {asset.file}, diagnostics);
}

void standWithStandIns(const Asset& asset, const Overrides& overrides, Purpose purpose, Character& character,
                       Diagnostics& diagnostics) {
    const Clip none;
    const StandIns body(character, usualTrunkPose(asset.skeleton, character.roles, asset.mesh ? none : asset.clip));
    Character whole = body.character();
    const Asset wholeAsset{asset.file, whole.skeleton, body.fromOwn(asset.clip), {}, whole.mesh};
    standHumanoid(wholeAsset, overrides, purpose, whole, diagnostics);
    character.reference = whole.reference;
    character.reference.local = body.toOwn(whole.reference.local);
    character.floor = whole.floor;
    // A body with no legs stays at the height at which it was made.
    if (asset.clip.empty() && !character.roles.has(Role::LeftUpperLeg) && !character.roles.has(Role::RightUpperLeg)) {
        const auto hipsHeight = [&](LocalPoseView pose) {
            return worldTransform(whole.skeleton, pose, whole.roles[Role::Hips]).translation.y();
        };
        character.floor = hipsHeight(restPose(whole.skeleton)) - hipsHeight(whole.reference.local);
    }
}

void standLoneLimbs(const Asset& asset, const Overrides& overrides, Character& character, Diagnostics& diagnostics) {
    const PoseEvidence evidence = gatherEvidence(asset, character.roles);
    Posing pose = straightenLimbs(evidence, neutralOfLoneLimbs(evidence, overrides.referenceFrame));
    character.reference.adjusted = overrides.map && applyConversions(character, *overrides.map, pose, diagnostics);
    character.reference.fromRest = true;
    character.reference.local = pose.local();
}

/// A bone that an engine's IK reads keeps its place on its hand or foot, wherever the file's motion has it.
void restIkBones(Character& character) {
    for (const FileJoint& entry : character.fileTree) {
        const Joint& joint = character.skeleton[entry.joint];
        const auto isBelow = [&](const RoleBinding& role) {
            return character.skeleton.isAncestor(entry.joint, role.joint);
        };
        if (joint.parent == entry.parent || !parseJointName(joint.name).ik ||
            std::ranges::any_of(character.roles.bindings, isBelow))
            continue;
        // A rest pose that is no body's says nothing of where the bone belongs.
        character.reference.local[entry.joint] = {joint.rest.rotation,
                                                  character.reference.fromRest ? joint.rest.translation : Vec3::Zero()};
    }
}

void findReference(const Asset& asset, const Overrides& overrides, Purpose purpose, Character& character,
                   Diagnostics& diagnostics) {
    ReferencePose& reference = character.reference;
    if (needsStandIns(character.skeleton, character.roles))
        standWithStandIns(asset, overrides, purpose, character, diagnostics);
    else if (isHumanoid(character.roles))
        standHumanoid(asset, overrides, purpose, character, diagnostics);
    else if (hasLimbs(character.roles))
        standLoneLimbs(asset, overrides, character, diagnostics);
    else
        standCreature(asset, overrides, character, diagnostics);
    for (const ReferenceTweak& tweak : overrides.referenceTweaks)
        if (character.skeleton.findLabel(tweak.joint) == noJoint)
            diagnostics.warn({asset.file}, fmt::format("the T-pose was edited at \"{}\", which is no joint of this "
                                                       "skeleton; that edit is left out",
                                                       tweak.joint));
    restIkBones(character);
    applyTweaks(character.skeleton, overrides.referenceTweaks, reference.local);
    reference.world = toWorld(character.skeleton, reference.local);
    reference.adjusted = reference.adjusted || overrides.referenceFrame || !overrides.referenceTweaks.empty();
    if (overrides.map && hasLimbs(character.roles))
        applyChainRows(overrides.map->chains, character, character.chains, diagnostics);
}

/// `character` has the asset's roles, and remembers the file's tree.
void rehang(Asset& asset, Character& character, const Parents& parents) {
    character.skeleton = std::move(asset.skeleton);
    character.mesh = std::move(asset.mesh);
    Take take = rehung({std::move(character), std::move(asset.clip)}, parents);
    character = std::move(take.character);
    asset.skeleton = character.skeleton;
    asset.mesh = character.mesh;
    asset.clip = std::move(take.clip);
    if (asset.roles)
        asset.roles = character.roles;
}

void noteRehanging(const Character& character, Diagnostics& diagnostics) {
    constexpr std::size_t mostListed = 6;
    const Skeleton& skeleton = character.skeleton;
    std::vector<std::string> moves;
    for (const FileJoint& entry : character.fileTree)
        if (const JointIndex parent = skeleton.parent(entry.joint); parent != entry.parent && parent != noJoint)
            moves.push_back(
                fmt::format("{} with {}", excerpt(skeleton[entry.joint].name), excerpt(skeleton[parent].name)));
    if (!moves.empty())
        diagnostics.note(
            {character.file},
            fmt::format("anatomy: joints that go with another than their parent in the file: {}{}",
                        fmt::join(std::span(moves).first(std::min(moves.size(), mostListed)), ", "),
                        moves.size() > mostListed ? fmt::format(" and {} more", moves.size() - mostListed) : ""));
}

void checkReferenceFrame(const Asset& asset, int frame) {
    if (asset.clip.empty())
        throw Error({asset.file}, "a reference frame was named, but the file has no frames; leave it out");
    if (frame < 0 || frame >= asset.clip.frameCount())
        throw Error({asset.file},
                    fmt::format("there is no frame {} to use as the reference pose; name one from 0 to {}", frame,
                                asset.clip.frameCount() - 1));
}

} // namespace

Take understand(Asset asset, const Overrides& overrides, Diagnostics& diagnostics, Purpose purpose) {
    if (overrides.referenceFrame)
        checkReferenceFrame(asset, *overrides.referenceFrame);
    Take take;
    Character& character = take.character;
    character.file = asset.file;
    character.roles = asset.roles.value_or(RoleMap());
    rehang(asset, character, parentsByEvidence(asset));
    character.roles = findRoles(asset, overrides, diagnostics);
    rehang(asset, character, parentsByRoles(asset, character.roles));
    convertToCore(asset, {findScale(asset, character.roles, overrides, diagnostics),
                          overrides.up ? *overrides.up : findUpAxis(asset, character.roles, purpose, diagnostics)});
    noteRehanging(character, diagnostics);
    character.skeleton = asset.skeleton;
    character.mesh = asset.mesh;

    take.repaired = repairMotion(character.roles, overrides, purpose, asset, diagnostics);
    levelWorld(character.roles, overrides, purpose, asset, diagnostics);
    findReference(asset, overrides, purpose, character, diagnostics);
    take.clip = std::move(asset.clip);

    const double metresPerUnit = character.skeleton.space().metresPerUnit;
    if (overrides.floor)
        character.floor = static_cast<float>(*overrides.floor * metresPerUnit);
    if (!std::isfinite(character.floor))
        throw Error({asset.file}, "the floor's height is no usable number; give it in the file's units");
    groundBody(overrides, purpose, take, diagnostics);
    if (!overrides.floor && !take.clip.empty())
        diagnostics.note({asset.file}, fmt::format("floor: at {:.4g} units", character.floor / metresPerUnit));
    const Parents parents = parentsByLegs(character);
    return rehung(std::move(take), parents);
}

std::vector<Role> missingRoles(const Character& character) {
    std::vector<Role> missing;
    for (const Role role : allOf<Role>())
        if (isRequired(role) && !character.roles.has(role))
            missing.push_back(role);
    return missing;
}

} // namespace understudy
