#ifdef _WIN32

#include "core/platform/files.h"
#include "core/platform/system.h"

#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <io.h>
#include <vector>
#include <windows.h>
// These need windows.h.
#include <shellapi.h>
#include <winternl.h>

namespace shears {
namespace {

/// Opens a file or a folder without keeping anybody else from using it. The result is null if that fails.
std::shared_ptr<void> openShared(const std::filesystem::path& path, DWORD access)
{
    const HANDLE handle = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                      nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    return handle == INVALID_HANDLE_VALUE ? nullptr : std::shared_ptr<void>(handle, CloseHandle);
}

/// Given too little room, such a function of Windows answers with the room that it needs.
template <typename Fill>
std::filesystem::path pathFrom(const Fill& fill)
{
    std::wstring text(fill(nullptr, 0), L'\0');
    text.resize(fill(text.data(), static_cast<DWORD>(text.size())));
    return text;
}

} // namespace

bool flushToDisk(const std::filesystem::path& file)
{
    // NTFS journals its folders, and they cannot be opened as files.
    if (std::error_code ignored; std::filesystem::is_directory(file, ignored)) {
        return true;
    }
    const int handle = _wopen(file.c_str(), _O_WRONLY | _O_BINARY | _O_NOINHERIT);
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

std::filesystem::path toPath(std::string_view utf8)
{
    // The standard library would throw at bytes that are not UTF-8, and this replaces them.
    std::wstring wide(utf8.size(), L'\0');
    const auto size = static_cast<int>(utf8.size());
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, wide.data(), size));
    return wide;
}

std::string toUtf8(const std::filesystem::path& path)
{
    const std::wstring& wide = path.native();
    std::string utf8(wide.size() * 3, '\0');
    utf8.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), utf8.data(),
                                    static_cast<int>(utf8.size()), nullptr, nullptr));
    return utf8;
}

// MinGW's standard library knows neither of network paths nor of links, so Windows itself is asked.
std::filesystem::path normalAbsolutePath(const std::filesystem::path& path)
{
    return pathFrom([&](wchar_t* into, DWORD room) { return GetFullPathNameW(path.c_str(), room, into, nullptr); });
}

std::filesystem::path canonicalPath(const std::filesystem::path& path)
{
    const auto file = openShared(path, 0);
    if (!file) {
        return {};
    }
    const std::wstring name =
        pathFrom([&](wchar_t* into, DWORD room) { return GetFinalPathNameByHandleW(file.get(), into, room, 0); });
    constexpr std::wstring_view network = LR"(\\?\UNC\)";
    constexpr std::wstring_view local = LR"(\\?\)";
    if (name.starts_with(network)) {
        return LR"(\\)" + name.substr(network.size());
    }
    // Some virtual drives cannot tell the name.
    return name.starts_with(local) ? std::filesystem::path(name.substr(local.size())) : normalAbsolutePath(path);
}

bool isOrdinaryName(const std::filesystem::path& name)
{
    const std::wstring& text = name.native();
    if (text.empty() || text == L"." || text == L"..") {
        return true;
    }
    // Windows drops a final dot or space, and turns the name of a device into a path of the form \\.\NUL.
    return text.find(L':') == std::wstring::npos && !text.ends_with(L'.') && !text.ends_with(L' ') &&
           !normalAbsolutePath(name).native().starts_with(LR"(\\.\)");
}

bool isOpenElsewhere(const std::filesystem::path& file)
{
    return !openShared(file, GENERIC_READ | DELETE) && GetLastError() == ERROR_SHARING_VIOLATION;
}

void allowLongPaths()
{
    // Windows sets this flag of a process only if an administrator has turned long paths on for the whole machine.
    constexpr BYTE isLongPathAware = 0x80;
    NtCurrentTeb()->ProcessEnvironmentBlock->Reserved2[0] |= isLongPathAware;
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
        texts[i] = toUtf8(wide.get()[i]);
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

} // namespace shears

#endif
