#include "ui/shell/scene_opener.h"

#include "core/builtin/builtin.h"
#include "core/edit/body_placement.h"
#include "core/project/load.h"
#include "core/project/pipeline.h"
#include "ui/document/cast_changes.h"
#include "ui/document/document.h"
#include "ui/document/scene_changes.h"
#include "ui/document/view_state.h"
#include "ui/jobs/error_text.h"
#include "ui/jobs/job_runner.h"
#include "ui/shell/notices.h"
#include "ui/shell/recent_files.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

#include <QUndoStack>

namespace understudy::ui {
namespace {

constexpr auto otherUseTopic = "otherUseNotice";

bool isBuiltinCharacter(const AssetRef& asset) {
    return std::ranges::count(builtinCharacterNames(), asset.builtin) > 0;
}

bool holdsOnlySample(const Project& project, ItemKind kind) {
    static const Project sample = welcomeProject();
    return project.clips.size() == 1 && project.clip().edits.empty() && project.clip().sourceEdits.empty() &&
           (kind == ItemKind::Take ? project.takes == sample.takes : project.characters == sample.characters);
}

/// A skeleton is often saved with one frame, or with a few copies of it.
bool standsStill(const Clip& clip) {
    return std::ranges::all_of(edits::activityOf(clip), &edits::JointActivity::still) && clip.curves.empty();
}

/// An .asf that is opened together with .amc files is their skeleton, and no take. Of several, each finds its own.
std::vector<AssetRef> withSkeletonsAttached(std::vector<AssetRef> assets) {
    const auto isSkeleton = [](const AssetRef& asset) {
        return pathText(asset.file.extension()).compare(".asf", Qt::CaseInsensitive) == 0;
    };
    if (std::ranges::none_of(assets, hasSeparateSkeleton, &AssetRef::file))
        return assets;
    if (std::ranges::count_if(assets, isSkeleton) == 1)
        for (AssetRef& asset : assets)
            if (hasSeparateSkeleton(asset.file))
                asset.read.skeleton = std::ranges::find_if(assets, isSkeleton)->file;
    std::erase_if(assets, isSkeleton);
    return assets;
}

} // namespace

SceneOpener::SceneOpener(Document& document, ViewState& view, Notices& notices)
    : document_(document), view_(view), notices_(notices) {
    // Queued, as it may undo while the document is still signalling.
    connect(&document, &Document::derivedChanged, this, &SceneOpener::review, Qt::QueuedConnection);
    connect(&document, &Document::projectChanged, this, [this] {
        added_.clear();
        notices_.withdraw(otherUseTopic);
    });
}

void SceneOpener::add(const std::vector<AssetRef>& assets, std::optional<ItemKind> kind) {
    kindWasGuessed_ = !kind;
    std::vector<AssetRef> meshesLast = withSkeletonsAttached(assets);
    std::stable_partition(meshesLast.begin(), meshesLast.end(),
                          [](const AssetRef& asset) { return kindOfFile(asset.file) != FileKind::Mesh; });
    added_.clear();
    Project project = document_.project();
    for (const AssetRef& asset : meshesLast)
        if (!addOne(project, asset, kind))
            document_.showError(tr("Could not open %1").arg(toQt(asset.label())),
                                tr("It is a mesh with no rig. Open a skeleton first; the mesh then becomes its skin."));
    wasRecast_ = !std::exchange(recast_, {}).empty();
    commit(assets, project);
}

void SceneOpener::addEveryAnimation(const std::vector<AssetRef>& assets) {
    const auto addRead = [this, assets](const std::vector<std::vector<std::string>>& animations) {
        kindWasGuessed_ = false;
        added_.clear();
        Project project = document_.project();
        for (std::size_t i = 0; i < assets.size(); ++i)
            if (addOne(project, assets[i], ItemKind::Take) && animations[i].size() > 1)
                addAnimations(project, added_.back().index, animations[i], animations[i].front());
        commit(assets, project);
    };
    const auto work = [assets, addRead](const JobContext& job) {
        std::vector<std::vector<std::string>> animations;
        for (const AssetRef& asset : assets) {
            job.progress().report(float(animations.size()) / float(assets.size()));
            animations.push_back(Pipeline().animationsOf(asset));
        }
        job.deliver([addRead, animations] { addRead(animations); });
    };
    document_.jobs().start({.title = tr("Reading the animations"), .owner = this, .work = work});
}

void SceneOpener::commit(const std::vector<AssetRef>& assets, const Project& project) {
    wasModified_ = document_.modified();
    hadTake_ = document_.project().take() != nullptr;
    assets_ = assets;
    std::vector<ItemId> added = added_;
    if (project == document_.project())
        return;
    view_.select({});
    document_.change(assets.size() == 1 ? tr("Add %1").arg(toQt(assets.front().label())) : tr("Add files"),
                     [&](Project& changed) { changed = project; });
    added_ = std::move(added);
    addedCount_ = added_.size();
    if (std::ranges::count(added_, ItemKind::Take, &ItemId::kind) > 0) {
        view_.setLoopRange({});
        view_.setFrame(0);
        view_.setPlaying(true);
    }
    // Merely looking at one take is no work to be saved, but a set of them is.
    if (!wasModified_ && document_.file().empty() && project.takes.size() <= 1 && project.clips.size() == 1)
        document_.undoStack().setClean();
    QMetaObject::invokeMethod(this, &SceneOpener::review, Qt::QueuedConnection);
}

bool SceneOpener::addOne(Project& project, const AssetRef& asset, std::optional<ItemKind> kind) {
    const FileKind file = kindOfFile(asset.file);
    if (file == FileKind::Mesh) {
        const ItemId wearer = project.character() ? ItemId{ItemKind::Character, project.clip().lead().character}
                                                  : ItemId{ItemKind::Take, project.clip().lead().take};
        if (!wearer.valid())
            return false;
        itemOf(project, wearer).asset.mesh = asset.file;
        added_.push_back(wearer);
        return true;
    }
    const bool isCharacter =
        (file == FileKind::Character || isBuiltinCharacter(asset)) != (std::ranges::count(recast_, asset) > 0);
    const ItemKind as = kind.value_or(isCharacter ? ItemKind::Character : ItemKind::Take);
    const bool first = std::ranges::none_of(added_, [&](ItemId id) { return id.kind == as; });
    if (first && document_.file().empty() && holdsOnlySample(project, as))
        removeItem(project, {as, 0});
    const int selected = first ? performerWith(project.clip(), view_.selection().item) : noItem;
    added_.push_back(addItem(project, as, {.asset = asset}, std::max(selected, 0)));
    if (as == ItemKind::Take)
        addBuiltinCompany(project);
    return true;
}

void SceneOpener::review() {
    // Takes that are not on show are not read. The list of clips reports their failures.
    std::erase_if(added_, [&](ItemId id) { return !itemOf(document_.project(), id).visible; });
    if (added_.empty() || !std::ranges::all_of(added_, [&](ItemId id) { return document_.loaded(id) != nullptr; }))
        return;
    if (kindWasGuessed_ && !wasRecast_ && recast())
        return;
    for (const ItemId id : added_) {
        if (document_.loaded(id)->error)
            continue;
        if (const std::filesystem::path& file = itemOf(document_.project(), id).asset.file; !file.empty())
            rememberRecentFile(pathText(file));
        if (kindWasGuessed_ && itemOf(document_.project(), id).asset.builtin.empty())
            offerOtherUse(id);
        else if (id == document_.source())
            offerOtherAnimations(id);
    }
    const bool takeIsNew = std::ranges::count(added_, document_.source()) > 0;
    const auto take = document_.loaded(document_.source());
    reportFailures();
    if (takeIsNew && take && take->people > 1 && document_.project().take()->asset.person == 0)
        document_.change(tr("Split into %1 performers").arg(take->people),
                         [&](Project& project) { castEveryone(project, take->people); });
}

std::vector<ItemId> SceneOpener::stillSkeletons() const {
    std::vector<ItemId> still;
    bool hasMotion = hadTake_;
    for (const ItemId id : added_)
        if (const auto take = document_.loaded(id)->take; id.kind == ItemKind::Take && take) {
            if (standsStill(take->clip))
                still.push_back(id);
            else
                hasMotion = true;
        }
    return hasMotion ? still : std::vector<ItemId>();
}

std::vector<ItemId> SceneOpener::performingRigs() const {
    if (std::ranges::count(added_, ItemKind::Take, &ItemId::kind) > 0)
        return {};
    std::vector<ItemId> moving;
    std::vector<ItemId> bare;
    for (const ItemId id : added_)
        if (const auto take = document_.loaded(id)->take; take && !standsStill(take->clip))
            (take->character.mesh ? moving : bare).push_back(id);
    const bool hasOwnTake = hadTake_ && !holdsOnlySample(document_.project(), ItemKind::Take);
    if (!bare.empty() || moving.empty() || added_.size() < 2 || hasOwnTake)
        return bare;
    // A take usually has one animation, and a game's character many.
    return {std::ranges::min(moving, {}, [&](ItemId id) { return document_.loaded(id)->clipNames.size(); })};
}

bool SceneOpener::recast() {
    std::vector<AssetRef> files;
    for (const std::vector<ItemId>& sort : {stillSkeletons(), performingRigs()})
        for (const ItemId id : sort)
            files.push_back({.file = itemOf(document_.project(), id).asset.file});
    if (files.empty() || std::ranges::any_of(files, [&](const AssetRef& asset) {
            return std::ranges::count(assets_, asset) == 0; // An item that was only given a skin.
        }))
        return false;
    undoAdding();
    recast_ = std::move(files);
    add(std::vector(assets_));
    return true;
}

void SceneOpener::undoAdding() {
    document_.undoStack().undo();
    if (!wasModified_)
        document_.undoStack().setClean();
}

void SceneOpener::offerOtherAnimations(ItemId id) {
    const auto loaded = document_.loaded(id);
    if (loaded->clipNames.size() < 2 || !document_.project().clip().lead().animation.empty())
        return;
    const auto addAll = [this, id, loaded] {
        document_.change(tr("Add animations"), [&](Project& project) {
            addAnimations(project, id.index, loaded->clipNames, loaded->take->clip.name);
        });
    };
    notices_.post({otherUseTopic,
                   NoticeKind::Offer,
                   tr("%1 has %2 animations, of which the longest is playing.")
                       .arg(toQt(itemOf(document_.project(), id).asset.label()))
                       .arg(loaded->clipNames.size()),
                   {{tr("Add them all as clips"), addAll}}});
}

void SceneOpener::reportFailures() {
    const std::vector<ItemId> added = std::exchange(added_, {});
    QStringList causes;
    for (const ItemId id : added)
        if (const std::optional<Error>& error = document_.loaded(id)->error)
            causes << errorText(*error);
    if (causes.isEmpty())
        return;
    // A take that failed for want of a layout or a skeleton stays in the scene, so that it can be given one.
    const bool mendable = std::ranges::any_of(added, [&](ItemId id) {
        return document_.loaded(id)->positionsAlone || hasSeparateSkeleton(itemOf(document_.project(), id).asset.file);
    });
    if (std::ranges::any_of(
            added, [&](ItemId id) { return document_.loaded(id)->error && document_.loaded(id)->positionsAlone; }))
        causes.front() += tr("\nUntil a body is found, give the mapping table under “Layout”.");
    if (!mendable && std::size_t(causes.size()) == addedCount_)
        undoAdding();
    document_.showError(tr("Could not open"), causes.mid(0, 3).join('\n'));
}

void SceneOpener::offerOtherUse(ItemId id) {
    const Take& take = *document_.loaded(id)->take;
    const QString name = toQt(itemOf(document_.project(), id).asset.label());
    const bool moves = take.clip.frameCount() > 1;
    const auto switchIt = [this, id] {
        document_.change(id.kind == ItemKind::Take ? tr("Make character") : tr("Make take"),
                         [&](Project& project) { switchKind(project, id); });
    };
    if (id.kind == ItemKind::Take && (id.index > 0 || !moves))
        notices_.post({otherUseTopic,
                       NoticeKind::Offer,
                       tr("%1 was added as a take. To retarget onto its skeleton, make it the character.").arg(name),
                       {{tr("Make it the character"), switchIt}}});
    else if (id.kind == ItemKind::Character && moves &&
             (!take.character.mesh || !document_.source().valid() ||
              holdsOnlySample(document_.project(), ItemKind::Take)))
        notices_.post(
            {otherUseTopic,
             NoticeKind::Offer,
             tr("%1 was added as a character. To retarget or edit its own animation, make it the take.").arg(name),
             {{tr("Make it the take"), switchIt}}});
}

} // namespace understudy::ui
