#include "ui/shell/trace_dialog.h"

#include "core/base/atomic_file.h"
#include "core/trace/trace_file.h"
#include "ui/document/document.h"
#include "ui/document/route_changes.h"
#include "ui/jobs/error_text.h"
#include "ui/shell/file_types.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/inputs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/picture_view.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

namespace understudy::ui {
namespace {

enum class TracePlan : std::uint8_t { FromAbove, FromCamera };

/// A box whose least value, 0, stands for a guess.
QDoubleSpinBox* makeGuessedBox(double most, int decimals, const QString& suffix, const QString& guess) {
    QDoubleSpinBox* box = makeNumberBox(0, most, decimals, suffix);
    box->setSpecialValueText(guess);
    return box;
}

std::optional<double> unlessGuessed(const QDoubleSpinBox& box, double factor = 1) {
    return box.value() > 0 ? std::optional(box.value() * factor) : std::nullopt;
}

/// From the origin, and with few enough points to be edited on the floor.
edits::Route routeOfTrace(const Trace& trace, TracePlan plan, float enlargement) {
    constexpr float pointsAcross = 16;
    Polyline line;
    Eigen::AlignedBox2f bounds;
    for (const Transform& pose : trace.poses) {
        const Vec3 place = (pose.translation - trace.poses.front().translation) * enlargement;
        bounds.extend(line.emplace_back(place.x(), plan == TracePlan::FromAbove ? place.z() : -place.y()));
    }
    edits::Route route{.points = {{0, 0}}, .curved = true};
    for (const Vec2& place : line)
        if ((place - Vec2(route.points.back().x, route.points.back().z)).norm() > bounds.sizes().norm() / pointsAcross)
            route.points.push_back(roundedPoint(place));
    return route;
}

QString sentencesOf(const Diagnostics& diagnostics) {
    QStringList lines;
    for (const Diagnostic& entry : diagnostics.all()) {
        const bool warns = entry.severity == Severity::Warning;
        const QString text = toQt(withCures(entry.message, entry.cures, warns ? controlOf : nullptr));
        lines << text.left(1).toUpper() + text.mid(1) + '.';
    }
    return lines.join('\n');
}

} // namespace

TraceDialog::TraceDialog(Document& document, Viewport& viewport, QAction& anaglyph)
    : SideDialog(viewport), document_(document), viewport_(viewport), path_(std::make_shared<Trace>()),
      picture_(new PictureView(tr("Open a video or a camera, in which you wave a coloured card or a chessboard."),
                               [this](QPoint pixel) { chooseCard(pixel); })),
      status_(makeLabel()) {
    setObjectName("traceDialog");
    setWindowTitle(tr("Trace"));
    describeControl(picture_, "tracePicture", tr("Click the card to choose its colour"));
    status_->setObjectName("traceStatus");
    status_->setAlignment(Qt::AlignTop);
    status_->setMinimumHeight(6 * fontMetrics().lineSpacing());
    auto* column = new QVBoxLayout(this);
    column->addLayout(makeSourceRow());
    column->addWidget(picture_, 1);
    column->addWidget(status_);
    column->addLayout(makeSettingsForm(anaglyph));
    column->addLayout(makeUseRows());
    for (QPushButton* button : findChildren<QPushButton*>())
        button->setAutoDefault(false);
    connect(&document, &Document::projectChanged, this, &TraceDialog::followState);
    followState();
}

QLayout* TraceDialog::makeSourceRow() {
    QPushButton* video = makeButton("traceVideo", tr("Video…"), tr("Trace a video"), [this] {
        const FileType videos{tr("Videos"), {".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".mpg", ".mts", ".wmv"}};
        if (const QString file = chooseFile(this, tr("Trace a video"), {videos}); !file.isEmpty())
            openSource({toPath(file)});
    });
    QPushButton* folder = makeButton("traceFolder", tr("Pictures…"), tr("Trace a folder of numbered pictures"), [this] {
        if (const QString name = chooseFolder(this, tr("Trace a folder of pictures")); !name.isEmpty())
            openSource({toPath(name)});
    });
    camera_ = described(makeIntBox(0, 63), "traceCameraNumber", tr("Which camera, counted from 0"));
    stop_ = makeButton("traceStop", {}, tr("Stop and keep the path, or throw it away and start again"), [this] {
        if (running_)
            running_->stopped = true;
        else
            start();
    });
    QHBoxLayout* row = makeRow({video, folder,
                                makeButton("traceCamera", tr("Camera"), tr("Trace what a camera sees"),
                                           [this] { openSource({.camera = camera_->value()}); }),
                                camera_, stop_});
    row->insertStretch(4);
    return row;
}

QFormLayout* TraceDialog::makeSettingsForm(QAction& anaglyph) {
    kind_ = described(new QComboBox, "traceMarker", tr("What to look for"));
    kind_->addItems({tr("Whatever moves most"), tr("A coloured card"), tr("A chessboard")});
    size_ = described(makeGuessedBox(10'000, 1, tr(" cm"), tr("Usual")), "traceSize",
                      tr("The card's longer side, or the side of one square of the chessboard"));
    fieldOfView_ = described(makeGuessedBox(150, 1, tr("°"), tr("Measured")), "traceFieldOfView",
                             tr("Across the picture's longer side"));
    rate_ = described(makeGuessedBox(2000, 2, tr(" fps"), tr("Its own")), "traceRate",
                      tr("The frames that were filmed in a second"));
    auto* glasses = described(new QCheckBox(tr("Anaglyph")), "traceAnaglyph", anaglyph.statusTip());
    glasses->setChecked(anaglyph.isChecked());
    connect(glasses, &QCheckBox::clicked, &anaglyph, &QAction::trigger);
    connect(&anaglyph, &QAction::toggled, glasses, &QCheckBox::setChecked);

    // What a camera filmed cannot be had again, so only the button throws it away.
    const auto lookAgain = [this] {
        if (source_ && (running_ || !source_->isCamera()))
            start();
    };
    connect(kind_, &QComboBox::activated, this, [this, lookAgain] {
        colour_.reset();
        lookAgain();
    });
    connect(rate_, &QDoubleSpinBox::valueChanged, this, lookAgain);
    for (const QDoubleSpinBox* box : {size_, fieldOfView_})
        connect(box, &QDoubleSpinBox::valueChanged, this, &TraceDialog::solve);
    QFormLayout* form = makeForm();
    form->addRow(tr("Marker"), kind_);
    form->addRow(tr("Marker size"), size_);
    form->addRow(tr("Field of view"), fieldOfView_);
    form->addRow(tr("Rate"), rate_);
    form->addRow({}, glasses);
    return form;
}

QLayout* TraceDialog::makeUseRows() {
    plan_ = described(new QComboBox, "tracePlan", tr("Which view of the path is laid on the floor"));
    plan_->addItems({tr("Seen from above"), tr("As the camera saw it")});
    enlargement_ = described(makeNumberBox(0.1, 1000, 1), "traceEnlargement", tr("How much larger it is on the floor"));
    enlargement_->setPrefix("× ");
    enlargement_->setValue(10);
    walk_ = makeButton("traceWalk", tr("Walk it"),
                       tr("Have the current clip follow the path, or its character walk it"), [this] { walk(); });
    prop_ = makeButton("traceProp", tr("Move a prop…"), tr("Save the track, and add a mesh on it to the current clip"),
                       [this] { carryProp(); });
    save_ =
        makeButton("traceSave", tr("Save…"), tr("Write the path, or the track with its turn"), [this] { save(false); });
    QHBoxLayout* buttons = makeRow({prop_, save_, makeButton("traceClose", tr("Close"), {}, [this] { reject(); })});
    buttons->insertStretch(1);
    auto* rows = new QVBoxLayout;
    rows->addLayout(makeRow({walk_, plan_, enlargement_}));
    rows->addLayout(buttons);
    return rows;
}

TraceScale TraceDialog::scale() const {
    return {unlessGuessed(*size_, 0.01), unlessGuessed(*fieldOfView_)};
}

void TraceDialog::openSource(const VideoSource& source) {
    source_ = source;
    colour_.reset();
    picture_->showPicture({}, {});
    moment_.reset();
    start();
}

void TraceDialog::chooseCard(QPoint pixel) {
    colour_ = colourAround(moment_->picture, pixel.x(), pixel.y());
    kind_->setCurrentIndex(1 + static_cast<int>(MarkerKind::Card));
    if (source_ && source_->isCamera() && filmed_)
        status_->setText(tr("The colour is chosen. Restart to follow it."));
    else
        start();
}

void TraceDialog::start() {
    if (!source_)
        return;
    document_.jobs().cancel(job_);
    const auto job = std::make_shared<TraceJob>();
    job->settings = {.source = *source_, .choice = {.colour = colour_}, .fps = unlessGuessed(*rate_)};
    if (kind_->currentIndex() > 0)
        job->settings.choice.kind = static_cast<MarkerKind>(kind_->currentIndex() - 1);
    job->scale = scale();
    job->source = sourceLock_;
    job->onMoment = [this](std::shared_ptr<const TraceMoment> moment) { showMoment(std::move(moment)); };
    job->onFilmed = [this](std::shared_ptr<const Filmed> filmed, const Diagnostics& notes) {
        filmed_ = std::move(filmed);
        filmingNotes_ = notes;
        running_.reset();
        solve();
    };
    const auto onEnd = [this, job] {
        if (running_ == job)
            running_.reset();
        followState();
    };
    running_ = job;
    filmed_.reset();
    solved_ = false;
    status_->setText(tr("Opening…"));
    showPath(std::make_shared<Trace>());
    job_ = document_.jobs().start({tr("Tracing"), this, [job](const JobContext& context) { runTraceJob(job, context); },
                                   [this](const QString& text) { fail(text); }, onEnd});
    followState();
}

void TraceDialog::showMoment(std::shared_ptr<const TraceMoment> moment) {
    const Picture& picture = moment->picture;
    QList<QPointF> dots;
    for (const MarkerPoint& point : moment->points)
        dots << QPointF(point.pixel.x(), point.pixel.y());
    // The image shows the pixels of `moment_`, and is replaced with it.
    picture_->showPicture({picture.pixels.front().data(), picture.width, picture.height, 3 * qsizetype(picture.width),
                           QImage::Format_RGB888},
                          dots);
    status_->setText((dots.isEmpty() ? tr("%1 s: the marker is not in sight. Click the card to choose its colour.")
                                     : tr("%1 s: following the yellow dots. If that is not the card, click the card."))
                         .arg(tenthsText(moment->seconds)));
    showPath(moment->sketch);
    moment_ = std::move(moment);
}

void TraceDialog::solve() {
    if (!filmed_)
        return;
    const auto work = [this, filmed = filmed_, wanted = scale(), notes = filmingNotes_](const JobContext& context) {
        Diagnostics diagnostics = notes;
        auto trace = std::make_shared<const Trace>(solveTrace(*filmed, wanted, diagnostics));
        context.deliver([this, trace, diagnostics] {
            solved_ = true;
            status_->setText(sentencesOf(diagnostics));
            showPath(trace);
            followState();
        });
    };
    solved_ = false;
    followState();
    document_.jobs().cancel(std::exchange(job_, document_.jobs().start({tr("Finding the path"), this, work,
                                                                        [this](const QString& text) { fail(text); }})));
}

void TraceDialog::showPath(std::shared_ptr<const Trace> path) {
    path_ = std::move(path);
    if (isVisible())
        viewport_.showTrace(path_);
}

void TraceDialog::fail(const QString& text) {
    status_->setText(tr("No path: %1").arg(text));
}

void TraceDialog::followState() {
    const Project& project = document_.project();
    stop_->setText(running_ || !source_ ? tr("Stop") : tr("Restart"));
    stop_->setEnabled(source_.has_value());
    save_->setEnabled(solved_);
    walk_->setEnabled(solved_ && (project.take() != nullptr || project.character(project.clip()) != nullptr));
    prop_->setEnabled(solved_ && project.take() != nullptr);
}

std::filesystem::path TraceDialog::save(bool trackOnly) {
    QList<FileType> types{{tr("A track with its turn"), {".bvh"}}};
    if (!trackOnly)
        types.prepend({tr("A path"), {".obj"}});
    std::filesystem::path file =
        toPath(chooseDestination(this, tr("Save the trace"), types, "trace" + types.front().endings.front()));
    if (file.empty())
        return {};
    try {
        Diagnostics diagnostics;
        checkNotAnInput(file, {&filmed_->name, 1});
        writeTrace(file, *path_, diagnostics);
    } catch (const Error& error) {
        status_->setText(tr("Not saved: %1").arg(errorText(error)));
        return {};
    }
    status_->setText(tr("Saved %1").arg(pathText(file)));
    return file;
}

void TraceDialog::walk() {
    const edits::Route route =
        routeOfTrace(*path_, static_cast<TracePlan>(plan_->currentIndex()), static_cast<float>(enlargement_->value()));
    document_.change(tr("Walk the traced path"), [&](Project& project) { routeToEdit(project) = route; });
    reject();
}

void TraceDialog::carryProp() {
    const QString mesh =
        chooseFile(this, tr("Open the prop's mesh"), {fileTypeOf(tr("Meshes"), {FileKind::Mesh, FileKind::Character})});
    const std::filesystem::path track = mesh.isEmpty() ? std::filesystem::path() : save(true);
    if (track.empty())
        return;
    document_.change(tr("Add a prop"), [&](Project& project) {
        project.clip().props.push_back({AssetRef{track}, MeshRef{{toPath(mesh)}}});
    });
    reject();
}

void TraceDialog::showEvent(QShowEvent* event) {
    viewport_.showTrace(path_);
    emit stageChanged();
    SideDialog::showEvent(event);
}

void TraceDialog::reject() {
    if (running_)
        running_->stopped = true;
    SideDialog::reject();
    viewport_.showTrace(nullptr);
    emit stageChanged();
}

} // namespace understudy::ui
