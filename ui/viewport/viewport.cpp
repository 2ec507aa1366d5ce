#include "ui/viewport/viewport.h"

#include "ui/jobs/job_runner.h"
#include "ui/viewport/draw_stage.h"
#include "ui/viewport/file_drop.h"
#include "ui/viewport/interaction.h"
#include "ui/viewport/playblaster.h"
#include "ui/viewport/render/gl_support.h"
#include "ui/viewport/render/renderer.h"
#include "ui/widgets/file_dialogs.h"

#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QMouseEvent>
#include <QWindow>

namespace understudy::ui {
namespace {

constexpr int restMs = 140;          // Stillness after which the picture is drawn again, whole and smooth.
constexpr int exposureWaitMs = 8000; // How long a capture waits for the window to appear.

std::optional<QPoint> toPoint(const std::optional<Vec2>& pixel) {
    return pixel ? std::optional(QPoint(qRound(pixel->x()), qRound(pixel->y()))) : std::nullopt;
}

QLabel* unavailableNotice(QWidget* parent) {
    auto* notice = new QLabel(Viewport::unavailableReason(), parent);
    notice->setTextFormat(Qt::PlainText);
    notice->setAlignment(Qt::AlignCenter);
    notice->setWordWrap(true);
    notice->setMargin(48);
    return notice;
}

} // namespace

struct Viewport::State {
    Viewport& widget;
    Stage stage;
    Theme theme;
    CameraRig rig;
    Interaction interaction{stage, rig, theme};
    Playblaster playblaster{stage, rig, [this] { update(); }, [this](QSize size) { return grabWithoutHandles(size); }};
    QWindow* window = nullptr;          ///< Its container owns it.
    std::unique_ptr<Renderer> renderer; ///< Made when the window first shows.
    QTimer soon{nullptr};
    QTimer atRest{nullptr};
    QTimer exposureWait{nullptr};
    std::vector<std::function<void()>> awaitingExposure;
    bool figuresStale = true;
    Tool tool = Tool::Select;
    Vec2 angles = Vec2::Constant(pi); ///< The camera's, as last announced.

    void followPalette() {
        theme = widget.palette().color(QPalette::Window).lightness() < 128 ? darkTheme : lightTheme;
        redraw();
    }

    void redraw() {
        if (!soon.isActive())
            soon.start();
    }

    void regather() {
        figuresStale = true;
        redraw();
    }

    /// Brings the figures and the camera up to date. In a drag, neither may move from under the pointer.
    void update() {
        if (figuresStale) {
            stage.gather(interaction.dragging());
            if (!stage.mapping())
                rig.suit(stage);
        }
        if (stage.face(rig.camera().axes().col(0)))
            stage.gather(interaction.dragging());
        figuresStale = figuresStale && interaction.dragging();
        stage.pose();
        const QSize size = playblaster.size().isValid() ? playblaster.size() : window->size().expandedTo({1, 1});
        rig.resize({static_cast<float>(size.width()), static_cast<float>(size.height())});
        if (const SavedCamera* camera = playblaster.camera())
            rig.lookThrough(*camera, stage);
        else if (!interaction.dragging())
            rig.follow(stage);
        if (const Vec2 now(rig.camera().yaw, rig.camera().pitch); std::exchange(angles, now) != now)
            emit widget.turned(now.x(), now.y());
    }

    Scene scene() {
        update();
        Scene picture = drawStage(stage, rig.camera(), theme);
        interaction.draw(picture);
        return picture;
    }

    void draw() {
        if (!renderer || !window->isExposed() || playblaster.running())
            return;
        renderer->draw(scene(), glSupport().software ? Edges::Fast : Edges::Smooth);
        atRest.start();
        emit widget.drawn();
    }

    void drawAtRest() {
        if (!renderer || !window->isExposed() || playblaster.running() || soon.isActive())
            return;
        // A software renderer shares the cores with the solve, whose result will replace this picture anyway.
        if (glSupport().software && !stage.document().previewCurrent() && !stage.document().jobs().idle()) {
            atRest.start();
            return;
        }
        const bool hurried =
            glSupport().software && (interaction.pressed() || stage.view().playing() || stage.view().testPose());
        renderer->drawWhole(scene(), hurried ? Edges::Fast : Edges::Smooth);
        if (renderer->waiting())
            atRest.start();
        emit widget.drawn();
    }

    QImage grab() {
        if (!renderer)
            return {};
        interaction.hover({});
        return renderer->grab(scene());
    }

    QImage grabWithoutHandles(QSize size) {
        if (!renderer)
            return {};
        update();
        return renderer->grab(drawStage(stage, rig.camera(), theme), size);
    }

