#pragma once

#include "core/live/live_session.h"

#include <QObject>
#include <mutex>
#include <thread>

namespace understudy::ui {

/// Runs a LiveSession on a thread of its own, so that a busy window delays no frame.
class LiveThread : public QObject {
    Q_OBJECT

public:
    /// Throws Error.
    LiveThread(const Endpoint& local, LiveCast cast);
    /// A recording that is under way is saved.
    ~LiveThread() override;

    /// Tasks run in turn on that thread. What one throws comes back to `failed`, on this one.
    void post(std::function<void(LiveSession&)> task, std::function<void(const QString&)> failed);

    struct Frame {
        LoadedPtr character;
        LocalPose pose;
        Expressions expressions;
        std::uint64_t number = 0; ///< From 1.
    };
    Frame latest() const;
    const Endpoint& endpoint() const { return endpoint_; }

signals:
    /// These two come from its thread.
    void warned(const QString& text);
    void recordingBroke();

private:
    void run();

    mutable std::mutex mutex_; ///< For the next three.
    std::vector<std::function<void()>> tasks_;
    Frame latest_;
    bool ending_ = false;

    LiveSession session_;
    Endpoint endpoint_;
    std::thread thread_;
};

} // namespace understudy::ui
