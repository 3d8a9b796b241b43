#include "core/engines/native/kernels.h"
#include "core/ops/geometry.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <cmath>
#include <numeric>

namespace shears::engines {
namespace {

/// Arranges a tensor as rows, each of which holds what one result is made from.
Tensor rowsToReduce(const Work& work, const Tensor& x)
{
    const std::vector<bool> isReduced = reducedAxes(work);
    Dims order(x.rank());
    std::iota(order.begin(), order.end(), 0);
    const auto reduced = std::ranges::stable_partition(
        order, [&](std::int64_t axis) { return !isReduced[static_cast<std::size_t>(axis)]; });
    const Tensor reordered = transposed(x, order, work.pool());
    return reordered.reshaped({work.outline().count(), product(reordered.dims, x.rank() - reduced.size(), x.rank())});
}

/// `fold` takes a span of elements. Floats are folded as doubles, and all else as 64-bit integers.
template <typename Fold>
void reduce(Work& work, const Fold& fold)
{
    const DType dtype = work.outline().dtype;
    const Tensor x = converted(work.in(), dtype);
    const auto inType = [&]<typename T>(const Tensor& wide, T) {
        const Tensor rows = rowsToReduce(work, wide);
        const Tensor out = Tensor::allocate(wide.dtype, work.outline().dims);
        const std::int64_t length = rows.dims[1];
        const T* elements = rows.data<T>();
        T* results = out.data<T>();
        inParallel(rows.dims[0], length, [&](std::int64_t first, std::int64_t last) {
            for (std::int64_t row = first; row < last; ++row) {
                results[row] =
                    static_cast<T>(fold(std::span(elements + row * length, static_cast<std::size_t>(length))));
            }
        });
        work.give(converted(out, dtype));
    };
    if (dtype == DType::Float32) {
        inType(x, float());
    } else if (isFloating(dtype)) {
        inType(converted(x, DType::Float64), double());
    } else {
        inType(converted(x, DType::Int64), std::int64_t());
    }
}

/// Integers are totalled unsigned, so that they wrap round.
template <typename T>
using Total = std::conditional_t<std::is_floating_point_v<T>, double, std::uint64_t>;

constexpr auto sumOf = []<typename T>(std::span<const T> row) {
    return std::accumulate(row.begin(), row.end(), Total<T>());
};

/// A NaN counts as the greatest.
template <typename T>
bool isBelow(T a, T b)
{
    return a < b || (std::isnan(b) && !std::isnan(a));
}

template <bool takesLargest>
void extreme(Work& work)
{
    require(work.in().count() > 0 || work.outline().count() == 0, "its input is empty");
    // Paddle 3 keeps a NaN, and Paddle 2 starts anew after one.
    const bool keepsNan = work.semantics() != Semantics::Paddle2;
    reduce(work, [keepsNan]<typename T>(std::span<const T> row) {
        return std::accumulate(row.begin(), row.end(), row.front(), [keepsNan](T best, T each) {
            return (keepsNan && std::isnan(best)) || (takesLargest ? best > each : best < each) ? best : each;
        });
    });
}

void mean(Work& work)
{
    require(isFloating(work.in().dtype), "its input is {}, which Shears does not handle", work.in());
    reduce(work, [](auto row) { return static_cast<double>(sumOf(row)) / static_cast<double>(row.size()); });
}

void pNorm(Work& work)
{
    const double order = work.number("porder");
    require(order > 0 && std::isfinite(order) && isFloating(work.in().dtype),
            "its attribute 'porder' is {}, which Shears does not handle", order);
    reduce(work, [order](auto row) {
        double total = 0;
        for (const auto element : row) {
            total += std::pow(std::abs(static_cast<double>(element)), order);
        }
        return std::pow(total, 1 / order);
    });
}

/// Arranges a tensor as rows along one axis, and puts such rows back into its order.
class Lines {
public:
    Lines(const Work& work, const Tensor& x)
        : m_sizes(work.flag("flatten") ? AroundAxis({x.count()}, 0)
                                       : AroundAxis(x.dims, axisIn(work.integer("axis"), x.rank()))),
          m_rows(transposed(x.reshaped({m_sizes.outer, m_sizes.size, m_sizes.inner}), {0, 2, 1}))
    {
    }

    std::int64_t count() const { return m_sizes.outer * m_sizes.inner; }
    std::int64_t length() const { return m_sizes.size; }

    template <typename T>
    const T* line(std::int64_t index) const
    {
        return m_rows.data<T>() + index * length();
    }

    Tensor allocate(DType dtype, std::int64_t length) const
    {
        return Tensor::allocate(dtype, {m_sizes.outer, m_sizes.inner, length});
    }

