#pragma once

#include "core/project/pipeline.h"
#include "understudy/take.h"

#include <mutex>

namespace understudy::api {

/// A take is its recipe and a pipeline that remembers the recipe's steps, so that whatever is asked of it later goes
/// through the one pipeline and redoes nothing.
struct Take::State {
    Project project; ///< One clip.
    Pipeline pipeline;
    TakePtr take; ///< On its anatomy, as the pipeline gave it.
    std::vector<TakePtr> company;
    std::vector<std::string> clipNames; ///< The animations of its file, when it is as loaded.
    Diagnostics diagnostics;

    /// Made when first asked for.
    mutable std::once_flag treeOnce, worldOnce;
    mutable TakePtr inFileTree;
    mutable LocalPose rest;
    mutable WorldPose restWorld;
    mutable Clip world;
};

/// Throws Error.
Take loadedTake(const Pipeline& pipeline, const SceneItem& item, Diagnostics& diagnostics,
                const understudy::Progress& progress = {});
/// An item that gives this motion and mesh, with no file behind it.
SceneItem heldItem(const understudy::Take& take);
/// A take that is as it was loaded is read again as its new purpose needs. Any other is taken as it is.
SceneItem itemOf(const Take& take);
/// One frame, which it refers to.
Poses posesOf(LocalPoseView pose);

std::string infoJsonOf(const understudy::Take& take, const Take::State& state);
std::string infoTextOf(const understudy::Take& take, const Take::State& state);

} // namespace understudy::api
