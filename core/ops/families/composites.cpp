// The ops that are a formula in other ops.

#include "core/ops/composition.h"
#include "core/ops/families/families.h"

#include <cmath>
#include <numeric>

namespace shears::families {
namespace {

using Part = Composition::Part;

constexpr std::int64_t toTheEnd = std::numeric_limits<std::int32_t>::max();

void maskedFill(const Call& /*call*/, Composition& made)
{
    const Part x = made.operand();
    made.give(made.add("where", {{"condition", made.operand("mask")}, {"x", made.operand("value")}, {"y", x}}));
}

void linear(const Call& call, Composition& made)
{
    const Part x = made.operand();
    const Part products = made.combine("matmul_v2", x, made.operand("weight"),
                                       {attributeOf("transpose_y", call.flag("transpose_weight"))});
    made.give(made.combine("elementwise_add", products, made.optional("bias")));
}

void addProduct(const Call& call, Composition& made)
{
    const Part x = made.operand();
    const Part products = made.scaled(made.combine("matmul_v2", x, made.operand("y")), call.number("alpha"));
    const double beta = call.number("beta");
    // With a factor of 0, even a NaN is left out.
    made.give(made.combine("elementwise_add", products, beta != 0 ? made.scaled(made.operand("input"), beta) : Part()));
}

/// Without `y`, the second half of `x` takes its place.
void swiglu(const Call& call, Composition& made)
{
    Part x = made.operand();
    Part y = made.optional("y");
    if (!y) {
        require(call.in().rank() > 0, "a scalar cannot be split");
        const std::int64_t width = call.in().dims.back();
        require(isKnown(width), "the width of its input is not known");
        require(width % 2 == 0, "{} does not divide into {} parts", width, 2);
        const std::int64_t last = std::ssize(call.in().dims) - 1;
        y = made.sliced(x, last, width / 2, width);
        x = made.sliced(x, last, 0, width / 2);
    }
    made.give(made.combine("elementwise_mul", made.apply("silu", x), y));
}

/// Before Paddle 3.3, the op had a `weight`, and first added its second operand and a residual. Since then that form
/// has had another name, and the second operand of this one is a scale.
void rmsNorm(const Call& call, Composition& made)
{
    require(call.number("quant_scale", 0) <= 0, "its attribute {} is set, which Shears does not handle",
            "'quant_scale'");
    const bool addsFirst = call.has("weight");
    const Dims& dims = call.in().dims;
    const std::int64_t count = std::max<std::int64_t>(std::ssize(call.integers("normalized_shape")), 1);
    require(!dims.empty(), "its input is a scalar");
    const std::size_t first = axisIn(addsFirst ? call.integer("begin_norm_axis") : -count, dims.size());
    Dims axes(dims.size() - first);
    std::iota(axes.begin(), axes.end(), first);

    Part x = made.operand();
    if (addsFirst && call.has("residual")) {
        x = made.combine("elementwise_add", x, made.operand("residual"));
        x = made.combine("elementwise_add", x, made.optional("term"));
        made.give(x, 1);
    } else {
        require(!addsFirst || !call.has("term"), "its input '{}' has no value", "residual");
    }
    const Part mean = made.apply("reduce_mean", made.combine("elementwise_mul", x, x),
                                 {listAttributeOf("axis", axes), attributeOf("keepdim", true)});
    const auto shaped = [&](std::string_view name) {
        const Part part = made.optional(name);
        return part && axes.size() > 1 ? made.reshaped(part, {dims.begin() + axes.front(), dims.end()}) : part;
    };
    x = made.combine("elementwise_mul", x, made.apply("rsqrt", made.scaled(mean, 1, call.number("epsilon"))));
    x = made.combine("elementwise_mul", x, shaped(addsFirst ? "weight" : "term"));
    made.give(made.combine("elementwise_add", x, shaped("shift")));
}

/// The operands have the batch, the positions, the heads and their width as axes.
void attention(const Call& call, Composition& made)
{
    require(call.number("dropout", 0) == 0 || call.flag("is_test"),
            "it is in training mode; cut the program for inference first");
    const Dims& queries = dimsOfRank(call, "q", 4);
    require(isKnown(queries[3]), "the width of its input is not known");
    const auto byHead = [&](std::string_view name) {
        const std::int64_t heads = dimsOfRank(call, name, 4)[2];
        const Part part = made.transposed(made.operand(name), {0, 2, 1, 3});
        // Several heads of the queries may share one of the keys.
        return heads > 1 && queries[2] > heads
                   ? made.apply("repeat_interleave", part,
                                {attributeOf("repeats", queries[2] / heads), attributeOf("axis", std::int64_t{1})})
                   : part;
    };
    const Part q = byHead("q");
    Part scores = made.combine("matmul_v2", q, byHead("k"), {attributeOf("transpose_y", true)});
    scores = made.scaled(scores, 1 / std::sqrt(static_cast<double>(queries[3])));
    scores = made.combine("elementwise_add", scores, made.optional("attn_mask"));
    if (call.flag("causal")) {
        // Builds of Paddle differ in the corner at which they align a mask that is not square.
        agreed(queries[1], call.in("k").dims[1], phrase("the lengths of its queries and of its keys"));
        const Part barred = made.apply("fill_any_like", scores, {attributeOf("value", -1e30)});
        const Part below =
            made.apply("tril_triu", barred, {attributeOf("lower", true), attributeOf("diagonal", std::int64_t{-1})});
        scores = made.combine("elementwise_add", scores, made.transposed(below, {0, 1, 3, 2}));
    }
    const Part weights = made.apply("softmax", scores);
    made.give(made.transposed(made.combine("matmul_v2", weights, byHead("v")), {0, 2, 1, 3}));
}

/// Each tap of the kernel is a slice of the padded image, which holds whatever the image's size.
void unfold(const Call& call, Composition& made)
{
    constexpr std::int64_t mostTaps = 1024;
    const Dims& dims = dimsOfRank(call, "x", 4);
    const auto numbers = [&call](std::string_view name, std::size_t count, std::int64_t least) {
        Dims all = call.integers(name);
        require(all.size() == count && std::ranges::min(all) >= least, "its '{}' must be {} numbers from {} up", name,
                count, least);
        return all;
    };
    const Dims kernel = numbers("kernel_sizes", 2, 1);
    const Dims strides = numbers("strides", 2, 1);
    const Dims dilations = numbers("dilations", 2, 1);
    const Dims pads = numbers("paddings", 4, 0);
    require(std::ranges::max(kernel) <= mostTaps, "its '{}' is out of range", "kernel_sizes");
    Part x = made.apply("pad", made.operand(),
                        {listAttributeOf("paddings", {0, 0, 0, 0, pads[0], pads[2], pads[1], pads[3]})});
    for (std::size_t i = 0; i < 2; ++i) {
        const std::int64_t reach = dilations[i] * (kernel[i] - 1) + 1;
        require(!isKnown(dims[2 + i]) || dims[2 + i] + pads[i] + pads[2 + i] >= reach,
                "its input of {} is too small for its kernel of {}", dims[2 + i], reach);
        const auto done = static_cast<std::int64_t>(i);
        Composition::Operands taps;
        for (std::int64_t first = 0; first < reach; first += dilations[i]) {
            const std::int64_t end = first + 1 < reach ? first + 1 - reach : toTheEnd;
            taps.emplace_back("x", made.sliced(x, 2 + 2 * done, first, end, strides[i]));
        }
        x = made.add("stack", taps, {attributeOf("axis", 2 + done)});
    }
    for (const auto& [first, last] : {std::pair<std::int64_t, std::int64_t>(1, 3), {2, 3}}) {
        x = made.apply("flatten_contiguous_range", x,
                       {attributeOf("start_axis", first), attributeOf("stop_axis", last)});
    }
    made.give(x);
}

} // namespace

void defineComposites(Definitions& all)
{
    const Definer layer{all, Category::Layer};
    layer({"addmm"}, composed<addProduct>, {"input", "x", "y", renamed({"alpha", "Alpha"}), renamed({"beta", "Beta"})},
          {.defaults = {{"alpha", 1}, {"beta", 1}}});
    layer({{none, "linear_v2"}}, composed<linear>, {"x", "weight", "bias"});
    layer({"flash_attn"}, composed<attention>, {"q", "k", "v", "fixed_seed_offset", "attn_mask"}, {.results = {"out"}});

    const Definer activation{all, Category::Activation};
    activation({{none, "swiglu"}}, composed<swiglu>, {"x", "y"});

    const Definer image{all, Category::Pooling};
    image({"unfold"}, composed<unfold>, {"x"}, {.results = {"Y"}});

    const Definer normalisation{all, Category::Normalisation};
    normalisation({"rms_norm", {none, "fused_rms_norm_quant"}}, composed<rmsNorm>,
                  {"x", {"term", "bias"}, "residual", {"weight", "norm_weight"}, {"shift", "norm_bias"}},
                  {.results = {"out", "residual_out"}, .defaults = {{"epsilon", 1e-5}}, .equivalent = "rms_norm"});

    const Definer logic{all, Category::Logic};
    logic({{none, "masked_fill"}}, composed<maskedFill>, {"x", "mask", "value"});
}

} // namespace shears::families
