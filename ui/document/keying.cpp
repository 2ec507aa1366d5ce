#include "ui/document/keying.h"

#include "core/edit/edit_table.h"
#include "core/edit/joint_ik.h"
#include "core/edit/lookup.h"

namespace understudy::ui {
namespace {

template <class... Kinds>
bool isOneOf(const Edit& edit) {
    return (std::holds_alternative<Kinds>(edit) || ...);
}

/// The frames over which the entry holds this joint still, if it does.
std::optional<FrameRange> pinnedFrames(const EditEntry& entry, const Character& character, JointIndex joint) {
    const auto frames = [&]<class Kind>(const Kind& edit) -> std::optional<FrameRange> {
        if constexpr (std::is_same_v<Kind, edits::PinLimb> || std::is_same_v<Kind, edits::DragJoint>)
            if (entry.enabled && edit.mode == edits::PinMode::Pin && edits::findJoint(character, edit.joint) == joint)
                return edit.frames;
        return std::nullopt;
    };
    return std::visit(frames, entry.edit);
}

void putEntry(EditList& list, std::size_t entry, const Edit& edit) {
    if (entry < list.size())
        list[entry].edit = edit;
    else
        list.push_back({edit});
}

/// The list's length when there is none. Entries before `first` do not count.
std::size_t keyableLayer(const EditList& list, int chosen, std::size_t first, KeyUse use) {
    const auto takesKeys = [&](std::size_t entry) {
        return entry >= first && editableInGraph(list, entry) && (use == KeyUse::Graph || editableInView(list, entry));
    };
    if (chosen >= 0 && takesKeys(chosen))
        return chosen;
    for (std::size_t entry = list.size(); entry-- > 0;)
        if (takesKeys(entry))
            return entry;
    return list.size();
}

} // namespace

bool editableInView(const EditList& list, std::size_t entry) {
    using namespace edits;
    if (entry >= list.size() || !list[entry].enabled)
        return false;
    return std::ranges::all_of(std::span(list).subspan(entry + 1), [](const EditEntry& later) {
        const bool poses = kindOf(later.edit).group == EditGroup::Posing && !isOneOf<PastePose>(later.edit);
        return !later.enabled || poses || isOneOf<Marker, Smooth, Scale, SetOrder>(later.edit);
    });
}

bool editableInGraph(const EditList& list, std::size_t entry) {
    if (entry >= list.size() || !list[entry].enabled || !isOneOf<edits::Layer>(list[entry].edit))
        return false;
    return std::ranges::none_of(std::span(list).subspan(entry + 1), [](const EditEntry& later) {
        return later.enabled && (kindOf(later.edit).group == EditGroup::Skeleton || isOneOf<edits::Mirror>(later.edit));
    });
}

edits::Layer newLayer(const EditList& list, const ToolOptions& options) {
    const auto layers = std::ranges::count_if(list, isOneOf<edits::Layer>, &EditEntry::edit);
    return {.name = QObject::tr("Layer %1").arg(layers + 1).toStdString(), .falloff = options.ease + 1};
}

void Keying::addKeyAt(edits::Layer& to, int shownFrame) const {
    if (const Moment moment = time[shownFrame]; moment.clip == Moment::ownClip)
        addKey(to, take->character, control, moment.nearest(layerFrames()), layerFrames());
}

void Keying::store(Project& project, const std::function<void(edits::Layer&)>& change) const {
    EditList& list = project.clip().edits;
    edits::Layer changed = layer;
    change(changed);
    if (pin)
        putEntry(list, pinEntry, *pin);
    putEntry(list, entry, changed);
}

void Keying::pose(Project& project, PoseChange change) const {
    change.frame = frame;
    if (!pin || change.moveWorld.isZero(0)) {
        store(project, [&](edits::Layer& keyed) { keyChange(keyed, *take, control, range, change); });
        return;
    }
    Edit moved = *pin;
    auto* limb = std::get_if<edits::PinLimb>(&moved);
    (limb != nullptr ? limb->offsetWorld : std::get<edits::DragJoint>(moved).offsetWorld) += change.moveWorld;
    putEntry(project.clip().edits, pinEntry, moved);
}

void Keying::choose(ViewState& view) const {
    ToolOptions options = view.toolOptions();
    options.currentEdit = static_cast<int>(pin ? pinEntry : entry);
    view.setToolOptions(options);
}

std::optional<Keying> keyingOf(const Document& document, const ViewState& view, JointIndex joint, KeyUse use) {
    const std::shared_ptr<const Take> take = document.shown(document.output());
    if (!take || take->clip.empty() || joint < 0 || joint >= take->character.skeleton.size())
        return {};
    const Character& character = take->character;
    const EditList& list = document.project().clip().edits;
    const ToolOptions& options = view.toolOptions();
    const int count = take->clip.frameCount();
    Keying keying{.take = take, .control = {joint, options.ik}, .frame = std::min(view.frame(), count - 1)};
    const FrameRange frames = options.overRange ? options.frames : FrameRange{keying.frame, keying.frame + 1};
    keying.range = {{std::min(frames.begin, count - 1), std::min(frames.end, count)}, options.ease};

    const bool shows = use == KeyUse::Show || use == KeyUse::Graph;
    // A pin would undo a drag that came before it.
    std::size_t afterPins = 0;
    const bool pins =
        !shows && view.tool() == Tool::Pose && options.overRange && options.pinMode == edits::PinMode::Pin;
    keying.pinEntry = list.size();
    for (std::size_t entry = 0; !shows && entry < list.size(); ++entry)
        if (const std::optional<FrameRange> held = pinnedFrames(list[entry], character, joint)) {
            afterPins = entry + 1;
            keying.pinEntry = *held == frames && editableInView(list, entry) ? entry : keying.pinEntry;
        }
    const bool addsPin = pins && keying.pinEntry == list.size();
    if (pins)
        keying.pin = addsPin ? pinEdit(*take, joint, frames, options.ease, keying.frame) : list[keying.pinEntry].edit;
    keying.entry = addsPin ? list.size() + 1 : keyableLayer(list, options.currentEdit, afterPins, use);
    keying.layer =
        keying.entry < list.size() ? std::get<edits::Layer>(list[keying.entry].edit) : newLayer(list, options);

    if (const auto result = document.result(document.output());
        result && keying.entry < result->steps.size() && !editableInView(list, keying.entry))
        keying.time = timeOf(std::span(result->steps).subspan(keying.entry + 1));
    if (const JointIndex pelvis = edits::pelvisOf(character); use == KeyUse::Move && !options.ik)
        keying.control.reach = !character.skeleton.isAncestor(joint, std::max(pelvis, 0));
    if (shows && keying.track().keys().empty() &&
        !edits::KeyTrack(keying.layer, character, {joint, !options.ik}).keys().empty())
        keying.control.reach = !options.ik;
    return keying;
}

} // namespace understudy::ui
