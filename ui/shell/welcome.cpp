#include "ui/shell/welcome.h"

#include "ui/shell/floating_card.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"

namespace understudy::ui {

namespace {

QLabel* makeWelcomeTitle(double scale) {
    QLabel* title = makeLabel(QWidget::tr("Drop a take here, then a character"));
    QFont large = title->font();
    large.setPointSizeF(large.pointSizeF() * scale);
    large.setBold(true);
    title->setFont(large);
    title->setWordWrap(false);
    return title;
}

QLabel* makeWelcomeHint() {
    QLabel* hint = makeHint(QWidget::tr("A take is recorded motion: BVH, FBX, glTF or NumPy.\n"
                                        "A character is a rig: glTF, VRM, FBX, Collada or BVH."));
    hint->setWordWrap(false);
    return hint;
}

QPushButton* makeWelcomeButton(QAction* action) {
    auto* button = new QPushButton(action->icon(), action->text().remove('&'));
    button->setToolTip(action->toolTip());
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

} // namespace

QWidget* addWelcomeCard(Viewport& viewport, const QList<QAction*>& actions) {
    auto* card = new FloatingCard(viewport, Qt::AlignTop | Qt::AlignLeft);
    card->setObjectName("welcomeCard");
    card->hide();
    auto* close = described(new QToolButton, "closeWelcome", QWidget::tr("Dismiss"));
    close->setIcon(icon("close"));
    close->setAutoRaise(true);
    QObject::connect(close, &QToolButton::clicked, card, &QWidget::hide);
    QLabel* hint = makeHint(QWidget::tr("BVH, FBX, glTF, VRM and more. This is a sample."));
    hint->setWordWrap(false);
    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    words->addWidget(makeWelcomeTitle(1.2));
    words->addWidget(hint);
    auto* row = new QHBoxLayout(card);
    row->setContentsMargins(14, 8, 8, 8);
    row->addLayout(words);
    row->addSpacing(10);
    for (QAction* action : actions)
        row->addWidget(makeWelcomeButton(action));
    row->addWidget(close);
    return card;
}

QWidget* makeWelcome(const QList<QAction*>& actions) {
    auto* page = new QWidget;
    page->setObjectName("welcome");
    page->setAutoFillBackground(true);
    page->setBackgroundRole(QPalette::Base);

    auto* logo = new QLabel;
    logo->setPixmap(icon("understudy").pixmap(QSize(72, 72), page->devicePixelRatio()));

    auto* column = new QVBoxLayout(page);
    column->addStretch();
    for (QLabel* label : {logo, makeWelcomeTitle(1.6), makeWelcomeHint()}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
    }
    column->addSpacing(10);
    for (QAction* action : actions) {
        QPushButton* button = makeWelcomeButton(action);
        button->setMinimumWidth(220);
        column->addWidget(button, 0, Qt::AlignHCenter);
    }
    column->addStretch();
    return page;
}

} // namespace understudy::ui
