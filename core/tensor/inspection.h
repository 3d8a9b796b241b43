#pragma once

#include "core/tensor/statistics.h"

namespace shears {

/// A tensor as pictures: its last two axes, for each position of the axes before them. Axes of size 1 at the end are
/// passed over, since a row of single pixels is better seen as one picture.
struct Planes {
    explicit Planes(const Dims& dims);

    /// This many of the tensor's axes are used.
    std::size_t axes = 0;
    std::int64_t count = 1;
    std::int64_t height = 1;
    std::int64_t width = 1;
};

/// The numbers that the darkest and the brightest colour stand for. A few outliers lie beyond them, since they would
/// leave all else dark.
struct ShadeRange {
    double darkest = 0;
    double brightest = 0;

    /// It goes from 0 to 1, and is NaN for a number that is not finite.
    double levelOf(double number) const;
};

enum class ShadeScale { Shared, Own };

struct Shades {
    std::int64_t height = 0;
    std::int64_t width = 0;
    std::vector<float> levels;
    ShadeRange range;
};

/// All that is shown of one tensor.
struct Inspection {
    /// Reads every element. Refuses a type that Shears does not compute with.
    explicit Inspection(const Tensor& given);

    /// A plane that is larger than this is sampled.
    Shades shadesOf(std::int64_t plane, std::int64_t mostHeight, std::int64_t mostWidth,
                    ShadeScale scale = ShadeScale::Shared) const;

    /// Its elements are in the usual order.
    Tensor tensor;
    Statistics statistics;
    Dims histogram;
    Planes planes;
    ShadeRange sharedRange;
};

/// Gives a text such as "[0, 3]", which says what position a plane, a row or an element has along the first `rank`
/// axes.
std::string positionText(const Dims& dims, std::size_t rank, std::int64_t index);
/// Writes an element with as many digits as the type holds.
std::string elementText(const Tensor& tensor, std::int64_t index);

} // namespace shears
