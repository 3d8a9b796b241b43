#include "core/platform/system.h"

#include <chrono>
#include <csignal>
#include <ctime>

namespace shears {
namespace {

using Clock = std::chrono::steady_clock;

/// Before any of our code runs the process does little but compute, so the processor time used so far is its age.
const Clock::time_point processStart =
    Clock::now() - std::chrono::microseconds(std::clock() * 1'000'000LL / CLOCKS_PER_SEC);

volatile std::sig_atomic_t wasSignalled = 0;

void noteSignal(int signal)
{
    wasSignalled = 1;
    // Windows forgets a handler once it has called it.
    std::signal(signal, noteSignal);
}

} // namespace

double millisecondsSinceStart()
{
    return std::chrono::duration<double, std::milli>(Clock::now() - processStart).count();
}

void deferInterruptions()
{
    std::signal(SIGINT, noteSignal);
    std::signal(SIGTERM, noteSignal);
#ifdef SIGHUP
    // A terminal that closes sends this, and nohup asks that it be ignored.
    if (std::signal(SIGHUP, noteSignal) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);
    }
#endif
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN);
#endif
}

bool wasInterrupted()
{
    return wasSignalled != 0;
}

} // namespace shears
