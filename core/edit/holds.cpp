#include "core/edit/holds.h"

#include "core/anim/unique_names.h"
#include "core/base/text.h"
#include "core/edit/constraint.h"
#include "core/edit/edit_table.h"
#include "core/edit/grip.h"
#include "core/edit/lookup.h"
#include "core/edit/operations.h"
#include "core/rig/body_measures.h"

#include <fmt/format.h>

namespace understudy {
namespace {

/// A body that is not a person's is given an adult's size.
HolderSize sizeOfHolder(const Character& character) {
    if (!isHumanoid(character.roles))
        return {};
    float top = 1.2F * character.referencePosition(Role::LeftUpperArm).y();
    for (const Transform& joint : character.reference.world.joints)
        top = std::max(top, joint.translation.y());
    return {top, edits::fistOf(character, Side::Right).width};
}

void markHold(edits::Editing& editing, FrameRange frames, const std::string& joint) {
    if (const FrameRange range = edits::rangeIn(editing.take.clip, frames); frames != edits::wholeClip)
        editing.markEnds(range, joint);
}

class HoldSolver {
public:
    HoldSolver(Take& take, const EditList& list, std::span<const EditStep> steps, const HoldContext& context,
               Anchors& anchors, std::vector<Thing>& things)
        : take_(take), character_(take.character), list_(list), context_(context), anchors_(anchors), things_(things),
          steps_(steps) {}

    void solve(Diagnostics& diagnostics) {
        forEach<edits::Attach>([&](std::size_t entry, const edits::Attach& edit) { attach(entry, edit); });
        nameThings();
        gatherCarries();
        forEach<edits::Constrain>([&](std::size_t entry, const edits::Constrain& edit) {
            if (const std::optional<edits::Constraint> constraint = constraintOf(entry, edit)) {
                edits::meetConstraint(take_, *constraint, diagnostics);
                for (Thing& thing : things_)
                    carryThing(thing, take_);
            }
        });
    }

private:
    /// The entries that pass one thing along.
    struct ThingEntries {
        std::string name;
        std::shared_ptr<const ThingShape> shape;
        std::vector<Carry> entries;
    };

    template <class Kind, class Visit>
    void forEach(Visit visit) {
        for (std::size_t entry = 0; entry < list_.size(); ++entry) {
            const Kind* edit = list_[entry].enabled ? std::get_if<Kind>(&list_[entry].edit) : nullptr;
            try {
                if (edit != nullptr)
                    visit(entry, *edit);
            } catch (const Error& error) {
                throw EditError(entry, error.where().file.empty() ? Location{character_.file} : error.where(),
                                fmt::format("{}: {}", kindOf(list_[entry].edit).name, error.cause()));
            }
        }
    }

    /// For each frame of the take, whether it shows one of an entry's. A range with no end has those that a later edit
    /// brings from elsewhere too.
    std::vector<bool> heldFrames(std::size_t entry, FrameRange frames) const {
        const TimeMap later = timeOf(steps_.subspan(entry));
        const int before = framesBefore(steps_, entry, take_.clip.frameCount());
        std::vector<bool> held(take_.clip.frameCount());
        for (int frame = 0; frame < std::ssize(held); ++frame) {
            const Moment moment = later[frame];
            held[frame] = moment.clip == Moment::ownClip
                              ? moment.nearest(before) >= frames.begin && moment.nearest(before) < frames.end
                              : frames.end == edits::clipEnd;
        }
        return held;
    }

    bool isMirroredAfter(std::size_t entry) const {
        const auto mirrors = [](const EditEntry& one) {
            return one.enabled && std::holds_alternative<edits::Mirror>(one.edit);
        };
        return std::ranges::count_if(std::span(list_).subspan(entry), mirrors) % 2 == 1;
    }

    JointIndex jointOf(std::size_t entry, const std::string& name) const {
        const JointIndex joint = edits::holderNamed(character_, name);
        for (const Role role : allOf<Role>())
            if (character_.roles[role] == joint && character_.roles.has(mirrored(role)) && isMirroredAfter(entry))
                return character_.roles[mirrored(role)];
        return joint;
    }

