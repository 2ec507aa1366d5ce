#include "ui/shell/things_card.h"

#include "core/edit/grip.h"
#include "ui/document/document.h"
#include "ui/document/thing_changes.h"
#include "ui/document/view_state.h"
#include "ui/jobs/error_text.h"
#include "ui/jobs/job_runner.h"
#include "ui/shell/file_types.h"
#include "ui/shell/floating_card.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/parts.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QMenu>
#include <QPushButton>

namespace understudy::ui {
namespace {

/// A mesh with fewer joints than this is no character, though a bow or a gun may have a few.
constexpr int fewestCharacterJoints = 10;

void appendHold(Document& document, ViewState& view, const QString& label, const Edit& edit) {
    document.change(label, [&](Project& project) { project.clip().edits.push_back({edit}); });
    ToolOptions options = view.toolOptions();
    options.currentEdit = static_cast<int>(document.project().clip().edits.size()) - 1;
    view.setToolOptions(options);
}

/// Parts that each ride on a node are a puppet, unless they are put into a hand.
bool holdsThing(const std::filesystem::path& file, bool intoHand) {
    try {
        Diagnostics unheard;
        const Asset asset = readAsset({file}, unheard);
        return asset.mesh &&
               (asset.skeleton.size() < fewestCharacterJoints ||
                (intoHand && asset.clip.empty() && std::ranges::all_of(asset.mesh->parts, &MeshPart::rigidProp)));
    } catch (const Error&) {
        return true; // It has no skeleton. If it has no mesh either, the attachment says so.
    }
}

class ThingsCard : public FloatingCard {
    Q_DECLARE_TR_FUNCTIONS(ThingsCard)

public:
    ThingsCard(Viewport& viewport, Document& document, ViewState& view)
        : FloatingCard(viewport, Qt::AlignBottom | Qt::AlignHCenter), document_(document), view_(view) {
        setObjectName("thingsCard");
        attach_->menu()->addAction(tr("A mesh…"), this, [this] {
            if (const QString file = chooseFile(window(), tr("Attach a mesh"),
                                                {fileTypeOf(tr("Meshes"), {FileKind::Mesh, FileKind::Character})});
                !file.isEmpty())
                attach(toPath(file));
        });
        attach_->menu()->addAction(tr("The built-in sword"), this, [this] { attach("sword"); });
        connect(constrain_->menu(), &QMenu::aboutToShow, this, [this] { offerTargets(); });
        setLayout(makeRow({attach_, second_, handOver_, putDown_, constrain_}));
        layout()->setContentsMargins(8, 6, 8, 6);
        for (const auto signal : {&ViewState::toolChanged, &ViewState::selectionChanged})
            connect(&view, signal, this, [this] { follow(); });
        connect(&view, &ViewState::frameChanged, this, [this] { follow(); });
        connect(&document, &Document::derivedChanged, this, [this] { follow(); });
        follow();
    }

private:
    /// Null while it has no motion.
    std::shared_ptr<const Result> result() const {
        std::shared_ptr<const Result> made = document_.result(document_.output());
        return made && made->take && !made->take->clip.empty() ? made : nullptr;
    }

    const Character& character() const { return result()->take->character; }

    JointIndex selected() const {
        const JointRef joint = view_.selection();
        const bool ours = result() && joint.item == document_.output() && joint.joint < character().skeleton.size();
        return ours ? handOrJoint(character(), joint.joint) : noJoint;
    }

    std::shared_ptr<const Thing> thing() const {
        return result() ? chosenThing(*result(), selected(), view_.frame(), view_.toolOptions().currentEdit) : nullptr;
    }

    /// The hand that does not hold the thing.
    JointIndex freeHand() const {
        return thing() ? otherHand(character(), nearestCarry(*thing(), view_.frame()).joint) : noJoint;
    }

    /// The selected joint, unless that has the thing already.
    JointIndex taker() const {
        const Carry* carry = thing() ? thing()->carryAt(view_.frame()) : nullptr;
        return selected() != noJoint && (carry == nullptr || carry->joint != selected()) ? selected() : freeHand();
    }

    void follow() {
        setVisible(view_.tool() == Tool::Things);
        if (isHidden())
            return;
        const bool carried = thing() && thing()->carryAt(view_.frame()) != nullptr;
        attach_->setEnabled(result() != nullptr);
        second_->setEnabled(thing() && edits::wristAt(character(), freeHand()));
        handOver_->setEnabled(thing() && taker() != noJoint);
        handOver_->setText(carried || !thing() ? tr("Hand over") : tr("Pick up"));
        putDown_->setEnabled(carried);
        constrain_->setEnabled(selected() != noJoint);
    }

    void attach(const std::filesystem::path& mesh) {
        if (!result())
            return;
        const JointIndex joint = selected() != noJoint ? selected() : edits::holdingJoint(character(), Side::Right);
        if (joint == noJoint)
            document_.showError(tr("Could not attach it"), tr("Click the joint that is to carry it first."));
        else
            attachThing(document_, view_, mesh, joint);
    }

