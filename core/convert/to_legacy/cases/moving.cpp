// Lists, reshaping, repeating and joining.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/convert/to_legacy/cases/formulas.h"
#include "core/ops/paddle2.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <numeric>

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

/// oneDNN misplaces the parts that follow one whose size is left open, as -1.
void split(Rewrite& op)
{
    const DraftValue* given = op.find("sections");
    Dims sections = given != nullptr && given->literal ? collect(*given->literal, legacy::integerOf) : Dims();
    const auto open = std::ranges::find(sections, -1);
    const std::optional<double> axis = op.find("axis") != nullptr ? literalNumber(op.operand("axis")) : std::nullopt;
    if (axis && sections.end() - open > 1) {
        const Dims dims = declaredDims(op.typeOf());
        if (const std::int64_t size = dims.empty() ? unknownSize : dims[axisIn(legacy::integerOf(*axis), dims.size())];
            isKnown(size)) {
            *open = size - 1 - std::accumulate(sections.begin(), sections.end(), std::int64_t{0});
            op.replace("sections", {.literal = many("sections", sections).items});
        } else {
            // The predictor goes by the type of the input whose slot sorts first, and has no oneDNN kernel for this.
            op.setInput({"AxisTensor", {op.builder().indices(op.operand("axis"))}});
        }
    }
    op.addLegacyOp();
}

void checkRanks(const Rewrite& op)
{
    const auto rankOf = [](const Type& type) { return type.shape.value_or(Shape()).size(); };
    require(std::max(rankOf(op.typeOf()), rankOf(op.resultType())) <= paddle2::mostAxes,
            "Paddle 2 cannot compute it on more than {} axes", paddle2::mostAxes);
}

void repeat(Rewrite& op)
{
    checkRanks(op);
    if (op.operand().isWidened && !isScalar(op.resultType())) {
        op.widen();
    }
    op.addLegacyOp();
}

/// oneDNN looks up the size that a -1 stands for before it adds the missing axes.
void expand(Rewrite& op)
{
    checkRanks(op);
    const std::size_t rank = op.resultType().shape.value_or(Shape()).size();
    const bool isPlain = op.find("shape") != nullptr && op.operand("shape").isSize;
    if (!isPlain && op.typeOf().shape && !isScalar(op.typeOf()) && op.typeOf().shape->size() < rank) {
        op.replace("x", {withRank(op.builder(), Builder::tensorOf(op.operand()), rank)});
    }
    repeat(op);
}

/// oneDNN takes the paddings of this op for those of a volume, and writes outside its result. So where it can, this
/// pads a volume, which more tools have too.
void pad(Rewrite& op)
{
    constexpr std::size_t volumeRank = 5;
    constexpr std::size_t paddedAxes = 3;
    Builder& builder = op.builder();
    const Dims given = op.integers("paddings");
    const std::size_t rank = declaredDims(op.typeOf()).size();
    const std::optional<double> value = op.find("value") ? literalNumber(op.operand("value")) : std::nullopt;
    Dims paddings;
    bool fits = value && rank > 0 && rank <= volumeRank && given.size() == 2 * rank && !isEmpty(op.typeOf()) &&
                op.resultType().dtype == DType::Float32;
    for (std::size_t axis = rank; fits && axis-- > 0;) {
        if (rank - axis <= paddedAxes) {
            paddings.insert(paddings.end(), {given[2 * axis], given[2 * axis + 1]});
        } else {
            fits = given[2 * axis] == 0 && given[2 * axis + 1] == 0;
        }
    }
    if (!fits) {
        builder.avoidOneDnn();
        op.addLegacyOp();
        return;
    }
    paddings.resize(2 * paddedAxes);
    const DraftOp spec{"pad3d",
                       {{"X", {withRank(builder, Builder::tensorOf(op.operand()), volumeRank)}}},
                       {many("paddings", paddings), one("value", *value)}};
    const Type volume = tensorType(DType::Float32, padded(declaredDims(op.resultType()), volumeRank));
    op.give(withRank(builder, builder.compute(spec, volume), rank));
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
    cases.add({"split"}, split);
    cases.add({"pad"}, pad);
    cases.add({"split_with_num"}, [](Rewrite& op) { op.addLegacyOp("split"); });
    cases.add({"reshape", "flatten"}, reshape);
    cases.add({"squeeze", "unsqueeze"}, [](Rewrite& op) {
        checkRanks(op);
        reshape(op);
    });
    cases.add({"expand"}, expand);
    cases.add({"expand_as", "tile"}, repeat);
    cases.add({"repeat_interleave", "repeat_interleave_with_tensor_index"}, [](Rewrite& op) {
        // This only predicts the result's size.
        op.dropAttribute("output_size");
        countAxesFromStart(op, "axis", "dim");
        op.addLegacyOp("repeat_interleave");
    });
    cases.add({"transpose"}, [](Rewrite& op) {
        countAxesFromStart(op, "perm", "axis");
        op.addLegacyOp();
    });
    cases.add({"tril", "triu"}, triangle);
    cases.add({"select_input"}, selectInput);
}

} // namespace shears::convert
