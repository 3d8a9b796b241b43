#include "core/engines/native/dnn.h"

#include "core/engines/native/dnn_versions.h"
#include "core/tensor/channels.h"

#include <cstring>

namespace shears::engines::dnn {
namespace {

using dnnl::algorithm;
using dnnl::memory;
using Tag = memory::format_tag;
using Flags = dnnl::normalization_flags;

constexpr auto inference = dnnl::prop_kind::forward_inference;

const dnnl::engine& engine()
{
    static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
    return cpu;
}

void runToEnd(const dnnl::primitive& primitive, const std::unordered_map<int, memory>& arguments)
{
    dnnl::stream stream(engine());
    primitive.execute(stream, arguments);
    stream.wait();
}

void reorder(const memory& from, const memory& to)
{
    runToEnd(dnnl::reorder(from, to), {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}});
}

template <typename Layout>
memory::desc floats(const Dims& dims, const Layout& layout)
{
    return {dims, memory::data_type::f32, layout};
}

/// In blocks, each eight channels of an image lie together as an image of their own.
memory::desc imageOf(const Tensor& nhwc, bool isInBlocks = false)
{
    Dims dims = nhwc.dims;
    std::rotate(dims.begin() + 1, dims.end() - 1, dims.end());
    return floats(dims, dims.size() == 4 ? (isInBlocks ? Tag::nChw8c : Tag::nhwc) : Tag::ndhwc);
}

void reorderImage(const Tensor& from, const Tensor& to, bool intoBlocks)
{
    reorder({imageOf(from, !intoBlocks), engine(), from.data<float>()},
            {imageOf(to, intoBlocks), engine(), to.data<float>()});
}

/// With AVX2, oneDNN's wide windows are so much quicker in blocks that many channels repay the way there and back.
bool isQuickerInBlocks(const Tensor& filter, std::int64_t groups)
{
    const auto areMany = [](std::int64_t channels) { return channels >= 64 && channels % 8 == 0; };
    return dnnl::get_effective_cpu_isa() == dnnl::cpu_isa::avx2 && groups == 1 && filter.rank() == 4 &&
           filter.dims[2] * filter.dims[3] > 1 && areMany(filter.dims[0]) && areMany(filter.dims[1]);
}

memory::desc describe(const Matrices& matrices)
{
    Dims dims = matrices.tensor.dims;
    Dims strides = stridesOf(dims);
    if (matrices.isTransposed) {
        std::swap(dims.back(), dims[dims.size() - 2]);
        std::swap(strides.back(), strides[dims.size() - 2]);
    }
    return floats(dims, strides);
}

class Primitive {
public:
    using Pointers = std::initializer_list<std::pair<int, const float*>>;

    /// `describe` returns a primitive descriptor. It is called only when `key` is not what it was.
    template <typename Describe>
    static Primitive& in(std::any& cache, Dims key, const Describe& describe)
    {
        auto* known = std::any_cast<Primitive>(&cache);
        if (known == nullptr || known->m_key != key) {
            known = &cache.emplace<Primitive>();
            try {
                const auto description = describe();
                known->m_description = description;
                known->m_primitive = dnnl::primitive(description.get());
            } catch (const dnnl::error& error) {
                refuse("oneDNN cannot compute it ({})", error.what());
            }
            known->m_key = std::move(key);
        }
        return *known;
    }

    /// The `factors`, if any, are for the positions of the first axis.
    void setWeights(const Tensor& weights, const std::function<memory::desc()>& describeStored,
                    const std::vector<double>& factors = {})
    try {
        if (m_weights.memory == weights.memory && m_factors == factors) {
            return;
        }
        const bool scales = std::ranges::count(factors, 1.0) != std::ssize(factors);
        const Tensor scaled = scales ? scaledByChannel(weights, 0, factors) : weights;
        const memory stored(describeStored(), engine(), scaled.data<float>());
        const memory::desc wanted = layoutOf(DNNL_ARG_WEIGHTS);
        memory& used = m_arguments[DNNL_ARG_WEIGHTS] = stored;
        if (scales || wanted != stored.get_desc()) {
            used = memory(wanted, engine());
            reorder(stored, used);
        }
        // Holding them keeps their memory from being changed or reused.
        m_weights = weights;
        m_factors = factors;
    } catch (const dnnl::error& error) {
        refuse("oneDNN cannot compute it ({})", error.what());
    }

