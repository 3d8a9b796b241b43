#pragma once

#include "core/document/document.h"

// A detector takes, beside its image, a few numbers that say how the picture was resized.

namespace shears {

/// Gives the numbers that such an input has for a picture that was not resized, and none for any other input. They
/// repeat along its last axis. `image` has the sizes N×C×H×W, or is null if there is no image.
std::vector<double> sideInputFor(std::string_view name, const Dims& dims, const Dims* image);

bool isSideInput(const Program& program, ValueId value);

/// Gives the constants with which those inputs need not be fed, so that boxes are in the pixels of the image as it is
/// fed. It leaves out those that the edits have frozen already. An error is a clause.
Result<std::map<ValueId, Literal>> sideInputsOf(const Document& opened, const Edits& edits);

} // namespace shears
