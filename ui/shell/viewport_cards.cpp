#include "ui/shell/viewport_cards.h"

#include "ui/shell/floating_card.h"
#include "ui/shell/view_cube.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/inputs.h"
#include "ui/widgets/parts.h"

namespace understudy::ui {
namespace {

class ToolCard : public FloatingCard {
    Q_DECLARE_TR_FUNCTIONS(ToolCard)

public:
    ToolCard(Viewport& viewport, ViewState& view, int inset)
        : FloatingCard(viewport, Qt::AlignTop | Qt::AlignRight, inset), view_(view) {
        setObjectName("toolCard");
        hint_->setObjectName("toolHint");
        hint_->setTextFormat(Qt::PlainText);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(10, 7, 10, 7);
        column->addWidget(hint_);
        column->addLayout(row_);
        addRangeOptions();
        addOptions();
        row_->addStretch();
        for (const auto signal : {&ViewState::toolChanged, &ViewState::timelineChanged, &ViewState::selectionChanged})
            connect(&view, signal, this, [this] { follow(); });
        follow();
    }

private:
    struct Option {
        QWidget* control;
        std::vector<Tool> tools;
        std::function<void(const ToolOptions&)> show;
        bool needsRange = false;
    };

    template <class Value>
    void set(Value ToolOptions::*option, Value value) {
        ToolOptions options = view_.toolOptions();
        options.*option = value;
        view_.setToolOptions(options);
    }

    void add(Option option) {
        row_->addWidget(option.control);
        options_.push_back(std::move(option));
    }

    template <class Enum>
    void addChoice(ChoiceBar* bar, Enum ToolOptions::*option, const std::vector<Tool>& tools) {
        connect(bar, &ChoiceBar::chosen, this, [this, option](int index) { set(option, static_cast<Enum>(index)); });
        add({bar, tools, [bar, option](const ToolOptions& now) { bar->setCurrent(static_cast<int>(now.*option)); }});
    }

    void addRangeOptions() {
        addChoice(
            described(new ChoiceBar({tr("This frame"), tr("Range")}), "toolScope",
                      tr("A drag changes the frame at the playhead, or the range that is selected in the timeline")),
            &ToolOptions::overRange, {Tool::Pose});
        auto* ease =
            described(makeIntBox(0, 999, tr(" frames")), "toolEase",
                      tr("How long a change takes to come in, and to go out. A key keeps the falloff that it has."));
        ease->setPrefix(tr("Falloff "));
        connect(ease, &QSpinBox::valueChanged, this, [this](int value) { set(&ToolOptions::ease, value); });
        add({ease, {Tool::Pose, Tool::Trail}, [ease](const ToolOptions& now) { showValue(ease, now.ease); }});
    }

    void addOptions() {
        addChoice(described(new ChoiceBar({tr("FK"), tr("IK")}), "toolIk",
                            tr("With IK, limbs and the spine follow and the feet stay. With FK, a joint takes all "
                               "below it along.")),
                  &ToolOptions::ik, {Tool::Pose});
        addChoice(
            described(new ChoiceBar({tr("Joint's axes"), tr("World's axes")}), "toolAxes", tr("The axes of the gizmo")),
            &ToolOptions::gizmoAxes, {Tool::ReferencePose, Tool::Pose, Tool::Things});
        addChoice(described(new ChoiceBar({tr("Source"), tr("Target")}), "toolBody", tr("The body to shape")),
                  &ToolOptions::surfaceOf, {Tool::Surface});
        auto* symmetric = described(new QCheckBox(tr("Symmetric")), "toolSymmetric", tr("Change both sides alike"));
        connect(symmetric, &QCheckBox::clicked, this, [this](bool on) { set(&ToolOptions::symmetric, on); });
        add({symmetric, {Tool::Surface}, [symmetric](const ToolOptions& now) {
                 symmetric->setChecked(now.symmetric);
             }});

        addChoice(described(new ChoiceBar({tr("Pin"), tr("Offset")}), "toolPinMode",
                            tr("Pin holds the joint still where you drop it. Offset keeps its motion, shifted.")),
                  &ToolOptions::pinMode, {Tool::Pose});
        options_.back().needsRange = true;
    }

    QString hint() const {
        const std::optional<Role> role = view_.selectedRole();
        if (view_.tool() != Tool::PickJoint || !role)
            return Viewport::hintFor(view_.tool());
        return tr("Click the joint that is the %1.").arg(spokenName(roleName(*role)).toLower());
    }

    void follow() {
        hint_->setText(hint());
        for (const Option& option : options_) {
            option.control->setVisible(std::ranges::count(option.tools, view_.tool()) > 0 &&
                                       (!option.needsRange || view_.toolOptions().overRange));
            option.show(view_.toolOptions());
        }
        setVisible(!hint_->text().isEmpty());
    }

    ViewState& view_;
    QLabel* hint_ = new QLabel;
    QHBoxLayout* row_ = makeRow({});
    std::vector<Option> options_;
};

} // namespace

void addViewportCards(Viewport& viewport, ViewState& view) {
    if (!viewport.available())
        return;
    auto* cube = new ViewCube(view);
    QObject::connect(&viewport, &Viewport::turned, cube, &ViewCube::setAngles);
    (new FloatingCard(viewport, Qt::AlignTop | Qt::AlignRight))->setLayout(makeRow({cube}));
    new ToolCard(viewport, view, cube->width() + 8);
}

} // namespace understudy::ui
