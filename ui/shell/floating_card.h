#pragma once

#include <QWidget>

namespace understudy::ui {

class Viewport;

/// A rounded panel over the viewport, as large as what is in it.
class FloatingCard : public QWidget {
    Q_OBJECT

public:
    /// It keeps to `corner` of the viewport, `inset` further in than the usual margin.
    FloatingCard(Viewport& viewport, Qt::Alignment corner, int inset = 0);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void place();

    Qt::Alignment corner_;
    int inset_;
};

} // namespace understudy::ui
