// Lists, reshaping, joining and slicing.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/tensor/refusal.h"

#include <algorithm>

namespace shears::convert {
namespace {

/// Makes the items the elements of a vector, which is a literal if each of them is.
void setElements(Held& vector, std::vector<Held> items)
{
    const auto isLiteral = [](const Held& item) { return item.literal && item.literal->size() == 1; };
    if (std::ranges::all_of(items, isLiteral)) {
        std::vector<Scalar>& literal = vector.literal.emplace();
        for (const Held& item : items) {
            literal.push_back(item.literal.value_or(std::vector{Scalar()}).front());
        }
    }
    vector.isSize = std::ranges::all_of(items, &Held::isSize);
    vector.items = std::move(items);
    for (Held& item : vector.items) {
        // Or vectors of one element could nest without end.
        item.items.clear();
    }
}

void combine(Rewrite& op)
{
    Held list{.isList = true};
    setElements(list, op.operands());
    op.give(std::move(list));
}

void giveItem(Rewrite& op, const Held& list, std::int64_t item, std::size_t result)
{
    require(list.isList && item >= 0 && item < std::ssize(list.items), "its operand is not a list with an item {}",
            item);
    const Held& held = list.items[static_cast<std::size_t>(item)];
    // The list's own type does not follow a change of the model's input shapes.
    legacy::DraftVariable& variable = op.builder().draft().variables[Builder::tensorOf(held)];
    if (!held.isWidened && variable.kind == legacy::DraftVariable::Kind::Plain && op.resultType(result).shape) {
        variable.type.shape = op.resultType(result).shape;
    }
    op.give(held, result);
}

void spreadList(Rewrite& op)
{
    for (std::size_t i = 0; i < op.resultCount(); ++i) {
        giveItem(op, op.operand(), static_cast<std::int64_t>(i), i);
    }
}

/// Shapes are computed so, and legacy ops take their elements one by one.
bool joinsNumbers(Rewrite& op, std::size_t itemRank)
{
    const std::vector<Held>& items = op.operand().items;
    const auto isNumber = [&](const Held& item) {
        const Type& type = op.builder().typeOf(Builder::tensorOf(item));
        const bool hasRankZero = item.isWidened || isScalar(type);
        return itemRank == 0 ? hasRankZero : !hasRankZero && type.shape == Shape{Dimension{1}};
    };
    if (!op.operand().isList || items.empty() || !std::ranges::all_of(items, isNumber)) {
        return false;
    }
    DraftSlot parts{"X"};
    for (const Held& item : items) {
        parts.variables.push_back(op.builder().wide(item));
    }
    Held vector{items.size() == 1 ? parts.variables.front() : likeResult(op, {"concat", {parts}})};
    if (items.size() <= longestLiteral) {
        setElements(vector, items);
    }
    op.give(std::move(vector));
    return true;
}

/// To or from 0-d, where the result has one element.
bool reshapesScalar(Rewrite& op)
{
    if (!isScalar(op.typeOf()) && !isScalar(op.resultType())) {
        return false;
    }
    Held held = op.operand();
    const Dims ones(std::max<std::size_t>(declaredDims(op.resultType()).size(), 1), 1);
    const DraftId reshaped = op.builder().reshape(Builder::tensorOf(held), ones);
    op.give(reshaped == held.variable ? std::move(held) : Held{.variable = reshaped, .isSize = held.isSize});
    return true;
}

void repeat(Rewrite& op)
{
    if (op.operand().isWidened && !isScalar(op.resultType())) {
        op.widen();
    }
    op.emit();
}

/// Lite makes a 0-d index 1-d, and then keeps the axis that this should drop.
void gather(Rewrite& op)
{
    if (!isScalar(op.typeOf("index")) || !op.isLiteral("axis") || isScalar(op.typeOf())) {
        op.emit();
        return;
    }
    Builder& builder = op.builder();
    Dims dims = declaredDims(op.typeOf());
    const Dims given = op.takeIntegers("axis").value_or(Dims());
    const std::size_t axis = axisIn(given.empty() ? 0 : given.front(), dims.size());
    dims[axis] = 1;
    const Step step{"gather",
                    {{"X", {builder.exact(op.operand())}}, {"Index", {builder.wide(op.operand("index"))}}},
                    {one("axis", axis)}};
    const DraftId row = builder.compute(step, tensorType(op.resultType().dtype, dims));
    op.give(dims.size() == 1 ? row : likeResult(op, {"squeeze2", {{"X", {row}}}, {one("axes", axis)}}));
}

/// A part of a vector, such as a shape, stays int32 if it was, and one element of it keeps the shape [1].
void sliceVector(Rewrite& op)
{
    Builder& builder = op.builder();
    const Held& x = op.operand();
    const Dims starts = op.takeIntegers("starts").value_or(Dims());
    Dims ends = op.takeIntegers("ends").value_or(Dims());
    if (isScalar(op.resultType()) && starts == Dims{-1} && ends == Dims{0}) {
        ends = {std::numeric_limits<std::int32_t>::max()};
    }
    const DraftId whole = x.asInt32 ? x.asInt32 : Builder::tensorOf(x);
    const Step step{"slice",
                    {{"Input", {whole}}},
                    {many("axes", {0}), many("starts", starts), many("ends", ends), many("infer_flags", {1})}};
    const DraftId part = likeResult(op, step, builder.typeOf(whole).dtype);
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
    op.emit();
}

/// Each position on an axis that is walked backward becomes the same place of the flipped axis.
Held mirrored(Builder& builder, Held positions, const Dims& steps)
{
    if (positions.literal) {
        require(positions.literal->size() == steps.size(), "its bounds and steps differ in number");
        for (std::size_t i = 0; i < steps.size(); ++i) {
            Scalar& position = (*positions.literal)[i];
            position = steps[i] < 0 ? -1 - legacy::integerOf(position) : legacy::integerOf(position);
        }
        return {.literal = positions.literal};
    }
    Held list{.isList = true};
    for (const DraftId position : builder.separateIndices(positions)) {
        require(list.items.size() < steps.size(), "its bounds and steps differ in number");
        const Step step{"scale", {{"X", {position}}}, {one("scale", -1), one("bias", -1)}};
        list.items.push_back(
            {steps[list.items.size()] < 0 ? builder.compute(step, builder.typeOf(position)) : position});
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
        op.emit();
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
        const Step flip{"flip", {{"X", {Builder::tensorOf(op.operand())}}}, {many("axis", backward)}};
        op.replace("x", {builder.compute(flip, op.typeOf())});
        op.replace("starts", mirrored(builder, op.operand("starts"), *steps));
        op.replace("ends", mirrored(builder, op.operand("ends"), *steps));
    }
    for (std::int64_t& step : *steps) {
        step = std::abs(std::max(step, -std::numeric_limits<std::int64_t>::max()));
    }
    if (*steps == Dims(steps->size(), 1)) {
        op.emit("slice");
        return;
    }
    op.set(many("strides", *steps));
    op.emit();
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
    if (const Held* tensor = op.find("tensor")) {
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
    op.emit("set_value");
}

void triangle(Rewrite& op)
{
    op.set(one("lower", op.definition().pir == "tril"));
    op.emit("tril_triu");
}

void selectInput(Rewrite& op)
{
    Builder& builder = op.builder();
    const std::vector<Held> operands = op.operands();
    DraftSlot choices{"X"};
    for (std::size_t i = 1; i < operands.size(); ++i) {
        choices.variables.push_back(builder.wide(operands[i]));
    }
    op.give(likeResult(op, {"select_input", {choices, {"Mask", {builder.indices(op.operand("mask"))}}}}));
}

} // namespace

void addMoving(Cases& cases)
{
    cases["combine"] = combine;
    cases["builtin.split"] = spreadList;
    cases["builtin.slice"] = [](Rewrite& op) {
        giveItem(op, op.operand("array"), legacy::integerOf(op.number("index", -1)), 0);
    };
    cases["stack"] = cases["concat"] = [](Rewrite& op) {
        if (!joinsNumbers(op, op.definition().pir == "stack" ? 0 : 1)) {
            op.emit();
        }
    };
    cases["split_with_num"] = [](Rewrite& op) { op.emit("split"); };
    cases["reshape"] = cases["squeeze"] = cases["unsqueeze"] = cases["flatten"] = [](Rewrite& op) {
        if (!reshapesScalar(op)) {
            op.emit();
        }
    };
    cases["expand"] = cases["expand_as"] = cases["tile"] = repeat;
    cases["repeat_interleave"] = cases["repeat_interleave_with_tensor_index"] = [](Rewrite& op) {
        // Only a hint of the result's size.
        op.dropAttribute("output_size");
        op.emit("repeat_interleave");
    };
    cases["gather"] = gather;
    cases["slice"] = slice;
    cases["strided_slice"] = stridedSlice;
    cases["set_value"] = cases["set_value_with_tensor"] = setValue;
    cases["tril"] = cases["triu"] = triangle;
    cases["select_input"] = selectInput;
}

} // namespace shears::convert
