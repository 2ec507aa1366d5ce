#include "app/cli/interrupt.h"

#include <atomic>
#include <csignal>

namespace understudy::cli {
namespace {

std::atomic<bool> interruptCame = false;

void noteInterrupt(int signal) {
    interruptCame = true;
    std::signal(signal, SIG_DFL);
}

} // namespace

void catchInterrupt() {
    for (const int signal : {SIGINT, SIGTERM})
        std::signal(signal, noteInterrupt);
}

bool interrupted() {
    return interruptCame;
}

} // namespace understudy::cli
