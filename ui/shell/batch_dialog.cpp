#include "ui/shell/batch_dialog.h"

#include "core/batch/batch.h"
#include "ui/document/document.h"
#include "ui/jobs/error_text.h"
#include "ui/shell/file_types.h"
#include "ui/widgets/inputs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

#include <QDesktopServices>
#include <QDir>
#include <QListWidget>
#include <QProgressBar>
#include <QThread>

namespace understudy::ui {
namespace {

constexpr int listedFailureLimit = 1000; ///< The report has them all.

} // namespace

BatchDialog::BatchDialog(Document& document, QWidget* parent)
    : QDialog(parent), document_(document),
      inputs_(described(new QListWidget, "batchInputs", tr("Takes, and folders of takes. You can drop them here."))),
      folder_(described(new QLineEdit, "batchFolder",
                        tr("Receives the results, in the same tree as the takes, and a report"))),
      format_(described(new QComboBox, "batchFormat", tr("The kind of file to write"))),
      retarget_(
          described(new QCheckBox, "batchRetarget", tr("Without this, each take is converted on its own skeleton"))),
      lend_(described(new QCheckBox(tr("Use the current take's map, units, T-pose and surface for all")), "batchLend",
                      tr("For takes of one skeleton. Without this, each take is worked out by itself."))),
      allClips_(described(new QCheckBox(tr("Take every animation of each file")), "batchAllClips",
                          tr("Without this, a file with several animations gives its longest"))),
      force_(described(new QCheckBox(tr("Redo results that are up to date")), "batchForce",
                       tr("Without this, a second run does only what is missing or out of date"))),
      threads_(described(makeIntBox(1, QThread::idealThreadCount()), "batchJobs", tr("How many cores to use"))),
      settings_(makeSettings()), bar_(new QProgressBar), status_(makeLabel()),
      failures_(described(new QListWidget, "batchFailures", tr("The takes that failed, and why"))),
      start_(makeButton("batchStart", {}, tr("A run that is stopped goes on from there when it is started again"),
                        [this] {
                            if (job_ == 0)
                                start();
                            else
                                document_.jobs().cancel(job_);
                        })),
      openReport_(makeButton("batchReport", tr("Open the report"), tr("A row for each take, the worst first"),
                             [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(report_)); })) {
    setObjectName("batchDialog");
    setWindowTitle(tr("Batch"));
    setAcceptDrops(true);
    status_->setObjectName("batchStatus");
    failures_->setWordWrap(true);
    QHBoxLayout* buttons =
        makeRow({openReport_, start_, makeButton("batchClose", tr("Close"), {}, [this] { reject(); })});
    buttons->insertStretch(1);

    auto* column = new QVBoxLayout(this);
    column->addWidget(
        makeHint(tr("Applies the current clip's settings and edits, and the export settings, to many takes.")));
    column->addWidget(settings_, 1);
    column->addWidget(bar_);
    column->addWidget(status_);
    column->addWidget(failures_, 1);
    column->addLayout(buttons);
    bar_->hide();
    failures_->hide();
    resize(640, 480);
    connect(folder_, &QLineEdit::textChanged, this, &BatchDialog::follow);
    connect(&document, &Document::projectChanged, this, &BatchDialog::follow);
    follow();
}

QWidget* BatchDialog::makeSettings() {
    for (const Format* format : writtenFormats())
        format_->addItem(QString("%1 (%2)").arg(toQt(format->label), toQt(format->endings.front())),
                         toQt(format->name));
    format_->setCurrentIndex(format_->findData(toQt(document_.project().output.format->name)));
    retarget_->setChecked(true);
    threads_->setValue(threads_->maximum());
    QPushButton* browse = makeButton("batchBrowse", tr("Choose…"), tr("Choose the folder"), [this] {
        if (const QString folder = chooseFolder(this, tr("Folder for the results")); !folder.isEmpty())
            folder_->setText(QDir::toNativeSeparators(folder));
    });
    QFormLayout* form = makeForm();
    form->addRow(tr("Takes"), makeInputList());
    form->addRow(tr("Results in"), makeRow({folder_, browse}));
    form->addRow(tr("Format"), format_);
    form->addRow(tr("Cores"), threads_);
    for (QCheckBox* box : {retarget_, lend_, allClips_, force_})
        form->addRow({}, box);
    auto* settings = new QWidget;
    settings->setLayout(form);
    return settings;
}

QLayout* BatchDialog::makeInputList() {
    inputs_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    inputs_->setTextElideMode(Qt::ElideMiddle);
    inputs_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* buttons = new QVBoxLayout;
    buttons->addWidget(makeButton("batchAddFolder", tr("Add a folder…"), tr("Every take in and below a folder"),
                                  [this] { addInputs({chooseFolder(this, tr("Add a folder of takes"))}); }));
    buttons->addWidget(makeButton("batchAddFiles", tr("Add takes…"), tr("Single takes"),
                                  [this] { addInputs(chooseFiles(this, tr("Add takes"), {takeFileType()})); }));
    buttons->addWidget(makeButton("batchRemove", tr("Remove"), tr("Take the selected rows off the list"), [this] {
        qDeleteAll(inputs_->selectedItems());
        follow();
    }));
    buttons->addStretch();
    QHBoxLayout* row = makeRow({inputs_});
    row->addLayout(buttons);
    return row;
}

