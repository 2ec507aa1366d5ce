#include "ui/panels/export/export_panel.h"

#include "core/base/atomic_file.h"
#include "core/project/run.h"
#include "ui/jobs/job_runner.h"
#include "ui/panels/export/export_options.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/text.h"

#include <QDir>

namespace understudy::ui {
namespace {

QString stemOfItem(const SceneItem& item) {
    return QFileInfo(toQt(item.asset.label())).completeBaseName();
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
                                    [this] { exportSheet(); });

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
    setEmpty(project.take() ? QString() : tr("Open a take, and it can be exported from here."));
    if (!project.take())
        return;
    const QString take = toQt(project.take()->asset.label());
    summary_->setText(
        project.character()
            ? tr("Writes %1 as performed by %2, with your edits.").arg(take, toQt(project.character()->asset.label()))
            : tr("Writes %1 on its own skeleton, with your edits.").arg(take));
    if (!file_->isModified())
        file_->setText(QDir::toNativeSeparators(pathText(project.output.file)));
    const auto analysis = document().analysis();
    report_->setEnabled(analysis && analysis->quality);
}

QString ExportPanel::suggestedName(const QString& ending) const {
    const Project& project = document().project();
    return stemOfItem(*project.take()) + '_' + (project.character() ? stemOfItem(*project.character()) : tr("edited")) +
           ending;
}

bool ExportPanel::chooseFile(bool confirm) {
    QList<FileType> types;
    for (const Format* format : writtenFormats())
        types.append({toQt(format->label), {'.' + toQt(format->name)}});
    const ExportSettings& settings = document().project().output;
    const QString suggestion =
        settings.file.empty() ? suggestedName('.' + toQt(settings.format->name)) : pathText(settings.file);
    const QString chosen = chooseDestination(this, tr("Export"), types, suggestion, confirm);
    return !chosen.isEmpty() && setFile(chosen);
}

bool ExportPanel::setFile(const QString& name) {
    file_->setModified(false);
    ExportSettings settings = document().project().output;
    const std::filesystem::path beside =
        document().file().empty() ? document().project().take()->asset.file : document().file();
    settings.file =
        name.isEmpty() ? std::filesystem::path() : toPath(QDir(pathText(beside.parent_path())).absoluteFilePath(name));
    try {
        if (settings.file.has_extension())
            settings.format = &formatOfFile(settings.file);
        else if (!name.isEmpty())
            settings.file.replace_extension(settings.format->name);
    } catch (const Error& error) {
        document().showError(tr("Could not export"), toQt(error.what()));
        refresh();
        return false;
    }
    document().change(tr("Choose the export file"), [&](Project& project) { project.output = settings; });
    return true;
}

void ExportPanel::exportAs() {
    if (chooseFile(true))
        write(document().project().output.file, runProject);
}

void ExportPanel::exportNow() {
    if (file_->isModified() && !setFile(file_->text().trimmed()))
        return;
    const std::filesystem::path file = document().project().output.file;
    if (file.empty())
        exportAs();
    else if (mayReplace(this, pathText(file)))
        write(file, runProject);
}

void ExportPanel::exportSheet() {
    const QString file =
        chooseDestination(this, tr("Export the exposure sheet"), {{"CSV", {".csv"}}}, suggestedName("_sheet.csv"));
    if (!file.isEmpty())
        write(toPath(file), [file](const Project& project, Diagnostics& diagnostics, const Progress& progress) {
            saveExposureSheet(produce(project, {.contacts = true}, diagnostics, progress), toPath(file));
        });
}

void ExportPanel::exportReport() {
    const QString file =
        chooseDestination(this, tr("Export the quality report"), {{"JSON", {".json"}}}, suggestedName("_quality.json"));
    if (!file.isEmpty())
        write(toPath(file), [file](const Project& project, Diagnostics& diagnostics, const Progress& progress) {
            const Outcome outcome = produce(project, {.quality = true}, diagnostics, progress);
            if (!outcome.quality)
                throw Error("quality is measured only between two bodies that have a surface");
            writeFile(toPath(file), qualityText(*outcome.quality));
        });
}

void ExportPanel::write(const std::filesystem::path& file, const Writer& writer) {
    const auto succeed = [this, file](const QStringList& warnings) {
        const QString text = tr("Exported %1").arg(QDir::toNativeSeparators(pathText(file)));
        outcome_->setText((QStringList(text) + warnings).join('\n'));
        document().showStatus(warnings.isEmpty() ? text : tr("%1. The Export dock lists its warnings.").arg(text));
    };
    const auto work = [file, writer, succeed, project = document().project()](const JobContext& job) {
        checkNotAnInput(file, inputFiles(project));
        Diagnostics diagnostics;
        writer(project, diagnostics, job.progress());
        QStringList warnings;
        for (const std::string& warning : diagnostics.warnings())
            warnings << toQt(warning);
        job.deliver([succeed, warnings] { succeed(warnings); });
    };
    outcome_->clear();
    document().jobs().start(
        {.title = tr("Exporting"), .owner = this, .work = work, .onError = [this](const QString& message) {
             document().showError(tr("Could not export"), message);
         }});
}

} // namespace understudy::ui
