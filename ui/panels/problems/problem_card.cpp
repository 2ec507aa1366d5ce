#include "ui/panels/problems/problem_card.h"

#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"

#include <QPainter>

namespace understudy::ui {
namespace {

/// Lets a line break within a long word, such as a file's name, which would otherwise be cut off.
QString breakable(QString text) {
    constexpr int longestRun = 24;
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

QString fixTip(Fix fix) {
    switch (fix) {
    case Fix::DropFirstFrame:
        return ProblemCard::tr("Drop the first frame");
    case Fix::KeepContacts:
        return ProblemCard::tr("Keep contacts, instead of copying rotations only");
    case Fix::DragJoint:
        return ProblemCard::tr("Select the joint and the frames around this one, ready to be dragged");
    case Fix::OpenDock:
        break;
    }
    return ProblemCard::tr("Open the dock that mends this");
}

} // namespace

ProblemCard::ProblemCard(const Problem& problem) : kind_(problem.kind) {
    setObjectName("problemCard");
    const qsizetype mostLines = problem.remedy == Remedy::Mapping ? 3 : problem.details.size();
    QStringList lines = problem.details.mid(0, mostLines);
    if (problem.details.size() > mostLines)
        lines << tr("And %1 more.").arg(problem.details.size() - mostLines);
    QLabel* title = described(makeLabel(breakable(problem.title)), "problemTitle", {});
    QFont bold = title->font();
    bold.setBold(true);
    title->setFont(bold);
    QLabel* details = described(makeHint(breakable(lines.join('\n'))), "problemDetails", {});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(32, 7, 8, 7);
    column->setSpacing(3);
    column->addWidget(title);
    column->addWidget(details);
    if (problem.kind == ProblemKind::Guess)
        return;

    const bool atOnce = problem.fix == Fix::DropFirstFrame || problem.fix == Fix::KeepContacts;
    QHBoxLayout* buttons = makeRow({makeButton("fix", atOnce ? tr("Fix") : tr("Fix…"), fixTip(problem.fix),
                                               [this] { emit fixWanted(shown_.value_or(0)); })});
    if (!problem.occurrences.empty()) {
        const auto showNext = [this, details, occurrences = problem.occurrences] {
            shown_ = shown_ ? (*shown_ + 1) % occurrences.size() : 0;
            if (occurrences.size() > 1)
                details->setText(occurrences[*shown_].text);
            emit showWanted(*shown_);
        };
        const std::size_t count = problem.occurrences.size();
        buttons->addWidget(makeButton("show", count > 1 ? tr("Show (%1)").arg(count) : tr("Show"),
                                      tr("Go to its next frame, from the worst on"), showNext));
    }
    if (problem.kind != ProblemKind::Failure)
        buttons->addWidget(
            makeButton("ignore", tr("Ignore"), tr("Take this off the list"), [this] { emit ignoreWanted(); }));
    buttons->addStretch();
    column->addLayout(buttons);
}

void ProblemCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(palette().color(QPalette::Mid));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    const bool failure = kind_ == ProblemKind::Failure;
    const bool guess = kind_ == ProblemKind::Guess;
    icon(failure ? "error"
         : guess ? "note"
                 : "warning",
         toneColour(failure ? Tone::Bad
                    : guess ? Tone::Quiet
                            : Tone::Doubtful,
                    palette()))
        .paint(&painter, QRect(9, 7, 16, 16));
}

} // namespace understudy::ui
