#include "ui/panels/problems/problem_list.h"

#include "core/import/doubts.h"
#include "core/project/ensemble.h"
#include "core/rig/body_measures.h"
#include "ui/document/document.h"
#include "ui/panels/common/fault_text.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

#include <set>

namespace understudy::ui {
namespace {

class ProblemFinder {
    Q_DECLARE_TR_FUNCTIONS(ProblemFinder)

public:
    explicit ProblemFinder(const Document& document) : document_(document) {}

    std::vector<Problem> find() {
        for (const ItemId id : document_.items()) {
            if (const auto loaded = document_.loaded(id))
                addLoaded(id, *loaded);
            if (const auto result = document_.result(id);
                result && (id.kind == ItemKind::Character || id == document_.output()))
                addResult(id, *result);
        }
        if (const auto ensemble = document_.ensemble())
            addEnsemble(*ensemble);
        if (const auto analysis = document_.analysis(); analysis && analysis->quality)
            addWorstFrames(analysis->quality->after);
        std::ranges::stable_sort(problems_, {}, &Problem::kind);
        return std::move(problems_);
    }

private:
    /// With the file's name but not its folder, as the dock is narrow.
    QString shortText(ItemId id, const Location& where, const std::string& message) const {
        const std::filesystem::path name =
            where.file.empty() ? pathFromUtf8(itemOf(document_.project(), id).asset.label()) : where.file.filename();
        return inWindowWords(toQt(locatedMessage({name, where.line}, message)));
    }

    void addDiagnostics(ItemId id, const Diagnostics& diagnostics, Remedy remedy) {
        for (const Diagnostic& entry : diagnostics.all())
            if (said_.emplace(entry.where.file, entry.message).second)
                problems_.push_back({entry.severity == Severity::Note ? ProblemKind::Guess : ProblemKind::Warning,
                                     shortText(id, entry.where, entry.message), remedy, id});
    }

    void addFailure(ItemId id, const std::optional<Error>& error, Remedy remedy) {
        if (error)
            problems_.push_back({ProblemKind::Failure, shortText(id, error->where(), error->cause()), remedy, id});
    }

    void addLoaded(ItemId id, const Loaded& loaded) {
        addFailure(id, loaded.error ? loaded.error : loaded.surfaceError, Remedy::Scene);
        addDiagnostics(id, loaded.diagnostics, Remedy::Scene);
        if (!loaded.take)
            return;
        if (id == document_.source() && loaded.take->clip.empty())
            addFailure(id, Error("it holds no motion. In the Scene dock, make it a character."), Remedy::Scene);
        const bool retargeting = document_.source().valid() && document_.target().valid();
        if (retargeting && (id == document_.source() || id == document_.target()))
            addChecks(id, loaded.take->character);
    }

    void addResult(ItemId id, const Result& result) {
        addFailure(id, result.error, result.failedEdit || result.failedSourceEdit ? Remedy::Edits : Remedy::Mapping);
        addDiagnostics(id, result.diagnostics, Remedy::Contacts);
    }

    /// A failure of one of its figures is listed with that figure.
    void addEnsemble(const MadeClip& ensemble) {
        if (std::ranges::count(problems_, ProblemKind::Failure, &Problem::kind) == 0)
            addFailure(document_.source(), ensemble.error, Remedy::Cast);
        addDiagnostics(document_.source(), ensemble.diagnostics, Remedy::Cast);
    }

    std::vector<JointRef> shownJoints(ItemId id, const std::vector<JointIndex>& joints) const {
        std::vector<JointRef> shown;
        for (const JointIndex joint : joints)
            if (const JointRef ref = document_.shownJoint(id, joint); ref.joint != noJoint)
                shown.push_back(ref);
        return shown;
    }

    /// A retarget warns of these too, but here they lead to their joints, and are listed even when it fails.
    void addChecks(ItemId id, const Character& character) {
        const Party party = id.kind == ItemKind::Take ? Party::Source : Party::Target;
        for (const MappingProblem& fault : checkMapping(character)) {
            said_.emplace(character.file, failureText(fault, party));
            problems_.push_back({ProblemKind::Warning, shortText(id, {}, fault.message), Remedy::Mapping, id,
                                 fault.role, shownJoints(id, fault.joints)});
        }
        for (const PoseCheck& check : checkPose(character, character.reference.world, 0.0F)) {
            if (check.passed() || !hasLimbs(character.roles))
                continue;
            said_.emplace(character.file, failureText(check, party));
            const std::string message = fmt::format("the T-pose misses “{}” by {:.1f}{}", check.title, check.error,
                                                    check.unit == CheckUnit::Degrees ? "°" : " cm");
            problems_.push_back({ProblemKind::Warning, shortText(id, {}, message), Remedy::TPose, id, std::nullopt,
                                 shownJoints(id, check.joints)});
        }
        Diagnostics doubts;
        warnOfDoubts(character, party, doubts);
        addDiagnostics(id, doubts, Remedy::Mapping);
    }

    void addWorstFrames(const Quality& quality) {
        for (const Measure measure : allOf<Measure>())
            for (const WorstFrame& worst : quality[measure].worstFrames) {
                const QString text = tr("Frame %1: %2").arg(worst.frame).arg(faultText(measure, worst));
                problems_.push_back({ProblemKind::WorstFrame,
                                     text,
                                     Remedy::Contacts,
                                     document_.target(),
                                     roleOf(worst.part),
                                     {},
                                     worst.frame});
            }
    }

    const Document& document_;
    std::vector<Problem> problems_;
    std::set<std::pair<std::filesystem::path, std::string>> said_; ///< So that no message is listed twice.
};

} // namespace

std::vector<Problem> problemsOf(const Document& document) {
    return ProblemFinder(document).find();
}

} // namespace understudy::ui
