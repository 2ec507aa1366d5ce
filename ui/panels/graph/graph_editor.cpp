#include "ui/panels/graph/graph_editor.h"

#include "core/edit/joint_ik.h"
#include "ui/panels/common/panel.h"
#include "ui/panels/graph/joint_curves.h"
#include "ui/panels/graph/key_graph.h"
#include "ui/widgets/inputs.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace understudy::ui {
namespace {

QToolButton* graphButton(const char* name, const QString& text, const QString& tip) {
    auto* button = described(new QToolButton, name, tip);
    button->setText(text);
    return button;
}

/// A hand or a foot goes where its whole limb takes it, so its limb is filtered with it.
std::vector<std::string> jointsToFilter(const Character& character, JointIndex joint) {
    const std::optional<edits::TwoBoneLimb> limb = edits::limbEndingAt(character, joint);
    std::vector<std::string> joints{character.skeleton.label(joint)};
    while (limb && joint != limb->upper) {
        joint = character.skeleton.parent(joint);
        joints.push_back(character.skeleton.label(joint));
    }
    return joints;
}

} // namespace

GraphEditor::GraphEditor(Document& document, ViewState& view, TimeAxis& axis, QWidget* parent)
    : QWidget(parent), document_(document), view_(view), plot_(new KeyPlot(axis)),
      keys_(new KeyGraph(document, view, *plot_)),
      joint_(described(new SearchCombo, "joint", tr("The selected joint, whose curves are drawn"))),
      mode_(described(new ChoiceBar({tr("Motion"), tr("Keys")}), "graphMode",
                      tr("The joint's motion beside the source's, or the keys that correct it"))),
      curveKind_(described(new QComboBox, "curveKind",
                           tr("Rotation and position are the joint's own channels. Trajectory and speed are in the "
                              "world."))),
      layer_(described(new QComboBox, "graphLayer", tr("The layer whose keys are shown"))) {
    plot_->setObjectName("curves");
    plot_->setPlaceholder(tr("Open a take to play it here."));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(plot_, 1);
    column->addLayout(buildRow());
    connectViews();
}

QLayout* GraphEditor::buildRow() {
    curveKind_->addItems({tr("Rotation"), tr("Position"), tr("Trajectory"), tr("Speed")});
    mode_->setCurrent(0);
    joint_->setMinimumWidth(70);
    joint_->setMaximumWidth(220);
    layer_->setMinimumWidth(70);
    layer_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* add = graphButton("addKey", tr("Add key"),
                            tr("Key the joint at the playhead. A double click in the graph adds one too."));
    auto* remove =
        graphButton("deleteKeys", tr("Delete"), tr("Delete the chosen keys, with all their channels (Delete)"));
    auto* flatten = graphButton("flatten", tr("Flatten"), tr("Level the handles of the chosen keys"));
    auto* framer = graphButton("frameCurves", tr("Frame"),
                               tr("Fit the chosen keys, all keys or the selected range in the graph (F)"));
    fill_ = graphButton("fillWindow", tr("Fill window"), tr("Give the graph the whole window, or give it back"));
    fill_->setCheckable(true);
    highlightWhenChecked(fill_);
    keyControls_ = {layer_, add, remove, flatten};
    connect(add, &QToolButton::clicked, this, [this] { keys_->addKeyAt(view_.frame()); });
    connect(remove, &QToolButton::clicked, keys_, &KeyGraph::deleteKeys);
    connect(flatten, &QToolButton::clicked, keys_, &KeyGraph::flattenHandles);
    connect(framer, &QToolButton::clicked, this, &GraphEditor::frame);
    connect(fill_, &QToolButton::toggled, this, &GraphEditor::fillChanged);
    for (QToolButton* button : {remove, flatten}) {
        button->setEnabled(false);
        connect(plot_, &KeyPlot::chosenChanged, button,
                [this, button] { button->setEnabled(!plot_->chosen().empty()); });
    }
    QHBoxLayout* row = makeRow({joint_, mode_, curveKind_, layer_, add, remove, flatten});
    row->setStretch(0, 100);
    row->addStretch(1);
    for (QToolButton* button : {buildFilterButton(), framer, fill_})
        row->addWidget(button);
    return row;
}

QToolButton* GraphEditor::buildFilterButton() {
    auto* button =
        graphButton("filter", tr("Filter"), tr("Smooth this joint over the range that is selected in the timeline"));
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    auto* wholeBody = new QAction(tr("On the whole body"), menu);
    wholeBody->setCheckable(true);
    const auto add = [&](const QString& text, const edits::Smooth& smooth) {
        menu->addAction(text, this, [this, smooth, wholeBody] { filter(smooth, wholeBody->isChecked()); });
    };
    add(tr("Smooth a little (8 Hz)"), {.hertz = 8});
    add(tr("Smooth (4 Hz)"), {.hertz = 4});
    add(tr("Smooth a lot (2 Hz)"), {.hertz = 2});
    add(tr("Remove spikes"), {.lowPass = false});
    menu->addSeparator();
    menu->addAction(wholeBody);
    return button;
}

