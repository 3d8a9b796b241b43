#pragma once

#include "core/program/program.h"
#include "core/program/weights.h"

namespace shears {

class TemporaryFolder;

/// A program with the files that belong to it.
struct Model {
    Path programFile;
    /// Set if the file spells its format as text, which few tools read. Only the format knows what the value means.
    std::string_view textForm;
    Program program;
    Weights weights;
    /// The model's own settings, which go along when it is saved.
    std::vector<Path> sideFiles;
    /// The files of a model from an archive lie in this folder, which stays for as long as a model needs it.
    std::shared_ptr<const TemporaryFolder> unpacked;
};

} // namespace shears