    void execute(Pointers pointers)
    {
        for (const auto& [role, pointer] : pointers) {
            if (pointer == nullptr) {
                continue;
            }
            memory& argument = m_arguments[role];
            if (!argument) {
                argument = memory(layoutOf(role), engine(), nullptr);
            }
            argument.set_data_handle(const_cast<float*>(pointer));
        }
        runToEnd(m_primitive, m_arguments);
    }

private:
    memory::desc layoutOf(int role) const { return m_description.query_md(dnnl::query::exec_arg_md, role); }

    Dims m_key;
    dnnl::primitive_desc_base m_description;
    dnnl::primitive m_primitive;
    std::unordered_map<int, memory> m_arguments;
    Tensor m_weights;
    std::vector<double> m_factors;
};

/// A step that is never taken may be of any size, but oneDNN's code overflows at a huge one, and then stays broken.
Sweep withoutIdleSteps(Sweep sweep)
{
    sweep.stride =
        std::min(sweep.stride, std::max(sweep.input, sweep.output) + std::abs(sweep.before) + std::abs(sweep.after));
    sweep.stride = std::max<std::int64_t>(sweep.stride, 1);
    sweep.dilation = sweep.kernel > 1 ? sweep.dilation : 1;
    return sweep;
}

Dims both(const Window& window, std::int64_t Sweep::* member, std::int64_t offset = 0)
{
    return collect(window, [=](const Sweep& sweep) { return withoutIdleSteps(sweep).*member + offset; });
}

Dims keyOf(const Tensor& image, const Window& window, const Tensor& out)
{
    Dims key = image.dims;
    key.insert(key.end(), out.dims.begin(), out.dims.end());
    std::ranges::transform(window, std::back_inserter(key), &Sweep::kernel);
    return key;
}

/// oneDNN has an axis for the groups only if there are several.
Dims withGroups(Dims dims, std::int64_t groups)
{
    return groups > 1 ? dims : Dims(dims.begin() + 1, dims.end());
}

dnnl::primitive_attr attributesWith(const dnnl::post_ops& steps)
{
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(steps);
    return attributes;
}

dnnl::primitive_attr attributesOf(const Epilogue& epilogue)
{
    dnnl::post_ops steps;
    if (epilogue.addsToOut) {
        steps.append_sum();
    }
    if (epilogue.activation == Activation::Relu) {
        appendFunction(steps, algorithm::eltwise_relu, epilogue.slope, 0);
    } else if (epilogue.activation == Activation::HardSwish) {
        appendFunction(steps, algorithm::eltwise_hardswish, 1.0F / 6, 0.5F);
    } else if (epilogue.activation == Activation::Swish) {
        appendFunction(steps, algorithm::eltwise_swish, 1, 0);
    }
    return attributesWith(steps);
}

template <typename Operation>
void convolveAs(algorithm kind, std::any& cache, const Tensor& image, const Tensor& filter, const Window& window,
                std::int64_t groups, Tensor& out, const Epilogue& epilogue = {}, bool isInBlocks = false)
{
    if (out.count() == 0) {
        return;
    }
    const auto stored = [&] {
        Dims dims{groups, filter.dims[0] / groups};
        dims.insert(dims.end(), filter.dims.begin() + 1, filter.dims.end());
        Dims strides = stridesOf(dims);
        if (kind == algorithm::deconvolution_direct) {
            std::swap(dims[1], dims[2]);
            std::swap(strides[1], strides[2]);
        }
        return floats(withGroups(dims, groups), withGroups(strides, groups));
    };
    Dims key = keyOf(image, window, out);
    key.insert(key.end(), {isInBlocks ? 1 : 0, std::ssize(epilogue.shifts), epilogue.addsToOut ? 1 : 0,
                           epilogue.activation ? static_cast<std::int64_t>(*epilogue.activation) : -1});
    Primitive& primitive = Primitive::in(cache, std::move(key), [&] {
        const memory::desc bias = epilogue.shifts.empty() ? memory::desc() : floats({out.dims.back()}, Tag::a);
        return descriptionOf<Operation>(engine(), attributesOf(epilogue), inference, kind, imageOf(image, isInBlocks),
                                        floats(dimsOf(stored()), Tag::any), bias, imageOf(out, isInBlocks),
                                        both(window, &Sweep::stride), both(window, &Sweep::dilation, -1),
                                        both(window, &Sweep::before), both(window, &Sweep::after));
    });
    primitive.setWeights(filter, stored, epilogue.factors);
    primitive.execute({{DNNL_ARG_SRC, image.data<float>()},
                       {DNNL_ARG_BIAS, epilogue.shifts.empty() ? nullptr : epilogue.shifts.data()},
                       {DNNL_ARG_DST, out.data<float>()}});
}

} // namespace

