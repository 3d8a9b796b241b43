// The ops that make or fill a tensor, at random or not, and the cast, which shares a rule with them.

#include "core/ops/families/families.h"

#include <cmath>

namespace shears::families {
namespace {

void cast(Call& call)
{
    call.give(call.dtype(call.in().dtype), call.in().dims);
}

void range(Call& call)
{
    const double steps = (call.number("end") - call.number("start")) / call.number("step");
    require(call.number("step") != 0 && !(std::abs(steps) > 1e15), "its range does not end");
    const std::int64_t count =
        std::isnan(steps) ? unknownSize : static_cast<std::int64_t>(std::ceil(std::fmax(steps, 0)));
    call.give(call.dtype(call.in("start").dtype), {count});
}

void evenSteps(Call& call)
{
    call.give(call.dtype(DType::Float32), {call.integer("count")});
}

void identity(Call& call)
{
    const std::int64_t rows = call.integer("num_rows");
    const std::int64_t columns = call.integer("num_columns");
    call.give(call.dtype(DType::Float32), {rows, columns == -1 ? rows : columns});
}

void meshgrid(Call& call)
{
    const std::vector<Tensor> axes = call.list();
    require(!axes.empty(), "it has no axes");
    const auto dims = collect(axes, &Tensor::count);
    call.give(std::vector(axes.size(), Tensor{axes.front().dtype, dims}));
}

void oneHot(Call& call)
{
    Dims dims = call.in().dims;
    dims.push_back(call.integer("depth"));
    call.give(call.dtype(DType::Float32), dims);
}

void filled(Call& call)
{
    Dims dims = call.partialIntegers("shape");
    if (call.has("x")) {
        require(!dims.empty() && call.in().rank() > 0, "it has no batch size");
        const std::int64_t from = call.integer("input_dim_idx");
        const Tensor& like = call.in();
        dims[axisIn(call.integer("output_dim_idx"), dims.size())] =
            from == 0 && !like.lod.empty() ? std::ssize(like.lod.back()) - 1 : like.dims[axisIn(from, like.rank())];
    }
    std::ranges::replace_if(dims, [](std::int64_t size) { return size < 0; }, unknownSize);
    call.give(call.dtype(DType::Float32), dims);
}

void literalList(Call& call)
{
    call.give(call.dtype(DType::Int64), {std::ssize(call.numbers("value"))});
}

} // namespace

void defineConstants(Definitions& all)
{
    const Port sizes{"shape", "ShapeTensor", "ShapeTensorList"};

    const Definer shaping{all, Category::Shape};
    shaping({"cast"}, cast, {"x", renamed({"dtype", "out_dtype"})}, {.knownValues = KnownValues::Copy});

    const Definer tensor{all, Category::Tensor};
    tensor({"meshgrid"}, meshgrid);
    tensor({{"one_hot_v2", "one_hot"}}, oneHot, {"x", {"depth", "depth_tensor"}});
    tensor({{"range", "arange"}}, range, {"start", "end", "step"}, {.knownValues = KnownValues::Range});
    tensor({{none, "range_v2"}}, noRule, {"start", "end", "step"});
    tensor({"linspace"}, evenSteps, {"start", "stop", {"count", "Num"}});
    tensor({{none, "full_with_tensor"}}, filled, {{"value", "ValueTensor"}, sizes},
           {.knownValues = KnownValues::Literal, .variantOf = "full"});
    tensor({{"fill_any_like", "full_like"}}, cast, {"x", "value"});
    tensor({{"fill_zeros_like", none}}, same);
    tensor({{"fill_any", "fill"}}, noRule, {"x", "value"});
    tensor({{"fill_constant_batch_size_like", "full_batch_size_like"}}, filled,
           {{"x", "Input"}, renamed({"value", "str_value"})},
           {.defaults = {{"input_dim_idx", 0}, {"output_dim_idx", 0}},
            .traits = {DropsLod},
            .knownValues = KnownValues::Literal});

    const Definer constant{all, Category::Constant, {DropsLod}};
    constant({{"fill_constant", "full"}}, filled, {sizes, {"value", "ValueTensor", "str_value"}},
             {.knownValues = KnownValues::Literal, .behaviour = Behaviour::Constant});
    constant({{none, "full_int_array"}}, literalList, {},
             {.knownValues = KnownValues::Literal, .behaviour = Behaviour::Constant});
    constant({"assign_value"}, filled, {listedValues()},
             {.knownValues = KnownValues::Literal, .behaviour = Behaviour::Constant});
    constant({"eye"}, identity, {"num_rows", "num_columns"},
             {.defaults = {{"num_columns", -1}}, .behaviour = Behaviour::Constant});
    constant({"empty"}, filled, {sizes});
    constant({{"uniform_random", "uniform"}}, noRule, {sizes, "min", "max"}, {.behaviour = Behaviour::Random});
    constant({{"gaussian_random", "gaussian"}, "randint"}, noRule, {sizes}, {.behaviour = Behaviour::Random});
    constant(
        {"truncated_gaussian_random", {"gaussian_random_batch_size_like", none}, "randperm", {"sampling_id", none}},
        noRule, {}, {.behaviour = Behaviour::Random});
    constant({"uniform_random_batch_size_like"}, noRule, {{"x", "Input"}}, {.behaviour = Behaviour::Random});
    constant({"bernoulli", "poisson", "gumbel_softmax"}, noRule, {"x"}, {.behaviour = Behaviour::Random});
    constant({"multinomial"}, noRule, {"x", "num_samples"}, {.behaviour = Behaviour::Random});
    constant({"exponential"}, noRule, {"x", renamed({"lam", "lambda"})}, {.behaviour = Behaviour::Random});
    constant({"shuffle_batch"}, noRule, {"x", "seed"}, {.behaviour = Behaviour::Random});
    constant({"top_p_sampling"}, noRule, {"x", "ps", "threshold"},
             {.results = {"out", "ids"}, .behaviour = Behaviour::Random});
    constant({"rrelu"}, noRule, {"x"}, {.behaviour = Behaviour::RandomInTraining});
}

} // namespace shears::families
