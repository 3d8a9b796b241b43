#pragma once

#include "core/tensor/tensor.h"

namespace shears {

/// Tensors agree if they differ by no more than this share of the first one's largest magnitude.
inline constexpr double usualTolerance = 1e-4;

/// A row of a detector's table has a class, a score and four coordinates.
inline constexpr std::int64_t numbersInBox = 6;

bool isTableOfBoxes(const Tensor& tensor);

/// How far a second tensor is from a first.
struct Difference {
    /// It is infinite if there is a `mismatch`.
    double largest = 0;
    /// The largest finite magnitude in the first tensor. It is 0 for integers, which have to be equal, and is not
    /// worked out for tensors that are equal bit for bit.
    double magnitude = 0;
    /// How many elements are other numbers. One NaN equals another.
    std::uint64_t count = 0;
    /// Says what differs, if that is more than numbers: a shape, say, or the places of NaN.
    std::string mismatch;
    /// In a detector's table of boxes, a tolerance that suits coordinates would hide any error in a score. So this is
    /// the largest difference in a score, or infinite if a box has another class.
    double inScores = 0;

    bool isWithin(double tolerance) const
    {
        return mismatch.empty() && largest <= tolerance * magnitude && inScores <= tolerance;
    }
    /// Gives a clause, such as "differs by up to 0.5, among values up to 3.2".
    std::string text() const;
};

enum class Strictness : std::uint8_t {
    /// Only the numbers count, as between frameworks: dtypes may differ, a scalar may have an axis, and one tensor may
    /// lack a LoD.
    Numbers,
    /// The dtypes, the shapes and the LoD have to be equal too.
    Types,
};

/// Either tensor may have its channels last.
Difference differenceOf(const Tensor& first, const Tensor& second, Strictness strictness);
/// A datum that could not be computed is far from any other. Two lists differ as much as those items do that differ
/// the most for their own magnitude.
Difference differenceOf(const Datum& first, const Datum& second, Strictness strictness);

/// How alike two tensors are in the bulk, which a few elements hardly change. What is not finite in both is left out.
struct Likeness {
    /// It is 1 for two tensors of zeros.
    double cosine = 0;
    /// This is the length of their difference, as a share of the first one's.
    double relativeError = std::numeric_limits<double>::infinity();
};

/// Tensors of different sizes have no likeness.
Likeness likenessOf(const Tensor& first, const Tensor& second);

} // namespace shears
