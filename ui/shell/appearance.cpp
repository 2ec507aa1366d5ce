#include "ui/shell/appearance.h"

#include "ui/shell/actions.h"
#include "ui/shell/workbench_style.h"

#include <QSettings>

#include <QToolTip>

namespace understudy::ui {
namespace {

constexpr auto lightThemeKey = "window/light";

struct AppearanceColours {
    QColor window, base, alternate, button, text, quiet, disabled, highlight, link, line;
};

AppearanceColours coloursOf(Appearance appearance) {
    if (appearance == Appearance::Light)
        return {0xF0F1F3, 0xFFFFFF, 0xF5F6F8, 0xFBFBFC, 0x1D2026, 0x646A74, 0xA4A8AF, 0x2F74C8, 0x1F62B5, 0xCDD1D8};
    return {0x2E3138, 0x22242A, 0x282B31, 0x3B3F48, 0xE2E4E9, 0x9DA3AE, 0x6C717B, 0x3573BD, 0x74B3F5, 0x454A54};
}

QPalette paletteOf(Appearance appearance) {
    const AppearanceColours colours = coloursOf(appearance);
    QPalette palette(colours.button, colours.window);
    palette.setColor(QPalette::Base, colours.base);
    palette.setColor(QPalette::AlternateBase, colours.alternate);
    palette.setColor(QPalette::ToolTipBase, colours.base);
    palette.setColor(QPalette::PlaceholderText, colours.quiet);
    palette.setColor(QPalette::Highlight, colours.highlight);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, colours.link);
    palette.setColor(QPalette::Mid, colours.line);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.disabled);
    }
    palette.setColor(QPalette::Disabled, QPalette::Base, colours.window);
    palette.setColor(QPalette::Disabled, QPalette::Light, colours.window);
    return palette;
}

} // namespace

Appearance savedAppearance() {
    return QSettings().value(lightThemeKey, false).toBool() ? Appearance::Light : Appearance::Dark;
}

void applyAppearance(Appearance appearance) {
    if (!dynamic_cast<WorkbenchStyle*>(QApplication::style()))
        QApplication::setStyle(new WorkbenchStyle);
    QApplication::setPalette(paletteOf(appearance));
    QToolTip::setPalette(paletteOf(appearance));
}

void addAppearanceChoices(QMenu& menu) {
    const auto choose = [](int index) {
        QSettings().setValue(lightThemeKey, static_cast<Appearance>(index) == Appearance::Light);
        applyAppearance(static_cast<Appearance>(index));
    };
    const QList<QAction*> choices =
        addChoices(menu,
                   {{"darkTheme", QMenu::tr("&Dark"), QMenu::tr("Light text on a dark ground")},
                    {"lightTheme", QMenu::tr("&Light"), QMenu::tr("Dark text on a light ground")}},
                   choose);
    choices[static_cast<int>(savedAppearance())]->setChecked(true);
}

} // namespace understudy::ui
