// Layers, pooling and normalisations.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/convert/to_legacy/cases/formulas.h"
#include "core/ops/paddle2.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace shears::convert {
namespace {

/// The predictor turns a product with a weight, or of equal ranks, into an older op that has no integers.
void integerProduct(Rewrite& op, bool turnsX, bool turnsY)
{
    Builder& builder = op.builder();
    const std::size_t rank = declaredDims(op.typeOf()).size();
    const bool addsAxis = rank == declaredDims(op.typeOf("y")).size();
    const DraftId x = withRank(builder, builder.exact(op.operand()), addsAxis ? rank + 1 : rank);
    const DraftOp spec{"matmul_v2",
                       {{"X", {x}}, {"Y", {builder.copy(builder.exact(op.operand("y")))}}},
                       {one("trans_x", turnsX), one("trans_y", turnsY)}};
    const Dims dims = declaredDims(op.resultType());
    const DraftId product =
        builder.compute(spec, tensorType(op.resultType().dtype, padded(dims, dims.size() + (addsAxis ? 1 : 0))));
    op.give(dims.empty() ? product : withRank(builder, product, dims.size()));
}

void matrixProduct(Rewrite& op)
{
    // Transposing a vector changes nothing, and oneDNN fails on it.
    const auto turns = [&op](std::string_view operand, std::string_view attribute) {
        return op.number(attribute) != 0 && op.typeOf(operand).shape.value_or(Shape()).size() != 1;
    };
    const bool turnsX = turns("x", "transpose_x");
    const bool turnsY = turns("y", "transpose_y");
    if (isInteger(op.resultType().dtype)) {
        integerProduct(op, turnsX, turnsY);
        return;
    }
    op.set(one("trans_x", turnsX));
    op.set(one("trans_y", turnsY));
    op.addLegacyOp();
}

/// Paddle 2 does not broadcast the operands against each other.
void einsum(Rewrite& op)
{
    const std::vector<Scalar> items = op.items("equation");
    const auto* equation = items.size() == 1 ? std::get_if<std::string>(&items.front()) : nullptr;
    require(equation != nullptr, "it lacks the attribute '{}', which its legacy form needs", "equation");
    const std::vector<std::string_view> terms =
        partsOf(std::string_view(*equation).substr(0, equation->find('-')), ',');
    const std::vector<DraftValue>& operands = op.operand().items;
    std::map<char, std::int64_t> sizes;
    for (std::size_t i = 0; i < std::min(terms.size(), operands.size()); ++i) {
        const Dims dims = declaredDims(op.builder().typeOf(Builder::tensorOf(operands[i])));
        for (std::size_t axis = 0; terms[i].size() == dims.size() && axis < dims.size(); ++axis) {
            require(terms[i][axis] == '.' || !isKnown(dims[axis]) ||
                        sizes.try_emplace(terms[i][axis], dims[axis]).first->second == dims[axis],
                    "it broadcasts its operands, which Paddle 2 cannot");
        }
    }
    op.addLegacyOp();
}

/// oneDNN divides otherwise where a window reaches past the padding, and fails on one that holds no pixel.
void pooling(Rewrite& op)
{
    if (op.items("pooling_type") == std::vector{scalar("avg")} && op.number("adaptive") == 0 &&
        op.number("global_pooling") == 0) {
        const DraftValue* given = op.find("kernel");
        const Dims kernel = given == nullptr
                                ? op.integers("kernel_size")
                                : collect(given->literal.value_or(std::vector<Scalar>()), legacy::integerOf);
        const Dims strides = op.integers("strides");
        const Dims paddings = op.integers("paddings");
        const bool isSame = op.items("padding_algorithm") == std::vector{scalar("SAME")};
        const bool ceils = op.number("ceil_mode") != 0;
        bool differs = kernel.size() != 2 || strides.size() != 2 || (paddings.size() != 2 && paddings.size() != 4);
        for (std::size_t i = 0; !differs && i < 2; ++i) {
            const std::int64_t before = paddings[paddings.size() == 4 ? 2 * i : i];
            const std::int64_t after = paddings[paddings.size() == 4 ? 2 * i + 1 : i];
            const bool isUneven = isSame ? strides[i] > 1 || kernel[i] % 2 == 0 : before != after;
            const bool mayOverhang = isUneven || (ceils && strides[i] > 1);
            differs = (op.number("exclusive") == 0 && mayOverhang) || (ceils && strides[i] > kernel[i] - after);
        }
        if (differs) {
            op.builder().avoidOneDnn();
        }
    }
    op.addLegacyOp();
}

/// Spells out a normalisation by stored statistics.
void normaliseByArithmetic(Rewrite& op)
{
    require((op.number("is_test") != 0 && op.number("trainable_statistics") == 0) || op.number("use_global_stats") != 0,
            "its attribute '{}' is {}, which Paddle 2 cannot express", "epsilon",
            static_cast<float>(op.number("epsilon")));
    Builder& builder = op.builder();
    const auto tensor = [&op](std::string_view name) { return Builder::tensorOf(op.operand(name)); };
    const DType dtype = builder.typeOf(tensor("mean")).dtype;
    const auto byChannel = [&](std::string_view type, DraftId x, DraftId y) {
        return likeResult(op, {type, {{"X", {x}}, {"Y", {y}}}, {one("axis", hasChannelsLast(op) ? -1 : 1)}}, dtype);
    };
    const DraftId deviation = unary(builder, "sqrt", scaled(builder, tensor("variance"), 1, op.number("epsilon")));
    const DraftId factor = binary(builder, "elementwise_div", tensor("scale"), deviation);
    DraftId x = byChannel("elementwise_sub", builder.cast(tensor("x"), dtype), tensor("mean"));
    x = byChannel("elementwise_add", byChannel("elementwise_mul", x, factor), tensor("bias"));
    op.give(builder.cast(x, op.resultType().dtype));
    for (const Alias& alias : op.definition().aliases) {
        if (alias.result < op.resultCount()) {
            op.result(alias.result) = op.operand(op.definition().ports[alias.operand].name);
        }
    }
}

/// Paddle's predictor crashes without a scale and a bias.
void batchNorm(Rewrite& op)
{
    for (const auto& [name, neutral] : {std::pair("scale", 1.0), {"bias", 0.0}}) {
        if (op.find(name) == nullptr) {
            op.replace(name, {filledLike(op.builder(), Builder::tensorOf(op.operand("mean")), neutral)});
        }
    }
    if (static_cast<float>(op.number("epsilon")) > paddle2::largestEpsilon) {
        normaliseByArithmetic(op);
    } else {
        op.addLegacyOp("batch_norm");
    }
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

/// Only slopes for each channel depend on where the channels are, and oneDNN takes those as a vector.
void prelu(Rewrite& op)
{
    if (op.items("mode") != std::vector{scalar("channel")}) {
        op.set(one("data_format", "NCHW"));
    } else if (hasChannelsLast(op)) {
        const Dims slopes{product(declaredDims(op.typeOf("alpha")))};
        op.replace("alpha", {op.builder().reshape(Builder::tensorOf(op.operand("alpha")), slopes)});
    }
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
    cases.add({"sync_batch_norm"}, [](Rewrite& op) {
        require(op.number("is_test") != 0, "it gathers statistics from several devices");
        batchNorm(op);
    });
    cases.add({"batch_norm"}, batchNorm);
    cases.add({"matmul"}, matrixProduct);
    cases.add({"einsum"}, einsum);
    cases.add({"pool2d"}, pooling);
    cases.add({"layer_norm"}, layerNorm);
    cases.add({"prelu"}, prelu);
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
