#ifndef _WIN32

#include "core/platform/files.h"
#include "core/platform/system.h"

#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace shears {

bool flushToDisk(const std::filesystem::path& file)
{
    const int handle = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (handle < 0) {
        return false;
    }
#ifdef F_FULLFSYNC
    // On macOS, fsync leaves the data in the drive's cache.
    fcntl(handle, F_FULLFSYNC);
#endif
    // Some network and shared-folder file systems cannot sync at all.
    const bool flushed = fsync(handle) == 0 || errno == EINVAL || errno == ENOTSUP;
    return close(handle) == 0 && flushed;
}

void startFlushing([[maybe_unused]] const std::filesystem::path& file)
{
#ifdef __linux__
    // A failure is of no account here, since the flush that follows meets it too.
    if (const int handle = open(file.c_str(), O_RDONLY | O_CLOEXEC); handle >= 0) {
        sync_file_range(handle, 0, 0, SYNC_FILE_RANGE_WRITE);
        close(handle);
    }
#endif
}

bool flushFileSystem([[maybe_unused]] const std::filesystem::path& folder)
{
#ifdef __linux__
    const int handle = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    const bool flushed = handle >= 0 && syncfs(handle) == 0;
    return close(handle) == 0 && flushed;
#else
    return false;
#endif
}

std::shared_ptr<void> tryLockFolder(const std::filesystem::path& folder)
{
    const int handle = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    // A file system without locks must not keep anybody from saving.
    const bool isHeld = flock(handle, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    const std::shared_ptr<int> lock(new int(handle), [](const int* held) {
        close(*held);
        delete held;
    });
    return isHeld ? nullptr : lock;
}

bool haveSameGroup(const std::filesystem::path& a, const std::filesystem::path& b)
{
    struct stat first{};
    struct stat second{};
    return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 && first.st_gid == second.st_gid;
}

std::filesystem::path toPath(std::string_view utf8)
{
    return utf8;
}

std::string toUtf8(const std::filesystem::path& path)
{
    return path.native();
}

std::filesystem::path normalAbsolutePath(const std::filesystem::path& path)
{
    std::error_code ignored;
    return std::filesystem::absolute(path, ignored).lexically_normal();
}

std::filesystem::path canonicalPath(const std::filesystem::path& path)
{
    std::error_code ignored;
    return std::filesystem::canonical(path, ignored);
}

bool isOrdinaryName(const std::filesystem::path& /*name*/)
{
    return true;
}

bool isOpenElsewhere(const std::filesystem::path& /*file*/)
{
    return false;
}

void allowLongPaths() {}

void makeArgumentsUtf8(int& /*argc*/, char**& /*argv*/) {}

std::filesystem::path homeFolder()
{
    const char* home = std::getenv("HOME");
    return home != nullptr ? home : "";
}

std::shared_ptr<void> useUtf8Locale()
{
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return {uselocale(utf8), uselocale};
}

bool errorStreamIsTerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

void attachToConsole() {}

void useBinaryStreams() {}

bool hasDisplay()
{
#ifdef __APPLE__
    return true;
#else
    const auto isSet = [](const char* name) {
        const char* value = std::getenv(name);
        return value != nullptr && *value != '\0';
    };
    return isSet("DISPLAY") || isSet("WAYLAND_DISPLAY");
#endif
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

} // namespace shears

#endif
