#pragma once

#include "core/base/result.h"
#include "core/program/program.h"

namespace shears {

/// Real models nest a few blocks deep.
inline constexpr std::size_t deepestNesting = 100;

/// Gives every write a value and every read the value that it sees, and finds each block's owner and the model's ends.
///
/// A loop or a branch becomes one write of each outer variable that its blocks really write. `Program::sources`
/// records what flows into such a value:
///
///     i = 0                 i0
///     while c:              i1 <- {i0, i2}     the argument
///         i = i + 1         i2
///     print(i)              i3 <- {i0, i2}     the result
Status numberValues(Program& program);

/// Gives what one output of a branch holds after `arm` has run, or after no block has. That is none for an output that
/// the branch writes itself.
ValueId resultOfArm(const Program& program, OpId branch, std::size_t output, BlockId arm);

/// Brings `operands` and `sources` up to date after ops were replaced or branches decided. No value changes its id.
void relink(Program& program);

/// The results of the top block's ops none of whose results is read, in op order.
std::vector<ValueId> unreadResults(const Program& program, bool leaveOutTraining);

} // namespace shears
