#include "core/platform/system.h"

#include <chrono>
#include <cstdio>
#include <ctime>
#include <fcntl.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace shears {
namespace {

using Clock = std::chrono::steady_clock;

/// Before any of our code runs the process does little but compute, so the processor time used so far is its age.
const Clock::time_point processStart =
    Clock::now() - std::chrono::microseconds(std::clock() * 1'000'000LL / CLOCKS_PER_SEC);

} // namespace

double millisecondsSinceStart()
{
    return std::chrono::duration<double, std::milli>(Clock::now() - processStart).count();
}

#ifdef _WIN32

bool flushToDisk(const std::filesystem::path& file)
{
    const int handle = _wopen(file.c_str(), _O_WRONLY | _O_BINARY);
    if (handle < 0) {
        return false;
    }
    const bool flushed = _commit(handle) == 0;
    return _close(handle) == 0 && flushed;
}

bool errorStreamIsTerminal()
{
    return _isatty(_fileno(stderr)) != 0;
}

// Handles are inherited only if they are made to be.
void closeInheritedFiles() {}

bool usesWindowsShell()
{
    return true;
}

#else

bool flushToDisk(const std::filesystem::path& file)
{
    const int handle = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (handle < 0) {
        return false;
    }
    // Some network and shared-folder file systems cannot sync at all.
    const bool flushed = fsync(handle) == 0 || errno == EINVAL || errno == ENOTSUP;
    return close(handle) == 0 && flushed;
}

bool errorStreamIsTerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

void closeInheritedFiles()
{
    // A new file gets the lowest free number, so those of a starting program are far below this.
    constexpr int mostFiles = 1024;
    for (int handle = STDERR_FILENO + 1; handle < mostFiles; ++handle) {
        close(handle);
    }
}

bool usesWindowsShell()
{
    return false;
}

#endif

} // namespace shears
