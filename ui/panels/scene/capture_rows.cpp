#include "ui/panels/scene/capture_rows.h"

#include "core/project/project.h"
#include "ui/widgets/inputs.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>

namespace understudy::ui {

CaptureRows::CaptureRows(QFormLayout& form, Change change) : QObject(&form), form_(form), change_(std::move(change)) {
    addLean();
    addRepairAndGround();
    addEncoding();
}

void CaptureRows::addLean() {
    lean_ = described(new QComboBox, "figureLean",
                      tr("A world that leans, floor and body alike, is levelled before a retarget. Set both angles to "
                         "zero to leave it (--source-lean)."));
    lean_->addItems({tr("Auto"), tr("As set below")});
    leanX_ = described(makeNumberBox(-90, 90, 1, "°"), "figureLeanX", tr("The world's lean about X, with Y up"));
    leanZ_ = described(makeNumberBox(-90, 90, 1, "°"), "figureLeanZ", tr("The world's lean about Z, with Y up"));
    const auto setLean = [this] {
        const Vec2 angles(static_cast<float>(leanX_->value()), static_cast<float>(leanZ_->value()));
        const auto lean = lean_->currentIndex() == 0 ? std::nullopt : std::optional(angles);
        change_(tr("Set the lean"), [&](SceneItem& item) { item.overrides.lean = lean; });
    };
    connect(lean_, &QComboBox::activated, this, setLean);
    connect(leanX_, &QDoubleSpinBox::valueChanged, this, setLean);
    connect(leanZ_, &QDoubleSpinBox::valueChanged, this, setLean);
    form_.addRow(tr("Lean"), lean_);
    form_.addRow(tr("About X"), leanX_);
    form_.addRow(tr("About Z"), leanZ_);
}

void CaptureRows::addRepairAndGround() {
    repair_ = described(new QComboBox, "figureRepair",
                        tr("Bridge dropped frames and spikes. Auto does so only for a retarget (--repair, "
                           "--no-repair)."));
    repair_->addItems({tr("Auto"), tr("Always"), tr("Never")});
    connect(repair_, &QComboBox::activated, this, [this](int index) {
        const auto repair = index == 0 ? std::nullopt : std::optional(index == 1);
        change_(tr("Set the repair"), [&](SceneItem& item) { item.overrides.repair = repair; });
    });
    form_.addRow(tr("Repair"), repair_);

    ground_ = described(new QCheckBox(tr("From the feet")), "figureGround",
                        tr("Give a take whose hips never move its height and travel, from the planted feet "
                           "(--ground)"));
    connect(ground_, &QCheckBox::clicked, this,
            [this](bool on) { change_(tr("Ground the take"), [&](SceneItem& item) { item.overrides.ground = on; }); });
    form_.addRow(tr("Ground"), ground_);
}

void CaptureRows::addEncoding() {
    encoding_ = described(new QComboBox, "figureEncoding",
                          tr("The encoding of a text file that is not Unicode. Choose one, or type another name "
                             "(--encoding)."));
    encoding_->setEditable(true);
    encoding_->setInsertPolicy(QComboBox::NoInsert);
    encoding_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    encoding_->addItems({"", "shift_jis", "gbk", "big5", "euc-kr", "windows-1251", "windows-1252"});
    encoding_->lineEdit()->setPlaceholderText(tr("Auto"));
    const auto setEncoding = [this] {
        const std::string name = encoding_->currentText().trimmed().toStdString();
        change_(tr("Set the encoding"), [&](SceneItem& item) { item.asset.read.encoding = name; });
    };
    connect(encoding_, &QComboBox::activated, this, setEncoding);
    connect(encoding_->lineEdit(), &QLineEdit::editingFinished, this, setEncoding);
    form_.addRow(tr("Encoding"), encoding_);
}

void CaptureRows::show(const SceneItem& item, bool isTake) {
    const Overrides& overrides = item.overrides;
    lean_->setCurrentIndex(overrides.lean ? 1 : 0);
    showValue(leanX_, overrides.lean.value_or(Vec2::Zero()).x());
    showValue(leanZ_, overrides.lean.value_or(Vec2::Zero()).y());
    repair_->setCurrentIndex(!overrides.repair ? 0 : *overrides.repair ? 1 : 2);
    ground_->setChecked(overrides.ground);
    encoding_->setCurrentText(toQt(item.asset.read.encoding));
    for (QWidget* row : std::initializer_list<QWidget*>{lean_, repair_, ground_})
        form_.setRowVisible(row, isTake);
    for (QWidget* row : {leanX_, leanZ_})
        form_.setRowVisible(row, isTake && overrides.lean);
    form_.setRowVisible(encoding_, !item.asset.file.empty());
}

} // namespace understudy::ui
