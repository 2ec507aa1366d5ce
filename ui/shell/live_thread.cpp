#include "ui/shell/live_thread.h"

#include "ui/jobs/error_text.h"
#include "ui/widgets/text.h"

namespace understudy::ui {

LiveThread::LiveThread(const Endpoint& local, LiveCast cast)
    : session_(local, std::move(cast),
               {[this](const Diagnostic& entry) {
                    if (entry.severity == Severity::Warning)
                        emit warned(toQt(entry.text(controlOf)));
                },
                [this](const LoadedPtr& character, LocalPoseView pose, const Expressions& expressions) {
                    const std::scoped_lock lock(mutex_);
                    latest_ = {character, {pose.begin(), pose.end()}, expressions, latest_.number + 1};
                }}),
      endpoint_(session_.endpoint()), thread_([this] { run(); }) {}

LiveThread::~LiveThread() {
    {
        const std::scoped_lock lock(mutex_);
        ending_ = true;
    }
    thread_.join();
}

void LiveThread::post(std::function<void(LiveSession&)> task, std::function<void(const QString&)> failed) {
    const std::scoped_lock lock(mutex_);
    tasks_.emplace_back([this, task = std::move(task), failed = std::move(failed)] {
        try {
            task(session_);
        } catch (const std::exception& error) {
            QMetaObject::invokeMethod(
                this, [failed, text = errorText(error)] { failed(text); }, Qt::QueuedConnection);
        }
    });
}

LiveThread::Frame LiveThread::latest() const {
    const std::scoped_lock lock(mutex_);
    return latest_;
}

void LiveThread::run() {
    for (bool ending = false; !ending;) {
        const bool wasBroken = session_.recordingFailed();
        session_.serve();
        if (session_.recordingFailed() && !wasBroken)
            emit recordingBroke();
        std::unique_lock lock(mutex_);
        ending = ending_;
        const std::vector<std::function<void()>> tasks = std::exchange(tasks_, {});
        lock.unlock();
        for (const std::function<void()>& task : tasks)
            task();
    }
    session_.stopRecording();
}

} // namespace understudy::ui
