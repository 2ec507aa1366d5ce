#pragma once

namespace understudy::cli {

/// From now on, the first Ctrl+C or request to terminate is only noted. A second one ends the program at once.
void catchInterrupt();
bool interrupted();

} // namespace understudy::cli
