#pragma once

#include "core/analysis/shapes/facts.h"
#include "core/ops/definition.h"

// The one folder of constants. An op's definition says which operation it is, the rules of its format put the operands
// into a Formula, and this works out the elements of the small results.
//
// With x = [N, 8, 3], Gather(x, [0, -1]) is [N, 3], and Multiply([N, 3], [1]) is [N, 3] too. Multiply([N, 3], [2]) is
// [?, 6], since an element is a number or one symbol, never a formula.

namespace shears {

struct Formula {
    KnownValues operation = KnownValues::None;
    /// An operand's elements need not be known.
    std::vector<Fact> operands;
    /// Join, Split and Gather work along this axis, which counts from the end if it is negative.
    std::int64_t axis = 0;
    /// This is the order of the axes for Transpose.
    Dims order;
    /// Slice takes `counts` elements along each axis of its operand, from `starts` on and `steps` apart.
    Dims starts;
    Dims steps;
    Dims counts;
};

/// Fills in the elements of the results, if those and the operands are small. The results must have their types.
void evaluate(const Formula& formula, std::span<Fact> results);

/// Makes an operand of one axis.
Fact listOf(Elements elements);

} // namespace shears
