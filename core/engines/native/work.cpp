#include "core/engines/native/work.h"

#include "core/ops/composition.h"
#include "core/platform/cores.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <omp.h>

namespace shears::engines {

Work::Work(const Binding& binding, std::vector<Datum> arguments, BufferPool& pool, std::any& cache)
    : Call(binding, std::move(arguments)), m_pool(pool), m_cache(cache)
{
    if (!m_arguments.empty() && !m_arguments.front().tensor.lod.empty()) {
        m_lod = m_arguments.front().tensor.lod;
        m_rows = m_arguments.front().tensor.dims.front();
    }
}

Tensor& Work::output(std::size_t result)
{
    Tensor& tensor = m_results[result].tensor;
    tensor = Tensor::allocate(tensor.dtype, std::move(tensor.dims), &m_pool);
    return tensor;
}

Tensor& Work::outputOver(const Tensor& operand)
{
    Tensor& tensor = m_results.front().tensor;
    if (operand.memory.use_count() == 1 && operand.dtype == tensor.dtype && operand.dims == tensor.dims) {
        tensor.memory = operand.memory;
    } else {
        output();
    }
    tensor.isChannelsLast = operand.isChannelsLast;
    return tensor;
}

void Work::reorderOperands(bool sparesMain)
{
    for (const Binding::Operand& operand : m_binding.operands) {
        if (sparesMain && (operand.name == "x" || operand.name == "y")) {
            continue;
        }
        for (Datum& datum : std::span(m_arguments).subspan(operand.first, operand.count)) {
            for (Tensor& tensor : datum.tensors()) {
                if (tensor.isChannelsLast) {
                    tensor = inUsualOrder(tensor, &m_pool);
                }
            }
        }
    }
}

void Work::widenHalves()
{
    // Without an outline to fill, the op only hands tensors on.
    if (const std::span<Tensor> first = m_results.front().tensors(); first.empty() || first.front().hasData()) {
        return;
    }
    for (Datum& argument : m_arguments) {
        for (Tensor& tensor : argument.tensors()) {
            if (isHalf(tensor.dtype)) {
                tensor = converted(tensor, DType::Float32);
            }
        }
    }
    for (std::size_t i = 0; i < m_results.size(); ++i) {
        for (Tensor& outline : m_results[i].tensors()) {
            if (isHalf(outline.dtype)) {
                m_halves[i] = std::exchange(outline.dtype, DType::Float32);
            }
        }
    }
}

void Work::finish(bool keepsLod)
{
    for (std::size_t i = 0; i < m_results.size(); ++i) {
        Datum& result = m_results[i];
        if (result.kind == Datum::Kind::Tensor && !result.tensor.hasData()) {
            result = result.tensor.count() == 0 ? Datum(output(i)) : Datum();
        }
        for (Tensor& tensor : m_halves[i] ? result.tensors() : std::span<Tensor>()) {
            tensor = tensor.hasData() ? converted(tensor, *m_halves[i]) : tensor;
        }
    }
    for (Tensor& tensor : m_results.front().tensors()) {
        if (keepsLod && !m_lod.empty() && tensor.lod.empty() && tensor.rank() > 0 && tensor.dims.front() == m_rows) {
            tensor.lod = m_lod;
        }
    }
}

void inParallel(std::int64_t count, std::int64_t costEach, const std::function<void(std::int64_t, std::int64_t)>& part)
{
    constexpr double worthWaking = 16'384;
    if (count < 2 || static_cast<double>(count) * static_cast<double>(costEach) < worthWaking) {
        part(0, count);
        return;
    }
#pragma omp parallel
    {
        const std::int64_t threads = omp_get_num_threads();
        const std::int64_t own = omp_get_thread_num();
        part(count * own / threads, count * (own + 1) / threads);
    }
}

Threads::Threads(int count)
{
    const int cores = omp_get_num_procs();
    omp_set_num_threads(count > 0 ? count : cores);
    if (cores == 1 || omp_get_max_threads() != cores) {
        return;
    }
    // When another process takes a core, the system would put two of these on one, where each spins waiting for the
    // other.
    m_places.resize(static_cast<std::size_t>(cores));
#pragma omp parallel
    m_places[static_cast<std::size_t>(omp_get_thread_num())] = stayOnCore(omp_get_thread_num());
}

Tensor nhwcInput(const Work& work)
{
    return work.isNhwc() ? inUsualOrder(work.in(), work.pool()) : asNhwc(work.in(), work.pool());
}

Tensor nhwcOutput(Work& work)
{
    Tensor& result = work.output();
    result.isChannelsLast = !work.isNhwc();
    return result.isChannelsLast ? asNhwc(result) : result;
}

const float* floatsOf(const Call& call, std::string_view operand, std::int64_t count)
{
    const Tensor& tensor = call.in(operand);
    require(tensor.count() == count, "its input '{}' is {}, and must have {} elements", operand, tensor, count);
    return tensor.data<float>();
}

std::vector<Sequence> sequencesOf(const Tensor& tensor)
{
    require(tensor.rank() > 0, "its input is a scalar");
    checkLod(tensor);
    const Dims offsets = tensor.lod.empty() ? Dims{0, tensor.dims.front()} : tensor.lod.back();
    std::vector<Sequence> sequences;
    for (std::size_t i = 1; i < offsets.size(); ++i) {
        sequences.push_back({offsets[i - 1], offsets[i] - offsets[i - 1]});
    }
    return sequences;
}

} // namespace shears::engines
