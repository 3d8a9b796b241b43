#pragma once

#include "core/tensor/dims.h"

#include <memory>

namespace shears {

/// One number of a small tensor. If nothing is known of it, all members are empty.
struct Element {
    std::optional<std::int64_t> integer;
    std::optional<double> real;
    /// The number is the size that this symbol stands for.
    std::string_view symbol;

    static Element of(const Dimension& dimension);
    Dimension dimension() const;
    bool isKnown() const { return integer || real; }
    double number() const { return real.value_or(static_cast<double>(integer.value_or(0))); }

    bool operator==(const Element&) const = default;
};

using Elements = std::vector<Element>;

/// A NaN stands for an element that is not known.
Elements elementsFrom(const std::vector<double>& numbers, DType dtype);

/// How much of the type that the file records for a value may be false. Each level includes those before it.
enum class Staleness : std::uint8_t {
    None,
    /// The value follows from a loop's state that changes its shape, and the record may be of the first iteration.
    Iteration,
    /// The value follows from a given shape or a changed attribute, so its sizes may be others.
    Sizes,
    ElementType,
    Rank,
};

/// What is known of a value before a run.
struct Fact {
    /// Two open sizes with the same symbol are equal on every run.
    Type type;
    /// The known values of a small tensor, such as a shape that the program computes.
    std::optional<Elements> elements;
    /// What a list or a sequence holds, in a form that only the format's rules read.
    std::shared_ptr<const void> contents;
    Staleness staleness = Staleness::None;
    /// The shape and the elements follow from the inputs' shapes, the weights and the ops alone. If not, they may rest
    /// on a shape that the file merely records, here or for an earlier value, and that a run need not bear out.
    bool isDerived = true;
    /// The value is a parameter of a function, and the call left it out.
    bool isOmitted = false;

    /// Whether an edit has put the record out of date.
    bool isStale() const { return staleness >= Staleness::Sizes; }
    /// None unless the value is a tensor of known rank.
    std::optional<Dims> dims() const;
    /// The elements as numbers, if all of them are known.
    std::optional<std::vector<double>> numbers() const;
};

/// What is true of a value that may be either. It leaves out the contents, which only the format's rules can compare.
Fact eitherOf(const Fact& a, const Fact& b);

/// Whether `shape` says all that `recorded` does.
bool upholds(const std::optional<Shape>& shape, const std::optional<Shape>& recorded);

/// Whether a shape bears out the symbols in a record. ONNX Runtime shares memory between sizes of the same symbol.
bool sharesSymbols(const std::optional<Shape>& shape, const std::optional<Shape>& recorded);

/// The same rank, with every size open.
std::optional<Shape> onlyRank(const std::optional<Shape>& shape);

/// The number of elements, if it is known and small enough for them to be followed.
std::optional<std::size_t> smallCount(const Type& type);

/// Whether a number fits 32 bits. Rules take larger sizes for unknown, so that sums and products cannot overflow.
bool isPlausible(std::int64_t size);

/// The type without the symbols that inference made up, which mean nothing outside its result.
Type withNamedSymbols(Type type);

} // namespace shears
