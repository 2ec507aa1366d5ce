#include "ui/panels/timeline/transport_bar.h"

#include "ui/widgets/icons.h"
#include "ui/widgets/inputs.h"
#include "ui/widgets/parts.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

namespace understudy::ui {

TransportBar::TransportBar(ViewState& view, QWidget* parent)
    : QWidget(parent), view_(view), row_(makeRow({})),
      frame_(described(makeIntBox(0, 0), "frame", tr("The frame at the playhead, counted from 0"))), time_(new QLabel) {
    setLayout(row_);
    row_->setSpacing(2);
    time_->setObjectName("time");
    frame_->setFixedWidth(fontMetrics().horizontalAdvance("00000") + 20);
    buildButtons();
    row_->addWidget(frame_);
    row_->addSpacing(4);
    row_->addWidget(time_);
    buildPlayback();
    connect(frame_, &QSpinBox::valueChanged, &view, &ViewState::setFrame);
    connect(&view, &ViewState::frameChanged, this, &TransportBar::showTime);
    connect(&view, &ViewState::timelineChanged, this, &TransportBar::showPlayback);
    connect(&view, &ViewState::playbackChanged, this, &TransportBar::showPlayback);
    showPlayback();
}

QToolButton* TransportBar::addButton(const char* name, const QString& tip, const std::function<void(bool)>& onClick) {
    auto* button = described(new QToolButton, name, tip);
    button->setAccessibleName(tip);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::TabFocus);
    connect(button, &QToolButton::clicked, this, onClick);
    row_->addWidget(button);
    return button;
}

void TransportBar::buildButtons() {
    const auto add = [this](const char* name, const QString& tip, const std::function<void()>& onClick) {
        QToolButton* button = addButton(name, tip, [onClick](bool) { onClick(); });
        button->setIcon(icon(name));
        return button;
    };
    add("to-start", tr("First frame (Home)"), [this] { view_.setFrame(0); });
    add("step-back", tr("Previous frame (Left)"), [this] { view_.step(-1); })->setAutoRepeat(true);
    play_ = add("play", tr("Play or pause (Space)"), [this] { view_.setPlaying(!view_.playing()); });
    add("step-forward", tr("Next frame (Right)"), [this] { view_.step(1); })->setAutoRepeat(true);
    add("to-end", tr("Last frame (End)"), [this] { view_.setFrame(view_.frameCount() - 1); });
}

void TransportBar::buildPlayback() {
    loop_ = addButton("loop", tr("Repeat the range beside this button. Shift-drag in the ruler to draw it."),
                      [this](bool on) { view_.setLooping(on); });
    loop_->setText(tr("Repeat"));
    range_ = described(new FrameRangeEdit, "loopRange", {});
    range_->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    connect(range_, &FrameRangeEdit::edited, this, [this](int begin, int end) { view_.setLoopRange({begin, end}); });
    speed_ = described(new QComboBox, "speed", tr("Playback speed"));
    for (const double speed : {0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0})
        speed_->addItem(QLocale().toString(speed) + "×", speed);
    speed_->setFixedWidth(fontMetrics().horizontalAdvance("0.25×") + 28);
    connect(speed_, &QComboBox::activated, this, [this] { view_.setSpeed(speed_->currentData().toDouble()); });
    row_->addWidget(range_);
    row_->addSpacing(4);
    row_->addWidget(speed_);
    row_->addSpacing(4);
    inPlace_ = addButton("inPlace", tr("Hide travel over the ground while you watch. The export keeps it."),
                         [this](bool on) { view_.setInPlace(on); });
    inPlace_->setText(tr("Hide travel"));
    for (QToolButton* toggle : {loop_, inPlace_}) {
        toggle->setCheckable(true);
        toggle->setAutoRaise(false);
        highlightWhenChecked(toggle);
    }
}

void TransportBar::showTime() {
    if (!frame_->hasFocus() || !view_.playing())
        showValue(frame_, view_.frame());
    const auto seconds = [this](int frame) { return QLocale().toString(frame * view_.frameTime(), 'f', 2); };
    time_->setText(tr("%1 / %2 s").arg(seconds(view_.frame()), seconds(frame_->maximum())));
}

void TransportBar::showPlayback() {
    setEnabled(view_.frameCount() > 0);
    const QSignalBlocker blocker(frame_);
    frame_->setMaximum(std::max(0, view_.frameCount() - 1));
    // A fixed size keeps playback from laying the window out again for each frame.
    const QString widest = QString::number(frame_->maximum() * view_.frameTime(), 'f', 2);
    time_->setFixedSize(fontMetrics().horizontalAdvance(tr("%1 / %1 s").arg(widest)) + 12, fontMetrics().height());
    time_->setToolTip(tr("%1 frames at %2 a second").arg(view_.frameCount()).arg(1 / view_.frameTime(), 0, 'g', 5));
    play_->setIcon(icon(view_.playing() ? "pause" : "play"));
    loop_->setChecked(view_.looping());
    range_->setRange(view_.loopRange().begin, view_.loopRange().end, view_.frameCount());
    range_->setEnabled(view_.looping());
    if (speed_->findData(view_.speed()) < 0)
        speed_->addItem(QLocale().toString(view_.speed()) + "×", view_.speed());
    speed_->setCurrentIndex(speed_->findData(view_.speed()));
    inPlace_->setChecked(view_.inPlace());
    showTime();
}

} // namespace understudy::ui
