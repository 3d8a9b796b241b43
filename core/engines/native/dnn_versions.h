#pragma once

#include <dnnl.hpp>

// All that differs between oneDNN 2 and 3, in the terms of oneDNN 3.

namespace shears::engines::dnn {

#if DNNL_VERSION_MAJOR >= 3

using PoolingForward = dnnl::pooling_forward;
using SoftmaxForward = dnnl::softmax_forward;

template <typename Operation, typename... Arguments>
dnnl::primitive_desc_base descriptionOf(const dnnl::engine& engine, const dnnl::primitive_attr& attributes,
                                        const Arguments&... arguments)
{
    return typename Operation::primitive_desc(engine, arguments..., attributes);
}

template <typename Normalisation>
dnnl::primitive_desc_base normalisationOf(const dnnl::engine& engine, dnnl::prop_kind kind,
                                          const dnnl::memory::desc& data, float epsilon,
                                          dnnl::normalization_flags flags)
{
    return descriptionOf<Normalisation>(engine, {}, kind, data, data, epsilon, flags);
}

inline dnnl::memory::dims dimsOf(const dnnl::memory::desc& description)
{
    return description.get_dims();
}

inline void appendFunction(dnnl::post_ops& steps, dnnl::algorithm function, float alpha, float beta)
{
    steps.append_eltwise(function, alpha, beta);
}

#else

using PoolingForward = dnnl::pooling_v2_forward;
using SoftmaxForward = dnnl::softmax_v2_forward;

template <typename Operation, typename... Arguments>
dnnl::primitive_desc_base descriptionOf(const dnnl::engine& engine, const dnnl::primitive_attr& attributes,
                                        const Arguments&... arguments)
{
    return typename Operation::primitive_desc(typename Operation::desc(arguments...), attributes, engine);
}

template <typename Normalisation>
dnnl::primitive_desc_base normalisationOf(const dnnl::engine& engine, dnnl::prop_kind kind,
                                          const dnnl::memory::desc& data, float epsilon,
                                          dnnl::normalization_flags flags)
{
    return descriptionOf<Normalisation>(engine, {}, kind, data, epsilon, flags);
}

inline dnnl::memory::dims dimsOf(const dnnl::memory::desc& description)
{
    return description.dims();
}

/// Here hardswish ignores `alpha` and `beta`, and always takes 1/6 and 1/2.
inline void appendFunction(dnnl::post_ops& steps, dnnl::algorithm function, float alpha, float beta)
{
    steps.append_eltwise(1, function, alpha, beta);
}

#endif

} // namespace shears::engines::dnn
