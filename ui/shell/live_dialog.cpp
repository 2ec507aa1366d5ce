#include "ui/shell/live_dialog.h"

#include "core/anim/morphs.h"
#include "core/io/gltf/vrm_expressions.h"
#include "core/retarget/constraints.h"
#include "ui/document/document.h"
#include "ui/document/view_state.h"
#include "ui/jobs/error_text.h"
#include "ui/shell/live_thread.h"
#include "ui/shell/playback_sender.h"
#include "ui/shell/scene_opener.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/parts.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>
#include <QTime>

namespace understudy::ui {
namespace {

/// It has the text that it had last time.
QLineEdit* makeRememberedLine(const QString& name, const QString& usual, const QString& tip) {
    const QString key = "live/" + name;
    auto* line = described(new QLineEdit(QSettings().value(key, usual).toString()), name, tip);
    QObject::connect(line, &QLineEdit::textChanged, [key](const QString& text) { QSettings().setValue(key, text); });
    return line;
}

QString usualTakeFile() {
    const QDir documents(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation));
    return QDir::toNativeSeparators((documents.exists() ? documents : QDir::home()).filePath("take.vrma"));
}

QList<FileType> recordingTypes() {
    QList<FileType> types;
    for (const char* name : {"vrma", "glb", "fbx", "bvh"})
        types.push_back({toQt(formatNamed(name).label), {toQt(formatNamed(name).endings.front())}});
    return types;
}

/// The character with that one frame, as a player would show it.
TakePtr takeOfFrame(const LiveThread::Frame& frame) {
    Take take{frame.character->take->character, Clip(frame.pose, 1, 1.0 / 60)};
    followConstraints(take);
    for (const auto& [name, value] : frame.expressions)
        take.clip.curves.push_back({std::string(gltf::vrm1ExpressionName(name)), {value}});
    if (take.character.mesh)
        spellOutExpressions(take.clip, *take.character.mesh);
    return std::make_shared<Take>(std::move(take));
}

} // namespace

LiveDialog::LiveDialog(Document& document, ViewState& view, SceneOpener& opener, QWidget& viewport)
    : SideDialog(viewport), document_(document), view_(view), opener_(opener),
      receives_(described(new QCheckBox(tr("Receive on")), "liveReceive", tr("The character follows a VMC sender"))),
      local_(makeRememberedLine("liveLocal", "39539",
                                tr("A port for senders on this computer, or 0.0.0.0:39539 for senders on any"))),
      sends_(described(new QCheckBox(tr("Send to")), "liveSend",
                       tr("Send the character's motion as VMC: what is received, or else the playback"))),
      destination_(makeRememberedLine("liveDestination", "127.0.0.1:39540", tr("The receiver's host and port"))),
      takeFile_(makeRememberedLine("liveTakeFile", usualTakeFile(), tr("A take gets a number when this file exists"))),
      record_(makeButton("liveRecord", tr("Record"), tr("Record the performer as a take, which joins the scene"),
                         [this] { recording_.isValid() ? stopRecording() : startRecording(); })),
      status_(makeLabel()), problem_(makeLabel()) {
    setObjectName("liveDialog");
    setWindowTitle(tr("Live"));
    status_->setObjectName("liveStatus");
    problem_->setObjectName("liveProblem");
    record_->setIcon(icon("record"));
    QPushButton* choose = makeButton("liveChoose", tr("Choose…"), tr("Where takes are recorded"), [this] {
        const QString file = chooseDestination(this, tr("Record to"), recordingTypes(), takeFile_->text(), false);
        if (!file.isEmpty())
            takeFile_->setText(file);
    });
    QFormLayout* form = makeForm();
    form->addRow(receives_, local_);
    form->addRow(sends_, destination_);
    form->addRow(tr("Record to"), makeRow({takeFile_, choose}));
    QHBoxLayout* buttons = makeRow({record_, makeButton("liveClose", tr("Close"), {}, [this] { reject(); })});
    buttons->insertStretch(1);
    auto* column = new QVBoxLayout(this);
    column->addLayout(form);
    column->addWidget(status_);
    column->addWidget(problem_);
    column->addStretch();
    column->addLayout(buttons);
    status_->setMinimumHeight(3 * fontMetrics().lineSpacing());
    status_->setAlignment(Qt::AlignTop);
    for (QPushButton* button : findChildren<QPushButton*>())
        button->setAutoDefault(false);

    connect(receives_, &QCheckBox::clicked, this, [this](bool on) {
        showProblem({});
        if (on && !document_.target().valid())
            opener_.add({{.builtin = "average"}}, ItemKind::Character);
        receives_->setChecked(on);
        follow();
    });
    connect(sends_, &QCheckBox::clicked, this, [this] {
        showProblem({});
        followSending();
    });
    connect(&document, &Document::derivedChanged, this, &LiveDialog::follow);
    connect(&document, &Document::projectChanged, this, &LiveDialog::follow);
    connect(&frameTimer_, &QTimer::timeout, this, &LiveDialog::showFrame);
    connect(&statusTimer_, &QTimer::timeout, this, [this] {
        rate_ = 1000.0 * static_cast<double>(shownFrame_ - std::exchange(countedFrame_, shownFrame_)) /
                static_cast<double>(std::max<qint64>(counting_.restart(), 1));
        showStatus();
    });
    frameTimer_.setTimerType(Qt::PreciseTimer);
    showStatus();
}

LiveDialog::~LiveDialog() = default;

void LiveDialog::reject() {
    receives_->setChecked(false);
    sends_->setChecked(false);
    follow();
    followSending();
    QDialog::reject();
}

