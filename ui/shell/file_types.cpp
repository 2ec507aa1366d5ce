#include "ui/shell/file_types.h"

#include "core/project/project_file.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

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

} // namespace understudy::ui
