#pragma once

#include "core/quality/report.h"

#include <QString>

namespace understudy::ui {

/// "2.5 cm", "12.0 cm/s", "31.0°".
QString amountText(Measure measure, float value);
/// "left hand is 4.1 cm inside the trunk".
QString faultText(Measure measure, const Reading& reading);
/// What the measure says, for a tool tip.
QString measureHelp(Measure measure);

} // namespace understudy::ui
