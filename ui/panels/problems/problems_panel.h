#pragma once

#include "ui/panels/problems/problem_list.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QListWidget;

namespace understudy::ui {

class ViewState;

/// Failures, warnings and the worst frames. A click goes to the joint, the frame and the dock in question.
class ProblemsPanel : public QWidget {
    Q_OBJECT

public:
    ProblemsPanel(Document& document, ViewState& view, QWidget* parent = nullptr);

    /// Of the things to do.
    int count() const;
    QSize sizeHint() const override { return {270, 220}; }

signals:
    void remedyWanted(understudy::ui::Remedy remedy);
    void countChanged();

protected:
    void changeEvent(QEvent* event) override;

private:
    void follow();
    void fill();
    void goTo(const Problem& problem);

    Document& document_;
    ViewState& view_;
    QListWidget* list_;
    QLabel* empty_;
    QCheckBox* guesses_;
    std::vector<Problem> problems_;
};

} // namespace understudy::ui
