#pragma once

#include "ui/panels/problems/problem_list.h"
#include "ui/widgets/dock_page.h"

class QCheckBox;
class QPushButton;

namespace understudy::ui {

class ViewState;

/// A card for each thing to do. It also marks their frames on the timeline.
class ProblemsPanel : public DockPage {
    Q_OBJECT

public:
    ProblemsPanel(Document& document, ViewState& view, QWidget* parent = nullptr);

    /// Of the things to do: neither guesses nor what is ignored.
    int count() const;
    QSize sizeHint() const override { return {300, 260}; }

signals:
    void remedyWanted(understudy::ui::Remedy remedy);
    void countChanged();

private:
    void follow();
    void fill();
    void addCard(const Problem& problem);
    void showProblem(const Problem& problem, std::size_t occurrence);
    void fix(const Problem& problem, std::size_t occurrence);

    Document& document_;
    ViewState& view_;
    QVBoxLayout* cards_;
    QLabel* allClear_;
    QPushButton* restore_;
    QCheckBox* guesses_;
    std::vector<Problem> problems_;
};

} // namespace understudy::ui
