#pragma once

#include "core/live/vmc_sender.h"
#include "core/project/results.h"

#include <QElapsedTimer>
#include <QObject>

namespace understudy::ui {

class Document;
class ViewState;

/// Sends the document's output at the playhead as VMC, whenever either changes.
class PlaybackSender : public QObject {
    Q_OBJECT

public:
    PlaybackSender(Document& document, ViewState& view, Endpoint destination);

    void send();

signals:
    void failed(const QString& text);

private:
    Document& document_;
    ViewState& view_;
    Endpoint destination_;
    QElapsedTimer clock_;
    LoadedPtr loaded_; ///< These two are what the sender was made for.
    TakePtr take_;
    std::optional<VmcSender> sender_;
};

} // namespace understudy::ui
