#include "ui/panels/edits/field_form.h"

#include "core/math/euler.h"
#include "ui/widgets/inputs.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>

namespace understudy::ui {
namespace {

constexpr double centimetresPerMetre = 100;

QString unitSuffix(FieldUnit unit) {
    switch (unit) {
    case FieldUnit::Frames:
        return QObject::tr(" frames");
    case FieldUnit::Seconds:
        return QObject::tr(" s");
    case FieldUnit::Hertz:
        return QObject::tr(" Hz");
    case FieldUnit::Metres:
        return QObject::tr(" cm");
    default:
        return {};
    }
}

/// Makes the control for each type of value.
class ControlMaker {
public:
    ControlMaker(FieldSource source, const FormContext& context)
        : source_(std::move(source)), field_(source_()), context_(&context) {}

    FieldControl make() const {
        return std::visit([this](const auto& value) { return control(value); }, field_.value);
    }

private:
    template <class Value>
    auto reader() const {
        return [source = source_]() -> Value& { return *std::get<Value*>(source().value); };
    }

    template <class Value>
    auto writer() const {
        return [value = reader<Value>(), context = context_](const Value& next) {
            if (value() == next)
                return;
            value() = next;
            context->commit();
        };
    }

    /// The table's help is in metres, as flags are.
    QString help() const { return toQt(field_.help).replace("Metres", "Centimetres"); }

    template <class Widget>
    Widget* named(Widget* widget) const {
        return described(widget, toQt(field_.name), help());
    }

    static QWidget* holding(QLayout* layout) {
        auto* widget = new QWidget;
        layout->setContentsMargins(0, 0, 0, 0);
        widget->setLayout(layout);
        return widget;
    }

    QToolButton* sideButton(const QString& text, const QString& tip, std::function<void()> onClick) const {
        auto* button = described(new QToolButton, toQt(field_.name) + "Button", tip);
        button->setText(text);
        QObject::connect(button, &QToolButton::clicked, button, std::move(onClick));
        return button;
    }

    FieldControl control(bool* /*value*/) const {
        auto* box = named(new QCheckBox(toQt(field_.label)));
        QObject::connect(box, &QCheckBox::clicked, box, writer<bool>());
        return {box, [box, value = reader<bool>()] { box->setChecked(value()); }, true};
    }

    FieldControl control(int* /*value*/) const {
        const bool bounded = field_.most > field_.least;
        auto* box =
            named(makeIntBox(static_cast<int>(field_.least),
                             static_cast<int>(bounded ? std::min(field_.most, 1e9) : 1e9), unitSuffix(field_.unit)));
        QObject::connect(box, &QSpinBox::valueChanged, box, writer<int>());
        FieldControl made{box, [box, value = reader<int>()] { showValue(box, value()); }};
        if (field_.unit == FieldUnit::Frame)
            made.widget = holding(
                makeRow({box, sideButton(QObject::tr("Here"), QObject::tr("Use the frame at the playhead"),
                                         [write = writer<int>(), context = context_] { write(context->playhead); })}));
        return made;
    }

    FieldControl slider() const {
        auto* slider = named(new ValueSlider(field_.least, field_.most, 2, {}));
        QObject::connect(slider, &ValueSlider::edited, slider,
                         [value = reader<double>(), context = context_](double x) {
                             value() = x;
                             context->changed();
                         });
        QObject::connect(slider, &ValueSlider::finished, slider, context_->finished);
        return {slider, [slider, value = reader<double>()] { slider->setValue(value()); }};
    }

