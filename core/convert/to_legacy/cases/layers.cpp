// Layers, pooling, resizing and normalisations.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace shears::convert {
namespace {

void linear(Rewrite& op)
{
    Builder& builder = op.builder();
    const DraftId product =
        likeResult(op, {"matmul_v2",
                        {{"X", {builder.exact(op.operand())}}, {"Y", {builder.exact(op.operand("weight"))}}},
                        {one("trans_y", op.number("transpose_weight") != 0)}});
    const DraftValue* bias = op.find("bias");
    op.give(bias == nullptr ? product
                            : likeResult(op, {"elementwise_add", {{"X", {product}}, {"Y", {builder.wide(*bias)}}}}));
}

/// Lite crashes without a scale and a bias.
void layerNorm(Rewrite& op)
{
    const Dims dims = declaredDims(op.typeOf());
    const std::size_t first = axisIn(legacy::integerOf(op.number("begin_norm_axis")), dims.size());
    const std::int64_t size = product(dims, first, dims.size());
    for (const auto& [name, neutral] : {std::pair("scale", 1.0), {"bias", 0.0}}) {
        if (op.find(name) == nullptr && isKnown(size) && op.resultType().dtype == DType::Float32) {
            op.replace(name, {op.builder().constant(DType::Float32, {size}, {neutral})});
        }
    }
    op.addLegacyOp();
}

/// Paddle 2 has this op for GPUs alone.
void rmsNorm(Rewrite& op)
{
    Builder& builder = op.builder();
    Dims dims = declaredDims(op.typeOf());
    Dims axes(op.integers("normalized_shape").size());
    require(!axes.empty() && axes.size() <= dims.size(), "Shears knows no legacy form of it");
    std::iota(axes.begin(), axes.end(), std::ssize(dims) - std::ssize(axes));
    std::fill(dims.end() - std::ssize(axes), dims.end(), 1);
    const DraftId x = builder.exact(op.operand());
    const Type rows = tensorType(builder.typeOf(x).dtype, dims);
    const DraftId squares = likeResult(op, {"elementwise_mul", {{"X", {x}}, {"Y", {x}}}});
    DraftId factor =
        builder.compute({"reduce_mean", {{"X", {squares}}}, {many("dim", axes), one("keep_dim", true)}}, rows);
    factor = builder.compute({"scale", {{"X", {factor}}}, {one("bias", op.number("epsilon"))}}, rows);
    factor = builder.compute({"rsqrt", {{"X", {factor}}}}, rows);
    const DraftId normal = likeResult(op, {"elementwise_mul", {{"X", {x}}, {"Y", {factor}}}});
    const DraftValue* scale = op.find("scale");
    op.give(scale == nullptr ? normal
                             : likeResult(op, {"elementwise_mul", {{"X", {normal}}, {"Y", {builder.exact(*scale)}}}}));
}

/// Paddle 3 multiplies a size by a double and Paddle 2 by a float, so the nearest float may give another size. Returns
/// one that gives the same for `size`, or for every likely size if that is unknown.
std::optional<float> equivalentScale(double scale, std::int64_t size)
{
    constexpr std::int64_t largestLikely = 4096;
    const auto nearest = static_cast<float>(scale);
    for (const float candidate : {nearest, std::nextafter(nearest, 0.0F), std::nextafter(nearest, 2 * nearest)}) {
        bool agrees = true;
        for (std::int64_t n = isKnown(size) ? size : 1; agrees && n <= (isKnown(size) ? size : largestLikely); ++n) {
            agrees = std::floor(static_cast<float>(n) * candidate) == std::floor(static_cast<double>(n) * scale);
        }
        if (agrees) {
            return candidate;
        }
    }
    return std::nullopt;
}

void setScales(Rewrite& op)
{
    const Dims dims = declaredDims(op.typeOf());
    const std::vector<Scalar> layout = op.items("data_format");
    const auto* name = layout.empty() ? nullptr : std::get_if<std::string>(&layout.front());
    std::size_t axis = name != nullptr && name->ends_with('C') ? 1 : 2;
    DraftAttribute scales{"scale"};
    bool isExact = true;
    for (const Scalar& item : op.items("scale")) {
        const double scale = legacy::realOf(item);
        const std::optional<float> equivalent =
            std::holds_alternative<double>(item) ? equivalentScale(scale, axis < dims.size() ? dims[axis] : unknownSize)
                                                 : static_cast<float>(scale);
        isExact = isExact && equivalent;
        scales.items.emplace_back(equivalent.value_or(static_cast<float>(scale)));
        ++axis;
    }
    if (!isExact) {
        op.warn(
            say("now scales by a float, not a double, so for some sizes its result is one pixel larger or smaller"));
    }
    op.set(std::move(scales));
}

void resize(Rewrite& op)
{
    Builder& builder = op.builder();
    const DraftValue* sizes = op.find("sizes");
    if (sizes != nullptr && sizes->literal && sizes->literal->size() <= 3) {
        constexpr std::array names{"out_d", "out_h", "out_w"};
        const std::vector<Scalar>& literal = *sizes->literal;
        for (std::size_t i = 0; i < literal.size(); ++i) {
            op.set({names[names.size() - literal.size() + i], {literal[i]}});
        }
        op.set({"scale"});
        op.drop("size");
        op.drop("scale");
    } else if (sizes != nullptr) {
        op.setInput({"SizeTensor", builder.separateIndices(*sizes)});
    } else if (const DraftValue* size = op.find("size")) {
        op.replace("size", {builder.indices(*size)});
    } else {
        setScales(op);
    }
    op.drop("sizes");
    op.addLegacyOp();
}

void dropout(Rewrite& op)
{
    if (op.items("mode") == std::vector{scalar("downscale_in_infer")}) {
        op.set(one("dropout_implementation", "downgrade_in_infer"));
    }
    op.addLegacyOp();
}

} // namespace

