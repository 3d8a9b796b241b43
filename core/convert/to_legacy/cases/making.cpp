// Constants, shapes, casts, copies and arrays.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/convert/to_legacy/cases/formulas.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <cmath>

namespace shears::convert {
namespace {

/// Converts an item to what a tensor of that type holds, since PIR states even integers as doubles.
Scalar inType(const Scalar& item, DType dtype)
{
    require(!std::holds_alternative<std::string>(item), "its value is not a real number");
    if (isInteger(dtype)) {
        return legacy::integerOf(item);
    }
    const double real = legacy::realOf(item);
    if (dtype == DType::Bool) {
        return real != 0;
    }
    return dtype == DType::Float32 ? static_cast<float>(real) : real;
}

/// Takes one value for all elements, or else one for each.
void giveConstant(Rewrite& op, Dims dims, std::vector<Scalar> values)
{
    const DType dtype = op.resultType().dtype;
    require(legacy::dtypeCode(dtype) >= 0 && isKnown(dims), "its type or shape is not known");
    const auto count = static_cast<std::size_t>(product(dims));
    require(values.size() == 1 || values.size() == count, "its values do not fit its shape");
    for (Scalar& value : values) {
        value = inType(value, dtype);
    }
    DraftValue drafted{op.builder().constant(dtype, dims.empty() ? Dims{1} : dims, values)};
    drafted.isSize = std::ranges::all_of(values, [](const Scalar& value) { return legacy::realOf(value) >= 0; });
    if (dims.size() <= 1 && count <= longestLiteral) {
        drafted.literal = values.size() == count ? values : std::vector(count, values.front());
    }
    op.give(std::move(drafted));
}

Scalar statedValue(const Rewrite& op)
{
    const std::vector<Scalar> value = op.items("value");
    require(value.size() == 1, "its value is not a real number");
    return value.front();
}

const Scalar* literalValue(const Rewrite& op)
{
    const std::optional<std::vector<Scalar>>& literal = op.operand("value").literal;
    return literal && literal->size() == 1 ? &literal->front() : nullptr;
}

/// Returns a `fill_constant` that lacks only its shape.
DraftOp fillingSpec(Rewrite& op)
{
    Builder& builder = op.builder();
    const DType dtype = op.resultType().dtype;
    if (const Scalar* value = literalValue(op)) {
        return {"fill_constant", {}, filling(dtype, inType(*value, dtype))};
    }
    return {"fill_constant",
            {{"ValueTensor", {builder.number(op.operand("value"), dtype)}}},
            {one("dtype", legacy::dtypeCode(dtype))}};
}

void fullWithTensor(Rewrite& op)
{
    DraftOp spec = fillingSpec(op);
    const std::optional<Dims> dims = op.takeIntegers("shape");
    if (dims && literalValue(op) != nullptr) {
        giveConstant(op, *dims, {*literalValue(op)});
    } else if (dims) {
        spec.attributes.push_back(many("shape", dims->empty() ? Dims{1} : *dims));
        op.give(likeResult(op, std::move(spec)));
    } else {
        op.drop("value");
        std::ranges::for_each(spec.inputs, [&op](const DraftSlot& slot) { op.setInput(slot); });
        std::ranges::for_each(spec.attributes, [&op](const DraftAttribute& attribute) { op.set(attribute); });
        op.addLegacyOp("fill_constant");
    }
}

void fullLike(Rewrite& op)
{
    const DraftId x = op.builder().wide(op.operand());
    const DType dtype = op.resultType().dtype;
    if (const Scalar* value = literalValue(op)) {
        // This op holds its value as a float, and refuses one that is not finite.
        const double real = legacy::realOf(inType(*value, dtype));
        if (std::abs(real) < 0x1p31 && static_cast<double>(static_cast<float>(real)) == real) {
            const std::vector attributes{one("value", real), one("dtype", legacy::dtypeCode(dtype))};
            op.give(likeResult(op, {"fill_any_like", {{"X", {x}}}, attributes}));
            return;
        }
    }
    DraftOp spec = fillingSpec(op);
    spec.inputs.push_back({"ShapeTensor", {computeShape(op.builder(), x)}});
    op.give(likeResult(op, std::move(spec)));
}

void fullBatchSizeLike(Rewrite& op)
{
    const Scalar value = statedValue(op);
    op.dropAttribute("value");
    for (DraftAttribute& attribute : filling(op.resultType().dtype, value)) {
        op.set(std::move(attribute));
    }
    op.addLegacyOp();
}

void range(Rewrite& op)
{
    const auto bound = [&op](std::string_view name) {
        return op.builder().number(op.operand(name), op.resultType().dtype);
    };
    Builder& builder = op.builder();
    const DraftId start = bound("start");
    const DraftId step = bound("step");
    DraftId end = bound("end");
    const std::optional<double> first = literalNumber(op.operand("start"));
    const std::optional<double> last = literalNumber(op.operand("end"));
    const std::optional<double> stride = literalNumber(op.operand("step"));
    if (!stride) {
        end = endNotBehind(builder, start, end, step);
    } else if (first && last ? (*last - *first) * *stride < 0
                             : !(first == 0 && *stride > 0 && op.operand("end").isSize)) {
        end = binary(builder, *stride > 0 ? "elementwise_max" : "elementwise_min", end, start);
    }
    op.give(likeResult(op, {"range", {{"Start", {start}}, {"End", {end}}, {"Step", {step}}}}));
}

void evenSteps(Rewrite& op)
{
    op.replace("count", {op.builder().indices(op.operand("count"))});
    op.widen();
    op.addLegacyOp();
}

void shape(Rewrite& op)
{
    Builder& builder = op.builder();
    const DraftId sizes = computeShape(builder, builder.exact(op.operand()));
    op.give({.variable = builder.cast(sizes, op.resultType().dtype), .isSize = true, .asInt32 = sizes});
}

void cast(Rewrite& op)
{
    Builder& builder = op.builder();
    const DType from = builder.dtypeOf(op.operand());
    const DType to = op.resultType().dtype;
    require(legacy::dtypeCode(to) >= 0 && to != DType::Float8E4M3 && to != DType::Float8E5M2,
            "Paddle 2 has no tensors of its type");
    require(to != DType::BFloat16 || from == to || from == DType::Bool,
            "it rounds to bfloat16, where Paddle 2 drops the last digits");
    DraftValue drafted = op.operand();
    if (isIndex(from) && isIndex(to)) {
        drafted.asInt32 = from == DType::Int32 ? drafted.variable : drafted.asInt32;
        drafted.variable = builder.cast(drafted.asInt32 && from != to ? drafted.asInt32 : drafted.variable, to);
        const auto overflows = [](const Scalar& item) { return !std::in_range<std::int32_t>(legacy::integerOf(item)); };
        if (to == DType::Int32 && drafted.literal && std::ranges::any_of(*drafted.literal, overflows)) {
            drafted = {drafted.variable};
        }
    } else {
        drafted = {builder.cast(drafted.variable, to)};
    }
    op.give(std::move(drafted));
}

void copy(Rewrite& op)
{
    DraftValue drafted = op.operand();
    drafted.variable = op.builder().copy(Builder::tensorOf(drafted));
    op.give(std::move(drafted));
}

DraftId position(Rewrite& op)
{
    return op.builder().number(op.operand("index"), DType::Int64);
}

void arrayWrite(Rewrite& op)
{
    const DraftId array = Builder::tensorOf(op.operand("array"));
    op.builder().add({.type = "write_to_array",
                      .inputs = {{"X", {op.builder().exact(op.operand())}}, {"I", {position(op)}}},
                      .outputs = {{"Out", {array}}}});
    op.give(array);
}

void sliceArray(Rewrite& op)
{
    op.set(many("axes", {0}));
    op.set(many("infer_flags", {-1}));
    op.addLegacyOp("slice");
}

/// The position may count from the end, which `read_from_array` cannot.
void arrayItem(Rewrite& op)
{
    Builder& builder = op.builder();
    const DraftId array = Builder::tensorOf(op.operand());
    const Type type = tensorType(DType::Int64, {1});
    const DraftValue* starts = op.find("starts");
    const DraftId start = starts != nullptr ? builder.cast(builder.indices(*starts), DType::Int64)
                                            : builder.constant(DType::Int64, {1}, op.items("starts"));
    const DraftId length = builder.compute({"lod_array_length", {{"X", {array}}}}, type);
    const DraftId index = builder.compute({"elementwise_mod", {{"X", {start}}, {"Y", {length}}}}, type);
    op.give(builder.compute({"read_from_array", {{"X", {array}}, {"I", {index}}}}, op.resultType()));
}

} // namespace

void addMaking(Cases& cases)
{
    cases.add({"full"}, [](Rewrite& op) { giveConstant(op, op.integers("shape"), {statedValue(op)}); });
    cases.add({"full_int_array"},
              [](Rewrite& op) { giveConstant(op, {std::ssize(op.items("value"))}, op.items("value")); });
    cases.add({"assign_value"}, [](Rewrite& op) { giveConstant(op, op.integers("shape"), op.items("values")); });
    cases.add({"full_with_tensor"}, fullWithTensor);
    cases.add({"full_like", "fill"}, fullLike);
    cases.add({"full_batch_size_like"}, fullBatchSizeLike);
    cases.add({"arange", "range_v2"}, range);
    cases.add({"linspace"}, evenSteps);
    cases.add({"truncated_gaussian_random"}, [](Rewrite& op) {
        op.expect("a", -2);
        op.expect("b", 2);
        op.addLegacyOp();
    });
    cases.add({"shape", "shape64"}, shape);
    cases.add({"cast"}, cast);
    cases.add({"assign", "assign_out", "assign_array", "share_data"}, copy);

    // A legacy array is there as soon as it is declared.
    cases.add({"create_array"}, [](Rewrite& op) { op.result() = op.declareResult(0); });
    cases.add({"array_write"}, arrayWrite);
    cases.add({"array_read"}, [](Rewrite& op) {
        op.replace("index", {position(op)});
        op.addLegacyOp();
    });
    cases.add({"array_length"}, [](Rewrite& op) {
        op.widen();
        op.addLegacyOp();
    });
    cases.add({"slice_array"}, sliceArray);
    cases.add({"slice_array_dense"}, arrayItem);
}

} // namespace shears::convert
