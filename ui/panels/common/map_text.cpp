#include "ui/panels/common/map_text.h"

#include "ui/widgets/text.h"

#include <QCoreApplication>

namespace understudy::ui {
namespace {

struct MapFaultWording {
    const char* brief;
    const char* sentence; ///< {role}, {joint} and {other} are filled in.
};

constexpr EnumArray<MapFault::Kind, MapFaultWording> mapFaultWordings{{{
    {"missing", "No joint is given for the {role}, and the motion cannot be carried over without one."},
    {"used twice", "“{joint}” cannot be both the {role} and the {other}."},
    {"wrong place", "“{joint}” cannot be the {role}, as it does not hang from the {other}."},
    {"wrong place", "“{joint}” cannot be the {role}, as the {other} does not hang from it."},
    {"no length", "“{joint}” cannot be the {role}, as it is in the same place as the {other}."},
    {"wrong side", "“{joint}” cannot be the {role}, as it is on the other side of the body."},
}}};

} // namespace

QString mapFaultWords(const MapFault& fault) {
    return QCoreApplication::translate("MapFaults", mapFaultWordings[fault.kind].brief);
}

QString mapFaultText(const MapFault& fault, const Skeleton& skeleton, const RoleMap& roles) {
    const auto spoken = [](Role role) { return spokenName(roleName(role)).toLower(); };
    return QCoreApplication::translate("MapFaults", mapFaultWordings[fault.kind].sentence)
        .replace("{role}", spoken(fault.role))
        .replace("{other}", spoken(fault.other.value_or(fault.role)))
        .replace("{joint}", roles.has(fault.role) ? toQt(skeleton[roles[fault.role]].name) : QString());
}

} // namespace understudy::ui
