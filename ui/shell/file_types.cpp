#include "ui/shell/file_types.h"

#include "core/project/project_file.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

#include <QMimeData>
#include <QUrl>

namespace understudy::ui {

FileType fileTypeOf(const QString& label, std::initializer_list<FileKind> kinds) {
    FileType type{label, {}};
    for (const FileKind kind : kinds)
        for (const std::string_view ending : endingsOf(kind))
            type.endings << toQt(ending);
    return type;
}

FileType takeFileType() {
    return fileTypeOf(QObject::tr("Takes"), {FileKind::Motion, FileKind::Character});
}

FileType characterFileType() {
    return fileTypeOf(QObject::tr("Characters"), {FileKind::Character, FileKind::Motion, FileKind::Mesh});
}

FileType projectFileType() {
    return {QObject::tr("Understudy projects"), {toQt(projectEnding)}};
}

QStringList localFiles(const QMimeData& data) {
    QStringList files;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            files << pathText(QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString());
    return files;
}

} // namespace understudy::ui