void convolve(std::any& cache, const Tensor& image, const Tensor& filter, const Window& window, std::int64_t groups,
              Tensor& out)
{
    convolveAs<dnnl::convolution_forward>(algorithm::convolution_direct, cache, image, filter, window, groups, out);
}

void convolveFused(std::any& cache, const Tensor& image, const Tensor& filter, const Window& window,
                   std::int64_t groups, const Epilogue& epilogue, BufferPool* pool, Tensor& out)
{
    constexpr algorithm kind = algorithm::convolution_direct;
    if (epilogue.addsToOut || !isQuickerInBlocks(filter, groups)) {
        convolveAs<dnnl::convolution_forward>(kind, cache, image, filter, window, groups, out, epilogue);
        return;
    }
    const Tensor source = Tensor::allocate(DType::Float32, image.dims, pool);
    Tensor destination = Tensor::allocate(DType::Float32, out.dims, pool);
    reorderImage(image, source, true);
    convolveAs<dnnl::convolution_forward>(kind, cache, source, filter, window, groups, destination, epilogue, true);
    reorderImage(destination, out, false);
}

void convolveTransposed(std::any& cache, const Tensor& image, const Tensor& filter, const Window& window,
                        std::int64_t groups, Tensor& out)
{
    convolveAs<dnnl::deconvolution_forward>(algorithm::deconvolution_direct, cache, image, filter, window, groups, out);
}

void pool(std::any& cache, const Tensor& image, const Window& window, Pooling kind, Tensor& out)
{
    constexpr std::array algorithms{algorithm::pooling_max, algorithm::pooling_avg_include_padding,
                                    algorithm::pooling_avg_exclude_padding};
    const auto describe = [&] {
        return descriptionOf<PoolingForward>(engine(), {}, inference, algorithms[static_cast<std::size_t>(kind)],
                                             imageOf(image), imageOf(out), both(window, &Sweep::stride),
                                             both(window, &Sweep::kernel), Dims(window.size(), 0),
                                             both(window, &Sweep::before), both(window, &Sweep::after));
    };
    Primitive::in(cache, keyOf(image, window, out), describe)
        .execute({{DNNL_ARG_SRC, image.data<float>()}, {DNNL_ARG_DST, out.data<float>()}});
}

void multiply(std::any& cache, const Matrices& x, const Matrices& y, bool isFixed, float factor, Tensor& out)
{
    if (x.tensor.count() == 0 || y.tensor.count() == 0) {
        std::memset(out.data<float>(), 0, out.byteCount());
        return;
    }
    Dims key = x.tensor.dims;
    key.insert(key.end(), y.tensor.dims.begin(), y.tensor.dims.end());
    Primitive& primitive = Primitive::in(cache, std::move(key), [&] {
        dnnl::post_ops steps;
        if (factor != 1) {
            appendFunction(steps, algorithm::eltwise_linear, factor, 0);
        }
        const memory::desc weights = isFixed ? floats(dimsOf(describe(y)), Tag::any) : describe(y);
        return descriptionOf<dnnl::matmul>(engine(), attributesWith(steps), describe(x), weights, describe({out}));
    });
    if (isFixed) {
        primitive.setWeights(y.tensor, [&] { return describe(y); });
        primitive.execute({{DNNL_ARG_SRC, x.tensor.data<float>()}, {DNNL_ARG_DST, out.data<float>()}});
    } else {
        primitive.execute({{DNNL_ARG_SRC, x.tensor.data<float>()},
                           {DNNL_ARG_WEIGHTS, y.tensor.data<float>()},
                           {DNNL_ARG_DST, out.data<float>()}});
    }
}

