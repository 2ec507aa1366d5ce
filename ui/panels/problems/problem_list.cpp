#include "ui/panels/problems/problem_list.h"

#include "core/import/doubts.h"
#include "core/import/rest_pose/pose_in_file.h"
#include "core/project/ensemble.h"
#include "core/rig/body_measures.h"
#include "ui/document/document.h"
#include "ui/jobs/error_text.h"
#include "ui/panels/common/fault_text.h"
#include "ui/panels/common/map_text.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/text.h"

#include <QCoreApplication>
#include <set>

namespace understudy::ui {
namespace {

QString asSentence(QString text) {
    if (text.isEmpty())
        return text;
    text[0] = text[0].toUpper();
    return text.endsWith('.') ? text : text + '.';
}

class ProblemFinder {
    Q_DECLARE_TR_FUNCTIONS(ProblemFinder)

public:
    explicit ProblemFinder(const Document& document) : document_(document) {}

    std::vector<Problem> find() {
        for (const ItemId id : document_.items())
            if (const auto loaded = document_.loaded(id))
                addLoaded(id, *loaded);
        // All that follows from a wrong map goes away with it.
        if (!mapIsWrong_)
            addResults();
        for (Problem& problem : problems_)
            problem.ignored =
                std::ranges::count(document_.project().clip().ignoredProblems, problem.topic.toStdString()) > 0;
        std::ranges::stable_sort(problems_, {}, &Problem::kind);
        return std::move(problems_);
    }

private:
    QString nameOf(ItemId id) const { return toQt(itemOf(document_.project(), id).asset.label()); }

    /// The problem with this title, which is added if there is none yet.
    Problem& card(ProblemKind kind, const QString& title, Remedy remedy, ItemId id) {
        const QString topic = nameOf(id) + '\n' + title;
        const auto found = std::ranges::find(problems_, topic, &Problem::topic);
        return found != problems_.end() ? *found : problems_.emplace_back(Problem{topic, kind, title, {}, remedy, id});
    }

    /// The file is named only where it is not the item's own, or for its line.
    QString detail(ItemId id, const Location& where, const std::string& message) const {
        const bool own = where.file.empty() || where.file.filename() == pathFromUtf8(nameOf(id).toStdString());
        if (own && where.line == 0)
            return asSentence(inWindowWords(toQt(message)));
        return inWindowWords(toQt(locatedMessage({where.file.filename(), where.line}, message)));
    }

    void addDiagnostics(ItemId id, const Diagnostics& diagnostics, const QString& title, Remedy remedy) {
        for (const Diagnostic& entry : diagnostics.all()) {
            if (!listed_.emplace(entry.where.file, entry.message).second)
                continue;
            Problem& problem = entry.severity == Severity::Note
                                   ? card(ProblemKind::Guess, tr("Found in %1").arg(nameOf(id)), Remedy::Scene, id)
                                   : card(ProblemKind::Warning, title, remedy, id);
            problem.details << detail(id, entry.where, withCures(entry.message, entry.cures, controlOf));
        }
    }

    void addFailure(ItemId id, const std::optional<Error>& error, const QString& title, Remedy remedy) {
        if (error)
            card(ProblemKind::Failure, title, remedy, id).details
                << detail(id, error->where(), withCures(error->cause(), error->cures(), controlOf));
    }

    void addLoaded(ItemId id, const Loaded& loaded) {
        const QString name = nameOf(id);
        addFailure(id, loaded.error ? loaded.error : loaded.surfaceError, tr("%1 cannot be used").arg(name),
                   Remedy::Scene);
        addDiagnostics(id, loaded.diagnostics, tr("Check how %1 was read").arg(name), Remedy::Scene);
        if (!loaded.take)
            return;
        if (id == document_.source() && loaded.take->clip.empty())
            addFailure(id, Error("in the Scene dock, make it a character"), tr("%1 holds no motion").arg(name),
                       Remedy::Scene);
        const bool retargeting = document_.source().valid() && document_.target().valid();
        if (retargeting && (id == document_.source() || id == document_.target()) && !addMapFaults(id, *loaded.take))
            addChecks(id, *loaded.take);
    }

    /// True when there are any.
    bool addMapFaults(ItemId id, const Take& take) {
        const Character& character = take.character;
        if (goesByChains(character, itemOf(document_.project(), id)))
            return false;
        const std::vector<MapFault> faults = mapFaults(take, character.roles);
        // A rig with no limbs may go by joint pairs.
        if (faults.empty() || (!hasLimbs(character.roles) && !document_.project().clip().retarget.pairs.empty()))
            return false;
        const auto result = document_.result(document_.target());
        Problem& problem = card(result && result->error ? ProblemKind::Failure : ProblemKind::Warning,
                                tr("Some joints of %1 are mapped wrongly").arg(nameOf(id)), Remedy::Mapping, id);
        for (const MapFault& fault : faults) {
            if (fault.kind != MapFault::Kind::WrongSide)
                problem.details << mapFaultText(fault, character.skeleton, character.roles);
            else if (fault.role == Role::LeftUpperArm || fault.role == Role::LeftUpperLeg)
                problem.details << (fault.role == Role::LeftUpperArm ? tr("The left and right arms are swapped.")
                                                                     : tr("The left and right legs are swapped."));
        }
        mapIsWrong_ = true;
        return true;
    }

