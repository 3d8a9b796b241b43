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

/// The results of the top block's ops none of whose results is read, in op order.
std::vector<ValueId> unreadResults(const Program& program, bool leaveOutTraining);

} // namespace shears
