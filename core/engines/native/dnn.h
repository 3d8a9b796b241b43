#pragma once

#include "core/ops/geometry.h"

#include <any>

// All use of oneDNN. Everything here is float32, and writes into `out`. A `cache` keeps the primitive and the reordered
// weights for as long as the sizes and the weights stay the same.

namespace shears::engines::dnn {

enum class Activation : std::uint8_t { Relu, HardSwish, Swish };

/// A convolution does this to its result while it still holds it in registers, in this order.
struct Epilogue {
    /// Each has a number for each channel, or is empty. The factors go into the filter.
    std::vector<double> factors;
    std::vector<float> shifts;
    bool addsToOut = false;
    std::optional<Activation> activation;
    /// A relu multiplies negative numbers by this.
    float slope = 0;
};

/// Images are N×H×W×C here, volumes N×D×H×W×C, and filters as Paddle stores them.
void convolve(std::any& cache, const Tensor& image, const Tensor& filter, const Window& window, std::int64_t groups,
              Tensor& out);
void convolveFused(std::any& cache, const Tensor& image, const Tensor& filter, const Window& window,
                   std::int64_t groups, const Epilogue& epilogue, BufferPool* pool, Tensor& out);
void convolveTransposed(std::any& cache, const Tensor& image, const Tensor& filter, const Window& window,
                        std::int64_t groups, Tensor& out);

enum class Pooling : std::uint8_t { Largest, MeanWithPadding, MeanWithoutPadding };

void pool(std::any& cache, const Tensor& image, const Window& window, Pooling kind, Tensor& out);

/// The matrices lie in the last two axes of the tensor.
struct Matrices {
    Tensor tensor;
    bool isTransposed = false;
};

/// All three have one rank. `isFixed` says that `y` is worth reordering.
void multiply(std::any& cache, const Matrices& x, const Matrices& y, bool isFixed, float factor, Tensor& out);

/// `out` (rows×columns) += `x` (rows×depth) times `y`, for the small steps of a recurrence.
struct Product {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t depth = 0;
    bool isYTransposed = false;
};

void addProduct(const Product& sizes, const float* x, const float* y, float* out);

/// Each array has one number for each channel.
struct ChannelStatistics {
    const float* mean;
    const float* variance;
    const float* scale;
    const float* shift;
    float epsilon;
};

/// `out` may be `x`.
void normaliseChannels(std::any& cache, const float* x, const AroundAxis& sizes, const ChannelStatistics& statistics,
                       float* out);

/// `scale` and `shift` have a number for each column, and `means` and `variances` get one for each row.
struct RowStatistics {
    const float* scale;
    const float* shift;
    float epsilon;
    float* means;
    float* variances;
};

void normaliseRows(std::any& cache, const float* x, std::int64_t rows, std::int64_t columns,
                   const RowStatistics& statistics, float* out);

void softmaxRows(std::any& cache, const float* x, std::int64_t rows, std::int64_t columns, bool takesLog, float* out);

} // namespace shears::engines::dnn
