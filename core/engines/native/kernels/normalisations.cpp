#include "core/engines/native/dnn.h"
#include "core/engines/native/kernels.h"
#include "core/tensor/rearrange.h"

#include <Eigen/Core>

#include <cmath>

namespace shears::engines {
namespace {

/// An operand that may be left out, and is then the same number throughout.
class OptionalFloats {
public:
    OptionalFloats(const Work& work, std::string_view operand, std::int64_t count, float filling)
        : m_filled(work.has(operand) ? 0 : static_cast<std::size_t>(count), filling),
          m_data(work.has(operand) ? floatsOf(work, operand, count) : m_filled.data())
    {
    }

    const float* data() const { return m_data; }

private:
    std::vector<float> m_filled;
    const float* m_data;
};

/// Splits the sizes around the axis of the channels, as the elements lie in memory.
AroundAxis aroundChannels(const Tensor& x, bool isNhwc)
{
    require(x.rank() > 1, "its input {} has no channels", x);
    if (x.isChannelsLast) {
        return {asNhwc(x).dims, isNhwc ? 2U : 3U};
    }
    return {x.dims, isNhwc ? x.rank() - 1 : 1};
}

/// Without a mean and a variance, this only scales and shifts.
void normaliseChannels(Work& work, std::any& cache, const Tensor& x, float epsilon, Tensor& out)
{
    const AroundAxis sizes = aroundChannels(x, work.isNhwc());
    const OptionalFloats mean(work, "mean", sizes.size, 0);
    const OptionalFloats variance(work, "variance", sizes.size, 1);
    const OptionalFloats scale(work, "scale", sizes.size, 1);
    const OptionalFloats shift(work, "bias", sizes.size, 0);
    dnn::normaliseChannels(cache, x.data<float>(), sizes,
                           {mean.data(), variance.data(), scale.data(), shift.data(), epsilon}, out.data<float>());
}

void batchNorm(Work& work)
{
    requireTestMode(usesStoredStatistics(work));
    work.give(work.in("mean"), 1);
    work.give(work.in("variance"), 2);
    normaliseChannels(work, work.cache(), work.in(), work.real("epsilon"), work.outputOver(work.in()));
}

void layerNorm(Work& work)
{
    const Tensor& x = work.in();
    const std::int64_t rows = work.outline(1).count();
    const std::int64_t columns = product(x.dims, axisIn(work.integer("begin_norm_axis"), x.rank()), x.rank());
    const OptionalFloats scale(work, "scale", columns, 1);
    const OptionalFloats shift(work, "bias", columns, 0);
    dnn::normaliseRows(
        work.cache(), x.data<float>(), rows, columns,
        {scale.data(), shift.data(), work.real("epsilon"), work.output(1).data<float>(), work.output(2).data<float>()},
        work.output().data<float>());
}

void normaliseGroups(Work& work, std::int64_t groups)
{
    const Tensor x = work.isNhwc() ? inUsualOrder(fromNhwc(work.in())) : work.in();
    require(x.rank() > 1 && groups > 0 && groups <= x.dims[1] && x.dims[1] % groups == 0,
            "{} does not divide into {} groups", x, groups);
    const std::int64_t rows = x.dims[0] * groups;
    const std::int64_t columns = product(x.dims, 1, x.rank()) / groups;
    const std::vector<float> ones(static_cast<std::size_t>(columns), 1);
    const std::vector<float> zeros(ones.size(), 0);
    std::vector<float> means(static_cast<std::size_t>(rows));
    std::vector<float> variances(means.size());
    using Caches = std::array<std::any, 2>;
    auto& caches = work.cache().has_value() ? std::any_cast<Caches&>(work.cache()) : work.cache().emplace<Caches>();
    Tensor even = Tensor::allocate(x.dtype, x.dims, work.pool());
    dnn::normaliseRows(caches[0], x.data<float>(), rows, columns,
                       {ones.data(), zeros.data(), work.real("epsilon"), means.data(), variances.data()},
                       even.data<float>());
    normaliseChannels(work, caches[1], work.isNhwc() ? asNhwc(even) : even, 0, work.output());
}

Tensor softmaxOf(Work& work, bool takesLog)
{
    const Tensor& x = work.in();
    const AroundAxis sizes(x.dims, axisIn(work.integer("axis"), x.rank()));
    const Tensor rows = transposed(x.reshaped({sizes.outer, sizes.size, sizes.inner}), {0, 2, 1}, work.pool());
    const Tensor out = Tensor::allocate(x.dtype, rows.dims, work.pool());
    dnn::softmaxRows(work.cache(), rows.data<float>(), sizes.outer * sizes.inner, sizes.size, takesLog,
                     out.data<float>());
    // Paddle spreads a NaN over its row, and takes no number for more than 64 below the largest.
    constexpr float widestGap = 64;
    float* results = out.data<float>();
    inParallel(sizes.size > 0 ? sizes.outer * sizes.inner : 0, sizes.size, [&](std::int64_t first, std::int64_t last) {
        for (std::int64_t i = first; i < last; ++i) {
            Eigen::Map<Eigen::ArrayXf> row(results + i * sizes.size, sizes.size);
            if (std::isnan(row.sum())) {
                row = NAN;
            } else if (takesLog) {
                row = row.max(row.maxCoeff() - widestGap);
            }
        }
    });
    return transposed(out, {0, 2, 1}, work.pool()).reshaped(x.dims);
}

void crossEntropy(Work& work)
{
    work.expectDefault("soft_label");
    work.expectDefault("use_softmax");
    const Tensor logs = softmaxOf(work, true);
    std::transform(logs.data<float>(), logs.data<float>() + logs.count(), work.output().data<float>(),
                   [](float log) { return std::exp(log); });
    const AroundAxis sizes(logs.dims, axisIn(work.integer("axis"), logs.rank()));
    const Dims labels = work.in("label").integers();
    require(std::ssize(labels) == sizes.outer * sizes.inner, "its labels {} do not fit {}", work.in("label"), logs);
    const std::int64_t ignored = work.integer("ignore_index");
    float* losses = work.output(1).data<float>();
    for (std::int64_t i = 0; const std::int64_t label : labels) {
        require(label == ignored || (label >= 0 && label < sizes.size), "the label {} is not a class", label);
        const std::int64_t at = (i / sizes.inner * sizes.size + label) * sizes.inner + i % sizes.inner;
        losses[i++] = label == ignored ? 0 : -logs.data<float>()[at];
    }
}

void unitLength(Work& work)
{
    const AroundAxis sizes(work.in().dims, axisIn(work.integer("axis"), work.in().rank()));
    const double epsilon = work.number("epsilon");
    const float* x = work.in().data<float>();
    float* out = work.output().data<float>();
    for (std::int64_t line = 0; line < sizes.outer * sizes.inner; ++line) {
        const std::int64_t first = line / sizes.inner * sizes.size * sizes.inner + line % sizes.inner;
        const std::int64_t last = first + sizes.size * sizes.inner;
        double squares = epsilon;
        for (std::int64_t at = first; at < last; at += sizes.inner) {
            squares += x[at] * x[at];
        }
        for (std::int64_t at = first; at < last; at += sizes.inner) {
            out[at] = static_cast<float>(x[at] / std::sqrt(squares));
        }
    }
}

void dropout(Work& work)
{
    requireTestMode(work.flag("is_test"));
    if (work.oneOf("mode", {"downgrade_in_infer", "upscale_in_train"}) == "upscale_in_train") {
        work.give(work.in());
        return;
    }
    const float* x = work.in().data<float>();
    std::transform(x, x + work.in().count(), work.outputOver(work.in()).data<float>(),
                   [kept = 1 - work.real("p")](float value) { return value * kept; });
}

} // namespace

void addNormalisations(Kernels& kernels)
{
    kernels.addInAnyOrder({"batch_norm", "sync_batch_norm"}, batchNorm);
    kernels.addInAnyOrder({"affine_channel"}, [](Work& work) {
        normaliseChannels(work, work.cache(), work.in(), 0, work.outputOver(work.in()));
    });
    kernels.add({"layer_norm"}, layerNorm);
    kernels.add({"group_norm"}, [](Work& work) { normaliseGroups(work, work.integer("groups")); });
    kernels.add({"instance_norm"}, [](Work& work) { normaliseGroups(work, aroundChannels(work.in(), false).size); });
    kernels.add({"norm"}, unitLength);
    kernels.add({"softmax"}, [](Work& work) { work.give(softmaxOf(work, false)); });
    kernels.add({"log_softmax"}, [](Work& work) { work.give(softmaxOf(work, true)); });
    kernels.add({"softmax_with_cross_entropy"}, crossEntropy);
    kernels.addInAnyOrder({"dropout"}, dropout);
}

} // namespace shears::engines
