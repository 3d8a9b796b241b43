#pragma once

#include "core/analysis/shapes/shapes.h"

// Runtimes and converters believe the types that a file records, so whatever changes a type has to record it anew.

namespace shears {

enum class Recording : std::uint8_t {
    /// Replaces the types that are out of date, and adds the shapes that are missing.
    Stale,
    /// Also fills in the sizes that the file leaves open.
    All,
};

/// Writes inferred types into the program's variables, and returns how many recorded shapes changed. A variable that is
/// written several times records what all its values have in common, unless it is an input, whose type it then keeps.
std::size_t recordTypes(Program& program, const Shapes& shapes, Recording recording);

/// Opens the recorded sizes that some inputs of the declared shapes would contradict, such as a batch of 1 after an
/// input that takes any. Returns how many variables had one.
std::size_t dropRefutedSizes(Program& program, const std::stop_token& stop);

/// What an input of a cut was when the records were made.
struct FormerInput {
    Type type;
    bool wasComputed = false;
};

/// Brings the records up to date with the inputs, of which `former` has one each. If they still hold, it infers
/// nothing.
void followInputTypes(Program& program, std::vector<FormerInput> former);

} // namespace shears
