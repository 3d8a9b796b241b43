#pragma once

#include "core/program/program.h"
#include "core/program/weights.h"

namespace shears {

enum class FileKind;

/// A program with the files that belong to it.
struct Model {
    Path programFile;
    FileKind kind{};
    /// For the text form: whether it spells fields as Paddle 3 does.
    bool hasPaddle3Spelling = false;
    Program program;
    Weights weights;
    /// Settings and the like, which go along with a saved model.
    std::vector<Path> sideFiles;
};

} // namespace shears
