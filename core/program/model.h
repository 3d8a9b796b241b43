#pragma once

#include "core/program/program.h"
#include "core/program/weights.h"

namespace shears {

/// A program with the files that belong to it.
struct Model {
    Path programFile;
    /// Set if the file spells its format as text, which few tools read. Only the format knows what the value means.
    std::string_view textForm;
    Program program;
    Weights weights;
    /// The model's own settings, which go along when it is saved.
    std::vector<Path> sideFiles;
};

} // namespace shears
