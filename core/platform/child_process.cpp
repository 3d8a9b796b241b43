#include "core/platform/child_process.h"

#include "core/platform/files.h"

#include <array>
#include <cstdlib>
#include <system_error>

#ifdef _WIN32
#include <windows.h>
#else
#include <csignal>
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace shears {
namespace {

constexpr int millisecondsBetweenAsks = 50;

tl::unexpected<Error> cannotStart(const Path& program, int code)
{
    return fail("Cannot start {}: {}.", quotePath(program), std::system_category().message(code));
}

#ifdef _WIN32

using Handle = std::unique_ptr<void, decltype([](HANDLE handle) { CloseHandle(handle); })>;

class SystemProcess : public ChildProcess {
public:
    ~SystemProcess() override
    {
        if (m_process) {
            TerminateProcess(m_process.get(), 1);
            WaitForSingleObject(m_process.get(), INFINITE);
        }
    }

    Status start(Path program)
    {
        program += ".exe";
        SECURITY_ATTRIBUTES inherited{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};
        std::array<HANDLE, 4> ends{};
        constexpr DWORD buffer = 1 << 20;
        const bool hasPipes =
            CreatePipe(&ends[0], &ends[1], &inherited, buffer) && CreatePipe(&ends[2], &ends[3], &inherited, buffer);
        const Handle input(ends[0]);
        const Handle output(ends[3]);
        m_toChild.reset(ends[1]);
        m_fromChild.reset(ends[2]);
        SetHandleInformation(ends[1], HANDLE_FLAG_INHERIT, 0);
        SetHandleInformation(ends[2], HANDLE_FLAG_INHERIT, 0);
        STARTUPINFOW startup{
            .cb = sizeof(STARTUPINFOW), .dwFlags = STARTF_USESTDHANDLES, .hStdInput = ends[0], .hStdOutput = ends[3]};
        PROCESS_INFORMATION started{};
        if (!hasPipes || !CreateProcessW(program.c_str(), nullptr, nullptr, nullptr, TRUE, CREATE_NO_WINDOW, nullptr,
                                         nullptr, &startup, &started)) {
            return cannotStart(program, static_cast<int>(GetLastError()));
        }
        CloseHandle(started.hThread);
        m_process.reset(started.hProcess);
        return {};
    }

    bool write(const char* bytes, std::size_t count, const Patience& /*waits*/) override
    {
        for (DWORD moved = 0; count > 0; bytes += moved, count -= moved) {
            if (!WriteFile(m_toChild.get(), bytes, static_cast<DWORD>(std::min<std::size_t>(count, 1 << 30)), &moved,
                           nullptr)) {
                return false;
            }
        }
        return true;
    }

    bool read(char* into, std::size_t count, const Patience& waits) override
    {
        // A pipe cannot be waited for here, so it is looked at often.
        for (DWORD ready = 0, idle = 0; count > 0; into += ready, count -= ready) {
            if (!PeekNamedPipe(m_fromChild.get(), nullptr, 0, nullptr, &ready, nullptr)) {
                return false;
            }
            if (ready == 0) {
                Sleep(1);
                if (++idle % millisecondsBetweenAsks == 0 && !waits()) {
                    return false;
                }
            } else if (!ReadFile(m_fromChild.get(), into, static_cast<DWORD>(std::min<std::size_t>(count, ready)),
                                 &ready, nullptr)) {
                return false;
            }
        }
        return true;
    }

private:
    Handle m_process;
    Handle m_toChild;
    Handle m_fromChild;
};

#else

class Pipe {
public:
    Pipe() { std::ignore = pipe2(m_ends.data(), O_CLOEXEC); }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    ~Pipe()
    {
        close(m_ends[0]);
        closeWriteEnd();
    }

    int readEnd() const { return m_ends[0]; }
    int writeEnd() const { return m_ends[1]; }
    void closeWriteEnd() { close(std::exchange(m_ends[1], -1)); }

private:
    std::array<int, 2> m_ends{-1, -1};
};

class SystemProcess : public ChildProcess {
public:
    ~SystemProcess() override
    {
        if (m_id > 0) {
            kill(m_id, SIGKILL);
            while (waitpid(m_id, nullptr, 0) < 0 && errno == EINTR) {
            }
        }
    }

    Status start(const Path& program)
    {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, m_toChild.readEnd(), STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, m_fromChild.writeEnd(), STDOUT_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
        std::string name = program;
        const std::array<char*, 2> arguments{name.data(), nullptr};
        const int error = posix_spawn(&m_id, name.c_str(), &actions, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        if (error != 0) {
            m_id = 0;
            return cannotStart(program, error);
        }
        // The read end of its input stays open here, so that writing to a child that has ended raises no signal.
        m_fromChild.closeWriteEnd();
        fcntl(m_toChild.writeEnd(), F_SETFL, O_NONBLOCK);
        return {};
    }

    bool write(const char* bytes, std::size_t count, const Patience& waits) override
    {
        while (count > 0) {
            std::array<pollfd, 2> watched{{{m_toChild.writeEnd(), POLLOUT, 0}, {m_fromChild.readEnd(), 0, 0}}};
            if ((poll(watched.data(), watched.size(), millisecondsBetweenAsks) <= 0 && !waits()) ||
                watched[1].revents != 0) {
                return false;
            }
            const auto moved =
                static_cast<std::size_t>(std::max<ssize_t>(::write(m_toChild.writeEnd(), bytes, count), 0));
            bytes += moved;
            count -= moved;
        }
        return true;
    }

    bool read(char* into, std::size_t count, const Patience& waits) override
    {
        while (count > 0) {
            pollfd watched{m_fromChild.readEnd(), POLLIN, 0};
            if (poll(&watched, 1, millisecondsBetweenAsks) <= 0) {
                if (!waits()) {
                    return false;
                }
                continue;
            }
            const ssize_t moved = ::read(watched.fd, into, count);
            if (moved <= 0) {
                return false;
            }
            into += moved;
            count -= static_cast<std::size_t>(moved);
        }
        return true;
    }

private:
    Pipe m_toChild;
    Pipe m_fromChild;
    pid_t m_id = 0;
};

#endif

} // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(const Path& program)
{
    auto process = std::make_unique<SystemProcess>();
    SHEARS_TRY(process->start(program));
    return process;
}

#ifdef _WIN32

Path workerFolder()
{
    std::wstring name(1 << 15, L'\0');
    name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
    return Path(name).parent_path();
}

Result<void*> functionInLibrary(const Path& library, const char* name)
{
    const HMODULE loaded = LoadLibraryExW(library.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (const FARPROC function = loaded != nullptr ? GetProcAddress(loaded, name) : nullptr) {
        return reinterpret_cast<void*>(function);
    }
    const DWORD error = GetLastError();
    if (error == ERROR_MOD_NOT_FOUND && isFile(library)) {
        return fail("it needs Microsoft's Visual C++ Redistributable, so install that");
    }
    return fail("{}", std::system_category().message(static_cast<int>(error)));
}

void setEnvironmentVariable(const char* name, const char* value)
{
    _putenv_s(name, value);
}

std::string libraryFileName(const std::string& name)
{
    return name + ".dll";
}

#else

Path workerFolder()
{
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / "libexec";
}

Result<void*> functionInLibrary(const Path& library, const char* name)
{
    void* loaded = dlopen(library.c_str(), RTLD_NOW);
    if (void* function = loaded != nullptr ? dlsym(loaded, name) : nullptr) {
        return function;
    }
    return fail("{}", dlerror());
}

void setEnvironmentVariable(const char* name, const char* value)
{
    setenv(name, value, 1);
}

std::string libraryFileName(const std::string& name)
{
    return "lib" + name + ".so";
}

#endif

} // namespace shears
