#pragma once

#include "core/convert/to_legacy/builder.h"

// The spare ops from which cases build what Paddle 2 has no one op for. They take no 0-d tensors.

namespace shears::convert {

/// The result has the type of `x`.
DraftId unary(Builder& builder, std::string_view type, DraftId x, std::vector<DraftAttribute> attributes = {});
/// The operands broadcast, which Paddle 2 cannot do to an empty tensor.
DraftId binary(Builder& builder, std::string_view type, DraftId x, DraftId y);
DraftId comparison(Builder& builder, std::string_view type, DraftId x, DraftId y);
DraftId scaled(Builder& builder, DraftId x, double factor, double bias = 0);
/// All three have the same shape.
DraftId chosen(Builder& builder, DraftId condition, DraftId ifTrue, DraftId ifFalse);
/// A float must hold the value. Without a type, the result has that of `x`.
DraftId filledLike(Builder& builder, DraftId x, double value, DType dtype = DType::Unknown);

/// The `equal` of Paddle 2 also holds for floats that are less than 1e-8 apart.
DraftId exactlyEqual(Builder& builder, DraftId x, DraftId y);
/// The `round` of Paddle 2 takes a half away from zero.
DraftId roundedToEven(Builder& builder, DraftId x);
/// Gives NaN for NaN, and a finite number for all others, with an op that Lite and OpenVINO have.
DraftId finiteUnlessNan(Builder& builder, DraftId x);

DraftId computeRange(Builder& builder, DraftId start, DraftId end, DraftId step);
/// Paddle 2 refuses a range whose end lies behind its start, where Paddle 3 gives no numbers.
DraftId endNotBehind(Builder& builder, DraftId start, DraftId end, DraftId step);

/// Adds or removes axes of size 1 in front.
DraftId withRank(Builder& builder, DraftId x, std::size_t rank);
/// The sizes are int32.
DraftId computeShape(Builder& builder, DraftId variable);
/// Takes the positions from `start` up to `end` of one axis.
DraftId sliceAlong(Builder& builder, DraftId x, std::size_t axis, std::int64_t start, std::int64_t end);
/// Takes the positions of one axis that a vector lists.
DraftId gatherAlong(Builder& builder, DraftId x, std::size_t axis, DraftId positions);
/// Returns a literal if the size is declared, and else computes it.
DraftValue sizeAlong(Builder& builder, DraftId x, std::size_t axis);
/// Adds `size`, which is one number, to each position that is negative. There may be no positions at all.
DraftId countedFromStart(Builder& builder, DraftId positions, const DraftValue& size);

DraftValue literalOf(std::int64_t number);
/// Returns the value of a literal of one element.
std::optional<double> literalNumber(const DraftValue& drafted);

} // namespace shears::convert
