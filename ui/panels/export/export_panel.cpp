#include "ui/panels/export/export_panel.h"

#include "core/project/export.h"
#include "ui/jobs/error_text.h"
#include "ui/panels/export/export_options.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/text.h"

#include <QDir>
#include <QMessageBox>

namespace understudy::ui {
namespace {

/// A VRM stays a VRM.
QString endingFor(const Project& project) {
    const Format* format = project.output.format;
    const SceneItem* character = project.character();
    return character && knownFormatOf(character->asset.file) == format
               ? pathText(character->asset.file.extension()).toLower()
               : toQt(format->endings.front());
}

QString whatIsWritten(const Project& project) {
    const std::vector<int> clips = exportedClips(project);
    if (clips.empty())
        return ExportPanel::tr("No clip is ticked. Tick those to export in the Clips dock.");
    const QString what = clips.size() == 1 ? toQt(clipName(project, project.clips[clips.front()]))
                                           : ExportPanel::tr("%1 clips").arg(clips.size());
    QString text = project.character() ? ExportPanel::tr("Writes %1 as performed by %2, with your edits.")
                                             .arg(what, toQt(project.character()->asset.label()))
                                       : ExportPanel::tr("Writes %1 with no retargeting, with your edits.").arg(what);
    if (clips.size() > 1 && !project.output.format->traits.severalClips)
        text += ExportPanel::tr(" This format holds one clip, so they go into a folder named as the file.");
    return text;
}

} // namespace

ExportPanel::ExportPanel(Document& document, ViewState& view, QWidget* parent)
    : Panel(document, view, parent), summary_(makeHint()),
      file_(described(new QLineEdit, "exportFile", tr("The file to write. Its ending sets the format."))),
      outcome_(makeLabel()) {
    file_->setPlaceholderText(tr("Asked for when you export"));
    connect(file_, &QLineEdit::editingFinished, this, [this] {
        if (file_->isModified())
            setFile(file_->text().trimmed());
    });
    QPushButton* browse =
        makeButton("exportBrowse", tr("Choose…"), tr("Choose the file"), [this] { chooseFile(false); });
    QPushButton* run =
        makeButton("exportButton", tr("Export"), tr("Write the result to the file"), [this] { exportNow(); });
    run->setIcon(icon("export"));
    outcome_->setObjectName("exportOutcome");
    outcome_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    report_ = makeButton("exportReport", tr("Quality report…"), tr("The before-and-after figures, as JSON"),
                         [this] { exportReport(); });
    QPushButton* sheet = makeButton("exportSheet", tr("Exposure sheet…"),
                                    tr("A CSV row for each frame, with its keys, markers, foot plants and touches"),
                                    [this] { exportExposureSheet(*this, this->document(), outcomeListener()); });

    column()->addWidget(summary_);
    column()->addWidget(new ExportOptions(document, view));
    column()->addLayout(makeRow({new QLabel(tr("File")), file_, browse}));
    column()->addWidget(run);
    column()->addWidget(outcome_);
    addSection("exportExtras", tr("Also"))->addLayout(makeRow({sheet, report_}));
    column()->addStretch();
    connect(&document, &Document::wasReset, outcome_, &QLabel::clear);
    ExportPanel::refresh();
}

void ExportPanel::refresh() {
    const Project& project = document().project();
    const bool hasClip = hasSource(project, project.clip());
    setEmpty(hasClip ? QString() : tr("Open a take, and it can be exported from here."));
    if (!hasClip)
        return;
    summary_->setText(whatIsWritten(project));
    if (!file_->isModified())
        file_->setText(QDir::toNativeSeparators(pathText(project.output.file)));
    const auto analysis = document().analysis();
    report_->setEnabled(analysis && analysis->quality);
}

bool ExportPanel::chooseFile(bool confirm) {
    QList<FileType> types;
    const Format* current = document().project().output.format;
    for (const Format* format : writtenFormats()) {
        // The dialog knows only endings, so of the formats that share one it lists that which will be written.
        const std::filesystem::path sample = "result" + std::string(format->endings.front());
        if (format != (hasEndingOf(sample, *current) ? current : knownFormatOf(sample)))
            continue;
        types.append({toQt(format->label), {}});
        for (const std::string_view ending : format->endings)
            types.back().endings << toQt(ending);
    }
    const ExportSettings& settings = document().project().output;
    const QString suggestion = settings.file.empty()
                                   ? suggestedFileName(document().project(), endingFor(document().project()))
                                   : pathText(settings.file);
    const QString chosen = chooseDestination(this, tr("Export"), types, suggestion, confirm);
    return !chosen.isEmpty() && setFile(chosen);
}

bool ExportPanel::setFile(const QString& name) {
    file_->setModified(false);
    ExportSettings settings = document().project().output;
    const std::filesystem::path beside = document().file().empty()
                                             ? sourceOf(document().project(), document().project().clip()).asset.file
                                             : document().file();
    settings.file =
        name.isEmpty() ? std::filesystem::path() : toPath(QDir(pathText(beside.parent_path())).absoluteFilePath(name));
    try {
        if (!settings.file.has_extension() && !name.isEmpty())
            settings.file += settings.format->endings.front();
        else if (!name.isEmpty() && !hasEndingOf(settings.file, *settings.format))
            settings.format = &formatOfFile(settings.file);
    } catch (const Error& error) {
        document().showError(tr("Could not export"), errorText(error));
        refresh();
        return false;
    }
    document().change(tr("Choose the export file"), [&](Project& project) { project.output = settings; });
    return true;
}

void ExportPanel::exportAs() {
    if (chooseFile(true) && (!writesFolder(document().project()) || mayReplaceOutput()))
        exportMotion();
}

void ExportPanel::exportNow() {
    if (file_->isModified() && !setFile(file_->text().trimmed()))
        return;
    if (document().project().output.file.empty())
        exportAs();
    else if (mayReplaceOutput())
        exportMotion();
}

bool ExportPanel::mayReplaceOutput() {
    const Project& project = document().project();
    if (!writesFolder(project))
        return mayReplace(this, pathText(project.output.file));
    const QDir folder(pathText(folderFor(project.output.file, project.output.format->endings.front())));
    return !folder.exists() || folder.isEmpty() ||
           QMessageBox::question(this, tr("Export"),
                                 tr("The folder of that name has files already. Replace those that are named as the "
                                    "clips?")) == QMessageBox::Yes;
}

void ExportPanel::exportMotion() {
    exportInBackground(*this, document(), document().project(), {}, outcomeListener());
}

void ExportPanel::exportReport() {
    const Project project = withActiveClipAlone(document().project());
    const QString file = chooseDestination(this, tr("Export the quality report"), {{"JSON", {".json"}}},
                                           suggestedFileName(project, "_quality.json"));
    if (!file.isEmpty())
        exportInBackground(*this, document(), project, {.motion = false, .report = toPath(file)}, outcomeListener());
}

ExportListener ExportPanel::outcomeListener() {
    outcome_->clear();
    return [this](const QStringList& lines) { outcome_->setText(lines.join('\n')); };
}

} // namespace understudy::ui
