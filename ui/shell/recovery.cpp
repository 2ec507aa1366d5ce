#include "ui/shell/recovery.h"

#include "core/base/atomic_file.h"
#include "core/project/project_file.h"
#include "ui/document/document.h"
#include "ui/jobs/error_text.h"
#include "ui/shell/notices.h"
#include "ui/shell/project_files.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

#include <QDateTime>
#include <QDir>
#include <QSettings>
#include <QUndoStack>
#include <QUuid>

namespace understudy::ui {
namespace {

/// Holds the path at which the copy's project was saved, if it was.
QString originNote(const QString& copy) {
    return copy + ".origin";
}

void discardCopy(const QString& copy) {
    QFile::remove(copy);
    QFile::remove(originNote(copy));
}

bool isAbandoned(const QString& copy) {
    QLockFile lock(copy + ".lock");
    lock.setStaleLockTime(0); // Only the end of its process frees a lock, not its age.
    return lock.tryLock();
}

} // namespace

Recovery::Recovery(Document& document, ProjectFiles& files, Notices& notices)
    : document_(document), files_(files), notices_(notices),
      copy_(folder() + '/' + QUuid::createUuid().toString(QUuid::Id128) + toQt(projectEnding)), lock_(copy_ + ".lock") {
    delay_.setSingleShot(true);
    delay_.setInterval(1000);
    const auto schedule = [this] {
        if (!delay_.isActive())
            delay_.start();
    };
    connect(&delay_, &QTimer::timeout, this, &Recovery::keep);
    connect(&document, &Document::projectChanged, this, schedule);
    connect(&document, &Document::fileStateChanged, this, schedule);
}

Recovery::~Recovery() {
    discardCopy(copy_);
}

QString Recovery::folder() {
    return QFileInfo(QSettings().fileName()).absolutePath() + "/recovery";
}

void Recovery::keep() {
    if (!document_.modified()) {
        discardCopy(copy_);
        return;
    }
    QDir().mkpath(folder());
    if (!lock_.isLocked())
        lock_.tryLock();
    try {
        writeFile(toPath(originNote(copy_)), toUtf8(document_.file()));
        saveProject(document_.project(), toPath(copy_));
    } catch (const Error& error) {
        document_.showStatus(tr("Unsaved work cannot be kept for recovery: %1").arg(errorText(error)));
    }
}

void Recovery::offer() {
    for (const QFileInfo& copy : QDir(folder()).entryInfoList({'*' + toQt(projectEnding)}, QDir::Files, QDir::Time)) {
        const QString path = copy.filePath();
        if (!isAbandoned(path))
            continue;
        const auto discard = [this, path] {
            discardCopy(path);
            offer();
        };
        notices_.post({"recoveryNotice",
                       NoticeKind::Warning,
                       tr("Understudy ended unexpectedly, with unsaved work from %1.")
                           .arg(QLocale().toString(copy.lastModified(), QLocale::ShortFormat)),
                       {{tr("Recover"), [this, path] { recover(path); }}, {tr("Discard"), discard}}});
        return;
    }
}

void Recovery::recover(const QString& copy) {
    if (!files_.mayDiscard()) {
        offer();
        return;
    }
    try {
        Diagnostics diagnostics;
        QFile note(originNote(copy));
        const QString origin = note.open(QIODevice::ReadOnly) ? QString::fromUtf8(note.readAll()) : QString();
        note.close();
        document_.reset(loadProject(toPath(copy), diagnostics), toPath(origin));
        document_.undoStack().resetClean();
        keep();
        discardCopy(copy);
    } catch (const Error& error) {
        document_.showError(tr("Could not recover the work"), errorText(error));
    }
}

} // namespace understudy::ui
