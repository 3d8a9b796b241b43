#include "core/platform/folders.h"

#ifdef _WIN32
#include <ranges>
#include <windows.h>
#endif

namespace shears {

namespace fs = std::filesystem;

#ifdef _WIN32

std::vector<fs::path> namesInFolder(const fs::path& folder, std::error_code& error)
{
    std::vector<fs::path> names;
    WIN32_FIND_DATAW found{};
    const HANDLE search = FindFirstFileW((folder / L"*").c_str(), &found);
    for (bool hasOne = search != INVALID_HANDLE_VALUE; hasOne; hasOne = FindNextFileW(search, &found) != 0) {
        if (const std::wstring_view name = found.cFileName; name != L"." && name != L"..") {
            names.emplace_back(name);
        }
    }
    const DWORD cause = GetLastError();
    // The top of an empty drive has not even the two entries of dots.
    const bool isWhole = cause == ERROR_NO_MORE_FILES || cause == ERROR_FILE_NOT_FOUND;
    error = std::error_code(isWhole ? 0 : static_cast<int>(cause), std::system_category());
    if (search != INVALID_HANDLE_VALUE) {
        FindClose(search);
    }
    return names;
}

void removeTree(const fs::path& path, std::error_code& error)
{
    std::vector<fs::path> entries{path};
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const DWORD attributes = GetFileAttributesW(entries[i].c_str());
        if ((attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) == FILE_ATTRIBUTE_DIRECTORY) {
            for (const fs::path& name : namesInFolder(entries[i], error)) {
                entries.push_back(entries[i] / name);
            }
        }
    }
    // Whatever stays keeps its folder too, so the last result speaks for all.
    for (const fs::path& entry : entries | std::views::reverse) {
        fs::remove(entry, error);
    }
}

#else

std::vector<fs::path> namesInFolder(const fs::path& folder, std::error_code& error)
{
    std::vector<fs::path> names;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        names.push_back(entry->path().filename());
    }
    return names;
}

void removeTree(const fs::path& path, std::error_code& error)
{
    fs::remove_all(path, error);
}

#endif

} // namespace shears
