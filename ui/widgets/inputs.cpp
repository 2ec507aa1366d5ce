#include "ui/widgets/inputs.h"

#include "ui/widgets/parts.h"

#include <QAbstractItemView>
#include <QButtonGroup>
#include <QCompleter>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>
#include <cmath>

namespace understudy::ui {
namespace {

template <class Box, class Number>
Box* boundedBox(Box* box, Number least, Number most, const QString& suffix) {
    box->setRange(least, most);
    box->setSuffix(suffix);
    box->setKeyboardTracking(false);
    box->setAccelerated(true);
    box->setMinimumWidth(56); // Or wide bounds would ask for the width of their longest number.
    return box;
}

} // namespace

QSpinBox* makeIntBox(int least, int most, const QString& suffix) {
    return boundedBox(new QSpinBox, least, most, suffix);
}

QDoubleSpinBox* makeNumberBox(double least, double most, int decimals, const QString& suffix) {
    auto* box = new QDoubleSpinBox;
    box->setDecimals(decimals);
    return boundedBox(box, least, most, suffix);
}

// An equal value is left alone, as setting it would wipe out what is being typed.
void showValue(QSpinBox* box, int value) {
    const QSignalBlocker blocker(box);
    if (box->value() != value)
        box->setValue(value);
}

void showValue(QDoubleSpinBox* box, double value) {
    const QSignalBlocker blocker(box);
    if (std::abs(box->value() - value) >= 0.5 * std::pow(10.0, -box->decimals()))
        box->setValue(value);
}

SearchCombo::SearchCombo(QWidget* parent) : QComboBox(parent) {
    setEditable(true);
    setInsertPolicy(NoInsert);
    setMaxVisibleItems(18);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(5);
    lineEdit()->setPlaceholderText(tr("Type to search"));
    completer()->setCompletionMode(QCompleter::PopupCompletion);
    completer()->setFilterMode(Qt::MatchContains);
    completer()->setCaseSensitivity(Qt::CaseInsensitive);
    connect(this, &QComboBox::activated, this, &SearchCombo::chosen);
}

void SearchCombo::setNames(const QStringList& names) {
    QStringList old;
    for (int i = 0; i < count(); ++i)
        old << itemText(i);
    if (old == names)
        return;
    const QString current = itemText(currentIndex());
    const QSignalBlocker blocker(this);
    clear();
    addItems(names);
    setCurrentIndex(static_cast<int>(names.indexOf(current)));
    const int wanted = view()->sizeHintForColumn(0) + 24;
    view()->setMinimumWidth(std::min(wanted, 480));
    completer()->popup()->setMinimumWidth(view()->minimumWidth());
}

void SearchCombo::acceptTyped() {
    const QString typed = currentText();
    int index = typed == itemText(currentIndex()) ? currentIndex() : findText(typed);
    if (const QString part = typed.trimmed(); index < 0 && !part.isEmpty())
        for (int i = 0; i < count(); ++i)
            if (itemText(i).contains(part, Qt::CaseInsensitive) &&
                (index < 0 || itemText(i).size() < itemText(index).size()))
                index = i;
    if (index >= 0)
        setCurrentIndex(index);
    setEditText(itemText(currentIndex()));
    if (index >= 0)
        emit chosen(index);
}

void SearchCombo::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
        QComboBox::keyPressEvent(event);
        return;
    }
    completer()->popup()->hide();
    acceptTyped();
}

void SearchCombo::focusOutEvent(QFocusEvent* event) {
    QComboBox::focusOutEvent(event);
    if (event->reason() != Qt::PopupFocusReason && !completer()->popup()->isVisible())
        setEditText(itemText(currentIndex()));
}

ValueSlider::ValueSlider(double least, double most, int decimals, const QString& suffix, QWidget* parent)
    : QWidget(parent), slider_(described(new QSlider(Qt::Horizontal), "slider", {})),
      box_(described(makeNumberBox(least, most, decimals, suffix), "value", {})),
      stepsPerUnit_(std::pow(10.0, decimals)) {
    slider_->setRange(qRound(least * stepsPerUnit_), qRound(most * stepsPerUnit_));
    slider_->setPageStep(std::max(1, (slider_->maximum() - slider_->minimum()) / 10));
    slider_->setMinimumWidth(50);
    box_->setSingleStep(1 / stepsPerUnit_);
    setLayout(makeRow({slider_, box_}));
    setFocusProxy(box_);
    const auto edit = [this](double value) {
        setValue(value);
        emit edited(value);
        if (!slider_->isSliderDown())
            emit finished();
    };
    connect(slider_, &QSlider::valueChanged, this, [this, edit](int steps) { edit(steps / stepsPerUnit_); });
    connect(slider_, &QSlider::sliderReleased, this, &ValueSlider::finished);
    connect(box_, &QDoubleSpinBox::valueChanged, this, edit);
}

double ValueSlider::value() const {
    return box_->value();
}

void ValueSlider::setValue(double value) {
    showValue(box_, value);
    const QSignalBlocker blocker(slider_);
    if (!slider_->isSliderDown())
        slider_->setValue(qRound(value * stepsPerUnit_));
}

ChoiceBar::ChoiceBar(const QStringList& names, QWidget* parent) : QWidget(parent), group_(new QButtonGroup(this)) {
    QHBoxLayout* row = makeRow({});
    row->setSpacing(1);
    setLayout(row);
    for (const QString& name : names) {
        auto* choice = new QToolButton;
        choice->setText(name);
        choice->setCheckable(true);
        choice->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        highlightWhenChecked(choice);
        group_->addButton(choice, row->count());
        row->addWidget(choice, 1);
    }
    setCurrent(0);
    connect(group_, &QButtonGroup::idClicked, this, &ChoiceBar::chosen);
}

int ChoiceBar::current() const {
    return group_->checkedId();
}

void ChoiceBar::setCurrent(int index) {
    if (QAbstractButton* choice = button(index))
        choice->setChecked(true);
}

QAbstractButton* ChoiceBar::button(int index) const {
    return group_->button(index);
}

FrameRangeEdit::FrameRangeEdit(QWidget* parent)
    : QWidget(parent), first_(described(makeIntBox(0, 0), "first", tr("The first frame"))),
      last_(described(makeIntBox(0, 0), "last", tr("The last frame, which is included"))) {
    QHBoxLayout* row = makeRow({first_, new QLabel(tr("to")), last_});
    row->setStretch(0, 1);
    row->setStretch(2, 1);
    setLayout(row);
    setFocusProxy(first_);
    connect(first_, &QSpinBox::valueChanged, this, [this](int first) {
        showValue(last_, std::max(first, last_->value()));
        emit edited(first, last_->value() + 1);
    });
    connect(last_, &QSpinBox::valueChanged, this, [this](int last) {
        showValue(first_, std::min(last, first_->value()));
        emit edited(first_->value(), last + 1);
    });
}

void FrameRangeEdit::setRange(int begin, int end, int frameCount) {
    const QSignalBlocker blocker(this);
    const int most = std::max({0, begin, frameCount - 1});
    for (QSpinBox* box : {first_, last_})
        if (box->maximum() != most)
            box->setMaximum(most);
    showValue(first_, begin);
    showValue(last_, std::min(end - 1, most));
}

} // namespace understudy::ui
