#pragma once

#include "core/convert/to_onnx/builder.h"

// The words in which forms are written. Each adds the nodes that the model's opset needs for it, or none if it would
// change nothing, and works out the sizes of its result. Axes may count from the end.

namespace shears::to_onnx {

/// A term, or a number that takes the type of the term that it is combined with.
class Operand {
public:
    Operand(Term term) : m_term(term) {}
    Operand(double number) : m_number(number) {}

    const Term& term() const { return m_term; }
    Term like(Term other) const { return m_term ? m_term : other.builder().number(m_number, other.dtype()); }

private:
    Term m_term;
    double m_number = 0;
};

// These work element by element, and broadcast.
Term apply(std::string_view type, Term x, Settings settings = {});
Term combine(std::string_view type, const Operand& a, const Operand& b, Settings settings = {});
Term compare(std::string_view type, const Operand& a, const Operand& b);
Term operator+(const Operand& a, const Operand& b);
Term operator-(const Operand& a, const Operand& b);
Term operator*(const Operand& a, const Operand& b);
Term operator/(const Operand& a, const Operand& b);
Term operator<(const Operand& a, const Operand& b);
Term operator>(const Operand& a, const Operand& b);
Term operator<=(const Operand& a, const Operand& b);
Term operator>=(const Operand& a, const Operand& b);
Term operator&(Term a, Term b);
Term operator|(Term a, Term b);
Term operator~(Term x);
Term equal(const Operand& a, const Operand& b);
Term minimum(const Operand& a, const Operand& b);
Term maximum(const Operand& a, const Operand& b);
/// The bounds are scalars.
Term clamp(Term x, const Operand& least, const Operand& most);
Term where(Term condition, const Operand& a, const Operand& b);
Term cast(Term x, DType dtype);

// Sizes and positions are int64.
Term shapeOf(Term x);
/// Gives a scalar.
Term sizeOf(Term x, std::int64_t axis);
/// Joins scalars, lists and numbers into one list.
Term listOf(Builder& builder, const std::vector<Operand>& parts);
/// Gives what is known of the elements of a short list, with `unknownInteger` for the others.
Dims knownIn(Term list);
/// Counts from 0 up to a scalar.
Term positions(Term count);
Term range(Term start, Term end, Term step);

// These move elements.
/// In `shape`, -1 stands for what is left and 0 for the size that `x` has there.
Term reshape(Term x, Term shape);
Term reshape(Term x, const std::vector<Operand>& shape);
Term unsqueeze(Term x, const Dims& axes);
Term squeeze(Term x, const Dims& axes);
/// Makes the axes from `first` up to `last` one.
Term merge(Term x, std::size_t first, std::size_t last);
Term flatten(Term x);
/// Gives a list this rank, with its elements along one axis.
Term along(Term list, std::int64_t axis, std::size_t rank);
Term transpose(Term x, const Dims& order);
Term swapLastAxes(Term x);
Term expand(Term x, Term shape);
Term concat(const Terms& parts, std::int64_t axis);
Term stack(const Terms& parts, std::int64_t axis);
Terms split(Term x, std::int64_t axis, const Dims& sections);
/// The bounds are lists, and are clamped.
Term slice(Term x, Term starts, Term ends, const Dims& axes, Term steps = {});
Term slice(Term x, std::int64_t axis, std::int64_t start, std::int64_t end);
Term gather(Term x, Term indices, std::int64_t axis);
/// Takes one position, and drops the axis.
Term pick(Term x, std::int64_t axis, std::int64_t position);
Term gatherElements(Term x, Term indices, std::int64_t axis);
Term scatterElements(Term x, Term indices, Term updates, std::int64_t axis, Settings settings = {});
/// Keeps the rows for which a list of truths says so.
Term compress(Term x, Term keeps);
/// Gives a row of coordinates for each element that is true.
Term nonzero(Term x);
/// `paddings` has the numbers before all axes, and then those after.
Term pad(Term x, Term paddings, const Operand& value, const char* mode = "constant");

Term reduce(std::string_view type, Term x, const Dims& axes, bool keepsAxes = false);
/// Tells whether any element is true.
Term any(Term x, const Dims& axes, bool keepsAxes = false);
Dims allAxes(Term x);
Term argmax(Term x, std::int64_t axis, bool keepsAxis = false);
/// Gives the values and their positions. Of equal values, the first comes first.
Terms topK(Term x, Term count, std::int64_t axis, bool takesLargest = true, bool sorts = true);
Term runningSum(Term x, std::int64_t axis, Settings settings = {});
Term multiplyMatrices(Term a, Term b);

inline constexpr std::int64_t toTheEnd = std::numeric_limits<std::int64_t>::max();
inline constexpr std::int64_t toTheStart = -toTheEnd;

} // namespace shears::to_onnx
