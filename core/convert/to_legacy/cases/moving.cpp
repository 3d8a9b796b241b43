// Lists, reshaping, joining and slicing.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/tensor/refusal.h"

#include <algorithm>

namespace shears::convert {
namespace {

/// Makes the items the elements of a vector, which is a literal if each of them is.
void setElements(DraftValue& vector, std::vector<DraftValue> items)
{
    const auto isLiteral = [](const DraftValue& item) { return item.literal && item.literal->size() == 1; };
    if (std::ranges::all_of(items, isLiteral)) {
        const auto number = [](const DraftValue& item) { return item.literal->front(); };
        std::ranges::transform(items, std::back_inserter(vector.literal.emplace()), number);
    }
    vector.isSize = std::ranges::all_of(items, &DraftValue::isSize);
    vector.items = std::move(items);
    for (DraftValue& item : vector.items) {
        // Otherwise vectors of one element could nest without end.
        item.items.clear();
    }
}

void combine(Rewrite& op)
{
    DraftValue list{.isList = true};
    setElements(list, op.operands());
    op.give(std::move(list));
}

void giveItem(Rewrite& op, const DraftValue& list, std::int64_t item, std::size_t result)
{
    require(list.isList && item >= 0 && item < std::ssize(list.items), "its operand is not a list with an item {}",
            item);
    const DraftValue& drafted = list.items[static_cast<std::size_t>(item)];
    // The list's own type does not follow a change of the model's input shapes.
    legacy::DraftVariable& variable = op.builder().draft().variables[Builder::tensorOf(drafted)];
    if (!drafted.isWidened && variable.kind == legacy::DraftVariable::Kind::Plain && op.resultType(result).shape) {
        variable.type.shape = op.resultType(result).shape;
    }
    op.give(drafted, result);
}

void spreadList(Rewrite& op)
{
    for (std::size_t i = 0; i < op.resultCount(); ++i) {
        giveItem(op, op.operand(), static_cast<std::int64_t>(i), i);
    }
}

/// Shapes are computed by joining single numbers. Those are remembered, because legacy ops take them one by one.
void join(Rewrite& op, std::size_t itemRank)
{
    const std::vector<DraftValue>& items = op.operand().items;
    const auto isNumber = [&](const DraftValue& item) {
        const Type& type = op.builder().typeOf(Builder::tensorOf(item));
        const bool hasRankZero = item.isWidened || isScalar(type);
        return itemRank == 0 ? hasRankZero : !hasRankZero && type.shape == Shape{Dimension{1}};
    };
    if (!op.operand().isList || items.empty() || !std::ranges::all_of(items, isNumber)) {
        op.addLegacyOp();
        return;
    }
    DraftSlot parts{"X"};
    for (const DraftValue& item : items) {
        parts.variables.push_back(op.builder().wide(item));
    }
    DraftValue vector{items.size() == 1 ? parts.variables.front() : likeResult(op, {"concat", {parts}})};
    if (items.size() <= longestLiteral) {
        setElements(vector, items);
    }
    op.give(std::move(vector));
}

/// A reshape to or from 0-d has one element, so the declared rank is all that it needs.
void reshape(Rewrite& op)
{
    if (!isScalar(op.typeOf()) && !isScalar(op.resultType())) {
        op.addLegacyOp();
        return;
    }
    DraftValue drafted = op.operand();
    const Dims ones(std::max<std::size_t>(declaredDims(op.resultType()).size(), 1), 1);
    const DraftId reshaped = op.builder().reshape(Builder::tensorOf(drafted), ones);
    op.give(reshaped == drafted.variable ? std::move(drafted)
                                         : DraftValue{.variable = reshaped, .isSize = drafted.isSize});
}

void repeat(Rewrite& op)
{
    if (op.operand().isWidened && !isScalar(op.resultType())) {
        op.widen();
    }
    op.addLegacyOp();
}

/// Lite makes a 0-d index 1-d, and then keeps the axis that this should drop.
void gather(Rewrite& op)
{
    if (!isScalar(op.typeOf("index")) || !op.isLiteral("axis") || isScalar(op.typeOf())) {
        op.addLegacyOp();
        return;
    }
    Builder& builder = op.builder();
    Dims dims = declaredDims(op.typeOf());
    const Dims given = op.takeIntegers("axis").value_or(Dims());
    const std::size_t axis = axisIn(given.empty() ? 0 : given.front(), dims.size());
    dims[axis] = 1;
    const DraftOp spec{"gather",
                       {{"X", {builder.exact(op.operand())}}, {"Index", {builder.wide(op.operand("index"))}}},
                       {one("axis", axis)}};
    const DraftId row = builder.compute(spec, tensorType(op.resultType().dtype, dims));
    op.give(dims.size() == 1 ? row : likeResult(op, {"squeeze2", {{"X", {row}}}, {one("axes", axis)}}));
}

/// A part of a vector, such as a shape, stays int32 if it was, and one element of it keeps the shape [1].
void sliceVector(Rewrite& op)
{
    Builder& builder = op.builder();
    const DraftValue& x = op.operand();
    const Dims starts = op.takeIntegers("starts").value_or(Dims());
    Dims ends = op.takeIntegers("ends").value_or(Dims());
    if (isScalar(op.resultType()) && starts == Dims{-1} && ends == Dims{0}) {
        ends = {std::numeric_limits<std::int32_t>::max()};
    }
    const DraftId whole = x.asInt32 ? x.asInt32 : Builder::tensorOf(x);
    const DraftOp spec{"slice",
                       {{"Input", {whole}}},
                       {many("axes", {0}), many("starts", starts), many("ends", ends), many("infer_flags", {1})}};
    const DraftId part = likeResult(op, spec, builder.typeOf(whole).dtype);
    op.give({.variable = builder.cast(part, op.resultType().dtype),
             .isSize = x.isSize,
             .asInt32 = x.asInt32 ? part : DraftId()});
}

void setInferFlags(Rewrite& op)
{
    const bool isFixed = op.isLiteral("starts") && op.isLiteral("ends") && op.isLiteral("strides");
    op.set(many("infer_flags", Dims(op.integers("axes").size(), isFixed ? 1 : -1)));
}

void slice(Rewrite& op)
{
    const Type& x = op.typeOf();
    if (x.kind == TypeKind::Tensor && x.shape && x.shape->size() == 1 && op.integers("axes").size() == 1 &&
        op.isLiteral("starts") && op.isLiteral("ends")) {
        sliceVector(op);
        return;
    }
    setInferFlags(op);
    op.addLegacyOp();
}

/// Each position on an axis that is walked backward becomes the same place of the flipped axis.
DraftValue mirrored(Builder& builder, DraftValue positions, const Dims& steps)
{
    if (positions.literal) {
        require(positions.literal->size() == steps.size(), "its bounds and steps differ in number");
        for (std::size_t i = 0; i < steps.size(); ++i) {
            Scalar& position = (*positions.literal)[i];
            position = steps[i] < 0 ? -1 - legacy::integerOf(position) : legacy::integerOf(position);
        }
        return {.literal = positions.literal};
    }
    DraftValue list{.isList = true};
    for (const DraftId position : builder.separateIndices(positions)) {
        require(list.items.size() < steps.size(), "its bounds and steps differ in number");
        const DraftOp spec{"scale", {{"X", {position}}}, {one("scale", -1), one("bias", -1)}};
        list.items.push_back(
            {steps[list.items.size()] < 0 ? builder.compute(spec, builder.typeOf(position)) : position});
    }
    return list;
}

/// The versions read the end of a backward slice differently, so this flips the axis and slices forward.
void stridedSlice(Rewrite& op)
{
    Builder& builder = op.builder();
    setInferFlags(op);
    std::optional<Dims> steps = op.takeIntegers("strides");
    if (!steps) {
        op.warn(say("computes its steps, and with a negative one the versions read its end differently"));
        op.addLegacyOp();
        return;
    }
    const Dims axes = op.integers("axes");
    require(axes.size() == steps->size(), "its axes and steps differ in number");
    Dims backward;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if ((*steps)[i] < 0) {
            backward.push_back(axes[i]);
        }
    }
    if (!backward.empty()) {
        const DraftOp flip{"flip", {{"X", {Builder::tensorOf(op.operand())}}}, {many("axis", backward)}};
        op.replace("x", {builder.compute(flip, op.typeOf())});
        op.replace("starts", mirrored(builder, op.operand("starts"), *steps));
        op.replace("ends", mirrored(builder, op.operand("ends"), *steps));
    }
    for (std::int64_t& step : *steps) {
        step = std::abs(std::max(step, -std::numeric_limits<std::int64_t>::max()));
    }
    if (*steps == Dims(steps->size(), 1)) {
        op.addLegacyOp("slice");
        return;
    }
    op.set(many("strides", *steps));
    op.addLegacyOp();
}

void checkBackwardEnds(const Rewrite& op)
{
    const std::optional<std::vector<Scalar>>& steps = op.operand("strides").literal;
    const std::optional<std::vector<Scalar>>& ends = op.operand("ends").literal;
    for (std::size_t i = 0; steps && ends && i < std::min(steps->size(), ends->size()); ++i) {
        require(legacy::integerOf((*steps)[i]) > 0 || legacy::integerOf((*ends)[i]) != -1,
                "it steps backward to the end -1, which the versions read differently");
    }
}

/// The value is always a tensor, because the versions and tools disagree on how attributes hold one.
void setValue(Rewrite& op)
{
    Builder& builder = op.builder();
    const DType dtype = op.resultType().dtype;
    checkBackwardEnds(op);
    if (const DraftValue* tensor = op.find("tensor")) {
        op.replace("tensor", {builder.cast(builder.wide(*tensor), dtype)});
    } else {
        const Dims dims = op.integers("shape");
        op.setInput({"ValueTensor", {builder.constant(dtype, dims.empty() ? Dims{1} : dims, op.items("values"))}});
        op.dropAttribute("values");
        op.dropAttribute("shape");
    }
    // OpenVINO takes these as int64 alone.
    for (const auto& [name, slot] :
         {std::pair("starts", "StartsTensorList"), {"ends", "EndsTensorList"}, {"strides", "StepsTensorList"}}) {
        if (!op.isLiteral(name)) {
            op.setInput({slot, builder.separateIndices(op.operand(name), DType::Int64)});
            op.drop(name);
        }
    }
    op.set(one("dtype", legacy::dtypeCode(dtype)));
    op.addLegacyOp("set_value");
}

void triangle(Rewrite& op)
{
    op.set(one("lower", op.number("lower") != 0));
    op.addLegacyOp("tril_triu");
}

void selectInput(Rewrite& op)
{
    Builder& builder = op.builder();
    const std::vector<DraftValue> operands = op.operands();
    DraftSlot choices{"X"};
    for (std::size_t i = 1; i < operands.size(); ++i) {
        choices.variables.push_back(builder.wide(operands[i]));
    }
    op.give(likeResult(op, {"select_input", {choices, {"Mask", {builder.indices(op.operand("mask"))}}}}));
}

} // namespace

