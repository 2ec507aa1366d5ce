#pragma once

#include "core/import/understand.h"

namespace understudy {

/// Leaves of a file of several people the one that `person` counts to, from 1. With 0, a take that is to be retargeted
/// is left with the first, and any other with all. Returns how many there were.
/// Throws Error when there is no such person.
int choosePerson(Asset& asset, int person, Purpose purpose, Diagnostics& diagnostics);

} // namespace understudy
