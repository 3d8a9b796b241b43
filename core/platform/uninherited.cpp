#include "core/platform/uninherited.h"

#include <fcntl.h>
#include <unistd.h>

#ifdef _WIN32
#include <ext/stdio_filebuf.h>
#include <sys/stat.h>
#endif

namespace shears {

#ifdef _WIN32

bool openUninherited(std::filebuf& buffer, const std::filesystem::path& file, std::ios::openmode mode)
{
    constexpr int forWriting = _O_WRONLY | _O_CREAT | _O_TRUNC | _O_BINARY | _O_NOINHERIT;
    constexpr std::size_t bufferSize = 8192;
    const int descriptor =
        mode == std::ios::in ? openDescriptor(file) : _wopen(file.c_str(), forWriting, _S_IREAD | _S_IWRITE);
    if (descriptor >= 0) {
        buffer = __gnu_cxx::stdio_filebuf<char>(descriptor, mode | std::ios::binary, bufferSize);
    }
    return buffer.is_open();
}

int openDescriptor(const std::filesystem::path& file)
{
    return _wopen(file.c_str(), _O_RDONLY | _O_BINARY | _O_NOINHERIT);
}

#else

// Here an open file is in nobody's way, and a worker closes what it has inherited.
bool openUninherited(std::filebuf& buffer, const std::filesystem::path& file, std::ios::openmode mode)
{
    return buffer.open(file, mode | std::ios::binary) != nullptr;
}

int openDescriptor(const std::filesystem::path& file)
{
    return open(file.c_str(), O_RDONLY | O_CLOEXEC);
}

#endif

void closeDescriptor(int descriptor)
{
    if (descriptor >= 0) {
        close(descriptor);
    }
}

} // namespace shears
