#pragma once

#include "core/platform/files.h"

namespace shears {

/// Absolute, with every link followed. Empty if that fails.
Path resolvedPath(const Path& path);

/// Names a file's entry in its folder in the same way however the folder is reached. Neither has to exist, and a link
/// in the last place is not followed, since replacing it leaves its target alone.
Path entryPath(const Path& file);

/// Whether the file is in the folder or below it, wherever links lead.
bool liesWithin(const Path& file, const Path& folder);

} // namespace shears
