#include "core/platform/links.h"

#include <algorithm>

namespace shears {

Path resolvedPath(const Path& path)
{
    std::error_code ignored;
    return std::filesystem::canonical(path.empty() ? "." : path, ignored);
}

Path entryPath(const Path& file)
{
    std::error_code error;
    const Path folder = std::filesystem::weakly_canonical(std::filesystem::absolute(file, error).parent_path(), error);
    return error ? absolutePath(file) : folder / file.filename();
}

bool liesWithin(const Path& file, const Path& folder)
{
    const Path inner = resolvedPath(file);
    const Path outer = resolvedPath(folder);
    return !outer.empty() && std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

} // namespace shears