    void constrain(JointIndex joint, const std::string& target) {
        const FrameRange frames = view_.loopRange();
        appendHold(document_, view_, tr("Constrain %1").arg(toQt(character().skeleton[joint].name)),
                   edits::Constrain{editNameOf(character(), joint),
                                    target,
                                    {frames.begin, frames.end == view_.frameCount() ? edits::clipEnd : frames.end}});
    }

    void offerTargets() {
        QMenu& menu = *constrain_->menu();
        menu.clear();
        const auto offer = [&](const QString& text, const std::string& target) {
            menu.addAction(tr("To %1").arg(text).replace('&', "&&"), this, [this, target] {
                if (selected() != noJoint)
                    constrain(selected(), target);
            });
        };
        for (const std::shared_ptr<const Thing>& one : result()->things)
            offer(toQt(one->name), one->name);
        if (const std::shared_ptr<const MadeClip> ensemble = document_.ensemble())
            for (const PlayedProp& prop : ensemble->props)
                offer(toQt(prop.source->character.skeleton[0].name), prop.source->character.skeleton[0].name);
        menu.addSeparator();
        for (const Role role : {Role::LeftHand, Role::RightHand, Role::Head, Role::Chest, Role::Hips,
                                Role::LeftUpperLeg, Role::RightUpperLeg, Role::LeftFoot, Role::RightFoot})
            if (character().roles.has(role) && !character().skeleton.isAncestor(selected(), character().roles[role]))
                offer(tr("the %1").arg(spokenName(roleName(role)).toLower()), std::string(roleName(role)));
    }

    void pass(const QString& label, JointIndex to) {
        if (!document_.previewCurrent()) {
            document_.showStatus(tr("The last change is still being worked out; try again in a moment."));
            return;
        }
        try {
            EditList list = document_.project().clip().edits;
            passThing(list, *result(), *thing(), view_.frame(), to);
            document_.change(label.arg(toQt(thing()->name)), [&](Project& project) { project.clip().edits = list; });
        } catch (const Error& error) {
            document_.showError(tr("Could not do that"), errorText(error));
        }
    }

    Document& document_;
    ViewState& view_;
    QPushButton* attach_ = makeMenuButton("thingAttach", tr("Attach"),
                                          tr("Attach a thing to the selected joint, or else to the right hand"));
    QPushButton* second_ =
        makeButton("thingSecondHand", tr("Both hands"), tr("Put the other hand on the thing, over the selected range"),
                   [this] { constrain(freeHand(), thing()->name); });
    QPushButton* handOver_ = makeButton("thingHandOver", tr("Hand over"),
                                        tr("From this frame on, the selected joint carries it, or else the other hand"),
                                        [this] { pass(tr("Hand over %1"), taker()); });
    QPushButton* putDown_ = makeButton("thingPutDown", tr("Put down"), tr("From this frame on, it lies where it is"),
                                       [this] { pass(tr("Put down %1"), noJoint); });
    QPushButton* constrain_ =
        makeMenuButton("thingConstrain", tr("Constrain"),
                       tr("Keep the selected joint on a thing, a prop or another joint, over the selected range"));
};

} // namespace

void addThingsCard(Viewport& viewport, Document& document, ViewState& view) {
    if (viewport.available())
        new ThingsCard(viewport, document, view);
}

void attachThing(Document& document, ViewState& view, const std::filesystem::path& mesh, JointIndex joint) {
    const std::shared_ptr<const Take> take = document.shown(document.output());
    const JointIndex carrier = handOrJoint(take->character, joint);
    view.select({document.output(), carrier});
    appendHold(document, view, QObject::tr("Attach %1").arg(pathText(mesh.filename())),
               edits::Attach{mesh, editNameOf(take->character, carrier)});
    view.setPlaying(false);
    view.setTool(Tool::Things);
}

void attachOrOpen(Document& document, ViewState& view, const std::filesystem::path& file, JointRef joint,
                  const std::function<void()>& open) {
    const std::shared_ptr<const Take> take = document.shown(joint.item);
    if (!take || joint.joint >= take->character.skeleton.size()) {
        open();
        return;
    }
    const bool intoHand = edits::handAt(take->character, handOrJoint(take->character, joint.joint)).has_value();
    const auto work = [&document, &view, file, joint, open, take, intoHand](const JobContext& job) {
        const bool isSkin = !take->character.mesh && !intoHand && kindOfFile(file) == FileKind::Mesh;
        job.deliver([&document, &view, file, joint, open, take, isThing = !isSkin && holdsThing(file, intoHand)] {
            const std::shared_ptr<const Take> now = document.shown(document.output());
            if (isThing && now && sameRig(now->character.skeleton, take->character.skeleton))
                attachThing(document, view, file, joint.joint);
            else
                open();
        });
    };
    document.jobs().start(
        {.title = QObject::tr("Reading %1").arg(pathText(file.filename())), .owner = &view, .work = work});
}

} // namespace understudy::ui
