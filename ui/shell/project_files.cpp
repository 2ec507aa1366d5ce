#include "ui/shell/project_files.h"

#include "core/project/project_file.h"
#include "ui/document/document.h"
#include "ui/jobs/error_text.h"
#include "ui/shell/file_types.h"
#include "ui/shell/recent_files.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

#include <QFileInfo>
#include <QMessageBox>
#include <fmt/ranges.h>

namespace understudy::ui {

ProjectFiles::ProjectFiles(Document& document, QWidget& window) : document_(document), window_(window) {}

bool ProjectFiles::mayDiscard() {
    if (!document_.modified())
        return true;
    QMessageBox question(QMessageBox::Warning, tr("Unsaved work"), tr("Save the changes to this project?"),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question.setInformativeText(tr("A project keeps your maps, fixes, edits and export settings."));
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool ProjectFiles::replaceWith(Project project) {
    if (!mayDiscard())
        return false;
    document_.reset(std::move(project));
    return true;
}

bool ProjectFiles::open(const QString& file) {
    if (!mayDiscard())
        return false;
    try {
        Diagnostics diagnostics;
        document_.reset(loadProject(toPath(file), diagnostics), toPath(file));
        rememberRecentFile(file);
        if (const std::vector<std::string> warnings = diagnostics.warnings(controlOf); !warnings.empty())
            document_.showError(tr("The project was not read in full"),
                                toQt(fmt::format("{}", fmt::join(warnings, "\n"))));
        return true;
    } catch (const Error& error) {
        document_.showError(tr("Could not open the project"), errorText(error));
        return false;
    }
}

bool ProjectFiles::save() {
    return document_.file().empty() ? saveAs() : saveTo(pathText(document_.file()));
}

bool ProjectFiles::saveAs() {
    const SceneItem* take = document_.project().take();
    const QString stem = take ? QFileInfo(toQt(take->asset.label())).completeBaseName() : tr("untitled");
    const QString suggestion = document_.file().empty() ? stem + toQt(projectEnding) : pathText(document_.file());
    QString file = chooseDestination(&window_, tr("Save the project"), {projectFileType()}, suggestion);
    if (file.isEmpty())
        return false;
    if (isProjectFile(toPath(file)))
        return saveTo(file);
    file += toQt(projectEnding);
    return mayReplace(&window_, file) && saveTo(file);
}

bool ProjectFiles::saveTo(const QString& file) {
    try {
        document_.save(toPath(file));
    } catch (const Error& error) {
        document_.showError(tr("Could not save the project"), errorText(error));
        return false;
    }
    rememberRecentFile(file);
    document_.showStatus(tr("Saved %1").arg(file));
    return true;
}

} // namespace understudy::ui
