#include "ui/panels/contacts/contacts_panel.h"

#include "core/edit/posing.h"
#include "ui/jobs/error_text.h"
#include "ui/panels/common/fault_text.h"
#include "ui/widgets/inputs.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

namespace understudy::ui {
namespace {

constexpr EnumArray<Stage, const char*> stageHelp{{
    "Hands, elbows, feet and knees keep their place by the body",
    "Claps and two-handed grips meet",
    "Palms and soles keep their angle to what they touch",
    "Arms are moved out of the character's own body",
    "Planted heels and toes stay put",
    "The body meets the floor and stays above it",
    "The corrections, never the motion, are smoothed over time",
    "Fingers relax, grip, pinch and lie on the skin",
}};

void showFigure(QTableWidgetItem& cell, const MeasureSummary& figure, Measure measure, int frames) {
    if (figure.measuredFrames == 0) {
        cell.setText("–");
        cell.setToolTip(ContactsPanel::tr("This applies to no frame of the clip."));
        return;
    }
    cell.setText(amountText(measure, figure.mean));
    QString tip = ContactsPanel::tr("Mean %1, worst %2. Visible in %3 of %4 frames.")
                      .arg(cell.text(), amountText(measure, figure.worst))
                      .arg(figure.faultyFrames)
                      .arg(frames);
    if (!figure.worstFrames.empty())
        tip += ContactsPanel::tr(" Click to go to frame %1.").arg(figure.worstFrames.front().frame);
    cell.setToolTip(plainTip(tip));
}

} // namespace

ContactsPanel::ContactsPanel(Document& document, ViewState& view, QWidget* parent)
    : Panel(document, view, parent),
      method_(described(new ChoiceBar({tr("Keep contacts"), tr("Rotations only")}), "method",
                        tr("Keep contacts rebuilds touches and foot plants on the character's own body. Rotations only "
                           "copies the angles of the joints."))),
      faceForward_(described(new QCheckBox(tr("Start facing forward")), "faceForward",
                             tr("Turn the whole take so that it starts facing +Z"))) {
    column()->addWidget(method_);
    column()->addWidget(faceForward_);
    buildFigures();
    buildStages();
    buildDragging();
    column()->addStretch();
    connect(method_, &ChoiceBar::chosen, this, [this](int index) {
        changeSettings(tr("Change the method"),
                       [&](RetargetSettings& settings) { settings.method = static_cast<Method>(index); });
    });
    connect(faceForward_, &QCheckBox::clicked, this, [this](bool on) {
        changeSettings(tr("Start facing forward"),
                       [&](RetargetSettings& settings) { settings.startFacingForward = on; });
    });
    refresh();
}

void ContactsPanel::buildFigures() {
    figures_ = makeReadout("figures", enumCount<Measure>, {tr("Mean of"), tr("Before"), tr("After")});
    figures_->horizontalHeaderItem(1)->setToolTip(tr("With rotations copied and nothing else"));
    figures_->horizontalHeaderItem(2)->setToolTip(tr("With the settings here, and after the edits"));
    for (const Measure measure : allOf<Measure>()) {
        QTableWidgetItem* name = figures_->item(static_cast<int>(measure), 0);
        name->setText(spokenName(measureName(measure)));
        name->setToolTip(measureHelp(measure));
    }
    fitTableHeight(*figures_);
    connect(figures_, &QTableWidget::cellClicked, this, &ContactsPanel::goToWorst);
    figuresNote_ = makeHint();
    figuresNote_->setObjectName("figuresNote");
    column()->addWidget(figures_);
    column()->addWidget(figuresNote_);
}

void ContactsPanel::buildStages() {
    QVBoxLayout* section = addSection("stagesSection", tr("Stages and limbs"));
    stagesBody_ = section->parentWidget();
    QFormLayout* form = makeForm();
    form->setVerticalSpacing(2);
    for (const Stage stage : allOf<Stage>()) {
        const QString id = toQt(stageName(stage));
        const QString name = spokenName(stageName(stage));
        stageSwitches_[stage] = described(new QCheckBox(name), id, tr(stageHelp[stage]));
        strengths_[stage] =
            described(new ValueSlider(0, 100, 0, "%"), id + "Strength", tr("The strength of %1").arg(name.toLower()));
        connect(stageSwitches_[stage], &QCheckBox::clicked, this, [this, stage, name](bool on) {
            changeSettings(tr("Switch %1").arg(name.toLower()),
                           [&](RetargetSettings& settings) { settings.stages[stage].enabled = on; });
        });
        connect(strengths_[stage], &ValueSlider::edited, this, [this, stage, name](double percent) {
            const auto strength = static_cast<float>(percent / 100);
            changeSettings(
                tr("Set the strength of %1").arg(name.toLower()),
                [&](RetargetSettings& settings) { settings.stages[stage].strength = strength; }, 1);
        });
        connect(strengths_[stage], &ValueSlider::finished, &document(), &Document::endMerge);
        form->addRow(stageSwitches_[stage], strengths_[stage]);
    }
    section->addLayout(form);
    buildLimbs(*section);
}

void ContactsPanel::buildLimbs(QVBoxLayout& section) {
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(2);
    grid->addWidget(new QLabel(tr("May move")), 0, 0);
    for (const Limb limb : allOf<Limb>()) {
        const LimbRoles& roles = limbRoles[limb];
        limbs_[limb] = described(new QCheckBox(spokenName(roles.name)), toQt(roles.name),
                                 tr("Untick to leave this limb with its copied rotations"));
        connect(limbs_[limb], &QCheckBox::clicked, this, [this, limb](bool on) {
            changeSettings(tr("Change the limb mask"), [&](RetargetSettings& settings) { settings.limbs[limb] = on; });
        });
        grid->addWidget(limbs_[limb], roles.isArm ? 0 : 1, 1 + static_cast<int>(roles.side));
    }
    section.addLayout(grid);
}

void ContactsPanel::buildDragging() {
    QVBoxLayout* section = addSection("dragSection", tr("Pin or offset a joint"));
    pin_ = makeButton("pinSelected", tr("Pin selected"),
                      tr("Hold the selected joint where it is in the range's first frame"), [this] { pinSelected(); });
    section->addLayout(makeRow({makeToolButton(Tool::Pose, "drag", tr("Drag in viewport"),
                                               tr("Drag a hand, a foot or any other joint of the result")),
                                pin_}));
    section->addWidget(
        makeHint(tr("Both act on the range that is selected in the timeline, and add to the Edits dock.")));
}

void ContactsPanel::refresh() {
    setEmpty(
        document().source().valid()
            ? QString()
            : tr("Open a take and a character to choose how touches and foot plants are kept, and to pin joints."));
    refreshSettings();
    refreshFigures();
    pin_->setEnabled(view().selection().item == document().output() && view().selection().joint != noJoint);
}

void ContactsPanel::refreshSettings() {
    const RetargetSettings& settings = document().project().clip().retarget;
    const bool retargets = document().target().valid();
    method_->setCurrent(static_cast<int>(settings.method));
    method_->setEnabled(retargets);
    faceForward_->setChecked(settings.startFacingForward);
    faceForward_->setEnabled(retargets);
    stagesBody_->setEnabled(retargets && settings.method == Method::Contacts);
    for (const Stage stage : allOf<Stage>()) {
        stageSwitches_[stage]->setChecked(settings.stages[stage].enabled);
        strengths_[stage]->setEnabled(settings.stages[stage].enabled);
        strengths_[stage]->setValue(settings.stages[stage].strength * 100);
    }
    for (const Limb limb : allOf<Limb>())
        limbs_[limb]->setChecked(settings.limbs[limb]);
}

QString ContactsPanel::whyNoFigures() const {
    if (!document().target().valid())
        return tr("Open a character to retarget this take onto it.");
    if (!document().upToDate())
        return tr("Measuring…");
    if (const auto result = document().result(document().target()); result && result->error && !result->failedEdit)
        return toQt(result->error->what());
    return tr("Contacts can be measured only when both bodies have hips, arms and legs.");
}

void ContactsPanel::refreshFigures() {
    const auto analysis = document().analysis();
    const bool measured = analysis && analysis->quality && document().target().valid();
    // The table keeps its place while it is out of date, so that no slider moves under the pointer.
    figures_->setVisible(document().target().valid());
    figures_->setEnabled(measured && document().upToDate());
    figuresNote_->setText(measured && document().upToDate() ? tr("Click a figure to go to its worst frame.")
                                                            : whyNoFigures());
    for (const Measure measure : allOf<Measure>()) {
        QTableWidgetItem& before = *figures_->item(static_cast<int>(measure), 1);
        QTableWidgetItem& after = *figures_->item(static_cast<int>(measure), 2);
        // These apply to company, or to hands that are together, which few clips have.
        if ((measure >= Measure::HoldError && !isAngle(measure)) || isForRobots(measure))
            figures_->setRowHidden(
                static_cast<int>(measure),
                !measured || analysis->quality->after[measure == Measure::HoldError ? Measure::OtherOverlap : measure]
                                     .measuredFrames == 0);
        if (!measured) {
            before.setText("–");
            after.setText("–");
            continue;
        }
        const QualityReport& report = *analysis->quality;
        showFigure(before, report.before[measure], measure, report.frames);
        showFigure(after, report.after[measure], measure, report.frames);
        const Tone tone = report.after[measure].mean < report.before[measure].mean ? Tone::Good : Tone::Doubtful;
        const bool plain =
            after.text() == before.text() || (tone != Tone::Good && report.after[measure].faultyFrames == 0);
        after.setData(Qt::ForegroundRole, plain ? QVariant() : toneColour(tone, palette()));
    }
    fitTableHeight(*figures_);
}

void ContactsPanel::changeSettings(const QString& label, const std::function<void(RetargetSettings&)>& apply,
                                   int mergeKey) {
    document().change(
        label, [&](Project& project) { apply(project.clip().retarget); }, mergeKey);
}

void ContactsPanel::goToWorst(int row, int column) {
    const auto analysis = document().analysis();
    if (!analysis || !analysis->quality)
        return;
    const MeasureSummary& figure =
        (column == 1 ? analysis->quality->before : analysis->quality->after)[static_cast<Measure>(row)];
    if (figure.worstFrames.empty()) {
        document().showStatus(tr("No frame has a visible fault of this kind."));
        return;
    }
    const WorstFrame worst = figure.worstFrames.front();
    view().setPlaying(false);
    // The result's worst frames have been carried through the edits; the others are still the source's.
    const auto source = column == 1 ? activeTake(document(), ItemKind::Take) : nullptr;
    view().setFrame(source ? qRound(worst.frame * source->clip.frameTime() / view().frameTime()) : worst.frame);
    view().selectRole(document().target(), roleOf(worst.part));
}

void ContactsPanel::pinSelected() {
    const ToolOptions& options = view().toolOptions();
    const auto shown = document().shown(document().output());
    if (!shown->clip.empty())
        appendEdit(tr("Pin a joint"),
                   pinEdit(*shown, view().selection().joint, options.frames, options.ease, options.frames.begin));
}

} // namespace understudy::ui
