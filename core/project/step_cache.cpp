#include "core/project/step_cache.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

namespace understudy {
namespace {

struct StepRule {
    StepScope scope = StepScope::Clip;
    StepPhase phase = StepPhase::Preview;
};

constexpr StepRule ruleOf(Step step) {
    switch (step) {
    case Step::Character:
    case Step::Performer:
        return {StepScope::Batch};
    case Step::CharacterSkin:
        return {StepScope::Batch, StepPhase::Analysis};
    case Step::PerformerSkin:
        return {StepScope::Project, StepPhase::Analysis};
    case Step::ReadLibrary:
    case Step::Floor:
    case Step::HideMeshes:
    case Step::FitSkin:
        return {StepScope::Project};
    case Step::Copy:
    case Step::Ghost:
    case Step::Intents:
    case Step::Baseline:
    case Step::Analyse:
        return {StepScope::Clip, StepPhase::Analysis};
    case Step::Summarise:
        return {StepScope::Clip, StepPhase::Summary};
    default:
        return {};
    }
}

struct StepEntry {
    Step step = Step::Count;
    std::any key;
    std::atomic<int> revision = 0; ///< The latest at which it was asked for.
    std::mutex making;
    std::atomic<bool> made = false; ///< From then on, neither of the following changes.
    std::shared_ptr<const void> value;
    std::vector<std::weak_ptr<StepEntry>> uses;

    void askedFor(int at) {
        for (int seen = revision; seen < at && !revision.compare_exchange_weak(seen, at);) {
        }
        if (!made)
            return;
        for (const std::weak_ptr<StepEntry>& use : uses)
            if (const std::shared_ptr<StepEntry> used = use.lock())
                used->askedFor(at);
    }
};

/// Marks the entry whose value this thread is making, while it lives.
class MakingEntry {
public:
    explicit MakingEntry(StepEntry& entry) : outer_(std::exchange(current, &entry)) {}
    MakingEntry(const MakingEntry&) = delete;
    MakingEntry& operator=(const MakingEntry&) = delete;
    ~MakingEntry() { current = outer_; }

    static inline thread_local StepEntry* current = nullptr;

private:
    StepEntry* outer_;
};

} // namespace

struct StepCache::Store {
    std::mutex mutex;
    std::vector<std::shared_ptr<StepEntry>> entries;
};

StepCache::StepCache() {
    stores_[StepScope::Batch] = std::make_shared<Store>();
    stores_[StepScope::Project] = std::make_shared<Store>();
}

StepCache StepCache::renewed(StepScope scope) const {
    StepCache cache = *this;
    cache.stores_[scope] = std::make_shared<Store>();
    return cache;
}

StepCache StepCache::joinedWith(const StepCache& other) const {
    StepCache cache = other.renewed(StepScope::Project).renewed(StepScope::Clip);
    for (const StepScope scope : {StepScope::Project, StepScope::Clip})
        for (Store* store : {storeOf(scope), other.storeOf(scope)}) {
            if (store == nullptr)
                continue;
            const std::scoped_lock lock(store->mutex);
            std::vector<std::shared_ptr<StepEntry>>& entries = cache.storeOf(scope)->entries;
            for (const std::shared_ptr<StepEntry>& entry : store->entries)
                if (std::ranges::count(entries, entry) == 0)
                    entries.push_back(entry);
        }
    return cache;
}

StepCache StepCache::atRevision(int revision) const {
    StepCache cache = *this;
    cache.revision_ = revision;
    return cache;
}

StepCache::Store* StepCache::storeOf(Step step) const {
    return storeOf(ruleOf(step).scope);
}

std::shared_ptr<const void> StepCache::find(Step step, std::any key, KeyEquality equal,
                                            const std::function<std::shared_ptr<const void>()>& make) const {
    Store& store = *storeOf(step);
    std::unique_lock listing(store.mutex);
    const auto found = std::ranges::find_if(
        store.entries, [&](const auto& entry) { return entry->step == step && equal(entry->key, key); });
    const bool isNew = found == store.entries.end();
    const std::shared_ptr<StepEntry> entry = isNew ? store.entries.emplace_back(std::make_shared<StepEntry>()) : *found;
    if (isNew) {
        entry->step = step;
        entry->key = std::move(key);
    }
    entry->askedFor(revision_);
    listing.unlock();

    const std::scoped_lock lock(entry->making);
    if (!entry->made) {
        const MakingEntry making(*entry);
        entry->value = make();
        entry->made = true;
    }
    if (MakingEntry::current != nullptr)
        MakingEntry::current->uses.push_back(entry);
    return entry->value;
}

void StepCache::erase(Step step, const std::any& key, KeyEquality equal) const {
    if (Store* store = storeOf(step)) {
        const std::scoped_lock lock(store->mutex);
        std::erase_if(store->entries, [&](const auto& entry) { return entry->step == step && equal(entry->key, key); });
    }
}

void StepCache::dropOld(StepPhase phase) const {
    for (const std::shared_ptr<Store>& store : stores_) {
        if (!store)
            continue;
        const std::scoped_lock lock(store->mutex);
        // The entry of a cancelled job goes in any phase, as its key holds that job's inputs.
        std::erase_if(store->entries, [&](const auto& entry) {
            return entry->revision < revision_ && (ruleOf(entry->step).phase == phase || !entry->made);
        });
    }
}

} // namespace understudy
