#include "core/platform/system.h"

#include <cerrno>
#include <chrono>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fcntl.h>

#ifdef _WIN32
#include <io.h>
#include <string>
#include <vector>
#include <windows.h>
// This needs windows.h.
#include <shellapi.h>
#else
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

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
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN);
#endif
}

bool wasInterrupted()
{
    return wasSignalled != 0;
}

#ifdef _WIN32

bool flushToDisk(const std::filesystem::path& file)
{
    // NTFS journals its folders, and they cannot be opened as files.
    if (std::error_code ignored; std::filesystem::is_directory(file, ignored)) {
        return true;
    }
    const int handle = _wopen(file.c_str(), _O_WRONLY | _O_BINARY);
    if (handle < 0) {
        return false;
    }
    const bool flushed = _commit(handle) == 0;
    return _close(handle) == 0 && flushed;
}

bool flushFileSystem(const std::filesystem::path& /*folder*/)
{
    return false;
}

std::shared_ptr<void> tryLockFolder(const std::filesystem::path& folder)
{
    const HANDLE handle = CreateFileW((folder / ".shears-lock").c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                      FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
    return handle == INVALID_HANDLE_VALUE ? nullptr : std::shared_ptr<void>(handle, CloseHandle);
}

bool haveSameGroup(const std::filesystem::path& /*a*/, const std::filesystem::path& /*b*/)
{
    return true;
}

void makeArgumentsUtf8(int& argc, char**& argv)
{
    int count = 0;
    const std::unique_ptr<wchar_t*, decltype(&LocalFree)> wide(CommandLineToArgvW(GetCommandLineW(), &count),
                                                               LocalFree);
    if (!wide) {
        return;
    }
    static std::vector<std::string> texts(count);
    static std::vector<char*> pointers(count + 1);
    for (int i = 0; i < count; ++i) {
        const int size = WideCharToMultiByte(CP_UTF8, 0, wide.get()[i], -1, nullptr, 0, nullptr, nullptr);
        texts[i].resize(size);
        WideCharToMultiByte(CP_UTF8, 0, wide.get()[i], -1, texts[i].data(), size, nullptr, nullptr);
        pointers[i] = texts[i].data();
    }
    argc = count;
    argv = pointers.data();
}

std::filesystem::path homeFolder()
{
    const wchar_t* home = _wgetenv(L"USERPROFILE");
    return home != nullptr ? home : L"";
}

// On Windows, libarchive keeps names as UTF-16 and needs no locale.
std::shared_ptr<void> useUtf8Locale()
{
    return nullptr;
}

bool errorStreamIsTerminal()
{
    return _isatty(_fileno(stderr)) != 0;
}

void attachToConsole()
{
    const char* device = AttachConsole(ATTACH_PARENT_PROCESS) != 0 ? "CONOUT$" : "NUL";
    for (std::FILE* stream : {stdout, stderr}) {
        // One that is redirected stays so.
        if (_fileno(stream) < 0 || _get_osfhandle(_fileno(stream)) < 0) {
            std::freopen(device, "w", stream);
        }
    }
}

void useBinaryStreams()
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
}

bool hasDisplay()
{
    return true;
}

void startFlushing(const std::filesystem::path& /*file*/) {}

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

#endif

} // namespace shears
