#pragma once

#include "core/platform/files.h"

namespace shears {

/// Compares the checksum of a file that gzip has packed, which libarchive does not, and passes any other file. It gives
/// the size of the content, but stops reading soon after `most` bytes. An error is a clause.
Result<std::uint64_t> checkGzip(const Path& file, std::uint64_t most);

} // namespace shears
