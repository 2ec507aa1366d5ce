#include "ui/shell/floating_card.h"

#include "ui/viewport/viewport.h"

#include <QPainter>
#include <QPainterPath>
#include <QStyle>
#include <QWindow>

namespace understudy::ui {
namespace {

constexpr int cardMargin = 10;
constexpr double cardRadius = 7;

} // namespace

FloatingCard::FloatingCard(Viewport& viewport, Qt::Alignment corner, int inset)
    : QWidget(&viewport), corner_(corner), inset_(inset) {
    // The 3D view is a native window, and only another native window can lie over it.
    QCoreApplication::setAttribute(Qt::AA_DontCreateNativeWidgetSiblings);
    setAttribute(Qt::WA_DontCreateNativeAncestors);
    setAttribute(Qt::WA_NativeWindow);
    setAutoFillBackground(true);
    viewport.installEventFilter(this);
    if (viewport.surface() != nullptr)
        viewport.surface()->installEventFilter(this);
}

void FloatingCard::place() {
    const QRect room = parentWidget()->rect().adjusted(cardMargin, cardMargin, -cardMargin - inset_, -cardMargin);
    QSize wanted = sizeHint().boundedTo(room.size());
    if (hasHeightForWidth())
        wanted.setHeight(heightForWidth(wanted.width()));
    setGeometry(QStyle::alignedRect(Qt::LeftToRight, corner_, wanted, room));
    QPainterPath shape;
    shape.addRoundedRect(rect(), cardRadius, cardRadius);
    setMask(shape.toFillPolygon().toPolygon());
    if (!isVisible())
        return;
    // Qt leaves such a window behind when only its parent widget moves.
    windowHandle()->setPosition(mapTo(nativeParentWidget(), QPoint()));
    windowHandle()->raise();
}

bool FloatingCard::event(QEvent* event) {
    const bool handled = QWidget::event(event);
    if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Show)
        QMetaObject::invokeMethod(this, &FloatingCard::place, Qt::QueuedConnection);
    return handled;
}

bool FloatingCard::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::Move || event->type() == QEvent::Show)
        QMetaObject::invokeMethod(this, &FloatingCard::place, Qt::QueuedConnection);
    return false;
}

void FloatingCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(palette().color(QPalette::Mid));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), cardRadius, cardRadius);
}

} // namespace understudy::ui