    void exposed() {
        if (!renderer) {
            renderer = std::make_unique<Renderer>(*window);
            renderer->drawWhole(scene(), Edges::Fast);
        }
        redraw();
        exposureWait.start(0);
    }

    /// Runs the task from the event loop, once the window is exposed or the wait for that has timed out.
    void whenExposed(std::function<void()> task) {
        awaitingExposure.push_back(std::move(task));
        exposureWait.start(window != nullptr && !renderer ? exposureWaitMs : 0);
    }

    void toolChanged() {
        if (const Tool now = stage.view().tool(); std::exchange(tool, now) != now) {
            interaction.cancelDrag();
            stage.endPreview();
            window->setCursor(interaction.cursor());
        }
        regather();
    }

    void watchDocument() {
        const Document* document = &stage.document();
        connect(document, &Document::projectChanged, &widget, [this] {
            interaction.projectChanged();
            regather();
        });
        connect(document, &Document::derivedChanged, &widget, [this] { regather(); });
        connect(
            document, &Document::derivedChanged, &widget, [this] { interaction.resultsArrived(); },
            Qt::QueuedConnection);
        connect(document, &Document::analysisChanged, &widget, [this] { redraw(); });
        connect(document, &Document::wasReset, &widget, [this] { frame(false); });
    }

    void watchView() {
        const ViewState* view = &stage.view();
        for (const auto signal : {&ViewState::timeChanged, &ViewState::selectionChanged, &ViewState::highlightChanged,
                                  &ViewState::hoverChanged, &ViewState::testPoseChanged})
            connect(view, signal, &widget, [this] { redraw(); });
        for (const auto signal : {&ViewState::playbackChanged, &ViewState::displayChanged, &ViewState::liveChanged})
            connect(view, signal, &widget, [this] { regather(); });
        connect(view, &ViewState::timeChanged, &widget, [this] { stage.endPreview(); });
        connect(view, &ViewState::toolChanged, &widget, [this] { toolChanged(); });
        connect(view, &ViewState::framingRequested, &widget, [this](bool selectionOnly) { frame(selectionOnly); });
        connect(view, &ViewState::viewRequested, &widget, [this](CameraView wanted) {
            rig.look(wanted);
            regather();
        });
    }

    void frame(bool selectionOnly) {
        rig.frame(selectionOnly);
        redraw();
    }

    void mouse(const QMouseEvent& event) {
        update();
        if (event.type() == QEvent::MouseMove && !interaction.pressed()) {
            if (interaction.hover(pixelOf(event.position())))
                atRest.start();
        } else {
            if (event.type() == QEvent::MouseMove)
                interaction.move(pixelOf(event.position()));
            else if (event.type() == QEvent::MouseButtonPress)
                interaction.press(event);
            else if (event.type() == QEvent::MouseButtonRelease)
                interaction.release(event);
            redraw();
        }
        window->setCursor(interaction.cursor());
    }

    void key(QKeyEvent& event) {
        if (event.key() == Qt::Key_Escape && interaction.dragging()) {
            event.accept();
            if (event.type() == QEvent::KeyPress)
                interaction.cancelDrag();
            redraw();
        } else if (event.type() != QEvent::ShortcutOverride) {
            QApplication::sendEvent(&widget, &event);
        }
    }

    void drop(QDropEvent& event) {
        const QStringList files = localFiles(*event.mimeData());
        event.setDropAction(Qt::CopyAction);
        event.setAccepted(!files.isEmpty());
        const bool dropped = event.type() == QEvent::Drop;
        update();
        const JointRef joint = jointToCarry(files, stage, rig.camera(), pixelOf(event.position()));
        if (interaction.hover(dropped || !joint.item.valid() ? std::nullopt : std::optional(pixelOf(event.position()))))
            redraw();
        if (dropped && joint.item.valid())
            emit widget.fileDroppedOnJoint(files.front(), joint);
        else if (dropped && !files.isEmpty())
            emit widget.filesDropped(files);
    }

