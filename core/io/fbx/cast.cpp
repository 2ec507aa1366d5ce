#include "core/io/fbx/cast.h"

#include "core/anim/unique_names.h"
#include "core/base/parallel.h"
#include "core/io/fbx/own_file.h"
#include "core/io/fbx/take_writer.h"

#include <mutex>

// A part is made with ids from firstObjectId on, and with 1, 2 and so on for the layers of the takes.
namespace understudy::fbx {
namespace {

constexpr ObjectId idsPerPart = 100'000'000;
/// So many parts stay in memory once they are measured, and a small cast is made only once.
constexpr std::size_t keptParts = 4;

bool looksTheSame(const Character& a, const Character& b) {
    const auto isSame = [](const Joint& one, const Joint& other) {
        return one.name == other.name && one.parent == other.parent && one.rest.rotation == other.rest.rotation &&
               one.rest.translation == other.rest.translation && one.endSite == other.endSite;
    };
    return a.mesh == b.mesh && a.file == b.file && std::ranges::equal(a.skeleton.joints(), b.skeleton.joints(), isSame);
}

/// The group's node and its attribute are a model's first two objects.
void nameGroup(Document& model, const std::string& name) {
    for (Record& object : std::span(model.root.findOrAdd("Objects").children).first(2))
        object.values[1].bytes.insert(0, name);
}

} // namespace

Cast::Cast(std::span<const FbxPerformer> performers, bool animationOnly, Losses& losses, Diagnostics& diagnostics,
           const Progress& progress)
    : performers_(performers), layers_(performers.front().clips.size()) {
    std::vector<std::string> names;
    for (const FbxPerformer& performer : performers)
        names.push_back(writableName(performer.name));
    names = uniqueNames(std::move(names), "character");
    for (std::size_t i = 0; i < performers.size(); ++i)
        members_.push_back({names[i], modelOf(performers[i].character, animationOnly, losses)});

    std::vector<Diagnostics> messages(members_.size());
    std::mutex counting;
    const auto measure = [&](std::size_t i, std::size_t /*end*/) {
        Document part = make(i, messages[i]);
        members_[i].size = sectionBytesOf(part);
        const std::scoped_lock lock(counting);
        countObjects(part, counts_);
        if (i < keptParts)
            members_[i].kept = std::move(part);
    };
    parallelFor(members_.size(), 1, measure, progress);
    for (const Diagnostics& own : messages)
        diagnostics.append(own);
}

std::size_t Cast::modelOf(const Character& character, bool animationOnly, Losses& losses) {
    const auto known =
        std::ranges::find_if(models_, [&](const Model& model) { return looksTheSame(*model.character, character); });
    if (known != models_.end())
        return known - models_.begin();
    Additions additions(firstObjectId);
    const ObjectId group = addGroup(additions, "");
    models_.push_back({&character, emptyDocument(), addCharacter(additions, group, character, {}, losses)});
    std::move(additions).moveInto(models_.back().document);
    if (animationOnly)
        removeMeshes(models_.back().document);
    return models_.size() - 1;
}

Document Cast::make(std::size_t index, Diagnostics& diagnostics) {
    Member& member = members_[index];
    const Model& model = models_[member.model];
    const auto& [character, clips, name] = performers_[index];
    Document own = model.document;
    nameGroup(own, member.name);
    fitRotationOrders(own, model.nodeOfJoint, character.skeleton, clips);
    ParsedFile file(std::move(own));
    Additions additions(file.graph.firstFreeId());
    member.stopTicks.resize(clips.size());
    for (std::size_t take = 0; take < clips.size(); ++take)
        if (!clips[take].empty())
            member.stopTicks[take] = addPerformance(
                additions, file, static_cast<ObjectId>(take) + 1,
                {character.skeleton, model.nodeOfJoint, clips[take], 1, Quat::Identity(), character.mesh.get()},
                diagnostics);
    std::move(additions).moveInto(file.document);
    return std::move(file.document);
}

void Cast::renumber(Document& part, std::size_t index) const {
    const auto change = [&](Value& id) {
        if (id.integer >= firstObjectId)
            id = id.integer + (static_cast<ObjectId>(index) + 1) * idsPerPart;
        else if (id.integer != sceneRootId)
            id = layers_[id.integer - 1];
    };
    for (Record& object : part.root.findOrAdd("Objects").children) {
        change(object.values[0]);
        for (Record& child : object.children)
            if (child.name == "PoseNode")
                change(child.findOrAdd("Node").values[0]);
    }
    for (Record& connection : part.root.findOrAdd("Connections").children) {
        change(connection.values[1]);
        change(connection.values[2]);
    }
}

std::int64_t Cast::performOn(std::size_t take, ObjectId layer) {
    layers_[take] = layer;
    std::int64_t last = 0;
    for (const Member& member : members_)
        last = std::max(last, member.stopTicks[take]);
    return last;
}

DocumentParts Cast::parts() {
    DocumentParts parts;
    for (const Member& member : members_)
        parts.sizes.push_back(member.size);
    parts.make = [this](std::size_t index) {
        Diagnostics saidBefore;
        std::optional<Document>& kept = members_[index].kept;
        Document part = kept ? std::move(*kept) : make(index, saidBefore);
        renumber(part, index);
        return part;
    };
    return parts;
}

} // namespace understudy::fbx
