#include "core/project/contact_edits.h"

#include "core/edit/edit_table.h"

namespace understudy {

bool changesFrames(const EditEntry& entry) {
    const bool timing =
        kindOf(entry.edit).group == EditGroup::Time && !std::holds_alternative<edits::Marker>(entry.edit);
    return entry.enabled && (timing || std::holds_alternative<edits::CompleteCycle>(entry.edit));
}

bool swapsSides(const EditList& edits) {
    const auto mirrors = [](const EditEntry& entry) {
        return entry.enabled && std::holds_alternative<edits::Mirror>(entry.edit);
    };
    return std::ranges::count_if(edits, mirrors) % 2 == 1;
}

std::vector<FrameRange> FrameMap::shown(FrameRange retargeted) const {
    if (origins.empty())
        return {retargeted};
    std::vector<FrameRange> stretches;
    for (int frame = 0; frame < std::ssize(origins); ++frame) {
        if (origins[frame] < retargeted.begin || origins[frame] >= retargeted.end)
            continue;
        if (stretches.empty() || stretches.back().end != frame)
            stretches.push_back({frame, frame});
        ++stretches.back().end;
    }
    return stretches;
}

FrameRange FrameMap::retargeted(FrameRange shown) const {
    if (origins.empty())
        return shown;
    FrameRange span;
    for (int frame = std::max(shown.begin, 0); frame < shown.end && frame < std::ssize(origins); ++frame)
        if (const int origin = origins[frame]; origin >= 0)
            span = {span.size() > 0 ? std::min(span.begin, origin) : origin, std::max(span.end, origin + 1)};
    return span;
}

FrameRange FrameMap::resized(FrameRange retargeted, FrameRange from, FrameRange to) const {
    const FrameRange before = this->retargeted(from);
    const FrameRange after = this->retargeted(to);
    if (after.size() == 0)
        return {};
    return {after.begin == before.begin ? retargeted.begin : after.begin,
            after.end == before.end ? retargeted.end : after.end};
}

void addCorrection(std::vector<ContactCorrection>& corrections, const ContactCorrection& correction) {
    if (correction.frames.size() <= 0)
        return;
    std::erase_if(corrections, [&](const ContactCorrection& earlier) {
        return earlier.kind == correction.kind && earlier.site == correction.site &&
               earlier.frames.begin >= correction.frames.begin && earlier.frames.end <= correction.frames.end;
    });
    corrections.push_back(correction);
}

void changeContact(std::vector<ContactCorrection>& corrections, const Contact& contact, FrameRange frames,
                   float weight) {
    const auto correct = [&](FrameRange range, float to) {
        addCorrection(corrections, {contact.kind, contact.site, range, to});
    };
    if (frames.size() <= 0) {
        correct(contact.frames, 0);
        return;
    }
    correct(frames, weight);
    correct({contact.frames.begin, std::min(frames.begin, contact.frames.end)}, 0);
    correct({std::max(frames.end, contact.frames.begin), contact.frames.end}, 0);
}

} // namespace understudy
