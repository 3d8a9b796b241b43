#include "core/archive/gzip.h"

#include "core/platform/uninherited.h"

#include <zlib.h>

#include <memory>

namespace shears {

Result<std::uint64_t> checkGzip(const Path& file, std::uint64_t most)
{
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> packed(gzdopen(openDescriptor(file), "rb"), gzclose);
    if (!packed || gzdirect(packed.get()) != 0) {
        return 0;
    }
    constexpr unsigned portion = 1 << 20;
    std::vector<char> buffer(portion);
    std::uint64_t size = 0;
    for (int count = 1; count > 0 && size <= most;) {
        count = gzread(packed.get(), buffer.data(), portion);
        size += static_cast<std::uint64_t>(std::max(count, 0));
    }
    int status = Z_OK;
    gzerror(packed.get(), &status);
    if (status != Z_OK) {
        return fail("is cut short or damaged");
    }
    return size;
}

} // namespace shears
