#include "ui/panels/timeline/lanes.h"

#include "core/edit/posing.h"
#include "ui/panels/common/panel.h"

namespace understudy::ui {
namespace {

/// Adds a copy of `look` for each run of frames in which one side's contact holds.
void addContactRuns(TimeLanes::Lane& lane, const ContactTrack& contacts, EnumArray<Side, bool> FrameContacts::*contact,
                    Side side, TimeLanes::Bar look) {
    bool open = false;
    for (int frame = 0; frame < std::ssize(contacts); ++frame) {
        const bool holds = (contacts[frame].*contact)[side];
        if (holds && !open) {
            look.frames.begin = frame;
            lane.bars.push_back(look);
        }
        if (holds)
            lane.bars.back().frames.end = frame + 1;
        open = holds;
    }
}

} // namespace

std::vector<TimeLanes::Lane> foundContactLanes(const ContactTrack& contacts) {
    std::vector<TimeLanes::Lane> lanes;
    TimeLanes::Lane touches{QObject::tr("Touches")};
    for (const Side side : allOf<Side>()) {
        const QString name = side == Side::Left ? QObject::tr("Left") : QObject::tr("Right");
        const QColor colour = sideColour(side);
        TimeLanes::Lane& foot = lanes.emplace_back(TimeLanes::Lane{QObject::tr("%1 foot").arg(name)});
        addContactRuns(foot, contacts, &FrameContacts::heel, side, {{}, colour, 0.5, 1, QObject::tr("Heel planted")});
        addContactRuns(foot, contacts, &FrameContacts::toe, side,
                       {{}, colour.lighter(125), 0, 0.5, QObject::tr("Toe planted")});
        const double top = side == Side::Left ? 0 : 0.5;
        addContactRuns(touches, contacts, &FrameContacts::hand, side,
                       {{}, colour, top, top + 0.5, QObject::tr("%1 hand touching").arg(name)});
    }
    lanes.push_back(std::move(touches));
    return lanes;
}

TimeLanes::Lane keysLane(const std::vector<FrameMark>& marks, const QPalette& palette) {
    TimeLanes::Lane keys{QObject::tr("Keys")};
    for (int i = 0; i < std::ssize(marks); ++i) {
        const bool isMarker = marks[i].kind == FrameMark::Kind::Marker;
        const QString text = toQt(marks[i].text);
        const QString tip = isMarker ? QObject::tr("Marker: %1") : QObject::tr("Key: %1");
        keys.marks.push_back({i, marks[i].frame, toneColour(isMarker ? Tone::Good : Tone::Doubtful, palette),
                              isMarker ? text : QString(), tip.arg(text) + QObject::tr("\nDrag it to another frame")});
    }
    return keys;
}

TimeLanes::Lane repairLane(const std::vector<FrameRange>& repaired, const QPalette& palette) {
    TimeLanes::Lane lane{QObject::tr("Repairs")};
    for (const FrameRange& run : repaired)
        lane.bars.push_back({.frames = {run.begin, run.end},
                             .colour = toneColour(Tone::Bad, palette),
                             .tip = QObject::tr("A dropout or a spike, bridged from the frames around it")});
    return lane;
}

void shiftMark(EditList& list, const FrameMark& mark, int frames) {
    const auto shift = [&](auto& edit) {
        if constexpr (requires { edit.keys; })
            slideKey(edit, mark.key, std::max(0, edit.keys.at(mark.key).frame + frames));
        else if constexpr (requires { edit.frame; })
            edit.frame = std::max(0, edit.frame + frames);
    };
    if (mark.entry != FrameMark::noEntry)
        std::visit(shift, list.at(mark.entry).edit);
}

} // namespace understudy::ui
