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

void inverse(Call& call)
{
    const Dims& dims = call.in().dims;
    require(dims.size() > 1, "its input {} is not a matrix", call.in());
    agreed(dims.back(), dims[dims.size() - 2], phrase("the inner sizes of its matrices"));
    same(call);
}

} // namespace

void defineElementwise(Definitions& all)
{
    using enum KnownValues;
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
    arithmetic({{"elementwise_add", "add", Add},
                {"elementwise_sub", "subtract", Subtract},
                {"elementwise_mul", "multiply", Multiply},
                {"elementwise_div", "divide", Divide},
                {"elementwise_floordiv", "floor_divide", FloorDivide},
                {"elementwise_max", "maximum", Max},
                {"elementwise_min", "minimum", Min},
                {"elementwise_pow", Power},
                {"elementwise_mod", "remainder", Remainder}},
               elementwise, {"x", "y"}, {.defaults = aligned});
    arithmetic(
        {"scale"}, same, {"x", {"scale", "ScaleTensor"}},
        {.defaults = {{"scale", 1}, implied("bias", 0), implied("bias_after_scale", true)}, .knownValues = Scale});
    arithmetic({"increment"}, same, {"x", renamed({"value", "step"})}, {.defaults = {{"value", 1}}});
    arithmetic({"clip"}, same, {"x", "min", "max"});
    arithmetic({"pow"}, same, {"x", {"y", "FactorTensor", "factor"}}, {.defaults = {{"y", 1}}, .knownValues = Power});
    arithmetic({{"sqrt", SquareRoot}, {"abs", Absolute}, {"reciprocal", Reciprocal}}, same);
    arithmetic({{"floor", Floor}, {"ceil", Ceil}, {"round", Round}}, same);
    arithmetic({"rsqrt", "square", "exp", "log", "log1p", "log2", "log10", "sign", "erf", "sin", "cos", "atan"}, same);
    arithmetic({"tan", "asin", "acos", "sinh", "cosh", "asinh", "acosh", "atanh"}, same);

    const Definer otherArithmetic{all, Category::Arithmetic};
    otherArithmetic({{"sum", "add_n"}}, likeFirst);
    otherArithmetic({"expm1", "erfinv", "lgamma", "digamma", "trunc"});
    otherArithmetic({"atan2"}, noRule, {{"x", "X1"}, {"y", "X2"}});
    otherArithmetic(
        {{"elementwise_fmax", "fmax"}, {"elementwise_fmin", "fmin"}, {"elementwise_heaviside", "heaviside"}}, noRule,
        {"x", "y"});
    otherArithmetic({"lerp"}, noRule, {"x", "y", "weight"});
    otherArithmetic({"cross"}, noRule, {"x", "y", renamed({"axis", "dim"})});
    otherArithmetic({"inverse"}, inverse, {{"x", "Input"}}, {.results = {"Output"}});

    const Definer logic{all, Category::Logic, {Broadcasts}};
    logic({{"equal", Equal},
           {"not_equal", NotEqual},
           {"less_than", Less},
           {"less_equal", LessOrEqual},
           {"greater_than", Greater},
           {"greater_equal", GreaterOrEqual},
           {"logical_and", And},
           {"logical_or", Or},
           {"logical_xor", Xor}},
          comparison, {"x", "y"}, {.defaults = {{"axis", -1}}});
    logic({{"logical_not", Not}, {"isnan_v2", "isnan"}, {"isinf_v2", "isinf"}, {"isfinite_v2", "isfinite"}}, test);
    logic({{"where", Select}}, choice, {"condition", "x", "y"}, {.defaults = {{"axis", -1}}, .aliases = {{0, 1}}});

    const Definer bitwise{all, Category::Logic, {Broadcasts, Promotes}};
    bitwise({"bitwise_and", "bitwise_or", "bitwise_xor"}, elementwise, {"x", "y"}, {.defaults = {{"axis", -1}}});
    bitwise({"bitwise_not"}, same);

    const Definer otherLogic{all, Category::Logic};
    otherLogic({"isclose"}, noRule, {{"x", "Input"}, {"y", "Other"}, "rtol", "atol"});
    otherLogic({"is_empty"});
}

} // namespace shears::families
