#include "ui/panels/timeline/timeline_panel.h"

#include "ui/panels/common/panel.h"
#include "ui/panels/timeline/contact_editor.h"
#include "ui/panels/timeline/joint_curves.h"
#include "ui/panels/timeline/lanes.h"
#include "ui/panels/timeline/transport_bar.h"
#include "ui/widgets/inputs.h"

#include <QAction>
#include <QBoxLayout>
#include <QEvent>
#include <QLineEdit>
#include <QScrollBar>

namespace understudy::ui {

TimelinePanel::TimelinePanel(Document& document, ViewState& view, QWidget* parent)
    : QWidget(parent), document_(document), view_(view), axis_(new TimeAxis(this)),
      ruler_(described(new TimeRuler(*axis_), "ruler",
                       tr("Drag to scrub, and Shift-drag to set the loop. The wheel zooms, and a double click shows "
                          "all."))),
      lanes_(described(new TimeLanes(*axis_), "lanes",
                       tr("Plants, touches, and the keys and markers of your edits. On a character, drag a contact's "
                          "end, Shift-drag to add one, or click one to weigh or delete it."))),
      plot_(described(new CurvePlot(*axis_), "curves",
                      tr("The result is solid and the source dashed. The wheel zooms time, Ctrl and the wheel zoom "
                         "values, and a double click shows all."))),
      scroll_(new QScrollBar(Qt::Horizontal)),
      joint_(described(new SearchCombo, "joint", tr("The selected joint, whose curves are drawn"))),
      curveKind_(described(new QComboBox, "curveKind",
                           tr("Rotation and position are the joint's own channels. Trajectory and speed are in the "
                              "world."))) {
    contacts_ = new ContactEditor(document, view, *lanes_, *this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 2, 4, 2);
    layout->setSpacing(1);
    layout->addLayout(buildTopRow());
    layout->addWidget(ruler_);
    layout->addWidget(lanes_);
    layout->addWidget(plot_, 1);
    layout->addWidget(scroll_);
    buildMenu();
    connectViews();
    showRange();
    showZoom();
    showLanes();
    showCurves();
}

QLayout* TimelinePanel::buildTopRow() {
    curveKind_->addItems({tr("Rotation"), tr("Position"), tr("Trajectory"), tr("Speed")});
    joint_->lineEdit()->setPlaceholderText(tr("Curves of…"));
    joint_->setMinimumWidth(70);
    joint_->setMaximumWidth(220);
    QHBoxLayout* row = makeRow({new TransportBar(view_)});
    row->addStretch(1);
    row->addWidget(contacts_->weightBox());
    row->addWidget(joint_, 100);
    row->addWidget(curveKind_);
    curvesButton_ = described(new QToolButton, "showCurves", tr("Show the selected joint's curves"));
    curvesButton_->setText(tr("Curves"));
    curvesButton_->setCheckable(true);
    curvesButton_->setChecked(true);
    connect(curvesButton_, &QToolButton::clicked, this, &TimelinePanel::setCurvesShown);
    row->addWidget(curvesButton_);
    return row;
}

void TimelinePanel::setCurvesShown(bool shown) {
    curvesButton_->setChecked(shown);
    for (QWidget* widget : std::initializer_list<QWidget*>{plot_, joint_, curveKind_})
        widget->setVisible(shown);
    setSizePolicy(QSizePolicy::Preferred, shown ? QSizePolicy::Preferred : QSizePolicy::Fixed);
    showCurves();
}

void TimelinePanel::buildMenu() {
    setContextMenuPolicy(Qt::ActionsContextMenu);
    const auto loop = [this](int begin, int end) {
        view_.setLoopRange({begin, end});
        view_.setLooping(true);
    };
    addAction(tr("Start the loop at the playhead"), this, [this, loop] {
        loop(view_.frame(), view_.loopRange().end > view_.frame() ? view_.loopRange().end : view_.frameCount());
    });
    addAction(tr("End the loop at the playhead"), this, [this, loop] {
        loop(view_.loopRange().begin <= view_.frame() ? view_.loopRange().begin : 0, view_.frame() + 1);
    });
    addAction(tr("Loop the whole take"), this, [loop] { loop(0, 0); });
    addAction(tr("Zoom to the loop"), this,
              [this] { axis_->show(view_.loopRange().begin - 0.5, view_.loopRange().size()); });
    addAction(tr("Zoom out fully"), axis_, &TimeAxis::showAll);
    addAction(tr("Count in seconds"), ruler_, &TimeRuler::setShowsSeconds)->setCheckable(true);
}

void TimelinePanel::connectViews() {
    connect(axis_, &TimeAxis::scrubbed, this, [this](int frame) {
        view_.setPlaying(false);
        view_.setFrame(frame);
    });
    connect(axis_, &TimeAxis::rangeChanged, this, &TimelinePanel::showZoom);
    connect(scroll_, &QScrollBar::valueChanged, this, [this](int first) { axis_->show(first - 0.5, axis_->span()); });
    connect(ruler_, &TimeRuler::loopEdited, this, [this](int begin, int end) {
        view_.setLoopRange({begin, end});
        view_.setLooping(true);
    });
    connect(lanes_, &TimeLanes::markMoved, this, &TimelinePanel::moveMark);
    connect(curveKind_, &QComboBox::currentIndexChanged, this, &TimelinePanel::showCurves);
    connect(joint_, &SearchCombo::chosen, this, [this](int joint) {
        view_.select({view_.selection().item.valid() ? view_.selection().item : document_.output(), joint});
    });

    connect(&view_, &ViewState::frameChanged, axis_, &TimeAxis::setPlayhead);
    connect(&view_, &ViewState::timelineChanged, this, &TimelinePanel::showRange);
    connect(&view_, &ViewState::playbackChanged, this, &TimelinePanel::showRange);
    connect(&view_, &ViewState::problemMarksChanged, this, [this] {
        std::vector<TimeRuler::Flag> flags;
        for (const ProblemMark& mark : view_.problemMarks())
            flags.push_back({mark.frame, mark.text});
        ruler_->setFlags(std::move(flags));
    });
    connect(&view_, &ViewState::selectionChanged, this, &TimelinePanel::showCurves);
    connect(&document_, &Document::derivedChanged, this, &TimelinePanel::showCurves);
    connect(&document_, &Document::derivedChanged, this, &TimelinePanel::showLanes);
    connect(&document_, &Document::projectChanged, this, &TimelinePanel::showLanes);
    connect(&document_, &Document::analysisChanged, this, &TimelinePanel::showLanes);
}

void TimelinePanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        QMetaObject::invokeMethod(this, &TimelinePanel::showLanes, Qt::QueuedConnection);
    QWidget::changeEvent(event);
}

