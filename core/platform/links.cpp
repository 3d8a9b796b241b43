#include "core/platform/links.h"

#include "core/platform/system.h"

#include <algorithm>

namespace shears {

Path resolvedPath(const Path& path)
{
    return canonicalPath(path.empty() ? "." : path);
}

Path entryPath(const Path& file)
{
    Path rest = file.filename();
    for (Path folder = file.parent_path();; folder = folder.parent_path()) {
        if (const Path resolved = resolvedPath(folder); !resolved.empty()) {
            return normalAbsolutePath(resolved / rest);
        }
        if (folder == folder.parent_path()) {
            return absolutePath(file);
        }
        rest = folder.filename() / rest;
    }
}

bool liesWithin(const Path& file, const Path& folder)
{
    const Path inner = resolvedPath(file);
    const Path outer = resolvedPath(folder);
    return !outer.empty() && std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

} // namespace shears
