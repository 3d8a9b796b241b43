#pragma once

#include "core/engines/native/work.h"

// Element-by-element work on two operands of different sizes.

namespace shears::engines {

/// Rows of the result, with how far each operand moves for a row and for a column.
struct Rows {
    std::int64_t count = 0;
    std::int64_t length = 0;
    std::int64_t xRow = 0;
    std::int64_t yRow = 0;
    bool xMoves = true;
    bool yMoves = true;
};

using RowsFunction = std::function<void(const Rows& rows, const std::byte* x, const std::byte* y, std::byte* out)>;

/// Fills the first result. `xDims` and `yDims` are the operands' sizes at the result's rank.
void combineRows(Work& work, const Tensor& x, Dims xDims, const Tensor& y, Dims yDims, const RowsFunction& combine);

template <typename T, typename Operation>
RowsFunction rowsOf(Operation operation)
{
    using Out = decltype(operation(T(), T()));
    return [operation](const Rows& rows, const std::byte* xBytes, const std::byte* yBytes, std::byte* outBytes) {
        const std::int64_t length = rows.length;
        for (std::int64_t row = 0; row < rows.count; ++row) {
            const T* x = reinterpret_cast<const T*>(xBytes) + row * rows.xRow;
            const T* y = reinterpret_cast<const T*>(yBytes) + row * rows.yRow;
            Out* out = reinterpret_cast<Out*>(outBytes) + row * length;
            if (rows.xMoves && rows.yMoves) {
#pragma omp simd
                for (std::int64_t i = 0; i < length; ++i) {
                    out[i] = operation(x[i], y[i]);
                }
            } else if (const T fixed = rows.xMoves ? *y : *x; rows.xMoves) {
#pragma omp simd
                for (std::int64_t i = 0; i < length; ++i) {
                    out[i] = operation(x[i], fixed);
                }
            } else {
                std::transform(y, y + length, out, [&](T each) { return operation(fixed, each); });
            }
        }
    };
}

} // namespace shears::engines
