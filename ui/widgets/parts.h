#pragma once

#include "ui/widgets/text.h"

#include <QColor>
#include <QString>
#include <functional>
#include <initializer_list>
#include <string_view>

class QAbstractButton;
class QFormLayout;
class QHBoxLayout;
class QIcon;
class QLabel;
class QPalette;
class QPushButton;
class QWidget;

// Small pieces that give every dock the same look.
namespace understudy::ui {

enum class Tone : quint8 { Good, Doubtful, Bad, Quiet };

/// Legible on the palette's background, be it light or dark.
QColor toneColour(Tone tone, const QPalette& palette);
/// A disc with a tick, a question mark or a cross, so that colour is not the only sign.
QIcon toneIcon(Tone tone, const QPalette& palette);
bool isDark(const QPalette& palette);

/// Wraps, and never reads its text as markup.
QLabel* makeLabel(const QString& text = {});
/// The same in a quieter colour, for explanations.
QLabel* makeHint(const QString& text = {});
/// `name` is the object name.
QPushButton* makeButton(const char* name, const QString& text, const QString& tip, std::function<void()> onClick);
/// Its menu() is empty.
QPushButton* makeMenuButton(const char* name, const QString& text, const QString& tip);
/// For a button that stands for a mode, which a style's sunken look hardly shows.
void highlightWhenChecked(QAbstractButton* button);
QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets);
QFormLayout* makeForm();

/// Names a control, explains it, and keeps the wheel from changing it while a dock is scrolled past it.
void describeControl(QWidget* control, const QString& name, const QString& tip);

template <class Control>
Control* described(Control* control, const QString& name, const QString& tip) {
    describeControl(control, name, tip);
    return control;
}

} // namespace understudy::ui
