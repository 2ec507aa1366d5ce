#include "ui/jobs/job_runner.h"

#include "ui/jobs/error_text.h"

#include <QPointer>
#include <QThread>
#include <atomic>

namespace understudy::ui {

struct JobRunner::Running {
    JobId id = 0;
    Job job;
    QPointer<QObject> owner;
    QMetaObject::Connection ownerWatch;
    std::unique_ptr<QThread> thread;
    std::atomic<bool> cancelled = false;
    std::atomic<float> fraction = 0;
    std::optional<QString> error; ///< Written by the job's thread, read once that has ended.
};

JobRunner::JobRunner(QObject* parent) : QObject(parent) {}

JobRunner::~JobRunner() {
    for (const auto& running : running_)
        running->cancelled = true;
    for (const auto& running : running_) {
        running->thread->wait();
        running->thread.reset();
    }
}

JobId JobRunner::start(Job job) {
    const auto running = std::make_shared<Running>();
    running->id = ++lastId_;
    running->owner = job.owner;
    running->ownerWatch = connect(job.owner, &QObject::destroyed, this, [this, id = running->id] { cancel(id); });
    running->job = std::move(job);
    running->thread.reset(QThread::create([this, running] { execute(running); }));
    connect(running->thread.get(), &QThread::finished, this, [this, running] { finish(running); });
    running_.push_back(running);
    running->thread->start();
    emit statusChanged();
    return running->id;
}

void JobRunner::execute(const std::shared_ptr<Running>& running) {
    const Progress progress([running](float fraction) {
        running->fraction = fraction;
        return !running->cancelled;
    });
    const auto post = [this, running](std::function<void()> delivery) {
        QMetaObject::invokeMethod(this, [running, delivery = std::move(delivery)] {
            if (!running->cancelled && running->owner)
                delivery();
        });
    };
    try {
        running->job.work(JobContext(progress, post));
    } catch (const Cancelled&) {
        running->cancelled = true;
    } catch (const std::bad_alloc&) {
        running->error = tr("There is not enough memory.");
    } catch (const std::exception& error) {
        running->error = errorText(error);
    }
}

void JobRunner::finish(const std::shared_ptr<Running>& running) {
    running->thread->wait();
    running->thread.release()->deleteLater();
    disconnect(running->ownerWatch);
    std::erase(running_, running);
    emit statusChanged();
    const Job job = std::move(running->job);
    if (running->error && !running->cancelled) {
        if (job.onError)
            job.onError(*running->error);
        else
            emit failed(job.title, *running->error);
    }
    if (job.onEnd && running->owner)
        job.onEnd();
}

void JobRunner::cancel(JobId id) {
    for (const auto& running : running_)
        if (running->id == id)
            running->cancelled = true;
    emit statusChanged();
}

void JobRunner::cancelAll() {
    for (const auto& running : running_)
        running->cancelled = true;
    emit statusChanged();
}

std::optional<JobStatus> JobRunner::status() const {
    for (const auto& running : running_)
        if (!running->cancelled)
            return JobStatus{running->job.title, running->fraction};
    return {};
}

} // namespace understudy::ui
