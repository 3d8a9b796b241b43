#pragma once

#include "core/formats/locate.h"
#include "core/platform/temporary_folder.h"

#include <memory>

// A model in an archive is named by the archive, or by a path that leads through it, such as `models.tar/det`.

namespace shears {

/// Gives the archive that a path is or leads through, or else an empty path.
Path archiveOnPath(const Path& picked);

struct PackedModel {
    std::shared_ptr<const TemporaryFolder> folder;
    Located located;
};

/// Unpacks the archive, and finds the one program that lies at any depth below the path.
Result<PackedModel> locatePackedProgram(const Path& picked);

/// Gives the programs that a folder or an archive offers, by the paths that open them.
std::vector<Path> programsToChooseFrom(const Path& picked);

} // namespace shears