    void zoom(float factor) {
        update();
        if (!interaction.dragging())
            rig.steer().zoom(factor);
        redraw();
    }
};

Viewport::Viewport(Document& document, ViewState& view, QWidget* parent)
    : QWidget(parent), state_(new State{*this, {document, view}}) {
    State& state = *state_;
    for (QTimer* timer : {&state.soon, &state.atRest, &state.exposureWait})
        timer->setSingleShot(true);
    state.atRest.setInterval(restMs);
    connect(&state.soon, &QTimer::timeout, this, [&state] { state.draw(); });
    connect(&state.atRest, &QTimer::timeout, this, [&state] { state.drawAtRest(); });
    connect(&state.exposureWait, &QTimer::timeout, this, [&state] {
        for (const auto& task : std::exchange(state.awaitingExposure, {}))
            task();
    });
    connect(&state.playblaster, &Playblaster::progressed, this, &Viewport::recordingProgressed);
    connect(&state.playblaster, &Playblaster::finished, this, [&state] { state.regather(); });
    connect(&state.playblaster, &Playblaster::finished, this, &Viewport::recordingFinished);

    setMinimumSize(200, 150);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    if (!available()) {
        layout->addWidget(unavailableNotice(this));
        return;
    }
    state.window = makeRenderWindow().release();
    state.window->installEventFilter(this);
    layout->addWidget(createWindowContainer(state.window, this));
    setAccessibleName(tr("3D view"));
    state.followPalette();
    state.watchDocument();
    state.watchView();
}

Viewport::~Viewport() {
    if (state_->window != nullptr)
        state_->window->removeEventFilter(this);
}

bool Viewport::available() const {
    return glSupport().problem.isEmpty();
}

QString Viewport::unavailableReason() {
    return glSupport().problem;
}

void Viewport::showTrace(std::shared_ptr<const Trace> trace) {
    if (showsTrace() != (trace != nullptr))
        state_->rig.frame(false);
    state_->stage.showTrace(std::move(trace));
    state_->regather();
}

bool Viewport::showsTrace() const {
    return state_->stage.trace() != nullptr;
}

void Viewport::setAnaglyph(bool anaglyph) {
    state_->stage.setAnaglyph(anaglyph);
    state_->redraw();
}

void Viewport::capture(std::function<void(QImage)> done) {
    state_->whenExposed([this, done = std::move(done)] { done(state_->grab()); });
}

SavedCamera Viewport::camera(bool follows) const {
    assert(available());
    state_->update();
    return savedCamera(state_->rig.camera(), state_->stage, follows);
}

void Viewport::lookThrough(const SavedCamera& saved) {
    assert(available());
    state_->playblaster.lookThrough(saved);
    state_->redraw();
}

void Viewport::playblast(const std::filesystem::path& output, const Playblast& settings) {
    const auto start = [this, output, settings] {
        state_->regather();
        state_->playblaster.start(output, settings);
    };
    if (state_->renderer)
        start();
    else if (available())
        state_->whenExposed(start);
    else
        state_->whenExposed([this] { emit recordingFinished(unavailableReason()); });
}

void Viewport::cancelRecording() {
    state_->playblaster.cancel();
}

bool Viewport::recording() const {
    return state_->playblaster.running();
}

bool Viewport::canRecordVideo() {
    return !ffmpegProgram().isEmpty();
}

QString Viewport::hintFor(Tool tool) {
    return toolHint(tool);
}

QWindow* Viewport::surface() const {
    return state_->window;
}

std::optional<QPoint> Viewport::jointPosition(JointRef joint) const {
    if (!available())
        return {};
    state_->update();
    const Figure* figure = state_->stage.find(joint.item);
    const JointIndex index = figure != nullptr ? state_->stage.jointIn(*figure, joint) : noJoint;
    return index == noJoint ? std::nullopt : toPoint(state_->rig.camera().project(figure->pose.position(index)));
}

std::optional<QPoint> Viewport::handlePosition(Handle handle) const {
    if (!available())
        return {};
    state_->update();
    return toPoint(state_->interaction.handlePosition(handle));
}

QSize Viewport::sizeHint() const {
    return {800, 560};
}

bool Viewport::eventFilter(QObject* /*watched*/, QEvent* event) {
    State& state = *state_;
    switch (event->type()) {
    case QEvent::Expose:
    case QEvent::Resize:
        if (state.window->isExposed())
            state.exposed();
        return false;
    case QEvent::MouseButtonPress:
    case QEvent::MouseMove:
    case QEvent::MouseButtonRelease:
        state.mouse(*static_cast<QMouseEvent*>(event));
        return false;
    case QEvent::Leave:
    case QEvent::DragLeave:
        if (state.interaction.hover({}))
            state.atRest.start();
        return false;
    case QEvent::Wheel:
        state.zoom(std::pow(0.999F, static_cast<float>(static_cast<QWheelEvent*>(event)->angleDelta().y())));
        return true;
    case QEvent::ShortcutOverride:
    case QEvent::KeyPress:
    case QEvent::KeyRelease:
        state.key(*static_cast<QKeyEvent*>(event));
        return event->type() != QEvent::ShortcutOverride;
    case QEvent::DragEnter:
    case QEvent::DragMove:
    case QEvent::Drop:
        state.drop(*static_cast<QDropEvent*>(event));
        return true;
    default:
        return false;
    }
}

void Viewport::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        state_->followPalette();
    QWidget::changeEvent(event);
}

} // namespace understudy::ui
