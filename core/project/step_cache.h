#pragma once

#include "core/base/enum_array.h"

#include <any>
#include <functional>
#include <memory>

namespace understudy {

/// The steps of the pipeline. A table in step_cache.cpp says who keeps the values of each, and until when.
enum class Step : std::uint8_t {
    Character,
    Performer,
    CharacterSkin,
    ReadLibrary,
    Floor,
    HideMeshes,
    FitSkin,
    PerformerSkin,
    Read,
    Understand,
    FitSurface,
    EditSurface,
    ReadTrack,
    ReadMesh,
    ShapeThing,
    Lean,
    Stage,
    Retarget,
    Settle,
    Finish,
    Join,
    InStep,
    Copy,
    Ghost,
    Intents,
    Baseline,
    Analyse,
    Summarise,
    Count
};

/// Who shares a step's values: all the files of a batch, all the clips of a project, or the states of one clip as it is
/// edited.
enum class StepScope : std::uint8_t { Batch, Project, Clip, Count };

/// The window's jobs, each of which frees the old values of its own steps when it ends.
enum class StepPhase : std::uint8_t { Preview, Analysis, Summary };

/// The values of steps, by their inputs. A copy shares them, and any thread may use it: one that asks for a value that
/// another is making waits for it, and makes it itself if that one throws.
class StepCache {
public:
    /// It keeps nothing of StepScope::Clip.
    StepCache();

    /// A copy that has an empty store for `scope`.
    StepCache renewed(StepScope scope) const;
    /// One that shares the characters of `other`, and starts with the other values of both. Neither of the two gets
    /// what it adds to those.
    StepCache joinedWith(const StepCache& other) const;
    StepCache atRevision(int revision) const;
    bool keeps(StepScope scope) const { return stores_[scope] != nullptr; }

    /// What `make()` returns, or returned before for an equal key. To ask for a value is also to ask for those that
    /// were asked for while it was made.
    template <class Key, class Make, class Value = std::invoke_result_t<Make>>
    std::shared_ptr<const Value> get(Step step, Key key, Make make) const {
        const auto made = [&] { return std::make_shared<Value>(make()); };
        if (storeOf(step) != nullptr)
            return std::static_pointer_cast<const Value>(find(step, key, isEqual<Key>, made));
        key = Key(); // It shares the inputs, which `make` may want to use up.
        return made();
    }

    template <class Key>
    void drop(Step step, const Key& key) const {
        erase(step, key, isEqual<Key>);
    }
    /// Frees the values of the phase that have not been asked for at this revision or later.
    void dropOld(StepPhase phase) const;

private:
    struct Store;
    using KeyEquality = bool (*)(const std::any&, const std::any&);

    template <class Key>
    static bool isEqual(const std::any& a, const std::any& b) {
        return std::any_cast<const Key&>(a) == std::any_cast<const Key&>(b);
    }

    Store* storeOf(StepScope scope) const { return stores_[scope].get(); }
    Store* storeOf(Step step) const;
    std::shared_ptr<const void> find(Step step, std::any key, KeyEquality equal,
                                     const std::function<std::shared_ptr<const void>()>& make) const;
    void erase(Step step, const std::any& key, KeyEquality equal) const;

    EnumArray<StepScope, std::shared_ptr<Store>> stores_;
    int revision_ = 0;
};

} // namespace understudy
