#pragma once

#include "app/cli/command.h"

namespace understudy::cli {

Command infoCommand();
Command mapCommand();
Command checkCommand();
Command convertCommand();
Command retargetCommand();
Command autowalkCommand();
Command crowdCommand();
Command traceCommand();
Command runCommand();
Command surfaceCommand();
Command calibrateCommand();
Command batchCommand();
Command liveCommand();
Command playCommand();

} // namespace understudy::cli