void GraphEditor::connectViews() {
    connect(curveKind_, &QComboBox::currentIndexChanged, this, &GraphEditor::refresh);
    connect(mode_, &ChoiceBar::chosen, this, &GraphEditor::refresh);
    connect(plot_, &KeyPlot::framingWanted, this, &GraphEditor::frame);
    connect(joint_, &SearchCombo::chosen, this, [this](int joint) { view_.select({plottedJoint().item, joint}); });
    connect(layer_, &QComboBox::activated, this, [this](int index) {
        ToolOptions options = view_.toolOptions();
        options.currentEdit = layer_->itemData(index).toInt();
        view_.setToolOptions(options);
    });
    connect(&view_, &ViewState::toolChanged, this, [this] {
        // The tools that make keys bring them into sight.
        if (std::exchange(tool_, view_.tool()) != view_.tool() && (tool_ == Tool::Pose || tool_ == Tool::Trail))
            mode_->setCurrent(1);
        refresh();
    });
    connect(&view_, &ViewState::selectionChanged, this, &GraphEditor::refresh);
    connect(&view_, &ViewState::frameChanged, this, &GraphEditor::showFalloff);
    connect(&view_, &ViewState::playbackChanged, this, &GraphEditor::showFalloff);
    connect(&document_, &Document::derivedChanged, this, &GraphEditor::refresh);
    connect(&document_, &Document::projectChanged, this, [this] {
        if (showsKeys())
            refresh();
    });
}

TimeView& GraphEditor::plot() const {
    return *plot_;
}

void GraphEditor::setFilling(bool filling) {
    fill_->setChecked(filling);
}

void GraphEditor::showEvent(QShowEvent* /*event*/) {
    refresh();
}

bool GraphEditor::showsKeys() const {
    return mode_->current() == 1;
}

JointRef GraphEditor::plottedJoint() const {
    const auto output = document_.shown(document_.output());
    if (view_.selection().joint != noJoint || !output)
        return view_.selection();
    return {document_.output(), std::max(output->character.roles[Role::Hips], 0)};
}

JointIndex GraphEditor::outputJoint() const {
    const JointRef plotted = plottedJoint();
    const auto selected = document_.shown(plotted.item);
    const auto output = document_.shown(document_.output());
    if (!selected || !output || plotted.joint < 0 || plotted.joint >= selected->character.skeleton.size())
        return noJoint;
    return matchingJoint(selected->character, plotted.joint, output->character);
}

void GraphEditor::refresh() {
    if (!isVisible())
        return;
    showJoint();
    curveKind_->setVisible(!showsKeys());
    for (QWidget* control : keyControls_)
        control->setVisible(showsKeys());
    const QString tip =
        showsKeys() ? tr("Moves are in centimetres and turns in degrees. Drag a key or a handle, or a box round keys. "
                         "Shift-drag a handle to make a corner. Click a channel's name to hide it.")
                    : tr("The result is solid and the source dashed. Click a channel's name to hide it. The wheel "
                         "zooms time, and with Ctrl values.");
    describeControl(plot_, "curves", tip);
    keys_->show(showsKeys() ? outputJoint() : noJoint);
    if (!showsKeys() || keys_->entry() == SIZE_MAX)
        showMotion();
    if (showsKeys())
        showLayers();
    showFalloff();
}

void GraphEditor::showJoint() {
    const JointRef plotted = plottedJoint();
    const auto selected = document_.shown(plotted.item);
    joint_->setNames(selected ? jointNames(selected->character.skeleton) : QStringList());
    if (joint_->currentIndex() != plotted.joint)
        joint_->setCurrentIndex(plotted.joint);
    if (!joint_->hasFocus())
        joint_->lineEdit()->setCursorPosition(0);
}

void GraphEditor::showLayers() {
    const EditList& list = document_.project().clip().edits;
    layer_->clear();
    for (std::size_t entry = 0; entry < list.size(); ++entry)
        if (const auto* layer = std::get_if<edits::Layer>(&list[entry].edit); layer && editableInGraph(list, entry))
            layer_->addItem(toQt(layer->name), static_cast<int>(entry));
    if (keys_->entry() >= list.size())
        layer_->addItem(tr("New layer"), -1);
    layer_->setCurrentIndex(layer_->findData(keys_->entry() < list.size() ? static_cast<int>(keys_->entry()) : -1));
}

void GraphEditor::showFalloff() {
    const bool posing = isVisible() && view_.tool() == Tool::Pose && !view_.playing();
    if (const auto keying = posing ? keyingOf(document_, view_, outputJoint(), KeyUse::Turn) : std::nullopt)
        plot_->setShading([falloff = keying->falloff()](double frame) { return falloff.shareAt(frame); });
    else
        plot_->setShading({});
}

void GraphEditor::frame() {
    plot_->frameKeys({view_.loopRange().begin, view_.loopRange().end});
}

void GraphEditor::filter(edits::Smooth smooth, bool wholeBody) {
    const JointIndex joint = outputJoint();
    if (joint == noJoint || view_.frameCount() == 0)
        return;
    if (!wholeBody)
        smooth.joints = jointsToFilter(document_.shown(document_.output())->character, joint);
    smooth.hertz = std::min(smooth.hertz, 0.4 / view_.frameTime()); // A cutoff lies below half the rate.
    smooth.frames = view_.toolOptions().frames;
    smooth.ease = view_.toolOptions().ease;
    document_.change(tr("Filter the motion"), [&](Project& project) { project.clip().edits.push_back({smooth}); });
}

void GraphEditor::showMotion() {
    const JointRef selection = plottedJoint();
    const auto selected = document_.shown(selection.item);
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
        if (curves.empty() || !curves.front().lower) // A performer has no channel that answers to a hinge.
            add(sourceInStep(document_), tr("Source"), true);
    }
    plot_->setCurves(std::move(curves), curveUnit(kind));
}

} // namespace understudy::ui
