#include "core/io/fbx/fbx_writer.h"

#include "core/anim/unique_names.h"
#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/io/fbx/cast.h"
#include "core/io/fbx/fbx_reader.h"
#include "core/io/fbx/frame_rate.h"
#include "core/io/fbx/model_writer.h"
#include "core/io/fbx/own_file.h"
#include "core/io/fbx/take_writer.h"
#include "core/io/scene/node_skeleton.h"
#include "core/rig/attached.h"

#include <fmt/format.h>

namespace understudy::fbx {
namespace {

/// Where a character is in a document.
struct CharacterNodes {
    std::vector<ObjectId> ofJoint;
    float lengthRatio = 1;
    Quat rootAxes = Quat::Identity();
};

/// A document that lacks only the new takes.
struct Stage {
    Document document;
    CharacterNodes nodes;
};

/// True when `edited` has the joints of `read`, below `added` new ones.
bool hasJointsOf(const Skeleton& edited, const Skeleton& read, int added) {
    const auto isSame = [&](const Joint& a, const Joint& b) {
        return a.name == b.name && a.parent + added == b.parent;
    };
    return std::ranges::equal(read.joints(), std::span(edited.joints()).subspan(added), isSame);
}

/// Empty when the character wears a mesh from another file.
std::optional<Stage> ownStage(const Character& character) {
    const auto file = std::make_shared<ParsedFile>(parseDocument(readBytes(character.file), character.file));
    Diagnostics saidOnReading;
    const imported::Scene scene = sceneOf(file, saidOnReading);
    if (character.mesh && scene.meshes.empty())
        return std::nullopt;
    const imported::NodeSkeleton rig = imported::findSkeleton(scene, saidOnReading);
    const bool gainedRoot = hasJointsOf(character.skeleton, rig.skeleton, 1);
    if (!gainedRoot && !hasJointsOf(character.skeleton, rig.skeleton, 0))
        throw Error({character.file}, "its skeleton has changed since it was read; open it again");
    CharacterNodes nodes;
    std::vector<Affine> binds;
    for (const int node : rig.nodeOfJoint) {
        nodes.ofJoint.push_back(file->tree.objects[node]->id);
        binds.push_back(rig.bindOfNode[node]);
    }
    if (gainedRoot) {
        const int parent = scene.nodes[rig.nodeOfJoint.front()].parent;
        std::vector<int> children;
        for (const JointIndex joint : character.skeleton.children(0))
            children.push_back(rig.nodeOfJoint[joint - 1]);
        // A prop that hangs from another node stays there.
        std::erase_if(children, [&](int node) { return scene.nodes[node].parent != parent; });
        const Affine& above = rig.bindOfNode[parent];
        binds.insert(binds.begin(), above);
        nodes.rootAxes = character.skeleton[0].rest.rotation.conjugate() * rigidPart(above).rotation;
        nodes.ofJoint.insert(nodes.ofJoint.begin(), insertRootBone(*file, character.skeleton[0].name, children));
    }
    nodes.lengthRatio = imported::fileLengthRatio(character.skeleton, binds);
    return Stage{std::move(file->document), std::move(nodes)};
}

Stage newStage(const FbxPerformer& performer, Losses& losses) {
    Additions additions(firstObjectId);
    Stage stage{emptyDocument(), {addCharacter(additions, sceneRootId, performer.character, performer.clips, losses)}};
    std::move(additions).moveInto(stage.document);
    return stage;
}

Stage stageFor(const FbxPerformer& performer, Losses& losses, const Location& where, Diagnostics& diagnostics) {
    const Character& character = performer.character;
    if (!isFbxFile(character.file))
        return newStage(performer, losses);
    if (character.rigEdited)
        diagnostics.warn(where, "the skeleton was edited, so the character is written anew, without its own file's "
                                "other takes and nodes");
    else if (std::optional<Stage> own =
                 namingFile(character.file, [&] { return ownStage(withoutAttached(character)); })) {
        addAttachedNodes(own->document, character, own->nodes.lengthRatio, own->nodes.ofJoint, losses);
        return std::move(*own);
    }
    return newStage(performer, losses);
}

/// Adds to `names` one that is not among them yet.
void addFreeName(std::vector<std::string>& names, const std::string& wanted, const Location& where,
                 Diagnostics& diagnostics) {
    names.push_back(writableName(wanted));
    names = uniqueNames(std::move(names), "take");
    if (!wanted.empty() && names.back() != writableName(wanted))
        diagnostics.note(
            where, fmt::format("the new take is '{}', since the character has one called '{}'", names.back(), wanted),
            {{"take its place", UserSetting::ReplaceAnimation}});
}

void setFrameRate(Document& document, double rate) {
    Record& settings = document.root.findOrAdd("GlobalSettings");
    setProperty(settings, enumProperty("TimeMode", timeModeOf(rate)));
    setProperty(settings, doubleProperty("CustomFrameRate", rate));
}

/// A file has one rate: that of the takes that it keeps, or else the highest of the new ones'.
void settleFrameRate(Document& document, bool keepsTakes, const std::vector<double>& rates, const Location& where,
                     Diagnostics& diagnostics) {
    if (rates.empty())
        return;
    // One take of an odd rate does not set the file's: Blender would then play every take at a wrong speed.
    const auto rank = [](double rate) { return std::pair(rateOfTimeMode(timeModeOf(rate)).has_value(), rate); };
    if (!keepsTakes)
        setFrameRate(document, std::ranges::max(rates, {}, rank));
    const double stated = frameRateOf(Properties(document.root["GlobalSettings"]));
    if (const auto other = std::ranges::find_if(rates, [&](double rate) { return rate != stated; });
        other != rates.end())
        diagnostics.note(where, fmt::format("a take has {:.5g} frames a second and the file {:.5g}; it keeps its "
                                            "timing, but an engine may resample it",
                                            *other, stated));
}

/// Fills the layer of one of the takes, and returns the time of its last key.
using Perform = std::function<std::int64_t(Additions&, const ParsedFile&, std::size_t take, ObjectId layer)>;

Document withTakes(Document document, const Perform& perform, std::span<const FbxPerformer> performers,
                   const Location& where, Diagnostics& diagnostics, const Progress& progress) {
    ParsedFile file(std::move(document));
    Additions additions(file.graph.firstFreeId());
    std::vector<std::string> names;
    bool keepsTakes = false;
    for (const Object* take : file.graph.all("AnimationStack")) {
        names.push_back(take->name);
        for (const Object* layer : take->sourcesOf("AnimationLayer"))
            keepsTakes = keepsTakes || !layer->sources.empty();
    }
    std::vector<AddedTake> takes;
    std::vector<double> rates;
    const std::size_t count = performers.front().clips.size();
    for (std::size_t take = 0; take < count; ++take) {
        progress.report(static_cast<float>(take) / static_cast<float>(count));
        const auto first = std::ranges::find_if(performers, [&](const auto& one) { return !one.clips[take].empty(); });
        if (first == performers.end())
            continue;
        const Clip& clip = first->clips[take];
        addFreeName(names, clip.name, where, diagnostics);
        takes.push_back(addTake(additions, names.back(), clip,
                                [&](ObjectId layer) { return perform(additions, file, take, layer); }));
        rates.push_back(standardRateOf(clip));
    }
    std::move(additions).moveInto(file.document);
    listTakes(file.document, takes);
    settleFrameRate(file.document, keepsTakes, rates, where, diagnostics);
    return std::move(file.document);
}

void writeDocument(const std::filesystem::path& file, Document document, const DocumentParts& parts = {},
                   const Progress& progress = {}) {
    AtomicFile out(file);
    writeBinary(
        std::move(document), [&](std::string_view bytes) { out.write(bytes); }, parts, progress);
    out.commit();
}

void writeAlone(const std::filesystem::path& file, const FbxPerformer& performer, const FbxOptions& options,
                Diagnostics& diagnostics, const Progress& progress) {
    const Character& character = performer.character;
    std::vector<std::string> hidden = options.hiddenMeshes;
    for (const MeshPart& part : character.mesh ? std::span(character.mesh->parts) : std::span<const MeshPart>())
        std::erase(hidden, part.name);
    Losses losses;
    Stage stage = stageFor(performer, losses, {file}, diagnostics);
    removeMeshesNamed(stage.document, hidden);
    removeTakes(stage.document, [&](const std::string& name) {
        return options.animationOnly || (options.drops && options.drops(name));
    });
    if (options.animationOnly)
        removeMeshes(stage.document);
    else
        losses.report({file}, diagnostics);
    embedImages(stage.document, diagnostics);
    const CharacterNodes& nodes = stage.nodes;
    const auto perform = [&](Additions& additions, const ParsedFile& parsed, std::size_t take, ObjectId layer) {
        return addPerformance(additions, parsed, layer,
                              {character.skeleton, nodes.ofJoint, performer.clips[take], nodes.lengthRatio,
                               nodes.rootAxes, character.mesh.get()},
                              diagnostics);
    };
    writeDocument(file, withTakes(std::move(stage.document), perform, {&performer, 1}, {file}, diagnostics, progress));
}

void writeTogether(const std::filesystem::path& file, std::span<const FbxPerformer> performers, bool animationOnly,
                   Diagnostics& diagnostics, const Progress& progress) {
    Losses losses;
    Cast cast(performers, animationOnly, losses, diagnostics, progress.part(0, 0.5F));
    if (!animationOnly)
        losses.report({file}, diagnostics);
    const auto perform = [&](Additions& /*additions*/, const ParsedFile& /*parsed*/, std::size_t take, ObjectId layer) {
        return cast.performOn(take, layer);
    };
    Document document = withTakes(emptyDocument(), perform, performers, {file}, diagnostics, progress.part(0.5F, 0.5F));
    recountDefinitions(document, cast.objectCounts());
    writeDocument(file, std::move(document), cast.parts(), progress.part(0.5F, 1));
}

} // namespace
} // namespace understudy::fbx

namespace understudy {

void writeFbx(const std::filesystem::path& file, std::span<const FbxPerformer> performers, Diagnostics& diagnostics,
              const FbxOptions& options, const Progress& progress) {
    assert(!performers.empty());
    for (const FbxPerformer& performer : performers) {
        assert(performer.clips.size() == performers.front().clips.size());
        checkNotAnInput(file, {&performer.character.file, 1});
    }
    std::vector<std::vector<Clip>> spelledOut;
    std::vector<FbxPerformer> cast(performers.begin(), performers.end());
    for (FbxPerformer& performer : cast)
        if (!spelledOut.emplace_back(withExpressionsSpelledOut(performer.character.mesh.get(), performer.clips))
                 .empty())
            performer.clips = spelledOut.back();
    fbx::namingFile(file, [&] {
        if (cast.size() == 1)
            fbx::writeAlone(file, cast.front(), options, diagnostics, progress);
        else
            fbx::writeTogether(file, cast, options.animationOnly, diagnostics, progress);
    });
}

} // namespace understudy
