#pragma once

#include "core/ops/call.h"
#include "core/tensor/buffer_pool.h"

#include <any>
#include <functional>

namespace shears::engines {

/// A call as its kernel sees it: after the shape rule, and with memory for the results.
class Work : public Call {
public:
    Work(const Binding& binding, std::vector<Datum> arguments, BufferPool& pool, std::any& cache);

    BufferPool* pool() const { return &m_pool; }
    /// What a kernel leaves here lasts from one run of the op to the next.
    std::any& cache() const { return m_cache; }

    /// Gives the result memory, of the size that the shape rule found.
    Tensor& output(std::size_t result = 0);
    /// Gives the first result memory, in the order of `operand`'s elements. It gets that very memory if it fits and
    /// nothing else holds it, so the kernel must read each element before it writes that place.
    Tensor& outputOver(const Tensor& operand);

    /// Gives its elements to the operand that came as an outline.
    void fillOperand(std::size_t source, Tensor tensor) { m_arguments[source] = std::move(tensor); }
    /// Puts the operands into the usual order: all, or all but `x` and `y`.
    void reorderOperands(bool sparesMain);
    /// Turns the operands and the results that are halves into float32. `finish` rounds those results again.
    void widenHalves();
    /// Gives results without elements their memory, and passes on the LoD if the rows are still the same.
    void finish(bool keepsLod);

private:
    BufferPool& m_pool;
    std::any& m_cache;
    Lod m_lod;
    std::int64_t m_rows = 0;
    /// These are the types of the results that were widened.
    std::array<std::optional<DType>, 3> m_halves;
};

/// Shares the range from 0 to `count` among the threads, if that pays. `costEach` is about in elements touched.
/// `part` must not throw.
void inParallel(std::int64_t count, std::int64_t costEach, const std::function<void(std::int64_t, std::int64_t)>& part);

/// The threads of a run that the calling thread starts.
class Threads {
public:
    /// With 0, each core gets one.
    explicit Threads(int count);

private:
    std::vector<std::shared_ptr<void>> m_places;
};

/// Calls `visit` with a value of the element type, for the types that arithmetic is done in.
template <typename Visit>
void withNumberType(DType dtype, const Visit& visit)
{
    switch (dtype) {
    case DType::Float32:
        return visit(float());
    case DType::Float64:
        return visit(double());
    case DType::Int32:
        return visit(std::int32_t());
    case DType::Int64:
        return visit(std::int64_t());
    default:
        refuse("its input is {}, which Shears does not handle", nameOf(dtype));
    }
}

/// Returns the operand `x` as N×H×W×C, whatever its `data_format` and its order.
Tensor nhwcInput(const Work& work);
/// Gives the first result memory, and returns it as N×H×W×C.
Tensor nhwcOutput(Work& work);

inline void requireTestMode(bool isInTestMode)
{
    require(isInTestMode, "it is in training mode; cut the program for inference first");
}

inline bool usesStoredStatistics(const Call& batchNorm)
{
    return batchNorm.flag("use_global_stats") || (batchNorm.flag("is_test") && !batchNorm.flag("trainable_statistics"));
}

/// Refuses an operand that has not this many floats.
const float* floatsOf(const Call& call, std::string_view operand, std::int64_t count);

/// The rows of one sequence.
struct Sequence {
    std::int64_t first = 0;
    std::int64_t length = 0;
};

/// Divides the rows by the innermost level of the LoD. A tensor without one is one sequence.
std::vector<Sequence> sequencesOf(const Tensor& tensor);

} // namespace shears::engines