void addProduct(const Product& sizes, const float* x, const float* y, float* out)
{
    if (sizes.rows > 0 && sizes.columns > 0 && sizes.depth > 0) {
        const dnnl::status status =
            dnnl::sgemm('N', sizes.isYTransposed ? 'T' : 'N', sizes.rows, sizes.columns, sizes.depth, 1, x, sizes.depth,
                        y, sizes.isYTransposed ? sizes.depth : sizes.columns, 1, out, sizes.columns);
        require(status == dnnl::status::success, "oneDNN cannot multiply its matrices");
    }
}

void normaliseChannels(std::any& cache, const float* x, const AroundAxis& sizes, const ChannelStatistics& statistics,
                       float* out)
{
    if (sizes.outer * sizes.size * sizes.inner == 0) {
        return;
    }
    const auto describe = [&] {
        const memory::desc data = sizes.inner == 1 ? floats({1, sizes.size, sizes.outer, 1}, Tag::nhwc)
                                                   : floats({sizes.outer, sizes.size, sizes.inner, 1}, Tag::nchw);
        return normalisationOf<dnnl::batch_normalization_forward>(engine(), inference, data, statistics.epsilon,
                                                                  Flags::use_global_stats | Flags::use_scale |
                                                                      Flags::use_shift);
    };
    Primitive::in(cache, {sizes.outer, sizes.size, sizes.inner}, describe)
        .execute({{DNNL_ARG_SRC, x},
                  {DNNL_ARG_MEAN, statistics.mean},
                  {DNNL_ARG_VARIANCE, statistics.variance},
                  {DNNL_ARG_SCALE, statistics.scale},
                  {DNNL_ARG_SHIFT, statistics.shift},
                  {DNNL_ARG_DST, out}});
}

void normaliseRows(std::any& cache, const float* x, std::int64_t rows, std::int64_t columns,
                   const RowStatistics& statistics, float* out)
{
    if (rows == 0) {
        return;
    }
    require(columns > 0, "it has nothing to normalise");
    const auto describe = [&] {
        // Only the training form hands out the means and the variances.
        return normalisationOf<dnnl::layer_normalization_forward>(engine(), dnnl::prop_kind::forward_training,
                                                                  floats({rows, columns}, Tag::ab), statistics.epsilon,
                                                                  Flags::use_scale | Flags::use_shift);
    };
    Primitive::in(cache, {rows, columns}, describe)
        .execute({{DNNL_ARG_SRC, x},
                  {DNNL_ARG_MEAN, statistics.means},
                  {DNNL_ARG_VARIANCE, statistics.variances},
                  {DNNL_ARG_SCALE, statistics.scale},
                  {DNNL_ARG_SHIFT, statistics.shift},
                  {DNNL_ARG_DST, out}});
}

void softmaxRows(std::any& cache, const float* x, std::int64_t rows, std::int64_t columns, bool takesLog, float* out)
{
    if (rows * columns == 0) {
        return;
    }
    const auto describe = [&] {
        const memory::desc data = floats({rows, columns}, Tag::ab);
        const algorithm kind = takesLog ? algorithm::softmax_log : algorithm::softmax_accurate;
        return descriptionOf<SoftmaxForward>(engine(), {}, inference, kind, data, data, 1);
    };
    Primitive::in(cache, {rows, columns}, describe).execute({{DNNL_ARG_SRC, x}, {DNNL_ARG_DST, out}});
}

} // namespace shears::engines::dnn
