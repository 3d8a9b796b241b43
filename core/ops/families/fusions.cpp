// The ops that Paddle Inference makes of several, and saves in an optimised model.

#include "core/ops/composition.h"
#include "core/ops/families/families.h"

namespace shears::families {
namespace {

using Part = Composition::Part;

/// Refuses an op that oneDNN would compute in bytes or in bfloat16.
void requireFloats(const Call& call)
{
    call.oneOf("mkldnn_data_type", {"", "float32"});
    call.oneOf("onednn_data_type", {"", "float32"});
}

/// The names and the two parameters are those of oneDNN's activations.
Part activated(const Call& call, Composition& made, Part x)
{
    const std::string_view name = call.oneOf(
        "fuse_activation", {"", "identity", "abs", "clip", "gelu", "gelu_erf", "gelu_tanh", "hard_sigmoid",
                            "hard_swish", "leaky_relu", "mish", "relu", "relu6", "sigmoid", "sqrt", "swish", "tanh"});
    const double alpha = call.number("fuse_alpha", 0);
    const double beta = call.number("fuse_beta", 0);
    if (name.empty() || name == "identity") {
        return x;
    }
    if (name == "clip" || name == "relu6") {
        // Optimisers for oneDNN 2 put the limit of a relu6 first, and later ones second.
        require(alpha < beta || name == "clip", "its 'min' is above its 'max'");
        return made.apply("clip", x, {attributeOf("min", alpha), attributeOf("max", beta)});
    }
    if (name.starts_with("gelu")) {
        return made.apply("gelu", x, {attributeOf("approximate", name == "gelu_tanh")});
    }
    if (name == "hard_sigmoid" || name == "hard_swish") {
        require(alpha != 0, "its '{}' is out of range", "fuse_alpha");
        const Part gate = made.apply("hard_sigmoid", x, {attributeOf("slope", alpha), attributeOf("offset", beta)});
        return name == "hard_swish" ? made.combine("elementwise_mul", x, gate) : gate;
    }
    if (name == "swish") {
        return made.combine("elementwise_mul", x, made.apply("sigmoid", made.scaled(x, alpha)));
    }
    if (name == "leaky_relu" || (name == "relu" && alpha != 0)) {
        return made.apply("leaky_relu", x, {attributeOf("negative_slope", alpha)});
    }
    return made.apply(name, x);
}

Part activatedAndScaled(const Call& call, Composition& made, Part x)
{
    requireFloats(call);
    return made.scaled(activated(call, made, x), call.number("fused_output_scale", 1));
}

Part convolved(const Call& call, Composition& made)
{
    const Part x = made.operand();
    return made.add(call.in().rank() == 5 ? "conv3d" : "conv2d", {{"x", x}, {"filter", made.operand("filter")}},
                    made.passed({"strides", "paddings", "padding_algorithm", "dilations", "groups", "data_format"}));
}

void convolutionWithActivation(const Call& call, Composition& made)
{
    // Outside oneDNN, Paddle would leave the activation out.
    require(call.flag("use_mkldnn") || call.flag("use_onednn"), "its attribute {} is set, which Shears does not handle",
            "'fuse_activation'");
    made.give(activatedAndScaled(call, made, convolved(call, made)));
}

void fusedConvolution(const Call& call, Composition& made)
{
    Part x = convolved(call, made);
    if (call.has("bias")) {
        Dims shape(call.isNhwc() ? 1 : call.in().rank() - 1, 1);
        shape.front() = -1;
        x = made.combine("elementwise_add", x, made.reshaped(made.operand("bias"), shape));
    }
    x = made.combine("elementwise_add", x, made.optional("residual"));
    made.give(activatedAndScaled(call, made, x));
}

Part denseOf(Composition& made)
{
    return made.add("fc", {{"x", made.operand()}, {"y", made.operand("y")}, {"bias", made.optional("bias")}},
                    made.passed({"x_num_col_dims", "activation_type", "padding_weights"}));
}

void productWithActivation(const Call& call, Composition& made)
{
    const Part x = activatedAndScaled(call, made, denseOf(made));
    made.give(made.reshaped(x, call.integers("fused_reshape2_shape")));
}

void fusedMatrixProduct(const Call& call, Composition& made)
{
    const auto prepared = [&](std::string_view name, std::string_view shape, std::string_view order) {
        return made.transposed(made.reshaped(made.operand(name), call.integers(shape)), call.integers(order));
    };
    const Part x = prepared("x", "fused_reshape_x", "fused_transpose_x");
    const Part y = prepared("y", "fused_reshape_y", "fused_transpose_y");
    Part out = made.combine("matmul_v2", x, y, made.passed({"transpose_x", "transpose_y"}));
    out = made.scaled(out, call.number("matmul_alpha"));
    out = activatedAndScaled(call, made, made.combine("elementwise_add", out, made.optional("residual")));
    made.give(
        made.reshaped(made.transposed(out, call.integers("fused_transpose_out")), call.integers("fused_reshape_out")));
}

Part unsqueezed(const Call& call, Composition& made, Part x)
{
    const Dims axes = call.integers("fused_unsqueeze2_axes");
    return axes.empty() ? x : made.apply("unsqueeze2", x, {listAttributeOf("axis", axes)});
}

template <std::size_t operation>
void fusedArithmetic(const Call& call, Composition& made)
{
    constexpr std::array types{"elementwise_add", "elementwise_sub", "elementwise_mul", "elementwise_div"};
    for (const std::string_view name : {"scale_x", "scale_y", "scale_out"}) {
        call.expect(name, 1);
    }
    const Part x = made.operand();
    const Part out = made.combine(types[operation], x, made.operand("y"), made.passed({"axis"}));
    made.give(unsqueezed(call, made, activatedAndScaled(call, made, out)));
}

void fusedTransposition(const Call& call, Composition& made)
{
    call.expect("scale", 1);
    call.expect("shift", 0);
    call.oneOf("output_data_type", {"", "fp32"});
    Part x = made.operand();
    if (const Dims axes = call.integers("fused_squeeze2_axes"); !axes.empty()) {
        x = made.apply("squeeze2", x, {listAttributeOf("axis", axes)});
    }
    x = unsqueezed(call, made, made.transposed(x, call.integers("axis")));
    made.give(made.reshaped(x, call.integers("fused_reshape2_shape")));
}

void fusedSoftplus(const Call& call, Composition& made)
{
    made.give(activated(call, made, made.apply("softplus", made.operand(), made.passed({"beta"}))));
}

/// Returns the operands of the plain op, whose input is already projected.
Composition::Operands recurrenceOf(const Call& call, Composition& made)
{
    requireFloats(call);
    const Part x = made.operand();
    return {{"x", made.combine("mul", x, made.operand("projection"))},
            {"h0", made.optional("h0")},
            {"c0", made.optional("c0")},
            {"weight", made.operand("weight")},
            {"bias", made.optional("bias")}};
}

void fusedGru(const Call& call, Composition& made)
{
    // Outside oneDNN, Paddle would not heed it.
    if (!call.flag("use_mkldnn")) {
        call.expect("origin_mode", 0);
    }
    made.give(made.add("gru", recurrenceOf(call, made),
                       made.passed({"activation", "gate_activation", "is_reverse", "origin_mode"})));
}

void fusedLstm(const Call& call, Composition& made)
{
    const Part hidden = made.add(
        "lstm", recurrenceOf(call, made),
        made.passed({"gate_activation", "cell_activation", "candidate_activation", "is_reverse", "use_peepholes"}));
    made.give(hidden);
    made.give({hidden.step, 1}, 1);
}

void repeatedDenseLayers(const Call& call, Composition& made)
{
    Part x = made.operand();
    for (std::size_t i = 0; i < call.list("w").size(); ++i) {
        x = made.add("fc", {{"x", x}, {"y", made.operand("w", i)}, {"bias", made.operand("bias", i)}},
                     {attributeOf("activation_type", "relu")});
    }
    made.give(x);
}

void fusedSequenceConvolution(const Call& /*call*/, Composition& made)
{
    const Part x = made.add("sequence_conv", {{"x", made.operand()}, {"filter", made.operand("filter")}},
                            made.passed({"context_length", "context_start", "context_stride"}));
    made.give(made.apply("relu", made.combine("elementwise_add", x, made.operand("bias"))));
}

/// Normalises the last axis, unless the op names another.
void giveNormalised(const Call& call, Composition& made, Part x)
{
    const std::int64_t axis = call.integer("begin_norm_axis", std::ssize(made.outline(x).dims) - 1);
    made.give(made.add("layer_norm", {{"x", x}, {"scale", made.optional("scale")}, {"bias", made.optional("shift")}},
                       {attributeOf("epsilon", call.number("epsilon")), attributeOf("begin_norm_axis", axis)}));
}

void normalisedSum(const Call& call, Composition& made)
{
    const Part x = made.operand();
    giveNormalised(call, made, made.combine("elementwise_add", x, made.operand("y")));
}

void normalisedProduct(const Call& call, Composition& made)
{
    const Part x = denseOf(made);
    giveNormalised(call, made, made.combine("elementwise_add", x, made.operand("residual")));
}

void normalisedEmbeddings(const Call& call, Composition& made)
{
    Part sum;
    for (std::size_t i = 0; i < std::max<std::size_t>(call.list("ids").size(), 1); ++i) {
        const Part table = made.operand("tables", i);
        const Part ids = made.operand("ids", i);
        const Part rows = made.add(made.outline(ids).rank() == 3 ? "lookup_table" : "lookup_table_v2",
                                   {{"ids", ids}, {"table", table}});
        sum = made.combine("elementwise_add", rows, sum);
    }
    giveNormalised(call, made, sum);
}

/// One weight projects the input to the queries, the keys and the values.
void fusedAttention(const Call& call, Composition& made)
{
    const std::int64_t width = dimsOfRank(call, "w", 3)[2];
    const std::int64_t heads = call.integer("head_number");
    require(heads > 0 && width > 0 && width % heads == 0, "{} does not divide into {} parts", width, heads);
    dimsOfRank(call, "x", 3);
    const Part x = made.operand();
    Part all = made.combine("matmul_v2", x, made.reshaped(made.operand("w"), {0, 3 * width}));
    all = made.combine("elementwise_add", all, made.reshaped(made.operand("bias"), {3 * width}));
    const auto byHead = [&](std::int64_t which) {
        const Part own = made.sliced(all, 2, which * width, (which + 1) * width);
        return made.transposed(made.reshaped(own, {0, 0, heads, width / heads}), {0, 2, 1, 3});
    };
    const Part queries = byHead(0);
    Part scores = made.combine("matmul_v2", queries, byHead(1), {attributeOf("transpose_y", true)});
    scores = made.scaled(scores, call.number("alpha"));
    const Part weights = made.apply("softmax", made.combine("elementwise_add", scores, made.optional("mask")));
    made.give(
        made.reshaped(made.transposed(made.combine("matmul_v2", weights, byHead(2)), {0, 2, 1, 3}), {0, 0, width}));
}

} // namespace

void activatedConvolution(Call& call)
{
    compose(call, convolutionWithActivation);
}

void activatedProduct(Call& call)
{
    compose(call, productWithActivation);
}

std::vector<Port> withFusedSteps(std::vector<Port> ports)
{
    ports.push_back(renamed({"fuse_activation"}));
    ports.push_back(renamed({"fused_output_scale"}));
    return ports;
}

void defineFusions(Definitions& all)
{
    const Port residual{"residual", "ResidualData"};
    const Default epsilon("epsilon", 1e-5);
    const Port addedAxes = renamed({"fused_unsqueeze2_axes"});
    const std::vector<Port> arithmetical = withFusedSteps({"x", "y", addedAxes});

    const Definer convolutional{all, Category::Layer, {Convolves}};
    convolutional({"fused_conv2d", "fused_conv3d"}, composed<fusedConvolution>,
                  withFusedSteps({{"x", "Input"}, "filter", "bias", residual, renamed({"fuse_residual_connection"})}),
                  {.results = {"Output"}, .equivalent = "conv2d"});

    const Definer layer{all, Category::Layer};
    layer({"fused_matmul"}, composed<fusedMatrixProduct>,
          withFusedSteps(
              {"x", "y", residual, renamed({"transpose_x", "trans_x"}), renamed({"transpose_y", "trans_y"}),
               renamed({"fused_reshape_x", "fused_reshape_X"}), renamed({"fused_transpose_x", "fused_transpose_X"}),
               renamed({"fused_reshape_y", "fused_reshape_Y"}), renamed({"fused_transpose_y", "fused_transpose_Y"}),
               renamed({"fused_reshape_out", "fused_reshape_Out"}),
               renamed({"fused_transpose_out", "fused_transpose_Out"})}),
          {.defaults = {{"matmul_alpha", 1}}, .equivalent = "matmul"});
    layer({"fused_fc_elementwise_layernorm"}, composed<normalisedProduct>,
          {"x", {"y", "W"}, {"residual", "Y"}, {"bias", "Bias0"}, "scale", {"shift", "Bias1"}},
          {.defaults = {epsilon}});
    layer({"fused_embedding_eltwise_layernorm"}, composed<normalisedEmbeddings>,
          {"ids", {"tables", "Embs"}, {"shift", "Bias"}, "scale"}, {.defaults = {epsilon}, .traits = {Embeds}});
    layer({{"fusion_repeated_fc_relu", none}}, composed<repeatedDenseLayers>, {"x", "w", "bias"});
    layer({{"fusion_seqconv_eltadd_relu", none}}, composed<fusedSequenceConvolution>,
          {"x", "filter", "bias", renamed({"context_length", "contextLength"}),
           renamed({"context_start", "contextStart"}), renamed({"context_stride", "contextStride"})});
    layer({"multihead_matmul"}, composed<fusedAttention>,
          {{"x", "Input"},
           "w",
           "bias",
           {"mask", "BiasQK"},
           renamed({"transpose_q", "transpose_Q"}),
           renamed({"transpose_k", "transpose_K"}),
           renamed({"transpose_v", "transpose_V"})},
          {.defaults = {{"alpha", 1}, {"head_number", 1}}, .equivalent = "flash_attn"});

    const Definer normalisation{all, Category::Normalisation};
    normalisation({"skip_layernorm"}, composed<normalisedSum>, {"x", "y", "scale", {"shift", "Bias"}},
                  {.defaults = {epsilon}, .equivalent = "layer_norm"});

    const Definer arithmetic{all, Category::Arithmetic};
    arithmetic({"fused_elementwise_add"}, composed<fusedArithmetic<0>>, arithmetical);
    arithmetic({"fused_elementwise_sub"}, composed<fusedArithmetic<1>>, arithmetical);
    arithmetic({"fused_elementwise_mul"}, composed<fusedArithmetic<2>>, arithmetical);
    arithmetic({"fused_elementwise_div"}, composed<fusedArithmetic<3>>, arithmetical);

    const Definer activation{all, Category::Activation};
    activation({"fused_softplus"}, composed<fusedSoftplus>, {"x", renamed({"fuse_activation"})});

    const Definer shaping{all, Category::Shape};
    shaping({"fused_transpose"}, composed<fusedTransposition>,
            {"x", renamed({"fused_squeeze2_axes"}), addedAxes, renamed({"fused_reshape2_shape"})});

    const Definer sequence{all, Category::Sequence, {Recurrent}};
    sequence({{"fusion_gru", none}}, composed<fusedGru>,
             {"x", "h0", {"projection", "WeightX"}, {"weight", "WeightH"}, "bias"},
             {.results = {"Hidden"}, .equivalent = "gru"});
    sequence({{"fusion_lstm", none}}, composed<fusedLstm>,
             {"x", {"projection", "WeightX"}, {"weight", "WeightH"}, "bias", "h0", "c0"},
             {.results = {"Hidden", "Cell"}, .equivalent = "lstm"});
}

} // namespace shears::families