void LiveDialog::follow() {
    const bool received = thread_ != nullptr;
    followReceiving();
    if (received != (thread_ != nullptr))
        followSending();
    showStatus();
}

void LiveDialog::followReceiving() {
    const LoadedPtr character = document_.loaded(document_.target());
    if (!document_.target().valid() || (character && !character->take))
        receives_->setChecked(false);
    if (!receives_->isChecked())
        return stopReceiving();
    const RetargetSettings& settings = document_.project().clip().retarget;
    if (!character || (character == character_ && settings == settings_))
        return;
    character_ = character;
    settings_ = settings;
    const LiveCast cast{character, settings};
    if (!thread_)
        return startReceiving(cast);
    showProblem({});
    thread_->post([cast](LiveSession& session) { session.recast(cast); },
                  [this](const QString& text) {
                      showProblem(text);
                      view_.showLive(nullptr);
                  });
}

void LiveDialog::startReceiving(const LiveCast& cast) {
    try {
        thread_ = std::make_unique<LiveThread>(parseEndpoint(local_->text().toStdString()), cast);
    } catch (const Error& error) {
        showProblem(errorText(error));
        receives_->setChecked(false);
        character_ = nullptr;
        return;
    }
    connect(thread_.get(), &LiveThread::warned, this, &LiveDialog::showProblem);
    connect(thread_.get(), &LiveThread::recordingBroke, this, &LiveDialog::stopRecording);
    view_.setPlaying(false);
    view_.setTool(Tool::Select);
    shownFrame_ = countedFrame_ = 0;
    rate_ = 0;
    counting_.start();
    frameTimer_.start(16);
    statusTimer_.start(1000);
}

void LiveDialog::stopReceiving() {
    stopRecording();
    frameTimer_.stop();
    statusTimer_.stop();
    thread_.reset();
    character_ = nullptr;
    view_.showLive(nullptr);
}

void LiveDialog::followSending() {
    const auto refuse = [this](const QString& text) {
        showProblem(text);
        sends_->setChecked(false);
        showStatus();
    };
    playback_.reset();
    std::optional<Endpoint> destination;
    try {
        if (sends_->isChecked())
            destination = parseEndpoint(destination_->text().toStdString());
    } catch (const Error& error) {
        return refuse(errorText(error));
    }
    if (thread_) {
        thread_->post([destination](LiveSession& session) { session.sendTo(destination); }, refuse);
    } else if (destination) {
        playback_ = std::make_unique<PlaybackSender>(document_, view_, *destination);
        connect(playback_.get(), &PlaybackSender::failed, this, &LiveDialog::showProblem);
        playback_->send();
    }
    showStatus();
}

void LiveDialog::startRecording() {
    std::error_code ignored;
    const std::filesystem::path file =
        unusedFileName(std::filesystem::absolute(toPath(takeFile_->text().trimmed()), ignored));
    showProblem({});
    recording_.start();
    thread_->post([file](LiveSession& session) { session.startRecording(file); },
                  [this](const QString& text) {
                      showProblem(text);
                      recording_.invalidate();
                      showStatus();
                  });
    showStatus();
}

void LiveDialog::stopRecording() {
    if (!recording_.isValid())
        return;
    recording_.invalidate();
    const auto addTakes = [this](const std::vector<std::filesystem::path>& files) {
        if (files.empty())
            return showProblem(tr("Nothing was recorded, as no motion arrived."));
        std::vector<AssetRef> takes;
        for (const std::filesystem::path& file : files)
            takes.push_back({.file = file});
        opener_.add(takes, ItemKind::Take);
        view_.setPlaying(!thread_);
        document_.showStatus(tr("Recorded %1").arg(pathText(files.back())));
    };
    thread_->post(
        [this, addTakes](LiveSession& session) {
            QMetaObject::invokeMethod(
                this, [addTakes, files = session.stopRecording()] { addTakes(files); }, Qt::QueuedConnection);
        },
        [this](const QString& text) { showProblem(text); });
    showStatus();
}

void LiveDialog::showFrame() {
    const LiveThread::Frame frame = thread_->latest();
    if (std::exchange(shownFrame_, frame.number) != frame.number && frame.character == character_)
        view_.showLive(takeOfFrame(frame));
}

void LiveDialog::showStatus() {
    local_->setEnabled(!receives_->isChecked());
    destination_->setEnabled(!sends_->isChecked());
    takeFile_->setEnabled(!recording_.isValid());
    record_->setEnabled(thread_ != nullptr);
    record_->setText(recording_.isValid() ? tr("Stop recording") : tr("Record"));
    QStringList lines;
    if (thread_ && rate_ > 0)
        lines << tr("Receiving %1 frames a second.").arg(qRound(rate_));
    else if (thread_)
        lines << tr("Waiting for a sender on %1.").arg(toQt(thread_->endpoint().text()));
    if (sends_->isChecked())
        lines << (thread_ ? tr("Sending the result on.") : tr("Sending the playback."));
    if (recording_.isValid())
        lines << tr("Recording: %1")
                     .arg(QTime(0, 0).addSecs(static_cast<int>(recording_.elapsed() / 1000)).toString("H:mm:ss"));
    status_->setText(lines.isEmpty() ? tr("Trackers, avatar programs and engines exchange motion by the VMC protocol.")
                                     : lines.join('\n'));
}

void LiveDialog::showProblem(const QString& text) {
    QPalette colours = palette();
    colours.setColor(QPalette::WindowText, toneColour(Tone::Bad, colours));
    problem_->setPalette(colours);
    problem_->setText(inWindowWords(text));
}

} // namespace understudy::ui