    FieldControl control(double* /*value*/) const {
        const bool bounded = field_.most > field_.least;
        if (bounded && field_.unit == FieldUnit::None && field_.most - field_.least <= 20)
            return slider();
        const double scale = field_.unit == FieldUnit::Metres ? centimetresPerMetre : 1;
        const int decimals = field_.unit == FieldUnit::None ? 4 : field_.unit == FieldUnit::Hertz ? 2 : 3;
        const double least =
            field_.least > 0 ? std::max(field_.least * scale, std::pow(10.0, -decimals)) : field_.least;
        auto* box = named(makeNumberBox(least, bounded ? field_.most * scale : 1e9, decimals, unitSuffix(field_.unit)));
        box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
        QObject::connect(box, &QDoubleSpinBox::valueChanged, box,
                         [write = writer<double>(), scale](double shown) { write(shown / scale); });
        return {box, [box, scale, value = reader<double>()] { showValue(box, value() * scale); }};
    }

    FieldControl control(std::string* /*value*/) const {
        const auto write = writer<std::string>();
        if (field_.unit == FieldUnit::Joint) {
            auto* combo = named(new SearchCombo);
            QObject::connect(combo, &SearchCombo::chosen, combo,
                             [combo, write](int index) { write(combo->itemText(index).toStdString()); });
            return {combo, [combo, value = reader<std::string>(), context = context_] {
                        const QString joint = toQt(value());
                        combo->setNames(context->joints.contains(joint) ? context->joints
                                                                        : context->joints + QStringList(joint));
                        combo->setCurrentIndex(combo->findText(joint));
                    }};
        }
        auto* line = named(new QLineEdit);
        QObject::connect(line, &QLineEdit::editingFinished, line, [line, write] {
            const bool typed = line->isModified();
            line->setModified(false);
            if (typed)
                write(line->text().toStdString());
        });
        return {line, [line, value = reader<std::string>()] {
                    if (!line->isModified())
                        line->setText(toQt(value()));
                }};
    }

    FieldControl control(std::vector<std::string>* /*value*/) const {
        using Names = std::vector<std::string>;
        auto* combo = named(new SearchCombo);
        combo->lineEdit()->setPlaceholderText(help().contains("means all") ? QObject::tr("All, unless you add some")
                                                                           : QObject::tr("Add a joint"));
        auto* list = described(new QListWidget, toQt(field_.name) + "List", QObject::tr("Untick a joint to remove it"));
        list->setMaximumHeight(4 * list->fontMetrics().height() + 12);
        const auto toggle = [value = reader<Names>(), write = writer<Names>()](const QString& joint, bool listed) {
            Names names = value();
            std::erase(names, joint.toStdString());
            if (listed)
                names.push_back(joint.toStdString());
            write(names);
        };
        QObject::connect(combo, &SearchCombo::chosen, combo, [=](int index) { toggle(combo->itemText(index), true); });
        QObject::connect(list, &QListWidget::itemChanged, list, [=](QListWidgetItem* item) {
            // Later, as the list is filled again, which deletes the item.
            QMetaObject::invokeMethod(
                list, [toggle, joint = item->text()] { toggle(joint, false); }, Qt::QueuedConnection);
        });
        auto* column = new QVBoxLayout;
        column->addWidget(combo);
        column->addWidget(list);
        return {holding(column), [combo, list, value = reader<Names>(), context = context_] {
                    combo->setNames(context->joints);
                    combo->setCurrentIndex(-1);
                    const QSignalBlocker blocker(list);
                    list->clear();
                    for (const std::string& joint : value())
                        (new QListWidgetItem(toQt(joint), list))->setCheckState(Qt::Checked);
                    list->setVisible(list->count() > 0);
                }};
    }

    FieldControl control(std::filesystem::path* /*value*/) const {
        auto* line = named(new QLineEdit);
        QObject::connect(line, &QLineEdit::editingFinished, line, [line, write = writer<std::filesystem::path>()] {
            if (line->isModified())
                write(pathFromUtf8(line->text().trimmed().toStdString()));
        });
        QToolButton* browse =
            sideButton("…", QObject::tr("Choose another file"), [line, write = writer<std::filesystem::path>()] {
                const QString file = QFileDialog::getOpenFileName(line, QObject::tr("Choose a file"), line->text());
                if (!file.isEmpty())
                    write(pathFromUtf8(file.toStdString()));
            });
        return {holding(makeRow({line, browse})),
                [line, value = reader<std::filesystem::path>()] { line->setText(toQt(toUtf8(value()))); }};
    }

