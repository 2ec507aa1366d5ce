#pragma once

#include "ui/panels/problems/problem_list.h"

#include <QWidget>

namespace understudy::ui {

/// One problem: what it is, and what can be done about it.
class ProblemCard : public QWidget {
    Q_OBJECT

public:
    explicit ProblemCard(const Problem& problem);

signals:
    /// Each click asks for the next of its occurrences. It is 0 also for a problem that has none.
    void showWanted(std::size_t occurrence);
    /// With the occurrence that was last shown.
    void fixWanted(std::size_t occurrence);
    void ignoreWanted();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    ProblemKind kind_;
    std::optional<std::size_t> shown_;
};

} // namespace understudy::ui
