#include "ui/panels/export/export_options.h"

#include "core/math/euler.h"
#include "ui/document/document.h"
#include "ui/document/view_state.h"
#include "ui/widgets/inputs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"
#include "ui/widgets/unit_combo.h"

#include <fmt/ranges.h>

namespace understudy::ui {
namespace {

bool exportsBvh(const ExportSettings& settings) {
    return settings.format->traits.eulerChannels;
}

bool exportsArrays(const ExportSettings& settings) {
    return settings.format->traits.arrays;
}

bool exportsText(const ExportSettings& settings) {
    return settings.format->traits.decimals;
}

bool exportsAngles(const ExportSettings& settings) {
    return exportsBvh(settings) || (exportsArrays(settings) && settings.npz.rotations == RotationForm::Euler);
}

bool canLeaveOutMeshes(const ExportSettings& settings) {
    return settings.format->traits.animationAlone;
}

QComboBox* makeExportChoice(const QString& name, const QString& tip, const QStringList& choices) {
    auto* box = described(new QComboBox, name, tip);
    box->addItems(choices);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon); // Or its longest widens the dock.
    box->setMinimumContentsLength(12);
    return box;
}

} // namespace

ExportOptions::ExportOptions(Document& document, ViewState& view)
    : document_(document), view_(view), form_(makeForm()) {
    setLayout(form_);
    QStringList formats;
    for (const Format* format : writtenFormats())
        formats << QString("%1 (%2)").arg(toQt(format->label), toQt(format->endings.front()));
    addChoiceRow(
        tr("Format"), makeExportChoice("exportFormat", tr("The kind of file to write"), formats), nullptr,
        [](const ExportSettings& settings) {
            const std::vector<const Format*> written = writtenFormats();
            return static_cast<int>(std::ranges::find(written, settings.format) - written.begin());
        },
        [](ExportSettings& settings, int index) {
            settings.format = writtenFormats()[index];
            if (!settings.file.empty())
                settings.file.replace_extension(settings.format->endings.front());
        });
    addRangeRows();
    addRateRow();
    addKeyRow();
    addSpaceRows();
    addArrayRows();
    addSwitchRow(described(new QCheckBox(tr("The animation alone")), "exportAnimationOnly",
                           tr("Write the skeleton and the new takes, and no mesh")),
                 canLeaveOutMeshes, [](ExportSettings& settings) -> bool& { return settings.animationOnly; });
    addSwitchRow(described(new QCheckBox(tr("Start with a T-pose frame")), "exportTPose",
                           tr("Put one frame of the T-pose first, for programs that take their rest pose from it")),
                 nullptr, [](ExportSettings& settings) -> bool& { return settings.tPoseFrame; });
    connect(&document, &Document::projectChanged, this, &ExportOptions::follow);
    connect(&view, &ViewState::timelineChanged, this, &ExportOptions::follow);
    follow();
}

void ExportOptions::addRangeRows() {
    auto* whole = described(new QCheckBox(tr("All")), "exportAllFrames", tr("Export every frame"));
    auto* frames = described(new FrameRangeEdit, "exportRange", tr("The first and last frames to export"));
    connect(whole, &QCheckBox::clicked, this, [this](bool all) {
        change(
            [&](ExportSettings& settings) { settings.range = all ? std::nullopt : std::optional(view_.loopRange()); });
    });
    connect(frames, &FrameRangeEdit::edited, this, [this](int begin, int end) {
        change([&](ExportSettings& settings) { settings.range = {begin, end}; });
    });
    auto* field = new QWidget;
    field->setLayout(makeRow({whole, frames}));
    frames->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addRow(tr("Frames"), {field, nullptr, [=, this](const ExportSettings& settings) {
                              const FrameRange range = settings.range.value_or(FrameRange{0, view_.frameCount()});
                              whole->setChecked(!settings.range);
                              frames->setEnabled(settings.range.has_value());
                              frames->setRange(range.begin, range.end, view_.frameCount());
                          }});
}