    /// A retarget warns of these too, but here they lead to their joints, and are listed even when it fails.
    void addChecks(ItemId id, const Take& take) {
        const Character& character = take.character;
        for (const PoseCheck& check : checkPose(character, character.reference.world, 0.0F)) {
            if (check.passed() || !hasLimbs(character.roles) || character.robot)
                continue;
            listed_.emplace(character.file, failureText(check));
            Problem& problem =
                card(ProblemKind::Warning, tr("The T-pose of %1 is off").arg(nameOf(id)), Remedy::TPose, id);
            problem.details << tr("It misses “%1” by %2%3.")
                                   .arg(toQt(check.title), tenthsText(check.error),
                                        check.unit == CheckUnit::Degrees ? "°" : " cm");
            for (const JointIndex joint : check.joints)
                if (const JointRef shown = document_.shownJoint(id, joint); shown.joint != noJoint)
                    problem.joints.push_back(shown);
        }
        Diagnostics doubts;
        warnOfDoubts(take, id.kind == ItemKind::Take ? Party::Source : Party::Target, doubts);
        addDiagnostics(id, doubts, tr("Check the map of %1").arg(nameOf(id)), Remedy::Mapping);
    }

    void addResults() {
        for (const ItemId id : document_.items()) {
            const auto result = document_.result(id);
            if (!result || (id.kind != ItemKind::Character && id != document_.output()))
                continue;
            if (result->failedEdit || result->failedSourceEdit)
                addFailure(id, result->error, tr("An edit does not fit the clip"), Remedy::Edits);
            else
                addFailure(id, result->error, tr("%1 cannot play this take").arg(nameOf(id)), Remedy::Mapping);
            addDiagnostics(id, result->diagnostics, tr("Check the result on %1").arg(nameOf(id)), Remedy::Contacts);
        }
        if (const auto ensemble = document_.ensemble()) {
            // A failure of one of its figures is listed with that figure.
            if (std::ranges::count(problems_, ProblemKind::Failure, &Problem::kind) == 0)
                addFailure(document_.source(), ensemble->error, tr("The cast cannot be put together"), Remedy::Cast);
            addDiagnostics(document_.source(), ensemble->diagnostics, tr("Check the cast"), Remedy::Cast);
        }
        addFirstFrame();
        if (const auto analysis = document_.analysis(); analysis && analysis->quality && document_.target().valid())
            addFlaws(analysis->quality->after);
    }

    void addFirstFrame() {
        const auto source = document_.shown(document_.source());
        if (!source || !startsWithTPose(*source))
            return;
        Problem& problem =
            card(ProblemKind::Warning, tr("The take starts with a T-pose"), Remedy::Edits, document_.source());
        problem.details << tr("Its first frame is no part of the motion, and shows as a jump.");
        problem.fix = Fix::DropFirstFrame;
        problem.occurrences = {{0, {}, problem.title}};
    }

    static QString flawTitle(Measure measure) {
        switch (measure) {
        case Measure::Posture:
        case Measure::Gaze:
            return tr("The posture is not the performer's");
        case Measure::HandSides:
        case Measure::GripGap:
        case Measure::GripHeight:
            return tr("The hands do not work together");
        case Measure::ContactError:
        case Measure::HoldError:
            return tr("A touch misses");
        case Measure::Penetration:
        case Measure::LimbOverlap:
            return tr("A limb passes through the body");
        case Measure::OtherOverlap:
            return tr("The body passes through something else");
        case Measure::FootSkate:
            return tr("A foot slides");
        case Measure::UnderFloor:
        case Measure::Hovering:
            return tr("The body does not meet the floor");
        case Measure::HingeLimit:
        case Measure::HingeSpeed:
            return tr("A hinge is driven too far or too fast");
        case Measure::Snap:
            return tr("A joint jerks");
        default:
            return {};
        }
    }

    void addFlaws(const Quality& quality) {
        const bool copies = document_.project().clip().retarget.method == Method::Rotations;
        for (const Measure measure : measuresByRank) {
            const std::vector<WorstFrame>& frames = quality[measure].worstFrames;
            if (frames.empty())
                continue;
            Problem& problem = card(ProblemKind::Flaw, flawTitle(measure), Remedy::Edits, document_.target());
            problem.fix = copies ? Fix::KeepContacts : Fix::DragJoint;
            for (const WorstFrame& worst : frames)
                problem.occurrences.push_back(
                    {worst.frame, roleOf(worst.part),
                     tr("Frame %1: the %2.").arg(worst.frame).arg(faultText(measure, worst))});
            problem.details << problem.occurrences[problem.occurrences.size() - frames.size()].text;
        }
    }

    const Document& document_;
    std::vector<Problem> problems_;
    std::set<std::pair<std::filesystem::path, std::string>> listed_; ///< So that no message is listed twice.
    bool mapIsWrong_ = false;
};

} // namespace

std::vector<Problem> problemsOf(const Document& document) {
    return ProblemFinder(document).find();
}

void dropFirstFrame(ClipRecipe& clip) {
    const bool countsFrames = !clip.edits.empty() || clip.correctsEditedTake;
    (countsFrames ? clip.edits : clip.sourceEdits).push_back({edits::Trim{{1, edits::clipEnd}}});
}

} // namespace understudy::ui