    template <class Kind>
    Kind asMirrored(std::size_t entry, Kind edit) const {
        if (isMirroredAfter(entry)) {
            edit.offset = mirroredInX(edit.offset);
            edit.turn = Quat(edit.turn.w(), edit.turn.x(), -edit.turn.y(), -edit.turn.z());
        }
        return edit;
    }

    void attach(std::size_t entry, const edits::Attach& edit) {
        if (!context_.shapeOf)
            throw Error("a thing is attached to the result, so put this among the edits after the retarget");
        const auto isFree = [&](const ThingEntries& passing) {
            return std::ranges::all_of(passing.entries, [&](const Carry& other) {
                const FrameRange& taken = other.edit.frames;
                return other.edit.mesh == edit.mesh &&
                       (taken.end <= edit.frames.begin || taken.begin >= edit.frames.end);
            });
        };
        auto passing = std::ranges::find_if(passings_, isFree);
        if (passing == passings_.end())
            passing =
                passings_.insert(passing, {toUtf8(edit.mesh.stem()), context_.shapeOf(edit, sizeOfHolder(character_))});
        passing->entries.push_back({entry, asMirrored(entry, edit), jointOf(entry, edit.to)});
    }

    /// Each thing is named after its file, and differently from every joint.
    void nameThings() {
        std::vector<std::string> names;
        for (const Joint& joint : character_.skeleton.joints())
            names.push_back(joint.name);
        for (const ThingEntries& passing : passings_)
            names.push_back(validUtf8(passing.name));
        names = uniqueNames(std::move(names), "thing");
        for (std::size_t i = 0; i < passings_.size(); ++i)
            passings_[i].name = names[character_.skeleton.size() + i];
    }

    /// A thing all of whose frames have been cut away is left out.
    void gatherCarries() {
        for (const ThingEntries& passing : passings_) {
            Thing thing{passing.name, passing.shape};
            std::map<std::size_t, std::vector<bool>> held;
            for (const Carry& one : passing.entries)
                held[one.entry] = heldFrames(one.entry, one.edit.frames);
            for (int frame = 0; frame < take_.clip.frameCount(); ++frame) {
                const auto holds = [&](const Carry& one) -> bool { return held[one.entry][frame]; };
                const auto holder = std::find_if(passing.entries.rbegin(), passing.entries.rend(), holds);
                if (holder == passing.entries.rend())
                    continue;
                if (thing.carries.empty() || thing.carries.back().entry != holder->entry ||
                    thing.carries.back().frames.end != frame)
                    thing.carries.emplace_back(*holder).frames.begin = frame;
                thing.carries.back().frames.end = frame + 1;
            }
            if (!thing.carries.empty())
                carryThing(things_.emplace_back(std::move(thing)), take_);
        }
    }

    /// What carries reference space along with a joint.
    Transform carrierAt(JointIndex joint, int frame) const {
        return worldTransform(character_.skeleton, take_.clip.frame(frame), joint) *
               character_.reference.world[joint].inverse();
    }

    [[noreturn]] void refuseTarget(const std::string& name) const {
        std::string known;
        for (const ThingEntries& passing : passings_)
            known += ", or " + passing.name;
        for (const Take* prop : context_.props)
            known += ", or " + prop->character.skeleton[0].name;
        throw Error(fmt::format("there is no joint, prop or attached thing {}; give a joint's name, a role such as "
                                "rightHand{}",
                                excerpt(name), known));
    }

    /// Sets the goals to the places of the target itself. Returns the thing, if it is one.
    const Thing* aimAt(std::size_t entry, const std::string& name, edits::Constraint& constraint) const {
        const int count = take_.clip.frameCount();
        constraint.carriers.assign(count, noJoint);
        if (const auto thing = std::ranges::find(things_, name, &Thing::name); thing != things_.end()) {
            constraint.goals = thing->track;
            for (const Carry& carry : thing->carries)
                std::fill_n(constraint.carriers.begin() + carry.frames.begin, carry.frames.size(), carry.joint);
            return &*thing;
        }
        if (character_.skeleton.findLabel(name) != noJoint || roleFromName(name)) {
            const JointIndex target = jointOf(entry, name);
            if (character_.skeleton.isAncestor(constraint.joint, target))
                throw Error(fmt::format("{} moves with the joint that is to follow it; constrain it to another",
                                        excerpt(name)));
            constraint.carriers.assign(count, target);
            for (int frame = 0; frame < count; ++frame)
                constraint.goals.push_back(carrierAt(target, frame));
            return nullptr;
        }
        const auto prop =
            std::ranges::find(context_.props, name, [](const Take* one) { return one->character.skeleton[0].name; });
        if (prop == context_.props.end())
            refuseTarget(name);
        for (int frame = 0; frame < count; ++frame)
            constraint.goals.push_back((*prop)->clip.frame(std::min(frame, (*prop)->clip.frameCount() - 1))[0]);
        return nullptr;
    }

