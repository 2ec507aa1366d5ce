#include "core/anim/mesh_tools.h"
#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/edit/body_placement.h"
#include "core/import/axes/lean.h"
#include "core/project/world.h"

#include <fmt/format.h>

// Brings props and the scene, whose files say little of their space, into the world of the takes.
namespace understudy {
namespace {

/// Metres that such an object may measure along its longest side, for its units to be believed.
struct SizeRange {
    float least = 0;
    float most = 0;
};
constexpr SizeRange propSizes{0.03F, 6};
constexpr SizeRange sceneSizes{0.25F, 200};

/// The spaces of the takes' files, in an order that does not depend on theirs.
std::vector<FileSpace> spacesOfTakes(const WorldInputs& world) {
    std::vector<FileSpace> spaces;
    for (const LoadedPtr& loaded : world.takes)
        spaces.push_back(loaded->take->character.skeleton.space());
    std::ranges::sort(spaces, {}, [](const FileSpace& space) { return std::pair(space.metresPerUnit, space.up); });
    return spaces;
}

float longestSide(const SkinnedMesh& mesh) {
    Eigen::AlignedBox3f box;
    for (const MeshPart& part : mesh.parts)
        for (const Vec3& position : part.positions)
            box.extend(position);
    return box.sizes().maxCoeff();
}

/// A mesh that states no space has that of the takes, unless only metres or centimetres give it a likely size.
FileSpace spaceOfMesh(const MeshInput& input, FileSpace ofTakes, SizeRange sizes, Diagnostics& diagnostics) {
    const MeshRef& ref = input.ref;
    if (kindOfFile(ref.asset.file) != FileKind::Mesh)
        return {ref.metresPerUnit.value_or(1), ref.up.value_or(UpAxis::Y)};
    const float side = longestSide(*input.mesh->value);
    const std::array units{ofTakes.metresPerUnit, 1.0, 0.01};
    const auto* const likely = std::ranges::find_if(
        units, [&](double unit) { return side * unit >= sizes.least && side * unit <= sizes.most; });
    const FileSpace space{ref.metresPerUnit.value_or(likely == units.end() ? units[0] : *likely),
                          ref.up.value_or(ofTakes.up)};
    diagnostics.note({ref.asset.file},
                     fmt::format("mesh: {:.3g} m long, at {:.4g} m for each unit and with {} up",
                                 side * space.metresPerUnit, space.metresPerUnit, upAxisLabel(space.up)),
                     {{"give other units", UserSetting::MeshUnits}, {"another axis", UserSetting::MeshUpAxis}});
    return space;
}

/// The mesh in core's space and then moved by `shift`, carried by one joint at the origin.
Character rigidObject(const AssetRef& named, const MeshInput& input, const FileSpace& space, const Vec3& shift) {
    SkinnedMesh mesh = *input.mesh->value;
    const Affine toCore = composeAffine(shift, space.toCore(), Vec3::Constant(static_cast<float>(space.metresPerUnit)));
    for (MeshPart& part : mesh.parts) {
        for (std::size_t v = 0; v < part.positions.size(); ++v)
            transformVertex(part, v, toCore);
        if (part.normals.size() != part.positions.size()) {
            part.normals = smoothNormals(part);
            part.normalSource = NormalSource::Averaged;
        }
        part.weights.assign(part.positions.size(), rigidWeights(0));
    }
    Character object;
    object.file = named.builtin.empty() ? named.file : pathFromUtf8(named.builtin);
    object.skeleton = Skeleton({Joint{.name = toUtf8(object.file.stem())}});
    object.reference.local = restPose(object.skeleton);
    object.reference.world = toWorld(object.skeleton, object.reference.local);
    object.mesh = std::make_shared<SkinnedMesh>(std::move(mesh));
    object.rigEdited = true;
    return object;
}

/// The last joint that moves, which has the motion of those above it too.
JointIndex trackedJoint(const Asset& track) {
    const std::vector<edits::JointActivity> activity = edits::activityOf(track.clip);
    JointIndex last = 0;
    for (JointIndex joint = 0; joint < std::ssize(activity); ++joint) {
        if (activity[joint].still())
            continue;
        if (!activity[last].still() && !track.skeleton.isAncestor(last, joint))
            throw Error({track.file},
                        fmt::format("joints {} and {} move apart, so this is not the track of one rigid "
                                    "object; export the prop alone",
                                    excerpt(track.skeleton[last].name), excerpt(track.skeleton[joint].name)));
        last = joint;
    }
    return last;
}

/// Of the takes' spaces, the one in which the track comes nearest to a performer. One that states its unit keeps it.
FileSpace spaceOfTrack(const Asset& track, JointIndex joint, const WorldInputs& world) {
    if (track.inCoreSpace)
        return {};
    const auto nearest = [&](const FileSpace& space) {
        float least = std::numeric_limits<float>::infinity();
        for (const LoadedPtr& loaded : world.takes) {
            const Take& take = *loaded->take;
            const JointIndex hips = std::max(take.character.roles[Role::Hips], 0);
            for (int frame = 0; frame < track.clip.frameCount(); ++frame) {
                const double own =
                    std::min(frame * track.clip.frameTime(), take.clip.duration()) / take.clip.frameTime();
                const Vec3 body =
                    worldTransform(take.character.skeleton, take.clip.frame(std::size_t(own)), hips).translation;
                const Vec3 place = worldTransform(track.skeleton, track.clip.frame(frame), joint).translation;
                least = std::min(least, (space.toCore() * place * float(space.metresPerUnit) - body).norm());
            }
        }
        return least;
    };
    std::vector<FileSpace> spaces = spacesOfTakes(world);
    if (const std::optional<double> unit = track.statedMetresPerUnit) {
        std::erase_if(spaces, [&](const FileSpace& space) { return space.metresPerUnit != *unit || track.statedUp; });
        spaces.push_back({*unit, track.statedUp.value_or(UpAxis::Y)});
    }
    return spaces.front() == spaces.back() ? spaces.front() : *std::ranges::min_element(spaces, {}, nearest);
}

/// A mesh with no track stands where its file has it.
Take stillProp(const PropInput& prop, const WorldInputs& world, Diagnostics& diagnostics) {
    const FileSpace space = spaceOfMesh(prop.mesh, spacesOfTakes(world).front(), propSizes, diagnostics);
    Character object = rigidObject(prop.recipe.track, prop.mesh, space, Vec3::Zero());
    Clip still(object.reference.local, 1, world.takes.front()->take->clip.frameTime());
    return {std::move(object), std::move(still)};
}

} // namespace

Take propTake(const PropInput& prop, const WorldInputs& world, Diagnostics& diagnostics) {
    prop.mesh.mesh->report(diagnostics);
    if (prop.mesh.ref.asset == prop.recipe.track && (!prop.track->value || prop.track->value->clip.empty()))
        return stillProp(prop, world, diagnostics);
    prop.track->report(diagnostics);
    const Asset& track = *prop.track->value;
    if (track.clip.empty())
        throw Error({track.file}, "it holds no motion; a prop's track comes first, and then its mesh");
    const JointIndex joint = trackedJoint(track);
    const FileSpace space = spaceOfTrack(track, joint, world);
    const Transform rest = worldTransform(track.skeleton, restPose(track.skeleton), joint);
    // A mesh of its own file is modelled about the origin. One in the track's file stands where the joint rests.
    const bool oneFile = prop.mesh.ref.asset == prop.recipe.track;
    const std::vector<FileSpace> spaces = spacesOfTakes(world);
    const FileSpace ofTakes = track.inCoreSpace || std::ranges::count(spaces, space) == 0 ? spaces.front() : space;
    Take take{rigidObject(prop.recipe.track, prop.mesh, spaceOfMesh(prop.mesh, ofTakes, propSizes, diagnostics),
                          oneFile ? Vec3(-rest.translation) : Vec3::Zero()),
              Clip::uninitialised(1, track.clip.frameCount(), track.clip.frameTime())};
    const Quat toCore = space.toCore();
    for (int frame = 0; frame < track.clip.frameCount(); ++frame) {
        const Transform now = worldTransform(track.skeleton, track.clip.frame(frame), joint);
        take.clip.frame(frame)[0] = {(toCore * now.rotation * (toCore * rest.rotation).conjugate()).normalized(),
                                     toCore * now.translation * static_cast<float>(space.metresPerUnit)};
    }
    if (!world.lean.isZero())
        level(take.character.skeleton, world.lean, take.clip);
    return take;
}

Take sceneTake(const WorldInputs& world, Diagnostics& diagnostics) {
    world.scene.mesh->report(diagnostics);
    const FileSpace space = spaceOfMesh(world.scene, spacesOfTakes(world).front(), sceneSizes, diagnostics);
    return {rigidObject(world.scene.ref.asset, world.scene, space, Vec3::Zero())};
}

} // namespace understudy
