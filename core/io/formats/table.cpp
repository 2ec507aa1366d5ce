#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/io/amc/amc.h"
#include "core/io/arrays/arrays.h"
#include "core/io/arrays/smpl.h"
#include "core/io/assimp/import.h"
#include "core/io/bvh/bvh_reader.h"
#include "core/io/bvh/bvh_writer.h"
#include "core/io/c3d/c3d_reader.h"
#include "core/io/csv/positions_csv.h"
#include "core/io/csv/positions_reader.h"
#include "core/io/fbx/fbx_writer.h"
#include "core/io/formats/formats.h"
#include "core/io/gltf/glb.h"
#include "core/io/gltf/glb_scene.h"
#include "core/io/gltf/vrma_writer.h"
#include "core/io/keypoints/keypoints_reader.h"
#include "core/io/makehuman/makehuman.h"
#include "core/io/npz/npz_writer.h"
#include "core/io/robot/robot_reader.h"
#include "core/io/robot/trainer_files.h"
#include "core/io/trc/trc_reader.h"
#include "core/io/usd/usda_writer.h"

namespace understudy {
namespace {

FileContents readBvhRow(const ReadRequest& request) {
    return {readBvh(request.ref.file, request.diagnostics, {.encoding = request.ref.read.encoding}, request.progress)};
}

FileContents readImportedRow(const ReadRequest& request) {
    if (!request.allClips)
        return {importCharacter(request.ref.file, request.ref.clip, request.diagnostics)};
    FileContents contents;
    contents.asset = importAnimations(request.ref.file, contents.clips, request.diagnostics);
    return contents;
}

FileContents readMakeHumanRow(const ReadRequest& request) {
    const AssetRef& ref = request.ref;
    return {importMakeHuman(ref.file, {ref.mesh, ref.weights, ref.baseSkeleton, ref.clothes}, request.diagnostics)};
}

FileContents refuseBareMesh(const ReadRequest& request) {
    throw Error({request.ref.file}, "a mesh has no skeleton",
                {{"give a BVH skeleton, and make this its mesh", UserSetting::TargetMesh}});
}

void writeBvhRow(const WriteRequest& request) {
    constexpr EnumArray<PositionChannels, BvhTranslation> translations{
        {BvhTranslation::Automatic, BvhTranslation::Root, BvhTranslation::EveryJoint}};
    BvhWriteOptions options;
    options.precision = request.settings.precision;
    options.translation = translations[request.settings.positions];
    options.rootOffsetAtRest = request.settings.rootOffsetAtRest;
    options.marksCentimetres = request.marksCentimetres;
    options.rotationOrder = request.settings.order;
    writeBvh(request.file, request.character.skeleton, request.clips.front(), request.diagnostics, options,
             request.progress);
}

bool dropsOwnAnimation(const WriteRequest& request, const std::string& name) {
    const ExportSettings& settings = request.settings;
    const auto replaces = [&](const Clip& clip) { return !clip.empty() && clip.name == name; };
    return settings.ownAnimations == OwnAnimations::Drop || std::ranges::count(settings.droppedAnimations, name) > 0 ||
           (settings.ownAnimations == OwnAnimations::Replace && std::ranges::any_of(request.clips, replaces));
}

void writeGlbRow(const WriteRequest& request) {
    const auto drops = [&](const std::string& name) { return dropsOwnAnimation(request, name); };
    writeGlb(request.file, request.character, request.clips, request.diagnostics,
             {drops, request.settings.reduce, request.settings.hiddenMeshes});
}

void writeGlbSceneRow(const SceneRequest& request) {
    writeGlbScene(request.file, request.members, request.animation, request.diagnostics, request.settings.reduce);
}

void writeUsdaSceneRow(const SceneRequest& request) {
    writeUsdaScene(request.file, request.members, request.diagnostics, request.progress);
}

void writeUsdaRow(const WriteRequest& request) {
    writeUsda(request.file, request.character, request.clips.front(), request.diagnostics, request.progress);
}

template <BodyOrder Order>
void writeTrainerNpzRow(const WriteRequest& request) {
    writeTrainerNpz(request.file, request.character, request.clips.front(), Order, request.diagnostics);
}

void writeNpzRow(const WriteRequest& request) {
    if (request.character.robot)
        return writeTrainerNpzRow<BodyOrder::DepthFirst>(request);
    Take take{request.character, std::move(request.clips.front())};
    if (take.clip.empty())
        take.clip = Clip(restPose(take.character.skeleton), 1, take.clip.frameTime());
    writeNpz(request.file, std::move(take), request.settings.npz, request.settings.order, request.progress);
}

void writeFbxRow(const WriteRequest& request) {
    const auto drops = [&](const std::string& name) { return dropsOwnAnimation(request, name); };
    const FbxPerformer performer{request.character, request.clips};
    writeFbx(request.file, {&performer, 1}, request.diagnostics,
             {drops, request.settings.animationOnly, request.settings.hiddenMeshes}, request.progress);
}

void writeFbxSceneRow(const SceneRequest& request) {
    std::vector<FbxPerformer> performers;
    for (Take& member : request.members)
        performers.push_back({member.character, {&member.clip, 1}, std::exchange(member.clip.name, request.animation)});
    writeFbx(request.file, performers, request.diagnostics, {.animationOnly = request.settings.animationOnly},
             request.progress);
}

void writeVrmaRow(const WriteRequest& request) {
    writeVrma(request.file, request.character, request.clips.front(), request.diagnostics);
}

void writeCsvRow(const WriteRequest& request) {
    if (request.character.robot)
        return writeTrainerCsv(request.file, request.character, request.clips.front(), request.settings.precision,
                               request.diagnostics);
    writePositionsCsv(request.file, request.character.skeleton, request.clips.front(),
                      {.precision = request.settings.precision, .hips = request.character.roles[Role::Hips]},
                      request.progress);
}

template <Asset (*Read)(const std::filesystem::path&, const ReadOptions&, Diagnostics&)>
FileContents readWithOptions(const ReadRequest& request) {
    return {Read(request.ref.file, request.ref.read, request.diagnostics)};
}

FileContents readArraysRow(const ReadRequest& request) {
    return {readArrays(request.ref.file, request.ref.clip, request.ref.read, request.diagnostics)};
}

/// The one place where the kinds of JSON are told apart, by what they hold.
FileContents readJsonRow(const ReadRequest& request) {
    return isSmplJson(request.ref.file) ? readArraysRow(request) : readWithOptions<readKeypointsJson>(request);
}

bool mayHoldJsonTake(const std::filesystem::path& file) {
    return isSmplJson(file) ? mayHoldMotionArrays(file) : mayHoldKeypointsJson(file);
}

FileContents readRobotRow(const ReadRequest& request) {
    return {readRobot(request.ref.file, importMesh, request.diagnostics)};
}

/// A robot's motion is told from joint positions by its first row.
FileContents readCsvRow(const ReadRequest& request) {
    const AssetRef& ref = request.ref;
    if (!isRobotFile(ref.read.skeleton) && !isTrainerCsvFile(ref.file))
        return readWithOptions<readPositionsCsv>(request);
    if (ref.read.skeleton.empty())
        throw Error({ref.file}, "it holds a robot's hinge angles, and does not say which robot's",
                    {{"give the URDF or the MJCF", UserSetting::Skeleton}});
    Asset asset = readRobot(ref.read.skeleton, importMesh, request.diagnostics);
    asset.clip = parseTrainerCsv(readText(ref.file, limits::wholeFileBytes), ref.file, asset);
    asset.file = ref.file;
    return {std::move(asset)};
}

FileContents readAmcRow(const ReadRequest& request) {
    return {readAmc(request.ref.file, request.ref.read, request.diagnostics, request.progress)};
}

/// They are read by the row of all .npz files.
template <SmplModel Model>
Format smplRow(std::string_view name, std::string_view label) {
    const auto write = [](const WriteRequest& request) {
        writeSmpl(request.file, Model, request.character, request.clips.front());
    };
    const auto rigFor = [](const Character& character) {
        return hasSmplBody(character.skeleton, Model) ? std::nullopt : std::optional(smplRig(Model));
    };
    return {.name = name, .label = label, .endings = {".npz"}, .write = write, .rigFor = rigFor};
}

} // namespace

bool isRobotFile(const std::filesystem::path& file) {
    const Format* format = readerOf(file);
    return format != nullptr && format->read == readRobotRow;
}

bool isRobotMotionFile(const std::filesystem::path& file) {
    const Format* format = readerOf(file);
    return format != nullptr && format->read == readCsvRow && isTrainerCsvFile(file);
}

std::span<const Format> formats() {
    // The first row is the default. Where takes side by side share a stem, the earlier row's has the plain name.
    static const std::vector<Format> table{
        {.name = "bvh",
         .label = "BVH motion capture",
         .endings = {".bvh"},
         .holds = FileKind::Motion,
         .read = readBvhRow,
         .write = writeBvhRow,
         .traits = {.units = true, .decimals = true, .eulerChannels = true, .foundInFolders = true}},
        {.name = "glb",
         .label = "Binary glTF",
         .endings = {".glb", ".vrm"},
         .holds = FileKind::Character,
         .read = readImportedRow,
         .write = writeGlbRow,
         .traits = {.severalClips = true,
                    .playedByTime = true,
                    .keyed = true,
                    .curves = true,
                    .scales = true,
                    .extendsOwnFile = true,
                    .foundInFolders = true},
         .writeScene = writeGlbSceneRow},
        {.name = "gltf",
         .label = "glTF",
         .endings = {".gltf"},
         .holds = FileKind::Character,
         .read = readImportedRow,
         .traits = {.severalClips = true, .extendsOwnFile = true, .foundInFolders = true}},
        {.name = "usda",
         .label = "OpenUSD text",
         .endings = {".usda"},
         .write = writeUsdaRow,
         .traits = {.playedByTime = true, .curves = true, .units = true},
         .writeScene = writeUsdaSceneRow},
        {.name = "npz",
         .label = "NumPy arrays",
         .endings = {".npz"},
         .holds = FileKind::Motion,
         .read = readArraysRow,
         .write = writeNpzRow,
         .traits = {.markers = true, .units = true, .arrays = true, .foundInFolders = true, .separateTakes = true},
         .mayHoldTake = mayHoldMotionArrays},
        {.name = "csv",
         .label = "Joint positions as CSV",
         .endings = {".csv"},
         .holds = FileKind::Motion,
         .read = readCsvRow,
         .write = writeCsvRow,
         .traits = {.markers = true, .units = true, .decimals = true, .foundInFolders = true},
         .mayHoldTake =
             [](const std::filesystem::path& file) { return isTrainerCsvFile(file) || mayHoldPositionsCsv(file); }},
        {.name = "fbx",
         .label = "FBX",
         .endings = {".fbx"},
         .holds = FileKind::Character,
         .read = readImportedRow,
         .write = writeFbxRow,
         .traits = {.severalClips = true,
                    .playedByTime = true,
                    .curves = true,
                    .scales = true,
                    .extendsOwnFile = true,
                    .adoptsAnimations = true,
                    .animationAlone = true,
                    .foundInFolders = true},
         .writeScene = writeFbxSceneRow},
        {.name = "vrma",
         .label = "VRM animation",
         .endings = {".vrma"},
         .holds = FileKind::Motion,
         .read = readImportedRow,
         .write = writeVrmaRow,
         .traits = {.playedByTime = true, .curves = true, .foundInFolders = true}},
        {.name = "dae",
         .label = "Collada",
         .endings = {".dae"},
         .holds = FileKind::Character,
         .read = readImportedRow,
         .traits = {.severalClips = true, .foundInFolders = true}},
        smplRow<SmplModel::Smpl>("smpl", "SMPL parameters"),
        smplRow<SmplModel::SmplH>("smplh", "SMPL+H parameters"),
        smplRow<SmplModel::SmplX>("smplx", "SMPL-X parameters"),
        {.name = "mjlab",
         .label = "Robot motion for mjlab",
         .endings = {".npz"},
         .write = writeTrainerNpzRow<BodyOrder::DepthFirst>},
        {.name = "beyondmimic",
         .label = "Robot motion for BeyondMimic",
         .endings = {".npz"},
         .write = writeTrainerNpzRow<BodyOrder::BreadthFirst>},
        {.name = "urdf",
         .label = "URDF robot",
         .endings = {".urdf"},
         .holds = FileKind::Character,
         .read = readRobotRow},
        {.name = "mjcf",
         .label = "MuJoCo robot",
         .endings = {".xml", ".mjcf"},
         .holds = FileKind::Character,
         .read = readRobotRow},
        {.name = "npy",
         .label = "NumPy array",
         .endings = {".npy"},
         .holds = FileKind::Motion,
         .read = readArraysRow,
         .traits = {.foundInFolders = true, .separateTakes = true},
         .mayHoldTake = mayHoldMotionArrays},
        {.name = "pkl",
         .label = "Python pickle",
         .endings = {".pkl", ".pickle", ".pk", ".joblib", ".pt", ".pth"},
         .holds = FileKind::Motion,
         .read = readArraysRow,
         .traits = {.foundInFolders = true, .separateTakes = true},
         .mayHoldTake = mayHoldMotionArrays},
        {.name = "amc",
         .label = "Acclaim motion",
         .endings = {".amc"},
         .holds = FileKind::Motion,
         .read = readAmcRow,
         .traits = {.foundInFolders = true, .separateSkeleton = true}},
        {.name = "asf",
         .label = "Acclaim skeleton",
         .endings = {".asf"},
         .holds = FileKind::Motion,
         .read = readWithOptions<readAsf>},
        {.name = "c3d",
         .label = "C3D markers",
         .endings = {".c3d"},
         .holds = FileKind::Motion,
         .read = readWithOptions<readC3d>,
         .traits = {.foundInFolders = true}},
        {.name = "trc",
         .label = "TRC markers",
         .endings = {".trc"},
         .holds = FileKind::Motion,
         .read = readWithOptions<readTrc>,
         .traits = {.foundInFolders = true}},
        {.name = "json",
         .label = "Pose estimates as JSON",
         .endings = {".json", ".jsonl"},
         .holds = FileKind::Motion,
         .read = readJsonRow,
         .traits = {.foundInFolders = true, .separateTakes = true},
         .mayHoldTake = mayHoldJsonTake},
        {.name = "mhskel",
         .label = "MakeHuman skeleton",
         .endings = {".mhskel"},
         .holds = FileKind::Character,
         .read = readMakeHumanRow},
        {.name = "obj",
         .label = "Unrigged mesh",
         .endings = {".obj", ".ply", ".stl"},
         .holds = FileKind::Mesh,
         .read = refuseBareMesh},
    };
    return table;
}

} // namespace understudy
