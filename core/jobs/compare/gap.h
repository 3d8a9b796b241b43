#pragma once

#include "core/tensor/tensor.h"

namespace shears::compare {

/// Of the first tensor's largest magnitude.
inline constexpr double usualTolerance = 1e-4;

/// How far a second tensor is from a first.
struct Gap {
    /// Infinite if the shapes or the places of NaN differ.
    double largest = 0;
    /// Of the first tensor's finite elements. It is 0 for integers, which have to be equal.
    double magnitude = 0;
    /// Says what differs, if that is more than numbers.
    std::string mismatch;

    bool isWithin(double tolerance) const { return largest <= tolerance * magnitude; }
    /// A clause, such as "differs by up to 0.5, among values up to 3.2".
    std::string text() const;
};

/// Goes by the numbers, whatever their types. A scalar may have an axis or none.
Gap gapBetween(const Tensor& first, const Tensor& second);
/// A datum that could not be computed is far from any other.
Gap gapBetween(const Datum& first, const Datum& second);

} // namespace shears::compare
