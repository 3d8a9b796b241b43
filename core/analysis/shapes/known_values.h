#pragma once

#include "core/analysis/shapes/facts.h"

// The few operations with which programs compute shapes, done on what is known of their operands' elements. The rules
// of each format say which of their ops is which operation.
//
// With x = [N, 8, 3], Pick(x, [0, -1]) is [N, 3], and Multiply([N, 3], [1]) is [N, 3] too. Multiply([N, 3], [2]) is
// [?, 6], since an element is a number or one symbol, never a formula.

namespace shears {

enum class Operation : std::uint8_t {
    /// The elements of all operands, one after another.
    Join,
    /// The product of all elements of the operand.
    Product,
    // These work element by element, and repeat an operand that has only one.
    Copy,
    /// result[i] = a[b[i]], where a negative position counts from the end.
    Pick,
    /// result[i] = a[i] ? b[i] : c[i]
    Select,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Max,
    Min,
    And,
    Or,
    Equal,
    Less,
    Greater,
};

/// The elements of a result of that type, converted to its element type. None if the result is not small, or if the
/// operands do not fill it. An operand of which nothing is known is empty. Refuses a position outside its list.
std::optional<Elements> evaluate(Operation operation, const std::vector<Elements>& operands, const Type& result);

/// The sizes of a shape as the elements of a tensor.
Elements sizesOf(const Shape& shape);

} // namespace shears
