#include "ui/document/preview.h"

#include "core/base/parallel.h"
#include "core/project/ensemble.h"
#include "ui/document/cast_changes.h"

#include <thread>

namespace understudy::ui {
namespace {

/// The values of `before`'s items, at the places that those items have in `after`.
std::vector<ItemValues> carryOver(const std::vector<ItemValues>& values, const std::vector<SceneItem>& before,
                                  const std::vector<SceneItem>& after) {
    std::vector<ItemValues> carried(after.size());
    for (std::size_t i = 0; i < after.size(); ++i) {
        const auto same = [&](const SceneItem& item) { return item.asset == after[i].asset; };
        if (before.size() == after.size() && same(before[i]))
            carried[i] = values[i];
        else if (const auto found = std::ranges::find_if(before, same); found != before.end())
            carried[i] = values[found - before.begin()];
    }
    return carried;
}

/// The same for clips. One that was changed keeps its old summary until it has a new one.
std::vector<SummaryPtr> carryOver(const std::vector<SummaryPtr>& summaries, const Project& before,
                                  const Project& after) {
    std::vector<SummaryPtr> carried(after.clips.size());
    for (std::size_t i = 0; i < after.clips.size(); ++i) {
        const ClipRecipe& clip = after.clips[i];
        const auto same = [&](std::size_t old) {
            return old < summaries.size() && before.clips[old].performers == clip.performers &&
                   before.clips[old].name == clip.name && before.take(before.clips[old]) && after.take(clip) &&
                   before.take(before.clips[old])->asset == after.take(clip)->asset;
        };
        std::size_t old = same(i) ? i : 0;
        while (old < summaries.size() && !same(old))
            ++old;
        if (old < summaries.size())
            carried[i] = summaries[old];
    }
    return carried;
}

/// Waits briefly, so that the next step of a drag can cancel this job before it does costly work.
void waitForStillness(const Progress& progress) {
    for (int i = 0; i < 40; ++i) {
        progress.report(0);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

bool sameItems(const Project& a, const Project& b) {
    const auto sameAsset = [](const SceneItem& x, const SceneItem& y) { return x.asset == y.asset; };
    return std::ranges::equal(a.takes, b.takes, sameAsset) && std::ranges::equal(a.characters, b.characters, sameAsset);
}

} // namespace

const std::vector<SceneItem>& itemsOf(const Project& project, ItemKind kind) {
    return kind == ItemKind::Take ? project.takes : project.characters;
}

/// One job's work on a snapshot. It reaches its Preview through deliveries alone.
class Preview::Run {
public:
    explicit Run(Preview& preview)
        : preview_(&preview), pipeline_(preview.pipeline_.atRevision(preview.revision_)), project_(preview.project_),
          audition_(preview.audition_), values_(preview.values_), revision_(preview.revision_),
          dragging_(preview.dragging_) {}

    void operator()(const JobContext& job) {
        load(job);
        solve(job);
        if (!audition_.empty())
            audition();
        pipeline_.steps().dropOld(StepPhase::Preview);
        job.deliver(
            [preview = preview_, revision = revision_, values = values_] { preview->showPreview(revision, values); });

        if (dragging_) // The analysis would take the cores from the drag's next step.
            waitForStillness(job.progress().part(0.7F, 1));
        std::shared_ptr<const Analysis> analysis;
        if (made_ && made_->cast.front().take && audition_.empty())
            analysis = pipeline_.analyse(made_, {true, true, true}, Measured::Lead, job.progress().part(0.7F, 1));
        pipeline_.steps().dropOld(StepPhase::Analysis);
        job.deliver([preview = preview_, revision = revision_, analysis, clip = project_.activeClip,
                     summary = summary(analysis.get())] {
            preview->analysed_ = revision;
            preview->showAnalysis(analysis);
            if (revision != preview->revision_)
                return;
            if (summary)
                preview->showSummary(clip, summary);
            preview->summariseOtherClips();
        });
    }

private:
    void publish(const JobContext& job) const {
        job.deliver([preview = preview_, values = values_] { preview->show(values); });
    }

    bool together() const { return project_.take() != nullptr && isEnsemble(project_.clip()); }

    /// A take is read when it is on show or is the clip's, so that a library of takes costs no more than one.
    LoadedPtr loadItem(ItemId id, const Progress& progress) const {
        const ClipRecipe& clip = project_.clip();
        const SceneItem& item = itemsOf(project_, id.kind)[id.index];
        if (id.kind == ItemKind::Take && together() && performerWith(clip, id) != noItem)
            return values_[id.kind][id.index].loaded; // It is read with the others of its world.
        if (id == ItemId{ItemKind::Take, clip.lead().take})
            return pipeline_.load(sourceOf(project_, clip), {purposeOf(project_, clip)}, progress);
        if (id.kind == ItemKind::Character)
            return pipeline_.character(item, true, progress);
        return item.visible ? pipeline_.load(item, {}, progress) : nullptr;
    }

    /// Items that are new go on show at once. The others wait for their results, which must match them.
    void load(const JobContext& job) {
        const float share = 0.3F / static_cast<float>(project_.takes.size() + project_.characters.size() + 1);
        SceneValues fresh = values_;
        float done = 0;
        for (const ItemKind kind : allOf<ItemKind>())
            for (int i = 0; i < std::ssize(fresh[kind]); ++i, done += share) {
                fresh[kind][i].loaded = loadItem({kind, i}, job.progress().part(done, done + share));
                if (!values_[kind][i].loaded && fresh[kind][i].loaded) {
                    values_[kind][i].loaded = fresh[kind][i].loaded;
                    publish(job);
                }
            }
        values_ = std::move(fresh);
    }

    bool canPlay() const {
        const ClipRecipe& clip = project_.clip();
        if (!hasSource(project_, clip))
            return false;
        if (isAutowalk(clip) || together())
            return true;
        const TakePtr& take = values_[ItemKind::Take][clip.lead().take].loaded->take;
        return take && !take->clip.empty();
    }

    /// Null for a performer of whom nothing could be made, as one of the clip's files has failed.
    static ResultPtr shownResult(const MadeClipPtr& made, std::size_t performer) {
        const ResultPtr result = resultOf(made, performer);
        return result->take || result->error ? result : nullptr;
    }

    /// The clip's own figures come first, and are shown before any other character is given a lone performer's take.
    void solve(const JobContext& job) {
        const ClipRecipe& clip = project_.clip();
        made_ = canPlay() ? pipeline_.make(project_, clip, {}, job.progress().part(0.3F, 0.6F)) : nullptr;
        for (ItemValues& take : values_[ItemKind::Take])
            take = {take.loaded};
        for (std::size_t i = 0; made_ && i < clip.performers.size(); ++i)
            showPerformer(i);
        if (together())
            values_[ItemKind::Take][clip.lead().take].ensemble = made_;
        for (int i = 0; i < std::ssize(project_.characters); ++i) {
            ItemValues& character = values_[ItemKind::Character][i];
            if (made_ && performerWith(clip, {ItemKind::Character, i}) != noItem)
                continue;
            if (!made_ || together() || !project_.characters[i].visible) {
                character.result = nullptr;
                continue;
            }
            publish(job);
            ClipRecipe recast = clip;
            recast.lead().character = i;
            character.result = shownResult(pipeline_.make(project_, recast, {}, job.progress().part(0.6F, 0.7F)), 0);
        }
    }

    void showPerformer(std::size_t performer) {
        const Casting& casting = project_.clip().performers[performer];
        const Result& result = made_->cast[performer];
        if (casting.character != noItem)
            values_[ItemKind::Character][casting.character].result = shownResult(made_, performer);
        if (casting.take == noItem)
            return;
        ItemValues& take = values_[ItemKind::Take][casting.take];
        take.loaded = result.loaded;
        if (casting.character == noItem)
            take.result = shownResult(made_, performer);
        else if (result.source)
            take.result = pipeline_.inStep(result);
    }

    void audition() {
        SceneItem item = *project_.character();
        item.asset.clip = audition_;
        const LoadedPtr own = pipeline_.load(item, {.withSurface = false});
        values_[ItemKind::Character][project_.clip().lead().character].result =
            std::make_shared<Result>(Result{.take = own->take, .error = own->error});
    }

    SummaryPtr summary(const Analysis* analysis) const {
        if (!hasSource(project_, project_.clip()) || !audition_.empty())
            return nullptr;
        if (made_)
            return std::make_shared<ClipSummary>(summaryOf(*made_, analysis));
        return pipeline_.summarise(project_, project_.clip()); // This fails quickly.
    }

    Preview* preview_;
    Pipeline pipeline_;
    Project project_;
    std::string audition_;
    SceneValues values_;
    int revision_;
    bool dragging_;
    MadeClipPtr made_; ///< Null when there is nothing to play.
};

Preview::Preview(JobRunner& jobs) : jobs_(jobs) {}

void Preview::update(const Project& project, bool dragging, const std::string& audition) {
    const bool wait = dragging && job_ != 0 && previewed_ < started_ && sameItems(project, project_);
    for (const ItemKind kind : allOf<ItemKind>())
        values_[kind] = carryOver(values_[kind], itemsOf(project_, kind), itemsOf(project, kind));
    summaries_ = carryOver(summaries_, project_, project);
    project_ = project;
    dragging_ = dragging;
    audition_ = project.character() ? audition : std::string();
    jobs_.cancel(summaryJob_);
    ++revision_;
    if (!wait)
        start();
}

void Preview::catchUp() {
    if (!upToDate() && (job_ == 0 || started_ != revision_))
        start();
}

void Preview::forget(bool blank) {
    pipeline_ = Pipeline().remembering();
    if (!blank)
        return;
    project_ = {};
    values_ = {};
    summaries_.clear();
    analysis_ = nullptr;
}

void Preview::start() {
    jobs_.cancel(job_);
    started_ = revision_;
    const auto ended = [this, revision = revision_] {
        if (started_ == revision)
            job_ = 0;
    };
    job_ = jobs_.start({.title = tr("Updating the preview"), .owner = this, .work = Run(*this), .onEnd = ended});
}

void Preview::show(SceneValues values) {
    if (values == values_)
        return;
    values_ = std::move(values);
    emit valuesChanged();
}

void Preview::showAnalysis(std::shared_ptr<const Analysis> analysis) {
    analysis_ = std::move(analysis);
    emit analysisChanged();
}

void Preview::showSummary(int clip, const SummaryPtr& summary) {
    if (std::exchange(summaries_.at(clip), summary) != summary)
        emit summariesChanged();
}

void Preview::summariseOtherClips() {
    if (project_.clips.size() < 2)
        return;
    const auto work = [this, pipeline = pipeline_.atRevision(revision_), project = project_](const JobContext& job) {
        // A short clip cannot keep all cores busy, so several are made at once.
        const std::size_t count = project.clips.size();
        const std::size_t together = 4 * std::max(std::thread::hardware_concurrency(), 1U);
        for (std::size_t first = 0; first < count; first += together) {
            const float done = static_cast<float>(first) / static_cast<float>(count);
            std::vector<SummaryPtr> summaries(std::min(together, count - first));
            parallelFor(summaries.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
                const ClipRecipe& clip = project.clips[first + i];
                if (&clip != &project.clip() && hasSource(project, clip))
                    summaries[i] = pipeline.summarise(project, clip, job.progress().part(done, done));
            });
            job.deliver([this, first, summaries] {
                for (std::size_t i = 0; i < summaries.size(); ++i)
                    if (summaries[i])
                        showSummary(static_cast<int>(first + i), summaries[i]);
            });
        }
        pipeline.steps().dropOld(StepPhase::Summary);
    };
    summaryJob_ = jobs_.start({.title = tr("Measuring the clips"), .owner = this, .work = work});
}

void Preview::showPreview(int revision, SceneValues values) {
    previewed_ = revision;
    show(std::move(values));
    if (started_ != revision_)
        start();
}

} // namespace understudy::ui
