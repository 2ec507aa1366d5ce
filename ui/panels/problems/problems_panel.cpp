#include "ui/panels/problems/problems_panel.h"

#include "ui/document/document.h"
#include "ui/document/view_state.h"
#include "ui/panels/problems/problem_card.h"
#include "ui/widgets/parts.h"

namespace understudy::ui {

ProblemsPanel::ProblemsPanel(Document& document, ViewState& view, QWidget* parent)
    : DockPage(parent), document_(document), view_(view), cards_(new QVBoxLayout), allClear_(makeHint()),
      restore_(makeButton("restoreIgnored", {}, tr("Put what you have ignored back on the list"),
                          [this] {
                              document_.change(tr("Bring back ignored problems"),
                                               [](Project& project) { project.clip().ignoredProblems.clear(); });
                          })),
      guesses_(described(new QCheckBox(tr("List the automatic guesses")), "showGuesses",
                         tr("Also list the units, up axis, floor, map and T-pose that were found in each file"))) {
    setObjectName("problems");
    column()->addLayout(cards_);
    column()->addWidget(allClear_);
    column()->addWidget(restore_);
    column()->addStretch();
    column()->addWidget(guesses_);
    connect(guesses_, &QCheckBox::toggled, this, &ProblemsPanel::fill);
    for (const auto changed : {&Document::projectChanged, &Document::derivedChanged, &Document::analysisChanged})
        connect(&document, changed, this, &ProblemsPanel::follow);
    fill();
    follow();
}

int ProblemsPanel::count() const {
    return static_cast<int>(std::ranges::count_if(problems_, &Problem::isToDo));
}

void ProblemsPanel::follow() {
    allClear_->setText(document_.upToDate() ? tr("Nothing to do.") : tr("Checking…"));
    std::vector<Problem> problems = problemsOf(document_);
    if (problems == problems_)
        return;
    problems_ = std::move(problems);
    fill();
}

void ProblemsPanel::fill() {
    while (const std::unique_ptr<QLayoutItem> item{cards_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater(); // One of its buttons may be calling.
    }
    std::vector<ProblemMark> marks;
    int ignored = 0;
    for (const Problem& problem : problems_) {
        ignored += problem.ignored ? 1 : 0;
        if (problem.isToDo() || (problem.kind == ProblemKind::Guess && guesses_->isChecked()))
            addCard(problem);
        for (const Occurrence& occurrence : problem.occurrences)
            if (problem.isToDo())
                marks.push_back({occurrence.frame, occurrence.text});
    }
    allClear_->setVisible(count() == 0);
    restore_->setText(tr("Bring back %1 ignored").arg(ignored));
    restore_->setVisible(ignored > 0);
    view_.setProblemMarks(std::move(marks));
    emit countChanged();
}

void ProblemsPanel::addCard(const Problem& problem) {
    auto* card = new ProblemCard(problem);
    connect(card, &ProblemCard::showWanted, this, [this, problem](std::size_t at) { showProblem(problem, at); });
    connect(card, &ProblemCard::fixWanted, this, [this, problem](std::size_t at) { fix(problem, at); });
    connect(card, &ProblemCard::ignoreWanted, this, [this, topic = problem.topic.toStdString()] {
        document_.change(tr("Ignore a problem"),
                         [&](Project& project) { project.clip().ignoredProblems.push_back(topic); });
    });
    cards_->addWidget(card);
}

void ProblemsPanel::showProblem(const Problem& problem, std::size_t occurrence) {
    const Occurrence& seen = problem.occurrences.at(occurrence);
    view_.setPlaying(false);
    view_.setFrame(seen.frame);
    if (seen.role)
        view_.selectRole(problem.item, *seen.role);
}

void ProblemsPanel::fix(const Problem& problem, std::size_t occurrence) {
    constexpr double secondsAround = 0.2;
    switch (problem.fix) {
    case Fix::DropFirstFrame:
        if (document_.previewCurrent()) // Or a second click would drop a second frame.
            document_.change(tr("Drop the T-pose"), [](Project& project) { dropFirstFrame(project.clip()); });
        break;
    case Fix::KeepContacts:
        document_.change(tr("Keep contacts"),
                         [](Project& project) { project.clip().retarget.method = Method::Contacts; });
        break;
    case Fix::DragJoint: {
        const int frame = problem.occurrences.at(occurrence).frame;
        const int reach = qRound(secondsAround / view_.frameTime());
        showProblem(problem, occurrence);
        emit remedyWanted(problem.remedy);
        view_.setLoopRange({std::max(frame - reach, 0), std::min(frame + reach + 1, view_.frameCount())});
        view_.setTool(Tool::Pose);
        break;
    }
    case Fix::OpenDock:
        view_.select({problem.item});
        emit remedyWanted(problem.remedy);
        view_.setHighlighted(problem.joints);
    }
}

} // namespace understudy::ui
