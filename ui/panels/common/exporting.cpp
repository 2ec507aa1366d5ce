#include "ui/panels/common/exporting.h"

#include "ui/document/document.h"
#include "ui/jobs/error_text.h"
#include "ui/jobs/job_runner.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/text.h"

#include <QDir>
#include <QRegularExpression>
#include <QWidget>

namespace understudy::ui {

void exportInBackground(QWidget& owner, Document& document, const Project& project, const Outputs& outputs,
                        const ExportListener& done) {
    const auto succeed = [&document, done](const std::filesystem::path& file, const QStringList& warnings) {
        const QString text = QObject::tr("Exported %1").arg(QDir::toNativeSeparators(pathText(file)));
        if (done)
            done(QStringList(text) + warnings);
        const bool listed = done && !warnings.isEmpty();
        document.showStatus(listed ? QObject::tr("%1. The Export dock lists its warnings.").arg(text) : text);
    };
    Outputs guarded = outputs;
    guarded.otherInputs.push_back(document.file());
    const auto work = [project, guarded, succeed](const JobContext& job) {
        Diagnostics diagnostics;
        std::filesystem::path file = runProject(project, diagnostics, job.progress(), guarded);
        if (!guarded.motion)
            file = guarded.sheet.empty() ? guarded.report : guarded.sheet;
        QStringList warnings;
        for (const std::string& warning : diagnostics.warnings(controlOf))
            warnings << inWindowWords(toQt(warning));
        job.deliver([succeed, file, warnings] { succeed(file, warnings); });
    };
    const auto fail = [&document](const QString& text) { document.showError(QObject::tr("Could not export"), text); };
    document.jobs().start({.title = QObject::tr("Exporting"), .owner = &owner, .work = work, .onError = fail});
}

void exportExposureSheet(QWidget& owner, Document& document, const ExportListener& done) {
    const Project project = withActiveClipAlone(document.project());
    const QString file = chooseDestination(&owner, QObject::tr("Export the exposure sheet"), {{"CSV", {".csv"}}},
                                           suggestedFileName(project, "_sheet.csv"));
    if (!file.isEmpty())
        exportInBackground(owner, document, project, {.motion = false, .sheet = toPath(file)}, done);
}

QString suggestedFileName(const Project& project, const QString& ending) {
    QString clip = exportedClips(project).size() > 1 ? QObject::tr("clips") : toQt(clipName(project, project.clip()));
    const QString character = project.character()
                                  ? QFileInfo(toQt(project.character()->asset.label())).completeBaseName()
                                  : QObject::tr("edited");
    return clip.replace(QRegularExpression(R"([/\\:|])"), "_") + '_' + character + ending;
}

} // namespace understudy::ui