void BatchDialog::addInputs(const QStringList& inputs) {
    for (const QString& input : inputs)
        if (const QString path = QDir::toNativeSeparators(input);
            !path.isEmpty() && inputs_->findItems(path, Qt::MatchExactly).isEmpty())
            inputs_->addItem(path);
    follow();
}

void BatchDialog::follow() {
    const Project& project = document_.project();
    retarget_->setEnabled(project.character() != nullptr);
    retarget_->setText(project.character()
                           ? tr("Retarget onto %1").arg(toQt(project.character()->asset.label()).replace('&', "&&"))
                           : tr("Retarget (the scene has no target, so the takes are converted)"));
    lend_->setEnabled(project.take() != nullptr);
    settings_->setEnabled(job_ == 0);
    start_->setText(job_ == 0 ? tr("Start") : tr("Stop"));
    const bool ready = inputs_->count() > 0 && !folder_->text().trimmed().isEmpty();
    start_->setEnabled(job_ != 0 || ready);
    openReport_->setEnabled(!report_.isEmpty());
    if (bar_->isHidden())
        status_->setText(ready ? QString() : tr("Add takes, and choose a folder for the results."));
}

BatchPlan BatchDialog::plan() const {
    BatchPlan plan{.folder = toPath(QDir().absoluteFilePath(folder_->text().trimmed())),
                   .recipe = document_.project(),
                   .jobs = threads_->value(),
                   .allClips = allClips_->isChecked(),
                   .force = force_->isChecked(),
                   .settingNames = controlOf};
    for (int row = 0; row < inputs_->count(); ++row)
        plan.inputs.push_back(toPath(inputs_->item(row)->text()));
    plan.recipe.output.format = writtenFormats()[format_->currentIndex()];
    if (!retarget_->isChecked())
        plan.recipe.clip().lead().character = noItem;
    if (!lend_->isChecked())
        plan.recipe.clip().lead().take = noItem;
    return plan;
}

void BatchDialog::start() {
    const auto work = [this, batch = plan()](const JobContext& job) {
        Diagnostics diagnostics;
        const auto listener = [&](const BatchRow& row, const BatchTally& tally) {
            job.deliver([this, row, tally] { showRow(row, tally); });
            return true;
        };
        const BatchTally tally = runBatch(batch, diagnostics, listener, job.progress());
        job.deliver([this, tally] { showEnd(tally); });
    };
    const auto failed = [this](const QString& message) {
        status_->setText(tr("The batch could not run: %1").arg(message));
        job_ = 0;
    };
    const auto ended = [this] {
        if (std::exchange(job_, 0) != 0 && report_.isEmpty())
            status_->setText(tr("Stopped. Start again to do the rest."));
        bar_->setMaximum(std::max(bar_->maximum(), 1));
        follow();
    };
    report_.clear();
    failures_->clear();
    failures_->hide();
    bar_->setRange(0, 0);
    bar_->show();
    status_->setText(tr("Preparing…"));
    job_ = document_.jobs().start({tr("Running the batch"), this, work, failed, ended});
    follow();
}

void BatchDialog::showRow(const BatchRow& row, const BatchTally& tally) {
    bar_->setMaximum(static_cast<int>(tally.total));
    bar_->setValue(static_cast<int>(tally.finished()));
    QString text = tr("%L1 of %L2, with %L3 failed.").arg(tally.finished()).arg(tally.total).arg(tally.failed);
    if (tally.secondsLeft) {
        const int seconds = qRound(*tally.secondsLeft);
        text +=
            ' ' + (seconds < 120 ? tr("About %1 s left.").arg(seconds) : tr("About %1 min left.").arg(seconds / 60));
    }
    status_->setText(text);
    if (row.status == BatchStatus::Failed && failures_->count() < listedFailureLimit) {
        const QString name = pathText(row.input.filename());
        const QString cause = toQt(row.cause);
        failures_->addItem(cause.contains(name) ? cause : name + ": " + cause);
        failures_->show();
    }
}

void BatchDialog::showEnd(const BatchTally& tally) {
    report_ = pathText(tally.report);
    status_->setText(
        tr("Finished: %L1 written, %L2 up to date, %L3 failed.").arg(tally.done).arg(tally.upToDate).arg(tally.failed));
}

void BatchDialog::reject() {
    document_.jobs().cancel(job_);
    QDialog::reject();
}

void BatchDialog::dragEnterEvent(QDragEnterEvent* event) {
    if (job_ == 0 && !localFiles(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void BatchDialog::dropEvent(QDropEvent* event) {
    addInputs(localFiles(*event->mimeData()));
    event->acceptProposedAction();
}

} // namespace understudy::ui
