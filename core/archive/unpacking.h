#pragma once

#include "core/platform/temporary_folder.h"

namespace shears {

inline constexpr std::size_t mostArchiveEntries = 100'000;

/// An archive may unpack to this much. Weights hardly shrink, so only a bomb comes near it.
std::uint64_t unpackedSizeLimit(std::uint64_t archiveSize);

/// Unpacks the files of an archive into a private folder. A link becomes the file that it leads to within the archive,
/// and is left out if there is none.
Result<TemporaryFolder> unpack(const Path& archive);

} // namespace shears
