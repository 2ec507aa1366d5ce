#include "ui/shell/playback_sender.h"

#include "core/edit/edit_list.h"
#include "ui/document/document.h"
#include "ui/document/view_state.h"
#include "ui/jobs/error_text.h"

namespace understudy::ui {

PlaybackSender::PlaybackSender(Document& document, ViewState& view, Endpoint destination)
    : document_(document), view_(view), destination_(std::move(destination)) {
    clock_.start();
    connect(&view, &ViewState::timeChanged, this, &PlaybackSender::send);
    connect(&document, &Document::derivedChanged, this, &PlaybackSender::send);
}

void PlaybackSender::send() {
    const TakePtr take = document_.shown(document_.output());
    const LoadedPtr loaded = document_.loaded(document_.output());
    if (!take || take->clip.empty())
        return;
    const bool sameBody =
        take == take_ || (take_ && loaded == loaded_ && take->character.floor == take_->character.floor &&
                          sameRig(take->character.skeleton, take_->character.skeleton));
    take_ = take;
    loaded_ = loaded;
    try {
        if (!sameBody)
            sender_.emplace(take->character, destination_);
        if (sender_)
            sender_->send(take->clip, view_.seconds(), static_cast<double>(clock_.nsecsElapsed()) / 1e9);
    } catch (const Error& error) {
        emit failed(errorText(error));
    }
}

} // namespace understudy::ui