    FieldControl control(FrameRange* /*value*/) const {
        auto* range = described(new FrameRangeEdit, toQt(field_.name), {});
        QObject::connect(range, &FrameRangeEdit::edited, range,
                         [write = writer<FrameRange>(), context = context_](int begin, int end) {
                             write({begin, end >= context->frameCount ? edits::clipEnd : end});
                         });
        return {range, [range, value = reader<FrameRange>(), context = context_] {
                    range->setRange(value().begin, value().end, context->frameCount);
                }};
    }

    FieldControl triple(const QString& suffix, int decimals, const std::function<Vec3()>& read,
                        const std::function<void(const Vec3&)>& write) const {
        std::array<QDoubleSpinBox*, 3> boxes{};
        for (int axis = 0; axis < 3; ++axis) {
            const QChar letter('X' + axis);
            boxes[axis] = described(makeNumberBox(-1e5, 1e5, decimals, suffix), toQt(field_.name) + letter,
                                    letter + (": " + help()));
            boxes[axis]->setButtonSymbols(QAbstractSpinBox::NoButtons);
            boxes[axis]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            QObject::connect(boxes[axis], &QDoubleSpinBox::valueChanged, boxes[axis], [=](double shown) {
                Vec3 vector = read();
                vector[axis] = static_cast<float>(shown);
                write(vector);
            });
        }
        return {holding(makeRow({boxes[0], boxes[1], boxes[2]})), [boxes, read] {
                    for (int axis = 0; axis < 3; ++axis)
                        showValue(boxes[axis], read()[axis]);
                }};
    }

    FieldControl control(Vec3* /*value*/) const {
        const bool isLength = field_.unit == FieldUnit::Metres;
        const auto scale = static_cast<float>(isLength ? centimetresPerMetre : 1);
        return triple(
            unitSuffix(field_.unit), isLength ? 1 : 2,
            [value = reader<Vec3>(), scale] { return Vec3(value() * scale); },
            [write = writer<Vec3>(), scale](const Vec3& shown) { write(shown / scale); });
    }

    FieldControl control(Quat* /*value*/) const {
        return triple(
            "°", 1, [value = reader<Quat>()] { return Vec3(toEuler(value(), RotationOrder::XYZ) * degrees(1)); },
            [write = writer<Quat>()](const Vec3& shown) { write(fromEuler(shown * radians(1), RotationOrder::XYZ)); });
    }

    FieldControl control(const ChoiceField& choice) const {
        auto* combo = named(new QComboBox);
        for (const std::string& name : choice.names)
            combo->addItem(name.size() <= 3 && name != "pin" ? toQt(name).toUpper() : spokenName(name));
        QObject::connect(combo, &QComboBox::activated, combo, [source = source_, context = context_](int index) {
            std::get<ChoiceField>(source().value).set(index);
            context->commit();
        });
        return {combo, [combo, source = source_] {
                    combo->setCurrentIndex(static_cast<int>(std::get<ChoiceField>(source().value).get()));
                }};
    }

    FieldControl control(const RowsField& /*rows*/) const { return makeRowsControl(source_, *context_); }

    FieldSource source_;
    EditField field_;
    const FormContext* context_;
};

} // namespace

FieldForm::FieldForm(const std::function<std::vector<EditField>()>& fields, const FormContext& context) {
    QFormLayout* form = makeForm();
    setLayout(form);
    const std::vector<EditField> now = fields();
    for (std::size_t i = 0; i < now.size(); ++i) {
        const FieldControl& control =
            controls_.emplace_back(ControlMaker([fields, i] { return fields()[i]; }, context).make());
        if (control.wide)
            form->addRow(control.widget);
        else
            form->addRow(toQt(now[i].label), control.widget);
    }
}

void FieldForm::refresh() {
    for (const FieldControl& control : controls_)
        control.refresh();
}

} // namespace understudy::ui
