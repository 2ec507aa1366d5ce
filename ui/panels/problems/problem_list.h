#pragma once

#include "core/rig/role.h"
#include "ui/document/item_id.h"

#include <QString>

namespace understudy::ui {

class Document;

/// From the most to the least urgent.
enum class ProblemKind : std::uint8_t { Failure, Warning, WorstFrame, Guess };

/// The dock in which a problem is mended.
enum class Remedy : std::uint8_t { Scene, Mapping, TPose, Contacts, Edits, Cast, Count };

struct Problem {
    ProblemKind kind = ProblemKind::Warning;
    QString text;
    Remedy remedy = Remedy::Scene;
    ItemId item;
    std::optional<Role> role;
    std::vector<JointRef> joints;
    std::optional<int> frame;

    bool operator==(const Problem&) const = default;
};

/// Everything that the document has to say, the most urgent first.
std::vector<Problem> problemsOf(const Document& document);

} // namespace understudy::ui