    /// Empty when none of its frames are left, or none of its thing's.
    std::optional<edits::Constraint> constraintOf(std::size_t entry, const edits::Constrain& typed) {
        const edits::Constrain edit = asMirrored(entry, typed);
        if (std::ranges::count(passings_, edit.to, &ThingEntries::name) >
            std::ranges::count(things_, edit.to, &Thing::name))
            return std::nullopt;
        edits::Constraint constraint{
            .joint = jointOf(entry, edit.joint), .held = heldFrames(entry, edit.frames), .ease = edit.ease};
        const Thing* thing = aimAt(entry, edit.to, constraint);
        for (std::size_t frame = 0; frame < constraint.held.size(); ++frame) // It may have taken the thing over.
            if (const JointIndex carrier = constraint.carriers[frame];
                carrier != noJoint && character_.skeleton.isAncestor(constraint.joint, carrier))
                constraint.held[frame] = false;
        const auto first =
            static_cast<int>(std::find(constraint.held.begin(), constraint.held.end(), true) - constraint.held.begin());
        if (first == std::ssize(constraint.held))
            return std::nullopt;

        const std::optional<Side> side = edits::wristAt(character_, constraint.joint);
        constraint.twoHanded = thing != nullptr && side && !edit.keep;
        const Transform& reference = character_.reference.world[constraint.joint];
        Transform anchor = constraint.goals[first].inverse() * carrierAt(constraint.joint, first);
        if (thing != nullptr && side && !edit.keep)
            anchor = secondGrip(*thing->shape, character_, *side);
        else if (!isMirroredAfter(entry))
            anchor = anchors_.try_emplace(entry, anchor).first->second;
        const Transform local = anchor * adjustment(edit.offset, edit.turn, reference.translation) * reference;
        for (Transform& goal : constraint.goals)
            goal = goal * local;
        return constraint;
    }

    Take& take_;
    const Character& character_;
    const EditList& list_;
    const HoldContext& context_;
    Anchors& anchors_;
    std::vector<Thing>& things_;
    std::span<const EditStep> steps_;
    std::vector<ThingEntries> passings_;
};

} // namespace

// In its place in the list a hold only closes the fingers, so that a later edit may pose them further.
void edits::perform(const Attach& edit, Editing& editing) {
    const Character& character = editing.take.character;
    if (edit.mesh.empty())
        throw Error("it names no mesh; give a file, or the built-in sword");
    const std::optional<Side> side = handAt(character, holderNamed(character, edit.to));
    markHold(editing, edit.frames, edit.to);
    editing.hasThings = true;
    if (side && edit.fingers)
        closeFingers(editing.take, *side, edit.frames, edit.ease);
}

void edits::perform(const Constrain& edit, Editing& editing) {
    const Character& character = editing.take.character;
    const std::optional<Side> side = wristAt(character, jointNamed(character, edit.joint));
    markHold(editing, edit.frames, edit.joint);
    const bool toJoint = character.skeleton.findLabel(edit.to) != noJoint || roleFromName(edit.to);
    if (side && editing.hasThings && !toJoint && !edit.keep)
        closeFingers(editing.take, *side, edit.frames, edit.ease);
}

bool isHold(const EditEntry& entry) {
    return entry.enabled &&
           (std::holds_alternative<edits::Attach>(entry.edit) || std::holds_alternative<edits::Constrain>(entry.edit));
}

void meetHolds(Take& take, const EditList& list, std::span<const EditStep> steps, const HoldContext& context,
               Anchors& anchors, std::vector<Thing>& things, Diagnostics& diagnostics) {
    assert(steps.size() >= list.size());
    HoldSolver(take, list, steps, context, anchors, things).solve(diagnostics);
}

} // namespace understudy
