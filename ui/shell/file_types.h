#pragma once

#include "core/project/load.h"
#include "ui/widgets/file_dialogs.h"

namespace understudy::ui {

FileType fileTypeOf(const QString& label, std::initializer_list<FileKind> kinds);
FileType takeFileType();
FileType characterFileType();
FileType projectFileType();

} // namespace understudy::ui
