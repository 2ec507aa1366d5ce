#include "ui/shell/workbench_style.h"

#include "ui/widgets/icons.h"

#include <QPainter>
#include <QStyleOption>

namespace understudy::ui {
namespace {

QColor withOpacity(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

void fillRounded(QPainter& painter, const QRect& rect, const QBrush& fill, const QPen& edge = Qt::NoPen) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(edge);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 3.5, 3.5);
    painter.restore();
}

void drawFlatButton(QPainter& painter, const QStyleOption& option) {
    const QPalette& palette = option.palette;
    const auto is = [&](QStyle::StateFlag state) { return option.state.testFlag(state); };
    if (!is(QStyle::State_AutoRaise))
        fillRounded(painter, option.rect, palette.button(), palette.color(QPalette::Mid));
    if (is(QStyle::State_On))
        fillRounded(painter, option.rect, withOpacity(palette.color(QPalette::Highlight), 90));
    if (is(QStyle::State_Enabled) && (is(QStyle::State_MouseOver) || is(QStyle::State_Sunken)))
        fillRounded(painter, option.rect,
                    withOpacity(palette.color(QPalette::WindowText), is(QStyle::State_Sunken) ? 40 : 20));
}

void drawFlatTab(QPainter& painter, const QStyleOption& option) {
    if (option.state.testFlag(QStyle::State_MouseOver))
        fillRounded(painter, option.rect, withOpacity(option.palette.color(QPalette::WindowText), 16));
    if (option.state.testFlag(QStyle::State_Selected))
        painter.fillRect(option.rect.adjusted(6, option.rect.height() - 2, -6, 0), option.palette.link());
}

} // namespace

int WorkbenchStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
    switch (metric) {
    case PM_TabBarTabHSpace:
        return 24;
    case PM_TabBarTabVSpace:
        return 14;
    case PM_ScrollBarExtent:
        return 11;
    case PM_DockWidgetSeparatorExtent:
    case PM_DockWidgetTitleMargin:
        return 5;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

QIcon WorkbenchStyle::standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const {
    if (which == SP_TitleBarCloseButton || which == SP_DockWidgetCloseButton || which == SP_LineEditClearButton)
        return icon("close");
    return which == SP_TitleBarNormalButton ? icon("float") : QProxyStyle::standardIcon(which, option, widget);
}

void WorkbenchStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                                   const QWidget* widget) const {
    const QRect& rect = option->rect;
    const QPalette& palette = option->palette;
    switch (element) {
    case PE_PanelButtonCommand:
    case PE_PanelButtonTool:
        drawFlatButton(*painter, *option);
        break;
    case PE_FrameTabBarBase:
        painter->fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), palette.mid());
        break;
    case PE_IndicatorDockWidgetResizeHandle:
        painter->fillRect(rect.width() > rect.height() ? QRect(rect.left(), rect.top(), rect.width(), 1)
                                                       : QRect(rect.left(), rect.top(), 1, rect.height()),
                          option->state.testFlag(State_MouseOver) ? palette.link() : palette.mid());
        break;
    case PE_IndicatorCheckBox: // Fusion's outline is lost on a dark ground.
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        fillRounded(*painter, rect, Qt::NoBrush,
                    palette.color(option->state.testFlag(State_Enabled) ? QPalette::PlaceholderText : QPalette::Text));
        break;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void WorkbenchStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                                 const QWidget* widget) const {
    switch (element) {
    case CE_ToolBar: // Its bevel is white in any palette.
        break;
    case CE_TabBarTabShape:
        drawFlatTab(*painter, *option);
        break;
    case CE_TabBarTabLabel:
        painter->save();
        painter->setOpacity(option->state.testFlag(State_Selected) ? 1 : 0.66);
        QProxyStyle::drawControl(element, option, painter, widget);
        painter->restore();
        break;
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(option->rect, option->palette.window());
        painter->fillRect(option->rect.adjusted(0, option->rect.height() - 1, 0, 0), option->palette.mid());
        break;
    default:
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void WorkbenchStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                        const QWidget* widget) const {
    if (control != CC_ScrollBar) {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        return;
    }
    painter->fillRect(option->rect, option->palette.window());
    fillRounded(
        *painter, subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2),
        withOpacity(option->palette.color(QPalette::WindowText), option->state.testFlag(State_MouseOver) ? 130 : 70));
}

} // namespace understudy::ui