    static void give(Work& work, const Tensor& lines, std::size_t result = 0)
    {
        const Tensor& outline = work.outline(result);
        work.give(converted(transposed(lines, {0, 2, 1}), outline.dtype).reshaped(outline.dims), result);
    }

private:
    AroundAxis m_sizes;
    Tensor m_rows;
};

template <bool takesLargest>
void extremePosition(Work& work)
{
    const Lines lines(work, work.in());
    require(lines.length() > 0, "its input is empty");
    const Tensor out = lines.allocate(DType::Int64, 1);
    withNumberType(work.in().dtype, [&]<typename T>(T) {
        for (std::int64_t i = 0; i < lines.count(); ++i) {
            const T* line = lines.line<T>(i);
            // Paddle passes over a NaN, and gives 0 if no number beats the end of the type's range.
            T best = takesLargest ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max();
            std::int64_t& position = out.data<std::int64_t>()[i] = 0;
            for (std::int64_t at = 0; at < lines.length(); ++at) {
                if (takesLargest ? line[at] > best : line[at] < best) {
                    best = line[at];
                    position = at;
                }
            }
        }
    });
    Lines::give(work, out);
}

void takeSorted(Work& work, bool descends)
{
    const Lines lines(work, work.in());
    const std::int64_t kept = lines.count() == 0 ? 0 : work.outline().count() / lines.count();
    const Tensor values = lines.allocate(work.in().dtype, kept);
    const Tensor positions = lines.allocate(DType::Int64, kept);
    Dims order(static_cast<std::size_t>(lines.length()));
    withNumberType(values.dtype, [&]<typename T>(T) {
        for (std::int64_t i = 0; i < lines.count(); ++i) {
            const T* line = lines.line<T>(i);
            std::iota(order.begin(), order.end(), 0);
            std::partial_sort(order.begin(), order.begin() + kept, order.end(), [&](std::int64_t a, std::int64_t b) {
                const bool rises = isBelow(line[a], line[b]);
                return rises || isBelow(line[b], line[a]) ? rises != descends : a < b;
            });
            std::copy_n(order.begin(), kept, positions.data<std::int64_t>() + i * kept);
            std::transform(order.begin(), order.begin() + kept, values.data<T>() + i * kept,
                           [line](std::int64_t position) { return line[position]; });
        }
    });
    Lines::give(work, values);
    Lines::give(work, positions, 1);
}

void runningSum(Work& work)
{
    const DType dtype = work.outline().dtype;
    const Lines lines(work, converted(work.in(), dtype));
    const Tensor out = lines.allocate(dtype, lines.length());
    const bool isReversed = work.flag("reverse");
    const bool isExclusive = work.flag("exclusive");
    withNumberType(dtype, [&]<typename T>(T) {
        for (std::int64_t i = 0; i < lines.count(); ++i) {
            const T* line = lines.line<T>(i);
            T* sums = out.data<T>() + i * lines.length();
            Total<T> total = 0;
            for (std::int64_t step = 0; step < lines.length(); ++step) {
                const std::int64_t at = isReversed ? lines.length() - 1 - step : step;
                const Total<T> before = std::exchange(total, total + static_cast<Total<T>>(line[at]));
                sums[at] = static_cast<T>(isExclusive ? before : total);
            }
        }
    });
    Lines::give(work, out);
}

} // namespace

void addReductions(Kernels& kernels)
{
    kernels.add({"reduce_sum"}, [](Work& work) { reduce(work, sumOf); });
    kernels.add({"reduce_mean", "mean"}, mean);
    kernels.add({"reduce_max", "reduce_amax"}, extreme<true>);
    kernels.add({"reduce_min", "reduce_amin"}, extreme<false>);
    kernels.add({"reduce_prod"}, [](Work& work) {
        reduce(work, []<typename T>(std::span<const T> row) {
            return std::accumulate(row.begin(), row.end(), Total<T>(1), std::multiplies<Total<T>>());
        });
    });
    kernels.add({"reduce_all"},
                [](Work& work) { reduce(work, [](auto row) { return std::ranges::count(row, 0) == 0; }); });
    kernels.add({"reduce_any"}, [](Work& work) { reduce(work, [](auto row) { return sumOf(row) != 0; }); });
    kernels.add({"p_norm"}, pNorm);
    kernels.add({"arg_max"}, extremePosition<true>);
    kernels.add({"arg_min"}, extremePosition<false>);
    kernels.add({"top_k_v2", "top_k"}, [](Work& work) { takeSorted(work, work.flag("largest")); });
    kernels.add({"argsort"}, [](Work& work) { takeSorted(work, work.flag("descending")); });
    kernels.add({"cumsum"}, runningSum);
}

} // namespace shears::engines
