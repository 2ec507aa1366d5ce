#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace understudy {

/// The values of one step, by their inputs. Thread-safe: a job that asks for a value that another is making waits for
/// it, and makes it itself if that one throws.
template <class Key, class Value>
class Memo {
public:
    /// `make` returns a Value. `revision` is the asker's.
    template <class Make>
    std::shared_ptr<const Value> get(const Key& key, int revision, Make make) {
        const std::shared_ptr<Entry> entry = entryFor(key, revision);
        const std::scoped_lock lock(entry->making);
        if (!entry->value)
            entry->value = std::make_shared<Value>(make());
        return entry->value;
    }

    /// Forgets what has not been asked for at `revision` or later.
    void dropBefore(int revision) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(entries_, [&](const auto& entry) { return entry->revision < revision; });
    }

    void drop(const Key& key) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(entries_, [&](const auto& entry) { return entry->key == key; });
    }

private:
    struct Entry {
        Key key;
        int revision = 0;
        std::mutex making;
        std::shared_ptr<const Value> value;
    };

    std::shared_ptr<Entry> entryFor(const Key& key, int revision) {
        const std::scoped_lock lock(mutex_);
        for (const auto& entry : entries_)
            if (entry->key == key) {
                entry->revision = std::max(entry->revision, revision);
                return entry;
            }
        entries_.push_back(std::make_shared<Entry>());
        entries_.back()->key = key;
        entries_.back()->revision = revision;
        return entries_.back();
    }

    std::mutex mutex_;
    std::vector<std::shared_ptr<Entry>> entries_;
};

} // namespace understudy
