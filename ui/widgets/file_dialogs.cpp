#include "ui/widgets/file_dialogs.h"

#include "ui/widgets/text.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QUrl>

namespace understudy::ui {
namespace {

constexpr auto lastFolderKey = "files/lastFolder";

QStringList filtersOf(const QList<FileType>& types) {
    QStringList filters;
    for (const FileType& type : types)
        filters << QString("%1 (*%2)").arg(type.label, type.endings.join(" *"));
    return filters;
}

QString lastFolder() {
    return QSettings().value(lastFolderKey, QDir::currentPath()).toString();
}

QStringList runFileDialog(QFileDialog& dialog) {
    if (dialog.exec() != QDialog::Accepted || dialog.selectedFiles().isEmpty())
        return {};
    QSettings().setValue(lastFolderKey, QFileInfo(dialog.selectedFiles().first()).absolutePath());
    return dialog.selectedFiles();
}

QStringList chooseExisting(QWidget* parent, const QString& title, const QList<FileType>& types,
                           QFileDialog::FileMode mode) {
    QFileDialog dialog(parent, title, lastFolder());
    dialog.setFileMode(mode);
    if (mode == QFileDialog::Directory)
        dialog.setOption(QFileDialog::ShowDirsOnly);
    else
        dialog.setNameFilters(filtersOf(types) << QFileDialog::tr("All files (*)"));
    return runFileDialog(dialog);
}

} // namespace

QStringList chooseFiles(QWidget* parent, const QString& title, const QList<FileType>& types) {
    return chooseExisting(parent, title, types, QFileDialog::ExistingFiles);
}

QString chooseFile(QWidget* parent, const QString& title, const QList<FileType>& types) {
    return chooseExisting(parent, title, types, QFileDialog::ExistingFile).value(0);
}

QString chooseFolder(QWidget* parent, const QString& title) {
    return chooseExisting(parent, title, {}, QFileDialog::Directory).value(0);
}

QString chooseDestination(QWidget* parent, const QString& title, const QList<FileType>& types,
                          const QString& suggestion, bool confirm) {
    const QStringList filters = filtersOf(types);
    const QFileInfo suggested(QDir(lastFolder()), suggestion);
    QFileDialog dialog(parent, title, suggested.absolutePath());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOption(QFileDialog::DontConfirmOverwrite, !confirm);
    dialog.setNameFilters(filters);
    const auto followFilter = [&](const QString& filter) {
        dialog.setDefaultSuffix(types.value(filters.indexOf(filter)).endings.value(0));
    };
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, followFilter);
    for (qsizetype i = 0; i < types.size(); ++i)
        if (types[i].endings.contains('.' + suggested.suffix(), Qt::CaseInsensitive))
            dialog.selectNameFilter(filters[i]);
    followFilter(dialog.selectedNameFilter());
    dialog.selectFile(suggested.fileName());
    return runFileDialog(dialog).value(0);
}

bool mayReplace(QWidget* parent, const QString& file) {
    if (!QFileInfo::exists(file))
        return true;
    QMessageBox question(QMessageBox::Warning, QMessageBox::tr("Replace the file?"),
                         QMessageBox::tr("%1 already exists. Replace it?").arg(QDir::toNativeSeparators(file)),
                         QMessageBox::Yes | QMessageBox::No, parent);
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::No);
    return question.exec() == QMessageBox::Yes;
}

QStringList localFiles(const QMimeData& data) {
    QStringList files;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            files << pathText(QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString());
    return files;
}

} // namespace understudy::ui