void TimelinePanel::showRange() {
    axis_->setClip(view_.frameCount(), view_.frameTime());
    axis_->setPlayhead(view_.frame());
    const FrameRange loop = view_.looping() ? view_.loopRange() : FrameRange();
    ruler_->setLoop({loop.begin, loop.end});
    const bool moves = view_.frameCount() > 0;
    ruler_->setVisible(moves);
    lanes_->setVisible(moves);
    joint_->setEnabled(moves);
    curveKind_->setEnabled(moves);
    fitGutter();
    plot_->setPlaceholder(moves ? tr("Select a joint to see its curves, the source's against the result's.")
                                : tr("Open a take to play it here."));
}

void TimelinePanel::showZoom() {
    const QSignalBlocker blocker(scroll_);
    const int span = qRound(axis_->span());
    scroll_->setRange(0, std::max(0, axis_->frameCount() - span));
    scroll_->setPageStep(span);
    scroll_->setValue(qRound(axis_->left() + 0.5));
    scroll_->setVisible(axis_->isZoomed());
}

void TimelinePanel::showLanes() {
    static const Analysis noAnalysis;
    static const Result noResult;
    const auto analysis = document_.analysis();
    const auto result = document_.result(document_.output());
    const bool fits = analysis && std::ssize(analysis->contacts) == view_.frameCount();
    std::vector<TimeLanes::Lane> lanes = contacts_->currentLanes();
    if (lanes.empty())
        lanes = foundContactLanes((fits ? *analysis : noAnalysis).contacts);
    lanes.push_back(keysLane((result ? *result : noResult).marks, palette()));
    if (result && result->take && !result->take->repaired.empty())
        lanes.push_back(repairLane(result->take->repaired, palette()));
    lanes_->setLanes(std::move(lanes));
    fitGutter();
}

void TimelinePanel::fitGutter() {
    int gutter = TimeView::usualGutter;
    for (const TimeLanes::Lane& lane : lanes_->lanes())
        gutter = std::max(gutter, fontMetrics().horizontalAdvance(lane.name) + 10);
    for (TimeView* row : std::initializer_list<TimeView*>{ruler_, lanes_, plot_})
        row->setGutter(view_.frameCount() > 0 ? gutter : 0);
}

void TimelinePanel::showCurves() {
    if (!curvesButton_->isChecked())
        return;
    JointRef selection = view_.selection();
    // The plot is never empty: with no joint selected, it has the hips.
    if (const auto output = document_.shown(document_.output()); output && selection.joint == noJoint)
        selection = {document_.output(), std::max(output->character.roles[Role::Hips], 0)};
    const auto selected = document_.shown(selection.item.valid() ? selection.item : document_.output());
    joint_->setNames(selected ? jointNames(selected->character.skeleton) : QStringList());
    if (joint_->currentIndex() != selection.joint)
        joint_->setCurrentIndex(selection.joint);
    if (!joint_->hasFocus())
        joint_->lineEdit()->setCursorPosition(0);

    const auto kind = static_cast<CurveKind>(curveKind_->currentIndex());
    std::vector<CurvePlot::Curve> curves;
    const auto add = [&](const std::shared_ptr<const Take>& take, const QString& prefix, bool dashed) {
        if (!take || take->clip.empty() || !selected || selection.joint < 0 || selection.joint >= joint_->count())
            return;
        const JointIndex joint = matchingJoint(selected->character, selection.joint, take->character);
        if (joint == noJoint)
            return;
        for (CurvePlot::Curve& curve : jointCurves(*take, joint, kind)) {
            curve.name = prefix + ' ' + curve.name;
            curve.dashed = dashed;
            curve.framesPerValue = take->clip.frameTime() / view_.frameTime();
            curves.push_back(std::move(curve));
        }
    };
    const bool isSource = selection.item == document_.source();
    const bool isUntouched = !document_.target().valid() && document_.project().clip().edits.empty();
    if (selection.item.kind == ItemKind::Take && (!isSource || isUntouched)) {
        add(selected, tr("Take"), false);
    } else {
        add(isSource ? document_.shown(document_.output()) : selected, tr("Result"), false);
        add(document_.target().valid() ? document_.shown(document_.source()) : activeTake(document_, ItemKind::Take),
            tr("Source"), true);
    }
    plot_->setCurves(std::move(curves), curveUnit(kind));
}

void TimelinePanel::moveMark(int id, int frame) {
    if (const auto result = document_.result(document_.output()); result && document_.previewCurrent()) {
        const FrameMark& mark = result->marks.at(id);
        document_.change(mark.kind == FrameMark::Kind::Key ? tr("Slide a key") : tr("Move a marker"),
                         [&](Project& project) { shiftMark(project.clip().edits, mark, frame - mark.frame); });
    } else {
        showLanes();
    }
}

} // namespace understudy::ui
