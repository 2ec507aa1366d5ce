#include "ui/shell/startup.h"

#include "ui/jobs/error_text.h"
#include "ui/jobs/job_runner.h"
#include "ui/shell/capture.h"
#include "ui/shell/main_window.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/text.h"

#include <QTimer>

namespace understudy::ui {
namespace {

class StartupRun : public QObject {
public:
    StartupRun(MainWindow& window, Startup startup, std::function<void(const QString&)> finished)
        : QObject(&window), window_(window), startup_(std::move(startup)), finished_(std::move(finished)) {
        QTimer::singleShot(0, this, &StartupRun::open);
    }

private:
    bool unattended() const { return !startup_.screenshot.isEmpty() || !startup_.recording.isEmpty(); }

    void open() {
        if (unattended())
            connect(&window_.document(), &Document::errorShown, this,
                    [this](const QString& /*title*/, const QString& text) { finish(text); });
        else
            window_.offerRecovery();
        if (startup_.files.isEmpty())
            window_.openSample();
        else
            window_.open(startup_.files);
        window_.view().setPlaying(!unattended() && !startup_.frame);
        ready_ = connect(&window_.document().jobs(), &JobRunner::statusChanged, this, &StartupRun::proceedIfReady,
                         Qt::QueuedConnection);
        proceedIfReady();
    }

    void proceedIfReady() {
        if (!window_.document().upToDate() || !disconnect(ready_))
            return;
        if (startup_.frame)
            window_.view().setFrame(*startup_.frame);
        const std::vector<SavedCamera>& cameras = window_.document().project().cameras;
        const auto saved = std::ranges::find(cameras, startup_.camera.toStdString(), &SavedCamera::name);
        if (saved != cameras.end() && window_.viewport().available())
            window_.viewport().lookThrough(*saved);
        else if (saved == cameras.end() && !startup_.camera.isEmpty())
            window_.document().showError(tr("Could not look through the camera"),
                                         tr("the project has no camera called “%1”").arg(startup_.camera));
        if (!finished_)
            return;
        if (!unattended())
            deleteLater();
        else if (const QString reason = obstacle(); !reason.isEmpty())
            finish(reason);
        else
            takeScreenshot();
    }

    QString obstacle() const {
        const Document& document = window_.document();
        if (!window_.viewport().available())
            return Viewport::unavailableReason();
        if (document.items().empty())
            return tr("there is nothing to show; name a take, a character or a project");
        for (const ItemId id : document.items()) {
            if (const auto loaded = document.loaded(id); loaded && loaded->error)
                return errorText(*loaded->error);
            if (const auto result = document.result(id); result && result->error)
                return toQt(result->error->what());
        }
        if (const int last = std::max(window_.view().frameCount() - 1, 0); startup_.frame > last)
            return tr("--frame %1 is outside the clip, whose frames are 0 to %2").arg(*startup_.frame).arg(last);
        return {};
    }

    void takeScreenshot() {
        if (startup_.screenshot.isEmpty()) {
            record();
            return;
        }
        savePicture(window_.viewport(), window_.document(), startup_.screenshot, [this](const QString& failure) {
            if (failure.isEmpty() && !startup_.recording.isEmpty())
                QTimer::singleShot(0, this, &StartupRun::record);
            else
                finish(failure);
        });
    }

    void record() {
        connect(&window_.viewport(), &Viewport::recordingFinished, this, &StartupRun::finish);
        Playblast playblast = window_.document().project().playblast;
        if (!startup_.camera.isEmpty())
            playblast.camera = startup_.camera.toStdString();
        if (startup_.size.isValid()) {
            playblast.width = startup_.size.width();
            playblast.height = startup_.size.height();
        }
        if (startup_.frame)
            playblast.frames = {*startup_.frame, window_.view().frameCount()};
        playblast.frames = startup_.frames.value_or(playblast.frames);
        playblast.fps = startup_.fps.value_or(playblast.fps);
        playblast.counter = startup_.counter.value_or(playblast.counter);
        playblast.source = startup_.source.value_or(playblast.source);
        window_.viewport().playblast(toPath(startup_.recording), playblast);
    }

    void finish(const QString& failure) {
        disconnect(ready_);
        if (const auto finished = std::exchange(finished_, nullptr))
            finished(failure);
    }

    MainWindow& window_;
    Startup startup_;
    std::function<void(const QString&)> finished_;
    QMetaObject::Connection ready_;
};

} // namespace

void startUp(MainWindow& window, const Startup& startup, const std::function<void(const QString&)>& finished) {
    new StartupRun(window, startup, finished);
}

} // namespace understudy::ui
