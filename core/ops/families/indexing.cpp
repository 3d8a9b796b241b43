// The ops that join, split, slice, gather and pad.

#include "core/ops/families/families.h"

#include <numeric>

namespace shears::families {
namespace {

/// More results than this could only come from a damaged file.
constexpr std::int64_t mostParts = 1'000'000;

void padBy(Call& call, const Dims& paddings)
{
    Dims dims = call.in().dims;
    require(paddings.size() == 2 * dims.size() && isKnown(paddings), "its 'paddings' do not fit {}", call.in());
    for (std::size_t i = 0; i < dims.size(); ++i) {
        dims[i] += isKnown(dims[i]) ? paddings[2 * i] + paddings[2 * i + 1] : 0;
    }
    call.give(call.in().dtype, dims);
}

Dims sectionsOf(const Call& call, std::int64_t size)
{
    if (const std::int64_t count = call.integer("num"); count > 0) {
        require(count <= mostParts && (!isKnown(size) || size % count == 0), "{} does not divide into {} parts", size,
                count);
        return Dims(static_cast<std::size_t>(count), isKnown(size) ? size / count : unknownSize);
    }
    Dims sections = call.integers("sections");
    std::int64_t rest = size;
    for (const std::int64_t section : sections) {
        rest -= std::max<std::int64_t>(section, 0);
    }
    const auto free = std::ranges::find(sections, -1);
    if (free != sections.end() && rest >= 0) {
        *free = std::exchange(rest, 0);
    }
    require(!isKnown(size) || (rest == 0 && isKnown(sections)), "its sections do not add up to {}", size);
    return sections;
}

void split(Call& call)
{
    const Tensor& x = call.in();
    require(x.rank() > 0, "a scalar cannot be split");
    const std::size_t axis = axisIn(call.integer("axis"), x.rank());
    std::vector<Tensor> parts;
    for (const std::int64_t section : sectionsOf(call, x.dims[axis])) {
        parts.emplace_back(Tensor{x.dtype, x.dims}).dims[axis] = section;
    }
    call.give(parts);
}

void unstack(Call& call)
{
    Dims dims = call.in().dims;
    require(!dims.empty(), "a scalar cannot be taken apart");
    const std::size_t axis = axisIn(call.integer("axis"), dims.size());
    const std::int64_t count = isKnown(dims[axis]) ? dims[axis] : call.integer("num");
    require(count >= 0 && count <= mostParts, "it would have {} results", count);
    dims.erase(dims.begin() + static_cast<long>(axis));
    call.give(std::vector(static_cast<std::size_t>(count), Tensor{call.in().dtype, dims}));
}

void gatherNd(Call& call)
{
    const Tensor& x = call.in();
    Dims dims = call.in("index").dims;
    require(!dims.empty() && isKnown(dims.back()) && dims.back() <= std::ssize(x.dims),
            "it cannot take the positions {} of {}", call.in("index"), x);
    const std::int64_t depth = dims.back();
    dims.pop_back();
    dims.insert(dims.end(), x.dims.begin() + depth, x.dims.end());
    call.give(x.dtype, dims);
}

void likeIndex(Call& call)
{
    call.give(call.in().dtype, dimsOfRank(call, "index", call.in().rank()));
}

void selection(Call& call)
{
    call.give(call.in().dtype, {unknownSize});
}

void nonzero(Call& call)
{
    call.give(DType::Int64, {unknownSize, std::ssize(call.in().dims)});
}

void pad(Call& call)
{
    padBy(call, call.integers("paddings"));
}

void padImage(Call& call)
{
    padBy(call, imagePaddings(call));
}

void concat(Call& call)
{
    const std::vector<Tensor> parts = call.list();
    require(!parts.empty(), "it has nothing to join");
    // Models from before Paddle 2.5 join scalars, which had the shape [1] then.
    Dims dims = padded(parts.front().dims, 1);
    const std::size_t axis = axisIn(call.integer("axis"), dims.size());
    for (const Tensor& part : std::span(parts).subspan(1)) {
        const Dims sizes = padded(part.dims, 1);
        require(sizes.size() == dims.size(), "{} and {} differ in rank", parts.front(), part);
        for (std::size_t i = 0; i < dims.size(); ++i) {
            const std::int64_t sum = isKnown(dims[i]) && isKnown(sizes[i]) ? dims[i] + sizes[i] : unknownSize;
            dims[i] = i == axis ? sum : agreed(dims[i], sizes[i], phrase("the sizes of its inputs"));
        }
    }
    call.give(parts.front().dtype, dims);
}

void stack(Call& call)
{
    const std::vector<Tensor> parts = call.list();
    require(!parts.empty(), "it has nothing to stack");
    Dims dims = parts.front().dims;
    for (const Tensor& part : parts) {
        require(part.rank() == dims.size(), "{} and {} differ in rank", parts.front(), part);
        for (std::size_t i = 0; i < dims.size(); ++i) {
            dims[i] = agreed(dims[i], part.dims[i], phrase("the sizes of its inputs"));
        }
    }
    dims.insert(dims.begin() + static_cast<long>(axisIn(call.integer("axis"), dims.size() + 1)), std::ssize(parts));
    call.give(parts.front().dtype, dims);
}

void slice(Call& call)
{
    call.give(call.in().dtype, slicingOf(call).result);
}

void gather(Call& call)
{
    Dims dims = call.in().dims;
    const Tensor& index = call.in("index");
    require(!dims.empty() && (index.rank() < 2 || (index.rank() == 2 && index.dims[1] == 1)),
            "it cannot take the positions {} of {}", index, call.in());
    const std::size_t axis = axisIn(call.integer("axis"), dims.size());
    dims[axis] = index.count();
    if (index.rank() == 0) {
        dims.erase(dims.begin() + static_cast<long>(axis));
    }
    call.give(call.in().dtype, dims);
}

void putAlongAxis(Call& call)
{
    const Tensor& x = call.in();
    require(x.rank() > 0, "its input is a scalar");
    Dims dims = dimsOfRank(call, "index", x.rank());
    require(mayBeEqual(dims, dimsOfRank(call, "value", x.rank())), "its updates {} do not fit {}", call.in("value"),
            call.in("index"));
    const std::size_t axis = axisIn(call.integer("axis"), x.rank());
    dims[axis] = x.dims[axis];
    // Paddle 2 mistakes the places in a higher rank, unless the index spans the other axes.
    require(call.semantics() != Semantics::Paddle2 || x.rank() <= 2 || mayBeEqual(dims, x.dims),
            "it cannot take the positions {} of {}", call.in("index"), x);
    same(call);
}

void repeatInPlace(Call& call)
{
    Dims dims = call.in().dims;
    require(!dims.empty(), "its input is a scalar");
    std::int64_t& size = dims[axisIn(call.integer("axis"), dims.size())];
    const Dims repeats = call.partialIntegers("repeats");
    if (call.has("repeats")) {
        agreed(dimsOfRank(call, "repeats", 1).front(), size, phrase("the sizes of its inputs"));
    }
    if (std::ranges::count(repeats, unknownInteger) > 0 || (call.has("repeats") && repeats.empty() && size != 0)) {
        size = unknownSize;
    } else {
        require(isKnown(call.integers("repeats")), "its '{}' is out of range", "repeats");
        size = call.has("repeats") ? std::reduce(repeats.begin(), repeats.end())
                                   : product(Dims{size, call.integer("repeats")});
    }
    call.give(call.in().dtype, dims);
}

/// It makes a matrix of a vector, and a vector of a matrix.
void diagonal(Call& call)
{
    const Tensor& x = call.in();
    const std::int64_t offset = call.integer("offset");
    if (x.rank() < 2) {
        const std::int64_t side = isKnown(x.count()) ? x.count() + std::abs(offset) : unknownSize;
        call.give(x.dtype, {side, side});
        return;
    }
    const Dims& dims = dimsOfRank(call, "x", 2);
    const std::int64_t length = offset > 0 ? std::min(dims[0], dims[1] - offset) : std::min(dims[0] + offset, dims[1]);
    call.give(x.dtype, {isKnown(dims) ? std::max<std::int64_t>(length, 0) : unknownSize});
}

} // namespace

void defineIndexing(Definitions& all)
{
    const Port starts{"starts", "StartsTensor", "StartsTensorList"};
    const Port ends{"ends", "EndsTensor", "EndsTensorList"};
    const Port startList{"starts", "StartsTensorList"};
    const Port endList{"ends", "EndsTensorList"};
    const Port stepList{"strides", "StepsTensorList", "steps"};
    const Port dropped = renamed({"decrease_axis", "decrease_axes"});

    const Definer logic{all, Category::Logic};
    logic({{"where_index", "nonzero"}}, nonzero, {{"x", "Condition"}});

    const Definer tensor{all, Category::Tensor};
    tensor({"concat"}, concat, {"x", {"axis", "AxisTensor"}},
           {.defaults = {{"axis", 0}}, .knownValues = KnownValues::Join});
    tensor({"split"}, split, {"x", {"sections", "SectionsTensorList"}, {"axis", "AxisTensor"}},
           {.defaults = {{"axis", 0}, {"num", 0}}, .knownValues = KnownValues::Split});
    tensor({{none, "split_with_num"}}, split, {"x", {"axis", "AxisTensor"}},
           {.defaults = {{"axis", 0}, {"num", 0}}, .knownValues = KnownValues::Split, .variantOf = "split"});
    tensor({"stack"}, stack, {"x"}, {.results = {"Y"}, .defaults = {{"axis", 0}}, .knownValues = KnownValues::Join});
    tensor({"unstack"}, unstack, {"x"},
           {.results = {"Y"}, .defaults = {{"axis", 0}}, .knownValues = KnownValues::Split});
    tensor({"unbind"}, unstack, {"x"}, {.defaults = {{"axis", 0}}, .knownValues = KnownValues::Split});
    tensor({"slice"}, slice, {{"x", "Input"}, starts, ends}, {.knownValues = KnownValues::Slice});
    tensor({"strided_slice"}, slice, {{"x", "Input"}, starts, ends, {"strides", "StridesTensor", "StridesTensorList"}},
           {.knownValues = KnownValues::Slice});
    tensor({{none, "slice_array"}}, noRule, {{"x", "Input"}, starts, ends});
    tensor({"gather"}, gather, {"x", "index", "axis"}, {.defaults = {{"axis", 0}}, .knownValues = KnownValues::Gather});
    tensor({"gather_nd"}, gatherNd, {"x", "index"});
    tensor({"index_select"}, gather, {"x", "index", renamed({"axis", "dim"})},
           {.defaults = {{"axis", 0}}, .knownValues = KnownValues::Gather});
    tensor({"index_sample"}, likeIndex, {"x", "index"}, {.defaults = {{"axis", 1}}});
    tensor({"take_along_axis"}, likeIndex, {{"x", "Input"}, "index", renamed({"axis", "Axis"})},
           {.results = {"Result"}});
    tensor({"masked_select"}, selection, {"x", "mask"}, {.results = {"Y"}});
    tensor({"scatter"}, same, {"x", {"index", "Ids"}, "updates"}, {.defaults = {{"overwrite", true}}});
    tensor({"scatter_nd_add"}, same, {"x", "index", "updates"});
    tensor({"put_along_axis"}, putAlongAxis,
           {{"x", "Input"},
            "index",
            "value",
            renamed({"axis", "Axis"}),
            renamed({"reduce", "Reduce"}),
            renamed({"include_self", "Include_self"})},
           {.results = {"Result"}, .defaults = {{"reduce", "assign"}, implied("include_self", true)}});
    tensor({"index_add"}, noRule, {"x", "index", {"value", "AddValue"}});
    tensor({"index_put"}, same, {"x", "indices", "value"}, {.results = {"out"}});
    tensor({"repeat_interleave"}, repeatInPlace,
           {"x", {"repeats", "RepeatsTensor", "Repeats"}, renamed({"axis", "dim"})});
    tensor({{none, "repeat_interleave_with_tensor_index"}}, repeatInPlace,
           {"x", {"repeats", "RepeatsTensor"}, renamed({"axis", "dim"})}, {.variantOf = "repeat_interleave"});
    tensor({{"crop_tensor", "crop"}}, noRule,
           {"x", {"shape", "Shape", "ShapeTensor"}, {"offsets", "Offsets", "OffsetsTensor"}}, {.traits = {Resizes}});
    tensor({{"diag_v2", "diag"}}, diagonal, {"x"}, {.defaults = {{"offset", 0}, {"padding_value", 0}}});
    tensor({"diagonal", "diag_embed"}, noRule, {{"x", "Input"}});
    tensor({"set_value"}, same,
           {{"x", "Input"}, startList, endList, stepList, {"tensor", "ValueTensor"}, dropped, listedValues()});
    tensor({{none, "set_value_with_tensor"}}, same,
           {{"x", "Input"}, {"tensor", "ValueTensor"}, startList, endList, stepList, dropped},
           {.variantOf = "set_value"});
    tensor({"pad"}, pad, {"x", {"value", "pad_value"}});
    tensor({{"pad2d", none}, "pad3d"}, padImage, {"x", "paddings", renamed({"value", "pad_value"})},
           {.defaults = {{"mode", "constant"}}});
    tensor({"roll"}, same, {"x", {"shifts", "ShiftsTensor"}});
    tensor({"flip"}, same);
    tensor({"reverse"}, same, {"x", "axis"});
    tensor({{"tril_triu", none}, {none, "triu"}}, same, {"x"},
           {.defaults = {{"diagonal", 0}, {"lower", false}}, .variantOf = "tril_triu"});
    tensor({{none, "tril"}}, same, {"x"}, {.defaults = {{"diagonal", 0}, {"lower", true}}, .variantOf = "tril_triu"});
}

} // namespace shears::families
