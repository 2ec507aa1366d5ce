#include "ui/shell/command_finder.h"

#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"

#include <QHeaderView>
#include <QMainWindow>
#include <QMenuBar>
#include <QTreeWidget>

namespace understudy::ui {
namespace {

struct MenuCommand {
    QAction* action;
    QString name;
    QString place; ///< The menus that lead to it.
};

QString withoutMnemonic(QString text) {
    return text.replace("&&", "\n").remove('&').replace('\n', '&');
}

void gatherCommands(const QWidget& menu, const QString& place, std::vector<MenuCommand>& commands) {
    for (QAction* action : menu.actions()) {
        const QString name = withoutMnemonic(action->text());
        if (!action->isEnabled() || action->isSeparator())
            continue;
        if (const QMenu* inner = QMenu::menuInAction(action))
            gatherCommands(*inner, place.isEmpty() ? name : place + " › " + name, commands);
        else
            commands.push_back({action, name, place});
    }
}

/// Lower is better. Empty unless every word is in the command's name, place or explanation.
std::optional<int> matchRank(const MenuCommand& command, const QStringList& words) {
    int rank = 0;
    for (const QString& word : words) {
        const auto has = [&](const QString& text) { return text.contains(word, Qt::CaseInsensitive); };
        if (has(command.name))
            rank += command.name.startsWith(word, Qt::CaseInsensitive) ? 0 : 1;
        else if (has(command.place) || has(command.action->statusTip()))
            rank += 3;
        else
            return {};
    }
    return rank;
}

class CommandFinder : public QFrame {
    Q_DECLARE_TR_FUNCTIONS(CommandFinder)

public:
    explicit CommandFinder(QMainWindow& window) : QFrame(&window, Qt::Popup) {
        setObjectName("commandFinder");
        setAttribute(Qt::WA_DeleteOnClose);
        setFrameShape(QFrame::StyledPanel);
        gatherCommands(*window.menuBar(), {}, commands_);
        field_->setPlaceholderText(tr("Find a command"));
        field_->addAction(icon("search"), QLineEdit::LeadingPosition);
        field_->setMinimumHeight(2 * fontMetrics().height());
        list_->setColumnCount(3);
        list_->setHeaderHidden(true);
        list_->setRootIsDecorated(false);
        list_->setFrameShape(QFrame::NoFrame);
        list_->setFocusPolicy(Qt::NoFocus);
        list_->header()->setStretchLastSection(false);
        list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        auto* column = new QVBoxLayout(this);
        column->addWidget(field_);
        column->addWidget(list_);
        connect(field_, &QLineEdit::textChanged, this, [this] { fill(); });
        connect(field_, &QLineEdit::returnPressed, this, [this] { run(); });
        connect(list_, &QTreeWidget::itemClicked, this, [this] { run(); });
        fill();
        resize(std::min(window.width(), 52 * fontMetrics().height()), 24 * fontMetrics().height());
        move(window.mapToGlobal(QPoint((window.width() - width()) / 2, window.centralWidget()->y() + 10)));
        field_->setFocus();
    }

protected:
    void keyPressEvent(QKeyEvent* event) override {
        const int step = event->key() == Qt::Key_Down ? 1 : event->key() == Qt::Key_Up ? -1 : 0;
        if (step == 0)
            QFrame::keyPressEvent(event);
        else if (QTreeWidgetItem* row = list_->topLevelItem(list_->currentIndex().row() + step))
            list_->setCurrentItem(row);
    }

private:
    void fill() {
        const QStringList words = field_->text().split(' ', Qt::SkipEmptyParts);
        found_.clear();
        for (const MenuCommand& command : commands_)
            if (const std::optional<int> rank = matchRank(command, words))
                found_.emplace_back(*rank, &command);
        std::ranges::stable_sort(found_, {}, [](const auto& entry) { return entry.first; });
        list_->clear();
        for (const auto& [rank, command] : found_) {
            const QString keys = command->action->shortcut().toString(QKeySequence::NativeText);
            auto* row = new QTreeWidgetItem(list_, {command->name, command->place, keys});
            row->setToolTip(0, command->action->statusTip());
            row->setSizeHint(0, {0, fontMetrics().height() + 10});
            row->setForeground(1, palette().placeholderText());
        }
        list_->setCurrentItem(list_->topLevelItem(0));
    }

    void run() {
        if (list_->currentItem() == nullptr)
            return;
        // Queued, so that a dialog which the command opens finds the keyboard free.
        QMetaObject::invokeMethod(found_.at(list_->currentIndex().row()).second->action, &QAction::trigger,
                                  Qt::QueuedConnection);
        close();
    }

    QLineEdit* field_ = described(new QLineEdit, "commandText", {});
    QTreeWidget* list_ = described(new QTreeWidget, "commands", {});
    std::vector<MenuCommand> commands_;
    std::vector<std::pair<int, const MenuCommand*>> found_; ///< With their ranks, as listed.
};

} // namespace

void showCommandFinder(QMainWindow& window) {
    (new CommandFinder(window))->show();
}

} // namespace understudy::ui
