#include "core/humanoid/understand.h"

#include "core/humanoid/auto_map.h"
#include "core/humanoid/body_measures.h"
#include "core/humanoid/checks.h"
#include "core/humanoid/file_space.h"
#include "core/humanoid/reference_pose.h"
#include "core/math/rotation.h"

#include <fmt/format.h>

namespace understudy {
namespace {

void noteRoles(const AutoMapping& mapping, const Location& where, Diagnostics& diagnostics) {
    const auto& bindings = mapping.roles.bindings;
    const auto found = std::ranges::count_if(bindings, [](const RoleBinding& role) { return role.joint != noJoint; });
    const auto byShape = std::ranges::count_if(
        bindings, [](const RoleBinding& role) { return role.joint != noJoint && role.confidence < 0.8F; });
    diagnostics.note(where, fmt::format("roles: {} found, {} of them by shape alone{}", found, byShape,
                                        mapping.preset.empty() ? "" : "; the names follow " + mapping.preset));
    if (mapping.quadruped)
        diagnostics.note(where, "this is an animal on four legs, so its limbs have no roles");
    if (mapping.sidesSwapped)
        diagnostics.warn(where, "the capture looks mirrored, as a Kinect's can be: by the joints' names the knees "
                                "bend backward. Left and right are swapped in the map; mirror the clip to get the "
                                "performer's own sides, or give a map to keep the names'");
}

RoleMap findRoles(const Asset& asset, const Overrides& overrides, Diagnostics& diagnostics) {
    const Location where{asset.file};
    RoleMap stated = asset.roles.value_or(RoleMap());
    if (overrides.map)
        applyTable(*overrides.map, asset.skeleton, stated, where, diagnostics);
    AutoMapping mapping = autoMap(asset.skeleton, asset.clip, asset.mesh.get(), stated);
    if (overrides.map) {
        Diagnostics repeated;
        applyTable(*overrides.map, asset.skeleton, mapping.roles, where, repeated); // For its rows with no joint.
        for (const MappingProblem& problem : checkMapping(asset.skeleton, mapping.roles))
            if (problem.fault == MappingFault::Doubled)
                diagnostics.note(where, problem.message);
    }
    noteRoles(mapping, where, diagnostics);
    return mapping.roles;
}

/// A format that states its units has been read in metres. A scale for it mends a wrong statement, unless it only
/// repeats a right one.
double extraScale(const Asset& asset, const RoleMap& roles, double metresPerUnit, Diagnostics& diagnostics) {
    const double size = bodySize(asset.skeleton, roles, toWorld(asset.skeleton, restPose(asset.skeleton)));
    const auto lifelike = [](double metres) { return metres > 0.1 && metres < 5; };
    if (!lifelike(size) || lifelike(size * metresPerUnit))
        return metresPerUnit;
    diagnostics.note(
        {asset.file},
        fmt::format("units: as the file states them; {:.4g} m for each is not applied on top", metresPerUnit));
    return 1;
}

/// What the asset's numbers are in, as they stand.
FileSpace findSpace(const Asset& asset, const RoleMap& roles, const Overrides& overrides, Diagnostics& diagnostics) {
    std::optional<double> units = overrides.metresPerUnit;
    if (!units && overrides.map)
        units = overrides.map->metresPerUnit;
    if (units && !(*units >= 1e-9 && *units <= 1e9))
        throw Error({asset.file},
                    fmt::format("{} metres for each unit is no usable scale; centimetres are 0.01", *units));
    if (asset.inCoreSpace)
        return {units ? extraScale(asset, roles, *units, diagnostics) : 1, overrides.up.value_or(UpAxis::Y)};

    if (!units)
        units = asset.statedMetresPerUnit;
    const std::optional<UpAxis> up = overrides.up ? overrides.up : asset.statedUp;
    std::vector<PoseSample> poses = samplePoses(asset.skeleton, asset.clip);
    if (poses.empty())
        poses.push_back({0, toWorld(asset.skeleton, restPose(asset.skeleton))});
    const UnitGuess guess = guessUnits(asset.skeleton, roles, poses);
    const FileSpace space{units.value_or(guess.metresPerUnit), up.value_or(guessUpAxis(asset.skeleton, roles, poses))};
    if (!units)
        diagnostics.note({asset.file}, fmt::format("units: {}, {:.4g} m each, from the skeleton's size", guess.name,
                                                   guess.metresPerUnit));
    if (!up)
        diagnostics.note({asset.file}, fmt::format("up axis: {}, from the {}", space.up == UpAxis::Y ? "Y" : "Z",
                                                   asset.clip.empty() ? "zero pose" : "motion"));
    return space;
}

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

void noteReference(const NeutralPose& neutral, const Location& where, Diagnostics& diagnostics) {
    constexpr EnumArray<PoseOrigin, std::string_view> origins{
        {"the frame that was named", "the bind pose", "the zero pose", "the first frame", "anatomy and the motion"}};
    diagnostics.note(where, fmt::format("reference pose: from {}{}", origins[neutral.trunk],
                                        neutral.arms == neutral.trunk
                                            ? ""
                                            : fmt::format(", with the arms from {}", origins[neutral.arms])));
}

void noteFacing(const PoseEvidence& evidence, const Location& where, Diagnostics& diagnostics) {
    const WorldPose first = evidence.samples.empty() ? toWorld(evidence.skeleton, restPose(evidence.skeleton))
                                                     : evidence.samples.front().world;
    const float turn = degrees(twistAngle(headingOf(first, evidence.roles), Vec3::UnitY()));
    diagnostics.note(where, fmt::format("facing: {} degrees to the left of {} at the start", std::lround(turn),
                                        evidence.skeleton.space().up == UpAxis::Y ? "+Z" : "-Y"));
}

Posing humanoidReference(const Asset& asset, const Overrides& overrides, Character& character,
                         Diagnostics& diagnostics) {
    const PoseEvidence evidence = gatherEvidence(asset, character.roles);
    const NeutralPose neutral = findNeutralPose(evidence, overrides.referenceFrame);
    Posing pose = straightenLimbs(evidence, neutral);
    if (overrides.map && applyConversions(character, *overrides.map, pose, diagnostics))
        character.reference.adjusted = true;
    const Grounding ground = findGround(evidence, pose);
    standAtOrigin(evidence, ground.soleHeight, pose);
    character.floor = ground.floor;
    noteFacing(evidence, {asset.file}, diagnostics);
    noteReference(neutral, {asset.file}, diagnostics);
    return pose;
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

Take understand(Asset asset, const Overrides& overrides, Diagnostics& diagnostics, Purpose /*purpose*/) {
    if (overrides.referenceFrame)
        checkReferenceFrame(asset, *overrides.referenceFrame);
    Character character;
    character.file = asset.file;
    character.roles = findRoles(asset, overrides, diagnostics);
    const FileSpace space = findSpace(asset, character.roles, overrides, diagnostics);
    convertToCore(asset, space);
    character.skeleton = asset.skeleton;
    character.mesh = asset.mesh;

    ReferencePose& reference = character.reference;
    if (isHumanoid(character.roles))
        reference.local = humanoidReference(asset, overrides, character, diagnostics).local();
    else if (overrides.referenceFrame)
        std::ranges::copy(asset.clip.frame(*overrides.referenceFrame), std::back_inserter(reference.local));
    else
        reference.local = restPose(character.skeleton);
    for (const ReferenceTweak& tweak : overrides.referenceTweaks)
        if (character.skeleton.find(tweak.joint) == noJoint)
            diagnostics.warn({asset.file}, fmt::format("the T-pose was edited at \"{}\", which is no joint of this "
                                                       "skeleton; that edit is left out",
                                                       tweak.joint));
    applyTweaks(character.skeleton, overrides.referenceTweaks, reference.local);
    reference.world = toWorld(character.skeleton, reference.local);
    reference.adjusted = reference.adjusted || overrides.referenceFrame || !overrides.referenceTweaks.empty();

    if (overrides.floor)
        character.floor = static_cast<float>(*overrides.floor * character.skeleton.space().metresPerUnit);
    else if (!asset.clip.empty())
        diagnostics.note({asset.file}, fmt::format("floor: at {:.4g} units",
                                                   character.floor / character.skeleton.space().metresPerUnit));
    if (!std::isfinite(character.floor))
        throw Error({asset.file}, "the floor's height is no usable number; give it in the file's units");
    return {std::move(character), std::move(asset.clip)};
}

std::vector<Role> missingRoles(const Character& character) {
    std::vector<Role> missing;
    for (const Role role : allOf<Role>())
        if (isRequired(role) && !character.roles.has(role))
            missing.push_back(role);
    return missing;
}

} // namespace understudy
