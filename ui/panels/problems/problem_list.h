#pragma once

#include "core/project/project.h"
#include "ui/document/item_id.h"

#include <QStringList>

namespace understudy::ui {

class Document;

/// From the most to the least urgent.
enum class ProblemKind : std::uint8_t { Failure, Warning, Flaw, Guess };

/// The dock in which a problem is mended.
enum class Remedy : std::uint8_t { Scene, Mapping, TPose, Contacts, Edits, Cast, Count };

/// What a problem's button does. The first only opens its dock.
enum class Fix : std::uint8_t { OpenDock, DropFirstFrame, KeepContacts, DragJoint };

/// A frame at which a problem shows.
struct Occurrence {
    int frame = 0;
    std::optional<Role> role;
    QString text;

    bool operator==(const Occurrence&) const = default;
};

/// One thing to do, which gathers all that has the same cure.
struct Problem {
    QString topic; ///< The same for as long as it is the same problem, whatever its figures are.
    ProblemKind kind = ProblemKind::Warning;
    QString title;
    QStringList details;
    Remedy remedy = Remedy::Scene;
    ItemId item;
    Fix fix = Fix::OpenDock;
    std::vector<JointRef> joints;
    std::vector<Occurrence> occurrences; ///< The worst first.
    bool ignored = false;

    bool isToDo() const { return kind != ProblemKind::Guess && !ignored; }
    bool operator==(const Problem&) const = default;
};

/// Everything that the document has to say, the most urgent first.
std::vector<Problem> problemsOf(const Document& document);

/// Trims the first frame off, where no other edit's frames are shifted by it.
void dropFirstFrame(ClipRecipe& clip);

} // namespace understudy::ui