void ExportOptions::addRateRow() {
    auto* keep = described(new QCheckBox(tr("As it is")), "exportKeepRate", tr("Keep the take's frame rate"));
    auto* rate = described(makeNumberBox(1, 2000, 3, tr(" fps")), "exportRate",
                           tr("Resample to this rate, keeping the duration"));
    const auto setRate = [=, this] {
        change([&](ExportSettings& settings) {
            settings.fps = keep->isChecked() ? std::nullopt : std::optional(rate->value());
        });
    };
    connect(keep, &QCheckBox::clicked, this, setRate);
    connect(rate, &QDoubleSpinBox::valueChanged, this, setRate);
    auto* field = new QWidget;
    field->setLayout(makeRow({keep, rate}));
    rate->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addRow(tr("Frame rate"), {field, nullptr, [=, this](const ExportSettings& settings) {
                                  keep->setChecked(!settings.fps);
                                  rate->setEnabled(settings.fps.has_value());
                                  showValue(rate, settings.fps.value_or(1 / view_.frameTime()));
                              }});
}

void ExportOptions::addKeyRow() {
    auto* every = described(new QCheckBox(tr("Every frame")), "exportEveryKey", tr("Give each frame a key"));
    auto* error = described(makeNumberBox(0.01, 1000, 2, tr(" mm")), "exportReduce",
                            tr("Leave out keys for as long as the skin stays within this distance"));
    error->setValue(1);
    const auto setReduce = [=, this] {
        change([&](ExportSettings& settings) {
            settings.reduce = every->isChecked() ? std::nullopt : std::optional(error->value() / 1000);
        });
    };
    connect(every, &QCheckBox::clicked, this, setReduce);
    connect(error, &QDoubleSpinBox::valueChanged, this, setReduce);
    auto* field = new QWidget;
    field->setLayout(makeRow({every, error}));
    error->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addRow(tr("Keys"), {field, [](const ExportSettings& settings) { return settings.format->traits.keyed; },
                        [=](const ExportSettings& settings) {
                            every->setChecked(!settings.reduce);
                            error->setEnabled(settings.reduce.has_value());
                            if (settings.reduce)
                                showValue(error, *settings.reduce * 1000);
                        }});
}

void ExportOptions::addSpaceRows() {
    auto* units =
        described(new UnitCombo(tr("As the skeleton has them")), "exportUnits", tr("The unit of lengths in the file"));
    connect(units, &UnitCombo::chosen, this, [this](std::optional<double> metres) {
        change([&](ExportSettings& settings) { settings.metresPerUnit = metres; });
    });
    addRow(tr("Units"), {units, [](const ExportSettings& settings) { return settings.format->traits.units; },
                         [units](const ExportSettings& settings) { units->setMetresPerUnit(settings.metresPerUnit); }});

    QStringList orders{tr("As the skeleton has it")};
    for (const RotationOrder order : allOf<RotationOrder>())
        orders << toQt(rotationOrderName(order));
    addChoiceRow(
        tr("Rotation order"), makeExportChoice("exportOrder", tr("The order in which Euler angles are listed"), orders),
        exportsAngles,
        [](const ExportSettings& settings) { return settings.order ? static_cast<int>(*settings.order) + 1 : 0; },
        [](ExportSettings& settings, int index) {
            settings.order = index == 0 ? std::nullopt : std::optional(static_cast<RotationOrder>(index - 1));
        });
    addChoiceRow(
        tr("Translation"),
        makeExportChoice("exportPositions", tr("Which joints get position channels"),
                         {tr("As the skeleton has it"), tr("On the root only"), tr("On every joint")}),
        exportsBvh, [](const ExportSettings& settings) { return static_cast<int>(settings.positions); },
        [](ExportSettings& settings, int index) { settings.positions = static_cast<PositionChannels>(index); });
    addSwitchRow(described(new QCheckBox(tr("Root OFFSET at its rest place")), "exportRootOffset",
                           tr("For a character that is no BVH. Readers that add the OFFSET to the root's position, "
                              "as three.js does, need it to be zero")),
                 exportsBvh, [](ExportSettings& settings) -> bool& { return settings.rootOffsetAtRest; });

    auto* precision = described(makeIntBox(0, ExportSettings::maxPrecision, tr(" decimals")), "exportPrecision",
                                tr("Fewer decimals give a smaller file"));
    connect(precision, &QSpinBox::valueChanged, this,
            [this](int decimals) { change([&](ExportSettings& settings) { settings.precision = decimals; }); });
    addRow(tr("Precision"), {precision, exportsText, [precision](const ExportSettings& settings) {
                                 showValue(precision, settings.precision);
                             }});
}

