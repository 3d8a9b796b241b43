// Preloaded into a program, this counts the calls that change the disk, and goes wrong at the one that
// SHEARS_FAULT_AT numbers from 1. SHEARS_FAULT says how:
//
//     kill        the process is killed before the call
//     full        from then on, whatever needs space fails
//     read-only   from then on, every change fails
//     once        that call alone fails
//     pause       that call waits until the standard input is closed
//     trace       nothing goes wrong, but each move writes `m` and each flush of a folder `f` to the standard error
//
// It reports on the standard error stream that the fault was reached, with one \a.

#include <dlfcn.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

enum class Needs { Nothing, Space };

std::string_view faultKind()
{
    const char* const kind = std::getenv("SHEARS_FAULT");
    return kind == nullptr ? "" : kind;
}

void trace(const char* letter)
{
    if (faultKind() == "trace") {
        syscall(SYS_write, STDERR_FILENO, letter, 1);
    }
}

/// The error that this call gets, or 0.
int nextError(Needs needs)
{
    static const char* const place = std::getenv("SHEARS_FAULT_AT");
    static int calls = 0;
    if (place == nullptr || ++calls < std::atoi(place)) {
        return 0;
    }
    const bool isFirst = calls == std::atoi(place);
    if (isFirst) {
        syscall(SYS_write, STDERR_FILENO, "\a", 1);
    }
    const std::string_view kind = faultKind();
    if (kind == "pause") {
        std::getchar();
        return 0;
    }
    if (kind == "kill") {
        std::raise(SIGKILL);
    }
    if (kind == "full") {
        return needs == Needs::Space ? ENOSPC : 0;
    }
    return kind == "read-only" ? EROFS : (isFirst ? EIO : 0);
}

template <typename Value, typename... Args>
Value forward(const char* name, int error, Value failure, Args... args)
{
    if (error != 0) {
        errno = error;
        return failure;
    }
    return reinterpret_cast<Value (*)(Args...)>(dlsym(RTLD_NEXT, name))(args...);
}

/// Sanitizers write to pipes of their own.
int nextWriteError(int descriptor)
{
    struct stat status{};
    const bool isFile = descriptor > STDERR_FILENO && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    return isFile ? nextError(Needs::Space) : 0;
}

} // namespace

extern "C" {

FILE* fopen64(const char* path, const char* mode)
{
    return forward<FILE*>("fopen64", mode[0] == 'r' ? 0 : nextError(Needs::Space), nullptr, path, mode);
}

ssize_t write(int descriptor, const void* bytes, size_t count)
{
    return forward<ssize_t>("write", nextWriteError(descriptor), -1, descriptor, bytes, count);
}

ssize_t writev(int descriptor, const iovec* parts, int count)
{
    return forward<ssize_t>("writev", nextWriteError(descriptor), -1, descriptor, parts, count);
}

int fsync(int descriptor)
{
    if (struct stat status{}; fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) {
        trace("f");
    }
    return forward("fsync", nextError(Needs::Space), -1, descriptor);
}

int mkdir(const char* path, mode_t mode) noexcept
{
    return forward("mkdir", nextError(Needs::Space), -1, path, mode);
}

int rename(const char* from, const char* to) noexcept
{
    trace("m");
    return forward("rename", nextError(Needs::Nothing), -1, from, to);
}

int remove(const char* path) noexcept
{
    return forward("remove", nextError(Needs::Nothing), -1, path);
}

int unlinkat(int folder, const char* path, int flags) noexcept
{
    return forward("unlinkat", nextError(Needs::Nothing), -1, folder, path, flags);
}
}
