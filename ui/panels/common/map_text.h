#pragma once

#include "ui/document/map_faults.h"

namespace understudy::ui {

/// Two words for a table's cell: "wrong side".
QString mapFaultWords(const MapFault& fault);
/// A sentence that says why.
QString mapFaultText(const MapFault& fault, const Skeleton& skeleton, const RoleMap& roles);

} // namespace understudy::ui
