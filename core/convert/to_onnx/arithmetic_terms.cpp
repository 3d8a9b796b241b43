#include "core/convert/to_onnx/terms.h"

#include "core/formats/onnx/tensors.h"

#include <numeric>

namespace shears::to_onnx {
namespace {

std::pair<Term, Term> bothOf(const Operand& a, const Operand& b)
{
    return {a.like(b.term()), b.like(a.term())};
}

std::optional<Dims> broadcastOf(const Terms& terms)
{
    Dims dims;
    for (const Term term : terms) {
        if (!term.outline().dims) {
            return std::nullopt;
        }
        dims = broadcast(dims, term.dims());
    }
    return dims;
}

/// Tells whether combining `x` with `other` would leave it as it is, because that is one neutral number.
bool isNeutral(Term other, double neutral, Term x)
{
    const auto elements = other.isConstant() ? other.builder().elementsOf(other, 1) : std::nullopt;
    return elements && elements->count() == 1 && elements->numbers().front() == neutral && x.outline().dims &&
           other.rank() <= x.rank();
}

Term withNeutral(std::string_view type, const Operand& a, const Operand& b, double neutral, bool commutes)
{
    const auto [x, y] = bothOf(a, b);
    if (isNeutral(y, neutral, x)) {
        return x;
    }
    return commutes && isNeutral(x, neutral, y) ? y : combine(type, x, y);
}

/// Before opset 12, most ops take no integers.
bool lacksIntegers(Term x)
{
    return x.builder().opset() < 12 && !isFloating(x.dtype());
}

Term compareOrEqual(std::string_view both, std::string_view strict, const Operand& a, const Operand& b)
{
    return bothOf(a, b).first.builder().opset() >= 12 ? compare(both, a, b) : compare(strict, a, b) | equal(a, b);
}

bool holdsAllOf(DType wide, DType narrow)
{
    return narrow == DType::Bool || (narrow == DType::Int8 && wide == DType::Float32) ||
           (narrow == DType::Int32 && wide == DType::Int64);
}

Dims reducedDims(Term x, const Dims& axes, bool keepsAxes)
{
    constexpr std::int64_t dropped = -2;
    Dims dims = x.dims();
    for (const std::int64_t axis : axes) {
        dims[axisIn(axis, dims.size())] = keepsAxes ? 1 : dropped;
    }
    std::erase(dims, dropped);
    return dims;
}

} // namespace

Term apply(std::string_view type, Term x, Settings settings)
{
    return x.builder().add(type, {x}, x.outline(), std::move(settings));
}

Term combine(std::string_view type, const Operand& a, const Operand& b, Settings settings)
{
    const auto [x, y] = bothOf(a, b);
    require(x.dtype() == y.dtype(), "its inputs {} and {} differ in type", nameOf(x.dtype()), nameOf(y.dtype()));
    if (x.dtype() == DType::Bool && type != "And" && type != "Or" && type != "Xor") {
        refuse("its input is {}, which Shears does not handle", nameOf(x.dtype()));
    }
    return x.builder().add(type, {x, y}, Outline{x.dtype(), broadcastOf({x, y})}, std::move(settings));
}

Term compare(std::string_view type, const Operand& a, const Operand& b)
{
    auto [x, y] = bothOf(a, b);
    if (elementSize(x.dtype()) < sizeof(float) && (x.dtype() != DType::Bool || type != "Equal")) {
        x = cast(x, DType::Float32);
        y = cast(y, DType::Float32);
    }
    return x.builder().add(type, {x, y}, Outline{DType::Bool, broadcastOf({x, y})});
}

Term operator+(const Operand& a, const Operand& b)
{
    return withNeutral("Add", a, b, 0, true);
}

Term operator-(const Operand& a, const Operand& b)
{
    return withNeutral("Sub", a, b, 0, false);
}

Term operator*(const Operand& a, const Operand& b)
{
    return withNeutral("Mul", a, b, 1, true);
}

Term operator/(const Operand& a, const Operand& b)
{
    return withNeutral("Div", a, b, 1, false);
}

Term operator<(const Operand& a, const Operand& b)
{
    return compare("Less", a, b);
}

Term operator>(const Operand& a, const Operand& b)
{
    return compare("Greater", a, b);
}

Term operator<=(const Operand& a, const Operand& b)
{
    return compareOrEqual("LessOrEqual", "Less", a, b);
}

Term operator>=(const Operand& a, const Operand& b)
{
    return compareOrEqual("GreaterOrEqual", "Greater", a, b);
}

Term operator&(Term a, Term b)
{
    return withNeutral("And", a, b, 1, true);
}

Term operator|(Term a, Term b)
{
    return withNeutral("Or", a, b, 0, true);
}

Term operator~(Term x)
{
    const Terms negated = x.operandsOf("Not");
    return negated.empty() ? apply("Not", x) : negated.front();
}

Term equal(const Operand& a, const Operand& b)
{
    return compare("Equal", a, b);
}

Term minimum(const Operand& a, const Operand& b)
{
    return lacksIntegers(bothOf(a, b).first) ? where(a < b, a, b) : combine("Min", a, b);
}

Term maximum(const Operand& a, const Operand& b)
{
    return lacksIntegers(bothOf(a, b).first) ? where(a > b, a, b) : combine("Max", a, b);
}

Term clamp(Term x, const Operand& least, const Operand& most)
{
    if (x.dtype() != DType::Float32) {
        return minimum(maximum(x, least), most);
    }
    return x.builder().add("Clip", {x, least.like(x), most.like(x)}, x.outline());
}

Term where(Term condition, const Operand& a, const Operand& b)
{
    const auto [x, y] = bothOf(a, b);
    if (x.dtype() == DType::Bool) {
        return (condition & x) | (~condition & y);
    }
    return x.builder().add("Where", {condition, x, y}, Outline{x.dtype(), broadcastOf({condition, x, y})});
}

Term cast(Term x, DType dtype)
{
    if (x.dtype() == dtype) {
        return x;
    }
    if (const Terms before = x.operandsOf("Cast"); !before.empty() && holdsAllOf(x.dtype(), before.front().dtype())) {
        return cast(before.front(), dtype);
    }
    const std::optional<std::vector<Item>> items = isIndex(dtype) ? x.slot().items : std::nullopt;
    // Paddle 2 keeps sizes as int32, so they can be taken from where they were before that.
    if (items && dtype == DType::Int64) {
        const Term list = listOf(x.builder(), {x});
        return x.rank() == 0 ? pick(list, 0, 0) : list;
    }
    const Term result = x.builder().add("Cast", {x}, Outline{dtype, x.outline().dims}, {{"to", onnx::codeOf(dtype)}});
    result.slot().items = result.isConstant() ? std::nullopt : items;
    return result;
}

Term reduce(std::string_view type, Term x, const Dims& axes, bool keepsAxes)
{
    if (axes.empty()) {
        return x;
    }
    Builder& builder = x.builder();
    const Outline result{x.dtype(), reducedDims(x, axes, keepsAxes)};
    // ONNX Runtime does not count from the end in an empty tensor.
    const Dims forward =
        collect(axes, [&](std::int64_t axis) { return static_cast<std::int64_t>(axisIn(axis, x.rank())); });
    if (builder.opset() >= (type == "ReduceSum" ? 13 : 18)) {
        return builder.add(type, {x, builder.list(forward)}, result, {{"keepdims", keepsAxes}});
    }
    return builder.add(type, {x}, result, {{"axes", forward}, {"keepdims", keepsAxes}});
}

Term any(Term x, const Dims& axes, bool keepsAxes)
{
    x = cast(x, DType::Bool);
    if (std::ranges::all_of(axes, [&x](std::int64_t axis) { return x.size(axis) == 1; })) {
        return keepsAxes ? x : squeeze(x, axes);
    }
    return reduce("ReduceSum", cast(x, DType::Int32), axes, keepsAxes) > 0.0;
}

Dims allAxes(Term x)
{
    Dims axes(x.rank());
    std::iota(axes.begin(), axes.end(), 0);
    return axes;
}

Term argmax(Term x, std::int64_t axis, bool keepsAxis)
{
    return x.builder().add("ArgMax", {x}, Outline{DType::Int64, reducedDims(x, {axis}, keepsAxis)},
                           {{"axis", axisIn(axis, x.rank())}, {"keepdims", keepsAxis}});
}

Terms topK(Term x, Term count, std::int64_t axis, bool takesLargest, bool sorts)
{
    const Term list = listOf(x.builder(), {count});
    Dims dims = x.dims();
    dims[axisIn(axis, dims.size())] = std::max(knownIn(list).front(), unknownSize);
    return x.builder().add("TopK", {x, list}, std::vector<Outline>{{x.dtype(), dims}, {DType::Int64, dims}},
                           {{"axis", axisIn(axis, dims.size())}, {"largest", takesLargest}, {"sorted", sorts}});
}

Term runningSum(Term x, std::int64_t axis, Settings settings)
{
    const Term which = x.builder().number(static_cast<double>(axis), DType::Int64);
    return x.builder().add("CumSum", {x, which}, x.outline(), std::move(settings));
}

Term multiplyMatrices(Term a, Term b)
{
    // ONNX Runtime merges a transposition into the product, and then goes wrong if the other operand is a vector.
    if (b.rank() == 1 && !a.operandsOf("Transpose").empty()) {
        return squeeze(multiplyMatrices(a, unsqueeze(b, {1})), {-1});
    }
    if (a.rank() == 1 && !b.operandsOf("Transpose").empty()) {
        return squeeze(multiplyMatrices(unsqueeze(a, {0}), b), {-2});
    }
    const Dims x = a.dims();
    const Dims y = b.dims();
    const auto batchOf = [](const Dims& dims) { return Dims(dims.begin(), dims.end() - (dims.size() > 1 ? 2 : 1)); };
    Dims dims = broadcast(batchOf(x), batchOf(y));
    if (x.size() > 1) {
        dims.push_back(x[x.size() - 2]);
    }
    if (y.size() > 1) {
        dims.push_back(y.back());
    }
    return a.builder().add("MatMul", {a, b}, Outline{a.dtype(), dims});
}

} // namespace shears::to_onnx