void ExportOptions::addArrayRows() {
    addChoiceRow(
        tr("Rotations"),
        makeExportChoice("exportRotations", tr("The form of the local rotations"),
                         {tr("Quaternions"), tr("Matrices"), tr("6D"), tr("Euler angles")}),
        exportsArrays, [](const ExportSettings& settings) { return static_cast<int>(settings.npz.rotations); },
        [](ExportSettings& settings, int index) { settings.npz.rotations = static_cast<RotationForm>(index); });

    auto* dropped =
        described(new QLineEdit, "exportDropJoints", tr("Joints or roles to leave out, with their children"));
    dropped->setPlaceholderText(tr("Names, with commas between"));
    connect(dropped, &QLineEdit::editingFinished, this, [this, dropped] {
        std::vector<std::string> names;
        for (const QString& name : dropped->text().split(','))
            if (!name.trimmed().isEmpty())
                names.push_back(name.trimmed().toStdString());
        change([&](ExportSettings& settings) { settings.npz.dropJoints = names; });
    });
    addRow(tr("Leave out"), {dropped, exportsArrays, [dropped](const ExportSettings& settings) {
                                 dropped->setText(toQt(fmt::format("{}", fmt::join(settings.npz.dropJoints, ", "))));
                             }});
    addSwitchRow(described(new QCheckBox(tr("Remove the root's translation")), "exportNoTravel",
                           tr("Keep the root at the origin")),
                 exportsArrays, [](ExportSettings& settings) -> bool& { return settings.npz.removeRootTranslation; });
    addSwitchRow(
        described(new QCheckBox(tr("Remove the root's rotation")), "exportNoTurn", tr("Keep the root from turning")),
        exportsArrays, [](ExportSettings& settings) -> bool& { return settings.npz.removeRootRotation; });
}

void ExportOptions::addRow(const QString& label, Row row) {
    form_->addRow(label, row.field);
    rows_.push_back(std::move(row));
}

void ExportOptions::addChoiceRow(const QString& label, QComboBox* box, Applies applies,
                                 const std::function<int(const ExportSettings&)>& get,
                                 const std::function<void(ExportSettings&, int)>& set) {
    connect(box, &QComboBox::activated, this,
            [this, set](int index) { change([&](ExportSettings& settings) { set(settings, index); }); });
    addRow(label, {box, applies, [box, get](const ExportSettings& settings) { box->setCurrentIndex(get(settings)); }});
}

void ExportOptions::addSwitchRow(QCheckBox* box, Applies applies, bool& (*value)(ExportSettings&)) {
    connect(box, &QCheckBox::clicked, this,
            [this, value](bool on) { change([&](ExportSettings& settings) { value(settings) = on; }); });
    addRow({}, {box, applies, [box, value](ExportSettings settings) { box->setChecked(value(settings)); }});
}

void ExportOptions::change(const Apply& apply) {
    document_.change(tr("Change the export settings"), [&](Project& project) { apply(project.output); });
}

void ExportOptions::follow() {
    const ExportSettings& settings = document_.project().output;
    for (const Row& row : rows_) {
        row.show(settings);
        form_->setRowVisible(row.field, !row.applies || row.applies(settings));
    }
}

} // namespace understudy::ui
