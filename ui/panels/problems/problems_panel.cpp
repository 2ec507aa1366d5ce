#include "ui/panels/problems/problems_panel.h"

#include "ui/document/document.h"
#include "ui/document/view_state.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

#include <QListWidget>
#include <QStyledItemDelegate>

namespace understudy::ui {
namespace {

QIcon problemIcon(ProblemKind kind, const QPalette& palette) {
    switch (kind) {
    case ProblemKind::Failure:
        return icon("error", toneColour(Tone::Bad, palette));
    case ProblemKind::Warning:
        return icon("warning", toneColour(Tone::Doubtful, palette));
    case ProblemKind::WorstFrame:
        return icon("clock", toneColour(Tone::Doubtful, palette));
    case ProblemKind::Guess:
        break;
    }
    return icon("note", toneColour(Tone::Quiet, palette));
}

/// Gives a row the height that its text has at the list's width. Qt measures wrapped text as if it had no icon.
class WrappingDelegate : public QStyledItemDelegate {
public:
    explicit WrappingDelegate(QListWidget* list) : QStyledItemDelegate(list), list_(list) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const int margin = list_->style()->pixelMetric(QStyle::PM_FocusFrameHMargin, nullptr, list_) + 1;
        const int width = list_->viewport()->width() - 2 * list_->spacing();
        const QRect room(0, 0, std::max(width - list_->iconSize().width() - 4 * margin - 2, 1), QWIDGETSIZE_MAX);
        const QRect text = option.fontMetrics.boundingRect(room, Qt::TextWordWrap, index.data().toString());
        return {width, std::max(text.height(), list_->iconSize().height()) + 2 * margin};
    }

private:
    const QListWidget* list_;
};

/// Lets a line break within a long word, such as a file's name, which would otherwise be cut off.
QString breakable(QString text) {
    constexpr int longestRun = 16;
    constexpr QChar zeroWidthSpace(0x200B);
    for (qsizetype i = 0, run = 0; i < text.size(); ++i) {
        run = text[i].isSpace() ? 0 : run + 1;
        if (run > longestRun && !text[i].isLowSurrogate()) {
            text.insert(i, zeroWidthSpace);
            run = 0;
        }
    }
    return text;
}

} // namespace

ProblemsPanel::ProblemsPanel(Document& document, ViewState& view, QWidget* parent)
    : QWidget(parent), document_(document), view_(view), list_(new QListWidget), empty_(makeHint()),
      guesses_(described(new QCheckBox(tr("List the automatic guesses")), "showGuesses",
                         tr("Also list the units, up axis, floor, map and T-pose that were found in each file"))) {
    list_->setObjectName("problems");
    list_->setAccessibleName(tr("Problems"));
    list_->setWordWrap(true);
    list_->setTextElideMode(Qt::ElideNone);
    list_->setItemDelegate(new WrappingDelegate(list_));
    list_->setSpacing(1);
    list_->setIconSize({16, 16});
    list_->setMinimumHeight(48);
    list_->setResizeMode(QListView::Adjust);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    empty_->setAlignment(Qt::AlignCenter);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 6, 6, 6);
    column->setSpacing(4);
    column->addWidget(list_, 1);
    column->addWidget(empty_, 1);
    column->addWidget(guesses_);

    const auto go = [this](QListWidgetItem* row) { goTo(Problem(problems_.at(list_->row(row)))); };
    connect(list_, &QListWidget::itemClicked, this, go);
    connect(list_, &QListWidget::itemActivated, this, go);
    connect(guesses_, &QCheckBox::toggled, this, &ProblemsPanel::fill);
    for (const auto changed : {&Document::projectChanged, &Document::derivedChanged, &Document::analysisChanged})
        connect(&document, changed, this, &ProblemsPanel::follow);
    fill();
    follow();
}

void ProblemsPanel::follow() {
    empty_->setText(document_.items().empty() ? tr("Warnings and the worst frames will be listed here.")
                    : document_.upToDate()    ? tr("No problems found.")
                                              : tr("Checking…"));
    std::vector<Problem> problems = problemsOf(document_);
    if (problems == problems_)
        return;
    problems_ = std::move(problems);
    fill();
    emit countChanged();
}

int ProblemsPanel::count() const {
    return static_cast<int>(std::ssize(problems_) - std::ranges::count(problems_, ProblemKind::Guess, &Problem::kind));
}

void ProblemsPanel::fill() {
    list_->clear();
    for (const Problem& problem : problems_)
        if (problem.kind != ProblemKind::Guess || guesses_->isChecked())
            (new QListWidgetItem(problemIcon(problem.kind, palette()), breakable(problem.text), list_))
                ->setToolTip(plainTip(problem.text));
    list_->setVisible(list_->count() > 0);
    empty_->setVisible(list_->count() == 0);
}

void ProblemsPanel::goTo(const Problem& problem) {
    if (problem.frame) {
        view_.setPlaying(false);
        view_.setFrame(*problem.frame);
    }
    if (problem.role)
        view_.selectRole(problem.item, *problem.role);
    else
        view_.select({problem.item});
    emit remedyWanted(problem.remedy);
    view_.setHighlighted(problem.joints);
}

void ProblemsPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        fill();
    QWidget::changeEvent(event);
}

} // namespace understudy::ui
