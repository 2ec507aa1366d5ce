#pragma once

#include <QStringList>

class QWidget;

// Modal file dialogs that start in the folder that was last used. Each gives nothing when it is cancelled.
class QMimeData;

namespace understudy::ui {

struct FileType {
    QString label;
    QStringList endings; ///< With their dots.
};

QStringList chooseFiles(QWidget* parent, const QString& title, const QList<FileType>& types);
QString chooseFile(QWidget* parent, const QString& title, const QList<FileType>& types);
QString chooseFolder(QWidget* parent, const QString& title);

/// `suggestion` is a path or a bare name, whose ending picks the type at first. A name that is typed without an ending
/// gets the chosen type's. With `confirm`, it asks before it gives the name of a file that exists.
QString chooseDestination(QWidget* parent, const QString& title, const QList<FileType>& types,
                          const QString& suggestion, bool confirm = true);

/// Asks whether `file` may be replaced, if it exists.
bool mayReplace(QWidget* parent, const QString& file);

/// The paths of the local files among what is being dropped.
QStringList localFiles(const QMimeData& data);

} // namespace understudy::ui