void addMoving(Cases& cases)
{
    cases.add({"combine"}, combine);
    cases.add({"builtin.split"}, spreadList);
    cases.add({"builtin.slice"}, [](Rewrite& op) {
        const Dims index = op.integers("index");
        giveItem(op, op.operand("array"), index.empty() ? -1 : index.back(), 0);
    });
    cases.add({"stack"}, [](Rewrite& op) { join(op, 0); });
    cases.add({"concat"}, [](Rewrite& op) { join(op, 1); });
    cases.add({"split_with_num"}, [](Rewrite& op) { op.addLegacyOp("split"); });
    cases.add({"reshape", "squeeze", "unsqueeze", "flatten"}, reshape);
    cases.add({"expand", "expand_as", "tile"}, repeat);
    cases.add({"repeat_interleave", "repeat_interleave_with_tensor_index"}, [](Rewrite& op) {
        // This only predicts the result's size.
        op.dropAttribute("output_size");
        op.addLegacyOp("repeat_interleave");
    });
    cases.add({"gather"}, gather);
    cases.add({"slice"}, slice);
    cases.add({"strided_slice"}, stridedSlice);
    cases.add({"set_value", "set_value_with_tensor"}, setValue);
    cases.add({"tril", "triu"}, triangle);
    cases.add({"select_input"}, selectInput);
}

} // namespace shears::convert