void addLayers(Cases& cases)
{
    cases.add({"linear_v2"}, linear);
    cases.add({"deformable_conv"},
              [](Rewrite& op) { op.addLegacyOp(op.find("mask") != nullptr ? "" : "deformable_conv_v1"); });
    cases.add({"max_pool2d_with_index", "max_pool3d_with_index"}, [](Rewrite& op) {
        op.expect("ceil_mode", 0);
        op.addLegacyOp();
    });
    cases.add({"unpool"}, [](Rewrite& op) {
        op.set(one("unpooling_type", "max"));
        op.addLegacyOp();
    });
    cases.add({"nearest_interp", "linear_interp", "bilinear_interp", "bicubic_interp", "trilinear_interp"}, resize);
    cases.add({"grid_sample"}, [](Rewrite& op) {
        if (op.items("mode") == std::vector{scalar("nearest")}) {
            op.warn(say("may now take the other neighbour of a point exactly between two pixels"));
        }
        op.addLegacyOp();
    });
    cases.add({"sync_batch_norm"}, [](Rewrite& op) {
        require(op.number("is_test") != 0, "it gathers statistics from several devices");
        op.addLegacyOp("batch_norm");
    });
    cases.add({"layer_norm"}, layerNorm);
    cases.add({"rms_norm"}, rmsNorm);
    cases.add({"dropout"}, dropout);
    cases.add({"rnn"}, [](Rewrite& op) {
        // The last operand is only memory for the result DropoutState.
        op.dropOperandsFrom(4);
        op.addLegacyOp();
    });
    cases.add({"top_p_sampling"}, [](Rewrite& op) {
        op.expect("k", 0);
        if (op.items("mode") == std::vector{scalar("truncated")}) {
            op.dropAttribute("mode");
        }
        op.addLegacyOp();
    });
    cases.add({"gru"}, [](Rewrite& op) {
        op.orderResults({"BatchGate", "BatchResetHiddenPrev", "BatchHidden", "Hidden"});
        op.addLegacyOp();
    });
}

} // namespace shears::convert
