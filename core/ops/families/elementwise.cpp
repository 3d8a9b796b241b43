// Activations, arithmetic and logic.

#include "core/ops/families/families.h"

namespace shears::families {
namespace {

Dims broadcastOperands(const Call& call)
{
    require(call.in().dtype == call.in("y").dtype, "its inputs {} and {} differ in type", call.in(), call.in("y"));
    if (call.in().dims == call.in("y").dims) {
        return call.in().dims;
    }
    const auto [x, y] = alignedDims(call);
    return broadcast(x, y);
}

void likeFirst(Call& call)
{
    const std::vector<Tensor> terms = call.list();
    require(!terms.empty(), "it has nothing to add");
    call.give(terms.front().dtype, terms.front().dims);
}

void test(Call& call)
{
    call.give(DType::Bool, call.in().dims);
}

void comparison(Call& call)
{
    call.give(DType::Bool, broadcastOperands(call));
}

void choice(Call& call)
{
    call.give(call.in().dtype, broadcast(call.in("condition").dims, broadcastOperands(call)));
}

void elementwise(Call& call)
{
    call.give(call.in().dtype, broadcastOperands(call));
}

} // namespace

void defineElementwise(Definitions& all)
{
    const std::vector<Default> aligned{implied("axis", -1)};

    const Definer activation{all, Category::Activation, {Broadcasts, Promotes}};
    activation({"relu", "selu", "gelu", "sigmoid", "logsigmoid", "tanh", "softsign", "tanh_shrink"}, same);
    activation({"relu6"}, same, {"x"}, {.defaults = {implied("threshold", 6)}});
    activation({"leaky_relu"}, same, {"x", renamed({"negative_slope", "alpha"})},
               {.defaults = {{"negative_slope", 0.02}}});
    activation({"prelu"}, same, {"x", "alpha"}, {.defaults = {{"mode", "all"}}});
    activation({"elu", "celu"}, same, {"x"}, {.defaults = {{"alpha", 1}}});
    activation({"silu", "swish"}, same, {"x"}, {.defaults = {implied("beta", 1)}});
    activation({"mish"}, same, {"x", renamed({"lambda", "threshold"})}, {.defaults = {{"lambda", 20}}});
    activation({{"hard_swish", "hardswish"}}, same, {"x"},
               {.defaults = {implied("threshold", 6), implied("scale", 6), implied("offset", 3)}});
    activation({{"hard_sigmoid", "hardsigmoid"}}, same, {"x"}, {.defaults = {{"slope", 0.2}, {"offset", 0.5}}});
    activation({{"brelu", "hardtanh"}}, same, {"x"}, {.defaults = {{"t_min", 0}, {"t_max", 24}}});
    activation({"softplus"}, same, {"x"}, {.defaults = {{"beta", 1}, {"threshold", 20}}});
    activation({"softmax", "log_softmax"}, same, {"x"}, {.defaults = {{"axis", -1}}});
    activation({{"hard_shrink", "hardshrink"}}, same, {"x"}, {.defaults = {{"threshold", 0.5}}});
    activation({"softshrink"}, same, {"x", renamed({"threshold", "lambda"})}, {.defaults = {{"threshold", 0.5}}});
    activation({"thresholded_relu"}, same, {"x"}, {.defaults = {{"threshold", 1}, {"value", 0}}});

    const Definer otherActivation{all, Category::Activation};
    otherActivation({"maxout", "stanh", "logit"});

    const Definer arithmetic{all, Category::Arithmetic, {Broadcasts, Promotes}};
    arithmetic({{"elementwise_add", "add"}}, elementwise, {"x", "y"},
               {.defaults = aligned, .knownValues = KnownValues::Add});
    arithmetic({{"elementwise_sub", "subtract"}}, elementwise, {"x", "y"},
               {.defaults = aligned, .knownValues = KnownValues::Subtract});
    arithmetic({{"elementwise_mul", "multiply"}}, elementwise, {"x", "y"},
               {.defaults = aligned, .knownValues = KnownValues::Multiply});
    arithmetic({{"elementwise_div", "divide"},
                {"elementwise_max", "maximum"},
                {"elementwise_min", "minimum"},
                "elementwise_pow",
                {"elementwise_mod", "remainder"}},
               elementwise, {"x", "y"}, {.defaults = aligned});
    arithmetic({{"elementwise_floordiv", "floor_divide"}}, elementwise, {"x", "y"},
               {.defaults = aligned, .knownValues = KnownValues::FloorDivide});
    arithmetic({"scale"}, same, {"x", {"scale", "ScaleTensor"}},
               {.defaults = {{"scale", 1}, implied("bias", 0), implied("bias_after_scale", true)},
                .knownValues = KnownValues::Scale});
    arithmetic({"increment"}, same, {"x", renamed({"value", "step"})}, {.defaults = {{"value", 1}}});
    arithmetic({"clip"}, same, {"x", "min", "max"});
    arithmetic({"pow"}, same, {"x", {"y", "FactorTensor", "factor"}}, {.defaults = {{"y", 1}}});
    arithmetic({"sqrt", "rsqrt", "square", "exp", "log", "log1p", "log2", "log10", "abs", "sign", "floor", "ceil",
                "round", "reciprocal", "erf", "sin", "cos", "atan"},
               same);

    const Definer otherArithmetic{all, Category::Arithmetic};
    otherArithmetic({{"sum", "add_n"}}, likeFirst);
    otherArithmetic({"tan", "asin", "acos", "sinh", "cosh", "asinh", "acosh", "atanh", "expm1", "erfinv", "lgamma",
                     "digamma", "trunc"});
    otherArithmetic({"atan2"}, noRule, {{"x", "X1"}, {"y", "X2"}});
    otherArithmetic(
        {{"elementwise_fmax", "fmax"}, {"elementwise_fmin", "fmin"}, {"elementwise_heaviside", "heaviside"}}, noRule,
        {"x", "y"});
    otherArithmetic({"lerp"}, noRule, {"x", "y", "weight"});
    otherArithmetic({"cross"}, noRule, {"x", "y", renamed({"axis", "dim"})});
    otherArithmetic({"inverse"}, noRule, {{"x", "Input"}}, {.results = {"Output"}});

    const Definer logic{all, Category::Logic, {Broadcasts}};
    logic({"equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal", "logical_and",
           "logical_or", "logical_xor"},
          comparison, {"x", "y"}, {.defaults = {{"axis", -1}}});
    logic({"logical_not", {"isnan_v2", "isnan"}, {"isinf_v2", "isinf"}, {"isfinite_v2", "isfinite"}}, test);
    logic({"where"}, choice, {"condition", "x", "y"}, {.defaults = {{"axis", -1}}, .aliases = {{0, 1}}});

    const Definer bitwise{all, Category::Logic, {Broadcasts, Promotes}};
    bitwise({"bitwise_and", "bitwise_or"}, elementwise, {"x", "y"}, {.defaults = {{"axis", -1}}});
    bitwise({"bitwise_not"}, same);

    const Definer otherLogic{all, Category::Logic};
    otherLogic({"bitwise_xor"}, noRule, {"x", "y"});
    otherLogic({"isclose"}, noRule, {{"x", "Input"}, {"y", "Other"}, "rtol", "atol"});
    otherLogic({"is_empty"});
    otherLogic({{none, "masked_fill"}}, noRule, {"x", "mask", "value"});
}

} // namespace shears::families
