#include "ui/widgets/parts.h"

#include <QEvent>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QPushButton>

namespace understudy::ui {
namespace {

class WheelGuard : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() != QEvent::Wheel || static_cast<QWidget*>(watched)->hasFocus())
            return false;
        event->ignore();
        return true;
    }
};

} // namespace

bool isDark(const QPalette& palette) {
    return palette.color(QPalette::Window).lightness() < 128;
}

QColor toneColour(Tone tone, const QPalette& palette) {
    const bool dark = isDark(palette);
    switch (tone) {
    case Tone::Good:
        return dark ? QColor(0x6c, 0xcb, 0x85) : QColor(0x1d, 0x7d, 0x3c);
    case Tone::Doubtful:
        return dark ? QColor(0xf0, 0xb8, 0x4a) : QColor(0xa8, 0x66, 0x00);
    case Tone::Bad:
        return dark ? QColor(0xff, 0x7b, 0x72) : QColor(0xc6, 0x28, 0x28);
    case Tone::Quiet:
        break;
    }
    return dark ? QColor(0x9a, 0x9f, 0xa8) : QColor(0x68, 0x6d, 0x75);
}

QIcon toneIcon(Tone tone, const QPalette& palette) {
    constexpr int size = 48;
    QPixmap picture(size, size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(toneColour(tone, palette));
    painter.drawEllipse(picture.rect());
    painter.setPen(QPen(palette.color(QPalette::Base), 7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (tone == Tone::Good) {
        painter.drawPolyline(QPolygon({{13, 25}, {21, 33}, {35, 16}}));
    } else if (tone == Tone::Bad) {
        painter.drawLines(QList<QLine>{{15, 15, 33, 33}, {15, 33, 33, 15}});
    } else if (tone == Tone::Doubtful) {
        painter.drawPolyline(QPolygon({{16, 16}, {24, 10}, {32, 16}, {24, 26}}));
        painter.drawPoint(24, 38);
    }
    painter.end();
    return picture;
}

QLabel* makeLabel(const QString& text) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // One long name must not widen the dock.
    return label;
}

QLabel* makeHint(const QString& text) {
    QLabel* label = makeLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QPushButton* makeButton(const char* name, const QString& text, const QString& tip, std::function<void()> onClick) {
    auto* button = described(new QPushButton(text), name, tip);
    button->setAutoDefault(false);
    button->setMinimumWidth(40); // Styles ask for 80, of which four do not fit a dock.
    QObject::connect(button, &QPushButton::clicked, button, std::move(onClick));
    return button;
}

QPushButton* makeMenuButton(const char* name, const QString& text, const QString& tip) {
    QPushButton* button = makeButton(name, text, tip, [] {});
    button->setMenu(new QMenu(button));
    button->menu()->setToolTipsVisible(true);
    return button;
}

void highlightWhenChecked(QAbstractButton* button) {
    const auto tint = [button](bool checked) {
        QPalette palette;
        if (checked) {
            palette.setColor(QPalette::Button, palette.color(QPalette::Active, QPalette::Highlight));
            palette.setColor(QPalette::ButtonText, palette.color(QPalette::Active, QPalette::HighlightedText));
        }
        button->setPalette(palette);
    };
    tint(button->isChecked());
    QObject::connect(button, &QAbstractButton::toggled, button, tint);
}

QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(4);
    for (QWidget* widget : widgets)
        row->addWidget(widget);
    return row;
}

QFormLayout* makeForm() {
    auto* form = new QFormLayout;
    form->setContentsMargins(0, 0, 0, 0);
    form->setVerticalSpacing(4);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

void describeControl(QWidget* control, const QString& name, const QString& tip) {
    control->setObjectName(name);
    control->setToolTip(tip.isEmpty() ? tip : plainTip(tip));
    control->setAccessibleDescription(tip);
    if (control->inherits("QAbstractSpinBox") || control->inherits("QComboBox") || control->inherits("QSlider")) {
        control->setFocusPolicy(Qt::StrongFocus);
        control->installEventFilter(new WheelGuard(control));
    }
}

} // namespace understudy::ui
